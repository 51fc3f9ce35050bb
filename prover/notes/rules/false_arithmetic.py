"""An equation or inequality between numbers is false."""

import re
from collections.abc import Iterator

from prover.findings import Diagnostic, Fix, Skip
from prover.notes.arithmetic.chains import Comparison, find_comparisons
from prover.notes.arithmetic.spelling import NUMBER, closed
from prover.notes.arithmetic.surroundings import Surroundings
from prover.notes.macros import expand
from prover.notes.note import Note, Range
from prover.notes.review import Review

WHAT = "equations"
_CONSTANT = re.compile(r"\\pi|π|(?<![\dA-Za-z])e(?![A-Za-z])")
_RUNNING_TOTAL = re.compile(r"([\d.,]+)\s*(?:[-+*/×·÷−]|\\times|\\cdot|\\div)")
_RELATIONS = {"<": "less than", ">": "greater than", "<=": "at most", ">=": "at least"}


def check(note: Note, review: Review) -> None:
    surroundings = Surroundings(note)
    for comparison in find_comparisons(note):
        left, right = (
            closed(expand(note.text[slice(*side)], note.macros)) for side in (comparison.left, comparison.right)
        )
        if left and right and _is_calculation(left, comparison.sign, right):
            _check_one(note, comparison, left, right, surroundings, review)


def _is_calculation(left: str, sign: str, right: str) -> bool:
    """`0 = 1` is never a slip of the pen, and in `e^2 = 1` the letter is no number."""
    decimal = "." in left + right
    if NUMBER.fullmatch(left) and NUMBER.fullmatch(right):
        return decimal and sign in _RELATIONS
    return decimal or sign != "=" or not _CONSTANT.search(f"{left} {right}")


def _check_one(
    note: Note, comparison: Comparison, left: str, right: str, surroundings: Surroundings, review: Review
) -> None:
    from prover.notes.arithmetic.recompute import Unchecked, recompute  # brings in the parser and the kernel

    def holds(first: str, second: str) -> bool:
        try:
            return recompute(first, comparison.sign, second) is None
        except Unchecked:
            return False

    span = note.span(comparison.left.start, comparison.right.end)
    try:
        slip = recompute(left, comparison.sign, right)
        if slip and any(holds(*reading) for reading in _loose_readings(comparison, left, right)):
            raise Unchecked("it holds in binary, as a running total, or after a dash")
        if slip and (excuse := surroundings.excuse(comparison, left, right, slip.ratio)):
            raise Unchecked(excuse)
    except Unchecked as reason:
        review.skipped.append(Skip(span, WHAT, str(reason)))
        return
    review.checked[WHAT] += 1
    if slip:
        review.diagnostics.append(_diagnostic(note, comparison, (left, slip.left), (right, slip.right)))


def _loose_readings(comparison: Comparison, left: str, right: str) -> Iterator[tuple[str, str]]:
    if comparison.continues and (total := _RUNNING_TOTAL.match(right)):  # 3 * 4 = 12 + 1 = 13
        yield left, total[1]
    if comparison.in_prose and (dash := re.match(r"[\d.]* ?[-–] (.+)", left)):  # try 2 - 3 * 4 = 12
        yield dash[1], right
    if "1" in left and not re.search("[2-9.]", left + right):  # 101 + 11 = 1000
        yield _from_binary(left), _from_binary(right)
    if re.fullmatch(r"1\s*\+\s*1", left.strip()) and right.strip() in ("0", "1"):  # in a field of two, or in logic
        yield right, right


def _from_binary(text: str) -> str:
    return re.sub("[01]{1,200}", lambda digits: str(int(digits[0], 2)), text)


def _diagnostic(note: Note, comparison: Comparison, left: tuple[str, str], right: tuple[str, str]) -> Diagnostic:
    def value_of(side: tuple[str, str]) -> str:
        return f"`{' '.join(side[0].split())[:200]}` is {side[1]}"

    span = note.span(comparison.left.start, comparison.right.end)
    computed = [side for side in (left, right) if not NUMBER.fullmatch(side[0])]
    if comparison.sign in _RELATIONS:
        message = f"{left[1]} is not {_RELATIONS[comparison.sign]} {right[1]}"
        return Diagnostic(span, "false-arithmetic", message, " and ".join(map(value_of, computed)))
    if len(computed) == 2:
        return Diagnostic(span, "false-arithmetic", f"{value_of(left)}, but {value_of(right)}")
    (written, _), place = (right, comparison.right) if computed == [left] else (left, comparison.left)
    fixes = _fixes(note, place, computed[0][1]) if "%" not in written else ()
    return Diagnostic(span, "false-arithmetic", f"{value_of(computed[0])}, not {written.strip()}", fixes=fixes)


def _fixes(note: Note, place: Range, value: str) -> tuple[Fix, ...]:
    figure = value.split()[-1]
    digits = re.compile(r"[-−]?\d(?:[\d.,{}]*\d)?").search(note.text, *place)
    return (Fix(f"Write {figure}", note.span(*digits.span()), figure),) if digits else ()
