"""What a release wrote or read still opens whole. Each folder here is a project as that release left it."""

import gzip
from pathlib import Path

import pytest

VERDICTS = ["proved"] * 4 + ["conditional", "proved", "refuted", "conditional"]


@pytest.fixture(autouse=True, params=["0.1.0"])
def project(request, files):
    stored = {path.name: path.read_bytes() for path in Path(__file__).with_name(request.param).iterdir()}
    files({"proofs/argument.claim.json": gzip.decompress(stored.pop("argument.claim.json.gz")), **stored})


def test_its_settings_and_baseline(cli):
    output = cli("check", "--format", "json")
    assert (output.code, output.verdicts, output.json["summary"]["in_baseline"]) == (0, VERDICTS, 2)


def test_its_certificates(cli):
    assert cli("verify", "--certificates", "proofs", "--format", "json", "argument.claim").verdicts == VERDICTS
