"""Taking a text in the claim language through the checker, one statement at a time."""

import posixpath
from typing import TYPE_CHECKING

from prover.findings import Diagnostic, Findings, Span
from prover.graph.imports import CannotImport, Source
from prover.graph.model import Node, Program
from prover.graph.resolve import resolve
from prover.syntax.parser import parse
from prover.workspace import certificates
from prover.workspace.outline import Outliner
from prover.workspace.paths import absolute
from prover.workspace.records import Mode

if TYPE_CHECKING:
    from prover.verdicts.checker import Checker, Outcome
    from prover.workspace.pipeline import FileCheck


def prove(text: str, mode: Mode, file: "FileCheck") -> Findings:
    program = _resolved(text, file)
    diagnostics = list(program.diagnostics)
    outcomes: dict[Node, Outcome] = {}
    checker = None
    try:
        checker = None if mode.read_only else _checker(program, mode, file)
    except certificates.Unusable as error:
        advice = "write it with `prover check --certificates DIR`"
        diagnostics.append(Diagnostic(Span(1, 1, 1, 1), "bad-certificate", str(error), advice))

    if checker:
        for node in checker.pending:
            reason = file.begin_step()
            outcomes[node] = checker.abandon(node, reason) if reason else checker.check(node)
        file.end_steps()
        if mode.write_certificates:
            certificates.write(mode.write_certificates, file.task, checker.certificates())

    own = [outcome for node, outcome in outcomes.items() if node.file == program.file]
    results = sorted((outcome.result for outcome in own if outcome.result), key=lambda result: result.span)
    diagnostics += (found for outcome in own for found in outcome.diagnostics)
    diagnostics.sort(key=lambda found: found.span)
    if mode.outline:
        outliner = Outliner(program, file.task.project, outcomes, diagnostics, checker if mode.proofs else None)
        file.outline += outliner.statements()
    return Findings(tuple(results), tuple(diagnostics))


def _resolved(text: str, file: "FileCheck") -> Program:
    project = file.task.project

    def load(importer: str, written: str) -> Source:
        path = absolute(posixpath.join(project.root, posixpath.dirname(importer), written))
        if (imported := file.read(path)) is None:
            raise CannotImport(file.refusal(path) or "there is no such file, or it cannot be read as text")
        return Source(project.name_of(path), imported)

    return resolve(parse(text), project.name_of(file.task.path), load)


def _checker(program: Program, mode: Mode, file: "FileCheck") -> "Checker":
    from prover.verdicts.checker import Checker

    if mode.replay_certificates:
        return Checker(program, certificates=certificates.read(mode.replay_certificates, file.task))
    return Checker(program)
