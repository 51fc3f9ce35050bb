"""The rules of claim.lark for what a statement says: relations, quantifiers, limits and bounds."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from prover.kernel.terms import Term, call, number, subterms, variable
from prover.syntax.ambiguity import free_names, is_constant
from prover.syntax.errors import Unreadable
from prover.syntax.fields import FieldBuilder, term_of, words
from prover.syntax.formulas import (
    ERROR_OF,
    Bound,
    Comparison,
    Eventually,
    ForAll,
    FreeOf,
    Holds,
    IfThen,
    Inclusion,
    Limit,
    Link,
    Order,
    Relation,
    Tends,
    Value,
    terms_in,
)
from prover.syntax.pieces import SOURCE, Piece, extended, is_infinite, name_of, operation, require_equals, require_pair
from prover.syntax.products import check_factor
from prover.syntax.relations import RelationList, read_relations, stands_alone
from prover.syntax.scanner import Token
from prover.syntax.spellings import ODD_ROOT

_AND = re.compile(r"and|∧|wedge", re.IGNORECASE)
_SIDE = re.compile(r"(?:\^\{?\+\}?|(?<![)\]])(?:_\{?\+\}?|₊)|[-+]\s*0)(?:[\s})]|\\right)*$")


def label_of(token: Token | None) -> Any:
    return token and unicodedata.normalize("NFC", token.value)


def _plain(relations: RelationList | None) -> tuple[Relation, ...]:
    return relations.plain() if relations else ()


def _is_conclusion() -> bool:
    return SOURCE.get()[:4].lower() == "show"


def _stated(relations: RelationList) -> tuple[Link, ...]:
    return relations.claimed() if _is_conclusion() else relations.complete()


def _refuse_trailing_range(relations: RelationList) -> None:
    """A paper's `g(n) <= 1/n, n >= 10` does not say that n >= 10."""
    source = SOURCE.get()
    for before, *operands in () if _is_conclusion() else relations.later:
        start = operands[0].start
        _, comma, gap = source[before.end : start].rpartition(",")
        subject = next((operand for operand in operands if not is_constant(operand.term)), operands[0])
        is_fact = stands_alone(subject) and (subject.term.args or subject.term.name[0] in "Cc")
        is_doubtful = "quad" in gap or (source[:4].lower() == "cite" and not is_fact)
        if comma and is_doubtful and not _AND.search(gap):
            message, help = "this could be a range, or one more fact", "write `for` or `and` in the place of the comma"
            raise Unreadable(message, start, operands[-1].end, "ambiguous", help)


def _check_range(where: RelationList) -> None:
    """The less that the range of a premise says, the more does the premise."""
    require_variables(where)
    if where.doubt and not _is_conclusion():
        raise where.doubt


def sort_of(token: Token | None) -> Any:
    return token and words(token).removesuffix("s")


def _for_all(sort: Token | None, where: RelationList, links: tuple[Link, ...]) -> ForAll:
    if where.dimension:
        raise Unreadable("declare vectors with `let`", where.operands[0].start, where.dimension.end)
    if any(chain[-1][1:] and chain[-2][0].name for chain in where.links.chains):
        message, help = "the last name could be a bound, or one more variable", "put a variable with no range first"
        raise Unreadable(message, where.operands[0].start, where.operands[-1].end, "ambiguous", help)
    refuse_two_sorts(sort, [operand for operand in where.reals if operand in where.leading])
    variables = tuple(dict.fromkeys(map(name_of, (*where.loose, *where.reals))))
    if where.reals and (unsorted := [operand for operand in where.loose if operand not in where.reals]):
        raise Unreadable("say what this ranges over, as in `n in ℤ`", unsorted[0].start, unsorted[0].end, "ambiguous")
    leading = tuple(operand.term.name for operand in where.leading)
    return ForAll(variables, where.links, links, sort_of(sort), in_reals=bool(where.reals), leading=leading)


def refuse_two_sorts(sort: Token | None, reals: Sequence[Piece]) -> None:
    if sort and reals and sort_of(sort) != "real":
        help = "give each name its own set, as in `x in ℝ, n in ℤ`"
        raise Unreadable("it is not clear which names have this sort", sort.start, sort.end, "ambiguous", help)


def require_rate(limit: Limit | None, keyword: Token) -> None:
    if limit and limit.to not in ("oo", "0+"):
        raise Unreadable("in a bound or a claim, a variable tends to `oo` or to `0+`", keyword.start, keyword.end)


