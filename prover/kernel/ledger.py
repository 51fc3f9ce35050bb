"""The ledger: what has been assumed, cited and proved. It adds a theorem only when the kernel has replayed its proof.

An entry says: for all values of the `let` variables, if every hypothesis in force holds, so does the statement. A later
proof may assume any instance of that. Hypotheses that both lines share, and that the instance leaves alone, are not
written out again.

A curve is also a function of the `let` variables. Those arguments are left out until a proof moves one: it then
*exposes* the variable as a last argument of every curve. Since they are out of sight, the ledger sees to it that all
the premises beneath a proof are taken at one value of each.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import NamedTuple, Protocol

from prover.kernel import formulas as fm
from prover.kernel.errors import Rejected
from prover.kernel.formulas import LIMITS, Formula, both
from prover.kernel.functions import call, evidently_integer, substitute, variable
from prover.kernel.polys import Atom, Poly
from prover.kernel.replay import verify
from prover.kernel.rules import Step

IMPLICIT = "#varies"  # ends the name of a function that also takes the `let` variables
EVERY = call("#every")  # the value of a variable that a premise was used for all values of
Values = tuple[tuple[Atom, Poly], ...]


class Hypotheses(Protocol):
    """Those in force at a line."""

    def __contains__(self, hypothesis: Formula) -> bool: ...
    def mentioning(self, x: Atom) -> Iterable[Formula]: ...
    def on_curves(self) -> Iterable[Formula]: ...
    def beyond(self, other: "Hypotheses") -> Iterable[Formula]: ...
    def is_variable(self, x: Atom) -> bool:
        """Whether a `let` declares it, so that an instance may give it a value."""

    def is_ranged(self, x: Atom) -> bool:
        """Whether it is one that only a line's own "for all" binds, so that no hypothesis or premise has it free."""

    def own_value(self, x: Atom) -> Atom | None:
        """The line's own variable that a premise's x has to stand for, if there is one."""

    def is_assumption(self, hypothesis: Formula) -> bool:
        """Whether a result keeps track of having used it. Every lasting one is such."""

    def is_lasting(self, hypothesis: Formula) -> bool:
        """Whether it is about the problem, and so is assumed throughout a limit. Any other has to be shown to last."""


class Limit(NamedTuple):
    variable: Atom
    around: Callable[[Formula], Formula]  # that a formula holds in this limit
    end: Hashable = None  # where the variable goes

    def eventually(self, f: Formula) -> Formula:
        return self.around(f) if self.variable in f.free else f


@dataclass(frozen=True, eq=False)
class Line:
    """A closed formula. In a limit, each hypothesis on the moving variable is read as holding eventually."""

    hypotheses: Hypotheses
    statement: Formula
    needs: tuple[Formula, ...] = ()
    limit: Limit | None = None
    constant: Atom | None = None  # a proof must name a value for each `exists` of this variable,
    admits: Callable[[Poly], bool] = bool  # and one that passes this test


@dataclass(frozen=True, eq=False)
class Premise:
    """How far something that is taken on trust may be instantiated."""

    single: Mapping[Atom, Hashable] = field(default_factory=dict)  # variables with the same key have one value
    renamed_only: frozenset[Atom] = frozenset()  # these of them can only stand for another variable
    pointwise: frozenset[Atom] = frozenset()  # it holds at the values that are named, never for all at once
    chance: Poly | None = None  # with this probability, for each value of `event`
    event: frozenset[Atom] = frozenset()
    family: Mapping[Atom, Hashable] = field(default_factory=dict)  # free, unless another premise has the key as single


class Reliance(NamedTuple):
    """A premise beneath a result, with what its variables stand for there."""

    key: Hashable
    premise: Premise
    values: Values


class Entry(NamedTuple):
    line: Line
    rests_on: tuple[Reliance, ...]
    trusts: tuple[str, ...] = ()
    assumptions: tuple[Formula, ...] = ()  # those of its hypotheses that it must be said to rest on
    is_theorem: bool = False


class Instance(NamedTuple):
    """An entry at some values, and then for all values of each group of `general` variables."""

    key: Hashable
    values: Values = ()
    general: tuple[tuple[Atom, ...], ...] = ()


class Rule(NamedTuple):
    """A formula that is taken to be true, by the named rules. One that is `local` is so only of these variables."""

    formula: Formula
    trusts: tuple[str, ...] = ()
    local: bool = False


class Grounds(NamedTuple):
    """What a proof may assume."""

    given: tuple[Formula, ...] = ()
    instances: tuple[Instance, ...] = ()
    rules: tuple[Rule, ...] = ()


