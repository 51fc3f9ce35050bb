"""Certificates survive JSON, and a tampered one is refused or still a proof of the same thing."""

import copy
import json
import random

import pytest

from prover.kernel import functions as fn
from prover.kernel.encoding import decode, encode
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import at_infinity, nonnegative, positive, small
from prover.kernel.polys import ONE
from prover.kernel.replay import verify, verify_counterexample
from prover.search.engine import decide

x, n = fn.variable("x").poly, fn.variable("n", integer=True).poly
TRUE_STATEMENTS = [
    ([positive(x)], nonnegative(fn.power(x * 2, ONE / 2) - fn.log(x))),
    ([nonnegative(x), nonnegative(1 - x)], positive(x * x + x + 2 - fn.exp(x))),
    ([positive(n)], nonnegative(fn.factorial(n) - n)),
    ([positive(x)], at_infinity(n.atom, small(fn.floor(n * x) * fn.inverse(n) - x))),
]
JUNK = [
    0,
    1,
    -1,
    7,
    10**30,
    None,
    True,
    "",
    "1/0",
    "-1",
    "1/2",
    "positive",
    "assume",
    "exp",
    "x",
    [],
    [[]],
    ["1", 0],
    1.5,
]


def table_for(hypotheses, goal):
    return json.loads(json.dumps(encode(decide(hypotheses, goal))))


def tampered(table, rng):
    table = copy.deepcopy(table)
    row = rng.choice(table)
    row = rng.choice([row, *(cell for cell in row if isinstance(cell, list))])
    place = rng.randrange(len(row))
    row[place : place + 1] = rng.choice([[], [rng.choice(JUNK)], [rng.randrange(len(table))], [row[place]] * 2])
    return table


@pytest.mark.parametrize(("hypotheses", "goal"), TRUE_STATEMENTS)
def test_a_proof_is_read_back(hypotheses, goal):
    proof, model = decode(table_for(hypotheses, goal))
    assert model is None
    assert verify(proof, hypotheses, goal) <= set(hypotheses)


def test_a_model_is_read_back():
    hypotheses, goal = [positive(x)], positive(fn.call("f", x) - x)
    model, proof = decide(hypotheses, goal)
    proof, again = decode(json.loads(json.dumps(encode(proof, model))))
    assert again == model
    verify_counterexample(again, proof, hypotheses, goal)


@pytest.mark.parametrize(("hypotheses", "goal"), TRUE_STATEMENTS)
def test_tampering_never_crashes_and_never_drops_a_needed_hypothesis(hypotheses, goal, rounds=60):
    table, rng, refused = table_for(hypotheses, goal), random.Random(rounds), 0
    for _ in range(rounds):
        try:
            assert verify(decode(tampered(table, rng))[0], hypotheses, goal)
        except (Rejected, TooLarge):
            refused += 1
    assert refused > rounds / 2


@pytest.mark.parametrize("table", [None, [], "text", [[]], [["tuple"]], [["plain", 1], ["tuple", 0, 0]], {"a": 1}])
def test_what_is_no_table_is_refused(table):
    with pytest.raises(Rejected):
        decode(table)
