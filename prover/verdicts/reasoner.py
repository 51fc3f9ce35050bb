"""Answer one question: bring its premises into its setting, frame the goal, and ask the oracle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from prover.graph.model import Node, Symbol
from prover.kernel.formulas import FALSE, LIMITS, Formula
from prover.syntax.formulas import Bound, Comparison, FreeOf, Holds, Inclusion, Relation
from prover.syntax.names import written
from prover.theory import curves, settings
from prover.theory.dependence import dependence
from prover.theory.framing import NESTED, Frame, meaning_in
from prover.theory.goals import Goal
from prover.theory.meanings import Malformed, Statement, about_curves, limit_of, terms_of
from prover.theory.premises import Premise, Support, fields_of, in_force
from prover.theory.settings import Mismatch, Setting
from prover.verdicts import wording
from prover.verdicts.answers import Answer, Objection, Question, flagged
from prover.verdicts.consistency import Background, as_hypothesis, restricts_variables
from prover.verdicts.oracle import Aim, Open, Oracle, Settled

PROPOSITIONS = (Holds, Inclusion, FreeOf)


def assumed(node: Node) -> Support:
    """What a premise that nothing proves rests on: itself. An assumed inclusion only says what the classes are."""
    return (
        Support()
        if isinstance(node.formula, Inclusion) and node.kind == "assume"
        else Support(((node, node.probability),))
    )


class Reasoner:
    def __init__(self, symbols: Mapping[str, Symbol], oracle: Oracle) -> None:
        self.symbols, self.oracle = symbols, oracle
        self._background = Background(symbols, oracle)

    def prove(self, question: Question, aim: Aim = "prove") -> Answer:
        """Look for a proof only, and take it that the premises are consistent."""
        return self._answer(question, aim, thorough=False)

    def decide(self, question: Question) -> Answer:
        return self._answer(question, "decide", thorough=True)

    def _answer(self, question: Question, aim: Aim, thorough: bool) -> Answer:
        if isinstance(statement := question.statement, FreeOf):
            if objection := self._dependence(question, statement):
                return flagged(objection)
            question = replace(question, statement=Comparison((Relation(statement.term, "=", statement.term),)))
        try:
            frame, dropped = self.frame(question)
            if objection := next(filter(None, self._faults(question, frame, thorough)), None):
                return Answer("flagged", frame, (objection,), dropped=dropped)
            hopeless = dropped and about_curves(question.statement)  # a model would not meet the premises left out
            no_model = hopeless or isinstance(question.statement, PROPOSITIONS)
            found = self.oracle(frame.goal, "prove" if no_model and aim == "decide" else aim)
        except Malformed as fault:
            return flagged(Objection("malformed-bound", str(fault)))
        if isinstance(found, Settled) and not found.model:
            nested = [Premise(Comparison(()), support=Support(trusts=(NESTED,)))] * (frame.nesting in found.used)
            return Answer("holds", frame, used=(*frame.behind(found.used), *nested), dropped=dropped)
        answer = self._failure(question, frame, found) if thorough else Answer("unproved", frame)
        return replace(answer, dropped=dropped)

    def frame(self, question: Question) -> tuple[Frame, tuple[Objection, ...]]:
        """Also gives the premises that say nothing in the question's setting."""
        statement, relevant = question.statement, self._relevant(question)
        others = [node for node in relevant if node.formula and not restricts_variables(node)]
        offers = [
            *question.offers,
            *(replace(as_hypothesis(n), fields=fields_of(n), support=assumed(n)) for n in others),
        ]
        inclusions = {offer.statement: offer for offer in offers if isinstance(offer.statement, Inclusion)}
        premises, dropped = [], []
        for offer in offers:
            if about_curves(offer.statement):
                carried = self._carried(offer, question, inclusions)
                dropped += [carried] if isinstance(carried, Objection) else []
                premises += [carried] if isinstance(carried, Premise) else []
            elif not isinstance(offer.statement, PROPOSITIONS) or (
                offer.statement == statement and not isinstance(statement, FreeOf)
            ):
                premises.append(offer)
        if isinstance(statement, Inclusion) and (path := settings.includes(statement, list(inclusions))) is not None:
            premises.append(Premise(statement).thanks_to(inclusions[step] for step in path))
        hypotheses = [*map(as_hypothesis, filter(restricts_variables, relevant)), *question.supposed]
        frame = Frame(
            statement, question.fields, hypotheses, premises, self.symbols, question.within, question.induction
        )
        return frame, tuple(dropped)

    def _relevant(self, question: Question) -> list[Node]:
        statements = [question.statement, question.within, *question.fields.values()]
        for premise in (*question.offers, *question.supposed):
            statements += [premise.statement, *premise.fields.values()]
        return question.scope.about(term for part in statements for term in terms_of(part) if term.name)

    def _carried(
        self, offer: Premise, question: Question, inclusions: Mapping[Inclusion, Premise]
    ) -> Premise | Objection:
        source = offer.nodes[0] if offer.nodes else None
        name = wording.premise_name(offer, question.file)
        try:
            if source and source.file != question.file:
                settings.require_stated(offer.fields)
            if not isinstance(bound := offer.statement, Bound):
                settings.require_same(offer.fields, question.fields)
                meaning_in(question.fields).formula(bound)
                return offer
            carried = settings.carry(bound, offer.fields, Setting(question.fields, bound.side), list(inclusions))
            meaning_in(question.fields).formula(carried.bound)
            reasons = [inclusions[step] for step in carried.inclusions]
            for condition, mismatch in carried.conditions:
                reasons += self._condition(question, condition, mismatch)
        except Mismatch as mismatch:
            return Objection("setting-mismatch", *wording.mismatch_text(name, mismatch, offer.statement), source)
        except Malformed as fault:
            return Objection("malformed-bound", f"{name} is no bound here: {fault}", premise=source)
        return replace(offer, statement=carried.bound, power=carried.power).thanks_to(reasons, carried.trusts)

    def _condition(self, question: Question, condition: Statement, mismatch: Mismatch) -> Sequence[Premise]:
        offers = tuple(offer for offer in question.offers if not about_curves(offer.statement))
        within = question.within or limit_of(question.statement)
        answer = self.prove(replace(question, statement=condition, offers=offers, within=within, induction=None))
        if not answer.holds:
            raise replace(mismatch, why=f"{mismatch.why}, and `{wording.said(condition)}` was not shown")
        return answer.used

    def _dependence(self, question: Question, statement: FreeOf) -> Objection | None:
        path = dependence(statement, question.scope.about([statement.term, statement.variable]), self.symbols)
        if path is None and not question.scope.lost:
            return None
        if path is None:
            return lost_hypothesis(question)
        through = (
            f"through {wording.listed(wording.named(node, question.file) for node in path)}"
            if path
            else "in plain sight"
        )
        return Objection(
            "depends-on",
            f"`{wording.said(statement).rpartition(' free of')[0]}` depends on {written(statement.variable.name)} {through}",
        )

    def _faults(self, question: Question, frame: Frame, thorough: bool) -> Iterator[Objection | None]:
        """A step may hide that what it rests on contradicts another premise, so that is looked at too."""
        if not thorough:
            yield self._tie(question, frame)
            return
        beneath = _beneath(question)
        whole = self.frame(question.offering(beneath))[0] if beneath else frame
        yield self._contradiction(question, whole)
        yield self._tie(question, frame)
        yield self._clash(question, whole)

    def _contradiction(self, question: Question, frame: Frame) -> Objection | None:
        if elsewhere := self._background.contradiction(question.scope, _linked(frame)):
            return _inconsistent([wording.named(node, question.file) for node in elsewhere])
        return self._absurd(question, frame, frame.absurdity) if frame.absurdity.hypotheses else None

    def _clash(self, question: Question, frame: Frame) -> Objection | None:
        """Bounds that no curves can meet. One that was shown has already passed this test."""
        bounds = [premise for premise in frame.premises if about_curves(premise.statement)]
        if not bounds or (len(bounds) == 1 and bounds[0].nodes and bounds[0].nodes[0].kind == "show"):
            return None
        given = tuple(f for f in frame.goal.hypotheses if f not in frame.range)
        return self._absurd(question, frame, Goal(given, FALSE, frame.goal.laws))

    def _absurd(self, question: Question, frame: Frame, goal: Goal) -> Objection | None:
        if isinstance(found := self.oracle(goal, "contradict"), Open):
            return None
        culprits = [wording.premise_name(premise, question.file) for premise in frame.behind(found.used)]
        culprits += ["the range of this line"] * bool(found.used.intersection(frame.range))
        return _inconsistent(list(dict.fromkeys(culprits)) or ["what is declared of its constants"])

    def _tie(self, question: Question, frame: Frame) -> Objection | None:
        if not frame.ties or isinstance(found := self.oracle(frame.ties, "prove"), Settled):
            return None
        moving = wording.listed(written(limit.variable.name) for limit in frame.limits)
        source = frame.sources.get(found.left)
        what = wording.premise_name(source, question.file) if source else f"`{wording.goal_text(found.left)}`"
        message = f"the hypothesis {what} mentions {moving}, and was not shown to hold eventually"
        return Objection(
            "tied-variable",
            message,
            f"everything else stays fixed as {moving} moves: write what depends on {moving} as a formula in it",
        )

    def _failure(self, question: Question, frame: Frame, found: Settled | Open) -> Answer:
        """A counterexample refutes only where the terms are defined."""
        goal, defined = frame.goal, frame.definedness
        if _has_conditions(defined) and not self._is_defined(goal, defined, found):
            if isinstance(found, Settled):
                inside = self.oracle(replace(goal, hypotheses=(*goal.hypotheses, defined)), "refute")
                found = inside if isinstance(inside, Settled) else Open(goal.statement)
            outside = self.oracle(replace(goal, statement=defined), "refute") if isinstance(found, Open) else None
            if isinstance(outside, Settled) and not question.scope.lost:
                return Answer("flagged", frame, (Objection("undefined", "a term is not defined"),), model=outside.model)
        if question.scope.lost:
            return Answer("flagged", frame, (lost_hypothesis(question),))
        if isinstance(found, Open):
            return Answer("unproved", frame, left=found.left)
        if self._background.doubt(question.scope, _linked(frame)):
            return Answer("unproved", frame, left=goal.statement)
        return Answer("refuted", frame, model=found.model)

    def _is_defined(self, goal: Goal, defined: Formula, found: Settled | Open) -> bool:
        """At the counterexample, or if there is none, everywhere."""
        if isinstance(found, Settled) and found.model and not curves.occur_in(defined):
            return isinstance(self.oracle(Goal((), found.model.satisfies([defined])), "probe"), Settled)
        return isinstance(self.oracle(replace(goal, statement=defined), "probe"), Settled)


