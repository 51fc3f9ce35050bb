"""For all and for some, in the goal and among the hypotheses."""

from collections.abc import Iterator
from itertools import islice, product

from prover.kernel.formulas import Formula, instance, integer
from prover.kernel.polys import ONE, Atom, Poly
from prover.kernel.rules import Step
from prover.search.core import steps
from prover.search.core.algebra import all_polys, calls_in, polys_in, quantified_in
from prover.search.core.facts.context import Context
from prover.search.core.scheduler import Attempt, Goal, Move
from prover.search.core.solving import boundaries

INSTANCE_ROUNDS, MAX_INSTANCES = 4, 40
MAX_WITNESSES = 4


def universal(context: Context, goal: Formula) -> Iterator[Move]:
    def attempt() -> Attempt:
        x = context.fresh(goal.bound.name, goal, goal.bound.integer)
        return steps.generalise(x, (yield Goal(context, instance(goal.body, {goal.bound: x.poly}))), goal)

    yield Move(0, attempt())


def existential(context: Context, goal: Formula) -> Iterator[Move]:
    """Try the values at which a part of the formula starts or stops holding."""
    x = goal.bound

    def attempt(value: Poly) -> Attempt:
        holds = yield Goal(context, instance(goal.body, {x: value}))
        is_integer = (yield Goal(context, integer(value))) if x.integer else None
        return steps.witness(goal, value, holds, is_integer)

    edges = boundaries(x, [goal.body])[:MAX_WITNESSES]
    for value in dict.fromkeys([*edges, *(edge + side for edge in edges for side in (1, -1)), ONE]):
        if goal.plain and not value.free & quantified_in(goal):
            yield Move(0.5, attempt(value))


def open_witness(context: Context, goal: Formula) -> Iterator[Move]:
    """Give a name to the first thing that a hypothesis says exists."""

    def attempt(existence: Step) -> Attempt:
        bound = existence.conclusion.bound
        x = context.fresh(bound.name, goal, bound.integer)
        child = context.extend(steps.named_witness(existence, x), without=existence)
        return steps.obtain(existence, x, (yield Goal(child, goal)))

    if existence := next((step for step in context.others if step.conclusion.op == "exists"), None):
        yield Move(0, attempt(existence))


def instantiate(context: Context, goal: Formula) -> Iterator[Move]:
    """Use universal hypotheses at the arguments that their calls have elsewhere, and at the goal's variables."""

    def attempt(new: list[Step]) -> Attempt:
        return (yield Goal(context.extend(*new, after="instances"), goal))

    general = [step for step in context.others if step.conclusion.op == "forall"]
    if general and context.history.count("instances") < 2:
        found = _instances_in_rounds(context, general, goal)
        if new := [step for step in found if step.conclusion not in context.proved]:
            yield Move(0, attempt(new))


def _instances_in_rounds(context: Context, general: list[Step], goal: Formula) -> list[Step]:
    """An instance can bring in further calls."""
    found: list[Step] = []
    for _ in range(INSTANCE_ROUNDS):
        calls = calls_in(polys_in(goal, *context.constraints(), *(step.conclusion for step in found)))
        more = list(islice((step for fact in general for step in instances(context, fact, calls, goal)), MAX_INSTANCES))
        if len(more) == len(found) or (found and len(more) == MAX_INSTANCES):
            break
        found = more
    return found


def instances(context: Context, fact: Step, calls: list[Atom], goal: Formula) -> Iterator[Step]:
    """What a fact says of these calls, with all of its leading quantifiers taken off."""
    f = fact.conclusion
    # A split into cases makes nothing of a guard that asks for an integer.
    is_blocked = f.op == "implies" and (f.parts[1].op == "forall" or any(p.op == "integer" for p in f.parts[0].parts))
    if is_blocked and (guard := context.quickly(f.parts[0])):
        yield from instances(context, steps.detach(fact, guard), calls, goal)
    elif f.op != "forall":
        yield fact
    else:
        for value in dict.fromkeys(_matching_values(f, calls, goal)):
            is_integer = context.at_once(integer(value))
            if (is_integer or not f.bound.integer) and not value.free & quantified_in(f.body):
                yield from instances(context, steps.specialise(fact, value, is_integer), calls, goal)


def _matching_values(general: Formula, calls: list[Atom], goal: Formula) -> Iterator[Poly]:
    """Where the formula has f(x + 1) and the calls have f(u), it is wanted at x = u - 1."""
    for pattern, call in product(calls_in(all_polys(general.body)), calls):
        if pattern.name == call.name:
            for hole, value in zip(pattern.args, call.args, strict=False):
                if not (shift := hole - general.poly).free:
                    yield value - shift
    if general.bound in goal.free:
        yield general.poly
