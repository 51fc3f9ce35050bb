"""`prover init`, and the hook under the real pre-commit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

CLAIM = "A deep net with $O(k)$ units suffices. See [[Zähl argument]].\n\nSo deep networks beat shallow ones.\n"
LOWER = "Every shallow network needs at least $2^k$ units.\n"


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    return done.returncode, done.stdout


def commit(*paths):
    run("git", "add", "--", *paths)
    return run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-m", "Edit")


@pytest.fixture
def repository(files, cli, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    run("git", "init")
    cli("init")
    assert run("pre-commit", "install")[0] == 0
    assert commit(".")[0] == 0


def test_a_commit_is_refused_when_a_claim_loses_its_premise(repository, files):
    premise = "my notes/Zähl argument.md"
    files({"my notes/深さ.md": CLAIM, premise: LOWER})
    code, said = commit("my notes/深さ.md")
    assert (code, "深さ.md:3:1" in said) == (1, True), "a premise that was not added is no support"
    assert commit(premise)[0] == 0

    files({premise: f"We conjecture this: {LOWER}"})
    assert commit(premise)[0] == 1
    Path(premise).unlink()
    code, said = commit(premise)
    assert (code, "upper bound only, not a separation" in said) == (1, True)
    assert Path("my notes/深さ.md").read_text("utf-8") == CLAIM


def test_a_warning_is_shown_and_the_commit_goes_through(repository, files):
    files({"-x.md": "Deep networks are more efficient than shallow ones.\n"})
    code, said = commit("-x.md")
    assert (code, "warning" in said) == (0, True)


def test_init_writes_the_hook_that_the_project_publishes(files, cli):
    cli("init")
    (ours,) = yaml.safe_load(Path(".pre-commit-config.yaml").read_text())["repos"][0]["hooks"]
    (published,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert {**ours, "language": "python"}.items() <= published.items()
    assert "Add this" not in cli("init").out


def test_init_overwrites_nothing(files, cli):
    before = {"pyproject.toml": "[tool.prover]\nexclude = []\n", ".pre-commit-config.yaml": "repos: []\n"}
    files(before)
    output = cli("init")
    assert (output.code, "id: prover" in output.out) == (0, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == before
