"""Spellings that depend on the rest of the file, and those of sets, connectives and limits."""

import pytest

from prover.meaning.model import polynomial_input
from prover.meaning.resolve import resolve
from prover.syntax.formulas import Clause
from prover.syntax.latex import latex
from prover.syntax.parser import parse
from prover.syntax.printer import text
from prover.syntax.restate import restate

DECLARED = "let x, y, z, g_k: real\nlet n, k: integer\nlet a(i), f(t): real\nlet u, v: vector(n)\n"


def program(lines):
    return resolve(parse(DECLARED + lines.replace(";", "\n")))


def meaning(lines):
    read = program(lines)
    assert not read.diagnostics, read.diagnostics
    return read.nodes[-1].formula


@pytest.mark.parametrize(
    "spellings",
    [
        (
            "x > 0 for 0 <= x < 1",
            "x > 0 for x in [0,1)",
            "x > 0 for x ∈ [0, 1)",
            r"x > 0 \text{ for } x \in \left[0, 1\right)",
        ),
        ("x <= 0 or x >= 0", "x ≤ 0 ∨ x ≥ 0", r"x \le 0 \lor x \ge 0", r"x \le 0 \text{ or } x \ge 0"),
        ("x > 0 and y > 0 or z > 0", "(x > 0 ∧ y > 0) or z > 0"),
        ("if x > 1 then y > 1", "if x > 1, then y > 1", "y > 1 if x > 1", "x > 1 => y > 1", r"x > 1 \implies y > 1"),
        ("x > y for all x > 1", "for all x > 1: x > y", "∀ x > 1: x > y", r"x > y, \quad \forall x > 1"),
        ("a(i) > 0 for i = 1..n", "a_i > 0 for all i in [n]", r"a_i > 0 for i \in \{1, 2, \dots, n\}"),
        ("0 <= x and x <= 1", "0 <= x, x <= 1"),
        ("x < y and z > 0", "x < y, z > 0"),
        ("1/(x z^2) = g_k", r"\frac{1}{xz^2} = {g}_{k}"),
        ("(x^2)/n = x^2 y", r"x^2/n = x^2y \quad"),
        ("max(x - z, 0) > 0", "(x - z)_+ > 0", "(x - z)₊ > 0", "[x - z]_{+} > 0"),
        ("max(f(x), 0) > 0", "f(x)_+ > 0"),
        ("relu(x) = gamma(x)", r"\operatorname{ReLU}(x) = \Gamma(x)", "ReLU(x) = Γ(x)"),
        ("integral(t^2 + 1 for t = 0..oo) > 0", r"\int_0^\infty t^2 + 1 \, dt > 0", "∫_0^∞ t² + 1 dt > 0"),
        ("sup(t x for t = 0..1) > 0", r"\sup_{t \in [0,1]} t x > 0", r"\sup_{0 \le t \le 1} t x > 0"),
        ("max(a(i + 1) for i = 1..n) > 0", r"\max_{1 \le i \le n} a_{i+1} > 0"),
        ("derivative(x^3, x) > 0", r"\frac{d}{dx} x^3 > 0", "d/dx x^3 > 0"),
        ("dot(u, v) > 0", "⟨u, v⟩ > 0", r"u^\top v > 0", "u^T v > 0", "u · v > 0", "sum(u(i) v(i) for i = 1..n) > 0"),
        ("norm(u) > norm(v, oo)", r"\|u\|_2 > \lVert v \rVert_\infty", "||u|| > ‖v‖_∞"),
        ("x -> 1 as x -> 1-", r"x \to 1 \text{ as } x \to 1^-", "x → 1 as x → 1⁻"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_spellings_agree(spellings):
    assert len({text(meaning(f"show {spelling}")) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("lines", "printed"),
    [
        ("let gamma > 0;show gamma(x + 1)^2 > 0", "γ (x + 1)^2 > 0"),
        ("let norm, sup > 0;show norm (x + 1) > sup (y + 1)", "norm (x + 1) > sup (y + 1)"),
        ("let tanh(t) = t;show tanh(x) > 0", "x > 0"),
        ("let relu(t) = t;show (x)_+ > 0", "max(x, 0) > 0"),
        (r"let xz > 0;show \frac{1}{xz} > 0", "1/xz > 0"),
        (r"let d > 0;show \frac{d}{x d} y > 0", "(d/(x d)) y > 0"),
        (r"let p, i > 0;show \frac{pi}{2} > 0", "pi/2 > 0"),
        ("let T > 0;show (2 u - 3 v)^T u > 0", "sum((2 u(i) - 3 v(i)) u(i) for i = 1..n) > 0"),
        ("show a_k > 0 for a_k > 1", "a(k) > 0 for a(k) > 1"),
        ("let a_1 > 0;show a_1 > a_2", "a_1 > a(2)"),
        ("let w = x^2;show derivative(w, x) > 0", "derivative(x^2, x) > 0"),
        ("assume x > 0;assume f(x) < y for all x", "f(x) < y for all x > 0"),
        ("assume x > 0;show f(x) < y for all x", "f(x) < y for all x"),
        ("assume x < y for x > 0", "x < y for x > 0"),
    ],
)
def test_what_the_file_declares_wins(lines, printed):
    assert text(meaning(lines)) == printed


@pytest.mark.parametrize(
    ("lines", "bound"),
    [
        ("assume a(k) < a(n) for 0 <= k < n", ["k"]),
        ("assume a(k) < a(n) for k < n", ["k"]),
        ("assume f(x) < 1 for all y <= x", ["x"]),
        ("assume f(x) < f(y) for all x, y in [0, 1]", ["x", "y"]),
        ("show x < y for all |x| < 1", ["x"]),
    ],
)
def test_which_variables_a_range_binds(lines, bound):
    assert [text(x) for x in meaning(lines).links[0].variables] == bound


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ("show x > 0, y > 0 or z > 0", "ambiguous"),
        ("show k > 0 for k in ℕ", "ambiguous"),
        ("show m > 0 for all m >= 1", "unknown-name"),
        ("some C > 0;show C > 0 for all C", "ambiguous"),
        ("some C_x > 0;assume f(x) < C_x for all x", "ambiguous"),
        ("assume y = x^2;show derivative(y, x) = 0", "ambiguous"),
        ("deep upper bound gamma(1 + 1/N)", "ambiguous"),
        ("show derivative(n^2, n) > 0", "syntax"),
        ("show x + oo > 0", "syntax"),
        ("show product(j for j = 1..oo) > 0", "syntax"),
        ("show sup(t for t in (0, 1)) = 1", "syntax"),
        (r"show \sup_{x \in [0, 1]} x - x^2 > 0", "ambiguous"),
        ("assume x > 0 for w > 0", "unknown-name"),
        (r"show x^\top > 0", "unknown-name"),
        ("show u > 0", "syntax"),
        ("show |u| |v| > 0", "syntax"),
        ("show u v^T > 0", "syntax"),
        ("show norm(u + 1) > 0", "syntax"),
        ("show norm(x) > 0", "syntax"),
        ("let w: vector(k);show dot(u, w) > 0", "syntax"),
        ("let r(0) = 0;let r(j + 1) = r(j + 1) + 1", "syntax"),
        ("let r(0) = 0;let r(j + 2) = r(j)", "syntax"),
        ("let r(0) = 0;let r(2) = 1", "syntax"),
        ("let r(0, t) = t;let r(j + 1, t) = r(j, 1/t)", "syntax"),
        ("let r(0) = 0;show r(0) = 0", "unknown-name"),
        ("let r(0) = 0;let r(j): real", "duplicate-name"),
    ],
)
def test_refused(lines, rule):
    assert [found.rule for found in program(lines).diagnostics] == [rule]


@pytest.mark.parametrize(
    "line",
    [
        "show x > 0 and (y > 0 or z > 0) for k in ℤ",
        "show if x > 0 or y > 0 then z > 0",
        "show x > 0 iff y > 0",
        "show x > y for all x, y",
        "show x > y for all x in ℝ, y > 0",
        "show k > 0 for all integer k > 0",
        "show f(x) -> 0 as x -> y + 1-",
        "show f(x) -> -oo as x -> 0",
    ],
)
def test_a_formula_reads_back(line):
    stated = parse(DECLARED + line).statements[-1].content
    assert restate(stated) == line
    if "iff" not in line and "integer" not in line:
        assert parse(f"{DECLARED}show {latex(stated.formula)}").statements[-1].content == stated


def test_a_sort_is_only_that_of_the_names_listed():
    symbols = program("let m: integer >= 1/δ").symbols
    assert symbols["m"].integer and not symbols["δ"].integer


def test_a_recursive_definition_keeps_its_equations():
    symbol = program("let r(0, t) = t;let r(j + 1, t) = x r(j, t)").symbols["r"]
    assert all(isinstance(fact, Clause) for fact in symbol.facts)
    assert list(map(text, symbol.facts)) == ["r(0, t, x) = t", "r(j + 1, t, x) = x r(j, t, x)"]


@pytest.mark.parametrize(
    ("target", "printed"),
    [
        ("x -> T(x)", "x -> 2 relu(x)"),
        ("(s, t) -> s t", "(s, t) -> s t"),
        ("T(T(t))", "t -> 2 relu(2 relu(t))"),
        ("T", "t -> 2 relu(t)"),
        ("g(n)", "g(n)"),
    ],
)
def test_a_target_that_is_written_out(target, printed):
    lines = f"let T(t) = 2 relu(t);setting s:;  target function {target}"
    lines += ";show in s: deep size upper bound 1 by network T(t)"
    *_, setting, show = parse(lines.replace(";", "\n")).statements
    assert restate(setting.body[0].content) == f"target function {target}"
    assert restate(show.content).endswith("by network T(t)")
    node = program(lines).nodes[-1]
    assert text(node.setting.fields["target"]) == f"function {printed}"
    assert node.hint == "network" and node.network.args[1].args == (polynomial_input("t"),)
