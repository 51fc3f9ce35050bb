"""The search for the evidence on one `show` or `claim`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prover.check import lookalikes
from prover.check.answers import Answer, Objected, Objection
from prover.check.consistency import MANY_LINKED, NEAREST, Background, Inspector, rests_on_nothing
from prover.check.gathering import PROPOSITIONS, Fallen, Gathering
from prover.check.limits import require_lasting_hypotheses, require_lasting_premises
from prover.check.narrowing import Narrowing
from prover.explain import wording
from prover.explain.rates import is_half
from prover.findings import UPPER_BOUND_ONLY
from prover.kernel import formulas as fm
from prover.kernel.formulas import FALSE, LIMITS, Formula
from prover.kernel.functions import evidently_integer
from prover.kernel.ledger import calls_in, moving_in, opened
from prover.kernel.polys import ONE, Atom, Poly, by_key
from prover.kernel.rules import Step
from prover.kernel.values import as_variable, value
from prover.meaning import curves
from prover.meaning.classes import Fields, fields_of
from prover.meaning.lines import statement_of
from prover.meaning.model import ACCURACY, SIZE, Node, Use
from prover.meaning.statements import EPSILON, about_curves, limit_of, mentions
from prover.meaning.uses import named_premises
from prover.networks.theorems import has_theorems
from prover.search.core import steps
from prover.search.curves.goals import Goal
from prover.search.curves.inversion import reciprocal
from prover.search.premises import models, using
from prover.search.premises.goals import Frame, Goals, Premise
from prover.search.premises.oracle import Aim, Confirmed, Found, Open, Oracle
from prover.search.premises.supply import Supply
from prover.syntax.formulas import Comparison, FreeOf, Side, range_of
from prover.syntax.printer import text
from prover.verdicts.book import Book, is_worst_against_best
from prover.verdicts.evidence import Evidence, Witness

EXTREME_FACTOR = 10**6


class Judge:
    """For the lines of one program."""

    def __init__(self, book: Book, oracle: Oracle, fallen: Fallen, narrowing: Narrowing) -> None:
        self._book, self._oracle, self._fallen, self._narrowing = book, oracle, fallen, narrowing
        self.background = Background(book, oracle, narrowing)

    def answer(self, node: Node, own_steps: Sequence[Node]) -> Answer:
        """`own_steps` are the bounds that a claim shows in its own block, from premises of their own."""
        supply = Supply(self._book, node, _exposed(self._book, node, own_steps), self._narrowing)
        goals = Goals(supply, self._oracle)
        try:
            self.background.require_consistent(node)
            require_lasting_hypotheses(goals)
            return _Attempt(goals, Gathering(goals, self._fallen), self._narrowing).answer(own_steps)
        except Objected as objected:
            return Answer(goals, objections=objected.objections)


def _exposed(book: Book, node: Node, own_steps: Sequence[Node]) -> tuple[Atom, ...]:
    """The variables that the line moves, or one of its premises or hypotheses on the curves."""
    in_force = book.hypotheses.at(node)
    uses = [Use("", each.span, each) for each in (node, *own_steps)] + list(named_premises(node))
    found = []
    for use in (use for use in uses if not use.node.broken):
        limit, values = limit_of(statement_of(use.node)), using.values_of(use.values)
        moving = [x for h in book.hypotheses.at(use.node).on_curves() for x in moving_in(h)]
        found += [values.get(x, x.poly).atom for x in (*([as_variable(limit.variable)] if limit else []), *moving)]
    return tuple(dict.fromkeys(x for x in found if x and in_force.is_variable(x)))


class _Attempt:
    def __init__(self, goals: Goals, gathering: Gathering, narrowing: Narrowing) -> None:
        self._goals, self._gathering, self._narrowing = goals, gathering, narrowing
        self._supply, self._node = goals.supply, goals.supply.node
        self._statement, self._inspector = statement_of(self._node), Inspector(goals)
        self._on_curves = about_curves(self._statement)
        self._constants: tuple[Poly, ...] = ()
        self._set_aside = [objection for objection in gathering.objections if _bears_on(self._node, objection)]

    def answer(self, own_steps: Sequence[Node]) -> Answer:
        gathering, node = self._gathering, self._node
        if node.kind == "claim":
            unnamed = (premise for premise in gathering.earlier([self._goals.claim]) if premise.on_curves)
            gathering.offered += [*gathering.standing(own_steps), *unnamed]
        premises, misfits = self._carried(gathering.offered)
        self._set_aside += misfits if self._on_curves else []
        if node.kind == "claim" and (missing := _missing_half(node, premises, self._set_aside)):
            raise Objected(missing, *self._set_aside)
        if gathering.unmet:
            raise Objected(*gathering.unmet)
        self._inspector.require_consistent(
            [*premises, *self._carried(gathering.beneath())[0], *self._opposing(premises)]
        )
        require_lasting_premises(self._goals, premises)
        lookalikes.require_true_constants(self._goals, premises)
        if isinstance(self._statement, PROPOSITIONS):
            return self._proposition(premises)
        if node.kind == "show" and self._on_curves and has_theorems(fields_of(node)):
            premises += self._theorems(premises)
        if quick := self._from_nearby(premises) or self._from_earlier(premises):
            return quick
        faulty = bool(node.uses and self._set_aside)  # an earlier line is not to paper over a premise that it names
        # One fallen bound takes many lines with it, so each gets only a short try at doing without it.
        brief = self._on_curves and any(objection.cause for objection in self._set_aside)
        found = self._settle(premises, "probe" if brief else "decide")
        if not isinstance(found, Step) and not faulty:
            premises, found = self._again_with(gathering.earlier([self._goals.claim]), premises, found)
        if not isinstance(found, Step) and not faulty and (self._on_curves or isinstance(found, Witness)):
            premises, found = self._again_with(gathering.linked(premises), premises, found)
        return self._proved(premises, found) if isinstance(found, Step) else self._failed(premises, found)

    def _from_nearby(self, premises: list[Premise]) -> Answer | None:
        """Under a long chain of hypotheses, the nearest of them and of the earlier lines are usually enough."""
        supply, claim = self._supply, self._goals.claim
        if self._on_curves or self._set_aside or len(supply.in_force.linked([claim], MANY_LINKED)) < MANY_LINKED:
            return None
        with supply.nearest(NEAREST):
            premises, found = self._probed(premises)
        return self._proved(premises, found) if isinstance(found, Step) else None

    def _from_earlier(self, premises: list[Premise]) -> Answer | None:
        """A line that follows quickly from earlier ones is spared a long search without them."""
        if self._on_curves or self._set_aside or not self._gathering.has_earlier(self._goals.claim):
            return None
        premises, found = self._probed(premises)
        return self._proved(premises, found) if isinstance(found, Step) else None

    def _probed(self, premises: list[Premise]) -> tuple[list[Premise], Found]:
        """A short search, and then another with those earlier lines that rest on nothing."""
        if not isinstance(found := self._settle(premises, "probe"), Step):
            earlier = self._gathering.earlier([self._goals.claim])
            premises = [*premises, *(each for each in earlier if rests_on_nothing(each, self._supply.book))]
            found = self._settle(premises, "probe")
        return premises, found

    def _carried(self, premises: Sequence[Premise]) -> tuple[list[Premise], list[Objection]]:
        """A line of plain arithmetic takes the setting of its first bound."""
        bounds = (premise.fields for premise in self._gathering.offered if about_curves(premise.statement))
        fields: Fields = fields_of(self._node) if self._on_curves else next(bounds, {})
        if self._node.network and getattr(self._statement, "direction", "") == "upper":
            premises = [premise for premise in premises if not premise.on_curves]  # its own network has to do it
        return self._gathering.carried(premises, fields)

    def _frame(self, premises: Sequence[Premise], claim: Formula | None = None) -> Frame:
        induction = as_variable(self._node.induction) if self._node.induction else None
        return self._goals.frame(claim or self._goals.claim, premises, induction=induction)

    def _settle(self, premises: Sequence[Premise], aim: Aim) -> Found:
        if not self._supply.sequent.line.constant:
            return self._goals.settle(self._frame(premises), aim)
        found: Found = Open(self._goals.claim)
        for constants in self._hidden_constants(premises):
            guards, claim = self._supply.sequent.opened(constants)
            if isinstance(found := self._goals.settle(self._goals.frame(claim, premises, guards), "probe"), Step):
                self._constants = constants
                break
        return found

    def _hidden_constants(self, premises: Sequence[Premise]) -> Iterator[tuple[Poly, ...]]:
        """Values that are free of the variables written inside: 1, and a very large or a very small one."""
        others = fm.both(self._goals.claim, *(f for premise in premises for f in premise.said)).free
        usable = (x.poly for x in sorted(others, key=by_key) if self._supply.sequent.line.admits(x.poly))
        large = math.prod((x + reciprocal(x) for x in usable), start=ONE * EXTREME_FACTOR)
        small = reciprocal(large)
        is_lower = (
            getattr(self._statement, "direction", None) == "lower" or getattr(self._statement, "symbol", "") == "Ω"
        )
        return iter([(ONE, ONE), (small, small) if is_lower else (large, small)])

    def _again_with(self, earlier: list[Premise], premises: list[Premise], found: Found) -> tuple[list[Premise], Found]:
        """A counterexample meets every earlier line that rests on nothing."""
        more, book = self._carried(earlier)[0], self._supply.book
        entries = (book.entry(premise.instance.key) for premise in more if premise.instance)
        if not more or (isinstance(found, Witness) and not any(e and (e.rests_on or e.trusts) for e in entries)):
            return premises, found
        return [*premises, *more], self._settle([*premises, *more], "decide")

    def _opposing(self, premises: list[Premise]) -> list[Premise]:
        if not self._on_curves or not has_theorems(fields_of(self._node)):
            return []
        from prover.check.polynomials import opposing

        return opposing(self._goals, self._gathering, premises)

    def _theorems(self, premises: list[Premise]) -> list[Premise]:
        """A line's own bounds come first. A fault in one that it names is not papered over, unless it has a hint."""
        from prover.check.polynomials import theorems_for

        node, has_bounds = self._node, any(premise.on_curves for premise in premises)
        if (node.uses and self._set_aside and not node.hint) or (
            has_bounds and isinstance(self._settle(premises, "prove"), Step)
        ):
            return []
        found, reasons = theorems_for(
            self._goals, self._gathering, lambda more: isinstance(self._settle([*premises, *more], "probe"), Step)
        )
        self._set_aside += reasons if node.hint or not has_bounds else []
        return found

    def _proposition(self, premises: list[Premise]) -> Answer:
        if isinstance(self._statement, FreeOf):
            lookalikes.require_independence(self._goals, self._statement)
        premises += self._gathering.earlier([self._goals.claim])
        parts = self._goals.claim.parts if self._goals.claim.op == "and" else [self._goals.claim]
        proofs = [using.meet(self._goals, part, premises) for part in parts]
        if all(proofs):
            return self._proved(premises, steps.conjoin(*filter(None, proofs)))
        return self._failed(premises, Open(self._goals.claim))

    def _proved(self, premises: list[Premise], proof: Step) -> Answer:
        supply, goals = self._supply, self._goals
        whole = steps.conjoin(*(supply.ties[tie] for tie in supply.sequent.ties()), proof)
        evidence = supply.evidence(whole, goals.oracle)._replace(constants=self._constants)
        used = [premise for premise in premises if _is_used(premise, evidence, supply)]
        self._inspector.require_a_chance(evidence)
        self._inspector.require_a_lasting_range()
        assumed = supply.book.assumed(supply.sequent, evidence)
        on_trust = [premise for premise in used if not premise.theorem]
        goal = self._frame(on_trust, FALSE).goal if any(map(curves.occur_in, assumed)) else Goal((), FALSE)
        if not (witness := models.witness(goals, assumed, goal, on_trust)):
            self._inspector.require_not_vacuous(used)
        return Answer(goals, tuple(used), evidence._replace(witness=witness), set_aside=tuple(self._set_aside))

    def _failed(self, premises: list[Premise], found: Found) -> Answer:
        """A counterexample refutes only where the terms are defined, and only if it meets all that is in force."""
        goals, frame = self._goals, self._frame(premises)
        answer = Answer(goals, tuple(premises), set_aside=tuple(self._set_aside))
        if excuse := self._narrowing.excuse(self._node, frame.goal) or lookalikes.hidden_variable(goals, premises):
            return answer._replace(objections=(excuse,))
        if blocking := tuple(objection for objection in self._set_aside if objection.premise):
            return answer._replace(objections=blocking)  # the premise might have carried the line
        goal, defined = frame.goal, self._definedness()
        if _has_conditions(defined) and not self._is_defined(goal, defined, found):
            if isinstance(found, Witness):
                found = goals.oracle(goal := replace(goal, hypotheses=(*goal.hypotheses, defined)), "refute")
            if not isinstance(found, Witness) and (outside := self._outside(frame.goal, defined, premises)):
                objection = Objection("undefined", f"it is not defined unless {wording.goal_text(defined)}")
                return answer._replace(objections=(objection,), model=outside.model)
        if doubts := [*self._unmet_counts(premises), *(self._unknown_to_a_model() if self._on_curves else ())]:
            return answer._replace(objections=tuple(doubts))
        conditions = [*[defined] * (goal is not frame.goal), *_dimensions(self._node, frame.goal)]
        if evidence := self._counterexample(premises, found, conditions):
            return answer._replace(evidence=evidence, model=evidence.witness and evidence.witness.model)
        if self._set_aside:
            return answer._replace(objections=tuple(self._set_aside))
        if isinstance(found, Open) and found.excess:
            excess = Objection("too-large", f"this is too large to check: {found.excess}", "split it into steps")
            return answer._replace(objections=(excess,))
        return answer._replace(left=found.left if isinstance(found, Open) else goal.statement)

    def _unmet_counts(self, premises: list[Premise]) -> Iterator[Objection]:
        """Where they fail, a composition says nothing, so any values would pass for a counterexample."""
        for premise in (premise for premise in premises if premise.node and premise.node.stages):
            links = (link for link in range_of(premise.statement) if not mentions(link, SIZE, ACCURACY))
            unmet = (link for link in links if not self._goals.confirms(Comparison((link,)), (), self._goals.range))
            if link := next(unmet, None):
                message = f"{wording.premise_name(premise, self._node.file)} needs `{text(link)}`"
                yield Objection("missing-premise", message, "declare that, or give the line a range", premise.node)

    def _unknown_to_a_model(self) -> list[Objection]:
        """A counterexample would choose freely the curves of a setting that may be a known one by another name."""
        supposed = (node for node in self._node.scope.mentioning(None) if node.name and about_curves(node.formula))
        return [*self._carried(list(self._gathering.standing(supposed)))[1], *lookalikes.built_in_target(self._node)]

    def _definedness(self) -> Formula:
        """The part of the claim that says that its terms are defined."""
        f = self._supply.sequent.read(replace(self._goals.meaning, only_domain=True).formula(self._statement))
        return opened(f, self._supply.in_force.is_ranged)[1]

    def _is_defined(self, goal: Goal, defined: Formula, found: Found) -> bool:
        """At the counterexample, or if there is none, everywhere."""
        at_model = isinstance(found, Witness) and not curves.occur_in(defined)
        asked = (
            Goal((), found.model.satisfies([defined]))
            if isinstance(found, Witness) and at_model
            else replace(goal, statement=defined)
        )
        return isinstance(self._goals.oracle(asked, "confirm"), Confirmed)

    def _outside(self, goal: Goal, defined: Formula, premises: list[Premise]) -> Witness | None:
        asked = replace(goal, statement=defined)
        if goal.laws:
            return models.witness(self._goals, goal.given, asked, ())
        return found if isinstance(found := self._goals.oracle(asked, "refute"), Witness) else None

    def _counterexample(self, premises: list[Premise], found: Found, defined: list[Formula]) -> Evidence | None:
        """`defined` are conditions that it is to meet too. A line that follows from the other premises is left out."""
        supply, book = self._supply, self._supply.book
        offered = [premise.instance.key for premise in self._gathering.offered if premise.instance]
        entries = {
            p: entry
            for p in premises
            if p.instance and p.instance.key not in offered and (entry := book.entry(p.instance.key))
        }
        implied = {p for p, e in entries.items() if all(r.key in offered for r in e.rests_on) and not e.trusts}
        frame = self._frame(premises := [premise for premise in premises if premise not in implied])
        goal = replace(frame.goal, hypotheses=(*frame.goal.hypotheses, *defined))
        present = curves.curves_in(goal.statement, *goal.hypotheses)
        by_accuracy = any(EPSILON in curve.at(ONE).free for curve in present)
        has_hope = self._on_curves or isinstance(found, Witness) or any(map(calls_in, goal.hypotheses))
        if (
            isinstance(self._statement, PROPOSITIONS)
            or by_accuracy
            or not has_hope
            or is_worst_against_best(goal.statement)
        ):
            return None
        instances = tuple(dict.fromkeys(p.instance for p in (*self._gathering.offered, *premises) if p.instance))
        assumed = [each for each in instances if (entry := book.entry(each.key)) and entry.rests_on]
        demanded = [*book.demanded(self._node, supply.sequent, assumed), *defined]
        demanded += [fm.negation(FALSE)] * (goal.statement is FALSE)  # as in `show 1 > 1`
        evidence = Evidence(supply.sequent.exposed)
        if known_curves := book.has_known_curves(self._node, instances):
            facts = steps.conjoin(*(frame.proofs[f] for f in goal.given if curves.occur_in(f)))
            evidence = supply.evidence(facts, self._goals.oracle)
        else:  # what is proved of the target holds of the curves that are chosen for it, too
            demanded += (
                fact.conclusion for p in premises if p.instance not in assumed for fact in p.facts if p.on_curves
            )
        start = found if isinstance(found, Witness) else None
        witness = models.witness(self._goals, demanded, replace(goal, known_curves=known_curves), premises, start)
        listed = tuple(dict.fromkeys([*evidence.instances, *instances]))
        return witness and evidence._replace(instances=listed, witness=witness, refutes=True)


