"""A note's argument about depth: what it claims, what it bounds, and what else speaks for it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from prover.notes import readers
from prover.notes.depth.bounds import Bound, find_bounds
from prover.notes.depth.claims import CLAIMS, Claim, find_claims
from prover.notes.depth.links import Link
from prover.notes.depth.passages import Passage, passages
from prover.notes.depth.sources import Sources
from prover.notes.note import Note
from prover.notes.project import Project
from prover.notes.readers.notebook import BrokenNotebook

_MOST_LINKED_NOTES = 200
_FURTHEST_LINK = 2  # a record cites a source, whose reading note holds the bound
# In the claim language. Whether the bound is used rightly there is for the full checker to say.
_FORMAL_LOWER = re.compile(r"^(?!\s*(?:conjecture|evidence|#)).*\b(?:shallow \w* ?lower bound|using)\b", re.I | re.M)


@dataclass
class Argument:
    path: str
    note: Note
    project: Project
    opened: "dict[str, Argument]" = field(default_factory=dict)  # the linked notes, by path

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.note, self.note.macros)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.path, self.note, self.passages, self.project)

    @cached_property
    def claims(self) -> list[Claim]:
        return list(find_claims(self.passages))

    @cached_property
    def asserted(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.doubt]

    @cached_property
    def bounds(self) -> list[Bound]:
        shared = self.sources.macros
        found = self.passages if shared == self.note.macros else passages(self.note, shared)
        return list(find_bounds(found, self.claims))

    @cached_property
    def deep_upper_bounds(self) -> list[Bound]:
        return [bound for bound in self.bounds if bound.kind == "upper" and bound.side != "shallow"]

    @cached_property
    def lower_bounds(self) -> list[Bound]:
        """Those that the note states, each with any flaw that shows in the note that it points to."""
        return [self._followed(bound) for bound in self.bounds if bound.kind == "lower"]

    @cached_property
    def is_supported_elsewhere(self) -> bool:
        """By a claim block, a cited work, another file of the document, or a linked note."""
        shared = self.sources.macros
        siblings = (
            Argument(path, replace(note, macros=shared), self.project) for path, note in self.sources.siblings.items()
        )
        return (
            self._cites_or_formalises
            or any(sibling._has_support for sibling in siblings)
            or self._lead_to_support(self.sources.links)
        )

    @property
    def _is_void(self) -> bool:
        return bool(CLAIMS.void_status.fullmatch(self.note.status))

    @cached_property
    def _cites_or_formalises(self) -> bool:
        formal = self.note.source if self.path.endswith(".claim") else "\n".join(s for _, s in self.note.claim_lines)
        return bool(_FORMAL_LOWER.search(formal)) or self.sources.cites_a_separation

    @cached_property
    def _has_support(self) -> bool:
        """Of its own, for another note to lean on."""
        stated = find_bounds(self.passages, self.claims)
        return any(bound.supports and bound.side == "shallow" for bound in stated) or self._cites_or_formalises

    def _lead_to_support(self, links: list[Link], steps: int = _FURTHEST_LINK) -> bool:
        standing = [other for other in self._open(links) if not other._is_void]
        if any(other._has_support for other in standing):
            return True
        return steps > 1 and self._lead_to_support([link for o in standing for link in o.sources.links], steps - 1)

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
        if not links or self._lead_to_support(links):
            return bound
        if void := [other for other in self._open(links) if other._is_void]:
            return replace(bound, flaw=f"the record that this rests on is {void[0].note.status}")
        return bound if bound.is_quantified else replace(bound, flaw=f"{links[0].name} has no shallow lower bound")
