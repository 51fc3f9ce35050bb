"""`prover why NAME [PATH...]`"""

from argparse import Namespace

from prover.cli.questions import add_question_options, load, print_answers
from prover.report.trees import why

configure = add_question_options


def run(arguments: Namespace) -> int:
    checked, argument = load(arguments)
    print_answers(argument, argument.find(arguments.name), why)
    return 2 if checked.failures else 0
