import re
import subprocess
import sys
from pathlib import Path

import pytest

CLAIMS = """\
let x > 1
show square: x^2 > x
claim gap:
  deep upper bound 4 N^-1
  shallow lower bound 1/2 N^(-1/2)
"""
NOTE = "# Growth\n\n```claim\nlet y > 0\nshow exp(y) > y\n```\n"
VERIFY = ("verify", "--certificates", "proofs", "--format", "json")


@pytest.fixture(autouse=True)
def certified(files, cli):
    files({"sub/a.claim": CLAIMS, "b.md": NOTE, "plain.md": "Nothing to prove."})
    assert cli("check").code == 0  # a stored result must not stand in for a certificate
    assert cli("check", "--certificates", "proofs").code == 0


def test_verify_agrees_with_check_and_does_not_search(cli, imported):
    output = cli(*VERIFY)
    assert (output.code, output.verdicts) == (0, ["proved", "proved", "conditional"])
    assert not {"sympy", "numpy"} & imported(*VERIFY, "--jobs", "0")


def test_a_comment_does_not_change_a_condition_on_the_names_of_a_lemma(files, cli):
    text = 'condition even: "n is even"\nlet n = 3\nlemma t:\n  let n = 6\n  cite c: even\n  show even using c\n'
    files({"c.claim": text})
    assert cli("check", "--certificates", "proofs", "c.claim").code == 0
    files({"c.claim": f"# A remark.\n{text}"})
    assert cli(*VERIFY, "c.claim").verdicts == ["conditional"]


def test_a_certificate_is_no_proof_of_a_changed_statement(files, cli):
    files({"sub/a.claim": CLAIMS.replace("x > 1", "x > 0"), "prover.toml": 'severity.certificate = "off"'})
    output = cli(*VERIFY, "sub")
    assert (output.code, output.found) == (1, [("sub/a.claim", line, "certificate") for line in (2, 3)])


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-20],
        lambda text: text.replace('"version":1', '"version":2'),
        lambda text: text.partition('"certificates":')[0] + '"certificates":null}',
        lambda text: text.partition('"certificates":')[0] + '"certificates":[7]}',
        lambda text: text.partition('"certificates":')[0] + '"certificates":' + "[" * 100_000,
    ],
)
def test_a_damaged_file_proves_nothing(damage, cli):
    stored = Path("proofs/sub/a.claim.json")
    stored.write_text(damage(stored.read_text("utf-8")), "utf-8")
    output = cli(*VERIFY, "sub")
    assert output.code == 1 and {rule for _, _, rule in output.found} == {"certificate"}
    assert not {"proved", "conditional"} & set(output.verdicts)


def test_a_missing_file_is_named(cli):
    Path("proofs/b.md.json").unlink()
    output = cli(*VERIFY, "b.md")
    assert output.code == 1 and "proofs/b.md.json" in output.out
    assert cli("verify", "--certificates", "nowhere").err == "prover: nowhere: no such folder\n"


def test_proof(files, cli):
    output = cli("proof", "square", "sub/a.claim")
    assert output.code == 0 and output.out.startswith("square [proved]") and output.out.count("\n") > 1
    files({"c.claim": "show wrong: 2 < 1"})
    assert cli("proof", "wrong", "c.claim").code == 1


def test_verify_gives_each_line_its_meaning_and_takes_none_from_the_certificate(files, cli):
    files({"a.claim": "let x > 1\nshow x^2 > x\nshow x > 2"})
    meanings = [result["meaning"] for result in cli("check", "--certificates", "p", "--format", "json").json["results"]]
    files({"p/a.claim.json": Path("p/a.claim.json").read_text("utf-8").replace("Suppose", "Forget")})
    verified = cli("verify", "--certificates", "p", "--format", "json", "--meanings").json["results"]
    assert [result["meaning"] for result in verified] == meanings and all(meanings)


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
def test_verify_loads_no_search_and_no_wording_in_any_format(format, files, cli):
    files({"a.claim": "let x > 1\nshow x^2 > x\nshow x > 2"})
    cli("check", "--certificates", "p")
    command = ["-X", "importtime", "-m", "prover", "verify", "--certificates", "p", "--jobs", "0", "--format", format]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    layers = set(re.findall(r"\| +prover\.(\w+)", done.stderr))
    assert "verdicts" in layers and not layers & {"search", "check", "explain"}


@pytest.mark.parametrize("evidence", ["7", '"rows"', "null"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_damaged_table_costs_its_own_line_in_any_encoding(evidence, encoding, files, cli):
    files({"a.claim": "show 1 < 2\nshow 3 < 4"})
    cli("check", "--certificates", "p", "--jobs", "0", "a.claim")
    text = Path("p/a.claim.json").read_text("utf-8").replace('"evidence":', f'"evidence":{evidence},"was":', 1)
    files({"p/a.claim.json": text.encode(encoding)})
    output = cli("verify", "--certificates", "p", "--jobs", "0", "--format", "json", "a.claim")
    assert output.verdicts == ["unproved", "proved"]


CITED = "some C > 0\ncite b: C <= 1\ncite c: C <= 1\n"
LEMMA = "lemma {0}_used:\n  show C <= 1 using {0}\n  show C <= 2\n"


@pytest.mark.parametrize(
    "text",
    [
        LEMMA.format("c") + "show C <= 2",
        "show C <= 2\nshow C <= 1 using c\nshow C <= 2",
        LEMMA.format("c") + LEMMA.format("b").replace("C <= 1 using", "C <= 3/2 using"),
    ],
)
def test_lines_that_say_the_same_keep_their_own_verdicts(text, files, cli):
    files({"same.claim": CITED + text})
    checked, verified = (
        cli(command, "--certificates", "proofs", "--format", "json", "same.claim") for command in ("check", "verify")
    )
    said = [[(each["verdict"], each["rests_on"]) for each in output.json["results"]] for output in (checked, verified)]
    assert said[0] == said[1] and checked.code == verified.code


def test_a_counterexample_does_not_outlast_a_line_that_moves_above_it(files, cli):
    files({"moved.claim": CITED + "show C <= 2\nshow C <= 1 using c"})
    assert cli("check", "--certificates", "proofs", "--format", "json", "moved.claim").verdicts[0] == "refuted"
    files({"moved.claim": CITED + "show C <= 1 using c\nshow C <= 2"})
    verified = cli("verify", "--certificates", "proofs", "--format", "json", "moved.claim")
    assert verified.verdicts == ["conditional", "unproved"]
