"""Gather a note's argument about depth: what it claims, what it bounds, and what else speaks for it."""

import re
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

from prover.notes import readers
from prover.notes.depth import citations
from prover.notes.depth.bounds import BOUNDS, Bound, find_bounds
from prover.notes.depth.claims import CLAIMS, Claim, find_claims
from prover.notes.depth.links import Link, document, find_links
from prover.notes.depth.passages import Passage, passages
from prover.notes.note import Note
from prover.notes.project import Project
from prover.notes.readers.notebook import BrokenNotebook

_MOST_LINKS = 200
_FURTHEST_LINK = 2  # a record cites a source, whose reading note holds the bound
_STATED_LOWER = re.compile(
    r"^(?!\s*(?:conjecture|evidence|#)).*\b(?:shallow (?:size )?lower bound|using)\b", re.I | re.M
)
_REFERENCE = re.compile(r"\\(?:[cC]|auto|eq)?ref\{([^{},]+)")


@dataclass
class Argument:
    path: str
    note: Note
    project: Project

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.note, self.note.macros)

    @cached_property
    def claims(self) -> list[Claim]:
        return list(find_claims(self.passages))

    @cached_property
    def asserted(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.doubt]

    @cached_property
    def bounds(self) -> list[Bound]:
        macros = {name: macro for note in self._siblings.values() for name, macro in note.macros.items()}
        found = passages(self.note, macros | self.note.macros) if macros else self.passages
        claiming = {claim.passage.start for claim in self.claims}
        return list(find_bounds(found, {passage for passage in found if passage.start in claiming}))

    @cached_property
    def lower_bounds(self) -> list[Bound]:
        """Those that the note states, each with any flaw that shows in the note that it points to."""
        return [self._followed(bound) for bound in self.bounds if bound.kind == "lower"]

    @cached_property
    def is_supported_elsewhere(self) -> bool:
        """By a claim block, a cited work, another file of the document, or a linked note."""
        siblings = (Argument(path, note, self.project) for path, note in self._siblings.items())
        return (
            self._has_outside_support
            or any(other._stands_alone(self) for other in siblings)
            or self._leads_to_support(self._links)
        )

    def links_in(self, passage: Passage) -> list[Link]:
        return list(find_links(passage.note.text[passage.start : passage.end], self.path, self.project))

    def cites_unknown_work(self, passage: Passage) -> bool:
        """Or a theorem that stands in a file that we do not have."""
        entries = [self._references.get(key, "") for key in citations.keys(passage.text)]
        sources = [self.note.source, *self._document.values()]
        labels = [
            rf"\label{{{label}}}" for label in _REFERENCE.findall(passage.text) if re.match("th|lem|prop|cor", label)
        ]
        elsewhere = any(all(label not in source for source in sources) for label in labels)
        return elsewhere or citations.cites_unknown_work(passage.text, entries)

    @cached_property
    def _document(self) -> dict[str, str]:
        return document(self.path, self.note, self.project)

    @cached_property
    def _siblings(self) -> dict[str, Note]:
        return {path: readers.read(path, text) for path, text in self._document.items() if not path.endswith(".bib")}

    @cached_property
    def _references(self) -> dict[str, str]:
        entries = citations.reference_list(self.passages)
        if "@" in self.note.text or "cite" in self.note.text:
            for path in self.project.named("*.bib"):
                entries |= citations.bibliography(self.project.read(path) or "")
        return entries

    @cached_property
    def _standing(self) -> list[Passage]:
        """The sentences whose citations and links the writer leans on."""
        return [
            passage
            for passage in self.passages
            if not BOUNDS.retracted.search(passage.words) and not BOUNDS.not_leaned_on.search(passage.words)
        ]

    @cached_property
    def _links(self) -> list[Link]:
        return [link for passage in self._standing for link in self.links_in(passage)]

    @cached_property
    def _has_outside_support(self) -> bool:
        if _STATED_LOWER.search("\n".join(line for _, line in self.note.claim_lines)):
            return True
        text = "\n".join(passage.text for passage in self._standing)
        return citations.separates("\n".join([text, *(self._references.get(key, "") for key in citations.keys(text))]))

    def _stands_alone(self, whole: "Argument | None" = None) -> bool:
        if whole:  # files of one document share their macros
            macros = {
                name: macro for note in (whole.note, *whole._siblings.values()) for name, macro in note.macros.items()
            }
            self.note = replace(self.note, macros=macros)
        stated = find_bounds(self.passages, {claim.passage for claim in self.claims})
        return any(bound.supports and bound.side == "shallow" for bound in stated) or self._has_outside_support

    def _leads_to_support(self, links: list[Link]) -> bool:
        seen = {self.path, None}
        pending = deque((link.path, 1) for link in links)
        while pending and len(seen) < _MOST_LINKS:
            path, distance = pending.popleft()
            if path is None or path in seen:
                continue
            seen.add(path)
            source = self.project.read(path) or ""
            if path.endswith(".claim"):
                if _STATED_LOWER.search(source):
                    return True
            elif (other := self._open(path, source)) and not CLAIMS.void_status.fullmatch(other.note.status):
                if other._stands_alone():
                    return True
                if distance < _FURTHEST_LINK:
                    pending.extend((link.path, distance + 1) for link in other._links)
        return False

    def _open(self, path: str, source: str) -> "Argument | None":
        try:
            return Argument(path, readers.read(path, source), self.project)
        except BrokenNotebook:
            return None

    def _followed(self, bound: Bound) -> Bound:
        links = [] if bound.flaw else [link for link in self.links_in(bound.passage) if link.path]
        if not links or self._leads_to_support(links):
            return bound
        others = (self._open(link.path or "", self.project.read(link.path or "") or "") for link in links)
        if void := next((o for o in others if o and CLAIMS.void_status.fullmatch(o.note.status)), None):
            return replace(bound, flaw=f"the record that this rests on is {void.note.status}")
        if bound.is_quantified:
            return bound
        return replace(bound, flaw=f"{links[0].name} has no shallow lower bound")
