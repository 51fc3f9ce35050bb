import math

import pytest
import sympy

from prover.kernel.polys import lift
from prover.search.display import poly_term
from prover.search.symbolic import to_sympy
from prover.theory.taylor import series
from prover.theory.taylor.activations import read_activation

t = sympy.Symbol("t")
MEANINGS = {
    "exp": sympy.exp(t),
    "sigmoid": 1 / (1 + sympy.exp(-t)),
    "softplus": sympy.log(1 + sympy.exp(t)),
    "silu": t / (1 + sympy.exp(-t)),
    "gelu": t * (1 + sympy.erf(t / sympy.sqrt(2))) / 2,
    "gaussian": sympy.exp(-(t**2)),
    "arctan": sympy.atan(t),
    **{name: getattr(sympy, name)(t) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "erf")},
    "t -> sin(sin(t) + t^2) exp(cos(t))": sympy.sin(sympy.sin(t) + t**2) * sympy.exp(sympy.cos(t)),
    "t -> (2 + arctan(t))^(1/3)": (2 + sympy.atan(t)) ** sympy.Rational(1, 3),
}


@pytest.fixture
def activation(setting):
    return lambda stated: read_activation(setting("monomial x", stated).get("activation"))


@pytest.mark.parametrize("stated", MEANINGS)
def test_the_coefficients_are_those_of_sympy(stated, activation):
    derivative = MEANINGS[stated]
    for degree in range(6):
        ours = to_sympy(poly_term(activation(stated).coefficient(degree)))
        assert float(ours) == pytest.approx(float(derivative.subs(t, 0)) / math.factorial(degree), abs=1e-12)
        derivative = derivative.diff(t)


@pytest.mark.parametrize(
    "formula",
    [
        "exp(1 - 3 t) + t^5",
        "t^2 2^t",
        "t/(2 - 3 t)^3",
        "t log(2 + t)",
        "sin(2 t) - t^3 cos(t/2)",
        "cosh(t) + 1/(1 - t)",
    ],
)
def test_the_formula_for_every_order_agrees_with_the_derivatives(formula, activation):
    (function,) = activation(f"t -> {formula}").functions
    early = series.early_orders(function.poly)
    for first in range(early, early + 4):
        for m in range(3):
            assert series.late_derivative(function.poly, first, lift(m)) == function.derivative(first + 4 * m)
