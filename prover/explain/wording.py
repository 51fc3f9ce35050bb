"""How statements, premises and mismatches are named in messages."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import product

from prover.kernel.errors import Rejected
from prover.kernel.formulas import Formula, instance, positive
from prover.kernel.functions import call, substitute, variable
from prover.kernel.ledger import calls_in
from prover.kernel.polys import Atom, Poly
from prover.kernel.replay import Model
from prover.kernel.terms import Term, replace
from prover.meaning import curves, propositions
from prover.meaning.classes import REQUIRED_OF_IMPORTS, SIDES, Fields, NetworkClass
from prover.meaning.curves import Stated
from prover.meaning.model import ACCURACY, Cause, Node
from prover.meaning.statements import FACTOR, ResolvedSentence, Separation, mentions, terms_of
from prover.networks.orders import Mismatch, order
from prover.search.core.constants import enclosure
from prover.search.core.display import describe, poly_term
from prover.search.premises.goals import Premise
from prover.search.premises.using import Unmet
from prover.syntax.formulas import Bound, Relation, Value, map_terms
from prover.syntax.names import written
from prover.syntax.printer import text

LONGEST = 400


def clipped(words: str) -> str:
    return words if len(words) <= LONGEST else f"{words[:LONGEST]}…"


def listed(items: Iterable[str]) -> str:
    *others, last = list(items) or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def said(statement: ResolvedSentence) -> str:
    return "the separation" if isinstance(statement, Separation) else clipped(text(statement))


def shown(p: Poly) -> str:
    return text(poly_term(p))


def goal_text(formula: Formula) -> str:
    return clipped(spelt_out(formula))


def with_short_curves(formula: Formula) -> Formula:
    """A formula to be shown, with E_deep(N) for the deep error at size N. The numbers of its setting are left out."""
    renamed, labels = {}, _telling_apart({error.name for error in curves.errors_in(formula)})
    for error in curves.errors_in(formula):
        parameters = tuple(variable(f"#{place}") for place in range(len(error.args)))
        places = [i for i, p in enumerate(error.args) if not i or (p.free and p not in error.args[1:i])]
        shown_arguments = (parameters[i].poly for i in places)
        renamed[error.name] = (parameters, call(f"E_{error.name.split()[0]}{labels[error.name]}", *shown_arguments))
    return instance(formula, {}, renamed)


def _telling_apart(names: Collection[str]) -> dict[str, str]:
    """For each error curve, the words of its setting in which another curve of its side differs, as `[L1]`."""
    fields = {name: curves.spelt_in(name, ()) for name in names}
    labels = {}
    for name, own in fields.items():
        others = [fields[other] for other in names if written(other) == written(name)]
        differing = [(key, stated) for key, stated in own.items() if any(o.get(key) != stated for o in others)]
        words = (" ".join([key, *[s.kind] * (s.kind != "named"), *s.names]) for key, s in differing)
        labels[name] = f"[{', '.join(words)}]" if differing else ""
    return labels


def spelt_out(formula: Formula) -> str:
    words = describe(with_short_curves(formula))
    for a in (a for a in calls_in(formula) if propositions.proposition(positive(a.poly))):
        words = words.replace(describe(positive(a.poly)), _proposition(a))
    return words


def _proposition(a: Atom) -> str:
    kind, _, name = a.name.partition("#")
    if kind == propositions.INCLUSION:
        part, whole = propositions.part_and_whole(a)
        return f"{_applied(part)} {'in' if part.kind == 'function' else 'subset'} {_applied(whole)}"
    if kind == propositions.FREE_OF:
        return " free of ".join(map(shown, a.args))
    return _applied(Stated(kind, (name.partition("#")[0],), a.args))


def _applied(named: Stated) -> str:
    name, _, owner = named.names[0].partition("@")
    return f"{owner}{'.' * bool(owner)}{name}" + (f"({', '.join(map(shown, named.terms))})" if named.terms else "")


def binds(statement: ResolvedSentence, x: Term) -> bool:
    """Whether it ranges over N, or over ε."""
    at_every_accuracy = isinstance(statement, Bound) and statement.measure == "size" and not statement.at_error
    return mentions(statement, x) or (x is ACCURACY and at_every_accuracy)


def refusal(fault: Rejected) -> str:
    """The ledger's words, without the suffixes that keep names apart."""
    return re.sub(r"#\w+", "", str(fault))


def numeral(p: Poly) -> str:
    """A closed quantity, exactly if that is short."""
    if p.value is not None and len(exact := shown(p)) < 40:
        return exact
    low, high = enclosure(p, 200)
    return (
        f"about {low.union(high).mid().str(6, radius=False)}"
        if low.is_finite() and high.is_finite()
        else clipped(shown(p))
    )


def named(node: Node, file: str) -> str:
    """A statement, as a message about a line of `file` refers to it."""
    if node.name:
        return f"`{node.name}`"
    place = f"line {node.span.line}" if node.file == file else f"{node.file}:{node.span.line}"
    return (
        f"`{clipped(text(node.formula))}` ({place})"
        if node.formula and node.kind != "show"
        else f"the statement at {place}"
    )


def premise_name(premise: Premise, file: str) -> str:
    if premise.node:
        return named(premise.node, file)
    return f"`{said(premise.statement)}`" + (f" (by {premise.theorem.rules[0]})" if premise.theorem else "")


def root(cause: Cause, file: str) -> str:
    place = f"line {cause.span.line}" if cause.file == file else f"{cause.file}:{cause.span.line}"
    return f"{f'`{cause.name}` at ' if cause.name else ''}{place}: {cause.message}"


