"""What a statement can say. The same classes hold a formula as written and with its names resolved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from prover.kernel.terms import Term

Comparator = Literal["<", "<=", "=", "!=", ">=", ">"]
Side = Literal["deep", "shallow"]
Measure = Literal["error", "size"]
OrderSymbol = Literal["O", "o", "Ω", "Θ"]

CURVES = ("deep error", "shallow error", "deep size", "shallow size")
ERROR_OF = "error of "


@dataclass(frozen=True)
class Relation:
    left: Term
    op: Comparator
    right: Term


@dataclass(frozen=True)
class Integer:
    """`k in ℤ`"""

    term: Term


@dataclass(frozen=True)
class Either:
    """`a and b or c`"""

    options: tuple[tuple["Link", ...], ...]


@dataclass(frozen=True)
class IfThen:
    given: tuple["Link", ...]
    links: tuple["Link", ...]


@dataclass(frozen=True)
class ForAll:
    """As written, `variables` are only those that no relation of the range mentions, as in `for all x`."""

    variables: tuple[Term, ...]
    range: tuple["Link", ...]
    links: tuple["Link", ...]
    sort: Literal["real", "integer"] | None = None
    where_defined: bool = False  # a premise does not say that its terms are defined everywhere
    in_reals: bool = False  # as written, the `variables` are followed by `in ℝ`
    leading: tuple[str, ...] = field(default=(), compare=False)  # as written, the names before the first sign


@dataclass(frozen=True)
class Clause:
    """An equation of a recursive definition, for all `variables`. In a step, the first is an integer >= `start`."""

    variables: tuple[Term, ...]
    left: Term
    right: Term
    start: Term | None = None


Link = Relation | Integer | Either | IfThen | ForAll | Clause
ListChain = tuple[tuple[Term, ...], ...]  # the lists between its signs; `x, y in S` has x and y between two empty ones


class Links(tuple[Link, ...]):
    """Relations as they were written: `x <= a, y in [a, 1]` has the same links as `x <= a <= y <= 1`."""

    chains: tuple[ListChain, ...] = ()
    reals: tuple[Term, ...] = ()  # the names that it says are in a set of real numbers


@dataclass(frozen=True)
class Limit:
    """`as n -> oo`, `-oo` or `0+`. Any other goes to its `point`: from above, from below, or ("at") from both sides."""

    variable: Term
    to: Literal["oo", "-oo", "0+", "+", "-", "at"]
    point: Term | None = None


@dataclass(frozen=True)
class Comparison:
    """A relation or a chain, with its `for` range and its `at N = 100`."""

    links: tuple[Link, ...]
    range: tuple[Link, ...] = ()
    at: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Eventually:
    links: tuple[Link, ...]
    limit: Limit


@dataclass(frozen=True)
class Order:
    """`left = O(right)` and its kin, or `left ~ right`."""

    left: Term
    symbol: OrderSymbol | Literal["~"]
    right: Term
    limit: Limit


@dataclass(frozen=True)
class Tends:
    term: Term
    value: Term | Literal["oo", "-oo"]
    limit: Limit


@dataclass(frozen=True)
class FreeOf:
    term: Term
    variable: Term


@dataclass(frozen=True)
class Bound:
    """A bound on an error curve or on a size. `hidden` is the symbol around `term`, whether or not it fits."""

    side: Side
    measure: Measure
    direction: Literal["upper", "lower"]
    term: Term
    hidden: OrderSymbol | None = None
    range: tuple[Relation, ...] = ()
    at_error: Term | None = None
    limit: Limit | None = None
    for_all: bool = field(default=False, compare=False)  # as written, its range follows `for all`


@dataclass(frozen=True)
class Holds:
    """The `condition` of this name holds."""

    condition: str


@dataclass(frozen=True)
class Value:
    """The value of a field of a setting, such as `Value("L2", ("μ",))` or `Value("product", terms=(n,))`.

    A function that is given by a formula has no names, and its terms are its inputs and then the formula.
    """

    kind: str
    names: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Inclusion:
    """`G subset F` between two classes, or `f in F` between a function and a class."""

    part: Value
    whole: Value


@dataclass(frozen=True)
class Stage:
    """One stage of a composition, or `count` equal ones."""

    count: Term | None = None
    error: Term | None = None
    lipschitz: Term | None = None
    size: Term | None = None
    depth: Term | None = None


Sentence = Comparison | Eventually | Order | Tends | FreeOf | Bound | Holds | Inclusion
_PARTS = (Link, Limit, Value, Stage, Sentence)

T = TypeVar("T")


def is_quantity(name: str) -> bool:
    """Whether it is an error or a size, such as `deep error` or `error of f`."""
    return name in CURVES or name.startswith(ERROR_OF)


def links_of(formula: object) -> tuple[Link, ...]:
    return formula.links if isinstance(formula, Comparison | Eventually) else ()


def range_of(formula: object) -> tuple[Link, ...]:
    return formula.range if isinstance(formula, Comparison | Bound) else ()


def fixed_by(formula: object) -> list[Term]:
    """The N of `at N = 100`."""
    return [at.left for at in formula.at] if isinstance(formula, Comparison) else []


def stated_limit(formula: object) -> Limit | None:
    return formula.limit if isinstance(formula, Eventually | Order | Tends | Bound) else None


def terms_in(part: object) -> Iterator[Term]:
    """The outermost terms of a formula, of any part of one, or of a tuple of these."""
    if isinstance(part, Term):
        yield part
    elif isinstance(part, (tuple, *_PARTS)):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from terms_in(inner)


def map_terms(part: T, change: Callable[[Term], Term], relation: Callable[[Relation], Link] | None = None) -> T:
    """The same formula, part of one, or tuple of these, with each outermost term changed, or each whole `relation`."""
    if isinstance(part, Term):
        return change(part)  # type: ignore[return-value]
    if relation and isinstance(part, Relation):
        return relation(part)  # type: ignore[return-value]
    if isinstance(part, tuple):
        return tuple(map_terms(inner, change, relation) for inner in part)  # type: ignore[return-value]
    if isinstance(part, _PARTS):
        return replace(part, **{key: map_terms(inner, change, relation) for key, inner in vars(part).items()})
    return part
