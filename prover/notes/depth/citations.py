"""Recognise cited works, and whether they hold a lower bound for shallow networks."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from prover.notes.depth.passages import Passage
from prover.notes.depth.wording import plain
from prover.notes.vocabulary import Vocabulary

CITATIONS = Vocabulary("citations")

_SOURCE = re.compile(r'^\s*source\s+"([^"(]+)\(\d{4}\),?\s*([^",]*)[^"]*"', re.MULTILINE | re.IGNORECASE)
_SHALLOW_LOWER = re.compile(
    r"^\s*cite\b.*:\s*shallow \w* ?lower bound(?!.*# separates nothing)", re.MULTILINE | re.IGNORECASE
)
_SHORTEST_NAME = 4  # "Lin" alone is as likely short for linear
_ARXIV = re.compile(r"\b\d{4}\.\d{4,5}\b")
_KEYS = re.compile(
    r"\\\w*cite\w*\*?(?:\[[^\]]*\]){0,2}\{([^{}]*)\}|(?<!\w)@([\w:-]+)|\[\^([\w-]+)\]|\[([\w+, -]{1,30})\](?![(\]])"
)
_ENTRY = re.compile(r"[-*+ ]*(?:\\bibitem(?:\[[^\]]*\])?\{([^{}]*)\}|\[\^?([\w+-]+)\]|(\d+)\.\s)")
_BIB_ENTRY = re.compile(r"@\w+\s*\{\s*([^,\s]+),([^@]*)")
_CITES = re.compile(
    r"\\\w*cite|\[@|(?<![\w.])@\w+\d|\[\^|(?<![\w^_])\[(?!0)\d+(?:[,–-] ?\d+)*(?:, [^\]]{1,40})?\](?!\^)"
    r"|\[[A-Z][A-Za-z+]*\d\d\w?\]|https?://|arXiv|doi:|\bet al\b"
    r"|\b[A-Z][a-z]+,? \(?(?:19|20)\d\d\b(?!-)|\b[A-Z][a-z]+ ['’]\d\d\b"
)


@dataclass(frozen=True)
class Paper:
    marks: tuple[str, ...]  # its arXiv id and its title, either of which names it
    authors: tuple[str, ...]
    separates: bool

    def is_named_in(self, words: str) -> bool:
        """Any author's surname may stand for a separation. To be held against a note, it must be the first author's."""
        authors = self.authors if self.separates else self.authors[:1]
        names = [rf"{name}\W{{1,3}}et al" if len(name) < _SHORTEST_NAME else name for name in authors]
        return any(re.search(rf"\b{name}\b", words) for name in names) or any(mark in words for mark in self.marks)


@cache
def library() -> list[Paper]:
    from importlib.resources import files

    papers = []
    for file in sorted(files("prover.claims").iterdir(), key=str):
        text = file.read_text(encoding="utf-8") if file.name.endswith(".claim") else ""
        if source := _SOURCE.search(text):
            authors = re.findall(r"\w[\w ]*\w", re.sub(r"\band\b|\bet al\b", ",", _fold(source[1])))
            title = _fold(source[2])
            marks = (*_ARXIV.findall(source[0]), *([title] if title.count(" ") > 2 else []))
            papers.append(Paper(marks, tuple(authors), bool(_SHALLOW_LOWER.search(text))))
    return papers


def _fold(text: str) -> str:
    """Lower-case words, with those of links and keys such as `EldanShamir16` set apart."""
    return plain(re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[a-z])|(?<=\])(?=\()", " ", text)).lower()


def separates(text: str) -> bool:
    """Whether the text names a work with a shallow lower bound."""
    words = _fold(text)
    return bool(CITATIONS.separating.search(words)) or any(p.separates and p.is_named_in(words) for p in library())


def cites_unknown_work(text: str, references: Mapping[str, str]) -> bool:
    """Whether the text cites a work of which we know nothing."""
    if not _CITES.search(text):
        return False
    cited = [f"{key} {references.get(key, '')}" for key in keys(text)]
    return not all(map(_is_known, cited)) if len(cited) > 1 else not _is_known(" ".join((text, *cited)))


def _is_known(text: str) -> bool:
    words = _fold(text)
    return bool(CITATIONS.constructive.search(words)) or any(paper.is_named_in(words) for paper in library())


def keys(text: str) -> list[str]:
    return [key.strip() for groups in _KEYS.findall(text) for key in "".join(groups).split(",")]


def reference_list(passages: Iterable[Passage]) -> dict[str, str]:
    """The footnotes and numbered references of a note, by key."""
    texts = (p.note.text[p.block.start : p.block.end] for p in passages if p.start == p.block.start)
    return {"".join(entry.groups("")): text for text in texts if (entry := _ENTRY.match(text))}


def bibliography(text: str) -> dict[str, str]:
    return dict(_BIB_ENTRY.findall(text))