def _beneath(question: Question) -> list[Premise]:
    """The assumptions under the premises that are in force here just as they were stated."""
    leaves = dict.fromkeys(leaf for offer in question.offers for leaf, _ in offer.support.leaves)
    named = {node for offer in question.offers for node in offer.nodes[:1]}
    return [
        Premise(leaf.formula, fields_of(leaf), (leaf,), assumed(leaf))
        for leaf in (leaves if len(leaves) > 1 else ())
        if leaf not in named and leaf.formula and in_force(leaf, question.scope)
        if all(isinstance(need, Holds) for need in leaf.needs)
    ]


def _linked(frame: Frame) -> set[Node]:
    return {node for premise in frame.hypotheses for node in premise.nodes}


def _inconsistent(culprits: list[str]) -> Objection:
    verb = "contradict each other" if len(culprits) > 1 else "cannot hold"
    help = "anything follows from a contradiction, so it is never used: correct or remove what is wrong"
    return Objection("inconsistent", f"{wording.listed(culprits)} {verb}", help)


def _has_conditions(defined: Formula) -> bool:
    if defined.op == "implies":
        return _has_conditions(defined.parts[1])
    return any(map(_has_conditions, defined.parts)) if defined.op in ("and", "forall", "exists", *LIMITS) else True


def lost_hypothesis(question: Question) -> Objection:
    cause = question.scope.lost
    assert cause
    message = f"it was not shown without the hypothesis that was set aside at {wording.root(cause, question.file)}"
    return Objection("missing-premise", message, "mend that line first", cause=cause)
