"""Whatever a user wrote stays text in every output."""

import io
import json
import os
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pygraphviz
import pytest

from prover.findings import Diagnostic, Fix, Remark, Span
from prover.report import github, graphs, sarif
from prover.workspace.argument import Argument
from prover.workspace.records import FileReport, GraphNode, Place
from prover.workspace.run import Run

MARKUP = '<b>"a"</b> &lt; `b` $$c$$ \\N {0} [d](1) 5%0A,\n::error::e'
SPAN = Span(2, 3, 2, 4)
FOUND = Diagnostic(SPAN, "syntax", MARKUP, remarks=(Remark(SPAN, MARKUP),), fixes=(Fix(MARKUP, SPAN, MARKUP),))
STATEMENT = GraphNode(place=Place("/a", 2, "cite"), span=SPAN, name=MARKUP, text=MARKUP)
NAME = "a, b:\n#%.md"
RUN = Run({NAME: FileReport("/a", diagnostics=(FOUND,), outline=(STATEMENT,))}, {}, ["b.md: cannot be read"])


def written(module):
    module.write(RUN, stream := io.StringIO())
    return stream.getvalue()


def test_github():
    command, *summary = written(github).splitlines()
    properties, message = re.fullmatch("::error (.*?)::(.*)", command).groups()
    values = {key: unquote(value) for key, value in (item.split("=") for item in properties.split(","))}
    assert values.items() >= {"file": NAME, "line": "2", "col": "3"}.items()
    assert unquote(message) == f"{NAME}:2:3: {MARKUP}"
    assert not any(line.startswith("::") for line in summary)


def test_sarif():
    [run] = json.loads(written(sarif))["runs"]
    [result] = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%2C%20b%3A%0A%23%25.md"
    assert place["region"] == {"startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 4}
    assert result["message"]["text"] == MARKUP.replace("{0} [d]", "{{0}} \\[d\\]")
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert not run["invocations"][0]["executionSuccessful"]


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="set SARIF_SCHEMA to the schema's file, as .ci/run does")
def test_sarif_meets_its_schema():
    jsonschema.validate(json.loads(written(sarif)), json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes()))


def test_dot():
    svg = pygraphviz.AGraph(string=graphs.dot(graphs.Drawing(Argument(RUN)))).draw(format="svg", prog="dot")
    labels = [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    assert labels == [MARKUP.replace("\n", " "), "cited"]


def test_mermaid():
    _, node, _ = graphs.mermaid(graphs.Drawing(Argument(RUN))).splitlines()
    label = re.fullmatch(r'  s1\("((?:[\w ]|#\d+;)*)<br>cited"\):::cited', node)[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == MARKUP
