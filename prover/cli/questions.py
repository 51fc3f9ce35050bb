"""What the commands that ask about the premise graph share."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from prover.cli.common import add_run_options, run_checker
from prover.findings import ProofStyle
from prover.report.terminal import Paint
from prover.workspace import CLAIM_SUFFIX
from prover.workspace.argument import Argument
from prover.workspace.paths import library_folder
from prover.workspace.records import GraphNode, Mode
from prover.workspace.run import Options, Run

Answerer = Callable[[Argument, GraphNode, Paint], Iterator[str]]


def add_question_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a statement: its name, MODULE.NAME or FILE:LINE")
    add_run_options(parser)


def load(arguments: Namespace, *, proofs: bool = False, read_only: bool = False) -> tuple[Run, Argument]:
    mode = Mode(outline=True, figures=proofs, proofs=proofs, read_only=read_only)
    run = run_checker(arguments, Options(mode=mode, use_baseline=False))
    if run.failures and not any(report.outline for report in run.files.values()):
        raise SystemExit(2)
    return run, Argument(run)


def ask(
    arguments: Namespace, answer: Answerer, *, proofs: bool = False, style: ProofStyle = "full", whole: bool = False
) -> tuple[Run, list[GraphNode]]:
    """Print the answer for each statement that goes by the name. Unless `whole`, check only what those need."""
    arguments.paths = [*arguments.paths, *_library_file(arguments.name)]
    run, argument = load(arguments, read_only=not whole)
    if not whole:
        argument = _checked(
            arguments, run, argument, Mode(outline=True, figures=proofs, proofs=proofs, proof_style=style)
        )
    statements, paint = argument.find(arguments.name), Paint(sys.stdout)
    print(*("\n".join(answer(argument, statement, paint)) for statement in statements), sep="\n\n")
    return run, statements


def _checked(arguments: Namespace, run: Run, read: Argument, mode: Mode) -> Argument:
    """`run` has only read the files. It gets the failures of the check too."""

    def again(mode: Mode, files: Collection[str]) -> Run:
        checked = run_checker(arguments, Options(mode=mode, use_baseline=False, only=files))
        run.failures += checked.failures
        if all(report.failure for report in checked.files.values()):
            raise SystemExit(2)
        return checked

    name, outlined = arguments.name, run
    if not (found := read.named(name) or read.named(name.rpartition("/")[0])):  # as in `NAME/STEP`
        readable = {report.path for report in run.files.values() if report.outline}
        if readable and read.may_hide(name):
            outlined = again(Mode(outline=True, figures=False), readable)
        found = Argument(outlined).find(name)
    places = tuple(statement.place for statement in found)
    holders = {held.place: report.path for report in outlined.files.values() for held in report.outline}
    own = {report.path for report in outlined.files.values()}
    files = {place.path if place.path in own else holders[place] for place in places}
    return Argument(again(replace(mode, chosen=places), files))


def _library_file(name: str) -> list[str]:
    """The one that a name such as `yarotsky.square_hard` is from, so that it needs no import."""
    module, dot, _ = name.partition(".")
    path = f"{library_folder()}/{module}{CLAIM_SUFFIX}"
    return [path] if dot and module.isidentifier() and os.path.isfile(path) else []
