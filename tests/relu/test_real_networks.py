"""The rules against real networks, in exact arithmetic. The reference shares no code with them."""

import random
from fractions import Fraction as Q
from itertools import accumulate, pairwise, product

import pytest
from posing import exact, output_of, posed, setting

from prover.check.checker import check_program
from prover.cli.construction import smallest
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import instance, positive
from prover.kernel.functions import absolute, substitute
from prover.kernel.intervals import Enclosure
from prover.kernel.polys import ONE, ZERO, lift
from prover.kernel.values import as_variable, value
from prover.meaning.resolve import resolve
from prover.meaning.statements import EPSILON
from prover.networks.relu.lower import WAVE, T, lower_bound, most_pieces
from prover.networks.relu.problems import has_one_kink, unit_of
from prover.networks.relu.upper import readings
from prover.networks.theorems import Inapplicable
from prover.search.core.constants import truth
from prover.search.premises.pieces import plans
from prover.syntax.parser import parse

UPPER = "show in s: deep size upper bound 1"
LINE = {Q(0): Q(0), Q(1): Q(1)}


def at(graph, x):
    """A graph maps the knots of a piecewise-linear function, in order, to its values."""
    return next(u + (v - u) * (x - s) / (t - s) for (s, u), (t, v) in pairwise(graph.items()) if s <= x <= t)


def mixed(bias, *terms):
    return {x: bias + sum(w * at(g, x) for w, g in terms) for x in sorted({x for _, g in terms for x in g})}


def rectified(graph, leak=0):
    roots = {s - u * (t - s) / (v - u): 0 for (s, u), (t, v) in pairwise(graph.items()) if u * v < 0}
    return {x: y if y > 0 else leak * y for x, y in sorted((graph | roots).items())}


def pieces(graph):
    slopes = [(v - u) / (t - s) for (s, u), (t, v) in pairwise(graph.items())]
    return 1 + sum(a != b for a, b in pairwise(slopes))


def verdict(text):
    return check_program(resolve(parse(text)), figures=False).results[-1].verdict


def spelt(graph):
    slopes = [0, *((v - u) / (t - s) for (s, u), (t, v) in pairwise(graph.items()))]
    ramps = (f"({b - a}) * relu(x - {t})" for t, (a, b) in zip(graph, pairwise(slopes), strict=False))
    return " + ".join([f"({graph[0]})", *ramps])


@pytest.mark.parametrize("seed", range(40))
def test_no_network_has_more_pieces_than_the_rule_allows(seed):
    rng = random.Random(seed)
    widths, leak = [rng.randint(1, 3) for _ in range(rng.randint(1, 3))], rng.choice([0, Q(1, 10), -1])
    seen = [LINE]
    for width in widths:
        sums = (mixed(0, *((rng.randint(-9, 9), g) for g in seen)) for _ in range(width))
        units = [rectified(mixed(-at(g, Q(rng.randint(1, 96), 97)), (1, g)), leak) for g in sums]
        seen = units + seen * (seed % 2)
    count = pieces(mixed(0, *((rng.randint(1, 99), g) for g in seen)))
    assert count <= most_pieces(sum(widths), len(widths)) <= (1 + Q(sum(widths), len(widths))) ** len(widths)
    assert count <= most_pieces(max(widths), len(widths), "width")


def random_step(rng):
    """Of two recursions that feed each other's next value, as text and as a function."""
    a, b, c, d, e = (Q(rng.randint(-4, 4), 2) for _ in range(5))
    f = f"2 * relu(f(k, x)) + ({a}) * abs(f(k, x) - 1/2) + ({b}) * min(x, ({c}) * relu(f(k, x) - 1))"
    g = f"g(k, x) + ({d}) * max(f(k + 1, x), ({e}))" + rng.choice(["", "/2^k"])

    def step(k, x, u, v):
        u = 2 * max(u, 0) + a * abs(u - Q(1, 2)) + b * min(x, c * max(u - 1, 0))
        return u, v + d * max(u, e) / (2**k if g.endswith("k") else 1)

    return f"let f(0, x) = x\nlet f(k + 1, x) = {f}\nlet g(0, x) = abs(x - 1/3)\nlet g(k + 1, x) = {g}\n", step


