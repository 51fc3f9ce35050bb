"""A note as every rule sees it, whatever its format. All positions are offsets into `Note.text`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from prover.findings import Span

# Stands for each character of a formula in a skeleton, where maths must not be taken for punctuation or markup.
MATHS = "\ue000"


class Range(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Maths(NamedTuple):
    """Maths, with its delimiters from `start` to `end` and without them in `body`."""

    start: int
    end: int
    body: Range


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, heading, table row, or field of the front matter that is not prose."""

    start: int
    end: int
    kind: Literal["text", "heading", "row", "field"] = "text"
    frame: tuple[str, ...] = ()  # what introduces it, outermost first: headings, environments, a list's lead-in
    columns: tuple[str, ...] = ()  # for a row, the cells of the table's first row


@dataclass(frozen=True)
class Macro:
    arguments: int
    body: str
    default: str | None = None  # of its first argument, if that may be left out


@dataclass(frozen=True)
class Note:
    source: str  # the file
    text: str  # what a reader of the note sees: code, comments and deleted passages are spaces
    skeleton: str  # the same, with formulas filled in
    blocks: Sequence[Block]
    formulas: Sequence[Maths]
    comments: Sequence[tuple[Range, str]] = ()
    claim_lines: Sequence[tuple[int, str]] = ()  # each line of a claim block, and where it starts
    macros: dict[str, Macro] = field(default_factory=dict)
    status: str = ""
    origins: Sequence[int] | None = None  # the offset in `source` of each offset, where the two differ

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.source))]

    def origin(self, offset: int) -> int:
        """The offset in the file."""
        return offset if self.origins is None else self.origins[offset]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column in the file, both from 1."""
        offset = self.origin(offset)
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def span(self, start: int, end: int) -> Span:
        return Span(*self.position(start), *self.position(end))

    def block_index(self, offset: int) -> int:
        """The index of the last block that starts at or before the offset, or -1."""
        return bisect_right(self.blocks, offset, key=lambda block: block.start) - 1

    def formula_at(self, offset: int) -> Maths | None:
        index = bisect_right(self.formulas, offset, key=lambda formula: formula.start) - 1
        return self.formulas[index] if index >= 0 and offset < self.formulas[index].end else None


def overwrite(text: str, patches: Iterable[tuple[int, str]]) -> str:
    """Write each patch over the text at its offset, so that nothing moves. Where two overlap, the first stays."""
    pieces, done = [], 0
    for start, patch in sorted(patches):
        if start + len(patch) > done:
            pieces += [text[done:start], patch[max(0, done - start) :]]
            done = start + len(patch)
    return "".join([*pieces, text[done:]])


def blank(text: str, ranges: Iterable[Range]) -> str:
    """Turn the ranges into spaces, keeping their line ends."""
    spaces = ((start, "\n".join(" " * len(line) for line in text[start:end].split("\n"))) for start, end in ranges)
    return overwrite(text, spaces)


def skeleton(text: str, formulas: Iterable[Maths]) -> str:
    """Fill in the formulas. One that ends in a full stop still ends its sentence."""

    def filling(formula: Maths) -> tuple[int, str]:
        stops = formula.body.of(text).rstrip().endswith(".")
        return formula.start, MATHS * (formula.end - formula.start - 1) + ("." if stops else MATHS)

    return overwrite(text, map(filling, formulas))
