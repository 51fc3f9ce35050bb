"""`prover proof NAME [PATH...]`"""

import dataclasses
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from io import StringIO

from msgspec.structs import replace

from prover.cli.questions import add_question_options, ask
from prover.report.terminal import Paint, plain
from prover.report.text import details
from prover.report.trees import heading
from prover.workspace.argument import Argument, is_accepted, status
from prover.workspace.records import GraphNode


def configure(parser: ArgumentParser) -> None:
    add_question_options(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--full", action="store_true", help="print every step, and the figures")
    form.add_argument("--format", choices=("text", "latex"), help="of the short proof (default: text)")


def run(arguments: Namespace) -> int:
    answer = _appendix if arguments.format == "latex" else partial(_proof, full=arguments.full)
    checked, statements = ask(
        arguments, answer, proofs=True, style="full" if arguments.full else arguments.format or "text"
    )
    return 2 if checked.failures else int(not all(map(is_accepted, statements)))


def _appendix(argument: Argument, statement: GraphNode, paint: Paint) -> Iterator[str]:
    """All but the proof is a comment, and so is a refutation."""
    accepted = is_accepted(statement) and statement.proof
    told = _proof(argument, replace(statement, proof=()) if accepted else statement, Paint(StringIO()), full=False)
    yield from (f"% {line.strip()}" for lines in told for line in lines.splitlines())
    yield from map(plain, statement.proof if accepted else ())


def _proof(argument: Argument, statement: GraphNode, paint: Paint, full: bool) -> Iterator[str]:
    yield heading(argument, statement, paint)
    yield from (f"  {plain(step)}" for step in statement.proof)
    is_told = bool(statement.proof) and not full  # a short proof or counterexample has said the rest
    if not is_accepted(statement) and not is_told:
        yield f"  There is no proof: its status is `{status(statement)}`."
    problems = (found for found in statement.problems if not (is_told and found.rule == "refuted"))
    yield from (f"  {paint.status(found.severity)}: {plain(found.message)}" for found in problems)
    if result := statement.result:
        figures = tuple(figure for figure in result.figures if full or figure.key == "probability")
        result = dataclasses.replace(result, figures=figures)
        if is_told:
            notes = tuple(note for note in result.notes if "model" in note)
            result = dataclasses.replace(result, counterexample={}, notes=notes)
        yield from (f"  {plain(line)}" for line in details(result))
