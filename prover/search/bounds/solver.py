"""Settle goals about error curves: draft a proof, and have the engine meet its needs."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from prover.kernel.formulas import SIGNS, Formula
from prover.kernel.rules import Step
from prover.search import engine, steps
from prover.search.bounds import drafts
from prover.search.bounds.clashes import against
from prover.search.bounds.drafts import Drafts
from prover.search.bounds.knowledge import Knowledge
from prover.search.bounds.reduction import prove
from prover.search.engine import Budget, Stuck
from prover.theory import curves
from prover.theory.goals import Goal

MAX_DRAFTS = 300
STEPS_FOR_A_NEED, STEPS_FOR_ALL = 1_000, 8_000
STEPS_FOR_A_PROBE, STEPS_FOR_ALL_PROBES = 120, 1_500


class Finisher:
    """Meets the needs of drafts from some hypotheses, under one budget, and tries no need twice."""

    def __init__(
        self, hypotheses: Iterable[Formula], each: int = STEPS_FOR_A_NEED, in_all: int = STEPS_FOR_ALL
    ) -> None:
        self.known = [steps.assume(f) for f in hypotheses if not curves.occur_in(f)]
        self.unmet: list[Formula] = []
        self._each, self._left = each, float(in_all)
        self._proofs: dict[Formula, Step | None] = {step.conclusion: step for step in self.known}

    def first(self, attempts: Drafts) -> Step | None:
        for draft in islice(attempts, MAX_DRAFTS):
            wanted = sorted(drafts.needs(draft), key=lambda f: (f not in self._proofs, f.op not in SIGNS))
            if all(map(self._meet, wanted)):
                return drafts.fill(draft, self._proofs.get)
            if self._left <= 0:
                break
        return None

    def _meet(self, f: Formula) -> Step | None:
        if f not in self._proofs:
            found: Step | Stuck = Stuck(f)
            if f.op not in SIGNS or f.poly.value is None or f.op == "nonzero":
                found = engine.prove(self.known, f, budget := Budget(self._each))
                self._left -= self._each - budget.steps
            self._proofs[f] = found if isinstance(found, Step) else None
            self.unmet += [f] * isinstance(found, Stuck)
        return self._proofs[f]


def knowledge(hypotheses: Sequence[Formula]) -> Knowledge:
    return Knowledge(tuple(steps.assume(f) for f in hypotheses if curves.occur_in(f)))


def find_proof(goal: Goal, briefly: bool = False) -> Step | Stuck:
    finisher = Finisher(goal.given, in_all=STEPS_FOR_ALL_PROBES if briefly else STEPS_FOR_ALL)
    if goal.statement in goal.given:
        return steps.assume(goal.statement)
    if proof := finisher.first(knowledge(goal.given).opened(lambda known: prove(known, goal.statement))):
        return proof
    if finisher.unmet:
        return Stuck(finisher.unmet[0])
    return engine.prove([steps.assume(f) for f in goal.given], goal.statement, Budget(STEPS_FOR_A_NEED))


def find_contradiction(goal: Goal) -> Step | None:
    """Try each premise about the curves against the others: in the limit, at the ends of its range, and anywhere."""
    finisher = Finisher(goal.given, STEPS_FOR_A_PROBE, STEPS_FOR_ALL_PROBES)

    def attempts(fact: Formula) -> Drafts:
        others = knowledge([f for f in goal.given if f is not fact])
        return others.opened(lambda known: against(known, steps.assume(fact)))

    return finisher.first(chain.from_iterable(attempts(f) for f in goal.hypotheses if curves.occur_in(f)))
