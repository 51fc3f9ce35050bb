import json
import pkgutil

import pytest

from prover.notes import rules

IGNORE = "prover: ignore false-arithmetic: from the novel"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"<!-- {IGNORE} -->\nThen\n$2 + 2 = 5$"),
        ("a.md", f"<!-- {IGNORE} -->\n\n$2 + 2 = 5$"),
        ("a.md", f"$2 + 2 = 5$ <!-- {IGNORE} -->"),
        ("a.md", f"%% {IGNORE} %%\n$2 + 2 = 5$"),
        ("a.tex", f"% {IGNORE}\n$2 + 2 = 5$"),
        ("a.txt", f"2 + 2 = 5  # {IGNORE}"),
    ],
)
def test_a_comment_silences_its_line_or_the_next_paragraph_only(lint, name, text):
    report = lint(f"$1 + 2 = 4$\n\n{text}\n\n$3 + 3 = 7$", name)
    assert [found.message[:7] for found in report.diagnostics] == ["`1 + 2`", "`3 + 3`"]
    assert [skip.reason for skip in report.skipped] == ["suppressed: from the novel"]


@pytest.mark.parametrize(
    ("comment", "rule"),
    [
        ("ignore upper-bound-only: another rule", "stale-suppression"),
        ("ignore false-arithmetic", "bad-suppression"),
        ("ignore unproved: trust me", "bad-suppression"),
        ("off", "bad-suppression"),
    ],
)
def test_any_other_comment_silences_nothing_and_is_reported(lint, comment, rule):
    diagnostics = lint(f"<!-- prover: {comment} -->\n$2 + 2 = 5$").diagnostics
    assert [found.rule for found in diagnostics] == [rule, "false-arithmetic"]


def test_a_comment_shown_as_code_is_no_comment(lint):
    assert lint(f"Write `<!-- {IGNORE} -->`.").diagnostics == ()


def test_every_rule_on_notes_can_be_suppressed():
    assert {module.name.replace("_", "-") for module in pkgutil.iter_modules(rules.__path__)} == set(rules.NAMES)


def test_a_comment_does_not_silence_the_rest_of_a_cell_that_is_one_line_of_its_file(lint):
    cell = {"cell_type": "markdown", "source": f"<!-- {IGNORE} -->\n$2 + 2 = 5$\n\n$3 + 3 = 7$"}
    report = lint(json.dumps({"cells": [cell]}), "a.ipynb")
    assert [found.message[:7] for found in report.diagnostics] == ["`3 + 3`"]
