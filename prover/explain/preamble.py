"""What a proof on networks is about, in sentences: the target, the norm, the networks and the notation."""

from collections.abc import Iterator, Sequence

from prover.explain import wording
from prover.explain.notation import Plain
from prover.kernel.terms import Term, call
from prover.kernel.values import value
from prover.meaning.classes import SIDES, Fields
from prover.meaning.model import ACCURACY, SIZE, Node
from prover.meaning.statements import ResolvedSentence, Separation
from prover.syntax.formulas import Bound, Side, Stage, Value
from prover.syntax.printer import text

_SIZES = {"neurons": "its number of hidden neurons", "parameters": "its number of parameters", "width": "its width"}
_FLAGS = {
    ("biases", "no"): "Networks have no biases.",
    ("skips", "yes"): "Edges may skip layers.",
    ("selection", "continuous"): "The weights must depend continuously on the target.",
}
_TAYLOR = "A network has error 0 if its Taylor polynomial at 0, up to the target's degree, is the target."


def setting(fields: Fields, sides: Sequence[Side], say: Plain) -> Iterator[str]:
    if target := fields.get("target"):
        domain = fields.get("domain")
        where = say.words(f", on `{text(domain).removesuffix('^1')}`") if domain else ""
        yield f"The target is {_target(target, say)}{where}."
    if norm := fields.get("norm"):
        yield _TAYLOR if norm.kind == "taylor" else say.words(f"Errors are in the {text(norm)} norm.")
    if size := fields.get("size"):
        yield f"A network's size is {_SIZES[size.kind]}."
    yield from (said for (key, kind), said in _FLAGS.items() if key in fields and fields[key].kind == kind)
    for key, have in ("activation", "the activation"), ("weights", "weights"):
        stated = {side: fields[f"{side} {key}"] for side in sides if f"{side} {key}" in fields}
        if len(stated) == len(sides) and len(set(stated.values())) == 1:
            yield say.words(f"Networks have {have} `{text(stated[sides[0]])}`.")
        else:
            yield from (say.words(f"{side.title()} networks have {have} `{text(v)}`.") for side, v in stated.items())
    if fields and sides:
        first, *other = (_layers(fields.get(f"{side} depth"), side, say) for side in sides)
        unit = "hidden layer" + "s" * (first not in ("one", "at most 1"))
        yield f"{sides[0].title()} networks have {first} {unit}{''.join(f', and shallow networks {n}' for n in other)}."


def _target(target: Value, say: Plain) -> str:
    if target.kind == "function" and not target.names:
        *inputs, formula = target.terms
        return f"{say.maths(formula)}, as a function of {wording.listed(map(say.maths, inputs))}"
    kind, _, name = text(target).partition(" ")
    if kind not in ("function", "class"):
        return say.words(f"the {text(target)}" if kind == "product" else f"the {kind} `{name}`")
    each = f", which depends on {wording.listed(map(say.maths, target.terms))}" * bool(target.terms)
    what = "the function" if kind == "function" else "the worst function in the class"
    return say.words(f"{what} `{name.partition('(')[0]}` of the premises") + each


def _layers(depth: Value | None, side: Side, say: Plain) -> str:
    if depth and depth.terms:
        return f"at most {say.poly(value(depth.terms[0]) - 1)}"
    return "one" if side == "shallow" and not depth else "any number of" if side == "deep" else "any number"


def stages(composition: Node, say: Plain) -> Iterator[str]:
    yield say.words(f"The target `{composition.name}` is a composition of stages, each approximated by a network.")
    for place, stage in enumerate(composition.stages, 1):
        yield _stage(stage, f"the {'first' if place == 1 else 'next'}", say)


def _stage(stage: Stage, which: str, say: Plain) -> str:
    def said(words: str, term: Term | None) -> list[str]:
        return [f"{words} {say.maths(term)}"] if term else []

    subject = f"Each of {which} {say.maths(stage.count)} stages" if stage.count else f"{which.capitalize()} stage"
    network = [*said("error", stage.error), *said("size", stage.size), *said("depth", stage.depth)]
    has = [*said("Lipschitz constant", stage.lipschitz), *[f"a network of {wording.listed(network)}"] * bool(network)]
    return f"{subject} has {', and '.join(has)}."


def sides_in(statements: Sequence[ResolvedSentence]) -> list[Side]:
    named = {each.side for each in statements if isinstance(each, Bound)}
    return [side for side in SIDES if side in named or not isinstance(statements[0], Bound)]


def legend(statements: Sequence[ResolvedSentence], say: Plain) -> Iterator[str]:
    bounds = [each for each in statements if isinstance(each, Bound)]
    compared = any(isinstance(each, Separation) for each in statements)
    for measure, letter, argument, meaning in (
        ("error", "E", SIZE, "error of a {} network of size at most"),
        ("size", "N", ACCURACY, "size of a {} network with error at most"),
    ):
        used = {bound.side for bound in bounds if bound.measure == measure}
        if sides := [side for side in SIDES if side in used or (compared and measure == "size")]:
            first, *other = (say.maths(call(f"{letter}_{side}", argument)) for side in sides)
            likewise = f", and {other[0]} that of a {sides[1]} one" if other else ""
            yield f"{first} is the least {meaning.format(sides[0])} {say.maths(argument)}{likewise}."
