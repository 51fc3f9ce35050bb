"""Settle goals about error curves: draft a proof, and have the engine meet its needs."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from prover.kernel.formulas import SIGNS, Formula, positive
from prover.kernel.polys import ONE
from prover.kernel.replay import steps_in_order
from prover.kernel.rules import Step
from prover.search import engine, steps
from prover.search.bounds import drafts
from prover.search.bounds.clashes import against
from prover.search.bounds.drafts import Drafts
from prover.search.bounds.knowledge import Knowledge, outline
from prover.search.bounds.reduction import prove
from prover.search.bounds.shapes import error_terms
from prover.search.engine import Budget, Stuck
from prover.theory import curves
from prover.theory.goals import Goal

MAX_DRAFTS = 300
STEPS_AT_FIRST, STEPS_FOR_A_NEED, STEPS_FOR_ALL = 60, 800, 4_000
STEPS_FOR_A_PROBE, STEPS_FOR_ALL_PROBES = 100, 1_000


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
            self._proofs[f] = None if drafts.is_absurd(f) else self._search(f)
        return self._proofs[f]

    def _search(self, f: Formula) -> Step | None:
        """Most needs are either easy or false."""
        budgets = [Budget(STEPS_AT_FIRST), Budget(STEPS_AT_FIRST), Budget(self._each)]
        found = engine.prove(self.known, f, budgets[0])
        if isinstance(found, Stuck) and not engine.refute([step.conclusion for step in self.known], f, budgets[1]):
            found = engine.prove(self.known, f, budgets[2])
        self._left -= 2 * STEPS_AT_FIRST + self._each - sum(budget.steps for budget in budgets)
        self.unmet += [f] * isinstance(found, Stuck)
        return found if isinstance(found, Step) else None


def knowledge(hypotheses: Sequence[Formula]) -> Knowledge:
    return Knowledge(tuple(steps.assume(f) for f in hypotheses if curves.occur_in(f)))


def _bounds_used(proof: Step, goal: Goal) -> list[Formula]:
    assumed = {step.conclusion for step in steps_in_order(proof) if step.rule == "assume"}
    return [f for f in goal.hypotheses if f in assumed and curves.occur_in(f)]


def find_proof(goal: Goal, briefly: bool = False) -> Step | Stuck:
    finisher = Finisher(goal.given, in_all=STEPS_FOR_ALL_PROBES if briefly else STEPS_FOR_ALL)
    if goal.statement in goal.given:
        return steps.assume(goal.statement)

    def proof_from(facts: Sequence[Formula]) -> Step | None:
        return finisher.first(knowledge(facts).opened(lambda known: prove(known, goal.statement)))

    if proof := proof_from(goal.given):
        # Two parts of a proof may have taken different bounds where one would serve both.
        for spare in _bounds_used(proof, goal):
            if len(used := _bounds_used(proof, goal)) > len({e.name for e in curves.errors_in(goal.statement)}):
                proof = proof_from([*(f for f in used if f is not spare), *goal.laws]) or proof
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

    return finisher.first(chain.from_iterable(attempts(f) for f in goal.hypotheses if not _is_met_by_zero(f)))


def _is_met_by_zero(fact: Formula) -> bool:
    """An upper bound on the error, stated where it is positive. It can only clash with a fact that is tried itself."""
    return all(
        list(errors.values()) == [-ONE] and positive(rate.says.poly + next(iter(errors)).poly) in rate.guards
        for rate in outline([fact]).rates
        for errors in [error_terms(rate.says.poly)]
    )
