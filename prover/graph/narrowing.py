"""Whether hypotheses restrict a constant that a theorem provides.

They do not if, whatever the constant is, the other variables can be chosen to meet them. Variables are removed one at
a time: one that an equation gives, or one that meets all of its relations once it is large, or small, enough.
What is left must not mention the constant.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from prover.graph.model import Symbol
from prover.graph.scopes import symbol_names
from prover.graph.trends import Sign, Trend, is_positive, signs_from, trend_of
from prover.kernel.terms import Term, number, replace, subterms
from prover.syntax.formulas import Relation, map_terms


def narrowed(
    relations: Iterable[Relation], constants: set[str], free: Sequence[Term], facts: Sequence[Relation]
) -> set[str]:
    """The `constants` that the relations may restrict, when the `free` variables can be chosen. `facts` are known."""
    known = [_rising(fact) for fact in facts]
    left = [relation for relation in map(_rising, relations) if relation not in known]
    signs = signs_from([*known, *left])
    left += [demand for relation in left for demand in _domain(relation) if not _follows(demand, signs)]
    waiting = list(free)
    while any(constants & _names(relation) for relation in left):
        for moving in reversed(waiting):
            if (rest := _without(moving, left, known)) is not None:
                waiting.remove(moving)
                left = rest
                break
        else:
            signs = signs_from(known)
            return {name for relation in left if not _follows(relation, signs) for name in constants & _names(relation)}
    return set()


@lru_cache(maxsize=4096)
def _names(relation: Relation) -> frozenset[str]:
    return frozenset(symbol_names((relation.left, relation.right)))


def _follows(relation: Relation, signs: Mapping[str, Trend]) -> bool:
    sign = trend_of(relation.right, signs)
    enough = is_positive(sign) or (sign is Sign.NONNEGATIVE and relation.op == "<=")
    return relation.op != "=" and _is_nonpositive(relation.left) and enough


def _domain(relation: Relation) -> Iterator[Relation]:
    """A hypothesis also says that its terms are defined: `x > log(c - 5)` narrows c."""
    zero = number(0)
    for term in subterms(relation.left, relation.right):
        match term.op:
            case "div":
                yield Relation(zero, "!=", term.args[1])
            case "log" | "log2":
                yield Relation(zero, "<", term.args[0])
            case "sqrt" | "factorial" | "binomial":
                yield from (Relation(zero, "<=", argument) for argument in term.args)
            case "pow" if not (term.args[1].op == "number" and _is_whole(term.args[1])):
                yield Relation(zero, "<", term.args[0])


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
        signs = signs_from(granted)
        if any(all(_met(relation, {**signs, moving.name: end}) for relation in own) for end in ends):
            return rest
    return None


def _is_whole(term: Term) -> bool:
    return term.op in ("ceil", "floor") or term.integer or (term.op == "number" and term.value.denominator == 1)


def _met(relation: Relation, trends: Mapping[str, Trend]) -> bool:
    small, large = trend_of(relation.left, trends), trend_of(relation.right, trends)
    if None in (small, large) or small == large or relation.op == "=":
        return False
    if relation.op == "!=":
        return isinstance(small, Sign) != isinstance(large, Sign)
    return (
        large == "oo"
        or small == "-oo"
        or (small == "0+" and is_positive(large))
        or (large == "0+" and _is_nonpositive(relation.left))
    )
