"""What holds because a variable is an integer."""

from collections.abc import Iterator

from prover.kernel import functions as fn
from prover.kernel.formulas import Formula, both, forall, formula, implies, instance, integer, nonnegative, positive
from prover.kernel.polys import BINDERS, Atom, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import all_atoms, is_transcendental, variables
from prover.search.context import Context
from prover.search.rewriting import Rewrite
from prover.search.scheduler import Attempt, Goal, Move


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
        ranged = any(a.op in BINDERS for a in atoms)
        if n.integer and (ranged or any(a.op == "factorial" or is_transcendental(a) for a in atoms)):
            cost = 0 if ranged else 1 if any(a.op == "factorial" for a in atoms) else 3.5
            yield from by_induction(context, goal, n, cost + 3 * context.history.count("induction"))


def by_induction(context: Context, goal: Formula, n: Atom, cost: float = 0) -> Iterator[Move]:
    bounds = [b for b in context.boundaries(n) if n not in b.free]
    bases = [b for b in bounds if context.all_at_once(nonnegative(n.poly - b), integer(b))]
    for base in bases:
        if all(context.plausible(nonnegative(base - other)) or not context.plausible(nonnegative(other - base)) for other in bases):
            yield Move(cost, _induction(context, goal, n, base, capped=len(bounds) > len(bases)))


def _induction(context: Context, goal: Formula, n: Atom, base: Poly, capped: bool) -> Attempt:
    """Climb from the base with a new variable, which stays below n if the hypotheses bound n from above."""
    m = context.fresh(n.name, True, goal)

    def claim(value: Poly) -> Formula:
        statement = instance(goal, {n: value})
        return implies(nonnegative(n.poly - value), statement) if capped else statement

    from_base, here, following = nonnegative(m.poly - base), claim(m.poly), claim(m.poly + 1)
    first = yield Goal(context, claim(base))
    supposed = [both(from_base, here), *([following.parts[0]] if capped else [])]
    child, target = context.suppose(*supposed, after="induction"), instance(goal, {n: m.poly + 1})
    if unfolded := _one_more_term(child, target.poly, m):
        reached = unfolded.carry_back((yield Goal(child, formula(target.op, unfolded.new))))
    else:
        reached = yield Goal(child, target)
    reached = steps.discharge(following, reached) if capped else reached
    step = steps.generalise(m, steps.implication(supposed[0], reached))
    is_integer, order = (yield Goal(context, integer(base))), (yield Goal(context, nonnegative(n.poly - base)))
    general = Step("induction", forall(m, implies(from_base, here)), (is_integer, first, step), (base,))
    result = steps.detach(steps.specialise(general, n.poly), order)
    return steps.detach(result, steps.combine(nonnegative(n.poly * 0))) if capped else result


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
