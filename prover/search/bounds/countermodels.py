"""Refute a goal about error curves with curves that sit on the bounds, and values for the constants."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, product

from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel.formulas import Formula
from prover.kernel.functions import Functions
from prover.kernel.meaning import as_variable
from prover.kernel.polys import ONE, ZERO, Atom, Poly, lift
from prover.kernel.replay import Model
from prover.kernel.rules import Step
from prover.search import engine, steps
from prover.search.algebra import all_atoms, at
from prover.search.bounds import drafts
from prover.search.bounds.clashes import against
from prover.search.bounds.drafts import Drafts
from prover.search.bounds.inversion import solve
from prover.search.bounds.knowledge import Knowledge
from prover.search.bounds.reduction import prove
from prover.search.bounds.shapes import curve_of
from prover.search.bounds.solver import Finisher, knowledge
from prover.search.engine import Budget
from prover.search.sampling import polys_in
from prover.theory import curves
from prover.theory.curves import Curve
from prover.theory.goals import Evidence, Goal, ruled_out
from prover.theory.meanings import FACTOR

MAX_CURVES, MAX_WAYS, MAX_FAILED_MODELS = 8, 4, 3
STEPS_FOR_VALUES = 400
FACTORS = (2, 1000, 10**30)
_SIZE = fn.variable("N#model")


def find_countermodel(goal: Goal) -> Evidence | None:
    if goal.known_curves:
        return _ruled_out(goal)
    plain = [f for f in goal.hypotheses if not curves.occur_in(f)]
    candidates = (
        Model(model.values, {**model.functions, **_with_values(functions, model)})
        for functions in islice(_curves(goal), MAX_CURVES)
        for model in islice(_values(goal, plain, _defined_by(functions, goal.laws)), 1)
    )
    return next(filter(None, (_confirmed(goal, model) for model in islice(candidates, MAX_FAILED_MODELS))), None)


def _in_goal(goal: Goal) -> list[Curve]:
    """The two curves, with the parameters that they have in this goal."""
    formulas = (*goal.hypotheses, goal.statement)
    errors = (a for f in formulas for p in polys_in(f) for a in all_atoms(p) if a.name in curves.NAMES)
    parameters = next((curve_of(a).parameters for a in errors), ())
    return [Curve(name, parameters) for name in curves.NAMES]


def _bodies(formula: Formula) -> Formula:
    """A premise with its hidden constant at 1, and without the limit of a growing variable."""
    if formula.op == "exists" and formula.bound is not curves.SOME_SIZE:
        return _bodies(fm.instance(formula.body, {formula.bound: ONE}))
    if formula.op in fm.LIMITS:
        inner = _bodies(formula.body)
        return fm.forall(formula.bound, inner) if formula.bound.name.endswith(("#size", "#accuracy")) else inner
    return fm.both(*map(_bodies, formula.parts)) if formula.op == "and" else formula


def _on_bounds(known: Knowledge, curve: Curve, upper: bool) -> Iterator[Poly]:
    """For each bound, a curve that only just meets it."""
    n = _SIZE.poly
    for rate, _, value in known.error_rates(curve, upper):
        if not curves.occur_in(value):
            yield at(value, rate.variable, n) if rate.variable else value
    for rate, accuracy, size in known.size_rates(curve, upper):
        x = rate.variable
        if x and (point := solve(size, x, n + 1 if upper else n)) is not None:
            yield at(accuracy, x, point)
        elif not x or x not in size.free:
            level, steps_left = ZERO if x else accuracy, (fn.floor if upper else fn.ceil)(size) - n
            yield level + fn.maximum(steps_left, ZERO) if upper else (level + 1) * fn.maximum(steps_left, ZERO)


def _curves(goal: Goal) -> Iterator[Functions]:
    facts = (part for f in goal.hypotheses for part in steps.parts(steps.assume(_bodies(f))))
    known, pair = Knowledge(tuple(facts)), _in_goal(goal)
    options = []
    for curve, first in zip(pair, (True, False), strict=True):
        found = {upper: list(_on_bounds(known, curve, upper)) for upper in (first, not first)}
        options.append(
            [reduce(fn.minimum if upper else fn.maximum, bodies) for upper, bodies in found.items() if bodies]
        )
        options[-1] += [] if found[False] else [ZERO]
        options[-1] += [] if found[True] else [ONE, fn.inverse(_SIZE.poly)]
    deep, shallow = options
    pairs = [(d, d) for d in deep[:1]] + [(s, s) for s in shallow[:1]]
    for d, s in product(deep, shallow):
        nested = len(goal.laws) > 4
        pairs += [(fn.minimum(d, s), s), (d, fn.maximum(d, s))] if nested else [(d, s)]
    moving = {x: fn.variable(f"{x.name}#model") for p in pair[0].parameters for x in p.free}
    renamed = {x: new.poly for x, new in moving.items()}
    for bodies in dict.fromkeys(pairs):
        yield {
            c.name: ((_SIZE, *moving.values()), fn.substitute(b, renamed)) for c, b in zip(pair, bodies, strict=True)
        }


def _with_values(functions: Functions, model: Model) -> Functions:
    def closed(parameters: tuple[Atom, ...], body: Poly) -> Poly:
        return fn.substitute(
            body, dict.fromkeys(body.free - set(parameters), ONE) | dict(model.values), model.functions
        )

    return {name: (parameters, closed(parameters, body)) for name, (parameters, body) in functions.items()}


def _defined_by(functions: Functions, laws: Sequence[Formula | Step]) -> Knowledge:
    definitions = tuple(steps.assume(curves.definition(name, *function)) for name, function in functions.items())
    known = tuple(law if isinstance(law, Step) else steps.assume(law) for law in laws)
    return Knowledge(tuple(law for law in known if law.conclusion.op == "forall" and not _is_nesting(law)), definitions)


def _is_nesting(law: Step) -> bool:
    return len({a.name for p in polys_in(law.conclusion) for a in p.atoms} & set(curves.NAMES)) > 1


def _values(goal: Goal, plain: list[Formula], known: Knowledge) -> Iterator[Model]:
    """Values at which the statement may clash with what is known."""
    factor = as_variable(FACTOR)
    presets = [{factor: lift(k)} for k in FACTORS] if factor in goal.statement.free else [{}]
    for preset in presets:
        statement = steps.assume(fm.instance(goal.statement, preset))
        for draft in islice(known.opened(lambda inside, s=statement: against(inside, s)), MAX_WAYS):  # type: ignore[misc]
            wanted = [*(fm.instance(f, preset) for f in plain), *drafts.needs(draft)]
            if found := engine.find_model(wanted, Budget(STEPS_FOR_VALUES)):
                yield Model({**found[0].values, **preset}, found[0].functions)


def _denial(statement: Formula, known: Knowledge) -> Drafts:
    opposite = fm.negation(statement)
    for absurd in known.opened(lambda inside: against(inside, steps.assume(statement))):
        yield steps.cases(steps.excluded_middle(statement), steps.discharge(opposite, absurd), steps.assume(opposite))


def _confirmed(goal: Goal, model: Model) -> Evidence | None:
    chosen = {name: model.functions[name] for name in curves.NAMES}
    unset = frozenset().union(*(f.free for f in (*goal.given, goal.statement))) - set(model.values)
    rest = Model(
        {**model.values, **dict.fromkeys(unset, ONE)}, {n: f for n, f in model.functions.items() if n not in chosen}
    )
    finisher, proofs = Finisher([]), dict[Formula, Step]()
    *wanted, denied = rest.satisfies([*goal.given, fm.negation(goal.statement)]).parts
    laws = [fm.instance(law, rest.values, rest.functions) for law in goal.laws]
    for f in dict.fromkeys([*laws, *wanted]):
        known = _defined_by(chosen, [proofs[law] for law in laws if law in proofs])
        if not (proof := finisher.first(prove(known, f))):
            return None
        proofs[f] = proof
    statement = fm.instance(goal.statement, rest.values, rest.functions)
    denial = finisher.first(_denial(statement, _defined_by(chosen, [proofs[law] for law in laws])))
    return denial and Evidence(
        steps.conjoin(*map(proofs.__getitem__, wanted), denial), Model(rest.values, {**rest.functions, **chosen})
    )


def _ruled_out(goal: Goal) -> Evidence | None:
    """Values at which the statement contradicts what is known of the one true pair of curves."""
    plain, together = ruled_out(goal)
    for model in islice(_values(goal, plain, knowledge(goal.given)), MAX_FAILED_MODELS):
        everything = fm.instance(together, model.values, model.functions)
        *facts, statement = (Step("part", f, (steps.assume(everything),)) for f in everything.parts)
        opposite, finisher = fm.negation(everything), Finisher([])
        if absurd := finisher.first(Knowledge(tuple(facts)).opened(lambda known, s=statement: against(known, s))):  # type: ignore[misc]
            denial = steps.cases(
                steps.excluded_middle(everything), steps.discharge(opposite, absurd), steps.assume(opposite)
            )
            target = model.satisfies([*plain, fm.negation(together)])
            met = (
                denial if f is opposite else drafts.need(f) for f in (target.parts if target.op == "and" else [target])
            )
            if proof := finisher.first(iter([steps.conjoin(*met)])):
                return Evidence(proof, model)
    return None
