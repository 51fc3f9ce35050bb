"""What is known at one place in a proof, in normal form, with sample points that meet it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from prover.kernel.axioms import ROWS
from prover.kernel.formulas import LIMITS, SIGNS, Formula, formula, integer, nonnegative, positive
from prover.kernel.functions import evidently_integer
from prover.kernel.polys import ONE, Atom, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import by_key, variables
from prover.search.budget import Budget
from prover.search.constants import nearby_integers
from prover.search.equations import solve_an_equation
from prover.search.normal import Normaliser
from prover.search.numeric import Points
from prover.search.points import surely_breaks
from prover.search.sampling import boundaries, draw, drawing_order, polys_in, unknowns

if TYPE_CHECKING:
    from prover.search.scheduler import Attempt

SAMPLES = 120
TOO_FEW_SAMPLES = 30
MAX_NESTING = 2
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
    def __init__(self, engine: Engine, given: Iterable[Step], parent: "Context | None" = None) -> None:
        self.engine, self.parent = engine, parent
        self.signs: dict[Atom, Step] = dict(parent.signs) if parent else {}  # x > 0 or -x > 0
        self.solved: dict[Atom, Step] = dict(parent.solved) if parent else {}  # x - value = 0
        self.proved: dict[Formula, Step] = dict(parent.proved) if parent else {}
        self.derived: dict[Step, list[Step]] = dict(parent.derived) if parent else {}
        self.history: tuple[object, ...] = parent.history if parent else ()  # the splits that led here
        self.ready = False
        self._points: Points | None = None
        facts = [part for step in given for part in steps.parts(step)]
        self.mentioned: frozenset[Atom] = (parent.mentioned if parent else engine.reserved).union(
            *(step.conclusion.free for step in facts)
        )
        self._absorb(facts)
        self.ready = True

    def extend(self, *new: Step, without: Step | None = None, after: object = None) -> "Context":
        self.engine.budget.spend(2)
        child = Context(self.engine, [*(s for s in (*self.facts, *self.others) if s is not without), *new], self)
        child.history += (after,) if after else ()
        child.parent = None if without else self
        return child

    def suppose(self, *facts: Formula, after: object = None) -> "Context":
        return self.extend(*map(steps.assume, facts), after=after)

    # Taking facts in

    def _absorb(self, given: list[Step]) -> None:
        given.sort(key=lambda s: (bool(s.conclusion.parts), max((a.depth for a in s.conclusion.poly.atoms), default=0)))
        for step in given:
            self.proved.setdefault(step.conclusion, step)
            if (signed := laws.sign_of_variable(step)) and signed.conclusion.free.isdisjoint(self.solved):
                self.signs.setdefault(signed.conclusion.poly.atoms[0], signed)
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
        if f.op == "or" and any(map(self.at_once, f.parts)):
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
            step = steps.antisymmetry(step, opposite)
        (self.facts if f.op in ("positive", "nonnegative", "zero") else self.others).append(step)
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
        self._failed.add(goal)
        if (self._points is None or self.plausible(goal)) and (step := self._without_search(goal)):
            self.proved[goal] = step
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
        if goal.op not in (*SIGNS, "integer"):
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
        guards = _all(self.quickly, wanted) if not self.ready or self.plausible(*wanted) else None
        return None if guards is None else steps.axiom(row, arguments, *guards)

    def sign(self, p: Poly) -> Step | None:
        """p > 0 or -p > 0."""
        goals = [positive(p), positive(-p)]
        known = next(filter(None, map(self.proved.get, goals)), None)
        likely = [g for g in goals if not known and (not self.ready or self.plausible(g))]
        return known or next((s for prove in (self.at_once, self.quickly) for g in likely if (s := prove(g))), None)

    def weak_sign(self, p: Poly) -> Step | None:
        """p >= 0 or -p >= 0."""
        goals = [g for g in (nonnegative(p), nonnegative(-p)) if not self.ready or self.plausible(g)]
        return next(filter(None, map(self.at_once, goals)), None)

    def roundings(self, a: Atom) -> Iterator[Poly]:
        """What a floor or ceiling might be exactly."""
        if not a.free:
            yield from (ONE * n for n in nearby_integers(a.args[0]))
        elif self.at_once(integer(a.args[0])):
            yield a.args[0]

    # Sample points

    def constraints(self) -> list[Formula]:
        return [step.conclusion for step in (*self.signs.values(), *self.facts, *self.others)]

    def assumed(self) -> list[Formula]:
        """The facts, and the equations of the unknowns that were eliminated."""
        return [*(f for f in self.constraints() if f.op in SIGNS), *(s.conclusion for s in self.solved.values())]

    def points(self, *polys: Poly) -> Points:
        """Points that meet the facts, with a coordinate for everything in the polynomials."""
        if self._points is None:
            self._points = self._sample()
        have = self._points.coordinates
        if missing := [x for x in unknowns(polys) if x not in have and x not in self.solved]:
            self._points = draw(self._points, missing, [])
        if eliminated := [x for x in unknowns(polys) if x in self.solved and x not in have]:
            values = {x: self.algebra.normal(x.poly).new for x in eliminated}
            points = self.points(*values.values())
            points.coordinates.update({x: points.plain(value) for x, value in values.items()})
        return self._points

    def _sample(self) -> Points:
        self.engine.budget.spend(3)
        facts = self.constraints()
        wanted = unknowns(p for f in facts for p in polys_in(f))
        if self.parent and len(self.solved) == len(self.parent.solved):
            start, old = self.parent.points(), set(self.parent.constraints())
            new = drawing_order([x for x in wanted if x not in start.coordinates], facts)
            if (points := draw(start, new, [f for f in facts if f not in old])).count >= TOO_FEW_SAMPLES:
                return points
        order = drawing_order(wanted, facts)
        points = draw(Points({}, SAMPLES), order, facts)
        if points.count < TOO_FEW_SAMPLES and len(order) > 1:
            points = max(points, draw(Points({}, SAMPLES * 4), order[::-1], facts), key=lambda found: found.count)
        return points

    def plausible(self, *goals: Formula, doubting: bool = False) -> bool:
        """Whether no sample point breaks any of the goals. If doubting, a point where floats misled is dropped."""
        for goal in goals:
            points = self.points(*polys_in(goal))
            if (broken := points.breaks(goal)).any():
                if not doubting or not goal.free or surely_breaks(points.where(broken), goal):
                    return False
                self._points = points.where(~broken)
        return True

    def boundaries(self, x: Atom) -> list[Poly]:
        """Candidates for bounds on a variable, including those of any variable that bounds it."""
        direct = boundaries(x, self.constraints())
        linked = [y for b in direct if len(b.free) == 1 and b == self.algebra.normal((y := variables(b)[0]).poly).new]
        return list(dict.fromkeys([*direct, *(b for y in linked for b in boundaries(y, self.constraints()))]))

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
