"""A quantity is free of D if no chain of definitions, hypotheses, premises or arguments leads from it to D."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from prover.kernel import terms
from prover.kernel.formulas import Formula, both, positive
from prover.kernel.ledger import calls_in, conjuncts
from prover.kernel.polys import Poly
from prover.kernel.terms import Term
from prover.kernel.values import value
from prover.meaning import curves, propositions
from prover.meaning.classes import SIDES, NetworkClass, fields_of, is_definite
from prover.meaning.hypotheses import Hypotheses, InForce, symbols_in
from prover.meaning.model import Node, Use, is_provided
from prover.meaning.sentences import Meaning
from prover.meaning.statements import curve_terms
from prover.meaning.subscripts import pinned_letters
from prover.meaning.uses import named_premises
from prover.syntax.formulas import Bound, Comparison, map_terms, range_of, terms_in
from prover.syntax.names import spelling


def is_free_of(node: Node, variables: Sequence[Term], in_force: InForce, quantity: Poly) -> bool:
    names, symbols = symbols_in(positive(quantity)), in_force.program.symbols
    if not set(names) <= symbols.keys():
        return False
    letters = {spelling(x.name) for x in variables}
    is_named = pinned_letters(node, symbols, letters, [symbols[name].term for name in names])
    tied = reached(names, in_force, ties_at(node, in_force.program)) if names else {}
    return not is_named and tied.keys().isdisjoint(x.name for x in variables)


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
    """Those that the line names or that stand above it: each ties its variables together."""
    above = (cited for block in node.scope.block.outwards() for cited in block.cited if cited.span < node.span)
    for use in (*named_premises(node), *(Use("", cited.span, cited) for cited in above)):
        if isinstance(stated := use.node.formula, Comparison) and not use.node.broken and not curve_terms(stated):
            yield Meaning().formula(map_terms(stated, partial(terms.replace, mapping=use.values)))


def ties_at(node: Node, hypotheses: Hypotheses) -> tuple[Formula, ...]:
    """Beside the hypotheses, all that may make one variable depend on another."""
    ranged = map(Meaning().link, range_of(node.formula))
    relations = conjuncts(*ranged, *cited_relations(node, hypotheses), *_derived_relations(node, hypotheses))
    stages = (line.stages for line in [*node.scope.block.outwards()][-1].labels.values() if not line.broken)
    return (*relations, *_squeezes(node), *(positive(value(term)) for term in terms_in(tuple(stages))))


def _squeezes(node: Node) -> Iterator[Formula]:
    """What bounds a curve from above is compared with what bounds it from below, or with a written-out target.

    The two halves of a separation are about different curves, unless their depths are the same.
    """
    around = (*node.scope.mentioning(None), *node.scope.shown(), *(use.node for use in named_premises(node)))
    ends: dict[tuple[str, str], list[Term]] = defaultdict(list)
    for line in (line for line in dict.fromkeys(around) if not line.broken):
        fields, bound = fields_of(line), line.formula
        ends["deep", "upper"] += terms_in(line.stages)
        if isinstance(bound, Bound):
            is_shared = len({NetworkClass(fields, side).get("depth") for side in SIDES}) == 1
            for side in SIDES if is_shared or (bound.side == "deep") == (bound.direction == "lower") else [bound.side]:
                ends[side, bound.direction] += terms_in((bound.term, bound.at_error))
                opposite = "lower" if bound.direction == "upper" else "upper"
                ends[side, opposite] += terms_in(fields["target"]) if is_definite(fields.get("target")) else ()
    for side in (side for side in SIDES if ends[side, "upper"] and ends[side, "lower"]):
        yield both(*(positive(value(term)) for term in (*ends[side, "upper"], *ends[side, "lower"])))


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
        if isinstance(stated, Comparison) and not line.broken and not curve_terms(stated) and rests_on_a_premise(line):
            relation = Meaning().formula(stated)
            if not any(is_provided(hypotheses.symbols.get(a.name)) for a in calls_in(relation)):
                yield relation
