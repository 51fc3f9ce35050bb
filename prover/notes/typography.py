"""Spaces and hyphens that differ from the plain ones only in how they are typeset."""

_PLAIN = {
    **dict.fromkeys(map(chr, (0x00A0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000)), " "),
    **dict.fromkeys("\u2010\u2011", "-"),
}


def plainly_typed(text: str) -> str:
    """Each character keeps its offset."""
    for typeset, plain in _PLAIN.items():  # much faster than `str.translate`
        text = text.replace(typeset, plain)
    return text


def folded(text: str) -> str:
    """For finding words: in lower case, and without the soft hyphens that text from a PDF has in them."""
    return text.lower().replace("\xad", "")
