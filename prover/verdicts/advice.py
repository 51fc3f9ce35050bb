"""Say why a statement failed, and what would mend it."""

from prover.graph.model import Node
from prover.verdicts import wording
from prover.verdicts.answers import Answer, Objection, Question
from prover.verdicts.reasoner import Reasoner


def explained(node: Node, question: Question, answer: Answer, adviser: Reasoner | None) -> tuple[Objection, ...]:
    if answer.model and answer.status == "refuted":
        return (Objection("refuted", f"it fails at {wording.assignments(wording.counterexample(answer.model))}"),)
    if answer.left and not answer.objections:
        return (Objection("unproved", f"the goal left is {wording.goal_text(answer.left)}"),)
    return answer.objections
