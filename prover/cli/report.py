"""`prover report --output report.html [PATH...]`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prover.cli.common import add_run_options
from prover.cli.questions import load
from prover.report.summary import summary
from prover.workspace.errors import CannotRun
from prover.workspace.selection import SUFFIXES


def configure(parser: ArgumentParser) -> None:
    add_run_options(parser)
    parser.add_argument("-o", "--output", type=Path, default="report.html", help="(default: report.html)")


def run(arguments: Namespace) -> int:
    if arguments.output.suffix.lower() in SUFFIXES:
        raise CannotRun(f"--output {arguments.output} would overwrite a note or a claim file; end the name in .html")
    try:
        from prover.report.html import page
    except ModuleNotFoundError as error:
        advice = 'run `pip install ".[report]"` in a clone of prover'
        raise CannotRun(f"the report needs {error.name}, from the `report` extra: {advice}") from None
    checked, argument = load(arguments, proofs=True)
    arguments.output.write_text(page(checked, argument), encoding="utf-8", errors="replace")
    print(*summary(checked, verbose=True), f"Wrote {arguments.output}.", sep="\n")
    return 2 if checked.failures else 0
