"""The search as the rest of the checker sees it: prove a goal, refute it, or say what was left."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from prover.kernel import functions as fn
from prover.kernel.errors import TooLarge
from prover.kernel.formulas import (
    FALSE,
    LIMITS,
    QUANTIFIERS,
    SIGNS,
    TRUE,
    Formula,
    both,
    forall,
    implies,
    instance,
    negation,
    nonnegative,
    positive,
)
from prover.kernel.polys import ONE, Atom, Poly
from prover.kernel.replay import Model
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.budget import Budget, Exhausted
from prover.search.closing import close
from prover.search.context import Context, Engine
from prover.search.guide import Guide
from prover.search.models import Hunt
from prover.search.points import Judge
from prover.search.scheduler import Move, Search, Tactic
from prover.search.tactics.integers import by_induction
from prover.search.tactics.table import TACTICS
from prover.search.thresholds import guesses

__all__ = [
    "Budget",
    "Prover",
    "Stuck",
    "contradiction",
    "decide",
    "explicit_threshold",
    "find_model",
    "prove",
    "refute",
]

FIRST_STEPS, SECOND_STEPS = 25, 700
CLOSED_FORMULA_STEPS = 400
CONTRADICTION_STEPS = 300
THRESHOLD_STEPS = 1000
LIMIT_PARAMETER_TRIES = 8

Counterexample = tuple[Model, Step]


@dataclass(frozen=True)
class Stuck:
    goal: Formula


def _engine(budget: Budget, known: Sequence[Step] = ()) -> Engine:
    reserved = frozenset().union(*(step.conclusion.free for step in known))
    return Engine(budget, close, lambda context, goal, count: Search(TACTICS, context, goal).run(count), reserved)


def _conjuncts(f: Formula) -> list[Formula]:
    return _leaves(f.parts) if f.op == "and" else [f]


def _leaves(formulas: Sequence[Formula]) -> list[Formula]:
    return [leaf for f in formulas for leaf in _conjuncts(f)]


class _Proving:
    """A search for a proof that can be paused."""

    def __init__(self, known: Sequence[Step], goal: Formula, budget: Budget, induction: Atom | None) -> None:
        moving = {part.bound for part in _conjuncts(goal) if part.op in LIMITS}
        self.known = tuple(step for step in known if moving.isdisjoint(step.conclusion.free))
        self._goal, self.engine, self._tactics = goal, _engine(budget, known), TACTICS
        if induction:
            hinted = Tactic(-5, lambda context, f: self._hinted(context, f, induction))
            self._tactics = TACTICS | {op: [hinted, *TACTICS[op]] for op in ("positive", "nonnegative", "zero")}

    @staticmethod
    def _hinted(context: Context, goal: Formula, n: Atom) -> Iterator[Move]:
        return by_induction(context, goal, n, -1) if n in goal.free and not context.history else iter(())

    @cached_property
    def context(self) -> Context:
        return Context(self.engine, self.known)

    @cached_property
    def _search(self) -> Search:
        return Search(self._tactics, self.context, self._goal)

    def run(self, count: float) -> Step | None:
        with suppress(Exhausted, TooLarge), np.errstate(all="ignore"):
            return self._search.run(count)
        return None

    def settled(self) -> int:
        """How many conjuncts of the goal have been proved."""
        proved = self.context.proved if "context" in vars(self) else {}
        return next((i for i, part in enumerate(_conjuncts(self._goal)) if part not in proved), 0)

    def stuck(self) -> Stuck:
        return Stuck(_conjuncts(self._goal)[self.settled()])


def prove(
    known: Sequence[Step], goal: Formula, budget: Budget | None = None, induction: Atom | None = None
) -> Step | Stuck:
    budget = budget or Budget()
    proving = _Proving(known, goal, budget, induction)
    return proving.run(budget.steps) or proving.stuck()


class Prover:
    """Proves several goals from the same facts, and takes the facts in again only after a failure."""

    def __init__(self, known: Sequence[Step]) -> None:
        self._known = known
        self._contexts: dict[tuple[Step, ...], Context] = {}

    def prove(self, goal: Formula, budget: Budget) -> Step | None:
        proving = _Proving(self._known, goal, budget, None)
        if context := self._contexts.pop(proving.known, None):
            proving.context, context.engine.budget = context, budget
        if proof := proving.run(budget.steps):
            self._contexts[proving.known] = proving.context
        return proof


class _Modelling:
    """A search for a model of some formulas. Each list of targets is one way to meet them."""

    def __init__(self, formulas: Sequence[Formula], ways: list[list[Formula]], budget: Budget) -> None:
        self._formulas, self._ways, self._budget = formulas, ways, budget
        self._closed = Context(_engine(budget), [])

    def run(self, thorough: bool, first_within: Sequence[Formula] = ()) -> Counterexample | None:
        with suppress(Exhausted, TooLarge), np.errstate(all="ignore"):
            for way in self._ways:
                judge = self.judge([*first_within, *way])
                hunt, by_floats = Hunt(judge, self._formulas), all(f.op not in (*LIMITS, "not") for f in way)
                found = (
                    hunt.thoroughly()
                    if thorough and by_floats
                    else hunt.quickly(LIMIT_PARAMETER_TRIES if thorough else 3)
                )
                for recipe in islice(found, 3):
                    model = _model(judge.values(judge.simplest(recipe) if by_floats else recipe))
                    if proof := self._proof(model.satisfies(self._formulas)):
                        return model, proof
        return None

    def judge(self, formulas: Sequence[Formula]) -> Judge:
        return Judge(formulas, self._budget, self._simplified, self._holds)

    def _simplified(self, p: Poly) -> Poly:
        return self._closed.algebra.tidy(p).new

    def _holds(self, f: Formula, values: Mapping[Atom, Poly]) -> bool:
        model = _model(values)
        closed = instance(f, model.values, model.functions)
        return bool(self._closed.at_once(closed) if f.op in SIGNS else self._proof(closed))

    def _proof(self, f: Formula) -> Step | None:
        return self._closed.at_once(f) or Search(TACTICS, self._closed, f).run(CLOSED_FORMULA_STEPS)


def _model(values: Mapping[Atom, Poly]) -> Model:
    """A call stands for a constant function."""
    calls = {
        a.name: (tuple(fn.variable(f"#{i}") for i in range(len(a.args))), v)
        for a, v in values.items()
        if a.op == "call"
    }
    return Model({x: value for x, value in values.items() if x.op == "variable"}, calls)


def _refuting(hypotheses: Sequence[Formula], goal: Formula, budget: Budget, settled: int = 0) -> _Modelling:
    """Break the last conjunct that can be broken, and keep those before it: they say that it is defined."""
    given, parts = _leaves(hypotheses), _conjuncts(goal)
    ways = [[*given, *parts[:i], negation(parts[i])] for i in reversed(range(settled, len(parts)))]
    return _Modelling([*hypotheses, negation(goal)], ways, budget)


def refute(hypotheses: Sequence[Formula], goal: Formula, budget: Budget | None = None) -> Counterexample | None:
    modelling = _refuting(hypotheses, goal, budget or Budget())
    return modelling.run(thorough=False) or modelling.run(thorough=True)


def find_model(formulas: Sequence[Formula], budget: Budget | None = None) -> Counterexample | None:
    way = sorted(_leaves(formulas), key=lambda f: len(f.free)) or [TRUE]
    modelling = _Modelling(formulas, [way], budget or Budget())
    return modelling.run(thorough=False) or modelling.run(thorough=True)


def decide(
    hypotheses: Sequence[Formula], goal: Formula, induction: Atom | None = None, budget: Budget | None = None
) -> Step | Counterexample | Stuck:
    """Alternate between the two searches, cheapest first."""
    budget = budget or Budget()
    proving = _Proving([steps.assume(h) for h in hypotheses], goal, budget, induction)
    with np.errstate(all="ignore"):
        plausible = Guide(_leaves(hypotheses)).plausible(goal)
    if plausible and (proof := proving.run(FIRST_STEPS)):
        return proof
    refuting = _refuting(hypotheses, goal, Budget(budget.steps / 2), proving.settled())
    asymptotic = any(part.op in LIMITS for part in _conjuncts(goal))
    if asymptotic and (proof := proving.run(SECOND_STEPS)):
        return proof
    # The case of the parameters in which the proof of a limit stopped is the likeliest to refute it.
    stopped = [f for f in proving.engine.cases[-1].constraints() if f.op in SIGNS] if proving.engine.cases else []
    return (
        refuting.run(False, stopped)
        or proving.run(SECOND_STEPS)
        or refuting.run(thorough=True)
        or proving.run(budget.steps)
        or proving.stuck()
    )


def contradiction(hypotheses: Sequence[Formula]) -> Step | None:
    """A proof of FALSE. It is looked for only when no sample point meets the hypotheses with room to spare."""
    facts = _leaves(hypotheses)
    with np.errstate(all="ignore"):
        points = Guide(facts).points()
        roomy = [points.meets(positive(f.poly) if f.op == "nonnegative" else f) for f in facts]
        if all(f.op not in ("zero", *QUANTIFIERS) for f in facts) and np.all(roomy, axis=0).any():
            return None
    proving = _Proving([steps.assume(h) for h in hypotheses], FALSE, Budget(CONTRADICTION_STEPS), None)
    return proving.run(CONTRADICTION_STEPS)


def explicit_threshold(known: Sequence[Step], goal: Formula) -> tuple[Poly, Step] | None:
    """A number t, and a proof that the limit's formula holds for every x >= t, or for every 0 < x <= t."""
    x, upward, budget = goal.bound, goal.op == "at_infinity", Budget()
    judge = _Modelling([], [], budget).judge([negation(goal.body)])
    with suppress(Exhausted), np.errstate(all="ignore"):
        for n in guesses(lambda n: (upward or n > 0) and not judge.accepts({x: ONE * n if upward else ONE / n})):
            t = ONE * n if upward else ONE / n
            beyond = nonnegative(x.poly - t) if upward else both(positive(x.poly), nonnegative(t - x.poly))
            proof = prove(known, forall(x, implies(beyond, goal.body)), Budget(THRESHOLD_STEPS))
            if isinstance(proof, Step):
                return t, proof
    return None