@pytest.mark.parametrize("seed", range(30))
def test_the_built_network_is_what_was_counted(seed):
    rng = random.Random(seed)
    (definitions, step), n = random_step(rng), rng.randint(0, 3)
    length, is_nested = rng.choice(["n", n]), seed % 5 == 0
    call = f"g({length}, f(n, x)) + 3 x" if is_nested else f"g({length}, x)"
    text = definitions + "let n: integer >= 0\n" + setting(call, f"skips {'yes' if seed % 2 else 'no'}")
    text += "  weights <= 10^9\n" * (seed % 3 == 1 and length != "n" and not is_nested)  # so no value is shifted
    leak = rng.choice([0, 0, Q(1, 10), Q(-1, 2), -1 * (seed % 2)])
    text = text.replace("activation relu", f"activation t -> max(t, ({leak}) * t)") if leak else text
    problem, node = posed(
        text.replace("[0, 1]", rng.choice(["[0, 1]", "[-1, 1]"])) + "show in s: deep size upper bound 0"
    )
    values = {as_variable(node.scope.block.meaning("n").term): lift(n)}
    network, skips = smallest(problem, node, values)
    for x in (max(Q(i, 7), exact(value(problem.low))) for i in range(-7, 8)):
        y = x
        for k in range(n * is_nested):
            y, _ = step(k, x, y, 0)
        u, v = y, abs(y - Q(1, 3))
        for k in range(n):
            u, v = step(k, y, u, v)
        assert output_of(network, x, leak) == v + 3 * x * is_nested
    for layer, forms in enumerate((*network.layers, network.outputs)):
        assert all(key[0] == layer or (skips and seed % 2) for form in forms for key in form if key)

    def covers(count):
        said = {
            name: exact(substitute(value(term), values)) for name, term in (count.sizes | {"": count.depth}).items()
        }
        real = {"neurons": network.neurons, "width": max(map(len, network.layers)), "parameters": len(network.weights)}
        weights = count.weights is None or any(w.free for w in count.weights) or {*network.weights} <= {*count.weights}
        return weights and all((real | {"": len(network.layers) + 1})[name] <= most for name, most in said.items())

    counts = [count for count in readings(problem, node) if count.skips == skips]
    least = min(exact(substitute(value(count.sizes["neurons"]), values)) for count in counts)
    assert network.neurons <= least and any(map(covers, counts))


@pytest.mark.parametrize("seed", range(40))
def test_every_count_of_a_sum_leaves_room_for_its_kinks(seed):
    """The kinks are given by a recursion, which starts before the sum, with it or after it."""
    rng = random.Random(seed)
    start, first, extra, shift = (rng.randint(0, 3) for _ in range(4))
    kink = rng.choice([f"w({start + shift} + j)", f"1/2^(j + {shift + 1})"])
    target = f"sum(relu(x - {kink}) for j = {first}..n + {extra}) + {rng.choice([0, 'w(n + 4)'])}"
    text = f"let w({start}) = 1/2\nlet w(k + 1) = w(k)/2\nlet n: integer >= 0\n"
    problem, node = posed(text + setting(target, f"skips {rng.choice(['yes', 'no'])}") + UPPER)
    counts, checked = readings(problem, node), 0
    for count, n in product(counts, range(9)):
        values = {as_variable(node.scope.block.meaning("n").term): lift(n)}
        if all(exact(instance(need, values).poly) >= 0 for need in count.needs):
            neurons, depth = (exact(substitute(value(term), values)) for term in (count.sizes["neurons"], count.depth))
            assert most_pieces(int(neurons), max(int(depth) - 1, 1)) >= n + extra - first + 2
            checked += 1
    assert checked


