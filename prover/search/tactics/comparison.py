"""Take logarithms of both sides, raise both to a power, or exponentiate."""

import math
from collections.abc import Iterator

from prover.kernel.formulas import Formula, formula, nonnegative, positive
from prover.kernel.functions import exp, inverse, log, positive_term
from prover.kernel.polys import ONE, Atom, Poly
from prover.search import laws, steps
from prover.search.algebra import all_atoms, exponent_of, grouped, is_transcendental, sides, weight
from prover.search.context import Context
from prover.search.lemmas import is_log_linear
from prover.search.scheduler import Attempt, Goal, Move
from prover.search.tactics.calculus import SMOOTH
from prover.search.tactics.moves import in_cases

MAX_ROOT = 12


def _is_root(p: Poly, a: Atom) -> bool:
    return bool(a.free) and any(not isinstance(exponent_of(m, a), int) for m in p.terms)


def _two_sides(p: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write p as larger - smaller that put a root, an exponential or a factorial on its own."""
    yield sides(p)
    groups = grouped(p, lambda a: is_transcendental(a) or a.op == "factorial" or _is_root(p, a))
    for power, coefficient in groups.items():
        if power != ONE and 2 <= len(groups) <= 4:
            part = power * coefficient
            yield from ((part, part - p), (p - part, -part))


def of_logarithms(context: Context, goal: Formula) -> Iterator[Move]:
    p = goal.poly
    hard = any(is_transcendental(a) or a.op == "factorial" or _is_root(p, a) for a in p.atoms)
    for larger, smaller in dict.fromkeys(_two_sides(p)):
        if not (larger and smaller and context.plausible(nonnegative(larger))):
            continue
        if not context.plausible(positive(smaller)):
            if hard and positive(smaller) not in context.history and not context.plausible(nonnegative(-smaller)):
                yield Move(1.5, in_cases(context, goal, positive(smaller)))
            continue
        left, right = context.algebra.as_term(larger), context.algebra.as_term(smaller)
        if not (left and right and positive_term(left.new) and positive_term(right.new)):
            continue
        gap = log(left.new) - log(right.new)
        equations = (1, left.equation), (-1, right.equation)

        def attempt(
            root: int, gap: Poly = gap, base: Poly = right.new, equations: tuple[steps.Summand, ...] = equations
        ) -> Attempt:
            if root:
                raised = yield Goal(context, formula(goal.op, exp(gap * root) - 1))
                logs = laws.take_logs(raised, exp(gap * root), ONE)
                logs = steps.combine(formula(goal.op, gap), (ONE / root, logs))
            else:
                logs = yield Goal(context, formula(goal.op, gap))
            return steps.combine(goal, (base, laws.exponentiate(logs)), *equations)

        sums = len(larger.terms) > 1 and len(smaller.terms) > 1
        again = any(a.op == "log" and a.free for a in p.atoms)
        pure = hard and len(p.terms) == 2 and not again
        yield Move(
            (0.2 if hard else 0.9) + 0.8 * sums + 1.2 * again, attempt(0), min(weight(gap), weight(p) + 0.5), pure
        )
        root = math.lcm(*(int(n.denominator) for m in exp(gap).terms for a, n in m.factors if not is_transcendental(a)))
        if 1 < root <= MAX_ROOT and not any(map(is_transcendental, exp(gap).atoms)):
            yield Move(0.1, attempt(root), min(weight(exp(gap * root) - 1), weight(p)))


def of_exponentials(context: Context, goal: Formula) -> Iterator[Move]:
    """Exponentiate, after dividing by the coefficient of one of the logarithms."""

    def attempt(scale: Poly, raised: Poly) -> Attempt:
        logs = laws.take_logs((yield Goal(context, formula(goal.op, raised - 1))), raised, ONE)
        return steps.combine(goal, (scale, logs))

    groups = grouped(goal.poly, lambda a: a.op == "log" and a.free)
    coefficients = [c for g, c in groups.items() if g.atom and any(a.op not in SMOOTH for a in all_atoms(g))]
    scales = [s for c in coefficients for s in (c, -c) if positive_term(s) and s.value is None]
    for scale in dict.fromkeys([*([ONE] if is_log_linear(goal.poly) else []), *scales]):
        raised = exp(goal.poly * inverse(scale))
        yield Move(
            (0.5 if scale == ONE else 1) + 0.6 * any(map(is_transcendental, raised.atoms)),
            attempt(scale, raised),
            weight(raised - 1),
        )
