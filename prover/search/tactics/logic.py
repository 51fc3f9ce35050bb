"""Connectives and quantifiers, in the goal and among the hypotheses."""

from collections.abc import Iterator
from itertools import islice

from prover.kernel.formulas import FALSE, Formula, alternatives, instance, integer, negation, nonnegative, positive
from prover.kernel.polys import ONE, Atom, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import all_atoms, all_polys, weight
from prover.search.context import Context
from prover.search.sampling import boundaries, polys_in
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.moves import each, in_sign_cases

INSTANCE_ROUNDS, MAX_INSTANCES = 4, 40
MAX_WITNESSES = 4


def conjunction(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        return steps.conjoin(*(yield from each(*(Goal(context, part) for part in goal.parts))))

    yield Move(0, attempt())


def disjunction(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt(option: Formula, denied: list[Formula]) -> Attempt:
        return steps.discharge(goal, (yield Goal(context.suppose(*denied) if denied else context, option)))

    for option in goal.parts:
        yield Move(0, attempt(option, []))
        yield Move(1, attempt(option, [negation(other) for other in goal.parts if other is not option]))


def implication(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        return steps.discharge(goal, (yield Goal(context.suppose(goal.parts[0]), goal.parts[1])))

    yield Move(0, attempt())


def universal(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        x = context.fresh(goal.bound.name, goal.bound.integer, goal)
        return steps.generalise(x, (yield Goal(context, instance(goal.body, {goal.bound: x.poly}))), goal)

    yield Move(0, attempt())


def both_bounds(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        return steps.antisymmetry(*(yield from each(*(Goal(context, nonnegative(goal.poly * s)) for s in (1, -1)))))

    yield Move(0, attempt())


def either_sign(context: Context, goal: Formula) -> Iterator[Move]:
    def signed(side: int) -> Attempt:
        return laws.apart_from_zero(goal.poly, (yield Goal(context, positive(goal.poly * side))))

    def by_contradiction() -> Attempt:
        return steps.discharge(goal, (yield Goal(context.suppose(negation(goal)), FALSE)))

    yield from (Move(0, signed(1)), Move(0, signed(-1)), Move(1, by_contradiction()))


def if_contradictory(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        return laws.as_goal(goal, (yield Goal(context, FALSE)))

    if goal is not FALSE and not context.points().count:
        yield Move(0, attempt(), 0)


def contrapose(context: Context, goal: Formula) -> Iterator[Move]:
    """Deny the goal and refute a hypothesis. It helps when the goal can be solved for a variable and that cannot."""

    def attempt(fact: Step) -> Attempt:
        denial = [] if goal is FALSE else [steps.assume(negation(goal))]
        child = context.extend(*denial, without=fact, after="contraposition")
        if goal is not FALSE and not child.points().count:  # the goal does not need this fact
            return None
        return steps.discharge(goal, steps.clash(fact, (yield Goal(child, negation(fact.conclusion)))))

    if "contraposition" not in context.history:
        for fact in (*context.facts, *(s for s in context.others if s.conclusion.op == "nonzero")):
            f = fact.conclusion
            unsolved = any(not boundaries(x, [f]) for x in f.free & goal.free)
            if goal is FALSE:
                yield Move(1 / (1 + weight(f.poly)), attempt(fact), 0)
            elif unsolved or (f.free & goal.free and weight(f.poly) > weight(goal.poly) - 1 and len(f.free) > 1):
                yield Move(1.5 if unsolved else 3.5, attempt(fact))


def split_hypothesis(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt(choice: Step) -> Attempt:
        branches = []
        for option in alternatives(choice.conclusion):
            branches.append((yield Goal(context.extend(steps.assume(option), without=choice), goal)))
        return steps.cases(choice, *branches) if branches else None

    for step in context.others:
        f = step.conclusion
        if f.op in ("or", "implies"):
            yield Move(1, attempt(step))
        elif f.op == "nonzero" and (f.free & goal.free or goal is FALSE) and f.poly not in context.history:
            yield Move(0.7, in_sign_cases(context, goal, f.poly))


def open_witness(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt(existence: Step) -> Attempt:
        x = context.fresh(existence.conclusion.bound.name, existence.conclusion.bound.integer, goal)
        child = context.extend(steps.named_witness(existence, x), without=existence)
        return steps.obtain(existence, x, (yield Goal(child, goal)))

    yield from [Move(0, attempt(step)) for step in context.others if step.conclusion.op == "exists"][:1]


def instantiate(context: Context, goal: Formula) -> Iterator[Move]:
    """Use universal hypotheses at the arguments that their calls have elsewhere, and at the goal's variables."""
    general = [step for step in context.others if step.conclusion.op == "forall"]
    if not general or context.history.count("instances") >= 2:
        return
    found: list[Step] = []
    for _ in range(INSTANCE_ROUNDS):  # an instance can bring in further calls
        polys = [p for f in (goal, *context.constraints(), *(s.conclusion for s in found)) for p in polys_in(f)]
        calls = list(dict.fromkeys(a for p in polys for a in all_atoms(p) if a.op == "call"))
        more = list(islice((step for fact in general for step in instances(context, fact, calls, goal)), MAX_INSTANCES))
        if len(more) == len(found) or (found and len(more) == MAX_INSTANCES):
            break
        found = more

    def attempt() -> Attempt:
        return (yield Goal(context.extend(*new, after="instances"), goal))

    if new := [step for step in found if step.conclusion not in context.proved]:
        yield Move(0, attempt())


def instances(context: Context, fact: Step, calls: list[Atom], goal: Formula) -> Iterator[Step]:
    f = fact.conclusion
    if f.op == "implies" and f.parts[1].op == "forall" and (guard := context.quickly(f.parts[0])):
        yield from instances(context, steps.detach(fact, guard), calls, goal)
    elif f.op != "forall":
        yield fact
    else:
        patterns = [a for p in all_polys(f.body) for a in all_atoms(p) if a.op == "call"]
        pairs = (zip(a.args, b.args, strict=False) for a in patterns for b in calls if a.name == b.name)
        values = [value - shift for pair in pairs for hole, value in pair if not (shift := hole - f.poly).free]
        for value in dict.fromkeys([*values, *([f.poly] if f.bound in goal.free else [])]):
            is_integer = context.at_once(integer(value))
            if (is_integer or not f.bound.integer) and not value.free & _bound_in(f.body):
                yield from instances(context, steps.specialise(fact, value, is_integer), calls, goal)


def _bound_in(f: Formula) -> frozenset[Atom]:
    return frozenset().union(f.poly.free if f.parts else (), *map(_bound_in, f.parts))


def existential(context: Context, goal: Formula) -> Iterator[Move]:
    """Try the values at which a part of the formula starts or stops holding."""
    x = goal.bound

    def attempt(value: Poly) -> Attempt:
        holds = yield Goal(context, instance(goal.body, {x: value}))
        return steps.witness(goal, value, holds, (yield Goal(context, integer(value))) if x.integer else None)

    edges = boundaries(x, [goal.body])[:MAX_WITNESSES]
    for value in dict.fromkeys([*edges, *(edge + side for edge in edges for side in (1, -1)), ONE]):
        if goal.plain and not value.free & _bound_in(goal):
            yield Move(0.5, attempt(value))
