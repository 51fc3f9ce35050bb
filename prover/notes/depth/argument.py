"""A note's argument about depth: what it claims, what it bounds, and what else speaks for it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from prover.notes import readers
from prover.notes.depth.bounds import Bound, find_bounds
from prover.notes.depth.claims import Claim, find_claims, may_hold_claims
from prover.notes.depth.links import Link
from prover.notes.depth.passages import Passage, passages
from prover.notes.depth.sources import Sources
from prover.notes.note import Note
from prover.notes.project import Project
from prover.notes.readers.notebook import BrokenNotebook
from prover.notes.vocabulary import STANCE

_MOST_LINKED_NOTES = 200
_FURTHEST_LINK = 2  # a record cites a source, whose reading note holds the bound
# In the claim language. Whether the bound is used rightly there is for the full checker to say.
_FORMAL_LOWER = re.compile(
    r"^(?![ \t]*(?:conjecture|evidence|#)).*\b(?:shallow \w* ?lower bound|using)\b.*", re.I | re.M
)


class Support(NamedTuple):
    """The sentence that gives or cites a shallow lower bound."""

    path: str
    line: int
    text: str


@dataclass
class Argument:
    path: str
    note: Note
    project: Project
    opened: "dict[str, Argument]" = field(default_factory=dict)  # the linked notes, by path

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.note, self.note.blocks, self.note.macros)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.path, self.note, self.passages, self.project)

    @cached_property
    def claims(self) -> list[Claim]:
        return list(find_claims(self.passages)) if may_hold_claims(self.note) else []

    @cached_property
    def asserted(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.doubt]

    @cached_property
    def bounds(self) -> list[Bound]:
        shared = self.sources.macros
        found = self.passages if shared == self.note.macros else passages(self.note, self.note.blocks, shared)
        return list(find_bounds(found, self.claims))

    @cached_property
    def upper_bounds(self) -> list[Bound]:
        return [bound for bound in self.bounds if bound.kind in ("upper", "need")]

    @cached_property
    def deep_upper_bounds(self) -> list[Bound]:
        return [bound for bound in self.upper_bounds if bound.side != "shallow"]

    @cached_property
    def possible_bounds(self) -> list[Bound]:
        """All that may be a shallow lower bound."""
        unread = (bound for bound in self.bounds if bound.kind == "unread")
        return sorted([*unread, *self.supporting_bounds], key=lambda bound: bound.passage.start)

    @cached_property
    def bounding(self) -> set[Passage]:
        """The sentences that give a bound which we can read."""
        return {bound.passage for bound in self.bounds if bound.kind != "unread"}

    @cached_property
    def lower_bounds(self) -> list[Bound]:
        """Those that the note states, each with any flaw that shows in the note that it points to."""
        return [self._followed(bound) for bound in self.bounds if bound.kind == "lower"]

    @cached_property
    def supporting_bounds(self) -> list[Bound]:
        return [bound for bound in self.lower_bounds if bound.supports]

    @cached_property
    def plain_bounds(self) -> list[Bound]:
        return [bound for bound in self.supporting_bounds if bound.is_plain_support]

    @cached_property
    def outside_support(self) -> Support | None:
        """From a claim block, a cited work, another file of the document, or a linked note."""
        shared = self.sources.macros
        siblings = (
            Argument(path, replace(note, macros=shared), self.project) for path, note in self.sources.siblings.items()
        )
        return self._cited_or_formal or _first_support(siblings) or self._linked_support(self.sources.links)

    def support_in(self, passage: Passage) -> Support:
        return Support(self.path, passage.span.line, passage.written)

    @property
    def _is_void(self) -> bool:
        return bool(STANCE.void_status.fullmatch(self.note.status))

    @cached_property
    def _cited_or_formal(self) -> Support | None:
        whole = [(0, self.note.source)] if self.path.endswith(".claim") else self.note.claim_lines
        for start, lines in whole:
            if formal := _FORMAL_LOWER.search(lines):
                return Support(self.path, self.note.position(start + formal.start())[0], formal[0])
        citation = self.sources.citation_of_a_separation
        return self.support_in(citation) if citation else None

    @cached_property
    def own_support(self) -> Support | None:
        """For another note to lean on."""
        stated = (b.passage for b in find_bounds(self.passages, self.claims) if b.supports and b.side == "shallow")
        return next(map(self.support_in, stated), None) or self._cited_or_formal

    def _linked_support(self, links: list[Link], steps: int = _FURTHEST_LINK) -> Support | None:
        standing = [other for other in self._open(links) if not other._is_void]
        if (support := _first_support(standing)) or steps == 1:
            return support
        return self._linked_support([link for other in standing for link in other.sources.links], steps - 1)

    def _open(self, links: list[Link]) -> "list[Argument]":
        paths = dict.fromkeys(link.path for link in links if link.path and link.path != self.path)
        for path in paths:
            if path not in self.opened and len(self.opened) < _MOST_LINKED_NOTES:
                with suppress(BrokenNotebook):
                    note = readers.read(path, self.project.read(path) or "")
                    self.opened[path] = Argument(path, note, self.project)
        return [self.opened[path] for path in paths if path in self.opened]

    def _followed(self, bound: Bound) -> Bound:
        links = [] if bound.flaw else [link for link in self.sources.links_in(bound.passage) if link.path]
        if not links or self._linked_support(links):
            return bound
        if void := [other for other in self._open(links) if other._is_void]:
            return replace(bound, flaw=f"the record that this rests on is {void[0].note.status}")
        return bound if bound.is_quantified else replace(bound, flaw=f"{links[0].name} has no shallow lower bound")


def _first_support(others: Iterable[Argument]) -> Support | None:
    return next(filter(None, (other.own_support for other in others)), None)
