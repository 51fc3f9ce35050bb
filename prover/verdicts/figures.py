"""What an accepted statement yields beyond its verdict."""

from prover.findings import Figure
from prover.verdicts.answers import Answer, Question
from prover.verdicts.reasoner import Reasoner


def figures_of(question: Question, answer: Answer, reasoner: Reasoner) -> list[Figure]:
    return []
