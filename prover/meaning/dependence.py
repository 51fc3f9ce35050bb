"""A quantity is free of D if no chain of definitions, hypotheses, premises or arguments leads from it to D."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product

from prover.kernel import terms
from prover.kernel.formulas import Formula, both, positive
from prover.kernel.ledger import conjuncts
from prover.kernel.polys import Poly
from prover.kernel.terms import Term
from prover.kernel.values import value
from prover.meaning import curves, propositions
from prover.meaning.classes import SIDES, NetworkClass, fields_of, is_definite
from prover.meaning.hypotheses import Hypotheses, InForce, symbols_in
from prover.meaning.model import Node, Symbol, Use, is_let, is_provided
from prover.meaning.sentences import Meaning
from prover.meaning.statements import HoldsOf, curve_terms, has_call, terms_of
from prover.meaning.subscripts import pinned_letters
from prover.meaning.uses import named_premises, premises_beneath
from prover.syntax.formulas import (
    Bound,
    Comparison,
    Eventually,
    Order,
    Relation,
    Tends,
    Value,
    map_terms,
    range_of,
    terms_in,
)
from prover.syntax.names import spelling


def is_free_of(node: Node, variables: Sequence[Term], in_force: InForce, quantity: Poly) -> bool:
    names, symbols = symbols_in(positive(quantity)), in_force.program.symbols
    if not set(names) <= symbols.keys():
        return False
    letters = {spelling(x.name) for x in variables}
    if pinned_letters(node, symbols, letters, [symbols[name].term for name in names]):
        return False
    tied = reached(names, in_force, ties_at(node, in_force.program)) if names else {}
    return tied.keys().isdisjoint(x.name for x in variables)


def reached(start: Collection[str], in_force: InForce, cited: Sequence[Formula] = ()) -> dict[str, list[Formula]]:
    """The symbols that these depend on, each with the relations that tie them to it.

    Definitions are already expanded. What a theorem provides depends only on its arguments, which are in sight, but two
    citations may tie variables to each other by way of it.
    """
    symbols, names_in = in_force.program.symbols, in_force.program.names_in
    called = (part.name for name in start if name in symbols for part in symbols[name].calls)

    def is_variable(name: str) -> bool:
        return name in symbols and not is_provided(symbols[name])

    paths: dict[str, list[Formula]] = {name: [] for name in filter(is_variable, [*start, *called])}
    for name in (found := list(paths)):
        assumed = (h for h in in_force.naming(name) if is_variable(name) and not curves.occur_in(h))
        for tie in (*assumed, *(f for f in cited if name in names_in(f))):
            if not propositions.proposition(tie, propositions.FREE_OF):
                found += (new := [other for other in names_in(tie) if other in symbols and other not in paths])
                paths |= {other: [*paths[name], tie] for other in new}
    return {name: path for name, path in paths.items() if is_variable(name)}


def cited_relations(node: Node, hypotheses: Hypotheses) -> Iterator[Formula]:
    """Those that the line may rest on, or that stand above it or above those: each ties its variables together."""
    beneath = premises_beneath([node, *node.scope.shown()])
    above = (
        Use("", cited.span, cited, use.values)
        for use in (Use("", node.span, node), *(use for use in beneath if use.node.scope.block is not node.scope.block))
        for block in use.node.scope.block.outwards()
        for cited in block.cited
        if cited.span < use.node.span or (use.node.kind == "claim" and block.parent)
        if use.node is node or not has_call(cited.formula)
    )
    for use in (*named_premises(node), *(use for use in beneath if use.node.kind == "cite"), *above):
        stated, put = use.node.formula, partial(terms.replace, mapping=use.values)
        if isinstance(stated, HoldsOf) and use.node.kind == "cite":
            yield Meaning().formula(replace(stated, variables=tuple(map(put, stated.variables))))
        elif isinstance(stated, Eventually) and use.node.kind == "cite" and not use.node.broken and not use.values:
            yield Meaning().formula(stated)
        elif isinstance(stated, Comparison) and not use.node.broken and not curve_terms(stated):
            yield Meaning().formula(map_terms(stated, put))


@lru_cache(maxsize=1)  # a line asks once for each constant that it tries
def ties_at(node: Node, hypotheses: Hypotheses) -> tuple[Formula, ...]:
    """Beside the hypotheses, all that may make one variable depend on another."""
    ranged = map(Meaning().link, range_of(node.formula))
    relations = conjuncts(*ranged, *cited_relations(node, hypotheses), *_derived_relations(node, hypotheses))
    lines = [line for line in _around(node) if not line.broken]
    cited = (line.formula for line in lines if line.kind == "cite")
    limits = (_tie(terms_in(each)) for each in cited if isinstance(each, Eventually | Order | Tends))
    given = (_tie(pair) for use in named_premises(node) for pair in use.values.items())
    stages = (_tie([term]) for line in lines for term in terms_in(line.stages))
    return (*relations, *_squeezes(lines), *limits, *stages, *given)


def _tie(tied: Iterable[Term]) -> Formula:
    return both(*(positive(value(term)) for term in tied))


def _around(node: Node) -> Iterable[Node]:
    """The premises that it names or could name, and the lines above it."""
    labelled = (line for block in node.scope.block.outwards() for line in block.labels.values() if line.kind != "show")
    named = (use.node for use in named_premises(node))
    return dict.fromkeys((*node.scope.mentioning(None), *node.scope.shown(), *labelled, *named))


def _squeezes(lines: Sequence[Node]) -> Iterator[Formula]:
    """What bounds a curve from above is compared with what bounds it from below, or with a written-out target.

    The two halves of a separation are about different curves, if each deep class is plainly the deeper one.
    """
    bounds = [(line.formula, fields_of(line)) for line in lines if isinstance(line.formula, Bound)]
    deep, shallow = ([NetworkClass(fields, side).get("depth") for _, fields in bounds] for side in SIDES)
    are_apart = all(_is_deeper(high, low) for high in set(deep) for low in set(shallow))
    ends: dict[tuple[str, str], list[Term]] = defaultdict(list)
    for line in lines:
        if line.stages:
            setting = [*terms_in(tuple(fields_of(line).values()))]
            ends["deep", "upper"] += (*terms_in(line.stages), *setting)
            ends["deep", "lower"] += setting if is_definite(fields_of(line).get("target")) else ()
        for end in product(SIDES, ("upper", "lower")) if curve_terms(line.formula) else ():
            ends[end] += terms_in(line.formula)
    for bound, fields in bounds:
        is_one_sided = are_apart and (bound.side == "deep") != (bound.direction == "lower")
        setting = [*terms_in(tuple(fields.values()))]
        for side in [bound.side] if is_one_sided else SIDES:
            ends[side, bound.direction] += (*terms_in(bound), *setting)
            opposite = "lower" if bound.direction == "upper" else "upper"
            ends[side, opposite] += setting if is_definite(fields.get("target")) else ()
    yield from (_tie(ends[s, "upper"] + ends[s, "lower"]) for s in SIDES if ends[s, "upper"] and ends[s, "lower"])


def _is_deeper(deep: Value | None, shallow: Value | None) -> bool:
    if not (deep and deep.terms and shallow and shallow.terms):
        return bool(shallow and shallow.terms)
    return (value(deep.terms[0]) - value(shallow.terms[0])).evidently_positive()


def _derived_relations(node: Node, hypotheses: Hypotheses) -> Iterator[Formula]:
    """Those that are cited anywhere around the line, or shown from a premise. They tie their variables together."""
    cited: dict[Node, bool] = {}

    def rests_on_a_premise(line: Node) -> bool:
        if line not in cited:
            cited[line] = line.kind in ("cite", "composition") or isinstance(line.formula, Bound)
            cited[line] = cited[line] or any(rests_on_a_premise(use.node) for use in line.uses)
        return cited[line]

    around = (line for block in node.scope.block.outwards() for line in (*block.cited, *block.shows))
    for line in (*around, *(use.node for use in named_premises(node))):
        stated = line.formula
        if not isinstance(stated, Comparison) or line.broken or curve_terms(stated):
            continue
        if rests_on_a_premise(line) and not _bounds_a_provided_value(stated, hypotheses.symbols):
            yield Meaning().formula(stated)


def _bounds_a_provided_value(stated: Comparison, symbols: Mapping[str, Symbol]) -> bool:
    """Whether it speaks of a `some` function, as `gap(N) <= z/N` does, and not of a variable, as `w >= C(d)` does."""
    has_function = any(part.args and is_provided(symbols.get(part.name)) for part in terms_of(stated))
    sides = (side for link in stated.links if isinstance(link, Relation) for side in (link.left, link.right))
    arguments = terms_of(tuple(part for part in terms_of(stated) if part.op == "call"))
    return has_function and not any(is_let(symbols.get(side.name)) and side not in arguments for side in sides)
