"""Turn an entry of the ledger into a premise of one line: give its variables values, and meet its hypotheses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from prover.kernel import formulas as fm
from prover.kernel import terms
from prover.kernel.errors import Rejected
from prover.kernel.formulas import LIMITS, Formula
from prover.kernel.functions import substitute
from prover.kernel.ledger import Entry, Instance, calls_in, conjuncts
from prover.kernel.polys import Atom, Poly, by_key
from prover.kernel.rules import Step
from prover.kernel.terms import Term, number
from prover.kernel.values import as_variable, value
from prover.meaning import curves, propositions
from prover.meaning.classes import FIELDS, SIDES, Fields, NetworkClass, fields_of, stated
from prover.meaning.curves import Curve
from prover.meaning.model import ACCURACY, Node, is_let
from prover.meaning.statements import EPSILON, N, ResolvedSentence, mentions
from prover.networks.orders import Mismatch
from prover.search.core import steps
from prover.search.curves import drafts
from prover.search.curves.drafts import instantiate
from prover.search.curves.goals import Goal
from prover.search.premises import transport
from prover.search.premises.goals import Goals, Premise, rename
from prover.search.premises.transport import Carrier
from prover.syntax.formulas import Bound, Comparison, Relation, Side, map_terms
from prover.syntax.names import spelling
from prover.verdicts.book import Key
from prover.verdicts.evidence import Witness


@dataclass
class Unmet(Exception):
    """A hypothesis of a premise, or a condition of an order, that was not shown."""

    need: Formula
    field: str = ""


def values_of(values: Mapping[Term, Term]) -> dict[Atom, Poly]:
    return {as_variable(x): value(new) for x, new in values.items()}


def meet(goals: Goals, f: Formula, premises: Sequence[Premise]) -> Step | None:
    """A proof of a hypothesis of a premise, on the line's range."""
    if found := goals.known(f, premises):
        return found
    if propositions.proposition(f, propositions.FREE_OF):
        with suppress(Rejected):
            return goals.supply.rule("free of", f)
    if propositions.proposition(f):
        inner = goals.inclusion(f.body if f.op in LIMITS else f, premises)
        with suppress(Unmet):
            return (
                None
                if inner.rule == "need"
                else finished(goals, drafts.close_limit(f, inner) if f.op in LIMITS else inner, premises)
            )
        return None
    if wanted := curves.curves_in(f):
        premises = [each for premise in premises for each in _towards(goals, premise, wanted, premises)]
    proof = goals.settle(goals.frame(f, [p for p in premises if wanted or not p.on_curves]), "prove")
    return proof if isinstance(proof, Step) else None


def _towards(goals: Goals, premise: Premise, wanted: list[Curve], others: Sequence[Premise]) -> Iterator[Premise]:
    yield premise
    for curve in wanted:
        if isinstance(bound := premise.statement, Bound) and curve not in curves.curves_in(
            *(fact.conclusion for fact in premise.facts)
        ):
            with suppress(Mismatch, Unmet):
                yield carried(goals, premise, bound, lambda _, curve=curve: curve, others)  # type: ignore[misc]


def finished(goals: Goals, draft: Step, premises: Sequence[Premise], names: Mapping[Atom, Atom] | None = None) -> Step:
    """Meet every need. One in the limit of another file's variable is proved in this line's, where the sorts allow."""
    forth = {old: new for old, new in (names or {}).items() if old.integer >= new.integer}
    proofs = {}
    for f in drafts.needs(draft):
        if not (proof := meet(goals, here := rename(f, forth), premises)):
            raise Unmet(rename(f, dict(names or {})))
        proofs[f] = proof if here is f else transport.renamed(proof, {new: old for old, new in forth.items()})
    return drafts.fill(draft, proofs.get)


def applied(rule: Step, statement: Formula) -> Step:
    """Take off the hypotheses in front of a statement, as needs."""
    return drafts.apply(rule) if rule.conclusion.op == "implies" and rule.conclusion is not statement else rule


def in_the_limit(goals: Goals, rule: Step, statement: Formula) -> list[Step]:
    """Drafts of the parts of a statement, from a rule that has it for every value of the moving variable."""
    sequent, x = goals.supply.sequent, goals.supply.moving
    assert sequent.line.limit and x
    if (limit := sequent.line.limit.around(statement)).body is not statement:  # a limit at a point is shifted to 0
        return [rule]
    there = applied(instantiate(rule, x.poly), statement)
    return [transport.eventually(fm.quantified(limit.op, x, part.conclusion), part, []) for part in steps.parts(there)]


