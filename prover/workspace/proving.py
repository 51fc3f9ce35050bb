"""Taking a text in the claim language through the checker, one statement at a time."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from prover.findings import Diagnostic, Findings, ProofStyle, Span, merged
from prover.meaning.imports import CannotImport, Source
from prover.meaning.model import Node, Program
from prover.meaning.resolve import resolve
from prover.syntax.parser import parse
from prover.syntax.statements import Document
from prover.workspace import certificates
from prover.workspace.checking import Checking
from prover.workspace.parts import place_of
from prover.workspace.paths import absolute
from prover.workspace.records import Mode

if TYPE_CHECKING:
    from prover.check.checker import Checker
    from prover.verdicts.certificates import Replay
    from prover.workspace.pipeline import FileCheck

SEARCHED_AGAIN = Diagnostic(
    Span(1, 1, 1, 1),
    "certificate",
    "these certificates are too old to be replayed: each line was proved afresh by a search, "
    "so this does not show that the file is unchanged since they were written",
    "write them again with `prover check --certificates DIR`",
    "warning",
)


def prove(text: str, mode: Mode, file: "FileCheck", breaks: Collection[int] = ()) -> Findings:
    document, project = _parsed(text), file.task.project
    program, imported = _resolved(document, file, breaks)
    diagnostics = list(program.diagnostics)
    try:
        checker = None if mode.read_only else _checker(program, mode, file)
    except certificates.Unusable as error:
        checker, advice = None, "write it with `prover check --certificates DIR`"
        diagnostics.append(Diagnostic(Span(1, 1, 1, 1), "certificate", str(error), advice))

    def style(node: Node) -> ProofStyle | None:
        return mode.proof_style if mode.proofs and mode.asks_about(place_of(node, project)) else None

    checking = Checking(program, checker, file, style)
    if (searching := checking.searching) and checking.begin_declarations():
        diagnostics += searching.declarations()
    diagnostics += [SEARCHED_AGAIN] * bool(searching and mode.replay_certificates)
    pending = [node for node in checking.parts.number if not mode.chosen or mode.asks_about(place_of(node, project))]
    with _reusing(document, program, checking, mode, file, (program.file, sorted(breaks), imported)):
        if not mode.chosen:
            checking.check_all()
        found = merged([Findings(diagnostics=tuple(diagnostics)), *map(checking.findings, pending)])
        file.end_steps()
    if found.diagnostics and (mode.figures or mode.outline):
        from prover.check.suggestions import with_suggestions

        found = with_suggestions(text, found, lambda draft: _resolved(parse(draft), file, ())[0])
    if mode.meanings and not searching:
        found = _with_meanings(found, program, pending)

    if searching and mode.write_certificates:
        certificates.write(mode.write_certificates, file.task, checking.certificates(), found)
    if mode.outline:
        from prover.workspace.outline import Outliner

        file.outline += Outliner(program, project, checking, found.diagnostics).statements(mode)
        file.end_steps()
    return found


@lru_cache(maxsize=1)  # a question reads a file once to find its statement, and again to answer
def _parsed(text: str) -> Document:
    return parse(text)


def _resolved(document: Document, file: "FileCheck", breaks: Collection[int]) -> tuple[Program, list[Source]]:
    project, imported = file.task.project, []

    def load(importer: str, written: str) -> Source:
        path = absolute(posixpath.join(project.root, posixpath.dirname(importer), written))
        if (text := file.read(path)) is None:
            raise CannotImport(file.refusal(path) or "there is no such file, or it cannot be read as text")
        imported.append(Source(file.real_name(path), text))
        return imported[-1]

    return resolve(document, project.name_of(file.task.path), load, breaks), imported


@contextmanager
def _reusing(
    document: Document, program: Program, checking: Checking, mode: Mode, file: "FileCheck", setting: object
) -> Iterator[None]:
    """Start with the lines that an earlier check accepted and that no edit can bear on, and then keep today's."""
    is_plain = mode is file.task.mode and not mode.has_certificates and not file.task.abandoned
    checker, outcomes = checking.searching, file.outcomes
    if (
        not (is_plain and outcomes.keeps_lines and checker and checking.parts.is_divided)
        or checker.withholds_hypotheses
    ):
        yield
        return
    from prover.workspace.reuse import Reuse

    reuse = Reuse(document, program, checking.parts, setting)
    recalled = reuse.recall(outcomes.lines(mode.figures))
    told = {node for node in recalled if mode.proofs and mode.asks_about(place_of(node, file.task.project))}
    checking.reports |= {node: report for node, report in recalled.items() if node not in told}
    yield
    outcomes.keep_lines(mode.figures, reuse.keep(recalled | checking.reports))


def _with_meanings(found: Findings, program: Program, lines: list[Node]) -> Findings:
    """Only after the verdicts, and from a book of its own, since the wording is not trusted."""
    from prover.explain.meanings import in_words
    from prover.verdicts.book import Book

    book, nodes = Book(program), {(node.span, node.text): node for node in lines}
    results = (
        replace(result, meaning=" ".join(in_words(nodes[result.span, result.statement], book)))
        if result.accepted or result.verdict == "refuted"
        else result
        for result in found.results
    )
    return replace(found, results=tuple(results))


def _is_outdated(stored: dict[str, Any], program: Program) -> bool:
    """Version 1 proves goals that are no longer stated. A later one may do so for a line whose formula has changed."""
    from prover.verdicts.certificates import VERSION, Replay

    if not isinstance(stored.get("entries"), list) or stored.get("version") not in range(1, VERSION):
        return False
    return stored["version"] == 1 or Replay(program, stored).rejects_an_unchanged_line()


def _checker(program: Program, mode: Mode, file: "FileCheck") -> "Checker | Replay":
    stored = certificates.read(mode.replay_certificates, file.task) if mode.replay_certificates else None
    if stored is not None and not _is_outdated(stored, program):
        from prover.verdicts.certificates import Replay

        return Replay(program, stored)
    from prover.check.checker import Checker

    if stored is not None:
        return Checker(program, figures=False, proofs=False)
    if mode.brief:
        from prover.workspace.brief_search import Brief

        return Checker(program, figures=False, proofs=False, memory=Brief(mode.brief, file.outcomes.recall()))
    return Checker(program, mode.figures, mode.proofs or bool(mode.write_certificates), file.outcomes.recall())
