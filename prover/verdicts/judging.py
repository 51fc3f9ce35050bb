"""The verdict on one `show` or `claim`."""

from collections.abc import Sequence
from dataclasses import replace

from prover.graph.model import Node
from prover.syntax.formulas import Bound, Side
from prover.theory.meanings import Separation, about_curves
from prover.theory.premises import Premise, fields_of
from prover.verdicts import wording
from prover.verdicts.answers import Answer, Objection, Question, flagged
from prover.verdicts.offers import Gathering, Standing
from prover.verdicts.reasoner import Reasoner

UPPER_BOUND_ONLY = "upper bound only, not a separation"


def judge(
    node: Node, reasoner: Reasoner, standing: Standing, own_steps: Sequence[Node] = ()
) -> tuple[Question, Answer]:
    """`own_steps` are the bounds that a claim shows in its own block, from premises of their own."""
    statement = node.formula or Separation(node.limit)
    asked = Question(statement, fields_of(node), node.scope, node.file, induction=node.induction)
    gathering = Gathering(node, asked, reasoner, standing)
    question, set_aside = gathering.question, gathering.objections
    if not about_curves(statement):
        own = {use.node for use in node.uses}
        set_aside = [
            o
            for o in set_aside
            if o.premise in own or not (o.premise and o.premise.formula and about_curves(o.premise.formula))
        ]
    earlier = [*gathering.standing(own_steps), *gathering.earlier(question)]
    if node.kind == "claim":
        question, earlier = (
            question.offering([p for p in earlier if about_curves(p.statement)]),
            [p for p in earlier if not about_curves(p.statement)],
        )
        frame, dropped = reasoner.frame(question)
        if missing := missing_half(node, list(frame.premises), [*set_aside, *dropped]):
            return question, flagged(missing, *set_aside, *dropped)
    if gathering.undischarged:
        return question, flagged(*gathering.undischarged)

    answer = reasoner.decide(question)
    if (
        not answer.holds
        and not (node.uses and (set_aside or answer.dropped))
        and (earlier := _worth_adding(earlier, question, answer, reasoner))
    ):
        question = question.offering(earlier)
        answer = reasoner.decide(question)
    dropped = (*set_aside, *(answer.dropped if about_curves(statement) else ()))
    if dropped and answer.status in ("refuted", "unproved"):
        # What was set aside might have carried it, so it is neither refuted nor merely hard.
        blocking = tuple(o for o in dropped if o.premise or answer.status == "unproved")
        answer = Answer("flagged", answer.frame, blocking) if blocking else answer
    return question, replace(answer, dropped=dropped)


def _worth_adding(earlier: list[Premise], question: Question, answer: Answer, reasoner: Reasoner) -> list[Premise]:
    """A counterexample meets every earlier line that rests on nothing new."""
    if not answer.frame or any(objection.rule != "undefined" for objection in answer.objections):
        return []
    if answer.model:
        known = {leaf for premise in answer.frame.premises for leaf in premise.support.leaves}
        rules = {name for premise in answer.frame.premises for name in premise.support.trusts}
        if all(set(p.support.leaves) <= known and set(p.support.trusts) <= rules for p in earlier):
            return []
    misfits = {objection.premise for objection in reasoner.frame(question.offering(earlier))[1]}
    return [premise for premise in earlier if premise.nodes[0] not in misfits]


def is_half(statement: object, side: Side) -> bool:
    """Whether it is the bound that a separation needs of this side."""
    return (
        isinstance(statement, Bound) and statement.side == side and (statement.direction == "upper") == (side == "deep")
    )


def missing_half(claim: Node, premises: list[Premise], set_aside: list[Objection]) -> Objection | None:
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
