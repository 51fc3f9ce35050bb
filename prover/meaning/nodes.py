"""The nodes of one file while it is resolved: their names, and the premises that they wait for."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from prover.meaning.boundary_cases import refuse_zero_accuracy
from prover.meaning.context import Module, Refused
from prover.meaning.formulas import link_compositions, link_conditions
from prover.meaning.links import Mention, link
from prover.meaning.lookalikes import refuse_late_definitions, refuse_moving_subscripts
from prover.meaning.model import Kind, Node, Use
from prover.meaning.scopes import Block
from prover.meaning.settings import find_setting, refuse_other_letters
from prover.meaning.ties import refuse_ties
from prover.syntax.formulas import terms_in
from prover.syntax.restate import restate
from prover.syntax.statements import Reference, Statement


@contextmanager
def breaking(node: Node) -> Iterator[None]:
    """A refusal in here breaks the node, and the work goes on."""
    try:
        yield
    except Refused as refusal:
        node.broken = node.broken or refusal.cause


class Nodes:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.listed: list[Node] = []
        self.premises: dict[Node, list[Mention | Use]] = defaultdict(list)

    def make(
        self, kind: Kind, name: str | None, line: Statement, block: Block, setting: Reference | None = None
    ) -> Node:
        module = self.module
        node = Node(
            kind,
            name and module.qualified(name),
            module.file,
            line.span,
            restate(line.content),
            block.here(),
            module.name,
        )
        with breaking(node):
            module.require_read(line)
        if name:
            self.label(name, node, line, block)
        if setting:
            with breaking(node):
                node.setting = find_setting(module, line, setting)
        return node

    def add(
        self, kind: Kind, name: str | None, line: Statement, block: Block, setting: Reference | None = None
    ) -> Node:
        self.listed.append(self.make(kind, name, line, block, setting))
        return self.listed[-1]

    def label(self, name: str, node: Node, line: Statement, block: Block) -> None:
        """A name that is given twice stands for neither statement."""
        first = block.labels.setdefault(name, node)
        if first is not node:
            cause = self.module.duplicate(line.span, name, first.span)
            node.broken = node.broken or cause
            block.labels[name] = Node("lost", first.name, first.file, first.span, "", first.scope, broken=cause)

    def finish(self) -> list[Node]:
        """Called once every name and setting of the file is known."""
        for node in self.listed:
            uses: list[Use] = []
            for premise in self.premises.get(node, ()):
                with breaking(node):
                    uses += [premise] if isinstance(premise, Use) else link(self.module, node, premise)
            node.uses = tuple(uses)
            with breaking(node):
                link_compositions(self.module, node)
                link_conditions(self.module, node)
                refuse_ties(self.module, node)
                refuse_other_letters(self.module, node)
                refuse_moving_subscripts(self.module, node)
                if node.kind == "show":
                    refuse_zero_accuracy(self.module, node)
                if node.kind == "claim":
                    refuse_late_definitions(self.module, node)
        misread = {node for node in self.listed if node.broken and node in node.scope.block.places}
        for node in self.listed if misread else ():
            linked = node.scope.about(terms_in((node.formula, node.stages)))
            node.broken = node.broken or next((each.broken for each in linked if each in misread), None)
        for node in self.listed:
            node.broken = next((part.broken for part in (node, node.setting, node.claim) if part and part.broken), None)
        return self.listed