@pytest.mark.parametrize("seed", range(30))
def test_no_lower_bound_is_beaten_by_a_network_through_nearby_points(seed):
    """With skips, P pieces take P - 1 neurons. At error 0 the bound is exactly that."""
    rng = random.Random(seed)
    target = {Q(i, 8): Q(rng.randint(-3, 3)) for i in range(9)}
    kept = sorted({0, 8, *rng.sample(range(9), rng.randint(3, 8))})
    rival = {Q(i, 8): target[Q(i, 8)] + Q(rng.randint(-1, 1), 2) for i in kept}
    for network in rival, target:
        error = max(map(abs, mixed(0, (1, target), (-1, network)).values()))
        text = setting(spelt(target), "skips yes") + f"show in s: shallow size lower bound 1 at error {error}"
        problem, _ = posed(text)
        bounds = [exact(value(lower_bound(problem, *plan).bound.term)) for plan in plans(problem)]
        assert max(bounds, default=0) <= pieces(network) - 1
    assert max(bounds) == pieces(target) - 1


@pytest.mark.parametrize("norm", ["uniform", "L1(lebesgue)", "squared L2(lebesgue)"])
@pytest.mark.parametrize("count", [2, 3, 10])
def test_the_best_network_for_a_parabola_meets_the_bound_exactly(norm, count):
    """On a piece of length h, the chord is lowered by h^2/8, 3 h^2/16 or h^2/6."""
    h = Q(1, count)
    error = {"u": h**2 / 8, "L": h**2 / 16, "s": h**4 / 180}[norm[0]] * (9 if norm[0] == "s" else 3)
    text = setting("-3 x^2", "skips yes", norm=norm) + "show in s: shallow size lower bound {} at error " + str(error)
    assert (verdict(text.format(count - 1)), verdict(text.format(count)) != "proved") == ("proved", True)


@pytest.mark.parametrize(("norm", "limit"), [("L1(lebesgue)", Q(1, 8)), ("squared L2(lebesgue)", Q(1, 48))])
def test_a_network_that_copies_some_teeth_does_not_beat_the_bound_in_the_mean(norm, limit):
    """It follows the target up to the middle of a lap, and stays at 1/2 from there."""
    teeth = {Q(i, 16): Q(i % 2) for i in range(17)}
    problem, _ = posed(setting(spelt(teeth), "skips yes", norm=norm) + "show in s: shallow size lower bound 1")
    (theorem,) = (lower_bound(problem, *plan) for plan in plans(problem))
    assert exact(value(theorem.bound.range[-1].right)) == limit
    for copied in range(16):
        error = Q(31 - 2 * copied, 32) * (Q(1, 4) if norm[0] == "L" else Q(1, 12))
        least = substitute(value(theorem.bound.term), {EPSILON: ONE * error.numerator / error.denominator})
        assert exact(least) <= copied + 1


def distance(graph, power):
    """The integral of |graph|^power."""
    graph = rectified(graph, -1)
    means = {1: lambda u, v: (u + v) / 2, 2: lambda u, v: (u * u + u * v + v * v) / 3}
    return sum((t - s) * means[power](u, v) for (s, u), (t, v) in pairwise(graph.items()))


