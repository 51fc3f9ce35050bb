"""Find the sentences that word an advantage of depth."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from prover.notes.depth.passages import LONGEST_ARGUMENT, Passage, passages
from prover.notes.depth.stance import doubts
from prover.notes.glance import mentions_merit_of_depth
from prover.notes.note import Note, Range
from prover.notes.typography import folded
from prover.notes.vocabulary import CLAIMS


@dataclass(frozen=True)
class Claim:
    passage: Passage
    extent: Range  # of the assertion, in the wording of the passage
    concluded: bool  # drawn from what went before, as against merely said
    doubt: str  # why it is not taken for an assertion, if it is not


def find_claims(sentences: Iterable[Passage]) -> Iterator[Claim]:
    for passage, found, concluded in _worded(sentences):
        if found.re is not CLAIMS.hardness or _follows_only_constructions(passage):
            yield Claim(passage, Range(*found.span()), concluded, next(doubts(passage, found, concluded), ""))


def may_hold_claims(note: Note) -> bool:
    """A first look, at the few blocks that speak of depth. It spares most notes from being cut into sentences."""
    blocks = (block for block in note.blocks if mentions_merit_of_depth(folded(note.text[block.start : block.end])))
    return bool(note.macros) or any(_worded(passages(note, blocks, {})))


def _worded(sentences: Iterable[Passage]) -> Iterator[tuple[Passage, re.Match[str], bool]]:
    for passage in sentences:
        if passage.block.kind != "field" and mentions_merit_of_depth(folded(passage.text)):
            concluded = any(map(CLAIMS.conclusion.search, (passage.words, *passage.frame[:1])))
            if found := _assertion(passage, concluded):
                yield passage, found, concluded


def _assertion(passage: Passage, concluded: bool) -> re.Match[str] | None:
    """The surest wordings come first. The vaguer ones count only in a sentence that has force."""
    words = passage.words
    if found := CLAIMS.comparison.search(words) or CLAIMS.announcement.search(words):
        return found
    if passage.block.kind != "text" or CLAIMS.other_rival.search(words):
        return None
    if (concluded or CLAIMS.strength.search(words)) and (found := CLAIMS.implication.search(words)):
        return found
    return CLAIMS.hardness.search(words) if concluded and "^" not in words else None


def _follows_only_constructions(passage: Passage) -> bool:
    earlier = [other for other in islice(passage.predecessors(), LONGEST_ARGUMENT) if " " in other.words]
    reasons = [*earlier[:1], *(other for other in earlier if "SHALLOW" in other.words)]
    return all(CLAIMS.constructive.search(reason.words) for reason in reasons) and bool(reasons)
