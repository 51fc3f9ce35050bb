"""Algebra that treats every atom as an unknown."""

from collections.abc import Iterator
from itertools import combinations, islice, product

import numpy as np
from flint import fmpq

from prover.kernel.formulas import Formula, formula, nonnegative, positive
from prover.kernel.functions import inverse, positive_term
from prover.kernel.polys import ONE, ZERO, Atom, Poly, from_factors
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.algebra import (
    all_atoms,
    degree,
    divide,
    factors,
    is_transcendental,
    only_term,
    powers_of,
    terms_of,
    unwrapped,
    weight,
)
from prover.search.context import Context
from prover.search.linear import by_linear_arithmetic
from prover.search.scheduler import Attempt, Move
from prover.search.tactics.moves import as_sum, in_cases, in_sign_cases

SHARES = [fmpq(n, d) for n, d in ((1, 8), (1, 4), (1, 3), (1, 2), (2, 3), (3, 4), (1, 1))]
MAX_SHARED_TERMS = 10
MAX_SLACK_TERMS = 500
MAX_SHIFTED_DEGREE = 24
MAX_ORDERED = 4


def factorise(context: Context, goal: Formula) -> Iterator[Move]:
    if not goal.poly:
        return
    unit, pieces = factors(goal.poly)
    if sum(count for _, count in pieces) < 2:
        return
    parts: list[Poly | Step] = []
    for piece, count in pieces:
        side = next((side for side in (1, -1) if context.plausible(nonnegative(piece * side))), None)
        if count % 2 == 0 and goal.op == "nonnegative":
            parts.append(steps.axiom("square", [piece ** (count // 2)]))
        elif side:
            parts += [piece * side] * count
            unit *= side**count
        else:
            if piece not in context.history:
                yield Move(1, in_sign_cases(context, goal, piece))
            return
    if unit.evidently_positive():
        yield from (move._replace(lossless=True) for move in as_sum(context, goal, 0, [unit, *parts]))


def complete_square(context: Context, goal: Formula) -> Iterator[Move]:
    """a t^2 + b t + c is (2 a t + b)^2 + 4 a c - b^2, over 4 a."""
    for t in goal.poly.atoms:
        if not t.free or (half := fmpq(degree(goal.poly, t)) / 2) <= 0 or not (t.positive or half.q == 1):
            continue
        root = from_factors([(t, half)])
        groups = powers_of(goal.poly, t)
        if not set(groups) <= {ONE, root, root * root} or root not in groups:
            continue
        a, b, c = (groups.get(power, ZERO) for power in (root * root, root, ONE))
        term = context.algebra.as_term(a) if context.plausible(positive(a), nonnegative(a * c * 4 - b * b)) else None
        if term and positive_term(term.new):
            over, square = inverse(term.new * 4), steps.axiom("square", [a * root * 2 + b])
            exact = [(goal.poly * over * -4, term.equation)]
            yield from as_sum(context, goal, 0.7, [over, square], [over, a * c * 4 - b * b], exact=exact)


def share_out(context: Context, goal: Formula) -> Iterator[Move]:
    """Split the goal in two: by an atom, or by setting a share of one term against another."""
    p = goal.poly
    if len(p.terms) < 3:
        return
    pieces = {sum((t for t in terms_of(p) if a in all_atoms(t)), ZERO): 0.6 for a in all_atoms(p) if a.free}
    if len(p.terms) <= MAX_SHARED_TERMS:
        points = context.points(p)
        signed = [(t, np.nan_to_num(points.value(t).margin)) for t in terms_of(p)]
        gains, losses = ([t for t, margin in signed if (margin * side >= 0).all()] for side in (1, -1))
        pieces |= dict.fromkeys(gains, 1.0)
        for gain, loss in product(gains, losses):
            ratio = np.nanmax(np.exp(points.value(loss).log - points.value(gain).log), initial=0) * (1 - 1e-9)
            pieces |= {gain * share + loss: 0.9 for share in [s for s in SHARES if float(s) >= ratio][:1]}
            pieces |= {gain + loss * share: 1.1 for share in [s for s in SHARES if float(s) * ratio <= 1][-1:]}
            pieces |= {gain + loss: 0.7, gain / 2 + loss: 1.0} if ratio <= 1 else {}
    for piece, cost in pieces.items():
        if piece and piece != p:
            yield from as_sum(context, goal, cost, [piece], [p - piece])


def shift(context: Context, goal: Formula) -> Iterator[Move]:
    """Write each variable as its greatest lower bound plus a slack, and see that no coefficient is negative."""
    bounds = {}
    for a in goal.poly.atoms:
        found = [
            s
            for fact in context.facts
            if a.free and degree(goal.poly, a) <= MAX_SHIFTED_DEGREE and (s := _lower_bound(fact, a))
        ]
        if best := next(
            (
                s
                for s in found
                if all(context.plausible(nonnegative(o.conclusion.poly - s.conclusion.poly)) for o in found)
            ),
            None,
        ):
            bounds[a] = best

    def attempt() -> Attempt:
        yield from ()
        terms: list[tuple[Poly, tuple[Step, ...]]] = [(goal.poly, ())]
        waiting = dict(bounds)
        while a := next(
            (a for a in waiting if all(a is b or a not in s.conclusion.poly.atoms for b, s in waiting.items())), None
        ):
            bound = waiting.pop(a)
            terms = [term for p, facts in terms for term in _in_powers_of_slack(p, a, bound, facts)]
            context.engine.budget.spend(len(terms) / 10)
            if len(terms) > MAX_SLACK_TERMS:
                return None
        strict = any(p.evidently_positive() and all(s.conclusion.op == "positive" for s in facts) for p, facts in terms)
        if all(p.evidently_nonnegative() for p, _ in terms) and (strict or goal.op == "nonnegative"):
            return steps.combine(goal, *((p, *facts) for p, facts in terms))
        return None

    if bounds and not any(map(is_transcendental, goal.poly.atoms)):
        yield Move(0, attempt(), 0)


def _lower_bound(fact: Step, a: Atom) -> Step | None:
    layers = powers_of(fact.conclusion.poly, a)
    slope = layers.get(a.poly, ZERO).value
    if fact.conclusion.op == "zero" or not slope or slope < 0 or not set(layers) <= {ONE, a.poly}:
        return None
    return steps.combine(formula(fact.conclusion.op, fact.conclusion.poly / slope), (1 / slope, fact))


def _in_powers_of_slack(
    p: Poly, a: Atom, bound: Step, facts: tuple[Step, ...]
) -> Iterator[tuple[Poly, tuple[Step, ...]]]:
    while p:
        coefficient, p = divide(p, only_term(a.poly), a.poly - bound.conclusion.poly)
        yield from [(coefficient, facts)] * bool(coefficient)
        facts += (bound,)


def on_orders(context: Context, goal: Formula) -> Iterator[Move]:
    """Split a polynomial in a few nonnegative variables on which of two is the larger."""
    names = [a.poly for a in goal.poly.atoms if unwrapped(a.poly).atom in goal.free]
    if 2 <= len(names) == len(goal.poly.atoms) <= MAX_ORDERED and context.plausible(*map(nonnegative, names)):
        gaps = (a - b for a, b in combinations(names, 2))
        for gap in islice((g for g in gaps if not any(context.plausible(nonnegative(g * s)) for s in (1, -1))), 1):
            yield Move(0.3, in_cases(context, goal, nonnegative(gap)), weight(goal.poly) - 0.6)


def multiply_facts(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        yield from ()
        return by_linear_arithmetic(context, goal, rounds=2)

    if not any(a.free and (a.op == "log" or is_transcendental(a)) for a in goal.poly.atoms):
        yield Move(1 + 0.5 * len(context.history), attempt())
