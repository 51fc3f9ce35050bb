"""Text to statements, nested by indentation. A bad line costs one error, and the rest is still read."""

import re
from collections import ChainMap
from collections.abc import Container
from dataclasses import dataclass

from prover.findings import Diagnostic, Fix, Span
from prover.syntax.errors import Unreadable
from prover.syntax.lines import LineKind, read_line
from prover.syntax.names import canonical
from prover.syntax.recovery import advice, is_unknown, salvage
from prover.syntax.spellings import FUNCTIONS, OVER_A_RANGE, is_built_in, keyword, untypeset
from prover.syntax.statements import (
    Chance,
    Condition,
    Content,
    Declaration,
    Detail,
    Document,
    Header,
    Import,
    Lost,
    Needs,
    Statement,
    Using,
)

# What the lines under a statement are, by its keyword.
_BODIES: dict[str, LineKind] = {
    **dict.fromkeys(("lemma", "claim"), "statement"),
    **dict.fromkeys(("assume", "cite", "conjecture", "evidence"), "detail"),
    "setting": "field",
    "composition": "stage",
}
_LINE_END = re.compile(r"\r\n?|\n")
_CONTENT = re.compile(r"[^\s\ufeff\u200b]")
_SIGNATURE = r"([^\s(),<>=≤≥]+)\s*\([^()]*\)\s*"
_DECLARED_FUNCTION = {
    "some": re.compile(rf"(?:^|[,<>=≤≥])\s*{_SIGNATURE}(?=[,<>=≤≥:#\\]|$)"),
    "let": re.compile(rf"(?:^(?:[-0-9./ ]+(?:<=?|≤))?|(?<=\)),)\s*{_SIGNATURE}(?=[,<>=≤≥:#∈\\]|in\b|$)"),
}
_BETWEEN_BOUNDS = re.compile(r"(?:[<>]=?|[≤≥]|\\[lg]eq? )\s*(\\?[^\W\d]\w*+)\([\w\s,]*+\)\s*(?=[<>≤≥]|\\[lg]e)")
_PROSE = re.compile(r"(?!(?:for|and|iff|then|implies)\b)([a-z]{3,})(?=[\s:]|$)|[?@%;\"'`]", re.IGNORECASE | re.ASCII)
_DECLARATION = re.compile(r"(let|some)\s+", re.IGNORECASE)


def parse(text: str) -> Document:
    reader = _Reader()
    for number, line in enumerate(_LINE_END.split(text), 1):
        reader.read(line, number)
    reader.close_blocks(indent=0)
    return Document(reader.open[0].lines, reader.diagnostics)


def keyword_of(content: Content) -> str:
    return getattr(content, "keyword", "")


def _has_meaning(word: str, declared: Container[str]) -> bool:
    name = canonical(word)
    return len(name) == 1 or name in declared or is_built_in(word) or word.lower() in (*FUNCTIONS, *OVER_A_RANGE)


@dataclass
class _Block:
    owner: Statement | None
    indent: int
    kind: LineKind
    lines: list[Statement]
    declared: ChainMap[str, bool]  # whether each name takes arguments
    last_indent: int = 0
    last_begun: Statement | None = None  # the last line that is known to start a statement


