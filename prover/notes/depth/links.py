"""Follow what a note points at: other notes, records, and the other files of a LaTeX document."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from prover.notes import NOTE_SUFFIXES
from prover.notes.note import Note
from prover.notes.project import Project
from prover.notes.readers import latex

_LINK = re.compile(
    r"""\[\[(?P<wiki>[^\[\]|#\n]+)[^\[\]\n]*\]\]
      | (?:\]\(|^\[[\w -]+\]:[ \t]*)(?:<(?P<spaced>[^<>\n]+)>|(?P<path>[^()\s#:]+)(?=[\s)#]|$))
      | \{\{<\s*include\s+(?P<included>\S+)
      | (?<![\w/\[-])(?P<record>[A-Z]{2,12}-\d{1,6})\b(?![\].]\w|\]\()
      | (?<![\w/(.-])(?P<named>[\w./-]+\.(?:md|tex|txt|claim))\b""",
    re.VERBOSE | re.MULTILINE,
)
_SUFFIXES = NOTE_SUFFIXES | {".claim"}
_MOST_FILES = 500


@dataclass(frozen=True)
class Link:
    name: str
    path: str | None  # None if there is no such file


def find_links(text: str, path: str, project: Project) -> Iterator[Link]:
    for found in _LINK.finditer(text):
        name = unquote(found[found.lastgroup or 0]).strip().rstrip("\\")
        suffix = posixpath.splitext(name)[1].lower()
        if suffix in _SUFFIXES:
            yield Link(name, _locate(name, path, project))
        elif found["wiki"] or found["record"] or not suffix:
            yield Link(name, _locate(f"{name}.md", path, project))


def _locate(name: str, path: str, project: Project) -> str | None:
    """Beside the note, or else anywhere under that name, as Obsidian does."""
    beside = _beside(path, name)
    if project.read(beside) is not None:
        return beside
    return next(iter(project.named(posixpath.basename(name).casefold())), None)


def _beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))


def document(path: str, note: Note, project: Project) -> dict[str, str]:
    """The other files that LaTeX reads with this one: those that it inputs, and those of any file that inputs it."""
    files = _with_inputs(path, note.source, project)
    if path.lower().endswith(".tex") and ("\\documentclass" not in note.text or "{subfiles}" in note.text):
        for root in project.named("*.tex"):
            if "\\documentclass" in (source := project.read(root) or ""):
                whole = _with_inputs(root, source, project)
                files |= whole if path in whole else {}
    del files[path]
    return files


def _with_inputs(root: str, source: str, project: Project) -> dict[str, str]:
    files = {root: source}
    pending = [root] if root.lower().endswith(".tex") else []
    while pending and len(files) < _MOST_FILES:
        for name in latex.inputs(files[path := pending.pop()]):
            for candidate in (_beside(root, name), _beside(path, name)):
                if candidate not in files and (text := project.read(candidate)) is not None:
                    files[candidate] = text
                    pending.append(candidate)
    return files
