"""Steps for written-out inductions over sums and products."""

from prover.kernel import formulas as fm
from prover.kernel.formulas import Formula
from prover.kernel.polys import ZERO, Atom, Poly
from prover.kernel.rules import Step
from prover.search import steps


def axiom(name: str, index: Atom, first: Poly, last: Poly, body: Poly, *because: Step) -> Step:
    order = fm.positive(first - last) if name.endswith("empty") else fm.nonnegative(last - first)
    return steps.axiom(
        name,
        [index.poly, first, last, body],
        steps.integral(first),
        steps.integral(last),
        steps.add_up(order, *because),
    )


def induction(n: Atom, claim: Formula, base: Step, step: Step) -> Step:
    """From 0 on. `step` proves the claim at n + 1, assuming `n >= 0 and claim`."""
    from_zero = fm.nonnegative(n.poly)
    premises = (steps.integral(ZERO), base, steps.generalise(n, steps.implication(fm.both(from_zero, claim), step)))
    return Step("induction", fm.forall(n, fm.implies(from_zero, claim)), premises, (ZERO,))
