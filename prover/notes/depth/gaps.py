"""Ask the prover how far apart the rates are that a note gives for a claim."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Self

from prover.findings import Remark
from prover.notes.depth.bounds import Bound
from prover.notes.depth.standing import Standing
from prover.notes.depth.wording import plain
from prover.notes.project import Project
from prover.notes.vocabulary import RATES

if TYPE_CHECKING:
    from prover.notes.depth.rates import QuotedRate

_MOST_BOUNDS = 4
_HIGHEST_POWER = 16  # a gap of a higher degree is not recognised as polynomial


@dataclass(frozen=True)
class Gap:
    """A rate that grows is a size, and one that falls with the size is an error."""

    upper: Bound
    lower: Bound
    pairs: "list[tuple[QuotedRate, QuotedRate]]"
    project: Project

    @classmethod
    def of(cls, standing: Standing) -> Self | None:
        """None unless every bound can be read: the one that cannot may be the one that separates."""
        lowers = standing.lower_bounds
        if not lowers or standing.has_outside_support or len(lowers) > _MOST_BOUNDS:
            return None
        uppers = standing.deep_bounds
        if not uppers or len(lowers) + len(uppers) > _MOST_BOUNDS or not _are_comparable([*lowers, *uppers], standing):
            return None
        deep, shallow = _all_rates(uppers), _all_rates(lowers)
        if not deep or not shallow or len({rate.variable for rate in deep + shallow}) > 1:
            return None
        return cls(uppers[0], lowers[0], list(product(deep, shallow)), standing.argument.project)

    @property
    def remarks(self) -> tuple[Remark, ...]:
        return Remark(self.upper.passage.span, "the deep bound"), Remark(self.lower.passage.span, "the shallow bound")

    @cached_property
    def is_constant(self) -> bool:
        return all(self._is_within(upper, lower, 1) for upper, lower in self.pairs)

    @cached_property
    def is_polynomial(self) -> bool:
        """In the size of the deep network. So log(1/ε) against 1/ε is no polynomial gap."""
        return all(self._is_within(upper, lower, _HIGHEST_POWER) for upper, lower in self.pairs)

    def _is_within(self, upper: "QuotedRate", lower: "QuotedRate", power: int) -> bool:
        """Whether the size that a shallow network needs is O(this power of the size that suffices for a deep one)."""
        deep, shallow = upper.formula, lower.formula
        head, limit = ("let ε > 0", "as ε -> 0+") if upper.variable == "ε" else ("let N: integer", "as N -> oo")
        if self._verdicts(head, f"show {shallow} -> oo {limit}") == {"proved"}:
            return self._verdicts(head, f"show {shallow} = O(({deep})^{power}) {limit}") == {"proved"}
        falling = self._verdicts(head, f"show {deep} -> 0 {limit}", f"show {shallow} -> 0 {limit}") == {"proved"}
        if not falling or upper.variable == "ε":
            return False
        if power == 1:
            return self._verdicts(f"deep upper bound O({deep})", f"shallow lower bound Ω({shallow})") == {"refuted"}
        return self._verdicts(
            head, f"show N^-{power} = O({deep}) {limit}", f"show {shallow} = O(N^(-1/{power})) {limit}"
        ) == {"proved"}

    def _verdicts(self, *lines: str) -> set[str]:
        findings = self.project.ask("\n".join(lines) + "\n")
        return {result.verdict for result in findings.results} if findings.results else {"unproved"}


def _are_comparable(bounds: list[Bound], standing: Standing) -> bool:
    """As many neurons may have more weights, and words may add to a formula."""
    counts_weights = {bool(RATES.weights.search(plain(bound.passage.text).lower())) for bound in bounds}
    sentences = [*(bound.passage for bound in bounds), standing.claim.passage]
    return len(counts_weights) == 1 and not any(RATES.qualified.search(sentence.words) for sentence in sentences)


def _all_rates(bounds: list[Bound]) -> "list[QuotedRate]":
    from prover.notes.depth.rates import rates  # brings in the parser

    found = [rates(bound) for bound in bounds]
    return list(dict.fromkeys(rate for some in found for rate in some or ())) if all(found) else []
