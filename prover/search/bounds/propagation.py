"""The proof of the theorem on how error propagates through any number of stages: two inductions."""

from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel.formulas import Formula
from prover.kernel.polys import ONE, ZERO, Atom, Poly
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.bounds.drafts import need
from prover.theory.compositions import (
    COUNT,
    LATER,
    STAGE,
    drift,
    lipschitz,
    local_error,
    propagated,
    propagation_theorem,
    weight,
)


def _range_axiom(name: str, index: Atom, first: Poly, last: Poly, body: Poly, *because: Step) -> Step:
    order = fm.positive(first - last) if name.endswith("empty") else fm.nonnegative(last - first)
    return steps.axiom(
        name,
        [index.poly, first, last, body],
        steps.integral(first),
        steps.integral(last),
        steps.add_up(order, *because),
    )


def _sum_axiom(name: str, upto: Poly, stages: Poly, *because: Step) -> Step:
    return _range_axiom(name, STAGE, ONE, upto, local_error(STAGE.poly) * weight(STAGE.poly, stages), *because)


def _product_axiom(name: str, j: Poly, stages: Poly, *because: Step) -> Step:
    return _range_axiom(name, LATER, j + 1, stages, lipschitz(LATER.poly), *because)


def _induction(n: Atom, claim: Formula, base: Step, step: Step) -> Step:
    """From 0 on. `step` proves the claim at n + 1, assuming `n >= 0 and claim`."""
    from_zero = fm.nonnegative(n.poly)
    premises = (steps.integral(ZERO), base, steps.generalise(n, steps.implication(fm.both(from_zero, claim), step)))
    return Step("induction", fm.forall(n, fm.implies(from_zero, claim)), premises, (ZERO,))


def _one_more_stage(count: Poly, counted: Step) -> Step:
    """A further stage multiplies the share of every earlier one by its constant."""
    m, constant = fn.variable("m#stage", integer=True), lipschitz(count + 1)
    upto = m.poly

    def scaled(upto: Poly) -> Formula:
        return fm.zero(propagated(upto, count + 1) - constant * propagated(upto, count))

    claim = fm.implies(fm.nonnegative(count - upto), scaled(upto))
    base = steps.implication(fm.nonnegative(count), need(scaled(ZERO)))
    natural, so_far = steps.parts(steps.assume(fm.both(fm.nonnegative(upto), claim)))
    within = steps.assume(fm.nonnegative(count - upto - 1))
    step = steps.combine(
        scaled(upto + 1),
        (ONE, steps.detach(so_far, steps.add_up(claim.parts[0], within))),
        (ONE, _sum_axiom("sum_last", upto + 1, count + 1, natural)),
        (-constant, _sum_axiom("sum_last", upto + 1, count, natural)),
        (local_error(upto + 1), _product_axiom("product_last", upto + 1, count + 1, within)),
    )
    every = _induction(m, claim, base, steps.implication(within.conclusion, step))
    return steps.detach(steps.detach(steps.specialise(every, count), counted), need(fm.nonnegative(ZERO)))


def propagation_proof() -> Step:
    goal, count = propagation_theorem(), COUNT.poly
    starts_exact, each_stage = map(steps.assume, goal.hypotheses)
    claim = goal.statement.body.parts[1]
    counted, so_far = steps.parts(steps.assume(fm.both(fm.nonnegative(count), claim)))
    nonnegative, last_stage = steps.parts(steps.detach(steps.specialise(each_stage, count + 1), counted))
    step = steps.combine(
        fm.nonnegative(propagated(count + 1, count + 1) - drift(count + 1)),
        (ONE, last_stage),
        (ONE, nonnegative, so_far),
        (ONE, _one_more_stage(count, counted)),
        (ONE, _sum_axiom("sum_last", count + 1, count + 1, counted)),
        (local_error(count + 1), _product_axiom("product_empty", count + 1, count + 1)),
    )
    return _induction(COUNT, claim, steps.combine(fm.nonnegative(-drift(ZERO)), (-ONE, starts_exact)), step)
