"""Whether hypotheses restrict a constant that a theorem provides.

They do not if, whatever the constant is, the other variables can be chosen to meet them. Variables are removed one at
a time: one that an equation gives, or one that meets all of its relations once it is large, or small, enough.
What is left must not mention the constant.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Literal

from prover.graph.model import Symbol
from prover.graph.scopes import symbol_names
from prover.kernel.terms import Term, fold, replace
from prover.syntax.formulas import Relation, map_terms

# How a term behaves as one variable moves. "fixed" and "positive" do not move; None is unknown.
Trend = Literal["fixed", "positive", "oo", "-oo", "0+"] | None
_STILL = ("fixed", "positive")
_INVERSE: dict[Trend, Trend] = {"oo": "0+", "0+": "oo", "positive": "positive", "fixed": "fixed"}
_NEGATED: dict[Trend, Trend] = {"oo": "-oo", "-oo": "oo", "positive": "fixed", "fixed": "fixed"}


def narrowed(
    relations: Iterable[Relation], constants: set[str], free: Sequence[Term], facts: Sequence[Relation]
) -> set[str]:
    """The `constants` that the relations may restrict, when the `free` variables can be chosen. `facts` are known."""
    known = [_rising(fact) for fact in facts]
    left = [relation for relation in map(_rising, relations) if relation not in known]
    waiting = list(free)
    while any(constants & _names(relation) for relation in left):
        for moving in reversed(waiting):
            if (rest := _without(moving, left, known)) is not None:
                waiting.remove(moving)
                left = rest
                break
        else:
            signs = _positive_symbols(known)
            return {name for relation in left if not _follows(relation, signs) for name in constants & _names(relation)}
    return set()


@lru_cache(maxsize=4096)
def _names(relation: Relation) -> frozenset[str]:
    return frozenset(symbol_names((relation.left, relation.right)))


def _follows(relation: Relation, signs: Mapping[str, Trend]) -> bool:
    return relation.op != "=" and _is_nonpositive(relation.left) and _trend(relation.right, signs) == "positive"


def facts_of(names: Iterable[str], symbols: Mapping[str, Symbol]) -> list[Relation]:
    return [fact for name in sorted(names) if name in symbols for fact in symbols[name].facts]


def _rising(relation: Relation) -> Relation:
    if relation.op in (">", ">="):
        return Relation(relation.right, "<" if relation.op == ">" else "<=", relation.left)
    return relation


def _is_nonpositive(term: Term) -> bool:
    return (term.op == "number" and term.value == 0) or (term.op == "neg" and term.args[0].op == "number")


def _without(moving: Term, relations: list[Relation], known: list[Relation]) -> list[Relation] | None:
    """Relations without this variable under which it can be chosen to meet the given ones, if such are found."""
    own = [r for r in relations if moving.name in _names(r)]
    rest = [r for r in relations if moving.name not in _names(r)]
    for equation in (r for r in own if r.op == "=" and moving in (r.left, r.right)):
        value = equation.right if equation.left is moving else equation.left
        if moving.name not in symbol_names([value]) and (_is_whole(value) or not moving.integer):
            return rest + [map_terms(r, partial(replace, mapping={moving: value})) for r in own if r is not equation]
    ends: list[Trend] = ["oo", "-oo"] if moving.integer else ["oo", "-oo", "0+"]
    for granted in ([], [*known, *rest]):  # signs are seldom needed, and slow to find
        signs = _positive_symbols(granted)
        if any(all(_met(relation, {**signs, moving.name: end}) for relation in own) for end in ends):
            return rest
    return None


def _is_whole(term: Term) -> bool:
    return term.op in ("ceil", "floor") or term.integer or (term.op == "number" and term.value.denominator == 1)


def _positive_symbols(relations: Sequence[Relation]) -> dict[str, Trend]:
    """A function counts only if its arguments are parameters, so that the relation is about all of its values."""
    signs: dict[str, Trend] = {}
    for relation in [*relations, *reversed(relations)]:
        small, large = relation.left, relation.right
        above_zero = relation.op == "<" and small.op == "number"
        general = large.name and all("#parameter" in argument.name for argument in large.args)
        if general and relation.op != "!=" and (above_zero or _trend(small, signs) == "positive"):
            signs[large.name] = "positive"
    return signs


def _met(relation: Relation, trends: Mapping[str, Trend]) -> bool:
    small, large = _trend(relation.left, trends), _trend(relation.right, trends)
    if relation.op == "!=":
        return None not in (small, large) and (small in _STILL) != (large in _STILL)
    return relation.op != "=" and (
        (large == "oo" and small in (*_STILL, "0+", "-oo"))
        or (small == "-oo" and large in (*_STILL, "0+"))
        or (small == "0+" and large == "positive")
        or (large == "0+" and _is_nonpositive(relation.left))
    )


def _trend(term: Term, trends: Mapping[str, Trend]) -> Trend:
    def combine(part: Term, inner: list[Trend]) -> Trend:
        if part.name:
            return trends.get(part.name, "fixed") if all(trend in _STILL for trend in inner) else None
        if not part.args:
            return "fixed" if _is_nonpositive(part) else "positive"
        return _operation(part, inner)

    return fold(term, combine)


def _operation(term: Term, inner: list[Trend]) -> Trend:
    first = inner[0]
    match term.op:
        case "neg":
            return _NEGATED.get(first)
        case "mul":
            return _product(inner)
        case "div":
            return _product([first, _INVERSE.get(inner[1])])
        case "add" | "max" if set(inner) - set(_STILL) == {"oo"}:
            return "oo"
        case "add" | "min" | "max" if len(set(inner)) == 1:
            return first
        case "sqrt" if first != "-oo":
            return first
        case "exp" if first in _STILL:
            return "positive"
        case "exp" | "log" | "log2" | "ceil" | "floor" | "abs" if first == "oo":
            return "oo"
        case "ceil" if first == "positive":
            return first
        case "pow" if inner[1] in _STILL and first in ("positive", "oo", "0+"):
            exponent = term.args[1]
            negative = exponent.op == "neg" and exponent.args[0].value > 0
            return first if "positive" in inner else _INVERSE[first] if negative else None
        case "pow" if inner[1] == "oo" and (term.args[0].value > 1 or term.args[0].op == "e"):
            return "oo"
    return "fixed" if all(trend in _STILL for trend in inner) else None


def _product(factors: list[Trend]) -> Trend:
    kinds = set(factors) - {"positive"}
    if not kinds:
        return "positive"
    return kinds.pop() if len(kinds) == 1 and (kinds != {"-oo"} or factors.count("-oo") == 1) else None
