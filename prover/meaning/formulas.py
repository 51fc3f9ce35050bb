"""Resolves a formula: which of N and ε it binds, and what its conditions, classes and limits refer to."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from prover.findings import Span
from prover.kernel import terms
from prover.kernel.terms import Term, call, subterms, variable
from prover.meaning.classes import fields_of
from prover.meaning.conditions import term_named, terms_named, words_of
from prover.meaning.context import Module, Refused
from prover.meaning.expansion import BINDS_ACCURACY, BINDS_SIZE, Expander
from prover.meaning.imports import LIBRARY
from prover.meaning.links import find_label
from prover.meaning.model import ACCURACY, OWN_LIMITS, SIZE, Node, Symbol, is_let, is_provided
from prover.meaning.scopes import Block, Definition, symbol_names
from prover.meaning.settings import resolve_named
from prover.meaning.stages import error_of
from prover.meaning.statements import HoldsOf, mentions, terms_of
from prover.meaning.subscripts import subscripts
from prover.syntax.formulas import (
    ERROR_OF,
    Bound,
    Comparison,
    FreeOf,
    Holds,
    Inclusion,
    Sentence,
    Value,
    fixed_by,
    is_quantity,
    links_of,
    map_terms,
    stated_limit,
    terms_in,
)
from prover.syntax.names import spelling, written
from prover.syntax.printer import text
from prover.syntax.statements import Statement


def quantities_in(formula: Sentence) -> list[str]:
    """The names of its terms such as `deep error` and `error of f`."""
    return [term.name for term in subterms(*terms_in(formula)) if term.op == "call" and is_quantity(term.name)]


def link_compositions(module: Module, node: Node) -> None:
    """Name each `error of f` after the composition itself. The line then ranges over its stages' ε and N."""
    quantities = quantities_in(node.formula) if node.formula and node.uses else []
    for use in node.uses:
        if use.node.kind not in ("composition", "lost") and ERROR_OF + use.name in quantities:
            raise module.refuse(use.span, "unknown-name", f"`{use.name}` is not a composition")
    own = {call(ERROR_OF + use.name): error_of(use.node) for use in node.uses if ERROR_OF + use.name in quantities}
    fixed = fixed_by(node.formula)
    for x in (x for x in (ACCURACY, SIZE) if mentions(tuple(own.values()), x)):
        if is_let(declared := node.scope.block.meaning(name := written(x.name), node.span)):
            own[declared.term] = x
        elif declared and x not in fixed:
            raise _rebound(module, node.span, name)
    if own:
        node.formula = map_terms(node.formula, lambda term: terms.replace(term, own))


def link_conditions(module: Module, node: Node) -> None:
    def linked(formula: Sentence) -> Sentence:
        if type(formula) is not Holds:
            return formula
        condition = module.program.conditions[formula.condition]
        block = node.scope.block if condition.file == node.file else condition.scope.block
        meanings = terms_named(condition, block, node)
        return HoldsOf(formula.condition, tuple(meanings), tuple(meanings.values())) if meanings else formula

    for need in (need for need in node.needs if isinstance(need, Holds)):
        _refuse_foreign_condition(module, node, module.program.conditions[need.condition])
    if node.formula and node.kind != "condition":
        node.formula, node.needs = linked(node.formula), tuple(map(linked, node.needs))
    if not node.broken:
        refuse_needs_of_its_own(module, node, node.span)


def _refuse_foreign_condition(module: Module, node: Node, condition: Node) -> None:
    """Its words are about the variables of its own file, so one that is not declared there would restrict nothing."""
    if condition.file == node.file or condition.file.startswith(LIBRARY):
        return
    said = {spelling(x.name) for x in terms_of((node.formula, *fields_of(node).values()))}
    for word in said.intersection(words_of(condition)):
        if is_let(node.scope.block.meaning(word)) and not condition.scope.block.meaning(word):
            message = f"`{condition.label}` speaks of `{word}`, but not of the one that is declared here"
            raise module.refuse(node.span, "ambiguous", message, "state the condition in this file")