class Recall:
    """One use of an entry. Raises `Rejected` if the ledger has no such instance."""

    def __init__(self, goals: Goals, key: Key, entry: Entry, values: Mapping[Term, Term]) -> None:
        self._goals, self._key, self._entry, self._terms = goals, key, entry, values
        self._sequent, self._is_variable = goals.supply.sequent, goals.supply.in_force.is_variable
        self._values = self._own_size_and_accuracy() | values_of(values)
        self._values |= self._spare_values()
        self.said = self._sequent.read(entry.line.statement, self._values)

    def _own_size_and_accuracy(self) -> dict[Atom, Poly]:
        """Where the line ranges over N or ε, so does what it is told of a `let` variable of that name."""
        free, block = fm.both(*self._goals.range, self._goals.claim).free, self._goals.supply.node.scope.block
        declared = ((block.meaning(spelling(own.name)), own) for own in (N, EPSILON) if own in free)
        pairs = ((as_variable(symbol.term), own) for symbol, own in declared if is_let(symbol))
        statement = self._entry.line.statement
        return {x: own.poly for x, own in pairs if x in statement.free and not curves.occur_in(statement)}

    def _spare_values(self) -> dict[Atom, Poly]:
        """Any values will do for the variables that only the entry's hypotheses mention, if this line lacks them."""
        line, in_force = self._entry.line, self._goals.supply.in_force
        carried = [fm.instance(h, self._values) for h in line.hypotheses.beyond(in_force)]
        taken = set(fm.both(line.statement, *line.needs).free) | ({line.limit.variable} if line.limit else set())
        taken |= {x for new in self._values.values() for x in new.free} | {
            x
            for x in fm.both(*carried).free
            if not self._is_variable(x) or in_force.own_value(x) is x or any(in_force.mentioning(x))
        }
        while touched := [h for h in carried if not taken.isdisjoint(h.free)]:
            carried = [h for h in carried if h not in touched]
            taken |= fm.both(*touched).free
        spare = tuple(h for h in carried if h.free and not calls_in(h))
        found = self._goals.oracle(Goal((), fm.FALSE, whole=spare), "model") if spare else None
        return dict(found.model.values) if isinstance(found, Witness) else {}

    def instance(self, general: Sequence[Atom] = ()) -> Instance:
        """A variable that is to be general keeps its own name."""
        values = tuple((x, new) for x, new in self._values.items() if x not in general and new != x.poly)
        plain = Instance(self._key, values, (tuple(general),) if general else ())
        moves = (x := self._goals.supply.moving) and x in self._sequent.instance(plain)[0].free
        return plain._replace(general=((x,), *plain.general)) if x and moves else plain

    def arguments(self, names: Callable[[str], bool]) -> list[Atom]:
        """The variables that it has as arguments of these functions, or as the index of a family of networks."""
        statement, node = self._entry.line.statement, self._key.node
        found = {x for a in calls_in(statement) if names(a.name) for x in a.free & statement.free}
        if isinstance(node.formula, Bound) and node.formula.at_error:
            in_setting = {x for curve in curves.curves_in(statement) for p in curve.parameters for x in p.free}
            found |= value(node.formula.at_error).free - in_setting - {self._goals.supply.moving}
        is_given = {x for x, new in self._values.items() if not new.atom or spelling(new.atom.name) != spelling(x.name)}
        return sorted(filter(self._is_variable, found - is_given), key=by_key)

    def facts(self, premises: Sequence[Premise], general: Sequence[Atom] = ()) -> tuple[Step, ...]:
        """Raises `Unmet`."""
        instance = self.instance(general)
        rule = self._goals.supply.instance(instance)
        statement = rule.conclusion
        if general:
            for _ in range(len(instance.general) - 1):  # what is left once the limit's variable is taken off
                statement = (statement.parts[1] if statement.op == "implies" else statement).body
            statement = statement.parts[1] if statement.op == "implies" else statement
        else:
            statement = self.said
        rule = applied(rule, statement)
        moves = len(instance.general) > bool(general)
        found = in_the_limit(self._goals, rule, statement) if moves else [rule]
        names = {
            x: new.atom
            for x, new in self._values.items()
            if new.atom and new.atom is not x and self._is_variable(new.atom)
        }
        proofs = (transport.renamed(finished(self._goals, draft, premises, names), names) for draft in found)
        return tuple(
            plainest(self._goals, part) for proof in proofs for part in steps.parts(self._in_range(proof, premises))
        )

    def _in_range(self, fact: Step, premises: Sequence[Premise]) -> Step:
        """The search for curves looks for a hidden constant, or a limit, only at the top of a fact."""
        if (f := fact.conclusion).op == "implies" and curves.occur_in(f.parts[1]):
            with suppress(Unmet):
                return finished(self._goals, drafts.apply(fact), premises)
        return fact

    def premise(self, statement: ResolvedSentence, fields: Fields, facts: tuple[Step, ...]) -> Premise:
        change = partial(map_terms, change=partial(terms.replace, mapping=self._terms))
        at_values = {key: change(each) for key, each in fields.items()}
        return Premise(change(statement), facts, at_values, self._key.node, self.instance(), conjuncts(self.said))


