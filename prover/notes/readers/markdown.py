"""Markdown as GitHub, Obsidian and Quarto write it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pyromark

from prover.notes.macros import find_macros
from prover.notes.note import Maths, Note, Range, blank, overwrite, skeleton
from prover.notes.readers.layout import Layout
from prover.notes.readers.maths import find_formulas
from prover.notes.readers.outline import Outline

_OPTIONS = pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_STRIKETHROUGH
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w#])(.*?\n)(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=][ \t]*(?:[>|][-+]?)?(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_PROSE_FIELDS = {"title", "subtitle", "summary", "description", "abstract", "claim"}
_STATUS = re.compile(r"^[-*> \t]*status[* \t]*[:=][*:= \t\"']*(\w+)", re.IGNORECASE | re.MULTILINE)
_STATUS_WITHIN = 2000
_HIDING = re.compile(r"<!--|%%|<(pre|code|script|style|del|s|strike)(?:\s[^<>]*)?>")
_FENCE = re.compile(r"`{3,}|~{3,}")
_AFTER_A_FENCE = re.compile(r"\t(?<=[`~]\t)[ \t]*+$", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_SPILLS_ON_PURPOSE = (
    "claim",
    "md",
    "markdown",
)  # no line of a claim block may be dropped, and a sample may hold fences
_MOST_PARSES = 4
_ESCAPED_DELIMITER = re.compile(r"\\\\(?=[()]|\[(?!\d+(?:pt|ex|em|mm))|\])")


@dataclass
class _Inline:
    """What one stretch of Markdown holds, apart from its layout."""

    text: str
    formulas: list[Maths]
    comments: list[tuple[Range, str]]
    claim_lines: list[tuple[int, str]]


@dataclass
class _Code:
    """What the Markdown parser finds that is not prose."""

    hidden: list[Range] = field(default_factory=list)
    unclosed: list[Range] = field(default_factory=list)  # each fence that is never closed, with its first paragraph
    maths: list[Maths] = field(default_factory=list)
    claim_lines: list[tuple[int, str]] = field(default_factory=list)


def read(source: str, cuts: Sequence[int] = ()) -> Note:
    """No fence, comment or formula reaches across one of the `cuts`, which lie between the cells of a notebook."""
    edges = [0, *cuts, len(source)]
    front = _FRONT_MATTER.match(source, 0, edges[1])
    body = front.end() if front else 0
    parts = [(start, _inline(source[start:end], 0 if start else body)) for start, end in pairwise(edges)]
    text = "".join(part.text for _, part in parts)
    formulas = [
        Maths(formula.start + by, formula.end + by, _moved(formula.body, by)) if by else formula
        for by, part in parts
        for formula in part.formulas
    ]
    masked = skeleton(text, formulas)
    outline = Outline(text, masked)
    for entry in _FIELD.finditer(text, 0, body and body - 4):
        outline.add(*entry.span(2), kind="heading" if entry[1].lower() in _PROSE_FIELDS else "field")
    Layout(outline, text, masked).read(body)
    status = _STATUS.search(text, 0, max(body, _STATUS_WITHIN))
    return Note(
        source,
        text,
        masked,
        outline.blocks,
        formulas,
        [(_moved(where, by), comment) for by, part in parts for where, comment in part.comments],
        claim_lines=[(start + by, line) for by, part in parts for start, line in part.claim_lines],
        macros=dict(macro for _, macro in find_macros(text)),
        status=status[1].lower() if status else "",
    )


def _moved(where: Range, by: int) -> Range:
    return Range(where.start + by, where.end + by)


def _inline(source: str, body: int) -> _Inline:
    code = _find_code(source, body)
    text = blank(source, code.hidden)
    comments, hidden = _find_hidden(text, body)
    text = blank(text, hidden)
    # Some site generators want \\( and \\) around a formula.
    text = overwrite(text, ((mark.start(), " ") for mark in _ESCAPED_DELIMITER.finditer(text)))
    fenced = [formula for formula in code.maths if text[slice(*formula.body)].strip()]
    unfenced = blank(text, (Range(formula.start, formula.end) for formula in fenced))
    formulas = sorted([*fenced, *find_formulas(unfenced, dollar_is_money=True)])
    return _Inline(text, formulas, comments, [line for line in code.claim_lines if not _covers(hidden, line[0])])


def _covers(ranges: list[Range], offset: int) -> bool:
    after = bisect_right(ranges, offset, key=lambda where: where.start)
    return after > 0 and offset < ranges[after - 1].end


def _find_code(source: str, body: int) -> _Code:
    """A fence that is never closed hides one paragraph, where CommonMark would have it hide all that follows."""
    unclosed: list[Range] = []
    for _ in range(_MOST_PARSES):
        code = _parse(blank(source, unclosed), body)
        if not code.unclosed:
            break
        unclosed += code.unclosed
    code.hidden += unclosed
    return code


def _unclosed(source: str, start: int, end: int) -> Range | None:
    """The block runs to the text's end, or over a fence like its own that names a language, which opens one."""
    if not (fence := _FENCE.search(source, start, end)):
        return None
    block = source[fence.end() : end]
    reopened = re.search(rf"\n[ \t>]*{fence[0]}[ \t]*[\w{{]", block)
    is_closed = end < len(source.rstrip()) or ("\n" in block and block.rstrip().endswith(fence[0]))
    if is_closed and not reopened:
        return None
    last = fence.end() + reopened.start() if reopened else end
    gap = _BLANK_LINE.search(source, start, last)
    return Range(start, gap.start() if gap else last)


