"""One file a rule, named after it. Its `check` yields what it finds."""

from collections.abc import Iterator

from prover.notes.depth.argument import Argument
from prover.notes.review import Finding
from prover.notes.rules import (
    big_o_as_lower_bound,
    false_arithmetic,
    missing_support,
    refuted,
    setting_mismatch,
    upper_bound_only,
)

_ON_ASSERTED_CLAIMS = big_o_as_lower_bound, missing_support, setting_mismatch, refuted
_ALL = false_arithmetic, upper_bound_only, *_ON_ASSERTED_CLAIMS
NAMES = sorted(rule.__name__.rpartition(".")[2].replace("_", "-") for rule in _ALL)


def check_depth(argument: Argument) -> Iterator[Finding]:
    yield from upper_bound_only.check(argument)
    if argument.asserted:
        for rule in _ON_ASSERTED_CLAIMS:
            yield from rule.check(argument)
