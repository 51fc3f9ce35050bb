"""`prover explain [RULE]`"""

from argparse import ArgumentParser, Namespace

from prover import rules
from prover.workspace.errors import CannotRun


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", nargs="?", help="without one, list them all")


def run(arguments: Namespace) -> int:
    if arguments.rule is None:
        width = max(map(len, rules.names()))
        print(*(f"{name:{width}}  {rules.summary(name)}" for name in rules.names()), sep="\n")
    elif arguments.rule in rules.names():
        print(rules.page(arguments.rule), end="")
    else:
        raise CannotRun(rules.unknown(arguments.rule))
    return 0
