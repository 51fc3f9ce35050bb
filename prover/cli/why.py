"""`prover why NAME [PATH...]`"""

from argparse import Namespace

from prover.cli.questions import add_question_options, ask
from prover.report.trees import why

configure = add_question_options


def run(arguments: Namespace) -> int:
    checked, _ = ask(arguments, why)
    return 2 if checked.failures else 0
