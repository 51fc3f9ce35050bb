"""Hunt for points that meet a list of formulas: by sampling, by local descent, and by leaps beyond floats."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

import numpy as np
from flint import arb, ctx, fmpq

from prover.kernel.calculus import derivative
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import SIGNS, Formula, zero
from prover.kernel.intervals import Enclosure
from prover.kernel.polys import ONE, Atom, Poly, lift, total
from prover.search.algebra import degree, factors, powers_of, roots, variables
from prover.search.constants import enclosure
from prover.search.numeric import Floats, Points
from prover.search.points import Judge, Recipe, rational, truth
from prover.search.sampling import boundaries, draw, drawing_order, polys_in, unknowns

QUICK_SAMPLES, THOROUGH_SAMPLES = 150, 2000
MAX_CURVES = 6
SCANNED_BLOCK, SCANNED_BLOCKS = 4096, 8
DESCENT_ROUNDS, POPULATION, OFFSPRING = 36, 12, 40
LEAPS = [fmpq(10) ** (sign * 2**k) for k in range(1, 13) for sign in (1, -1)]


class Hunt:
    """The last formula is the hard one, such as a denied goal; the others say where to look."""

    def __init__(self, judge: Judge, all_formulas: Sequence[Formula]) -> None:
        self._judge = judge
        *self._facts, self._target = judge.formulas
        wanted = unknowns(
            [*(p for f in all_formulas for p in polys_in(f)), *(x.poly for f in all_formulas for x in f.free)]
        )
        self._orders = [order := drawing_order(wanted, self._facts), order[::-1]][: 1 + (len(wanted) > 1)]

    def quickly(self, tries: int = 4) -> Iterator[Recipe]:
        for seed, order in enumerate(self._orders):
            points = draw(Points({}, QUICK_SAMPLES), order, [*self._facts, self._target], seed)
            yield from self._accepted(self._simplest_first(points), order, tries)

    def thoroughly(self) -> Iterator[Recipe]:
        yield from self._along(_critical_curves(self._target))
        yield from self._scanned()
        for seed, (reach, order) in enumerate(product((4, 16, 120), self._orders), 2):
            self._judge.budget.spend(10)
            points = draw(Points({}, THOROUGH_SAMPLES), order, self._facts, seed, reach)
            if not points.count:
                continue
            yield from self._accepted(self._simplest_first(points.where(points.meets(self._target))), order, 4)
            if self._target.op in SIGNS and reach < 100:
                best = self._descend(points, seed)
                yield from self._accepted(best, order, 3)
                unsure = points.where(~points.breaks(self._target))
                yield from self._accepted(self._simplest_first(unsure), order, 4)
                if reach == 4:
                    yield from self._polished(best, order)
                    yield from self._leaps(
                        [*self._recipes(best, 0, order), *self._recipes(self._simplest_first(points), 0, order)]
                    )

    def _scanned(self) -> Iterator[Recipe]:
        """Try every small value of an integer in turn, for a hole that samples would step over."""
        integers = [x for x in self._orders[0] if x.integer]
        for n, block in product(integers, range(SCANNED_BLOCKS if len(self._orders[0]) <= 2 else 1)):
            self._judge.budget.spend(10)
            order = [n, *(x for x in self._orders[0] if x is not n)]
            start = Points({n: np.arange(SCANNED_BLOCK, dtype=float) + block * SCANNED_BLOCK}, SCANNED_BLOCK)
            yield from self._accepted(draw(start, order[1:], [*self._facts, self._target]), order, 2)

    def _along(self, curves: Sequence[Formula]) -> Iterator[Recipe]:
        """Try points on equations that the goal suggests, where a tie or a narrow hole would be."""
        for curve, order in product(curves, self._orders):
            self._judge.budget.spend(2)
            points = draw(Points({}, QUICK_SAMPLES), order, [*self._facts, curve])
            yield from self._accepted(self._simplest_first(points.where(~points.breaks(self._target))), order, 2, curve)

    def _accepted(self, points: Points, order: list[Atom], tries: int, *curves: Formula) -> Iterator[Recipe]:
        rows = zip(*points.coordinates.values(), strict=True) if order else [()] * min(points.count, 1)
        distinct = {row: i for i, row in enumerate(islice(rows, 200))}
        for i in islice(distinct.values(), tries):
            yield from islice(filter(self._judge.accepts, self._recipes(points, i, order, *curves)), 1)

    @staticmethod
    def _simplest_first(points: Points) -> Points:
        values = np.array([np.zeros(points.count), *points.coordinates.values()])
        untidy = (values * 4 % 1 != 0) * 3 + (values % 1 != 0) + (values < 0) / 2
        size = np.abs(np.log10(np.abs(values) + (values == 0)))
        return points.where(np.argsort((untidy + size).sum(axis=0), kind="stable"))

    def _recipes(self, points: Points, i: int, order: list[Atom], *curves: Formula) -> list[Recipe]:
        """Exact versions of one point. An unknown that sits on a boundary is given by the formula for it."""
        on_boundary: Recipe = {}
        forced: Recipe = {}
        for position, x in enumerate(order):
            known, value = set(order[: position + 1]), points.coordinates[x][i]
            for f in (*self._facts, *curves, self._target):
                for bound in boundaries(x, [f]) if set(unknowns(polys_in(f))) <= known else ():
                    if abs(points.plain(bound)[i] - value) <= 1e-11 * abs(value) and (bound.free or not x.integer):
                        (forced if f.op == "zero" else on_boundary).setdefault(x, bound)
        found = []
        for digits, formulas in ((3, on_boundary), (3, {}), (12, on_boundary), (12, {}), (16, {})):
            numbers = {x: rational(points.coordinates[x][i], 16 if x.integer else digits) for x in order}
            if (recipe := numbers | formulas | forced) not in found:
                found.append(recipe)
        return found

    def _score(self, points: Points) -> Floats:
        margin = points.value(self._target.poly).margin
        margin = {"zero": -np.abs(margin), "nonzero": np.abs(margin)}.get(self._target.op, margin)
        allowed = np.all([np.isfinite(margin), *(points.meets(f) for f in self._facts)], axis=0)
        return np.where(allowed, margin, -np.inf)

    def _descend(self, points: Points, seed: int) -> Points:
        """Evolve separate lines of points towards the target, with steps of every size."""
        rng = np.random.default_rng(seed)
        ranked = np.argsort(-self._score(points), kind="stable")
        best = points.where(ranked[np.minimum(np.arange(POPULATION) ** 2 * 3, points.count - 1)])
        shape = (OFFSPRING, POPULATION)
        for _ in range(DESCENT_ROUNDS):
            self._judge.budget.spend(0.7)
            reach, together, moved = 10 ** rng.uniform(-7, 0.7, shape), rng.normal(size=shape), {}
            for x, values in best.coordinates.items():
                change = np.where(rng.random(shape) < 0.3, together, rng.normal(size=shape)) * (rng.random(shape) < 0.7)
                change[0] = 0
                new = values * np.exp(change * reach) + change * reach * (rng.random(shape) < 0.2)
                moved[x] = np.round(new + np.round(change) * (reach < 1e-3)).ravel() if x.integer else new.ravel()
            offspring = self._on_equations(Points(moved, OFFSPRING * POPULATION))
            best = offspring.where(
                self._score(offspring).reshape(shape).argmax(axis=0) * POPULATION + np.arange(POPULATION)
            )
        return best.where(np.argsort(-self._score(best), kind="stable"))

    def _on_equations(self, points: Points) -> Points:
        for f in self._facts:
            options = (
                [(x, b) for x in reversed(points.coordinates) for b in boundaries(x, [f])] if f.op == "zero" else []
            )
            for x, bound in options[:1]:
                points = Points(points.coordinates | {x: np.nan_to_num(points.plain(bound))}, points.count)
        return points

    def _polished(self, points: Points, order: list[Atom]) -> Iterator[Recipe]:
        """Go on descending in high precision, into holes that floats cannot see."""
        if abs(self._score(points)[0]) > 1e-9 or not (movable := [x for x in order if not x.integer]):
            return
        recipe = self._recipes(points, 0, order)[-1]
        best, stride = self._height_at(recipe), fmpq(1, 2**16)
        for _ in range(150):
            moves = [recipe | {x: recipe[x] + stride * side} for x in movable for side in (1, -1)]
            if better := next((move for move in moves if self._height_at(move) > best), None):
                recipe, best = better, self._height_at(better)
            else:
                stride /= 3
            if best > 0:
                yield from filter(self._judge.accepts, [recipe])
                return

    def _height_at(self, recipe: Recipe) -> arb:
        self._judge.budget.spend(0.15)
        with suppress(TooLarge, Rejected, ZeroDivisionError), ctx.workprec(512):
            bounds = Enclosure({x: enclosure(v, 512) for x, v in self._judge.values(recipe).items()})
            if all(truth(f, bounds) is not False for f in self._facts):
                return bounds.of(self._target.poly)[0]
        return arb.neg_inf()

    def _leaps(self, starts: list[Recipe]) -> Iterator[Recipe]:
        """Send one unknown far beyond the range of floats, or very close to where it is."""
        for recipe in (starts[0], starts[-1]):
            for x, leap in product(recipe, LEAPS):
                options: list[Poly] = (
                    [lift(leap), lift(-leap)] if leap > 1 else [lift(leap), recipe[x] + leap, recipe[x] - leap]
                )
                if leap > 1 or not x.integer:
                    yield from (
                        r
                        for value in options
                        if self._height_at(r := recipe | {x: value}) > 0 and self._judge.accepts(r)
                    )


def _critical_curves(target: Formula) -> list[Formula]:
    """Where a factor of the target's polynomial, or of one of its partial derivatives, is 0."""
    polys = [target.poly] if target.op in SIGNS else []
    for x in variables(target.poly):
        with suppress(Rejected, TooLarge):
            polys.append(derivative(target.poly, x)[0])
    pieces = (piece for p in polys if p for piece, _ in factors(_without_denominators(p))[1])
    return [zero(piece) for piece in dict.fromkeys(pieces) if any(roots(piece, x) for x in piece.free)][:MAX_CURVES]


def _without_denominators(p: Poly) -> Poly:
    for a in p.atoms:
        if a.op == "inverse":
            highest = int(degree(p, a))
            layers = powers_of(p, a).items()
            p = total(c * a.args[0] ** (highest - int(degree(power, a))) for power, c in layers)
    return p or ONE
