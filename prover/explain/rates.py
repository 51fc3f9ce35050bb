"""Formulas for the sizes and the crossover that two bounds give. Each is guessed, then proved as a line of its own."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice

from flint import ctx, fmpq

from prover.kernel import functions as fn
from prover.kernel.formulas import Formula
from prover.kernel.intervals import Enclosure, between
from prover.kernel.polys import ONE, Poly, by_key, lift
from prover.kernel.terms import Term, call, number
from prover.kernel.values import relation, value
from prover.meaning.model import ACCURACY, SIZE
from prover.meaning.statements import EPSILON, N, ResolvedSentence, about_curves, mentions
from prover.search.core.algebra import at
from prover.search.core.constants import enclosure, truth
from prover.search.core.display import poly_term
from prover.search.core.thresholds import EXACT_BELOW, guesses
from prover.search.curves.inversion import order_of_inverse, ratio, solve
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.transport import scaling
from prover.syntax.formulas import Bound, Comparator, Comparison, Relation, Side

EXAMPLE_ACCURACY = number(Fraction(1, 100))
PROBE_STRIDE = 16  # two rates seldom cross twice, and a guess is proved anyway
SIGNS: dict[Side, Comparator] = {"deep": "<=", "shallow": ">="}


def rounded_up(p: Poly) -> Poly | None:
    """The ceiling of a closed quantity of moderate size."""
    if p.free or p.value is not None:
        return None if p.free else fn.ceil(p)
    high = enclosure(p, 256)[1]
    whole = high.ceil().unique_fmpz() if abs(high) < 10**60 else None
    return None if whole is None else lift(int(whole))


def is_half(statement: object, side: Side) -> bool:
    """Whether it is the bound that a separation needs of this side."""
    return (
        isinstance(statement, Bound) and statement.side == side and (statement.direction == "upper") == (side == "deep")
    )


def _is_only_for_small_errors(bound: Bound) -> bool:
    return bound.measure == "size" and not bound.range and not bound.at_error and mentions(bound.term, ACCURACY)


def _last_failures(order: Formula) -> Iterator[Poly]:
    """The last size at which a comparison of two rates is seen to fail, and then some larger ones."""

    def holds(size: int) -> bool:
        with ctx.workprec(256):
            verdict = truth(order, Enclosure({N: between(fmpq(size), fmpq(size))}))
        return size >= EXACT_BELOW if verdict is None else verdict

    if order.free == {N}:
        for least in chain(islice(guesses(holds, stride=PROBE_STRIDE), 1), guesses(holds)):
            yield lift(least - 1)


class Rates:
    """The first deep upper bound and the first shallow lower bound among some premises."""

    def __init__(self, goals: Goals, premises: Sequence[Premise]) -> None:
        self._goals, self._premises = goals, premises
        as_stated = (p for p in reversed(premises) if not p.carried_by or scaling(p.carried_by, True) == (ONE, ONE))
        halves = ((side, p.statement) for p in as_stated for side in SIGNS if is_half(p.statement, side))
        self.bounds = {side: bound for side, bound in halves if isinstance(bound, Bound)}

    def holds(self, statement: ResolvedSentence) -> bool:
        on_curves = about_curves(statement)
        return self._goals.confirms(statement, [p for p in self._premises if on_curves or not p.on_curves])

    def unrounded(self, side: Side, accuracy: Poly = EPSILON.poly) -> Poly | None:
        """The size at which a bound meets an accuracy, before it is rounded or checked."""
        if not (bound := self.bounds.get(side)):
            return None
        term = value(bound.term)
        if bound.measure == "error":
            return solve(term, N, accuracy)
        x, reached = N if mentions(bound, SIZE) else EPSILON, value(bound.at_error or ACCURACY)
        if x not in reached.free:
            family = term.free & reached.free if accuracy == EPSILON.poly else frozenset()
            if not family:
                return term
            x = min(family, key=by_key)  # `2 m at error 4^-m` is a size in ε only once m is solved for
        return None if (point := solve(reached, x, accuracy)) is None else at(term, x, point)

    def size(self, side: Side) -> Bound | None:
        """The bound on the size that follows, for small ε."""
        if not (bound := self.bounds.get(side)):
            return None
        if (size := self.unrounded(side)) is None:
            return self._order_of_size(bound) if bound.measure == "error" else None
        if bound.measure == "size" and not mentions(bound.at_error, SIZE, ACCURACY):
            return bound
        rounded = fn.ceil(size) if side == "deep" and bound.measure == "error" and not bound.hidden else size
        derived = Bound(side, "size", bound.direction, poly_term(rounded), bound.hidden)
        return derived if self.holds(derived) else None

    def _order_of_size(self, bound: Bound) -> Bound | None:
        """Up to a constant, for a rate such as log(N)/N that has no elementary inverse."""
        if (size := order_of_inverse(value(bound.term), N, EPSILON.poly)) is None:
            return None
        derived = Bound(
            bound.side, "size", bound.direction, poly_term(size), "O" if bound.direction == "upper" else "Ω"
        )
        return derived if self.holds(derived) else None

    def size_at(self, side: Side, accuracy: Term) -> Poly | None:
        size = self.unrounded(side, value(accuracy))
        if size is None or self.bounds[side].hidden or not (whole := rounded_up(size)):
            return None
        if _is_only_for_small_errors(self.bounds[side]) and not (side == "shallow" and (whole.value or 0) <= 1):
            return None
        link = Relation(call(f"{side} size", ACCURACY), SIGNS[side], poly_term(whole))
        return whole if self.holds(Comparison((link,), at=(Relation(ACCURACY, "=", accuracy),))) else None

    def error_at(self, side: Side, size: Term) -> Poly | None:
        if not (bound := self.bounds.get(side)) or bound.measure != "error":
            return None
        error = at(value(bound.term), N, value(size))
        link = Relation(call(f"{side} error", SIZE), SIGNS[side], poly_term(error))
        return error if self.holds(Comparison((link,), at=(Relation(SIZE, "=", size),))) else None

    @cached_property
    def crossover(self) -> Poly | None:
        """The size above which the deep error is the smaller."""
        if len(self.bounds) < 2 or any(bound.measure != "error" or bound.hidden for bound in self.bounds.values()):
            return None
        upper, lower = self.bounds["deep"].term, self.bounds["shallow"].term
        point = solve(ratio(value(lower), value(upper)), N, ONE)
        if point is not None and (above := rounded_up(-point)) is not None:
            point = -above
        points = _last_failures(relation(upper, "<", lower)) if point is None else [point]
        smaller = Relation(call("deep error", SIZE), "<", call("shallow error", SIZE))
        return next(
            (p for p in points if self.holds(Comparison((smaller,), (Relation(SIZE, ">", poly_term(p)),)))), None
        )
