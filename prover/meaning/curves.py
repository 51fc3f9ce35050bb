"""An error curve is a function about which nothing is known but that it is nonnegative and never increases.

There is one symbol for each class of networks and kind of target. Its name spells out the setting's words, and its
arguments after the size are the setting's terms. A size may be infinite, so it is no term: what is said of a size is
said of the curve, by `reaches` and `whenever`.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from prover.kernel import functions as fn
from prover.kernel.formulas import Formula, both, compare, exists, forall, implies, nonnegative
from prover.kernel.ledger import IMPLICIT, calls_in
from prover.kernel.polys import Atom, Poly

SOME_SIZE = fn.variable("M#reaches", integer=True)
ANY_SIZE = fn.variable("N#whenever", integer=True)


class Stated(NamedTuple):
    """The value of one field of a setting."""

    kind: str
    names: tuple[str, ...] = ()
    terms: tuple[Poly, ...] = ()


def symbol(label: str, fields: Mapping[str, Stated]) -> tuple[str, tuple[Poly, ...]]:
    """A function's name and arguments, from which `spelt_in` reads the fields back."""
    words = [[field, stated.kind, stated.names, len(stated.terms)] for field, stated in fields.items()]
    return f"{label}#{json.dumps(words, ensure_ascii=False)}", tuple(t for each in fields.values() for t in each.terms)


def spelt_in(name: str, arguments: Sequence[Poly]) -> dict[str, Stated]:
    """Any further arguments come under the field ""."""
    fields, start = {}, 0
    for field, kind, names, count in json.loads(name.partition("#")[2].removesuffix(IMPLICIT)):
        fields[field] = Stated(kind, tuple(names), tuple(arguments[start : start + count]))
        start += count
    return fields | {"": Stated("", (), tuple(arguments[start:]))}


class Curve(NamedTuple):
    name: str
    parameters: tuple[Poly, ...] = ()

    @staticmethod
    def of(error: Atom) -> "Curve":
        return Curve(error.name, error.args[1:])

    @property
    def side(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def activation_kind(self) -> str | None:
        """Under `relu or tanh`, it is "worst" or "best"."""
        stated = spelt_in(*self).get("activation")
        return stated.kind if stated else None

    def at(self, size: Poly) -> Poly:
        return fn.call(self.name, size, *self.parameters)

    def suffices(self, size: Poly, accuracy: Poly) -> tuple[Formula, Formula]:
        return nonnegative(size - 1), nonnegative(accuracy - self.at(size))

    def reaches(self, accuracy: Poly, cap: Poly | None = None, sign: str = "<=") -> Formula:
        """The size at this accuracy is finite, and at most (or below) the cap."""
        within = [] if cap is None else [compare(SOME_SIZE.poly, sign, cap)]
        return exists(SOME_SIZE, both(*self.suffices(SOME_SIZE.poly, accuracy), *within))

    def whenever(self, accuracy: Poly, holds: Formula) -> Formula:
        """Something holds of every ANY_SIZE that suffices for this accuracy."""
        return forall(ANY_SIZE, implies(both(*self.suffices(ANY_SIZE.poly, accuracy)), holds))

    def needs(self, accuracy: Poly, least: Poly, sign: str = "<=") -> Formula:
        """The size at this accuracy, which may be infinite, is at least (or above) `least`."""
        return self.whenever(accuracy, compare(least, sign, ANY_SIZE.poly))


def is_curve(name: str) -> bool:
    return name.startswith(("deep error#", "shallow error#"))


@lru_cache(maxsize=1 << 14)
def errors_in(part: Formula | Poly) -> tuple[Atom, ...]:
    return tuple(a for a in calls_in(part) if is_curve(a.name))


def occur_in(part: Formula | Poly) -> bool:
    return bool(errors_in(part))


def curves_in(*formulas: Formula) -> list[Curve]:
    return list(dict.fromkeys(Curve.of(error) for f in formulas for error in errors_in(f)))
