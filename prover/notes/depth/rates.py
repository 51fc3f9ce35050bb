"""Read the formula of a bound, where it is a function of one variable."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from prover.kernel.terms import Term, number, replace, subterms, variable
from prover.notes.depth.bounds import Bound
from prover.notes.depth.wording import wording
from prover.notes.vocabulary import RATES
from prover.syntax.errors import Unreadable
from prover.syntax.expressions import parse_expression
from prover.syntax.printer import text

_OPENS = r"(?:\}|\\!|\\left|\\[bB]igl?)*\s*(?=\()"
_ORDERS = {"upper": r"(?<![A-Za-z])(?<!tilde )(?<!tilde\{)O", "lower": r"(?:Ω|Θ|\\?(?:Omega|Theta))"}
_LIMITS = {"upper": r"\\leq?\b|≤|<=|at most", "lower": r"\\geq?\b|≥|>=|at least"}
_CUES = {  # in "at least Ω(n)", the order alone is the cue
    kind: re.compile(rf"(?P<order>{order}{_OPENS})|(?:{_LIMITS[kind]})(?![ $]*{order})")
    for kind, order in _ORDERS.items()
}
_FORMULA = re.compile(r"\s*\$?((?:\\[,;! ]|(?!\\q?quad|\\[\])]|[.,;](?!\d)| (?!log|exp|sqrt)[a-z]{2})[^$|])+)")
_CONSTANT = re.compile(r"[cC](?:_\w+)?'*")


@dataclass(frozen=True)
class QuotedRate:
    formula: str  # in the claim language, with 1 for its unnamed constants
    variable: str


def rates(bound: Bound) -> list[QuotedRate] | None:
    """Every rate in the bound's sentence that points its way, or None if one of them cannot be read."""
    try:
        terms = [
            parse_expression(formula)
            for formula in _formulas(_sentence(bound), _CUES["lower" if bound.supports else "upper"])
        ]
    except Unreadable:
        return None
    found = [_rate(term) for term in terms]
    return [rate for rate in found if rate] if found and all(found) else None


def _sentence(bound: Bound) -> str:
    """In a table of two columns, the second's name says what its formula measures."""
    text, columns = bound.passage.text, bound.passage.block.columns
    measure = RATES.measure_named.match(wording(columns[1])) if len(columns) == 2 else None
    if not measure:
        return text
    cell = re.split(r"[|&]", text.strip("|\\ "), maxsplit=1)[-1]
    return f"{'error' if measure[0] == 'error' else 'size'} {cell.strip()}"


def _formulas(sentence: str, cues: re.Pattern[str]) -> Iterator[str]:
    """Each is empty unless it is the whole of a size or an error: `2^Ω(d)` and `log(width) ≥ k` are neither."""
    for cue in cues.finditer(sentence):
        formula = _FORMULA.match(sentence, cue.end())
        written = formula[1] if formula else ""
        if cue["order"]:
            depth = 0
            ends = (at for at, mark in enumerate(written, 1) if not (depth := depth + (mark == "(") - (mark == ")")))
            written = written[: next(ends, 0)]
        end = (formula.start(1) if formula else cue.end()) + len(written)
        before, after = wording(sentence[: cue.start()]), wording(sentence[end:])
        counted = RATES.word_before.search(before) and RATES.unit_after.match(after)
        measured = RATES.measure_before.search(before) and RATES.stop_after.match(after)
        yield written if counted or measured else ""


def _rate(term: Term) -> QuotedRate | None:
    factors = term.args if term.op == "mul" else ()
    constants = {factor for factor in factors if factor.op == "variable" and _CONSTANT.fullmatch(factor.name)}
    names = {part.name for part in subterms(replace(term, dict.fromkeys(constants, number(1)))) if part.name}
    if len(names) != 1 or len(name := names.pop()) > 1:
        return None
    plain = {**dict.fromkeys(constants, number(1)), variable(name): variable("ε" if name == "ε" else "N")}
    return QuotedRate(text(replace(term, plain)), name)
