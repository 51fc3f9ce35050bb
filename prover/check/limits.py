"""In a limit everything else stays fixed, so whatever is said of the moving variable has to hold eventually."""

from collections.abc import Iterator, Sequence

from prover.check.answers import Objected, Objection
from prover.check.narrowing import lost_hypothesis
from prover.explain import wording
from prover.kernel import formulas as fm
from prover.kernel.formulas import LIMITS, SIGNS, Formula
from prover.kernel.ledger import calls_in, conjuncts
from prover.kernel.polys import Atom, by_key
from prover.kernel.rules import Step
from prover.kernel.values import as_variable
from prover.meaning import propositions
from prover.meaning.dependence import cited_relations
from prover.meaning.hypotheses import InForce
from prover.meaning.lines import statement_of
from prover.meaning.model import OWN_LIMITS, is_let
from prover.meaning.statements import ResolvedSentence, Separation, limit_of
from prover.search.curves.goals import Goal
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.oracle import Confirmed
from prover.syntax.names import spelling, written
from prover.verdicts.book import node_of

_STAYS_FIXED = "everything else stays fixed as {0} moves: write what depends on {0} as a formula in it"
_OWN_LETTER = "a bound ranges over N or ε by itself: use a `for` range or a definition, or rename the `let` variable"


def _tied(what: str, x: Atom, help: str = "") -> Objected:
    message = f"{what} mentions {written(x.name)}, and was not shown to hold eventually"
    return Objected(Objection("tied-variable", message, help or _STAYS_FIXED.format(written(x.name))))


def _name(h: Formula, in_force: InForce, file: str) -> str:
    source = in_force.source(h)
    return f"the hypothesis {wording.named(source, file)}" if source else f"the cited relation `{wording.goal_text(h)}`"


def _fails_eventually(goals: Goals, f: Formula, premises: Sequence[Premise], given: Sequence[Formula] = ()) -> bool:
    eventually = goals.supply.sequent.eventually
    frame = goals.frame(eventually(fm.negation(f)), premises, [*goals.range, *map(eventually, given)])
    return isinstance(goals.oracle(frame.goal, "confirm"), Confirmed)


def _claims_at(f: Formula, x: Atom) -> Iterator[Formula]:
    """What it says at x, if its range is reached."""
    if f.op in ("and", "implies"):
        yield from (each for part in f.parts[f.op == "implies" :] for each in _claims_at(part, x))
    elif f.op == "forall" or (f.op in LIMITS and f.bound is x):
        yield from _claims_at(fm.instance(f.body, {f.bound: x.poly}), x)
    else:
        yield f


def _require_room_for_functions(goals: Goals, x: Atom, cited: Sequence[Formula]) -> None:
    """`2^d <= g(d) <= w` ties w to d, since no g can be chosen to meet it."""
    claims = [each for f in cited for each in _claims_at(f, x) if x in each.free]
    signs = [f for f in claims if f.op in SIGNS and calls_in(f) and not propositions.proposition(f)]
    for f in (f for f in signs if any(map(goals.supply.in_force.is_variable, f.free - {x}))):
        if _fails_eventually(goals, f, (), [other for other in signs if other is not f]):
            raise _tied(_name(f, goals.supply.in_force, goals.supply.node.file), x)


def require_lasting_hypotheses(goals: Goals) -> None:
    """Prove the part of the goal that says so, and keep the proofs as facts."""
    supply, node = goals.supply, goals.supply.node
    moving = [x.name for x in ([supply.moving] if supply.moving else [])]
    moving += ["N", "ε"] * (node.kind == "claim")
    doubted = (
        {spelling(name) for block in node.scope.block.outwards() for name in block.doubted}
        if node.scope.lost
        else set()
    )
    if (lost := lost_hypothesis(node)) and not doubted.isdisjoint(map(spelling, moving)):
        raise Objected(lost)
    if not (x := supply.moving):
        return
    proofs = {}
    relations = conjuncts(*cited_relations(node, supply.book.hypotheses))
    on_it = (f for f in relations if x in f.free)
    cited = (f for f in on_it if not calls_in(f) or (propositions.proposition(f) and len(f.free) > 1))
    for h in (
        *(h for h in supply.in_force.mentioning(x) if not supply.in_force.is_lasting(h)),
        *cited,
    ):
        tie = supply.sequent.eventually(h)
        found = None if propositions.proposition(h) else goals.settle(goals.frame(tie, (), ()), "prove")
        if not isinstance(found, Step):
            raise _tied(_name(h, supply.in_force, node.file), x)
        proofs[tie] = found
    supply.ties |= proofs
    _require_room_for_functions(goals, x, relations)


