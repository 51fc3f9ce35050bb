"""Jupyter notebooks: the Markdown cells, read as one document, at their positions in the JSON file."""

import json
import re
from dataclasses import replace

from prover.notes.note import Note
from prover.notes.readers import markdown

_STRING = re.compile(r'"([^"\\]*+(?:\\.[^"\\]*+)*+)"')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\?.", re.DOTALL)


class BrokenNotebook(Exception):
    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason)
        self.line, self.column = line, column


def read(source: str) -> Note:
    characters: list[str] = []
    origins: list[int] = []
    for strings in _markdown_cells(source):
        for string in strings:
            for spelling in _CHARACTER.finditer(source, *string.span(1)):
                character = json.loads(f'"{spelling[0]}"') if len(spelling[0]) > 1 else spelling[0]
                if character != "\r":
                    characters.append(character)
                    origins.append(spelling.start())
            end = string.end(1)
        if strings:
            characters += "\n\n"
            origins += [end, end]
    return replace(markdown.read("".join(characters)), source=source, origins=[*origins, len(source)])


def _markdown_cells(source: str) -> list[list[re.Match[str]]]:
    """Where the strings of each Markdown cell stand. `json` keeps no positions, so each string gives way to its own."""
    keep = {"cells", "cell_type", "source", "markdown"}
    strings: dict[str, re.Match[str]] = {}

    def placeholder(string: re.Match[str]) -> str:
        key = string[1] if string[1] in keep else str(string.start())
        strings[key] = string
        return f'"{key}"'

    try:
        json.loads(source)
        cells = json.loads(_STRING.sub(placeholder, source))["cells"]
        sources = [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
        keys = [[lines] if isinstance(lines, str) else lines for lines in sources]
        return [[strings[key] for key in lines if key not in keep] for lines in keys]
    except json.JSONDecodeError as error:
        raise BrokenNotebook(f"it is not JSON ({error.msg.lower()})", error.lineno, error.colno) from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise BrokenNotebook("it has no list of cells, as format 4 requires") from error
