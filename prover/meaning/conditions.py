"""A condition is a statement about each `let` variable that its text names."""

import re
import unicodedata
from functools import lru_cache

from prover.findings import Span
from prover.kernel.terms import Term, call, subterms
from prover.meaning.model import Node, is_dummy, is_let, is_parameter
from prover.meaning.scopes import Block, Definition, symbol_names
from prover.syntax.names import FONTS, canonical, in_font
from prover.syntax.recovery import names_in_text

_NAME = re.compile(r"(\\?[^\W\d_]+\d*)(?:_(?:\{([^{}]*)\}|(\w+)))?('*)")
_STYLE = re.compile(r"\\(?:text|math|bold|bm|vec)[a-z]*\{([^{}]*)\}")
_MATHS = re.compile(r"\$\$?|\\[][()]")
_LOWERED, _RAISED = re.compile("[₀-₉ₐ-ₜᵢⱼ]+"), re.compile("[²³¹⁰-ⁿʰ-ʸᴬ-ᵡ]+")
_scanned = lru_cache(maxsize=256)(names_in_text)


def words_of(condition: Node) -> list[str]:
    """Each name with and without its primes, and the names in its subscript."""
    found = set(_scanned((written := dict(condition.details)["text"]).replace("#", " ")))
    text = _LOWERED.sub(r"_\g<0>", _STYLE.sub(r"\1", written))
    for stem, braced, bare, primes in _NAME.findall(unicodedata.normalize("NFKC", _RAISED.sub(r" \g<0>", text))):
        name = "_".join(filter(None, (stem, braced or bare)))
        found |= {name, name + primes, *(inner[0] for inner in _NAME.findall(braced or bare))}
    found |= {letter for maths in _MATHS.split(text)[1::2] for letter in re.sub(r"\\[A-Za-z]+", "", maths)}  # `$nd$`
    words = set(map(canonical, found | set(re.findall(r"\w+", text))))
    return sorted(words | {in_font(word[0], font) + word[1:] for word in words if word for font in FONTS})


def terms_named(condition: Node, block: Block, user: Node) -> dict[str, Term]:
    """What each of its words means at the line that uses it, if that can vary."""
    at = user.span if condition.file == user.file else None
    return {word: term for word in words_of(condition) if (term := term_named(word, block, at))}


def term_named(word: str, block: Block, at: Span | None) -> Term | None:
    meaning = block.meaning(word, at)
    if is_let(meaning) or (isinstance(meaning, Definition) and not meaning.parameters and symbol_names([meaning.term])):
        return meaning.term
    if isinstance(meaning, Definition) and (outer := list(filter(_is_outer, subterms(meaning.term)))):
        return call(f"{word}#condition", *outer)
    return block.marks.get(word) or block.marks.get(word.partition("_")[0])  # a lemma's own function or number


def _is_outer(term: Term) -> bool:
    return term.op == "variable" and not is_parameter(term.name) and not is_dummy(term.name)