def _without_side(point: Piece) -> Piece:
    """In a limit, `0^+` is no positive part, and `1+0` no sum."""
    if side := _SIDE.search(SOURCE.get(), point.start, point.end):
        help = "only the variable has a side, as in `as x -> 1+`; for a positive part, write `(x)_+`"
        raise Unreadable("this could be the side from which the limit is reached", *side.span(), "ambiguous", help)
    return extended(point)


def require_variables(relations: RelationList) -> None:
    """`let a, b, c, d, e > 0` would leave e Euler's number."""
    relations.require_other_bounds()
    links = (link for link in relations.links if isinstance(link, Relation))
    meant = {side for link in links if is_constant(link.left) and is_constant(link.right) for side in terms_in(link)}
    for chain in relations.links.chains:
        meant.update(*chain[1:-1], chain[-1] * (variable("d") in chain[-2] and len(chain) > 3))
    first = (link for link in relations.links if isinstance(link, Relation) and link.left is relations.operands[0].term)
    meant.update(link.left for link in first if "<" not in link.op or link.right.name[:1] in ("δ", "ε"))
    listed = relations.leading if len(relations.leading) > 1 else ()
    for operand in relations.operands:
        inner = operand.term.args[0] if operand.term.op == "abs" else operand.term
        if inner.op in ("e", "pi") and (operand.term in meant or operand in listed):
            message, help = "this is a constant, and cannot be declared", "choose another letter, or write `x > e`"
            raise Unreadable(message, operand.start, operand.end, help=help)


def assignments(relations: RelationList | None) -> tuple[Relation, ...]:
    """`x = 3, n = L`"""
    links = _plain(relations)
    names = {link.left for link in links if link.op == "=" and link.left.op == "variable"}
    if relations and len(names) < len(links):
        start, end = relations.operands[0].start, relations.operands[-1].end
        raise Unreadable("expected one value for each name, as in `x = 3, n = 2`", start, end)
    return links


class _Claims(NamedTuple):
    links: tuple[Link, ...]
    one_sided: frozenset[str] = frozenset()  # a `for all` on these could bind them in the condition alone


