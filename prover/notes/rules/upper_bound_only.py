"""An advantage of depth is asserted, and nothing bounds shallow networks from below."""

from prover.findings import Diagnostic, Remark, Skip
from prover.notes.depth.argument import Argument
from prover.notes.depth.bounds import BOUNDS, Bound
from prover.notes.depth.claims import Claim
from prover.notes.review import Review

WHAT = "depth claims"
HEADLINE = "upper bound only, not a separation"
_HELP = "state or cite a lower bound for shallow networks, on the same target and in the same norm; or claim less"
_NEAR = 1500  # characters within which a bound is taken for the argument of a claim that does not point at it
_MOST_REMARKS = 4


def check(argument: Argument, review: Review) -> None:
    note = argument.note
    for claim in argument.claims:
        span = note.span(claim.passage.start, claim.passage.end)
        if claim.doubt:
            review.skipped.append(Skip(span, WHAT, claim.doubt))
        elif any(bound.supports for bound in argument.lower_bounds) or argument.is_supported_elsewhere:
            review.checked[WHAT] += 1
        elif _leans_on_unknown_work(argument, claim):
            review.skipped.append(Skip(span, WHAT, "it cites a work that is not in the library"))
        else:
            review.checked[WHAT] += 1
            review.diagnostics.append(_diagnostic(argument, claim))


def _leans_on_unknown_work(argument: Argument, claim: Claim) -> bool:
    """A citation in the claim itself, or beside it in a sentence that is about no construction."""
    constructions = {bound.passage.start for bound in argument.bounds if bound.kind != "lower" or bound.flaw}
    beside = (passage for passage in (claim.passage.before, claim.passage.after) if passage)
    near = (
        p
        for p in beside
        if p.start not in constructions and (p.block is claim.passage.block or BOUNDS.shallow.search(p.words))
    )
    return any(map(argument.cites_unknown_work, (claim.passage, *near)))


def _diagnostic(argument: Argument, claim: Claim) -> Diagnostic:
    def distance(bound: Bound) -> int:
        return abs(bound.passage.start - claim.passage.start)

    note = argument.note
    span = note.span(claim.passage.start, claim.passage.end)
    uppers = [b for b in argument.bounds if b.kind != "lower" and (claim.concluded or distance(b) < _NEAR)]
    found = {
        bound.passage: bound.flaw or f"an upper bound{f' for {bound.side} networks' if bound.side else ''}"
        for bound in [*sorted(uppers, key=distance)[:_MOST_REMARKS], *sorted(argument.lower_bounds, key=distance)[:2]]
    }
    remarks = [Remark(note.span(passage.start, passage.end), says) for passage, says in found.items()]
    remarks = sorted((remark for remark in remarks if remark.span != span), key=lambda remark: remark.span)
    if uppers:
        message = f"{HEADLINE}: nothing here shows that a shallow network cannot do as well"
        return Diagnostic(span, "upper-bound-only", message, _HELP, remarks=tuple(remarks))
    message = f"{HEADLINE}: an advantage of depth is asserted with no bound or source"
    return Diagnostic(span, "upper-bound-only", message, _HELP, "warning", remarks=tuple(remarks))
