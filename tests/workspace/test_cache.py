import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from prover.workspace import cache, scheduling

CLAIM = "Deep networks need only $O(n)$ neurons, so they are exponentially more efficient than shallow ones."
SETTING = "setting s:\n  target class F\n  norm uniform\n  size neurons\n"
CONTENTS = {
    "base.claim": [
        f"{SETTING}{kind} hard in s: shallow lower bound N^(-1/2)" for kind in ("assume", "conjecture", "?")
    ],
    "middle.claim": [
        'import "base.claim"\nsetting s like base.s:\nshow hard in s: shallow lower bound N^(-2/3) using base.hard',
        "show 1 < 2",
    ],
    "top.claim": [
        f'import "{name}.claim"\nclaim gap in {name}.s:\n  deep upper bound N^-1\n  using {name}.hard'
        for name in ("base", "middle")
    ],
    "note.md": [f"{CLAIM} See [[bound]].\n", f"{CLAIM} See [the bound](bound.md).\n", "So $2 + 2 = 5$.\n"],
    "bound.md": ["Every shallow network needs at least $2^n$ neurons for this target.\n", "Nothing yet.\n"],
    "sub/bound.md": ["Any shallow network requires $\\Omega(2^n)$ neurons.\n", b"\xff"],
    "prover.toml": ["", 'severity.upper-bound-only = "warning"', 'exclude = ["sub"]'],
}


@pytest.fixture
def checked(cli, monkeypatch):
    """Run the command, and give the names of the files that were really checked."""
    perform, names = scheduling.perform, []

    def spy(tasks, *others):
        names.extend(Path(task.path).name for task in tasks)
        return perform(tasks, *others)

    def run(*arguments):
        names.clear()
        assert cli("check", *arguments).code in (0, 1)
        return sorted(names)

    monkeypatch.setattr(scheduling, "perform", spy)
    return run


@pytest.mark.parametrize("seed", range(3))
def test_cached_and_uncached_runs_agree_after_random_changes(seed, files, cli):
    choose = random.Random(seed).choice
    files({name: versions[0] for name, versions in CONTENTS.items()})
    outputs = set()
    for _ in range(30):
        name, change = choose(list(CONTENTS)), choose(["edit", "edit", "edit", "delete", "rename"])
        if change == "edit" or not os.path.exists(name):
            files({name: choose(CONTENTS[name])})
        elif change == "delete":
            os.remove(name)
        else:
            os.replace(name, choose([other for other in CONTENTS if Path(other).suffix == Path(name).suffix]))
        output = cli("check", "--verbose")
        assert output == cli("check", "--verbose", "--no-cache")
        outputs.add(output.out)
    assert len(outputs) > 10


def test_only_what_depends_on_a_change_is_checked_again(files, checked):
    files({name: CONTENTS[name][0] for name in ("base.claim", "top.claim", "bound.md")})
    assert checked() == ["base.claim", "bound.md", "top.claim"]
    assert checked() == []
    files({"base.claim": CONTENTS["base.claim"][1]})
    assert checked() == ["base.claim", "top.claim"]
    assert checked("--no-cache") == ["base.claim", "bound.md", "top.claim"]


def test_another_version_of_the_checker_starts_afresh(files, checked, monkeypatch):
    files({"a.md": "Fine."})
    checked()
    monkeypatch.setattr(cache, "_checker_version", lambda: b"another")
    assert checked() == ["a.md"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"refuted", b"flagged"), lambda _: b""]
)
def test_a_damaged_cache_is_ignored(damage, files, cli, cache_folder):
    files({"a.claim": "show 2 < 1"})
    expected = cli("check", "--format", "json")
    [stored] = cache_folder.glob("*/*")
    stored.write_bytes(damage(stored.read_bytes()))
    assert cli("check", "--format", "json") == expected


def test_a_cache_that_cannot_be_written_is_no_obstacle(files, cli, cache_folder):
    files({"a.md": "Fine."})
    cache_folder.write_text("a file where the folder should be")
    assert (cli("check").code, cli("check").err) == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_parallel_runs_leave_one_private_file(files, checked, cache_folder):
    files({f"{number}.md": "Fine." for number in range(20)})
    runs = [subprocess.Popen([sys.executable, "-m", "prover", "check"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    [stored] = cache_folder.glob("*/*")
    assert stored.parent.stat().st_mode & 0o077 == 0
    assert checked() == []


def test_nothing_heavy_is_imported_without_need(files, imported):
    heavy = {"sympy", "numpy", "networkx", "flint", "lark", "subprocess"}
    files({"a.md": "Deep learning is fun.", "b.claim": "show 1 < 2"})
    assert not heavy & imported("check", "a.md")
    assert "subprocess" in imported("check", "b.claim")
    assert not heavy & imported("check", "b.claim")
