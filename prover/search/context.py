"""What is known at one place in a proof, in normal form, with sample points that meet it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flint import fmpq

from prover.kernel.axioms import ROWS
from prover.kernel.formulas import LIMITS, SIGNS, Formula, formula, integer, nonnegative, positive, zero
from prover.kernel.functions import evidently_integer, inverse
from prover.kernel.polys import ONE, UNIT, ZERO, Atom, Poly
from prover.kernel.rules import Step
from prover.search import laws, steps
from prover.search.algebra import all_atoms, by_key, divide, only_term, unwrapped, variables
from prover.search.budget import Budget
from prover.search.constants import nearby_integers
from prover.search.normal import Normaliser
from prover.search.numeric import Points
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
            self._note_plain_sign(step)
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
            if lost_signs := self._solve_an_equation():
                given = [*lost_signs[1:], *given]
            elif signed := self._find_signs():
                given += signed
            else:
                return

    def _note_plain_sign(self, step: Step) -> None:
        f = step.conclusion
        if f.op in ("positive", "nonnegative") and len(f.poly.terms) <= 2 and len(f.poly.atoms) == 1:
            x, offset = f.poly.atoms[0], f.poly.terms.get(UNIT, 0)
            slope = f.poly.terms.get(next(iter(x.poly.terms)))
            plain = x.op == "variable" and slope and len(f.poly.terms) == 1 + bool(offset) and x not in self.solved
            if slope and plain and (offset < 0 or (offset == 0 and f.op == "positive")):
                signed = steps.combine(positive(x.poly * slope / abs(slope)), (1 / abs(slope), step))
                self.signs.setdefault(x, signed)

    def _record(self, step: Step) -> list[Step]:
        """File a fact, and return whatever it unlocks."""
        self._failed.clear()
        f = step.conclusion
        if f.op == "implies" and (antecedent := self.at_once(f.parts[0])):
            return steps.parts(steps.detach(step, antecedent))
        if f.op == "or" and any(map(self.at_once, f.parts)):
            return []
        if f.op in SIGNS:
            step = self.tightened(self.restate(self.tightened(step)))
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

    def _solve_an_equation(self) -> list[Step]:
        """Eliminate one unknown. Return its equation, then what was known of its sign."""
        for step in self.facts:
            if step.conclusion.op == "zero":
                options = [(x, v) for x in unknowns([step.conclusion.poly]) for v in boundaries(x, [step.conclusion])]
                for x, value in sorted(options, key=lambda option: self._cost_of_solving(*option)):
                    if (x.integer and not evidently_integer(value)) or x in all_atoms(value):
                        continue
                    if equation := self._root_of(step, x, value) or self.at_once(zero(x.poly - value)):
                        self.solved[x] = equation
                        return [equation, *([self.signs.pop(x)] if x in self.signs else [])]
        return []

    def _cost_of_solving(self, x: Atom, value: Poly) -> tuple[bool, int, int, bool]:
        """Keep the variables that range over an interval, and avoid new functions."""
        bounds = sum(step.conclusion.free == {x} for step in self.facts) + (x in self.signs)
        tied = sum(x in step.conclusion.free for step in self.facts if step.conclusion.op == "zero")
        return bounds > 1, tied, sum(a.op in ("log", "power") for a in all_atoms(unwrapped(value))), x.integer

    def _root_of(self, equation: Step, x: Atom, value: Poly) -> Step | None:
        """x = value, where the equation is x - value times something that is not 0."""
        here, there = self.algebra.normal(x.poly), self.algebra.tidy(value)
        if len(here.new.terms) != 1 or x in all_atoms(there.new):
            return None
        side = next(iter(here.new.terms.values()))
        rest, cofactor = divide(equation.conclusion.poly, only_term(here.new), there.new * side)
        if not cofactor or not (nothing := self.algebra.canonical(rest)).new == ZERO:
            return None
        if not (term := self.algebra.as_term(cofactor * side)):
            return None
        over, gap = inverse(term.new), here.new - there.new
        summands = (
            (over, equation),
            (-over, nothing.carry_back(steps.combine(zero(ZERO)))),
            (-gap * over, term.equation),
        )
        return steps.combine(zero(x.poly - value), (1, here.equation), (-1, there.equation), *summands)

    def _find_signs(self) -> list[Step]:
        unsigned = [x for x in variables_of(self.facts) if x not in self.signs]
        found = {x: s for x in unsigned if (s := self.at_once(positive(x.poly)) or self.at_once(positive(-x.poly)))}
        self.signs |= found
        return list(found.values())

    def restate(self, fact: Step) -> Step:
        return self.algebra.canonical(fact.conclusion.poly).carry(fact)

    def tightened(self, fact: Step) -> Step:
        """Round an inequality between integers to the strongest that it implies."""
        f = fact.conclusion
        varying = Poly({m: c for m, c in f.poly.terms.items() if m is not UNIT})
        if f.op not in ("positive", "nonnegative") or not varying or not evidently_integer(varying):
            return fact
        step_size = abs(next(iter(varying.terms.values())))
        for c in varying.terms.values():
            step_size = step_size.gcd(c)
        least = -f.poly.terms.get(UNIT, fmpq(0)) / step_size
        if f.op == "nonnegative" and least.q == 1:
            return fact
        rounded = varying / step_size - (int(least.floor()) + 1)
        return laws.rounded_up(steps.integral(rounded), steps.combine(positive(rounded + 1), (1 / step_size, fact)))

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

    def plausible(self, *goals: Formula) -> bool:
        """Whether no sample point breaks any of the goals."""
        return not any(self.points(*polys_in(goal)).breaks(goal).any() for goal in goals)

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
