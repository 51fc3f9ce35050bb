"""Algebra that treats every atom as an unknown."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from flint import fmpq

from prover.kernel.formulas import Formula, nonnegative, positive
from prover.kernel.functions import inverse, positive_term
from prover.kernel.polys import ONE, ZERO, Poly, from_factors
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.algebra import all_atoms, degree, factors, is_transcendental, powers_of, terms_of
from prover.search.context import Context
from prover.search.linear import by_linear_arithmetic
from prover.search.scheduler import Attempt, Move
from prover.search.tactics.moves import as_sum, in_sign_cases

SHARES = [fmpq(n, d) for n, d in ((1, 8), (1, 4), (1, 3), (1, 2), (2, 3), (3, 4), (1, 1))]
MAX_SHARED_TERMS = 10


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


def multiply_facts(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        yield from ()
        return by_linear_arithmetic(context, goal, rounds=2)

    if not any(a.free and (a.op == "log" or is_transcendental(a)) for a in goal.poly.atoms):
        yield Move(1 + 0.5 * len(context.history), attempt())
