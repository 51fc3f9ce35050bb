"""What a piece of work reads, so that its result can be kept for as long as all of that is unchanged.

Many files may need the same summary of others, such as the bounds in a LaTeX document. A summary is made once, and kept
with what it read. Those who ask for it depend on its value alone, so an edit that leaves that as it was stops there.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar, cast, get_type_hints

import msgspec

from prover.workspace.project import Input, Project, Question, Reply, digest_of
from prover.workspace.reading import NotText, decode
from prover.workspace.store import Store

A = TypeVar("A", bound=Reply)
T = TypeVar("T")

_HOME = "prover.notes."  # of every function that makes a summary


class _Summary(msgspec.Struct, array_like=True):
    inputs: tuple[Input, ...]
    value: bytes


_session_summaries: dict[str, _Summary] = {}  # an editor stores nothing


class Inputs:
    """Answers questions about a project, and records them."""

    def __init__(self, project: Project, store: Store | None, *, is_session: bool = False) -> None:
        self._project, self._store, self._is_session = project, store, is_session
        self._seen: dict[tuple[Question, str], bytes] = {}

    def inputs(self) -> tuple[Input, ...]:
        return tuple((*asked, digest) for asked, digest in self._seen.items())

    def are_unchanged(self, inputs: Iterable[Input]) -> bool:
        """In the order of asking, since an answer may have led to the next question."""
        return all(self._digest(question, subject) == seen for question, subject, seen in inputs)

    def own(self, path: str) -> bytes:
        return self._noted("own", path, self._project.own(path))

    def read(self, path: str) -> str | None:
        data = self._noted("read", path, self._project.read(path))
        with suppress(NotText):
            return None if data is None else decode(data, path)
        return None

    def named(self, name: str) -> list[str]:
        return self._noted("named", name, self._project.named(name))

    def refusal(self, path: str) -> str | None:
        return self._noted("refusal", path, self._project.refusal(path))

    def real_name(self, path: str) -> str:
        return self._noted("real_name", path, self._project.real_name(path))

    def summary(self, work: Callable[[str, Any], T], subject: str) -> T:
        name = f"{work.__module__.removeprefix(_HOME)} {work.__name__} {subject}"
        self._seen["summary", name] = self._digest("summary", name)
        made = self._project.summaries
        if isinstance(made[name], bytes):
            made[name] = msgspec.msgpack.decode(made[name], type=get_type_hints(work)["return"])
        return cast(T, made[name])

    def _noted(self, question: Question, subject: str, answer: A) -> A:
        if (question, subject) not in self._seen:
            self._seen[question, subject] = digest_of(answer) if self._store or self._is_session else b""
        return answer

    def _digest(self, question: Question, subject: str) -> bytes:
        """Of the answer that a check would get now."""
        digests = self._project.digests
        if (question, subject) not in digests:
            answer = self._summarise(subject) if question == "summary" else getattr(self._project, question)(subject)
            digests[question, subject] = digest_of(answer)
        return digests[question, subject]

    def _summarise(self, name: str) -> bytes:
        key = f"summary for {self._project.root}: {name}"
        kept = self._store.load(key, _Summary) if self._store else self._is_session and _session_summaries.get(key)
        if kept and self.are_unchanged(kept.inputs):
            self._project.summaries[name] = kept.value
            return kept.value
        module, work, subject = name.split(" ", 2)
        files = Inputs(self._project, self._store, is_session=self._is_session)
        self._project.summaries[name] = value = getattr(import_module(_HOME + module), work)(subject, files)
        try:
            made = _Summary(files.inputs(), msgspec.msgpack.encode(value, order="deterministic"))
            if self._store:
                self._store.save(key, made)
        except UnicodeEncodeError:  # a file's name is not Unicode
            return self._project.token  # which matches in no other run
        if self._is_session:
            _session_summaries[key] = made
        return made.value
