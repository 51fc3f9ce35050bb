import json
from pathlib import Path

import pytest

WRONG = "So $2 + 2 = 5$.\n\n"


def test_only_new_findings_are_reported(files, cli):
    files({"a.md": WRONG})
    assert cli("check", "--write-baseline").code == 0
    files({"a.md": "A new first paragraph.\n\n" + WRONG})
    assert cli("check").out.endswith("No errors, apart from 1 finding in the baseline.\n")
    assert cli("check", "--no-baseline").code == 1
    files({"a.md": WRONG + WRONG, "b.md": WRONG})
    assert cli("check", "--format", "json").found == [("a.md", 3, "false-arithmetic"), ("b.md", 1, "false-arithmetic")]


def test_writing_for_one_file_keeps_the_others(files, cli):
    files(dict.fromkeys(["a.md", "b.md", "gone.md"], WRONG))
    cli("check", "--write-baseline")
    files({"a.md": "Mended."})
    Path("gone.md").unlink()
    cli("check", "--write-baseline", "a.md")
    assert list(json.loads(Path(".prover-baseline.json").read_text())["files"]) == ["b.md"]


def test_a_baseline_of_version_1_still_works_and_proves_nothing(files, cli):
    stored = '{"version": 1, "files": {"a.claim": ["refuted e18a2d8b4b275f63"]}}'
    files({"a.claim": "show 2 < 1\n", ".prover-baseline.json": stored})
    output = cli("check", "--format", "json")
    assert (output.code, output.verdicts) == (0, ["refuted"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_and_a_certificate_may_be_saved_again_by_an_editor(encoding, files, cli):
    files({"a.md": WRONG, "b.claim": "show 1 < 2"})
    cli("check", "--write-baseline", "--certificates", "proofs")
    for stored in Path(".prover-baseline.json"), Path("proofs/b.claim.json"):
        stored.write_text(stored.read_text("utf-8"), encoding)
    assert cli("check").code == cli("verify", "--certificates", "proofs", "b.claim").code == 0


def test_a_damaged_baseline_stops_the_run(files, cli):
    files({"a.md": WRONG, ".prover-baseline.json": "<<<<<<< HEAD"})
    output = cli("check")
    assert output.code == 2 and output.err.startswith("prover: .prover-baseline.json: ")
