"""Derivatives, with the conditions under which they exist."""

from prover.kernel.errors import Rejected
from prover.kernel.formulas import Formula, nonzero, positive
from prover.kernel.functions import inverse, log, power, whole
from prover.kernel.polys import ONE, Atom, Poly, from_factors, total


def derivative(f: Poly, x: Atom) -> tuple[Poly, list[Formula]]:
    """The derivative in the variable x, and conditions under which f is differentiable at x with that derivative."""
    if x.op != "variable":
        raise Rejected(f"{x} is not a variable")
    conditions: dict[Formula, None] = {}
    slopes = {x: ONE}

    def of_poly(p: Poly) -> Poly:
        return total(
            from_factors([*m.factors, (a, -1)]) * (c * n) * of_atom(a)
            for m, c in p.items
            for a, n in m.factors
            if x in a.free
        )

    def of_atom(a: Atom) -> Poly:
        if a not in slopes:
            slopes[a] = chain_rule(a)
        return slopes[a]

    def chain_rule(a: Atom) -> Poly:
        if a.op not in ("exp", "hold", "log", "inverse", "power"):
            raise Rejected(f"{a} is not known to be differentiable in {x}")
        u, slope = a.args[0], of_poly(a.args[0])
        if a.op in ("exp", "hold"):
            return a.poly * slope if a.op == "exp" else slope
        if a.op == "power" and (n := whole(a.args[1])) is not None and n > 0:
            return power(u, n - 1) * slope * n
        conditions[nonzero(u) if a.op == "inverse" else positive(u)] = None
        if a.op == "power":
            return a.poly * (of_poly(a.args[1]) * log(u) + a.args[1] * slope * inverse(u))
        return slope * inverse(u) if a.op == "log" else -(a.poly**2) * slope

    return of_poly(f), list(conditions)
