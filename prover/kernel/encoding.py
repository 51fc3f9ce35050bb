"""Proofs and models as JSON data: a table of rows, each of which refers only to earlier rows.

Reading goes through the kernel's own constructors, so a tampered table is at worst a wrong proof.
"""

import math
from collections.abc import Callable
from typing import Any

from flint import fmpq

from prover.kernel.errors import Rejected
from prover.kernel.formulas import Formula, formula
from prover.kernel.functions import BUILDERS, call, power, variable
from prover.kernel.polys import ONE, Atom, Monomial, Poly, total
from prover.kernel.replay import MALFORMED, Model, steps_in_order
from prover.kernel.rules import Step

Table = list[list[Any]]


def _row(item: Any, index: Callable[[Any], int]) -> list[Any]:
    match item:
        case Step():
            return ["step", item.rule, *map(index, (item.conclusion, item.data, *item.premises))]
        case Formula():
            return ["formula", item.op, *map(index, (item.poly, *item.parts))]
        case Poly():
            return ["poly", *([str(c), index(m)] for m, c in item.items)]
        case Monomial():
            return ["monomial", *([index(a), str(n)] for a, n in item.factors)]
        case Atom(op="variable"):
            return ["variable", item.name, item.integer]
        case Atom():
            return ["atom", item.op, item.name, *map(index, item.args)]
        case Model():
            return ["model", index(tuple(item.values.items())), index(tuple(item.functions.items()))]
        case tuple() | list():
            return ["tuple", *map(index, item)]
        case fmpq():
            return ["rational", str(item)]
    return ["plain", item]


def encode(proof: Step, model: Model | None = None) -> Table:
    table: Table = []
    positions: dict[str, int] = {}
    seen: dict[int, tuple[int, Any]] = {}  # holds each item, so that its id stays its own

    def index(item: Any) -> int:
        if id(item) not in seen:
            row = _row(item, index)
            if (position := positions.setdefault(repr(row), len(table))) == len(table):
                table.append(row)
            seen[id(item)] = position, item
        return seen[id(item)][0]

    for step in steps_in_order(proof):
        index(step)
    table.append(["tuple", index(proof), index(model)])
    return table


def _rational(text: str) -> fmpq:
    numerator, _, denominator = text.partition("/")
    return fmpq(numerator) / fmpq(denominator or "1")


def _item(row: list[Any], items: list[Any]) -> Any:
    def at(*positions: int, kind: type = object) -> list[Any]:
        if not all(isinstance(items[i], kind) for i in positions):
            raise TypeError(f"a row is not a {kind.__name__}")
        return [items[i] for i in positions]

    match row:
        case ["step", str(name), conclusion, data, *premises]:
            return Step(name, at(conclusion, kind=Formula)[0], tuple(at(*premises, kind=Step)), tuple(items[data]))
        case ["formula", str(op), poly, *parts]:
            return formula(op, *at(poly, kind=Poly), *at(*parts, kind=Formula))
        case ["poly", *terms]:
            return total(at(m, kind=Poly)[0] * _rational(c) for c, m in terms)
        case ["monomial", *factors]:
            bases = [(items[a].poly if isinstance(items[a], Atom) else at(a, kind=Poly)[0], n) for a, n in factors]
            return math.prod((power(base, _rational(n)) for base, n in bases), start=ONE)
        case ["variable", str(name), bool(integer)]:
            return variable(name, integer)
        case ["atom", str(op), str(name), *positions]:
            args = at(*positions, kind=Poly)
            built = call(name, *args) if op == "call" else BUILDERS[op](*args)
            return built.atom or built  # exp(log 2) is an atom only under a fractional power
        case ["model", values, functions]:
            return Model(dict(items[values]), dict(items[functions]))
        case ["tuple", *parts]:
            return tuple(at(*parts))
        case ["rational", str(text)]:
            return _rational(text)
        case ["plain", None | int() | str() as plain]:
            return plain
    raise ValueError("it is of no known kind")


def decode(table: Any) -> tuple[Step, Model | None]:
    items: list[Any] = []
    try:
        for row in table:
            items.append(_item(row, items))
        proof, model = items[-1]
    except MALFORMED as fault:
        raise Rejected(f"row {len(items) + 1} of the certificate is malformed: {fault}") from fault
    if not isinstance(proof, Step) or not isinstance(model, Model | None):
        raise Rejected("the certificate does not end in a proof")
    return proof, model
