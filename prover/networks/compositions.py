"""What a composition of stages gives: a bound on its error, and with sizes, an upper bound for deep networks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from prover.kernel import functions as fn
from prover.kernel import terms
from prover.kernel.formulas import Formula, both, forall, implies, instance, nonnegative, zero
from prover.kernel.polys import ONE, ZERO, Poly
from prover.kernel.terms import Term, apply, number, variable
from prover.meaning.classes import Fields, NetworkClass, fields_of
from prover.meaning.model import ACCURACY, SIZE, WITHIN, Node
from prover.meaning.sentences import Meaning
from prover.meaning.stages import error_of
from prover.meaning.statements import EPSILON, Malformed, mentions
from prover.networks.theorems import Lemma
from prover.syntax.formulas import Bound, Comparison, Limit, Relation, Stage, Value, map_terms

ASSEMBLY = "composition of networks"
STAGE = fn.variable("j#stage", integer=True)
LATER = fn.variable("k#stage", integer=True)
COUNT = fn.variable("L#stage", integer=True)
_REPEAT = variable("i#stage", integer=True)
_OWN_ACCURACY = terms.call("ε#stage")
_ZERO, _ONE = number(0), number(1)


def drift(j: Poly) -> Poly:
    """How far the approximation is from the target after j stages."""
    return fn.call("drift", j)


def local_error(j: Poly) -> Poly:
    return fn.call("δ", j)


def lipschitz(j: Poly) -> Poly:
    return fn.call("K", j)


def weight(j: Poly, stages: Poly) -> Poly:
    return fn.over_range("product", LATER.poly, j + 1, stages, lipschitz(LATER.poly))


def propagated(upto: Poly, stages: Poly) -> Poly:
    return fn.over_range("sum", STAGE.poly, ONE, upto, local_error(STAGE.poly) * weight(STAGE.poly, stages))


@cache
def propagation_theorem() -> Lemma:
    """If each stage scales the drift by its Lipschitz constant and adds its own error, `shares` add up to a bound."""
    j, count = STAGE.poly, COUNT.poly
    step = nonnegative(lipschitz(j) * drift(j - 1) + local_error(j) - drift(j))
    each_stage = forall(STAGE, implies(nonnegative(j - 1), both(nonnegative(lipschitz(j)), step)))
    bounded = nonnegative(propagated(count, count) - drift(count))
    says = "errors add up, each scaled by the Lipschitz constants of the later stages"
    return Lemma(
        (zero(drift(ZERO)), each_stage), forall(COUNT, implies(nonnegative(count), bounded)), "propagation", says
    )


def _joined(op: str, parts: Sequence[Term]) -> Term:
    return apply(op, *parts) if len(parts) > 1 else parts[0]


def _field(stages: Sequence[Stage], place: int, field: str) -> Term:
    term: Term | None = getattr(stages[place], field)
    if term is None:
        raise Malformed(f"stage {place + 1} states no {'Lipschitz constant' if field == 'lipschitz' else field}")
    return term


def _repeats(stage: Stage) -> Term | None:
    return stage.count if stage.count is not _ONE else None


def weights(stages: Sequence[Stage]) -> list[Term]:
    """What multiplies the error of each line's stages on its way to the output."""
    found: list[Term] = []
    later: list[Term] = []
    for place in reversed(range(len(stages))):
        count = _repeats(stages[place])
        constant = _field(stages, place, "lipschitz") if place or count else _ONE
        own = [_geometric(constant, count)] if count else []
        found.append(_joined("mul", [*own, *later] or [_ONE]))
        later = [_joined("mul", [_power(constant, count) if count else constant, *later])]
    return found[::-1]


def _power(base: Term, exponent: Term) -> Term:
    return base if base is _ONE else apply("pow", base, exponent)


def _geometric(ratio: Term, count: Term) -> Term:
    """1 + ratio + ... + ratio^(count - 1)."""
    if ratio.op == "number" and ratio.value == 1:
        return count
    if ratio.op == "number":
        return apply("div", apply("add", _power(ratio, count), number(-1)), number(ratio.value - 1))
    return apply("sum", _REPEAT, _ZERO, apply("add", count, number(-1)), apply("pow", ratio, _REPEAT))


def shares(stages: Sequence[Stage]) -> list[Term]:
    errors = [_field(stages, place, "error") for place in range(len(stages))]
    return [error if w is _ONE else apply("mul", error, w) for error, w in zip(errors, weights(stages), strict=True)]


def total_error(stages: Sequence[Stage]) -> Term:
    return _joined("add", shares(stages))


def total(stages: Sequence[Stage], field: str) -> Term:
    """The sum of the sizes, or of the depths."""
    each = [(_repeats(stage), _field(stages, place, field)) for place, stage in enumerate(stages)]
    return _joined("add", [apply("mul", count, term) if count else term for count, term in each])


def _sensible(stages: Sequence[Stage], *fields: str) -> list[Relation]:
    least = {"error": _ZERO, "lipschitz": _ZERO, "count": _ONE, "size": _ONE}
    return [Relation(t, ">=", least[field]) for stage in stages for field in fields if (t := getattr(stage, field))]


def _whole_counts(stages: Sequence[Stage]) -> list[Relation]:
    return [Relation(apply("floor", stage.count), "=", stage.count) for stage in stages if stage.count]


