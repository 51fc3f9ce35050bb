"""The rules of claim.lark for statements."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import PurePosixPath
from string import digits
from typing import Any, Literal

from prover.kernel.terms import Term
from prover.syntax.driver import Driver
from prover.syntax.errors import Unreadable
from prover.syntax.expressions import read
from prover.syntax.fields import term_of, words
from prover.syntax.formulas import (
    Bound,
    Comparison,
    Integer,
    ListChain,
    Relation,
    Stage,
)
from prover.syntax.names import split_letter
from prover.syntax.pieces import SOURCE, Piece, name_of
from prover.syntax.ranges import matrices
from prover.syntax.relations import RelationList, comparator, read_relations, stands_alone
from prover.syntax.scanner import Scanner, Token
from prover.syntax.sentences import (
    SentenceBuilder,
    assignments,
    label_of,
    refuse_two_sorts,
    require_rate,
    require_variables,
    sort_of,
)
from prover.syntax.spellings import CROSS
from prover.syntax.statements import (
    Assertion,
    BuiltStage,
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


def read_line(source: str, kind: LineKind, declared: Mapping[str, bool]) -> tuple[Content, Scanner]:
    """Raises `Unreadable`. The scanner knows where the line's names and its last token are."""
    last = _last_reading(source, kind)
    if not last or any(declared.get(name) is not answer for name, answer in last[0][1].asked.items()):
        scanner = Scanner(source, declared)
        last[:] = [(read(_driver(), scanner, kind), scanner)]
    return last[0]


@lru_cache(maxsize=2048)
def _last_reading(source: str, kind: LineKind) -> list[tuple[Content, Scanner]]:
    """A place to keep it, since an editor sends every line again at each edit."""
    return []


@cache
def _driver() -> Driver:
    return Driver(["expression.lark", "claim.lark"], ["statement", "detail", "stage", "field"], _LineBuilder())


def _reference(token: Token | None) -> Any:
    return token and Reference(label_of(token), token.start, token.end)


def _unquote(token: Token) -> str:
    return re.sub(r'\\(["\\])', r"\1", token.value[1:-1])


def _names(operands: tuple[Piece, ...]) -> tuple[Term, ...]:
    for operand in operands:
        if not stands_alone(operand):
            taken = "that of a constant" if operand.shape == "name" else "an expression"
            raise Unreadable(f"expected a name to declare, but found {taken}", operand.start, operand.end)
    return tuple(operand.term for operand in operands)


def _subjects_of(chain: ListChain, subjects: tuple[Term, ...]) -> list[list[Term]]:
    """Its first list of names, and those between two signs."""
    lists = [[x for x in each if x in subjects] for each in chain]
    return [each for each in lists[:-1] if each] or lists[-1:]


def _refuse_adjectives(relations: RelationList) -> None:
    """`let n >= 1, even` would declare a variable named even."""
    loose = (name for name in relations.loose if name.variable and name not in relations.reals)
    spelt_out = [name for name in loose if not split_letter(name.term.name.rstrip(digits))]
    for word in spelt_out[:1] if len(spelt_out) < len(relations.operands) else ():
        help = "state it as a relation; for a variable, give it a sort or a bound"
        raise Unreadable("this word would be one more variable", word.start, word.end, "ambiguous", help)