@lru_cache(maxsize=1 << 14)
def calls_in(part: Formula | Poly) -> tuple[Atom, ...]:
    """Every application of a named function."""
    inner = (part.poly, *part.parts) if isinstance(part, Formula) else (arg for a in part.atoms for arg in a.args)
    own = [a for a in part.atoms if a.op == "call"] if isinstance(part, Poly) else []
    return tuple(dict.fromkeys([*own, *(found for each in inner for found in calls_in(each))]))


@lru_cache(maxsize=1 << 12)
def exposing(f: Formula, variables: tuple[Atom, ...]) -> Formula:
    """The variables as further arguments of each curve. A limit in one of them captures it, as it should."""
    functions = {}
    for a in (a for a in calls_in(f) if variables and a.name.endswith(IMPLICIT)):
        own = tuple(variable(f"#{place}") for place in range(len(a.args)))
        functions[a.name] = own, call(a.name, *(x.poly for x in (*own, *variables)))
    return fm.instance(f, {}, functions)


def moving_in(f: Formula) -> set[Atom]:
    """The variables of its limits that have a curve inside."""
    if not any(a.name.endswith(IMPLICIT) for a in calls_in(f)):
        return set()
    return set().union(*map(moving_in, f.parts), [f.bound] if f.op in LIMITS else [])


def conjuncts(*formulas: Formula) -> tuple[Formula, ...]:
    return tuple(dict.fromkeys(leaf for f in formulas for leaf in (conjuncts(*f.parts) if f.op == "and" else [f])))


def given(guards: Sequence[Formula], claim: Formula) -> Formula:
    return fm.implies(both(*parts), claim) if (parts := conjuncts(*guards)) else claim


def for_all(variables: Sequence[Atom], body: Formula) -> Formula:
    return reduce(lambda inner, x: fm.forall(x, inner), reversed(variables), body)


