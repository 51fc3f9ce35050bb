import json
import re

import networkx as nx
import pygraphviz
import pytest

BOUNDS = """\
setting s:
  target class F
  norm uniform
  size neurons
assume fast in s: deep upper bound 4 N^-1
assume slow in s: deep upper bound 4 N^(-1/4)
cite hard in s: shallow lower bound N^(-1/2)
  source "A. Author 2020"
show middle in s: deep upper bound 8 N^-1 using fast
"""
NOTE = """\
# The gap

```claim
import "../bounds.claim"
claim gap in bounds.s:
  using bounds.middle, bounds.slow, bounds.hard
claim hope in bounds.s:
  using bounds.fast
```
"""


@pytest.fixture(autouse=True)
def project(files):
    files({"bounds.claim": BOUNDS, "notes/gap.md": NOTE})


def shape(output):
    """Each line of a tree, up to its status."""
    return re.findall(r"^.*?\[\w+\]", output.out, re.MULTILINE)


@pytest.mark.parametrize(("name", "paths"), [("gap", []), ("gap.gap", ["notes"]), ("notes/gap.md:5", [])])
def test_why_follows_the_proof_across_files(name, paths, cli):
    output = cli("why", name, *paths)
    assert shape(output) == [
        "gap [conditional]",
        "├── middle [conditional]",
        "│   └── fast [assumed]",
        "└── hard [cited]",
    ]
    assert "source: A. Author 2020" in output.out


def test_why_shows_what_a_claim_lacks(cli):
    assert "missing: shallow lower bound" in cli("why", "hope").out


def test_impact_counts_only_proofs_that_took_the_premise(cli):
    output = cli("impact", "fast")
    assert shape(output) == ["fast [assumed]", "└── middle [conditional]", "    └── gap [conditional]"]
    assert output.out.endswith("2 accepted conclusions fall if it is withdrawn.\n")
    assert shape(cli("impact", "slow")) == ["slow [assumed]"]


def test_impact_of_a_condition(files, cli):
    cited = 'cite close: gap <= 1\n  needs bounded\n  source "A. Author 2019"'
    files(
        {"c.claim": f'condition bounded: "σ is bounded"\nsome gap\n{cited}\nassume bounded\nshow gap <= 2 using close'}
    )
    output = cli("impact", "bounded", "c.claim")
    assert shape(output) == ["bounded [condition]", "└── [assumed]", "    └── [conditional]"]
    assert output.out.endswith("1 accepted conclusion falls if it is withdrawn.\n")


def test_a_name_from_the_library_needs_no_import(cli):
    output = cli("why", "yarotsky.separation")
    assert shape(output)[0] == "separation [conditional]" and "library:yarotsky:" in output.out


def test_an_unknown_name(cli):
    output = cli("why", "midle")
    assert (output.code, output.err) == (2, "prover: no statement is named `midle`; did you mean `middle`?\n")


def test_a_long_chain_and_a_circle_end(files, cli):
    steps = [f"show s{n + 1}: shallow lower bound N^-1 using s{n}" for n in range(60)]
    files({"chain.claim": "\n".join(["assume s0: shallow lower bound N^-1", *steps])})
    files({"circle.claim": "show a: 1 < 2 using b\nshow b: 1 < 2 using a"})
    lines = shape(cli("why", "s60", "chain.claim"))
    assert lines[-1].endswith("s0 [assumed]") and max(map(len, lines)) < 120
    assert len(shape(cli("why", "a", "circle.claim"))) == 3


def test_the_three_exports_hold_one_graph(cli):
    graph = nx.node_link_graph(json.loads(cli("graph", "--format", "json").out), edges="edges")
    names = dict(graph.nodes(data="name"))
    assert {(names[a], names[b], used) for a, b, used in graph.edges(data="used")} == {
        *(("fast", "middle", True), ("middle", "gap", True), ("hard", "gap", True)),
        *(("slow", "gap", False), ("fast", "hope", False)),
    }
    [hope] = [node for node, missing in graph.nodes(data="missing") if missing]
    edges = {*graph.edges, (f"{hope}_hole0", hope)}
    assert set(pygraphviz.AGraph(string=cli("graph").out).edges()) == edges
    assert set(re.findall(r"(\w+) -\.?-> (\w+)", cli("graph", "--format", "mermaid").out)) == edges
