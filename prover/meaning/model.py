"""A claim file with every name resolved: what the checker works from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeGuard

from prover.findings import Diagnostic, Span
from prover.kernel.terms import Term, number, subterms, variable
from prover.syntax.formulas import Limit, Link, Relation, Sentence, Stage, Value
from prover.syntax.statements import Document

if TYPE_CHECKING:
    from prover.meaning.scopes import Scope

# What bounds, stages and the `show` lines of a claim mean by N and ε, in every file.
SIZE = variable("N#size", integer=True)
ACCURACY = variable("ε#accuracy")
WITHIN = {SIZE: Relation(SIZE, ">=", number(1)), ACCURACY: Relation(ACCURACY, ">", number(0))}
OWN_LIMITS = {SIZE: Limit(SIZE, "oo"), ACCURACY: Limit(ACCURACY, "0+")}

SymbolKind = Literal["let", "some", "implicit", "letter", "bound", "recursive"]
Kind = Literal[
    "let",
    "some",
    "assume",
    "bound",
    "cite",
    "conjecture",
    "evidence",
    "condition",
    "show",
    "claim",
    "composition",
    "lost",
]


@dataclass(frozen=True)
class Symbol:
    """A declared name. `facts` hold wherever it occurs, for all values of its `parameters`."""

    term: Term
    kind: SymbolKind
    parameters: tuple[Term, ...] = ()
    facts: tuple[Link, ...] = ()
    integer: bool = False
    calls: tuple[Term, ...] = ()  # of other functions, in the equations of a recursion and of those that it calls
    dimension: Term | None = None  # of the vector whose components it lists


def all_parts(terms: Iterable[Term], symbols: Mapping[str, Symbol]) -> list[Term]:
    """Their subterms, and the calls and operators that a recursive definition keeps out of sight."""
    parts = list(subterms(*terms))
    return [*parts, *(inner for part in parts if part.name in symbols for inner in symbols[part.name].calls)]


def dimensions(parts: Iterable[Term], symbols: Mapping[str, Symbol]) -> set[Term]:
    """What the dimensions of their vectors are made of. The components do not change with it."""
    return set(subterms(*filter(None, (symbols[part.name].dimension for part in parts if part.name in symbols))))


def is_provided(meaning: object) -> bool:
    """Whether it is a constant or quantity that a theorem provides."""
    return isinstance(meaning, Symbol) and meaning.kind == "some"


def is_recursive(meaning: object) -> bool:
    return isinstance(meaning, Symbol) and meaning.kind == "recursive"


def is_let(meaning: object) -> TypeGuard[Symbol]:
    """Whether it is a variable that a `let` declares, and not a list or a function."""
    return isinstance(meaning, Symbol) and meaning.kind == "let" and not meaning.parameters


def parameter(name: str) -> Term:
    """What a function's declaration calls one of its arguments."""
    return variable(f"{name}#parameter")


def is_parameter(name: str) -> bool:
    return name.endswith("#parameter")


def polynomial_input(name: str) -> Term:
    return variable(f"{name}#input")


def is_input(name: str) -> bool:
    return name.endswith("#input")


def quantified(name: str, integer: bool = False) -> Term:
    """What a `for all` calls the variable that it binds."""
    return variable(f"{name}#all", integer)


def is_quantified(name: str) -> bool:
    return name.endswith("#all")


def is_dummy(name: str) -> bool:
    """Whether it names a parameter, the index of a sum or an integral, or the variable of a `for all`."""
    return is_parameter(name) or "#sum" in name or is_quantified(name)


@dataclass(frozen=True)
class Cause:
    """The first thing that went wrong, to be named by everything that fails because of it."""

    file: str
    span: Span
    rule: str
    message: str
    name: str | None = None


@dataclass(eq=False)
class Setting:
    """The stated fields, with those of `like` merged in. Defaults are not filled in."""

    name: str
    file: str
    span: Span
    fields: dict[str, Value] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)  # those of its file that are written in its fields
    broken: Cause | None = None


@dataclass(frozen=True)
class Use:
    """A premise as a statement names it. `values` instantiate the premise's variables, all at once."""

    name: str
    span: Span
    node: "Node"
    values: Mapping[Term, Term] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Node:
    """A statement. If it is `broken`, nothing but its kind, name, place and text can be relied on."""

    kind: Kind
    name: str | None
    file: str
    span: Span
    text: str
    scope: "Scope"
    module: str = ""  # "" in the file that is being checked
    formula: Sentence | None = None
    setting: Setting | None = None
    uses: tuple[Use, ...] = ()
    needs: tuple[Sentence, ...] = ()
    probability: Term | None = None
    hint: str | None = None
    induction: Term | None = None
    network: Term | None = None
    limit: Limit | None = None
    claim: "Node | None" = None
    stages: tuple[Stage, ...] = ()
    implicit: tuple[Term, ...] = ()  # the constants of a claim that nobody declared, or those that a `some` does
    details: tuple[tuple[str, str], ...] = ()
    broken: Cause | None = None

    @property
    def label(self) -> str:
        return self.name or f"{self.file}:{self.span.line}"

    def premises(self) -> Iterator[Use]:
        """What it names itself, then what its claim offers."""
        yield from self.uses
        if self.claim:
            yield from (use for use in self.claim.uses if use.node.claim is not self.claim)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.label}>"


@dataclass(eq=False)
class Program:
    """One file, with all that it imports."""

    file: str
    nodes: list[Node] = field(default_factory=list)  # imports included; each comes after its premises
    symbols: dict[str, Symbol] = field(default_factory=dict)  # by the `name` of a variable or call
    labels: dict[str, Node] = field(default_factory=dict)  # the file's own top-level names
    conditions: dict[str, Node] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    documents: dict[str, Document] = field(default_factory=dict)  # each file as it is written, for the report
