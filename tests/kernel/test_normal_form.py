"""What the normal form works out, what it leaves alone, and what it can see of a quantity at a glance."""

import gc
import math
import weakref

import pytest
from flint import fmpq

from prover.kernel import functions as fn
from prover.kernel.calculus import derivative
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.polys import MAX_BITS, MAX_DEPTH, ONE, ZERO, atom, from_factors, lift, monomial

x, y, z = map(fn.variable, "xyz")
j, n = fn.variable("j", integer=True), fn.variable("n", integer=True)
X, Y, Z, J, N = (v.poly for v in (x, y, z, j, n))
TWO, HALF = lift(2), fmpq(1, 2)

EQUAL = {
    "exp(log π) = π": lambda: (fn.exp(fn.log(fn.PI)), fn.PI),
    "log 12 = 2 log 2 + log 3": lambda: (fn.log(lift(12)), fn.log(TWO) * 2 + fn.log(lift(3))),
    "√2 √2 = 2": lambda: (fn.power(TWO, HALF) * fn.power(TWO, HALF), TWO),
    "2^(3/2) = 2 √2": lambda: (fn.power(TWO, HALF * 3), fn.power(TWO, HALF) * 2),
    "2^(-1/2) = √2/2": lambda: (fn.power(TWO, -HALF), fn.power(TWO, HALF) / 2),
    "2^x = exp(x log 2)": lambda: (fn.power(TWO, X), fn.exp(X * fn.log(TWO))),
    "x^0 = 1": lambda: (fn.power(X, 0), ONE),
    "x^100 is a monomial": lambda: (fn.power(X, 100), X**100),
    "(x + 1)^3": lambda: (fn.power(X + 1, 3), X * X * X + X * X * 3 + X * 3 + 1),
    "x^-1 = 1/x": lambda: (fn.power(X, -1), fn.inverse(X)),
    "(-2)^n for a huge even n": lambda: (fn.power(-TWO, 10**9), fn.power(TWO, 10**9)),
    "(-2)^n for a huge odd n": lambda: (fn.power(-TWO, 10**9 + 1), -fn.power(TWO, 10**9 + 1)),
    "floor(n + x) = n + floor(x)": lambda: (fn.floor(N + X), N + fn.floor(X)),
    "ceil(n - 5/2) = n - 2": lambda: (fn.ceil(N - HALF * 5), N - 2),
    "max(x, x + 1) = x + 1": lambda: (fn.maximum(X, X + 1), X + 1),
    "max(x, x - 1) = x": lambda: (fn.maximum(X, X - 1), X),
    "min(y, y + x^2) = y": lambda: (fn.minimum(Y, Y + X * X), Y),
    "min(k, k + 1) = k": lambda: ([fn.minimum(lift(k), lift(k + 1)) for k in range(9)], list(map(lift, range(9)))),
    "|-x/2| = |x/2|": lambda: (fn.absolute(-X / 2), fn.absolute(X / 2)),
    "|-x^2| = x^2": lambda: (fn.absolute(-X * X), X * X),
    "|x^2/2| = x^2/2": lambda: (fn.absolute(X * X / 2), X * X / 2),
    "0! = 1": lambda: (fn.factorial(ZERO), ONE),
    "binomial(0, 0) = 1": lambda: (fn.binomial(ZERO, ZERO), ONE),
    "1 + ... + 100": lambda: (fn.over_range("sum", J, ONE, lift(100), J), lift(5050)),
    "a short product": lambda: (fn.over_range("product", J, lift(20), lift(21), X + J), (X + 20) * (X + 21)),
    "f(x) at x = 2": lambda: (fn.substitute(fn.call("f", X), {x: TWO}), fn.call("f", TWO)),
    "a held term has its slope": lambda: (derivative(fn.hold(X * X), x)[0], X * 2),
    "x 0 = 0": lambda: (X * 0, ZERO),
    "(x + y)(x - y)": lambda: ((X + Y) * (X - Y), X * X - Y * Y),
    "2 - x": lambda: (2 - X, -X + 2),
    "exp(x) exp(-x) = 1": lambda: (fn.exp(X) * fn.exp(-X), ONE),
}
LEFT_ALONE = {
    "a long power": lambda: fn.power(X + 1, 60),
    "a power with many terms": lambda: fn.power(X + Y + Z, 10),
    "a power with one long coefficient": lambda: fn.power(X * 2 ** (MAX_BITS // 2) + 1, 3),
    "a long sum with a parameter": lambda: fn.over_range("sum", J, ONE, lift(100), X * J),
    "a very long sum": lambda: fn.over_range("sum", J, lift(-2000), lift(2000), J),
    "a sum from a variable": lambda: fn.over_range("sum", J, N, lift(3), J),
}


@pytest.mark.parametrize("name", EQUAL)
def test_these_have_one_normal_form(name):
    left, right = EQUAL[name]()
    assert left == right


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_these_stay_one_atom(name):
    assert LEFT_ALONE[name]().atom


def test_what_differs_in_any_way_is_not_equal():
    atoms = [atom("variable", name="v"), atom("variable", name="w"), atom("variable", name="v", integer=True)]
    atoms += [atom("floor", X), atom("ceil", X), atom("floor", Y)]
    roots = [from_factors([(fn.PI.atom, fmpq(*ratio))]) for ratio in ((1, 2), (1, 3), (2, 3), (2, 1), (-1, 1), (-2, 1))]
    polys = [a.poly for a in atoms] + roots + [X, X * 2, -X, -X * 2, X / 2, X * X]
    assert [[p == q for q in polys] for p in polys] == [[p is q for q in polys] for p in polys]
    assert len({a.key for a in atoms}) == len(atoms) and len(set(map(hash, polys))) == len(polys)
    assert ONE != 1


def test_what_is_evidently_an_integer():
    integers = [fn.exp(fn.log(N)), fn.absolute(N), fn.minimum(N, J), fn.maximum(N, J), fn.ceil(X), fn.binomial(N, J)]
    others = [fn.exp(fn.log(X)), fn.exp(fn.floor(N / 2 + J / 2)), fn.absolute(X), fn.minimum(N, X), fn.inverse(N)]
    assert all(map(fn.evidently_integer, integers)) and not any(map(fn.evidently_integer, others))


def test_what_is_evidently_positive_or_nonnegative():
    positive = [fn.exp(X), fn.PI, fn.log(TWO), X * X + fn.exp(X), fn.inverse(fn.PI), fn.PI**3 / 2]
    nonnegative = [ZERO, X * X, X**4 * fn.exp(Y), X * X + Y * Y]
    neither = [X, X**3, X * X * Y, -X * X, X * X - 1, fn.log(X), atom("log", lift(HALF)).poly, atom("log", ONE).poly]
    neither += [atom("floor", TWO).poly, fn.call("f", TWO)]
    for polys, signs in (positive, (True, True)), (nonnegative, (False, True)), (neither, (False, False)):
        assert {(p.evidently_positive(), p.evidently_nonnegative()) for p in polys} == {signs}


def test_only_the_logarithm_of_a_number_above_one_is_undone():
    for inner in atom("log", lift(-2)), atom("log", ZERO), fn.call("f", TWO).atom, atom("exp", TWO), fn.PI.atom:
        assert (atom("exp", inner.poly).poly ** 2).value is None
    assert (atom("floor", fn.log(TWO)).poly ** 2).value is None


@pytest.mark.parametrize("op", ["sum", "product"])
def test_a_range_binds_its_index_in_its_body_alone(op):
    a, b, c, i = (fn.variable(f"{op} {name}", integer=True) for name in "abci")
    assert atom(op, i.poly, a.poly, b.poly, c.poly * i.poly).free == {a, b, c}
    assert i in atom(op, i.poly, ONE, i.poly, ONE).free
    assert fn.call(op, a.poly, b.poly * c.poly).free == {a, b, c}


def test_nested_sums_that_differ_in_their_indices_are_equal():
    def nested(outer, inner):
        return fn.over_range("sum", outer, ONE, N, fn.over_range("sum", inner, ONE, N, outer + inner * 2) + outer)

    a, b = (fn.variable(name, integer=True).poly for name in "ab")
    assert nested(a, b) == nested(b, a)


def test_one_bad_exponent_spoils_a_monomial():
    for factors in ((x, 0),), ((x, 1), (y, -1)), ((fn.PI.atom, 1), (y, HALF)):
        with pytest.raises(Rejected):
            monomial(factors)


def test_functions_may_nest_up_to_the_limit():
    p = X
    for _ in range(MAX_DEPTH - 1):
        p = fn.call("nested", p + Y)
    with pytest.raises(TooLarge):
        fn.call("nested", p + Y)


def test_a_product_of_long_sums_is_refused():
    long = sum(fn.variable(f"v{i}").poly for i in range(500))
    assert len((long * (X + Y)).terms) == 1000
    with pytest.raises(TooLarge):
        long * long


def test_a_huge_power_of_a_prime_is_not_written_out():
    assert fn.power(TWO, 1000).value == 2**1000 and fn.exp(fn.log(TWO) * -1000).value == fmpq(1, 2**1000)
    assert fn.power(TWO, MAX_BITS * 3 // 4).value is None
    assert fn.factorial(lift(30)).value == math.factorial(30)


def test_the_logarithm_of_a_huge_integer_is_that_of_its_factors():
    assert fn.log(lift(6**10_000 * 7)) == fn.log(lift(6)) * 10_000 + fn.log(lift(7))


@pytest.mark.parametrize("inner", ["fixed", "growing"])
def test_sums_inside_one_another_are_limited_together(inner, monkeypatch):
    def nested(side):
        body = atom("sum", N, lift(3), J + 3 if inner == "growing" else lift(side + 3), J).poly
        return fn.over_range("sum", J, lift(5), lift(side + 5), fn.exp(body) + 1)

    monkeypatch.setattr(fn, "MAX_NESTED_UNROLLED", 100)
    assert not nested(10).free
    with pytest.raises(TooLarge):
        nested(11)


def test_a_sum_that_stays_closed_counts_as_one_term(monkeypatch):
    monkeypatch.setattr(fn, "MAX_NESTED_UNROLLED", 10)
    for body in lift(7), J, atom("sum", N, ZERO, lift(fn.MAX_UNROLLED), J).poly:
        assert fn.over_range("sum", J, ZERO, lift(10), body)
        with pytest.raises(TooLarge):
            fn.over_range("sum", J, ZERO, lift(11), body)


def test_an_atom_that_nothing_uses_is_freed():
    passing = weakref.ref(fn.variable("passing"))
    gc.collect()
    assert passing() is None
