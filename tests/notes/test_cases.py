"""Model-labelled notes, each with the errors that it must get, or none."""

import json
from pathlib import Path

import pytest

from prover.workspace.reading import decode

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in path.read_text("utf-8").splitlines()
]
MISSED = pytest.mark.xfail(reason="too uncertain a wording for an error", strict=True)


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["id"], marks=[MISSED] if case.get("missed") else []) for case in CASES]
)
def test_a_labelled_note(errors, case):
    found = errors(decode(case["text"].encode()), f"note.{case['format']}")
    assert {rule for rule, _ in found} == {fault["rule"] for fault in case["expect"]}, case["why"]
    for fault in case["expect"]:
        assert any(abs(line - fault["line"]) <= 2 for _, line in found)


@pytest.mark.parametrize(("plain", "typed"), [(" ", "\u00a0"), ("e ", "e  "), ("\n", "  \n")])
def test_spacing_changes_nothing(errors, plain, typed):
    for case in CASES[:75]:
        name, text = f"note.{case['format']}", case["text"]
        assert errors(text.replace(plain, typed), name) == errors(text, name), case["id"]
