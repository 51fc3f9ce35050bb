"""The rules of expression.lark for sets, and for what ranges over one: sums, integrals, suprema and their kin."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

from prover.kernel.terms import BINDING, Term, apply, number, subterms, variable
from prover.syntax.ambiguity import is_constant
from prover.syntax.errors import Unreadable, ambiguous
from prover.syntax.names import usually_integer, usually_real
from prover.syntax.pieces import (
    SOURCE,
    Piece,
    extended,
    is_infinite,
    name_of,
    operation,
    piece,
    require_equals,
    require_pair,
    single,
)
from prover.syntax.scanner import Token

_INFINITY = apply("oo")
_NO_DIFFERENTIALS = frozenset("eπμνρσλmPQ")  # constants, and measures
_OVER_INTEGERS = ("sum", "product", "max", "min")
# The π of `∫_0^2π sin(x) dx`.
_CONTINUES_AN_END = re.compile(r"(?:[-+π]|\\pi|(?<=[0-9])[^\W_](?=\()|[^\W_](?![\^_(]))(?=.)")
_ENDS_A_DERIVATIVE = re.compile(r"^(\\left)?\\?[(\[{]|[*·⋅×]|\\cdot|\\times")  # a bracketed first factor, or a sign


@dataclass(frozen=True)
class Set:
    """What follows `in`. The `members` of an interval or a run are its two ends, and of a space, its dimension."""

    kind: Literal["interval", "run", "listed", "ℝ", "ℤ"]
    members: tuple[Piece, ...]
    start: int
    end: int
    brackets: str = "[]"
    of_reals: bool = False  # written with ℝ, so that it gives a sort


@dataclass(frozen=True)
class _Span:
    """`j = 1..n`. One that is written as a set or by inequalities says whether it is meant for integers or reals."""

    index: Piece
    first: Piece
    last: Piece
    kind: str = "either"


def _over(operator: Token, span: _Span, body: Piece, end: Piece | Token) -> Piece:
    op, first, last = operator.value, extended(span.first).term, extended(span.last).term
    if op not in (*_OVER_INTEGERS, "integral", "sup", "inf") or operator.declared:
        raise Unreadable(f"`{op}` takes no `for`", operator.start, operator.end)
    if span.kind in (("interval",) if op in _OVER_INTEGERS else ("run", "strict")):
        help = "a sum, a product, `max` and `min` range over `1..n`; an integral, `sup` and `inf` over `[a, b]`"
        raise Unreadable(f"`{op}` cannot range over this", span.first.start, span.last.end, help=help)
    if op in _OVER_INTEGERS and span.kind not in ("between", "strict"):
        refuse_descent(span.first, span.last)
    reads_as_integer = usually_integer(name_of(span.index).name)
    is_typeset_run = span.kind == "either" and end is body
    looks_real = last is number(1) or usually_real(span.index.term.name)
    reads_as_real = span.kind in ("between", "strict") or (span.kind == "either" and looks_real)
    if (op in ("max", "min") and reads_as_real and not reads_as_integer) or (
        op in ("sup", "inf") and span.kind != "interval" and (reads_as_integer or is_typeset_run)
    ):
        help = "over integers, write `max(… for i = 1..n)`; over real numbers, `sup(… for x in [a, b])`"
        message = f"this `{op}` could range over integers or over real numbers"
        raise Unreadable(message, span.index.start, span.index.end, "ambiguous", help)
    infinite = [term for term in (first, last) if is_infinite(term)]
    if first.op == "oo" or last is apply("neg", apply("oo")) or (infinite and op in ("product", "max", "min")):
        raise Unreadable(f"this `{op}` cannot reach infinity there", span.first.start, span.last.end)
    source = SOURCE.get()
    more = source[span.last.end - 1] not in "})]" and _CONTINUES_AN_END.match(source, span.last.end, body.end)
    if more and body.start >= span.last.end:
        help = "put the upper end in braces, as in `^{2 n}`, or a space after it"
        raise Unreadable("this could be part of the upper end", *more.span(), "ambiguous", help)
    index, summand = name_of(span.index), single(body).term
    if op == "integral" and index.name.partition("_")[0] in _NO_DIFFERENTIALS and index not in subterms(summand):
        help = "there are no measures: write its density, and end with `dx`"
        raise Unreadable("this is no differential of a variable", span.index.start, span.index.end, help=help)
    if op not in ("sum", "integral") and end is body and _is_bare_product(body):
        last_factor = summand.args[-1]
        subscripts = (part.name.partition("_")[2] for part in subterms(last_factor))
        indexed = index in subterms(last_factor) or any(index.name in each and len(each) < 3 for each in subscripts)
        if _is_big(last_factor) or (op == "product" and not indexed):
            raise _reach(operator, body)
    if op not in ("sum", "integral") and end is body and body.shape != "group" and source.startswith(r"\{", body.start):
        raise _reach(operator, body)
    if op == "min":
        term = apply("neg", apply("greatest", index, first, last, apply("neg", summand)))
    else:
        term = apply("greatest" if op == "max" else op, index, first, last, summand)
    return piece(term, operator, end, "open-ended" if end is body else "other", span.index, span.first, span.last, body)


def refuse_descent(first: Piece, last: Piece, is_set: bool = False) -> None:
    """`{L, ..., 1}` is meant to count down, and would be empty."""
    negated = subterms(*(part for part in subterms(first.term) if part.op == "neg"))
    grows = any(part.name for part in subterms(first.term)) and not any(part.name for part in negated)
    low, high = (-end.args[0].value if end.op == "neg" else end.value for end in (first.term, last.term))
    falls = is_set and (last.term.op == "number" or high < 0) and is_constant(first.term) and low > high
    is_count = any(part.name[:1].isupper() for part in subterms(first.term))
    is_fixed = is_constant(first.term) and not is_infinite(first.term)
    falls |= is_fixed and last.term.op == "neg" and not is_constant(last.term)
    if falls or (grows and last.term.op == "number" and (is_count or last.term.value <= 2)):
        help = "a range counts upwards: write its smaller end first, or if this is it, as in `a <= k <= b`"
        raise Unreadable("this range could count down, or be empty", first.start, last.end, "ambiguous", help)


def refuse_pattern(first: Piece, dots: Token, last: Piece) -> None:
    """`{1^2, ..., n^2}`, `{n_1, ..., n_L}` and `1 · 2 ⋯ n` are no integers in a row."""
    is_linear = all(part.op in ("number", "variable", "add", "neg", "oo") for part in subterms(first.term))
    are_entries = "_" in first.term.name and "_" in last.term.name
    if SOURCE.get()[dots.start : dots.end] != ".." and (are_entries or not is_linear):
        help = "for all the integers between two ends, write `..`"
        raise Unreadable("these dots could continue a pattern", dots.start, dots.end, "ambiguous", help)


def _is_bare_product(body: Piece) -> bool:
    return body.shape == "other" and body.term.op in ("mul", "div")


def _is_big(term: Term) -> bool:
    return any(part.op in BINDING for part in subterms(term))


def _reach(operator: Token, body: Piece) -> Unreadable:
    help = "put brackets round all that it applies to, and any other factor in front"
    return Unreadable("it is not clear how far this operator reaches", operator.start, body.end, "ambiguous", help)


def _variable(token: Token) -> Piece:
    return Piece(variable(token.value), token.start, token.end, "name")


def _constant(term: Term, place: Token | Set) -> Piece:
    return Piece(term, place.start, place.end)


def _real_line(place: Token | Set) -> tuple[Piece, Piece]:
    return _constant(apply("neg", _INFINITY), place), _constant(_INFINITY, place)


def _between(first: Piece, lower: Token, index: Piece, upper: Token | None, last: Piece) -> _Span:
    """A strict end is the next integer inwards."""
    ends, kind = [first, last], "between"
    for place, (sign, step) in enumerate(((lower, number(1)), (upper, apply("neg", number(1))))):
        if sign and len(sign.value) == 1 and not is_infinite((end := ends[place]).term):
            ends[place], kind = piece(apply("add", single(end).term, step), end, end, "other", end), "strict"
    return _Span(index, ends[0], ends[1], kind)


def matrices(dimension: Piece) -> Unreadable:
    help = "there are no matrices; for a vector with that many components, write `let u: vector(m n)`"
    return Unreadable("this could be the shape of a matrix", dimension.start, dimension.end, "ambiguous", help)


def _letter_of(numbers: Token) -> str:
    return unicodedata.normalize("NFKC", numbers.value.rstrip("}")[-1])


class RangeBuilder:
    def series(self, children: list[Any]) -> Piece:
        head, opening, body, span, closing = children
        name, *scripts = head if isinstance(head, list) else [head]
        if any(scripts):
            raise Unreadable("write this power after the closing bracket", name.start, opening.start)
        require_pair(opening, closing)
        return _over(name, span, body, closing)

    def big_series(self, children: list[Any]) -> Piece:
        name, opening, index, equals, first, closing, last, body = children
        require_pair(opening, closing)
        if not last and equals.value[0] == ">" and first.shape == "number":  # in `n >= k`, either could be the index
            return _over(name, _between(first, equals, index, None, _constant(_INFINITY, closing)), body, body)
        require_equals(equals)
        if not last:
            raise Unreadable("expected an upper end after this, as in `^{n}`", opening.start, closing.end)
        return _over(name, _Span(index, first, last), body, body)

    def big_span(self, children: list[Any]) -> Piece:
        name, opening, span, closing, body = children
        require_pair(opening, closing)
        return _over(name, span, body, body)

    def ends(self, children: list[Any]) -> tuple[Piece, ...]:
        return _real_line(children[0]) if len(children) == 1 else tuple(children)

    def integral(self, children: list[Any]) -> Piece:
        sign, (first, last), body, differential = children
        return _over(sign, _Span(_variable(differential), first, last), body, differential)

    def integral_of_fraction(self, children: list[Any]) -> Piece:
        """`\\int_0^1 \\frac{x dx}{1 + x}`"""
        sign, (first, last), command, opening, top, differential, closing, bottom = children
        require_pair(opening, closing)
        if command.value != "div" or (top and top.term.op == "add" and top.shape != "group"):
            raise Unreadable("put the differential after the fraction", differential.start, differential.end)
        body = operation("div", command, bottom, top or _constant(number(1), differential), bottom)
        return _over(sign, _Span(_variable(differential), first, last), body, body)

    def big_derivative(self, children: list[Any]) -> Piece:
        operator, body = children
        if _is_bare_product(body) and (
            _ENDS_A_DERIVATIVE.search(SOURCE.get()[body.start : body.end]) or _is_big(body.term.args[-1])
        ):
            raise _reach(operator, body)
        first = body
        while _is_bare_product(first):
            first = next((part for part in first.parts if part.shape != "number"), first.parts[0])
        if first.shape in ("call", "bare call") and variable(operator.value) not in subterms(first.term):
            message, help = "this could be the derivative at a point, or that of a constant", "write `f'(a)`"
            raise Unreadable(message, operator.start, body.end, "ambiguous", help)
        return operation("derivative", operator, body, _variable(operator), _variable(operator), body)

    def span(self, children: list[Any]) -> _Span:
        if isinstance(over := children[-1], Set):
            if over.kind == "ℝ" and not over.members:
                over = Set("interval", _real_line(over), over.start, over.end)
            ends = over.members if over.kind in ("interval", "run") else ()
            if not ends or any(
                bracket in "()" and not is_infinite(end.term) for bracket, end in zip(over.brackets, ends, strict=True)
            ):
                raise Unreadable("expected a range with both its ends, such as `[a, b]`", over.start, over.end)
            return _Span(children[0], ends[0], ends[1], over.kind)
        left, first_sign, middle, second_sign, right = children
        if first_sign.value[0] == second_sign.value[0] == "<":
            return _between(left, first_sign, middle, second_sign, right)
        if second_sign.value != "..":
            raise Unreadable("expected `j = a..b` or `a <= j <= b`", left.start, right.end)
        require_equals(first_sign)
        return _Span(left, middle, right)

    def listed_set(self, children: list[Any]) -> Set:
        """`[a, b)`, `{0, 1}`, or `[n]` for 1..n."""
        opening, *members, closing = children
        brackets = opening.value + {"(": ")", "[": "]", "{": "}"}[closing.value]
        if brackets == "[]" and len(members) == 1:
            return Set(
                "run", (Piece(number(1), opening.start, opening.end), single(members[0])), opening.start, closing.end
            )
        if brackets == "{}":
            return Set("listed", tuple(map(single, members)), opening.start, closing.end)
        if len(members) != 2 or set(brackets) & set("{}"):
            raise Unreadable("an interval has two ends, as in `[0, 1)`", opening.start, closing.end)
        return Set("interval", tuple(map(extended, members)), opening.start, closing.end, brackets)

    def run(self, children: list[Any]) -> Set:
        """`{1, 2, ..., n}`"""
        opening, first, *next_ones, dots, last, closing = children
        require_pair(opening, closing)
        counts = all(
            first.shape == member.shape == "number" and member.term.value == first.term.value + place
            for place, member in enumerate(next_ones, 1)
        )
        if opening.value != "{" or not counts:
            raise Unreadable("expected integers in a row, as in `{1, ..., n}`", opening.start, closing.end)
        refuse_descent(first, last, is_set=True)
        refuse_pattern(first, dots, last)
        return Set("run", (extended(first), extended(last)), opening.start, closing.end)

    def numbers(self, children: list[Any]) -> Set:
        token, dimension = children
        letter = _letter_of(token)
        if letter == "N":
            raise ambiguous(SOURCE.get(), token.start, token.end, "{0..oo}", "{1..oo}")
        members = (single(dimension),) if dimension else ()
        factors = dimension.term.args if dimension and dimension.term.op == "mul" else ()
        if len({factor.op == "number" for factor in factors}) == 1:  # `ℝ^{m n}`, but not `ℝ^{2 n}`
            raise matrices(dimension)
        return Set("ℝ" if letter == "R" else "ℤ", members, token.start, (dimension or token).end, "[]", letter == "R")

    def numbers_from(self, children: list[Token]) -> Set:
        """`ℝ_{>0}`, `ℤ_{≥1}`, `ℕ_0` and `ℕ^+`. People differ on whether `ℝ^+` and `ℤ^+` hold 0."""
        token, mark = children
        letter, digit = _letter_of(token), int(re.sub(r"\D", "", mark.value) or 0)
        if letter != "N" and not mark.value.startswith("_{"):
            name = token.value
            raise ambiguous(SOURCE.get(), token.start, mark.end, f"{name}_{{>0}}", f"{name}_{{>=0}}")
        is_open = bool(re.search(r">(?!=)|\+", mark.value))
        ends = _constant(number(digit + (is_open and letter != "R")), mark), _constant(_INFINITY, mark)
        if letter == "R":
            return Set("interval", ends, token.start, mark.end, "()" if is_open else "[)", of_reals=True)
        return Set("run", ends, token.start, mark.end)
