"""An imported variable is not the importer's of the same name, and it keeps its own file's declarations."""

import pytest

LIBRARY = """
    let D: integer >= 1
    let width = 3^D
    let big >= 3^D
    some C > 0
    let d > C
    let k <= 10
    let ε > 0
    let M = 1/ε^3
    let m >= 1/ε^3
"""
GROWING = """
    let d: integer >= 1
    setting s:
      target function f(d)
      norm uniform
      size neurons
    cite up in s: deep size upper bound 3^d at error 0.1
    let m > 0
    cite flat in s: deep size upper bound m
"""


def errors(found):
    return [diagnostic.rule for diagnostic in found.diagnostics if diagnostic.severity == "error"]


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        ("show w.D >= 1", []),
        ("show w.width free of D", ["tied-variable"]),
        ("show w.width/D -> 0 as D -> oo", ["tied-variable"]),
        ("show w.big/D -> 0 as D -> oo", ["tied-variable"]),
        ("show w.big/w.D -> 0 as w.D -> oo", ["tied-variable"]),
        ("show w.big free of w.D", ["depends-on"]),
        ("deep size upper bound w.M;shallow size lower bound 1/ε", ["refuted"]),
        ("deep size upper bound w.m;shallow size lower bound 1/ε", ["tied-variable"]),
        ("assume w.d <= 10", ["illustrative-constant"]),
        ("assume w.k >= w.C", ["illustrative-constant"]),
        ("assume w.d >= 10", []),
    ],
)
def test_an_imported_variable(check, lines, rules):
    text = f'import "w.claim";let D: integer >= 1;{lines}'.replace(";", "\n")
    assert errors(check(text, w=LIBRARY)) == rules


@pytest.mark.parametrize("x", ["d", "n"])
@pytest.mark.parametrize(("values", "rules"), [("", ["tied-variable"]), ("with d = {x}", [])])
def test_an_imported_bound_must_be_given_the_moving_variable(check, x, values, rules):
    text = f"""
        import "w.claim"
        let {x}: integer >= 1
        setting t like w.s {values.format(x=x)}:
        claim k in t as {x} -> oo:
          using w.up {values.format(x=x)}
          shallow size lower bound 4^{x} at error 0.1
    """
    assert errors(check(text, w=GROWING)) == rules


def test_with_cannot_make_an_imported_constant_depend_on_the_accuracy(check):
    text = """
        import "w.claim"
        let ε > 0
        claim k in w.s:
          using w.flat with m = 1/ε^3
          shallow size lower bound 1/ε
    """
    assert errors(check(text, w=GROWING)) == ["tied-variable"]


def test_a_cap_on_the_size_in_another_file_is_no_range(check):
    other = """
        let N: integer <= 100
        setting s:
          target class F
          norm uniform
          size neurons
        cite up in s: deep upper bound 4/N
        cite low in s: shallow lower bound 1/sqrt(N)
    """
    found = check('import "other.claim"\nclaim k in other.s:\n  using other.up, other.low', other=other)
    assert [result.verdict for result in found.results] == ["flagged"]
    assert [diagnostic.rule for diagnostic in found.diagnostics] == ["tied-variable"]


@pytest.mark.parametrize(
    "cited",
    [
        "assume r >= 2\ncite up in s: deep upper bound 1/N",
        "cite up in s: deep upper bound 1/N\n  needs r >= 2",
        "cite up in s: deep upper bound 1/N\n  with probability at least 1 - 1/r",
    ],
)
def test_with_gives_no_value_to_a_variable_that_only_qualifies_a_bound(check, cited):
    other = f"let r > 0\nsetting s:\n  target class F\n  norm uniform\n  size neurons\n{cited}"
    text = 'import "o.claim"\nlet r > 3\nshow in o.s: deep upper bound 1/N using o.up with r = {}'
    assert [check(text.format(r), o=other).results[0].accepted for r in ("r", "4")] == [True, False]


def test_an_imported_condition_does_not_seem_to_restrict_a_variable_of_this_file(check):
    text = 'import "o.claim"\nlet d: integer >= 1\nsome g(d)\ncite c: g(d) <= 1\n  needs o.small'
    assert errors(check(text, o='condition small: "d is at most 5"')) == ["ambiguous"]
