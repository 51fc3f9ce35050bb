"""The layout that Markdown and plain text share: headings, paragraphs, lists, quotations and tables."""

import re

from prover.notes.readers.outline import DEEPEST_FRAME, Outline, cells

_LINE = re.compile(
    r"""^(?P<indent>[ \t>]*)(?:
        (?P<hashes>\#{1,6})[ \t]
      | (?P<rule>={3,}|-{3,}|\*{3,}|_{3,})[ \t]*$
      | (?P<divider>[-:+ \t]*\|[-:|+ \t]*)$
      | (?P<row>\|(?=.*\|[ \t]*$))
      | (?P<item>(?:[-*+•–]|\(?\d{1,3}[.)])[ \t] | \[\^?[\w-]+\]:?[ \t])
      | (?P<callout>\[![\w-]+\])
      | (?P<division>:{3,})
    )?(?P<rest>.*)""",
    re.MULTILINE | re.VERBOSE,
)


class Layout:
    """Reads line by line. A block ends at a blank line, or at a line that starts another."""

    def __init__(self, outline: Outline, text: str, skeleton: str) -> None:
        self._outline, self._text, self._skeleton = outline, text, skeleton
        self._start: int | None = None  # of the block that is still open
        self._within: tuple[str, ...] = ()
        self._parents: list[tuple[int, str]] = []  # enclosing items and lead-ins, by indentation
        self._divisions: list[str] = []
        self._columns: tuple[str, ...] = ()

    def read(self, position: int = 0) -> None:
        for line in _LINE.finditer(self._skeleton, position):
            self._take(line)
        self._close(len(self._text))

    def _take(self, line: re.Match[str]) -> None:
        start, end = line.end("indent"), line.end()
        if line["divider"] or line["row"] or (self._columns and "|" in line["rest"]):
            self._table(line)
            return
        self._columns = ()
        if line["rule"] and self._start is not None and line["rule"][0] in "=-":
            self._outline.heading(1 if line["rule"][0] == "=" else 2, self._start, line.start())
            self._start = None
        elif line["hashes"]:
            self._close(line.start())
            self._parents.clear()
            self._outline.heading(len(line["hashes"]), line.start("rest"), end)
        elif line["division"]:
            self._close(line.start())
            if line["rest"].strip():
                self._divisions.append(self._outline.label(*line.span("rest")))
            else:
                del self._divisions[-1:]
        elif line["rule"] or start == end:
            self._close(line.start())
        elif line["item"] or line["callout"] or self._start is None:
            self._close(line.start())
            self._open(line)

    def _open(self, line: re.Match[str]) -> None:
        start, end = line.end("indent"), line.end()
        # An item ranks below a paragraph that is indented as far as it is.
        depth = 2 * len(line["indent"]) + bool(line["item"])
        if not self._parents and (lead_in := self._outline.lead_in()):
            self._parents.append((0, lead_in))
        while self._parents and self._parents[-1][0] >= depth:
            self._parents.pop()
        parents = [label for _, label in self._parents[-DEEPEST_FRAME:]]
        self._start, self._within = start, (*self._divisions[-DEEPEST_FRAME:], *parents)
        if line["item"]:
            self._parents.append((depth, self._outline.label(start, end)))
        elif line["callout"]:
            self._parents.append((1, self._outline.label(start, end)))

    def _table(self, line: re.Match[str]) -> None:
        if line["divider"] and self._start is not None:  # the first row of a table with no outer bars
            self._columns = cells(self._text, self._skeleton, self._start, line.start())
        self._close(line.start())
        if not line["divider"]:
            start, end = line.end("indent"), line.end()
            self._outline.add(start, end, kind="row", columns=self._columns)
            self._columns = self._columns or cells(self._text, self._skeleton, start, end)

    def _close(self, end: int) -> None:
        if self._start is not None:
            self._outline.add(self._start, end, self._within)
            self._start = None
