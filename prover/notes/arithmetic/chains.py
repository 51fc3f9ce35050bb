"""Find comparisons between numbers, in formulas and in prose, without parsing anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from prover.notes.glance import ANCHORS, DIGIT, FUNCTION, NAMED_NUMBER
from prover.notes.note import MATHS, Maths, Note, Range
from prover.notes.relations import RELATION, SIGNS
from prover.notes.vocabulary import ARITHMETIC

_STRUCTURE = re.compile(
    rf"""(?P<same_line>\\\\(?:\[\w+\])?(?:\s|&|\\q?quad)*+(?={RELATION}|[-+]|\\(?:times|cdot))
           | (?:[-+]|\\times|\\cdot)[\s{{}}]*\\\\[\s&]* | (?:&|\\q?quad)(?:\s|&|\\q?quad){{0,80}}+(?={RELATION}|[-+]))
      | (?P<relation>(?<![!:=<>-])(?<!\\not){RELATION}(?![=<>]))(?:\s|&|\\q?quad)*
      | (?P<stop>\\\\(?:\[\w+\])? | \\(?:q?quad|implies|iff|Rightarrow|Longrightarrow|therefore)\b | [&;⇒∴]
           | ,(?!\d|\\!) | \\(?:begin|end)\{{(?:align|split|gather|equation|eqnarray)\w*\*?\}})
      | \\(?:text\w*|mbox)\{{(?P<text>[^{{}}]*)\}}
      | (?P<open>\\begin\b|[({{\[]) | (?P<close>\\end\b|[)}}\]]) | \\[A-Za-z]+ | \\[^{{}}]""",
    re.VERBOSE,
)
_OPERATOR = r"[-+*/^×·⋅÷−–=≈<>≤≥]"
_RUN = re.compile(
    rf"""(?:[{DIGIT}⁻⁺₀-₉()√⌈⌉⌊⌋%π]|{_OPERATOR}(?:[ \t]*\n)?|\n(?=[ \t]*[=≈+×])|[^\S\n]|(?<=[\d)])!|~=
          |(?<=\d)[.,](?=\d)|(?<=\s)\.(?=\d)|(?<=\d)(?:\.\.\.|…)|(?<=\d)(?:x|[eE]-?)(?=\d)|(?<=[\d)]\ )x(?=\ [\d(])
          |\b(?:{FUNCTION})(?:_?\d+)?(?=[ (₀-₉])|\be(?=\^))+""",
    re.VERBOSE,
)
_PROSE_RELATION = re.compile(rf"(?<![-=<>]){RELATION}(?![=<>])")
_LEADING = re.compile(r"(?:\s|\*+(?=[\d(])|\)(?=\s))*")
_MARKER = re.compile(r"[ \t>]*(?:(?:[-*+–]|\(?\d{1,2}\))\s+)?")
_ASIDE = re.compile(r"(?<=[\d%)*])\s+(?:\(|[-–]\s*$|[-=]+>)")
_TRAILING_TEXT = re.compile(r"(?:\\[,;: ]|[\s~])*\\(?:text\w*|mathrm|mbox)\{([^{}]*)\}[\s.]*$")
_BOX = re.compile(r"\s*\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}[\s.]*")
_WORD_AFTER = re.compile(r"(?:[\s$*~}]|\\[,;) \]])*([^\W\d]+|\\?%|°)?")
_FACTOR = re.compile(r"\A[×x](?=[.,;)\n]| [a-z]{2}|\Z)")  # as in "6x faster"
_HTML_BEFORE = re.compile(r"(?:su[bp]>|&(?!nbsp)#?\w+;) *\Z")
_HTML_AFTER = re.compile(r"<su[bp]>")
_LONGEST_RUN = 2000


@dataclass(frozen=True)
class Comparison:
    """One link of a chain such as `a = b <= c`."""

    left: Range
    sign: str
    right: Range
    unit: str = ""  # the word after its right side
    in_prose: bool = False
    continues: bool = False
    resumes: bool = False  # its left side is the right side of another link

    @property
    def extent(self) -> Range:
        return Range(self.left.start, self.right.end)


def find_comparisons(note: Note) -> Iterator[Comparison]:
    return (comparison for comparison in _candidates(note) if not _is_cut_short(note, comparison))


def _is_cut_short(note: Note, comparison: Comparison) -> bool:
    """By HTML that is part of the sum, or by code that the reader hid, as in `\\texttt{f}(3) + 1 = 7`."""
    start, end = comparison.extent
    before = note.text[max(0, start - 12) : start]
    hidden = before.endswith(" ") and note.text[start] == "(" and not note.source[note.origin(start - 1)].isspace()
    return bool(hidden or _HTML_BEFORE.search(before) or _HTML_AFTER.match(note.text, end))


def _candidates(note: Note) -> Iterator[Comparison]:
    formulas: dict[Maths, None] = {}
    blocks: dict[int, None] = {}
    for anchor in (found for pattern in ANCHORS for found in pattern.finditer(note.text)):
        if formula := note.formula_at(anchor.start()):
            formulas[formula] = None
        elif (index := note.block_index(anchor.start())) >= 0:
            blocks[index] = None
    if names := set(NAMED_NUMBER.findall(note.source)):
        bodies = ((formula, formula.body.of(note.text)) for formula in note.formulas)
        formulas |= {formula: None for formula, body in bodies if names & {*re.findall(r"\\[A-Za-z]+", body)}}
    for formula in formulas:
        yield from _in_formula(note, formula)
    for block in (note.blocks[index] for index in blocks if note.blocks[index].kind != "field"):
        for run in _RUN.finditer(note.skeleton, block.start, block.end):
            if len(run[0]) < _LONGEST_RUN and _PROSE_RELATION.search(run[0]):
                yield from _in_prose(note, Range(*run.span()))


def _trimmed(text: str, start: int, end: int, junk: str = "") -> Range:
    stretch = text[start:end]
    end = start + len(stretch.rstrip().rstrip(junk).rstrip())
    return Range(min(end, start + len(stretch) - len(stretch.lstrip())), end)


def _word_after(text: str, offset: int) -> str:
    return (next(_WORD_AFTER.finditer(text, offset))[1] or "").lstrip("\\")


def _links(sides: list[Range | None], signs: list[str], unit: str, in_prose: bool) -> Iterator[Comparison]:
    for place, ((left, right), sign) in enumerate(zip(pairwise(sides), signs, strict=True), 1):
        if left and right:
            last = place == len(signs)
            yield Comparison(left, SIGNS[sign], right, unit if last else "", in_prose, not last, place > 1)


def _in_formula(note: Note, formula: Maths) -> Iterator[Comparison]:
    text, (start, end) = note.text, formula.body
    if box := _BOX.fullmatch(text, start, end):
        start, end = box.span(1)
    sides: list[Range | None] = []
    signs: list[str] = []
    # `5 + $3 \cdot 2 = 11$` is only the tail of a sum.
    whole = not re.search(rf"[\d{MATHS}] ?[-+×·/] ?$", note.skeleton[max(0, formula.start - 4) : formula.start])
    depth = 0
    tokens = list(_STRUCTURE.finditer(text, start, end))
    in_columns = any(token["stop"] == "&" for token in tokens)  # then a row does not go on from the end of the last
    for token in (*tokens, None):
        depth += bool(token and token["open"]) - bool(token and token["close"])
        if token and (depth or not (token["relation"] or _ends_statement(token, in_columns))):
            continue
        stop = token.start() if token else end
        words = _TRAILING_TEXT.search(text, max(start, stop - 100), stop) if not token or token["stop"] else None
        sides.append(_trimmed(text, start, words.start() if words else stop, ",") if whole else None)
        start, whole = token.end() if token else end, True
        if token and token["relation"]:
            signs.append(token["relation"])
            continue
        if not token and re.match(rf" ?[+×·/] ?[\d{MATHS}]", note.skeleton[formula.end : formula.end + 4]):
            sides[-1] = None
        unit = _word_after(words[1], 0) if words else _word_after(text, stop if token else formula.end)
        yield from _links(sides, signs, unit, in_prose=False)
        sides, signs = [], []


def _ends_statement(token: re.Match[str], in_columns: bool) -> bool:
    if words := token["text"]:
        return words.rstrip().endswith(":") or bool(ARITHMETIC.connective.match(words.strip(" ,(")))
    return bool(token["stop"] or (in_columns and re.search(r"\\\\|&\s*&", token["same_line"] or "")))


def _in_prose(note: Note, run: Range) -> Iterator[Comparison]:
    text, (start, end) = note.skeleton, run
    if text[start - 1 : start] in ("", "\n"):
        start = next(_MARKER.finditer(text, start, end)).end()
    start = next(_LEADING.finditer(text, start, end)).end()
    relations = list(_PROSE_RELATION.finditer(text, start, end))
    if not relations:
        return
    if aside := _ASIDE.search(text, relations[-1].end(), end):
        end = aside.start()
    cuts = [start, *(edge for relation in relations for edge in relation.span()), end]
    ranges = [_trimmed(text, *edges) for edges in zip(cuts[::2], cuts[1::2], strict=True)]
    first, last = ranges[0], _trimmed(text, *ranges[-1], "*(×")
    is_tuple = _unclosed(text, first) < 0 < _unclosed(text, last)  # `(1 + 2, 3 + 4) = (3, 7)`
    first, last = _balanced(text, first), _balanced(text, last)
    sides = [
        first if _starts_cleanly(text, first) and not is_tuple else None,
        *ranges[1:-1],
        last if _ends_cleanly(text, last) else None,
    ]
    if len(sides) > 2 and text[cuts[1] - 1 : cuts[2] + 1].count(" ") == 0 and text[cuts[3] - 1] == " ":
        sides[1] = sides[1] if sides[0] else None  # a setting, and what it comes to: `R=3 = 5 * 3`
    yield from _links(sides, [relation[0] for relation in relations], _word_after(text, last.end), in_prose=True)


def _unclosed(text: str, side: Range) -> int:
    return text.count("(", *side) - text.count(")", *side)


def _balanced(text: str, side: Range) -> Range:
    """Without the bracket of an aside in which the chain stands."""
    written, surplus = side.of(text), _unclosed(text, side)
    opened, closed = surplus > 0 and written[0] == "(", surplus < 0 and written[-1] == ")"
    return Range(side.start + opened, side.end - closed)


def _starts_cleanly(text: str, side: Range) -> bool:
    """In `x + 2 * 3 = 7` and in `layer 1 = 784 * 128`, the numbers before the sign are not its whole side."""
    written, before = side.of(text), text[max(0, side.start - 40) : side.start].lower()
    before = re.sub(r"(?:^|\n)[ \t>]*[-+–•] +\Z", "\n", before)
    if not re.match(r"[-−]?[^-−–+*/^×·⋅÷\s]", written) or re.fullmatch(r"[\d.,%]+\**|\d+[-–]\d+(?:-\d+)?", written):
        return False
    if re.search(rf"(?:[^\s(|*\[\"“:]|\d:|[\w)]\*|\w\(|[^\s\w.,:;|*)>—→⇒∴\"”'#\]] +|{MATHS} *)\Z", before):
        return False
    word = re.search(r"(?<!\w\.)([^\W\d]+)\.? +\Z", before)
    named = word and (ARITHMETIC.operator.fullmatch(word[1]) or ARITHMETIC.label.fullmatch(word[1]))
    return not named and not any(before[found.end() :].isspace() for found in ARITHMETIC.part_of.finditer(before))


def _ends_cleanly(text: str, side: Range) -> bool:
    after = _FACTOR.sub("", text[side.end : side.end + 40])
    if (unit := re.match(r"[^\W\d]{2,}", after)) and ARITHMETIC.attached_unit.fullmatch(unit[0].lower()):
        after = f" {after}"
    if re.match(rf"[^\s.,;:)|*\]\"”?]|[:,]\d|\*\w| +\* | *(?:[{MATHS}\\±]|\.\.\.|…)", after):
        return False
    word = re.match(r" +([^\W\d]+)", after)
    if word and not re.fullmatch(r"\**[-−]?[\d.,]+(?:e-?\d+)?%?|\d+/\d+", side.of(text)):
        return bool(ARITHMETIC.connective.fullmatch(word[1])) or not re.search(r"\s", side.of(text))
    return not (word and ARITHMETIC.operator.fullmatch(word[1]) and word[1] not in ("a", "s", "h"))
