"""Small derived rules, each a few steps of the kernel."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from flint import fmpq

from prover.kernel.formulas import FALSE, Formula, formula, negation, nonnegative, nonzero, positive, zero
from prover.kernel.functions import absolute, evidently_integer, exp, inverse, log, maximum, minimum, rebuilt, variable
from prover.kernel.polys import ONE, UNIT, ZERO, Atom, Poly
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.algebra import divide, only_term
from prover.search.rewriting import Rewrite


def weaken(fact: Step) -> Step:
    return steps.add_up(nonnegative(fact.conclusion.poly), fact)


def as_goal(goal: Formula, fact: Step) -> Step:
    """The goal, from the same or a stronger fact, or from a contradiction."""
    if fact.conclusion is goal:
        return fact
    return steps.discharge(goal, fact) if fact.conclusion is FALSE else steps.add_up(goal, fact)


def apart_from_zero(p: Poly, signed: Step) -> Step:
    """p != 0, from p > 0 or p < 0."""
    side = -1 if signed.conclusion.poly == p else 1
    return steps.discharge(nonzero(p), steps.combine(FALSE, (1, signed), (side, steps.assume(zero(p)))))


def either_way(fact: Formula, if_so: Step, if_not: Step) -> Step:
    return steps.cases(steps.excluded_middle(fact), if_so, if_not)


def by_sign(p: Poly, above: Step, below: Step, at_zero: Step) -> Step:
    """Join the proofs that assume p > 0, p < 0 and p = 0."""
    vanishes = steps.antisymmetry(steps.assume(nonnegative(p)), steps.assume(nonnegative(-p)))
    return either_way(positive(p), above, either_way(positive(-p), below, cut(vanishes, at_zero)))


def cut(fact: Step, reached: Step) -> Step:
    """Replace the assumption of a fact by its proof."""
    return steps.detach(steps.implication(fact.conclusion, reached), fact)


def applied(function: Callable[..., Poly] | Atom, *arguments: Rewrite) -> Rewrite:
    """Equal arguments give equal values."""
    holes = [variable(f"#hole{i}") for i in range(len(arguments))]
    inside = [hole.poly if r.proof else r.old for hole, r in zip(holes, arguments, strict=True)]
    build: Callable[..., Poly] = (
        (lambda *args: rebuilt(function, list(args))) if isinstance(function, Atom) else function
    )
    filled = [(hole, r.old, r.new, r.proof) for hole, r in zip(holes, arguments, strict=True) if r.proof]
    return Rewrite.by(build(*(r.old for r in arguments)), steps.congruence(build(*inside), filled))


def wrapping(is_positive: Step) -> Rewrite:
    """exp(log q) = q."""
    q = is_positive.conclusion.poly
    return Rewrite(exp(log(q)), q, steps.axiom("exp_log", [q], is_positive))


def exponentiate(fact: Step) -> Step:
    """From u > 0 to exp(u) - 1 > 0, and likewise for >= and =."""
    u, op = fact.conclusion.poly, fact.conclusion.op
    if op == "zero":
        return applied(exp, Rewrite.by(u, fact)).equation
    return steps.add_up(formula(op, exp(u) - 1), steps.axiom("exp_tangent", [u]), fact)


def take_logs(fact: Step, larger: Poly, smaller: Poly) -> Step:
    """From larger - smaller > 0 to the same of their logarithms, for two positive terms."""
    u, over = log(larger) - log(smaller), inverse(larger)
    if fact.conclusion.op == "zero":
        return applied(log, Rewrite(larger, smaller, fact)).equation
    return steps.combine(formula(fact.conclusion.op, u), (1, steps.axiom("exp_tangent", [-u])), (over, fact))


def selected(a: Atom, order: Step) -> Rewrite:
    """What abs, max or min is, given that `difference(a)` or its negative is nonnegative."""
    first, second = (a.args[0], -a.args[0]) if a.op == "abs" else a.args
    if order.conclusion.poly != difference(a):
        first, second = second, first
    ordered = steps.combine(nonnegative(first - second), (2 if a.op == "abs" else 1, order))
    if a.op == "min":
        return Rewrite(minimum(first, second), second, steps.axiom("min", [second, first], ordered))
    largest = Rewrite(maximum(first, second), first, steps.axiom("max", [first, second], ordered))
    return largest if a.op == "max" else Rewrite.by(absolute(first), steps.axiom("abs", [first])).then(largest)


def difference(a: Atom) -> Poly:
    """The quantity whose sign decides an abs, max or min."""
    return a.args[0] if a.op == "abs" else a.args[0] - a.args[1]


def _orders(a: Atom) -> list[Step]:
    gap = nonnegative(difference(a))
    return [steps.assume(gap), weaken(steps.assume(negation(gap)))]


def choices(a: Atom) -> list[Rewrite]:
    """The value of an abs, max or min, assuming that its difference is nonnegative, and assuming that it is not."""
    return [selected(a, order) for order in _orders(a)]


def extreme_bounds(a: Atom) -> list[Step]:
    """That abs and max are at least, and min at most, each of their choices."""
    gap, sign, size = difference(a), -1 if a.op == "min" else 1, 2 if a.op == "abs" else 1
    orders, values = _orders(a), choices(a)
    bounds = []
    for choice in values:
        goal = nonnegative((a.poly - choice.new) * sign)
        branches = [
            steps.combine(goal, (sign, value.equation), *([] if value is choice else [(size, order)]))
            for value, order in zip(values, orders, strict=True)
        ]
        bounds.append(either_way(nonnegative(gap), *branches))
    return bounds


def at_least_one(is_integer: Step, is_positive: Step) -> Step:
    return steps.axiom("integer_gap", [is_positive.conclusion.poly], is_integer, is_positive)


def rounded_up(is_integer: Step, nearly: Step) -> Step:
    """p >= 0 for an integer p, from p + 1 > 0."""
    return at_least_one(integer_plus(is_integer, ONE), nearly)


def integer_times(is_integer: Step, factor: Poly) -> Step:
    return steps.axiom("integer_product", [is_integer.conclusion.poly, factor], is_integer, steps.integral(factor))


def integer_plus(is_integer: Step, term: Poly) -> Step:
    return steps.axiom("integer_sum", [is_integer.conclusion.poly, term], is_integer, steps.integral(term))


def rounds_to(a: Atom, value: Poly, is_integer: Step, near: Step, far: Step) -> Step:
    """floor(u) = value from value <= u and u < value + 1, and the mirror image for ceil."""
    side = 1 if a.op == "floor" else -1
    within, beyond = steps.parts(steps.axiom(a.op, a.args))

    def at_least(sign: int, *facts: Step) -> Step:
        whole = integer_plus(integer_times(is_integer, ONE * -sign), a.poly * sign)
        return rounded_up(whole, steps.add_up(positive((a.poly - value) * sign + 1), *facts))

    bounds = at_least(side, near, beyond), at_least(-side, far, within)
    return steps.antisymmetry(*bounds[::side])


def strictly(weak: Step, apart: Step) -> Step:
    """p > 0 from p >= 0 and p != 0."""
    goal = positive(weak.conclusion.poly)
    return steps.discharge(goal, steps.clash(apart, steps.antisymmetry(weak, steps.assume(negation(goal)))))


def extremes_in(p: Poly) -> Iterator[tuple[Atom, Poly]]:
    """Each abs, max or min that p falls with or, for min, rises with; and the positive rate at which it does."""
    for a in p.atoms:
        if a.op in ("abs", "min", "max"):
            rate = divide(p, only_term(a.poly), ZERO)[1] * (1 if a.op == "min" else -1)
            if a not in rate.atoms and rate.evidently_nonnegative():
                yield a, rate


def without_extremes(fact: Step) -> list[Step]:
    """|u| <= c gives u <= c and -u <= c, and the like."""
    f = fact.conclusion
    for a, rate in extremes_in(f.poly) if f.op in ("positive", "nonnegative") else ():
        return [
            steps.combine(formula(f.op, f.poly + rate * b.conclusion.poly), (1, fact), (rate, b))
            for b in extreme_bounds(a)
        ]
    return []


def tightened(fact: Step) -> Step:
    """Round an inequality between integers to the strongest that it implies."""
    f = fact.conclusion
    constant = f.poly.terms.get(UNIT, fmpq(0))
    if f.op not in ("positive", "nonnegative") or not (varying := f.poly - constant) or not evidently_integer(varying):
        return fact
    stride = abs(reduce(fmpq.gcd, varying.terms.values()))
    if (least := -constant / stride).q == 1 and f.op == "nonnegative":
        return fact
    rounded = varying / stride - (int(least.floor()) + 1)
    return rounded_up(steps.integral(rounded), steps.combine(positive(rounded + 1), (1 / stride, fact)))


def sign_of_variable(fact: Step, signs: Mapping[Atom, Step]) -> Step | None:
    """x > 0 or -x > 0, from a linear fact in which the signs of the other variables are known."""
    f = fact.conclusion
    constant = f.poly.terms.get(UNIT, fmpq(0))
    if f.op not in ("positive", "nonnegative") or constant > 0 or len(unsigned := f.free - signs.keys()) != 1:
        return None
    (x,), slopes = unsigned, {y: c for m, c in f.poly.items if (y := m.poly.atom)}
    others = [
        (abs(c), signs[y])
        for y, c in slopes.items()
        if y in signs and signs[y].conclusion.poly == y.poly * (-c / abs(c))
    ]
    if (
        x not in slopes
        or len(others) != len((f.poly - constant).terms) - 1
        or not (others or constant or f.op == "positive")
    ):
        return None
    size = abs(slopes[x])
    return steps.combine(positive(x.poly * slopes[x] / size), (1 / size, fact), *((c / size, s) for c, s in others))
