"""Lists of relations, such as `β > α > 0`, `C, c > 0`, `x > 0, y in [0, 1]` and `x < 0 or x > 1`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, cast

from prover.kernel.terms import Term, call, number, subterms
from prover.syntax.ambiguity import is_constant
from prover.syntax.errors import MAX_LISTED, Unreadable, ambiguous
from prover.syntax.formulas import Comparator, Either, Integer, Link, Links, ListChain, Relation
from prover.syntax.names import usually_integer, usually_real
from prover.syntax.pieces import SOURCE, Piece, extended, is_infinite, single
from prover.syntax.ranges import Set, refuse_descent, refuse_pattern
from prover.syntax.scanner import Token
from prover.syntax.spellings import FIRST

_WHOLE = ("number", "add", "mul", "neg", "pow", "floor", "ceil", "factorial", "binomial", "oo")


@dataclass(frozen=True)
class RelationList:
    """`leading` holds the operands before the first comparator, and `loose` those that no comparator touches."""

    links: Links
    operands: tuple[Piece, ...]
    leading: tuple[Piece, ...]
    loose: tuple[Piece, ...]
    dimension: Piece | None = None  # of `u, v in ℝ^d`
    reals: tuple[Piece, ...] = ()  # those that are followed by `in ℝ` or `in ℝ_{>0}`
    doubt: Unreadable | None = None  # two of its chains could be one, which would say more
    later: tuple[tuple[Piece, ...], ...] = ()  # the operands of each further chain, after the one before them

    def plain(self) -> tuple[Relation, ...]:
        """For the places that take comparisons only."""
        if not all(isinstance(link, Relation) for link in self.complete()):
            message = "only comparisons can stand here, with no `or` and no set of integers"
            raise Unreadable(message, self.operands[0].start, self.operands[-1].end)
        return cast(tuple[Relation, ...], self.links)

    def require_other_bounds(self) -> None:
        """Where a list declares its names, `x, y >= x^2` is not meant to say x >= x^2."""
        pairs = (pair for chain in self.links.chains for a, b in pairwise(chain) for pair in ((a, b), (b, a)))
        for listed, bounds in (pair for pair in pairs if pair[0][1:]):
            own = set(subterms(*bounds)).intersection(listed)
            for name in (operand for operand in self.operands if operand.term in own):
                help = "write `and` between the relations, and declare a variable before the one that it bounds"
                raise Unreadable("this would be bounded by itself", name.start, name.end, "ambiguous", help)

    def claimed(self) -> Links:
        """For the places where the reading that says less is not the safe one."""
        if self.doubt:
            raise self.doubt
        return self.complete()

    def complete(self) -> Links:
        if self.loose:
            message = "expected a relation, such as `a <= b`, but found an expression"
            raise Unreadable(message, self.loose[0].start, self.loose[0].end)
        return self.links


def stands_alone(operand: Piece) -> bool:
    """Whether it is a name, or a name with arguments, so that it can be declared or listed."""
    return operand.shape in ("name", "call") and operand.term.op in ("variable", "call") and operand.term.name[0] != "#"


def comparator(token: Token) -> Comparator:
    if token.value == "≈":
        raise Unreadable(
            "`≈` states nothing that can be checked", token.start, token.end, help="give two bounds instead"
        )
    return cast(Comparator, token.value)


def read_relations(children: list[Any]) -> RelationList:
    """`or` binds more loosely than `and`. People rank a comma either way, so it may not stand beside an `or`."""
    for before, joint, after in zip(children[::2], children[1::2], children[2::2], strict=False):
        spelt = SOURCE.get()[joint.start : joint.end]
        plain = isinstance(before, Piece) and isinstance(after, Piece) and before.term is not number(0)
        if plain and spelt in (r"\wedge", r"\vee"):
            raise _not_a_connective(joint)
    joints = [place for place, child in enumerate(children) if isinstance(child, Token) and child.type == "OR"]
    if not joints:
        return _conjunction(children)
    if comma := next((child for child in children if isinstance(child, Token) and child.type == "COMMA"), None):
        help = "write `and`, with brackets if need be: `a > 0 and (b > 0 or c > 0)`"
        raise Unreadable("a comma beside `or` reads two ways", comma.start, comma.end, "ambiguous", help)
    options = [_conjunction(children[left + 1 : right]) for left, right in pairwise([-1, *joints, len(children)])]
    operands = tuple(operand for option in options for operand in option.operands)
    either = _with_chains([Either(tuple(option.complete() for option in options))], options)
    reals = tuple(operand for option in options for operand in option.reals)
    return RelationList(either, operands, (), (), None, reals, next((o.doubt for o in options if o.doubt), None))


def _with_chains(links: Iterable[Link], parts: Sequence["_Chain | RelationList"]) -> Links:
    written = Links(links)
    written.chains = tuple(
        chain for part in parts for chain in (part.chains() if isinstance(part, _Chain) else part.links.chains)
    )
    return written


@dataclass
class _Chain:
    """Lists of operands with a comparator between each two, or one list and the set that it lies in."""

    lists: list[list[Piece]]
    ops: list[Comparator] = field(default_factory=list)
    within: Set | None = None

    def chains(self) -> Iterator[ListChain]:
        lists = tuple(tuple(operand.term for operand in listed) for listed in self.lists)
        if self.ops or self.within:
            yield lists if self.ops else ((), lists[0], ())

    def links(self) -> Iterator[Link]:
        for op, (lefts, rights) in zip(self.ops, pairwise(self.lists), strict=True):
            yield from (Relation(left.term, op, right.term) for left, right in _pairs(lefts, rights))
        for member in self.lists[0] if self.within else ():
            yield from _membership(member.term, cast(Set, self.within))


def _conjunction(children: list[Any]) -> RelationList:
    """A comma between two names lists them, except after `=`. Any other comma, and `and`, starts a new chain."""
    parts: list[_Chain | RelationList] = []
    for separator, item in zip([None, *children[1::2]], children[::2], strict=True):
        chain, kind = parts[-1] if parts else None, separator.type if separator else "AND"
        is_open = isinstance(chain, _Chain) and not chain.within
        if kind in ("COMMA", "AND"):
            if isinstance(item, RelationList):
                parts.append(item)
            elif isinstance(chain, _Chain) and is_open and _joins_list(chain, kind, item):
                chain.lists[-1].append(item)
            else:
                parts.append(_Chain([[single(item)]]))
        elif isinstance(chain, _Chain) and is_open:
            parts[-1:] = _continued(chain, cast(Token, separator), item)
        else:
            raise Unreadable("expected `and` or a comma here", separator.start, separator.end)  # type: ignore[union-attr]
    chains = [part for part in parts if isinstance(part, _Chain)]
    symbolic = (
        joint for joint in children[1::2] if SOURCE.get()[joint.start : joint.end] in ("∧", r"\land", r"\wedge")
    )
    for joint in (
        symbolic if any(len(c.lists[-1]) > 1 or not (c.ops or c.within) or c.lists[0][1:] for c in chains) else ()
    ):
        raise _not_a_connective(joint)
    links = (link for part in parts for link in (part.links() if isinstance(part, _Chain) else part.links))
    operands = [operand for part in parts for operand in _operands(part)]
    unbounded = [chain for chain in chains if not chain.ops and (not chain.within or chain.within.kind == "ℝ")]
    doubt = next((part.doubt for part in parts if isinstance(part, RelationList) and part.doubt), None)
    for before, chain in pairwise(chains):
        (low, *_), (first, *_), (second, *_) = before.lists[0], before.lists[-1], chain.lists[0]
        one_way = before.ops and chain.ops and before.ops[-1][0] == chain.ops[0][0] in "<>"
        is_listed = SOURCE.get()[first.end : second.start].strip() == ","
        if one_way and is_listed and first.term is not second.term and not is_constant(second.term):
            fault = _list_inside_chain(low, [first, second], chain.lists[-1][-1])
            if len(before.ops) == 1 and _may_bound_both(low, first, second):
                raise fault
            doubt = doubt if is_constant(first.term) else fault
        if before.ops[-1:] in (["="], ["!="]) and not chain.ops and not chain.within:
            (value,), help = chain.lists[0][:1], "for several values, write `x in {a, b}`; for a variable, put it first"
            raise Unreadable("this could be a second value", value.start, value.end, "ambiguous", help)
    spaces = [chain.within for chain in chains if chain.within and chain.within.kind in "ℝℤ" and chain.within.members]
    if spaces and (len(parts) > 1 or spaces[0].kind == "ℤ"):
        raise Unreadable("declare vectors by themselves, as in `let u, v in ℝ^d`", spaces[0].start, spaces[0].end)
    leading = tuple(chains[0].lists[0]) if chains and parts[0] is chains[0] else ()
    loose = tuple(operand for chain in unbounded for operand in chain.lists[0])
    dimension = spaces[0].members[0] if spaces else None
    real = (chain for chain in chains if chain.within and chain.within.of_reals and not dimension)
    reals = tuple(operand for chain in real for operand in chain.lists[0] if stands_alone(operand))
    reals += tuple(operand for part in parts if isinstance(part, RelationList) for operand in part.reals)
    written = _with_chains(links, parts)
    later = [(tuple(_operands(before))[-1], *_operands(part)) for before, part in pairwise(parts)]
    later += (inner for part in parts if isinstance(part, RelationList) for inner in part.later)
    written.reals = tuple(operand.term for operand in reals)
    return RelationList(written, tuple(operands), leading, loose, dimension, reals, doubt, tuple(later))


def _may_bound_both(low: Piece, first: Piece, second: Piece) -> bool:
    """Of `1/n <= |x|, |y| <= 1`, but not of `x <= 2 y, y <= 2 z` or `a <= 1, b <= 2`."""
    names = {part.name for part in subterms(low.term)} - {""}
    if not names:
        return True
    are_compound = not is_constant(first.term) and "name" not in (first.shape, second.shape)
    return are_compound and len(names) == 1 and all(part.name not in names for part in subterms(second.term))


def _not_a_connective(joint: Token) -> Unreadable:
    help = "write `min(a, b)` or `max(a, b)`; between relations, `and` or `or`"
    return Unreadable("this could be a minimum or a maximum", joint.start, joint.end, "ambiguous", help)


def _operands(part: "_Chain | RelationList") -> Iterator[Piece]:
    yield from (operand for listed in part.lists for operand in listed) if isinstance(part, _Chain) else part.operands


def _joins_list(chain: _Chain, separator: str, operand: Piece) -> bool:
    ends = chain.ops and (separator == "AND" or chain.ops[-1] == "=")
    return stands_alone(chain.lists[-1][-1]) and stands_alone(operand) and not ends


def _continued(chain: _Chain, joint: Token, item: Any) -> list[_Chain]:
    """The chain with one more comparator, `in` or `..`. In `a < b, c > 0` the list was two chains after all."""
    if joint.type == "DOTS":
        if chain.ops != ["="] or len(chain.lists[1]) > 1:
            raise Unreadable("expected integers in a row, as in `i = 1..n`", joint.start, joint.end)
        refuse_descent(chain.lists[1][0], item)
        refuse_pattern(chain.lists[1][0], joint, item)
        is_index = all(x.variable and x.term.name[0].islower() for x in chain.lists[0])
        if not is_index and SOURCE.get()[joint.start : joint.end] != "..":
            help = "write `product(k for k = 1..n)`; for the integers between two ends, `..`"
            raise Unreadable("these dots could stand for a product", joint.start, joint.end, "ambiguous", help)
        is_real = any(x.op in ("pi", "e") or x.value % 1 for x in subterms(item.term)) and item.term.op != "floor"
        is_real |= is_constant(item.term) and item.term.op not in _WHOLE
        names = [x.term.name for x in chain.lists[0] if x.variable]
        if is_real or any(usually_real(x) or (item.term is number(1) and not usually_integer(x)) for x in names):
            help = "write `x in [a, b]` for real numbers, and `k in {a..b}` for integers"
            raise Unreadable(
                "this could range over integers or over real numbers", joint.start, item.end, "ambiguous", help
            )
        return [_Chain(chain.lists[:1], [], Set("run", (chain.lists[1][0], extended(item)), joint.start, item.end))]
    listed = chain.lists[-1]
    if chain.ops and len(listed) > 1:
        one_way = joint.value[0] == chain.ops[-1][0] and len({operand.term for operand in listed}) > 1
        is_shared = is_constant(chain.lists[-2][-1].term) and (joint.type == "IN" or joint.value == "!=")
        if one_way or is_shared or len(listed) > 2:
            raise _list_inside_chain(chain.lists[-2][-1], listed, item)
        return [chain, *_continued(_Chain([[listed.pop()]]), joint, item)]
    if joint.type == "IN" and chain.ops and any(each.variable for before in chain.lists[:-1] for each in before):
        help = "give each name its set, as in `x, y in [0, 1], x <= y`"
        raise Unreadable("this set could be that of one name, or of all", joint.start, item.end, "ambiguous", help)
    if joint.type == "IN":
        return [chain, _Chain([listed], [], item)] if chain.ops else [_Chain([listed], [], item)]
    chain.ops.append(comparator(joint))
    chain.lists.append([single(item)])
    pairs = (pair for op, pair in zip(chain.ops[-2:], pairwise(chain.lists[-3:]), strict=True) if op == "!=")
    if chain.ops[1:] and (chain.ops[-2:] == ["!="] * 2 or any(a[0].variable and b[0].variable for a, b in pairs)):
        help = "write each pair that differs by itself, as in `i, j in [n] and i != j`"
        raise Unreadable("a chain may reach across `!=`, or not", joint.start, joint.end, "ambiguous", help)
    return [chain]


def _membership(x: Term, within: Set) -> Iterator[Link]:
    if within.kind == "listed" and len(within.members) == 1:
        yield Relation(x, "=", within.members[0].term)
    elif within.kind == "listed":
        yield Either(tuple((Relation(x, "=", member.term),) for member in within.members))
    if within.kind in ("interval", "run"):
        low, high = (member.term for member in within.members)
        if low.op == "oo" or (is_infinite(high) and (high.op != "oo" or is_infinite(low))):
            raise Unreadable("expected a range with a finite end, or `ℝ` or `ℤ`", within.start, within.end)
        closed = (end for end, bracket in zip((low, high), within.brackets, strict=True) if bracket in "[]")
        if within.kind == "interval" and any(map(is_infinite, closed)):
            help = "`oo` is no number: leave it out with a round bracket, as in `[1, oo)`"
            raise Unreadable("this would not hold its infinite end", within.start, within.end, "ambiguous", help)
        if not is_infinite(low):
            first = call(FIRST, low) if within.kind == "run" and (low.op != "number" or low.value % 1) else low
            is_closed = within.brackets[0] == "["
            if is_infinite(high) and low.op != "number":  # the variable of a lone comparison is on its left
                yield Relation(x, ">=" if is_closed else ">", first)
            else:
                yield Relation(first, "<=" if is_closed else "<", x)
        if not is_infinite(high):
            yield Relation(x, "<=" if within.brackets[1] == "]" else "<", high)
    if within.kind in ("run", "ℤ"):
        yield Integer(x)


def _pairs(lefts: list[Piece], rights: list[Piece]) -> Iterator[tuple[Piece, Piece]]:
    if len(lefts) * len(rights) > max(MAX_LISTED, len(lefts), len(rights)):
        message = f"these two lists stand for more than {MAX_LISTED:,} relations"
        raise Unreadable(message, lefts[0].start, rights[-1].end, "too-large", "put a new name between them")
    return product(lefts, rights)


def _list_inside_chain(first: Piece, listed: list[Piece], last: Piece | Set) -> Unreadable:
    """`0 < a, b < 1`"""
    source = SOURCE.get()
    before, after = source[first.start : listed[0].start], source[listed[-1].end : last.end]
    names = [source[name.start : name.end] for name in listed]
    each = " and ".join(before + name + after for name in names)
    return ambiguous(source, first.start, last.end, each, f"{before}{names[0]} and {', '.join(names[1:])}{after}")
