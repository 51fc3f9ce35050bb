"""Collect the blocks of a note in order, each with the headings and lead-ins that frame it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from prover.notes.note import MATHS, Block

_LONGEST_LABEL = 300
DEEPEST_FRAME = 12
_DISPLAY = re.compile(rf"{MATHS}+[.,]?")


class Outline:
    def __init__(self, text: str, skeleton: str) -> None:
        self.blocks: list[Block] = []
        self._text, self._skeleton = text, skeleton
        self._headings: list[tuple[int, str]] = []

    def heading(self, level: int, start: int, end: int) -> None:
        self._headings = [heading for heading in self._headings if heading[0] < level]
        self.add(start, end, kind="heading")
        self._headings.append((level, self.label(start, end)))

    def label(self, start: int, end: int) -> str:
        return self._text[max(start, end - _LONGEST_LABEL) : end]

    def lead_in(self) -> str:
        """The last sentence so far, if it ends in a colon and so introduces what follows."""
        if not self.blocks or self.blocks[-1].kind != "text":
            return ""
        label = self.label(self.blocks[-1].start, self.blocks[-1].end)
        return label.rpartition(". ")[2] if label.rstrip("*_}").endswith(":") else ""

    def add(
        self,
        start: int,
        end: int,
        within: Sequence[str] = (),
        kind: Literal["text", "heading", "row", "field"] = "text",
        columns: tuple[str, ...] = (),
    ) -> None:
        stretch = self._skeleton[start:end]
        start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
        if start >= end:
            return
        if kind == "text" and self._continues(start, end):
            self.blocks[-1] = replace(self.blocks[-1], end=end)
        else:
            frame = (*(label for _, label in self._headings), *filter(None, within[-DEEPEST_FRAME:]))
            self.blocks.append(Block(start, end, kind, frame, columns))

    def _continues(self, start: int, end: int) -> bool:
        """A display between blank lines belongs to the sentence around it."""
        if not self.blocks or (last := self.blocks[-1]).kind != "text" or self._skeleton[last.end - 1] in ".?!":
            return False
        after_display = self._skeleton[last.end - 1] == MATHS and self._text[last.end - 2 : last.end] in ("$$", r"\]")
        return bool(_DISPLAY.fullmatch(self._skeleton, start, end)) or (after_display and self._text[start].islower())


def cells(text: str, skeleton: str, start: int, end: int) -> tuple[str, ...]:
    """Split a row of a table, leaving the bars and ampersands of its formulas alone."""
    separator = "|" if "|" in skeleton[start:end] else "&"
    cuts = [start - 1, *(at for at in range(start, end) if skeleton[at] == separator and text[at - 1] != "\\"), end]
    found = [text[left + 1 : right].strip() for left, right in pairwise(cuts)]
    row = skeleton[start:end].strip()
    return tuple(found[row.startswith("|") : len(found) - row.endswith("|")])
