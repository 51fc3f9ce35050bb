"""Listing a folder as git would."""

import os
from collections.abc import Iterator
from pathlib import Path

from prover.workspace.errors import CannotRun
from prover.workspace.paths import absolute, shown

NEVER_ENTERED = (".git", ".venv", "node_modules", ".ipynb_checkpoints")


def walk(folder: str, failures: list[str]) -> list[str]:
    """Every entry that no `.gitignore` hides. A folder that cannot be listed is added to `failures`."""
    # Whoever names a folder that is ignored as a whole means to look inside it.
    return list(_entries(folder, failures, parents=True)) or list(_entries(folder, [], parents=False))


def _entries(folder: str, failures: list[str], *, parents: bool) -> Iterator[str]:
    import ignore
    from ignore.overrides import OverrideBuilder

    top = _as_the_walker_names_it(folder)
    skipped = OverrideBuilder(top)
    for name in NEVER_ENTERED:
        skipped.add(f"!{name}")
    in_repository = any(os.path.exists(above / ".git") for above in (Path(folder), *Path(folder).parents))
    builder = ignore.WalkBuilder(top).hidden(False).ignore(False).parents(parents).overrides(skipped.build())
    walker = builder.require_git(parents and in_repository).build()  # which stops at the top of the repository
    while True:
        try:
            yield from (_as_python_names_it(entry.path()) for entry in walker if entry.depth())
            return
        except (ignore.Error, ignore.IOError) as error:  # the walker goes on with the next entry
            failures.append(str(error))


def _as_the_walker_names_it(folder: str) -> Path:
    """It reads every name as UTF-8, whatever the locale says."""
    try:
        return Path(os.fsencode(folder).decode())
    except UnicodeDecodeError:
        raise CannotRun(f"{shown(folder)}: cannot list a folder whose path is not UTF-8; rename it") from None


def _as_python_names_it(path: Path) -> str:
    return os.fsdecode(str(path).encode(errors="surrogateescape")).replace(os.sep, "/")


def tracked(folder: str) -> Iterator[str]:
    """The files in git's index."""
    import subprocess

    try:
        listing = subprocess.run(["git", "ls-files", "-z"], cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise CannotRun(f"--tracked needs git, and a git repository at {shown(folder)}") from None
    return (absolute(f"{folder}/{name}") for name in os.fsdecode(listing).split("\0")[:-1])
