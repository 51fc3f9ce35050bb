"""The lines that make up a claim: its assumed bounds with their implicit constants, and its `using` lines."""

import unicodedata
from dataclasses import replace
from functools import partial
from typing import TypeVar

from prover.kernel.terms import number
from prover.meaning.context import Module
from prover.meaning.expansion import BINDS_BOTH
from prover.meaning.formulas import resolve_bound
from prover.meaning.links import mention
from prover.meaning.model import Node, Symbol, Use
from prover.meaning.nodes import Nodes, breaking
from prover.meaning.scopes import Block
from prover.syntax.formulas import Bound, Relation
from prover.syntax.names import split_letter
from prover.syntax.restate import restate
from prover.syntax.statements import Assertion, Statement, Using

F = TypeVar("F")

_NEVER_IMPLICIT = ("n", "d", "δ", "O", "o", "Ω", "Θ", "Õ", "Ο", "ο")  # the last two are omicrons


def in_claim(formula: F, claim: Node | None) -> F:
    """`O`, `Ω` and `Θ` take their claim's `as`, which is still as it was written."""
    if claim and claim.limit and isinstance(formula, Bound) and formula.hidden and not formula.limit:
        return replace(formula, limit=claim.limit)
    return formula


def add_to_claim(nodes: Nodes, claim: Node, line: Statement, block: Block) -> None:
    module, content = nodes.module, line.content
    with breaking(claim):
        module.require_read(line)
        if isinstance(content, Using):
            nodes.premises[claim].append(mention(module, line, block, content))
        elif isinstance(content, Assertion) and isinstance(content.formula, Bound):
            bound = resolve_bound(
                module, block, line, in_claim(content.formula, claim), partial(_implicit, module, block, claim)
            )
            node = nodes.add("bound", None, line, block)
            node.formula, node.setting = bound, claim.setting
            nodes.premises[claim].append(Use(node.label, node.span, node))


class UnnamedClaim:
    """The bound lines outside any block. It is reported at the first, and has the hypotheses of the last."""

    def __init__(self, nodes: Nodes) -> None:
        self.node: Node | None = None
        self._nodes = nodes
        self._lines: list[str] = []
        self._place = 0

    def add(self, line: Statement) -> None:
        top = self._nodes.module.top
        self.node = self.node or self._nodes.make("claim", None, line, top)
        self.node.scope = top.here()
        add_to_claim(self._nodes, self.node, line, top)
        self._lines.append(restate(line.content))
        self._place = len(self._nodes.listed)

    def finish(self) -> None:
        if self.node and any(self._lines):
            self.node.text = "; ".join(filter(None, self._lines))
            self._nodes.listed.insert(self._place, self.node)


def _implicit(module: Module, block: Block, claim: Node, name: str) -> Symbol | None:
    letter, subscript = split_letter(name) or (None, "")
    glued = len(subscript) > 1 and subscript.endswith("N")  # `C_1N` is no constant
    is_own = unicodedata.normalize("NFKC", name) in BINDS_BOTH  # in any font
    if claim.limit or not letter or letter in _NEVER_IMPLICIT or is_own or glued or block.list_of(name):
        return None
    symbol = module.new_variable(name, "implicit")
    block.names[name] = symbol = module.register(replace(symbol, facts=(Relation(symbol.term, ">", number(0)),)))
    claim.implicit += (symbol.term,)
    return symbol
