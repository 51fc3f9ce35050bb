"""One side of a setting: a class of networks, with its target and its curve."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from prover.kernel import terms
from prover.kernel.ledger import IMPLICIT
from prover.kernel.terms import Term
from prover.kernel.values import value
from prover.meaning.curves import Curve, Stated, symbol
from prover.meaning.model import ACCURACY, Node, is_dummy, is_input
from prover.meaning.statements import Malformed, mentions, terms_of
from prover.syntax.formulas import Side, Value

Fields = Mapping[str, Value]
SIDES: tuple[Side, ...] = ("deep", "shallow")
FIELDS = ("owner", "target", "domain", "weights", "norm", "size", "activation", "biases", "skips", "selection", "depth")
REQUIRED_OF_IMPORTS = ("target", "norm", "size")
POLYNOMIALS = ("monomial", "polynomial", "product", "exponents", "sparse")

_PIECEWISE = ("abs", "min", "max", "relu", "ceil", "floor", "sqrt", "pow")
_DEFAULTS = {
    "biases": Value("yes"),
    "skips": Value("no"),
    "selection": Value("any"),
    "shallow depth": Value("depth", terms=(terms.number(2),)),
    "deep depth": Value("any"),
} | {f"{side} weights": Value("unbounded") for side in SIDES}


def fields_of(node: Node) -> Fields:
    """What another file leaves unsaid is not what this one does, so such a setting belongs to that file alone."""
    fields = node.setting.fields if node.setting else {}
    complete = all(field in fields for field in REQUIRED_OF_IMPORTS)
    return {**fields, "owner": Value("file", (node.module,))} if node.module and not complete else fields


def names_in(fields: Fields) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """Every class, function, measure, activation, constant and variable of a setting, with its arguments."""
    for field in fields.values():
        yield from ((name.partition("@")[0], field.terms) for name in field.names)
        named = (x for x in terms_of(field) if x.name and x is not ACCURACY)
        yield from ((x.name, x.args) for x in named if not is_input(x.name) and not is_dummy(x.name))


def is_definite(target: Value | None) -> bool:
    """Whether the target is written out, and not only named."""
    return target is not None and not target.names


class NetworkClass(NamedTuple):
    fields: Fields
    side: Side

    def key(self, field: str) -> str:
        return f"{self.side} {field}" if field in ("activation", "weights", "depth") else field

    def get(self, field: str) -> Value | None:
        return self.fields.get(self.key(field)) or _DEFAULTS.get(self.key(field))

    def kind(self, field: str) -> str | None:
        return written.kind if (written := self.get(field)) else None

    @property
    def values(self) -> tuple[Value | None, ...]:
        return tuple(map(self.get, FIELDS))

    @property
    def by_accuracy(self) -> bool:
        """Whether each accuracy has a class, or a target, of its own."""
        return mentions(self.values, ACCURACY)

    def curve(self, upper: bool | None, accuracy: Term = ACCURACY) -> Curve:
        """With `relu or tanh`, an upper bound is on the worse of the two curves and a lower bound on the better."""
        return _curve(self.side, self.values, upper, accuracy)


@lru_cache(maxsize=1 << 10)
def _curve(side: Side, values: tuple[Value | None, ...], upper: bool | None, accuracy: Term) -> Curve:
    fields = {field: stated(each, accuracy) for field, each in zip(FIELDS, values, strict=True) if each}
    if (activation := fields.get("activation")) and activation.kind == "each":
        if upper is None:
            raise Malformed("each activation has its own errors, so they can only be bounded from one side")
        fields["activation"] = activation._replace(kind="worst" if upper else "best")
    name, parameters = symbol(f"{side} error", fields)
    return Curve(name if is_definite(values[FIELDS.index("target")]) else name + IMPLICIT, parameters)


def stated(written: Value, accuracy: Term = ACCURACY) -> Stated:
    """The inputs of a formula become constants, so that nothing can give them values."""
    has_corners = any(map(_may_have_corners, terms_of(written)))
    if has_corners or (written.kind == "function" and not written.names):
        return _by_shape(written.terms, accuracy)
    inputs = (x for x in terms_of(written) if x.op == "variable" and (is_input(x.name) or is_dummy(x.name)))
    indices = {part.args[0] for part in terms_of(written) if part.op in terms.BINDING}
    fixed = {x: terms.call(x.name) for x in inputs if x not in indices} | {ACCURACY: accuracy}
    kind = "polynomial" if written.kind == "monomial" else written.kind
    return Stated(kind, written.names, tuple(value(terms.replace(term, fixed)) for term in written.terms))


def _may_have_corners(part: Term) -> bool:
    is_whole_power = part.op == "pow" and part.args[1].op != "div" and part.args[1].value.denominator == 1
    return part.op in _PIECEWISE and not is_whole_power and any(is_input(x.name) for x in terms_of(part))


def _by_shape(formula: tuple[Term, ...], accuracy: Term) -> Stated:
    """A function is its shape, and the constants in it. Its value at one point would not tell relu(x) from x and 0."""
    places: dict[Term, int] = {}  # of the parts that vary
    for part in terms.subterms(*formula):
        is_bound = part.op == "variable" and (is_input(part.name) or is_dummy(part.name))
        if is_bound or any(argument in places for argument in part.args):
            places[part] = len(places)
    rows = [(part.op, part.name, part.args) for part in places] + [("", "", formula)]
    shape = repr([(op, name, [places.get(argument) for argument in arguments]) for op, name, arguments in rows])
    constants = (argument for *_, arguments in rows for argument in arguments if argument not in places)
    values = tuple(value(terms.replace(constant, {ACCURACY: accuracy})) for constant in constants)
    return Stated(f"function {sha256(shape.encode()).hexdigest()}", (), values)
