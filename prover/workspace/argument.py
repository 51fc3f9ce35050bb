"""The premise graph of a whole run: the outlines of its files, joined where one imports another."""

import posixpath
from functools import cached_property
from typing import TYPE_CHECKING

from prover.findings import UPPER_BOUND_ONLY
from prover.workspace.errors import CannotRun
from prover.workspace.paths import library_folder, shown
from prover.workspace.records import GraphNode, Place
from prover.workspace.run import Run

if TYPE_CHECKING:
    import networkx as nx

_STATUS_OF_KIND = {
    **dict.fromkeys(("assume", "bound", "composition"), "assumed"),
    "let": "hypothesis",
    "cite": "cited",
    "lost": "unreadable",
}
_LACKS = {"upper-bound-only": "shallow lower bound", "lower-bound-only": "deep upper bound"}


class Argument:
    """An edge leads from a premise to a conclusion, and is `used` if an accepted proof took the premise."""

    def __init__(self, run: Run) -> None:
        self.statements: dict[Place, GraphNode] = {}
        self._names = {report.path: name for name, report in run.files.items()}
        for report in run.files.values():
            for statement in report.outline:
                if statement.place.path == report.path or statement.place not in self.statements:
                    self.statements[statement.place] = statement

    @cached_property
    def graph(self) -> "nx.DiGraph[Place]":
        import networkx as nx

        graph: nx.DiGraph[Place] = nx.DiGraph()
        graph.add_nodes_from(self.statements)
        for place, statement in self.statements.items():
            graph.add_edges_from(((premise, place) for _, premise in statement.listed), used=False)
            graph.add_edges_from(((premise, place) for premise in statement.used), used=True)
        return graph

    def named(self, name: str) -> list[GraphNode]:
        """The statements that go by `name`, `module.name` or `file:line`."""
        return [statement for statement in self.statements.values() if name in self._aliases(statement)]

    def may_hide(self, name: str) -> bool:
        """Whether a check could bring it to light: a proof may take a `let`, a step, or an imported line unnamed."""
        return ":" in name or "/" in name or any(place.path not in self._names for place in self.statements)

    def find(self, name: str) -> list[GraphNode]:
        if found := self.named(name):
            return found
        from difflib import get_close_matches

        guesses = get_close_matches(
            name, [alias for each in self.statements.values() for alias in self._aliases(each)], n=1
        )
        advice = f"did you mean `{guesses[0]}`?" if guesses else "one without a name goes by FILE:LINE"
        raise CannotRun(f"no statement is named `{name}`; {advice}")

    def premises(self, statement: GraphNode) -> list[GraphNode]:
        """What its proof took or, if it has none, what it names."""
        places = statement.used or (() if is_accepted(statement) else [place for _, place in statement.listed])
        return [self.statements[place] for place in dict.fromkeys(places)]

    def consequences(self, statement: GraphNode) -> list[GraphNode]:
        """The conclusions whose proofs took it."""
        return [self.statements[place] for place, edge in self.graph[statement.place].items() if edge["used"]]

    def falls_with(self, statement: GraphNode) -> set[Place]:
        import networkx as nx

        proofs = nx.subgraph_view(self.graph, filter_edge=lambda a, b: self.graph[a][b]["used"])
        return {place for place in nx.descendants(proofs, statement.place) if self.statements[place].result}

    def file_of(self, place: Place) -> str:
        name = self._names.get(place.path) or shown(place.path)
        installed = name == place.path and posixpath.dirname(name) == library_folder()
        return f"library:{_module(place)}" if installed else name

    def where(self, place: Place) -> str:
        return f"{self.file_of(place)}:{place.line}"

    def _aliases(self, statement: GraphNode) -> list[str]:
        named = [statement.name, f"{_module(statement.place)}.{statement.name}"] if statement.name else []
        return named if statement.place.step else [*named, self.where(statement.place)]


def status(statement: GraphNode) -> str:
    """Its verdict, or what kind of premise it is."""
    return statement.result.verdict if statement.result else _STATUS_OF_KIND.get(statement.kind, statement.kind)


def is_accepted(statement: GraphNode) -> bool:
    return statement.result is not None and statement.result.accepted


def holes(statement: GraphNode) -> list[str]:
    """The halves of a separation that a claim lacks."""
    rules = ("upper-bound-only" if UPPER_BOUND_ONLY in found.message else found.rule for found in statement.problems)
    return sorted({_LACKS[rule] for rule in rules if rule in _LACKS}) if statement.kind == "claim" else []


def _module(place: Place) -> str:
    return posixpath.splitext(posixpath.basename(place.path))[0]
