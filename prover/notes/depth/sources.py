"""What a note leans on: the works that it cites, the notes that it links to, and the rest of its document."""

import re
from dataclasses import dataclass
from functools import cached_property

from prover.notes import readers
from prover.notes.depth import citations
from prover.notes.depth.links import Link, document, find_links
from prover.notes.depth.passages import Passage
from prover.notes.note import Macro, Note
from prover.notes.project import Project
from prover.notes.vocabulary import BOUNDS

_THEOREM_REFERENCE = re.compile(r"\\(?:[cC]|auto)?ref\{((?:th|lem|prop|cor)[^{},]*)")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")


@dataclass
class Sources:
    path: str
    note: Note
    passages: list[Passage]
    project: Project

    @cached_property
    def siblings(self) -> dict[str, Note]:
        """The other files of a LaTeX document."""
        return {path: readers.read(path, text) for path, text in document(self.path, self.note, self.project).items()}

    @cached_property
    def macros(self) -> dict[str, Macro]:
        return {name: macro for note in (*self.siblings.values(), self.note) for name, macro in note.macros.items()}

    @cached_property
    def links(self) -> list[Link]:
        return [link for passage in self._leaning for link in self.links_in(passage)]

    def links_in(self, passage: Passage) -> list[Link]:
        return list(find_links(passage.written, self.path, self.project))

    @cached_property
    def citation_of_a_separation(self) -> Passage | None:
        """The first sentence that cites a work with a shallow lower bound."""
        return next((passage for passage in self._leaning if citations.separates(self._with_entries(passage))), None)

    def _with_entries(self, passage: Passage) -> str:
        return "\n".join([passage.text, *(self._references.get(key, "") for key in citations.keys(passage.text))])

    def cites_unknown_work(self, passage: Passage) -> bool:
        """Or a theorem that stands in a file that we do not have."""
        elsewhere = not self._labels.issuperset(_THEOREM_REFERENCE.findall(passage.text))
        return elsewhere or citations.cites_unknown_work(passage.text, self._references)

    @cached_property
    def _leaning(self) -> list[Passage]:
        """The sentences whose citations and links are not set aside by the writer."""
        return [passage for passage in self.passages if not BOUNDS.set_aside.search(passage.words)]

    @cached_property
    def _labels(self) -> set[str]:
        return {label for note in (self.note, *self.siblings.values()) for label in _LABEL.findall(note.source)}

    @cached_property
    def _references(self) -> dict[str, str]:
        entries = citations.reference_list(self.passages)
        if "@" in self.note.text or "cite" in self.note.text:
            for path in self.project.named("*.bib"):
                entries |= citations.bibliography(self.project.read(path) or "")
        return entries