class _Reader:
    def __init__(self) -> None:
        self.open = [_Block(None, -1, "statement", [], ChainMap())]
        self.diagnostics: list[Diagnostic] = []
        self.last_begun: Statement | None = None  # in any block

    def read(self, line: str, number: int) -> None:
        margin = _CONTENT.split(line, maxsplit=1)[0]
        source = line[len(margin) :].rstrip()
        if not source or source[0] == "#":
            return
        indent = len(margin.strip("\ufeff\u200b").expandtabs(4))
        self.close_blocks(indent)
        column = len(margin) + 1
        span = Span(number, column, number, column + len(source))
        block = self.open[-1]
        statement = self._statement(source, span, block)
        # `assume` seldom has lines under it, so a whole statement there is only indented unevenly.
        uneven = statement.fault and block.owner and keyword_of(block.owner.content) == "assume"
        if uneven and not (sibling := self._statement(source, span, self.open[-2])).fault:
            self.open.pop()
            statement, block = sibling, self.open[-1]
        unknown = isinstance(statement.content, Lost) and is_unknown(statement.content, source)
        if statement.fault:
            self.diagnostics.append(statement.fault)
            self._doubt_previous(statement, block, unknown, is_indented=indent > block.last_indent)
        block.lines.append(statement)
        block.last_indent = indent
        if not unknown:
            self.last_begun = block.last_begun = statement
        kind = "statement" if unknown else _BODIES.get(keyword_of(statement.content))
        if kind and block.kind == "statement":
            self.open.append(_Block(statement, indent, kind, statement.body, block.declared.new_child()))

    def close_blocks(self, indent: int) -> None:
        while self.open[-1].indent >= indent:
            owner = self.open.pop().owner
            if owner and isinstance(owner.content, Header) and not owner.body and owner.content.keyword != "setting":
                message = f"this {owner.content.keyword} has no lines"
                owner.fault = Diagnostic(owner.span, "syntax", message, "indent the lines that belong to it")
                self.diagnostics.append(owner.fault)

    def _statement(self, source: str, span: Span, block: _Block) -> Statement:
        if declaration := _DECLARATION.match(source):
            word = keyword(declaration[1])
            names = _DECLARED_FUNCTION[word].findall(untypeset(source[declaration.end() :]))
            names = names[:1] + [name for name in names[1:] if not is_built_in(name) or word == "let"]
            between = (name for name in _BETWEEN_BOUNDS.findall(source) if not is_built_in(name))
            names += [name for name in between if canonical(name) not in block.declared]
            block.declared.update(dict.fromkeys(map(canonical, names), True))
        try:
            content, scanner = read_line(source, block.kind, block.declared)
            self._check_place(content, block, scanner.last.end)
        except Unreadable as error:
            lost = salvage(source)
            if block.owner and lost.keyword in ("lemma", "claim", "setting", "composition"):
                lost = Lost("", lost.name, lost.mentions)
            statement = Statement(lost, span, source)
            place = statement.span_of(error.start, max(error.end, error.start + 1))
            fixes = tuple(Fix(f"Write `{spelling}`", place, spelling) for spelling in error.spellings)
            statement.fault = Diagnostic(place, error.rule, error.message, error.help or advice(source), fixes=fixes)
            return statement
        if isinstance(content, Declaration) and content.dimension:
            block.declared.update((vector.name, True) for vector in content.subjects)
        if declaration or keyword_of(content) == "bound":  # a bound declares its constants
            block.declared.update(
                {
                    name: False
                    for name, token in scanner.names.items()
                    if not token.declared and name not in block.declared
                }
            )
        places = {name: (token.start, token.end) for name, token in scanner.names.items()}
        span = Span(span.line, span.column, span.line, span.column + scanner.last.end)
        calls = {token.value: token.call for token in scanner.variables if token.call}
        applied = {token.value for token in scanner.variables if token.touches_bracket}
        return Statement(
            content, span, source, places, applied=applied, calls=calls, has_bare_call=scanner.has_bare_call
        )

    def _check_place(self, content: Content, block: _Block, end: int) -> None:
        owner = keyword_of(block.owner.content) if block.owner else ""
        if owner and isinstance(content, Header | Condition | Import):
            raise Unreadable(f"this line cannot be inside a {owner}", 0, end, help="remove its indentation")
        if owner == "lemma" and (isinstance(content, Using) or keyword_of(content) == "bound"):
            raise Unreadable(
                "this line belongs in a claim", 0, end, help="in a lemma, write `assume` or `show … using`"
            )
        if owner == "assume" and isinstance(content, Needs | Chance):
            raise Unreadable("this line belongs under a `cite`", 0, end)

    def _doubt_previous(self, lost: Statement, block: _Block, unknown: bool, is_indented: bool) -> None:
        """A line of no known kind may be the rest of the one above, except for prose after a `show`."""
        if block.kind != "statement" or not (last := self.last_begun) or not block.last_begun:
            return
        start = _PROSE.match(lost.source)
        is_prose = start and not (start[1] and _has_meaning(start[1], block.declared)) and not is_indented
        is_apart = is_prose and keyword_of(last.content) == "show"
        if unknown and not is_apart and not isinstance(last.content, Condition | Import):
            last.fault = last.fault or lost.fault
        if self._belongs_under(previous := block.last_begun, lost.source):
            previous.fault = previous.fault or lost.fault

    def _belongs_under(self, previous: Statement, source: str) -> bool:
        kind = _BODIES.get(keyword_of(previous.content), "statement")
        try:
            return kind != "statement" and not isinstance(read_line(source, kind, self.open[-1].declared)[0], Detail)
        except Unreadable:
            return kind == "detail" and source.lower().startswith(("need", "with"))
