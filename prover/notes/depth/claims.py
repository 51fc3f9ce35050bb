"""Find the sentences in which the writer asserts an advantage of depth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from prover.notes.depth.passages import Passage
from prover.notes.glance import mentions_merit_of_depth
from prover.notes.note import Range
from prover.notes.vocabulary import Vocabulary

CLAIMS = Vocabulary("claims")

_LONGEST_ARGUMENT = 30  # sentences
_HIGHLIGHT = re.compile(r"\[!|\*\*")  # a callout or a labelled box, which only looks like a quotation
_QUOTATION = re.compile(r"""“[^”]*(?:”|$)|^[^“]*”|«[^»]*»|''|"|‘[^’]*’|(?<!\w)'[^']{20,}'(?!\w)|enquote""")


@dataclass(frozen=True)
class Claim:
    passage: Passage
    extent: Range  # of the assertion, in the wording of the passage
    concluded: bool  # drawn from what went before, as against merely said
    doubt: str  # why it is not taken for an assertion, if it is not


def find_claims(passages: list[Passage]) -> Iterator[Claim]:
    for passage in passages:
        if passage.block.kind == "field" or not mentions_merit_of_depth(passage.text.lower()):
            continue
        words = passage.words
        concluded = bool(CLAIMS.conclusion.search(words)) or any(map(CLAIMS.conclusion.search, passage.frame[:1]))
        if found := _assertion(passage, concluded):
            yield Claim(passage, Range(*found.span()), concluded, next(_doubts(passage, found, concluded), ""))


def _assertion(passage: Passage, concluded: bool) -> re.Match[str] | None:
    """The surest wordings come first. The vaguer ones count only in a sentence that has force."""
    words = passage.words
    if found := CLAIMS.comparison.search(words) or CLAIMS.announcement.search(words):
        return found
    if passage.block.kind != "text" or CLAIMS.other_rival.search(words):
        return None
    if (concluded or CLAIMS.strength.search(words)) and (found := CLAIMS.implication.search(words)):
        return found
    if concluded and "^" not in words and (found := CLAIMS.hardness.search(words)):
        return found if _follows_only_constructions(passage) else None
    return CLAIMS.contrast.search(words) if concluded and not CLAIMS.parity.search(words) else None


def _follows_only_constructions(passage: Passage) -> bool:
    earlier = [other for other in islice(passage.predecessors(), _LONGEST_ARGUMENT) if " " in other.words]
    reasons = [*earlier[:1], *(other for other in earlier if "SHALLOW" in other.words)]
    return all(CLAIMS.constructive.search(reason.words) for reason in reasons) and bool(reasons)


def _doubts(passage: Passage, claim: re.Match[str], concluded: bool) -> Iterator[str]:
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
    that = CLAIMS.that_clause.search(words)
    unvouched = that and not CLAIMS.vouching.search(words[: that.end()] + " ")
    if unvouched or CLAIMS.hearsay.search(passage.words) or _is_quoted(passage, claim):
        yield "it is quoted or reported"
    if CLAIMS.fallacy.search(passage.words) or _is_refuted_nearby(passage):
        yield "the note calls it a mistake"
    if any(map(CLAIMS.unasserted_frame.search, passage.frame)) or CLAIMS.void_status.fullmatch(passage.note.status):
        yield "it stands where nothing is asserted"
    if CLAIMS.one_construction.search(passage.words, claim.start()) or _names_one_network(passage):
        yield "it compares particular constructions"
    if not CLAIMS.strength.search(passage.words):
        nearby = [passage, *passage.earlier_in_block()]
        nearby += [passage.after] if passage.after and passage.after.block is passage.block and not concluded else []
        if any(CLAIMS.experiment.search(near.words) for near in nearby):
            yield "it reports an experiment"
        if CLAIMS.other_merit.search(clause + rest):
            yield "it is not about size"
    elif CLAIMS.experiment.search(clause):
        yield "it reports an experiment"


def _names_one_network(passage: Passage) -> bool:
    """It speaks of "the shallow network", and the note has one of a definite size for that to mean."""
    earlier = (other.words for other in islice(passage.predecessors(), _LONGEST_ARGUMENT))
    shallow = " ".join(words for words in earlier if "SHALLOW" in words)
    return "THE SHALLOW" in passage.words and bool(shallow) and not re.search(r"\^|BIGO", shallow)


def _is_in_block_quotation(passage: Passage) -> bool:
    text, start = passage.note.text, passage.block.start
    return ">" in text[text.rfind("\n", 0, start) + 1 : start]


def _openings(passage: Passage) -> Iterator[str]:
    """The sentence, and those before it in the same quotation."""
    earlier = takewhile(_is_in_block_quotation, islice(passage.predecessors(), _LONGEST_ARGUMENT))
    return (other.text for other in (passage, *earlier))


def _is_quoted(passage: Passage, claim: re.Match[str]) -> bool:
    if _is_in_block_quotation(passage) and not any(map(_HIGHLIGHT.match, _openings(passage))):
        return True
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
    if after and CLAIMS.afterthought.search(after.words):
        return True
    announced = [*passage.earlier_in_block(2), *([before] if before and before.words.endswith(":") else [])]
    return any(CLAIMS.announces_fallacy.search(earlier.words) for earlier in announced)