@pytest.mark.parametrize("seed", range(24))
def test_no_bound_in_the_mean_is_beaten_on_uneven_teeth(seed):
    """The target has two levels or many, on a slope or not. The rival leaves out some of its knots."""
    rng, power = random.Random(seed), 1 + seed % 2
    places = sorted({0, 24, *rng.sample(range(24), 7)})
    target = {Q(t, 24): Q(i % 2 * (3 if seed % 3 else rng.randint(1, 4))) for i, t in enumerate(places)}
    norm = ["L1", "squared L2"][power - 1]
    problem, _ = posed(setting(spelt(target), "skips yes", norm=norm) + "show in s: shallow size lower bound 1")
    theorems = [lower_bound(problem, *plan) for plan in plans(problem)]
    assert theorems
    for _ in range(12):
        lost = rng.sample(list(target)[1:-1], rng.randint(0, 3))
        near_lost = {t for pair in pairwise(target) if {*pair} & {*lost} for t in pair}
        rival = {t: (y + Q(3, 2)) / 2 if t in near_lost else y for t, y in target.items() if t not in lost}
        error = distance(mixed(0, (1, target), (-1, rival)), power)
        for theorem in theorems:
            least = substitute(value(theorem.bound.term), {EPSILON: ONE * error.numerator / error.denominator})
            assert exact(least) <= pieces(rival) - 1


@pytest.mark.parametrize(("norm", "cost"), [("L1", Q(1, 8)), ("squared L2", Q(1, 48))])
def test_one_corner_costs_what_the_best_line_misses(norm, cost):
    problem, _ = posed(setting("abs(x - 1/2)", norm=norm) + "show in s: shallow size lower bound 1")
    bound = lower_bound(problem, "bends", WHOLE, HALF, (), ((ZERO, HALF, ONE),)).bound
    assert value(bound.term) == 1 - EPSILON.poly * cost.denominator


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ((), ((ZERO, ONE / 2, ONE * 3 / 4),)),
        (((ONE / 2, ONE * 3 / 4, ONE),), ((ONE / 4, ONE / 2, ONE * 3 / 4),)),
    ],
    ids=["off centre", "overlapping"],
)
def test_windows_in_the_mean_are_centred_and_apart(above, below):
    text = setting("abs(x - 1/2) - abs(x - 3/4)", norm="L1") + "show in s: shallow size lower bound 1"
    with pytest.raises(Rejected):
        lower_bound(posed(text)[0], "bends", WHOLE, ONE / 100, above, below)


def test_a_plan_may_mention_only_the_variables_of_its_problem():
    problem, node = posed("let a, b: real\n" + setting("a x^2") + "show in s: shallow size lower bound 1")
    a, b = (value(node.scope.block.meaning(name).term) for name in "ab")
    assert positive(a * 2) in lower_bound(problem, "curvature", WHOLE, a * 2, ONE).needs
    assert positive(a * -2) in lower_bound(problem, "curvature", WHOLE, a * 2, -ONE).needs
    for least in b, EPSILON.poly, T.poly, problem.inputs[0].poly:
        with pytest.raises(Rejected):
            lower_bound(problem, "curvature", WHOLE, least, ONE)


def test_a_branch_and_a_sign_are_held_to_the_target():
    problem, _ = posed(setting("abs(x - 1/2)") + "show in s: shallow size lower bound 1")
    (need,) = lower_bound(problem, "curvature", WHOLE, ONE, ONE, T.poly**2).needs
    assert not truth(instance(need.body, {need.bound: ONE}), Enclosure({}))
    for sign in -ONE, ONE * 2:
        with pytest.raises(Rejected):
            lower_bound(
                iterating("1 - abs(2 f(k, x) - 1)"), "folds", WHOLE, ZERO, ONE, (ZERO, ONE), (ZERO, HALF, ONE), sign
            )


WHOLE = ((ZERO,), (ONE,), ZERO)
HALF, QUARTER = ONE / 2, ONE / 4


