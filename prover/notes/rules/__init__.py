"""One file a rule."""

from prover.notes.depth.argument import Argument
from prover.notes.note import Note
from prover.notes.project import Project
from prover.notes.review import Review
from prover.notes.rules import big_o_as_lower_bound, missing_support, refuted, setting_mismatch, upper_bound_only
from prover.notes.rules.false_arithmetic import check as check_arithmetic

__all__ = ["check_arithmetic", "check_depth"]

_ON_ASSERTED_CLAIMS = big_o_as_lower_bound, missing_support, setting_mismatch, refuted


def check_depth(path: str, note: Note, project: Project, review: Review) -> None:
    argument = Argument(path, note, project)
    upper_bound_only.check(argument, review)
    if argument.asserted:
        for rule in _ON_ASSERTED_CLAIMS:
            rule.check(argument, review)
