"""Each line as one closed formula. It depends on the line and its scope alone, and nothing is proved here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from prover.kernel import terms
from prover.kernel.formulas import Formula, both, integer, positive
from prover.kernel.ledger import Limit, Line, Premise, calls_in, conjuncts, for_all
from prover.kernel.polys import Atom, Poly
from prover.kernel.terms import Term
from prover.kernel.values import as_variable, value
from prover.meaning import curves
from prover.meaning.classes import SIDES, NetworkClass, fields_of, is_definite
from prover.meaning.dependence import reached
from prover.meaning.hypotheses import Hypotheses, InForce, symbols_in
from prover.meaning.model import ACCURACY, SIZE, Node, Use, all_parts, is_provided, is_recursive
from prover.meaning.relations import ONE, factors
from prover.meaning.scopes import Scope
from prover.meaning.sentences import Meaning, in_limit
from prover.meaning.statements import HIDDEN, ResolvedSentence, Separation, curve_terms, limit_of, mentions, terms_of
from prover.meaning.subscripts import pinned_letters
from prover.syntax.formulas import (
    Bound,
    Comparison,
    Order,
    map_terms,
    range_of,
    terms_in,
)
from prover.syntax.names import spelling, written


def statement_of(node: Node) -> ResolvedSentence:
    return node.formula or Separation(node.limit)


def line_of(node: Node, hypotheses: Hypotheses) -> Line:
    statement, in_force, is_goal = statement_of(node), hypotheses.at(node), node.kind in ("show", "claim")
    meaning, limit = hypotheses.meaning(node, is_goal), limit_of(statement)
    line = Line(
        in_force,
        meaning.formula(statement),
        conjuncts(*map(replace(meaning, inherited=(), inherited_by_both=()).formula, node.needs)),
        Limit(as_variable(limit.variable), partial(in_limit, limit)) if limit else None,
    )
    if is_goal and (inside := written_factors(statement, in_force)):
        return replace(line, constant=as_variable(HIDDEN), admits=partial(is_free_of, node, inside, in_force))
    return line


def written_factors(statement: ResolvedSentence, in_force: InForce) -> list[Term]:
    """The variables that a conclusion's hidden constant may not depend on: d of O(d/ε), but not of O(ε^-d)."""
    if isinstance(statement, Bound) and statement.hidden:
        term = statement.term
    elif isinstance(statement, Order) and statement.symbol in "OΩΘ" and curve_terms(statement):
        term = terms.apply("mul", statement.left, statement.right)
    else:
        return []
    moving = (SIZE, ACCURACY, *([statement.limit.variable] if statement.limit else []))
    symbols = in_force.program.symbols
    accuracy = (x for x in terms_of(getattr(statement, "at_error", None)) if spelling(x.name) == "ε")
    found = dict.fromkeys(all_parts((*_factors_in(term, moving), *accuracy), symbols))
    return [x for x in found if x.name in symbols and symbols[x.name].kind in ("let", "implicit", "letter")]


def _factors_in(term: Term, moving: tuple[Term, ...]) -> Iterator[Term]:
    """All of its variables and lists, but for those that only set a rate."""
    if not mentions(term, *moving):
        yield from (x for x in terms_of(term) if x.op == "variable" or (x.op == "call" and x.args))
        return
    parts = term.args
    if term.op in ("pow", "exp"):
        base, exponent = term.args[:-1], term.args[-1]
        summands = () if base and _is_scale(base[0], moving) else exponent.args if exponent.op == "add" else (exponent,)
        parts = (*base, *(part for part in summands if not _is_rate(part, moving)))
        parts = term.args if mentions(base, *moving) and mentions(exponent, *moving) else parts
    for part in parts:
        yield from _factors_in(part, moving)


def _is_scale(term: Term, moving: tuple[Term, ...]) -> bool:
    """Whether it is built from powers and logarithms of the moving variables, with no constant factor."""
    if term.op == "add":
        return all(part is SIZE or part.op == "number" for part in term.args)
    if term.op in ("mul", "div", "sqrt", "log", "log2", "neg", "pow"):
        return all(_is_scale(part, moving) for part in (term.args[:1] if term.op == "pow" else term.args))
    return term in moving or term is ONE


def _is_rate(exponent: Term, moving: tuple[Term, ...]) -> bool:
    """Whether it is a constant times such a scale, as in exp(-c N)."""
    if exponent.op == "neg":
        return _is_rate(exponent.args[0], moving)
    varying = [factor for factor, _ in factors(exponent) if mentions(factor, *moving)]
    return len(varying) == 1 and _is_scale(varying[0], moving)


