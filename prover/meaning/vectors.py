"""Vectors, inner products and norms, as lists and sums over them. The kernel never sees a vector.

A vector is its dimension and the formula of its component at INDEX. So `norm(u + 2 v)` becomes
sqrt(sum((u(i) + 2 v(i))^2 for i = 1..d)).
"""

from itertools import pairwise
from typing import NamedTuple

from prover.kernel.functions import evidently_integer
from prover.kernel.terms import BINDING, Term, apply, call, fold, number, rebuilt, replace, subterms, variable
from prover.kernel.values import value
from prover.meaning.model import is_parameter, quantified
from prover.syntax.formulas import ForAll, Link, Relation
from prover.syntax.spellings import DOT, NORM

INDEX, _SUMMED = variable("i#sum-open", integer=True), variable("i#sum0", integer=True)
VECTOR, COMPONENT, TRANSPOSED = "#vector", "#component", "#transposed"  # calls that `without_vectors` removes
_BARS = "single bars around a vector read two ways: write `norm(u)`, or `abs(u(i))`"
_ONE, _TWO = number(1), number(2)


class Mismatch(Exception):
    """A vector stands where a number should, or the reverse."""


class _Value(NamedTuple):
    term: Term
    dimension: Term | None = None  # None for a number
    is_row: bool = False


def vector(name: str, dimension: Term, *arguments: Term) -> Term:
    return call(VECTOR, dimension, call(name, *arguments, INDEX))


def compared(relation: Relation) -> Link:
    """Vectors are equal if all their components are. `u = 0` may be written."""
    left, right = fold(relation.left, _value), fold(relation.right, _value)
    if not (dimension := left.dimension or right.dimension):
        return Relation(left.term, relation.op, right.term)
    if relation.op != "=" or any(
        side.dimension is not dimension and side.term is not number(0) for side in (left, right)
    ):
        raise Mismatch("a vector can only be equal to another of the same dimension")
    if any(side.op == "abs" for side in (relation.left, relation.right)):
        raise Mismatch(_BARS)
    i = quantified("i#component", integer=True)
    equal = Relation(replace(left.term, {INDEX: i}), "=", replace(right.term, {INDEX: i}))
    return ForAll((i,), (Relation(_ONE, "<=", i), Relation(i, "<=", dimension)), (equal,))


def without_vectors(term: Term) -> Term:
    result = fold(term, _value)
    if result.dimension:
        raise Mismatch("this is a vector, where a number is needed")
    return result.term


def is_vector(term: Term) -> bool:
    return fold(term, _value).dimension is not None


def _value(term: Term, parts: list[_Value]) -> _Value:
    inner = [part.term for part in parts]
    vectors = [(written, part) for written, part in zip(term.args, parts, strict=True) if part.dimension]
    if vectors:
        return _of_vectors(term, parts, vectors)
    if term.name == VECTOR:
        return _Value(inner[1], inner[0])
    if term.name in (NORM, DOT, COMPONENT):
        raise Mismatch("norms and inner products are of vectors")
    if term.op == "pow" and inner[1] is _TWO and inner[0].op == "sqrt" and term.args[0].name == NORM:
        return _Value(inner[0].args[0])  # the square of a norm
    return _Value(rebuilt(term, inner))


def _of_vectors(term: Term, parts: list[_Value], vectors: list[tuple[Term, _Value]]) -> _Value:
    (component, dimension, is_row), inner = vectors[0][1], [part.term for part in parts]
    if not dimension or any(other.dimension is not dimension for _, other in vectors):
        raise Mismatch("these vectors are not declared with the same dimension")
    only_first = len(vectors) == 1 and parts[0].dimension
    if only_first and term.name == NORM:
        return _Value(_norm(component, dimension, inner[1]))
    if any(part.op == "abs" for part, _ in vectors):
        raise Mismatch(_BARS)
    if only_first and term.name == COMPONENT:
        place = value(inner[1])
        is_fraction = place.value is not None and not evidently_integer(place)
        if is_fraction or (1 - place).evidently_positive() or (place - value(dimension)).evidently_positive():
            raise Mismatch("the vector has no such component")
        if inner[1].args and not evidently_integer(place) and any(map(_is_real, subterms(inner[1]))):
            raise Mismatch("this could be a factor: put it before the vector, or declare the index as an integer")
        return _Value(replace(component, {INDEX: inner[1]}))
    if only_first and term.name == TRANSPOSED:
        return _Value(component, dimension, not is_row)
    if term.op == "mul" and any(left.dimension and _may_be_an_index(right) for left, right in pairwise(parts)):
        raise Mismatch("this could be a component: put a factor before the vector, or index each vector by its name")
    if len(vectors) == 2 and (term.name == DOT or term.op == "mul") and not vectors[1][1].is_row:
        product = _over("sum", dimension, apply("mul", component, vectors[1][1].term))
        scalars = [part.term for part in parts if not part.dimension]
        return _Value(apply("mul", *scalars, product) if scalars else product)
    allowed = {
        "add": len(vectors) == len(parts),
        "mul": len(vectors) == 1,
        "div": only_first,
        "sum": len(vectors) == 1 and parts[-1].dimension,
    }
    if not allowed.get(term.op, term.op not in ("call", "pow", "provided", *BINDING)):
        raise Mismatch("this cannot be done with a vector")
    return _Value(rebuilt(term, inner), dimension, any(part.is_row for part in parts))


def _may_be_an_index(factor: _Value) -> bool:
    if factor.dimension or factor.term.op not in ("add", "mul", "floor", "ceil"):
        return False
    return evidently_integer(place := value(factor.term)) or all(x.integer for x in place.free)


def _is_real(part: Term) -> bool:
    """A real variable or an inner product. The argument of a function has no sort."""
    is_product = part.op == "sum" and part.args[0] is _SUMMED
    return is_product or (part.op == "variable" and not part.integer and not is_parameter(part.name))


def _over(op: str, dimension: Term, body: Term) -> Term:
    """Its index is not INDEX, so that taking a component of `u/norm(u)` leaves the norm alone."""
    return apply(op, _SUMMED, _ONE, dimension, replace(body, {INDEX: _SUMMED}))


def _norm(component: Term, dimension: Term, order: Term) -> Term:
    signed = component.args[0] if component.op == "abs" else component
    if order is _TWO:
        return apply("sqrt", _over("sum", dimension, apply("pow", signed, _TWO)))
    if order is _ONE or order.op == "oo":
        return _over("sum" if order is _ONE else "greatest", dimension, apply("abs", signed))
    total = _over("sum", dimension, apply("pow", apply("abs", signed), order))
    return apply("provided", apply("pow", total, apply("div", _ONE, order)), apply("log", order))
