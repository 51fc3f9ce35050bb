"""Checking one file, from its bytes to its report."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import TypeVar

import msgspec

from prover.findings import Diagnostic, Findings
from prover.workspace.cache import Outcomes
from prover.workspace.errors import CannotRun
from prover.workspace.project import Answer, Question, digest_of
from prover.workspace.reading import NotText, decode
from prover.workspace.records import CLAIM_SUFFIX, FileReport, Mode, Statement, Task

A = TypeVar("A", bound=Answer)

# Told the number of each step of proving as it begins, and None before and after them.
Announce = Callable[[int | None], None]


def check_file(task: Task, announce: Announce) -> FileReport:
    try:
        return FileCheck(task, announce).report()
    except MemoryError:
        raise  # ends the worker, which gives up one statement and not the file
    except CannotRun as error:
        return FileReport(task.path, failure=str(error), repeatable=False)
    except Exception as error:
        from traceback import format_exc

        failure = f"internal error: {error!r:.200} (--verbose shows where)"
        return FileReport(task.path, failure=failure, traceback=format_exc(), repeatable=False)


class FileCheck:
    """A file's only way to the rest of the project and to the prover. It records what the file depends on."""

    def __init__(self, task: Task, announce: Announce) -> None:
        self.task = task
        self.outline: list[Statement] = []
        self.outcomes = Outcomes(task)
        self._announce = announce
        self._steps = count()
        self._inputs: dict[tuple[Question, str], bytes] = {}

    def report(self) -> FileReport:
        try:
            data = self._noted("own", self.task.path, self.task.project.own(self.task.path))
        except OSError as error:
            raise CannotRun(f"cannot be read: {error.strerror}") from None
        try:
            report = self._check(decode(data))
        except NotText as error:
            report = FileReport(self.task.path, diagnostics=(error.diagnostic,))
        self.outcomes.save()
        inputs = tuple((*asked, digest) for asked, digest in self._inputs.items())
        repeatable = not self.task.abandoned
        return msgspec.structs.replace(report, outline=tuple(self.outline), inputs=inputs, repeatable=repeatable)

    def read(self, path: str) -> str | None:
        data = self._noted("read", path, self.task.project.read(path))
        with suppress(NotText):
            return None if data is None else decode(data)
        return None

    def named(self, name: str) -> list[str]:
        return self._noted("named", name, self.task.project.named(name))

    def refusal(self, path: str) -> str | None:
        return self._noted("refusal", path, self.task.project.refusal(path))

    def real_name(self, path: str) -> str:
        return self._noted("real_name", path, self.task.project.real_name(path))

    def check_claims(self, text: str) -> Findings:
        return self._prove(text, self.task.mode)

    def ask(self, text: str) -> Findings:
        """A note's own question to the prover, which leaves no trace in the graph or the certificates."""
        mode = self.task.mode
        return Findings() if mode.read_only or mode.replay_certificates else self._prove(text, Mode(figures=False))

    def begin_step(self) -> str | None:
        """Start the clock on one statement. Gives the reason to skip it, if it ended an earlier worker."""
        self._announce(step := next(self._steps))
        return self.task.abandoned.get(step)

    def end_steps(self) -> None:
        self._announce(None)

    def _noted(self, question: Question, subject: str, answer: A) -> A:
        self._inputs.setdefault((question, subject), digest_of(answer) if self.task.store else b"")
        return answer

    def _prove(self, text: str, mode: Mode) -> Findings:
        self._announce(None)
        from prover.workspace.proving import prove

        return prove(text, mode, self)

    def _check(self, text: str) -> FileReport:
        path = self.task.path
        if path.lower().endswith(CLAIM_SUFFIX):
            found = self.check_claims(text)
            return FileReport(path, found.results, found.diagnostics, _quoted(text, found.diagnostics))

        from prover.notes.check import check_note

        note = check_note(path, text, self)
        lines = _quoted(text, note.diagnostics)
        return FileReport(path, note.results, note.diagnostics, lines, note.checked, note.skipped, note.supported)


def _quoted(text: str, diagnostics: tuple[Diagnostic, ...]) -> dict[int, str]:
    lines = text.split("\n") if diagnostics else []
    numbers = (number for found in diagnostics for number in _line_numbers(found))
    return {number: lines[number - 1] for number in numbers if 1 <= number <= len(lines)}


def _line_numbers(found: Diagnostic) -> Iterator[int]:
    yield from range(found.span.line, found.span.end_line + 1)
    yield from (remark.span.line for remark in found.remarks)
