"""The rules of expression.lark, as terms. Nothing is simplified."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from prover.kernel.terms import ARITY, Term, apply, call, number, subterms, variable
from prover.syntax.ambiguity import (
    Factor,
    check_bare_call,
    check_factorial,
    check_power,
    check_product,
    check_quotient,
    check_sum,
    is_constant,
    is_in_round_brackets,
)
from prover.syntax.driver import Driver
from prover.syntax.errors import MAX_ORDER, Unreadable
from prover.syntax.names import usually_integer
from prover.syntax.pieces import SOURCE, Piece, extended, name_of, operation, piece, require_pair, single
from prover.syntax.ranges import RangeBuilder
from prover.syntax.scanner import Scanner, Token, exact
from prover.syntax.spellings import DOT, NORM

_SIDE_OF_A_POINT = re.compile(r"[-+]\s*0$")  # `f(x - 0)`


@dataclass(frozen=True)
class Chain:
    """Expressions with a comparator between each two. A lone expression is a chain without any."""

    operands: tuple[Piece, ...]
    ops: tuple[str, ...]


def parse_chain(source: str, declared: Mapping[str, bool] | None = None) -> Chain:
    """Read `a <= b < c`, where `≈` may compare too. Raises `Unreadable`."""
    chain: Chain = read(_driver(), Scanner(source, declared), "chain")
    return chain


def parse_expression(source: str) -> Term:
    first, *others = parse_chain(source).operands
    if others:
        raise Unreadable("expected an expression, but found a relation", first.end, others[0].start)
    return first.term


def read(driver: Driver, scanner: Scanner, start: str) -> Any:
    SOURCE.set(scanner.text)
    return driver.parse(scanner, start)


@cache
def _driver() -> Driver:
    return Driver(["expression.lark"], ["chain"], ExpressionBuilder())


def _product(factors: list[Piece]) -> Piece:
    return factors[0] if len(factors) == 1 else operation("mul", factors[0], factors[-1], *factors)


def _marked(operand: Piece, mark: Token) -> Piece:
    """`n!` or `(x)_+`"""
    term = single(operand).term
    if mark.value == "factorial":
        check_factorial(SOURCE.get(), operand, mark.end)
    elif operand.shape == "number" and SOURCE.get()[operand.start - 1] + SOURCE.get()[mark.start] != "^_":  # `(x)^2_+`
        help = "write the limit out, as in `f(x) -> 1 as x -> 0+`"
        raise Unreadable("this could be the side of a limit", mark.start, mark.end, "ambiguous", help)
    marked = apply("factorial", term) if mark.value == "factorial" else apply("max", term, number(0))
    return piece(marked, operand, mark, "postfix", operand)


def _function(name: Token, base: Piece | None, arguments: tuple[Piece, ...]) -> Term:
    if name.value == NORM and len(arguments) <= 2:
        return call(NORM, single(arguments[0]).term, arguments[1].term if arguments[1:] else number(2))
    terms = [single(argument).term for argument in arguments]
    if base and name.value != "log":
        raise Unreadable("only `log` takes a base", name.start, base.end)
    radix = single(base).term if base else number(10) if name.value == "log10" else None
    op = name.value if radix is None else "log2" if radix is number(2) else "log"
    if name.declared or (op == DOT and len(terms) == 2):
        return call(name.value, *terms)
    if op == "derivative":
        return _derivative(name, arguments)
    if op in (NORM, DOT):
        raise Unreadable("write `dot(u, v)`, `norm(u)` or `norm(u, p)`", name.start, arguments[-1].end)
    try:
        term = apply(op, *terms)
    except ValueError:
        wanted = {1: "one argument", 2: "two arguments", None: "two or more arguments"}[ARITY[op]]
        raise Unreadable(f"`{name.value}` takes {wanted}", name.start, arguments[-1].end) from None
    return apply("div", term, apply("log", radix)) if radix and op == "log" else term


def _derivative(name: Token, arguments: tuple[Piece, ...]) -> Term:
    """`derivative(f, x)`, or `derivative(f, x, 2)` for the second."""
    order = arguments[2].term.value if len(arguments) == 3 else 1
    if len(arguments) not in (2, 3) or order not in range(1, MAX_ORDER + 1):
        message = f"write `derivative(f, x)`, or `derivative(f, x, k)` with a whole number k up to {MAX_ORDER}"
        raise Unreadable(message, name.start, arguments[-1].end)
    term, x = arguments[0].term, name_of(arguments[1])
    for _ in range(int(order)):
        term = apply("derivative", x, x, term)
    return term


class ExpressionBuilder(RangeBuilder):
    """Each method receives the children of the rule that it is named after."""

    def chain(self, children: list[Any]) -> Chain:
        return Chain(tuple(map(single, children[::2])), tuple(token.value for token in children[1::2]))

    def sum(self, children: list[Any]) -> Piece:
        check_sum(SOURCE.get(), children[::2])
        summands = [
            operation("neg", sign, summand, summand) if sign.value == "-" else summand
            for sign, summand in zip(children[1::2], children[2::2], strict=True)
        ]
        return operation("add", children[0], children[-1], children[0], *summands)

    def sign(self, children: list[Any]) -> Piece:
        sign, operand = children
        term = single(operand).term
        return piece(apply("neg", term) if sign.value == "-" else term, sign, operand, "sign", operand)

    def product(self, children: list[Any]) -> Piece:
        factors: list[Factor] = [
            (before if isinstance(before, Token) else None, child)
            for before, child in zip([None, *children], children, strict=False)
            if isinstance(child, Piece)
        ]
        check_product(SOURCE.get(), factors)
        run: list[Piece] = []
        for operator, factor in factors:
            if operator and operator.value == "/":
                check_quotient(SOURCE.get(), run[0], factor)
                run = [operation("div", run[0], factor, _product(run), factor)]
            else:
                run.append(factor)
        return _product(run)

    def raised(self, children: list[Any]) -> Piece:
        base, *tail = children
        if isinstance(tail[0], Token):
            base = _marked(base, tail.pop(0))
        if not tail:
            return single(base)
        exponent = tail[0]
        mark = SOURCE.get()[exponent.parts[0].end : exponent.end].strip() if exponent.shape == "postfix" else ""
        is_on_base = mark.startswith("_") and exponent.parts[0].bracket not in ("(", "[") and not is_constant(base.term)
        if is_on_base:  # `(x)^k_+` is typeset as `(x)_+^k`
            base, exponent = _marked(base, Token("POSTFIX", mark, exponent.start, exponent.end)), exponent.parts[0]
        check_power(SOURCE.get(), base, exponent)
        return piece(apply("pow", single(base).term, single(exponent).term), base, tail[0], "power", base, exponent)

    def head(self, children: list[Any]) -> list[Any]:
        power = children[2]
        if power and power.term.op == "neg":
            raise Unreadable(
                "this could be an inverse function", power.start, power.end, "ambiguous", "write `f(x)^-1`"
            )
        if power and is_in_round_brackets(power):
            message = "this could be a derivative, or the function applied several times"
            raise Unreadable(message, power.start, power.end, "ambiguous", "for a power, write `f(x)^2`")
        return children

    def call(self, children: list[Any]) -> Piece:
        (name, base, power), group = children
        for argument in group.parts if name.declared else ():
            side = _SIDE_OF_A_POINT.search(SOURCE.get(), argument.start, argument.end)
            if side and not any(x.name and usually_integer(x.name) for x in subterms(argument.term)):
                help = "write the limit out, as in `f(t) -> 1 as t -> x+`"
                raise Unreadable("this could be the side of a limit", *side.span(), "ambiguous", help)
        term = _function(name, base, group.parts)
        scripts = [script for script in (base, power) if script]
        whole = piece(apply("pow", term, single(power).term) if power else term, name, group, "call", group, *scripts)
        whole.function = "" if name.declared else name.value
        return whole

    def bare_call(self, children: list[Any]) -> Piece:
        head, argument = children
        check_bare_call(SOURCE.get(), head[0], argument)
        whole = self.call([head, piece(argument.term, argument, argument, "group", argument)])
        whole.shape, whole.parts = "bare call", (argument,)
        return whole

    def fenced(self, children: list[Any]) -> Piece:
        """`||u||_1` is a norm too."""
        opening, inner, closing, order = children
        require_pair(opening, closing)
        if opening.value != NORM and not order:
            return operation(opening.value, opening, closing, inner)
        if opening.value not in (NORM, "abs"):
            raise Unreadable("only a norm takes a subscript", order.start, order.end)
        if order and any(part.name[:1] == "ℓ" or part.name[:1].isupper() for part in subterms(order.term)):
            raise Unreadable("this could name a space", order.start, order.end, "ambiguous", "write `norm(u, p)`")
        term = call(NORM, single(inner).term, extended(order).term if order else number(2))
        return piece(term, opening, order or closing, "other", inner)

    def angles(self, children: list[Any]) -> Piece:
        opening, left, right, closing = children
        return piece(call(DOT, single(left).term, single(right).term), opening, closing, "other", left, right)

    def indexed(self, children: list[Any]) -> Piece:
        name, indices = children
        entry = call(name.value, *(single(index).term for index in indices.parts))
        return replace(piece(entry, name, indices, "call", indices), variable=name)

    def fraction(self, children: list[Any]) -> Piece:
        command, top, bottom = children
        check_quotient(SOURCE.get(), top, bottom)
        whole = operation(command.value, command, bottom, top, bottom)
        whole.shape = "fraction" if command.value == "div" else "other"
        return whole

    def infix_fraction(self, children: list[Any]) -> Piece:
        """`{a \\over b}` and `{n \\choose k}`"""
        opening, top, command, bottom, closing = children
        return self.group([opening, self.fraction([replace(command, start=top.start), top, bottom]), closing])

    def root(self, children: list[Any]) -> Piece:
        command, degree, radicand = children
        exponent = apply("div", number(1), single(degree).term)
        return piece(apply("pow", single(radicand).term, exponent), command, radicand, "other", degree, radicand)

    def leaf(self, children: list[Token]) -> Piece:
        (token,) = children
        if token.type == "NUMBER":
            return Piece(number(exact(token.value)), token.start, token.end, "number")
        if token.type == "INFINITY":
            return Piece(apply("oo") if token.value == "oo" else apply("neg", apply("oo")), token.start, token.end)
        term = apply(token.value) if token.type == "CONSTANT" else variable(token.value)
        return Piece(term, token.start, token.end, "name", variable=token if term.name else None)

    def group(self, children: list[Any]) -> Piece:
        opening, *items, closing = children
        require_pair(opening, closing)
        whole = piece(items[0].term, opening, closing, "group", *map(extended, items))
        whole.bracket = opening.value
        return whole

    def superscript(self, children: list[Any]) -> Piece:
        opening, inner, closing = children
        return piece(single(inner).term, opening, closing, "superscript", inner)