def _dimensions(node: Node, goal: Goal) -> Iterator[Formula]:
    """A counterexample in -1 or 1/2 dimensions would refute nothing that the writer meant."""
    domain = fields_of(node).get("domain")
    if domain and domain.kind in ("box", "points") and (count := value(domain.terms[2])).free & goal.statement.free:
        yield fm.nonnegative(count - 1)
        yield from [] if evidently_integer(count) else [fm.integer(count)]


def _is_used(premise: Premise, evidence: Evidence, supply: Supply) -> bool:
    if premise.theorem:
        return any(premise.theorem.formula in _flat(request) for request in evidence.rules)
    if premise.instance:
        return any(each.key == premise.instance.key for each in evidence.instances)
    return any(supply.in_force.source(h) is premise.node for h in evidence.given)


def _flat(request: tuple[object, ...]) -> list[object]:
    return [leaf for part in request for leaf in (_flat(part) if isinstance(part, tuple) else [part])]


def _has_conditions(defined: Formula) -> bool:
    if defined.op == "implies":
        return _has_conditions(defined.parts[1])
    return any(map(_has_conditions, defined.parts)) if defined.op in ("and", "forall", "exists", *LIMITS) else True


def _bears_on(node: Node, objection: Objection) -> bool:
    """A line of plain arithmetic does not depend on the bounds of its claim."""
    premise = objection.premise
    if node.kind == "claim" or about_curves(node.formula) or not premise:
        return True
    return not about_curves(premise.formula) or any(use.node is premise for use in node.uses)


def _missing_half(claim: Node, premises: Sequence[Premise], set_aside: list[Objection]) -> Objection | None:
    def reasons(side: Side) -> str:
        lost = (
            o.premise
            for o in set_aside
            if o.premise and (is_half(o.premise.formula, side) or (side == "deep" and o.premise.stages))
        )
        names = list(dict.fromkeys(wording.named(node, claim.file) for node in lost))
        return f", since {wording.listed(names)} cannot be used" if names else ""

    if not any(is_half(premise.statement, "shallow") for premise in premises):
        message = f"{UPPER_BOUND_ONLY}: nothing says that shallow networks cannot do as well{reasons('shallow')}"
        help = "add a `shallow lower bound` for the same target, norm and measure of size, or name one under `using`"
        return Objection("upper-bound-only", message, help)
    if not any(is_half(premise.statement, "deep") for premise in premises):
        message = f"lower bound only, not a separation: nothing says that deep networks do better{reasons('deep')}"
        return Objection(
            "lower-bound-only", message, "add a `deep upper bound` in the same setting, or name one under `using`"
        )
    return None
