"""Goals that close without a search: by evaluation, by signs, or by linear arithmetic."""

from prover.kernel.formulas import FALSE, Formula, negation, nonnegative, positive, zero
from prover.kernel.functions import evidently_integer
from prover.kernel.polys import ONE
from prover.kernel.rules import Step
from prover.search import laws, lemmas, steps
from prover.search.algebra import exact_quotient, factors
from prover.search.constants import by_evaluation
from prover.search.context import Context
from prover.search.linear import by_linear_arithmetic


def close(context: Context, goal: Formula) -> Step | None:
    p = goal.poly
    if goal.op == "integer":
        return lemmas.integrality(context, p)
    if goal.op == "zero":
        bounds = context.all_at_once(nonnegative(p), nonnegative(-p))
        return steps.antisymmetry(*bounds) if bounds else _multiple_of_equation(context, goal)
    if goal.op == "nonzero":
        signed = context.at_once(positive(p)) or context.at_once(positive(-p))
        return laws.apart_from_zero(p, signed) if signed else _factor_of_nonzero(context, goal)
    if strict := context.proved.get(positive(p)):
        return laws.weaken(strict)
    if not p.free and goal is not FALSE and all(a.op != "call" for a in p.atoms):
        return by_evaluation(goal)
    if (-p).evidently_nonnegative() and goal is not FALSE and (goal.op == "positive" or (-p).evidently_positive()):
        return None
    if goal.op == "nonnegative" and evidently_integer(p):
        nearly = by_linear_arithmetic(context, positive(p + 1))
        return nearly and laws.rounded_up(steps.integral(p), nearly)
    if step := by_linear_arithmetic(context, goal):
        return step
    if goal.op == "positive" and (apart := _factor_of_nonzero(context, negation(zero(p)))):
        weak = context.at_once(nonnegative(p))
        return weak and laws.strictly(weak, apart)
    return None


def _multiple_of_equation(context: Context, goal: Formula) -> Step | None:
    for fact in context.facts:
        if fact.conclusion.op == "zero" and (ratio := exact_quotient(goal.poly, fact.conclusion.poly)):
            return steps.combine(goal, (ratio, fact))
    return None


def _factor_of_nonzero(context: Context, goal: Formula) -> Step | None:
    """p != 0, where p divides a power of what is known not to be 0."""
    apart = [s for s in context.others if s.conclusion.op == "nonzero"]
    if not apart or not goal.poly:
        return None
    product, known = ONE, []
    for piece, count in factors(goal.poly)[1]:
        if not (fact := next((s for s in apart if exact_quotient(s.conclusion.poly, piece)), None)):
            return None
        known += [steps.axiom("inverse", [fact.conclusion.poly], fact)] * count
        product *= (known[-1].conclusion.poly + 1) ** count
    # The product is 1 by the known equations, and 0 if p is.
    if not (ratio := exact_quotient(product, goal.poly)):
        return None
    summands: list[steps.Summand] = [(-ratio, steps.assume(zero(goal.poly)))]
    so_far = ONE
    for equation in known:
        summands.append((so_far, equation))
        so_far *= equation.conclusion.poly + 1
    return steps.discharge(goal, steps.combine(FALSE, *summands))
