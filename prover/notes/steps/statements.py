"""What a sentence about rates states: each relation and each lone figure, with the words and the kind of network."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from prover.kernel.terms import Term, apply, number
from prover.notes.note import MATHS, Note, Range
from prover.notes.sentences import sentences
from prover.notes.steps.chains import Chain
from prover.notes.steps.errors import ERROR_WORD, ERRORS, KIND, KIND_OF, SIZE_WORD, SIZES, ErrorSymbols, kinds_in
from prover.notes.steps.facts import is_name
from prover.notes.steps.sides import Reader, Side
from prover.notes.steps.terms import FLIPPED, Link, letters

TENDS = "→"
_LONGEST_SENTENCE = 1500  # characters
_ORDERS = {"lesssim": "O", "≲": "O", "gtrsim": "Ω", "≳": "Ω", "to": TENDS, "rightarrow": TENDS, TENDS: TENDS}
_PIECE = re.compile(r"(.*?)(?:\\q?quad|\\\\|\\text\s*\{\s*and\s*\}|(?<![\\{]),(?!\d{3}|[^()]*\))|\Z)", re.DOTALL)
_LOOSE_SIGN = re.compile(r"\\(?:long)?(lesssim|gtrsim|to|rightarrow|asymp|sim|propto)(?![A-Za-z])|([≲≳→≍∝])")
_IN_PROSE = re.compile(r"(?<!\S)([^\s/^√]{0,20}[/^√]\S{1,40}?|\d+(?:,\d{3})*(?:\.\d+)?%?)(?=[.,;:×|]*(?:\s|$))")
_BOTH = re.compile(rf"{KIND}(?: \w+)? (?:and|vs\.?|versus) (?:\w+ ){{0,2}}{KIND}", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;|]|(?<=[a-z]{4}s):|,(?!\d)|\b(?:while|whereas|but|and|versus|vs|against|compared)\b")
_OBJECT = re.compile(rf"\b(?:match\w*|than|unlike|as)(?: \w+){{0,3}}? {KIND}(?![\w ]{{0,16}}\Z)", re.IGNORECASE)
_SETS_THE_SCENE = re.compile(rf"[^\w{MATHS}]*(?:\w+ )?(?:at(?! least| most)|for|with|when|given)(?: \w+){{0,3}}")
_A_DISTANCE = re.compile(r"\\\||[|‖]|\\(?:[lr]?[Vv]ert|norm|sup|inf)(?![a-z])")
_DENIAL = re.compile(
    r"\b(?:no|not|never|cannot|fails?|may|might|could|wrong\w*|incorrect\w*|mistak\w+|tempting|false|open|unknown)\b"
    r"(?! \w+ than| exceed)|n't",
    re.IGNORECASE,
)
_NEXT_CASE = re.compile(rf"(?:;|, (?:and|but|while|whereas)) (?:for|at|when|if|with) (?:{MATHS}|\w ?[=<>≤≥])")
_ATTRIBUTE = re.compile(rf"(?:\b(?:of|for|with|at) (?:\w+ )?{SIZE_WORD}|{ERROR_WORD})\Z")  # "a network of size N is"
_TENDS = re.compile(r"(?:tends|goes|converges) to (?:(zero|0)|infinity)|diverges")
_TURN = re.compile(r"[;:](?=\s*[a-z])|, and\b|\b(?:but|while|whereas|although)\b")
_SIGNS_IN_WORDS = {
    "Θ": r"proportional to|(?:grows|scales|behaves|decays) (?:\w+ )?as|like|order(?: of)?",
    "≤": r"at most|(?:no|not|never) (?:more than|larger than|greater than|worse than|exceeds?)|bounded (?:above )?by",
    "≥": r"at least|(?:no|not|never) (?:less|fewer|smaller|better) than|bounded below by",
    "<": r"(?:less|fewer|smaller) than|below|under",
    ">": r"(?:more|larger|greater) than|exceed(?:s|ing)?|above|beyond|past",
}
_SIGN_ALONE = re.compile(rf"\s*(?:(?:is|be|must|of|strictly)\s+)*(?:{'|'.join(_SIGNS_IN_WORDS.values())})\s*")


@dataclass(frozen=True)
class StatedRate:
    where: Range
    left: Term | None  # a lone figure has none
    sign: str  # a lone figure's is in the words before it, if anywhere
    right: Term
    order: str = ""  # O, Ω or Θ of the right side, or `TENDS`
    argument: Term | None = None  # the 100 of `D(100)`
    is_first: bool = True  # in its chain
    kind: str = ""  # of the network that its clause speaks of, or else the last before it in the sentence
    before: str = ""  # its clause, or the head of its column
    after: str = ""
    is_in_words: bool = False

    @property
    def sides(self) -> list[Term]:
        return [self.left, self.right] if self.left else [self.right]

    @property
    def compares(self) -> bool:
        return bool(self.left) and any(set(both.values()) <= set(letters(*self.sides)) for both in (ERRORS, SIZES))

    @property
    def link(self) -> Link | None:
        return Link(self.left, self.sign, self.right) if self.left and not self.order else None


class Statements:
    def __init__(self, note: Note, chains: Sequence[Chain], reader: Reader, symbols: ErrorSymbols) -> None:
        self.note, self.reader, self._chains, self._symbols = note, reader, chains, symbols
        every = (case for block in note.blocks for each in sentences(note, block) for case in _cases(note, each))
        self.sentences = [each for each in every if each.end - each.start < _LONGEST_SENTENCE]
        self._read: dict[Range, list[StatedRate]] = {}

    def within(self, start: int, end: int) -> list[Range]:
        return self.sentences[bisect_left(self.sentences, (start,)) : bisect_left(self.sentences, (end,))]

    def may_bound(self, sentence: Range) -> bool:
        formulas = (self.note.formula_at(at) for at in self._formula_starts(sentence))
        written = [formula.body.of(self.note.text) for formula in formulas if formula]
        return bool(kinds_in(sentence.of(self.note.text))) or any(
            map(self._symbols.named, [*written, sentence.of(self.note.skeleton)])
        )

    def of(self, sentence: Range) -> list[StatedRate]:
        if sentence not in self._read:
            found = self._worded(sorted(self._bare(sentence), key=lambda each: each.where), sentence)
            self._read[sentence] = self._respectively(self._joined(found), sentence)
        return self._read[sentence]

    def is_denied(self, sentence: Range, offset: int) -> bool:
        """A denial reaches both ways, up to a word such as "but"."""
        cuts = [turn.start() for turn in _TURN.finditer(self.note.skeleton, *sentence)]
        start = max((cut for cut in cuts if cut < offset), default=sentence.start)
        return bool(
            _DENIAL.search(self.note.skeleton, start, min((c for c in cuts if c >= offset), default=sentence.end))
        )

    def _formula_starts(self, sentence: Range) -> list[int]:
        first, last = (bisect_left(self.note.formulas, (at,)) for at in sentence)
        return [formula.start for formula in self.note.formulas[first:last]]

    def _bare(self, sentence: Range) -> Iterator[StatedRate]:
        note = self.note
        first, last = (bisect_left(self._chains, at, key=lambda chain: chain.sides[0].start) for at in sentence)
        taken = [Range(chain.sides[0].start, chain.sides[-1].end) for chain in self._chains[first:last]]
        for chain in self._chains[first:last]:
            yield from self._in_chain(chain)
        formulas = filter(None, map(note.formula_at, self._formula_starts(sentence)))
        pieces = [piece for formula in formulas for piece in _PIECE.finditer(note.text, *formula.body)]
        for piece in [*pieces, *_IN_PROSE.finditer(note.skeleton, *sentence)]:
            where = Range(*piece.span(1))
            if not piece[1].strip() or any(start < where.end and where.start < end for start, end in taken):
                continue
            if sign := _LOOSE_SIGN.search(piece[1]):
                left, right = piece[1][: sign.start()], self._side(piece[1][sign.end() :])
                yield from self._link(where, left, "=", replace(right, order=_ORDERS.get(sign[1] or sign[2], "Θ")))
            elif (lone := self._side(piece[1])).term:
                yield StatedRate(where, None, "", lone.term, lone.order)

    def _in_chain(self, chain: Chain) -> Iterator[StatedRate]:
        """In "at most 4/100 = 0.04", the first side is a lone figure too."""
        written = [side.of(self.note.text) for side in chain.sides]
        first = self._side(written[0])
        if first.term and not is_name(first.term) and chain.signs[0] not in FLIPPED and not _kinds_of(first.term):
            yield StatedRate(chain.sides[0], None, "", first.term, first.order)
        for at, (left, right) in enumerate(pairwise(chain.sides)):
            where, sign = Range(left.start, right.end), chain.signs[at].lstrip(":")
            yield from self._link(where, written[at], sign, self._side(written[at + 1]), is_first=not at)

    def _link(
        self, where: Range, written: str, sign: str, right: Side, *, is_first: bool = True
    ) -> Iterator[StatedRate]:
        left, arguments = self._side(written), self._symbols.arguments(where.of(self.note.text))
        if not right.term or left.order or len(arguments) > 1 or None in arguments:
            return
        order = TENDS if left.limit else right.order
        said = StatedRate(where, left.term, sign, right.term, order, next(iter(arguments), None), is_first)
        if is_first and _A_DISTANCE.search(written) and (sign in FLIPPED or order):
            yield replace(said, left=None, before="error")
        elif left.term or (is_first and not written):
            yield said

    def _side(self, written: str) -> Side:
        written = re.sub(r"(?<=\d)(?:\{,\}|,|\\,)(?=\d{3}\b)", "", written.strip(" .,;:&→\n"))
        if re.fullmatch(r"\+?(?:\\infty|∞)", written):
            return Side(apply("oo"))
        return self.reader.mention(self._symbols.named(written) or re.sub(r"\\?%", "/100", written))

    def _worded(self, found: Sequence[StatedRate], sentence: Range) -> Iterator[StatedRate]:
        note, kinds = self.note, [""]
        columns = note.blocks[note.block_index(sentence.start)].columns
        cuts = [sentence.start, *(end.end() for end in _CLAUSE_END.finditer(note.skeleton, *sentence)), sentence.end]
        for start, end in pairwise(cuts):
            column = note.skeleton[sentence.start : start].lstrip("| ").count("|")
            head = "".join(columns[column : column + 1])
            head = (self._symbols.named(head.strip("$")) or head).lower()
            inside = [each for each in found if start <= each.where.start < end]
            named = _subjects(f"{head} {note.text[start:end]}") or [
                kind for each in inside for kind in _kinds_of(each.sides[0])
            ]
            for each in inside:
                formula = note.formula_at(each.where.start)
                first, last = (formula.start, formula.end) if formula else each.where
                before, after = (" ".join(note.skeleton[a:b].lower().split()) for a, b in ((start, first), (last, end)))
                later = named * (not _SETS_THE_SCENE.fullmatch(before))
                following = kinds_in(" ".join(after.split()[:1]))
                own = _kinds_of(each.sides[0]) or kinds_in(each.where.of(note.text))
                kind = (own or following or _subjects(note.text[start:first])[-1:] or later or kinds[-1:])[0]
                signs = (sign for sign, words in _SIGNS_IN_WORDS.items() if re.search(rf"\b(?:{words})\Z", before))
                said = next(signs, "")
                sign, order = ("=", said) if said == "Θ" else (said, "")
                yield replace(
                    each,
                    sign=each.sign or sign,
                    order=each.order or order,
                    kind=kind,
                    before=f"{head or before} {each.before}".strip(),
                    after=after,
                )
            kinds += named * (not head)

    def _respectively(self, found: list[StatedRate], sentence: Range) -> list[StatedRate]:
        """After "the deep and shallow errors", two figures are theirs in that order."""
        if not (both := _BOTH.search(self.note.text, *sentence)):
            return found
        later = [each for each in found if each.where.start > both.end() and not _kinds_of(each.sides[0])]
        later = [each for each in later if not kinds_in(self.note.text[both.end() : each.where.end])]
        figures = [each for each in later if not each.left and each.right.op != "variable"]
        kinds = dict(zip(figures, kinds_in(both[0]), strict=False)) if len(figures) == 2 else {}
        return [
            replace(each, kind=kinds.get(each, ""), before=later[0].before if each in kinds else each.before)
            if each in later
            else each
            for each in found
        ]

    def _joined(self, found: Iterable[StatedRate]) -> list[StatedRate]:
        """Two figures with only a sign in words between them are a relation: "N exceeds 4"."""
        joined: list[StatedRate] = []
        for each in found:
            last = joined[-1] if joined and not joined[-1].left and not each.left and each.sign else None
            gap = self.note.skeleton[last.where.end : each.where.start].replace(MATHS, " ") if last else ""
            if last and letters(last.right) and _SIGN_ALONE.fullmatch(gap) and not _ATTRIBUTE.search(last.before):
                joined[-1] = replace(each, left=last.right, kind=last.kind, before=last.before)
            elif not each.left and (limit := _TENDS.match(each.after)):
                joined.append(
                    replace(each, left=each.right, sign="=", right=number(0) if limit[1] else apply("oo"), order=TENDS)
                )
            else:
                joined.append(each)
        return joined


def _cases(note: Note, sentence: Range) -> Iterator[Range]:
    """In "for N < 9 …, and for N > 9 …", each case counts as a sentence."""
    cuts = (found.start() for found in _NEXT_CASE.finditer(note.skeleton, *sentence))
    return map(Range._make, pairwise([sentence.start, *cuts, sentence.end]))


def _subjects(words: str) -> list[str]:
    return kinds_in(_OBJECT.sub("", words))


def _kinds_of(term: Term) -> list[str]:
    return [KIND_OF[x] for x in letters(term) if x in KIND_OF]
