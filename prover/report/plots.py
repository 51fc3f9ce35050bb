"""Log-log plots of a separation whose constants are numbers, as SVG that takes its colours from the page."""

import io
import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import cache, reduce
from typing import NamedTuple

import matplotlib
from flint import arb
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from prover.findings import Figure
from prover.kernel.terms import Term, fold, subterms
from prover.syntax.errors import Unreadable
from prover.syntax.expressions import parse_expression

POINTS = 120
COLOURS = {"deep": "#2f81f7", "shallow": "#e8710a"}
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "prover", "font.size": 9}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
NOT_A_NUMBER = arb("nan")

OPERATIONS: dict[str, Callable[..., arb]] = {
    **{name: getattr(arb, name) for name in ("exp", "log", "sqrt", "ceil", "floor", "pi")},
    **{name: getattr(operator, name) for name in ("neg", "abs", "pow")},
    "e": arb.const_e,
    "log2": lambda x: x.log() / arb.const_log2(),
    "factorial": arb.fac,
    "binomial": lambda n, k: n.fac() / (k.fac() * (n - k).fac()),
    "div": operator.truediv,
    "add": lambda *values: reduce(operator.add, values),
    "mul": lambda *values: reduce(operator.mul, values),
    "min": lambda *values: reduce(arb.min, values),
    "max": lambda *values: reduce(arb.max, values),
}


class Curve(NamedTuple):
    """Both coordinates are decimal logarithms, so that a crossover at 10^400 can be drawn."""

    side: str
    label: str
    x: list[float]
    y: list[float]


@cache
def plots(figures: tuple[Figure, ...]) -> list[str]:
    terms = dict(_parsed(figures))
    crossover = _log10(terms["crossover"], 0) if _unknowns(terms.get("crossover")) == set() else math.nan
    return [svg for svg in (_error_plot(terms, crossover), _size_plot(terms, crossover)) if svg]


def _error_plot(terms: dict[str, Term], crossover: float) -> str | None:
    last = max(4, 2 * crossover) if math.isfinite(crossover) else 6
    curves = []
    for side, label in ("deep", "deep error, at most"), ("shallow", "shallow error, at least"):
        bound = terms.get(f"{side}-bound")
        if bound and _unknowns(bound) == {"N"}:
            curves.append(Curve(side, label, *_sample(bound, 0, last)))
        elif bound and _unknowns(bound) == {"ε"}:
            accuracies, sizes = _sample(bound, -6, -0.3)
            curves.append(Curve(side, label, sizes, accuracies))
    mark = None
    if curves and math.isfinite(crossover) and _unknowns(terms.get("shallow-bound")) == {"N"}:
        mark = crossover, _log10(terms["shallow-bound"], crossover)
    return _draw(curves, "size N", "error", mark)


def _size_plot(terms: dict[str, Term], crossover: float) -> str | None:
    sizes = {side: terms[key] for side in COLOURS if (key := f"{side}-size") in terms}
    unknowns = {name for size in sizes.values() for name in _unknowns(size) or ()}
    if len(unknowns) != 1:
        return None
    if (unknown := unknowns.pop()) == "ε":
        beyond = _log10(terms["shallow-bound"], 2 * crossover) if "shallow-bound" in terms else math.nan
        first, last = min(-4, beyond), -0.3  # min passes over a NaN in second place
    else:
        first, last = 0, 3
    labels = {"deep": "deep size that suffices", "shallow": "shallow size that is needed"}
    curves = [Curve(side, labels[side], *_sample(size, first, last)) for side, size in sizes.items()]
    return _draw(curves, "accuracy ε" if unknown == "ε" else unknown, "size", None)


def _draw(curves: list[Curve], x_label: str, y_label: str, mark: tuple[float, float] | None) -> str | None:
    if len(curves) < 2 or not all(curve.x for curve in curves):
        return None
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        canvas = Canvas(figsize=(4.4, 3))
        axes = canvas.add_axes((0.16, 0.16, 0.8, 0.8), xlabel=x_label, ylabel=y_label)
        axes.spines[["top", "right"]].set_visible(False)
        for curve in curves:
            dashes = "-" if curve.side == "deep" else "--"
            axes.plot(curve.x, curve.y, dashes, color=COLOURS[curve.side], label=curve.label)
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(MaxNLocator(5, integer=True))
            axis.set_major_formatter(lambda exponent, _position: _power_of_ten(exponent))
        if mark:
            size = f"{10 ** mark[0]:,.0f}" if mark[0] < 7 else f"about {_power_of_ten(round(mark[0]))}"
            axes.plot(*mark, "o", color="black", label=f"crossover: N = {size}")
        axes.legend(frameon=False, loc="upper left" if curves[1].y[0] < curves[1].y[-1] else "lower left")
        canvas.savefig(svg := io.StringIO(), format="svg", transparent=True, metadata={"Date": None})
    return re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", svg.getvalue(), flags=re.DOTALL)


def _power_of_ten(exponent: float) -> str:
    if exponent != round(exponent):
        return f"{arb(10) ** exponent:.2g}"
    return "10" + str(round(exponent)).translate(SUPERSCRIPTS) if abs(exponent) < 1e6 else f"10^{exponent:.0e}"


def _parsed(figures: tuple[Figure, ...]) -> Iterator[tuple[str, Term]]:
    for figure in figures:
        try:
            yield figure.key, parse_expression(figure.formula)
        except Unreadable:
            continue


def _unknowns(term: Term | None) -> set[str] | None:
    return {part.name for part in subterms(term) if part.name} if term else None


def _sample(term: Term, first: float, last: float) -> tuple[list[float], list[float]]:
    places = (first + (last - first) * step / POINTS for step in range(POINTS + 1))
    points = [(x, y) for x in places if abs(y := _log10(term, x)) < 1e100]
    return [x for x, _ in points], [y for _, y in points]


def _log10(term: Term, at: float) -> float:
    """Of the term's value where its one unknown is 10^at. NaN if it has none."""

    def value(part: Term, arguments: list[arb]) -> arb:
        if part.op == "number":
            return arb(part.value.numerator) / part.value.denominator
        if part.op == "variable":
            return arb(10) ** at
        return OPERATIONS[part.op](*arguments).mid() if part.op in OPERATIONS else NOT_A_NUMBER

    return float(fold(term, value).log() / arb.const_log10())
