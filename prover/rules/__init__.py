"""The manual page of each rule: one Markdown file, whose first paragraph is its summary."""

import os
from functools import cache

FOLDER = os.path.dirname(__file__)


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(name.removesuffix(".md") for name in os.listdir(FOLDER) if name.endswith(".md")))


def page(rule: str) -> str:
    with open(os.path.join(FOLDER, f"{rule}.md"), encoding="utf-8") as file:
        return file.read()


def summary(rule: str) -> str:
    return " ".join(page(rule).split("\n\n")[1].split())


def unknown(rule: str) -> str:
    """What to tell someone who named a rule that does not exist."""
    from difflib import get_close_matches

    guesses = get_close_matches(rule, names(), n=1)
    advice = f"did you mean `{guesses[0]}`?" if guesses else "`prover explain` lists them"
    return f"there is no rule `{rule}`; {advice}"
