"""The spellings of equality and order."""

SIGNS = {
    spelling: sign
    for sign, spellings in {
        "=": "=",
        "≈": r"≈ ≃ ≅ ~= \approx \simeq \doteq",
        "<": r"< \lt",
        ">": r"> \gt",
        "≤": r"<= ≤ ⩽ ≦ \le \leq \leqslant",
        "≥": r">= ≥ ⩾ ≧ \ge \geq \geqslant",
    }.items()
    for spelling in spellings.split()
}

_COMMANDS = "|".join(spelling[1:] for spelling in SIGNS if spelling.startswith("\\"))
_PAIRS = "|".join(spelling for spelling in SIGNS if len(spelling) == 2)
_CHARACTERS = "".join(spelling for spelling in SIGNS if len(spelling) == 1)
RELATION = rf"(?:{_PAIRS}|[{_CHARACTERS}]|\\(?:{_COMMANDS})(?![A-Za-z]))"
