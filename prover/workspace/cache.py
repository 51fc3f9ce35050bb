"""Stored reports, one file a project. A report is reused while everything that its check read is unchanged."""

import os
import time
from contextlib import suppress
from functools import cache
from hashlib import sha256

import msgspec

from prover.workspace.paths import package_folder
from prover.workspace.project import Project
from prover.workspace.records import FileReport

KEPT_SECONDS = 30 * 86_400
SEAL_BYTES = sha256().digest_size


class Cache:
    """Every failure to read or write is the same as an empty cache."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = os.path.join(_folder(), sha256(os.fsencode(project.root)).hexdigest()[:32])
        self._entries: dict[str, msgspec.Raw] = {}
        self._current: set[str] = set()
        self._changed = False
        with suppress(OSError, msgspec.DecodeError), open(self._path, "rb") as file:
            seal, body = file.read(SEAL_BYTES), file.read()
            if seal == _seal(body):
                self._entries = msgspec.msgpack.decode(body, type=dict[str, msgspec.Raw])

    def get(self, path: str) -> FileReport | None:
        self._current.add(path)
        with suppress(KeyError, OSError, msgspec.DecodeError):
            report = msgspec.msgpack.decode(self._entries[path], type=FileReport)
            if all(self._project.digest(question, subject) == seen for question, subject, seen in report.inputs):
                return report
        return None

    def put(self, report: FileReport) -> None:
        if report.repeatable:
            with suppress(UnicodeEncodeError):  # a file name that is not Unicode
                self._entries[report.path] = msgspec.Raw(msgspec.msgpack.encode(report))
                self._changed = True

    def save(self) -> None:
        if not self._changed:
            return
        live = {path: entry for path, entry in self._entries.items() if path in self._current or os.path.exists(path)}
        body = msgspec.msgpack.encode(live)
        draft = f"{self._path}.{os.urandom(8).hex()}"
        with suppress(OSError):
            os.makedirs(_folder(), mode=0o700, exist_ok=True)
            with open(draft, "xb") as file:
                file.write(_seal(body) + body)
            os.replace(draft, self._path)
            _forget_old_projects()


def _folder() -> str:
    if not (home := os.environ.get("PROVER_CACHE_DIR")):
        import platformdirs

        home = platformdirs.user_cache_dir("prover", appauthor=False)
    return os.path.join(home, "prover-reports")  # a folder of our own, since old files in it are deleted


def _forget_old_projects() -> None:
    for entry in list(os.scandir(_folder())):
        if entry.stat().st_mtime < time.time() - KEPT_SECONDS:
            os.remove(entry)


def _seal(body: bytes) -> bytes:
    """Changes with any damage to the body, and with any change to the checker."""
    seal = sha256(_checker_version())
    seal.update(body)
    return seal.digest()


@cache
def _checker_version() -> bytes:
    """The size and date of each of the checker's files. A version number would miss an install from git."""
    stamps = []
    folders = [package_folder(name) for name in ("prover", "prover.grammar", "prover.claims")]
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.is_file():
                stamps.append((entry.path, entry.stat().st_size, entry.stat().st_mtime_ns))
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return ascii(sorted(stamps)).encode()
