"""Inside the checker a path is an absolute string with forward slashes."""

import os
from functools import cache
from importlib import import_module


def absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(path).replace(os.sep, "/")


def below(path: str, folder: str) -> str | None:
    """The path from `folder` down to `path`, or None if it lies elsewhere."""
    prefix = folder.rstrip("/") + "/"
    return path.removeprefix(prefix) if path.startswith(prefix) else None


def shown(path: str) -> str:
    """The path as a user would type it in the current folder."""
    return below(path, absolute(".")) or path


@cache
def package_folder(name: str) -> str:
    """`grammar` and `claims` lie beside `prover` in a checkout, and in it once installed."""
    return absolute(import_module(name).__path__[0])


def library_folder() -> str:
    return package_folder("prover.claims")
