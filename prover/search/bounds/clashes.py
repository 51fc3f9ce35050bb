"""Drafts of a contradiction between one fact about the curves and whatever else is known of them."""

from collections.abc import Callable, Iterator

from prover.kernel import formulas as fm
from prover.kernel.formulas import FALSE, LIMITS, SIGNS, Formula
from prover.kernel.polys import ONE, Atom, Poly
from prover.kernel.rules import Step
from prover.search import steps
from prover.search.algebra import at
from prover.search.bounds import drafts
from prover.search.bounds.drafts import Drafts, Named, instantiate, need
from prover.search.bounds.knowledge import Knowledge, last_integer, rates_of
from prover.search.bounds.reduction import prove, sufficient_sizes
from prover.search.bounds.shapes import Reach, Whenever, curve_of, error_terms
from prover.theory import curves
from prover.theory.statements import EPSILON


def against(known: Knowledge, fact: Step) -> Drafts:
    f = fact.conclusion
    if reach := Reach.of(f):
        yield from _unreached(known, fact, reach)
    elif whenever := Whenever.of(f):
        sizes = [] if whenever.least is None else [last_integer(whenever.least, not whenever.strict)]
        for size in dict.fromkeys([*sizes, *sufficient_sizes(known, whenever.curve, whenever.accuracy)]):
            yield from _suffices(known, fact, size)
        yield from _outdone(known, fact, whenever)
    elif f.op in SIGNS:
        yield from (steps.clash(fact, draft) for draft in prove(known, fm.negation(f)))
    elif f.op == "and":
        parts = steps.parts(fact)
        about_curves = [part for part in parts if curves.occur_in(part.conclusion)]
        yield from (draft for part in reversed(about_curves or parts) for draft in against(known, part))
    elif f.op == "implies":
        yield from against(known, drafts.apply(fact))
    elif f.op == "exists":
        name = Named.of(fact, known.fresh(f.bound))
        yield from map(name.forget, against(known, name.fact))
    elif f.op == "forall":
        yield from _somewhere(known, fact)
    elif f.op in LIMITS:
        yield from _at_equal_errors(known, fact)
        yield from _in_the_end(known, f.op, f.bound, lambda inside: against(inside, steps.assume(f.body)), fact)


def _in_the_end(
    known: Knowledge, op: str, x: Atom, attempt: Callable[[Knowledge], Drafts], fact: Step | None = None
) -> Drafts:
    """What is absurd eventually is absurd."""
    goal = fm.quantified(op, x, FALSE)
    for draft in known.in_limit(goal, attempt, [fact] if fact else []):
        threshold, _, absurd = drafts.far_point(draft, known.fresh("t"))
        yield threshold.forget(absurd)


def _somewhere(known: Knowledge, fact: Step) -> Drafts:
    x = known.fresh(fact.conclusion.bound)
    there = instantiate(fact, x.poly)
    yield from _in_the_end(known, "at_infinity" if x.integer else "at_zero", x, lambda inside: against(inside, there))
    rates = [rate for rate in (*rates_of(fact), *known.rates) if rate.variable and rate.variable.integer == x.integer]
    ends = (end for rate in rates for above in (False, True) for end in rate.ends(above))
    for point in dict.fromkeys(end for end in ends if not end.free):
        yield from against(known, instantiate(fact, point))
    yield from _in_the_end(known, "at_infinity", x, lambda inside: _rises(inside, there)) if x.integer else ()


def _rises(known: Knowledge, fact: Step) -> Drafts:
    """A lower bound on the error cannot grow for ever."""
    for rate in rates_of(fact):
        for error, coefficient in list(error_terms(rate.says.poly).items()):
            if coefficient == ONE and not curves.occur_in(least := error.poly - rate.says.poly):
                falls = known.falls(curve_of(error), ONE, error.args[0])
                yield steps.add_up(FALSE, rate.at(None), falls, need(fm.positive(least - curve_of(error).at(ONE))))


def _unreached(known: Knowledge, fact: Step, reach: Reach) -> Drafts:
    if reach.cap is not None:
        for whenever in prove(known, reach.curve.needs(reach.accuracy, reach.cap, "<=" if reach.strict else "<")):
            yield _squeezed(known, fact, whenever)


def _outdone(known: Knowledge, fact: Step, whenever: Whenever) -> Drafts:
    if whenever.least is not None and any(known.size_rates(whenever.curve, upper=True)):
        for reaches in prove(
            known, Reach(whenever.curve, whenever.accuracy, whenever.least, not whenever.strict).formula
        ):
            yield _squeezed(known, reaches, fact)


def _squeezed(known: Knowledge, reaches: Step, whenever: Step) -> Step:
    name = Named.of(reaches, known.fresh("M", integer=True))
    at_least_one, suffices, within = steps.parts(name.fact)
    large = steps.detach(instantiate(whenever, name.x.poly), steps.conjoin(at_least_one, suffices))
    return name.forget(steps.add_up(FALSE, within, large))


def _suffices(known: Knowledge, whenever: Step, size: Poly) -> Drafts:
    rule = instantiate(whenever, size)
    for suffices in prove(known, rule.conclusion.parts[0]):
        yield from against(known, steps.detach(rule, suffices))


def _comparisons(f: Formula) -> Iterator[Whenever]:
    shapes = map(Whenever.of, f.parts if f.op == "and" else [f])
    return (shape for shape in shapes if shape and shape.least is None)


def _at_equal_errors(known: Knowledge, fact: Step) -> Drafts:
    """Deny a comparison of sizes as ε -> 0, at the accuracy that one curve has at a large size."""
    if fact.conclusion.op != "at_zero" or fact.conclusion.bound is not EPSILON:
        return
    for shape in _comparisons(fact.conclusion.body):
        for rate, _, value in known.error_rates(shape.curve, upper=True):
            if rate.variable and not curves.occur_in(value):
                threshold, n = Named.of(steps.threshold(fact), known.fresh("t")), known.fresh("N", integer=True)
                near = instantiate(steps.parts(threshold.fact)[1], at(value, rate.variable, n.poly))
                whenever = steps.parts(drafts.apply(near))[-1]
                attempt = lambda inside: _suffices(inside, whenever, n.poly)  # noqa: B023, E731
                yield from map(threshold.forget, _in_the_end(known, "at_infinity", n, attempt))
