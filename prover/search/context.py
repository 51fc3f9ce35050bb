"""What is known at one place in a proof, in normal form, with sample points that meet it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING

from prover.kernel.axioms import ROWS
from prover.kernel.formulas import LIMITS, SIGNS, Formula, formula, integer, nonnegative, positive, zero
from prover.kernel.functions import evidently_integer
from prover.kernel.polys import ONE, Atom, Poly, by_key
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import variables
from prover.search.budget import Budget
from prover.search.constants import nearby_integers
from prover.search.equations import solve_an_equation
from prover.search.guide import Guide
from prover.search.normal import Normaliser
from prover.search.numeric import Points
from prover.search.sampling import boundaries

if TYPE_CHECKING:
    from prover.search.scheduler import Attempt

MAX_DEPTH, MAX_NESTING = 16, 2
SIDE_CONDITION_STEPS = 60


@dataclass
class Engine:
    """The provers that a context calls back for its side conditions, and the budget that they share."""

    budget: Budget
    close: Callable[["Context", Formula], Step | None]  # no search; the goal is in canonical form
    search: Callable[["Context", "Formula | Attempt", float], Step | None]  # within that many steps
    reserved: frozenset[Atom] = frozenset()  # variables of assumptions that the search is not shown
    nesting: int = 0
    cases: list["Context"] = field(default_factory=list)  # each case of the parameters in which a limit was tried


class Context:
    def __init__(
        self, engine: Engine, given: Iterable[Step], parent: "Context | None" = None, guide: Guide | None = None
    ) -> None:
        facts = [part for step in given for part in steps.parts(step)]
        self.engine, self.guide = engine, guide or Guide([step.conclusion for step in facts])
        self.signs: dict[Atom, Step] = dict(parent.signs) if parent else {}  # x > 0 or -x > 0
        self.solved: dict[Atom, Step] = dict(parent.solved) if parent else {}  # x - value = 0
        self.proved: dict[Formula, Step] = dict(parent.proved) if parent else {}
        self.derived: dict[Step, list[Step]] = dict(parent.derived) if parent else {}
        self.history: tuple[object, ...] = parent.history if parent else ()  # the moves that led here
        self.mentioned: frozenset[Atom] = (parent.mentioned if parent else engine.reserved).union(
            *(step.conclusion.free for step in facts)
        )
        self.ready, self._depth = False, 0
        self._absorb(facts)
        self.ready = True
        self.guide.try_again(self.constraints())

    def extend(self, *new: Step, without: Step | None = None, after: object = None) -> "Context":
        self.engine.budget.spend(4)
        added = [part.conclusion for step in new for part in steps.parts(step)]
        kept = [f for f in self.constraints() if not without or f is not without.conclusion]
        guide = Guide([*kept, *added], None if without else self.guide, added)
        child = Context(self.engine, [*(s for s in (*self.facts, *self.others) if s is not without), *new], self, guide)
        child.history += (after,) if after else ()
        return child

    def suppose(self, *facts: Formula, after: object = None) -> "Context":
        return self.extend(*map(steps.assume, facts), after=after)

    # Taking facts in

    def _absorb(self, given: list[Step]) -> None:
        given.sort(key=lambda s: (bool(s.conclusion.parts), max((a.depth for a in s.conclusion.poly.atoms), default=0)))
        for step in (*given, *reversed(given)):
            self.proved.setdefault(step.conclusion, step)
            if (signed := laws.sign_of_variable(step, self.signs)) and signed.conclusion.free.isdisjoint(self.solved):
                self.signs.setdefault(signed.conclusion.poly.atoms[0], signed)
        given += [s for x, s in self.signs.items() if x.integer and s.conclusion not in self.proved]
        while True:
            self.algebra = Normaliser(self)
            self.facts: list[Step] = []  # inequalities and equations
            self.others: list[Step] = []
            self.cache: dict[object, list[Step]] = {}
            self._failed: set[Formula] = set()
            pending = list(given)
            for step in pending:
                pending += self._record(step)
            self._failed.clear()
            self.cache.clear()
            if solution := solve_an_equation(self):
                x, self.solved[x] = solution
                given += [self.signs.pop(x)] if x in self.signs else []
            elif signs := self._find_signs():
                given += signs
            else:
                return

    def _record(self, step: Step) -> list[Step]:
        """File a fact, and return whatever it unlocks."""
        self._failed.clear()
        f = step.conclusion
        if f.op == "implies" and (antecedent := self.at_once(f.parts[0])):
            return steps.parts(steps.detach(step, antecedent))
        if f.op == "or" and (any(part in self.proved for part in f.parts) or any(map(self.at_once, f.parts))):
            return []
        if f.op == "nonzero" and (self.at_once(positive(f.poly)) or self.at_once(positive(-f.poly))):
            return []
        if f.op in SIGNS:
            step = laws.tightened(self.restate(laws.tightened(step)))
            f = step.conclusion
        elif f.op == "integer":
            step = self.algebra.tidy(f.poly).carry(step)
        if _evident(step.conclusion) or any(step.conclusion is s.conclusion for s in (*self.facts, *self.others)):
            return []
        self.proved.setdefault(step.conclusion, step)
        if f.op == "nonnegative" and (opposite := self.proved.get(nonnegative(-f.poly))):
            if any(known.conclusion in (zero(f.poly), zero(-f.poly)) for known in self.facts):
                return []
            step = steps.antisymmetry(step, opposite)
        (self.facts if f.op in ("positive", "nonnegative", "zero") else self.others).append(step)
        if f.op == "zero" and evidently_integer(f.poly):  # 2 n = 3 has no solution, which rounding shows
            return [steps.combine(nonnegative(f.poly * side), (side, step)) for side in (1, -1)]
        return laws.without_extremes(step)

    def _find_signs(self) -> list[Step]:
        unsigned = [x for x in variables_of(self.facts) if x not in self.signs]
        found = {x: s for x in unsigned if (s := self.at_once(positive(x.poly)) or self.at_once(positive(-x.poly)))}
        self.signs |= found
        return list(found.values())

    def restate(self, fact: Step) -> Step:
        return self.algebra.canonical(fact.conclusion.poly).carry(fact)

    # Side conditions

    def at_once(self, goal: Formula) -> Step | None:
        """A proof that needs no search."""
        if goal in self.proved or goal in self._failed:
            return self.proved.get(goal)
        if self._depth >= MAX_DEPTH:  # a side condition can ask for another, ever larger one
            return None
        self._failed.add(goal)
        self._depth += 1
        try:
            if step := self._without_search(goal):
                self.proved[goal] = step
        finally:
            self._depth -= 1
        return self.proved.get(goal)

    def _without_search(self, goal: Formula) -> Step | None:
        if _evident(goal):
            return steps.integral(goal.poly) if goal.op == "integer" else steps.combine(goal)
        if goal.op == "and":
            found = self.all_at_once(*goal.parts)
            return None if found is None else steps.conjoin(*found)
        if goal.op == "or":
            option = next(filter(None, map(self.at_once, goal.parts)), None)
            return option and steps.discharge(goal, option)
        if goal.op not in (*SIGNS, "integer") or (goal.free and not self.plausible(goal)):
            return None
        rewrite = (self.algebra.tidy if goal.op == "integer" else self.algebra.canonical)(goal.poly)
        restated = formula(goal.op, rewrite.new)
        step = self.engine.close(self, goal) if restated is goal else self.at_once(restated)
        return step and rewrite.carry_back(step)

    def all_at_once(self, *goals: Formula) -> list[Step] | None:
        return _all(self.at_once, goals)

    def quickly(self, goal: Formula) -> Step | None:
        """A proof that needs little search."""
        step, engine = self.at_once(goal), self.engine
        if step or not self.ready or engine.nesting >= MAX_NESTING:
            return step
        if not self.plausible(goal) or not self.first_time(goal):
            return None
        if goal.op == "positive" and (self.points(goal.poly).value(goal.poly).margin == 0).any():
            return None
        engine.nesting += 1
        try:
            return engine.search(self, goal, SIDE_CONDITION_STEPS / engine.nesting**2)
        finally:
            engine.nesting -= 1

    def instance(self, row: str, *arguments: Poly) -> Step | None:
        """A row of the axiom table, if its guards are easy to prove."""
        wanted = ROWS[row](*arguments)[0]
        guards = _all(self.quickly, wanted) if self.plausible(*wanted) else None
        return None if guards is None else steps.axiom(row, arguments, *guards)

    def sign(self, p: Poly) -> Step | None:
        """p > 0 or -p > 0."""
        provers: list[Callable[[Formula], Step | None]] = [self.proved.get, self.at_once, self.quickly]
        attempts = product(provers, (positive(p), positive(-p)))
        return next((step for prove, goal in attempts if (step := prove(goal))), None)

    def weak_sign(self, p: Poly) -> Step | None:
        """p >= 0 or -p >= 0."""
        return self.at_once(nonnegative(p)) or self.at_once(nonnegative(-p))

    def roundings(self, a: Atom) -> Iterator[Poly]:
        """What a floor or ceiling might be exactly."""
        if not a.free:
            yield from (ONE * n for n in nearby_integers(a.args[0]))
        elif self.at_once(integer(a.args[0])):
            yield a.args[0]

    # Sample points

    def constraints(self) -> list[Formula]:
        return [step.conclusion for step in (*self.signs.values(), *self.facts, *self.others, *self.solved.values())]

    def points(self, *polys: Poly) -> Points:
        return self.guide.points(*polys)

    def plausible(self, *goals: Formula) -> bool:
        return all(map(self.guide.plausible, goals))

    def boundaries(self, x: Atom) -> list[Poly]:
        """Candidates for bounds on a variable, including those of any variable that bounds it."""
        facts = [step.conclusion for step in (*self.signs.values(), *self.facts, *self.others)]
        direct = boundaries(x, facts)
        linked = [y for b in direct if len(b.free) == 1 and b == self.algebra.normal((y := variables(b)[0]).poly).new]
        return list(dict.fromkeys([*direct, *(b for y in linked for b in boundaries(y, facts))]))

    def first_time(self, key: object) -> bool:
        new = key not in self.cache
        self.cache.setdefault(key, [])
        return new

    def limits(self) -> list[Step]:
        return [step for step in self.others if step.conclusion.op in LIMITS]

    def fresh(self, name: str, is_integer: bool, goal: Formula) -> Atom:
        """A variable that neither the goal nor any open assumption mentions."""
        return steps.fresh(name, self.mentioned | goal.free, is_integer)


def variables_of(facts: Iterable[Step]) -> list[Atom]:
    return sorted({x for step in facts for x in step.conclusion.free}, key=by_key)


def _evident(f: Formula) -> bool:
    if f.op == "integer":
        return evidently_integer(f.poly)
    if f.op == "nonnegative":
        return f.poly.evidently_nonnegative()
    return f.poly.evidently_positive() if f.op == "positive" else f.op == "zero" and not f.poly


def _all(prove: Callable[[Formula], Step | None], goals: Sequence[Formula]) -> list[Step] | None:
    found = []
    for goal in goals:
        if not (step := prove(goal)):
            return None
        found.append(step)
    return found
