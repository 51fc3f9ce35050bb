"""Find formulas. One that is never closed is no formula, so a stray `$` spoils its paragraph at most."""

import re
from collections.abc import Iterator

from prover.notes.note import Maths, Range

_ENVIRONMENT = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|aligned|split)\*?"
_OPENER = re.compile(rf"\\(?:[\\$(\[]|begin\{{({_ENVIRONMENT})\}})|\$\$?")
_DOLLAR = re.compile(r"\\.|\$|\n[ \t>]*\n", re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_WORD = re.compile(r"(?<![\\\w{])[A-Za-z]{3,}")
_TEXT = re.compile(r"\\(?:text\w*|mbox|intertext)\{[^{}]*\}")
_PROSE = re.compile(rf"{_TEXT.pattern}|(?<![\\\w])([A-Za-z]{{2,}} [A-Za-z]{{2,}} [A-Za-z]{{2,}})")
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]"}


def find_formulas(text: str, *, dollar_is_money: bool) -> Iterator[Maths]:
    position = 0
    reaches: dict[str, Range] = {}  # by closer, so that many openers share one search for it
    while opener := _OPENER.search(text, position):
        position = start = opener.end()
        closer = rf"\end{{{opener[1]}}}" if opener[1] else _CLOSERS.get(opener[0], "$")
        if opener[0] == "$":
            end = _closing_dollar(text, start, dollar_is_money)
        elif closer == "$":  # an escape
            end = -1
        else:
            if closer not in reaches or reaches[closer].end < start:
                reaches[closer] = _reach(text, start, closer)
            end = reaches[closer].end if start >= reaches[closer].start else -1
        if end >= 0:
            position = end + len(closer)
            yield Maths(opener.start(), position, Range(start, end))


def _reach(text: str, start: int, closer: str) -> Range:
    """The longest body that the next closer can end.

    A display may hold a blank line, but then no prose: that would be the text between two displays.
    """
    if (end := text.find(closer, start)) < 0:
        return Range(len(text) + 1, len(text))
    if gaps := [gap.start() for gap in _BLANK_LINE.finditer(text, start, end)]:
        prose = [words.start() for words in _PROSE.finditer(text, start, end) if words[1]]
        start = min(gaps[-1], prose[-1]) + 1 if prose else start
    return Range(start, end)


def _closing_dollar(text: str, start: int, dollar_is_money: bool) -> int:
    mark = next((mark for mark in _DOLLAR.finditer(text, start) if mark[0][0] != "\\"), None)
    if mark is None or mark[0] != "$":
        return -1
    end = mark.start()
    if dollar_is_money:
        padded = text[start].isspace(), text[end - 1].isspace()
        if text[end + 1 : end + 2].isdigit() or (any(padded) and _WORD.search(_TEXT.sub("", text[start:end]))):
            return -1
    return end
