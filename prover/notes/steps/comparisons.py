"""Hold what a theorem about rates says of both kinds of network to its bounds: which wins where, and by how much.

In "A implies B" and "B whenever A", B must also follow from A.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from itertools import pairwise

from prover.kernel.terms import Term, apply, number, replace
from prover.notes.note import Range
from prover.notes.steps.errors import DEEP, ERROR_WORD, KIND, KIND_OF, SHALLOW, SIZES, kinds_in
from prover.notes.steps.facts import defines
from prover.notes.steps.figures import ERROR, LOOSELY, RATIO, WANTED, Figures, Sorted
from prover.notes.steps.sampling import share_true, value
from prover.notes.steps.scope import Goal, Scope, small
from prover.notes.steps.statements import StatedRate
from prover.notes.steps.terms import FLIPPED, Link, letters, operations, sides_of
from prover.notes.steps.theorems import A_RATIO, is_in_proof

EVENTUALLY = "eventually"
_words = partial(re.compile, flags=re.IGNORECASE | re.DOTALL)
_SEPARATES = _words(r"\b(?:separat(?:ion|es?|ed)|depth (?:\w+ ){0,2}(?:wins|helps|pays|better)|advantage|gap)\b")
_RANKS = _words(
    rf"({KIND})(?:(?!{KIND}|rate|exponent|constant)[^,;]){{0,60}}?\b(?<!or )"
    r"(?:(?:win|beat|outperform|overtake)s?|better|ahead|more accurate|(?P<worse>worse)"
    r"|(?P<sized>cheaper|smaller|lower(?! bound)|less|below|(?P<more>larger|greater|higher|exceeds|above)))\b"
    r"(?! (?:than |by )?[\d$\\])"
)
_IN_THE_END = _words(r"\b(?:large|small|eventually|asymptotically|beyond|past)\b")
_CROSSES = _words(
    r"\b(?:cross(?:es|ing|-?over)?|meet|intersect|coincide|break[- ]even|threshold|transition|agree"
    r"|equal(?! (?!at|when|and|gives|yields)\w))\b"
)
_LEAST = _words(
    r"\b(?:(?:smallest|first|(?<!at )least|minim\w+)\b.*\b(?:with|which|where|giv\w+|guarantee\w*)"
    r"|(?P<start>starts?|begins?|opens|from\W*\Z))"
)
_REWRITES = _words(r"\b(?:multipl[iy]|divid|solv|rearrang|simplif[iy]|reduc)(?:ing|es)\b")
_SAME = _words(
    rf"{_REWRITES.pattern}|\b(?:that is|equivalent\w*|iff|if and only if|(?:exactly|precisely) when)\b"
    r"|⇔|⟺|[Ll]eftrightarrow|i\.e\.|\A\W*,\W*or\W*\Z"
)
_IMPLIES = _words(
    r"\b(?:only (?:\w+ )?(?:if|when)|implies|forces|requires|yields|then|so|hence|gives)\b|[⇒⟹]|Rightarrow"
)
_FOLLOWS = _words(r"\b(?:whenever|if|when|once|as soon as|provided|for (?:all|every|any)|suffices|is enough)\b")
_UNRELATED = rf"(?<!if )\band\b(?! (?:hence|so)\b)|;|{KIND}"
_ONE = number(1)
LONGEST_JOIN = 70  # characters


class Comparisons:
    def __init__(self, scope: Scope, figures: Figures) -> None:
        self._scope, self._figures, self._theorem, self._x = scope, figures, scope.theorem, scope.x
        self._earlier: list[StatedRate] = []  # the last relation of the sentence before
        self._threshold: list[Link] = []  # the range in which the theorem compares the two

    def ranges(self, found: Sequence[StatedRate], figures: Sorted) -> list[Link]:
        scope, sizes = self._scope, (each for sort, each in figures if sort == self._figures.sort_of_x)
        lone = (Link(self._x, each.sign, each.right) for each in sizes if not each.left)
        links = [*filter(None, (each.link for each in found)), *lone]
        ranges = [link for link in links if link.sign in FLIPPED and self._is_a_range(link)]
        return ranges + scope.local * bool(ranges)

    def in_words(self, sentence: Range, figures: Sorted, *, has_range: bool) -> list[StatedRate]:
        """As in "the deep network wins", which is said of the bounds."""
        scope, start = self._scope, max(sentence.start, self._theorem.where.end)
        words, sizes = (
            scope.note.text[start : sentence.end],
            [s for sort, s in figures if sort == self._figures.sort_of_x],
        )
        ranks, ranges = _RANKS.search(words), [each.where for each in sizes if each.sign in FLIPPED]
        found = ranks or (_SEPARATES.search(words) if has_range and not re.search(r"though|\bbut\b", words) else None)
        if not found or len(self._theorem.bounds) < 2:
            return []
        is_of_sizes = ranks and ranks["sized"] and not re.search(rf"{ERROR_WORD}|bound", words[ranks.start() :])
        if scope.of_errors and (is_of_sizes or any(scope.accuracy_in(each.right) for each in sizes)):
            return []
        is_less = not ranks or (kinds_in(ranks[1]) == [DEEP]) != bool(ranks["more"] or ranks["worse"])
        sign = ("<" if "strict" in words else "≤") if is_less else "≥"
        where = ranges[-1] if ranges else Range(start + found.start(), start + found.end())
        return [
            StatedRate(where, self._theorem.measures[DEEP], sign, self._theorem.measures[SHALLOW], is_in_words=True)
        ]

    def goals(self, found: Sequence[StatedRate], figures: Sorted, sentence: Range) -> Iterator[Goal]:
        scope, theorem, ranges = self._scope, self._theorem, self.ranges(found, figures)
        relations = [each for each in found if each.link and each.left not in scope.names and not each.is_in_words]
        goes_on = relations and _REWRITES.search(scope.note.text, sentence.start, relations[0].where.start)
        for before, after in pairwise(self._earlier * bool(goes_on) + relations):
            yield from self._joined(before, after, ranges)
        self._earlier, is_proof = relations[-1:], is_in_proof(scope.note, sentence.start)
        for each in found:
            if each.compares:
                yield from self._comparison(each, ranges, figures, sentence)
            elif each.link and self._is_bound(each) and theorem.is_supposed and (is_proof or not each.is_first):
                yield Goal(each.where, each.link, [*theorem.bounds, *(ranges or self._threshold)])
        for sort, each in figures if len(theorem.curves) > 1 else ():
            if sort == RATIO:
                yield from self._ratio(each, sentence)
            elif sort == self._figures.sort_of_x and scope.can_judge(each.right) and self._x not in letters(each.right):
                yield from self._crossing(each, sentence, is_threshold=any(each.is_in_words for each in found))

    def _is_a_range(self, link: Link) -> bool:
        names = set(letters(*link.sides)) - self._scope.constants - {each.left for each in self._scope.local}
        return names == {self._x}

    def _is_bound(self, said: StatedRate) -> bool:
        names = letters(*said.sides)
        has_one = sum(x in self._theorem.measures.values() for x in names) == 1 and not self._scope.accuracy_in(*names)
        return said.sign in FLIPPED and has_one and self._x in names and said.argument in (None, self._x)

    def _comparison(self, said: StatedRate, ranges: list[Link], figures: Sorted, sentence: Range) -> Iterator[Goal]:
        """It is meant in the ranges of its sentence, or else at the size that the text is at, or else in the end."""
        scope, theorem, where = self._scope, self._theorem, said.where
        link = Link(said.sides[0], said.sign, said.right)
        mentions = kinds_in(scope.note.skeleton[theorem.near.start : where.start])
        if (len(theorem.bounds) < 2 and SHALLOW in mentions) or WANTED.search(said.before):
            return
        worst, is_own = link.mapped(scope.on_curves), set(letters(*link.sides)) >= set(theorem.measures.values())
        moving = self._x if is_own else scope.accuracy_in(*worst.sides)
        is_late, at = _IN_THE_END.search(scope.note.skeleton, *sentence), said.argument
        if not at or letters(at):
            sort = self._figures.sort_of_x if is_own else ERROR
            given = self._figures.given.get(sort)
            near = [each for own, each in figures if own == sort] or ([given] if given and not is_late else [])
            is_at = len(near) == 1 and near[0].sign in ("", "=") and (near[0].left or not near[0].kind)
            at = near[0].right if is_at and not letters(near[0].right) else None
        if is_own and ranges and not said.order:
            self._threshold = self._threshold or ranges * (not said.is_in_words)
            if scope.can_judge(*sides_of(*ranges)):
                is_whole = said.is_in_words and len(theorem.curves) > 1
                yield Goal(where, worst, ranges) if is_whole else Goal(where, link, [*theorem.bounds, *ranges])
        elif is_own and self._x in letters(*link.sides) and link.sign in FLIPPED:  # their gap or ratio, at any size
            yield Goal(where, link, [*theorem.bounds, *self._threshold])
        elif not moving or KIND_OF.keys() & letters(*worst.sides):
            return
        elif said.order or (not is_own and moving in letters(link.right)):
            if link.left.op == "div" and (said.order or "log" not in operations(*worst.sides)):
                yield Goal(where, worst, (), said.order or "Θ", moving)
        elif at:
            point = worst.mapped(lambda side: replace(scope.valued(side), {moving: at}))
            is_near = share_true(point) != 1 and (link.sign not in FLIPPED or share_true(point._replace(sign="≈")))
            yield from [Goal(where, point._replace(sign="≈") if is_near else point)] * (not letters(*point.sides))
        elif is_own and link.sign in FLIPPED and (is_late or not said.is_in_words):
            yield Goal(where, worst, (), EVENTUALLY, moving)

    def _joined(self, before: StatedRate, after: StatedRate, ranges: list[Link]) -> Iterator[Goal]:
        """The middle of `E ≤ a < b ≤ E'`, or two relations on the size of which one is said to follow."""
        scope, theorem, first, second = self._scope, self._theorem, before.link, after.link
        if not first or not second or {before.argument, after.argument} - {None, self._x}:
            return
        if not after.is_first:
            facts = [fact for fact in ranges if fact != second] or self._threshold
            if self._is_bound(before) and self._is_a_range(second) and facts and letters(after.right):
                yield Goal(after.where, second, facts)
            return
        between = scope.note.text[before.where.end : after.where.start]
        is_same = _SAME.search(between)
        is_forward = bool(is_same or _IMPLIES.search(between))
        is_backward = not is_same and "only" not in between and bool(_FOLLOWS.search(between))
        if len(between) > LONGEST_JOIN or is_forward == is_backward or re.search(_UNRELATED, between):
            return
        premise, said, link = (first, after, second) if is_forward else (second, before, first)
        names, given = set(letters(*link.sides)), set(letters(*premise.sides))
        measures, moving = (names | given) & KIND_OF.keys(), {self._x, *theorem.measures.values()}
        if not names & moving or not given & moving or link.sign not in FLIPPED or self._is_bound(said):
            return
        if (names ^ given) & set(scope.accuracies) or measures - {theorem.measures[kind] for kind in theorem.curves}:
            return
        put = {self._x: premise.right} if defines(premise) and premise.left is self._x else {}
        stated = (link, *(bound for bound in theorem.bounds if bound.left in measures), *[premise] * (not put))
        link, *facts = (each.mapped(partial(replace, mapping=put)) for each in stated)
        if not measures or scope.can_judge(*(names | given) - measures):
            yield Goal(said.where, link, [*facts, *small(scope.accuracy_in(*link.sides))])
        if is_same and premise.sign in FLIPPED and not measures and self._x not in premise.sides:  # else it may round
            yield Goal(before.where, premise, [link, *small(scope.accuracy_in(*link.sides))])

    def _crossing(self, said: StatedRate, sentence: Range, *, is_threshold: bool) -> Iterator[Goal]:
        """Where the bounds meet. A whole number may be the first one past that, or the last one before."""
        scope, size = self._scope, self._scope.valued(said.right)
        meet = Link(self._theorem.curves[DEEP], "≈", self._theorem.curves[SHALLOW]).mapped(scope.valued)
        lead = scope.note.skeleton[sentence.start : said.where.start]
        first = _LEAST.search(lead) if _SEPARATES.search(scope.note.text, *sentence) else None
        if (scope.of_errors and scope.accuracy_in(size)) or LOOSELY.search(lead):
            return
        if said.sign in FLIPPED:
            if _CROSSES.search(said.before) and said.sign in "≥>":
                yield Goal(said.where, meet._replace(sign="≤"), [Link(self._x, said.sign, size)])
            yield from self._figures.exactly(said, *meet.sides) if is_threshold else ()
        elif _CROSSES.search(lead) or first or (said.left in scope.names and scope.values and not letters(size)):
            sizes = apply("add", size, apply("neg", _ONE)), size, apply("add", size, _ONE)
            before, at, past = (meet.mapped(partial(replace, mapping={self._x: n})) for n in sizes)
            if letters(size) and operations(size).isdisjoint({"ceil", "floor", "max"}):
                yield Goal(said.where, at._replace(sign="="))
            elif first and not letters(size):
                yield Goal(said.where, at._replace(sign="≤" if first["start"] else "<"))
            elif not letters(size):
                is_next = share_true(before._replace(sign="≥")) and share_true(past._replace(sign="<"))
                yield from [Goal(said.where, at)] * bool(share_true(at) or not is_next)

    def _ratio(self, said: StatedRate, sentence: Range) -> Iterator[Goal]:
        """A number is the ratio of the last two figures. A formula is read the way up that is said, or fits."""
        scope, stated, last = self._scope, said.right, self._figures.last
        moving = scope.accuracy_in(stated) or self._x
        if len(last) > 1 and not letters(stated, *last.values()):
            link = Link(apply("div", last[SHALLOW], last[DEEP]), "≥", stated)
            if (value(stated) or 0) > 1 and not LOOSELY.search(said.before):
                yield Goal(said.where, link if share_true(link) else link._replace(sign="≈"))
        elif moving in letters(stated):
            measures = self._theorem.measures if moving is self._x else SIZES
            words = A_RATIO.split(scope.note.text[sentence.start : said.where.end + 40])[-1]
            is_down = (kinds_in(words) or [SHALLOW] * bool(re.search("diverg|grow", words)))[:1] == [DEEP]
            up, down = (apply("div", measures[a], measures[b]) for a, b in ((SHALLOW, DEEP), (DEEP, SHALLOW)))
            if not kinds_in(words) and not re.search("diverg|grow", words):
                put = Link(down, "=", stated).mapped(lambda side: scope.valued(scope.on_curves(side)))
                is_down = share_true(is_proportional(put, moving)) == 1
            is_exact = said.sign == ("≤" if is_down else "≥") and moving is self._x
            ratio = changed(said, left=down if is_down else up, order=said.order or "Θ" * (not is_exact), before="")
            yield from self._comparison(ratio, [], [], sentence)


def is_proportional(link: Link, letter: Term) -> Link:
    ratio = apply("div", *link.sides)
    return Link(ratio, "=", replace(ratio, {letter: _ONE}))