def is_free_of(node: Node, variables: Sequence[Term], in_force: InForce, quantity: Poly) -> bool:
    names, symbols = symbols_in(positive(quantity)), in_force.program.symbols
    if not set(names) <= symbols.keys():
        return False
    letters = {spelling(x.name) for x in variables}
    is_named = pinned_letters(node, symbols, letters, [symbols[name].term for name in names])
    tied = reached(names, in_force, ties_at(node, in_force.program)) if names else {}
    return not is_named and tied.keys().isdisjoint(x.name for x in variables)


def premise_of(node: Node, line: Line, in_force: InForce) -> Premise:
    """How far a line that is taken on trust may be instantiated. With a name such as `C_d`, it holds at one d."""
    premise = _premise(node, line, in_force)
    variables = list(filter(in_force.is_variable, both(line.statement, *line.needs).free))
    letters = pinned_letters(node, in_force.program.symbols, {spelling(x.name) for x in variables})
    pinned = {x: written(x.name) for x in variables if spelling(x.name) in letters}
    family = {x: key for x, key in premise.family.items() if x not in pinned}
    single, pointwise = {**pinned, **premise.single}, premise.pointwise.union(pinned)
    return replace(premise, single=single, pointwise=pointwise, family=family)


def _premise(node: Node, line: Line, in_force: InForce) -> Premise:
    said = both(line.statement, *line.needs)
    variables = frozenset(filter(in_force.is_variable, said.free))
    chance = value(node.probability) if node.probability else None
    premise = Premise() if chance is None else Premise(chance=chance, event=variables | chance.free)
    if curves.occur_in(said) or node.stages:
        return _on_one_problem(premise, node, line, in_force)
    if node.kind == "cite" and (calls := calls_in(line.statement)):
        return replace(premise, pointwise=variables - {x for a in calls for argument in a.args for x in argument.free})
    if node.kind == "cite" and any(is_provided(in_force.program.symbols.get(x.name)) for x in line.statement.free):
        return replace(premise, pointwise=variables)
    own = variables & line.statement.free  # a relation between plain variables is a hypothesis on them
    return replace(premise, single={x: written(x.name) for x in own}, renamed_only=own, pointwise=own)


def _on_one_problem(premise: Premise, node: Node, line: Line, in_force: InForce) -> Premise:
    """A premise's curves depend on each variable that it is linked to, unless that indexes a family of networks."""
    bound, fields = node.formula if isinstance(node.formula, Bound) else None, fields_of(node)
    indices = _indices(bound) if bound and node.kind == "cite" else set()
    if node.kind == "cite" and is_definite(fields.get("target")):
        fixed = _variables(bound and bound.at_error) - indices
        return replace(premise, pointwise=frozenset(filter(in_force.is_variable, fixed)))
    in_setting = _variables(tuple(NetworkClass(fields, side).values for side in ([bound.side] if bound else SIDES)))
    family = {x: spelling(x.name) for x in indices - in_setting - premise.event if in_force.is_variable(x)}
    shown = both(line.statement, *line.needs).free | ({line.limit.variable} if line.limit else set())
    local = [h for h in in_force.beyond(InForce(in_force.program, _top(node), node.module)) if not curves.occur_in(h)]
    linked = both(*local, *in_force.linked(positive(x.poly) for x in shown)).free
    single = filter(in_force.is_variable, (shown | linked) - (indices - in_setting) - target_variables(node))
    keys = {x: x.name if in_force.program.symbols[x.name].kind == "implicit" else written(x.name) for x in single}
    return replace(premise, single=keys, renamed_only=frozenset(keys.keys() & (shown - in_setting)), family=family)


def _indices(bound: Bound) -> set[Atom]:
    """Of a family: m of `2 m at error 4^-m`, but not the constant c of a lower bound `c 2^d at error c`."""
    return {x for x in _variables(bound.at_error) & _variables(bound.term) if x.integer or bound.direction == "upper"}


def target_variables(node: Node) -> set[Atom]:
    return _variables(fields_of(node).get("target"))


def _top(node: Node) -> Scope:
    return list(node.scope.outwards())[-1]


def _variables(part: object) -> set[Atom]:
    return {as_variable(x) for x in terms_of(part) if x.op == "variable"}


