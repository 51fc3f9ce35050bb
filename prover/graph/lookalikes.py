"""Constants that are written as if they varied. Read as constants, they would carry false separations."""

import re

from prover.graph.context import Module
from prover.graph.model import Node, Symbol
from prover.graph.scopes import Block, Definition
from prover.syntax.formulas import Comparison
from prover.syntax.names import canonical, spelling
from prover.syntax.statements import Statement

_NAME = r"\\?[^\W\d_]+\w*(?:(?<=_)\{[^{}]*\})?'*"
_LIKE_A_CALL = re.compile(rf"(?<![^\W\d])(?<!_)({_NAME})(?:\\left)?\(\s*({_NAME})\s*(?:\\right)?\)")


def fixed_despite_subscript(name: str, subscript: str) -> tuple[str, str]:
    """The message and the help for a name such as `C_d`, where d varies."""
    function = f"{name.partition('_')[0]}({subscript})"
    help = f"if it should, declare it as in `some {function} > 0` or `let {function}: real`; if not, rename it"
    return f"`{name}` is one name, which does not change with {subscript}", help


def refuse_calls_of_constants(module: Module, block: Block, line: Statement) -> None:
    """In what is taken on trust, `C(d)` is more often a constant that depends on d than C times d."""
    for match in _LIKE_A_CALL.finditer(line.source, 0, line.span.end_column - line.span.column):
        name, argument = canonical(match[1]), canonical(match[2])
        if (meaning := block.meaning(name)) and argument in line.places and not getattr(meaning, "parameters", ()):
            help = f"for a product, write `{name} {argument}`; for a function, declare `some {name}({argument}) > 0`"
            message = f"`{name}` is no function, so `{match[0]}` would be a product"
            raise module.refuse(line.span_of(*match.span()), "ambiguous", message, help)


def refuse_late_definitions(module: Module, claim: Node) -> None:
    """A letter that a claim takes for a constant must not be defined, or made a function, further down."""
    top = module.top
    for term in claim.implicit:
        meaning = top.names.get(name := spelling(term.name))
        later = (node.formula for node in top.here().mentioning(term.name) if not claim.scope.holds(node))
        links = (link for formula in later if isinstance(formula, Comparison) for link in formula.links)
        equated = any(link.op == "=" and link.left is term for link in links)
        if equated or isinstance(meaning, Definition) or (isinstance(meaning, Symbol) and meaning.parameters):
            message = f"`{name}` would be any positive constant here, but it is given a meaning further down"
            raise module.refuse(claim.span, "ambiguous", message, "move that line above the bounds, or rename one")
