"""A term together with how it was written, which decides whether it reads two ways."""

from dataclasses import dataclass
from typing import Literal

from prover.kernel.terms import Term
from prover.syntax.errors import MAX_NESTING, too_deep
from prover.syntax.scanner import Token

Shape = Literal["number", "name", "group", "superscript", "sign", "power", "call", "bare call", "fraction", "other"]


@dataclass(slots=True)
class Piece:
    term: Term
    start: int
    end: int
    shape: Shape = "other"
    parts: tuple["Piece", ...] = ()
    depth: int = 0
    bracket: str = ""


def piece(term: Term, first: Piece | Token, last: Piece | Token, shape: Shape, *parts: Piece) -> Piece:
    depth = max((part.depth for part in parts), default=0) + (shape != "group")
    if depth > MAX_NESTING:
        raise too_deep(first.start, last.end)
    return Piece(term, first.start, last.end, shape, parts, depth)
