"""What holds because a variable is an integer."""

from collections.abc import Generator, Iterator

from prover.kernel import functions as fn
from prover.kernel.formulas import (
    FALSE,
    Formula,
    both,
    forall,
    formula,
    implies,
    instance,
    integer,
    nonnegative,
    positive,
)
from prover.kernel.polys import BINDERS, ZERO, Atom, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import all_atoms, is_transcendental, unwrapped, variables
from prover.search.context import Context
from prover.search.rewriting import Rewrite
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.moves import each, restated_as


def round_goal(context: Context, goal: Formula) -> Iterator[Move]:
    """An integer is nonnegative if it is above -1."""

    def attempt(is_integer: Step) -> Attempt:
        return laws.rounded_up(is_integer, (yield Goal(context, positive(goal.poly + 1))))

    rounded = any(a.op in ("floor", "ceil") for a in goal.poly.atoms)
    if goal.op == "nonnegative" and (is_integer := context.at_once(integer(goal.poly))):
        yield Move(0.3 if rounded else 2.5, attempt(is_integer))


def induction(context: Context, goal: Formula) -> Iterator[Move]:
    if context.history.count("induction") >= 2:
        return
    for n in variables(goal.poly):
        atoms = [a for a in all_atoms(goal.poly) if n in a.free]
        ranged = any(a.op in BINDERS and n not in a.args[3].free for a in atoms)
        if n.integer and (ranged or any(a.op == "factorial" or is_transcendental(a) for a in atoms)):
            cost = 0.8 if ranged else 1.2 if any(a.op == "factorial" for a in atoms) else 3.5
            yield from by_induction(context, goal, n, cost + 3 * context.history.count("induction"))


def by_induction(context: Context, goal: Formula, n: Atom, cost: float = 0) -> Iterator[Move]:
    bounds = [b for b in context.boundaries(n) if n not in b.free]
    bases = [b for b in bounds if context.all_at_once(nonnegative(n.poly - b), integer(b))]

    def attempt(base: Poly) -> Attempt:
        claim = formula(goal.op, unwrapped(goal.poly))
        return restated_as(context, goal, (yield from climb(context, claim, n, base, n.poly, len(bounds) > len(bases))))

    for base in bases:
        if all(
            context.plausible(nonnegative(base - other)) or not context.plausible(nonnegative(other - base))
            for other in bases
        ):
            yield Move(cost, attempt(base))


def climb(
    context: Context, claim: Formula, n: Atom, base: Poly, top: Poly, capped: bool
) -> Generator[Goal, Step, Step]:
    """Prove the claim at n = top by induction from the base. If capped, the step may assume it is below the top."""
    m = context.fresh(n.name, True, claim)

    def stage(value: Poly) -> Formula:
        statement = instance(claim, {n: value})
        return implies(nonnegative(top - value), statement) if capped else statement

    from_base, here, following = nonnegative(m.poly - base), stage(m.poly), stage(m.poly + 1)
    first = yield Goal(context, instance(claim, {n: base}))
    supposed = [both(from_base, here), *([following.parts[0]] if capped else [])]
    child, target = context.suppose(*reversed(supposed), after="induction"), instance(claim, {n: m.poly + 1})
    unfolded = _one_more_term(child, target.poly, m) or Rewrite(target.poly, target.poly)
    reached = unfolded.carry_back((yield Goal(child, formula(target.op, unfolded.new))))
    if capped:
        first, reached = steps.discharge(stage(base), first), steps.discharge(following, reached)
    step = steps.generalise(m, steps.implication(supposed[0], reached))
    whole_base, whole_top, order = yield from each(
        *(Goal(context, f) for f in (integer(base), integer(top), nonnegative(top - base)))
    )
    general = Step("induction", forall(m, implies(from_base, here)), (whole_base, first, step), (base,))
    result = steps.detach(steps.specialise(general, top, whole_top), order)
    return steps.detach(result, steps.combine(nonnegative(ZERO))) if capped else result


def _one_more_term(context: Context, p: Poly, m: Atom) -> Rewrite | None:
    """Take the last terms off each sum and product that reaches further when m grows by one."""
    equations = {}
    for a in all_atoms(p):
        if a.op in BINDERS and m in a.args[2].free:
            index, first, last, body = a.args
            count = fn.whole(context.algebra.tidy(last - fn.substitute(last, {m: m.poly - 1})).new) or 0
            result = Rewrite(a.poly, a.poly)
            for back in range(min(count, 4)):
                if row := context.instance(f"{a.op}_last", index, first, last - back, body):
                    whole = fn.over_range(a.op, index, first, last - back, body)
                    result = result.then(Rewrite.by(whole, row).replacing(result.new, next(iter(whole.terms))))
            if result.proof:
                equations[a] = result.proof
    return Rewrite.by(p, steps.rewrite(p, equations)) if equations else None


def fractional(context: Context, goal: Formula) -> Iterator[Move]:
    """What exceeds its floor is no integer."""
    p = goal.body.poly

    def attempt() -> Attempt:
        excess = yield Goal(context, positive(p - fn.floor(p)))
        whole = laws.at_least_one(laws.integer_plus(steps.assume(goal.body), -fn.floor(p)), excess)
        return steps.discharge(goal, steps.add_up(FALSE, whole, steps.parts(steps.axiom("floor", [p]))[1]))

    if goal.body.op == "integer":
        yield Move(0, attempt())
