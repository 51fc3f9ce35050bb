"""Resolves a formula: which of N and ε it binds, and what its conditions, classes and limits refer to."""

from collections.abc import Callable
from dataclasses import replace

from prover.graph.context import Module, Refused
from prover.graph.expansion import BINDS_ACCURACY, BINDS_SIZE, Expander
from prover.graph.links import find_label
from prover.graph.model import ACCURACY, SIZE, Node, Symbol, is_provided
from prover.graph.scopes import Block
from prover.graph.settings import resolve_named
from prover.kernel.terms import Term, subterms
from prover.syntax.formulas import (
    CURVES,
    ERROR_OF,
    Bound,
    Comparison,
    Formula,
    FreeOf,
    Holds,
    Inclusion,
    Limit,
    terms_in,
)
from prover.syntax.printer import text
from prover.syntax.statements import Statement

_OWN_LIMITS = (Limit(SIZE, "oo"), Limit(ACCURACY, "0+"))


def is_quantity(name: str) -> bool:
    return name in CURVES or name.startswith(ERROR_OF)


def quantities_in(formula: Formula) -> list[str]:
    """The names of its terms such as `deep error` and `error of f`."""
    return [term.name for term in subterms(*terms_in(formula)) if term.op == "call" and is_quantity(term.name)]


def check_compositions(module: Module, node: Node) -> None:
    quantities = quantities_in(node.formula) if node.formula and node.uses else []
    for use in node.uses:
        if use.node.kind not in ("composition", "lost") and ERROR_OF + use.name in quantities:
            raise module.refuse(use.span, "unknown-name", f"`{use.name}` is not a composition")


def resolve_formula(module: Module, block: Block, line: Statement, formula: Formula, expander: Expander) -> Formula:
    """`expander` serves every formula that does not bind names of its own."""
    match formula:
        case Bound():
            return resolve_bound(module, block, line, formula)
        case Holds(name):
            return _condition(module, block, line, name)
        case Inclusion(part, whole):
            return Inclusion(resolve_named(module, block, line, part), resolve_named(module, block, line, whole))
    resolved = expander(formula)
    for spelt, term in zip(_variables_named(formula), _variables_named(resolved), strict=True):
        require_variable(module, line, spelt, term)
    return resolved


def resolve_bound(
    module: Module,
    block: Block,
    line: Statement,
    bound: Bound,
    implicit: Callable[[str], Symbol | None] = lambda _: None,
) -> Bound:
    own = BINDS_SIZE if bound.measure == "error" else BINDS_ACCURACY
    resolved = Expander(module, block, line, own, implicit)(replace(bound, at_error=None))
    if bound.measure == "error" and SIZE not in subterms(*terms_in((resolved.term, resolved.range))):
        help = "for the size that an accuracy takes, write `size` before `upper` or `lower`"
        raise module.refuse(line.span, "syntax", "a bound on the error must mention the size N", help)
    if bound.limit and resolved.limit:
        require_variable(module, line, bound.limit.variable, resolved.limit.variable)
    at_error = Expander(module, block, line, undeclared=implicit)(bound.at_error)
    return replace(resolved, at_error=at_error, limit=None if resolved.limit in _OWN_LIMITS else resolved.limit)


def require_variable(module: Module, line: Statement, spelt: Term, term: Term) -> None:
    """Only a `let` variable can move, or be given a value."""
    symbol = module.program.symbols.get(term.name)
    if term in (SIZE, ACCURACY) or (term.op == "variable" and symbol and symbol.kind != "some"):
        return
    provided = is_provided(symbol)
    what = "a constant that a theorem provides" if provided else f"defined as `{text(term)[:80]}`"
    rule = "illustrative-constant" if provided else "syntax"
    raise module.refuse(line.span_of_name(spelt.name), rule, f"`{spelt.name}` cannot vary: it is {what}")


def _variables_named(formula: Formula) -> list[Term]:
    if isinstance(formula, Comparison):
        return [assignment.left for assignment in formula.at]
    if isinstance(formula, FreeOf):
        return [formula.variable]
    return [limit.variable] if (limit := getattr(formula, "limit", None)) else []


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
