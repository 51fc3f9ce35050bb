"""Turns the statements of one file into nodes, block by block."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from prover.kernel.terms import variable
from prover.meaning.boundary_cases import (
    refuse_growth_of_a_constant,
    refuse_limit_along_a_part,
    refuse_limit_at_an_edge,
)
from prover.meaning.claims import UnnamedClaim, add_to_claim, in_claim
from prover.meaning.constructions import construction
from prover.meaning.context import Module, Refused
from prover.meaning.declarations import declare
from prover.meaning.expansion import BINDS_BOTH, Expander
from prover.meaning.formulas import (
    beside,
    quantities_in,
    refuse_needs_of_its_own,
    refuse_rebinding,
    require_variable,
    resolve_formula,
)
from prover.meaning.links import mention
from prover.meaning.model import Cause, Node, Symbol, Use, is_provided
from prover.meaning.nodes import Nodes, breaking
from prover.meaning.quantifiers import Quantifier
from prover.meaning.scopes import Block, Definition, symbol_names
from prover.meaning.settings import fill_setting, open_setting
from prover.meaning.stages import built_stage, earlier_construction
from prover.syntax.formulas import (
    CURVES,
    ERROR_OF,
    Bound,
    Comparison,
    Holds,
    Inclusion,
    Limit,
    Link,
    Stage,
    is_quantity,
    terms_in,
)
from prover.syntax.names import home
from prover.syntax.parser import keyword_of
from prover.syntax.statements import (
    Assertion,
    BuiltStage,
    Chance,
    Condition,
    Declaration,
    Detail,
    Header,
    Lost,
    Needs,
    Statement,
    Using,
)


def build_nodes(module: Module, statements: list[Statement], breaks: Collection[int] = ()) -> list[Node]:
    """Settings and conditions may be named before their line, and settings see every top-level `let`."""
    builder = _Builder(module)
    settings = [(open_setting(module, line), line) for line in statements if keyword_of(line.content) == "setting"]
    for line in statements:
        if isinstance(line.content, Condition):
            builder.condition(line, line.content)
    for line in statements:
        if line.span.line in breaks:
            builder.unnamed.finish()
            builder.unnamed = UnnamedClaim(builder.nodes)
        builder.statement(line, module.top, None)
    builder.unnamed.finish()
    for setting, line in settings:
        fill_setting(module, setting, line)
    for node, place, use in builder.built_stages:
        with breaking(node):
            node.stages = (*node.stages[:place], built_stage(module, node, place, use), *node.stages[place + 1 :])
    return builder.nodes.finish()


class _Builder:
    def __init__(self, module: Module) -> None:
        self.module, self.top = module, module.top
        self.nodes = Nodes(module)
        self.unnamed = UnnamedClaim(self.nodes)
        self.built_stages: list[tuple[Node, int, Use]] = []

    def statement(self, line: Statement, block: Block, claim: Node | None) -> None:
        if isinstance(line.content, Lost) and line.content.keyword in ("", "bound") and line.body:
            self._claim_block(line, self.nodes.make("lost", None, line, block))  # it may be meant to open one
        match content := line.content:
            case Declaration():
                self._declaration(line, block, content)
            case Using() | Assertion(keyword="bound") | Lost(keyword="bound" | "using") if claim:
                add_to_claim(self.nodes, claim, line, block)
            case Using() | Assertion(keyword="bound") | Lost(keyword="bound" | "using") if block is self.top:
                self.unnamed.add(line)
            case Assertion(keyword="show"):
                self._show(line, block, content, claim)
            case Assertion():
                self._premise(line, block, content, claim)
            case Header(keyword="lemma") | Lost(keyword="lemma"):
                self._lemma(line, content.name)
            case Header(keyword="claim"):
                self._claim(line, content)
            case Lost(keyword="claim"):
                self._claim_block(line, self.nodes.make("lost", content.name, line, block))
            case Header(keyword="composition"):
                self._composition(line, content)
            case Lost(keyword=keyword) if keyword not in ("setting", "import"):
                self._lost(line, block, content, claim)

    def condition(self, line: Statement, condition: Condition) -> None:
        node = self.nodes.add("condition", condition.name, line, self.top)
        node.formula, node.details = Holds(node.label), (("text", condition.text),)
        self.module.program.conditions[node.label] = node

    def _lost(self, line: Statement, block: Block, lost: Lost, claim: Node | None) -> None:
        node = (self.nodes.add if lost.name else self.nodes.make)("lost", lost.name, line, block)
        if node.broken and lost.keyword in ("let", "some", "assume", "bound", ""):
            block.lose(node.broken, lost.mentions)
            if lost.keyword == "let" and isinstance(block.names.get(lost.first), Definition):
                block.names[lost.first] = node.broken  # it may be another case of that definition
            _withhold(self.module, block, node.broken, lost.mentions, may_shadow=lost.keyword in ("let", "some"))
        if claim and lost.keyword != "show":
            claim.broken = claim.broken or node.broken

    def _declaration(self, line: Statement, block: Block, declaration: Declaration) -> None:
        node, before = self.nodes.make("let", None, line, block), {name: block.names.get(name) for name in line.places}
        relations: tuple[Link, ...] = ()
        with breaking(node):
            relations = () if node.broken else declare(self.module, block, line, declaration)
        if node.broken:
            block.lose(node.broken, line.places)
            subjects = (*(declaration.listed or declaration.subjects[:1]), *declaration.heads)
            _withhold(self.module, block, node.broken, (subject.name for subject in subjects), may_shadow=True)
            _withhold(self.module, block, node.broken, () if subjects else line.places, may_shadow=False)
            return
        new = [s for name, old in before.items() if isinstance(s := block.names.get(name), Symbol) and s is not old]
        if not (links := tuple(dict.fromkeys([*relations, *(fact for s in new for fact in s.facts)]))):
            return
        node.formula = Comparison(links)
        self.nodes.listed.append(node)
        if declaration.keyword == "some":
            node.kind, node.implicit = "some", tuple(symbol.term for symbol in new)
            return
        block.suppose(node)
        # A line that only restricts what was declared before, here or in another file, stays in this one.
        if new and all(
            home(name) == self.module.name
            for name in symbol_names(terms_in(links)) & self.module.program.symbols.keys()
            if not is_provided(self.module.program.symbols[name])
        ):
            block.exports.append(node)

    def _premise(self, line: Statement, block: Block, premise: Assertion, claim: Node | None) -> None:
        node = self.nodes.add(premise.keyword, premise.name, line, block, premise.setting)
        if claim and isinstance(premise.formula, Bound):
            node.setting = node.setting or claim.setting
        with breaking(node):
            expander = Expander(self.module, block, line)
            node.formula = resolve_formula(self.module, block, line, in_claim(premise.formula, claim), expander)
            if premise.probability:
                node.probability = beside(self.module, block, line, node.formula)(premise.probability)
                refuse_needs_of_its_own(self.module, node, line.span)
            if node.kind == "cite" or isinstance(node.formula, Bound):
                _refuse_lost_hypothesis(node)
            if node.kind in ("assume", "cite"):
                refuse_limit_at_an_edge(self.module, node)
                refuse_limit_along_a_part(self.module, node)
                refuse_growth_of_a_constant(self.module, node)
        for detail in line.body:
            with breaking(node):
                self._detail(node, detail, block)
        if node.kind == "cite":
            block.cite(node)
        if node.kind == "assume" and (block.is_lemma or not (premise.name and isinstance(premise.formula, Bound))):
            if node.broken:
                block.lose(node.broken, line.places)
            else:
                block.suppose(node)

    def _detail(self, node: Node, line: Statement, block: Block) -> None:
        self.module.require_read(line)
        expander = beside(self.module, block, line, node.formula)
        match line.content:
            case Detail(key, text):
                node.details += ((key, text),)
            case Needs(formulas):
                node.needs += tuple(resolve_formula(self.module, block, line, need, expander) for need in formulas)
            case Chance() if node.probability:
                raise self.module.refuse(line.span, "syntax", "this result already has its probability")
            case Chance(probability):
                node.probability = expander(probability)
        if not node.broken:
            refuse_needs_of_its_own(self.module, node, line.span)

    def _show(self, line: Statement, block: Block, show: Assertion, claim: Node | None) -> None:
        node = self.nodes.add("show", show.name, line, block, show.setting)
        block.shows.append(node)
        quantities = quantities_in(show.formula)
        on_curves = any(name in CURVES for name in quantities)
        if block is self.top and (on_curves or (isinstance(show.formula, Bound) and not show.using)):
            claim = self.unnamed.node
        node.claim, node.hint = claim, show.hint
        node.setting = node.setting or (claim.setting if claim else None)
        bound = BINDS_BOTH if claim or on_curves else {}
        with breaking(node):
            expander = Expander(self.module, block, line, bound, opaque=is_quantity)
            node.formula = resolve_formula(self.module, block, line, in_claim(show.formula, claim), expander)
            refuse_rebinding(self.module, block, line, node.formula)
            Quantifier(self.module, block, line, BINDS_BOTH).refuse_restricted(show.formula, node.formula)
            if show.induction:
                node.induction = expander(show.induction)
                require_variable(self.module, line, show.induction, node.induction)
            node.network = show.network and construction(self.module, block, line, show.network, node.formula)
            if show.using or quantities:
                using = _with_compositions(line, show.using or Using(()), quantities)
                self.nodes.premises[node].append(mention(self.module, line, block, using, bound))
            elif not isinstance(show.formula, Bound | Holds | Inclusion):
                node.scope = node.scope.for_relation(list(terms_in(node.formula)))

    def _lemma(self, header: Statement, name: str | None) -> None:
        """The lemma's name stands for its last `show`, unless a later one may have been lost."""
        block = Block(self.top.here(), is_lemma=True)
        for line in header.body:
            self.statement(line, block, None)
        shows = [place for place, line in enumerate(header.body) if keyword_of(line.content) == "show"]
        ending = header.body[max(shows, default=0) :]
        fault = header.fault or next((line.fault for line in ending if isinstance(line.content, Lost)), None)
        if not shows and not fault:
            self.module.refuse(header.span, "syntax", "this lemma shows nothing", "end it with a `show` line")
            fault = self.module.diagnostics[-1]
        if name and fault:
            self.nodes.add("lost", name, replace(header, fault=fault), self.top)
        elif name:
            conclusion = block.shows[-1]
            conclusion.name = conclusion.name or self.module.qualified(name)
            self.nodes.label(name, conclusion, header, self.top)

    def _claim(self, header: Statement, content: Header) -> None:
        claim = self.nodes.make("claim", content.name, header, self.top, content.setting)
        claim.limit = moving = None if content.limit == Limit(variable("ε"), "0+") else content.limit
        block = self._claim_block(header, claim)
        if moving:
            with breaking(claim):
                claim.limit = Expander(self.module, block, header)(moving)
                require_variable(self.module, header, moving.variable, claim.limit.variable)

    def _claim_block(self, header: Statement, claim: Node) -> Block:
        """The claim is listed after its bounds and before its shows, so that no premise points forward."""
        block, listed = Block(claim.scope), self.nodes.listed
        start = len(listed)
        for line in header.body:
            self.statement(line, block, claim)
        claim.scope = replace(block.here(), show_count=0)
        listed[start:] = sorted([*listed[start:], claim], key=lambda node: node.kind == "show")
        return block

    def _composition(self, header: Statement, content: Header) -> None:
        node = self.nodes.add("composition", content.name, header, self.top, content.setting)
        stages = []
        for line in header.body:
            with breaking(node):
                self.module.require_read(line)
                if isinstance(line.content, Stage):
                    stages.append(Expander(self.module, self.top, line, BINDS_BOTH)(line.content))
                    refuse_rebinding(self.module, self.top, line, stages[-1])
                elif isinstance(line.content, BuiltStage):
                    stages.append(Expander(self.module, self.top, line, BINDS_BOTH)(line.content.stated))
                    refuse_rebinding(self.module, self.top, line, stages[-1])
                    use = earlier_construction(self.module, line, line.content.construction)
                    self.nodes.premises[node].append(use)
                    self.built_stages.append((node, len(stages) - 1, use))
        node.stages = tuple(stages)


def _refuse_lost_hypothesis(premise: Node) -> None:
    """Without a hypothesis that it was stated under, a premise says more."""
    scope = premise.scope
    if lost := (scope if isinstance(premise.formula, Bound) else scope.for_relation([*terms_in(premise.formula)])).lost:
        raise Refused(lost)


def _withhold(module: Module, block: Block, cause: Cause, names: Iterable[str], may_shadow: bool) -> None:
    """The names that a lost line may have declared get no second error, and do not become implicit constants."""
    for name in names:
        if may_shadow:
            module.first_values.pop((block, name), None)
        if name not in block.names and (may_shadow or not block.meaning(name)):
            block.names[name] = cause


def _with_compositions(line: Statement, using: Using, quantities: list[str]) -> Using:
    """`error of f` uses the composition f."""
    named = {premise.name for premise in using.premises}
    compositions = (name.removeprefix(ERROR_OF) for name in quantities if name not in CURVES)
    return replace(using, premises=(*using.premises, *(line.find(name) for name in compositions if name not in named)))
