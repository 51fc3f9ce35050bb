"""What a release wrote or read still opens whole. Each folder here is a project as that release left it."""

import gzip
from pathlib import Path

import pytest

VERDICTS = ["proved"] * 4 + ["conditional", "proved", "refuted", "conditional"]


@pytest.fixture
def stored(files):
    def lay_out(folder):
        for path in Path(__file__).with_name(folder).iterdir():
            if path.suffix == ".gz":
                files({f"proofs/{path.stem}": gzip.decompress(path.read_bytes())})
            else:
                files({path.name: path.read_bytes()})

    return lay_out


def test_settings_and_a_baseline(stored, cli):
    stored("0.1.0")
    output = cli("check", "--format", "json")
    assert (output.code, output.verdicts, output.json["summary"]["in_baseline"]) == (0, VERDICTS, 2)


@pytest.mark.parametrize(
    ("folder", "name", "verdicts"),
    [
        ("0.1.0", "argument.claim", VERDICTS),
        ("certificates-2", "argument.claim", VERDICTS),
        ("certificates-2", "mathematics.claim", ["proved"] * 7),
        ("certificates-2", "relu_sawtooth.claim", ["proved"] * 5),
        ("certificates-2", "relu_square.claim", ["proved"] * 8),
        ("certificates-2", "series.claim", ["proved"]),
        ("certificates-3", "argument.claim", VERDICTS),
        ("certificates-3", "rates.claim", ["conditional"]),
        ("certificates-4", "stages.claim", ["conditional"]),
        ("certificates-4", "copies.claim", ["proved"] * 2),
    ],
)
def test_certificates(folder, name, verdicts, stored, cli):
    stored(folder)
    assert cli("verify", "--certificates", "proofs", "--format", "json", name).verdicts == verdicts


@pytest.mark.parametrize(
    ("folder", "name", "warned"),
    [
        ("0.1.0", "argument.claim", True),
        ("certificates-2", "mathematics.claim", False),
        ("certificates-3", "argument.claim", True),
        ("certificates-4", "stages.claim", True),
        ("certificates-4", "copies.claim", False),
        ("certificates-3", "rates.claim", True),
    ],
)
def test_verify_says_when_it_searched_again(folder, name, warned, stored, cli):
    stored(folder)
    assert ("proved afresh by a search" in cli("verify", "--certificates", "proofs", name).out) == warned


def test_an_edited_line_is_no_reason_to_search_again(stored, files, cli):
    stored("certificates-3")
    files({"rates.claim": Path("rates.claim").read_text("utf-8").replace("Ω(1/ε)", "Ω(1/ε^2)")})
    assert cli("verify", "--certificates", "proofs", "--format", "json", "rates.claim").verdicts == ["unproved"]
