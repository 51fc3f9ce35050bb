import pytest


def mended(text, fix):
    lines = text.split("\n")
    line = lines[fix.span.line - 1]
    lines[fix.span.line - 1] = line[: fix.span.column - 1] + fix.replacement + line[fix.span.end_column - 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        "deep upper bound C N^-β\nshallow lower bound c N^-α",
        "let α, β > 0\nclaim c:\n  deep upper bound N^-β\n  shallow lower bound N^-α",
        "lemma l:\n  let x: real\n  show 2 x >= x",
        "show 2 (0.03) + 0.03 = 0.05",
    ],
)
def test_a_fix_mends_the_line(check, text):
    [error] = check(text).diagnostics
    assert not check(mended(text, error.fixes[0])).diagnostics


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("let x: real\nshow log(x) < x", "`log(x)` is not defined at x = 0 it needs x > 0"),
        ("let d: integer\nshow 4 d < 2^d for d >= 4", "compares 16 with 16 it holds for d >= 5"),
        ("deep upper bound 4/N\nshallow lower bound N^(-1/2)\nshow deep size <= 399 at ε = 0.01", "deep size <= 400"),
        (
            "composition f:\n  stage error 0.03\n  stage error 0.03, lipschitz 2\nshow error of f <= 0.05",
            "0.09: stage 1 gives 0.06 and stage 2 gives 0.03",
        ),
        (
            "setting a:\n  norm uniform\nsetting b:\n  norm L2(μ)\nassume h in a: shallow lower bound 1/N\n"
            "show s in b: shallow lower bound 1/N using h",
            "the other direction would have been sound",
        ),
        (
            "setting a:\n  activation relu\nsetting b:\n  activation tanh\nassume h in a: shallow lower bound 1/N\n"
            "show s in b: shallow lower bound 1/N using h",
            "would not be sound either",
        ),
    ],
)
def test_a_failure_teaches(check, text, words):
    assert words in " ".join(f"{found.message} {found.help}" for found in check(text).diagnostics)


def test_a_theorems_constant_is_never_chosen(check):
    [error] = check("some c > 0\nshow c >= 1").diagnostics
    assert not error.fixes and "holds if" not in error.help


def test_the_root_cause_is_named_down_a_chain(check):
    found = check("show a: 1 > 2\nshow b: 1 > 3 using a\nshow c: 1 > 4 using b")
    assert "because of `a` at line 1" in found.diagnostics[-1].message
    assert found.diagnostics[-1].remarks[0].span.line == 1


def test_an_idle_premise_is_a_warning(check):
    found = check("assume fast: deep upper bound 1/N\nshow 1 < 2 using fast")
    assert found.results[0].verdict == "proved"
    assert [(d.rule, d.severity) for d in found.diagnostics] == [("unused-premise", "warning")]
