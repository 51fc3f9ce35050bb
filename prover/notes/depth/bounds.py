"""Find the bounds that a note states, and on which networks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from prover.notes.depth.claims import CLAIMS
from prover.notes.depth.passages import Passage
from prover.notes.vocabulary import Vocabulary

BOUNDS = Vocabulary("bounds")

Side = Literal["deep", "shallow", ""]
# A "need" is a lower bound worded with O, which bounds from above.
Kind = Literal["upper", "lower", "need"]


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
    def is_quantified(self) -> bool:
        """It gives a size or an error, and does not merely speak of a bound."""
        return not BOUNDS.named.search(self.clause) or bool(re.search(r"OMEGA|THETA|[≥^]|at least", self.clause))


def find_bounds(passages: list[Passage], claims: set[Passage]) -> Iterator[Bound]:
    for passage in passages:
        if passage.block.kind == "field":
            continue
        side = _inherited_side(passage)
        for clause in BOUNDS.clause_break.split(passage.words):
            own = _side(clause)
            side = own or ("" if "LAYERED" in clause else side)
            kind = _kind(BOUNDS.side_condition.sub("", clause), own, side, passage, passage in claims)
            if kind == "lower":
                yield Bound(passage, clause, kind, side, _flaw(passage, clause, own, side))
            elif kind:
                yield Bound(passage, clause, kind, side)


def _side(words: str) -> Side:
    return "shallow" if BOUNDS.shallow.search(words) else "deep" if BOUNDS.deep.search(words) else ""


def _inherited_side(passage: Passage) -> Side:
    context = (*(earlier.words for earlier in passage.earlier_in_block()), *passage.frame[:2])
    return next(filter(None, map(_side, context)), "")


def _kind(clause: str, own: Side, side: Side, passage: Passage, is_claim: bool) -> Kind | None:
    has = {entry: bool(getattr(BOUNDS, entry).search(clause)) for entry in ("needs", "at_least", "quantity", "error")}
    sized = "SIZE" in clause
    if BOUNDS.big_o_need.search(clause) and "OMEGA" not in clause and not BOUNDS.pieces.search(clause):
        return "need" if side == "shallow" and not BOUNDS.construction.search(clause) else "upper"
    if BOUNDS.other_quantity.search(clause) and not (own == "shallow" and (sized or has["error"])):
        pass
    elif is_claim or (passage.block.kind == "heading" and not has["quantity"]):
        if _is_explicit_lower(clause, side) and is_claim:
            return "lower"
    elif BOUNDS.named.search(clause):
        return "lower"
    elif side == "shallow":
        if _limits_shallow(clause, own, passage):
            return "lower"
    elif _limits_some_network(clause):
        return "lower"
    about_networks = sized or BOUNDS.network.search(clause) or (side and has["error"])
    evident = BOUNDS.upper.search(clause) or (side and not is_claim) or BOUNDS.network.search(clause) and sized
    return "upper" if about_networks and evident and BOUNDS.sized.search(clause) else None


def _is_explicit_lower(clause: str, side: Side) -> bool:
    """In the sentence that makes the claim, only a bound that adds something to the claim counts."""
    if BOUNDS.named.search(clause) or "OMEGA" in clause:
        return True
    cue = BOUNDS.needs.search(clause) or BOUNDS.at_least.search(clause) or BOUNDS.impossible.search(clause)
    counted = cue and re.search(r"\^|\d[a-z]|[∏√]|unless|THETA", clause[cue.start() :])
    return side == "shallow" and bool(counted) and not BOUNDS.only_need.search(clause)


def _limits_shallow(clause: str, own: Side, passage: Passage) -> bool:
    if "OMEGA" in clause or (BOUNDS.pieces.search(clause) and BOUNDS.at_most.search(clause)):
        return True
    measured = own or "SIZE" in clause or BOUNDS.error.search(clause) or BOUNDS.quantity.search(clause)
    if measured and (BOUNDS.at_least.search(clause) or BOUNDS.impossible.search(clause)):
        return not BOUNDS.universal_approximation.search(clause) or bool(BOUNDS.at_least.search(clause))
    if BOUNDS.tight.search(clause) and not (BOUNDS.construction.search(clause) and "THETA" in clause):
        return True
    if BOUNDS.construction.search(clause) and not BOUNDS.universal.search(clause):
        return False
    if BOUNDS.needs.search(clause) and not BOUNDS.only_need.search(clause):
        return bool(measured)
    return bool(BOUNDS.quantity.search(clause)) and _framed_as_lower(passage)


def _framed_as_lower(passage: Passage) -> bool:
    return any(BOUNDS.named.search(label) and "upper" not in label for label in passage.frame[:2])


def _limits_some_network(clause: str) -> bool:
    """With no word on which networks it binds, a bound must be unmistakable."""
    sized, network = "SIZE" in clause, BOUNDS.network.search(clause)
    if "OMEGA" in clause:
        return bool(sized or network or BOUNDS.error.search(clause))
    if BOUNDS.pieces.search(clause) and BOUNDS.at_most.search(clause):
        return sized and not BOUNDS.deep.search(clause)
    if BOUNDS.at_least.search(clause):
        every = BOUNDS.every_network.search(clause)
        return bool((sized and BOUNDS.needs.search(clause)) or (every and (sized or BOUNDS.error.search(clause))))
    if BOUNDS.every_network.search(clause) and BOUNDS.needs.search(clause) and not BOUNDS.only_need.search(clause):
        return sized
    return bool(BOUNDS.falls_short.search(clause) and (sized or network))


def _flaw(passage: Passage, clause: str, own: Side, side: Side) -> str:
    after = passage.after
    if BOUNDS.retracted.search(passage.words) or (
        after and CLAIMS.looks_back.search(after.words) and BOUNDS.takes_back.search(after.words)
    ):
        return "this lower bound is taken back"
    if _is_unproved(passage, clause):
        return "this lower bound is not proved"
    if own == "deep" or BOUNDS.for_deep.search(clause) or (side == "deep" and BOUNDS.tight.search(passage.words)):
        return "this lower bound is for deep networks"
    return ""


def _is_unproved(passage: Passage, clause: str) -> bool:
    """A doubt reaches forward through its sentence, and back only from a clause that names nothing else."""
    before, _, after = passage.words.partition(clause)
    if passage.block.kind == "row":
        before = ""
    reach = before + clause + ("" if BOUNDS.network.search(after) and passage.block.kind != "row" else after)
    return bool(BOUNDS.unproved.search(reach)) or any(map(CLAIMS.tentative_frame.search, passage.frame))
