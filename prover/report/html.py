"""`prover report`: one page that needs no network and runs no script."""

from functools import cache
from xml.etree import ElementTree

import jinja2
import networkx as nx
import pygraphviz
from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from prover.findings import Diagnostic, Figure
from prover.report import graphs
from prover.report.plots import plots
from prover.report.summary import summary
from prover.report.text import grounds
from prover.syntax.errors import Unreadable
from prover.syntax.expressions import parse_expression
from prover.syntax.latex import latex
from prover.workspace.argument import Argument, holes, status
from prover.workspace.records import Place, Statement
from prover.workspace.run import Run

WIDE = 7  # more statements than this seldom fit across the page, so their premises are stacked at the left

# On a tangle of more edges than this, Graphviz's full effort takes minutes.
MANY_EDGES = 300
HASTY_LAYOUT = {"splines": "line", "nslimit": 0.2, "nslimit1": 1, "mclimit": 0.1}


def page(run: Run, argument: Argument) -> str:
    drawing = graphs.Drawing(argument)
    by_file: dict[str, list[Statement]] = {name: [] for name in run.files}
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
    templates.filters |= {"maths": _maths, "formula": _formula, "plots": _plots}
    return templates.get_template("report.html").render(
        run=run,
        argument=argument,
        ids=drawing.ids,
        by_file=by_file,
        failed=[s for s in argument.statements.values() if s.result and not s.result.accepted],
        outside_statements=_outside_statements(run),
        pictures=_pictures(drawing),
        summary=list(summary(run, verbose=True)),
        colours=graphs.COLOURS,
    )


def _outside_statements(run: Run) -> dict[str, list[Diagnostic]]:
    """By file, the diagnostics that belong to no statement, such as those on a note's prose."""
    placed = {found for report in run.files.values() for statement in report.outline for found in statement.problems}
    return {name: [found for found in report.diagnostics if found not in placed] for name, report in run.files.items()}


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


def _plots(figures: tuple[Figure, ...]) -> list[Markup]:
    return [_inline(svg) for svg in plots(figures)]


def _inline(svg: str) -> Markup:
    """An SVG file as an element. The libraries that wrote it have escaped its text."""
    return Markup(svg[svg.index("<svg") :])


def _formula(text: str) -> Markup:
    try:
        return _maths(latex(parse_expression(text)), text)
    except Unreadable:
        return escape(text)


@cache
def _maths(source: str, fallback: str) -> Markup:
    """MathML, which browsers typeset by themselves."""
    try:
        element = convert_to_element(source)
    except Exception:  # latex2mathml's errors share no base class
        return escape(fallback)
    # Its text holds character references as they are to be written. Only those are let through.
    return Markup(ElementTree.tostring(element, encoding="unicode").replace("&amp;#x", "&#x"))
