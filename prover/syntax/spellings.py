"""The ASCII, Unicode and LaTeX spellings of each function and sign."""

import re
import unicodedata

from prover.kernel.terms import NAMED_FUNCTIONS
from prover.syntax.names import ACCENTS, VARIANTS, canonical, font_of, in_font

NORM, DOT = "#norm", "#dot"  # calls that no file can declare
FIRST, ODD_ROOT = "#first", "#odd root"  # these too: the start of `{a, ..., b}`, and `\sqrt[n]{x}`
CROSS = re.compile(r"×|\\times")

# No file can give these names another meaning.
FUNCTIONS = {
    **{name: name for name in ("exp", "log", "log2", "log10", "sqrt", "abs", "min", "max", "ceil", "floor")},
    "ln": "log",
    "ceiling": "ceil",
    "factorial": "factorial",
    "binomial": "binomial",
}
BUILT_IN_OPERATIONS = (*FUNCTIONS, *NAMED_FUNCTIONS)
# These mean what the file declares, if it declares them.
YIELDING_FUNCTIONS = {
    **{name: name for name in NAMED_FUNCTIONS if name != "gamma"},
    **{f"a{name[3:]}": name for name in NAMED_FUNCTIONS if name.startswith("arc")},
    "logistic": "sigmoid",
    "swish": "silu",
    "derivative": "derivative",
    "norm": NORM,
    "dot": DOT,
}
GAMMA_FUNCTION = ("gamma", "Gamma", "Γ", r"\Gamma")  # `γ` and `\gamma` are always a letter
OVER_A_RANGE = ("sum", "product", "integral", "sup", "inf")

# (token type, token value): its spellings
_SPELLINGS = {
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("TIMES", "*"): r"* · ⋅ × ∗ ∙ \cdot \times \ast",
    ("DIVIDE", "/"): r"/ ∕ ⁄ ÷ \div",
    ("COMPARATOR", "<"): r"< \lt",
    ("COMPARATOR", ">"): r"> \gt",
    ("COMPARATOR", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqq \leqslant",
    ("COMPARATOR", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqq \geqslant",
    ("COMPARATOR", "="): r"= == := ≔ ≜ \coloneqq \triangleq",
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
    ("FENCE", NORM): r"\lVert",
    ("UNFENCE", NORM): r"\rVert",
    ("BAR", NORM): r"‖ ∥ \| \Vert",
    ("ANGLE", "<"): r"⟨ 〈 \langle",
    ("UNANGLE", "<"): r"⟩ 〉 \rangle",
    ("INTEGRAL", "integral"): r"∫ \int",
    ("AND", "and"): r"∧ \land \wedge",
    ("NAME", "⊤"): r"⊤ \top \intercal",
    ("FRACTION", "div"): r"\frac \tfrac \dfrac \nicefrac",
    ("FRACTION", "binomial"): r"\binom \tbinom \dbinom",
    ("INFIX_FRACTION", "div"): r"\over",
    ("INFIX_FRACTION", "binomial"): r"\choose",
    ("FUNCTION", "sqrt"): "√",
    ("BIG_SERIES", "sum"): r"∑ \sum",
    ("BIG_SERIES", "product"): r"∏ \prod",
    ("POSTFIX", "factorial"): "!",
    ("POSTFIX", "positive part"): "_+ _{+} ^+ ^{+} ₊",
    ("^", "^"): "^ **",
    ("->", "->"): r"-> → ⟶ ↦ \to \rightarrow \mapsto",
    ("~", "~"): r"~ ∼ \sim",
    ("..", ".."): r".. ... … \dots \ldots \cdots",
    **{(mark, mark): mark for mark in ",:_"},
}
SYMBOLS = {spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()}


class _Lookalikes(dict[int, str]):
    """For `str.translate`: typeset forms, such as an italic 𝑁 or a minus sign, to plain ones of the same length."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character)
        shifted = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
        distinct = shifted or len(plain) != 1 or character in ("ℓ", *VARIANTS.values())
        font = None if distinct else font_of(character)
        self[code] = character if distinct or (font and plain.isdigit()) else in_font(plain, font) if font else plain
        return self[code]


_PLAIN = {"-": "−–‐‑‒", "'": "′’", "ε": "\u025b\u0454", "N": "\u039d"}  # an open e, a Cyrillic ie and a Greek Nu
_LOOKALIKES = _Lookalikes({ord(form): plain for plain, forms in _PLAIN.items() for form in forms})
_NO_WIDTH = "\u200b"
_WORDS_IN_TEX = re.compile(r"\\(?:text|mbox)\{ *(and|or|if|then|as|for(?: all| every| each| any)?) *\}")
_ACCENTED = re.compile(rf"\\(?:wide)?({'|'.join(ACCENTS)})(?![a-z])\s*(\{{)?(\\[A-Za-z]+|[^\W\d_])(?(2)\}})")
_POWER_BEFORE_ORDER = re.compile(r"(\\\||‖|Vert)(\^(?:\w|\{\w+\}))(_(?:\w(?![0-9])|\\infty|\{\\?\w+\}))")  # `‖u‖^2_2`
_LIMIT = re.compile(
    r"(?<![\w\\])(\\?lim(?:\\limits)?_\{)([^{}]{1,20}?(?:->|→|\\to|\\rightarrow)(?:[^{}]|\{[^{}]*\})*+)\}"
)


def _accented(found: re.Match[str]) -> str:
    letter = canonical(found[3])
    ending = " " * found.string[found.end() : found.end() + 1].isalnum()
    return (letter + ACCENTS[found[1]] + ending).rjust(len(found[0]), _NO_WIDTH) if len(letter) == 1 else found[0]


def is_built_in(name: str) -> bool:
    """Whether it is a function, unless the file declares the name."""
    return name.lower() in YIELDING_FUNCTIONS or name in GAMMA_FUNCTION


def keyword(text: str) -> str:
    """In lower case, with single spaces. A pattern that ignores case also takes the Turkish İ and ı for an i."""
    return " ".join(text.replace("İ", "i").replace("ı", "i").casefold().split())


def untypeset(source: str) -> str:
    """With plain characters, `\\text{ for all }` as its words, and `\\lim_{x \\to 0}` as `lim x \\to 0:`.

    Nothing moves, so that columns stay right.
    """
    source = source if source.isascii() else source.translate(_LOOKALIKES)
    if "^" in source and "_" in source:
        source = _POWER_BEFORE_ORDER.sub(r"\1\3\2", source)
    if "lim" in source:
        source = _LIMIT.sub(lambda found: f"{'lim':{len(found[1])}}{found[2]}:", source)
    if "\\" not in source:
        return source
    return _ACCENTED.sub(_accented, _WORDS_IN_TEX.sub(lambda text: text[1].center(len(text[0])), source))
