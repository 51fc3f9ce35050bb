"""Slide one quantity to a point where the goal is simpler, along a slope whose sign is proved."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from itertools import product

from prover.kernel import functions as fn
from prover.kernel.calculus import derivative
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import Formula, formula, negation, nonnegative, positive
from prover.kernel.polys import ONE, ZERO, Atom, Poly
from prover.kernel.rules import Step, monotone_premises
from prover.search import laws, lemmas, steps
from prover.search.algebra import (
    all_atoms,
    at,
    factors,
    part_of,
    powers_of,
    roots,
    unwrapped,
    variables,
    weight,
)
from prover.search.context import Context
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.moves import TIE_PENALTY, beyond_failures, combined_weight, each, restated_as, touches_zero

SMOOTH = ("variable", "exp", "log", "inverse", "power", "pi")
MAX_SLIDES = 7
MAX_SCALINGS = 5
SLIDE_COST = 0.9
Proving = Generator[Goal, Step, Step]


def rise(
    context: Context,
    f: Poly,
    x: Atom,
    ends: Sequence[Poly],
    strict: bool = False,
    slope: Callable[[Context, Formula], Proving] | None = None,
) -> Proving:
    """f(high) - f(low) >= 0, assuming high - low >= 0; or both strictly. `slope` may prove the sign of the slope."""
    low, high = ends
    order, smooth, rising = monotone_premises(f, x, low, high, strict)
    proofs = []
    for general in (rising, smooth):
        between, claim = general.body.parts
        inside = context.suppose(between, after="slide") if x in claim.free else context
        proof = (yield from slope(inside, claim)) if slope and general is rising else (yield Goal(inside, claim))
        proofs.append(steps.generalise(x, steps.discharge(general.body, proof)))
    conclusion = formula(order.op, at(f, x, high) - at(f, x, low))
    return Step("monotone", conclusion, (steps.assume(order), *reversed(proofs)), (f, x, low, high))


def scalings(context: Context, p: Poly, target: Atom) -> Iterator[Poly]:
    """Positive multiples of p that may have a simpler derivative."""

    def moves(a: Atom) -> bool:
        return target in all_atoms(a.poly)

    yield p
    divisors = [part_of(m, lambda a: a.positive and moves(a)) for m, _ in p.items] if len(p.terms) <= 8 else []
    for a in p.atoms:  # a logarithm with a constant coefficient differentiates away
        coefficient = powers_of(p, a).get(a.poly, ZERO) if a.op == "log" and moves(a) else ZERO
        if any(map(moves, coefficient.atoms)) and (term := context.algebra.as_term(coefficient)):
            divisors.insert(0, term.new if fn.positive_term(term.new) else -term.new)
    for divisor in list(dict.fromkeys(divisors))[:MAX_SCALINGS]:
        if divisor.free:
            yield p * fn.inverse(divisor)


def abstracted(p: Poly, target: Atom, x: Atom) -> Poly:
    """p with x for the target, except inside functions that have no derivative."""
    p = unwrapped(p)
    fixed = {a: a.poly for a in all_atoms(p) if a.op not in SMOOTH}
    return fn.substitute(p, fixed | dict.fromkeys(unwrapped(target.poly).atoms, x.poly))


def slopes(context: Context, p: Poly, target: Atom, x: Atom) -> Iterator[tuple[Poly, Poly]]:
    """Multiples of p as functions of x, each with a positive multiple of its slope where x is the target."""
    here, seen = context.algebra.normal(target.poly).new, {ZERO}
    for scaled in scalings(context, p, target):
        context.engine.budget.spend(0.5 + len(p.terms) / 4)
        with suppress(Rejected, TooLarge, ZeroDivisionError):
            f = abstracted(scaled, target, x)
            if (slope := context.algebra.canonical(at(derivative(f, x)[0], x, here)).new) not in seen:
                seen.add(slope)
                yield f, slope


def slide(context: Context, goal: Formula) -> Iterator[Move]:
    x = context.fresh("t", False, goal)
    for target in all_atoms(goal.poly) if context.history.count("slide") < MAX_SLIDES else ():
        if target.free and (target.op == "variable" or target.op not in SMOOTH):
            for f, slope in slopes(context, goal.poly, target, x):
                with suppress(TooLarge, ZeroDivisionError):
                    yield from _slides(context, goal, f, x, target, slope)


def _anchors(context: Context, f: Poly, x: Atom, target: Atom, slope: Poly) -> dict[Poly, float]:
    """Where to slide to, and at what extra cost: a bound, a stationary point, or where the goal gets simpler."""
    if target.op == "variable":
        bounds = context.boundaries(target)
    else:
        stand_in = [
            fn.substitute(s.conclusion.poly, {target: x.poly}) for s in (*lemmas.about(context, target), *context.facts)
        ]
        bounds = [root for p in stand_in if x in p.free for root in roots(p, x)]
    special = [ZERO, ONE, *(root for a in all_atoms(f) if a.op == "log" and x in a.free for root in roots(a.poly, x))]
    special += [y.poly for y in variables(f) if y is not x]
    stationary = (
        [root for piece, _ in factors(slope)[1] for root in roots(piece, target)] if target in slope.free else []
    )
    found = dict.fromkeys(special, 0.5) | dict.fromkeys(stationary, 0.1) | dict.fromkeys(bounds, 0.0)
    return {anchor: cost for anchor, cost in found.items() if target not in all_atoms(anchor)}


def _slides(context: Context, goal: Formula, f: Poly, x: Atom, target: Atom, slope: Poly) -> Iterator[Move]:
    here, cost = context.algebra.normal(target.poly).new, SLIDE_COST
    for anchor, extra in _anchors(context, f, x, target, slope).items():
        points = context.points(slope, anchor, goal.poly)
        if not points.is_defined(anchor) or not points.agree(slope, here - anchor):
            continue
        start = at(f, x, anchor)
        if not points.is_defined(start) or not context.plausible(nonnegative(start)):
            yield from beyond_failures(context, goal, cost + extra, [start]) if points.is_defined(start) else ()
            continue
        outlook = combined_weight([start, slope])
        tied = touches_zero(context, start)
        for strict in (False, True) if goal.op == "positive" else (False,):
            penalty = TIE_PENALTY * (goal.op == "positive" and strict != tied)
            if start or strict or goal.op == "nonnegative":
                yield Move(cost + extra + penalty, _slid(context, goal, f, x, here, anchor, strict), outlook)


def _slid(context: Context, goal: Formula, f: Poly, x: Atom, here: Poly, anchor: Poly, strict: bool) -> Attempt:
    """The goal holds at the anchor, and only gains on the way from there."""
    sign = positive if strict else nonnegative
    start = yield Goal(context, formula("nonnegative" if strict else goal.op, at(f, x, anchor)))

    def gain(side: int, order: Step) -> Generator[Goal, Step, Step]:
        ends = (anchor, here) if side > 0 else (here, anchor)
        risen = yield from rise(context, f * side, x, ends, strict)
        return steps.add_up(formula(goal.op, at(f, x, here)), start, laws.cut(order, risen))

    for side in (1, -1):
        if context.plausible(nonnegative((here - anchor) * side)):
            order = yield Goal(context, sign((here - anchor) * side))
            return restated_as(context, goal, (yield from gain(side, order)))
    above = steps.assume(nonnegative(here - anchor))
    below = steps.assume(negation(above.conclusion))
    if strict:
        apart = yield Goal(context, formula("nonzero", here - anchor))
        above = laws.strictly(above, apart)
    upward = yield from gain(1, above)
    downward = yield from gain(-1, below if strict else laws.weaken(below))
    return restated_as(context, goal, laws.either_way(nonnegative(here - anchor), upward, downward))


def between_ends(context: Context, goal: Formula) -> Iterator[Move]:
    """What is concave in a variable is least at one of the ends of its range."""
    x = context.fresh("t", False, goal)
    for v in variables(goal.poly) if context.history.count("slide") < MAX_SLIDES else ():
        here = context.algebra.normal(v.poly).new
        bounds = [b for b in context.boundaries(v) if v not in b.free and context.points(b).is_defined(b)]
        lows, highs = ([b for b in bounds if context.plausible(nonnegative((here - b) * side))] for side in (1, -1))
        for scaled in scalings(context, goal.poly, v) if lows and highs else ():
            with suppress(Rejected, TooLarge, ZeroDivisionError):
                f = abstracted(scaled, v, x)
                bend = at(derivative(derivative(f, x)[0], x)[0], x, here)
                for ends in product(lows, highs) if x in f.free and context.plausible(nonnegative(-bend)) else ():
                    values = [at(f, x, end) for end in ends]
                    if all(context.points(p).is_defined(p) and context.plausible(nonnegative(p)) for p in values):
                        yield Move(1.2, _concave(context, goal, f, x, here, ends), max(map(weight, [*values, bend])))


def _concave(context: Context, goal: Formula, f: Poly, x: Atom, here: Poly, ends: tuple[Poly, Poly]) -> Attempt:
    """If the slope here is upward, it was upward all the way from the lower end; and the reverse."""
    slope = derivative(f, x)[0]
    upward = steps.assume(nonnegative(at(slope, x, here)))
    signs = {1: upward, -1: laws.weaken(steps.assume(negation(upward.conclusion)))}
    branches = []
    for side, end in zip((1, -1), ends, strict=True):

        def steeper(inside: Context, claim: Formula, side: int = side) -> Proving:
            y = inside.fresh("t", False, positive(f))
            span = (x.poly, here)[::side]
            order = yield Goal(inside, nonnegative(span[1] - span[0]))
            fall = yield from rise(inside, -at(slope, x, y.poly), y, span)
            return steps.add_up(claim, laws.cut(order, fall), signs[side])

        start, order = yield from each(
            Goal(context, formula(goal.op, at(f, x, end))), Goal(context, nonnegative((here - end) * side))
        )
        risen = yield from rise(context, f * side, x, (end, here)[::side], slope=steeper)
        branches.append(steps.add_up(formula(goal.op, at(f, x, here)), start, laws.cut(order, risen)))
    return restated_as(context, goal, laws.either_way(upward.conclusion, *branches))
