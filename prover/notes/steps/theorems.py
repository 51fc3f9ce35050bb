"""A passage that bounds the deep and the shallow error in the size of the network, or else the two sizes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from prover.kernel.terms import Term, apply, variable
from prover.notes.note import Note, Range
from prover.notes.steps.context import PROOF
from prover.notes.steps.errors import (
    ACCURACY_LETTERS,
    DEEP,
    ERROR_WORD,
    ERRORS,
    KIND_OF,
    SHALLOW,
    SIZE_LETTERS,
    SIZE_WORD,
    SIZES,
)
from prover.notes.steps.hypotheses import hypotheses
from prover.notes.steps.statements import StatedRate, Statements
from prover.notes.steps.terms import FLIPPED, Link, functions, is_a_rate, letters, sides_of

APT = {DEEP: "≤", SHALLOW: "≥"}  # the bounds that separate
APT_ORDER = {DEEP: "O", SHALLOW: "Ω"}
HIDDEN = {DEEP: variable("C_hidden"), SHALLOW: variable("c_hidden")}  # the constants in O and Ω
SUPPOSES = re.compile(r"\b(?:suppose|assum\w+|if)\b", re.IGNORECASE)
NEW_TOPIC = re.compile(r"\W*(?:theorem|lemma|proposition|(?:worked )?example|exercise)\b", re.IGNORECASE)
COUNTS = re.compile(rf"(?!with|at|for)(?:\w+ )?{SIZE_WORD}")
A_RATIO = re.compile(r"\b(?:ratio|quotient|factor)\b")
_OF_THE_ERROR = re.compile(rf"{ERROR_WORD}|\b(?:bound\w*|(?<!learning )rate|approximat\w+|within|closer)\b")
_OTHER_CASE = re.compile(r"\b(?:suppose|assume|consider|another|different|second|instead|now)\b", re.IGNORECASE)
_HYPOTHESES_END = re.compile(
    r"[.!?](?:\s|$)|\b(?:[Tt]hen|so|hence|thus|therefore|implies|gives?|separation)\b|, the\b|$"
)
_BLOCKS_APART, _BLOCKS_NEAR, _BLOCKS_AFTER = 2, 3, 14


class _Bound(NamedTuple):
    where: Range
    link: Link  # with the error or the size on its left
    variable: Term


@dataclass(frozen=True)
class Theorem:
    where: Range  # from its first bound to the end of its hypotheses
    near: Range  # with the paragraphs that go on from it
    end: int  # of all that may speak of it
    variable: Term  # a size, if it bounds the errors, and else an accuracy or a parameter of the target
    bounds: Sequence[Link]
    stated: Sequence[Link]  # all else that it is given
    is_supposed: bool  # its proof may use its bounds, and does not derive them

    @property
    def measures(self) -> dict[str, Term]:
        return ERRORS if self.bounds[0].left in ERRORS.values() else SIZES

    @cached_property
    def curves(self) -> dict[str, Term]:
        """The deep upper bound and the shallow lower bound."""
        return {KIND_OF[left]: right for left, sign, right in self.bounds if sign in ("=", APT[KIND_OF[left]])}

    @cached_property
    def constants(self) -> list[Term]:
        """Where a bound is missing, its letters may still be declared."""
        declared = (link for link in self.stated if self.is_supposed and len(self.bounds) < 2 and link.sign in FLIPPED)
        return [x for x in letters(*sides_of(*self.bounds, *declared)) if x is not self.variable and x not in KIND_OF]

    @property
    def hypotheses(self) -> list[Link]:
        return [link for link in self.stated if set() < set(letters(*link.sides)) <= set(self.constants)]


def theorems(read: Statements) -> Iterator[Theorem]:
    note, groups = read.note, list[dict[Term, _Bound]]()
    for bound, is_whole in _bounds(read):
        latest = groups[-1] if groups else {}
        distance = _block(note, bound) - max((_block(note, each) for each in latest.values()), default=-99)
        same, is_alike = latest.get(bound.link.left), all(b.variable is bound.variable for b in latest.values())
        if same and same.link.right is bound.link.right and distance <= _BLOCKS_AFTER and not is_whole:
            continue  # it is said again
        if 0 < distance <= _BLOCKS_NEAR and is_in_proof(note, bound.where.start):
            continue
        if bound.link.left in SIZES.values() and latest.keys() & ERRORS.values() and distance <= _BLOCKS_AFTER:
            continue  # it is concluded from the errors
        is_alike &= all((left in ERRORS.values()) == (bound.link.left in ERRORS.values()) for left in latest)
        if same or is_whole or distance > _BLOCKS_APART + (len(latest) < 2) or not is_alike or not groups:
            is_variant = same and not distance and is_alike and not is_whole  # the other bound stays
            groups.append({left: b._replace(where=bound.where) for left, b in latest.items() if is_variant})
        groups[-1][bound.link.left] = bound
    for at, group in enumerate(groups):
        following = next(iter(groups[at + 1].values())).where.start if groups[at + 1 :] else len(note.text)
        theorem = _theorem(read, list(group.values()), following)
        is_alone = not at and theorem.measures is ERRORS and (DEEP in theorem.curves or theorem.is_supposed)
        if len(group) > 1 or is_alone:  # else its other bound may be an earlier one
            yield theorem


def is_in_proof(note: Note, offset: int) -> bool:
    block = note.blocks[note.block_index(offset)]
    return bool(PROOF.match(note.text, block.start) or any(map(PROOF.match, block.frame[-1:])))


def _block(note: Note, bound: _Bound) -> int:
    return note.block_index(bound.where.start)


def _theorem(read: Statements, bounds: Sequence[_Bound], following: int) -> Theorem:
    """Past a heading, bounds in numbers last only until the text turns to another case."""
    note, first, last = read.note, _block(read.note, bounds[0]), _block(read.note, bounds[-1])
    is_general = all(len(letters(bound.link.right)) > 1 for bound in bounds)
    near = end = min(note.blocks[last].end, following)
    for count, block in enumerate(note.blocks[last + 1 : last + 1 + _BLOCKS_AFTER]):
        is_near = near == end and block.kind != "heading" and not NEW_TOPIC.match(note.text, block.start)
        if block.end > following or (
            not is_near and not is_general and _OTHER_CASE.search(note.text, block.start, block.end)
        ):
            break
        near, end = block.end if is_near and count < _BLOCKS_NEAR else near, block.end
    stop = _HYPOTHESES_END.search(note.skeleton, bounds[-1].where.end, min(note.blocks[last].end, near))
    later = (each for sentence in read.within(note.blocks[last].start, near) for each in read.of(sentence))
    ends = [stop.start() if stop else near, *(each.where.start for each in later if each.compares)]
    where = Range(bounds[0].where.start, min(at for at in ends if at >= bounds[-1].where.end))
    stated: list[Link] = []
    for sentence in read.within(note.blocks[max(0, first - 1)].start, where.end):
        is_own = sentence.start >= note.blocks[first].start
        stated += (
            s.link for s in read.of(sentence) if s.link and s.where.start < where.end and (is_own or s.sign != "=")
        )
        stated += (said for said in hypotheses(note, sentence, read.reader) if isinstance(said, Link))
    is_supposed = bool(SUPPOSES.search(note.skeleton, note.blocks[first].start, where.start))
    links = [bound.link for bound in bounds]
    return Theorem(where, Range(note.blocks[first].start, near), end, bounds[0].variable, links, stated, is_supposed)


def _bounds(read: Statements) -> Iterator[tuple[_Bound, bool]]:
    """Each with whether it is the first of a new pair in one sentence."""
    seen: list[Link] = []
    for sentence in filter(read.may_bound, read.sentences):
        said = read.of(sentence)
        sizes = [each.right for each in said if re.search(rf"{SIZE_WORD}\Z", each.before) or COUNTS.match(each.after)]
        found = [b for each in said for b in _bound(each, sizes, is_denied=read.is_denied(sentence, each.where.start))]
        is_pair = len({bound.link.left for bound in found}) > 1 and any(b.link not in seen[-2:] for b in found)
        yield from ((bound, is_pair and bound is found[0]) for bound in found)
        seen += (bound.link for bound in found if bound.link not in seen[-2:])


def _bound(said: StatedRate, sizes: Sequence[Term], *, is_denied: bool) -> Iterator[_Bound]:
    """As in `D(n) ≤ 4/n`, `4/n ≥ D(n)`, `D(n) = O(1/n)` and "the deep error is at most 4/n"."""
    left, sign, term = said.left, said.sign, said.right
    if left and term in KIND_OF and sign in FLIPPED:
        left, sign, term = term, FLIPPED[sign], left
    names, order = letters(term), said.order
    if left and left.name in tuple(ACCURACY_LETTERS) and sign == APT.get(said.kind) and term.args and left not in names:
        left = ERRORS[said.kind]
    if not left and said.kind and term.args and not A_RATIO.search(said.before):
        is_size = COUNTS.match(said.after) or any(x.name in ACCURACY_LETTERS for x in names)
        left = SIZES[said.kind] if is_size else ERRORS[said.kind] if _OF_THE_ERROR.search(said.before) else None
        order = order or "Θ" * (not sign and any(is_a_rate(term, x) for x in names) and "bound" not in said.before)
        sign = APT[said.kind] if not sign or (is_denied and sign in "<>") else sign
    if left not in KIND_OF or not left or sign in ("", "≈") or KIND_OF.keys() & names or functions(term):
        return
    kind, sign = KIND_OF[left], sign.replace("<", "≤").replace(">", "≥")
    if order:
        term, sign = apply("mul", HIDDEN[kind], term), {"O": "≤", "Ω": "≥", "Θ": APT[kind]}.get(order, "")
    usual = map(variable, SIZE_LETTERS if left is ERRORS[kind] else ACCURACY_LETTERS + "kdnL")
    if sign and (moving := next((x for x in (said.argument, *usual, *sizes) if x in names), None)):
        yield _Bound(said.where, Link(left, sign, term), moving)