class _LineBuilder(SentenceBuilder):
    def declaration(self, children: list[Any]) -> Declaration:
        keyword, relations, sort, bounds = children
        if sort and relations.links:
            raise Unreadable("the sort comes before the bounds, as in `n: integer >= 1`", sort.start, sort.end)
        if sort and (relations.dimension or relations.loose != relations.leading):
            raise Unreadable("a sort follows a list of names, as in `m, n: integer`", sort.start, sort.end)
        refuse_two_sorts(sort, relations.reals)
        _names(relations.loose)
        require_variables(relations)
        if not sort and not relations.dimension:
            _refuse_adjectives(relations)
        if relations.dimension:
            return self.vector_declaration([keyword, replace(relations, dimension=None), sort, relations.dimension])
        listed = tuple(operand.term for operand in relations.leading) if sort or len(relations.leading) > 1 else ()
        subjects = tuple(operand.term for operand in relations.operands if stands_alone(operand))
        links = list(relations.links)
        lefts = listed
        for op, right in bounds or ():
            links += [Relation(left, op, right) for left in lefts]
            lefts = (right,)
        stated = sort_of(sort)
        if not sort and any(operand in relations.loose for operand in relations.reals):
            listed, stated = _names(relations.loose), "real"
        about = [_subjects_of(chain, subjects) for chain in relations.links.chains]
        heads = tuple(x for lists in about for each in lists for x in each)
        introduced = [x for lists in about for each in lists[:1] for x in each if each[1:]]
        introduced += (*(x.term for x in relations.reals), *(x for x in heads if Integer(x) in links))
        kind: Any = words(keyword)
        return Declaration(kind, subjects, listed, stated, tuple(links), None, heads, tuple(introduced))

    def vector_declaration(self, children: list[Any]) -> Declaration:
        keyword, relations, _, dimension = children
        if CROSS.search(SOURCE.get(), dimension.start, dimension.end):
            raise matrices(dimension)
        if words(keyword) != "let" or relations.links or relations.reals or relations.dimension:
            raise Unreadable("vectors are declared as in `let u, v: vector(d)`", keyword.start, dimension.end)
        names = _names(relations.loose)
        return Declaration("let", names, names, None, (), term_of(dimension))

    def bounds(self, children: list[Any]) -> list[tuple[str, Term]]:
        return [(comparator(op), term_of(right)) for op, right in zip(children[::2], children[1::2], strict=True)]

    def heading(self, children: list[Any]) -> tuple[str | None, Reference | None]:
        name, _, setting = children or (None, None, None)
        return label_of(name), _reference(setting)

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

    def built_stage(self, children: list[Any]) -> BuiltStage:
        name = children.pop(isinstance(children[0], Piece))
        return BuiltStage(_reference(name), self.stage(children) if children else Stage())

    def using_line(self, children: list[Using]) -> Using:
        return children[0]

    def condition(self, children: list[Token]) -> Condition:
        return Condition(label_of(children[0]), _unquote(children[1]))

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
        require_rate(limit, token)
        model, values = like or (setting, None)
        return Header(keyword, label_of(name), _reference(model), limit, assignments(values))

    def likeness(self, children: list[Any]) -> list[Any]:
        return children

    def import_line(self, children: list[Any]) -> Import:
        token, alias = children
        is_file = token.type == "TEXT"
        target = _unquote(token) if is_file else token.value
        return Import(target, is_file, label_of(alias) or PurePosixPath(target).stem)

    def using(self, children: list[Any]) -> Using:
        *names, values = children
        return Using(tuple(map(_reference, names)), assignments(values))

    def hint(self, children: list[Any]) -> tuple[str, Term | None]:
        (hint,) = children
        return ("induction", name_of(hint)) if isinstance(hint, Piece) else (words(hint), None)

    def network(self, children: list[Piece]) -> tuple[str, None, Term]:
        return "network", None, term_of(children[0])

    def chance(self, children: list[Piece]) -> Any:
        return term_of(children[0])

    def remark(self, children: list[Token]) -> Detail:
        return Detail(words(children[0]), _unquote(children[1]))

    def needs(self, children: list[Any]) -> Needs:
        needs = children[::2]
        for before, joint, after in zip(needs, children[1::2], needs[1:], strict=False):
            if isinstance(before, list) and isinstance(after, list):  # `0 < p, q < 1` is no less doubtful here
                read_relations([*before, joint, *after]).claimed()
        return Needs(tuple(Comparison(read_relations(n).links) if isinstance(n, list) else n for n in needs))

    def links(self, children: list[Any]) -> list[Any]:
        return children

    def chance_line(self, children: list[Term]) -> Chance:
        return Chance(children[0])
