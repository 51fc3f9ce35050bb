"""The rule `construction`: a network that meets the setting bounds the size at its error."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel.calculus import continuity
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import Formula
from prover.kernel.ledger import for_all, given
from prover.kernel.polys import ONE, ZERO, Atom, Poly, lift, total
from prover.kernel.terms import Term, apply, number, replace, subterms
from prover.kernel.values import domain, value
from prover.meaning.model import ACCURACY, Node, is_dummy, is_input
from prover.meaning.relations import Relations
from prover.meaning.statements import EPSILON
from prover.networks.relu.circuits import Circuit, Style, affine, circuit, knots, no_network, value_at
from prover.networks.relu.problems import MEANS, UNIFORM, Problem, is_fixed, is_natural, still_open, unit_of
from prover.networks.relu.recurrences import COUNTER, MAX_STATES, Recurrence, Unfolder
from prover.networks.theorems import Inapplicable, Theorem
from prover.syntax.formulas import Bound, Relation, Value
from prover.syntax.names import spelling

CONSTRUCTION = "construction"
MAX_CASES = 256
SMALL = number(Fraction(1, 1000))
_JOINED = {"neurons": "add", "width": "max"}


class Count(NamedTuple):
    """Upper bounds. `weights` has every weight and bias. It, the parameters and the parts may be unknown."""

    parts: tuple[Circuit, ...]  # the whole network, or for each recurrence its first part, its step and its last part
    skips: bool
    sizes: dict[str, Term]
    depth: Term
    weights: list[Poly] | None
    needs: Sequence[Formula] = ()
    recurrences: tuple[Recurrence, ...] = ()

    @property
    def biased(self) -> bool:
        return not self.parts or any(None in form for part in self.parts for form in part.forms)


class Accuracy(NamedTuple):
    norm: Value
    error: Term
    needs: list[Formula]


def _linear(start: int, slope: int, n: Term) -> Term:
    growth = n if slope == 1 else apply("mul", number(slope), n)
    return number(start) if not slope else apply("add", growth, number(start)) if start else growth


def _width(*parts: Circuit) -> int:
    return max((len(layer) for part in parts for layer in part.layers), default=0)


def counted(unfolder: Unfolder, p: Poly, written: Term, style: Style, nonnegative: bool) -> Count:
    """Calls that make no single recurrence, such as one inside another, are stages that come one after the other."""
    if not (calls := unfolder.calls(p)):
        whole = circuit([p], unfolder.inputs, style, nonnegative)
        found = {"neurons": whole.neurons, "width": _width(whole), "parameters": len(whole.weights)}
        at_least_one = {measure: number(max(size, 1)) for measure, size in found.items()}
        return Count((whole,), style.skips, at_least_one, number(len(whole.layers) + 1), whole.weights)
    try:
        return _repeated(unfolder, unfolder.recurrence(p, written), [], style, nonnegative)
    except Inapplicable:
        if not 1 < len(calls) <= MAX_STATES:
            raise
    call, result = next(a for a in calls if not unfolder.calls(a.poly)[1:]), fn.variable(f"#call{len(calls)}")
    passed = [x for x in unfolder.inputs if x in fn.substitute(p, {call: result.poly}).free]
    head = _repeated(unfolder, unfolder.recurrence(call.poly, written), passed, style, nonnegative)
    later = Unfolder(unfolder.symbols, [result, *passed])
    tail = counted(later, fn.substitute(p, {call: result.poly}), written, style, nonnegative=False)
    sizes = {measure: apply(op, head.sizes[measure], tail.sizes[measure]) for measure, op in _JOINED.items()}
    if not style.skips:  # a unit, and the output, read one layer and have one bias
        fan_in = apply("add", apply("max", sizes["width"], number(len(unfolder.inputs))), number(1))
        sizes["parameters"] = apply("mul", fan_in, apply("add", sizes["neurons"], number(1)))
    depth, needs = apply("add", head.depth, tail.depth, number(-1)), [*head.needs, *tail.needs]
    return Count(head.parts + tail.parts, style.skips, sizes, depth, None, needs, head.recurrences + tail.recurrences)


def _repeated(unfolder: Unfolder, recurrence: Recurrence, passed: list[Atom], style: Style, nonnegative: bool) -> Count:
    """Its outputs are that of the recurrence, and then the inputs that are `passed` on."""
    (states, firsts, steps, output, n, _), skips = recurrence, style.skips
    kept = [x for x in unfolder.inputs if x in passed or any(x in each.free for each in (*steps, output))]
    first = circuit([*firsts, *(x.poly for x in kept)], unfolder.inputs, style, nonnegative)
    step = circuit([*steps, *(x.poly for x in kept)], [*states, *kept], style)
    last = circuit([output, *(x.poly for x in passed)], [*states, *kept], style)
    ends, weights = first.then(last), None
    found = {"neurons": _linear(ends.neurons, step.neurons, n), "width": number(_width(ends, step))}
    if not skips and step.layers:
        # Only neighbours share an affine map, so two steps show every weight, and each further step adds as many.
        later = step.mapped(lambda weight: value_at(weight, COUNTER, COUNTER.poly + 1))
        once, joint = first.then(step).then(last), Circuit(step.then(later).layers[len(step.layers) :], []).weights
        weights, more = [*ends.weights, *once.weights, *joint], len(joint)
        found["parameters"] = _linear(max(len(ends.weights), len(once.weights) - more), more, n)
    depth = _linear(len(ends.layers) + 1, len(step.layers), n)
    return Count((first, step, last), skips, found, depth, weights, is_natural(n), (recurrence,))


def _side_by_side(unfolder: Unfolder, p: Poly, written: Term, style: Style, nonnegative: bool) -> Iterator[Count]:
    """The terms of a sum share their layers, and each has its own copy of the units that depend on the index."""
    whole, *others = unfolder.calls(p)
    rest = value_at(p, whole, ZERO)
    if others or whole.op != "sum" or p != rest + (scale := value_at(p, whole, ONE) - rest) * whole.poly:
        return
    term, found = value_at(whole.args[3], whole.args[0].atoms[0], COUNTER.poly), unfolder.recurrence(p, written)
    # The steps of the recurrence start after some of the terms, if a weight is recursive too.
    n = _linear(found.start + 1 - (fn.whole(whole.args[1]) or 0), 1, found.length)
    network, copied = circuit([rest, scale * term], unfolder.inputs, style, nonnegative), dict[object, int]()
    for layer, units in enumerate(network.layers, 1):
        for place, form in enumerate(units):
            if any(key in copied or COUNTER in weight.free for key, weight in form.items()):
                copied[layer, place] = len(form)
    each = sum(copied.values()) + len(network.outputs[1])
    neurons = _linear(network.neurons - len(copied), len(copied), n)
    sizes = {"neurons": neurons, "width": neurons, "parameters": _linear(len(network.weights) - each, each, n)}
    yield Count((), style.skips, sizes, number(len(network.layers) + 1), None, is_natural(n))


def in_inputs(problem: Problem, network: Term) -> Term:
    """A variable that is spelt like an input of the target is that input."""
    inputs = {spelling(x.name): x for x in problem.names}
    variables = [x for x in subterms(network) if x.op == "variable" and not is_dummy(x.name)]
    strangers = [spelling(x.name) for x in variables if is_input(x.name) and spelling(x.name) not in inputs]
    if strangers:
        raise no_network(f"`{strangers[0]}` is not declared, and is no input of the target")
    return replace(network, {x: inputs.get(spelling(x.name), x) for x in variables})


def _knots(problem: Problem, p: Poly) -> list[tuple[Poly, Poly]]:
    low, high = value(problem.low).value, value(problem.high).value
    found = None if problem.inputs[1:] or low is None or high is None else knots(p, problem.inputs[0], low, high)
    return [(lift(t), lift(y)) for t, y in (found or {}).items()]


def _flat(problem: Problem, points: list[tuple[Poly, Poly]], skips: bool) -> Poly:
    """The function with these knots, in one hidden layer."""
    x, (low, start) = problem.inputs[0].poly, points[0]
    slopes = [ZERO, *((v - u) * fn.inverse(t - s) for (s, u), (t, v) in pairwise(points))]
    ramps = [x - low if skips else fn.maximum(x - low, ZERO), *(fn.maximum(x - t, ZERO) for t, _ in points[1:-1])]
    return start + total((after - before) * ramp for (before, after), ramp in zip(pairwise(slopes), ramps, strict=True))


def _flat_count(problem: Problem) -> Iterator[Count]:
    """A step cuts each piece into as many as its map has on a range that it keeps. A piece then takes one unit."""
    found, skips = problem.unfolder.recurrence(value(problem.target), problem.target), problem.setting.kind("skips")
    (state, *others), (first, *_), (step, *_), output, n, _ = found
    levels, plain = [fmpq(y.value or 0) for _, y in _knots(problem, first)], [state, *problem.inputs]
    graph = knots(step, state, min(levels), max(levels)) if levels and not others else None
    if not graph or affine(output, plain).keys() - {None, *plain}:
        return
    pieces = _linear(0, len(levels) - 1, apply("pow", number(len(graph) - 1), n))
    units = _linear(-(skips == "yes"), 1, pieces)
    if all(min(levels) <= y <= max(levels) for y in graph.values()) and value(units):
        sizes = {"neurons": units, "width": units, "parameters": _linear(1, 3, pieces)}
        yield Count((), skips == "yes", sizes, number(2), None, is_natural(n))


def _balanced(p: Poly) -> Poly:
    """The same function, with each `max` or `min` of many as a tree of the least depth."""

    def leaves(q: Poly, op: str) -> list[Poly]:
        return [leaf for u in q.atom.args for leaf in leaves(u, op)] if q.atom and q.atom.op == op else [q]

    def tree(op: str, parts: list[Poly]) -> Poly:
        half = len(parts) // 2
        return fn.BUILDERS[op](tree(op, parts[:half]), tree(op, parts[half:])) if half else parts[0]

    return fn.substitute(p, {a: tree(a.op, leaves(a.poly, a.op)) for a in p.atoms if a.op in ("max", "min")})


def _misses(problem: Problem, f: Poly, g: Poly) -> list[tuple[Poly, Poly, Poly]]:
    """In one input, f - g on each interval on which g is affine, if there are few."""
    x, points = problem.inputs[0].poly, _knots(problem, g)
    edges = pairwise(points if len(points) <= MAX_CASES + 1 else [])
    return [(s, t, f - u - (v - u) * fn.inverse(t - s) * (x - s)) for (s, u), (t, v) in edges]


def _is_close(problem: Problem, network: Term, error: Poly, by_cases: bool) -> list[Formula]:
    """In one input, the goal is split at the kinks, unless lemmas are to prove it whole."""
    f, g = problem.unrolled, problem.unfolder.unrolled(value(network))
    if f == g:
        return []
    if points := _knots(problem, f - g):
        return [fm.nonnegative(error - max(abs(fmpq(y.value or 0)) for _, y in points))]
    if not by_cases or not (misses := _misses(problem, f, g)):
        return [problem.throughout(fm.nonnegative(error - fn.absolute(value(problem.target) - value(network))))]
    x, cases = problem.inputs[0].poly, []
    for s, t, miss in misses:
        within = fm.both(fm.nonnegative(error - miss), fm.nonnegative(error + miss))
        cases.append(for_all(problem.inputs, given([fm.nonnegative(x - s), fm.nonnegative(t - x)], within)))
    return cases


def _errors(problem: Problem, network: Term, error: Term, by_cases: bool) -> Iterator[Accuracy]:
    """An error in the mean follows from a uniform one, which pays for the box's volume, or from an integral."""
    norm, volume, (x, *others) = problem.setting.get("norm") or UNIFORM, problem.volume, problem.inputs
    in_the_mean = norm in MEANS and error is not number(0)
    uniform = [apply("sqrt", error) if norm.kind == "squared L2" and error is not number(0) else error]
    if in_the_mean and value(volume) != ONE:
        uniform.insert(0, apply("div", uniform[0], volume if norm.kind == "L1" else apply("sqrt", volume)))
    yield from (Accuracy(UNIFORM, each, _is_close(problem, network, value(each), by_cases)) for each in uniform)
    f, g = problem.unrolled, problem.unfolder.unrolled(value(network))
    if in_the_mean and not others and (misses := _misses(problem, ZERO, g - f) or _misses(problem, f, g)):
        losses = ((s, t, fn.absolute(miss) if norm.kind == "L1" else miss**2) for s, t, miss in misses)
        loss = total(fn.bind("integral", x.poly, *each) for each in losses)
        small = fm.nonnegative(value(error) ** (2 if norm.kind == "L2" else 1) - loss)
        with suppress(Rejected):
            yield Accuracy(norm, error, [*map(problem.throughout, continuity(f, x)), small])


