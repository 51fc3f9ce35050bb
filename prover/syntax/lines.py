"""The rules of claim.lark for statements and formulas."""

import re
import unicodedata
from collections.abc import Container
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import Any, Literal

from prover.kernel.terms import Term, call
from prover.syntax.driver import Driver
from prover.syntax.errors import Unreadable
from prover.syntax.expressions import read
from prover.syntax.fields import FieldBuilder, name_of, term_of, words
from prover.syntax.formulas import (
    ERROR_OF,
    Bound,
    Comparison,
    Eventually,
    FreeOf,
    Holds,
    Inclusion,
    Limit,
    Order,
    Relation,
    Tends,
    Value,
)
from prover.syntax.pieces import Piece
from prover.syntax.relations import Relations, comparator, read_relations, stands_alone
from prover.syntax.scanner import Scanner, Token
from prover.syntax.statements import (
    Assertion,
    Chance,
    Condition,
    Content,
    Declaration,
    Detail,
    Header,
    Import,
    Needs,
    Reference,
    Using,
)

LineKind = Literal["statement", "detail", "stage", "field"]


def read_line(source: str, kind: LineKind, functions: Container[str]) -> tuple[Content, Scanner]:
    """Raises `Unreadable`. The scanner knows where the line's names and its last token are."""
    return _read(source, kind, functions) if functions else _read_remembering(source, kind, ())


def _read(source: str, kind: LineKind, functions: Container[str]) -> tuple[Content, Scanner]:
    scanner = Scanner(source, functions)
    return read(_driver(), scanner, kind), scanner


_read_remembering = lru_cache(maxsize=2048)(_read)  # an editor sends every line again at each edit


@cache
def _driver() -> Driver:
    return Driver(["expression.lark", "claim.lark"], ["statement", "detail", "stage", "field"], _LineBuilder())


def _label(token: Token | None) -> Any:
    return token and unicodedata.normalize("NFC", token.value)


def _reference(token: Token | None) -> Any:
    return token and Reference(_label(token), token.start, token.end)


def _unquote(token: Token) -> str:
    return re.sub(r'\\(["\\])', r"\1", token.value[1:-1])


def _links(relations: Relations | None) -> tuple[Relation, ...]:
    return relations.complete() if relations else ()


def _assignments(relations: Relations | None) -> tuple[Relation, ...]:
    """`x = 3, n = L`"""
    links = _links(relations)
    names = {link.left for link in links if link.op == "=" and link.left.op == "variable"}
    if relations and len(names) < len(links):
        start, end = relations.operands[0].start, relations.operands[-1].end
        raise Unreadable("expected one value for each name, as in `x = 3, n = 2`", start, end)
    return links


