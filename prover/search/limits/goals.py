"""Prove a limit, or refute one along a sequence."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from flint import fmpq

from prover.kernel import functions as fn
from prover.kernel.formulas import (
    FALSE,
    LIMITS,
    MAGNITUDES,
    SIGNS,
    Formula,
    at_infinity,
    bounded,
    far,
    formula,
    instance,
    integer,
    negation,
    unfolded,
    zero,
)
from prover.kernel.meaning import little_o
from prover.kernel.polys import ONE, ZERO, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import all_atoms, all_polys, divide, only_term, roots
from prover.search.context import Context
from prover.search.limits import rows
from prover.search.limits.expansion import Unknown
from prover.search.limits.growth import Undecided
from prover.search.limits.scope import Scope
from prover.search.limits.squeeze import moving_calls, squeezed
from prover.search.rewriting import Rewrite
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.logic import instances
from prover.search.tactics.moves import in_sign_cases

MAX_SPLITS = 6
FAR_ENOUGH = 64


def prove_limit(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        known = [s for s in context.limits() if s.conclusion.op == goal.op and goal.bound not in s.conclusion.free]
        try:
            scope = Scope(context, goal)
            reached = yield from _given(scope, list(_hypotheses(scope, known)), [])
        except Undecided as doubt:
            (p,) = doubt.args
            if p in context.history or len(context.history) >= MAX_SPLITS:
                return None
            return (yield from in_sign_cases(context, goal, p))
        return reached and steps.limit(goal, reached, known)

    context.engine.cases.append(context)
    yield Move(0, attempt(), 0)


def _hypotheses(scope: Scope, limits: list[Step]) -> Iterator[Step]:
    """What other limits, and universal facts about calls, say at the moving variable."""
    x, body = scope.limit.poly, scope.limit.body
    calls = list(dict.fromkeys(a for p in all_polys(body) for a in all_atoms(p) if a.op == "call"))
    found = [_at(scope, fact.conclusion, x, steps.assume(far(scope.limit))) for fact in limits]
    for fact in scope.outside.others if calls else ():
        found += instances(scope, fact, calls, body) if fact.conclusion.op == "forall" else ()
    return (part for step in found if step for part in steps.parts(step))


def _given(scope: Scope, pending: list[Step], plain: list[Step]) -> Attempt:
    """Take the hypotheses in, naming the hidden factor of each O, o and limit, and then prove the limit's formula."""
    if not pending:
        return (yield from _establish(scope, scope.limit.body, plain))
    fact, *rest = pending
    f = fact.conclusion
    factor = steps.fresh("C", scope.mentioned | scope.moving | scope.limit.body.free)
    if f.op == "small" and any(a.op == "call" for a in f.poly.atoms):  # p -> 0 says p = o(1)
        exact = steps.combine(zero(ZERO))
        fact = steps.witness(f := little_o(f.poly, ONE), fact.conclusion.poly, steps.conjoin(fact, exact))
    if f.op != "exists":
        scope.admit(fact)
        return (yield from _given(scope, rest, [*plain, fact] if f.plain else plain))
    opened = steps.parts(steps.named_witness(fact, factor))
    reached = yield from _given(scope, [*opened, *rest], plain)
    return reached and steps.obtain(fact, factor, reached)


def _establish(scope: Scope, f: Formula, facts: list[Step]) -> Attempt:
    if scope.limit.bound not in f.free and f.plain:
        return (yield Goal(scope.outside, f))
    if f.op == "and":
        parts = []
        for part in f.parts:
            if not (step := (yield from _establish(scope, part, facts))):
                return None
            parts.append(step)
        return steps.conjoin(*parts)
    with suppress(Unknown):
        if step := _by_growth(scope, f):
            return step
        if f.op in SIGNS and scope.at_once(negation(f)):
            return None
    if f.op == "small" and any(a.op in ("floor", "ceil") for a in f.poly.atoms):
        exact = yield from _establish(scope, zero(f.poly), facts)
        return exact and Rewrite(f.poly, ZERO, exact).carry_back(rows.VANISHED)
    if not f.plain:
        return None
    # Failing that, prove it for every value beyond a fixed point.
    beyond = steps.conjoin(scope.beyond(FAR_ENOUGH), *facts)
    return laws.cut(beyond, (yield Goal(scope.outside.suppose(beyond.conclusion), f)))


def _at(scope: Scope, f: Formula, value: Poly, gone: Step) -> Step | None:
    """What a limit says at a value that has gone all the way."""
    is_integer = scope.at_once(integer(value)) if f.bound.integer else None
    if f.bound.integer and not is_integer:
        return None
    return steps.detach(steps.specialise(steps.assume(unfolded(f)), value, is_integer), gone)


def _by_growth(scope: Scope, f: Formula) -> Step | None:
    if f.op == "exists":
        if not (order := _order_of(f)):
            return None
        size, numerator, denominator = order
        if term := scope.algebra.as_term(denominator):
            over = fn.inverse(term.new)
            ratio, equation = numerator * over, [(-numerator * over, term.equation)]
        elif nothing := scope.at_once(zero(numerator)):
            ratio, equation = ZERO, [(ONE, nothing)]
        else:
            return None
        sized = _by_growth(scope, formula(size, ratio))
        exact = steps.combine(zero(numerator - ratio * denominator), *equation)
        return sized and steps.witness(f, ratio, steps.conjoin(sized, exact))
    if f.op == "and":
        parts = [step for part in f.parts if (step := _by_growth(scope, part))]
        return steps.conjoin(*parts) if len(parts) == len(f.parts) else None
    if f.op not in MAGNITUDES and ((step := scope.at_once(f)) or f.op not in SIGNS):
        return step
    normal = scope.algebra.normal(f.poly)
    if moving_calls(scope, normal.new):
        step = squeezed(scope, f.op, normal.new, lambda bound: _by_growth(scope, bound))
    else:
        step = _magnitude(scope, f.op, normal.new) if f.op in MAGNITUDES else None
    return step and normal.carry_back(step)


