"""What is in force at a line. A scope is a place in a block, so making one copies nothing."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from prover.findings import Span
from prover.kernel.terms import BINDING, Term, subterms
from prover.meaning.model import ACCURACY, SIZE, Cause, Node, Symbol, is_parameter, is_quantified
from prover.meaning.statements import about_curves
from prover.meaning.vectors import VECTOR
from prover.syntax.formulas import Bound, Comparison, Inclusion, terms_in


@dataclass(frozen=True)
class Definition:
    """`let K = 2 L`, expanded, with the measures that keep expansion within its limits."""

    term: Term
    parameters: tuple[Term, ...]
    size: int
    slots: int  # how often its parameters occur
    depth: int
    sum_height: int
    has_vectors: bool = False
    uses: tuple["Definition", ...] = field(default=(), compare=False, repr=False)  # those that it is written with


# A name that only an unreadable line mentions means that line's Cause.
Binding = Symbol | Definition | Cause


def declared_name(meaning: Binding | None) -> str | None:
    """That of the symbol which it is, or for a vector, of the list of its components."""
    if isinstance(meaning, Definition) and meaning.term.name == VECTOR and meaning.term.args[1].op == "call":
        return meaning.term.args[1].name
    return meaning.term.name if isinstance(meaning, Symbol) else None


@dataclass(eq=False)
class Block:
    """A file, a lemma or a claim. It only grows."""

    parent: "Scope | None" = None
    is_lemma: bool = False  # only a lemma may declare an outer name afresh
    names: dict[str, Binding] = field(default_factory=dict)
    hidden: set[Term] = field(default_factory=set)  # the outer variables whose names it has taken
    shadows: dict[str, Span] = field(default_factory=dict)  # where a lemma or a claim declares each of its names
    marks: dict[str, Term] = field(default_factory=dict)  # for each, a constant that stands for it in a condition
    replaced: dict[str, Binding] = field(default_factory=dict)  # the outer meanings of those that have one
    exports: list[Node] = field(default_factory=list)  # the declarations that hold in a file which imports this one
    cited: list[Node] = field(default_factory=list)
    cited_on: dict[str, list[Node]] = field(default_factory=dict)  # the cited relations, by each symbol in them
    labels: dict[str, Node] = field(default_factory=dict)
    lost: Cause | None = None
    doubted: set[str] = field(default_factory=set)  # the symbols that lost hypotheses may have been about
    shows: list[Node] = field(default_factory=list)
    hypotheses: list[Node] = field(default_factory=list)
    places: dict[Node, int] = field(default_factory=dict)  # of each hypothesis among them
    mentions: dict[str | None, list[int]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.lost = self.parent.lost if self.parent else None

    def here(self) -> "Scope":
        return Scope(self, len(self.hypotheses), len(self.shows), self.lost)

    def suppose(self, node: Node) -> None:
        names = {name for name in symbol_names(terms_in(node.formula)) if not is_parameter(name)}
        general = not names or isinstance(node.formula, Bound | Inclusion)  # these need no symbol to bear on a line
        for name in [None] if general else names:
            self.mentions[name].append(len(self.hypotheses))
        self.places[node] = len(self.hypotheses)
        self.hypotheses.append(node)

    def cite(self, node: Node) -> None:
        self.cited.append(node)
        for name in symbol_names(terms_in(node.formula)) if isinstance(node.formula, Comparison) else ():
            self.cited_on.setdefault(name, []).append(node)

    def lose(self, cause: Cause, mentioned: Iterable[str]) -> None:
        """Note a hypothesis that is left out. An unknown word in it may be letters run together."""
        self.lost = cause
        for word in mentioned:
            stem = word.partition("_")[0]
            kin = (name for block in self.outwards() for name in block.names if name.startswith(f"{stem}_"))
            for name in (word, *(() if self.meaning(word) else word), *([stem, *kin] if "_" in word else ())):
                meaning = self.meaning(name)
                self.doubted |= symbol_names([meaning.term]) if isinstance(meaning, Symbol | Definition) else {name}

    def outwards(self) -> Iterator["Block"]:
        return (scope.block for scope in self.here().outwards())

    def list_of(self, entry: str) -> Symbol | Definition | None:
        """The list, function or vector a, for a name such as `a_k` that is not declared itself."""
        whole = self.meaning(entry.partition("_")[0]) if "_" in entry and not self.meaning(entry) else None
        has_entries = isinstance(whole, Symbol | Definition) and (whole.parameters or whole.term.name == VECTOR)
        return whole if has_entries and not isinstance(whole, Cause) else None

    def meaning(self, name: str, at: Span | None = None) -> Binding | None:
        """Its latest meaning, or the one that it has at a line."""
        if not self.parent or (name in self.names and not (at and at < self.shadows.get(name, at))):
            return self.names.get(name)
        outer = self.parent.block.meaning(name, at)
        belongs_to_unnamed_claim = isinstance(outer, Symbol) and outer.kind == "implicit"
        return None if belongs_to_unnamed_claim else outer

    def label(self, name: str) -> Node | None:
        return next((block.labels[name] for block in self.outwards() if name in block.labels), None)


@dataclass(frozen=True, slots=True)
class Scope:
    """The first so many hypotheses and shows of a block, and whatever was in force where the block began."""

    block: Block
    hypothesis_count: int
    show_count: int
    lost: Cause | None  # a hypothesis is missing from this scope, so a counterexample in it refutes nothing

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.block.parent

    def hypotheses(self) -> list[Node]:
        scopes = reversed(list(self.outwards()))
        return [node for scope in scopes for node in scope.block.hypotheses[: scope.hypothesis_count]]

    def restrictions(self) -> list[Node]:
        """The hypotheses on its variables that stay in its file."""
        exported = set(self.block.exports)
        return [node for node in self.hypotheses() if node not in exported and not about_curves(node.formula)]

    def shown(self) -> Iterator[Node]:
        for scope in self.outwards():
            yield from (scope.block.shows[place] for place in reversed(range(scope.show_count)))

    def holds(self, hypothesis: Node) -> bool:
        return any(s.block.places.get(hypothesis, s.hypothesis_count) < s.hypothesis_count for s in self.outwards())

    def about(self, terms: Iterable[Term]) -> list[Node]:
        """The hypotheses linked to these terms through shared symbols, and those that are about no symbol."""
        waiting: list[str | None] = [None, *symbol_names(terms)]
        seen, found = set(waiting), set[Node]()
        while waiting:
            for node in self.mentioning(waiting.pop()):
                if node not in found:
                    found.add(node)
                    names = symbol_names(terms_in(node.formula)) - seen
                    seen |= names
                    waiting += names
        return sorted(found, key=lambda node: (node.file, node.span))

    def for_relation(self, terms: Sequence[Term]) -> "Scope":
        """This scope, without `lost` if no lost hypothesis can bear on these terms."""
        if not self.lost:
            return self
        names = symbol_names([*terms, *terms_in(tuple(node.formula for node in self.about(terms)))])
        return self if any(names & scope.block.doubted for scope in self.outwards()) else replace(self, lost=None)

    def mentioning(self, name: str | None) -> Iterator[Node]:
        for scope in self.outwards():
            places = scope.block.mentions.get(name, [])
            yield from (
                scope.block.hypotheses[place] for place in places[: bisect_left(places, scope.hypothesis_count)]
            )


def symbol_names(terms: Iterable[Term]) -> set[str]:
    """The names of the variables and functions in these terms, except those that a bound or a sum binds."""
    return set().union(*map(_names_in, terms))


@lru_cache(maxsize=4096)
def _names_in(term: Term) -> frozenset[str]:
    parts = list(subterms(term))
    bound = {SIZE, ACCURACY, *(part.args[0] for part in parts if part.op in BINDING)}
    return frozenset(part.name for part in parts if part.name and part not in bound and not is_quantified(part.name))
