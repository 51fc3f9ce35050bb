"""Every lower bound offered for a claim is plainly for another norm, target or kind of network."""

from collections.abc import Iterator

from prover.findings import UPPER_BOUND_ONLY, Diagnostic, Remark
from prover.notes.depth.settings import QuotedSetting, clashes
from prover.notes.depth.standing import Standing

_MOST_BOUNDS = 20  # a claim with more has several results around it, and we cannot tell which belongs to it


def check(standing: Standing) -> Iterator[Diagnostic]:
    argument, claim = standing.argument, standing.claim
    lowers = standing.lower_bounds or standing.other_bounds_beside
    if not 0 < len(lowers) <= _MOST_BOUNDS or standing.has_outside_support or argument.transfers_a_bound:
        return
    built, claimed = QuotedSetting.of_upper_bounds(standing.deep_bounds), QuotedSetting.of_claim(claim.passage)
    found = [
        next(clashes(QuotedSetting.of_lower_bound(bound, standing.deep_bounds), built, claimed), None)
        for bound in lowers
    ]
    if all(found) and (clash := found[0]):
        yield Diagnostic(
            claim.passage.span,
            "setting-mismatch",
            f"{UPPER_BOUND_ONLY}: {clash}",
            "prove the lower bound in the claim's setting, or narrow the claim to the bound's",
            severity="warning" if claim.reservation or not standing.built else "error",
            remarks=(Remark(lowers[0].passage.span, f"for {clash.of_bound}"),),
        )
