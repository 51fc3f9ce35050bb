"""Hypotheses that have nothing to do with a goal can still contradict each other, or have no known model."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from prover.graph.model import Node, Symbol
from prover.graph.scopes import Block, Scope
from prover.kernel.formulas import FALSE
from prover.syntax.formulas import Comparison, Eventually, Order, Tends, terms_in
from prover.theory.framing import Frame
from prover.theory.goals import Goal
from prover.theory.meanings import about_curves
from prover.theory.premises import Premise
from prover.verdicts.oracle import Open, Oracle


def restricts_variables(node: Node) -> bool:
    return isinstance(node.formula, Comparison | Eventually | Order | Tends) and not about_curves(node.formula)


def as_hypothesis(node: Node) -> Premise:
    assert node.formula
    return Premise(node.formula, nodes=(node,))


@dataclass
class _Ledger:
    seen: int = 0
    waiting: dict[Node, None] = field(default_factory=dict)
    contradictory: list[list[Node]] = field(default_factory=list)
    doubtful: list[list[Node]] = field(default_factory=list)


class Background:
    """Looks at each group of linked hypotheses once, when the first goal that is not about it comes by."""

    def __init__(self, symbols: Mapping[str, Symbol], oracle: Oracle) -> None:
        self._symbols, self._oracle = symbols, oracle
        self._ledgers: dict[Block, _Ledger] = {}

    def contradiction(self, scope: Scope, linked: Collection[Node]) -> list[Node]:
        groups = (group for ledger in self._survey(scope, linked) for group in ledger.contradictory)
        return next((group for group in groups if all(map(scope.holds, group))), [])

    def doubt(self, scope: Scope, linked: Collection[Node]) -> list[Node]:
        """Hypotheses in force, beside those linked to the goal, that are not known to have a model."""
        groups = (group for ledger in self._survey(scope, linked) for group in ledger.doubtful)
        return next((group for group in groups if all(map(scope.holds, group)) and not set(group) <= set(linked)), [])

    def _survey(self, scope: Scope, linked: Collection[Node]) -> Iterator[_Ledger]:
        for level in scope.outwards():
            ledger = self._ledgers.setdefault(level.block, _Ledger())
            new = level.block.hypotheses[ledger.seen : level.hypothesis_count]
            ledger.waiting |= dict.fromkeys(filter(restricts_variables, new))
            ledger.seen += len(new)
            for node in [node for node in ledger.waiting if node not in linked and scope.holds(node)]:
                if node in ledger.waiting:
                    self._examine(list(filter(restricts_variables, level.about(terms_in(node.formula)))), ledger)
            yield ledger

    def _examine(self, group: list[Node], ledger: _Ledger) -> None:
        for node in group:
            ledger.waiting.pop(node, None)
        frame = Frame(Comparison(()), {}, list(map(as_hypothesis, group)), [], self._symbols)
        found = self._oracle(Goal(frame.absurdity.hypotheses, FALSE), "decide")
        if isinstance(found, Open):
            ledger.doubtful.append(group)
        elif not found.model:
            ledger.contradictory.append([node for premise in frame.behind(found.used) for node in premise.nodes])
