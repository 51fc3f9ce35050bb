"""Hold the sizes and errors that follow a theorem about rates to its bounds.

Whatever the wording, a size and an error that are stated together for one kind of network are a point, which must lie
on or above the deep bound, or on or below the shallow one. So each figure is only sorted into sizes and errors, and
paired with one of the other sort: in "for ε = 0.01, deep needs 400 units and shallow 2500", both are paired with 0.01.
"""

import re
from collections.abc import Iterator, Sequence

from prover.kernel.terms import Term, apply, number, replace
from prover.notes.note import Range
from prover.notes.steps.errors import DEEP, ERROR_WORD, ERRORS, KIND, KIND_OF, SHALLOW, SIZE_WORD, SIZES
from prover.notes.steps.facts import is_name
from prover.notes.steps.sampling import agree, share_true, value
from prover.notes.steps.scope import MATCHES, Goal, Scope, small
from prover.notes.steps.statements import TENDS, StatedRate
from prover.notes.steps.terms import FLIPPED, Link, is_a_rate, letters, operations, parts, solved
from prover.notes.steps.theorems import A_RATIO, APT, APT_ORDER, COUNTS

Sorted = Sequence[tuple[str, StatedRate]]

SIZE, ERROR, RATIO = "size", "error", "ratio"
LOOSELY = re.compile(r"\b(?:about|roughly|approximately|around|nearly|almost|up to)\b")
WANTED = re.compile(
    r"\b(?:if|suppose|assume|wants?|when(?:ever)?|whether|needs?|means|say|requir\w+|to \w+)\b\W*(?:\w+\b ?){0,3}\Z"
)
_NOUN = re.compile(rf"(?P<error>{ERROR_WORD}|\bbounds?\b)|(?P<size>{SIZE_WORD}|\b(?:need|requir|threshold|cross))")
_LEADS_TO_A_FIGURE = re.compile(
    rf"(?:{ERROR_WORD}|{SIZE_WORD}|\b(?:is|are|of|to|at|bound|only|just|still|needs?|requires?|gives|equals)|:)\Z"
)
_OF_ANOTHER_THING = re.compile(r"(?:hidden )?(?:layer|dimension|sample|step|piece|term|order|bit|variable|input)|-")
_PLAIN = {"number", "variable", "neg", "mul", "div", "pow"}


