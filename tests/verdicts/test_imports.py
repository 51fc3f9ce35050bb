import pytest

from prover.check.checker import check_program

OTHER = """
    let β > 0
    let d: integer >= 3
    setting s:
      target class F(d)
      norm uniform
      size neurons
    assume fast in s: deep upper bound N^-β
    cite hard in s: shallow size lower bound 2^d at error 1/10
    cite wide in s: shallow size lower bound Ω(2^d) at error 1/2 as d -> oo
    cite bare: shallow lower bound 1/N
    composition f:
      stage error 0.001
    show small: error of f <= 0.001
    show wrong: β > 1
    lemma between:
      let 0 < x < β - 5
      show β > 5
"""
SETUP = """
import "other.claim"
let n: integer >= 3
let γ > 0
let y: real
composition f:
  stage error 1
setting two like other.s:
  target class other.F(2)
setting five like other.s:
  target class other.F(5)
setting growing like other.s:
  target class other.F(n)
"""
CLAIM = "claim c in growing as n -> oo:\n  deep size upper bound n at error 0\n  using other.wide with "
AT_LEAST = "shallow size lower bound {} at error 0.1 using other.hard with d = {}"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("show a in other.s: deep upper bound 2 N^-other.β using other.fast", "conditional"),
        ("show a in other.s: deep upper bound N^-γ using other.fast with β = γ", "conditional"),
        ("show a in other.s: deep upper bound N^-y using other.fast with β = y", "missing-premise"),
        ("show a in other.s: deep upper bound N^-100 using other.fast with β = 100", "missing-premise"),
        ("show a in five: " + AT_LEAST.format(32, 5), "conditional"),
        ("show a in five: " + AT_LEAST.format(64, 6), "setting-mismatch"),
        ("show a in two: " + AT_LEAST.format(4, 2), "missing-premise"),
        (CLAIM + "d = n", "conditional"),
        (CLAIM + "d = n, β = n", "conditional"),
        (CLAIM + "d = 2 n", "upper-bound-only"),
        ("show shallow lower bound 1/N using other.bare", "setting-mismatch"),
        ("show error of other.f <= 0.01 using other.small", "conditional"),
        ("show error of f <= 0.001 using other.small", "refuted"),
        ("show other.β > 1 using other.wrong", "missing-premise"),
        ("show other.β > 5 using other.between", "missing-premise"),
    ],
)
def test_an_imported_result(program, text, outcome):
    found = check_program(program(SETUP + text, other=OTHER), figures=False)
    errors = [diagnostic.rule for diagnostic in found.diagnostics if diagnostic.severity == "error"]
    assert [*errors, found.results[-1].verdict][0] == outcome


@pytest.mark.parametrize(("tie", "errors"), [("", []), ("cite r: w >= 2^d", ["tied-variable"])])
def test_a_limit_follows_the_citations_above_an_imported_bound(check, tie, errors):
    other = f"""
        let d: integer >= 1
        let w >= 1
        {tie}
        setting s:
          target function f(d)
          norm uniform
          size neurons
        cite up in s: deep size upper bound w at error 0.1
        cite low in s: shallow size lower bound d at error 0.1
        """
    text = """
        import "other.claim"
        let d: integer >= 1
        setting t like other.s with d = d:
        claim g in t as d -> oo:
          using other.up, other.low with d = d
        """
    assert [found.rule for found in check(text, other=other).diagnostics if found.severity == "error"] == errors
