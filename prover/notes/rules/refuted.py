"""The note gives both rates as formulas, and they do not separate."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from prover.findings import Diagnostic, Remark
from prover.notes.depth.argument import Argument
from prover.notes.depth.bounds import Bound
from prover.notes.depth.claims import Claim
from prover.notes.depth.wording import plain
from prover.notes.project import Project
from prover.notes.review import Checked, Finding
from prover.notes.vocabulary import RATES

if TYPE_CHECKING:
    from prover.notes.depth.rates import Rate

_MOST_BOUNDS = 4


def check(argument: Argument) -> Iterator[Finding]:
    lowers = [bound for bound in argument.supporting_bounds if bound.is_quantified]
    uppers = argument.deep_upper_bounds
    if not lowers or not uppers or len(lowers) + len(uppers) > _MOST_BOUNDS or argument.outside_support:
        return
    if not _are_comparable([*lowers, *uppers], argument.asserted):
        return
    deep, shallow = _all_rates(uppers), _all_rates(lowers)
    if not deep or not shallow or len({rate.variable for rate in deep + shallow}) > 1:
        return
    yield Checked("pairs of rates")
    if all(_fail_to_separate(upper, lower, argument.project) for upper, lower in product(deep, shallow)):
        remarks = tuple(
            Remark(bound.passage.span, f"the {side} bound")
            for bound, side in ((uppers[0], "deep"), (lowers[0], "shallow"))
        )
        message = (
            "these rates do not separate: by them, a shallow network need be no more than a constant factor larger"
        )
        advice = "the shallow lower bound must outgrow the deep upper bound, at equal accuracy"
        for claim in argument.asserted:
            span = claim.passage.span
            yield Diagnostic(span, "refuted", message, advice, remarks=remarks)


def _are_comparable(bounds: list[Bound], claims: list[Claim]) -> bool:
    """As many neurons may have more weights, and words may add to a formula."""
    counts_weights = {bool(RATES.weights.search(plain(bound.passage.text).lower())) for bound in bounds}
    sentences = [*(bound.passage for bound in bounds), *(claim.passage for claim in claims)]
    return len(counts_weights) == 1 and not any(RATES.qualified.search(sentence.words) for sentence in sentences)


def _all_rates(bounds: list[Bound]) -> "list[Rate]":
    """Nothing, unless every bound can be read: the one that cannot may be the one that separates."""
    from prover.notes.depth.rates import rates  # brings in the parser

    found = [rates(bound) for bound in bounds]
    return list(dict.fromkeys(rate for some in found for rate in some or ())) if all(found) else []


def _fail_to_separate(upper: "Rate", lower: "Rate", project: Project) -> bool:
    """A rate that grows is a size, and one that falls with the size is an error."""

    def verdicts(*lines: str) -> set[str]:
        findings = project.ask("\n".join(lines) + "\n")
        return {result.verdict for result in findings.results} if findings.results else {"unproved"}

    deep, shallow = upper.formula, lower.formula
    head, limit = ("let ε > 0", "as ε -> 0+") if upper.variable == "ε" else ("let N: integer", "as N -> oo")
    if verdicts(head, f"show {shallow} -> oo {limit}") == {"proved"}:
        return verdicts(head, f"show {shallow} = O({deep}) {limit}") == {"proved"}
    errors = verdicts(head, f"show {deep} -> 0 {limit}", f"show {shallow} -> 0 {limit}") == {"proved"}
    bounds = f"deep upper bound O({deep})", f"shallow lower bound Ω({shallow})"
    return errors and upper.variable != "ε" and verdicts(*bounds) == {"refuted"}
