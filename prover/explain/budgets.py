"""The error budget of a composition: each stage's share, and the cheapest way to split a target."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from prover.explain import wording
from prover.findings import Figure
from prover.kernel.terms import Term, apply, number, variable
from prover.kernel.values import as_variable, value
from prover.meaning.lines import statement_of
from prover.meaning.model import ACCURACY
from prover.meaning.stages import error_of
from prover.meaning.statements import Malformed, ResolvedSentence, composition_terms
from prover.networks import compositions
from prover.search.core.algebra import at
from prover.search.curves.inversion import plainer, power_law, solve
from prover.search.premises.goals import Goals, Premise
from prover.syntax.formulas import ERROR_OF, Bound, Comparison, Relation, Stage
from prover.syntax.printer import text

MOST_STAGES_LISTED = 12
_ERROR = variable("δ#split")
_ZERO, _ONE = number(0), number(1)


def _stages(goals: Goals, premises: Sequence[Premise]) -> tuple[Stage, ...]:
    """Those of the one composition that the line is about."""
    statement = statement_of(goals.supply.node)
    names = {term.name for term in composition_terms(statement)}
    found = {premise.node for premise in premises if premise.node and premise.node.stages}
    found = {node for node in found if error_of(node).name in names or isinstance(statement, Bound)}
    return found.pop().stages if len(found) == 1 else ()


def _amount(term: Term) -> str:
    return wording.shown(plainer(p)) if (p := value(term)).free else wording.numeral(p)


def shares(goals: Goals, premises: Sequence[Premise]) -> str:
    try:
        parts = compositions.shares(stages := _stages(goals, premises))
    except Malformed:
        return ""
    if not parts:
        return ""
    each = [f"stage {place} gives {_amount(part)}" for place, part in enumerate(parts[:MOST_STAGES_LISTED], 1)]
    total = f"its stages add up to an error of {wording.clipped(_amount(compositions.total_error(stages)))}"
    if isinstance(statement_of(goals.supply.node), Bound) and all(stage.size for stage in stages):
        total += f" at size {wording.shown(plainer(value(compositions.total(stages, 'size'))))}"
    return f"{total}: {wording.listed(each)}" if len(parts) > 1 else total


def figures(goals: Goals, premises: Sequence[Premise]) -> Iterator[Figure]:
    if (
        (stages := _stages(goals, premises))
        and composition_terms(statement_of(goals.supply.node))
        and len(stages) <= MOST_STAGES_LISTED
    ):
        yield Figure(
            "error-bound", "its stages add up to an error of", wording.shown(value(compositions.total_error(stages)))
        )
    if split := cheapest_split(goals, premises):
        yield Figure("cheapest-split", split, "")


class _Cost(NamedTuple):
    """A stage of error δ takes size `scale` δ^-`power`, and adds `weight` δ to the error of the whole."""

    scale: Fraction
    power: Fraction
    weight: Fraction

    def best(self, price: float) -> float:
        """The error that is cheapest when a unit of total error has this price."""
        return float((self.scale * self.power / (price * self.weight)) ** (1 / (1 + float(self.power))))

    def size(self, error: Term) -> Term:
        return apply("mul", number(self.scale), apply("pow", error, number(-self.power)))


def _cost(stage: Stage, weight: Term) -> _Cost | None:
    if not stage.error or not stage.size or stage.count or len((error := value(stage.error)).free) != 1:
        return None
    (x,), own = error.free, as_variable(_ERROR)
    point = solve(error, x, own.poly)
    law = None if point is None else power_law(at(value(stage.size), x, point), own)
    numbers = [p.value for p in (law[0], -law[1], value(weight))] if law else []
    fractions = [Fraction(int(n.p), int(n.q)) for n in numbers if n is not None]
    return _Cost(*fractions) if len(fractions) == 3 and all(map(_is_moderate, fractions)) else None


def _is_moderate(amount: Fraction) -> bool:
    return 1e-30 < amount < 1e30


def _rounded(amount: float, way: int) -> Term:
    """To four significant digits, up or down."""
    unit = Fraction(10) ** (math.floor(math.log10(amount)) - 3)
    return number(way * math.ceil(way * Fraction(amount) / unit - Fraction(1, 10**9)) * unit)


def _target(statement: ResolvedSentence) -> Term | None:
    match statement:
        case Bound(side="deep", measure="size", direction="upper", at_error=accuracy):
            return accuracy or ACCURACY
        case Comparison(links=[Relation(left, "<=" | "<", right)]) if left.name.startswith(ERROR_OF):
            return right
    return None


def cheapest_split(goals: Goals, premises: Sequence[Premise]) -> str:
    """Lagrange's condition gives the split. The kernel checks its error, its size, and that none does much better."""
    stages, target = _stages(goals, premises), _target(statement_of(goals.supply.node))
    if not target or not 1 < len(stages) <= MOST_STAGES_LISTED or not all(stage.lipschitz for stage in stages[1:]):
        return ""
    costs = [cost for pair in zip(stages, compositions.weights(stages), strict=True) if (cost := _cost(*pair))]
    scalable = len({cost.power for cost in costs}) == 1  # then one split serves every target, in proportion
    budget = target if target.op == "number" else _ONE
    if len(costs) < len(stages) or not _is_moderate(budget.value) or (budget is not target and not scalable):
        return ""
    price = _price(costs, budget.value)
    errors = [_rounded(cost.best(price), -1) for cost in costs]
    sizes = [
        float(cost.scale) * float(error.value) ** -float(cost.power) for cost, error in zip(costs, errors, strict=True)
    ]
    size = _rounded(sum(sizes), 1)
    least = _least(costs, budget, price)

    def holds(link: Relation, *where: Relation) -> bool:
        return goals.confirms(Comparison((link,), where))

    split = tuple(replace(stage, error=error) for stage, error in zip(stages, errors, strict=True))
    total_size = apply("add", *(cost.size(error) for cost, error in zip(costs, errors, strict=True)))
    if not all(map(holds, [Relation(compositions.total_error(split), "<=", budget), Relation(total_size, "<=", size)])):
        return ""
    times = "" if budget is target else f" ({text(target)})" if target.args else f" {text(target)}"
    over = "" if budget is target else f"{times}^({text(number(-costs[0].power))})"
    split_text = wording.listed(text(error) + times for error in errors)
    sentence = f"the cheapest split has errors {split_text}, at size {text(size)}{over}"
    tight = least and all(holds(link, Relation(_ERROR, ">", _ZERO)) for link in least[1])
    return f"{sentence}; no split takes less than {text(least[0])}{over}" if least and tight else sentence


def _price(costs: list[_Cost], budget: Fraction) -> float:
    """Of a unit of error, at which the best errors add up to the budget. Its logarithm is found by bisection."""
    low, high = -600.0, 600.0
    while high - low > 1e-12:
        middle = (low + high) / 2
        spent = sum(cost.weight * cost.best(math.exp(middle)) for cost in costs)
        low, high = (middle, high) if spent > budget else (low, middle)
    return math.exp(high)


def _least(costs: list[_Cost], budget: Term, rough_price: float) -> tuple[Term, list[Relation]] | None:
    """A size that every split takes, given for each stage the least that its size and its priced error come to."""
    price, links = _rounded(rough_price, 1), []
    for cost in costs:
        error = cost.best(float(price.value))
        lowest = float(cost.scale) * error ** -float(cost.power) + float(price.value * cost.weight) * error
        priced = apply("mul", number(price.value * cost.weight), _ERROR)
        links.append(Relation(apply("add", cost.size(_ERROR), priced), ">=", _rounded(lowest * (1 - 1e-6), -1)))
    least = sum(link.right.value for link in links) - price.value * budget.value
    return (number(least), links) if least > 0 else None
