"""A term together with how it was written, which decides whether it reads two ways."""

import re
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from prover.kernel.terms import Term, apply
from prover.syntax.errors import MAX_NESTING, Unreadable, too_deep
from prover.syntax.scanner import Token

# lark binds one builder to a parser for good, so the line being read is passed beside it.
SOURCE: ContextVar[str] = ContextVar("source")

_NO_SPACE = re.compile(r"(?:\\!|\\(?:left|right|[bB]igg?[lr]?)\s*|[\u200b-\u200d\u2060-\u2062])*+")

Shape = Literal[
    "number",
    "name",
    "group",
    "superscript",
    "sign",
    "power",
    "postfix",
    "call",
    "bare call",
    "fraction",
    "open-ended",
    "other",
]


@dataclass(slots=True)
class Piece:
    term: Term
    start: int
    end: int
    shape: Shape = "other"
    parts: tuple["Piece", ...] = ()
    depth: int = 0
    bracket: str = ""
    function: str = ""  # of a call
    variable: Token | None = None


def piece(term: Term, first: Piece | Token, last: Piece | Token, shape: Shape, *parts: Piece) -> Piece:
    depth = max((part.depth for part in parts), default=0) + (shape != "group")
    if depth > MAX_NESTING:
        raise too_deep(first.start, last.end)
    return Piece(term, first.start, last.end, shape, parts, depth)


def touch(source: str, left: Piece | Token, right: Piece | Token) -> bool:
    """Whether they are typeset with no space between them, as all the parts of one superscript are."""
    return right.start < left.end or bool(_NO_SPACE.fullmatch(source, left.end, right.start))


def single(part: Piece) -> Piece:
    """The piece itself, if it stands for one number."""
    if is_infinite(extended(part).term):
        raise Unreadable("`oo` is no number: it can only end a range or a limit", part.start, part.end)
    return part


def extended(part: Piece) -> Piece:
    """The piece itself, which may be infinite, unless it is a list in brackets."""
    if part.shape == "group" and len(part.parts) > 1:
        raise Unreadable("only a function takes a list of arguments", part.start, part.end)
    return part


def is_infinite(term: Term) -> bool:
    return (term.args[0] if term.op == "neg" else term).op == "oo"


def name_of(part: Piece) -> Term:
    if part.term.op != "variable":
        raise Unreadable("expected the name of a variable", part.start, part.end)
    return part.term


def require_equals(token: Token) -> None:
    if token.value != "=":
        raise Unreadable(f"expected `=`, but found `{token.value}`", token.start, token.end)


def require_pair(opening: Token, closing: Token) -> None:
    if opening.value != closing.value:
        raise Unreadable("these brackets do not match", opening.start, closing.end)


def operation(op: str, first: Piece | Token, last: Piece | Token, *parts: Piece) -> Piece:
    return piece(apply(op, *(single(part).term for part in parts)), first, last, "other", *parts)
