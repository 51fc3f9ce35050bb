"""Find the bounds that a note states, and on which networks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from prover.notes.depth.claims import Claim
from prover.notes.depth.passages import Passage
from prover.notes.vocabulary import BOUNDS, CLAIMS, STANCE

_SIDE_CARRIES = 3  # sentences, from one paragraph of a section into the next

Side = Literal["deep", "shallow", ""]
# A "need" is a lower bound worded with O, which bounds from above. What is "unread" speaks of shallow networks in
# words that we do not know, and so may be a lower bound.
Kind = Literal["upper", "lower", "need", "unread"]


@dataclass(frozen=True)
class Bound:
    passage: Passage
    clause: str
    kind: Kind
    side: Side
    flaw: str = ""  # why a lower bound is no support

    @property
    def supports(self) -> bool:
        return self.kind == "lower" and not self.flaw

    @property
    def is_plain_support(self) -> bool:
        """It is worded as a limit, and is not only given the benefit of the doubt."""
        limits = BOUNDS.limit.search(self.clause) and (self.side == "shallow" or BOUNDS.size.search(self.clause))
        return self.supports and bool(limits or BOUNDS.stark.search(self.clause))

    @property
    def is_quantified(self) -> bool:
        """It gives a size or an error, and does not merely speak of a bound."""
        return not BOUNDS.named.search(self.clause) or bool(re.search(r"OMEGA|THETA|[≥^]|at least", self.clause))


def find_bounds(passages: list[Passage], claims: list[Claim]) -> Iterator[Bound]:
    asserting = {claim.passage.start: claim.extent for claim in claims}
    previous = None
    for passage in passages:
        if passage.block.kind == "field" or passage.is_table_header:
            continue
        side, end = _inherited_side(passage), 0
        claim = asserting.get(passage.start)
        for words in BOUNDS.clause_break.split(passage.words):
            start = passage.words.index(words, end)
            end = start + len(words)
            in_claim = bool(claim and ((start < claim.end and claim.start < end) or "WORSE" in words))
            side = _side(words) or ("" if "LAYERED" in words else side)
            clause = _Clause(passage, BOUNDS.side_condition.sub("", words), side, in_claim)
            if kind := clause.kind():
                flaw = _flaw(clause, words, previous) if kind == "lower" else ""
                yield (previous := Bound(passage, words, kind, side, flaw))


def _side(words: str) -> Side:
    return "shallow" if BOUNDS.shallow.search(words) else "deep" if BOUNDS.deep.search(words) else ""


def _inherited_side(passage: Passage) -> Side:
    context = [
        *(earlier.words for earlier in passage.earlier_in_block()),
        *(label for label in passage.frame[:2] if "DEEP" not in label or "SHALLOW" not in label),
    ]
    for earlier in islice(passage.predecessors(), _SIDE_CARRIES):
        if earlier.block.kind == "heading":
            break
        if "DEEP" in earlier.words and "SHALLOW" in earlier.words:  # a comparison leaves neither as the subject
            break
        context.append(earlier.words)
    return next(filter(None, map(_side, context)), "")


@dataclass(frozen=True)
class _Clause:
    passage: Passage
    words: str
    side: Side  # named in it, or carried over from what came before
    in_claim: bool

    def has(self, *entries: str) -> bool:
        """Whether it has a phrase from any of these entries of the vocabulary."""
        return any(getattr(BOUNDS, entry).search(self.words) for entry in entries)

    def kind(self) -> Kind | None:
        if self.has("big_o_need") and not self.has("omega", "pieces"):
            return "need" if self.side == "shallow" and not self.has("construction") else "upper"
        if self._is_lower():
            return "lower"
        if self._is_unread():
            return "unread"
        about_networks = self.has("size", "network", "cost") or (self.side and self.has("error"))
        evident = self.has("upper") or (not self.in_claim and (self.side or self.has("size")))
        return "upper" if about_networks and evident and self.has("sized") else None

    def _is_unread(self) -> bool:
        """It speaks of shallow networks, or of a limit on some network that is not said to be deep."""
        if self.in_claim or self.passage.block.kind != "text" or self.words.count(" ") <= 3:
            return False
        limits = self.has("limit") and self.has("scaling") and not self.has("deep", "other_quantity")
        return ("SHALLOW" in self.words or limits) and not self.has("harmless", "unproved", "retracted", "observed")

    def _is_lower(self) -> bool:
        if self.has("other_quantity") and not (self.has("shallow") and self.has("size", "error")):
            return False
        if self.in_claim:  # only a bound that adds something to the claim counts
            stated = self.side == "shallow" and self.has("counted") and not self.has("only_need")
            return stated or self.has("named", "omega", "piece_limit")
        if self.passage.block.kind == "heading" and not self.has("growth"):
            return False
        if self.has("named"):
            return self.side == "shallow" or self.has("size", "error", "network") or not self.has("named_object")
        if self._stands_under_lower_bound() and self.has("quantity") and not self.has("deep", "construction"):
            return True
        return self._limits_shallow() if self.side == "shallow" else self._limits_some_network()

    def _stands_under_lower_bound(self) -> bool:
        labels = (label for label in self.passage.frame[:3] if BOUNDS.named.search(label))
        return any(_side(label) != "deep" and "upper" not in label for label in labels)

    def _limits_shallow(self) -> bool:
        """There is no end to the wordings of a lower bound, so whatever is no construction gets the benefit."""
        counts = self.has("at_most", "needs") or (self.has("shallow") and self.has("figure"))
        if self.has("omega") or (self.has("pieces") and counts):
            return True
        measured = self.has("shallow", "size", "error", "growth") or "≥" in self.words
        if measured and (self.has("at_least", "every_shallow") or (self.has("impossible") and not self.has("density"))):
            return True
        if self.has("construction") and not self.has("universal"):
            return self.has("optimal")
        if self.has("optimal", "extremal") or (self.has("figure") and self.has("needs") and not self.has("only_need")):
            return True
        return self.has("shallow") and not self.has("sure_upper") and self._is_quantitative()

    def _is_quantitative(self) -> bool:
        return self.has("growth") or (self.has("size", "error") and self.has("figure"))

    def _limits_some_network(self) -> bool:
        """With no word on which networks it binds, a bound must be unmistakable."""
        if self.has("non_member"):
            return not self.side
        if self.has("omega", "falls_short"):
            return self.has("size", "network", "error")
        if self.has("piece_limit"):
            return self.has("size") and not self.has("deep", "construction")
        needs = self.has("needs") and not self.has("only_need")
        if self.has("every_network"):
            return (needs and self.has("size")) or (self.has("at_least") and self.has("size", "error"))
        stark = (
            not self.has("deep")
            and self.has("growth")
            and self.has("impossible", "necessary", "at_least")
            and not self.has("construction")
        )
        return (stark and self.has("size", "necessary")) or (needs and self.has("size") and self.has("at_least"))


def _flaw(clause: _Clause, words: str, previous: Bound | None) -> str:
    passage = clause.passage
    before, _, after = ("", "", "") if passage.block.kind == "row" else passage.words.partition(words)
    if passage.after and STANCE.looks_back.search(passage.after.words):
        after += f" {passage.after.words}"
    settled = BOUNDS.settled.search(" ".join((*passage.frame[:1], words + after)))
    if not settled and (BOUNDS.retracted.search(before + words) or BOUNDS.takes_back.search(after)):
        return "this lower bound is taken back"
    doubted = BOUNDS.unproved.search(words) or BOUNDS.belief.search(before) or passage.words.endswith("?")
    if not settled and (doubted or any(map(STANCE.tentative_frame.search, passage.frame))):
        return "this lower bound is not proved"
    if clause.has("observed"):
        return "this is an observation, not a lower bound"
    if _side(words) == "deep" or clause.has("for_deep") or (clause.side == "deep" and clause.has("optimal")):
        return "this lower bound is for deep networks"
    if previous and previous.passage in (passage, passage.before) and _is_drawn_from(clause, previous):
        return "this is the cost of one construction, not a lower bound"
    return ""


def _is_drawn_from(clause: _Clause, previous: Bound) -> bool:
    """As in: the table has 2^n rows, so one hidden layer needs 2^n units."""
    built = previous.kind != "lower" and previous.side == "shallow" and BOUNDS.construction.search(previous.clause)
    counts = BOUNDS.pieces.search(previous.passage.words + " " + clause.words)
    return bool(built and CLAIMS.inference.search(clause.words) and not counts and not clause.has("named", "optimal"))
