"""Hand a note's claim blocks to the full checker, and put what it says at its place in the note."""

from dataclasses import replace

from prover.findings import Diagnostic, Findings, Span
from prover.notes.note import Note
from prover.notes.project import Project


def check_claim_blocks(note: Note, project: Project) -> Findings:
    """The blocks are one claim file, whose lines keep their numbers so that a message may name them."""
    lines: list[str] = []
    places: dict[int, tuple[int, int]] = {}  # for each line of that file, its offset in the note and its length
    for offset, line in note.claim_lines:
        lines += [""] * (note.position(offset)[0] - len(lines) - 1)
        lines.append(line)
        places[len(lines)] = offset, len(line)

    def offset_of(line: int, column: int) -> int:
        start, length = places.get(line, places[len(lines)])
        return start + min(column - 1, length)

    def moved(span: Span) -> Span:
        return note.span(offset_of(span.line, span.column), offset_of(span.end_line, span.end_column))

    def placed(found: Diagnostic) -> Diagnostic:
        remarks = tuple(replace(remark, span=moved(remark.span)) for remark in found.remarks)
        fixes = tuple(replace(fix, span=moved(fix.span)) for fix in found.fixes)
        return replace(found, span=moved(found.span), remarks=remarks, fixes=fixes)

    if not lines:
        return Findings()
    findings = project.check_claims("\n".join(lines) + "\n")
    results = tuple(replace(result, span=moved(result.span)) for result in findings.results)
    return Findings(results, tuple(map(placed, findings.diagnostics)))
