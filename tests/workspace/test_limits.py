"""Input past a limit is refused by the limit and not by the clock, and the rest is still checked."""

import os

import pytest

DOUBLINGS = "let x > 0\nlet a0 = x\n" + "".join(f"let a{n + 1} = a{n} + a{n}\n" for n in range(200))
EXCESSES = {
    "brackets": f"show {'(' * 100_000}1{')' * 100_000} > 0",
    "digits": f"show {'9' * 100_000} > 0",
    "exponent": "show 1e999999999 > 0",
    "doublings": f"{DOUBLINGS}show a200 > 0",
}
GIANTS = {
    "tower": "show 9^9^9^9^9 > 0",
    "factorial": "show factorial(10^12) > 0",
    "expansion": "let a, b, c, d > 1\nshow (a + b + c + d)^100000 > a",
    "sum": "show sum(j^j for j = 1..10^12) > 0",
}


def checked(claims, files, cli):
    files({"a.claim": f"show 1 < 2\n{claims}\n", "b.claim": "show 1 < 2"})
    output = cli("check", "--format", "json", "--timeout", "20")
    assert output.verdicts[0] == output.verdicts[-1] == "proved"
    assert "did not return" not in output.out and "was killed" not in output.out
    return output


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excess_is_too_large(name, files, cli):
    assert "too-large" in {rule for _, _, rule in checked(EXCESSES[name], files, cli).found}


@pytest.mark.parametrize("name", GIANTS)
def test_a_giant_number_is_never_computed(name, files, cli):
    assert checked(GIANTS[name], files, cli).verdicts[1] in ("proved", "unproved", "flagged")


def test_imports_and_macros_that_loop(files, cli):
    files({"a.claim": 'import "b.claim"', "b.claim": 'import "a.claim"'})
    files({"c.tex": "\\def\\x{\\x\\x}\\input{c}\n$\\x = 1$ and $2 + 2 = 5$."})
    output = cli("check", "--format", "json")
    assert output.code == 1
    assert {file for file, _, _ in output.found} == {"a.claim", "b.claim", "c.tex"}


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_file_is_one_module_whichever_links_lead_to_it(files, cli):
    files({"a.claim": 'import "d/a.claim" as p\nimport "e/a.claim" as q', "b.claim": "show 1 < 2"})
    os.symlink(".", "d")
    os.symlink(".", "e")
    output = cli("check", "--format", "json")
    assert (output.verdicts, {rule for _, _, rule in output.found}) == (["proved"], {"circular"})
