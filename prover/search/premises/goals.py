"""The goals of one line: its facts gathered into a goal for the searches, and their proof joined to each fact's own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from prover.kernel import formulas as fm
from prover.kernel.formulas import Formula
from prover.kernel.ledger import Instance, opened
from prover.kernel.polys import ONE, Atom
from prover.kernel.rules import Step
from prover.meaning import curves, propositions
from prover.meaning.classes import Fields
from prover.meaning.curves import Curve
from prover.meaning.model import Node
from prover.meaning.statements import EPSILON, ResolvedSentence
from prover.networks.orders import CurveOrder, Mismatch, order
from prover.networks.theorems import Theorem
from prover.search.core import steps
from prover.search.curves import drafts
from prover.search.curves.goals import Goal
from prover.search.premises.oracle import Aim, Confirmed, Found, Oracle, assumed_in
from prover.search.premises.supply import Supply


@dataclass(frozen=True, eq=False)
class Premise:
    """Something that a line may use. Each fact is a proof from what the ledger lets the line assume."""

    statement: ResolvedSentence  # as it would be written here
    facts: tuple[Step, ...]
    fields: Fields = field(default_factory=dict)
    node: Node | None = None
    instance: Instance | None = None
    said: tuple[Formula, ...] = ()  # at one value of the moving variable
    theorem: Theorem | None = None
    carried_by: CurveOrder | None = None

    @property
    def on_curves(self) -> bool:
        return any(curves.occur_in(fact.conclusion) for fact in self.facts)


class Frame(NamedTuple):
    goal: Goal
    proofs: dict[Formula, Step]  # of its hypotheses and laws

    def joined(self, proof: Step) -> Step:
        used = assumed_in(proof)
        for f, reason in self.proofs.items():
            proof = steps.cut(reason, proof) if f in used and reason.rule != "assume" else proof
        return proof


class Goals:
    def __init__(self, supply: Supply, oracle: Oracle) -> None:
        self.supply, self.oracle = supply, oracle
        self.range, self.claim = supply.sequent.opened()
        self.meaning = supply.book.hypotheses.meaning(supply.node, as_goal=True)

    def frame(
        self,
        claim: Formula,
        premises: Iterable[Premise],
        guards: Sequence[Formula] | None = None,
        induction: Atom | None = None,
    ) -> Frame:
        facts = [*(fact for premise in premises for fact in premise.facts)]
        facts += map(steps.assume, self.range if guards is None else guards)
        known = [*self.supply.background([claim, *(fact.conclusion for fact in facts)]), *facts]
        proofs: dict[Formula, Step] = {}
        moving = _limit_variables(claim)  # what is known of one value of such a variable says nothing in its limit
        for step in known:
            if not propositions.proposition(step.conclusion) and moving.isdisjoint(step.conclusion.free):
                proofs.setdefault(step.conclusion, step)
        laws = {law.conclusion: law for law in self._laws(curves.curves_in(claim, *proofs))}
        return Frame(Goal(tuple(proofs), claim, tuple(laws), induction), proofs | laws)

    def _laws(self, present: list[Curve]) -> Iterator[Step]:
        """Those of each curve. And networks do no worse than those that they include, as deep ones the shallow."""
        for curve in present:
            yield from (self.supply.rule("law", curve.at(ONE), place) for place in (0, 1))
        for hard, easy in permutations(present, 2):
            is_apart = hard.side != easy.side or (hard.activation_kind, easy.activation_kind) == ("worst", "best")
            if is_apart and EPSILON not in hard.at(ONE).free | easy.at(ONE).free:
                try:
                    order(hard, easy)
                except Mismatch:
                    continue
                yield self.lasting("order", hard.at(ONE), easy.at(ONE))

    def lasting(self, *request: object) -> Step:
        """A rule, which holds eventually if it mentions the moving variable."""
        rule, x = self.supply.rule(*request), self.supply.moving
        if not x or x not in rule.conclusion.free:
            return rule
        there = steps.specialise(self.supply.rule("every", (x,), request), x.poly)
        return drafts.close_limit(self.supply.sequent.eventually(rule.conclusion), there)

    def settle(self, frame: Frame, aim: Aim) -> Found:
        found = self.oracle(frame.goal, aim)
        return frame.joined(found) if isinstance(found, Step) else found

    def read(self, statement: ResolvedSentence, eventually: bool = True) -> tuple[tuple[Formula, ...], Formula]:
        """The range and the claim of another statement in this line's place."""
        sequent = self.supply.sequent
        f = sequent.read(self.meaning.formula(statement))
        return opened(sequent.eventually(f) if eventually else f, self.supply.in_force.is_ranged)

    def confirms(
        self, statement: ResolvedSentence, premises: Iterable[Premise] = (), supposed: Sequence[Formula] = ()
    ) -> bool:
        """Whether the kernel accepts another statement from these premises, in this line's limit."""
        guards, claim = self.read(statement)
        return isinstance(self.oracle(self.frame(claim, premises, [*guards, *supposed]).goal, "confirm"), Confirmed)

    # Meeting the needs of a draft

    def inclusion(self, wanted: Formula, premises: Iterable[Premise]) -> Step:
        """A draft of a condition. An inclusion is reduced to a chain of known ones."""
        if not (a := propositions.proposition(wanted, propositions.INCLUSION)):
            return drafts.need(wanted)
        known = (step.conclusion for step in (*self.supply.propositions(), *(f for p in premises for f in p.facts)))
        links = [b for f in known if (b := propositions.proposition(f, propositions.INCLUSION))]
        part, whole = propositions.part_and_whole(a)
        paths: dict[object, tuple[Formula, ...]] = {part: ()}
        for inner in (reached := [part]):
            for link in links:
                if (ends := propositions.part_and_whole(link))[0] == inner and ends[1] not in paths:
                    paths[ends[1]] = (*paths[inner], fm.positive(link.poly))
                    reached.append(ends[1])
        if (chain := paths.get(whole, (wanted,))) == (wanted,):
            return drafts.need(wanted)
        variables = tuple(fm.both(wanted, *chain).free)
        rule = self.supply.rule("every", variables, ("inclusions", wanted, chain))
        rule = drafts.instantiate(rule, *(x.poly for x in variables))
        return drafts.apply(rule) if chain else rule

    def known(self, f: Formula, premises: Iterable[Premise]) -> Step | None:
        """With no search."""
        if f in self.range:
            return steps.assume(f)
        on_curves = map(self.supply.hypothesis, self.supply.in_force.on_curves()) if curves.occur_in(f) else ()
        facts = (*(fact for premise in premises for fact in premise.facts), *self.supply.background([f]), *on_curves)
        return next((fact for fact in facts if fact and fact.conclusion is f), None)


def rename(f: Formula, names: dict[Atom, Atom]) -> Formula:
    """The same formula, with other variables in its limits."""
    if f.op in fm.LIMITS and f.bound in names and names[f.bound] not in f.free:
        return fm.quantified(f.op, names[f.bound], fm.instance(f.body, {f.bound: names[f.bound].poly}))
    return fm.formula(f.op, f.poly, *(rename(part, names) for part in f.parts)) if f.parts else f


def _limit_variables(f: Formula) -> set[Atom]:
    return set().union(*map(_limit_variables, f.parts), [f.bound] if f.op in fm.LIMITS else []) - f.free