def _parse(source: str, body: int) -> _Code:
    # The parser counts bytes. With one byte for each character, it counts characters.
    narrow = " " * max(0, body - 1) + "\n" * bool(body) + source[body:].encode("ascii", "replace").decode()
    narrow = _AFTER_A_FENCE.sub(
        lambda gap: " " * len(gap[0]), narrow
    )  # the parser takes no tab there, as CommonMark does
    code = _Code()
    language, struck_until = None, 0
    events: Any = pyromark.events_with_range(narrow, options=_OPTIONS)
    for event, where in events:
        if isinstance(event, str):
            continue
        start, end = where["start"], where["end"]
        if "Text" in event:
            if language == "claim":
                lines = re.compile(r".*\n|.+").finditer(source, start, end)
                code.claim_lines += [(line.start(), line[0].rstrip("\n")) for line in lines]
        elif "Code" in event:
            if source[start - 1 : start] == source[end : end + 1] == "$":  # GitHub's $`...`$
                code.hidden += [Range(start, start + 1), Range(end - 1, end)]
            else:
                code.hidden.append(Range(start, end))
        elif event.get("End") == "CodeBlock":
            language = None
        elif (opened := event.get("Start")) == "Strikethrough":
            if source.startswith("~~", start) and start >= struck_until:  # a single tilde usually means "about"
                code.hidden.append(Range(start, struck_until := end))
        elif isinstance(opened, dict) and (block := opened.get("CodeBlock")):
            language = "" if block == "Indented" else "".join(re.findall(r"\w+", block["Fenced"])[:1]).lower()
            if block != "Indented" and language not in _SPILLS_ON_PURPOSE and (cut := _unclosed(source, start, end)):
                code.unclosed.append(cut)
            if language == "math" and (first := source.find("\n", start, end)) >= 0:
                code.maths.append(Maths(start, end, Range(first + 1, max(first + 1, source.rfind("\n", start, end)))))
            else:
                code.hidden.append(Range(start, end))
    return code


def _find_hidden(text: str, position: int) -> tuple[list[tuple[Range, str]], list[Range]]:
    """The comments, and the ranges of all that HTML and Obsidian keep from the reader."""
    comments, hidden = [], []
    unclosed: set[str] = set()
    while opener := _HIDING.search(text, position):
        closer = f"</{opener[1]}>" if opener[1] else "-->" if opener[0] == "<!--" else "%%"
        position = opener.end()
        if closer in unclosed or (end := text.find(closer, position)) < 0:
            unclosed.add(closer)
            continue
        position = end + len(closer)
        hidden.append(Range(opener.start(), position))
        if not opener[1]:
            comments.append((hidden[-1], text[opener.end() : end]))
    return comments, hidden
