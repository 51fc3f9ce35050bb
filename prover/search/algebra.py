"""Taking polynomials apart: their pieces, their factors, and solving them for an atom."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce

from flint import fmpq, fmpq_mpoly_ctx

from prover.kernel.errors import TooLarge
from prover.kernel.formulas import Formula
from prover.kernel.functions import exp, inverse, log, power, rebuilt, substitute
from prover.kernel.polys import (
    BINDERS,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Rational,
    by_key,
    from_factors,
    lift,
    monomial,
    total,
)

MAX_DEGREE = 400
MAX_FACTORED_TERMS = 300


def variables(p: Poly) -> list[Atom]:
    return sorted(p.free, key=by_key)


@lru_cache(maxsize=1 << 12)
def all_atoms(p: Poly) -> tuple[Atom, ...]:
    """The atoms at every depth, outermost first, except under a sum or product."""
    inner = (b for a in p.atoms for arg in (a.args[1:3] if a.op in BINDERS else a.args) for b in all_atoms(arg))
    return tuple(dict.fromkeys([*p.atoms, *inner]))


def all_polys(f: Formula) -> list[Poly]:
    return [f.poly, *(p for part in f.parts for p in all_polys(part))]


def terms_of(p: Poly) -> list[Poly]:
    return [Poly({m: c}) for m, c in p.items]


def sides(p: Poly) -> tuple[Poly, Poly]:
    """p as a difference of two polynomials with positive coefficients."""
    return Poly({m: c for m, c in p.terms.items() if c > 0}), Poly({m: -c for m, c in p.terms.items() if c < 0})


def radicand(a: Atom) -> Poly | None:
    """The q of an atom exp(log q), which is how a positive q gets negative and fractional powers."""
    inner = a.args[0].atom if a.op == "exp" and not a.prime else None
    return inner.args[0] if inner and inner.op == "log" else None


def is_transcendental(a: Atom) -> bool:
    return a.op == "exp" and bool(a.free) and radicand(a) is None


def part_of(m: Monomial, wanted: Callable[[Atom], object]) -> Poly:
    return monomial(tuple([factor for factor in m.factors if wanted(factor[0])])).poly


def grouped(p: Poly, wanted: Callable[[Atom], object]) -> dict[Poly, Poly]:
    """p as a sum of products of the wanted atoms, each with its coefficient."""
    groups: dict[Poly, Poly] = {}
    for m, c in p.items:
        key = part_of(m, wanted)
        groups[key] = groups.get(key, ZERO) + part_of(m, lambda a: not wanted(a)) * c
    return groups


def powers_of(p: Poly, a: Atom) -> dict[Poly, Poly]:
    """p as a polynomial in one atom."""
    return grouped(p, lambda b: b is a)


def exponent_of(m: Monomial, a: Atom) -> Rational:
    return dict(m.factors).get(a, 0)


@lru_cache(maxsize=1 << 13)
def quotient(m: Monomial, divisor: Monomial, times: int = 1) -> Poly | None:
    exponents = dict(m.factors)
    if any(not a.positive and exponents.get(a, 0) < n * times for a, n in divisor.factors):
        return None
    return from_factors([*m.factors, *((a, -n * times) for a, n in divisor.factors)])


def divide(p: Poly, base: Monomial, value: Poly) -> tuple[Poly, Poly]:
    """Put a value for the whole powers of a monomial at the top level: p = result + (base - value) * cofactor."""
    layers: dict[int, list[Poly]] = {}
    for m, c in p.terms.items():
        times = max(0, min(int((fmpq(exponent_of(m, a)) / n).floor()) for a, n in base.factors))
        layers.setdefault(times, []).append((quotient(m, base, times) or ZERO) * c if times else Poly({m: c}))
    if max(layers, default=0) > MAX_DEGREE:
        raise TooLarge(f"a power is above {MAX_DEGREE}")
    result = cofactor = ZERO
    for times in range(max(layers, default=0), -1, -1):  # Horner's scheme
        cofactor = cofactor * base.poly + result
        result = result * value + total(layers.get(times, ()))
    return result, cofactor


def degree(p: Poly, a: Atom) -> Rational:
    return max((exponent_of(m, a) for m in p.terms), default=0)


def only_term(p: Poly) -> Monomial:
    (m,) = p.terms
    return m


@lru_cache(maxsize=1 << 12)
def content(p: Poly) -> Poly:
    """The positive term that leaves whole coefficients and no negative powers when it is divided out."""
    least = [(a, min(exponent_of(m, a) for m in p.terms)) for a in p.atoms if a.positive and not a.prime]
    return from_factors(least) * abs(reduce(fmpq.gcd, p.terms.values()))


@lru_cache(maxsize=1 << 12)
def factors(p: Poly) -> tuple[Poly, list[tuple[Poly, int]]]:
    """p as a term with an evident sign, times powers of irreducible polynomials."""
    unit = content(p)
    p *= inverse(unit)
    steps = [reduce(fmpq.gcd, (fmpq(exponent_of(m, a)) for m in p.terms)) for a in p.atoms]
    steps = [step if a.positive and step.q > 1 else fmpq(1) for a, step in zip(p.atoms, steps, strict=True)]
    powers = {tuple(int(exponent_of(m, a) / s) for a, s in zip(p.atoms, steps, strict=True)): c for m, c in p.items}
    if not p.atoms:
        return unit * p, []
    if len(powers) > MAX_FACTORED_TERMS or any(not 0 <= n <= MAX_DEGREE for row in powers for n in row):
        return unit, [(p, 1)]
    number, found = fmpq_mpoly_ctx.get(("x", len(steps))).from_dict(powers).factor()

    def term(row: tuple[int, ...]) -> Poly:
        return from_factors((a, s * n) for a, s, n in zip(p.atoms, steps, row, strict=True))

    return unit * number, [(total(term(row) * c for row, c in f.to_dict().items()), int(k)) for f, k in found]


def exact_quotient(p: Poly, divisor: Poly) -> Poly | None:
    if not p or not divisor:
        return None
    (unit, pieces), (other_unit, other_pieces) = factors(p), factors(divisor)
    counts = Counter(dict(pieces))
    counts.subtract(dict(other_pieces))
    if any(n < 0 for n in counts.values()):
        return None
    return math.prod((piece**n for piece, n in counts.items()), start=unit * inverse(other_unit))


@lru_cache(maxsize=1 << 12)
def unwrapped(p: Poly) -> Poly:
    """p with each natural power of exp(log x) written as a power of x, which also makes sense at x = 0."""

    def factor(a: Atom, n: Rational) -> Poly:
        q = radicand(a)
        if q is not None and isinstance(n, int) and n > 0 and len(q.terms) == 1:
            return unwrapped(q) ** n
        if a.op == "exp":
            return exp(unwrapped(a.args[0]) * n)
        if a.op in BINDERS or not a.free or not a.args:
            return from_factors([(a, n)])
        return power(rebuilt(a, [unwrapped(arg) for arg in a.args]), n)

    return total(math.prod((factor(a, n) for a, n in m.factors), start=lift(c)) for m, c in p.items)


@lru_cache(maxsize=1 << 13)
def roots(p: Poly, x: Atom) -> tuple[Poly, ...]:
    """Candidates for the values of the variable x at which p is 0. They may be undefined, and some may be missed."""
    return tuple(dict.fromkeys(_roots(p, x)))


def _roots(p: Poly, x: Atom) -> Iterator[Poly]:
    groups = grouped(p, lambda a: x in a.free)
    if len(groups) == 2 and ONE not in groups:
        simpler, other = sorted(groups, key=lambda g: only_term(g).key)
        if ratio := quotient(only_term(other), only_term(simpler)):
            groups = {ONE: groups[simpler], ratio: groups[other]}
    rest = groups.pop(ONE, ZERO)
    if len(groups) == 1:
        ((term, coefficient),) = groups.items()
        yield from _preimages(only_term(term), -rest * reciprocal(coefficient), x)
    elif len(groups) == 2 and (squares := [g for g in groups if g * g in groups]):
        a, b = groups[squares[0] ** 2], groups[squares[0]]
        for sign in (1, -1):
            value = (power(b * b - a * rest * 4, fmpq(1, 2)) * sign - b) * reciprocal(a * 2)
            yield from _preimages(only_term(squares[0]), value, x)


def reciprocal(p: Poly) -> Poly:
    return -inverse(-p) if p.items[-1][1] < 0 else inverse(p)


def _preimages(m: Monomial, value: Poly, x: Atom) -> Iterator[Poly]:
    """The values of x at which a monomial takes the given value."""
    (a, n), single = m.factors[0], len(m.factors) == 1
    if m.positive:
        if (-value).evidently_nonnegative():
            return
        if single and (q := radicand(a)):
            yield from _roots(q - power(value, 1 / fmpq(n)), x)
        else:
            yield from _roots(log(m.poly) - log(value), x)
    elif not value and not single:
        yield from (root for b, _ in m.factors for root in _preimages(only_term(b.poly), value, x))
    elif single:
        root = power(value, 1 / fmpq(n))
        for level in (root, -root) if int(n) % 2 == 0 else (root,):
            if a is x:
                yield level
            elif a.op == "log":
                yield from _roots(a.args[0] - exp(level), x)
            elif a.op == "abs":
                yield from (r for sign in (1, -1) for r in _roots(a.args[0] - level * sign, x))
            elif a.op in ("floor", "ceil"):
                yield from _roots(a.args[0] - level, x)
            elif a.op == "inverse" and level:
                yield from _roots(a.args[0] - reciprocal(level), x)
            elif a.op == "power" and x not in a.args[1].free:
                yield from _roots(a.args[0] - power(level, inverse(a.args[1])), x)


@lru_cache(maxsize=1 << 12)
def at(p: Poly, x: Atom, value: Poly) -> Poly:
    return substitute(p, {x: value})


@lru_cache(maxsize=1 << 12)
def weight(p: Poly) -> float:
    """A rough measure of how hard a goal is."""
    atoms = [a for a in all_atoms(p) if a.free]
    hard = [a for a in atoms if a.op != "variable" and not _names_a_variable(a)]
    bare_logs = sum(a.op == "log" and _names_a_variable(a) for a in p.atoms)
    bulk = len(p.terms) + sum(len(arg.terms) - 1 for a in hard for arg in a.args if arg)
    pieces = len(hard) - sum(radicand(a) is not None for a in hard)  # exp(log q) and log q count once
    return 0.4 * len(p.free) + 0.45 * pieces + 0.2 * bare_logs + 0.3 * math.sqrt(bulk) + 0.06 * bulk


def _names_a_variable(a: Atom) -> bool:
    inside = a.args[0] if a.op == "log" else radicand(a)
    return inside is not None and len(inside.terms) == 1 and all(b.op == "variable" for b in inside.atoms)


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator from low to high, and nearest to 0 among those."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest_between(-high, -low)
    numerators, denominators = (0, 1), (1, 0)
    while (whole := int(low.ceil())) > high:
        whole -= 1
        numerators = (numerators[1], whole * numerators[1] + numerators[0])
        denominators = (denominators[1], whole * denominators[1] + denominators[0])
        low, high = 1 / (high - whole), 1 / (low - whole)
    return fmpq(whole * numerators[1] + numerators[0], whole * denominators[1] + denominators[0])


def exactly(number: float) -> fmpq:
    return fmpq(*float(number).as_integer_ratio())
