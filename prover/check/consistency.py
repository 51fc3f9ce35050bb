"""Contradictions among hypotheses and premises. Anything follows from one, so it is reported and never used."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from prover.check.answers import Objected, Objection
from prover.explain import wording
from prover.explain.figures import probability
from prover.kernel import formulas as fm
from prover.kernel.formulas import FALSE, Formula
from prover.kernel.functions import substitute
from prover.kernel.ledger import Entry, calls_in, conjuncts
from prover.kernel.polys import Poly, by_key, lift
from prover.kernel.terms import number
from prover.meaning import curves, propositions
from prover.meaning.hypotheses import InForce, symbols_in
from prover.meaning.lines import facts_about
from prover.meaning.model import ACCURACY, OWN_LIMITS, SIZE, Node
from prover.meaning.scopes import Block
from prover.meaning.statements import mentions
from prover.search.curves.goals import Goal
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.oracle import Confirmed, Oracle
from prover.syntax.formulas import Bound, Comparison, Eventually, Relation, Tends
from prover.syntax.names import written
from prover.verdicts.book import Book
from prover.verdicts.evidence import Evidence, Witness

MANY_LINKED, NEAREST = 24, 8  # hypotheses
SAMPLES = (-1, 0, 1)  # arguments at which `0 < δ(ε) < ε` and its like are tried


def _is_arithmetic(f: Formula) -> bool:
    return not curves.occur_in(f) and not propositions.proposition(f)


def rests_on_nothing(premise: Premise, book: Book) -> bool:
    entry = book.entry(premise.instance.key) if premise.instance else None
    return entry is not None and not (entry.rests_on or entry.trusts or entry.assumptions)


def _inconsistent(culprits: Iterable[str]) -> Objected:
    if not (names := list(dict.fromkeys(culprits))):
        help = "correct it; what is said of a function holds at every argument, unless a `let` above gives that a range"
        return Objected(Objection("inconsistent", "what is declared of its constants cannot hold", help))
    verb = "contradict each other" if len(names) > 1 else "cannot hold"
    help = "anything follows from a contradiction, so it is never used: correct or remove what is wrong"
    return Objected(Objection("inconsistent", f"{wording.listed(names)} {verb}", help))


def _sources(used: Iterable[Formula], in_force: InForce, file: str) -> list[str]:
    nodes = sorted(set(filter(None, map(in_force.source, used))), key=lambda node: (node.file, node.span))
    return [wording.named(node, file) for node in nodes]


def contradiction(oracle: Oracle, formulas: Sequence[Formula]) -> frozenset[Formula] | None:
    """Some of the formulas that the kernel finds contradictory. A model is usually quicker to find."""
    if not formulas or isinstance(oracle(Goal((), FALSE, whole=tuple(formulas)), "model"), Witness):
        return None
    if isinstance(found := oracle(Goal(tuple(formulas), FALSE), "contradict"), Confirmed):
        return found.used
    for point in SAMPLES if any(f.op == "forall" for f in formulas) else ():
        sources = {_at(f, lift(point)): f for f in formulas}
        if isinstance(found := oracle(Goal(tuple(sources), FALSE), "contradict"), Confirmed):
            return frozenset(sources.get(f, f) for f in found.used)
    return None


def _at(f: Formula, point: Poly) -> Formula:
    return _at(fm.instance(f.body, {f.bound: point}), point) if f.op == "forall" else f


def _only_extend(new: Sequence[Formula], in_force: InForce, oracle: Oracle, withheld: Container[Formula]) -> bool:
    """Whether a few formulas just add variables to a large group of hypotheses, at values that can always be chosen."""
    if not 0 < len(new) <= NEAREST:
        return False
    variables = (x for x in sorted(fm.both(*new).free, key=by_key) if in_force.is_variable(x) or in_force.is_ranged(x))
    free = [x for x in variables if all(h in new for h in in_force.mentioning(x))]
    if not all(h.free.intersection(free) and not calls_in(h) for h in new):
        return False
    if len(near := in_force.linked(new, MANY_LINKED)) < MANY_LINKED:
        return False
    from prover.search.witnesses.choices import restricted

    known = [h for h in near if h not in new and h not in withheld and _is_arithmetic(h)]
    return contradiction(oracle, [h for h in new if h.free <= set(free)]) is None and not restricted(known, new, free)


class Background:
    """Looks at each group of linked hypotheses once, when the first line under it comes by."""

    def __init__(self, book: Book, oracle: Oracle, withheld: Container[Formula]) -> None:
        self._hypotheses, self._oracle, self._withheld = book.hypotheses, oracle, withheld
        self._seen: dict[Block, int] = defaultdict(int)
        self._contradictory: dict[Block, list[frozenset[Formula]]] = defaultdict(list)

    def require_consistent(self, node: Node) -> None:
        for level in node.scope.outwards():
            in_force = InForce(self._hypotheses, level, node.module)
            lines = self._hypotheses.index(level).lines[self._seen[level.block] : level.hypothesis_count]
            self._seen[level.block] += len(lines)
            waiting = {h: None for line in lines for h in line if self._counts(h)}
            if _only_extend(list(waiting), in_force, self._oracle, self._withheld):
                waiting.clear()
            while waiting:
                first = waiting.popitem()[0]
                group = list(filter(self._counts, dict.fromkeys([*in_force.linked([first]), first])))
                for h in group:
                    waiting.pop(h, None)
                facts = [f for f in facts_about(group, self._hypotheses) if f not in self._withheld]
                if (used := contradiction(self._oracle, [*facts, *group])) is not None:
                    self._contradictory[level.block].append(used.difference(facts))
            for used in self._contradictory[level.block]:
                if all(h in in_force for h in used):
                    raise _inconsistent(_sources(used, in_force, node.file))

    def _counts(self, h: Formula) -> bool:
        return _is_arithmetic(h) and h not in self._withheld


class Inspector:
    """Of one line's range and premises."""

    def __init__(self, goals: Goals) -> None:
        self._goals, self._supply, self._file = goals, goals.supply, goals.supply.node.file

    def require_consistent(self, premises: Sequence[Premise]) -> None:
        self._require_consistent_arithmetic(premises)
        bounds = [premise for premise in premises if premise.on_curves]
        if bounds and not (len(bounds) == 1 and bounds[0].node and bounds[0].node.kind == "show"):
            self._require_sizes(bounds)
            if isinstance(
                found := self._goals.oracle(self._goals.frame(FALSE, premises, ()).goal, "contradict"), Confirmed
            ):
                raise self._blame(found.used, premises)

    def _require_consistent_arithmetic(self, premises: Sequence[Premise]) -> None:
        supply, claim = self._supply, self._goals.claim
        own = list(filter(_is_arithmetic, conjuncts(*self._goals.range, *(f for each in premises for f in each.said))))
        if len(supply.in_force.linked([*own, claim], MANY_LINKED)) == MANY_LINKED:
            # `Background` has looked at this large group, and what rests on nothing adds nothing to it.
            said = (f for each in premises if not rests_on_nothing(each, supply.book) for f in each.said)
            added = list(filter(_is_arithmetic, conjuncts(*self._goals.range, *said)))
            if not supply.in_force.linked(added, 1) and not facts_about(added, supply.book.hypotheses):
                if contradiction(self._goals.oracle, added) is None:
                    return
            elif _only_extend(added, supply.in_force, self._goals.oracle, supply.withheld):
                return
        linked = list(filter(_is_arithmetic, supply.linked([*own, claim])))
        facts = [f for f in facts_about([*own, *linked, claim], supply.book.hypotheses) if f not in supply.withheld]
        together = list(dict.fromkeys([*facts, *linked, *own]))
        if (own or facts) and (used := contradiction(self._goals.oracle, together)) is not None:
            raise self._blame(used, premises)

    def _blame(self, used: frozenset[Formula], premises: Sequence[Premise]) -> Objected:
        hypotheses = (self._supply.hypotheses.get(f, f) for f in used)
        culprits = _sources(hypotheses, self._supply.in_force, self._file)
        for premise in premises:
            is_used = not used.isdisjoint([*premise.said, *(fact.conclusion for fact in premise.facts)])
            culprits += [wording.premise_name(premise, self._file)] * is_used
        culprits += ["the depths of the setting"] * any(
            len(curves.curves_in(f)) > 1 and f in self._laws(premises) for f in used
        )
        return _inconsistent([*culprits, *["the range of this line"] * (not used.isdisjoint(self._goals.range))])

    def _laws(self, premises: Sequence[Premise]) -> tuple[Formula, ...]:
        return self._goals.frame(FALSE, premises, ()).goal.laws

    def _require_sizes(self, premises: Sequence[Premise]) -> None:
        """A bound U on the size means max(1, U). One that is below 1 just where it matters is a slip."""
        for premise in (premise for premise in premises if premise.node and premise.node.kind != "show"):
            if (
                isinstance(bound := premise.statement, Bound)
                and (slip := _below_one(bound))
                and self._goals.confirms(slip)
            ):
                name = wording.premise_name(premise, self._file)
                where = " for small ε" if mentions(bound.term, ACCURACY) else ""
                message = f"{name} cannot hold: a size is at least 1, and this bound is below 1{where}"
                raise Objected(Objection("inconsistent", message, "correct the bound: a size grows as ε falls"))

    def require_a_lasting_range(self) -> None:
        """`for 2 ε > 1, ε < 1/d as d -> oo` says nothing, since no ε is left."""
        bound = self._supply.node.formula
        if not (isinstance(bound, Bound) and bound.limit and mentions(bound.range, SIZE, ACCURACY)):
            return
        empty = self._goals.meaning.formula(Comparison((Relation(number(0), ">", number(1)),), bound.range))
        if bound.limit.variable.name in symbols_in(empty):
            goal = self._goals.frame(self._supply.sequent.eventually(empty), ()).goal
            if isinstance(self._goals.oracle(goal, "confirm"), Confirmed):
                raise Objected(Objection("inconsistent", "its range becomes empty in the limit", "widen the range"))

    def require_not_vacuous(self, premises: Sequence[Premise]) -> None:
        """With no model, the premises may contradict each other. Then the opposite of the line follows too."""
        claim = self._goals.claim
        if _is_arithmetic(claim):
            goal = self._goals.frame(fm.negation(claim), [each for each in premises if not each.on_curves]).goal
            if isinstance(found := self._goals.oracle(goal, "confirm"), Confirmed):
                raise self._blame(found.used, premises)

    def require_a_chance(self, evidence: Evidence) -> None:
        """The union bound may leave nothing: always, on the line's range, or in its limit."""
        recalled = [self._supply.sequent.instance(each) for each in evidence.instances]
        rests_on = dict.fromkeys(r for _, entry in recalled for r in entry.rests_on)
        if (chance := probability(rests_on)) is None:
            return
        self._require_one_point(recalled, evidence.given)
        nothing = self._supply.sequent.eventually(fm.nonnegative(-chance))
        if isinstance(self._goals.oracle(self._goals.frame(nothing, ()).goal, "confirm"), Confirmed):
            message = "its premises may never hold together: by the union bound, their probability may be 0"
            raise Objected(Objection("missing-premise", message, "use them where each is more likely to hold"))

    def _require_one_point(self, recalled: Sequence[tuple[Formula, Entry]], given: Sequence[Formula]) -> None:
        """A limit takes a premise at every value of its variable, and counts its probability at one."""
        moving = self._supply.moving
        elsewhere = calls_in(fm.both(self._goals.claim, *given, *(f for f, _ in recalled)))
        for f, entry in recalled:
            events = (value for r in entry.rests_on for x, value in r.values if x in r.premise.event)
            renamed = {entry.line.limit.variable: moving.poly} if entry.line.limit and moving else {}
            own = {a.name for a in calls_in(f)} & self._supply.book.hypotheses.symbols.keys()
            points = Counter(name for name, _ in {(a.name, substitute(a.poly, renamed)) for a in elsewhere})
            others = (name for name in sorted(own) if points[name] > 1)
            if any(moving in value.free for value in events) and (other := next(others, None)):
                message = f"`{written(other)}` is taken at several points, and each would cost a probability"
                raise Objected(Objection("missing-premise", message, "show it at each point, outside the limit"))


def _below_one(bound: Bound) -> Comparison | Eventually | Tends | None:
    if (
        (bound.measure, bound.direction) != ("size", "upper")
        or mentions(bound, SIZE)
        or (bound.at_error and mentions(bound, ACCURACY))
    ):
        return None
    limit = OWN_LIMITS[ACCURACY] if mentions(bound.term, ACCURACY) else None
    if bound.hidden:
        return Tends(bound.term, number(0), limit) if limit else None
    below = (Relation(bound.term, "<", number(1)),)
    return Eventually(below, limit) if limit else Comparison(below)
