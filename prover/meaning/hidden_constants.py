"""What the constant of a conclusion's O, Ω or Θ may not depend on: d of O(d/ε), but not of O(ε^-d)."""

from collections.abc import Iterator, Mapping

from prover.kernel.terms import Term, apply, replace
from prover.kernel.values import value
from prover.meaning.model import ACCURACY, SIZE, Symbol, all_parts
from prover.meaning.relations import ONE, factors
from prover.meaning.statements import ResolvedSentence, composition_terms, curve_terms, mentions, terms_of
from prover.syntax.formulas import Bound, Order
from prover.syntax.names import spelling

_KEEP_A_RATE = ("add", "mul", "div", "neg", "sqrt", "abs", "min", "max", "ceil", "floor")
Moving = tuple[Term, ...]


def written_factors(statement: ResolvedSentence, symbols: Mapping[str, Symbol]) -> list[Term]:
    if isinstance(statement, Bound) and statement.hidden:
        term = statement.term
    elif isinstance(statement, Order) and statement.symbol in "OΩΘ":
        if not (errors := composition_terms(statement)) and not curve_terms(statement):
            return []
        term = replace(apply("mul", statement.left, statement.right), dict.fromkeys(errors, ONE))
    else:
        return []
    moving = (SIZE, ACCURACY, *([statement.limit.variable] if statement.limit else []))
    accuracy = (x for x in terms_of(getattr(statement, "at_error", None)) if spelling(x.name) == "ε")
    ranged = terms_of(statement.range) if isinstance(statement, Bound) and statement.for_all else ()
    uniform = (x for x in ranged if x.name and not mentions(term, x))  # the d of `O(1) for all d >= 1`
    found = dict.fromkeys(all_parts((*_factors_in(term, moving), *accuracy, *uniform), symbols))
    return [x for x in found if x.name in symbols and symbols[x.name].kind in ("let", "implicit", "letter")]


def _factors_in(term: Term, moving: Moving) -> Iterator[Term]:
    """All that is in it, but for the a of x^a and of exp(a x), where x is a scale."""
    if not mentions(term, *moving) or term.op not in (*_KEEP_A_RATE, "pow", "exp"):
        yield from (x for x in terms_of(term) if x.name and not mentions(x, *moving))
        return
    parts = term.args
    if term.op in ("pow", "exp"):
        base, exponent = term.args[:-1], term.args[-1]
        if not mentions(exponent, *moving):
            parts = base if _is_scale(base[0], moving) or _is_shifted(base[0]) else parts
        elif not mentions(base, *moving):
            summands = exponent.args if exponent.op == "add" else (exponent,)
            parts = (*base, *(part for part in summands if not _is_rate(part, moving)))
    for part in parts:
        yield from _factors_in(part, moving)


def _is_scale(term: Term, moving: Moving) -> bool:
    """Whether it is a product of powers of the moving variables and their logarithms, with no constant factor."""
    if term.op == "log":
        return all(factor in moving or factor is ONE for factor, _ in factors(term.args[0]))
    if term.op in ("mul", "div", "sqrt", "pow"):
        is_fixed = term.op != "pow" or (not mentions(term.args[1], *moving) and bool(value(term.args[1])))
        return is_fixed and all(_is_scale(part, moving) for part in (term.args[:1] if term.op == "pow" else term.args))
    return term in moving or term is ONE


def _is_shifted(term: Term) -> bool:
    return term.op == "add" and [part for part in term.args if part.op != "number"] == [SIZE]


def _is_rate(exponent: Term, moving: Moving) -> bool:
    """Whether it is a constant times a scale, as in exp(-c N)."""
    if exponent.op == "neg":
        return _is_rate(exponent.args[0], moving)
    varying = [factor.args[0] if factor.op == "neg" else factor for factor, _ in factors(exponent)]
    return [_is_scale(factor, moving) for factor in varying if mentions(factor, *moving)] == [True]
