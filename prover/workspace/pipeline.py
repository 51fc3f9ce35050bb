"""Checking one file, from its bytes to its report."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator

import msgspec

from prover.findings import Diagnostic, Findings, Skip, Span
from prover.notes.project import Brevity
from prover.workspace import CLAIM_SUFFIX
from prover.workspace.cache import Outcomes
from prover.workspace.errors import CannotRun
from prover.workspace.inputs import Inputs
from prover.workspace.reading import ANY_ENCODING, NotText, decode
from prover.workspace.records import FileReport, GraphNode, Mode, Task, key_of
from prover.workspace.supervision import Progress, Supervisor

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def check_file(task: Task, supervisor: Supervisor) -> FileReport:
    try:
        return FileCheck(task, supervisor).report()
    except MemoryError:
        raise  # ends the worker, which gives up one statement and not the file
    except CannotRun as error:
        return FileReport(task.path, failure=str(error), repeatable=False)
    except Exception as error:
        from traceback import format_exc

        failure = f"internal error: {error!r:.200} (--verbose shows where)"
        return FileReport(task.path, failure=failure, traceback=format_exc(), repeatable=False)


class FileCheck(Inputs):
    """A file's only way to the rest of the project and to the prover. It records what the file depends on."""

    def __init__(self, task: Task, supervisor: Supervisor) -> None:
        super().__init__(task.project, task.store, is_session=task.is_session)
        self.task = task
        self.supervisor = supervisor
        self.outline: list[GraphNode] = []
        self.outcomes = Outcomes(task)
        self._steps = 0
        self._is_asking = False
        self._claim_subjects: dict[tuple[str, str], deque[str]] = defaultdict(deque)

    def report(self) -> FileReport:
        try:
            data = self.own(self.task.path)
        except OSError as error:
            raise CannotRun(f"cannot be read: {error.strerror}") from None
        report = self._check_bytes(data)
        self.outcomes.save()
        inputs, repeatable = self.inputs(), not self.task.abandoned
        return msgspec.structs.replace(report, outline=tuple(self.outline), inputs=inputs, repeatable=repeatable)

    def check_claims(self, text: str, breaks: Collection[int] = ()) -> Findings:
        findings = self._prove(text, self.task.mode, breaks)
        if findings.diagnostics:
            from prover.workspace.subjects import ClaimSubjects

            subjects = ClaimSubjects(text, self.task.path, self.read).by_line
            for found in findings.diagnostics:  # a note will move their spans, and keep the rest
                self._claim_subjects[found.rule, found.message].append(subjects.get(found.span.line, ""))
        return findings

    def ask(self, text: str, *, brief: Brevity | None = None) -> Findings:
        """A note's own question to the prover, which leaves no trace in the graph or the certificates."""
        if self.task.mode.read_only or self.task.mode.replay_certificates:
            return Findings()
        self._is_asking = True
        try:
            return self._prove(text, Mode(figures=False, brief=brief))
        finally:
            self._is_asking = False

    def reserve_steps(self, count: int) -> int:
        """The first of so many numbers, by which a later worker will know the same steps."""
        self._steps += count
        return self._steps - count

    def begin_step(self, step: int) -> str | None:
        """Start the clock on one statement. Gives the reason to skip it, if it ended an earlier worker."""
        self.supervisor.begin(step)
        return self.task.abandoned.get(step)

    def end_steps(self) -> None:
        self.supervisor.begin(None)

    def progress(self, done: int, total: int) -> None:
        self.supervisor.progress(Progress(self.task.path, done, total))

    def statements_done(self, done: int, total: int) -> None:
        if not self._is_asking:
            self.progress(done, total)

    def _prove(self, text: str, mode: Mode, breaks: Collection[int] = ()) -> Findings:
        self.supervisor.begin(None)
        from prover.workspace.proving import prove

        return prove(text, mode, self, breaks)

    def _check_bytes(self, data: bytes) -> FileReport:
        path = self.task.path
        if data.startswith(_LFS_POINTER):
            return FileReport(path, passed_over="Git LFS has not fetched it")
        try:
            text = decode(data, path)
        except NotText as error:
            if path.lower().endswith(".txt"):
                return FileReport(path, passed_over=f"taken for data, as {error}")
            return FileReport(path, diagnostics=(error.diagnostic,), unread=True)
        report = self._check(text)
        subjects = dict(self._subjects(text, report.diagnostics)) if report.diagnostics else {}
        lines = _quoted(text, report.diagnostics)
        return msgspec.structs.replace(report, lines=lines, subjects=subjects)

    def _check(self, text: str) -> FileReport:
        path = self.task.path
        if path.lower().endswith(CLAIM_SUFFIX):
            found = self.check_claims(text)
            return FileReport(path, found.results, found.diagnostics)

        from prover.notes.check import check_note, draft_note

        if self.task.mode.draft:
            return FileReport(path, draft=draft_note(path, text, self))
        note = check_note(path, text, self, steps=self.task.mode.steps)
        rules = [found.rule for found in note.diagnostics]
        is_broken_notebook = path.lower().endswith(".ipynb") and rules == ["syntax"] and not self._claim_subjects
        return FileReport(
            path,
            note.results,
            note.diagnostics,
            checked=note.checked,
            skipped=(*note.skipped, *_undecoded(text if path.lower().endswith(ANY_ENCODING) else "")),
            supported=note.supported,
            steps=note.steps,
            unread=is_broken_notebook,
        )

    def _subjects(self, text: str, diagnostics: tuple[Diagnostic, ...]) -> Iterator[tuple[str, str]]:
        from prover.workspace.subjects import NoteSubjects

        prose = NoteSubjects(text, is_json=self.task.path.lower().endswith(".ipynb"))
        for found in diagnostics:
            in_claims = self._claim_subjects.get((found.rule, found.message))
            yield key_of(found), (in_claims and in_claims.popleft()) or prose.of(found)


def _undecoded(text: str) -> Iterator[Skip]:
    for number, line in enumerate(text.split("\n") if "\ufffd" in text else (), 1):
        if column := line.find("\ufffd") + 1:
            reason = "a character that is not UTF-8 is read as an unknown sign"
            yield Skip(Span(number, column, number, column + 1), "non-UTF-8 passages", reason)


def _quoted(text: str, diagnostics: tuple[Diagnostic, ...]) -> dict[int, str]:
    lines = text.split("\n") if diagnostics else []
    numbers = (number for found in diagnostics for number in _line_numbers(found))
    return {number: lines[number - 1] for number in numbers if 1 <= number <= len(lines)}


def _line_numbers(found: Diagnostic) -> Iterator[int]:
    yield from range(found.span.line, found.span.end_line + 1)
    yield from (remark.span.line for remark in found.remarks)
