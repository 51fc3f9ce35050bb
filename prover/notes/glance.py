"""Quick looks at the raw text, which spare most notes from being read at all."""

import re

from prover.notes.vocabulary import Vocabulary

GLANCE = Vocabulary("glance")

RELATION = r"(?:[<>~]=|[=≈≃≅<>≤≥⩽⩾]|\\(?:approx|simeq|doteq|[lg]t|[lg]eq?(?:slant)?)(?![A-Za-z]))"
DIGIT = "0-9⁰¹²³⁴-⁹¼-¾⅐-⅞"
FUNCTION = r"sqrt|log|ln|exp|max|min|floor|ceil|abs"
# A digit that is no index, a relation and another digit, with nothing between them but brackets and markup.
ANCHOR = re.compile(
    rf"[{DIGIT}](?<![a-df-wyzA-Z_]\d)(?<![_]\{{\d)(?<![ (+=$-][a-df-zA-Z]\^\d)"
    rf"(?:[\s&)}}\]|!%⌉⌋*]|\\[\\,;!% ]|\\(?:r[a-z]+|[bB]ig+r?|nonumber|quad|pi|[lc]?dots)\b|[.…π]){{0,80}}+{RELATION}"
    rf"(?:[\s&({{\[|√⌈⌊*.−-]|\\[,;! ]|\\[a-zB]+|{FUNCTION}|[_^e]){{0,40}}+(?=[{DIGIT}])"
    r"|\\(?:sum|prod)_\{[a-z] ?= ?\d+\}\^\{?\d"
)
NAMED_NUMBER = re.compile(r"\\(?:newcommand|def)\{?(\\[A-Za-z]+)\}?\{[\d.,]+\}")
_ADDRESS = re.compile(r"prover ?:|(?:```|~~~)\W{0,3}claim")
_NEARBY = 120  # characters


def may_compare(source: str) -> bool:
    return bool(ANCHOR.search(source) or NAMED_NUMBER.search(source))


def may_address_us(lowered: str) -> bool:
    """By a claim block or a suppression comment."""
    return ("prover" in lowered or "claim" in lowered) and bool(_ADDRESS.search(lowered))


def may_claim(lowered: str) -> bool:
    return mentions_merit_of_depth(lowered) and bool(GLANCE.neural.search(lowered))


def mentions_merit_of_depth(lowered: str) -> bool:
    for word in GLANCE.table["about_depth"]:
        at = lowered.find(word)
        while at >= 0:
            nearby = " ".join(lowered[max(0, at - _NEARBY) : at + 2 * _NEARBY].split())
            if any(merit in nearby for merit in GLANCE.table["about_merit"]):
                return True
            at = lowered.find(word, at + _NEARBY)
    return False
