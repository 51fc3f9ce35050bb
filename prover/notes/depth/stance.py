"""Whether a sentence that words an advantage of depth is the writer's own assertion of it.

There is no end to the ways of holding a statement at a distance, but few ways of standing behind one. So what stands
around a claim must be of a kind known to vouch for it. The lists of hedges and denials are a second defence.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from prover.notes.depth.passages import LONGEST_ARGUMENT, Passage
from prover.notes.vocabulary import CLAIMS, MERIT, STANCE

_QUOTED_LINE = re.compile(r"^[ \t]*>(?!=)", re.MULTILINE)
_HIGHLIGHT = re.compile(r"\[!|\*\*")  # a callout or a labelled box, which only looks like a quotation
_QUOTATION = re.compile(r"""“[^”]*(?:”|$)|^[^“]*”|«[^»]*»|''|"|‘[^’]*’|(?<!\w)'[^']{20,}'(?!\w)|enquote""")
_CHOICE = re.compile(r"[-*+ ]*(?:\\item\[)?\(?[a-eA-E]\)")
_ENUMERATOR = re.compile(r"^(?:\[[^\]]*\]|\(?(?:\d+|[ivx]+|[a-z])(?:\)|\. )|item\b|caption\b|footnote\b|[^\w⇒∴→])*")


def doubts(passage: Passage, claim: re.Match[str], concluded: bool) -> Iterator[str]:
    """The reasons not to take the claim for an assertion about the size of networks, the plainest first."""
    words = passage.words
    lead = STANCE.concession.sub("", words[: claim.start()]).lstrip()
    # What comes before "hence" is a reason, and its negations are not those of the conclusion.
    start = max((found.end() for found in STANCE.clause_start.finditer(lead)), default=0)
    clause, rest = lead[start:] + claim[0], words[claim.end() :]
    if re.search(r"\?\W*$", words):
        yield "it is a question"
    if STANCE.negation.search(clause.partition(" curse")[0]) or STANCE.unsettled.search(rest):
        yield "it is denied or left open"
    if STANCE.hedge.search(lead + claim[0] + rest):
        yield "it is hedged"
    if STANCE.hearsay.search(words) or _is_quoted(passage, claim):
        yield "it is quoted or reported"
    if STANCE.fallacy.search(words) or _is_refuted_nearby(passage):
        yield "the note calls it a mistake"
    if _is_set_apart(passage):
        yield "it stands where nothing is asserted"
    is_plain = not STANCE.indirect.search(claim[0]) and not STANCE.rider.search(rest)
    if not (is_plain and _is_vouched_for(lead[:start], lead[start:], claim[0], concluded)):
        yield "it is not plainly the writer's own assertion"
    if STANCE.one_construction.search(words, claim.start()) or _names_one_network(passage):
        yield "it compares particular constructions"
    proved = CLAIMS.strength.search(words)
    if STANCE.experiment.search(clause) or (not proved and _is_beside_an_experiment(passage, concluded)):
        yield "it reports an experiment"
    if MERIT.other_respect.search(clause + rest) or (not proved and _is_on_another_topic(passage, clause + rest)):
        yield "it is not about size"


def _is_vouched_for(earlier: str, opening: str, claim: str, concluded: bool) -> bool:
    """By the opening of its own clause, and by the label, if any, from which a colon leads to that clause."""
    opening = _ENUMERATOR.sub("", opening)
    if earlier.endswith(":") and not CLAIMS.conclusion.match(opening) and not _heralds(earlier):
        return False
    bare = " ".join(f"{STANCE.aside.sub('', opening).replace(',', ' ')} § {claim}".split())
    if STANCE.plain.match(bare) or STANCE.vouched.search(bare):
        return True
    embedding = STANCE.embedding.search(bare)
    return concluded and not (embedding and embedding.start() < bare.index("§"))


def _heralds(label: str) -> bool:
    return bool(STANCE.herald.search(label)) and not STANCE.distance.search(label)


def _is_set_apart(passage: Passage) -> bool:
    """By the status of its record, by a heading or a lead-in, or as one of several answers to choose from."""
    if STANCE.void_status.fullmatch(passage.note.status) or any(map(STANCE.unasserted_frame.search, passage.frame)):
        return True
    if lead_in := passage.lead_in:
        return lead_in.words.endswith("?") if _CHOICE.match(passage.text) else _withholds(lead_in.words)
    return False


def _withholds(lead_in: str) -> bool:
    return lead_in.endswith(":") and not _heralds(lead_in)


def _is_beside_an_experiment(passage: Passage, concluded: bool) -> bool:
    nearby = [passage, *passage.earlier_in_block()]
    if passage.after and passage.after.block is passage.block and not concluded:
        nearby.append(passage.after)
    return any(STANCE.experiment.search(near.words) for near in nearby)


def _is_on_another_topic(passage: Passage, claim: str) -> bool:
    reason = passage.before.words if passage.before else ""
    carried_over = MERIT.other_quantity.search(reason) and not MERIT.specific.search(f"{reason} {claim}")
    return bool(carried_over or MERIT.other_topic.search(claim))


def _names_one_network(passage: Passage) -> bool:
    """It speaks of "the shallow network", and the note has one of a definite size for that to mean."""
    earlier = (other.words for other in islice(passage.predecessors(), LONGEST_ARGUMENT))
    shallow = " ".join(words for words in earlier if "SHALLOW" in words)
    return "THE SHALLOW" in passage.words and bool(shallow) and not re.search(r"\^|BIGO", shallow)


def _is_in_block_quotation(passage: Passage) -> bool:
    text = passage.note.text
    return bool(_QUOTED_LINE.search(text, text.rfind("\n", 0, passage.start) + 1, passage.end))


def _openings(passage: Passage) -> Iterator[str]:
    """The sentence, and those before it in the same quotation."""
    earlier = takewhile(_is_in_block_quotation, islice(passage.predecessors(), LONGEST_ARGUMENT))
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
    """A word of blame in the sentences around it may be meant for it, unless it is for a lower bound."""
    if passage.after and STANCE.afterthought.search(passage.after.words):
        return True
    after = takewhile(lambda later: later.block.kind != "heading", islice(passage.successors(), 3))
    if any(STANCE.fallacy.search(later.words) and not STANCE.other_half.search(later.words) for later in after):
        return True
    return any(STANCE.announces_fallacy.search(earlier.words) for earlier in islice(passage.predecessors(), 3))
