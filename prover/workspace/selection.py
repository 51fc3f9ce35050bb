"""From the paths that a user names to the files to check, each with its project."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from prover.notes import NOTE_SUFFIXES
from prover.workspace.config import Config, config_in
from prover.workspace.errors import CannotRun
from prover.workspace.paths import absolute, below
from prover.workspace.project import Project
from prover.workspace.records import CLAIM_SUFFIX
from prover.workspace.walk import walk

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SUFFIXES = (CLAIM_SUFFIX, *sorted(NOTE_SUFFIXES))
OTHER_DOCUMENTS = (".adoc", ".docx", ".html", ".lyx", ".odt", ".org", ".pdf", ".rst", ".rtf", ".typ")  # worth a mention
OTHER_KIND = "not in a format that prover reads"


class Home(msgspec.Struct, dict=True):
    """A project with its settings."""

    project: Project
    config: Config

    def leaves_out(self, path: str) -> str | None:
        """Why the settings leave this file out, if they do."""
        if self.config.include and not self._include.match_file(self.project.name_of(path)):
            return "not under `include`"
        if self.config.exclude and self._exclude.match_file(self.project.name_of(path)):
            return "under `exclude`"
        return None

    @cached_property
    def _include(self) -> "GitIgnoreSpec":
        return _patterns(self.config.include)

    @cached_property
    def _exclude(self) -> "GitIgnoreSpec":
        return _patterns(self.config.exclude)


class Selection:
    def __init__(self, paths: Sequence[str], *, tracked_only: bool, unsaved: Mapping[str, str]) -> None:
        self.files: dict[str, tuple[str, Home]] = {}  # by path: the name to show, and its home
        self.passed_over: dict[str, str] = {}  # by name to show: why
        self.failures: list[str] = []
        self._tracked_only = tracked_only
        self._unsaved = unsaved
        self._homes: dict[str, Home | None] = {}
        self._strays: dict[str, Home] = {}
        for path in paths:
            if os.path.isdir(path):
                self._add_folder(path)
            else:
                self._add_file(path)
        self.projects = {home.project.root: home.project for _, home in self.files.values()}
        if not self.files and any(self.passed_over.get(path) == OTHER_KIND for path in paths):
            self.failures.append(f"nothing to check: the files that prover reads end in {', '.join(SUFFIXES)}")

    def _add_file(self, name: str) -> None:
        path = absolute(name)
        if not os.path.exists(name) and path not in self._unsaved:
            self.failures.append(f"{name}: no such file or folder")
        elif not path.lower().endswith(SUFFIXES):
            self.passed_over[name] = OTHER_KIND
        else:
            folder = os.path.dirname(path)
            self.files.setdefault(path, (_tidy(name), self._home_of(folder) or self._stray_home(folder)))

    def _add_folder(self, name: str) -> None:
        folder = absolute(name)
        outer = self._home_of(folder) or self._stray_home(folder)
        prefix = "" if _tidy(name) == "." else _tidy(name).rstrip("/") + "/"
        for path, inner in self._entries(folder, outer.project):
            try:
                mode = os.lstat(path).st_mode
            except FileNotFoundError:  # deleted, though git still lists it
                continue
            if stat.S_ISDIR(mode) or not path.lower().endswith(SUFFIXES + OTHER_DOCUMENTS):
                continue
            reason = _wrong_kind(path, mode) or outer.leaves_out(path)
            home = outer if reason else self._home_of(path.rpartition("/")[0] or "/") or outer
            if reason := reason or home.leaves_out(path):
                self.passed_over[prefix + inner] = reason
            else:
                self.files.setdefault(path, (prefix + inner, home))

    def _entries(self, folder: str, project: Project) -> Iterator[tuple[str, str]]:
        paths = project.files if self._tracked_only else walk(folder, self.failures)
        return ((path, inner) for path in sorted(paths) if (inner := below(path, folder)))

    def _home_of(self, folder: str) -> Home | None:
        """The nearest project that holds the folder."""
        if folder not in self._homes:
            if config := config_in(folder):
                self._homes[folder] = self._home(folder, config)
            else:
                parent = os.path.dirname(folder)
                self._homes[folder] = None if parent == folder else self._home_of(parent)
        return self._homes[folder]

    def _stray_home(self, folder: str) -> Home:
        """With nothing to mark a project, it is the current folder if that holds this one, or else this one."""
        root = absolute(".") if below(folder, absolute(".")) else folder
        return self._strays.setdefault(root, self._home(root, Config()))

    def _home(self, root: str, config: Config) -> Home:
        return Home(Project(root, self._tracked_only, self._unsaved), config)


def _wrong_kind(path: str, mode: int) -> str | None:
    if not path.lower().endswith(SUFFIXES):
        return OTHER_KIND
    return None if stat.S_ISREG(mode) else "a link or a special file"


def _tidy(name: str) -> str:
    return os.path.normpath(name).replace(os.sep, "/")


def _patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        # To git a run of stars is one wildcard. Here each star would be one, and the match would backtrack.
        return GitIgnoreSpec.from_lines(re.sub(r"\*{3,}", "**", line) for line in lines)
    except (ValueError, re.error) as error:
        raise CannotRun(f"in `include` or `exclude`: {error}") from None