def standing_facts(stages: Sequence[Stage]) -> Comparison:
    """What having such stages at all says of their constants. Where ε or N occurs, it says which are meant."""
    sizes = (term for stage in stages for term in (stage.size, stage.depth) if term and term.value <= 0)
    links = [*_sensible(stages, "error", "lipschitz", "count"), *_whole_counts(stages)]
    links += (Relation(term, ">=", _ZERO) for term in sizes)
    left_open = _to_be_shown(stages)
    standing = (link for link in links if not mentions(link, SIZE, ACCURACY) and link not in left_open)
    return Comparison(tuple(dict.fromkeys(standing)))


def _to_be_shown(stages: Sequence[Stage]) -> list[Relation]:
    """`L - 1 stages` is written for L = 1 too, and so does not say that L >= 2."""
    counted = [stage for stage in stages if stage.count and stage.count.op != "number"]
    return [*_sensible(counted, "count"), *(link for link in _whole_counts(counted) if link.right.args)]


def _meant(stages: Sequence[Stage], *fields: str) -> tuple[Relation, ...]:
    links = [WITHIN[ACCURACY], WITHIN[SIZE]]
    links += (*_sensible(stages, "error", "lipschitz", "count", *fields), *_whole_counts(stages))
    free = [x for x in (ACCURACY, SIZE) if mentions(tuple(stages), x)]
    return tuple(dict.fromkeys([*(link for link in links if mentions(link, *free)), *_to_be_shown(stages)]))


def error_bound(node: Node) -> Comparison:
    error, stages = error_of(node), node.stages
    return Comparison((Relation(_ZERO, "<=", error), Relation(error, "<=", total_error(stages))), _meant(stages))


def _joining_factor(stages: Sequence[Stage], networks: NetworkClass) -> int:
    """What joining the stages multiplies their total size by.

    Merging one stage's output map with the next one's input map adds no unit, but multiplies their weights. Passing
    each value through relu(t) - relu(-t) instead keeps the weights, and doubles the parameters of both maps.
    """
    if len(stages) == 1 and not _repeats(stages[0]):
        return 1
    if networks.kind("size") != "parameters":
        if networks.kind("weights") != "unbounded":
            raise Malformed("joining its stages either multiplies their weights, or takes units that they do not count")
        return 1
    activation = networks.get("activation")
    if not activation or activation.kind != "named" or "relu" not in activation.names:
        raise Malformed("parameters are counted, and only `relu` units can join its stages at a known cost")
    inner = [stage for place, stage in enumerate(stages) if _repeats(stage) or 0 < place < len(stages) - 1]
    apart = networks.kind("skips") == "no" and all(stage.depth and stage.depth.value >= 2 for stage in inner)
    return 2 if apart or not inner else 4  # a map from a stage's input to its output is doubled at both ends


def size_bound(stages: Sequence[Stage], fields: Fields) -> tuple[Bound, Fields]:
    """The bound that the assembled network gives, and the setting that it is in: its depth is its own."""
    error, size = total_error(stages), total(stages, "size")
    if (factor := _joining_factor(stages, NetworkClass(fields, "deep"))) > 1:
        size = apply("mul", number(factor), size)
    has_depth = all(stage.depth for stage in stages)
    depth = Value("depth", terms=(total(stages, "depth"),)) if has_depth else Value("any")
    if mentions(tuple(stages), ACCURACY) and not mentions(error, ACCURACY):
        raise Malformed("its stages mention ε, but its error does not")
    if mentions(tuple(stages), SIZE) and not mentions(size, SIZE):
        raise Malformed("its stages mention N, but its size does not")
    by_accuracy = (name for name, each in fields.items() if "depth" not in name and mentions(each, ACCURACY))
    if error is not ACCURACY and (name := next(by_accuracy, None)):
        raise Malformed(f"the setting's `{name}` mentions ε, which could be a stage's error or that of the whole")
    small = Limit(ACCURACY, "0+") if mentions(depth, ACCURACY) else None
    norm = {"norm": Value("uniform")} if "norm" in fields else {}
    has_a_unit = any(stage.size and (stage.size.value >= 1 or mentions(stage.size, SIZE, ACCURACY)) for stage in stages)
    where = (*_meant(stages, "size"), *[Relation(size, ">=", _ONE)] * (not has_a_unit))
    bound = Bound("deep", "size", "upper", size, None, where, error, small)
    return bound, {**fields, **norm, "deep depth": depth}


def formula_of(node: Node, part: str, meaning: Meaning) -> Formula:
    """What a composition says of its `stages`, of its `error`, or of the `size` of the whole."""
    meaning = replace(meaning, with_domain=False, on_trust=False)
    if part != "size":
        return meaning.formula(standing_facts(node.stages) if part == "stages" else error_bound(node))
    bound, fields = size_bound(node.stages, fields_of(node))
    # In any other field ε is the accuracy that is reached. In this depth it is the stages' own.
    depth = map_terms(fields["deep depth"], lambda term: terms.replace(term, {ACCURACY: _OWN_ACCURACY}))
    said = replace(meaning, setting=tuple(sorted({**fields, "deep depth": depth}.items()))).formula(bound)
    return instance(said, {}, {_OWN_ACCURACY.name: ((), EPSILON.poly)})
