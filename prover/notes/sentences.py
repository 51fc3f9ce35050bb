"""Cut the blocks of a note into sentences."""

import re
from collections.abc import Iterator

from prover.notes.note import Block, Note, Range

_ABBREVIATIONS = "al", "e.g", "i.e", "cf", "vs", "resp", "approx", "Thm", "Prop", "Lem", "Cor", "Eq", "Fig", "Sec", "Ch"
_STOP = re.compile(
    r"[.!?。]"
    + "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
    + r"""(?<![ (\n*][A-Z]\.(?=\s[A-Z][a-z.]))(?:[)"'”’*_}]|\[\^[\w-]+\])*+(?=\s|$)"""
    # Jotted lines have no full stops: one that opens with a label, an arrow or a new thought starts a sentence.
    + r"""|(?<![,:( ]) *+\n(?=[ \t>]*(?:\[?\d\d?:\d\d|[\w*][\w *()/-]{0,50}:\s|"""
    + r"""=>|->|[⇒⟹∴→]|(?:so|hence|thus|therefore|consequently|this (?:proves|shows|means))\b|"""
    + r"""(?:So|Hence|Thus|Therefore|The|We|This|Any|Every)\b))"""
)


def sentences(note: Note, block: Block) -> Iterator[Range]:
    stops = () if block.kind == "row" else _STOP.finditer(note.skeleton, block.start, block.end)
    start = block.start
    for end in [*(stop.end() for stop in stops), block.end]:
        stretch = note.skeleton[start:end]
        if stretch.strip():
            yield Range(end - len(stretch.lstrip(" \t\n>")), start + len(stretch.rstrip()))
        start = end
