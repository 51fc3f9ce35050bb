"""The sentences of a note, each with its wording and its surroundings, worked out only when asked for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from prover.notes.depth.wording import wording
from prover.notes.macros import expand
from prover.notes.note import Block, Macro, Note
from prover.notes.readers.outline import cells
from prover.notes.sentences import sentences

_LONGEST_SENTENCE = 3000
# "**Conjecture.**", "TODO:" or "[ ]" at the head of a block speaks for all of it.
_LABEL = re.compile(r"[-*+\d.) ]*\[ \]|[-+\d.) ]*(?:[\w*\\{}()\[\]!'’-]+[ ,]*){1,5}?[.:\]](?=[\s*_}])")


@dataclass(eq=False)
class Passage:
    note: Note
    block: Block
    start: int
    end: int
    macros: Mapping[str, Macro]
    before: "Passage | None" = field(default=None, repr=False)
    after: "Passage | None" = field(default=None, repr=False)

    @cached_property
    def text(self) -> str:
        return expand(self.note.text[self.start : min(self.end, self.start + _LONGEST_SENTENCE)], self.macros)

    @cached_property
    def words(self) -> str:
        """The wording. Each cell of a table is a clause, with the names of its row and its column."""
        if not self.block.columns:
            return wording(self.text)
        first, *others = cells(self.note.text, self.note.skeleton, self.start, self.end) or ("",)
        clauses = (f"{first}: {column}: {cell}" for column, cell in zip(self.block.columns[1:], others, strict=False))
        return wording(expand("; ".join(clauses)[:_LONGEST_SENTENCE] or first, self.macros))

    @cached_property
    def frame(self) -> tuple[str, ...]:
        """The wording of all that introduces the sentence, innermost first."""
        label = _LABEL.match(self.note.text[self.block.start : self.block.start + 80])
        labels = (*self.block.frame, label[0]) if label else self.block.frame
        return tuple(wording(expand(label, self.macros)) for label in reversed(labels))

    def earlier_in_block(self, most: int = 4) -> list["Passage"]:
        """Nearest first."""
        found, passage = [], self.before
        while passage and passage.block is self.block and len(found) < most:
            found.append(passage)
            passage = passage.before
        return found


def passages(note: Note, macros: Mapping[str, Macro]) -> list[Passage]:
    found = [Passage(note, block, *where, macros) for block in note.blocks for where in sentences(note, block)]
    for first, second in zip(found, found[1:], strict=False):
        first.after, second.before = second, first
    return found
