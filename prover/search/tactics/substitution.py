"""Replace a part of the goal by a bound on it."""

from collections.abc import Iterable, Iterator
from itertools import permutations

from prover.kernel import functions as fn
from prover.kernel.formulas import Formula, formula, nonnegative, positive
from prover.kernel.polys import ONE, ZERO, Monomial, Poly, from_factors, total
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import (
    degree,
    divide,
    grouped,
    only_term,
    part_of,
    radicand,
    terms_of,
)
from prover.search.context import Context
from prover.search.linear import known_facts
from prover.search.scheduler import Move
from prover.search.tactics.moves import as_sum

MAX_DEGREE = 8


def by_facts(context: Context, goal: Formula) -> Iterator[Move]:
    for fact in known_facts(context, goal.poly):
        if fact.conclusion.free & goal.free:
            yield from using(context, goal, fact, 0.8)


def using(context: Context, goal: Formula, fact: Step, cost: float) -> Iterator[Move]:
    context.engine.budget.spend(0.2)
    p, known = goal.poly, fact.conclusion.poly
    seen: set[Poly] = set()
    for base in _bases(known, p):
        if not (solved := solved_for(context, fact, base)):
            continue
        bound, side = solved
        value = base.poly - bound.conclusion.poly * side
        containing = [t for t in terms_of(p) if divide(t, base, ZERO)[1]]
        helpful = [t for t in containing if context.plausible(nonnegative(divide(t, base, ONE)[1] * side))]
        choices = [containing, helpful, *([t] for t in helpful if len(helpful) <= 4)]
        for rank, chosen in enumerate(map(total, choices)):
            replaced, cofactor = divide(chosen, base, value)
            if cofactor and (rest := p - chosen + replaced) not in seen:
                seen.add(rest)
                if bound.conclusion.op == "zero":
                    yield from as_sum(context, goal, 0.3 + rank, [rest], exact=[(cofactor * side, bound)])
                else:
                    yield from as_sum(context, goal, cost + 0.3 * min(rank, 2), [cofactor * side, bound], [rest])


def _bases(known: Poly, p: Poly) -> Iterable[Monomial]:
    """The monomials of a fact, and their factors, of which the goal has whole powers."""
    options = [part_of(m, lambda a: a.free or a.op == "call") for m, _ in known.items]
    options += [from_factors([factor]) for m, _ in known.items for factor in m.factors if factor[0].free]
    bases = (only_term(option) for option in dict.fromkeys(options) if option != ONE)
    return [m for m in bases if all(0 < n <= degree(p, a) <= n * MAX_DEGREE for a, n in m.factors)]


def solved_for(context: Context, fact: Step, base: Monomial) -> tuple[Step, int] | None:
    """The fact as side * (base - value) >= 0."""
    f = fact.conclusion
    rest, coefficient = divide(f.poly, base, ZERO)
    if any(a in coefficient.atoms for a, _ in base.factors) or not coefficient:
        return None
    simple = len(coefficient.terms) == 1 and only_term(coefficient).positive
    if not simple and not any(context.plausible(positive(coefficient * side)) for side in (1, -1)):
        return None
    if not (term := context.algebra.as_term(coefficient)):
        return None
    side = 1 if fn.positive_term(term.new) else -1
    over = fn.inverse(term.new * side)
    bound = formula(f.op, base.poly * side + rest * over)
    return steps.combine(bound, (over, fact), (-base.poly * over, term.equation)), side


def by_tangents(context: Context, goal: Formula) -> Iterator[Move]:
    """Bound logarithms and exponentials by their tangents, at points that the goal suggests."""
    p = goal.poly
    logs = [a.poly for a in p.atoms if a.op == "log" and a.free]
    gaps = [*logs, *(a - b for a, b in permutations(logs, 2) if len(logs) <= 4)]
    for a in logs:
        inside = terms_of(a.atoms[0].args[0])
        gaps += [a - fn.log(t) for t in inside if fn.positive_term(t) and 1 < len(inside) <= 4]
    for gap in _shared_logs(p):
        gaps += [gap, gap / 2]
    for u in dict.fromkeys(gap * side for gap in gaps for side in (1, -1)):
        yield from _one_log_bound(context, goal, steps.axiom("exp_tangent", [u]), -u, 1.0)
        if context.plausible(nonnegative(u)) and (signed := context.at_once(nonnegative(fn.exp(u) - 1))):
            yield from _one_log_bound(context, goal, laws.take_logs(signed, fn.exp(u), ONE), u, 0.8)
    powers = grouped(p, lambda a: a.op == "exp" and radicand(a) is None and not a.prime)
    for larger, smaller in permutations(powers, 2) if len(powers) <= 4 else ():
        u, coefficient = fn.log(larger) - fn.log(smaller), powers[larger] * smaller
        for count, bound in _taylor_bounds(context, u):
            rest = p - coefficient * bound.conclusion.poly
            yield from as_sum(context, goal, 0.6 + 0.3 * count, [coefficient, bound], [rest])


def _shared_logs(p: Poly) -> Iterator[Poly]:
    """Sums of logarithms that p multiplies by one monomial."""
    for logs in grouped(p, lambda a: a.op != "log").values():
        linear = [t for t in terms_of(logs) if only_term(t).poly.atom]
        for part in (total(linear), total(t for t in linear if t.free)):
            if part.free and len(part.terms) > 1:
                yield part / min(map(abs, part.terms.values()))


def _one_log_bound(context: Context, goal: Formula, fact: Step, logs: Poly, cost: float) -> Iterator[Move]:
    """Use as much of a fact as removes one of the logarithms in it."""
    cofactors = (divide(goal.poly, m, ZERO)[1] / c for m, c in logs.items if m.free and m.poly.atom)
    for cofactor in dict.fromkeys(cofactors):
        helpful = total(t for t in terms_of(cofactor) if context.plausible(nonnegative(t)))
        for part in filter(None, dict.fromkeys([cofactor, helpful])):
            yield from as_sum(context, goal, cost, [part, fact], [goal.poly - part * fact.conclusion.poly])


def _taylor_bounds(context: Context, u: Poly) -> Iterator[tuple[int, Step]]:
    """exp(u) is at least its Taylor polynomials of odd degree, and all of them when u >= 0."""
    yield 2, steps.axiom("exp_tangent", [u])
    if context.plausible(nonnegative(u)) and (signed := context.at_once(nonnegative(u))):
        yield 1, laws.exponentiate(signed)
