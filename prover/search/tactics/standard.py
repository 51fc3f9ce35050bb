"""Well-known bounds on factorials and binomials. The search proves each when it is first needed; none is trusted."""

from collections.abc import Callable, Iterator

from prover.kernel import functions as fn
from prover.kernel.formulas import Formula, both, integer, nonnegative, positive
from prover.kernel.polys import ONE, Poly
from prover.kernel.rules import Step
from prover.search import laws, lemmas, steps
from prover.search.budget import DEFAULT_STEPS, Budget
from prover.search.context import Context, Engine
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.substitution import using

Bound = Callable[..., tuple[Formula, Poly]]  # integers -> (a guard, something that is nonnegative under it)


def _log_factorial(n: Poly) -> Poly:
    return fn.log(fn.factorial(n))


def _log_falling(n: Poly, k: Poly) -> Poly:
    return _log_factorial(n) - _log_factorial(n - k)


OF_FACTORIALS: list[Bound] = [
    lambda n: (positive(n), _log_factorial(n) - (n * fn.log(n) - n + 1)),
    lambda n: (positive(n), (n + ONE / 2) * fn.log(n) - n + 1 - _log_factorial(n)),
    lambda n: (positive(n), n * fn.log(n) - _log_factorial(n)),
]
OF_BINOMIALS: list[Bound] = [
    lambda n, k: (both(positive(k), nonnegative(n - k)), k * fn.log(n) - _log_falling(n, k)),
    lambda n, k: (
        both(positive(k), nonnegative(n - k)),
        _log_falling(n, k) - _log_factorial(k) - k * (fn.log(n) - fn.log(k)),
    ),
]
_proved: dict[Bound, Step | None] = {}


def _in_general(engine: Engine, bound: Bound, count: int) -> Step | None:
    """It has a budget of its own, so that a verdict does not depend on what was checked before."""
    if bound not in _proved:
        _proved[bound] = None
        names = [fn.variable(f"#{name}", integer=True) for name in ("n", "k")[:count]]
        guard, fact = bound(*(x.poly for x in names))
        context = Context(Engine(Budget(2 * DEFAULT_STEPS), engine.close, engine.search), [steps.assume(guard)])
        context.history = ("standard",)
        if proof := engine.search(context, nonnegative(fact), DEFAULT_STEPS):
            proof = steps.implication(guard, proof)
            for x in reversed(names):
                proof = steps.generalise(x, proof)
        _proved[bound] = proof
    return _proved[bound]


def _by_bound(context: Context, goal: Formula, bound: Bound, *arguments: Poly) -> Iterator[Move]:
    guard, fact = bound(*arguments)

    def attempt(move: Move) -> Attempt:
        reached = yield from move.attempt
        if not reached or not (general := _in_general(context.engine, bound, len(arguments))):
            return None
        for value in arguments:
            general = steps.specialise(general, value, (yield Goal(context, integer(value))))
        return laws.cut(steps.detach(general, (yield Goal(context, guard))), reached)

    if context.at_once(guard):
        for move in using(context, goal, context.restate(steps.assume(nonnegative(fact))), 0.4):
            yield move._replace(attempt=attempt(move))


def by_factorial_bounds(context: Context, goal: Formula) -> Iterator[Move]:
    """Bound the logarithm of a factorial, or of three that make a binomial."""
    inside = (a.args[0].atom for a in goal.poly.atoms if a.op == "log")
    sizes = [a.args[0] for a in inside if a and a.op == "factorial"]
    one, two = ([], []) if "standard" in context.history else (OF_FACTORIALS, OF_BINOMIALS)
    for n in sizes:
        for bound in one:
            yield from _by_bound(context, goal, bound, n)
        if stirling := context.instance("stirling", n):
            for fact in steps.parts(stirling):
                yield from using(context, goal, context.restate(fact), 0.8)
        for k in (n - rest for rest in sizes if rest != n):
            for bound in two:
                yield from _by_bound(context, goal, bound, n, k)
            for t in (ONE, k * fn.inverse(n), k * fn.inverse(n - k)) if k in sizes and two else ():
                if term := context.instance("binomial_term", n, k, t):
                    for form in lemmas.other_forms(context, context.restate(term)):
                        yield from using(context, goal, form, 0.4)