@pytest.mark.parametrize(
    "plan",
    [
        ("bends", WHOLE, QUARTER, (), ((ZERO, HALF, ONE), (ZERO, HALF, ONE))),
        ("bends", WHOLE, QUARTER, ((ZERO, HALF, ONE),), ()),
        ("bends", WHOLE, ONE, (), ((ZERO, HALF, ONE),)),
        ("bends", WHOLE, ZERO, (), ((ZERO, QUARTER, HALF),)),
        ("bends", WHOLE, QUARTER, (), ((-ONE, HALF, ONE),)),
        ("bends", ((ZERO,), (ONE * 2,), ZERO), QUARTER, (), ((ZERO, QUARTER, HALF),)),
        ("curvature", WHOLE, ONE),
        ("folds", WHOLE, ZERO, HALF, (ZERO, QUARTER, ONE), ()),
        ("folds", WHOLE, ZERO, HALF, (ZERO, HALF, ZERO, HALF), ()),
        ("folds", WHOLE, ZERO, HALF, (ZERO, HALF, ONE), (ZERO, HALF, ONE)),
        ("folds", WHOLE, HALF, ZERO, (ZERO, HALF, ONE), ()),
    ],
)
def test_a_plan_that_does_not_fit_the_target_is_rejected(plan):
    problem, _ = posed(setting("abs(x - 1/2)") + "show in s: shallow size lower bound 1")
    assert lower_bound(problem, "bends", WHOLE, HALF, (), ((ZERO, HALF, ONE),)).needs == ()
    with pytest.raises((Rejected, Inapplicable)):
        lower_bound(problem, *plan)


def test_a_curve_does_not_depend_on_the_value_of_its_target_at_one_point():
    problem, _ = posed(setting("relu(x)") + "show in s: deep size upper bound 1")
    assert problem.setting.curve(True).parameters == (ZERO, ONE, ONE)  # those of the domain


def iterating(step, norm="uniform", length="n"):
    definitions = f"let f(0, x) = x\nlet f(k + 1, x) = {step}\nlet n: integer\n"
    return posed(definitions + setting(f"f({length}, x)", norm=norm) + "show in s: shallow size lower bound 1")[0]


def test_the_limits_and_counts_of_the_rules():
    problem, _ = posed(setting("abs(x - 1/2)") + "show in s: shallow size lower bound 1")
    bends = lower_bound(problem, "bends", WHOLE, HALF, (), ((ZERO, HALF, ONE),)).bound
    assert value(bends.range[-1].right) == QUARTER  # the error of the constant 1/4
    tent = iterating("1 - abs(2 f(k, x) - 1)", length="3")
    assert value(lower_bound(tent, "folds", WHOLE, ZERO, ONE, (ZERO, ONE), (ZERO, HALF, ONE)).bound.term) == ONE * 7


@pytest.mark.parametrize(
    ("step", "norm", "turns"),
    [
        ("floor(2 f(k, x)) - 2 floor(f(k, x))", "uniform", (ZERO, HALF, ONE)),
        ("1 - abs(2 f(k, x) - 1) + x f(k, x) (1 - f(k, x)) (1 - 2 f(k, x))", "uniform", (ZERO, HALF, ONE)),
        ("min(4 f(k, x), 2 - 4 f(k, x))", "L1(lebesgue)", (ZERO, QUARTER, HALF)),
    ],
    ids=["a jump", "a map that sees the input", "laps that leave a gap"],
)
def test_what_is_no_fold(step, norm, turns):
    with pytest.raises(Rejected):
        lower_bound(iterating(step, norm), "folds", WHOLE, ZERO, ONE, (ZERO, ONE), turns)


def test_a_step_is_never_taken_a_negative_number_of_times():
    text = "let f(0, x) = x\nlet f(k + 1, x) = relu(f(k, x))\nlet g(2, x) = x\nlet g(k + 1, x) = relu(g(k, x))\n"
    problem, node = posed(
        text + "let n: integer\n" + setting("f(n, x) + g(n + 1, x)") + "show in s: deep size upper bound 1"
    )
    n = value(node.scope.block.meaning("n").term)
    assert {tuple(f.poly - n for f in count.needs) for count in readings(problem, node)} == {(-ONE * 2,)}


def test_a_leaky_pair_carries_a_value_of_either_sign():
    text = setting("relu(relu(x) - 1/2) + x", "weights <= 100").replace("[0, 1]", "[-1, 1]")
    problem, node = posed(text.replace("activation relu", "activation t -> max(t, t/3)") + UPPER)
    network, _ = smallest(problem, node, {})
    assert [output_of(network, x, Q(1, 3)) for x in (-1, Q(1, 4), 1)] == [-1, Q(1, 4), Q(3, 2)]