def _styles(problem: Problem) -> Iterator[Style]:
    """Each as it is written, and then with as few units as the setting allows."""
    setting, leak = problem.setting, unit_of(problem.setting.get("activation"))[1]
    may_shift = setting.kind("biases") == "yes" and setting.kind("weights") == "unbounded"
    for skips in (True, False) if setting.kind("skips") == "yes" else (False,):
        yield Style(skips, leak, paired=not leak)
        yield Style(skips, leak, paired=not skips and leak != -1, shifts=may_shift and not skips)


def readings(problem: Problem, node: Node) -> list[Count]:
    """The line's network, written out and step by step. With no hint it is the target, which may also be rearranged."""
    network = in_inputs(problem, node.network) if node.network else problem.target
    unrolled, nonnegative = problem.unfolder.unrolled(p := value(network)), value(problem.low).evidently_nonnegative()
    points, found, reasons = [] if node.network else _knots(problem, unrolled), list[Count](), list[Exception]()
    for style in _styles(problem):
        others = (
            [] if node.network else [_balanced(unrolled), *([_flat(problem, points, style.skips)] if points else [])]
        )
        for each in dict.fromkeys([unrolled, p, *others]):
            try:
                count = counted(problem.unfolder, each, network, style, nonnegative)
                found += [count] * (count not in found)
            except (Inapplicable, TooLarge) as reason:
                reasons.append(reason)
        with suppress(Inapplicable, TooLarge):
            if problem.unfolder.calls(unrolled):
                found += _side_by_side(problem.unfolder, unrolled, network, style, nonnegative)
    if not found:
        raise reasons[0]
    with suppress(Inapplicable, TooLarge):
        found += _flat_count(problem) if not node.network and not points and problem.unfolder.calls(p) else ()
    return found


