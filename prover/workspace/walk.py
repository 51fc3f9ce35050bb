"""Listing a folder as git would."""

import os
from collections.abc import Iterator
from pathlib import Path

from prover.workspace.errors import CannotRun
from prover.workspace.paths import absolute, shown

NEVER_ENTERED = (".git", ".venv", "node_modules", ".ipynb_checkpoints")


def walk(folder: str, failures: list[str]) -> Iterator[str]:
    """Every entry that no `.gitignore` hides. A folder that cannot be listed is added to `failures`."""
    import ignore
    from ignore.overrides import OverrideBuilder

    skipped = OverrideBuilder(Path(folder))
    for name in NEVER_ENTERED:
        skipped.add(f"!{name}")
    entries = ignore.WalkBuilder(Path(folder)).hidden(False).ignore(False).require_git(False)
    walker = entries.overrides(skipped.build()).build()
    while True:
        try:
            yield from (str(entry.path()).replace(os.sep, "/") for entry in walker)
            return
        except (ignore.Error, ignore.IOError) as error:  # the walker goes on with the next entry
            failures.append(str(error))


def tracked(folder: str) -> Iterator[str]:
    """The files in git's index."""
    import subprocess

    try:
        listing = subprocess.run(["git", "ls-files", "-z"], cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise CannotRun(f"--tracked needs git, and a git repository at {shown(folder)}") from None
    return (absolute(f"{folder}/{name}") for name in os.fsdecode(listing).split("\0")[:-1])
