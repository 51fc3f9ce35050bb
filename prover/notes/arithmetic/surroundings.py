"""What the words around a false equation may say in its defence."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from prover.notes.arithmetic.chains import ARITHMETIC, Comparison
from prover.notes.note import Block, Note
from prover.notes.sentences import sentences

_REACH = 600  # characters of a long paragraph that count as near
_MODULUS = re.compile(r"(?:mod(?:ulo|ulus)?|GF|[ZFℤ𝔽]\}?[_/])[ ({$~\\]*\d")
_SHAPE = re.compile(r"[\d\s()*·]*(?:(?:×|\\times| \* |\\cdot)[\d\s()]+)+")
_QUOTED = re.compile(r"(?:(?<![^\s(])\"|[“‘]|(?<!`)``(?!`))[^\"”’'\n]{0,60}$")


def _words(text: str) -> str:
    return " ".join(text.lower().split())


@dataclass
class Surroundings:
    note: Note

    def excuse(self, comparison: Comparison, left: str, right: str, ratio: float) -> str:
        """Why the comparison is not to be taken at face value, or nothing."""
        note, start, end = self.note, comparison.left.start, comparison.right.end
        index = note.block_index(start)
        block = note.blocks[index] if index >= 0 else Block(start, end)
        frame = _words(" ".join((*block.frame, *block.columns)))
        reach = max(note.blocks[index - 1].start if index > 0 else 0, start - _REACH), min(block.end, end + _REACH)
        nearby = _words(f"{frame} {note.text[slice(*reach)]}")
        before, sentence, following = self._sentences(block, start, end)
        unit = comparison.unit.lower()
        if unit in ("%", "°") or ARITHMETIC.scale.fullmatch(unit):
            return "its result has a unit"
        if ARITHMETIC.duration.fullmatch(unit) and not 1 / 3 < ratio < 3:
            return "its result has a unit"
        if ARITHMETIC.other_system.search(nearby) or self._may_be_a_residue(right):
            return "it may be meant in another number system"
        if _SHAPE.fullmatch(left) and _SHAPE.fullmatch(right) and re.search(r"×|times| \* ", right):
            return "it may speak of shapes"
        denied = ARITHMETIC.denial.search(f"{sentence} {following}") or ARITHMETIC.unasserted_frame.search(frame)
        supposed = ARITHMETIC.supposing.search(before) or ARITHMETIC.unasserted.search(before) or _QUOTED.search(before)
        absurd = ARITHMETIC.counterfactual.search(before) and not re.search(r"\.|\d{3}|10\^", f"{left} {right}")
        if denied or supposed or absurd or sentence.rstrip("*_ ").endswith("?"):
            return "it is supposed, quoted or denied"
        return ""

    def _sentences(self, block: Block, start: int, end: int) -> tuple[str, str, str]:
        """The sentence up to the comparison, the whole of it, and the opening of what follows."""
        text = self.note.text
        near = replace(block, start=max(block.start, start - _REACH), end=min(block.end, end + _REACH))
        first, last = next((found for found in sentences(self.note, near) if found.end > start), (start, end))
        following = re.match(
            r"\W*(?:this|that|which|but|a|contradiction|absurd|wrong|false|no|oops)\b[^.]*",
            text[last : last + 120].lower(),
        )
        return _words(text[first:start]), _words(text[first:last]), _words(following[0] if following else "")

    def _may_be_a_residue(self, right: str) -> bool:
        return self._names_a_modulus and bool(re.fullmatch(r"\s*[0-9]{1,2}\s*", right))

    @cached_property
    def _names_a_modulus(self) -> bool:
        return bool(_MODULUS.search(self.note.text))
