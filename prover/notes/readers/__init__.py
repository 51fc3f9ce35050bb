"""One reader a format. Each turns the text of a file into a `Note`."""

from dataclasses import replace
from posixpath import splitext

from prover.notes.note import Note
from prover.notes.readers import latex, markdown, notebook, plain
from prover.notes.typography import plainly_typed

READERS = {".tex": latex.read, ".sty": latex.read, ".txt": plain.read, ".ipynb": notebook.read}


def read(path: str, source: str) -> Note:
    note = READERS.get(splitext(path)[1].lower(), markdown.read)(plainly_typed(source))
    # A tab has a say in the layout, but to the rules it is a space.
    return replace(note, text=note.text.replace("\t", " "), skeleton=note.skeleton.replace("\t", " "))
