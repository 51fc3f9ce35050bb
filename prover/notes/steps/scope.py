"""What is in force at one place after a theorem about rates: the values of its constants, and the names it defines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from fractions import Fraction
from typing import NamedTuple

from prover.kernel.terms import Term, number, replace, variable
from prover.notes.note import Range
from prover.notes.steps.errors import ACCURACY_LETTERS, DEEP, ERRORS, KIND_OF, SHALLOW, SIZE_LETTERS, SIZES
from prover.notes.steps.facts import defines, is_name
from prover.notes.steps.hypotheses import hypotheses
from prover.notes.steps.sampling import agree, share_true
from prover.notes.steps.statements import StatedRate, Statements
from prover.notes.steps.terms import FLIPPED, Link, functions, letters, solved, stem
from prover.notes.steps.theorems import Theorem

MATCHES = re.compile(r"\b(?:match|as (?:accurate|good|well)|same (?:error|accuracy|guarantee))")
_SOME = re.compile(r"\b(?:exists?|there (?:is|are)|some|suitable)\b", re.IGNORECASE)
_IMPLIED_KIND = {DEEP: re.compile(r"\b(?:suffic(?:es?|ient)|enough)\b"), SHALLOW: re.compile(r"\bnecessary\b")}


class Goal(NamedTuple):
    where: Range
    link: Link
    facts: Sequence[Link] = ()
    order: str = ""  # O, Ω, Θ, `TENDS` or `EVENTUALLY`, where it is about a limit
    moving: Term | None = None  # the letter of that limit


def small(accuracy: Term | None) -> list[Link]:
    """It stands for "small enough"."""
    return [Link(accuracy, "<", number(Fraction(1, 1000)))] if accuracy and accuracy.op == "variable" else []


class Scope:
    def __init__(self, read: Statements, theorem: Theorem) -> None:
        self.read, self.note, self.theorem, self.x = read, read.note, theorem, theorem.variable
        self.of_errors, self.constants = theorem.measures is ERRORS, set(theorem.constants)
        self.accuracies = [x for x in map(variable, ACCURACY_LETTERS) if x not in self.constants]
        self.hypotheses = theorem.hypotheses
        self.values: dict[Term, Term] = {}  # of its constants, in an example
        self.names: dict[Term, Term] = {}  # such as a threshold
        self.local: list[Link] = []  # on the sentence's own letters, as in "for any θ in (0, 1)"

    def enter(self, sentence: Range) -> list[StatedRate]:
        """What the sentence states in known letters, after the theorem's hypotheses."""
        usual = {self.x, *self.accuracies, *self.constants, *KIND_OF}
        said = () if _SOME.search(self.note.skeleton, *sentence) else hypotheses(self.note, sentence, self.read.reader)
        self.local = [each for each in said if isinstance(each, Link) and each.left not in usual]
        known = usual | {each.left for each in self.local}
        found = [self._learnt(each) for each in self.read.of(sentence)]
        found = [each for each in found if each.where.start >= self.theorem.where.end and self._is_in(known, each)]
        return list(self._with_kinds(found, sentence))

    def valued(self, term: Term) -> Term:
        return replace(term, self.values)

    def accuracy_in(self, *terms: Term) -> Term | None:
        return next((name for name in self.accuracies if name in letters(*terms)), None)

    def can_judge(self, *stated: Term) -> bool:
        """A number says nothing of bounds whose constants may have got their values in words."""
        unvalued = self.constants.intersection(letters(*map(self.valued, self.theorem.curves.values())))
        return not unvalued or bool(set(letters(*stated)) - {self.x})

    def on_curves(self, term: Term) -> Term:
        """With the bounds for the errors and the sizes."""
        theorem, accuracy = self.theorem, self.accuracy_in(term) or [*self.accuracies, self.x][0]
        put = {theorem.measures[kind]: curve for kind, curve in theorem.curves.items()}
        sizes = {SIZES[kind]: solved(curve, self.x, accuracy) for kind, curve in theorem.curves.items()}
        return replace(term, {name: size for name, size in sizes.items() if size} | put)

    def _learnt(self, said: StatedRate) -> StatedRate:
        said = changed(said, right=replace(said.right, self.names))
        link = said.link
        if link and defines(link) and set(letters(link.right)) <= self.constants:
            if link.left in self.constants:
                new = {link.left: self.valued(link.right)}  # it may follow `C = c`
                self.values = {name: replace(term, new) for name, term in self.values.items()} | new
            elif link.left not in (self.x, *self.accuracies, *KIND_OF):
                self.names[link.left] = link.right
        elif link and link.sign in FLIPPED and set() < set(letters(*link.sides)) <= self.constants:
            self.hypotheses += [link] * (share_true(link, self.hypotheses) not in (0, 1, None))
        return said

    def _is_in(self, known: set[Term], said: StatedRate) -> bool:
        is_a_size = said.left and is_name(said.left) and stem(said.left.name) in (*SIZE_LETTERS, self.x.name)
        sides = [said.right] if is_a_size else said.sides
        return set(letters(*sides)) <= known and not functions(*sides)

    def _with_kinds(self, found: Sequence[StatedRate], sentence: Range) -> Iterator[StatedRate]:
        """Where no network is named, one of the bounds may stand for it, or a word such as "sufficient"."""
        implied = ""
        for each in found:
            curves = (kind for kind, curve in self.theorem.curves.items() if each.left and agree(each.left, curve))
            words = (kind for kind, words in _IMPLIED_KIND.items() if words.search(f"{each.before} {each.after}"))
            implied = next(curves, "") or next(words, implied)
            is_matching = self.x in letters(each.right) and MATCHES.search(self.note.text, *sentence)
            yield changed(each, kind=SHALLOW if is_matching else each.kind or implied)