def _value(value: Value | None) -> str:
    return f"`{text(value)}`" if value else "not stated"


_ORDERS = {
    "target": "a class is harder than its subclasses and members, once `subset` or `in` is assumed",
    "domain": "a bound holds only on its own domain",
    "weights": "a smaller bound on the weights is harder",
    "norm": "uniform is harder than L2(μ), and L2(μ) than L1(μ), for one measure μ, or for Lebesgue measure on a box; "
    "taylor is harder than uniform only for a homogeneous target on a bounded domain with unbounded weights, and it "
    "reaches every positive error, but never 0",
    "size": "counting parameters is harder than counting neurons, and that is harder than counting the width",
    "activation": "a bound holds only for its own activation",
    "biases": "networks without biases are harder",
    "skips": "networks whose edges may not skip layers are harder",
    "selection": "choosing the weights continuously is harder",
    "depth": "fewer layers are harder (in the Taylor norm, down to one hidden layer)",
}


def fitting_values(general: Fields, special: Fields) -> Iterator[Relation]:
    """Such as H = 1, if that turns each field that mentions H into the other setting's."""
    for key in sorted(general.keys() & special.keys()):
        for x, new in product(terms_of(general[key]), terms_of(special[key])):
            if x.op == "variable" and not mentions(tuple(special.values()), x):
                put = partial(replace, mapping={x: new})
                if all(map_terms(v, put) == special.get(k) for k, v in general.items() if mentions(v, x)):
                    yield Relation(x, "=", new)


def varying_target(fields: Fields, x: str) -> str:
    """The target, with one more argument."""
    target = fields.get("target")
    if not target or target.kind not in ("class", "function") or not target.names:
        return f"`class F({x})`"
    return f"`{text(target).partition('(')[0]}({', '.join([*map(text, target.terms), x])})`"


def mismatch_text(name: str, premise: Premise, fields: Fields, fault: Mismatch | Unmet) -> tuple[str, str]:
    """A message and its help."""
    if fault.field == "owner":
        stated = premise.fields if "owner" in premise.fields else fields
        field = next(field for field in REQUIRED_OF_IMPORTS if field not in stated)
        why = "an imported bound must state its target, norm and size"
        return f"{name} does not state its {field}: {why}", f"add `{field}` to its setting"
    bound = premise.statement if isinstance(premise.statement, Bound) else None
    sides = (
        (NetworkClass(premise.fields, side), NetworkClass(fields, side)) for side in ([bound.side] if bound else SIDES)
    )
    pairs = sorted(sides, key=lambda pair: pair[0].get(fault.field) == pair[1].get(fault.field))
    (source, destination), field = pairs[0], pairs[0][0].key(fault.field)
    values = source.get(fault.field), destination.get(fault.field)
    why = _ORDERS.get(fault.field, "") if bound else "only a bound can change its setting"
    why = why if all(values) else "a field with no default must be stated on both sides or on neither"
    why += f", and `{goal_text(fault.need)}` was not shown" if isinstance(fault, Unmet) else ""
    message = (
        f"{name} is for another setting: its {field} is {_value(values[0])}, and here it is {_value(values[1])}; {why}"
    )
    if not bound or not all(values):
        return message, f"state the same {field} on both sides"
    if premise.node and premise.node.name and (fit := next(fitting_values(premise.fields, fields), None)):
        return message, f"to take it in this setting, write `with {text(fit)}` after its name"
    upper = bound.direction == "upper"
    way = "an upper bound carries only to an easier" if upper else "a lower bound carries only to a harder"
    other = (
        "would have been sound"
        if _is_reversible(source, destination, fault.field, upper)
        else "would not be sound either"
    )
    return message, f"{way} setting; carrying it in the other direction {other}"


def _is_reversible(source: NetworkClass, destination: NetworkClass, field: str, upper: bool) -> bool:
    alike = NetworkClass({**destination.fields, source.key(field): source.get(field) or Value("")}, source.side)
    try:
        return (
            not order(*(destination.curve(not upper), alike.curve(not upper))[:: 1 if upper else -1]).conditions
            or field != "target"
        )
    except Mismatch:
        return False


def counterexample(model: Model) -> dict[str, str]:
    names = {x: "factor" if x.name == FACTOR.name else written(x.name) for x in model.values}
    values = {name: shown(model.values[x]) for x, name in names.items() if name}
    labels = _telling_apart(list(filter(curves.is_curve, model.functions)))
    for name, (parameters, body) in model.functions.items():
        if body.free and not curves.is_curve(name) and not all(written(x.name) for x in parameters):
            letters = (letter for letter in (*"tsuvw", *(f"t_{n}" for n in range(99))) if letter not in values)
            renamed = {x: variable(letter, x.integer) for x, letter in zip(parameters, letters, strict=False)}
            parameters, body = tuple(renamed.values()), substitute(body, {x: new.poly for x, new in renamed.items()})
        named = [written(x.name) for x in parameters if written(x.name)]
        arguments = (
            f"({', '.join(named)})" if named and (curves.is_curve(name) or body.free) else "(…)" * bool(parameters)
        )
        if written(name) not in propositions.KINDS:
            values[written(name) + labels.get(name, "") + arguments] = shown(body)
    return dict(sorted(values.items(), key=lambda item: ("(" in item[0], item[0])))


def assignments(values: dict[str, str]) -> str:
    return clipped(", ".join(f"{name} = {value}" for name, value in values.items()))