class SentenceBuilder(FieldBuilder):
    def comparison(self, children: list[Any]) -> Comparison:
        (links, one_sided), (every, sort, where) = children[0], children[1] or (None, None, None)
        at = assignments(children[2])
        if any(each.left in subterms(each.right) for each in at):
            place = children[2].operands[0]
            raise Unreadable("`at` must give this a value that does not mention it", place.start, place.end)
        if at and not where and not _is_conclusion():  # in a premise, `at x = 1` is `for x = 1`
            at, where = (), children[2]
        for name in (each for each in where.operands if free_names(each.term) & one_sided) if where else ():
            help = "for the whole line, put `for all …:` first; for one side, `assume` that side in a lemma"
            raise Unreadable("this range may belong to one side only", name.start, name.end, "ambiguous", help)
        if where and (every or sort or where.loose):
            return Comparison((_for_all(sort, where, links),), at=at)
        return Comparison(links, where.complete() if where else (), at)

    def quantified(self, children: list[Any]) -> Comparison:
        _check_range(children[2])
        return Comparison((_for_all(children[1], children[2], children[3].links),))

    def range(self, children: list[Any]) -> tuple[Any, ...]:
        _check_range(children[-1])
        return (None, *children)[-3:]

    def claims(self, children: list[RelationList]) -> _Claims:
        _refuse_trailing_range(children[0])
        return _Claims(_stated(children[0]))

    def conditional(self, children: list[Any]) -> _Claims:
        _refuse_trailing_range(children[0 if children[1].type == "IF" else 2])
        first, joint, second = children[0].claimed(), children[1].type, children[2].claimed()
        forwards, backwards = IfThen(first, second), IfThen(second, first)
        before, after = (frozenset().union(*map(free_names, terms_in(side))) - {""} for side in (first, second))
        if joint == "IFF":
            return _Claims((forwards, backwards), before ^ after)
        return _Claims((backwards,), after - before) if joint == "IF" else _Claims((forwards,))

    def bracketed(self, children: list[Any]) -> RelationList:
        opening, *inner, closing = children
        require_pair(opening, closing)
        relations = read_relations(inner)
        return replace(relations, links=relations.complete(), leading=())

    def eventually(self, children: list[Any]) -> Eventually:
        return Eventually(_stated(children[0]), children[1])

    def order(self, children: list[Any]) -> Order:
        left, equals, symbol, right, limit = children
        if equals.value != "=" and equals.type != "IN":  # `f <= O(g)` says nothing of -f
            raise Unreadable(f"write `=` before `{symbol.value}(…)`", equals.start, equals.end)
        return Order(term_of(left), symbol.value, term_of(right), limit)

    def expansion(self, children: list[Any]) -> Order:
        """`f = g + O(h)`"""
        left, equals, leading, _, *remainder = children
        difference = operation("add", left, leading, left, operation("neg", leading, leading, leading))
        return self.order([difference, equals, *remainder])

    def limit_value(self, children: list[Any]) -> Tends:
        _, limit, term, equals, value = children
        require_equals(equals)
        if limit.variable in subterms(value.term):
            raise Unreadable("a limit's value cannot mention its variable", value.start, value.end)
        return self.tends([term, value, limit])

    def equivalent(self, children: list[Any]) -> Order:
        return Order(term_of(children[0]), "~", term_of(children[1]), children[2])

    def tends(self, children: list[Any]) -> Tends:
        term, value, limit = children
        end: Any = _without_side(value).term
        if is_infinite(end):
            end = "oo" if end.op == "oo" else "-oo"
        return Tends(term_of(term), end, limit)

    def free_of(self, children: list[Piece]) -> FreeOf:
        return FreeOf(term_of(children[0]), name_of(children[1]))

    def holds(self, children: list[Token]) -> Holds:
        return Holds(label_of(children[0]))

    def inclusion(self, children: list[Any]) -> Inclusion:
        part, relation, whole = children
        kind = "function" if relation.type == "IN" else "class"
        return Inclusion(Value(kind, part.names, part.terms), Value("class", whole.names, whole.terms))

    def relations(self, children: list[Any]) -> RelationList:
        return read_relations(children)

    def approach(self, children: list[Any]) -> Limit:
        moving, end, side = name_of(children[0]), _without_side(children[1]), children[2]
        if moving in subterms(end.term) or (side and is_infinite(end.term)):
            raise Unreadable("expected `oo`, `-oo`, or a fixed point such as `0`, `1+` or `a-`", end.start, end.end)
        if is_infinite(end.term):
            return Limit(moving, "oo" if end.term.op == "oo" else "-oo")
        to: Any = "at" if not side else "+" if set(side.value) & set("+⁺₊") else "-"
        return Limit(moving, "0+") if to == "+" and end.term is number(0) else Limit(moving, to, end.term)

    def bound(self, children: list[Any]) -> Bound:
        token, value, where, accuracy, later, limit = children
        if where and later:
            raise Unreadable("a bound has one `for`", accuracy.start, accuracy.end)
        where = where or later
        phrase: Any = words(token).split()
        symbol, term = value if isinstance(value, tuple) else (None, term_of(value))
        if accuracy and "size" not in phrase:
            raise Unreadable("only a bound on the size holds `at error`", accuracy.start, accuracy.end)
        if limit and not symbol:
            raise Unreadable("only a bound in O, Ω or Θ takes `as`", token.start, token.end)
        if where and where[1]:
            raise Unreadable("declare the sort with `let`", where[1].start, where[1].end)
        require_rate(limit, token)
        measure: Any = "size" if "size" in phrase else "error"
        links, every = _plain(where and where[2]), bool(where and where[0])
        return Bound(phrase[0], measure, phrase[-2], term, symbol, links, term_of(accuracy), limit, every)

    def hidden(self, children: list[Any]) -> tuple[str, Term]:
        return children[0].value, term_of(children[1])

    def product(self, children: list[Any]) -> Piece:
        whole = super().product(children)
        for left, right in pairwise(children):
            if isinstance(left, Piece) and isinstance(right, Piece):
                check_factor(SOURCE.get(), left, right)
        return whole

    def root(self, children: list[Any]) -> Piece:
        whole, degree = super().root(children), children[1].term
        is_even = degree.op == "number" and degree.value % 2 != 1
        return whole if is_even else replace(whole, term=call(ODD_ROOT, whole.term.args[0], degree))

    def curve(self, children: list[Token]) -> Piece:
        (token,) = children
        return Piece(call(words(token)), token.start, token.end)

    def error_of(self, children: list[Token]) -> Piece:
        keyword, name = children
        return Piece(call(ERROR_OF + label_of(name)), keyword.start, name.end)
