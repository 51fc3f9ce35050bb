"""Plots of separations and of ReLU constructions, laid out for the page's template to draw."""

import math
import operator
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from prover.findings import Figure
from prover.kernel.terms import Term, fold, subterms
from prover.report.typesetting import expression
from prover.search.core.balls import ball
from prover.syntax.errors import Unreadable
from prover.workspace.records import Extent, Samples

POINTS = 60
LARGEST = 1e6
STEPS = [0, *(1.2**step / 10 for step in range(51))]
LINES = ("first", "second", "mark")  # as the style sheet knows them
ACROSS, UP = (64, 388), (212, 10)  # the ends of the axes in the picture
TICKS = 6  # at most, on an axis
EXACT_DIGITS = 12  # of a whole number that is recovered from its logarithm
FAILS = {"<": operator.ge, "<=": operator.gt, ">": operator.le, ">=": operator.lt, "=": operator.ne, "!=": operator.eq}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


# Coordinates are decimal logarithms, so that a crossover at 10^400 can be drawn.
Point = tuple[float, float]
EVENTUALLY = "(eventually)"


class Plot(NamedTuple):
    """All in the picture's own coordinates."""

    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[tuple[str, str, list[Point]]]  # its look, its label and its points

    @property
    def has_eventual_bound(self) -> bool:
        return any(label.endswith(EVENTUALLY) for _, label, _ in self.series)


class PlottedBound(NamedTuple):
    """A bound as a curve. Its points are (size, error), or (growing variable, size)."""

    term: Term
    variable: str
    start: float = 0  # the bound holds from here on
    eventual: bool = False  # or only from some later point, which is not known

    def reach(self, point: Point) -> float:
        """How far a point lies towards the limit, measured as `start` is."""
        return -point[1] if self.variable == "ε" else point[0]

    def covers(self, point: Point) -> bool:
        return not self.eventual and self.reach(point) >= self.start - 1e-9

    def label(self, words: str) -> str:
        return f"{words} {EVENTUALLY}" if self.eventual else words

    def point(self, at: float) -> Point:
        """`at` runs from 0 towards the limit."""
        return (_log10(self.term, -at), -at) if self.variable == "ε" else (at, _log10(self.term, at))

    def is_above(self, point: Point) -> bool:
        x, y = point
        return _log10(self.term, y) >= x if self.variable == "ε" else _log10(self.term, x) >= y

    def until(self, corner: Point) -> list[Point]:
        length = self.reach(corner) - self.start
        points = (self.point(self.start + length * step / POINTS) for step in range(POINTS + 1) if length > 0)
        return [(x, y) for x, y in points if 0 <= x < LARGEST and abs(y) < LARGEST]


@cache
def plots(figures: tuple[Figure, ...], extents: tuple[Extent, ...]) -> list[Plot]:
    """Error against size and size against accuracy; or, for bounds at a fixed accuracy, size against what grows."""
    deep, shallow = (_rate(side, figures, extents) for side in ("deep", "shallow"))
    if not deep or not shallow:
        return []
    of_accuracy = {deep.variable, shallow.variable} <= {"N", "ε"}
    if not of_accuracy and deep.variable != shallow.variable:
        return []

    proved = _proved_crossover(figures) if shallow.variable == "N" else math.nan
    crossing = proved if math.isfinite(proved) else _crossing(deep, shallow)
    last = max(2, 2 * crossing, shallow.start + 2) if of_accuracy else max(crossing, deep.start, shallow.start) + 0.5
    while deep.reach(shallow.point(last)) < deep.start + 0.5 and last < LARGEST:
        last *= 1.5
    corner = shallow.point(last)
    mark = shallow.point(crossing)
    curves = deep.until(corner), shallow.until(corner)
    if of_accuracy:  # an exponential rate would flatten the other curve
        curves = [(x, y) for x, y in curves[0] if y > 2 * min(corner[1], -1)], curves[1]
    if not all(curves):
        return []

    variable = "N" if of_accuracy else shallow.variable
    marked = bool(crossing or math.isfinite(proved)) and all(map(math.isfinite, mark))
    marked = marked and deep.covers(mark) and shallow.covers(mark)
    sign = "=" if math.isfinite(proved) and mark[0] < EXACT_DIGITS else "≈"
    found = f"crossover: {variable} {sign} {_whole(mark[0])}" if marked else ""
    series = [*curves, [mark] if marked else []]
    sizes = [deep.label("deep size that suffices"), shallow.label("shallow size that is needed"), found]
    if not of_accuracy:
        return [_draw(series, sizes, variable, "size")]
    errors = [deep.label("deep error, at most"), shallow.label("shallow error, at least"), found]
    mirrored = [[(y, x) for x, y in points] for points in series]
    return [
        _draw(series, errors, "size N", "error"),
        _draw(mirrored, sizes, "accuracy ε", "size"),
    ]


