"""The statements that have a meaning, and what can be told of one at sight."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from prover.kernel.terms import Term, subterms, variable
from prover.kernel.values import as_variable
from prover.meaning.model import ACCURACY, SIZE, Node
from prover.syntax import formulas as syntax
from prover.syntax.formulas import CURVES, ERROR_OF, Bound, Comparison, Limit, terms_in

HIDDEN = variable("K#hidden")  # the constant of O, Ω and Θ
FACTOR = variable("K#factor")  # what a ratio that tends to infinity exceeds
N, EPSILON = as_variable(SIZE), as_variable(ACCURACY)


class Malformed(ValueError):
    """The statement has no meaning as it is written."""


@dataclass(frozen=True)
class Separation:
    """What a claim says: the ratio of the shallow size to the deep size tends to infinity."""

    limit: Limit | None = None


@dataclass(frozen=True)
class HoldsOf(syntax.Holds):
    """A condition whose text has these `let` variables as words."""

    words: tuple[str, ...]
    variables: tuple[Term, ...]


ResolvedSentence = syntax.Sentence | Separation


@lru_cache(maxsize=1 << 13)
def terms_of(part: Hashable) -> tuple[Term, ...]:
    """Every term and subterm of a statement, of a part of one, or of a tuple of these."""
    whole = tuple(vars(part).values()) if isinstance(part, Separation) else part
    return tuple(subterms(*terms_in(whole)))


def mentions(part: Hashable, *terms: Term) -> bool:
    return not set(terms).isdisjoint(terms_of(part))


def has_call(part: Hashable) -> bool:
    return any(term.op == "call" for term in terms_of(part))


def curve_terms(part: Hashable) -> list[Term]:
    return [term for term in terms_of(part) if term.op == "call" and term.name in CURVES]


def composition_terms(part: Hashable) -> list[Term]:
    return [term for term in terms_of(part) if term.op == "call" and term.name.startswith(ERROR_OF)]


def about_curves(statement: Hashable) -> bool:
    return isinstance(statement, Bound | Separation) or bool(curve_terms(statement))


def limit_of(statement: ResolvedSentence | None) -> Limit | None:
    """The limit that the statement is made in, unless it only moves along the curves or the stages."""
    limit: Limit | None = getattr(statement, "limit", None)
    return limit if limit and limit.variable not in (SIZE, ACCURACY) else None


def restricts_variables(node: Node) -> bool:
    stated = isinstance(node.formula, Comparison | syntax.Eventually | syntax.Order | syntax.Tends)
    return node.kind in ("let", "assume") and stated and not about_curves(node.formula)
