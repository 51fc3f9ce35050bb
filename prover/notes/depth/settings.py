"""The setting that a sentence names, and where that of a lower bound does not carry to a claim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from prover.notes.depth.bounds import Bound
from prover.notes.depth.passages import Passage
from prover.notes.depth.wording import plain
from prover.notes.vocabulary import BOUNDS, SETTINGS

_SECTIONS = "norm", "wide_class", "narrow_class", "function", "restriction", "lifted"
_LETTER = re.compile(r"\b(?:on|for|over|class|in) \$?(?:\\in )?\\math(?:cal|scr) ?\{?([A-MP-Z])")


class Clash(NamedTuple):
    field: str
    of_bound: str
    of_claim: str

    def __str__(self) -> str:
        return f"the {self.field} differs. The lower bound is for {self.of_bound}, the claim for {self.of_claim}"


@dataclass(frozen=True)
class QuotedSetting:
    values: dict[str, list[str]]  # by section of the vocabulary
    words: str

    @classmethod
    def named_in(cls, text: str, *wordings: str) -> Self:
        """Each section takes its values from the first wording that names any."""
        values = {section: next(filter(None, (_named(section, w) for w in wordings)), []) for section in _SECTIONS}
        values["activation"] = _named("activation", plain(text).lower())  # a tag swallows the adjectives
        values["letter"] = [f"the class {letter}" for letter in _LETTER.findall(text)]
        for section, phrase in ("some_class", SETTINGS.some_class), ("some_function", SETTINGS.some_function):
            values[section] = [found["name"] for found in phrase.finditer(wordings[0])]
        return cls(values, " ".join(wordings))

    @classmethod
    def of_claim(cls, passage: Passage) -> Self:
        return cls.named_in(passage.text, passage.words)

    @classmethod
    def of_upper_bounds(cls, bounds: Sequence[Bound]) -> Self:
        own = (bound.clause if BOUNDS.shallow.search(bound.passage.words) else bound.passage.words for bound in bounds)
        return cls.named_in(" ".join(bound.passage.text for bound in bounds), " ; ".join(own))

    @classmethod
    def of_lower_bound(cls, bound: Bound, uppers: Sequence[Bound]) -> Self:
        passage, own = bound.passage, bound.passage.words
        for upper in uppers:
            own = own.replace(upper.clause, "") if upper.passage is passage else own
        earlier = (other.words for other in passage.earlier_in_block(2))
        return cls.named_in(passage.text, own, *earlier, *passage.frame[:1])

    @property
    def targets(self) -> list[str]:
        return self.values["narrow_class"] + self.values["function"]


def _named(section: str, words: str) -> list[str]:
    return [value for value, pattern in SETTINGS.group(section).items() if pattern.search(words)]


def clashes(lower: QuotedSetting, built: QuotedSetting, claimed: QuotedSetting) -> Iterator[Clash]:
    """Where the claim is silent, it is taken to be in the setting of the deep construction."""

    def both(section: str) -> tuple[list[str], list[str]]:
        return lower.values[section], claimed.values[section] or built.values[section]

    hardest_first = list(SETTINGS.group("norm"))
    there, here = both("norm")
    if there and here and hardest_first.index(there[-1]) < hardest_first.index(here[0]):
        yield Clash("norm", there[0], here[0])
    elif there == hardest_first[:1] and SETTINGS.approximation.search(claimed.words) and not claimed.values["norm"]:
        yield Clash("norm", there[0], "approximation")

    def unlisted(section: str) -> list[str]:
        """A target that is in none of our tables, but that the claim and the construction call by one name."""
        return [name for name in claimed.values[section] if name in built.values[section] and name not in lower.words]

    if lower.values["function"] and not claimed.targets and not built.targets and (other := unlisted("some_function")):
        yield Clash("target", lower.values["function"][0], other[0])
    narrow = claimed.targets or ([] if built.values["wide_class"] else built.targets or unlisted("some_class"))
    if lower.values["wide_class"] and not lower.targets and narrow and not claimed.values["wide_class"]:
        yield Clash("target", lower.values["wide_class"][0], narrow[0])
    for section in "function", "narrow_class", "letter", "activation":
        there, here = both(section)
        if there and here and not {*there} & {*here, *built.values[section]}:
            yield Clash("activation" if section == "activation" else "target", there[0], here[0])

    for restriction in lower.values["restriction"]:
        if restriction in claimed.values["lifted"]:
            yield Clash("class of networks", restriction, "networks with no such restriction")
