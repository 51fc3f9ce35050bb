"""One spelling for each name: `beta`, `β` and `\\beta` are the same letter."""

import re
import unicodedata
from functools import cache, lru_cache

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_LOWER_GREEK = {name: chr(ord("α") + place) for place, name in enumerate(_GREEK_NAMES.split())}
GREEK = {
    **{name.capitalize(): letter.upper() for name, letter in _LOWER_GREEK.items() if name != "varsigma"},
    **_LOWER_GREEK,
    "ell": "ℓ",
}
VARIANTS = {"vartheta": "ϑ", "varphi": "ϕ", "varrho": "ϱ"}  # papers use these beside θ, φ and ρ
FONTS = {"BOLD": "boldsymbol", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "DOUBLE-STRUCK": "mathbb"}
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0304"}
_FONT_OF = {command: font for font, command in FONTS.items()}
_STYLED_LETTERS = (*range(0x1D400, 0x1D7CC), *range(0x2102, 0x2135))
_SPELLINGS = {**GREEK, **VARIANTS, "eps": "ε", "varepsilon": "ε"}
_WORD = re.compile(r"\\?([A-Za-z]+)")
_DECORATION = re.compile(r"\\(?:text|mathrm|rm|mathit)\b(?=\s*[{\w\\])|[{}\s]")
_BESIDE_A_WORD = re.compile(r"(?<=[^\W_]) +(?=[A-Za-z]{2})|(?<=[A-Za-z]{2}) +(?=[^\W_])")  # `C_{d \text{max}}`
_IN_FONT = re.compile(r"\\(mathcal|mathbb|mathbf|boldsymbol|bm|vec)\s*\{(\\?[A-Za-z]+)\}")
_LETTER = re.compile(r"([^\W\d_])(?:_(\w+))?'*")


@lru_cache(maxsize=1 << 12)
def canonical(name: str) -> str:
    """The spelling of a name, with its subscript, that is used from here on."""
    module, dot, own = unicodedata.normalize("NFC", name).rpartition(".")
    own = _IN_FONT.sub(lambda styled: in_font(canonical(styled[2]), _FONT_OF.get(styled[1], "BOLD")), own)
    own = _WORD.sub(lambda word: _SPELLINGS.get(word[1], word[1]), _DECORATION.sub(" ", own))
    return module + dot + _BESIDE_A_WORD.sub("_", own).replace(" ", "")


def font_of(letter: str) -> str | None:
    words = unicodedata.name(letter, "").split() if unicodedata.decomposition(letter).startswith("<font>") else ()
    return next((font for font in FONTS if font in words), "FRAKTUR" if "BLACK-LETTER" in words else None)


@cache
def in_font(letter: str, font: str) -> str:
    """ℒ is another name than L, and so is a bold L. Only 𝒪 is always the O of O(…)."""
    forms = (form for form in map(chr, _STYLED_LETTERS) if _unstyled(form) == letter)
    return "O" if (letter, font) == ("O", "SCRIPT") else next((f for f in forms if font_of(f) == font), letter)


def _unstyled(form: str) -> str:
    """Normalising would also turn ϑ into θ."""
    parts = unicodedata.decomposition(form).split()
    return chr(int(parts[1], 16)) if parts[:1] == ["<font>"] else form


def written(name: str) -> str:
    """A name without the suffix that keeps it apart from others of the same spelling."""
    return name.partition("#")[0]


def home(name: str) -> str:
    """The import that a name comes from, or "" for the file that is being checked."""
    return name.rpartition(".")[0]


def spelling(name: str) -> str:
    """A name as its own file writes it."""
    return written(name).rpartition(".")[2]


def split_letter(name: str) -> tuple[str, str] | None:
    """The letter and the subscript, if the name is a single letter."""
    match = _LETTER.fullmatch(name)
    return (match[1], match[2] or "") if match else None


def usually_integer(name: str) -> bool:
    return name[0] in "dijklmnDKLMNℓ" and not name[1:2].isalpha()


def usually_real(name: str) -> bool:
    return name[0] in "xyzθ" and not name[1:2].isalpha()
