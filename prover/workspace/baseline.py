"""Known findings that a project has chosen to live with for now."""

import os
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import Literal

import msgspec

from prover.findings import Diagnostic
from prover.workspace.errors import CannotRun
from prover.workspace.paths import shown
from prover.workspace.project import Project
from prover.workspace.reading import NotText, as_text
from prover.workspace.records import FileReport
from prover.workspace.writing import replace_whole

FILE_NAME = ".prover-baseline.json"


class _Stored(msgspec.Struct):
    version: Literal[1]
    files: dict[str, list[str]]


class Baseline:
    """A finding is known by its file, its rule and the text of its lines, so it may move within the file."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.path = f"{project.root}/{FILE_NAME}"
        self._files: dict[str, list[str]] = {}
        try:
            with open(self.path, "rb") as file:
                self._files = msgspec.json.decode(as_text(file.read()), type=_Stored).files
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError, NotText) as error:
            raise CannotRun(f"{shown(self.path)}: {error}; delete it and run `prover check --write-baseline`") from None

    def new_in(self, report: FileReport) -> tuple[Diagnostic, ...]:
        known = Counter(self._files.get(self._key(report), ()))
        new = []
        for diagnostic in report.diagnostics:
            known[mark := fingerprint(report, diagnostic)] -= 1
            if known[mark] < 0:
                new.append(diagnostic)
        return tuple(new)

    def record(self, reports: Iterable[FileReport]) -> None:
        """Replace what is known of these files, and forget those that are gone."""
        root = self._project.root
        files = {name: marks for name, marks in self._files.items() if os.path.exists(f"{root}/{name}")}
        for report in reports:
            files[self._key(report)] = sorted(fingerprint(report, diagnostic) for diagnostic in report.diagnostics)
        self._files = {name: marks for name, marks in sorted(files.items()) if marks}
        stored = msgspec.json.format(msgspec.json.encode(_Stored(1, self._files)))
        replace_whole(self.path, stored + b"\n")

    def _key(self, report: FileReport) -> str:
        return self._project.name_of(report.path).encode(errors="replace").decode()


def fingerprint(report: FileReport, diagnostic: Diagnostic) -> str:
    lines = range(diagnostic.span.line, diagnostic.span.end_line + 1)
    words = (word for line in lines for word in report.lines.get(line, "").split())
    return f"{diagnostic.rule} {sha256(' '.join(words).encode()).hexdigest()[:16]}"
