"""A derivative, an integral or a sum holds other variables fixed, even one that an equation ties to its own."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from prover.kernel.terms import RANGED, Term, call, subterms
from prover.meaning.classes import fields_of
from prover.meaning.context import Module
from prover.meaning.model import Node, Symbol, all_parts, is_let, is_quantified
from prover.meaning.scopes import Scope
from prover.meaning.statements import has_call, mentions
from prover.syntax.formulas import (
    Bound,
    Comparison,
    Either,
    Eventually,
    ForAll,
    IfThen,
    Link,
    Relation,
    links_of,
    range_of,
    terms_in,
)
from prover.syntax.names import spelling, written

_DEFINE_IT = "define that variable, as in `let y = x^2`, or declare a function, as in `let y(x): real`"


def refuse_ties(module: Module, node: Node) -> None:
    parts = all_parts(terms_in((node.formula, node.needs, node.probability, node.stages)), module.program.symbols)
    stated = [each for each in (node.formula, *node.needs) if isinstance(each, Comparison | Eventually | Bound)]
    where = (link for each in stated for link in (*range_of(each), *getattr(each, "at", ())))
    own = [tie for each in stated for tie in _equations(links_of(each)) if not _differentiates(tie)]
    own += filter(_ties_variables, _equations(where))
    for index, x, body in (part.args for part in parts if part.op == "derivative"):
        if node.kind != "show" and index not in subterms(body) and any(part.name for part in subterms(body)):
            message = f"nothing in this derivative depends on `{written(index.name)}`, so it would be 0"
            raise module.refuse(node.span, "ambiguous", message, _DEFINE_IT)
        if x.op == "variable":
            # `for x = -b/(2 a)` only says where the derivative is taken.
            ties = (t for t in own if t.left is not x or t.right.op == "variable" or index not in subterms(body))
            _refuse_tie(module, node, x, body, ties, "derivative")
        if is_quantified(x.name) and is_let(hidden := node.scope.block.meaning(spelling(x.name))):
            _refuse_tie(module, node, hidden.term, body, (), "derivative")

    for each in (link for link in links_of(node.formula) if isinstance(link, ForAll) and node.kind == "show"):
        for outer in filter(is_let, (node.scope.block.meaning(spelling(x.name)) for x in each.variables)):
            if y := follows(outer.term, call("#all", *terms_in(each)), node.scope, module.program.symbols):
                message = f"an equation ties `{written(y.name)}` to a variable that this `for all` would vary alone"
                raise module.refuse(node.span, "ambiguous", message, _DEFINE_IT)

    binders = [(part.args[0], part.args[-1], "operator") for part in parts if part.op in RANGED]
    if (target := fields_of(node).get("target")) and target.kind == "function" and not target.names:
        binders += [(each, target.terms[-1], "target") for each in target.terms[:-1]]
    for index, body, what in binders:
        letter, beside = spelling(index.name), [tie for tie in own if not mentions(tie, index)]
        namesakes = [x for x in parts if is_quantified(x.name) and spelling(x.name) == letter]
        for x in namesakes + ([hidden.term] if is_let(hidden := node.scope.block.meaning(letter)) else []):
            _refuse_tie(module, node, x, body, beside, what)


def follows(x: Term, body: Term, scope: Scope, symbols: Mapping[str, Symbol]) -> Term | None:
    """A variable of the body that equations above tie to x. One that only names a value, as `z = f(x)`, ties none."""
    ties = _assumed(scope, x)
    inside = {y for y in _variables(x, [body], symbols) if y.op == "variable"}
    uses = Counter(y for tie in ties for y in _variables(x, (tie.left, tie.right), symbols))
    names_a_value = {y for y, count in uses.items() if count == 1} - inside - {x}
    tied = _tied_to(x, [tie for tie in ties if names_a_value.isdisjoint((tie.left, tie.right))], symbols)
    return min(tied & inside - {x}, key=lambda y: y.name, default=None)


def _assumed(scope: Scope, x: Term) -> list[Relation]:
    cited = (other for block in scope.block.outwards() for other in block.cited)
    hypotheses = (f for other in (*scope.about([x]), *cited) if isinstance(f := other.formula, Comparison))
    assumed = (tie for stated in hypotheses for tie in _equations((*stated.range, *stated.links)))
    return list(filter(_ties_variables, assumed))


def _ties_variables(tie: Relation) -> bool:
    """`v = s'(x)` defines v, while `s'(x) = c` speaks of s, if nothing defines that."""
    return tie.left.op == "variable" or not _differentiates(tie) or not has_call(tie)


def _refuse_tie(module: Module, node: Node, x: Term, body: Term, own: Iterable[Relation], what: str) -> None:
    symbols = module.program.symbols
    if _tied_to(x, [*own, *_assumed(node.scope, x)], symbols) & _variables(x, [body], symbols) - {x}:
        message = f"an equation ties `{written(x.name)}` to a variable that this {what} would hold fixed"
        raise module.refuse(node.span, "ambiguous", message, _DEFINE_IT)


def _differentiates(tie: Relation) -> bool:
    return any(part.op == "derivative" for part in subterms(tie.left, tie.right))


def _variables(x: Term, terms: Iterable[Term], symbols: Mapping[str, Symbol]) -> set[Term]:
    """A function counts as one wherever x is not among its arguments."""
    parts = all_parts(terms, symbols)
    functions = (call(part.name) for part in parts if part.op == "call" and x not in subterms(*part.args))
    return {*functions, *(part for part in parts if part.op == "variable")}


def _equations(links: Iterable[Link], signs: tuple[str, ...] = ("=",)) -> Iterator[Relation]:
    """Wherever they stand. `y != x^2 or S` says S of y = x^2."""
    for link in links:
        if isinstance(link, Relation) and link.op in signs:
            yield link
        elif isinstance(link, IfThen | ForAll):
            yield from _equations((*(link.range if isinstance(link, ForAll) else link.given), *link.links))
        elif isinstance(link, Either):
            yield from (each for option in link.options for each in _equations(option, ("=", "!=")))


def _tied_to(x: Term, equations: list[Relation], symbols: Mapping[str, Symbol]) -> set[Term]:
    groups = [_variables(x, (tie.left, tie.right), symbols) for tie in equations]
    found = {x}
    while more := {y for group in groups if group & found for y in group} - found:
        found |= more
    return found
