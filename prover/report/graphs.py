"""The premise graph as DOT, Mermaid or JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from textwrap import shorten, wrap
from typing import Any, NamedTuple

from prover.report.json_format import located
from prover.workspace.argument import Argument, holes, status
from prover.workspace.records import GraphNode, Place

# Fill, border. What is not listed is a premise, and grey. The status is always printed as a word too.
COLOURS = {
    "proved": ("#d3f2d9", "#1a7f37"),
    "conditional": ("#d7ebff", "#0969da"),
    "unproved": ("#fff1c2", "#9a6700"),
    **dict.fromkeys(("refuted", "flagged", "unreadable"), ("#ffdcd9", "#cf222e")),
    **dict.fromkeys(("conjecture", "evidence"), ("#f1e4ff", "#8250df")),
    "missing": ("#ffffff", "#cf222e"),
}
GREY = ("#eff1f3", "#6e7781")
BOX_WIDTH = 24  # characters on a line in the report, so that a graph is legible on a phone


class Box(NamedTuple):
    id: str
    title: str
    status: str


class Arrow(NamedTuple):
    premise: str
    conclusion: str
    used: bool


class Drawing:
    """The graph under ids of our own, with a hole for each half that a claim lacks."""

    def __init__(self, argument: Argument) -> None:
        self.argument = argument
        self.ids = {place: f"s{number}" for number, place in enumerate(argument.statements, 1)}

    def boxes(self, places: Iterable[Place]) -> Iterator[Box]:
        for place in places:
            statement = self.argument.statements[place]
            yield Box(self.ids[place], title(statement), status(statement))
            yield from self._holes(place)

    def arrows(self, places: Iterable[Place]) -> Iterator[Arrow]:
        for place in places:
            for premise, edge in self.argument.graph.pred[place].items():
                yield Arrow(self.ids[premise], self.ids[place], edge["used"])
            yield from (Arrow(hole.id, self.ids[place], used=False) for hole in self._holes(place))

    def _holes(self, place: Place) -> list[Box]:
        lacking = holes(self.argument.statements[place])
        return [Box(f"{self.ids[place]}_hole{number}", half, "missing") for number, half in enumerate(lacking)]


def title(statement: GraphNode, width: int = 44) -> str:
    return statement.name or shorten(statement.text, width, placeholder=" …")


def dot(drawing: Drawing, places: Iterable[Place] | None = None, *, linked: bool = False) -> str:
    """`linked` makes each box a link to the element with its id, and narrow."""
    places = list(drawing.ids if places is None else places)
    lines = ["digraph premises {", '  node [shape=box, fontname="Helvetica", fontsize=11];']
    for box in drawing.boxes(places):
        fill, border = COLOURS.get(box.status, GREY)
        style = "rounded,dashed" if box.status == "missing" else "rounded,filled"
        link = f'id="box_{box.id}", href="#{box.id.partition("_")[0]}", class="{box.status}", tooltip="{box.status}", '
        look = f'{link if linked else ""}style="{style}", fillcolor="{fill}", color="{border}"'
        label = "\\n".join(map(_dot_text, wrap(box.title, BOX_WIDTH) if linked else [box.title]))
        lines.append(f'  {box.id} [label="{label}\\n{box.status}", {look}];')
    for arrow in drawing.arrows(places):
        lines.append(f"  {arrow.premise} -> {arrow.conclusion}{'' if arrow.used else ' [style=dashed]'};")
    return "\n".join([*lines, "}"])


def mermaid(drawing: Drawing) -> str:
    boxes = list(drawing.boxes(drawing.ids))
    lines = ["flowchart TD"]
    lines += [f'  {box.id}("{_mermaid_text(box.title)}<br>{box.status}"):::{box.status}' for box in boxes]
    lines += [f"  {a.premise} {'-->' if a.used else '-.->'} {a.conclusion}" for a in drawing.arrows(drawing.ids)]
    for word in sorted({box.status for box in boxes}):
        fill, border = COLOURS.get(word, GREY)
        dashes = ",stroke-dasharray:4" if word == "missing" else ""
        lines.append(f"  classDef {word} fill:{fill},stroke:{border},color:#000{dashes}")
    return "\n".join(lines)


def as_json(drawing: Drawing) -> str:
    argument, ids = drawing.argument, drawing.ids
    nodes = [{"id": ids[place], **attributes(argument, statement)} for place, statement in argument.statements.items()]
    edges = [{"source": ids[a], "target": ids[b], **edge} for a, b, edge in argument.graph.edges(data=True)]
    return json.dumps({"directed": True, "multigraph": False, "nodes": nodes, "edges": edges})


def attributes(argument: Argument, statement: GraphNode) -> dict[str, Any]:
    file = argument.file_of(statement.place)
    return {
        "file": file,
        "line": statement.place.line,
        "name": statement.name,
        "kind": statement.kind,
        "status": status(statement),
        "statement": statement.text,
        "details": dict(statement.details),
        "setting": statement.setting,
        "missing": holes(statement),
        "result": located(file, statement.result) if statement.result else None,
    }


def _dot_text(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", escaped)


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML, Markdown and maths in a label, so every sign goes in as a character code."""
    return re.sub(r"[^\w ]|_", lambda sign: f"#{ord(sign[0])};", text)
