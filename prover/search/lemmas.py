"""Facts about the atoms of a goal, and other forms of the known facts, for the tactics to draw on."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, islice

from flint import fmpq

from prover.kernel import functions as fn
from prover.kernel.formulas import formula, integer, nonnegative, positive
from prover.kernel.polys import ONE, Atom, Poly, from_factors
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import grouped, is_transcendental, only_term, part_of, quotient, sides
from prover.search.context import Context

MAX_EXPONENTIATED = 64
MAX_MEANS = 10
_RATIOS = (fmpq(1), fmpq(2), fmpq(1, 2))


def _rounding(context: Context, a: Atom) -> Iterator[Step]:
    within, beyond = steps.parts(steps.axiom(a.op, a.args))
    yield from (within, beyond)
    # Rounding keeps a quantity on its side of 0 and of 1.
    u, side = a.args[0], 1 if a.op == "floor" else -1
    for level in (1, 0):
        if far := context.at_once(nonnegative((u - level) * side)):
            nearly = steps.add_up(positive((a.poly - level) * side + 1), far, beyond)
            yield laws.rounded_up(steps.integral((a.poly - level) * side), nearly)
        if near := context.at_once(positive((level - u) * side)):
            yield steps.add_up(positive((level - a.poly) * side), near, within)
    # From 1 on, it changes a quantity by less than a factor of 2.
    if large := context.at_once(nonnegative(u - 1)):
        if side > 0:
            least = laws.rounded_up(steps.integral(a.poly - 1), steps.add_up(positive(a.poly), large, beyond))
            yield steps.add_up(positive(a.poly * 2 - u), least, beyond)
        else:
            yield steps.add_up(positive(u * 2 - a.poly), large, beyond)


def _logarithm(context: Context, a: Atom) -> Iterator[Step]:
    if a.positive:
        return
    q, inner = fn.exp(a.poly), a.args[0].atom
    for fact in about(context, inner) if inner else ():
        yield from (form for form in other_forms(context, fact) if len(fact.conclusion.poly.terms) == 2)
    for larger, smaller in ((q, ONE), (ONE, q)):
        for sign in (positive, nonnegative):
            if order := context.at_once(sign(larger - smaller)):
                yield laws.take_logs(order, larger, smaller)
                return


def _factorial(context: Context, a: Atom) -> Iterator[Step]:
    yield from filter(None, [context.instance("factorial_positive", *a.args)])


ABOUT: dict[str, Callable[[Context, Atom], Iterable[Step]]] = {
    "floor": _rounding,
    "ceil": _rounding,
    "log": _logarithm,
    "factorial": _factorial,
    **dict.fromkeys(("abs", "min", "max"), lambda _, a: laws.extreme_bounds(a)),
}


def _cached(context: Context, key: object, find: Callable[[], Iterable[Step]]) -> list[Step]:
    if key not in context.cache:
        context.cache[key] = found = list[Step]()  # finding them may ask for them
        for step in find():
            found.append(laws.tightened(context.restate(step)))
    return context.cache[key]


def about(context: Context, a: Atom) -> list[Step]:
    return _cached(context, a, lambda: ABOUT[a.op](context, a)) if a.op in ABOUT else []


def about_exponential(context: Context, power: Poly) -> list[Step]:
    """Which side of 1 a product of exponentials is on, and its tangent there."""

    def find() -> Iterator[Step]:
        u = fn.log(power)
        yield steps.axiom("exp_tangent", [u])
        for goal in (sign(u * side) for sign in (positive, nonnegative) for side in (1, -1)):
            if signed := context.at_once(goal):
                yield laws.exponentiate(signed)
                return

    return _cached(context, power, find)


def about_all(context: Context, polys: Iterable[Poly]) -> list[Step]:
    """The facts about every atom of the polynomials, and about the atoms that those facts bring in."""
    pending, found = list(polys), dict[Step, None]()
    for p in pending:
        powers = (
            dict.fromkeys(part_of(m, is_transcendental) for m, _ in p.items)
            if any(map(is_transcendental, p.atoms))
            else {}
        )
        groups = [*(about(context, a) for a in p.atoms), *(about_exponential(context, e) for e in powers if e != ONE)]
        for step in (step for group in groups for step in group if step not in found):
            found[step] = None
            pending.append(step.conclusion.poly)
    return list(found)


def atom_sign(context: Context, a: Atom) -> Step | None:
    """a or -a is positive, or failing that nonnegative."""
    if ("sign", a) not in context.cache:
        context.cache["sign", a] = found = list[Step]()
        goals = (sign(a.poly * side) for sign in (positive, nonnegative) for side in (1, -1))
        found.extend(islice(filter(None, map(context.at_once, goals)), 1))
    return next(iter(context.cache["sign", a]), None)


def is_log_linear(p: Poly) -> bool:
    """Whether exponentiating p turns each of its logarithms into a small whole power."""
    groups = grouped(p, lambda a: a.op == "log" and bool(a.free))
    logs = [(g.atom, c.value) for g, c in groups.items() if g != ONE]
    return bool(logs) and all(a and c is not None and abs(c) <= MAX_EXPONENTIATED for a, c in logs)


def other_forms(context: Context, fact: Step) -> list[Step]:
    """A comparison of products restated between logarithms, or the reverse."""
    if fact not in context.derived:
        context.derived[fact] = []
        context.derived[fact] = [context.restate(step) for step in _other_forms(context, fact)]
    return context.derived[fact]


def _other_forms(context: Context, fact: Step) -> Iterator[Step]:
    f = fact.conclusion
    if is_log_linear(f.poly):
        yield laws.exponentiate(fact)
    if not all(halves := sides(f.poly)) or not all(map(context.at_once, map(positive, halves))):
        return
    larger, smaller = map(context.algebra.as_term, halves)
    if larger and smaller and fn.positive_term(larger.new) and fn.positive_term(smaller.new):
        equations = (1, fact), (-1, larger.equation), (1, smaller.equation)
        yield laws.take_logs(
            steps.combine(formula(f.op, larger.new - smaller.new), *equations), larger.new, smaller.new
        )


def integrality(context: Context, p: Poly) -> Step | None:
    """That p is an integer, where it is built from integers, their natural powers and what is known to be one."""
    for known in context.others:
        for side in (1, -1):
            if known.conclusion.op == "integer" and fn.evidently_integer(rest := p - known.conclusion.poly * side):
                return laws.integer_plus(laws.integer_times(known, ONE * side), rest)
    result = steps.integral(ONE * 0)
    for powers, coefficient in grouped(p, is_transcendental).items():
        if not fn.evidently_integer(coefficient):
            return None
        term = steps.integral(coefficient)
        for base, exponent in grouped(fn.log(powers), lambda a: a.op == "log").items():
            if not base.atom or not (power := context.instance("power_is_integer", fn.exp(base), exponent)):
                return None
            term = steps.axiom("integer_product", [term.conclusion.poly, power.conclusion.poly], term, power)
        result = steps.axiom("integer_sum", [result.conclusion.poly, term.conclusion.poly], result, term)
    return result if result.conclusion is integer(p) else None


def of_means(p: Poly) -> Iterator[Step]:
    """Squares and tangents whose sums give the inequalities of arithmetic and geometric means between p's terms."""
    gains = [(m, c) for m, c in p.items if c > 0 and m.nonnegative][:MAX_MEANS]
    halves = [(from_factors((a, fmpq(n) / 2) for a, n in m.factors), c) for m, c in gains]
    for (a, c), (b, d) in combinations(halves, 2):
        balance = (d / c).sqrt() if (d / c).p.is_square() and (d / c).q.is_square() else fmpq(1)
        for ratio in dict.fromkeys([balance, *_RATIOS]):
            yield from (steps.axiom("square", [a + b * ratio * side]) for side in (1, -1))
    for m, _ in [term for term in p.items if not term[0].nonnegative][:MAX_MEANS]:
        for a in (a.poly for a, _ in m.factors if not a.positive):
            b = quotient(m, only_term(a)) or ONE
            yield from (steps.axiom("square", [a + b * ratio * side]) for ratio in _RATIOS for side in (1, -1))
    for loss in [m.poly for m, c in p.items if c < 0 and m.positive][:MAX_MEANS]:
        for m, _ in gains:
            if m.positive:
                tangent = steps.axiom("exp_tangent", [fn.log(m.poly) - fn.log(loss)])
                yield steps.combine(nonnegative(loss * tangent.conclusion.poly), (loss, tangent))