def refuse_needs_of_its_own(module: Module, node: Node, span: Span) -> None:
    """What a bound needs is met once for the whole curve, with one probability. Neither can speak of its N or ε."""
    if not isinstance(bound := node.formula, Bound) or not (node.needs or node.probability):
        return
    letter = "N" if bound.measure == "error" else "ε"
    parts = terms_of((node.needs, node.probability))
    classes = (each for need in node.needs if isinstance(need, Inclusion) for each in (need.part, need.whole))
    names = [*(part.name for part in parts), *(each.names[0].partition("@")[0] for each in classes)]
    conditions = (module.program.conditions[need.condition] for need in node.needs if isinstance(need, Holds))
    names += (word for condition in conditions for word in words_of(condition))
    is_named = any(letter in (spelling(name), *subscripts(name, letter.__eq__)) for name in names)
    if is_named and all(spelling(x.name) != letter for x in terms_of(bound.at_error)):
        ranges = [text(need) for need in node.needs if isinstance(need, Comparison)] or ["…"]
        help = f"write it as the bound's range, `… for {ranges[-1]}`, or use another letter"
        raise module.refuse(span, "ambiguous", f"the bound binds `{letter}` itself", help)


def refuse_rebinding(module: Module, block: Block, line: Statement, resolved: Hashable) -> None:
    """A `let` variable N or ε is the one that a line ranges over. A defined or provided one cannot be."""
    fixed = fixed_by(resolved)
    for x in (x for x in (SIZE, ACCURACY) if x not in fixed and mentions(resolved, x)):
        declared = block.meaning(name := written(x.name))
        is_written = name in line.places or not isinstance(resolved, Bound)
        if is_written and (isinstance(declared, Definition) or is_provided(declared)):
            raise _rebound(module, line.span_of_name(name), name)


def _rebound(module: Module, span: Span, name: str) -> Refused:
    help = f"rename that one, or fix this one: `at {name} = …` on a `show`" + ", `at error …` on a bound" * (
        name == "ε"
    )
    return module.refuse(
        span, "tied-variable", f"`{name}` has a value above, but this line ranges over every {name}", help
    )


def resolve_formula(module: Module, block: Block, line: Statement, formula: Sentence, expander: Expander) -> Sentence:
    """`expander` serves every formula that does not bind names of its own."""
    match formula:
        case Bound():
            return resolve_bound(module, block, line, formula)
        case Holds(name):
            return _condition(module, block, line, name)
        case Inclusion(part, whole):
            return Inclusion(*(_member_or_class(module, block, line, each) for each in (part, whole)))
    resolved = expander(formula)
    for spelt, term in zip(_variables_named(formula), _variables_named(resolved), strict=True):
        require_variable(module, line, spelt, term)
    return resolved


def _member_or_class(module: Module, block: Block, line: Statement, written: Value) -> Value:
    """A name that the file declares is no mere word: it goes with its declaration, and with the variables in that."""
    resolved, (name,) = resolve_named(module, block, line, written), written.names
    meaning = block.meaning(name) or block.list_of(name)
    if not isinstance(meaning, Symbol | Definition):
        return resolved
    if written.kind == "function" and (written.terms or not meaning.parameters):
        message, help = f"`{name}` is declared, and only a function lies in a class", "write a range, or a `condition`"
        raise module.refuse(line.span, "ambiguous", message, help)
    own = term_named(name, block, line.span) if meaning.parameters else None
    return replace(resolved, terms=(*resolved.terms, own)) if own else resolved


