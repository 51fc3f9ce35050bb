"""The theorems that a line's own target provides, as its premises. Each kind is loaded when a line needs it."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from itertools import product

from prover.kernel.formulas import Formula
from prover.kernel.ledger import conjuncts
from prover.kernel.rules import Step
from prover.meaning.classes import SIDES, NetworkClass, fields_of
from prover.meaning.lines import declared_facts
from prover.meaning.model import is_recursive
from prover.meaning.sentences import Meaning
from prover.meaning.statements import ResolvedSentence, curve_terms
from prover.networks.rules import Request, Weights
from prover.networks.theorems import Inapplicable, Theorem, has_theorems, is_polynomial
from prover.search.core import steps
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.supply import Supply
from prover.search.premises.using import Unmet, applied, in_the_limit
from prover.syntax.formulas import Bound, Side

Found = Iterator[tuple[Theorem, Request] | Inapplicable]


def wanted(statement: ResolvedSentence) -> Iterator[tuple[Side, bool, bool]]:
    """The side of each bound that bears on a statement, whether it is an upper one, and whether it may prove it."""
    if isinstance(statement, Bound):
        yield statement.side, statement.direction == "upper", True
        yield statement.side, statement.direction != "upper", False
        return
    sides = [side for side in SIDES if any(term.name.startswith(side) for term in curve_terms(statement))]
    yield from ((side, upper, True) for side, upper in product(sides, (False, True)))


def theorems(supply: Supply, side: Side, upper: bool) -> Found:
    """Each with the request by which the ledger finds it again."""
    node = supply.node
    networks = NetworkClass(fields_of(node), side)
    if (upper and node.network) or (networks.kind("norm") != "taylor" and _is_by_pieces(networks)):
        yield from of_relu(supply, side, upper)
    elif is_polynomial(networks.fields):
        yield from _of_polynomial(networks, upper, node.hint)
    elif not upper and networks.get("activation") and networks.kind("norm") != "taylor":
        yield Inapplicable("setting-mismatch", "pieces are counted only for `relu`, `abs` and a leaky ReLU")


def of_relu(supply: Supply, side: Side, upper: bool) -> Found:
    from prover.search.premises import relu

    return relu.theorems(supply, side, upper)


def what_is_missing(supply: Supply, bound: Bound) -> str:
    """Why the rules for ReLU networks gave no such bound, if the setting is one of theirs."""
    networks = NetworkClass(fields_of(supply.node), bound.side)
    if not has_theorems(networks.fields) or networks.kind("norm") == "taylor" or not _is_by_pieces(networks):
        return ""
    from prover.search.premises import relu

    return relu.what_is_missing(supply, networks, bound.direction == "upper")


def _is_by_pieces(networks: NetworkClass) -> bool:
    from prover.networks.relu.problems import WRITTEN_OUT, has_one_kink

    is_sized = networks.kind("target") != "product" or networks.fields["target"].terms[0].op == "number"
    return has_one_kink(networks.get("activation")) and is_sized and networks.kind("target") in WRITTEN_OUT


def _of_polynomial(networks: NetworkClass, upper: bool, hint: str | None) -> Found:
    from prover.networks.taylor import rules
    from prover.networks.taylor.networks import EXPANSION, Network
    from prover.networks.taylor.problems import Problem
    from prover.networks.taylor.upper import CONSTRUCTIONS
    from prover.search.taylor.building import build

    built: list[tuple[str, Weights]] = []

    def builder(problem: Problem, name: str) -> Network | None:
        if network := build(problem, name):
            layers = (*network.layers, [network.output])
            built.append((name, tuple(tuple(tuple(form.items()) for form in layer) for layer in layers)))
        return network

    for found in rules.upper(networks, hint, builder) if upper else rules.lower(networks):
        if isinstance(found, Inapplicable):
            yield found
            continue
        rule = found.rules[0]
        construction = built[-1] if rule == EXPANSION else ((rule if rule in CONSTRUCTIONS else "any") * upper, ())
        yield found, ("polynomial", found.formula, networks.side, rule, *construction)


def as_premise(goals: Goals, theorem: Theorem, request: Request, finish: Callable[[Step], Step]) -> Premise:
    """`finish` meets the theorem's conditions."""
    statement, x = Meaning(tuple(sorted(theorem.fields.items()))).formula(theorem.bound), goals.supply.moving
    if x and x in theorem.formula.free:
        found = in_the_limit(goals, goals.supply.rule("every", (x,), request), statement)
    else:
        found = [applied(goals.supply.rule(*request), statement)]
    facts = tuple(part for draft in found for part in steps.parts(_finished(goals.supply, draft, finish)))
    return Premise(theorem.bound, facts, theorem.fields, said=conjuncts(statement), theorem=theorem)


def _finished(supply: Supply, draft: Step, finish: Callable[[Step], Step]) -> Step:
    """Lemmas on a network's error are tried alone first, since unfolding a recursion would hide the calls in them."""
    hypotheses, withheld = supply.book.hypotheses, supply.withheld
    recursive = [name for name, symbol in hypotheses.symbols.items() if is_recursive(symbol)]
    if supply.node.network and supply.node.uses and recursive:
        supply.withheld = _Either(withheld, {f for name in recursive for f in declared_facts(name, hypotheses)})
        try:
            with suppress(Unmet):
                return finish(draft)
        finally:
            supply.withheld = withheld
    return finish(draft)


class _Either:
    def __init__(self, *sets: Container[Formula]) -> None:
        self._sets = sets

    def __contains__(self, f: object) -> bool:
        return any(f in each for each in self._sets)
