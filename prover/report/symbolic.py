"""A figure's formula as a sympy expression, built node by node: no text is ever evaluated."""

import operator
from collections.abc import Callable

import sympy

from prover.kernel.terms import Term, fold
from prover.syntax.expressions import parse_expression

OPERATIONS: dict[str, Callable[..., sympy.Expr]] = {
    **{name: getattr(sympy, name) for name in ("exp", "log", "sqrt", "floor", "factorial", "binomial")},
    **{name: getattr(sympy, name.title()) for name in ("add", "mul", "pow", "min", "max", "abs")},
    "e": lambda: sympy.E,
    "pi": lambda: sympy.pi,
    "neg": operator.neg,
    "div": operator.truediv,
    "ceil": sympy.ceiling,
    "log2": lambda x: sympy.log(x, 2),
    "sum": lambda index, first, last, body: sympy.Sum(body, (index, first, last)),
    "product": lambda index, first, last, body: sympy.Product(body, (index, first, last)),
}


def to_sympy(formula: str) -> sympy.Expr:
    return fold(parse_expression(formula), _node)


def _node(term: Term, arguments: list[sympy.Expr]) -> sympy.Expr:
    if term.op == "number":
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if term.op == "variable":
        return sympy.Symbol(term.name)
    return (sympy.Function(term.name) if term.op == "call" else OPERATIONS[term.op])(*arguments)
