"""Find the sentences in which the writer asserts an advantage of depth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from prover.notes.depth.passages import Passage
from prover.notes.vocabulary import Vocabulary

CLAIMS = Vocabulary("claims")

_QUOTATION = re.compile(r"""“[^”]*(?:”|$)|^[^“]*”|«[^»]*»|''|"|‘[^’]*’|(?<!\w)'[^']{20,}'(?!\w)|enquote""")


@dataclass(frozen=True)
class Claim:
    passage: Passage
    concluded: bool  # drawn from what went before, as against merely said
    doubt: str  # why it is not taken for an assertion, if it is not


def may_claim(lowered: str) -> bool:
    """A quick look that spares most notes from being read."""
    return any(word in lowered for word in CLAIMS.table["triggers"]) and bool(CLAIMS.neural.search(lowered))


def find_claims(passages: list[Passage]) -> Iterator[Claim]:
    for passage in passages:
        if passage.block.kind == "field" or not CLAIMS.about_depth.search(passage.text.lower()):
            continue
        words = passage.words
        concluded = bool(CLAIMS.conclusion.search(words)) or any(map(CLAIMS.conclusion.search, passage.frame[:1]))
        found = CLAIMS.comparison.search(words) or CLAIMS.announcement.search(words)
        if not found and passage.block.kind == "text" and (concluded or CLAIMS.strength.search(words)):
            found = CLAIMS.implication.search(words)
        if found:
            yield Claim(passage, concluded, next(_doubts(passage, found), ""))


def _doubts(passage: Passage, claim: re.Match[str]) -> Iterator[str]:
    words = CLAIMS.concession.sub(lambda clause: " " * len(clause[0]), passage.words[: claim.start()])
    starts = [0, *(start.end() for start in CLAIMS.clause_start.finditer(words))]
    # What comes before "hence" is a reason, and its doubts and negations are not those of the conclusion.
    clause = passage.words[max(starts[-1], len(words) - len(words.lstrip())) : claim.end()].lstrip()
    rest = passage.words[claim.end() :]
    if re.search(r"\?\W*$", passage.words):
        yield "it is a question"
    if CLAIMS.negation.search(clause.partition(" curse")[0]) or CLAIMS.unsettled.search(rest):
        yield "it is denied or left open"
    if CLAIMS.hedge.search(words + passage.words[claim.start() :]):
        yield "it is hedged"
    if CLAIMS.hearsay.search(passage.words) or _is_quoted(passage, claim):
        yield "it is quoted or reported"
    if CLAIMS.fallacy.search(passage.words) or _is_refuted_nearby(passage):
        yield "the note calls it a mistake"
    if any(map(CLAIMS.unasserted_frame.search, passage.frame)) or CLAIMS.void_status.fullmatch(passage.note.status):
        yield "it stands where nothing is asserted"
    if CLAIMS.one_construction.search(passage.words, claim.start()):
        yield "it compares particular constructions"
    if not CLAIMS.strength.search(passage.words):
        if any(CLAIMS.experiment.search(near.words) for near in (passage, *passage.earlier_in_block())):
            yield "it reports an experiment"
        if CLAIMS.other_merit.search(clause + rest):
            yield "it is not about size"
    elif CLAIMS.experiment.search(clause):
        yield "it reports an experiment"


def _is_quoted(passage: Passage, claim: re.Match[str]) -> bool:
    earlier = passage.note.text[max(passage.block.start, passage.start - 1000) : passage.start]
    opened = earlier.count("“") > earlier.count("”") or earlier.count("``") > earlier.count("''")
    straight = (earlier + passage.words[: claim.start() + 1]).replace('\\"', "").count('"') % 2
    marks = _QUOTATION.finditer(passage.words)
    around = any(mark.start() <= claim.start() and claim.end() <= mark.end() for mark in marks)
    return opened or bool(straight) or around or passage.text.count("``") > passage.words[: claim.start()].count("''")


def _is_refuted_nearby(passage: Passage) -> bool:
    before, after = passage.before, passage.after
    if after and CLAIMS.looks_back.search(after.words) and CLAIMS.fallacy.search(after.words):
        return True
    announced = [*passage.earlier_in_block(2), *([before] if before and before.words.endswith(":") else [])]
    return any(CLAIMS.announces_fallacy.search(earlier.words) for earlier in announced)