@pytest.mark.parametrize(
    ("formula", "is_counted", "slope"),
    [
        ("max(t, t/10)", True, Q(1, 10)),
        ("abs(t)", True, -1),
        ("max(2 t, t/10)", True, 0),
        ("max(t, t/10) + 1/2", True, 0),
        ("relu(t) + relu(t - 1)", False, 0),
        ("relu(relu(t) - 1) + relu(t)", False, 0),
    ],
)
def test_which_formulas_are_units(formula, is_counted, slope):
    """A construction falls back on `relu`, which such a setting then does not have."""
    problem, _ = posed(setting("x").replace("activation relu", f"activation t -> {formula}") + UPPER)
    activation = problem.setting.get("activation")
    assert has_one_kink(activation) == is_counted and exact(lift(unit_of(activation)[1])) == slope


@pytest.mark.parametrize("field", ["activation relu", "domain [0, 1]", "size neurons", "norm uniform"])
def test_a_setting_that_lacks_a_field_has_no_lower_bound(field):
    text = setting("abs(x - 1/2)") + "show in s: shallow size lower bound 1/sqrt(ε) for ε > 1/4"
    assert verdict(text.replace(f"  {field}\n", "")) != "proved"


def test_the_turns_of_a_map_are_checked_and_are_numbers():
    tent = iterating("1 - abs(2 f(k, x) - 1)")
    for turn in QUARTER, T.poly:
        with pytest.raises(Rejected):
            lower_bound(tent, "folds", WHOLE, ZERO, ONE, (ZERO, ONE), (ZERO, turn, ONE))


def test_a_width_is_not_multiplied_by_the_depth():
    text = setting("x^2", "shallow hidden layers 2", size="width") + "show in s: shallow size lower bound 1"
    bound = lower_bound(posed(text)[0], "curvature", WHOLE, ONE * 2).bound
    assert substitute(value(bound.term), {EPSILON: ONE / (8 * 81)}) == ONE * 2


def test_a_sum_is_limited_by_its_length():
    problem, node = posed(setting("sum(relu(x - j/1000) for j = 500..519)") + UPPER)
    assert smallest(problem, node, {})[0].neurons == 20


@pytest.mark.parametrize(("outer", "inner"), [(200, 200), (80, 100), (256, 60)])
def test_nested_sums_share_the_limit(outer, inner):
    nested = "sum(sum(abs(abs(x - j/200) - i/200) for i = 1..{}) for j = 1..{})"
    assert len(posed(setting(nested.format(128, 2)) + UPPER)[0].unrolled.atoms) == 256
    with pytest.raises(TooLarge):
        readings(*posed(setting(nested.format(inner, outer)) + UPPER))


def test_a_step_on_the_inside_may_not_see_the_counter():
    text = "let f(0, x, y) = x + y\nlet f(k + 1, x, y) = f(k, relu(x - y), relu(x - k))\nlet n: integer >= 0\n"
    with pytest.raises(Inapplicable):
        readings(*posed(text + setting("f(n, x, 2 x)") + UPPER))


def test_an_error_of_zero_at_a_knot_is_zero():
    line = "show in s: deep size upper bound 1 at error 1/4 by network 5/4 relu(x)"
    assert verdict(setting("relu(x)") + line) == "proved"


def random_map(rng):
    """Of [0, 1] into itself."""
    return {Q(t, 6): Q(rng.randint(0, 4), 4) for t in sorted({0, 6, *rng.sample(range(6), 2)})}


def composed(outer, inner):
    slopes = [0, *((v - u) / (t - s) for (s, u), (t, v) in pairwise(outer.items()))]
    ramps = ((b - a, rectified(mixed(-t, (1, inner)))) for t, (a, b) in zip(outer, pairwise(slopes), strict=False))
    return mixed(outer[0], *ramps)


