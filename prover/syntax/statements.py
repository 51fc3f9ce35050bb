"""A claim file as written: located statements, with no name looked up yet."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Literal

from prover.findings import Diagnostic, Span
from prover.kernel.terms import Term
from prover.syntax.formulas import Limit, Link, Relation, Sentence, Stage, Value


@dataclass(frozen=True)
class Reference:
    """The name of a statement or a setting, where it is mentioned."""

    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Using:
    premises: tuple[Reference, ...]
    values: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Declaration:
    """`let` or `some`. `subjects` are the names that stand alone in it, and `listed` those of a leading list."""

    keyword: Literal["let", "some"]
    subjects: tuple[Term, ...]
    listed: tuple[Term, ...]
    sort: Literal["real", "integer"] | None
    relations: tuple[Link, ...]
    dimension: Term | None = None  # of vectors
    heads: tuple[Term, ...] = ()  # the subjects that each of its chains is about
    introduced: tuple[Term, ...] = ()  # those of them that stand in a list, and any that a set gives a sort


@dataclass(frozen=True)
class Assertion:
    """A line that states a formula. `bound` is a bound on a line of its own."""

    keyword: Literal["assume", "cite", "conjecture", "evidence", "show", "bound"]
    formula: Sentence
    name: str | None = None
    setting: Reference | None = None
    using: Using | None = None
    hint: str | None = None
    induction: Term | None = None
    network: Term | None = None
    probability: Term | None = None


@dataclass(frozen=True)
class Condition:
    name: str
    text: str


@dataclass(frozen=True)
class Header:
    """The first line of a block. For a setting, `setting` is the one that it is `like`, `with` these `values`."""

    keyword: Literal["lemma", "claim", "setting", "composition"]
    name: str
    setting: Reference | None = None
    limit: Limit | None = None
    values: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Import:
    target: str
    is_file: bool
    alias: str


@dataclass(frozen=True)
class Detail:
    """`source "…"` and its kin."""

    key: str
    text: str


@dataclass(frozen=True)
class Needs:
    formulas: tuple[Sentence, ...]


@dataclass(frozen=True)
class Chance:
    probability: Term


@dataclass(frozen=True)
class Field:
    key: str
    value: Value


@dataclass(frozen=True)
class BuiltStage:
    """`stage using fast, lipschitz 2`: the rest is that of the construction."""

    construction: Reference
    stated: Stage


@dataclass(frozen=True)
class Lost:
    """What can be made out of a line that could not be read. Its keyword is "" if it has none."""

    keyword: str
    name: str | None
    mentions: frozenset[str]
    first: str = ""  # what follows its keyword, up to a bracket or an `=`


Content = (
    Declaration
    | Assertion
    | Using
    | Condition
    | Header
    | Import
    | Detail
    | Needs
    | Chance
    | Field
    | Stage
    | BuiltStage
    | Lost
)


@dataclass(slots=True)
class Statement:
    """A line and the lines under it. `fault` is why it is lost, or why it may be incomplete."""

    content: Content
    span: Span
    source: str
    places: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # where each variable first occurs in `source`
    body: list["Statement"] = field(default_factory=list)
    fault: Diagnostic | None = None
    applied: Container[str] = ()  # the variables that touch a bracket
    calls: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # those that are written like calls, and where
    has_bare_call: bool = False  # as in `cos x`

    def span_of(self, start: int, end: int) -> Span:
        return Span(self.span.line, self.span.column + start, self.span.line, self.span.column + end)

    def find(self, word: str) -> Reference:
        match = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", self.source)
        return Reference(word, *(match.span() if match else (0, len(self.source))))

    def span_of_name(self, name: str) -> Span:
        return self.span_of(*self.places[name]) if name in self.places else self.span


@dataclass(frozen=True)
class Document:
    statements: list[Statement]
    diagnostics: list[Diagnostic]
