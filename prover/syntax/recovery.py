"""What can still be told about a line that could not be read, so that nothing relies on it unawares."""

import re
from difflib import get_close_matches
from pathlib import PurePosixPath

from prover.syntax import spellings
from prover.syntax.errors import Unreadable
from prover.syntax.names import canonical
from prover.syntax.scanner import Scanner
from prover.syntax.statements import Lost

_KEYWORDS = "let|some|assume|cite|conjecture|evidence|condition|show|lemma|claim|setting|composition|import|using"
_START = re.compile(rf"({_KEYWORDS})\b\s*(\w[\w-]*)?(\s+in\s+\S+?\s*:|\s*:)?", re.IGNORECASE)
_BOUND = re.compile(r"\b(deep|shallow|upper|lower|bound)\b", re.IGNORECASE)
_BARE_ACTIVATION = re.compile(r"(?:\w+\s+)?activation\b(?!.*(?:->|[→↦]|\\(?:maps)?to))", re.IGNORECASE)
_MISSPELT = 0.75  # as alike as `shwo` and `show`
_LOOKED_AT = 2_000  # characters


def salvage(source: str) -> Lost:
    source = source[:_LOOKED_AT]
    word = re.split(r"[\s:]", source, maxsplit=1)[0]
    alike = [each for each in (*_KEYWORDS.split("|"), "deep", "shallow") if abs(len(each) - len(word)) < 2]
    for meant in get_close_matches(word.lower(), alike, n=1, cutoff=_MISSPELT):
        source = meant + source[len(word) :]
    start = _START.match(source)
    if not start:
        return Lost("bound" if _BOUND.search(source.partition("#")[0]) else "", None, names_in_text(source))
    keyword, name = spellings.keyword(start[1]), start[2]
    if keyword == "import" and not name:
        name = PurePosixPath(source[start.end() :].strip("\"'“” ")).stem
    if keyword in ("let", "some", "using") or (keyword in ("show", "assume") and not start[3]):
        name = None
    if keyword == "assume" and name and _BOUND.search(source):
        keyword = "cite"  # a named bound is no hypothesis of the lines after it
    return Lost(
        keyword, name, names_in_text(source[start.end(1) :]), canonical(re.split(r"[(=]", source[start.end(1) :])[0])
    )


def is_unknown(lost: Lost, source: str) -> bool:
    """Whether its start does not say what it was meant to be."""
    return not lost.keyword or (lost.keyword == "bound" and not source.lower().startswith(("deep", "shallow")))


def advice(source: str) -> str:
    if _BARE_ACTIVATION.match(source):
        return "give a name, or a formula with its input, as in `activation t -> exp(t) - 1`"
    return ""


def names_in_text(source: str) -> frozenset[str]:
    """The names that a formula would have, whatever else stands between them."""
    scanner = Scanner(source)
    while scanner.skip_space():
        try:
            scanner.tokens()
        except Unreadable:
            scanner.position += 1
    return frozenset(scanner.names)
