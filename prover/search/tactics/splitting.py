"""Case splits."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from flint import fmpq

from prover.kernel.formulas import FALSE, Formula, both, exists, formula, instance, negation, nonnegative, positive
from prover.kernel.functions import evidently_integer, floor
from prover.kernel.polys import Atom, Poly
from prover.search import laws, steps
from prover.search.algebra import all_atoms, at, exactly, simplest_between, unwrapped, variables, weight
from prover.search.context import Context
from prover.search.numeric import Floats, Points
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.boxes import numeric_range
from prover.search.tactics.calculus import slopes
from prover.search.tactics.moves import FEW_VALUES, MAX_RANGE_SPLITS, by_way_of, in_cases, in_sign_cases, touches_zero

MAX_MODULUS = 12


def on_signs(context: Context, goal: Formula) -> Iterator[Move]:
    """Split on whatever keeps an atom from being rewritten, and on the signs of variables and logarithms."""
    in_goal = all_atoms(goal.poly)
    relevant = [s.conclusion.poly for s in context.facts if goal is FALSE or s.conclusion.free & goal.free]
    blocked = [a for a in dict.fromkeys([*in_goal, *(a for p in relevant for a in all_atoms(p))]) if a.free]
    signs: dict[Poly, float] = {}
    orders: dict[Formula, float] = {}
    harmless = {a for p in relevant for a, _ in laws.extremes_in(p)} - set(in_goal)
    blocked.sort(key=lambda a: (a not in in_goal, a.op not in ("inverse", "power"), a.key))
    for a in blocked:
        cost = 0.2 * (a not in in_goal) + 2.5 * min(len(signs) + len(orders), 2) + 3 * (a in harmless)
        if a.op in ("inverse", "power") and a.args[0] not in context.history:
            signs.setdefault(a.args[0], cost)
        elif a.op in ("abs", "min", "max"):
            orders.setdefault(nonnegative(laws.difference(a)), cost)
        elif a.op == "binomial":
            orders |= {nonnegative(a.args[0] - a.args[1]): 0, nonnegative(a.args[1]): 0.5}
    for a in in_goal:
        if a.op == "variable" and a not in context.signs:
            one_sided = any(context.plausible(nonnegative(a.poly * side)) for side in (1, -1))
            signs.setdefault(a.poly, (1.3 if a.integer or a not in goal.poly.atoms else 2) if one_sided else 2.6)
        elif (
            a.op in ("log", "floor")
            and a in goal.poly.atoms
            and a.free
            and not any(context.plausible(positive(a.poly * s)) for s in (1, -1))
        ):
            orders.setdefault(positive(a.poly), 2.5)
        elif a.op == "factorial" and not context.plausible(positive(a.args[0])):
            orders.setdefault(positive(a.args[0]), 1)
    outlook = weight(goal.poly) - 0.6
    splits = [(p, cost, positive, in_sign_cases(context, goal, p)) for p, cost in signs.items()]
    splits += [(f.poly, cost, nonnegative, in_cases(context, goal, f, after=f.poly)) for f, cost in orders.items()]
    for p, cost, sign, split in splits:
        if p not in context.history:
            always = [sign(q) for q in (p, -p) if context.plausible(sign(q)) and sign(q) not in context.history]
            if always and cost < 1 and not (sign is positive and touches_zero(context, p)):
                yield Move(cost, by_way_of(context, goal, always[0]), outlook, lossless=not cost)
                cost += 1
            yield Move(cost, split, outlook, lossless=not cost)


def on_choices(context: Context, goal: Formula) -> Iterator[Move]:
    """To be above an abs or a max, or below a min, is to be so for both of its choices."""

    def attempt(a: Atom, rate: Poly) -> Attempt:
        branches = []
        for value in laws.choices(a):
            change = rate * (1 if a.op == "min" else -1)
            holds = yield Goal(context, formula(goal.op, goal.poly - change * (a.poly - value.new)))
            branches.append(steps.combine(goal, (1, holds), (change, value.equation)))
        return laws.either_way(nonnegative(laws.difference(a)), *branches)

    for a, rate in islice(laws.extremes_in(goal.poly), 1):
        yield Move(0, attempt(a, rate), weight(goal.poly) - 0.9, lossless=True)


def on_remainders(context: Context, goal: Formula) -> Iterator[Move]:
    """Write n as q k + r, where the goal rounds a multiple of n/q."""

    def attempt(n: Atom, q: int) -> Attempt:
        k = context.fresh("k", True, goal)
        r = n.poly - k.poly * q
        existence = exists(k, both(nonnegative(r), positive(q - r)))
        quotient = floor(n.poly / q)
        divided = steps.witness(existence, quotient, (yield Goal(context, instance(existence.body, {k: quotient}))))
        reached = yield Goal(context.suppose(existence.body, nonnegative(r - (q - 1)), after=n), goal)
        for j in reversed(range(q - 1)):
            above = nonnegative(r - (j + 1))
            exact = context.suppose(existence.body, negation(above), *[nonnegative(r - j)] * bool(j), after=n)
            reached = laws.either_way(above, reached, (yield Goal(exact, goal)))
        return steps.obtain(divided, k, reached)

    rounded = [unwrapped(a.args[0]) for a in all_atoms(goal.poly) if a.op in ("floor", "ceil")]
    for n in variables(goal.poly):
        q = math.lcm(*(int(c.q) for u in rounded for m, c in u.items if m.free == {n} and evidently_integer(m.poly)))
        if 1 < q <= MAX_MODULUS and n not in context.history:
            yield Move(0.7 + 0.1 * q, attempt(n, q))


def on_ranges(context: Context, goal: Formula) -> Iterator[Move]:
    """Cut the range of a variable: past its first few integers, or where the slope of the goal settles."""
    if (done := context.history.count("range")) >= MAX_RANGE_SPLITS:
        return
    names = variables(goal.poly)
    for x in names:
        low, high = numeric_range(context, x)
        cuts = _turning_points(context, goal.poly, x, low, high) if len(names) == 1 else {}
        if x.integer:
            cuts = {fmpq(cut.ceil()): cost for cut, cost in cuts.items()}
        if x.integer and low is not None:
            if high is not None and high - low <= FEW_VALUES:
                yield Move(0, in_cases(context, goal, nonnegative(x.poly - low - 1)), weight(goal.poly) - 1)
                continue
            extra = 0.5 * (len(names) - 1 + done)
            cuts = {low + 1: 2.2 + extra, low + 3: 3.2 + extra, low * 4 + FEW_VALUES: 4.2 + extra} | cuts
        elif not x.integer:
            cuts.setdefault(fmpq(1), 3 + 0.5 * len(names) + done)
        for cut, cost in cuts.items():
            if (low is None or low < cut) and (high is None or cut < high):
                yield Move(cost + 0.4 * done, in_cases(context, goal, nonnegative(x.poly - cut), after="range"))


def _turning_points(context: Context, p: Poly, x: Atom, low: fmpq | None, high: fmpq | None) -> dict[fmpq, float]:
    """Simple numbers just outside the stretch in which the slope changes sign, and ties within it."""
    grid = _grid(low, high)
    points, t = Points({x: grid}, len(grid)), context.fresh("t", False, positive(p))
    cuts: dict[fmpq, float] = {}
    for _, slope in slopes(context, p, x, t):
        margin, _, noise = points.value(slope)
        clear = np.abs(margin) > noise
        places, signs = grid[clear], np.sign(margin[clear])
        turns = np.flatnonzero(signs[1:] != signs[:-1])
        for turn in turns[:4]:
            before, after = exactly(places[turn]), exactly(places[turn + 1])
            middle = simplest_between(before, after)
            if not context.algebra.canonical(at(p, x, x.poly * 0 + middle)).new:
                cuts[middle] = 0
        if len(turns):
            first, last = exactly(places[turns[0]]), exactly(places[turns[-1] + 1])
            step = min(abs(first) + 1, (first - low) if low is not None else abs(first) + 1)
            cuts.setdefault(simplest_between(first - step * fmpq(3, 4), first - step / 4), 0.9)
            step = min(abs(last) + 1, (high - last) if high is not None else abs(last) + 1)
            cuts.setdefault(simplest_between(last + step / 4, last + step * fmpq(3, 4)), 0.7)
    return cuts


def _grid(low: fmpq | None, high: fmpq | None) -> Floats:
    offsets = np.geomspace(1e-5, 1e60, 900)
    ends = [float(end) for end in (low, high) if end is not None and end.height_bits() < 900]
    around = [centre + offsets * side for centre in (*ends, 0.0) for side in (1, -1)]
    grid = np.unique(np.concatenate([*around, np.linspace(ends[0], ends[1], 200) if len(ends) == 2 else []]))
    least, most = ends[0] if low is not None and ends else -np.inf, ends[-1] if high is not None and ends else np.inf
    return grid[(grid > least) & (grid < most)]
