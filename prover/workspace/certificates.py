"""Certificate files: one for each checked file, under the name that it has in its project."""

import os
from typing import Any, Literal

import msgspec

from prover.workspace.errors import CannotRun
from prover.workspace.reading import NotText, as_text
from prover.workspace.records import Task


class Unusable(Exception):
    """The certificate file is missing or malformed."""


class _Stored(msgspec.Struct):
    format: Literal["prover certificates"]
    version: Literal[1]
    certificates: dict[str, Any]


def write(folder: str, task: Task, certificates: dict[str, Any]) -> None:
    path = _path(folder, task)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(msgspec.json.encode(_Stored("prover certificates", 1, certificates)) + b"\n")
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None


def read(folder: str, task: Task) -> dict[str, Any]:
    path = _path(folder, task)
    try:
        with open(path, "rb") as file:
            return msgspec.json.decode(as_text(file.read()), type=_Stored).certificates
    except OSError as error:
        raise Unusable(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError, NotText) as error:
        raise Unusable(f"{path} is not a certificate file that this release reads: {error}") from None


def _path(folder: str, task: Task) -> str:
    return f"{folder}/{task.project.name_of(task.path)}.json"
