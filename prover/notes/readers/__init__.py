"""One reader a format. Each turns the text of a file into a `Note`."""

from posixpath import splitext

from prover.notes.note import Note
from prover.notes.readers import latex, markdown, notebook, plain

READERS = {".tex": latex.read, ".sty": latex.read, ".txt": plain.read, ".ipynb": notebook.read}


def read(path: str, source: str) -> Note:
    return READERS.get(splitext(path)[1].lower(), markdown.read)(source)