def plainest(goals: Goals, fact: Step) -> Step:
    """The search does better with a bound U on the size than with max(1, U)."""
    if not curves.occur_in(fact.conclusion) or (draft := transport.without_maximum(fact)).conclusion is fact.conclusion:
        return fact
    proofs = {f: goals.settle(goals.frame(f, ()), "probe") for f in drafts.needs(draft)}
    found = {f: proof for f, proof in proofs.items() if isinstance(proof, Step)}
    return drafts.fill(draft, found.get) if len(found) == len(proofs) else fact


def in_force(goals: Goals, node: Node) -> Premise:
    """An assumed bound that is among the line's hypotheses."""
    supply = goals.supply
    own = [h for h in supply.in_force.on_curves() if supply.in_force.source(h) is node]
    facts = tuple(plainest(goals, step) for h in own if (step := supply.hypothesis(h)))
    return Premise(node.formula or Comparison(()), facts, fields_of(node), node)


def carried(
    goals: Goals, premise: Premise, bound: Bound, destination: transport.Destination, others: Sequence[Premise]
) -> Premise:
    """The bound on another curve. Raises `Mismatch`, or `Unmet`."""
    carrier = Carrier(goals.supply, destination, bound.direction == "upper", partial(goals.inclusion, premises=others))
    by_accuracy = EPSILON in destination(EPSILON.poly).at(N.poly).free
    accuracy = value(bound.at_error) if bound.at_error and by_accuracy else EPSILON.poly
    found = []
    for fact in premise.facts:
        draft = carrier.carried(fact, accuracy, small=by_accuracy)
        try:
            found.append(finished(goals, draft, [other for other in others if not other.on_curves]))
        except Unmet as unmet:
            fields = [field for f, field in carrier.orders[-1].conditions.items() if _is_about(unmet.need, f)]
            raise Unmet(unmet.need, next(iter([*fields, *carrier.orders[-1].conditions.values()]), "norm")) from None
    statement = bound
    if carrier.orders[-1].rescales and bound.direction == "upper" and not by_accuracy:
        everywhere = () if mentions((bound.term, bound.range), ACCURACY) else (Relation(ACCURACY, ">", number(0)),)
        statement = replace(bound, at_error=None, range=(*bound.range, *everywhere))
    side: Side = "deep" if destination(accuracy).side == "deep" else "shallow"
    return replace(premise, statement=replace(statement, side=side), facts=tuple(found), carried_by=carrier.orders[-1])


def _is_about(need: Formula, condition: Formula) -> bool:
    return need is condition or any(_is_about(part, condition) for part in need.parts)


def destination_in(goals: Goals, fields: Fields, side: Side, upper: bool) -> transport.Destination:
    sequent = goals.supply.sequent
    error = sequent.read(fm.positive(NetworkClass(fields, side).curve(upper).at(N.poly))).poly
    return lambda accuracy: Curve.of(curves.errors_in(substitute(error, {EPSILON: accuracy}))[0])


def in_setting(goals: Goals, premise: Premise, fields: Fields, others: Sequence[Premise]) -> Iterator[Premise]:
    """What a premise about curves says in a setting. Raises `Mismatch`, `Unmet` or `Malformed` if it says nothing."""
    if not isinstance(bound := premise.statement, Bound):
        for side in SIDES:
            require_same(NetworkClass(premise.fields, side), NetworkClass(fields, side))
        yield premise
        return
    upper, own = bound.direction == "upper", NetworkClass(fields, bound.side)
    if bound.measure == "error":
        replace(goals.meaning, setting=tuple(sorted(fields.items()))).error_curve(bound.side, upper)
    if NetworkClass(premise.fields, bound.side).curve(upper) == own.curve(upper) and not (
        premise.node and premise.node.stages
    ):
        yield premise
        return
    other: Side = "shallow" if bound.side == "deep" else "deep"
    crossed = None
    if (bound.side == "deep") == upper:  # the other way, the nesting of the two sides does it
        with suppress(Mismatch, Unmet):
            crossed = carried(goals, premise, bound, destination_in(goals, fields, other, upper), others)
    try:
        yield carried(goals, premise, bound, destination_in(goals, fields, bound.side, upper), others)
    except (Mismatch, Unmet):
        if not crossed:
            raise
    yield from filter(None, [crossed])


def require_same(source: NetworkClass, destination: NetworkClass) -> None:
    """A relation between errors or sizes carries nowhere."""
    for field, old, new in zip(FIELDS, source.values, destination.values, strict=True):
        if (old and stated(old)) != (new and stated(new)):
            raise Mismatch(field)
