"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_SESSIONS = ["README.md", "docs/separations.md", "docs/commands.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", WITH_SESSIONS)
def test_a_session_prints_what_the_page_shows(page, files, cli):
    """Each `console` block runs on the `claim` block before it, saved as example.claim."""
    for claim, session in zip(blocks(page, "claim"), blocks(page, "console"), strict=True):
        files({"example.claim": claim})
        for command, shown in re.findall(r"^\$ prover (.*)\n((?:[^$].*\n|\n)*?)(?=\$|\Z)", session, re.MULTILINE):
            assert cli(*shlex.split(command)).out == shown


def test_the_api_example(files):
    [example] = blocks("docs/api.md", "python")
    exec(example, names := {})
    assert names["report"].ok


def test_the_settings_example(files, cli):
    [settings] = blocks("docs/configuration.md", "toml")
    files({"prover.toml": settings, "notes/a.md": "So $2 + 2 = 5$."})
    assert cli("check").out.endswith("Found 1 warning.\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
