"""Prove an inequality as a sum of multiples of known facts, treating each monomial as an unknown."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq

from prover.kernel.formulas import FALSE, Formula, negation
from prover.kernel.polys import ONE, UNIT, Monomial, Poly, from_factors
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.algebra import is_logarithm, only_term, part_of, quotient
from prover.search.constants import proved_bounds
from prover.search.facts import lemmas
from prover.search.facts.context import Context
from prover.search.facts.means import means_between_terms
from prover.search.facts.simplex import vanishing_combination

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
            if factor and ((multiple := column.times(factor)).poly.terms.get(target, 0) > 0) == (sign > 0):
                yield multiple


def _needs(p: Poly) -> Iterator[tuple[Monomial, fmpq]]:
    """The terms of p that may be negative, and so have to be cancelled."""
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
    if any(is_logarithm(a) for q in (p, *(s.conclusion.poly for s in facts)) for a in q.atoms):
        facts += [form for fact in context.facts for form in lemmas.other_forms(context, fact)]
    return facts + lemmas.about_all(context, [p, *(s.conclusion.poly for s in context.facts)])


def by_linear_arithmetic(context: Context, goal: Formula, thoroughly: bool = False) -> Step | None:
    """Find multiples of the facts that cancel against the denial of the goal."""
    context.budget.spend(1)
    denial = steps.assume(negation(goal))
    columns = [Column(-goal.poly, ONE, (denial,)), *_from_facts(context, goal.poly, thoroughly)]
    columns += _constant_bounds(context, columns)
    monomials = dict.fromkeys([UNIT, *_monomials(columns)])
    columns = _usable(columns + [column for m in monomials if (column := _signed(context, m.poly))])
    strict = [j for j, column in enumerate(columns) if column.strict]
    weights = vanishing_combination([dict(column.poly.items) for column in columns], strict, context.budget)
    if not weights:
        return None
    summands: list[steps.Summand] = [(columns[j].multiplier * w, *columns[j].facts) for j, w in sorted(weights.items())]
    if goal is FALSE or columns[0].facts != (denial,) or 0 not in weights:
        return steps.discharge(goal, steps.combine(FALSE, *summands))
    # With the denial taken out, the same sum is a direct proof, which reads better.
    return steps.combine(goal, *((multiplier / weights[0], *facts) for multiplier, *facts in summands[1:]))


def _from_facts(context: Context, p: Poly, thoroughly: bool) -> list[Column]:
    """The facts, and their multiples that have a monomial which p needs. If thorough, their products too."""
    base = [column for fact in known_facts(context, p) for column in _columns_of(fact)]
    columns = {column.poly: column for column in sorted(base, key=lambda column: column.strict)}
    if thoroughly:
        for paired in _products(context, base):
            base.append(paired)
            columns.setdefault(paired.poly, paired)
        columns |= {fact.conclusion.poly: _columns_of(fact)[0] for fact in means_between_terms(p)}
    needs, seen = list(_needs(p)), set[tuple[Monomial, bool]]()
    for _ in range(2 if thoroughly else 1):
        added = []
        for m, c in needs:
            if (m, c > 0) not in seen and len(columns) < MAX_COLUMNS:
                seen.add((m, c > 0))
                added += [new for new in _multiples(context, base, m, c) if columns.setdefault(new.poly, new) is new]
        needs = [need for column in added for need in _needs(-column.poly)]
    context.budget.spend(sum(len(q.terms) for q in columns) / 100)
    return list(columns.values())


def _products(context: Context, base: list[Column]) -> list[Column]:
    if len(context.facts) > MAX_PAIRED_FACTS:
        return []
    facts = [column for column in base if column.facts[0] in context.facts and len(column.poly.terms) > 1]
    return [a.times(b) for a, b in combinations_with_replacement(facts, 2)]


def _monomials(columns: list[Column]) -> dict[Monomial, None]:
    return {m: None for column in columns for m, _ in column.poly.items}


def _constant_bounds(context: Context, columns: list[Column]) -> list[Column]:
    """Rational bounds on the irrational constant in each monomial."""
    found = []
    for m in _monomials(columns):
        if any(not a.free for a, _ in m.factors) and (rest := _signed(context, part_of(m, lambda a: a.free))):
            found += [_columns_of(bound)[0].times(rest) for bound in proved_bounds(part_of(m, lambda a: not a.free))]
    return found
