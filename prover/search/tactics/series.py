"""Sums and products over a range: a closed form or a bound is guessed for every upper end, and proved by induction."""

from collections.abc import Generator, Iterator
from contextlib import suppress

from prover.kernel import functions as fn
from prover.kernel.axioms import binomials_up_to
from prover.kernel.errors import TooLarge
from prover.kernel.formulas import Formula, formula, nonnegative
from prover.kernel.polys import BINDERS, ONE, Atom, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import all_atoms, at, only_term, unwrapped
from prover.search.context import Context
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.integers import climb
from prover.search.tactics.substitution import using

SYMPY_STEPS = 50
ENCLOSING_STEPS = 1000


class Series:
    """Guesses about one sum or product, each a formula in a new upper end."""

    def __init__(self, context: Context, a: Atom, goal: Formula) -> None:
        self._context, self._atom = context, a
        self._end = context.fresh("m", True, goal)
        index, self._first, self._last, body = a.args
        self.partial = fn.over_range(a.op, index, self._first, self._end.poly, body)
        self._j = steps.fresh("j", context.mentioned | goal.free | {self._end}, integer=True)
        self._body = at(body, index.atoms[0], self._j.poly)

    def guesses(self) -> Iterator[tuple[Formula, Poly]]:
        """Each with the least upper end from which it should hold."""
        from prover.search import symbolic  # sympy takes longer to load than most proofs take

        self._context.engine.budget.spend(SYMPY_STEPS)
        first, end, partial = self._first, self._end.poly, self.partial
        if (closed := symbolic.closed_form(self._atom.op, self._j, first, end, unwrapped(self._body))) is not None:
            yield formula("zero", partial - closed), first - 1
        if self._atom.op != "sum":
            return
        x = steps.fresh("x", self._body.free)
        bounds = [(end - first + 1) * self._term(place) for place in (first, self._last)]
        if (area := symbolic.antiderivative(unwrapped(self._term(x.poly)), x)) is not None:
            between = at(area, x, end) - at(area, x, first)
            bounds[:0] = [
                between + self._term(first),
                between + self._term(end),
                at(area, x, end + 1) - at(area, x, first),
            ]
        yield from ((nonnegative((partial - bound) * side), first) for bound in bounds for side in (1, -1))

    def _term(self, place: Poly) -> Poly:
        return at(self._body, self._j, place)

    def at_the_end(self, guess: Formula) -> Formula:
        return formula(guess.op, at(guess.poly, self._end, self._last))

    def proof(self, guess: Formula, base: Poly) -> Generator[Goal, Step, Step]:
        return (yield from climb(self._context, guess, self._end, base, self._last, capped=True))


def ranged_atoms(p: Poly) -> list[Atom]:
    return [a for a in all_atoms(p) if a.op in BINDERS]


def by_series(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt(series: Series, guess: Formula, base: Poly, move: Move) -> Attempt:
        reached = yield from move.attempt
        return reached and laws.cut((yield from series.proof(guess, base)), reached)

    for a in ranged_atoms(goal.poly)[:1] if "induction" not in context.history else ():
        series = Series(context, a, goal)
        with suppress(TooLarge, ZeroDivisionError):
            for guess, base in series.guesses():
                fact = series.at_the_end(guess)
                if context.points(fact.poly).is_defined(fact.poly, 0.05) and context.plausible(fact):
                    for move in using(context, goal, context.restate(steps.assume(fact)), 0.7):
                        yield move._replace(attempt=attempt(series, guess, base, move))


def by_binomial_theorem(context: Context, goal: Formula) -> Iterator[Move]:
    for a in ranged_atoms(goal.poly):
        k, term = a.args[2], a.args[3].atom
        if term and term.op == "binomial" and binomials_up_to(n := term.args[0], k) == a.poly:
            rows = (
                [("binomial_total", n)]
                if n == k
                else [("binomial_first_terms", n, k, t) for t in (k * fn.inverse(n), k * fn.inverse(n - k), ONE)]
            )
            for fact in filter(None, (context.instance(*row) for row in rows)):
                yield from using(context, goal, context.restate(fact), 0)


def enclosing_facts(context: Context, a: Atom) -> list[Step]:
    """A closed form of a sum, or else a lower and an upper bound on it, found with a small search."""
    series, found = Series(context, a, nonnegative(a.poly)), dict[object, Step]()
    for guess, base in series.guesses():
        side = guess.poly.terms.get(only_term(series.partial))
        if side in found or not context.plausible(series.at_the_end(guess)):
            continue
        if proof := context.engine.search(context, series.proof(guess, base), ENCLOSING_STEPS):
            found[side] = proof
            if guess.op == "zero" or len(found) == 2:
                return [found[side] for side in (1, -1) if side in found]
    return []
