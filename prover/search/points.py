"""Exact points: turn a floating-point candidate into simple exact values that meet the formulas."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from prover.kernel import functions as fn
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import SIGNS, Formula, alternatives
from prover.kernel.intervals import Enclosure
from prover.kernel.polys import Atom, Poly, lift
from prover.search.algebra import exactly, simplest_between
from prover.search.budget import Budget
from prover.search.constants import enclosure, is_moderate
from prover.search.numeric import Points

Recipe = dict[Atom, Poly]  # each value is a number, or a formula in the unknowns before it
FEW_POINTS = 20
PRECISIONS = (128, 1024, 16384)
_DECADES = (2, 3, 4, 6, 9, 12, 16, 24, 32, 50, 100, 200, 500, 1000)
_SIMPLE = [fmpq(n, d) for n, d in ((0, 1), (1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (1, 4), (5, 1), (10, 1), (1, 10))]


def truth(f: Formula, bounds: Enclosure) -> bool | None:
    """Whether the formula holds, or None if interval arithmetic cannot tell."""
    if f.op in ("and", "or", "implies"):
        decisive, result = f.op != "and", f.op == "and"
        verdict: bool | None = result
        for part in f.parts if f.op == "and" else alternatives(f):
            if (found := truth(part, bounds)) is decisive:
                return decisive
            verdict = None if found is None else verdict
        return verdict
    if f.op not in (*SIGNS, "integer"):
        return None
    low, high = bounds.of(f.poly)
    if f.op == "integer":
        return False if is_moderate(low) and is_moderate(high) and low.ceil() > high else None
    sign = 1 if low > 0 else -1 if high < 0 else 0 if low == high else None
    allowed = {"positive": (1,), "nonnegative": (0, 1), "zero": (0,), "nonzero": (-1, 1)}[f.op]
    return None if sign is None else sign in allowed


@dataclass
class Judge:
    """Tests exact points against formulas."""

    formulas: Sequence[Formula]
    budget: Budget
    simplify: Callable[[Poly], Poly]
    settle: Callable[[Formula, Mapping[Atom, Poly]], bool]  # decides what intervals cannot, such as a tie

    def values(self, recipe: Recipe) -> dict[Atom, Poly]:
        values: dict[Atom, Poly] = {}
        for x, how in recipe.items():
            values[x] = how if how.value is not None else self.simplify(fn.substitute(how, values))
        return values

    def accepts(self, recipe: Recipe) -> bool:
        self.budget.spend(0.4)
        with suppress(TooLarge, Rejected, ZeroDivisionError):
            values = self.values(recipe)
            if all(fn.evidently_integer(v) for x, v in values.items() if x.integer):
                doubtful = list(self.formulas)
                for bits in PRECISIONS[: 3 if any(_height(v) > 400 for v in values.values()) else 2]:
                    with ctx.workprec(bits):
                        bounds = Enclosure({x: enclosure(v, bits) for x, v in values.items()})
                        verdicts = [truth(f, bounds) for f in doubtful]
                    if False in verdicts:
                        return False
                    doubtful = [f for f, verdict in zip(doubtful, verdicts, strict=True) if verdict is None]
                return all(self.settle(f, values) for f in doubtful)
        return False

    def simplest(self, recipe: Recipe) -> Recipe:
        """Make each value in turn as simple as the formulas allow."""
        for x in (*recipe, *recipe):
            current = self.values(recipe)[x]
            for value in _simpler(current, x.integer):
                if self.accepts(tried := recipe | {x: lift(value)}):
                    recipe = tried
                    break
        return recipe


def _height(p: Poly) -> float:
    return math.inf if (value := p.value) is None else value.height_bits()


def _simpler(current: Poly, is_integer: bool) -> Iterator[fmpq]:
    if not is_moderate(low := enclosure(current, PRECISIONS[0])[0]):
        return
    value = low.fmpq() if current.value is None else current.value
    magnitude = fmpq(10) ** int(abs(arb(value)).log_base(10).mid().floor().fmpq()) if value else value
    rounded = (r for digits in (0, 1, 2, 4, 7, 11, 16) for r in near(value, magnitude / 10**digits))
    scale = 1 if abs(value) > 1 else -1
    tamer = (t for k in _DECADES if (abs(value) / (t := fmpq(10) ** (scale * k))) ** scale > 1) if value else ()
    for option in dict.fromkeys([*(v if value >= 0 else -v for v in (*_SIMPLE, *tamer)), *rounded]):
        if option == current.value:
            return
        if option.q == 1 or not is_integer:
            yield option


def near(value: fmpq, unit: fmpq) -> list[fmpq]:
    """The two nearest multiples of a unit, the nearer first."""
    options = [unit * (value / unit).floor(), unit * (value / unit).ceil()] if unit else []
    return sorted(options, key=lambda option: abs(option - value))


def rational(number: float, digits: int) -> Poly:
    value = exactly(number)
    slack = abs(value) / 10**digits
    return lift(value if value.q == 1 and abs(number) < 1e15 else simplest_between(value - slack, value + slack))


def surely_breaks(points: Points, f: Formula) -> bool:
    """False only if the points are few, and interval arithmetic shows that the formula holds at each."""
    boxes = ({x: (arb(v[i]), arb(v[i])) for x, v in points.coordinates.items()} for i in range(points.count))
    with ctx.workprec(PRECISIONS[0]):
        return points.count > FEW_POINTS or any(truth(f, Enclosure(box)) is not True for box in boxes)