def named_premises(node: Node) -> Iterator[Use]:
    """What a line names, and what its claim offers. To name a claim is to name that claim's premises."""
    for use in node.premises():
        yield from _expanded(use)


def _expanded(use: Use) -> Iterator[Use]:
    yield use
    for inner in use.node.uses if use.node.kind == "claim" and not use.node.broken else ():
        values = {x: terms.replace(new, use.values) for x, new in inner.values.items()}
        yield from _expanded(replace(inner, span=use.span, values={**use.values, **values}))


def cited_relations(node: Node, hypotheses: Hypotheses) -> Iterator[Formula]:
    """Those that the line names or that stand above it: each ties its variables together."""
    above = (cited for block in node.scope.block.outwards() for cited in block.cited if cited.span < node.span)
    for use in (*named_premises(node), *(Use("", cited.span, cited) for cited in above)):
        if isinstance(stated := use.node.formula, Comparison) and not use.node.broken and not curve_terms(stated):
            yield Meaning().formula(map_terms(stated, partial(terms.replace, mapping=use.values)))


def ties_at(node: Node, hypotheses: Hypotheses) -> tuple[Formula, ...]:
    """Beside the hypotheses, all that may make one variable depend on another."""
    ranged = map(Meaning().link, range_of(node.formula))
    relations = conjuncts(*ranged, *cited_relations(node, hypotheses), *_derived_relations(node, hypotheses))
    stages = (line.stages for line in _top(node).block.labels.values() if not line.broken)
    return (*relations, *_squeezes(node), *(positive(value(term)) for term in terms_in(tuple(stages))))


def _squeezes(node: Node) -> Iterator[Formula]:
    """Bounds on one target from above and from below compare their constants, except in a separation."""
    around = (*node.scope.mentioning(None), *node.scope.shown(), *(use.node for use in named_premises(node)))
    groups: dict[tuple[object, ...], dict[str, list[Formula]]] = defaultdict(lambda: defaultdict(list))
    for line in dict.fromkeys(around):
        if isinstance(bound := line.formula, Bound) and not line.broken:
            for side in SIDES if (bound.side == "deep") == (bound.direction == "lower") else [bound.side]:
                group = groups[side, fields_of(line).get("target")]
                group[bound.direction].append(positive(value(bound.term)))
    yield from (both(*group["upper"], *group["lower"]) for group in groups.values() if len(group) == 2)


def _derived_relations(node: Node, hypotheses: Hypotheses) -> Iterator[Formula]:
    """Those that are cited anywhere around the line, or shown from a premise. They tie their variables together."""
    cited: dict[Node, bool] = {}

    def rests_on_a_premise(line: Node) -> bool:
        if line not in cited:
            cited[line] = line.kind in ("cite", "composition") or isinstance(line.formula, Bound)
            cited[line] = cited[line] or any(rests_on_a_premise(use.node) for use in line.uses)
        return cited[line]

    around = (line for block in node.scope.block.outwards() for line in (*block.cited, *block.shows))
    for line in (*around, *(use.node for use in named_premises(node))):
        stated = line.formula
        if isinstance(stated, Comparison) and not line.broken and not curve_terms(stated) and rests_on_a_premise(line):
            relation = Meaning().formula(stated)
            if not any(is_provided(hypotheses.symbols.get(a.name)) for a in calls_in(relation)):
                yield relation


def declared_facts(name: str, hypotheses: Hypotheses) -> tuple[Formula, ...]:
    """What holds of a symbol wherever it occurs: what `some` says of it, its defining equations, and its sort."""
    if not (symbol := hypotheses.symbols.get(name)):
        return ()
    facts = [Meaning().link(link) for link in symbol.facts if symbol.kind != "let"]
    if symbol.integer and symbol.parameters:
        facts.append(for_all([as_variable(x) for x in symbol.parameters], integer(value(symbol.term))))
    return conjuncts(*facts)


def facts_about(formulas: Iterable[Formula], hypotheses: Hypotheses) -> list[Formula]:
    """What is declared of their symbols. The equations of a recursion are left out, since they always have a model."""
    names, found = list(dict.fromkeys(name for f in formulas for name in symbols_in(f))), list[Formula]()
    for name in (name for name in names if not is_recursive(hypotheses.symbols.get(name))):
        found += (facts := declared_facts(name, hypotheses))
        names += dict.fromkeys(other for f in facts for other in symbols_in(f) if other not in names)
    return list(dict.fromkeys(found))
