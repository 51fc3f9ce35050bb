from fractions import Fraction

import pytest

from prover.kernel.terms import number
from prover.syntax.errors import Unreadable
from prover.syntax.expressions import parse_chain, parse_expression

TREES = {
    "a - b + c": "add(a, neg(b), c)",
    "a b/c * d": "mul(div(mul(a, b), c), d)",
    "a/b/c": "div(div(a, b), c)",
    "-x^2": "neg(pow(x, 2))",
    "a^b^c": "pow(a, pow(b, c))",
    "2^-x^2": "pow(2, neg(pow(x, 2)))",
    "N^-β c": "mul(pow(N, neg(β)), c)",
    "a -b": "add(a, neg(b))",
    "1/2 N": "mul(div(1, 2), N)",
    "x/x": "div(x, x)",
    "0 log(x)": "mul(0, log(x))",
    "K (x + 1)^2": "mul(K, pow(add(x, 1), 2))",
    "log(N)^2": "pow(log(N), 2)",
    "log N^2": "log(pow(N, 2))",
    "log log n": "log(log(n))",
    "n^2/2": "div(pow(n, 2), 2)",
    "x^3/6": "div(pow(x, 3), 6)",
    "N^3 / 2": "div(pow(N, 3), 2)",
    "2^n/n": "div(pow(2, n), n)",
    "3 2^n": "mul(3, pow(2, n))",
    "2e": "mul(2, e)",
    "max(0,5)": "max(0, 5)",
    "sum(K^j for j = 0..n - 1)": "sum(j, 0, add(n, neg(1)), pow(K, j))",
    "||x| - |y||": "abs(add(abs(x), neg(abs(y))))",
    r"\sum_{j=1}^n 2 j + 1": "add(sum(j, 1, n, mul(2, j)), 1)",
}

SPELLINGS = [
    ("C_D N^-β", "C_D * N**(-beta)", r"$C_{D} N^{-\beta}$", "C_D·N^{−β}", "𝐶_𝐷 𝑁^-𝛽", "C_D\u00a0N^–β", "C_D N⁻ᵝ"),
    ("ε", "eps", "epsilon", r"\varepsilon", r"\epsilon", "ϵ"),
    ("c_1", "c₁", "c_{1}"),
    ("ε_0", "eps_0", r"\varepsilon_{0}", "ε₀"),
    ("C_deep", r"C_{\text{deep}}", r"C_\mathrm{deep}"),
    ("(1/2) N", r"\tfrac12 N", r"\frac{1}{2}N", r"\frac1{2} N", "½N"),
    ("(a/b) c", r"\frac ab c", r"\frac abc"),
    ("log2(n)", "log₂(n)", r"\log_2 n", r"\log_{2}\left(n\right)", "log_2(n)"),
    ("log(n)/log(10)", "log10(n)", r"\log_{10} n"),
    ("log(n)^2", r"\log^2 n", "log²(n)", r"\ln^{2}(n)", "LOG(n)^2"),
    ("sqrt(x)", "√x", r"\sqrt{x}", r"\sqrt x", "√(x)"),
    ("x^(1/3)", r"\sqrt[3]{x}", "x¹ᐟ³"),
    ("ceil(x) + floor(y)", "⌈x⌉ + ⌊y⌋", r"\left\lceil x \right\rceil + \lfloor y \rfloor"),
    ("factorial(n)^2", "n!^2", "(n!)²"),
    ("binomial(n, k)", r"\binom{n}{k}", r"\binom nk"),
    ("2 pi d", "2πd", r"2\pi d", "2 × π × d"),
    ("α β", "αβ", r"\alpha\beta"),
    ("max(a, b)", r"\max\{a, b\}", r"\operatorname{max}(a,b)"),
]

AMBIGUOUS = {
    "1/2N": ("(1/2) N", "1/(2 N)"),
    "a/b c": ("(a/b) c", "a/(b c)"),
    "x/2 y": ("(x/2) y", "x/(2 y)"),
    "1/2(x + 1)": ("(1/2) (x + 1)", "1/(2 (x + 1))"),
    "0,5": ("0.5", "0, 5"),
    "1,000": ("1000", "1.000"),
    "max(x, 0,5)": ("0.5", "0, 5"),
    "max(0,5, x)": ("0.5", "0, 5"),
    "10 000": ("10000", "10 * 000"),
    "10\u202f000": ("10000", "10 * 000"),
    "1 1/2": ("1 * 1/2", "(1 + 1/2)"),
    r"2\frac12": (r"2 * \frac12", r"(2 + \frac12)"),
    "N^-1/2": ("N^(-1/2)", "N^-1 / 2"),
    "N^-r/d": ("N^(-r/d)", "N^-r / d"),
    "N^3/2": ("N^(3/2)", "N^3 / 2"),
    "n^1/(2 k)": ("n^(1/(2 k))", "n^1 / (2 k)"),
    "2^n/3": ("2^(n/3)", "2^n / 3"),
    "e^2x": ("e^2 x", "e^(2 x)"),
    r"N^-2\beta": (r"N^-2 \beta", r"N^(-2 \beta)"),
    "log 2 x": ("log(2) x", "log(2 x)"),
    "log x/2": ("log(x)/2", "log(x/2)"),
    "√x^2": ("sqrt(x^2)", "sqrt(x)^2"),
    "3!=6": ("3! =", "3 !="),
}


def fault(source):
    with pytest.raises(Unreadable) as caught:
        parse_chain(source)
    return caught.value


@pytest.mark.parametrize(("source", "tree"), TREES.items())
def test_precedence_and_nothing_simplified(source, tree):
    assert repr(parse_expression(source)) == tree


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_agree(spellings):
    assert len({parse_expression(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(("source", "value"), [("0.1", "1/10"), ("1e-3", "1/1000"), (".5", "1/2"), ("2.5E2", "250")])
def test_numbers_are_exact(source, value):
    assert parse_expression(source) is number(Fraction(value))


@pytest.mark.parametrize(("source", "spellings"), AMBIGUOUS.items())
def test_ambiguous_forms_show_both_spellings(source, spellings):
    error = fault(source)
    assert (error.rule, error.spellings) == ("ambiguous", spellings)
    assert all(spelling in error.message for spelling in spellings)
    parse_chain(source[: error.start] + spellings[0] + source[error.end :])


@pytest.mark.parametrize(
    "source",
    ["", "1 +", "(1]", "⌈x⌋", "(1, 2)", "(1, 2)^2", "log(1, 2)", "min(1)", "1.2.3", "n!!", r"\foo", "a_{n+1}", "x ? y"],
)
def test_malformed(source):
    assert fault(source).rule == "syntax"


@pytest.mark.parametrize(
    "source", ["(" * 100_000 + "1", "2^" * 500 + "2", "-" * 500 + "1", "1" * 5000, "1e999999999", "x" + "/y" * 500]
)
def test_limits(source):
    assert fault(source).rule == "too-large"


def test_a_long_sum_is_flat():
    assert len(parse_expression(" + ".join(["x y"] * 5000)).args) == 5000


def test_a_chain_locates_its_operands():
    source = r"1 + 1 = 2 \approx 2.01"
    chain = parse_chain(source)
    assert chain.ops == ("=", "≈")
    assert [source[operand.start : operand.end] for operand in chain.operands] == ["1 + 1", "2", "2.01"]
