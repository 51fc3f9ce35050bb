"""Say why a statement failed, and what would mend it. The kernel checks each suggestion before it is made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prover.check.answers import Answer, Objection
from prover.explain import budgets, wording
from prover.explain.mending import adding, mending_hypothesis
from prover.explain.rates import SIGNS, Rates, is_half
from prover.explain.refutations import broken_link
from prover.findings import Fix
from prover.kernel.formulas import at_infinity, instance
from prover.kernel.intervals import Enclosure
from prover.kernel.polys import Poly
from prover.kernel.replay import Model
from prover.kernel.values import as_variable, domain, value
from prover.meaning.classes import fields_of
from prover.meaning.hidden_constants import written_factors
from prover.meaning.lines import statement_of
from prover.meaning.model import ACCURACY, SIZE, Node
from prover.meaning.sentences import Meaning
from prover.meaning.statements import (
    ResolvedSentence,
    Separation,
    about_curves,
    curve_terms,
    limit_of,
    mentions,
)
from prover.search.core.constants import truth
from prover.search.core.display import poly_term
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.oracle import threshold
from prover.search.premises.theorems import what_is_missing
from prover.syntax.formulas import Bound, Comparison, Holds, Inclusion, Relation, terms_in
from prover.syntax.printer import text


def with_advice(objection: Objection, goals: Goals, answer: Answer) -> Objection:
    node = goals.supply.node
    statement = statement_of(node)
    if objection.rule == "undefined" and answer.model:
        return _undefined(objection, statement, answer.model)
    if objection.rule not in ("refuted", "unproved"):
        return objection
    message, fixes = objection.message, list[Fix]()
    hints = [
        objection.help,
        *_fixed_constant(goals, statement),
        budgets.shares(goals, answer.premises),
        budgets.cheapest_split(goals, answer.premises),
        *_what_holds(goals, answer),
    ]
    if _has_fixed_sizes(goals, answer):
        message = "neither size depends on the accuracy ε, and nothing says that another variable grows"
    if answer.model and (broken := broken_link(statement, answer.model)):
        link, left, right = broken
        message += f": `{wording.clipped(text(link))}` compares {wording.numeral(left)} with {wording.numeral(right)}"
        fixes += _right_figure(node, link, left)
    if unsaid := _value_in_the_setting_only(goals, answer):
        hints, fixes = [unsaid[1]], [*fixes, *adding(unsaid[0], node)]
    elif not any(hints) and (mend := mending_hypothesis(goals, answer.premises, answer.model)):
        hints.append(f"it holds if {text(mend)}")
        fixes += adding(mend, node)
        if isinstance(statement, Separation):
            message = _almost_separation(mend, answer.model)
    return replace(
        objection,
        message=message,
        help="; ".join(filter(None, hints)) or _general(goals, answer, objection),
        fixes=tuple(fixes),
    )


def _value_in_the_setting_only(goals: Goals, answer: Answer) -> tuple[Relation, str] | None:
    """`like s with H = 1` moves the setting, and leaves the H of a premise alone."""
    node = goals.supply.node
    for source in dict.fromkeys(p.node for p in answer.premises if p.node and p.node.name and p.on_curves):
        fits = list(wording.fitting_values(fields_of(source), fields_of(node)))
        if fits and (fit := mending_hypothesis(goals, answer.premises, answer.model, fits)):
            x = text(fit.left)
            return fit, (
                f"`{source.name}` is about one {x}, on which the target may depend, and this line's setting does not "
                f"fix that {x}: `assume {text(fit)}`, or if it holds for each {x}, make the target "
                f"{wording.varying_target(fields_of(source), x)} and write `with {text(fit)}` after its name"
            )
    return None


def _almost_separation(mend: Relation, model: Model | None) -> str:
    values = wording.counterexample(model) if model else {}
    allowed = wording.assignments({name: shown for name, shown in values.items() if name != "factor"})
    example = f": the bounds allow {allowed}" if allowed else ""
    return f"this is a separation if {text(mend)}, and nothing here says so{example}"


def _fixed_constant(goals: Goals, statement: ResolvedSentence) -> Iterator[str]:
    if inside := written_factors(statement, goals.supply.book.hypotheses.symbols):
        yield (
            f"its hidden constant may not depend on {wording.listed(map(text, inside))}, though a premise's may: "
            "if it does not, give the premise a `some` constant"
        )


def _general(goals: Goals, answer: Answer, objection: Objection) -> str:
    statement = statement_of(goals.supply.node)
    if isinstance(statement, Holds | Inclusion):
        return f"`assume {text(statement)}` above this line, if that is so"
    if not about_curves(statement):
        return "add a `show` line for a step towards it, or `cite` it" if objection.rule == "unproved" else ""
    if isinstance(statement, Bound):
        own = (premise.statement for premise in answer.premises if not premise.theorem)
        is_alone = not any(isinstance(each, Bound) and each.direction == statement.direction for each in own)
        if is_alone and (missing := what_is_missing(goals.supply, statement)):
            return missing
    if not any(about_curves(premise.statement) for premise in answer.premises):
        return "no bound is in use here: a named one needs `using`"
    stated = () if goals.meaning.exact else (premise.statement for premise in answer.premises)
    bounds = [bound for bound in stated if isinstance(bound, Bound)]
    limited = defaultdict(list)
    for bound in bounds:
        limited[_limitation(bound, statement)].append(f"`{text(bound)}`")
    limits = [f"{wording.listed(each)}{' each' * (len(each) > 1)} {why}" for why, each in limited.items() if why]
    if _has_fixed_sizes(goals, answer):
        return "say which variable grows, as in `claim name as k -> oo:`"
    rule = "at one accuracy, the ratio of the sizes must tend to infinity: a constant factor is no separation"
    return "; ".join([rule, *limits] if isinstance(statement, Separation) else limits)


def _has_fixed_sizes(goals: Goals, answer: Answer) -> bool:
    """A separation as ε -> 0, from bounds of which none moves with ε."""
    statement = statement_of(goals.supply.node)
    bounds = tuple(premise.statement for premise in answer.premises if isinstance(premise.statement, Bound))
    if not isinstance(statement, Separation) or limit_of(statement) or goals.meaning.exact:
        return False
    return bool(bounds) and not mentions(bounds, SIZE, ACCURACY) and not any(_is_a_family(b) for b in bounds)


def _is_a_family(bound: Bound) -> bool:
    """Such as `2 m at error 4^-m`."""
    return bool(bound.at_error and value(bound.at_error).free & value(bound.term).free)


def _limitation(bound: Bound, statement: ResolvedSentence) -> str:
    """How the bound says less than it may seem to."""
    limit = limit_of(statement)
    if limit and bound.hidden and not bound.limit:
        return f"hides a constant that may depend on {text(limit.variable)}, unless its own line says `{text(limit)}`"
    if bound.hidden and not isinstance(statement, Separation):
        return "holds only eventually, and up to a constant that may be anything"
    if bound.at_error and value(bound.at_error) and not mentions(bound.at_error, SIZE, ACCURACY):
        return f"speaks of the error {text(bound.at_error)} only"
    if (
        bound.measure == "size"
        and not bound.at_error
        and not mentions(bound.range, ACCURACY)
        and (limit or not isinstance(statement, Separation))
    ):
        small = "holds only for ε that is small enough, which may depend on everything"
        return f"{small}: say `at error δ`, or give ε a range with `for`"
    return "holds on its range only" if bound.range and not bound.at_error else ""


def _undefined(objection: Objection, statement: ResolvedSentence, model: Model) -> Objection:
    conditions = domain(*terms_in(statement))
    there = {f: truth(instance(f, model.values, model.functions), Enclosure({})) for f in conditions}
    failing = [f for wanted in (False, None) for f in conditions if there[f] is wanted]
    if isinstance(statement, Bound) and statement.hidden and False not in there.values():
        message = f"{statement.hidden}(…) speaks of large N or small ε, where its range or a hypothesis may fail"
        return replace(objection, message=message, help="for a bound on just this range, write its constant out")
    if not failing:
        return objection
    values = {name: shown for name, shown in wording.counterexample(model).items() if "(N" not in name}
    limit = limit_of(statement)
    where = f" at {wording.assignments(values)}" if values else ""
    message = (
        f"`{wording.clipped(text(conditions[failing[0]]))}` is not defined{where}{f' {text(limit)}' if limit else ''}"
    )
    return replace(objection, message=message, help=f"it needs {wording.goal_text(failing[0])}")


def _right_figure(node: Node, link: Relation, computed: Poly) -> Iterator[Fix]:
    written = text(link.right)
    closed = computed.value is not None and computed == value(link.left)
    if closed and link.right.op == "number" and link.op in ("=", "<=", ">=") and node.text.endswith(f" {written}"):
        figure = wording.shown(computed)
        yield Fix(f"change {written} to {figure}", node.span, node.text.removesuffix(written) + figure)


def _what_holds(goals: Goals, answer: Answer) -> Iterator[str]:
    """The right figure, in the place of a wrong one."""
    statement = statement_of(goals.supply.node)
    if not isinstance(statement, Comparison | Bound):
        return
    if isinstance(statement, Comparison) and not about_curves(statement):
        yield from _from_where(statement)
        return
    if isinstance(statement, Bound) and any(premise.theorem for premise in answer.premises):
        yield from _known_bounds(statement, answer.premises, refuted=bool(answer.evidence))
        return
    rates, names = (
        Rates(goals, answer.premises),
        {term.name for term in curve_terms(statement)},
    )
    at = {link.left: link.right for link in statement.at} if isinstance(statement, Comparison) else {}
    if isinstance(statement, Bound) and statement.measure == "size":
        if not is_half(statement, statement.side):
            return
        names, at = {f"{statement.side} size"}, {ACCURACY: statement.at_error} if statement.at_error else {}
    if {"deep error", "shallow error"} <= names and rates.crossover is not None:
        yield f"deep error < shallow error holds for N > {wording.shown(rates.crossover)}"
    for side, sign in SIGNS.items():
        if f"{side} error" in names and SIZE in at and (error := rates.error_at(side, at[SIZE])) is not None:
            yield f"the bounds give {side} error {sign} {wording.shown(error)}"
        if f"{side} size" in names and ACCURACY in at and (size := rates.size_at(side, at[ACCURACY])) is not None:
            yield f"the bounds give {side} size {sign} {wording.shown(size)}"
        elif f"{side} size" in names and (bound := rates.size(side)):
            yield f"the bounds give `{text(bound)}`"


def _known_bounds(claimed: Bound, premises: Sequence[Premise], refuted: bool) -> Iterator[str]:
    """The theorems come strongest first. One of the other direction refutes; one of the same says what does hold."""
    best: dict[str, str] = {}
    for premise in premises:
        if premise.theorem and isinstance(bound := premise.statement, Bound):
            is_unwieldy = "pieces" in premise.theorem.rules and bound.measure == "size"
            plain = replace(bound, term=poly_term(value(bound.term))) if is_unwieldy else bound
            best.setdefault(bound.direction, f"`{text(plain)}` ({premise.theorem.rules[0]})")
    weaker = best.pop(claimed.direction, None)
    if refuted:
        yield from (f"it is ruled out by {opposite}" for opposite in best.values())
    if weaker:
        yield f"the theorems give {weaker}"


def _from_where(statement: Comparison) -> Iterator[str]:
    """Where a relation that was claimed from some point on really starts to hold."""
    match statement.range:
        case [Relation(x, ">=" | ">", start)] if (
            x.op == "variable" and not value(start).free and mentions(statement.links, x)
        ):
            body = Meaning().links(statement.links)
            if (least := threshold(at_infinity(as_variable(x), body))) is not None:
                yield f"it holds for {text(x)} >= {wording.shown(least)}"
