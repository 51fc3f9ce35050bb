"""The error of a composition is Σ δ_j Π_(k>j) K_k, and its sizes and depths add."""

from contextlib import nullcontext

import pytest
from stated import fields, last_node, term

from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel.polys import ONE, ZERO, lift
from prover.kernel.values import value
from prover.meaning.sentences import Meaning
from prover.meaning.statements import Malformed
from prover.networks import compositions
from prover.syntax.printer import text


def composition(*lines):
    return last_node("\n  ".join(["composition f:", *lines]))


def stages(*lines):
    return composition(*lines).stages


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        (["stage error p"], "p"),
        (["stage error p, lipschitz 9", "stage error q, lipschitz 2", "stage error c, lipschitz 3"], "6 p + 3 q + c"),
        (["3 stages error p, lipschitz 2"], "7 p"),
        (["stage error q", "n stages error p, lipschitz 3"], "q 3^n + p (3^n - 1)/2"),
        (["n stages error p, lipschitz 1", "stage error q, lipschitz c"], "n p c + q"),
        (["stage error q", "3 stages error p, lipschitz c"], "q c^3 + p (1 + c + c^2)"),
        (["1 stages error p"], "p"),
    ],
)
def test_the_total_error(lines, error):
    assert value(compositions.total_error(stages(*lines))) == value(term(error))


@pytest.mark.parametrize("lines", [["stage error p", "stage error q"], ["2 stages error p"], ["stage size 3"]])
def test_a_constant_that_counts_must_be_stated(lines):
    with pytest.raises(Malformed):
        compositions.total_error(stages(*lines))


def test_a_constant_that_may_be_zero_is_not_said_to_have_a_power_zero():
    node = last_node("composition f:\n  n stages error p, lipschitz c")
    _, bounds = compositions.formula_of(node, "error", Meaning()).parts
    assert [part.op for part in bounds.parts] == ["nonnegative"] * 2


@pytest.mark.parametrize(
    ("setting", "middle", "size"),
    [
        ("", 0, 12),
        ("size neurons", 1, 17),
        ("size parameters; activation relu", 0, 24),
        ("size parameters; activation relu, tanh; weights <= 1", 1, 34),
        ("size parameters; activation relu; skips yes", 1, 68),
        ("size parameters; activation sigmoid", 0, None),
        ("size parameters; activation relu or tanh", 0, None),
        ("size neurons; activation relu; weights <= 10", 0, None),
        ("weights <= 10", 0, None),
    ],
)
def test_joining_stages_pays_its_cost_or_is_refused(setting, middle, size):
    inner = ["stage error p, lipschitz 1, size 5, depth 2"] * middle
    joined = stages("stage error p, size 5, depth 2", *inner, "stage error p, lipschitz 1, size 7, depth 2")
    with nullcontext() if size else pytest.raises(Malformed):
        assert value(compositions.size_bound(joined, fields(setting))[0].term) == lift(size or 0)


def test_the_theorem_that_the_kernel_proves():
    goal, j = compositions.propagation_theorem(), compositions.STAGE
    drift, error, constant = (lambda i, name=name: fn.call(name, lift(i)) for name in ("drift", "δ", "K"))
    step = fm.compare(drift(j.poly), "<=", constant(j.poly) * drift(j.poly - 1) + error(j.poly))
    each = fm.forall(j, fm.implies(fm.compare(j.poly, ">=", ONE), fm.both(fm.nonnegative(constant(j.poly)), step)))
    assert goal.hypotheses == (fm.zero(drift(0)), each) and goal.statement.op == "forall"
    after_two = fm.instance(goal.statement.body, {compositions.COUNT: lift(2)})
    assert after_two.parts == (fm.nonnegative(lift(2)), fm.compare(drift(2), "<=", error(1) * constant(2) + error(2)))
    assert compositions.propagated(ZERO, ZERO) == ZERO


def test_what_having_stages_says_of_their_constants():
    facts = compositions.standing_facts(
        stages("n stages error p, lipschitz q, size m, depth k", "stage error ε, size N")
    )
    assert set(map(text, facts.links)) == {"p >= 0", "q >= 0", "floor(n) = n", "m >= 0", "k >= 0"}


def test_a_positive_number_of_units_needs_no_saying():
    assert list(map(text, compositions.standing_facts(stages("stage error ε, size 1, depth -1")).links)) == ["-1 >= 0"]


def test_the_error_is_bounded_at_the_accuracies_and_sizes_that_make_sense():
    bound = compositions.error_bound(composition("stage error p"))
    assert (list(map(text, bound.links)), bound.range) == (["0 <= error of f", "error of f <= p"], ())
    bound = compositions.error_bound(composition("N stages error ε - p, lipschitz 1/ε"))
    assert set(map(text, bound.range)) == {"ε > 0", "N >= 1", "ε - p >= 0", "1/ε >= 0", "floor(N) = N"}
    assert list(map(text, compositions.error_bound(composition("stage error 1/N")).range)) == ["N >= 1", "1/N >= 0"]


def test_sizes_and_depths_add():
    lines = "stage error ε, size 1/ε, depth 2", "n stages error ε, lipschitz 1, size m, depth k"
    bound, own = compositions.size_bound(stages(*lines), fields("norm L2(μ); size neurons; deep depth 2"))
    where = "ε > 0 and ε >= 0 and 1/ε >= 1 and n >= 1"
    assert text(bound) == f"deep size upper bound 1/ε + n m for {where} at error ε + ε n"
    assert own == fields("norm uniform; size neurons; deep depth 2 + n k")


def test_a_depth_is_known_only_if_every_stage_has_one():
    bound, own = compositions.size_bound(
        stages("stage error p, size 1, depth 2", "stage error p, lipschitz 1, size 1"), {}
    )
    assert (own, bound.limit) == (fields("deep depth any"), None)
    assert compositions.size_bound(stages("stage error ε, size 1, depth 1/ε"), {})[0].limit.to == "0+"


@pytest.mark.parametrize("line", ["stage error p, size 1/ε", "stage error 1/N, size 3", "stage error p"])
def test_these_stages_give_no_bound_on_the_size(line):
    with pytest.raises(Malformed):
        compositions.size_bound(stages(line), {})