class Sequent:
    """A line that is being proved, with some variables exposed: what it may assume, and what it must reach."""

    def __init__(self, entries: Mapping[Hashable, Entry], line: Line, exposed: tuple[Atom, ...]) -> None:
        self._entries, self.line, self.exposed = entries, line, exposed
        self._moving = [line.limit.variable] if line.limit else []
        if not set(self._moving) <= set(exposed) or not all(map(line.hypotheses.is_variable, exposed)):
            raise Rejected("the variable of the limit must be exposed, and only `let` variables can be")

    def eventually(self, f: Formula) -> Formula:
        return self.line.limit.eventually(f) if self.line.limit else f

    def read(self, f: Formula, values: Mapping[Atom, Poly] | None = None) -> Formula:
        """A formula of an entry, in this line's variables. The variable of a limit keeps its name there."""
        moving = {x: (values or {}).get(x, x.poly).atom for x in moving_in(f) if self.line.hypotheses.is_variable(x)}
        names = {new: x for x, new in moving.items()}
        arguments = tuple(names.get(x, x) for x in self.exposed)
        if not moving.keys() <= set(arguments) or len(set(arguments)) < len(arguments):
            raise Rejected("the variable of a limit can only be renamed, to one that is exposed")
        return exposing(fm.instance(f, values or {}), arguments)

    def hypothesis(self, h: Formula) -> Formula:
        if h not in self.line.hypotheses or h in self._tied():
            raise Rejected(f"{h} is not in force")
        return self.eventually(self.read(h))

    def _tied(self) -> list[Formula]:
        in_force = self.line.hypotheses
        return [h for x in self._moving for h in in_force.mentioning(x) if not in_force.is_lasting(h)]

    def ties(self) -> list[Formula]:
        """That the hypotheses on the moving variable hold eventually. This is part of the goal."""
        return [self.eventually(h) for h in self._tied()]

    def opened(self, constants: Iterable[Poly] | None = None) -> tuple[tuple[Formula, ...], Formula]:
        """The statement's leading "for all x in this range" as hypotheses on a free x, and what is left."""
        claim = self.read(self.line.statement)
        if self.line.constant and constants is not None:
            claim = self._with_constants(claim, iter(constants))
        return opened(claim, self.line.hypotheses.is_ranged)

    def _with_constants(self, f: Formula, constants: Iterator[Poly]) -> Formula:
        if f.op == "exists" and f.bound is self.line.constant:
            if (value := next(constants, None)) is None or not self.line.admits(value):
                raise Rejected("the hidden constant may not depend on that")
            return fm.instance(f.body, {f.bound: value})
        if f.op in ("and", "implies"):
            return fm.formula(f.op, f.poly, *(self._with_constants(part, constants) for part in f.parts))
        return f

    def instance(self, instance: Instance) -> tuple[Formula, Entry]:
        """What may be assumed of an entry, and what comes to rest on it then."""
        entry, values = self._entries[instance.key], dict(instance.values)
        general = [x for group in instance.general for x in group]
        if not all(map(self.line.hypotheses.is_variable, (*values, *general))):
            raise Rejected("only a `let` variable can be given a value")
        rests_on = tuple(self._reliance(entry, each, values, general) for each in entry.rests_on)
        carried = self._carried(entry, [*values, *general])
        mentioned = both(entry.line.statement, *carried, *entry.line.needs).free
        guards = [fm.integer(v) for x, v in values.items() if x.integer and x in mentioned and not evidently_integer(v)]
        guards += self._guards(entry.line, carried, values)
        f = self.read(entry.line.statement, values)
        for group in reversed(instance.general):
            f = for_all(group, given([guard for guard in guards if not guard.free.isdisjoint(group)], f))
            guards = [guard for guard in guards if guard.free.isdisjoint(group)]
        shared = tuple(h for h in entry.assumptions if h not in carried and h in self.line.hypotheses)
        return given(guards, f), entry._replace(rests_on=rests_on, assumptions=shared)

    def _carried(self, entry: Entry, changed: Iterable[Atom]) -> list[Formula]:
        """The hypotheses that a use has to meet. A theorem is free of an assumption that nothing beneath it had."""
        made_under, limit = entry.line.hypotheses, entry.line.limit
        changed = [*changed, *self._moving, *([limit.variable] if limit else [])]
        found = [*made_under.beyond(self.line.hypotheses), *(h for x in changed for h in made_under.mentioning(x))]
        beneath = [self._entries[each.key].line.hypotheses for each in entry.rests_on] if entry.is_theorem else []
        return [
            h
            for h in dict.fromkeys([*found, *(made_under.on_curves() if self.exposed else ())])
            if not (entry.is_theorem and made_under.is_lasting(h))
            or h in entry.assumptions
            or any(h in others for others in beneath)
        ]

    def _guards(self, line: Line, hypotheses: Iterable[Formula], values: Mapping[Atom, Poly]) -> list[Formula]:
        def lasts(h: Formula) -> Formula:
            moves = line.limit and line.limit.variable in exposing(h, (line.limit.variable,)).free
            return line.limit.around(h) if line.limit and moves else h

        return [self.read(lasts(h), values) for h in conjuncts(*hypotheses, *line.needs)]

    def _reliance(self, entry: Entry, old: Reliance, values: Mapping[Atom, Poly], general: list[Atom]) -> Reliance:
        new, is_bound = tuple((x, substitute(value, values)) for x, value in old.values), self.line.hypotheses.is_ranged
        pinned = [pair for pair in new if pair[0] not in old.premise.family]
        is_variable, constants = self.line.hypotheses.is_variable, self._entries[old.key].line.statement.free
        for x, value in pinned:
            may_move = () if x in old.premise.pointwise else self._moving
            is_ranged = x in old.premise.pointwise | old.premise.event and any(map(is_bound, value.free))
            if is_ranged or not value.free.intersection(general) <= set(may_move):
                raise Rejected(f"a premise holds of one {x}, and not of all")
            if x in old.premise.event and (calls_in(value) or not all(map(is_variable, value.free - constants))):
                raise Rejected(f"a premise is likely at each fixed {x}, and this value may be random")
        if limit := entry.line.limit:
            moving = values.get(limit.variable, limit.variable.poly).free
            fixed = {y for x, value in old.values if x not in old.premise.family for y in value.free}
            if any(values.get(y, y.poly).free & moving for y in fixed - {limit.variable}):
                raise Rejected(f"it is a limit in {limit.variable}, in which the new variable stays fixed")
            own, renamed = self.line.limit, values.get(limit.variable, limit.variable.poly).atom
            is_same = own and (own.variable, own.end) == (renamed, limit.end)
            if entry.is_theorem and limit.variable in fixed and not is_same:
                raise Rejected(f"it takes a premise to hold all along a limit in {limit.variable}")
        freed = set(general).difference(self.exposed)
        return old._replace(values=tuple((x, EVERY if value.free & freed else value) for x, value in new))

    def whole(self, instance: Instance, fixed: Iterable[Atom]) -> Formula:
        """All that an entry says at this line's problem, as a counterexample has to meet it."""
        entry, is_variable = self._entries[instance.key], self.line.hypotheses.is_variable
        kept = {y for old in entry.rests_on for x, value in old.values if x in old.premise.single for y in value.free}
        kept |= {*fixed, *([entry.line.limit.variable] if entry.line.limit else [])}
        general = sorted(filter(is_variable, entry.line.statement.free - kept), key=lambda x: x.name)
        guards = []
        for x in general:
            for h in (*entry.line.hypotheses.mentioning(x), *(need for need in entry.line.needs if x in need.free)):
                guards.append(h)
                general += sorted(filter(is_variable, h.free.difference(kept, general)), key=lambda x: x.name)
        f = for_all(general, given(guards, entry.line.statement))
        return self.eventually(self.read(f, {x: value for x, value in instance.values if x in kept}))

    def check(self, proof: Step, goal: Formula, guards: Sequence[Formula], grounds: Grounds) -> Entry:
        """Replay a proof of the goal, and read off what it rests on."""
        hypotheses = {self.hypothesis(h): h for h in grounds.given}
        recalled = [self.instance(each) for each in grounds.instances]
        rules = [rule.formula for rule in grounds.rules]
        used = verify(proof, [*guards, *hypotheses, *(f for f, _ in recalled), *rules], goal).difference(guards)
        beneath = [entry for f, entry in recalled if f in used]
        rests_on = tuple(dict.fromkeys(each for entry in beneath for each in entry.rests_on))
        applied = [rule for rule in grounds.rules if rule.formula in used]
        trusts = [*(name for entry in beneath for name in entry.trusts), *(n for rule in applied for n in rule.trusts)]
        own = (h for f, h in hypotheses.items() if f in used and self.line.hypotheses.is_assumption(h))
        assumptions = [*(h for entry in beneath for h in entry.assumptions), *own]
        self._require_one_problem(rests_on, both(*assumptions).free)
        needs = tuple(rule.formula for rule in applied if rule.local)
        line = Line(self.line.hypotheses, self.line.statement, needs, self.line.limit)
        return Entry(line, rests_on, tuple(dict.fromkeys(trusts)), tuple(dict.fromkeys(assumptions)), is_theorem=True)

    def _require_one_problem(self, rests_on: Sequence[Reliance], held: frozenset[Atom]) -> None:
        """`held` are the variables of the assumptions that the proof used, each at the line's own value."""

        def own_value(x: Atom) -> Atom | None:
            return x if x in held else self.line.hypotheses.own_value(x)

        kept = {*held, *self.exposed}
        singles = [(key, own_value(x)) for each in rests_on for x, key in each.premise.single.items()]
        first: dict[Hashable, Poly] = {key: own.poly for key, own in singles if own}
        shared = {str(key).rpartition(".")[2]: key for key, _ in singles}  # a family's key names no file
        for each in rests_on:
            family = each.premise.family.items()
            pinned = {x: shared.get(str(k), k) for x, k in family if str(k) in shared or own_value(x) in kept}
            keys = {**each.premise.single, **pinned}
            for x, value in (pair for pair in each.values if pair[0] in keys):
                own = own_value(x)
                expected = own.poly if own else first.setdefault(keys[x], value)
                renamed = value.atom and self.line.hypotheses.is_variable(value.atom)
                if value != expected or (x in each.premise.renamed_only and not renamed):
                    raise TwoProblems(each.key, x, *dict.fromkeys([expected, value]))


