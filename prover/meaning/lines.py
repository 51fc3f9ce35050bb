"""Each line as one closed formula. It depends on the line and its scope alone, and nothing is proved here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from prover.kernel.formulas import Formula, both, integer, positive
from prover.kernel.ledger import Limit, Line, Premise, calls_in, conjuncts, for_all
from prover.kernel.polys import Atom
from prover.kernel.values import as_variable, value
from prover.meaning import curves
from prover.meaning.classes import SIDES, NetworkClass, fields_of, is_definite
from prover.meaning.dependence import is_free_of
from prover.meaning.hidden_constants import written_factors
from prover.meaning.hypotheses import Hypotheses, InForce, symbols_in
from prover.meaning.model import Node, Symbol, dimensions, is_provided, is_recursive
from prover.meaning.scopes import Scope
from prover.meaning.sentences import Meaning, in_limit
from prover.meaning.statements import HIDDEN, ResolvedSentence, Separation, curve_terms, limit_of, mentions, terms_of
from prover.meaning.subscripts import pinned_letters
from prover.syntax.formulas import Bound, Either, ForAll, IfThen, Link, links_of
from prover.syntax.names import spelling, written


def statement_of(node: Node) -> ResolvedSentence:
    return node.formula or Separation(node.limit)


def line_of(node: Node, hypotheses: Hypotheses) -> Line:
    statement, in_force, is_goal = statement_of(node), hypotheses.at(node), node.kind in ("show", "claim")
    meaning, limit = hypotheses.meaning(node, is_goal), limit_of(statement)
    inside = written_factors(statement, hypotheses.symbols) if is_goal else []
    line = Line(
        in_force,
        replace(meaning, names_constant=bool(inside and not curve_terms(statement))).formula(statement),
        conjuncts(*map(replace(meaning, inherited=(), inherited_by_both=()).formula, node.needs)),
        Limit(as_variable(limit.variable), partial(in_limit, limit), (limit.to, limit.point)) if limit else None,
    )
    if inside:
        return replace(line, constant=as_variable(HIDDEN), admits=partial(is_free_of, node, inside, in_force))
    return line


def premise_of(node: Node, line: Line, in_force: InForce) -> Premise:
    """How far a line that is taken on trust may be instantiated. With a name such as `C_d`, it holds at one d."""
    premise = _premise(node, line, in_force)
    has_subscript = any("_" in name for name in symbols_in(line.statement))
    said = both(line.statement, *line.needs, *(in_force if has_subscript else ()))
    variables = list(filter(in_force.is_variable, said.free))
    letters = pinned_letters(node, in_force.program.symbols, {spelling(x.name) for x in variables})
    pinned = {x: written(x.name) for x in variables if spelling(x.name) in letters}
    family = {x: key for x, key in premise.family.items() if x not in pinned}
    single, pointwise = {**pinned, **premise.single}, premise.pointwise.union(pinned)
    return replace(premise, single=single, pointwise=pointwise, family=family)


def _premise(node: Node, line: Line, in_force: InForce) -> Premise:
    said = both(line.statement, *line.needs)
    variables = frozenset(filter(in_force.is_variable, said.free))
    premise = Premise()
    if node.probability:
        chance = value(node.probability)
        premise = Premise(chance=chance, event=variables.union(filter(in_force.is_variable, chance.free)))
    if curves.occur_in(said) or node.stages:
        return _on_one_problem(premise, node, line, in_force)
    symbols = in_force.program.symbols
    if node.kind == "cite" and any(_is_unknown(name, symbols) for name in symbols_in(line.statement)):
        return replace(premise, pointwise=variables - _arguments(node, line, symbols))
    own = variables & line.statement.free  # a relation between plain variables is a hypothesis on them
    return replace(premise, single={x: written(x.name) for x in own}, renamed_only=own, pointwise=own)


def _is_unknown(name: str, symbols: Mapping[str, Symbol]) -> bool:
    """Whether it is a constant or a function that no definition gives."""
    if not (symbol := symbols.get(name)) or not is_recursive(symbol):
        return bool(symbol and (symbol.parameters or is_provided(symbol)))
    return not all(is_recursive(symbols.get(f.name)) for f in symbol.calls if f.op == "call")


def _arguments(node: Node, line: Line, symbols: Mapping[str, Symbol]) -> set[Atom]:
    """Those of unknown functions, unless the line also relates them plainly, or says itself which ones vary."""
    links = links_of(node.formula)
    if any(isinstance(link, ForAll) for link in links):
        return set()
    calls = (a for a in calls_in(line.statement) if _is_unknown(a.name, symbols))
    written_out = (a.args[: sum("#outer" not in x.name for x in symbols[a.name].parameters)] for a in calls)
    unknown = [x for x in terms_of(links) if x.args and _is_unknown(x.name, symbols)]
    plain = (link for link in _claimed(links) if not mentions(link, *unknown))
    fixed = _variables((*plain, *dimensions(terms_of(node.formula), symbols)))
    return {x for arguments in written_out for argument in arguments for x in argument.free} - fixed


def _claimed(links: Iterable[Link]) -> Iterator[Link]:
    """Those after a `then` too, and on each side of an `or`."""
    for link in links:
        inner = link.options if isinstance(link, Either) else [link.links] if isinstance(link, IfThen) else None
        yield from (each for option in inner for each in _claimed(option)) if inner else [link]


def _on_one_problem(premise: Premise, node: Node, line: Line, in_force: InForce) -> Premise:
    """A premise's curves depend on each variable that it is linked to, unless that indexes a family of networks."""
    bound, fields = node.formula if isinstance(node.formula, Bound) else None, fields_of(node)
    indices = _indices(bound) if bound and node.kind == "cite" else set()
    target, symbols = fields.get("target"), in_force.program.symbols
    called = (term.name for term in terms_of(target) if term.op == "call")
    is_written_out = target and is_definite(target) and target.kind != "sparse"
    is_known = is_written_out and not any(_is_unknown(f, symbols) for f in called)
    if node.kind == "cite" and is_known:
        fixed = _variables(bound and bound.at_error) - indices
        return replace(premise, pointwise=frozenset(filter(in_force.is_variable, fixed)))
    in_setting = _variables(tuple(NetworkClass(fields, side).values for side in ([bound.side] if bound else SIDES)))
    indices -= _variables(tuple(fields.values()))
    family = {x: spelling(x.name) for x in indices - premise.event if in_force.is_variable(x)}
    shown = both(line.statement, *line.needs).free | ({line.limit.variable} if line.limit else set())
    local = [h for h in in_force.beyond(InForce(in_force.program, _top(node), node.module)) if not curves.occur_in(h)]
    linked = both(*local, *in_force.linked(positive(x.poly) for x in shown)).free
    shown |= premise.event | _variables(tuple(each.formula for each in _top(node).restrictions()))
    single = filter(in_force.is_variable, (shown | linked) - indices - target_variables(node))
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