def require_lasting_premises(goals: Goals, premises: Sequence[Premise]) -> None:
    """A premise that cannot hold eventually would prove any limit."""
    supply = goals.supply
    for premise in premises if (x := supply.moving) else ():
        entry = premise.instance and supply.book.entry(premise.instance.key)
        for f in premise.said if entry and entry.rests_on and not premise.on_curves else ():
            suspect = (
                x
                and x in f.free
                and f.op in SIGNS
                and (any(map(supply.in_force.is_variable, f.free - {x})) or not calls_in(f))
            )
            plain = [each for each in premises if not each.on_curves]
            if x and suspect and _fails_eventually(goals, f, plain):
                message = (
                    f"{wording.premise_name(premise, supply.node.file)} cannot go on holding as {written(x.name)} moves"
                )
                raise Objected(Objection("tied-variable", message, _STAYS_FIXED.format(written(x.name))))
    for in_force, x, op in _namesakes(goals, premises):
        cited = (f for f in conjuncts(*cited_relations(supply.node, supply.book.hypotheses)) if not calls_in(f))
        for h in (h for h in (*in_force.mentioning(x), *cited) if x in h.free and not in_force.is_lasting(h)):
            if h.free == {x} and not calls_in(h) and not _goes_to_the_end(statement_of(supply.node)):
                continue  # it is only a range, and ties nothing that a hidden constant could swallow
            fixed = [f for f in in_force.linked([h]) if x not in f.free]
            known = (*(step.conclusion for step in supply.declared([h, *fixed])), *fixed)
            if not isinstance(goals.oracle(Goal(known, fm.quantified(op, x, h)), "confirm"), Confirmed):
                raise _tied(_name(h, in_force, supply.node.file), x, _OWN_LETTER)


def _goes_to_the_end(statement: ResolvedSentence) -> bool:
    return isinstance(statement, Separation) or getattr(statement, "limit", None) in OWN_LIMITS.values()


def _namesakes(goals: Goals, premises: Sequence[Premise]) -> Iterator[tuple[InForce, Atom, str]]:
    """Where a line follows its bounds to their end, the `let` variables named N and ε, each with its limit."""
    node, book = goals.supply.node, goals.supply.book
    statement = statement_of(node)
    is_claim = isinstance(statement, Separation)
    if not _goes_to_the_end(statement) and not getattr(statement, "hidden", None):
        return
    entries = (book.entry(premise.instance.key) for premise in premises if premise.instance and premise.on_curves)
    beneath = [node_of(each.key) for entry in entries if entry for each in entry.rests_on]
    said = [
        f for premise in premises if premise.on_curves for f in (*premise.said, *(s.conclusion for s in premise.facts))
    ]
    linked = sorted(fm.both(*goals.supply.in_force.linked(said)).free, key=by_key)
    for own, limit in OWN_LIMITS.items():
        if not any(wording.binds(premise.statement, own) for premise in premises if premise.on_curves):
            continue
        name, op = spelling(own.name), "at_infinity" if limit.to == "oo" else "at_zero"
        places = dict.fromkeys([node] * is_claim + ([] if limit_of(statement) else beneath))
        declared = [(p, as_variable(s.term)) for p in places if is_let(s := p.scope.block.meaning(name, p.span))]
        declared += [(node, x) for x in linked if spelling(x.name) == name and goals.supply.in_force.is_variable(x)]
        yield from ((book.hypotheses.at(p), x, op) for p, x in declared if op == "at_infinity" or not x.integer)
