"""A project's files, as one run sees them. Nothing outside the project is read on a file's behalf."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import Literal

import msgspec

from prover.workspace import walk
from prover.workspace.paths import absolute, below
from prover.workspace.reading import read_bytes

Question = Literal["own", "read", "named", "refusal", "real_name"]
Answer = bytes | str | list[str] | None
Input = tuple[Question, str, bytes]  # what a check asked, about what, and a digest of the answer


class Project(msgspec.Struct, dict=True):
    root: str
    tracked_only: bool = False
    unsaved: Mapping[str, str] = {}  # an editor's buffers, by path
    token: bytes = msgspec.field(default_factory=lambda: os.urandom(16))  # the same in each copy that a worker gets

    def own(self, path: str) -> bytes:
        """A file that the user asked to check."""
        return self.unsaved[path].encode(errors="replace") if path in self.unsaved else read_bytes(path)

    def read(self, path: str) -> bytes | None:
        """A file that another one names."""
        try:
            return None if self.refusal(path) else self.own(path)
        except OSError:
            return None

    def refusal(self, path: str) -> str | None:
        """Why no file may name this one, if none may."""
        try:
            if not below(absolute(os.path.realpath(path)), self._real_root):
                return "it lies outside the project"
        except ValueError:
            return "no file can have that name"
        return "git does not track it" if self.tracked_only and path not in self.files else None

    def named(self, name: str) -> list[str]:
        """The files with this casefolded name or, for a name such as `*.tex`, with this ending."""
        if name.startswith("*"):
            return sorted(path for path in self.files if path.casefold().endswith(name[1:]))
        return self._by_name.get(name, [])

    def name_of(self, path: str) -> str:
        """The same on every machine, so it is what messages, certificates and baselines use."""
        return below(path, self.root) or path

    def real_name(self, path: str) -> str:
        """The same whichever links lead to the file."""
        return below(absolute(os.path.realpath(path)), self._real_root) or path

    def digest(self, question: Question, subject: str) -> bytes:
        """A digest of the answer that a check would get now."""
        if (question, subject) not in self._digests:
            ask: Callable[[str], Answer] = getattr(self, question)
            self._digests[question, subject] = digest_of(ask(subject))
        return self._digests[question, subject]

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(walk.tracked(self.root) if self.tracked_only else walk.walk(self.root, failures=[]))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted(self.files):
            paths[path.rpartition("/")[2].casefold()].append(path)
        return paths

    @cached_property
    def _real_root(self) -> str:
        return absolute(os.path.realpath(self.root))

    @cached_property
    def _digests(self) -> dict[tuple[Question, str], bytes]:
        return {}


def digest_of(answer: Answer) -> bytes:
    if answer is None:
        return b""
    return sha256(answer if isinstance(answer, bytes) else ascii(answer).encode()).digest()
