"""Enclosures at the edges: ends that are zero, infinite or outside a domain."""

import itertools
import math
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from reference import Unclear, Undefined, poly_value

from prover.kernel import functions as fn
from prover.kernel.calculus import derivative
from prover.kernel.formulas import formula
from prover.kernel.intervals import ABOVE, BELOW, Enclosure, between, mean_value_bound
from prover.kernel.polys import atom, lift

x, y = fn.variable("x"), fn.variable("y")
X, Y = x.poly, y.poly
GRID = [Fraction(v) for v in (-9, -2, -0.5, 0, 0.5, 2, 9)]
RANGES = [(low, high) for low, high in itertools.combinations_with_replacement(GRID, 2) if low != 9 and high != -9]
UNARY = [fn.exp(X), fn.log(X), fn.inverse(X), fn.absolute(X), fn.floor(X), fn.ceil(X), fn.hold(X), X**2, X**3, -X]
UNARY += [atom("power", X, lift(n)).poly for n in (-1, 4, 5)] + [fn.power(X, fmpq(1, 2)), fn.exp(-fn.log(X) / 2)]
BINARY = [X + Y, X * Y, fn.minimum(X, Y), fn.maximum(X, Y), fn.power(X, Y)]


def interval(ends):
    """An end at 9 or -9 stands for no bound."""
    return between(*(None if abs(end) == 9 else fmpq(*end.as_integer_ratio()) for end in ends))


def value(p, point):
    with suppress(Undefined, Unclear):
        return float(poly_value(p, point))
    return None


@pytest.mark.parametrize("p", UNARY + BINARY, ids=repr)
def test_every_value_is_inside_and_no_value_is_promised_outside_the_domain(p):
    values = {(a, b): value(p, {"x": a, "y": b}) for a, b in itertools.product(GRID, GRID if y in p.free else [0])}
    for xs, ys in itertools.product(RANGES, RANGES if y in p.free else [(0, 0)]):
        low, high = Enclosure({x: interval(xs), y: interval(ys)}).of(p)
        inside = [v for (a, b), v in values.items() if xs[0] <= a <= xs[1] and ys[0] <= b <= ys[1]]
        if None in inside:
            assert low <= 0 and high == ABOVE, (xs, ys)
        assert all(float(low) - 1e-9 <= v <= float(high) + 1e-9 for v in inside if v is not None), (xs, ys)
        if (
            len(inside) == 1
            and None not in inside
            and 9 not in map(abs, (*xs, *ys))
            and (xs[0] > 0 or "power" not in repr(p))
        ):
            assert high - low < 1e-9, (xs, ys)


def test_a_negative_power_of_a_constant_keeps_its_ends_in_order():
    with ctx.workprec(4):
        low, high = Enclosure({}).of(fn.power(fn.log(lift(2)), -3))
    assert low < math.log(2) ** -3 < high


def test_numbers_too_large_to_write_out():
    low, high = Enclosure({}).of(fn.log(fn.factorial(lift(10**6))))
    assert abs(float(low) - math.lgamma(10**6 + 1)) < 1e-3 and 0 <= high - low < 1e-3
    assert Enclosure({}).of(fn.factorial(lift(-3))) == (BELOW, ABOVE)
    assert Enclosure({}).of(fn.exp(lift(10**500)))[0] > 10**100
    assert Enclosure({}).of(fn.exp(lift(-(10**500))))[1] < 1e-100


@pytest.mark.parametrize(
    ("ends", "confirmed"),
    [((1, 2), {"positive", "nonzero"}), ((-2, -1), {"nonzero"}), ((0, 1), set()), ((-1, 0), set())],
)
def test_what_an_enclosure_confirms(ends, confirmed):
    bounds = Enclosure({x: between(*ends)})
    assert {op for op in ("positive", "nonzero", "zero", "integer") if bounds.confirms(formula(op, X))} == confirmed


def by_mean_value(p, *ends):
    return mean_value_bound(p, {x: derivative(p, x)}, {x: between(*ends)})


def test_the_mean_value_form_is_sharp_on_a_small_box():
    assert arb("-0.2503") < by_mean_value(X * X - X, fmpq(49, 100), fmpq(51, 100)) <= -0.25


def test_the_mean_value_form_needs_a_finite_box_and_smoothness_on_it():
    assert by_mean_value(X, 0, None) == by_mean_value(-X, None, 0) == BELOW
    jumps_at_zero = fn.exp(fn.log(X))
    slopes = {x: (lift(1), derivative(jumps_at_zero, x)[1])}
    assert mean_value_bound(jumps_at_zero, slopes, {x: between(-1, 5)}) == BELOW


@pytest.mark.parametrize(
    ("p", "xs", "ys", "expected"),
    [
        (X * Y, (1, None), (2, 3), (2, math.inf)),
        (X * Y, (2, 3), (1, None), (2, math.inf)),
        (X * Y, (0, None), (0, 0), (0, 0)),
        (X * Y, (0, 0), (0, None), (0, 0)),
        (X * Y, (None, -1), (-1, -1), (1, math.inf)),
        (X * Y, (-1, -1), (None, -1), (1, math.inf)),
        (fn.inverse(X), (2, None), (0, 0), (0, 0.5)),
        (fn.power(X, Y), (0, 4), (fmpq(1, 2), 1), (0, 4)),
        (fn.power(X, Y), (0, None), (1, 2), (0, math.inf)),
        (fn.power(X, Y), (0, 1), (-1, 1), (-math.inf, math.inf)),
        (fn.power(X, Y), (-1, 1), (1, 2), (-math.inf, math.inf)),
        (atom("power", X, lift(1)).poly, (-2, 1), (0, 0), (-2, 1)),
        (atom("power", X, lift(0)).poly, (2, 3), (0, 0), (1, 1)),
        (atom("factorial", lift(0)).poly, (0, 0), (0, 0), (1, 1)),
        (fn.factorial(lift(-1)), (0, 0), (0, 0), (-math.inf, math.inf)),
        (X**3, (None, 2), (0, 0), (-math.inf, 8)),
    ],
)
def test_these_enclosures_are_the_range_itself(p, xs, ys, expected):
    assert tuple(map(float, Enclosure({x: between(*xs), y: between(*ys)}).of(p))) == pytest.approx(expected)


def test_one_open_end_is_enough_to_stop_the_mean_value_form():
    for open_side in (0, None), (None, 0):
        box = {x: between(1, 2), y: between(*open_side)}
        assert mean_value_bound(X, {v: derivative(X, v) for v in box}, box) == BELOW
