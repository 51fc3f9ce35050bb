"""Model-written and model-labelled inequalities and limits, true and false, from their text to their verdict."""

import json
from pathlib import Path

import pytest
from problems import outcome

PROBLEMS = list(map(json.loads, Path(__file__).with_name("problems.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["id"])
def test_decided_rightly(problem):
    assert outcome(problem) == "right"
