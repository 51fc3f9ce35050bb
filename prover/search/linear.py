"""Prove an inequality as a sum of multiples of known facts, treating each monomial as an unknown."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq

from prover.kernel.formulas import FALSE, Formula, negation
from prover.kernel.polys import ONE, UNIT, Monomial, Poly, from_factors
from prover.kernel.rules import Step
from prover.search import lemmas, steps
from prover.search.algebra import only_term, part_of, quotient
from prover.search.constants import proved_bounds
from prover.search.context import Context
from prover.search.simplex import vanishing_combination

MAX_COLUMNS = 250
MAX_PAIRED_FACTS = 14


class Column(NamedTuple):
    """multiplier * the product of the facts, which equals `poly` and is nonnegative."""

    poly: Poly
    multiplier: Poly
    facts: tuple[Step, ...]

    @property
    def strict(self) -> bool:
        return self.multiplier.evidently_positive() and all(s.conclusion.op == "positive" for s in self.facts)

    def times(self, other: "Column") -> "Column":
        return Column(self.poly * other.poly, self.multiplier * other.multiplier, self.facts + other.facts)


def _columns_of(fact: Step) -> list[Column]:
    p = fact.conclusion.poly
    return [Column(p * sign, ONE * sign, (fact,)) for sign in ((1, -1) if fact.conclusion.op == "zero" else (1,))]


def _signed(context: Context, term: Poly) -> Column | None:
    """The term or its negative, whichever is known to be nonnegative."""
    if (m := only_term(term)).positive:
        return Column(term, term, ())
    return _with_signs(term, tuple(lemmas.atom_sign(context, a) for a, _ in m.factors if not a.positive))


@lru_cache(maxsize=1 << 12)
def _with_signs(term: Poly, known_signs: tuple[Step | None, ...]) -> Column | None:
    ((m, c),) = term.terms.items()
    signs = dict(zip((a for a, _ in m.factors if not a.positive), known_signs, strict=True))
    result = Column(ONE * c, ONE * c, ())
    for a, n in m.factors:
        if (known := signs.get(a)) and int(n) <= 4:
            for _ in range(int(n)):
                result = result.times(Column(known.conclusion.poly, ONE, (known,)))
        elif a.positive or int(n) % 2 == 0:
            result = result.times(Column(from_factors([(a, n)]), from_factors([(a, n)]), ()))
        elif known:
            even = from_factors([(a, n - 1)])
            result = result.times(Column(known.conclusion.poly * even, even, (known,)))
        else:
            return None
    return result


def _multiples(context: Context, base: Sequence[Column], target: Monomial, sign: fmpq) -> Iterator[Column]:
    """Multiples of facts that contain the target with the given sign."""
    for column in base:
        for m, c in column.poly.items:
            if (m is target) or (target.positive and (c > 0) != (sign > 0)) or not (ratio := quotient(target, m)):
                continue
            if any(s.conclusion.op == "zero" for s in column.facts):
                factor: Column | None = Column(ratio, ratio, ())
            else:
                factor = _signed(context, ratio)
            if factor and ((product := column.times(factor)).poly.terms.get(target, 0) > 0) == (sign > 0):
                yield product


def _needs(p: Poly) -> Iterator[tuple[Monomial, fmpq]]:
    return ((m, c) for m, c in p.items if c < 0 or not m.nonnegative)


def _usable(columns: list[Column]) -> list[Column]:
    """Drop the columns with a monomial that nothing could cancel."""
    while True:
        signs = {(m, c > 0) for column in columns for m, c in column.poly.terms.items()}
        kept = [col for col in columns if all((m, c < 0) in signs for m, c in col.poly.terms.items())]
        if len(kept) == len(columns):
            return kept
        columns = kept


def known_facts(context: Context, p: Poly) -> list[Step]:
    """The facts in each of their forms, and what is known of the atoms in them and in p."""
    facts = list(context.facts)
    if any(a.op == "log" and a.free for q in (p, *(s.conclusion.poly for s in facts)) for a in q.atoms):
        facts += [form for fact in context.facts for form in lemmas.other_forms(context, fact)]
    return facts + lemmas.about_all(context, [p, *(s.conclusion.poly for s in context.facts)])


def by_linear_arithmetic(context: Context, goal: Formula, rounds: int = 1) -> Step | None:
    """More rounds multiply more facts: by the monomials that are missing, and by each other."""
    context.engine.budget.spend(1)
    denial = steps.assume(negation(goal))
    base = [column for fact in known_facts(context, goal.poly) for column in _columns_of(fact)]
    columns = {column.poly: column for column in sorted(base, key=lambda column: column.strict)}
    if rounds > 1 and len(context.facts) <= MAX_PAIRED_FACTS:
        facts = [column for column in base if column.facts[0] in context.facts and len(column.poly.terms) > 1]
        for a, b in combinations_with_replacement(facts, 2):
            base.append(product := a.times(b))
            columns.setdefault(product.poly, product)
    if rounds > 1:
        columns |= {fact.conclusion.poly: _columns_of(fact)[0] for fact in lemmas.of_means(goal.poly)}
    targets, seen = list(_needs(goal.poly)), set[tuple[Monomial, bool]]()
    for _ in range(rounds):
        added = []
        for m, c in targets:
            if (m, c > 0) not in seen and len(columns) < MAX_COLUMNS:
                seen.add((m, c > 0))
                added += [col for col in _multiples(context, base, m, c) if columns.setdefault(col.poly, col) is col]
        targets = [need for column in added for need in _needs(-column.poly)]
    context.engine.budget.spend(sum(map(len, (p.terms for p in columns))) / 100)
    found = [Column(-goal.poly, ONE, (denial,)), *columns.values()]
    found += _constant_bounds(context, found)
    monomials = dict.fromkeys([UNIT, *(m for column in found for m, _ in column.poly.items)])
    found = _usable(found + [column for m in monomials if (column := _signed(context, m.poly))])
    strict = [j for j, column in enumerate(found) if column.strict]
    weights = vanishing_combination([dict(col.poly.items) for col in found], strict, context.engine.budget)
    if not weights:
        return None
    summands: list[steps.Summand] = [(found[j].multiplier * w, *found[j].facts) for j, w in sorted(weights.items())]
    if goal is FALSE or found[0].facts != (denial,) or 0 not in weights:
        return steps.discharge(goal, steps.combine(FALSE, *summands))
    return steps.combine(goal, *((multiplier / weights[0], *facts) for multiplier, *facts in summands[1:]))


def _constant_bounds(context: Context, columns: list[Column]) -> list[Column]:
    """Rational bounds on the irrational constant in each monomial."""
    found = []
    for m in dict.fromkeys(m for column in columns for m, _ in column.poly.items):
        if any(not a.free for a, _ in m.factors) and (rest := _signed(context, part_of(m, lambda a: a.free))):
            found += [_columns_of(bound)[0].times(rest) for bound in proved_bounds(part_of(m, lambda a: not a.free))]
    return found