def _order_of(f: Formula) -> tuple[str, Poly, Poly] | None:
    """Read f = O(g) or f = o(g) back from its formula."""
    if f.body.op != "and" or [part.op for part in f.body.parts][1:] != ["zero"] or f.body.parts[0].poly != f.poly:
        return None
    numerator, cofactor = divide(f.body.parts[1].poly, only_term(f.poly), ZERO)
    return None if f.bound in numerator.free | cofactor.free else (f.body.parts[0].op, numerator, -cofactor)


def _magnitude(scope: Scope, op: str, p: Poly) -> Step | None:
    growth = scope.growth
    size = growth.size_by_terms(p)
    if op == "huge" or size.direction:
        return size.proof if op == "huge" and size.direction > 0 else None
    if op == "bounded":
        return growth.bounded_near(size)
    nothing = None if growth.moves(size.limit) else scope.outside.quickly(zero(size.limit))
    return nothing and Rewrite(p, p - size.limit, nothing).carry_back(size.proof)


def refute_limit(context: Context, goal: Formula) -> Iterator[Move]:
    limit = goal.body
    if limit.op not in LIMITS:
        return
    k = context.fresh("k", True, limit.body)
    absurd = at_infinity(k, FALSE)

    def attempt(value: Poly) -> Attempt:
        yield from ()
        scope = Scope(context, absurd)
        with suppress(Unknown, Undecided):
            gone = _by_growth(scope, instance(far(limit), {limit.bound: value}))
            if (there := gone and _at(scope, limit, value, gone)) and (clash := _disprove(scope, there)):
                in_the_limit = steps.limit(absurd, clash, [steps.assume(limit)])
                return steps.discharge(goal, rows.never(in_the_limit, context.fresh("t", False, goal)))
        return None

    for rank, value in enumerate(dict.fromkeys(_sequences(limit, k.poly))):
        yield Move(rank / 10, attempt(value), 0)


def _sequences(limit: Formula, k: Poly) -> Iterator[Poly]:
    """The integers, then the places where a floor or ceiling jumps, or is between jumps."""
    x, upward = limit.bound, limit.op == "at_infinity"
    yield k if upward else fn.inverse(k)
    atoms = [a for p in all_polys(limit.body) for a in all_atoms(p) if x in a.free]
    for a in (a for a in atoms if a.op in ("floor", "ceil")):
        targets = (k, k + fmpq(1, 2), -k, fmpq(1, 2) - k, k * 2, k * 2 + 1)
        for root in chain.from_iterable(roots(a.args[0] - target, x) for target in targets):
            yield from (fn.ceil(root), fn.floor(root) + 1, fn.ceil(root) - 1) if x.integer else (root,)
    if x.integer and any(a.op in ("power", "floor", "ceil") for a in atoms):
        yield from (k * 2, k * 2 + 1)


def _disprove(scope: Scope, fact: Step) -> Step | None:
    """A contradiction from something that is assumed in the limit."""
    f, growth = fact.conclusion, scope.growth
    if f.op == "and":
        for part in reversed(steps.parts(fact)):
            with suppress(Unknown):
                if clash := _disprove(scope, part):
                    return clash
        return None
    if f.op == "exists":
        return _disprove_order(scope, fact)
    if f.plain:
        opposite = scope.at_once(negation(f))
        return opposite and steps.clash(fact, opposite)
    if f.op not in MAGNITUDES:
        return None
    fact = scope.algebra.normal(f.poly).carry(fact)
    p = fact.conclusion.poly
    if f.op == "small":
        side, least, exceeds = growth.away_from_zero(p)
        below = rows.by("small_below_one", growth.small_times(fact, fn.inverse(least) * side))
        return steps.combine(FALSE, (least, below), (1, exceeds))
    size = growth.size(p)
    if f.op == "bounded":
        limited = rows.by("bounded_product", fact, steps.assume(bounded(ONE * size.direction)))
        return rows.by("huge_above", size.proof, limited) if size.direction else None
    if size.direction < 0:
        return steps.add_up(FALSE, rows.is_positive(fact), rows.is_positive(size.proof))
    return None if size.direction else rows.by("huge_above", fact, growth.bounded_in_the_limit(p))


def _disprove_order(scope: Scope, fact: Step) -> Step | None:
    if not (order := _order_of(fact.conclusion)):
        return None
    _, numerator, denominator = order
    factor = steps.fresh("C", scope.mentioned | fact.conclusion.free)
    sized, equation = steps.parts(steps.named_witness(fact, factor))
    if term := scope.algebra.as_term(denominator):
        over = fn.inverse(term.new)
        summands = (-over, equation), (-factor.poly * over, term.equation)
        ratio = Rewrite.by(factor.poly, steps.combine(zero(factor.poly - numerator * over), *summands))
        clash = _disprove(scope, ratio.carry(sized))
    elif nothing := scope.at_once(zero(denominator)):
        clash = _disprove(scope, steps.combine(zero(numerator), (1, equation), (factor.poly, nothing)))
    else:
        return None
    return clash and steps.obtain(fact, factor, clash)