def resolve_bound(
    module: Module,
    block: Block,
    line: Statement,
    bound: Bound,
    implicit: Callable[[str], Symbol | None] = lambda _: None,
) -> Bound:
    at_error = _accuracy(module, block, line, bound, implicit)
    own = _bound_by(bound)
    declared = block.meaning("ε")
    is_in_accuracy = is_let(declared) and mentions(at_error, declared.term)
    if at_error and not is_in_accuracy and not mentions(bound.at_error, variable("ε")):
        own = {"ε": at_error}
    resolved = Expander(module, block, line, own, implicit)(replace(bound, at_error=None))
    if at_error and declared:
        doubted = bound.range if _may_be_any(declared, block) else (bound.term, bound.range)
        if len({Expander(module, block, line, way, implicit)(doubted) for way in (own, {})}) > 1:
            message = "the `ε` of this bound could be the declared one, or the error"
            raise module.refuse(line.span, "ambiguous", message, "use another letter for one")
    if bound.measure == "error" and SIZE not in subterms(*terms_in((resolved.term, resolved.range))):
        help = "for the size that an accuracy takes, write `size` before `upper` or `lower`"
        raise module.refuse(line.span, "syntax", "a bound on the error must mention the size N", help)
    refuse_rebinding(module, block, line, resolved)
    if bound.limit and resolved.limit:
        require_variable(module, line, bound.limit.variable, resolved.limit.variable)
    return replace(resolved, at_error=at_error, limit=None if resolved.limit in OWN_LIMITS.values() else resolved.limit)


def _may_be_any(meaning: object, block: Block) -> bool:
    """Whether it is a variable that nothing sets equal to a number, or compares with another."""
    if not is_let(meaning):
        return False
    stated = (link for node in block.here().mentioning(meaning.term.name) for link in links_of(node.formula))
    links = [link for link in stated if mentions(link, meaning.term)]
    return len(symbol_names(terms_in(tuple(links)))) < 2 and all(getattr(link, "op", "=") != "=" for link in links)


def beside(module: Module, block: Block, line: Statement, result: Sentence | None) -> Expander:
    """For what a result needs, and for its probability."""
    return Expander(module, block, line, _bound_by(result) if isinstance(result, Bound) else {})


def _bound_by(bound: Bound) -> dict[str, Term]:
    return BINDS_SIZE if bound.measure == "error" else {} if bound.at_error else BINDS_ACCURACY


def _accuracy(
    module: Module, block: Block, line: Statement, bound: Bound, implicit: Callable[[str], Symbol | None]
) -> Term | None:
    if bound.at_error and variable("ε") in subterms(bound.at_error) and not block.meaning("ε"):
        help = "for every small ε, leave `at error` out; for a range of them, write `for 0 < ε < 1`"
        raise module.refuse(line.span_of_name("ε"), "unknown-name", "`at error` takes one fixed accuracy", help)
    return Expander(module, block, line, undeclared=implicit)(bound.at_error)


def require_variable(module: Module, line: Statement, spelt: Term, term: Term) -> None:
    """Only a `let` variable can move, or be given a value."""
    symbol = module.program.symbols.get(term.name)
    if term in (SIZE, ACCURACY) or (term.op == "variable" and symbol and symbol.kind != "some"):
        return
    provided = is_provided(symbol)
    what = "a constant that a theorem provides" if provided else f"defined as `{text(term)[:80]}`"
    rule = "illustrative-constant" if provided else "syntax"
    raise module.refuse(line.span_of_name(spelt.name), rule, f"`{spelt.name}` cannot vary: it is {what}")


def _variables_named(formula: Sentence) -> list[Term]:
    if isinstance(formula, Comparison):
        return [assignment.left for assignment in formula.at]
    if isinstance(formula, FreeOf):
        return [formula.variable]
    return [limit.variable] if (limit := stated_limit(formula)) else []


def _condition(module: Module, block: Block, line: Statement, name: str) -> Holds:
    place = line.find(name)
    span = line.span_of(place.start, place.end)
    node = find_label(module, block, name, span, "condition")
    if node.broken:
        raise Refused(node.broken)
    if node.kind != "condition":
        help = f'declare one with `condition {name}: "…"`; to use a result, write `using {name}`'
        raise module.refuse(span, "unknown-name", f"`{name}` is not a condition", help)
    return Holds(node.label)
