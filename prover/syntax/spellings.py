"""The ASCII, Unicode and LaTeX spellings of each function and sign."""

import unicodedata

FUNCTIONS = {
    **{name: name for name in ("exp", "log", "log2", "log10", "sqrt", "abs", "min", "max", "ceil", "floor")},
    "ln": "log",
    "ceiling": "ceil",
    "factorial": "factorial",
    "binomial": "binomial",
}
ACTIVATION_FUNCTIONS = frozenset({"sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan", "atan", "erf"})

# (token type, token value): its spellings
_SPELLINGS = {
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("TIMES", "*"): r"* · ⋅ × ∗ ∙ \cdot \times \ast",
    ("DIVIDE", "/"): r"/ ∕ ⁄ ÷ \div",
    ("COMPARATOR", "<"): r"< \lt",
    ("COMPARATOR", ">"): r"> \gt",
    ("COMPARATOR", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqslant",
    ("COMPARATOR", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqslant",
    ("COMPARATOR", "="): r"= == := ≔ \coloneqq",
    ("COMPARATOR", "!="): r"!= ≠ \ne \neq",
    ("COMPARATOR", "≈"): r"≈ ≃ \approx \simeq",
    ("OPEN", "("): "(",
    ("OPEN", "["): "[",
    ("OPEN", "{"): r"{ \{",
    ("CLOSE", "("): ")",
    ("CLOSE", "["): "]",
    ("CLOSE", "{"): r"} \}",
    ("FENCE", "ceil"): r"⌈ \lceil",
    ("FENCE", "floor"): r"⌊ \lfloor",
    ("FENCE", "abs"): r"\lvert",
    ("UNFENCE", "ceil"): r"⌉ \rceil",
    ("UNFENCE", "floor"): r"⌋ \rfloor",
    ("UNFENCE", "abs"): r"\rvert",
    ("BAR", "abs"): r"| ∣ \vert",
    ("FRACTION", "div"): r"\frac \tfrac \dfrac \nicefrac",
    ("FRACTION", "binomial"): r"\binom \tbinom \dbinom",
    ("FUNCTION", "sqrt"): "√",
    ("BIG_SERIES", "sum"): r"∑ \sum",
    ("BIG_SERIES", "product"): r"∏ \prod",
    ("FACTORIAL", "!"): "!",
    ("^", "^"): "^ **",
    ("->", "->"): r"-> → ⟶ ↦ \to \rightarrow \mapsto",
    ("~", "~"): r"~ ∼ \sim",
    ("..", ".."): r".. ... … \dots \ldots",
    **{(mark, mark): mark for mark in ",:_"},
}
SYMBOLS = {spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()}


class _Lookalikes(dict[int, str]):
    """For `str.translate`: typeset forms, such as an italic 𝑁 or a minus sign, to plain ones of the same length."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character)
        distinct = unicodedata.decomposition(character).startswith(("<super>", "<sub>")) or character in "ℓℝℕℤℚℂ"
        self[code] = character if distinct or len(plain) != 1 else plain
        return self[code]


_PLAIN = {"-": "−–‐‑‒", "'": "′’", "ε": "\u025b\u0454", "N": "\u039d"}  # an open e, a Cyrillic ie and a Greek Nu
_LOOKALIKES = _Lookalikes({ord(form): plain for plain, forms in _PLAIN.items() for form in forms})


def keyword(text: str) -> str:
    """In lower case, with single spaces. A pattern that ignores case also takes the Turkish İ and ı for an i."""
    return " ".join(text.replace("İ", "i").replace("ı", "i").casefold().split())


def untypeset(source: str) -> str:
    return source if source.isascii() else source.translate(_LOOKALIKES)