def upper_bounds(problem: Problem, node: Node) -> Iterator[Theorem | Inapplicable]:
    network, counts = in_inputs(problem, node.network) if node.network else problem.target, readings(problem, node)
    within = accuracies(node)
    stated = ACCURACY if within else problem.accuracy if node.network and problem.accuracy else number(0)
    for norm, error, close in _errors(problem, network, stated, by_cases=not node.uses):
        if any(f.op == "nonnegative" and (f.poly.value or 0) < 0 for f in close):
            yield Inapplicable("missing-premise", f"the network's uniform error is {value(error) - close[-1].poly}")
            continue
        needs = [*problem.is_posed, *domain(error), fm.nonnegative(value(error)), *close]
        if not within or error is ACCURACY:
            yield from (_theorem(problem, count, Accuracy(norm, error, needs), within) for count in counts)


def accuracies(node: Node) -> tuple[Relation, ...]:
    """Those at which a network that depends on ε is checked. Any choice of them is sound."""
    if is_fixed(node.network):
        return ()
    own = (link for link in getattr(node.formula, "range", ()) if not is_fixed(link))
    return tuple(dict.fromkeys([Relation(number(0), "<", ACCURACY), *([*own] or [Relation(ACCURACY, "<", SMALL)])]))


def _theorem(problem: Problem, count: Count, close: Accuracy, within: tuple[Relation, ...]) -> Theorem | Inapplicable:
    """It is stated of the hardest setting that the network meets, and carried from there like any other bound."""
    setting, limit, (norm, error, needs) = problem.setting, problem.setting.get("weights"), close
    size, needs = count.sizes.get(setting.kind("size") or ""), [*needs, *count.needs]
    if not size or (limit and limit.terms and (count.weights is None or not is_fixed(limit))):
        missing = "weights" if size else setting.kind("size") or "size, which the setting does not name,"
        return Inapplicable("setting-mismatch", f"the {missing} of this form of the network cannot be counted")
    for weight in dict.fromkeys(map(fn.absolute, count.weights or ())) if limit and limit.terms else ():
        room = fm.nonnegative(value(setting.fields[setting.key("weights")].terms[0]) - weight)
        if (room.poly.value or 0) < 0:
            return Inapplicable("setting-mismatch", f"the network has a weight of size {weight}, beyond `weights`")
        needs.append(count.recurrences[0].throughout(room) if COUNTER in room.free else room)
    if not (value(size) - 1).evidently_nonnegative():
        needs.append(fm.nonnegative(value(size) - 1))
    fields = {
        **setting.fields,
        "norm": norm,
        "biases": Value("yes" if count.biased else "no"),
        "skips": Value("yes" if count.skips else "no"),
        setting.key("activation"): unit_of(setting.get("activation"))[0],
        setting.key("depth"): Value("depth", terms=(count.depth,)),
    }
    bound = Bound(setting.side, "size", "upper", size, range=within, at_error=None if within else error)
    guards = list(map(Relations(supposed=True).link, within))
    needs = [for_all([EPSILON], given(guards, f)) if EPSILON in f.free else f for f in needs]
    return Theorem((CONSTRUCTION,), bound, fields, (), (), still_open(needs))