def iterates(rng, n):
    first, step = {Q(0): Q(1), Q(1, 3): Q(0), Q(1): Q(rng.randint(1, 2), 2)}, random_map(rng)
    text = (
        f"let T(x) = {spelt(step)}\nlet f(0, x) = {spelt(first)}\nlet f(k + 1, x) = T(f(k, x))\nlet n: integer >= 0\n"
    )
    return text, list(accumulate(range(n), lambda inner, _: composed(step, inner), initial=first))


@pytest.mark.parametrize("seed", range(12))
def test_an_iterated_map_has_no_more_pieces_than_its_flat_count(seed):
    text, graphs = iterates(random.Random(seed), 3)
    problem, node = posed(text + setting("3 f(n, x) - x", f"skips {'yes' if seed % 2 else 'no'}") + UPPER)
    n = as_variable(node.scope.block.meaning("n").term)
    flat = [count for count in readings(problem, node) if not count.parts]
    assert flat or not problem.unfolder.recurrence(value(problem.target), problem.target).steps[0].free
    for count, (length, graph) in product(flat, enumerate(graphs)):
        sizes = {name: exact(substitute(value(term), {n: lift(length)})) for name, term in count.sizes.items()}
        assert count.biased and sizes["width"] == sizes["neurons"] >= pieces(graph) - seed % 2
        assert sizes["parameters"] >= 3 * pieces(graph) + 1


@pytest.mark.parametrize("seed", range(12))
def test_a_sum_is_built_term_by_term(seed):
    rng = random.Random(seed)
    (text, graphs), first, n = iterates(rng, 5), rng.randint(1, 2), rng.randint(1, 4)
    target = f"x - sum(f(j, x)/j + j relu(x - 1/j) for j = {first}..n + 1)"
    problem, node = posed(text + setting(target, f"skips {'yes' if seed % 2 else 'no'}") + UPPER)
    network, _ = smallest(problem, node, {as_variable(node.scope.block.meaning("n").term): lift(n)})
    for x in (Q(i, 7) for i in range(8)):
        terms = (at(graphs[j], x) / j + j * max(x - Q(1, j), 0) for j in range(first, n + 2))
        assert output_of(network, x, 0) == x - sum(terms)


@pytest.mark.parametrize(("first", "last"), [(1, 1), (0, 3), (2, 6)])
@pytest.mark.parametrize(
    "network",
    [
        "sum(relu(relu(x - j/7) - 1/99) for j = {}..{})",
        "relu(x - 1/3) + 2 sum(relu(x - j/7) for j = {}..{})",
        "1 + sum(relu(j relu(x - 1/9) + relu(relu(x - j/7) - 1/99) - 1/2)/(j + 1) for j = {}..{})",
    ],
)
def test_the_terms_of_a_sum_side_by_side_are_counted_as_they_are_when_written_out(network, first, last):
    def counts(end):
        line = f"{UPPER} by network {network.format(first, end)}"
        problem, node = posed("let n: integer\n" + setting("x", "skips yes") + line)
        return readings(problem, node), {as_variable(node.scope.block.meaning("n").term): lift(last)}

    (general, at_last), (written, *_) = counts("n"), counts(last)[0]
    wide = next(count for count in general if not count.parts)
    assert value(wide.depth) == value(written.depth)
    for measure, size in wide.sizes.items():
        found, least = exact(substitute(value(size), at_last)), exact(value(written.sizes[measure]))
        assert found >= least and (found == least or measure == "width" or first < 2)


