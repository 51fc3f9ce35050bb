"""Goals as they were written, before any equation is solved for a variable, which would break their symmetry."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from flint import fmpq
from numpy.linalg import LinAlgError

from prover.kernel.errors import Rejected
from prover.kernel.formulas import SIGNS, Formula, both, formula, nonnegative, positive, zero
from prover.kernel.functions import exp, inverse, log, positive_term, power
from prover.kernel.polys import ONE, ZERO, Poly, total
from prover.kernel.rules import Step
from prover.search.core import laws, steps
from prover.search.core.algebra import (
    INEQUALITIES,
    RELATIONS,
    all_atoms,
    grouped,
    is_logarithm,
    is_transcendental,
    variables,
)
from prover.search.core.budget import Budget
from prover.search.core.facts.closing import close
from prover.search.core.facts.context import Context, Toolkit
from prover.search.core.rewriting import Rewrite
from prover.search.core.samples.guide import Guide
from prover.search.inequalities.algebraic.lemmas import Plan
from prover.search.inequalities.algebraic.radicals import by_rational_bounds
from prover.search.inequalities.algebraic.separation import by_products, by_tangent_lines
from prover.search.inequalities.algebraic.simplices import degree_of
from prover.search.inequalities.algebraic.solver import QUICK, THOROUGH, Effort, within
from prover.search.inequalities.algebraic.translation import Translation, atoms_within, inside

Search = Callable[[Sequence[Step], Formula, Budget], Step | None]  # the general one
QUICK_STEPS, THOROUGH_STEPS, RADICAL_STEPS, PART_STEPS = 150, 1500, 2500, 1200


class AlgebraicContext(Context):
    """A context that keeps its equations apart, and proves its side conditions by algebra."""

    def __init__(self, known: Sequence[Step], budget: Budget, search: Search, solved: Sequence[Step] = ()) -> None:
        self.known, self.search, self.zeros = known, search, solved
        self.equations = [step for step in known if step.conclusion.op == "zero"]
        guide = Guide([step.conclusion for step in (*known, *solved)])
        given = [step for step in known if step not in self.equations]
        super().__init__(Toolkit(budget, close, _side_condition), [*given, *solved], guide=guide)

    def constraints(self) -> list[Formula]:
        return [*super().constraints(), *(step.conclusion for step in self.equations)]

    def in_case(self, case: Formula) -> "AlgebraicContext":
        new = steps.assume(case)
        if case.op == "zero":
            return AlgebraicContext(self.known, self.budget, self.search, [*self.zeros, new])
        return AlgebraicContext([*self.known, new], self.budget, self.search, self.zeros)


def _side_condition(context: Context, goal: Formula | Generator[Any, Step, Step | None], _: float) -> Step | None:
    if isinstance(goal, Formula) and goal.op in INEQUALITIES:
        return prove(context, goal, thoroughly=False)
    return None


def prove(context: Context, goal: Formula, thoroughly: bool) -> Step | None:
    if goal in context.proved or steps.is_evident(goal):
        return context.at_once(goal)
    proof = None
    if goal.op == "and":
        found = []
        for part in goal.parts:
            if not (step := prove(context, part, thoroughly)):
                return None
            found.append(step)
        proof = steps.conjoin(*found)
    elif goal.op == "nonzero":
        side = context.likely_side(goal.poly)
        signed = prove(context, positive(goal.poly * side), thoroughly) if side else None
        proof = laws.apart_from_zero(goal.poly, signed) if signed else context.at_once(goal)
    elif goal.op in INEQUALITIES and context.plausible(goal):
        proof = Inequality(context, goal).prove(thoroughly)
    elif goal.op not in SIGNS:
        proof = context.at_once(goal)
    if proof:
        context.proved[goal] = proof
    return proof


def _denominators(p: Poly) -> list[Poly]:
    return [q for m in p.terms for a, n in m.factors if n.denominator == 1 and (q := inside(a))]


class Inequality:
    def __init__(self, context: Context, goal: Formula) -> None:
        self._context, self._goal, self._budget = context, goal, context.budget
        self._normal = context.algebra.normal(goal.poly)
        self._equations = list(map(context.restate, context.equations)) if isinstance(context, AlgebraicContext) else []

    def prove(self, thoroughly: bool) -> Step | None:
        restated = formula(self._goal.op, self._normal.new)
        if known := steps.evident(restated) if steps.is_evident(restated) else self._context.proved.get(restated):
            return self._normal.carry_back(known)
        plan = None
        with suppress(OverflowError, LinAlgError, Rejected):  # numbers too large for floats; no derivative
            plan = next(filter(None, self._attempts(restated, thoroughly)), None)
        if not plan:
            return None
        self._context.proved[restated] = plan()
        return self._normal.carry_back(self._context.proved[restated])

    def _attempts(self, goal: Formula, thoroughly: bool) -> Iterator[Plan | None]:
        facts, signs = self._facts(goal.poly)
        points = self._context.points(goal.poly, *(step.conclusion.poly for step in facts))
        translation = Translation(goal, facts, points, signs)

        def by_polynomials(effort: Effort, limit: float) -> Plan | None:
            return within(self._budget, limit, lambda budget: translation.prove(effort, budget))

        yield by_polynomials(QUICK, QUICK_STEPS)
        yield self._by_arithmetic_mean(goal, thoroughly)
        if thoroughly:
            yield self._by_separating(goal)
            yield self._by_rational_bounds(goal)
            yield self._where_roots_vanish(goal)
            yield from (by_polynomials(effort, THOROUGH_STEPS) for effort in THOROUGH)

    def _facts(self, p: Poly) -> tuple[list[Step], list[Step]]:
        """Those that shared variables link to p, and the signs of what is under its roots and denominators."""
        context = self._context
        known = [s for s in (*context.facts, *self._equations) if s.conclusion.op in RELATIONS]
        linked, reached = [], p.free
        while new := [s for s in known if s not in linked and s.conclusion.free & reached]:
            linked += new
            reached = reached.union(*(s.conclusion.free for s in new))
        signs: list[Step] = []
        for a in atoms_within([p, *(s.conclusion.poly for s in linked)]):
            if q := inside(a):
                sign = (positive if a.positive else nonnegative)(q)
                signs += filter(None, [context.proved.get(sign) or context.quickly(sign)])
            elif a.op == "inverse" and (apart := context.at_once(formula("nonzero", a.args[0]))):
                linked.append(steps.axiom("inverse", a.args, apart))
        return linked, signs

    def _by_arithmetic_mean(self, goal: Formula, thoroughly: bool) -> Plan | None:
        """Bound x^v y^w by v x + w y, where the weights v and w vary and add up to 1."""
        groups = grouped(goal.poly, is_transcendental)
        mean, rate = next(((m, rate) for m, rate in groups.items() if m != ONE), (ONE, ZERO))
        weights = grouped(log(mean), is_logarithm)
        if len(weights) < 2 or ONE in weights or not (-rate).evidently_nonnegative():
            return None
        excess = total(weights.values()) - 1
        rest = formula(goal.op, goal.poly + rate * (total(w * exp(x) for x, w in weights.items()) - mean))
        wanted = both(nonnegative(excess), nonnegative(-excess), *map(nonnegative, weights.values()), rest)
        if not self._context.plausible(wanted) or not (proof := prove(self._context, wanted, thoroughly)):
            return None
        above, below, *signs, bounded = steps.parts(proof)
        tangents = zip(signs, (steps.axiom("exp_tangent", [x - log(mean)]) for x in weights), strict=True)
        summands: list[steps.Summand] = [(-rate * mean, *facts) for facts in tangents]
        summands.append((rate * mean * (log(mean) - 1), steps.antisymmetry(above, below)))
        return lambda: steps.combine(goal, (1, bounded), *summands)

    def _by_separating(self, goal: Formula) -> Plan | None:
        if not isinstance(context := self._context, AlgebraicContext):
            return None

        def search(known: Sequence[Step], part: Formula) -> Step | None:
            return within(self._budget, PART_STEPS, partial(context.search, known, part))

        signs = context.signs.values()
        stated = (fact for fact in context.known if fact.conclusion.op in RELATIONS)
        written = [
            *signs,
            *(context.algebra.normal(fact.conclusion.poly).carry(fact) for fact in stated),
            *context.others,
        ]
        for method in (by_tangent_lines, by_products):
            if proof := method(context, goal, written, search):
                return lambda: proof
        return None

    def _by_rational_bounds(self, goal: Formula) -> Plan | None:
        rewrite = self._homogenised(goal.poly)
        if any(a.prime or inside(a) for q in _denominators(rewrite.new) for a in q.atoms):
            rewrite = rewrite.then(self._context.algebra.canonical(rewrite.new))  # which brings those roots out
        restated = formula(goal.op, rewrite.new)
        facts = list(chain(*self._facts(rewrite.new)))
        plan = within(self._budget, RADICAL_STEPS, lambda budget: by_rational_bounds(restated, facts, budget))
        return plan and (lambda: rewrite.carry_back(plan()))

    def _homogenised(self, p: Poly) -> Rewrite:
        """With a^2 + b^2 = 2, multiply a and b by sqrt(2/(a^2 + b^2)), which is 1. The equation is then not needed."""
        algebra = self._context.algebra
        for equation in self._equations if degree_of(p) != 0 else ():
            layers: dict[fmpq | None, list[Poly]] = {}
            for m, c in equation.conclusion.poly.items:
                layers.setdefault(degree_of(m.poly), []).append(m.poly * c)
            if len(layers) != 2 or None in layers:
                continue
            (k, first), (n, second) = ((degree or fmpq(0), total(terms)) for degree, terms in layers.items())
            side = self._context.likely_side(first)
            left, right = algebra.as_term(first * side), algebra.as_term(second * -side)
            if not (left and right and positive_term(left.new) and positive_term(right.new)):
                continue
            summands = (side, equation), (-1, left.equation), (1, right.equation)
            equal = Rewrite.by(left.new, steps.combine(zero(left.new - right.new), *summands))
            one = laws.applied(partial(power, exponent=1 / (n - k)), equal.times(inverse(right.new)))
            forms = {x: algebra.normal(x.poly) for x in variables(p)}
            changes = {x: form.then(one.reversed().times(form.new)).equation for x, form in forms.items()}
            scaled = Rewrite.by(p, steps.rewrite(p, changes))
            return scaled.then(algebra.normal(scaled.new))
        return Rewrite(p, p)

    def _where_roots_vanish(self, goal: Formula) -> Plan | None:
        """Take apart the case in which what is under a root is 0, or a variable there is."""
        context = self._context
        roots = [q for a in all_atoms(goal.poly) if a.op == "power" and (q := inside(a))]
        if not roots or not isinstance(context, AlgebraicContext):
            return None
        options = [*(x.poly for q in roots for x in variables(q) if x not in context.signs), *roots]
        q, sign = next(((q, sign) for q in options if (sign := context.at_once(nonnegative(q)))), (None, None))
        if not q or not sign or any(step.conclusion.poly == q for step in context.zeros):
            return None
        if not (above := prove(context.in_case(positive(q)), goal, thoroughly=True)):
            return None
        if not (flat := prove(context.in_case(zero(q)), goal, thoroughly=True)):
            return None
        is_zero = steps.antisymmetry(sign, steps.assume(nonnegative(-q)))
        return lambda: laws.either_way(positive(q), above, steps.cut(is_zero, flat))
