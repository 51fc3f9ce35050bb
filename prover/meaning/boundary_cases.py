"""Limits and ranges that would say less, or more, at their edge than their writer means."""

from collections.abc import Iterable, Iterator

from prover.kernel import terms
from prover.kernel.terms import Term, subterms
from prover.kernel.values import value
from prover.meaning.conditions import words_of
from prover.meaning.context import Module
from prover.meaning.model import ACCURACY, SIZE, Node, is_let
from prover.meaning.signs import has_sign, ordered
from prover.meaning.statements import has_call, mentions, terms_of
from prover.syntax.formulas import (
    Bound,
    Comparison,
    Either,
    Eventually,
    Holds,
    IfThen,
    Integer,
    Link,
    Order,
    Relation,
    Tends,
    fixed_by,
    links_of,
    map_terms,
    range_of,
    stated_limit,
)
from prover.syntax.names import spelling, written

_OSCILLATING = ("sin", "cos", "tan", "cot", "sec", "csc", "floor", "ceil")


def refuse_growth_of_a_constant(module: Module, node: Node) -> None:
    """Whoever assumes `m = O(n)` or `f(n) = O(m)` means m to move with n, but in a limit it stays fixed."""
    if not isinstance(stated := node.formula, Order | Tends | Eventually):
        return
    moving, sides = stated.limit.variable, (stated.left, stated.right) if isinstance(stated, Order) else ()
    parts = subterms(*(side for side in sides if not mentions(side, moving))) if has_call(stated) else terms_of(stated)
    symbols = module.program.symbols
    if fixed := [x for x in parts if not mentions(stated.limit, x) and is_let(symbols.get(x.name))]:
        name, other = written(fixed[0].name), written(moving.name)
        help = f"if it should move, declare it as a function: `let {name}({other}): real`"
        raise module.refuse(node.span, "tied-variable", f"`{name}` stays fixed as {other} moves", help)


def refuse_limit_at_an_edge(module: Module, node: Node) -> None:
    """After `let x > 0`, a premise with `as x -> 0` may mean one side only."""
    if not (limit := stated_limit(node.formula)) or limit.to != "at" or not limit.point:
        return
    x = limit.variable
    for other in node.scope.mentioning(x.name):
        for link in _alternatives(links_of(other.formula)):
            if link.op != "!=" and mentions(link, x) and not has_call(link):
                small, large, _ = ordered(link) or (link.left, link.right, False)
                margin = terms.replace(terms.apply("add", large, terms.apply("neg", small)), {x: limit.point})
                if not value(margin).evidently_positive():
                    message = f"line {other.span.line} may keep `{written(x.name)}` to one side of this point"
                    help = "name the side, as in `as x -> 0+`, or use a letter that nothing restricts"
                    raise module.refuse(node.span, "ambiguous", message, help)


def refuse_limit_along_a_part(module: Module, node: Node) -> None:
    """After `assume n/2 in ℤ`, an assumed limit in n may be meant for even n only."""
    if node.kind != "assume" or not (limit := stated_limit(node.formula)) or limit.variable in (SIZE, ACCURACY):
        return
    x = limit.variable
    for other in (*node.scope.mentioning(x.name), *node.scope.mentioning(None)):
        links = (link for link in links_of(other.formula) if mentions(link, x) and not has_call(link))
        condition = module.program.conditions[other.formula.condition] if isinstance(other.formula, Holds) else None
        is_worded = condition and spelling(x.name) in words_of(condition)
        if is_worded or not all(_holds_on_intervals(link, x) for link in links):
            message = f"line {other.span.line} may keep `{written(x.name)}` to some of its values"
            raise module.refuse(node.span, "ambiguous", message, "use a letter that nothing restricts")


def _holds_on_intervals(link: Link, x: Term) -> bool:
    if isinstance(link, Integer):
        return link.term is x and x.integer
    moving = (part for part in terms_of(link) if mentions(part, x))
    oscillates = any(part.op in _OSCILLATING or (part.op == "pow" and part.args[0].op == "neg") for part in moving)
    return isinstance(link, Relation) and link.op != "=" and not oscillates


def refuse_zero_accuracy(module: Module, node: Node) -> None:
    """A line ranges over positive ε only, so a conclusion may not be written as if it also held at ε = 0."""
    stated, scope = node.formula, node.scope
    conditions = (each for link in links_of(stated) if isinstance(link, IfThen) for each in link.given)
    where: list[Link] = [*range_of(stated), *conditions]
    fixed = fixed_by(stated)
    ranges = isinstance(stated, Comparison) and mentions(stated.links, ACCURACY) and ACCURACY not in fixed
    ranges |= isinstance(stated, Bound) and stated.measure == "size" and not stated.at_error
    if ranges and is_let(declared := scope.block.meaning("ε", node.span)):
        links = (link for other in scope.mentioning(declared.term.name) for link in links_of(other.formula))
        where += map_terms(tuple(links), lambda term: terms.replace(term, {declared.term: ACCURACY}))

    def excludes_zero(link: Link) -> bool | None:
        """None if it is no lower end of ε."""
        if isinstance(link, Either):
            options = [set(map(excludes_zero, option)) for option in link.options]
            return False if any(False in each and True not in each for each in options) else None
        if isinstance(link, Relation) and link.op == "=":
            link = Relation(link.left, ">=", link.right)
        small, large, strict = ordered(link) or (None, None, False)
        return has_sign(small, scope, module.program, not strict) if small and large is ACCURACY else None

    if False in (ends := set(map(excludes_zero, where))) and True not in ends:
        message = "ε is positive in a range: write `0 < ε`, and for exactness a line of its own `at error 0`"
        raise module.refuse(node.span, "malformed-bound", message)


def _alternatives(links: Iterable[Link]) -> Iterator[Relation]:
    for link in links:
        if isinstance(link, Either):
            yield from (each for option in link.options for each in _alternatives(option))
        elif isinstance(link, Relation):
            yield link
