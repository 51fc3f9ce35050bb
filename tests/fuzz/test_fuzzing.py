"""A short, seeded run of every target, without atheris. `run.py` makes the long ones."""

import random
from itertools import islice

import floods
import pytest
from edits import Editor
from seeds import LONGEST, words
from targets import TARGETS, check


@pytest.mark.parametrize("name", TARGETS)
def test_edited_inputs_give_a_result_or_a_located_error(name, tmp_path):
    target, rng = TARGETS[name], random.Random(0)
    seeds = list(islice(target.seeds(), 12))
    editor = Editor(seeds, words())
    inputs = {editor.edit(rng.choice(seeds), rng)[:LONGEST] for _ in range(150)}
    assert len(inputs) > 100
    for data in sorted(inputs):
        target.run(data, tmp_path)


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.txt"])
def test_what_stands_before_a_flood_is_still_checked(name, tmp_path):
    for unit in floods.UNITS:
        (tmp_path / name).write_bytes(floods.filled(("$7 + 7 = 15$\n\nText.\n\n", unit, ""), 300))
        assert ("false-arithmetic", 1) in {
            (found.rule, found.span.line) for found in check(tmp_path / name).diagnostics
        }