class Figures:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._x = scope, scope.x
        self.sort_of_x = SIZE if scope.of_errors else ERROR  # a parameter of the target counts as an error
        self.given: dict[str, StatedRate] = {}  # the size and the error that the text is at
        self._asked: set[tuple[str, str, Term]] = set()  # a second size for one error is that of something else
        self.last: dict[str, Term] = {}  # by kind of network

    def forget(self) -> None:
        """The text has moved to another size or error."""
        self._asked, self.last = set(), {}

    def sort(self, said: StatedRate, sentence: Range) -> str:
        """Whether its right side is a size, an error or a ratio, if any."""
        scope, left, term = self._scope, said.left, said.right
        if not said.is_first or KIND_OF.keys() & letters(term) or said.order == TENDS or left in scope.constants:
            return ""
        if not left:
            return self._sort_by_words(said, scope.note.skeleton[sentence.start : said.where.start].lower())
        if is_name(left):
            return (
                self.sort_of_x if left is self._x else ERROR if left in (*scope.accuracies, *ERRORS.values()) else SIZE
            )
        is_goal = scope.of_errors and self._x in letters(left) and said.sign in "≤<"  # as in `4/N ≤ 0.01`
        return ERROR * (is_goal and not said.compares and (term in scope.accuracies or (value(term) or 1) < 1))

    def _sort_by_words(self, said: StatedRate, lead: str) -> str:
        scope, term, size = self._scope, said.right, value(self._scope.valued(said.right))
        nouns = ["", *(noun.lastgroup or "" for noun in _NOUN.finditer(lead))]
        if said.after.startswith(("times", "×", "x ")) or re.search(r"(?:factor|ratio) (?:of|is)\Z", said.before):
            return RATIO
        if A_RATIO.search(lead) or A_RATIO.search(said.before):
            return RATIO * bool(said.sign)
        if term is self._x or term in scope.accuracies:
            return ERROR * (term in scope.accuracies)
        if COUNTS.match(said.after) or ((size or 0) > 1 and re.match(rf"{KIND}(?! {ERROR_WORD})", said.after)):
            return SIZE
        if size and scope.note.blocks[scope.note.block_index(said.where.start)].kind == "row":
            is_named = said.kind or _NOUN.search(said.before) or scope.read.reader.term(said.before.strip("$"))
            return (ERROR if size < 1 else SIZE) * bool(is_named)
        is_led = said.sign or said.order or _LEADS_TO_A_FIGURE.search(said.before) or re.match(ERROR_WORD, said.after)
        if not (is_led or re.match(rf"(?:for|in|with) \w+ {KIND}", said.after)) or _OF_ANOTHER_THING.match(said.after):
            return ""
        if size is None:
            return SIZE * (SIZE in (nouns if scope.accuracy_in(term) else nouns[-1:]))
        return ERROR * bool(ERROR in nouns or said.kind or re.match(ERROR_WORD, said.after)) if size < 1 else nouns[-1]

    def points(self, figures: Sorted, sentence: Range) -> Iterator[Goal]:
        scope, by_sort = self._scope, {sort: [each for own, each in figures if own == sort] for sort in (SIZE, ERROR)}
        if any(not each.kind and sort != RATIO for sort, each in figures):
            self.forget()
        for sort, other in ((ERROR, SIZE), (SIZE, ERROR)):
            for each in (each for each in by_sort[sort] if each.kind in scope.theorem.curves):
                near = [said for said in by_sort[other] if said.kind == each.kind] or by_sort[other]
                partner = near[0] if len(near) == 1 else None if near else self.given.get(other)
                at = partner.right if partner and not letters(partner.right) else None
                if each.argument and not letters(each.argument):
                    at = each.argument
                elif sort == SIZE and scope.of_errors and self._x in letters(each.right):
                    is_matching = each.kind == SHALLOW and MATCHES.search(scope.note.text, *sentence)
                    at = scope.theorem.curves.get(DEEP) if is_matching else None
                elif sort == SIZE:
                    at = scope.accuracy_in(each.right) or at
                elif letters(each.right) or (near and near[0].kind == each.kind):
                    continue  # the size is asked about
                is_bar = each.sign == "<" or bool(re.search(r"\bun(?:less|til)\b", each.before))  # "none with fewer"
                is_meant = not scope.read.is_denied(sentence, each.where.start)
                if sort == SIZE and each.kind == SHALLOW and is_bar:
                    is_meant = each.sign != "<" or not is_meant
                is_meant &= not LOOSELY.search(each.before) and not re.search(r"\bfrom\Z", each.before)
                is_new = at and (each.left or letters(each.right) or (sort, each.kind, at) not in self._asked)
                if at and is_new and is_meant and scope.can_judge(each.right):
                    self._asked.add((sort, each.kind, at))
                    yield from self._point(sort, each, at)
                self.last[each.kind] = each.right
        for sort, said in by_sort.items():
            if len({each.right for each in said}) == 1 and (sort == ERROR or said[0].sign in ("", "=")):
                self.given[sort] = said[0]
            elif said:
                self.given.pop(sort, None)

    def _point(self, sort: str, said: StatedRate, at: Term) -> Iterator[Goal]:
        scope, kind, where, term = self._scope, said.kind, said.where, said.right
        curve, is_input = scope.theorem.curves[kind], sort == self.sort_of_x
        exact = solved(curve, self._x, at) if is_input else replace(curve, {self._x: at})
        moving = scope.accuracy_in(term) or self._x
        sign = said.sign.replace("<", "≤").replace(">", "≥")
        if moving in letters(term) and (said.order or sign == "≈" or is_a_rate(term, moving)):
            if exact and said.order in ("", "Θ", APT_ORDER[kind]):
                yield Goal(where, Link(exact, "=", term), (), APT_ORDER[kind], moving)
        elif is_input and sort == SIZE:
            yield from self._size(said, Link(replace(curve, {self._x: SIZES[kind]}), "≤", at))
            yield from self.exactly(said, curve, at)
        elif is_input or not exact or (said.left and not is_name(said.left)):
            return
        elif sort == ERROR and sign == FLIPPED[APT[kind]]:  # a slip if it is the bound's own value
            if agree(scope.valued(exact), term) and not WANTED.search(said.before) and "bound" not in said.before:
                yield Goal(where, Link(ERRORS[kind], sign, term), [Link(ERRORS[kind], APT[kind], exact)])
        else:
            is_exact = sort == ERROR and sign not in FLIPPED and "bound" in said.before
            whole = apply("ceil", exact) if sort == SIZE and kind == SHALLOW and not letters(term) else exact
            link = Link(whole, "=" if is_exact else APT[kind], term).mapped(scope.valued)
            is_rounded = sign == "≈" or any(part.value.denominator != 1 for part in parts(term))
            yield Goal(where, link._replace(sign="≈") if is_rounded and share_true(link) != 1 else link)

    def _size(self, said: StatedRate, reaches: Link) -> Iterator[Goal]:
        """One that is enough for a deep network, or that a shallow one needs."""
        size, unknown = said.right, SIZES[said.kind]
        at_size = reaches.mapped(lambda side: replace(side, {unknown: size}))
        if said.sign == "≈" or size.value.denominator != 1:
            yield Goal(said.where, at_size._replace(sign="≈"))
        elif said.kind == SHALLOW and said.sign != "≤":
            yield Goal(said.where, Link(unknown, "≥", size), [reaches])
        elif said.kind == SHALLOW and said.left and re.search("must|necess", said.before):
            yield Goal(said.where, Link(unknown, "≤", size), [reaches])
        elif said.kind == DEEP and said.sign in ("≥", ">"):
            yield Goal(said.where, reaches, [Link(unknown, said.sign, size), *small(reaches.right)])
        elif said.kind == DEEP and said.sign != "<":
            yield Goal(said.where, at_size, small(reaches.right))

    def exactly(self, said: StatedRate, bound: Term, goal: Term) -> Iterator[Goal]:
        """A size that is worked out from the constants, and not just named, is where the bound meets its goal."""
        scope = self._scope
        size, bound, goal = map(
            scope.valued, (said.right.args[0] if said.right.op == "ceil" else said.right, bound, goal)
        )
        link = Link(bound, "=" if letters(size) else "≈", goal).mapped(lambda side: replace(side, {self._x: size}))
        leaves, known = {part for part in parts(size) if not part.args}, {*parts(bound, goal), *scope.constants}
        is_plain = leaves - {number(1)} <= known - {self._x} and operations(size) <= _PLAIN and len(letters(size)) > 1
        is_comparable = is_plain if letters(size) else not letters(*link.sides)
        if len(leaves & known) > 1 and is_comparable and share_true(link, scope.hypotheses) == 0:
            yield Goal(said.where, link)
