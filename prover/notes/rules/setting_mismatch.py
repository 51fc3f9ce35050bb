"""Every lower bound in the note is plainly for another norm, target or kind of network than the claim."""

from collections.abc import Iterator

from prover.findings import UPPER_BOUND_ONLY, Diagnostic, Remark
from prover.notes.depth.argument import Argument
from prover.notes.depth.settings import Setting, clashes
from prover.notes.vocabulary import SETTINGS

_MOST_BOUNDS = 20  # a note with more has several results, and we cannot tell which belongs to which claim


def check(argument: Argument) -> Iterator[Diagnostic]:
    lowers = argument.supporting_bounds
    if not 0 < len(lowers) <= _MOST_BOUNDS or any(SETTINGS.transfer.search(p.words) for p in argument.passages):
        return
    built = Setting.of_upper_bounds(argument.deep_upper_bounds)
    settings = {bound: Setting.of_lower_bound(bound, argument.deep_upper_bounds) for bound in lowers}
    for claim in argument.asserted:
        claimed = Setting.of_claim(claim.passage)
        found = {bound: next(clashes(setting, built, claimed), None) for bound, setting in settings.items()}
        clashing = [(bound, clash) for bound, clash in found.items() if clash]
        # A sentence that only mentions "the lower bound" speaks of one that is stated elsewhere.
        fitting = any(bound.is_quantified and not clash for bound, clash in found.items())
        if clashing and not fitting and not argument.outside_support:
            bound, clash = clashing[0]
            yield Diagnostic(
                claim.passage.span,
                "setting-mismatch",
                f"{UPPER_BOUND_ONLY}: {clash}",
                "prove the lower bound in the claim's setting, or narrow the claim to the bound's",
                remarks=(Remark(bound.passage.span, f"for {clash.of_bound}"),),
            )
