"""`prover meaning NAME [PATH...]`"""

from argparse import Namespace
from collections.abc import Iterator

from prover.cli.questions import add_question_options, ask
from prover.report.terminal import Paint, plain
from prover.report.trees import heading
from prover.workspace.argument import Argument
from prover.workspace.records import GraphNode

configure = add_question_options


def run(arguments: Namespace) -> int:
    checked, statements = ask(arguments, _meaning, proofs=True)
    return 2 if checked.failures else int(not all(statement.meaning for statement in statements))


def _meaning(argument: Argument, statement: GraphNode, paint: Paint) -> Iterator[str]:
    yield heading(argument, statement, paint)
    yield from (f"  {plain(sentence)}" for sentence in statement.meaning or ["It has no meaning as it is written."])
    if not statement.meaning:
        yield from (f"  {paint.status(found.severity)}: {plain(found.message)}" for found in statement.problems)
