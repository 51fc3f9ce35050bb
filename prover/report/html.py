"""`prover report`: one page that needs no network and runs no script."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import jinja2
import networkx as nx
import pygraphviz
from markupsafe import Markup

from prover import rules
from prover.findings import Diagnostic, Remark, Skip, Span
from prover.report import graphs, typesetting
from prover.report.plots import ACROSS, UP, Plot, construction_plots, plots
from prover.report.summary import summary
from prover.report.text import grounds, sentence
from prover.workspace.argument import Argument, holes, is_accepted, status
from prover.workspace.records import FileReport, GraphNode, Place, key_of
from prover.workspace.run import Run

Passage = TypeVar("Passage", Skip, Remark)

CONTEXT = 200  # characters on each side of a fault, since a note's line may be a whole paragraph
WIDE = 7  # more statements than this seldom fit across the page, so their premises are stacked at the left

# On a tangle of more edges than this, Graphviz's full effort takes minutes.
MANY_EDGES = 300
HASTY_LAYOUT = {"splines": "line", "nslimit": 0.2, "nslimit1": 1, "mclimit": 0.1}

LEGEND = {
    "proved": "The kernel checked a proof from its hypotheses, and any theorem listed under “trusts”.",
    "conditional": "The kernel checked a proof. It holds if the premises that it rests on do.",
    "refuted": "The kernel checked a counterexample.",
    "unproved": "No proof and no counterexample was found. It may be true or false.",
    "flagged": "The argument breaks a rule, which its finding names.",
    "unreadable": "The line could not be read.",
    "assumed": "Stated in the file, and not checked.",
    "cited": "Taken from the source that it names, and not checked.",
    "hypothesis": "What a `let` line supposes of its variables.",
    "condition": "A hypothesis in words, which the checker does not interpret.",
    "conjecture": "Believed, and not established.",
    "evidence": "Observed, and not established.",
    "missing": "A bound that a separation needs and the claim lacks.",
}
STEPS = {
    "proved": "The kernel checked a proof of the step, under the hypotheses that were read.",
    "given": "A definition, a hypothesis or a condition. Later steps may use it.",
    "false": "The kernel checked a counterexample, and nothing around the step excuses it.",
    "open": "No proof was found, or the step fails for a reason that need not be a slip.",
    "not read": "One side is not an expression that the checker can read.",
}


class Finding(NamedTuple):
    file: str
    found: Diagnostic
    source: tuple[str, str, str] | None  # its line before, within and after the fault
    anchor: str  # the statement or the step that it is about, if the page has one


def page(run: Run, argument: Argument) -> str:
    drawing = graphs.Drawing(argument)
    by_file: dict[str, list[GraphNode]] = {name: [] for name in run.files}
    for statement in sorted(argument.statements.values(), key=lambda s: (s.kind != "claim", not s.result, s.place)):
        by_file.setdefault(argument.file_of(statement.place), []).append(statement)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("prover.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"status": status, "holes": holes, "grounds": grounds, "title": graphs.title}
    templates.filters |= {"maths": typesetting.maths, "sentence": typesetting.sentence, "prose": typesetting.prose}
    templates.filters |= {"plots": _plots, "proof": typesetting.proof, "both_sides_once": _both_sides_once}
    templates.filters["coordinates"] = lambda points: " ".join(f"{x},{y}" for x, y in points)
    templates.globals |= {"across": ACROSS, "up": UP, "is_accepted": is_accepted, "verdict": sentence}
    findings = _findings(run, drawing)
    words = {status(s) for s in argument.statements.values()} | {
        "missing" for s in argument.statements.values() if holes(s)
    }
    notes = [(n, name, report.steps) for n, (name, report) in enumerate(run.files.items(), 1) if report.steps]
    marks = {mark.status for *_, steps in notes for mark in steps}
    return templates.get_template("report.html").render(
        run=run,
        argument=argument,
        ids=drawing.ids,
        by_file={name: statements for name, statements in by_file.items() if statements},
        failed=[s for s in argument.statements.values() if s.result and not s.result.accepted],
        findings=findings,
        skipped=_skipped(run),
        notes=notes,
        supported=_supported(run),
        rules={rule: rules.summary(rule) for rule in sorted({finding.found.rule for finding in findings})},
        marks={word: meaning for word, meaning in STEPS.items() if word in marks},
        legend={word: meaning for word, meaning in LEGEND.items() if word in words},
        pictures=_pictures(drawing),
        summary=list(summary(run, verbose=True)),
        colours=graphs.COLOURS,
    )


def _findings(run: Run, drawing: graphs.Drawing) -> list[Finding]:
    """Errors first, each kind in the order of the files."""
    findings = []
    for number, (name, report) in enumerate(run.files.items(), 1):
        own = (statement for statement in report.outline if statement.place.path == report.path)
        anchors = {key_of(found): drawing.ids[statement.place] for statement in own for found in statement.problems}
        steps = {(mark.span.line, mark.span.column): f"step{number}_{n}" for n, mark in enumerate(report.steps, 1)}
        for found in report.diagnostics:
            line = report.lines.get(found.span.line)
            anchor = anchors.get(key_of(found)) or steps.get((found.span.line, found.span.column), "")
            findings.append(Finding(name, found, _excerpt(line, found.span) if line else None, anchor))
    return sorted(findings, key=lambda finding: finding.found.severity != "error")


def _excerpt(line: str, span: Span) -> tuple[str, str, str]:
    start, end = span.column - 1, span.end_column - 1 if span.end_line == span.line else len(line)
    before = "…" * (start > CONTEXT) + line[max(0, start - CONTEXT) : start]
    return before, line[start:end], line[end : end + CONTEXT] + "…" * (len(line) > end + CONTEXT)


def _skipped(run: Run) -> list[tuple[str, str]]:
    """Each place, and the reason. Steps have a list of their own."""
    skips = ((name, skip) for name, report in run.files.items() for skip in _apart_from_steps(report.skipped, report))
    return [*run.passed_over.items(), *((f"{name}:{skip.span.line}", skip.reason) for name, skip in skips)]


def _supported(run: Run) -> list[tuple[str, str]]:
    """Each depth claim of a note that was let pass, and why."""
    claims = (
        (name, each) for name, report in run.files.items() for each in _apart_from_steps(report.supported, report)
    )
    return [(f"{name}:{claim.span.line}", claim.message) for name, claim in claims]


def _apart_from_steps(passages: Sequence[Passage], report: FileReport) -> list[Passage]:
    steps = {mark.span for mark in report.steps}
    return [passage for passage in passages if passage.span not in steps]


def _pictures(drawing: graphs.Drawing) -> dict[str, list[Markup]]:
    """Each connected part is laid out alone, which keeps a large graph quick and legible. They are kept by file."""
    argument = drawing.argument
    order = {place: number for number, place in enumerate(drawing.ids)}
    pictures: dict[str, list[Markup]] = {}
    for part in nx.weakly_connected_components(argument.graph):
        places = sorted(part, key=order.__getitem__)
        pictures.setdefault(argument.file_of(places[-1]), []).append(_laid_out(drawing, places))
    return pictures


def _laid_out(drawing: graphs.Drawing, places: list[Place]) -> Markup:
    graph = pygraphviz.AGraph(string=graphs.dot(drawing, places, linked=True))
    graph.graph_attr.update(
        bgcolor="transparent", ranksep=0.3, outputorder="edgesfirst", id=f"graph_{drawing.ids[places[0]]}"
    )
    if len(places) > WIDE:
        graph.graph_attr.update(rankdir="LR", nodesep=0.12, ranksep=0.5)
    if graph.number_of_edges() > MANY_EDGES:
        graph.graph_attr.update(HASTY_LAYOUT)
    return _inline(graph.draw(format="svg", prog="dot").decode())


def _both_sides_once(setting: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Its fields as they are written: `activation relu`, and `[0, 1]` for a power 1 of it."""
    for field, value in setting.items():
        side, _, key = field.rpartition(" ")
        if not side or key == "depth" or setting.get(f"shallow {key}") != setting.get(f"deep {key}"):
            yield field, value.removesuffix("^1") if field == "domain" else value
        elif side == "deep":
            yield key, value


def _plots(statement: GraphNode) -> list[Plot]:
    if statement.samples:
        return construction_plots(statement.samples)
    return plots(statement.result.figures, statement.extents) if statement.extents and statement.result else []


def _inline(svg: str) -> Markup:
    """An SVG file as an element. Graphviz has escaped its text."""
    return Markup(svg[svg.index("<svg") :])
