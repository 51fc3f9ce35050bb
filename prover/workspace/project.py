"""A project's files, as one run sees them. Nothing outside the project is read on a file's behalf."""

import os
import time
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

import msgspec

from prover.workspace import git
from prover.workspace.paths import below, real, repository_of
from prover.workspace.reading import read_bytes
from prover.workspace.walk import Listing

Question = Literal["own", "read", "named", "refusal", "real_name", "summary"]
Reply = bytes | str | list[str] | None
Input = tuple[Question, str, bytes]  # what a check asked, about what, and a digest of the answer

Stamp = tuple[int, int, int, int]  # a file's inode, its size, and when its text and its status last changed

SETTLED_NANOSECONDS = 3 * 10**9  # the coarsest file systems round their dates to two seconds
OUTSIDE = "it lies outside the project"
UNTRACKED = "git does not track it"


class Project(msgspec.Struct, dict=True):
    root: str
    tracked_only: bool = False
    unsaved: Mapping[str, str] = {}  # an editor's buffers, by path
    token: bytes = msgspec.field(default_factory=lambda: os.urandom(16))  # the same in each copy that a worker gets

    def own(self, path: str) -> bytes:
        """A file that the user asked to check."""
        return self.unsaved[path].encode(errors="replace") if path in self.unsaved else read_bytes(path)

    def read(self, path: str) -> bytes | None:
        """A file that another one names. What a sparse checkout leaves out is still part of the project."""
        try:
            if self.refusal(path):
                return None
            is_absent = path not in self.unsaved and not os.path.lexists(path)
            return git.staged(path) if is_absent and self._is_sparse(path) else self.own(path)
        except (OSError, git.GitFailed):
            return None

    def refusal(self, path: str) -> str | None:
        """Why no file may name this one, if none may."""
        try:
            if not (name := below(real(path), self._real_root)):
                return OUTSIDE
        except ValueError:
            return "no file can have that name"
        if self.tracked_only and self._path_of(name) not in self.listing.files:
            return self._in_absent_submodule(path) or UNTRACKED
        return None if os.path.lexists(path) else self._in_absent_submodule(path)

    def named(self, name: str) -> list[str]:
        """The files with this casefolded name or, for a name such as `*.tex`, with this ending."""
        if name.startswith("*"):
            return sorted(path for path in self.listing.files if path.casefold().endswith(name[1:]))
        return self._by_name.get(name, [])

    def name_of(self, path: str) -> str:
        """The same on every machine, so it is what messages, certificates and baselines use."""
        return below(path, self.root) or path

    def real_name(self, path: str) -> str:
        """The same whichever links lead to the file."""
        return below(real(path), self._real_root) or path

    def has(self, name: str) -> bool:
        """Whether the project has a file of this name, on the disk or not."""
        if os.path.lexists(path := self._path_of(name)):
            return not self.tracked_only or path in self.listing.files
        return self._is_sparse(path)

    @cached_property
    def digests(self) -> dict[tuple[Question, str], bytes]:
        """Of the answers that have been compared with stored ones."""
        return {}

    @cached_property
    def summaries(self) -> dict[str, Any]:
        """Each is bytes until it is first used."""
        return {}

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.root, tracked_only=self.tracked_only)

    def _path_of(self, name: str) -> str:
        return f"{self.root.rstrip('/')}/{name}"

    def _is_sparse(self, path: str) -> bool:
        return bool(repository_of(self._real_root)) and path in self.listing.sparse

    def _in_absent_submodule(self, path: str) -> str | None:
        top = repository_of(self._real_root)
        for folder in self.listing.repositories if top and os.path.exists(f"{top}/.gitmodules") else ():
            if below(path, folder) and not os.path.exists(f"{folder}/.git"):
                return f"the submodule {self.name_of(folder)} is not checked out; run `git submodule update --init`"
        return None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted(self.listing.files):
            paths[path.rpartition("/")[2].casefold()].append(path)
        return paths

    @cached_property
    def _real_root(self) -> str:
        return real(self.root)


def stamp_of(status: os.stat_result) -> Stamp | None:
    """What any later write will change. No program can set the last part, except on Windows."""
    if os.name == "nt" or not status.st_ino or not 0 < status.st_ctime_ns < time.time_ns() - SETTLED_NANOSECONDS:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns % 2**64, status.st_ctime_ns


def digest_of(answer: Reply) -> bytes:
    if answer is None:
        return b""
    return sha256(answer if isinstance(answer, bytes) else ascii(answer).encode()).digest()
