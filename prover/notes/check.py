"""Check one note: read it only if it may hold something to check, then run the rules."""

import re
from dataclasses import dataclass, field

from prover.findings import Diagnostic, Result, Skip, Span
from prover.notes import readers
from prover.notes.arithmetic.chains import may_compare
from prover.notes.claim_blocks import check_claim_blocks
from prover.notes.depth.argument import Argument
from prover.notes.depth.claims import may_claim
from prover.notes.project import Project
from prover.notes.readers.notebook import BrokenNotebook
from prover.notes.review import Review
from prover.notes.rules import (
    big_o_as_lower_bound,
    false_arithmetic,
    missing_support,
    refuted,
    setting_mismatch,
    upper_bound_only,
)
from prover.notes.suppressions import apply_suppressions

_RULES_ON_ASSERTIONS = (big_o_as_lower_bound, missing_support, setting_mismatch, refuted)
_ADDRESSES_US = re.compile(r"prover ?:|(?:```|~~~)\W*claim")


@dataclass(frozen=True)
class NoteReport:
    results: tuple[Result, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    checked: dict[str, int] = field(default_factory=dict)
    skipped: tuple[Skip, ...] = ()


def check_note(path: str, text: str, project: Project) -> NoteReport:
    lowered = text.lower()
    escaped = path.lower().endswith(".ipynb")  # its signs and line ends are spelt as JSON
    compares, claims = escaped or may_compare(text), may_claim(lowered)
    if not (compares or claims or (("prover" in lowered or "claim" in lowered) and _ADDRESSES_US.search(lowered))):
        return NoteReport()
    try:
        note = readers.read(path, text)
    except BrokenNotebook as fault:
        span = Span(fault.line, fault.column, fault.line, fault.column + 1)
        return NoteReport(diagnostics=(Diagnostic(span, "syntax", f"this notebook cannot be read: {fault}"),))
    review = Review()
    if compares:
        false_arithmetic.check(note, review)
    if claims:
        argument = Argument(path, note, project)
        upper_bound_only.check(argument, review)
        for rule in _RULES_ON_ASSERTIONS if argument.asserted else ():
            rule.check(argument, review)
    apply_suppressions(note, review)
    blocks = check_claim_blocks(note, project)
    diagnostics = sorted([*review.diagnostics, *blocks.diagnostics], key=lambda found: (found.span, found.rule))
    skipped = sorted(review.skipped, key=lambda skip: skip.span)
    return NoteReport(blocks.results, tuple(diagnostics), dict(review.checked), tuple(skipped))
