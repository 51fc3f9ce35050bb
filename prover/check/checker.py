"""Check the statements of a program by searching, and keep what is to be said of each."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from prover.check import reporting
from prover.check.answers import Answer, Objected, Objection
from prover.check.judging import Judge
from prover.check.memory import Journal, Memory
from prover.check.narrowing import Narrowing
from prover.explain.meanings import in_words
from prover.findings import Diagnostic, Findings, ProofStyle, merged
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.ledger import Entry
from prover.kernel.replay import Model
from prover.meaning.model import Cause, Node, Program
from prover.meaning.statements import Malformed
from prover.networks.theorems import Lemma
from prover.search.curves.goals import Goal
from prover.search.premises.oracle import Aim, Found, search
from prover.verdicts.book import Book, node_of
from prover.verdicts.certificates import VERSION, Digests, shown_above, written
from prover.verdicts.checker import Outcome, Verdicts
from prover.verdicts.evidence import Evidence, Witness


@dataclass(frozen=True, slots=True)
class _Record:
    findings: Findings
    fallen: Cause | None
    used: tuple[Node, ...]
    steps: tuple[Lemma, ...]
    answer: Answer | None  # kept only if proofs are wanted, since it takes most of the memory


class _WatchedBook(Book):
    """Tells of each line that is looked up, before it answers."""

    def __init__(self, program: Program, watch: Callable[[Node], None]) -> None:
        super().__init__(program)
        self._watch = watch

    def entry(self, key: Hashable) -> Entry | None:
        self._watch(node_of(key))
        return super().entry(key)


class Checker:
    def __init__(
        self, program: Program, figures: bool = True, proofs: bool = True, memory: Memory | None = None
    ) -> None:
        """Without `figures` it skips those of a success. Without `proofs` it gives no proof and no certificate."""
        self._program, self._figures, self._proofs = program, figures, proofs
        self._memory = memory
        self._on_unchecked: Callable[[Node], None] = lambda _node: None
        self._verdicts = Verdicts(program, self._propose, self._keep, _WatchedBook(program, self._watch))
        self._narrowing = Narrowing(program, self._verdicts.book.hypotheses)
        self._judge = Judge(self._verdicts.book, self._oracle, self._fallen, self._narrowing)
        self._answers: dict[Node, Answer] = {}
        self._records: dict[Node, _Record] = {}
        self.pending = self._verdicts.pending
        lines = defaultdict(list)
        for node in (node for node in program.nodes if node.kind in ("show", "claim")):
            lines[node.file].append(node)
        self._unseen = {file: deque(_one_for_each_level(its)) for file, its in lines.items()}
        self._entries: dict[Node, dict[str, Any] | None] = {}

    def leave_order_to(self, on_unchecked: Callable[[Node], None]) -> None:
        """For a caller that skips lines. It is told of a `show` at the moment when another line looks for it."""
        self._on_unchecked = on_unchecked
        self._verdicts.skip_unused_imports()

    def declarations(self) -> list[Diagnostic]:
        """The faults of the lines that have no verdict."""
        return self._narrowing.diagnostics()

    @property
    def withholds_hypotheses(self) -> bool:
        return bool(self._narrowing.causes)

    def share(self, journal: Journal | None, *, always: bool = False) -> None:
        """Exchange what is found with other processes. Unless `always`, only if it is to be remembered anyway."""
        self._memory = self._memory or (Memory({}) if always else None)
        if self._memory:
            self._memory.journal = journal

    def take_over(self, journal: Journal) -> None:
        if self._memory:
            self._memory.asked.update(journal.news())

    def check(self, node: Node) -> Findings:
        self._verdicts.reach(node)
        return self._records[node].findings

    def abandon(self, node: Node, reason: str) -> Findings:
        self._verdicts.give_up(node)
        self._answers[node] = Answer(objections=(Objection("unproved", reason, "prove it in smaller steps"),))
        self._keep(node, Outcome())
        return self.check(node)

    def used(self, node: Node) -> tuple[Node, ...]:
        return self._records[node].used if node in self._records else ()

    def meaning(self, node: Node) -> list[str]:
        try:
            return [] if node.broken else in_words(node, self._verdicts.book, whole=True)
        except (Malformed, Rejected, TooLarge, RecursionError):
            return []

    def proof(self, node: Node, style: ProofStyle = "full") -> list[str]:
        from prover.explain.narration import narrate
        from prover.explain.prose import in_prose

        self.check(node)
        answer = self._records[node].answer
        if not (answer and answer.goals and answer.evidence):
            return []
        if style == "full":
            return narrate(answer.goals, answer.evidence)
        return in_prose(answer.goals, answer.evidence, answer.premises, style)

    def steps(self, node: Node) -> tuple[Lemma, ...]:
        """The named steps of the theorems that its proof used."""
        return self._records[node].steps if node in self._records else ()

    def proof_of_step(self, step: Lemma, style: ProofStyle = "full") -> list[str]:
        from prover.explain.narration import narrate_lemma
        from prover.explain.prose import lemma_in_prose

        found = self._oracle(step, "prove")
        return narrate_lemma(step, found) if style == "full" else lemma_in_prose(step, found, style)

    def certificates(self) -> dict[str, Any]:
        return {"version": VERSION, "entries": list(self.certificate_entries().values())}

    def certificate_entries(self) -> dict[Node, dict[str, Any]]:
        self._entries |= {node: self._entry(node) for node in self._records if node not in self._entries}
        return {node: entry for node, entry in self._entries.items() if entry}

    @cached_property
    def _digests(self) -> Digests:
        return Digests(self._program)

    def _entry(self, node: Node) -> dict[str, Any] | None:
        findings, answer = self._records[node].findings, self._records[node].answer
        result, errors = findings.results[0], [found for found in findings.diagnostics if found.severity == "error"]
        if answer and answer.evidence:
            table = written(_in_order(answer.evidence), self._digests)
            above = {"above": shown_above(node)} if answer.evidence.refutes else {}
            return {**self._digests.key(node), **above, "meaning": result.meaning, "evidence": table}
        if result.verdict == "flagged" and errors and not node.broken:
            return {**self._digests.key(node), "rejected": errors[0].rule}
        return None

    def _oracle(self, goal: Goal | Lemma, aim: Aim) -> Found:
        return self._memory.answer(search, goal, aim) if self._memory else search(goal, aim)

    def _watch(self, node: Node) -> None:
        if node.kind == "show" and node not in self._records:
            self._on_unchecked(node)

    def _look_at_hypotheses_above(self, node: Node) -> None:
        """In the groups in which a check from the top meets them, so that a contradiction has the same culprits."""
        unseen = self._unseen[node.file]
        while unseen and _level(unseen[0]) < _level(node):
            with suppress(Objected, TooLarge, RecursionError, Malformed, Rejected):
                self._judge.background.require_consistent(unseen.popleft())

    def _fallen(self, node: Node) -> Cause | None:
        return self._records[node].fallen if node in self._records else None

    def _propose(self, node: Node) -> Evidence | None:
        try:
            with self._memory.working_for(node.file) if self._memory else nullcontext():
                self._look_at_hypotheses_above(node)
                answer = self._judge.answer(node, self._verdicts.own_steps.get(node, []))
        except (TooLarge, RecursionError) as excess:
            answer = Answer(objections=(reporting.too_large(excess),))
        except (Malformed, Rejected) as fault:
            answer = Answer(objections=(Objection("malformed-bound", str(fault)),))
        self._answers[node] = answer
        return answer.evidence

    def _keep(self, node: Node, outcome: Outcome) -> None:
        answer = reporting.broken(node, node.broken) if node.broken else self._answers.pop(node)
        if outcome.fault:
            answer = reporting.rejected(node, answer, outcome.fault)
        advise = node.file == self._program.file and (self._figures or not outcome.entry)
        findings = reporting.report(node, answer, outcome, self._verdicts.book, advise)
        inherited = next((objection.cause for objection in answer.objections if objection.cause), None)
        errors = [found for found in findings.diagnostics if found.severity == "error"]
        fallen = (
            None
            if outcome.entry
            else node.broken or inherited or Cause(node.file, node.span, errors[0].rule, errors[0].message, node.name)
        )
        used = reporting.sources(answer) if outcome.entry else ()
        steps = dict.fromkeys(step for p in answer.premises if p.theorem and outcome.entry for step in p.theorem.lemmas)
        self._records[node] = _Record(findings, fallen, used, tuple(steps), answer if self._proofs else None)


def _in_order(evidence: Evidence) -> Evidence:
    """A model lists its names in the order of some set, which differs from one process to the next."""
    if not evidence.witness:
        return evidence
    model, proof = evidence.witness
    values = dict(sorted(model.values.items(), key=lambda item: item[0].name))
    return evidence._replace(witness=Witness(Model(values, dict(sorted(model.functions.items()))), proof))


def _level(node: Node) -> int:
    """How many hypotheses are in force outside its block."""
    return (node.scope.block.parent or node.scope).hypothesis_count


def _one_for_each_level(lines: list[Node]) -> list[Node]:
    """For each number of top-level hypotheses that some line has, such a line, taken out of its block."""
    by_level = {_level(node): node for node in lines if not node.broken}
    return [replace(node, scope=node.scope.block.parent or node.scope) for _, node in sorted(by_level.items())]


def check_program(program: Program, figures: bool = True) -> Findings:
    checker = Checker(program, figures)
    before = Findings(diagnostics=(*program.diagnostics, *checker.declarations()))
    return merged([before, *map(checker.check, checker.pending)])
