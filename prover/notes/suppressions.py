"""The comment `prover: ignore RULE: reason`, which silences one rule on its own line or in the next paragraph."""

import re

from prover.findings import Diagnostic, Skip
from prover.notes.note import Note, Range
from prover.notes.review import Review

# What is said of a claim block is a verdict, and no comment changes that.
SUPPRESSIBLE = (
    "big-o-as-lower-bound",
    "false-arithmetic",
    "missing-support",
    "refuted",
    "setting-mismatch",
    "upper-bound-only",
)
_ADDRESSED = re.compile(r"[\s%]*prover\s*:", re.IGNORECASE)
_SUPPRESSION = re.compile(
    r"\s*ignore\s+(?P<rule>[\w-]+)\s*(?:[:,—–-]+\s*(?P<reason>.*?))?\s*", re.IGNORECASE | re.DOTALL
)
_PARAGRAPH = re.compile(r"\s*(?:[^\n]*\S[^\n]*\n?)*")


def apply_suppressions(note: Note, review: Review) -> None:
    complaints = []
    for where, comment in note.comments:
        if not (address := _ADDRESSED.match(comment)):
            continue
        span, found = note.span(*where), _SUPPRESSION.fullmatch(comment, address.end())
        if not found or not found["reason"] or found["rule"] not in SUPPRESSIBLE:
            advice = f"write `prover: ignore RULE: reason`, where RULE is one of {', '.join(SUPPRESSIBLE)}"
            complaints.append(Diagnostic(span, "bad-suppression", _fault(found), advice))
            continue
        reach = note.span(*_reach(note, where))
        silenced = [
            diagnostic
            for diagnostic in review.diagnostics
            if diagnostic.rule == found["rule"]
            and diagnostic.span.line <= reach.end_line
            and reach.line <= diagnostic.span.end_line
        ]
        for diagnostic in silenced:
            review.diagnostics.remove(diagnostic)
            review.skipped.append(Skip(diagnostic.span, "findings", f"suppressed: {' '.join(found['reason'].split())}"))
        if not silenced:
            message = f"there is no `{found['rule']}` here to ignore"
            advice = "remove the comment; the verdict on a claim block cannot be ignored"
            complaints.append(Diagnostic(span, "stale-suppression", message, advice, "warning"))
    review.diagnostics += complaints


def _fault(found: re.Match[str] | None) -> str:
    if not found:
        return "this comment is addressed to the checker, which cannot read it"
    return (
        "a suppression must give its reason"
        if found["rule"] in SUPPRESSIBLE
        else f"`{found['rule']}` cannot be ignored"
    )


def _reach(note: Note, comment: Range) -> Range:
    line = Range(note.text.rfind("\n", 0, comment.start) + 1, comment.start)
    if note.text[slice(*line)].strip(" \t>"):
        return line
    paragraph = next(_PARAGRAPH.finditer(note.text, comment.end))
    return Range(comment.end, paragraph.start() + len(paragraph[0].rstrip()))
