"""Certificates, and the telling of proofs."""

import json
import random

import pytest

from prover.check.checker import Checker, check_program
from prover.findings import merged
from prover.verdicts.certificates import Replay

TEXT = """
claim worked:
  deep upper bound 4 N^-1
  shallow lower bound 1/2 N^(-1/2)
  show deep size <= 399 at ε = 0.01
lemma growth:
  let x > 0
  show x + 1/x >= 2
show 3 + 1/3 >= 2 using growth with x = 3
composition f:
  stage error 0.01
  stage error 0.02, lipschitz 2
show error of f <= 0.04
lemma faulty:
  let y: real
  show y/y = 1
  assume 1 < y < 0
  show y = 3
"""


def checked(program):
    checker = Checker(program, figures=False)
    for node in checker.pending:
        checker.check(node)
    return checker


@pytest.fixture
def stored(program):
    return json.loads(json.dumps(checked(program(TEXT)).certificates()))


def replayed(program, certificates):
    replay = Replay(program, certificates)
    return merged([replay.check(node) for node in replay.pending])


def outcomes(found):
    """A line that `check` flags has no evidence."""
    return [(result.verdict.replace("flagged", "unproved"), result.rests_on, result.trusts) for result in found.results]


def test_replay_gives_the_same_verdicts_wherever_the_lines_are(program, stored):
    moved = program("# a new first line\n" + TEXT)
    assert outcomes(replayed(moved, stored)) == outcomes(check_program(moved, figures=False))


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("4 N^-1", "4 N^(-1/4)", 2),
        ("let x > 0", "let x != 0", 8),
        ("lipschitz 2", "lipschitz 3", 13),
        ("399", "400", 5),
        ("let x > 0", "let x > 0\n  assume x < 0", 9),
    ],
)
def test_an_edit_is_not_verified(program, stored, old, new, line):
    found = replayed(program(TEXT.replace(old, new)), stored)
    assert [result.verdict for result in found.results if result.span.line == line] == ["unproved"]
    assert [d.rule for d in found.diagnostics if d.span.line == line] == ["certificate"]


@pytest.mark.parametrize(
    "data", [{}, [], {"version": 6, "entries": []}, {"version": 2, "entries": [1, {"line": [[]]}]}]
)
def test_nothing_is_accepted_without_a_readable_certificate(program, data):
    assert not any(result.accepted for result in replayed(program(TEXT), data).results)


def test_damage_never_changes_a_verdict_into_another(program, stored):
    resolved, chance = program(TEXT), random.Random(0)
    honest = [result.verdict for result in replayed(resolved, stored).results]
    for _ in range(25):
        damaged = json.loads(json.dumps(stored))
        table = chance.choice([entry for entry in damaged["entries"] if "evidence" in entry])["evidence"]
        row = chance.choice([row for row in table if len(row) > 1])
        row[chance.randrange(len(row))] = chance.choice([0, 1, len(table) // 2, "assume", None, []])
        for before, result in zip(honest, replayed(resolved, damaged).results, strict=True):
            assert result.verdict in (before, "unproved", "flagged")


def test_a_proof_is_told_in_steps_that_cite_earlier_ones(program):
    checker = checked(program(TEXT))
    lines = checker.proof(checker.pending[0])
    assert any("4/floor(" in line and "far enough in the limit" in line for line in lines)
    assert lines[0].startswith("To prove") and len(lines) < 60
    assert checker.proof(checker.pending[1])[0].startswith("Counterexample: deep error(N) =")
    assert checker.proof(checker.pending[-1]) == []


def test_an_abandoned_line_supports_nothing(program):
    checker = Checker(program("show a: 1 < 2\nlet x: real\nshow x < 2 using a"))
    first, second = checker.pending
    assert checker.abandon(first, "it ran out of time").results[0].verdict == "unproved"
    assert "it ran out of time" in checker.check(second).diagnostics[0].message
