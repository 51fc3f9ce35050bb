"""The package works away from its checkout. It is installed alone, and borrows this environment's libraries."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NEW_FILE = "import yarotsky\ndeep upper bound 4 N^-1\nshallow lower bound 1/2 N^(-1/2)\n"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in "prover", "grammar", "claims":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, folder)
    return folder


def wheel(source, scratch):
    run(sys.executable, "-m", "build", "--outdir", scratch, source)
    return next(scratch.glob("*.whl"))


def git_url(source, _scratch):
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-m", "A"],
    ):
        run("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.skipif(os.name == "nt", reason="assumes the POSIX layout of a virtual environment")
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_checks_the_library_and_a_new_file(package, source, tmp_path):
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    install = ["--python", environment / "bin" / "python", "install", "--no-deps", package(source, tmp_path)]
    run(sys.executable, "-m", "pip", *install)
    site = next(environment.glob("lib/*/site-packages"))
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {"prover"}
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    data = {path.relative_to(source) for path in (source / "prover").rglob("*") if path.is_file()}
    assert [path for path in data if not (site / path).exists()] == []

    (tmp_path / "new.claim").write_text(NEW_FILE)
    paths = ["new.claim", site / "prover" / "claims" / "yarotsky.claim"]
    output = run(environment / "bin" / "prover", "check", "--format", "json", *paths, cwd=tmp_path)
    results = json.loads(output)["results"]
    assert (results[0]["file"], results[0]["verdict"]) == ("new.claim", "conditional")
    assert len(results) > 1
    assert {path.name for path in (site / "prover" / "claims").glob("*.claim")} == {
        path.name for path in (source / "claims").glob("*.claim")
    }