class TwoProblems(Rejected):
    """Its arguments are a premise, one of its variables, and what that was taken for."""


def opened(f: Formula, is_ranged: Callable[[Atom], bool]) -> tuple[tuple[Formula, ...], Formula]:
    guards: list[Formula] = []
    while f.op == "implies" or (f.op == "forall" and is_ranged(f.bound)):
        if f.op == "implies":
            guards += conjuncts(f.parts[0])
        elif any(f.bound in guard.free for guard in guards):
            break
        f = f.parts[-1]
    return tuple(guards), f


class Ledger:
    def __init__(self) -> None:
        self._entries: dict[Hashable, Entry] = {}

    def get(self, key: Hashable) -> Entry | None:
        return self._entries.get(key)

    def sequent(self, line: Line, exposed: tuple[Atom, ...]) -> Sequent:
        return Sequent(self._entries, line, exposed)

    def assume(
        self, key: Hashable, line: Line, premise: Premise, trusts: tuple[str, ...] = (), beneath: Sequence[Entry] = ()
    ) -> None:
        """`beneath` are earlier results in its scope, on whose word it is assumed."""
        tracked = sorted({*premise.single, *premise.pointwise, *premise.event, *premise.family}, key=lambda x: x.name)
        own = Reliance(key, premise, tuple((x, x.poly) for x in tracked))
        rests_on = (own, *(each for entry in beneath for each in entry.rests_on))
        trusts += tuple(name for entry in beneath for name in entry.trusts)
        self._entries[key] = Entry(line, rests_on, trusts, tuple(h for entry in beneath for h in entry.assumptions))

    def prove(self, key: Hashable, sequent: Sequent, proof: Step, grounds: Grounds, constants: Iterable[Poly]) -> Entry:
        guards, claim = sequent.opened(constants)
        self._entries[key] = sequent.check(proof, both(*sequent.ties(), claim), guards, grounds)
        return self._entries[key]