@pytest.mark.parametrize(("wave", "most"), [("cos(pi n x)", 0), ("sin(pi n x)", 1), ("x - 2 cos(pi (n x + 1/4))", 0)])
def test_a_line_through_the_crests_of_a_wave_does_not_beat_the_bound(wave, most):
    """Those pieces, and one more for each end that is no crest, are within a quarter of the wave's height."""
    problem, node = posed("let n: integer >= 1\n" + setting(wave) + "show in s: shallow size lower bound 1")
    plan = next(plan for plan in plans(problem) if plan[0] == "waves")
    theorem, n = lower_bound(problem, *plan), as_variable(node.scope.block.meaning("n").term)
    for length in range(1, 6):
        assert length - 2 <= exact(substitute(value(theorem.bound.term), {n: lift(length)})) <= length - 1 + most
        for need in (need for need in theorem.needs if need.op == "forall"):
            assert truth(instance(need.body, {need.bound: lift(length - 3), n: lift(length)}), Enclosure({}))


@pytest.mark.parametrize(
    ("norm", "plan"),
    [
        ("uniform", (ONE, ONE * 4, -ONE, ONE)),
        ("uniform", (ONE, ONE * 4, ZERO, ONE * 2)),
        ("uniform", (ONE, -ONE * 4, ZERO, ONE)),
        ("uniform", (ZERO, ONE * 4, ZERO, ONE)),
        ("L1", (ONE, ONE * 4, ZERO, ONE)),
    ],
)
def test_what_is_no_wave(norm, plan):
    with pytest.raises(Rejected):
        lower_bound(posed(setting("cos(4 pi x)", norm=norm) + UPPER)[0], "waves", WHOLE, *plan)


def humps(norm, *plan):
    problem, _ = posed(setting("x + 2 sin(40 pi x)", norm=norm) + "show in s: shallow size lower bound 1")
    return lower_bound(problem, "humps", ((ZERO,), (ONE,), ZERO), *plan)


HUMPS = ONE * 7 / 5, ONE * 40, ONE / 4, ONE, T.poly


@pytest.mark.parametrize(("norm", "cost"), [("L1", Q(7, 5)), ("squared L2", Q(49, 25)), ("L2", Q(49, 25))])
def test_each_hump_that_is_missed_costs_its_rectangle_and_spares_two_crossings(norm, cost):
    """There are 40, each 1/80 wide, so a network that follows them all crosses the line 39 times."""
    theorem = humps(norm, *HUMPS)
    for missed in (0, 5, 20):
        loss = missed * cost / 80
        error = {0: Q(0), 5: Q(7, 20), 20: Q(7, 10)}[missed] if norm == "L2" else loss
        at = {EPSILON: ONE * error.numerator / error.denominator}
        assert exact(substitute(value(theorem.bound.term), at)) == max(39 - 2 * missed, 1) - 1
    assert (
        value(theorem.bound.range[-1].right) ** (2 if norm == "L2" else 1) * 4 * cost.denominator
        == ONE * cost.numerator
    )


@pytest.mark.parametrize(("raised", "broken"), [(0, 0), (1, 1), (-1, 1)])
def test_a_hump_is_high_from_end_to_end_and_on_each_side(raised, broken):
    needs = humps("L1", *HUMPS[:-1], T.poly + ONE * raised / 20).needs
    for j, t in product((0, 7), (ZERO, ONE)):
        found = [truth(instance(need.body.body, {need.bound: lift(j), T: t}), Enclosure({})) for need in needs]
        assert None not in found and found.count(False) == broken


@pytest.mark.parametrize(
    ("norm", "place", "wrong"),
    [
        ("uniform", 0, ONE),
        *(("L1", *each) for each in enumerate((ZERO, -ONE, -ONE / 4, ONE * 2, T.poly**2))),
        *(("L1", 4, middle) for middle in (WAVE.poly, absolute(T.poly * 2 - 1))),
    ],
)
def test_what_are_no_humps(norm, place, wrong):
    assert humps("L1", *HUMPS[:2], ZERO, *HUMPS[3:])
    with pytest.raises((Rejected, Inapplicable)):
        humps(norm, *HUMPS[:place], wrong, *HUMPS[place + 1 :])
