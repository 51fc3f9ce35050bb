"""An advantage of depth is asserted, and nothing bounds shallow networks from below."""

from bisect import bisect_left

from prover.findings import Diagnostic, Remark, Skip
from prover.notes.depth.argument import Argument
from prover.notes.depth.bounds import BOUNDS, Bound
from prover.notes.depth.claims import Claim
from prover.notes.depth.passages import Passage
from prover.notes.review import Review

WHAT = "depth claims"
HEADLINE = "upper bound only, not a separation"
_HELP = "state or cite a lower bound for shallow networks, on the same target and in the same norm; or claim less"
_NEAR = 1500  # characters within which a bound is taken for the argument of a claim that does not point at it
_MOST_REMARKS = 3  # of each kind


def check(argument: Argument, review: Review) -> None:
    review.skipped += [Skip(claim.passage.span, WHAT, claim.doubt) for claim in argument.claims if claim.doubt]
    if not argument.asserted:
        return
    lowers = argument.lower_bounds
    if any(bound.supports for bound in lowers) or argument.is_supported_elsewhere:
        review.checked[WHAT] += len(argument.asserted)
        return
    uppers = [bound for bound in argument.bounds if bound.kind != "lower"]
    bounding = {bound.passage for bound in argument.bounds}
    for claim in argument.asserted:
        if any(map(argument.sources.cites_unknown_work, _may_cite(claim.passage, bounding))):
            review.skipped.append(Skip(claim.passage.span, WHAT, "it cites a work that is not in the library"))
        else:
            review.checked[WHAT] += 1
            review.diagnostics.append(_diagnostic(claim, _nearest(uppers, claim), _nearest(lowers, claim)))


def _may_cite(claim: Passage, bounding: set[Passage]) -> list[Passage]:
    """The claim, and the sentences beside it in which a citation is not one for a construction."""
    beside = (passage for passage in (claim.before, claim.after) if passage and passage not in bounding)
    return [claim, *(other for other in beside if other.block is claim.block or BOUNDS.shallow.search(other.words))]


def _nearest(bounds: list[Bound], claim: Claim) -> list[Bound]:
    at = bisect_left(bounds, claim.passage.start, key=lambda bound: bound.passage.start)
    around = bounds[max(0, at - _MOST_REMARKS) : at + _MOST_REMARKS]
    return sorted(around, key=lambda bound: abs(bound.passage.start - claim.passage.start))[:_MOST_REMARKS]


def _diagnostic(claim: Claim, uppers: list[Bound], lowers: list[Bound]) -> Diagnostic:
    uppers = [bound for bound in uppers if claim.concluded or _is_argument_for(bound, claim)]
    says = {bound.passage.span: bound.flaw or _as_upper(bound) for bound in [*uppers, *lowers]}
    span = claim.passage.span
    remarks = tuple(Remark(*remark) for remark in sorted(says.items()) if remark[0] != span)
    if uppers:
        message = f"{HEADLINE}: nothing here shows that a shallow network cannot do as well"
        return Diagnostic(span, "upper-bound-only", message, _HELP, remarks=remarks)
    message = f"{HEADLINE}: an advantage of depth is asserted with no bound or source"
    return Diagnostic(span, "upper-bound-only", message, _HELP, "warning", remarks=remarks)


def _is_argument_for(bound: Bound, claim: Claim) -> bool:
    return abs(bound.passage.start - claim.passage.start) < _NEAR and bool(BOUNDS.theoretical.search(bound.clause))


def _as_upper(bound: Bound) -> str:
    return f"an upper bound for {bound.side} networks" if bound.side else "an upper bound"
