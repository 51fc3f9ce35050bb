"""Shapes of move that several tactics share."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from prover.kernel.formulas import FALSE, Formula, formula, negation, nonnegative, positive, zero
from prover.kernel.polys import Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import variables, weight
from prover.search.context import Context
from prover.search.scheduler import Attempt, Goal, Move

Product = Sequence[Poly | Step]  # a polynomial is still to be shown nonnegative
TIE_PENALTY = 1.5
MAX_RANGE_SPLITS = 7
FEW_VALUES = 8


def each(*goals: Goal) -> Generator[Goal, Step, list[Step]]:
    proofs = []
    for goal in goals:
        proofs.append((yield goal))
    return proofs


def combined_weight(subgoals: Sequence[Poly]) -> float:
    heaviest, *others = sorted([0, *map(weight, subgoals)], reverse=True)
    return heaviest + 0.15 * sum(others)


def touches_zero(context: Context, p: Poly) -> bool:
    return not p or bool(context.points(p).ties(p).any())


def as_sum(
    context: Context, goal: Formula, cost: float, *products: Product, exact: Sequence[steps.Summand] = ()
) -> Iterator[Move]:
    """The goal's polynomial is a sum of nonnegative products, plus multiples of equations."""
    products = tuple(product for product in products if all(product))
    open_parts = [p for product in products for p in product if isinstance(p, Poly) and not p.evidently_nonnegative()]
    context.engine.budget.spend(sum(len(p.terms) for p in open_parts) / 50)
    if goal.poly in open_parts:
        return
    if not context.plausible(*map(nonnegative, open_parts)):
        yield from beyond_failures(context, goal, cost, open_parts)
        return
    outlook = combined_weight(open_parts)

    def attempt(strict: Product | None) -> Attempt:
        wanted = [(p, product is strict) for product in products for p in product if isinstance(p, Poly)]
        proofs = {}
        for p, sharp in sorted(wanted, key=lambda need: -weight(need[0])):
            proofs[p, sharp] = yield Goal(context, positive(p) if sharp else nonnegative(p))
        summands = [[proofs[p, q is strict] if isinstance(p, Poly) else p for p in q] for q in products]
        return steps.combine(goal, *((1, *facts) for facts in summands), *exact)

    if goal.op == "nonnegative":
        yield Move(cost, attempt(None), outlook)
        return
    sharp = [q for q in products if all(isinstance(p, Poly) or p.conclusion.op == "positive" for p in q)]
    ties = [any(isinstance(p, Poly) and touches_zero(context, p) for p in q) for q in sharp]
    for rank, index in enumerate(sorted(range(len(sharp)), key=ties.__getitem__)[:2]):
        yield Move(cost + TIE_PENALTY * ties[index] + rank, attempt(sharp[index]), outlook)


def _case(context: Context, goal: Formula, case: Formula, after: object) -> Generator[Goal, Step, Step]:
    if context.plausible(negation(case)) and (never := context.quickly(negation(case))):
        return steps.discharge(goal, steps.clash(steps.assume(case), never))
    child = context.suppose(case, after=after)
    if not child.points().count and (absurd := child.at_once(FALSE)):
        return laws.as_goal(goal, absurd)
    return (yield Goal(child, goal))


def in_cases(context: Context, goal: Formula, fact: Formula, after: object = None) -> Attempt:
    """Prove the goal where the fact holds, then where it does not."""
    if_so = yield from _case(context, goal, fact, after or fact)
    return laws.either_way(fact, if_so, (yield from _case(context, goal, negation(fact), after or fact)))


def in_sign_cases(context: Context, goal: Formula, p: Poly) -> Attempt:
    branches = []
    for case in (positive(p), positive(-p), zero(p)):
        branches.append((yield from _case(context, goal, case, p)))
    return laws.by_sign(p, *branches)


def by_way_of(context: Context, goal: Formula, fact: Formula) -> Attempt:
    """Prove the fact first, and then use it."""
    step = yield Goal(context, fact)
    return (yield Goal(context.extend(step, after=fact), goal))


def restated_as(context: Context, goal: Formula, fact: Step) -> Step | None:
    """The goal, from a fact that differs from it only in form."""
    fact = context.restate(fact)
    if formula(goal.op, fact.conclusion.poly) is goal:
        return laws.as_goal(goal, fact)
    return context.extend(fact).at_once(goal)


def beyond_failures(context: Context, goal: Formula, cost: float, needed: Sequence[Poly]) -> Iterator[Move]:
    """If a move fails only for the first values of an integer, deal with those apart."""
    if context.history.count("range") >= MAX_RANGE_SPLITS:
        return
    points = context.points(*needed)
    fails = np.any([points.breaks(nonnegative(p)) for p in needed], axis=0)
    for n in variables(goal.poly) if fails.mean() < 0.8 else ():
        if n.integer:
            values = points.coordinates[n]
            cut, least = values[fails].max() + 1, values.min()
            few = cut - least <= (FEW_VALUES if len(goal.free) > 1 else 1e6) and (values >= cut).mean() > 0.15
            if few and abs(cut) < 1e9 and context.first_time((goal, n, cut)):
                attempt = in_cases(context, goal, nonnegative(n.poly - int(cut)), after="range")
                yield Move(cost + 0.3 * (len(goal.free) > 1) * (cut - least), attempt, max(map(weight, needed)))
