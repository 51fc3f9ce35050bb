"""Where the groups of a LaTeX text end."""

import re

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


class Braces:
    """Asked from left to right, it reads no brace twice, even if none is ever closed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._ends: dict[int, int | None] = {}

    def end(self, start: int) -> int | None:
        """The offset just past the brace that closes the one at `start`."""
        if start not in self._ends:
            self._match(start)
        return self._ends[start]

    def _match(self, start: int) -> None:
        opened = [start]
        for brace in _BRACE.finditer(self._text, start + 1):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}":
                self._ends[opened.pop()] = brace.end()
                if not opened:
                    return
        self._ends |= dict.fromkeys(opened)