def construction_plots(samples: Samples) -> list[Plot]:
    """The target with the network, and their difference."""
    target, error = (list(zip(samples.inputs, ys, strict=True)) for ys in (samples.targets, samples.errors))
    network = [(x, y - miss) for (x, y), miss in zip(target, samples.errors, strict=True)]
    return [
        _draw([target, network, []], ["target", "network", ""], samples.variable, "value", logarithmic=False),
        _draw([error, [], []], ["", "", ""], samples.variable, "target − network", logarithmic=False),
    ]


def _rate(side: str, figures: tuple[Figure, ...], extents: tuple[Extent, ...]) -> PlottedBound | None:
    """None unless the bound has one unknown, and its range is known."""
    formula = next((figure.formula for figure in figures if figure.key == f"{side}-bound"), "")
    own = [extent for extent in extents if (extent.side, extent.formula) == (side, formula)]
    try:
        term = expression(formula)
        relations = [(expression(a), op, expression(b)) for each in own for a, op, b in each.relations]
    except Unreadable:
        return None
    if not own or len(unknowns := _unknowns(term)) != 1:
        return None
    (variable,) = unknowns
    about = [(a, op, b) for a, op, b in relations if variable in _unknowns(a, b)]
    numeric = [(a, op, b) for a, op, b in about if _unknowns(a, b) == unknowns]

    def outside(at: float) -> bool:
        at = -at if variable == "ε" else at
        return any(FAILS[op](_value(a, at), _value(b, at)) for a, op, b in numeric)

    if outside(STEPS[-1]):
        return None
    return PlottedBound(term, variable, _last(outside), any(each.eventual for each in own) or len(numeric) < len(about))


def _unknowns(*terms: Term) -> set[str]:
    return {part.name for part in subterms(*terms) if part.name}


def _crossing(deep: PlottedBound, shallow: PlottedBound) -> float:
    """About where deep starts to win, along the shallow curve; 0 if it always does. Only the picture rests on this."""

    def loses(at: float) -> bool:
        point = shallow.point(at)
        return all(abs(coordinate) < LARGEST for coordinate in point) and deep.is_above(point)

    return _last(loses)


def _last(holds: Callable[[float], bool]) -> float:
    """Where it stops holding for good, by a scan and then bisection; 0 if it never holds."""
    low, high = next(((low, high) for high, low in pairwise(reversed(STEPS)) if holds(low)), (0, 0))
    for _ in range(50 if high else 0):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def _draw(series: list[list[Point]], labels: list[str], x_label: str, y_label: str, logarithmic: bool = True) -> Plot:
    series = [[point for point in points if all(map(math.isfinite, point))] for points in series]
    across, x_ticks = _axis([x for points in series for x, _ in points], ACROSS, logarithmic)
    up, y_ticks = _axis([y for points in series for _, y in points], UP, logarithmic)
    placed = ([(across(x), up(y)) for x, y in points] for points in series)
    return Plot(x_label, y_label, x_ticks, y_ticks, [s for s in zip(LINES, labels, placed, strict=True) if s[2]])


def _axis(
    values: list[float], ends: tuple[int, int], logarithmic: bool
) -> tuple[Callable[[float], float], list[tuple[float, str]]]:
    """Where a value goes, and the ticks: the multiples of 1, 2 or 5 times a power of ten."""
    low, high = min(values, default=0), max(values, default=0)
    if high - low <= max(1e-300, 1e-9 * abs(high)):
        low, high = low - max(1, abs(low) / 10), high + max(1, abs(high) / 10)
    if logarithmic and math.floor(high) - math.ceil(low) < 1:
        low, high = math.floor(low), math.ceil(high)
    least = max((high - low) / (TICKS - 1), 1 if logarithmic else 0)
    step = next(step for m in (1, 2, 5, 10) if (step := m * 10.0 ** math.floor(math.log10(least))) >= least)
    low, high = low - (high - low) / 40, high + (high - low) / 40

    def place(value: float) -> float:
        return round(ends[0] + (ends[1] - ends[0]) * (value - low) / (high - low), 1)

    ticks = (step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1))
    return place, [(place(t), _power_of_ten(round(t)) if logarithmic else f"{t:g}".replace("-", "−")) for t in ticks]


def _whole(exponent: float) -> str:
    if exponent < EXACT_DIGITS:
        return f"{10**exponent:,.0f}"
    leading, _, carry = f"{10 ** (exponent % 1):.2e}".partition("e")
    factor = "" if float(leading) == 1 else f"{float(leading):g} × "
    return factor + _power_of_ten(math.floor(exponent) + int(carry))


def _power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS)


def _proved_crossover(figures: tuple[Figure, ...]) -> float:
    try:
        return _log10(expression(next((f.formula for f in figures if f.key == "crossover"), "")), math.nan)
    except Unreadable:
        return math.nan


def _log10(term: Term, at: float) -> float:
    """Of the term's value where its one unknown is 10^at. NaN if it has none."""
    return float(_value(term, at).log() / arb.const_log10())


def _value(term: Term, at: float) -> arb:
    def value(part: Term, arguments: list[arb]) -> arb:
        return arb(10) ** at if part.op == "variable" else ball(part, *arguments).mid()

    return fold(term, value).mid()
