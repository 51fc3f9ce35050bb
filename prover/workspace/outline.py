"""A checked file's statements as plain records, which can leave the worker."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from prover.findings import Diagnostic
from prover.graph.imports import LIBRARY
from prover.graph.model import Node, Program
from prover.syntax.latex import latex
from prover.syntax.printer import text
from prover.workspace.paths import library_folder
from prover.workspace.project import Project
from prover.workspace.records import Place, Statement

if TYPE_CHECKING:
    from prover.verdicts.checker import Checker, Outcome


class Outliner:
    def __init__(
        self,
        program: Program,
        project: Project,
        outcomes: Mapping[Node, "Outcome"],
        diagnostics: Sequence[Diagnostic],
        proofs: "Checker | None",
    ) -> None:
        self._program, self._project, self._outcomes, self._proofs = program, project, outcomes, proofs
        own = (node for node in program.nodes if node.file == program.file and node.kind != "let")
        self._own = sorted(own, key=lambda node: node.kind == "claim")  # a claim answers for a line that it shares
        by_line = {node.span.line: node for node in self._own}
        self._problems: dict[Node | None, list[Diagnostic]] = defaultdict(list)
        for found in diagnostics:
            self._problems[by_line.get(found.span.line)].append(found)

    def statements(self) -> Iterator[Statement]:
        """The file's own, and all that they lead to. A `let` is of interest only if a proof took it."""
        waiting = list(self._own)
        wanted = set(waiting)
        while waiting:
            node = waiting.pop()
            new = {*(use.node for use in node.uses), *self._used(node)} - wanted
            wanted |= new
            waiting += new
        return (self._statement(node) for node in self._program.nodes if node in wanted)

    def _statement(self, node: Node) -> Statement:
        own = node.file == self._program.file
        outcome = self._outcomes.get(node)
        problems = self._problems.get(node, ()) if own else outcome.diagnostics if outcome else ()
        return Statement(
            place=self._place(node),
            span=node.span,
            name=node.name if own or not node.name else node.name.rpartition(".")[2],
            text=node.text,
            result=outcome.result if outcome else None,
            problems=tuple(problems),
            listed=tuple((use.span, self._place(use.node)) for use in node.uses),
            used=tuple(map(self._place, self._used(node))),
            details=node.details,
            setting={field: text(value) for field, value in node.setting.fields.items()} if node.setting else {},
            latex=latex(node.formula) if self._proofs and node.formula and not node.broken else "",
            proof=tuple(self._proofs.proof(node)) if self._proofs and outcome and outcome.result else (),
        )

    def _used(self, node: Node) -> tuple[Node, ...]:
        outcome = self._outcomes.get(node)
        return outcome.used if outcome and outcome.result and outcome.result.accepted else ()

    def _place(self, node: Node) -> Place:
        if (module := node.file.removeprefix(LIBRARY)) != node.file:
            path = f"{library_folder()}/{module}.claim"
        else:
            path = f"{self._project.root.rstrip('/')}/{node.file}"
        return Place(path, node.span.line, node.kind)
