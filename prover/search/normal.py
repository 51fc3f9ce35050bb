"""Rewrite polynomials with the laws that need a side condition.

A quantity q that is known to be positive becomes exp(log q) wherever it is divided by, raised to a power or put under
a logarithm, and a variable with a known sign becomes that everywhere. The kernel's normal form then does the rest.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from flint import fmpq

from prover.kernel import functions as fn
from prover.kernel.axioms import ROWS
from prover.kernel.formulas import integer, nonnegative, positive, zero
from prover.kernel.polys import BINDERS, ONE, UNIT, Atom, Poly, total
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import (
    content,
    degree,
    exponent_of,
    factors,
    is_transcendental,
    only_term,
    radicand,
    terms_of,
    variables,
)
from prover.search.rewriting import Rewrite, scaled, unchanged

if TYPE_CHECKING:
    from prover.search.context import Context

SEALED = ("hold", "exp_tail", "log_tail")  # what is known of these atoms is tied to their exact arguments
MAX_POWER, MAX_EXPANSION = 64, 300
MAX_FACTORIAL_SHIFT = 12


class Normaliser:
    def __init__(self, context: "Context") -> None:
        self._context = context
        self._atoms: dict[Atom, Rewrite] = {}
        self._canonical: dict[Poly, Rewrite] = {}
        self._radicands: dict[Atom, Step] = {}  # exp(log q), with the proof of q > 0

    def normal(self, p: Poly) -> Rewrite:
        changes = {a: r.proof for a in _frontier(p) if (r := self._atom(a)).proof}
        kept = {a: unchanged(a.poly).equation for a in _frontier(p) if a.op in SEALED} if changes else {}
        result = Rewrite.by(p, steps.rewrite(p, changes | kept)) if changes else unchanged(p)
        for a in filter(is_transcendental, result.new.atoms):
            if self._exponent(a.args[0]).proof:
                for n in dict.fromkeys(exponent_of(m, a) for m, _ in result.new.items):
                    if n:
                        power = laws.applied(fn.exp, self._exponent(a.args[0] * n))
                        result = result.then(power.replacing(result.new, only_term(power.old)))
        return result

    def tidy(self, p: Poly) -> Rewrite:
        """The normal form, with exp(log q) multiplied out to q where its power is whole and positive."""
        normal = self.normal(p)
        return normal.then(self._expanded(normal.new))

    def canonical(self, p: Poly) -> Rewrite:
        """A positive multiple of p that has no denominators and no common factor."""
        if p not in self._canonical:
            result = self.normal(p)
            while result.new:
                self._context.engine.budget.spend(len(result.new.terms) / 40)
                result = result.then(scaled(result.new, fn.inverse(content(result.new))))
                if not (expanded := self._expanded(result.new)).proof:
                    break
                result = result.then(expanded)
            self._canonical[p] = result
            self._canonical.setdefault(result.new, unchanged(result.new))
        return self._canonical[p]

    def as_term(self, p: Poly) -> Rewrite | None:
        """p as plus or minus a product of positive atoms, if its sign can be proved."""
        normal = self.normal(p)
        if fn.positive_term(normal.new) or fn.positive_term(-normal.new):
            return normal
        cleared = self.canonical(p)
        if not cleared.new:
            return None
        unit, irreducible = factors(cleared.new)
        product = self._product(cleared.new, unit, irreducible)
        if not product and (len(irreducible) > 1 or irreducible[0][1] > 1):
            product = self._product(cleared.new, ONE, [(cleared.new, 1)])
        if not product:
            return None
        whole = cleared.then(product)
        over = fn.inverse(whole.scale)
        return Rewrite.by(p, steps.combine(zero(p - whole.new * over), (over, whole.equation)))

    def _product(self, p: Poly, term: Poly, pieces: list[tuple[Poly, int]]) -> Rewrite | None:
        wrappings = []
        for piece, count in pieces:
            if not (signed := self._context.sign(piece)):
                return None
            wrappings.append(laws.wrapping(signed))
            term *= (wrappings[-1].old * (1 if signed.conclusion.poly == piece else -1)) ** count
            self._radicands.update((a, signed) for a in wrappings[-1].old.atoms if radicand(a) == wrappings[-1].new)
        result = unchanged(term)
        for wrapping in wrappings:
            if wrapping.old != wrapping.new:
                result = result.then(wrapping.replacing(result.new, only_term(wrapping.old)))
        return result.reversed() if result.new == p else None

    def _expanded(self, p: Poly) -> Rewrite:
        for a in p.atoms:
            if (known := self._radicands.get(a)) and (power := int(fmpq(degree(p, a)).floor())) >= 1:
                count = len(known.conclusion.poly.terms)
                if power <= MAX_POWER and (size := math.comb(power + count - 1, power)) <= MAX_EXPANSION:
                    self._context.engine.budget.spend(size * power * len(p.terms) / 400)
                    first = laws.wrapping(known).replacing(p, only_term(a.poly))
                    return first.then(self._expanded(first.new))
        return unchanged(p)

    def _exponent(self, p: Poly) -> Rewrite:
        """Also cancel against denominators, so that s/(s + d) and d/(s + d) add up to 1."""
        result = self._expanded(p)
        for a in result.new.atoms:
            if known := self._radicands.get(a):
                q = known.conclusion.poly
                lone = [
                    (m, c) for m, c in q.items if m.poly.atom and m.free and m.poly.atom not in (q - m.poly * c).atoms
                ]
                for m, c in lone[:1]:
                    fractions = total(
                        t for t in terms_of(result.new) if degree(t, a) <= -1 and any(b.op == "log" for b in t.atoms)
                    )
                    solved = laws.wrapping(known).reversed().plus(m.poly * c - q).times(ONE / c)
                    if (reduced := solved.replacing(fractions, m)).new != fractions:
                        result = result.then(reduced.plus(result.new - fractions))
                        result = result.then(self._expanded(result.new))
        return result

    def _atom(self, a: Atom) -> Rewrite:
        if a not in self._atoms:
            self._atoms[a] = unchanged(a.poly)  # proving a side condition may ask for the atom itself
            try:
                result = self._rewritten(a)
            finally:
                del self._atoms[a]
            self._atoms[a] = unchanged(a.poly) if result.new == a.poly else result
        return self._atoms[a]

    def _again(self, first: Rewrite) -> Rewrite:
        return first.then(self.normal(first.new))

    def _rewritten(self, a: Atom) -> Rewrite:
        context = self._context
        if a in context.solved:
            return self._again(Rewrite.by(a.poly, context.solved[a]))
        if a in context.signs:
            wrapping = laws.wrapping(context.signs[a]).reversed()
            return wrapping if wrapping.old == a.poly else wrapping.times(-ONE)
        if a.op in ("variable", *SEALED) or a.positive:
            return unchanged(a.poly)
        if a.op in BINDERS:
            return self._ranged(a)
        if a.op == "log" and (x := (a.args[0].atom or (-a.args[0]).atom)) in context.signs and x not in context.solved:
            return unchanged(a.poly)
        arguments = [self.tidy(arg) for arg in a.args[a.op in ("log", "inverse", "power") :]]
        if a.op in ("log", "inverse", "power"):
            term = self.as_term(a.args[0])
            usable = term and (a.op == "inverse" or fn.positive_term(term.new))
            arguments.insert(0, term if term and usable else self.tidy(a.args[0]))
        result = laws.applied(a, *arguments) if any(r.proof for r in arguments) else unchanged(a.poly)
        if result.new.atom in context.solved:
            return self._again(result)
        for b in result.new.atoms:
            if b.op == a.op and (evaluated := self._evaluated(b)):
                return result.then(self._again(evaluated).replacing(result.new, only_term(b.poly)))
        return result

    def _ranged(self, a: Atom) -> Rewrite:
        """A sum or product. Nothing is known about its index, so only the other variables change in its body."""
        index, first, last, body = a.args
        ends = laws.applied(
            lambda low, high: fn.over_range(a.op, index, low, high, body), self.tidy(first), self.tidy(last)
        )
        changes = {x: r.proof for x in variables(body) if x not in index.free and (r := self._atom(x)).proof}
        result = ends.then(Rewrite.by(ends.new, steps.rewrite(ends.new, changes)))
        if not (whole := result.new.atom) or whole.op != a.op:
            return self._again(result)
        empty = self._context.all_at_once(*ROWS[f"{a.op}_empty"](*whole.args)[0])
        return (
            result.then(Rewrite.by(result.new, steps.axiom(f"{a.op}_empty", whole.args, *empty))) if empty else result
        )

    def _evaluated(self, a: Atom) -> Rewrite | None:
        """A simpler value for an atom whose arguments are in normal form."""
        context = self._context
        if a.op in ("abs", "min", "max"):
            order = context.weak_sign(laws.difference(a))
            return laws.selected(a, order) if order else None
        if a.op in ("floor", "ceil"):
            return next(filter(None, (self._pinned(a, value) for value in context.roundings(a))), None)
        if a.op == "power":
            base, exponent = a.args
            if not base and (above := context.quickly(positive(exponent))):
                return Rewrite.by(a.poly, steps.axiom("power_of_zero", [exponent], above))
            n = fn.whole(exponent)
            if n and 0 < n <= MAX_POWER and math.comb(n + len(base.terms), n) <= 10 * MAX_EXPANSION:
                return Rewrite.by(a.poly, steps.axiom("power_next", [base, exponent - 1], *_natural(exponent - 1)))
            if guards := context.all_at_once(positive(-base), integer(exponent)):
                return Rewrite.by(a.poly, steps.axiom("power_of_negative", a.args, *guards))
        if a.op == "factorial" and a.free:
            return self._shifted_factorial(a.args[0])
        if a.op == "binomial":
            return self._binomial(*a.args)
        return None

    def _pinned(self, a: Atom, value: Poly) -> Rewrite | None:
        side = 1 if a.op == "floor" else -1
        excess = (a.args[0] - value) * side
        found = [self._context.quickly(f) for f in (integer(value), nonnegative(excess), positive(1 - excess))]
        if not (found[0] and found[1] and found[2]):
            return None
        return Rewrite.by(a.poly, laws.rounds_to(a, value, found[0], found[1], found[2]))

    def _shifted_factorial(self, n: Poly) -> Rewrite | None:
        """Bring (n + 1)! and (n - 1)! to n!, so that they cancel."""
        shift = n.terms.get(UNIT, fmpq(0))
        lower = n - 1 if shift > 0 else n
        guards = 0 < abs(shift) <= MAX_FACTORIAL_SHIFT and self._context.instance("factorial_next", lower)
        if not guards:
            return None
        return Rewrite.by(fn.factorial(n), guards) if shift > 0 else self._solved_for(fn.factorial(n), -(n + 1), guards)

    def _binomial(self, n: Poly, k: Poly) -> Rewrite | None:
        if definition := self._context.instance("binomial", n, k):
            return self._solved_for(fn.binomial(n, k), fn.factorial(k) * fn.factorial(n - k), definition)
        outside = self._context.instance("binomial_outside", n, k)
        return Rewrite.by(fn.binomial(n, k), outside) if outside else None

    def _solved_for(self, unknown: Poly, coefficient: Poly, equation: Step) -> Rewrite | None:
        """From coefficient * unknown + rest = 0."""
        if not (term := self.as_term(coefficient)):
            return None
        over, rest = fn.inverse(term.new), equation.conclusion.poly - coefficient * unknown
        goal = zero(unknown + rest * over)
        return Rewrite.by(unknown, steps.combine(goal, (over, equation), (-unknown * over, term.equation)))


def _frontier(p: Poly) -> Iterator[Atom]:
    """The outermost atoms that are not exponentials."""
    for a in p.atoms:
        if a.op == "exp":
            yield from _frontier(a.args[0])
        else:
            yield a


def _natural(n: Poly) -> tuple[Step, Step]:
    return steps.integral(n), steps.combine(nonnegative(n))
