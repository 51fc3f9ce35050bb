"""What only seems to be fixed, or to follow a variable. The formula of such a line is not what its writer meant."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product

from prover.check.answers import Objected, Objection
from prover.check.narrowing import lost_hypothesis
from prover.explain import wording
from prover.kernel.terms import Term, subterms
from prover.meaning.classes import fields_of, names_in
from prover.meaning.dependence import reached, ties_at
from prover.meaning.hypotheses import InForce
from prover.meaning.lines import statement_of
from prover.meaning.model import ACCURACY, SIZE, Node, Use, is_input
from prover.meaning.scopes import symbol_names
from prover.meaning.statements import (
    Malformed,
    ResolvedSentence,
    Separation,
    about_curves,
    composition_terms,
    limit_of,
    mentions,
    terms_of,
)
from prover.meaning.subscripts import fixed_despite_subscript, named_after
from prover.search.premises.goals import Goals, Premise
from prover.syntax.formulas import Bound, FreeOf
from prover.syntax.names import home, spelling, written
from prover.syntax.printer import text
from prover.syntax.spellings import FUNCTIONS, is_built_in


def require_true_constants(goals: Goals, premises: Sequence[Premise]) -> None:
    statement = statement_of(goals.supply.node)
    limit = limit_of(statement)
    seeming = limit and _false_constant(goals, limit.variable, _terms(goals, premises), about_curves(statement))
    if objection := seeming or _stays_fixed(goals, premises) or _second_size_or_accuracy(goals, premises):
        raise Objected(objection)


def require_independence(goals: Goals, statement: FreeOf) -> None:
    supply, node = goals.supply, goals.supply.node
    if about_curves(statement) or composition_terms(statement):
        raise Objected(
            Objection("depends-on", "an error or a size may depend on every variable", "say it of a bound on it")
        )
    cited = ties_at(node, supply.book.hypotheses)
    if (
        path := reached(symbol_names([statement.term]), supply.in_force, cited).get(statement.variable.name)
    ) is not None:
        sources = ((supply.in_force.source(tie), tie) for tie in path)
        ties = wording.listed(wording.named(s, node.file) if s else f"`{wording.goal_text(tie)}`" for s, tie in sources)
        message = f"`{wording.clipped(text(statement.term))}` depends on {text(statement.variable)}"
        raise Objected(Objection("depends-on", f"{message} through {ties}" if path else message))
    if objection := _false_constant(goals, statement.variable, [statement.term], of_bounds=True) or lost_hypothesis(
        node
    ):
        raise Objected(objection)


def _tied_names(in_force: InForce, terms: list[Term], moving: Term) -> set[str]:
    """The symbols of the terms, and those that hypotheses tie to them, apart from the one that moves."""
    paths = reached(symbol_names(terms), in_force)
    tied = {x.name for path in paths.values() for tie in path[-1:] for x in tie.free}
    tied |= {x.name for name in paths for h in in_force.naming(name) if name != moving.name for x in h.free}
    return ({*symbol_names(terms), *paths, *tied} - {moving.name}) & in_force.program.symbols.keys()


def _false_constant(goals: Goals, moving: Term, terms: list[Term], of_bounds: bool) -> Objection | None:
    """Something in the terms, or tied to them, that a reader would take to move with the variable."""
    in_force, block, own = goals.supply.in_force, goals.supply.node.scope.block, spelling(moving.name)
    symbols = in_force.program.symbols
    takes_it = {term.name for term in subterms(*terms) if term.op == "call" and mentions(term, moving)}
    for symbol in (symbols[name] for name in sorted(_tied_names(in_force, terms, moving) - takes_it)):
        name = written(symbol.term.name)
        if symbol.kind == "implicit" and of_bounds:
            message = f"`{name}` is not declared, so nothing says that it is free of {own}"
            return Objection("tied-variable", message, f"declare `some {name} > 0`, or `some {name}({own}) > 0`")
        if spelling(name) == own and symbol.kind != "some" and not symbol.parameters:
            message = f"`{name}` is another variable than this line's {own}, and stays fixed as that one moves"
            imported = f"write `with {own} = {own}` after the imported premise, and after `like` in the setting"
            return Objection("tied-variable", message, imported if "." in name else f"declare {own} once, at the top")
        if own in named_after(name, (), block, [own]):
            return Objection("tied-variable", *fixed_despite_subscript(name, own))
    return None


def _second_size_or_accuracy(goals: Goals, premises: Sequence[Premise]) -> Objection | None:
    """A `let` variable named N or ε, in a bound that has its own, or in a claim that moves both."""
    statement, symbols = statement_of(goals.supply.node), goals.supply.book.hypotheses.symbols
    moves_both = isinstance(statement, Separation) and not limit_of(statement)
    for bound, x in product(_statements(goals, premises), (SIZE, ACCURACY)):
        for name in sorted(symbol_names(terms_of(bound))) if isinstance(bound, Bound) else ():
            is_namesake = spelling(name) == spelling(x.name) and name in symbols and symbols[name].kind == "let"
            if is_namesake and (moves_both or wording.binds(bound, x)):
                message = f"a bound holds the `let` variable `{written(name)}`, which would stay fixed"
                help = (
                    "write a bound on the error in N, and one on the size in ε; rename the variable if it is a constant"
                )
                return Objection("tied-variable", message, help)
    return None


def _stays_fixed(goals: Goals, premises: Sequence[Premise]) -> Objection | None:
    """An imported bound that has variables of its own, none of which was given the one that a claim moves."""
    node, symbols = goals.supply.node, goals.supply.book.hypotheses.symbols
    if node.kind != "claim" or not (moving := goals.supply.moving):
        return None
    for premise in (premise for premise in premises if isinstance(premise.statement, Bound)):
        names = symbol_names(terms_of((premise.statement, *fields_of(node).values()))) & symbols.keys()
        foreign = sorted(n for n in names if home(n) != home(moving.name) and symbols[n].kind == "let")
        if foreign and moving.name not in names:
            own = spelling(moving.name)
            message = f"a bound is in `{written(foreign[0])}`, which stays fixed as {own} moves"
            help = f"say which variable moves, as in `with {spelling(foreign[0])} = {own}`, here and in the setting"
            return Objection("tied-variable", message, help)
    return None


def hidden_variable(goals: Goals, premises: Sequence[Premise]) -> Objection | None:
    """Why a line of a lemma may fail: a premise is about an outer variable whose name the lemma has taken."""
    for outer in (term for term in _terms(goals, premises) if term in goals.supply.node.scope.block.hidden):
        name = written(outer.name)
        message = f"this lemma has a `{name}` of its own, but a premise is about the outer one"
        return Objection("missing-premise", message, f"to restrict the outer `{name}`, write `assume` instead of `let`")
    return None


def built_in_target(node: Node) -> Iterator[Objection]:
    """`target function abs(x)` is a name, about which nothing is known."""
    target = fields_of(node).get("target")
    for name in target.names if target and target.kind == "function" else ():
        if name in FUNCTIONS or is_built_in(name):
            help = f"for the built-in function, write `function x -> {name}(x)`"
            yield Objection("ambiguous", f"the target `{name}` is only a name here", help)


def require_values_reach(use: Use, beneath: Iterable[Node]) -> None:
    """`with` reaches only the variables in sight. `beneath` is what the premise rests on."""
    nodes = [use.node, *beneath, *(use.node.scope.hypotheses() if use.values else ())]
    for x, new in use.values.items():
        if new.op != "variable" or spelling(new.name) != spelling(x.name):
            for what in (what for each in nodes for what in _left_behind(each, x, use.values)):
                raise Malformed(f"{what} would not follow the value given to {spelling(x.name)}")


def _left_behind(node: Node, x: Term, values: Mapping[Term, Term]) -> Iterator[str]:
    """What a reader takes to go with a variable d: a setting's own d, a target `f_d`, and a constant `C_d`."""
    own, setting, stated = spelling(x.name), tuple(fields_of(node).values()), (node.formula, node.stages)
    names = [term.name for term in terms_of(stated) if not mentions(term, *values) and symbol_names([values[x]])]
    if mentions((stated, setting), x):
        names += [name for name, arguments in names_in(fields_of(node)) if not mentions(arguments, x)]
    has_namesake = any(spelling(term.name) == own and not is_input(term.name) for term in terms_of(setting))
    if has_namesake and mentions(stated, x) and not mentions(setting, x):
        yield f"its setting has another {own}, which"
    yield from (f"`{written(name)}`" for name in names if own in named_after(name, (), node.scope.block))


def _statements(goals: Goals, premises: Sequence[Premise]) -> list[ResolvedSentence]:
    """A plain relation in a claim is offered the claim's bounds, but is not about them."""
    own = statement_of(goals.supply.node)
    return [own, *(p.statement for p in premises if about_curves(own) or not about_curves(p.statement))]


def _terms(goals: Goals, premises: Sequence[Premise]) -> list[Term]:
    """A domain's letters need no `let`, and count only where its volume does. A name such as `B_d` always counts."""
    node, fields = goals.supply.node, fields_of(goals.supply.node)
    has_volume = "norm" in fields and "L" in fields["norm"].kind and not fields["norm"].names
    stated = [value for key, value in fields.items() if key != "domain" or has_volume]
    stated *= about_curves(statement_of(node))
    settings = (each.values() for each in (fields, *(premise.fields for premise in premises)))
    subscripted = (term for term in terms_of(tuple(chain(*settings))) if "_" in term.name and not is_input(term.name))
    own = (term for part in (*_statements(goals, premises), *stated) for term in terms_of(part) if term.name)
    return [*own, *subscripted] if about_curves(statement_of(node)) else list(own)
