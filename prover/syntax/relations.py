"""Lists of relations, such as `β > α > 0`, `C, c > 0` and `x > 0, y > 1`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, cast

from prover.syntax.errors import MAX_LISTED, Unreadable, ambiguous
from prover.syntax.expressions import SOURCE, single
from prover.syntax.formulas import Comparator, Relation
from prover.syntax.pieces import Piece
from prover.syntax.scanner import Token


@dataclass(frozen=True)
class Relations:
    """`leading` holds the operands before the first comparator, and `loose` those that no comparator touches."""

    links: tuple[Relation, ...]
    operands: tuple[Piece, ...]
    leading: tuple[Piece, ...]
    loose: tuple[Piece, ...]

    def complete(self) -> tuple[Relation, ...]:
        if self.loose:
            message = "expected a relation, such as `a <= b`, but found an expression"
            raise Unreadable(message, self.loose[0].start, self.loose[0].end)
        return self.links


def stands_alone(operand: Piece) -> bool:
    """Whether it is a name, or a name with arguments, so that it can be declared or listed."""
    return operand.shape in ("name", "call") and operand.term.op in ("variable", "call")


def comparator(token: Token) -> Comparator:
    if token.value == "≈":
        raise Unreadable(
            "`≈` states nothing that can be checked", token.start, token.end, help="give two bounds instead"
        )
    return cast(Comparator, token.value)


def read_relations(children: list[Any]) -> Relations:
    """A comma between two names lists them, except after `=`. Any other comma, and `and`, starts a new chain."""
    operands = tuple(map(single, children[::2]))
    chains: list[tuple[list[list[Piece]], list[Comparator]]] = [([[operands[0]]], [])]
    for separator, operand in zip(children[1::2], operands[1:], strict=True):
        lists, ops = chains[-1]
        if separator.type == "COMPARATOR":
            if ops and len(lists[-1]) > 1:
                raise _list_inside_chain(lists[-2][-1], lists[-1], operand)
            ops.append(comparator(separator))
            lists.append([operand])
        elif stands_alone(lists[-1][-1]) and stands_alone(operand) and not _ends_chain(separator, ops):
            lists[-1].append(operand)
        else:
            chains.append(([[operand]], []))
    links = tuple(
        Relation(left.term, op, right.term)
        for lists, ops in chains
        for op, (lefts, rights) in zip(ops, pairwise(lists), strict=True)
        for left, right in _pairs(lefts, rights)
    )
    loose = tuple(operand for lists, ops in chains if not ops for operand in lists[0])
    return Relations(links, operands, tuple(chains[0][0][0]), loose)


def _pairs(lefts: list[Piece], rights: list[Piece]) -> Iterator[tuple[Piece, Piece]]:
    if len(lefts) * len(rights) > max(MAX_LISTED, len(lefts), len(rights)):
        message = f"these two lists stand for more than {MAX_LISTED:,} relations"
        raise Unreadable(message, lefts[0].start, rights[-1].end, "too-large", "put a new name between them")
    return product(lefts, rights)


def _ends_chain(separator: Token, ops: list[Comparator]) -> bool:
    return bool(ops) and (separator.type == "AND" or ops[-1] == "=")


def _list_inside_chain(first: Piece, listed: list[Piece], last: Piece) -> Unreadable:
    """`0 < a, b < 1`"""
    source = SOURCE.get()
    before, after = source[first.start : listed[0].start], source[listed[-1].end : last.end]
    names = [source[name.start : name.end] for name in listed]
    each = " and ".join(before + name + after for name in names)
    return ambiguous(source, first.start, last.end, each, f"{before}{names[0]} and {', '.join(names[1:])}{after}")
