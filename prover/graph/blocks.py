"""Turns the statements of one file into nodes, block by block."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from prover.graph.context import Module, Refused
from prover.graph.declarations import declare
from prover.graph.expansion import BINDS_ACCURACY, BINDS_SIZE, Expander
from prover.graph.formulas import (
    check_compositions,
    is_quantity,
    quantities_in,
    require_variable,
    resolve_bound,
    resolve_formula,
)
from prover.graph.links import Mention, link
from prover.graph.model import Cause, Kind, Node, Setting, Symbol, Use
from prover.graph.provided import check_hypothesis
from prover.graph.scopes import Block
from prover.graph.settings import fill_setting, find_setting
from prover.kernel.terms import Term, number, variable
from prover.syntax.formulas import CURVES, ERROR_OF, Bound, Comparison, Holds, Limit, Relation, Stage
from prover.syntax.names import split_letter
from prover.syntax.parser import keyword_of
from prover.syntax.restate import restate
from prover.syntax.statements import (
    Assertion,
    Chance,
    Condition,
    Declaration,
    Detail,
    Header,
    Lost,
    Needs,
    Reference,
    Statement,
    Using,
)

_NEVER_IMPLICIT = ("n", "d", "δ", "O", "o", "Ω", "Θ")
_BINDS_BOTH = {**BINDS_SIZE, **BINDS_ACCURACY}


class NodeBuilder:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.nodes: list[Node] = []
        self._unnamed: Node | None = None
        self._unnamed_lines: list[str] = []
        self._unnamed_place = 0
        self._premises: dict[Node, list[Mention | Use]] = defaultdict(list)

    def build(self, statements: list[Statement]) -> list[Node]:
        """Settings and conditions may be named before their line, and settings see every top-level `let`."""
        settings = [(line, self._open_setting(line)) for line in statements if keyword_of(line.content) == "setting"]
        for line in statements:
            if isinstance(line.content, Condition):
                self._condition(line, line.content)
        for line in statements:
            self._statement(line, self.module.top, None)
        if self._unnamed:
            self._unnamed.text = "; ".join(filter(None, self._unnamed_lines))
            self._unnamed.kind = "claim" if self._unnamed.text else "lost"
            self.nodes.insert(self._unnamed_place, self._unnamed)
        for line, setting in settings:
            fill_setting(self.module, setting, line)
        for node in self.nodes:
            self._link(node)
        for node in self.nodes:
            node.broken = next((part.broken for part in (node, node.setting, node.claim) if part and part.broken), None)
        return self.nodes

    def _link(self, node: Node) -> None:
        uses: list[Use] = []
        for premise in self._premises.get(node, ()):
            with self._breaking(node):
                uses += [premise] if isinstance(premise, Use) else link(self.module, node, premise)
        node.uses = tuple(uses)
        if node.formula and not node.broken:
            with self._breaking(node):
                check_compositions(self.module, node, node.formula)

    @contextmanager
    def _breaking(self, node: Node) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            node.broken = node.broken or refusal.cause

    def _node(self, kind: Kind, name: str | None, line: Statement, block: Block) -> Node:
        module = self.module
        node = Node(kind, name and module.qualified(name), module.file, line.span, restate(line.content), block.here())
        node.broken = module.cause(line.fault) if line.fault else None
        if name:
            self._label(name, node, line, block)
        return node

    def _label(self, name: str, node: Node, line: Statement, block: Block) -> None:
        first = block.labels.setdefault(name, node)
        if first is not node:
            message = f"`{name}` already names the statement at line {first.span.line}"
            cause = self.module.refuse(line.span, "duplicate-name", message, "choose another name").cause
            node.broken = node.broken or cause
            block.labels[name] = Node("lost", first.name, first.file, first.span, "", first.scope, broken=cause)

    def _statement(self, line: Statement, block: Block, claim: Node | None) -> None:
        match content := line.content:
            case Declaration():
                self._declaration(line, block, content)
            case Using() | Assertion(keyword="bound") | Lost(keyword="bound" | "using"):
                self._claim_line(line, block, claim or self._unnamed_claim(line))
            case Assertion(keyword="show"):
                self._show(line, block, content, claim)
            case Assertion():
                self._premise(line, block, content)
            case Header(keyword="lemma") | Lost(keyword="lemma"):
                self._lemma(line, content.name)
            case Header(keyword="claim") | Lost(keyword="claim"):
                self._claim(line, content)
            case Header(keyword="composition"):
                self._composition(line, content)
            case Lost(keyword=keyword) if keyword not in ("setting", "import"):
                self._lost(line, block, content, claim)

    def _lost(self, line: Statement, block: Block, lost: Lost, claim: Node | None) -> None:
        node = self._node("lost", lost.name, line, block)
        if lost.name:
            self.nodes.append(node)
        if node.broken and lost.keyword in ("let", "some", "assume", ""):
            self._lose_hypothesis(block, node.broken, lost.mentions, may_shadow=lost.keyword in ("let", "some"))
        if claim and lost.keyword != "show":
            claim.broken = claim.broken or node.broken

    def _lose_hypothesis(self, block: Block, cause: Cause, names: frozenset[str], may_shadow: bool) -> None:
        """The names that the line may have declared get no second error, and do not become implicit constants."""
        block.lost = cause
        for name in names:
            if name not in block.names and (may_shadow or not block.meaning(name)):
                block.names[name] = cause

    def _declaration(self, line: Statement, block: Block, declaration: Declaration) -> None:
        node = self._node("let", None, line, block)
        with self._breaking(node):
            if relations := declare(self.module, block, line, declaration):
                node.formula = Comparison(relations)
        if node.broken:
            names = frozenset(subject.name for subject in declaration.listed or declaration.subjects[:1])
            self._lose_hypothesis(block, node.broken, names, may_shadow=True)
        elif node.formula:
            self.nodes.append(node)
            self._suppose(node, block)

    def _suppose(self, node: Node, block: Block) -> None:
        if not node.broken:
            with self._breaking(node):
                check_hypothesis(self.module, node)
        if node.broken:
            block.lost = node.broken
        else:
            block.suppose(node)

    def _condition(self, line: Statement, condition: Condition) -> None:
        node = self._node("condition", condition.name, line, self.module.top)
        node.formula, node.details = Holds(node.label), (("text", condition.text),)
        self.nodes.append(node)

    def _open_setting(self, line: Statement) -> Setting:
        name = getattr(line.content, "name", None) or ""
        setting = Setting(self.module.qualified(name), self.module.file, line.span)
        if name and (first := self.module.settings.setdefault(name, setting)) is not setting:
            message = f"`{name}` already names the setting at line {first.span.line}"
            cause = self.module.refuse(line.span, "duplicate-name", message, "choose another name").cause
            self.module.settings[name] = replace(first, broken=cause)
        return setting

    def _place(self, node: Node, line: Statement, setting: Reference | None) -> None:
        if setting:
            node.setting = find_setting(self.module, line, setting)

    def _premise(self, line: Statement, block: Block, premise: Assertion) -> None:
        node = self._node(premise.keyword, premise.name, line, block)
        self.nodes.append(node)
        with self._breaking(node):
            self._place(node, line, premise.setting)
            expander = Expander(self.module, block, line)
            node.formula = resolve_formula(self.module, block, line, premise.formula, expander)
            node.probability = expander(premise.probability)
        for detail in line.body:
            with self._breaking(node):
                self._detail(node, detail, block)
        if node.kind == "assume" and not (premise.name and isinstance(premise.formula, Bound)):
            self._suppose(node, block)

    def _detail(self, node: Node, line: Statement, block: Block) -> None:
        if line.fault:
            raise Refused(self.module.cause(line.fault))
        expander = Expander(self.module, block, line)
        match line.content:
            case Detail(key, text):
                node.details += ((key, text),)
            case Needs(formulas):
                node.needs += tuple(resolve_formula(self.module, block, line, need, expander) for need in formulas)
            case Chance() if node.probability:
                raise self.module.refuse(line.span, "syntax", "this result already has its probability")
            case Chance(probability):
                node.probability = expander(probability)

    def _show(self, line: Statement, block: Block, show: Assertion, claim: Node | None) -> None:
        node = self._node("show", show.name, line, block)
        quantities = quantities_in(show.formula)
        on_curves = any(name in CURVES for name in quantities)
        if block is self.module.top and (on_curves or (isinstance(show.formula, Bound) and not show.using)):
            claim = self._unnamed
        node.claim, node.setting, node.hint = claim, claim.setting if claim else None, show.hint
        self.nodes.append(node)
        with self._breaking(node):
            self._place(node, line, show.setting)
            bound = _BINDS_BOTH if claim or on_curves else {}
            compositions = [name.removeprefix(ERROR_OF) for name in quantities if name not in CURVES]
            expander = Expander(self.module, block, line, bound, opaque=is_quantity)
            node.formula = resolve_formula(self.module, block, line, show.formula, expander)
            if show.induction:
                node.induction = expander(show.induction)
                require_variable(self.module, line, show.induction, node.induction)
            if show.using:
                self._mention(node, line, block, show.using, bound)
            named = {premise.name for premise in show.using.premises} if show.using else set()
            implied = tuple(_reference(line, name) for name in compositions if name not in named)
            if implied:
                self._premises[node].append(Mention(line, block, implied, {}))
        block.shows.append(node)

    def _mention(self, node: Node, line: Statement, block: Block, using: Using, bound: dict[str, Term]) -> None:
        expander = Expander(self.module, block, line, bound, fresh_indices=True)
        values = {value.left.name: expander(value.right) for value in using.values}
        self._premises[node].append(Mention(line, block, using.premises, values))

    def _lemma(self, header: Statement, name: str | None) -> None:
        """The lemma's name stands for its last `show`, even if that could not be read."""
        top = self.module.top
        block = Block(top.here())
        for line in header.body:
            self._statement(line, block, None)
        shows = [line for line in header.body if keyword_of(line.content) == "show"]
        after = header.body[header.body.index(shows[-1]) :] if shows else header.body
        fault = header.fault or next((line.fault for line in after if isinstance(line.content, Lost)), None)
        if not shows and not fault:
            self.module.refuse(header.span, "syntax", "this lemma shows nothing", "end it with a `show` line")
            fault = self.module.diagnostics[-1]
        if name and fault:
            self.nodes.append(self._node("lost", name, replace(header, fault=fault), top))
        elif name:
            conclusion = block.shows[-1]
            conclusion.name = conclusion.name or self.module.qualified(name)
            self._label(name, conclusion, header, top)

    def _claim(self, header: Statement, content: Header | Lost) -> None:
        top = self.module.top
        claim = self._node("claim" if isinstance(content, Header) else "lost", content.name, header, top)
        block = Block(top.here())
        if isinstance(content, Header):
            with self._breaking(claim):
                self._place(claim, header, content.setting)
        limit = content.limit if isinstance(content, Header) else None
        claim.limit = None if limit == Limit(variable("ε"), "0+") else limit
        start = len(self.nodes)
        for line in header.body:
            self._statement(line, block, claim)
        claim.scope = replace(block.here(), show_count=0)
        if moving := claim.limit:
            with self._breaking(claim):
                claim.limit = Expander(self.module, block, header)(moving)
                require_variable(self.module, header, moving.variable, claim.limit.variable)
        # The claim comes after its bounds and before its shows, so that no premise points forward.
        inner = self.nodes[start:]
        self.nodes[start:] = [*(n for n in inner if n.kind != "show"), claim, *(n for n in inner if n.kind == "show")]

    def _unnamed_claim(self, line: Statement) -> Node:
        self._unnamed = self._unnamed or self._node("claim", None, line, self.module.top)
        self._unnamed.scope = self.module.top.here()
        return self._unnamed

    def _claim_line(self, line: Statement, block: Block, claim: Node) -> None:
        content = line.content
        with self._breaking(claim):
            if line.fault:
                raise Refused(self.module.cause(line.fault))
            if isinstance(content, Using):
                self._mention(claim, line, block, content, {})
            elif isinstance(content, Assertion) and isinstance(content.formula, Bound):
                node = self._node("bound", None, line, block)
                implicit = partial(self._implicit, block, claim)
                node.formula = resolve_bound(self.module, block, line, content.formula, implicit)
                node.setting = claim.setting
                self.nodes.append(node)
                self._premises[claim].append(Use(node.label, node.span, node))
        if claim is self._unnamed:
            self._unnamed_lines.append(restate(content))
            self._unnamed_place = len(self.nodes)

    def _implicit(self, block: Block, claim: Node, name: str) -> Symbol | None:
        letter, subscript = split_letter(name) or (None, "")
        glued = len(subscript) > 1 and subscript.endswith("N")
        if claim.limit or not letter or letter in _NEVER_IMPLICIT or name in _BINDS_BOTH or glued:
            return None
        symbol = self.module.new_variable(name, "implicit")
        block.names[name] = symbol = self.module.register(
            replace(symbol, facts=(Relation(symbol.term, ">", number(0)),))
        )
        claim.implicit += (symbol.term,)
        return symbol

    def _composition(self, header: Statement, content: Header) -> None:
        top = self.module.top
        node = self._node("composition", content.name, header, top)
        self.nodes.append(node)
        with self._breaking(node):
            self._place(node, header, content.setting)
        stages = []
        for line in header.body:
            with self._breaking(node):
                if line.fault:
                    raise Refused(self.module.cause(line.fault))
                if isinstance(line.content, Stage):
                    stages.append(Expander(self.module, top, line, _BINDS_BOTH)(line.content))
        node.stages = tuple(stages)


def _reference(line: Statement, name: str) -> Reference:
    start = line.source.find(name, line.source.lower().find("of") + 2)
    return Reference(name, max(start, 0), max(start, 0) + len(name))
