"""`EXPR free of D`: no chain of definitions, hypotheses or arguments leads from the expression to D."""

from collections.abc import Mapping, Sequence

from prover.graph.model import Node, Symbol
from prover.graph.scopes import symbol_names
from prover.syntax.formulas import Comparison, FreeOf, terms_in


def dependence(statement: FreeOf, hypotheses: Sequence[Node], symbols: Mapping[str, Symbol]) -> list[Node] | None:
    """The hypotheses that tie the expression to the variable, or None if it is free of it.

    Definitions are already expanded, and what a theorem provides depends only on its arguments, which are in sight.
    """

    def variables(part: object) -> set[str]:
        return {name for name in symbol_names(terms_in(part)) if name not in symbols or symbols[name].kind != "some"}

    ties = [(node, variables(part)) for node in hypotheses for part in _relations(node)]
    paths: dict[str, list[Node]] = {name: [] for name in sorted(variables(statement.term))}
    for name in (reached := list(paths)):
        for node, tied in ties:
            for other in sorted(tied - set(paths)) if name in tied else ():
                paths[other] = [*paths[name], node]
                reached.append(other)
    return paths.get(statement.variable.name)


def _relations(node: Node) -> list[object]:
    """`let T, D > 0` is two relations, and does not tie T to D."""
    if isinstance(stated := node.formula, Comparison):
        return [(link, stated.range, stated.at) for link in stated.links]
    return [] if isinstance(stated, FreeOf) else [stated]
