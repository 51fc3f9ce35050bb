"""The two ways in: before the general search, on a problem as it was written, and as a tactic of that search.

Both look at the problem's shape first, so that others pay nothing, not even for importing the methods.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from prover.kernel.errors import TooLarge
from prover.kernel.formulas import SIGNS, Formula
from prover.kernel.ledger import conjuncts
from prover.kernel.polys import Atom, Poly
from prover.kernel.rules import Step
from prover.search.core import steps
from prover.search.core.algebra import INEQUALITIES, radicand, unwrapped
from prover.search.core.budget import Budget
from prover.search.core.facts.context import Context
from prover.search.core.scheduler import Move
from prover.search.inequalities.moves import outright

if TYPE_CHECKING:
    from prover.search.inequalities.algebraic.problems import AlgebraicContext, Search

FEW_VARIABLES, MAX_VARIABLES = 4, 10
BRIEF = 300  # a run of no more steps gets only the quick methods
HEAD_START = 725  # steps for the general search, on problems where it is usually the quicker
SHARE = 0.7  # of the budget


def _is_algebraic(a: Atom) -> bool:
    if a.op == "inverse" or (a.op == "power" and a.args[1].value is not None):
        return all(map(_is_algebraic, a.args[0].atoms))
    if q := radicand(a):
        return all(map(_is_algebraic, q.atoms))
    return a.op == "variable" or bool(a.prime)


def _is_linear(p: Poly) -> bool:
    return all(not m.free or m.poly.atom in m.free for m in p.terms)


def _suits(goal: Formula, facts: Sequence[Formula]) -> bool:
    """Whether it is algebraic, or else a case for tangent lines or weighted means, with a fact on all its variables."""
    *conditions, last = conjuncts(goal) or [goal]
    formulas = [*conditions, last, *facts]
    names = frozenset().union(*(f.free for f in formulas))
    if last.op not in INEQUALITIES or not 2 <= len(names) <= MAX_VARIABLES or any(x.integer for x in names):
        return False
    if any(f.op not in SIGNS for f in (last, *facts)) or all(_is_linear(unwrapped(f.poly)) for f in formulas):
        return False
    if all(_is_algebraic(a) for f in formulas for a in f.poly.atoms):
        return True
    is_sum = all(len(m.free) <= 1 for m in last.poly.terms)
    has_powers = all(_is_algebraic(a) or a.op == "power" for a in last.poly.atoms)
    return len(names) > 2 and any(f.free == names and (is_sum or (has_powers and f.op == "zero")) for f in facts)


def _looks_symmetric(p: Poly) -> bool:
    """Whether all the variables, but perhaps one of three or more, occur just as some other does."""

    def role(x: Atom) -> frozenset[object]:
        terms = [(m, c) for m, c in p.terms.items() if x in m.free]
        places = ((c, len(m.free), a.op, len(a.free), n) for m, c in terms for a, n in m.factors if x in a.free)
        return frozenset(Counter(places).items())

    return len(p.free) > 1 and list(Counter(map(role, p.free)).values()).count(1) <= (len(p.free) > 2)


def _goes_first(p: Poly, facts: Sequence[Formula]) -> bool:
    """The general search is slow where there is symmetry, or an equation that is not linear."""
    is_curved = any(f.op == "zero" and not _is_linear(unwrapped(f.poly)) for f in facts)
    return _looks_symmetric(p) or (is_curved and len(p.free.union(*(f.free for f in facts))) <= FEW_VARIABLES)


class Opening:
    def __init__(self, known: Sequence[Step], goal: Formula, budget: Budget, search: "Search") -> None:
        self._goal, self._budget, self._search = goal, budget, search
        self._known = [part for step in known for part in steps.parts(step)]
        facts = [step.conclusion for step in self._known]
        self._stages = [False, True] if _suits(goal, facts) else []
        self._setting: AlgebraicContext | None = None
        self.delay: float = HEAD_START if self._stages and not _goes_first(conjuncts(goal)[-1].poly, facts) else 0

    def run(self, steps: float) -> Step | None:
        """The quick methods and the thorough ones each run once, when the search is first given enough steps."""
        while self._stages and (steps > BRIEF or not self._stages[0]):
            from prover.search.inequalities.algebraic.problems import AlgebraicContext, prove

            thoroughly = self._stages.pop(0)
            with self._budget.share(self._budget.steps * SHARE) as share, suppress(TooLarge):
                self._setting = self._setting or AlgebraicContext(self._known, share, self._search)
                self._setting.toolkit.budget = share
                if proof := prove(self._setting, self._goal, thoroughly):
                    return proof
        return None


def by_algebra(context: Context, goal: Formula) -> Iterator[Move]:
    """For what other moves leave, such as each case of an abs, or a polynomial in exp(x)."""
    p = goal.poly
    plain = all(a.op in ("variable", "exp", "call") or (a.op == "power" and _is_algebraic(a)) for a in p.atoms)
    symbols = {radicand(a) or a for a in p.atoms if a.free}
    if not plain or len(p.terms) < 3 or not 0 < len(symbols) <= MAX_VARIABLES or _is_linear(unwrapped(p)):
        return

    def attempt(thoroughly: bool) -> Step | None:
        from prover.search.inequalities.algebraic.problems import prove

        return prove(context, goal, thoroughly)

    yield Move(0, outright(lambda: attempt(False)))
    if context.history and all(a.op != "exp" or radicand(a) or a.prime for a in p.atoms):
        yield Move(3, outright(lambda: attempt(True)))
