"""A checked file's statements as plain records, which can leave the worker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from prover.findings import Diagnostic, Result
from prover.meaning.model import Node, Program
from prover.meaning.statements import about_curves
from prover.syntax.formulas import Holds
from prover.syntax.printer import text
from prover.workspace.context import extents
from prover.workspace.parts import place_of
from prover.workspace.project import Project
from prover.workspace.records import GraphNode, Mode, Place, Samples
from prover.workspace.written import Written

if TYPE_CHECKING:
    from prover.workspace.checking import Checking


class Outliner:
    def __init__(self, program: Program, project: Project, checking: "Checking", found: Sequence[Diagnostic]) -> None:
        self._program, self._project, self._checking = program, project, checking
        self._written = Written(program)
        own = (node for node in program.nodes if node.file == program.file and node.kind not in ("let", "some"))
        self._own = sorted(own, key=lambda node: node.kind == "claim")  # a claim answers for a line that it shares
        by_line = {node.span.line: node for node in self._own}
        self._problems: dict[Node | None, list[Diagnostic]] = defaultdict(list)
        for diagnostic in found:
            self._problems[by_line.get(diagnostic.span.line)].append(diagnostic)

    def statements(self, mode: Mode) -> list[GraphNode]:
        """The file's own or the chosen ones, and all that they lead to. A `let` counts only if a proof took it."""
        chosen = (node for node in self._program.nodes if mode.asks_about(self._place(node)))
        wanted = set(waiting := list(chosen if mode.chosen else self._own))
        while waiting:
            node = waiting.pop()
            for premise in (*(use.node for use in node.uses), *self._used(node)):
                if premise not in wanted:
                    wanted.add(premise)
                    waiting.append(premise)
        nodes = (node for node in self._program.nodes if node in wanted)
        return [each for node in nodes for each in self._with_steps(node, mode)]

    def _with_steps(self, node: Node, mode: Mode) -> Iterator[GraphNode]:
        statement = self._statement(node, mode.tells_proof(self._place(node)))
        places: list[Place] = []
        for step in self._checking.report(node).steps:
            taken = sum(place.step.startswith(step.name) for place in places)
            label = f"{step.name}-{taken + 1}" if taken else step.name
            places.append(statement.place._replace(kind="step", step=label))
            name = f"{statement.name or node.span.line}/{label}"
            result = Result(node.span, name, "proved", step.says)
            yield GraphNode(
                place=places[-1], span=node.span, name=name, text=step.says, result=result, proof=step.proof
            )
        yield msgspec.structs.replace(statement, used=(*statement.used, *places))

    def _statement(self, node: Node, proofs: bool) -> GraphNode:
        own = node.file == self._program.file
        findings, checker = self._checking.findings(node), self._checking.searching
        on_its_line = (found for found in findings.diagnostics if found.span.line == node.span.line)
        setting = {key: text(value) for key, value in node.setting.fields.items()} if node.setting else {}
        return GraphNode(
            place=self._place(node),
            span=node.span,
            name=node.name if own or not node.name else node.name.rpartition(".")[2],
            text=node.text,
            result=next(iter(findings.results), None),
            problems=tuple(self._problems.get(node, on_its_line) if own else findings.diagnostics),
            listed=tuple((use.span, self._place(use.node)) for use in node.uses),
            used=tuple(map(self._place, self._used(node))),
            details=node.details,
            setting=setting | self._written.target(node) if proofs else setting,
            meaning=tuple(checker.meaning(node)) if proofs and checker else (),
            latex=self._written.formula(node) if proofs else "",
            declared=self._written.declared(node, self._used(node)) if proofs else (),
            samples=self._samples(node) if proofs and node.network else None,
            extents=tuple(extents(node, self._used(node))) if proofs else (),
            proof=self._checking.report(node).proof,
        )

    def _samples(self, node: Node) -> Samples | None:
        from prover.networks.relu.upper import CONSTRUCTION
        from prover.workspace.sampling import samples

        built = any(
            result.accepted and CONSTRUCTION in result.trusts for result in self._checking.findings(node).results
        )
        # A line that follows from an earlier bound is accepted whatever its own network is.
        inherited = any(about_curves(premise.formula) for premise in self._used(node))
        return samples(node, self._program) if built and not inherited else None

    def _used(self, node: Node) -> tuple[Node, ...]:
        if node.kind == "assume" and isinstance(node.formula, Holds) and not node.broken:
            return (self._program.conditions[node.formula.condition],)
        return tuple(self._program.nodes[place] for place in self._checking.report(node).used)

    def _place(self, node: Node) -> Place:
        return place_of(node, self._project)