class _LineBuilder(FieldBuilder):
    def declaration(self, children: list[Any]) -> Declaration:
        keyword, relations, sort, bounds = children
        if sort and relations.links:
            raise Unreadable("the sort comes before the bounds, as in `n: integer >= 1`", sort.start, sort.end)
        for operand in relations.loose:
            if not stands_alone(operand):
                taken = "that of a constant" if operand.shape == "name" else "an expression"
                raise Unreadable(f"expected a name to declare, but found {taken}", operand.start, operand.end)
        listed = tuple(operand.term for operand in relations.leading) if sort or len(relations.leading) > 1 else ()
        subjects = tuple(operand.term for operand in relations.operands if stands_alone(operand))
        links = list(relations.links)
        lefts = listed
        for op, right in bounds or ():
            links += [Relation(left, op, right) for left in lefts]
            lefts = (right,)
        kind: Any = sort and words(sort).removesuffix("s")
        return Declaration("let" if words(keyword) == "let" else "some", subjects, listed, kind, tuple(links))

    def bounds(self, children: list[Any]) -> list[tuple[str, Term]]:
        return [(comparator(op), term_of(right)) for op, right in zip(children[::2], children[1::2], strict=True)]

    def heading(self, children: list[Any]) -> tuple[str | None, Reference | None]:
        name, _, setting = children or (None, None, None)
        return _label(name), _reference(setting)

    def premise(self, children: list[Any]) -> Assertion:
        role, (name, setting), formula, probability = children
        keyword: Any = words(role)
        if keyword != "assume" and not name:
            raise Unreadable(f"expected a name and a colon after `{keyword}`", role.start, role.end)
        if keyword == "assume" and probability:
            raise Unreadable("only a cited result can hold with a probability", role.start, role.end)
        return Assertion(keyword, formula, name, setting, probability=probability)

    def show(self, children: list[Any]) -> Assertion:
        (name, setting), formula, using, hint = children
        return Assertion("show", formula, name, setting, using, *(hint or ()))

    def bound_line(self, children: list[Bound]) -> Assertion:
        return Assertion("bound", children[0])

    def using_line(self, children: list[Using]) -> Using:
        return children[0]

    def condition(self, children: list[Token]) -> Condition:
        return Condition(_label(children[0]), _unquote(children[1]))

    def block(self, children: list[Any]) -> Header:
        token, name, like, setting, limit = children
        keyword: Any = words(token)
        for word, given, takers in (
            ("like", like, "setting"),
            ("in", setting, "claim composition"),
            ("as", limit, "claim"),
        ):
            if given and keyword not in takers:
                raise Unreadable(f"a {keyword} takes no `{word}`", token.start, name.end)
        model, values = like or (setting, None)
        return Header(keyword, _label(name), _reference(model), limit, _assignments(values))

    def likeness(self, children: list[Any]) -> list[Any]:
        return children

    def import_line(self, children: list[Any]) -> Import:
        token, alias = children
        is_file = token.type == "TEXT"
        target = _unquote(token) if is_file else token.value
        return Import(target, is_file, _label(alias) or PurePosixPath(target).stem)

    def using(self, children: list[Any]) -> Using:
        *names, values = children
        return Using(tuple(map(_reference, names)), _assignments(values))

    def hint(self, children: list[Any]) -> tuple[str, Term | None]:
        (hint,) = children
        return ("induction", name_of(hint)) if isinstance(hint, Piece) else (words(hint), None)

    def chance(self, children: list[Piece]) -> Any:
        return term_of(children[0])

    def comparison(self, children: list[Any]) -> Comparison:
        return Comparison(_links(children[0]), _links(children[1]), _assignments(children[2]))

    def eventually(self, children: list[Any]) -> Eventually:
        return Eventually(_links(children[0]), children[1])

    def order(self, children: list[Any]) -> Order:
        left, equals, symbol, right, limit = children
        if equals.value != "=":
            raise Unreadable(f"write `=` before `{symbol.value}(…)`", equals.start, equals.end)
        return Order(term_of(left), symbol.value, term_of(right), limit)

    def equivalent(self, children: list[Any]) -> Order:
        return Order(term_of(children[0]), "~", term_of(children[1]), children[2])

    def tends(self, children: list[Any]) -> Tends:
        term, value, limit = children
        end: Any = value.value if isinstance(value, Token) else term_of(value)
        return Tends(term_of(term), end, limit)

    def free_of(self, children: list[Piece]) -> FreeOf:
        return FreeOf(term_of(children[0]), name_of(children[1]))

    def holds(self, children: list[Token]) -> Holds:
        return Holds(_label(children[0]))

    def inclusion(self, children: list[Any]) -> Inclusion:
        part, relation, whole = children
        kind = "function" if words(relation) in ("in", "∈", r"\in") else "class"
        return Inclusion(Value(kind, part.names, part.terms), Value("class", whole.names, whole.terms))

    def relations(self, children: list[Any]) -> Relations:
        return read_relations(children)

    def limit(self, children: list[Any]) -> Limit:
        moving, end = children
        if end.value == "-oo":
            raise Unreadable("a variable tends to `oo` or to `0+`", end.start, end.end)
        return Limit(name_of(moving), "oo" if end.type == "INFINITY" else "0+")

    def bound(self, children: list[Any]) -> Bound:
        token, value, where, accuracy, limit = children
        phrase: Any = words(token).split()
        symbol, term = value if isinstance(value, tuple) else (None, term_of(value))
        if accuracy and "size" not in phrase:
            raise Unreadable("only a bound on the size holds `at error`", accuracy.start, accuracy.end)
        if limit and not symbol:
            raise Unreadable("only a bound in O, Ω or Θ takes `as`", token.start, token.end)
        measure: Any = "size" if "size" in phrase else "error"
        return Bound(phrase[0], measure, phrase[-2], term, symbol, _links(where), term_of(accuracy), limit)

    def hidden(self, children: list[Any]) -> tuple[str, Term]:
        return children[0].value, term_of(children[1])

    def curve(self, children: list[Token]) -> Piece:
        (token,) = children
        return Piece(call(words(token)), token.start, token.end)

    def error_of(self, children: list[Token]) -> Piece:
        keyword, name = children
        return Piece(call(ERROR_OF + _label(name)), keyword.start, name.end)

    def remark(self, children: list[Token]) -> Detail:
        return Detail(words(children[0]), _unquote(children[1]))

    def needs(self, children: list[Any]) -> Needs:
        return Needs(tuple(children))

    def links(self, children: list[Any]) -> Comparison:
        return Comparison(read_relations(children).links)

    def chance_line(self, children: list[Term]) -> Chance:
        return Chance(children[0])
