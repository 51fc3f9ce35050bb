"""Find formulas. One that is never closed is no formula, so a stray `$` spoils its paragraph at most."""

import re
from collections.abc import Iterator

from prover.notes.note import Formula, Range

_ENVIRONMENT = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|aligned|split)\*?"
_OPENER = re.compile(rf"\\(?:[\\$(\[]|begin\{{({_ENVIRONMENT})\}})|\$\$?")
_DOLLAR = re.compile(r"\\.|\$|\n[ \t>]*\n", re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_WORDS = re.compile(r"(?<![\\\w])[A-Za-z]{2,} [A-Za-z]{2,} [A-Za-z]{2,}")
_WORD = re.compile(r"(?<![\\\w{])[A-Za-z]{3,}")
_TEXT = re.compile(r"\\(?:text\w*|mbox|intertext)\{[^{}]*\}")
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_LONGEST = 20_000  # keeps the search for a closer that never comes linear


def find_formulas(text: str, *, dollar_is_money: bool) -> Iterator[Formula]:
    position = 0
    while opener := _OPENER.search(text, position):
        position = start = opener.end()
        closer = rf"\end{{{opener[1]}}}" if opener[1] else _CLOSERS.get(opener[0], "$")
        if opener[0] == "$":
            end = _closing_dollar(text, start, dollar_is_money)
        else:
            end = -1 if closer == "$" else _closing(text, start, closer)
        if end >= 0:
            position = end + len(closer)
            yield Formula(opener.start(), position, Range(start, end))


def _closing(text: str, start: int, closer: str) -> int:
    """A display may hold a blank line, but then no prose: that would be the text between two displays."""
    end = text.find(closer, start, start + _LONGEST)
    if end >= 0 and _BLANK_LINE.search(text, start, end) and _WORDS.search(_TEXT.sub("", text[start:end])):
        return -1
    return end


def _closing_dollar(text: str, start: int, dollar_is_money: bool) -> int:
    mark = next((mark for mark in _DOLLAR.finditer(text, start, start + _LONGEST) if mark[0][0] != "\\"), None)
    if mark is None or mark[0] != "$":
        return -1
    end = mark.start()
    if dollar_is_money:
        padded = text[start].isspace(), text[end - 1].isspace()
        if text[end + 1 : end + 2].isdigit() or (any(padded) and _WORD.search(_TEXT.sub("", text[start:end]))):
            return -1
    return end
