"""Random edits that keep most of an input well formed, and so get past its first token."""

import re

_TOKEN = re.compile(r"(?P<number>\d+)|(?P<word>\\?[^\W\d]+)|(?P<space>\s+)|(?P<mark>.)", re.DOTALL)
_CHANGES = ["other", "other", "other", "own", "own", "word", "word", "twin", "cut", "move", "repeat", "line"]
_TWINS = str.maketrans("iIsk123", "ıİſ\u212a₁²٣")  # which pass for the plain ones in `re` or in `str.isdigit`


class Editor:
    def __init__(self, seeds, words):
        texts = [_text(seed) for seed in seeds]
        self._words = words
        self._lines = [line for text in texts for line in text.splitlines(keepends=True)]
        self._alike = {kind: [] for kind in _TOKEN.groupindex}
        for token in sorted({token for text in (*texts, *words) for token in tokens_of(text)}):
            self._alike[_kind(token)].append(token)

    def edit(self, data, rng):
        tokens = tokens_of(_text(data)) or [" "]
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randrange(len(tokens))
            start, end, new = self._change(tokens, start, start + rng.randint(1, 8), rng)
            tokens[start:end] = new or [""] * (len(tokens) <= end - start)
        return "".join(tokens).encode(errors="surrogateescape")

    def _change(self, tokens, start, end, rng):
        """A range of tokens, and what takes its place."""
        match rng.choice(_CHANGES):
            case "other":
                return start, start + 1, [rng.choice(self._alike[_kind(tokens[start])])]
            case "own":
                nearby = tokens[max(0, start - 200) : start + 200]
                return start, start + 1, [rng.choice([t for t in nearby if _kind(t) == _kind(tokens[start])])]
            case "word":
                return start, start + rng.randint(0, 1), [rng.choice(self._words)]
            case "twin":
                return start, start + 1, [rng.choice([str.upper, _twin])(tokens[start])]
            case "cut":
                return start, end, []
            case "move":
                return (place := rng.randrange(len(tokens))), place, tokens[start:end]
            case "repeat":
                return start, end, tokens[start:end] * rng.choice([2, 3, 30, 300])
            case _:
                place = next((at + 1 for at in range(start, len(tokens)) if tokens[at].endswith("\n")), 0)
                return place, place, tokens_of(rng.choice(self._lines))


def _twin(token):
    return token.translate(_TWINS)


def _text(data):
    return data.decode(errors="surrogateescape")


def tokens_of(text):
    return [token[0] for token in _TOKEN.finditer(text)]


def _kind(token):
    return _TOKEN.match(token or " ").lastgroup
