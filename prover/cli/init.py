"""`prover init [FOLDER]`"""

import re
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from prover.workspace.errors import CannotRun

SETTINGS = """\
# Settings for `prover check`. With none, every note and claim file that git does not ignore is checked.
# exclude = ["drafts/"]

# [severity]
# big-o-as-lower-bound = "off"
"""
HOOK = """\
  - repo: local
    hooks:
      - id: prover
        name: prover
        language: system
        entry: prover check --tracked --quiet
        pass_filenames: false
        always_run: true
        verbose: true
"""
NEXT_STEPS = """
Next:
  prover check                   see what it finds
  prover check --write-baseline  if old findings should not block a commit
  pre-commit install             check every commit (`pip install pre-commit` provides it)"""
NOT_ON_PATH = """
The hook runs `prover`, which is not on your PATH. Activate its environment before you commit."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", nargs="?", default=".", type=Path, help="(default: .)")


def run(arguments: Namespace) -> int:
    folder: Path = arguments.folder
    if not folder.is_dir():
        raise CannotRun(f"{folder}: no such folder")
    if _mentions(folder / "pyproject.toml", r"^\[tool\.prover\b"):  # a prover.toml would take its place
        print("Kept the settings in pyproject.toml.")
    else:
        _create(folder / "prover.toml", SETTINGS)
    hooks = folder / ".pre-commit-config.yaml"
    if not _create(hooks, f"repos:\n{HOOK}") and not _mentions(hooks, r"^[^#]*\bid: *['\"]?prover\b"):
        print(f"Add this to it, under `repos:`\n\n{HOOK}", end="")
    print(NEXT_STEPS)
    if not shutil.which("prover"):
        print(NOT_ON_PATH)
    return 0


def _create(path: Path, text: str) -> bool:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        print(f"Kept {path}.")
        return False
    print(f"Wrote {path}.")
    return True


def _mentions(path: Path, pattern: str) -> bool:
    return path.is_file() and bool(re.search(pattern, path.read_text("utf-8-sig", "replace"), re.MULTILINE))
