"""What each kind of statement says, as a formula of the kernel."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel import terms
from prover.kernel import values as arithmetic
from prover.kernel.formulas import Formula, both, implies, nonnegative, positive
from prover.kernel.ledger import IMPLICIT, calls_in, conjuncts, given
from prover.kernel.terms import Term, apply, call, number
from prover.kernel.values import as_variable, domain, value
from prover.meaning import connectives, curves, propositions
from prover.meaning.classes import stated
from prover.meaning.connectives import conjunction
from prover.meaning.model import ACCURACY, OWN_LIMITS, SIZE, WITHIN
from prover.meaning.relations import (
    NOT_A_MULTIPLE,
    ONE,
    Relations,
    curve_powers,
    factors,
    is_size,
    map_factors,
)
from prover.meaning.statements import (
    EPSILON,
    FACTOR,
    HIDDEN,
    HoldsOf,
    Malformed,
    N,
    ResolvedSentence,
    Separation,
    composition_terms,
    curve_terms,
    limit_of,
    mentions,
)
from prover.syntax.formulas import (
    CURVES,
    Bound,
    Comparison,
    Eventually,
    FreeOf,
    Holds,
    Inclusion,
    Limit,
    Link,
    Order,
    Relation,
    Side,
    Tends,
    map_terms,
    terms_in,
)


def in_limit(limit: Limit, body: Formula) -> Formula:
    if OWN_LIMITS.get(limit.variable, limit) != limit or ("oo" not in limit.to and limit.variable.integer):
        raise Malformed("a size or another integer can only grow, and the accuracy ε can only tend to 0")
    if limit.to not in ("oo", "0+") and any(
        a.name.endswith(IMPLICIT) or curves.is_curve(a.name) for a in calls_in(body)
    ):
        raise Malformed("with errors and sizes, a variable can only tend to `oo` or to `0+`")
    return connectives.in_limit(limit, body)


def _for_some_constant(claim: Formula) -> Formula:
    constant = as_variable(HIDDEN)
    return fm.exists(constant, both(positive(constant.poly), claim)) if constant in claim.free else claim


def _for_every_factor(claim: Formula) -> Formula:
    factor = as_variable(FACTOR)
    return fm.forall(factor, implies(positive(factor.poly), claim)) if factor in claim.free else claim


def _eventually(statement: Eventually | Order | Tends, body: Formula) -> Formula:
    if any(x is not statement.limit.variable and mentions(statement, x) for x in WITHIN):
        raise Malformed("in a limit, errors and N go with `as N -> oo`, and sizes and ε with `as ε -> 0+`")
    return in_limit(statement.limit, body)


def at_its_point(statement: Comparison) -> tuple[dict[Term, Term], tuple[Link, ...], tuple[Link, ...]]:
    """The values that `at` gives to N and ε, and with these put in, the rest of the range and the relations."""
    fixed = {at.left: at.right for at in statement.at if at.left in WITHIN}
    if mentions(tuple(fixed.values()), *fixed):
        raise Malformed("`at` must give N or ε a value that does not mention them")
    parts = (*statement.range, *(at for at in statement.at if at.left not in fixed)), statement.links
    return fixed, *(map_terms(parts, lambda term: terms.replace(term, fixed)) if fixed else parts)


@dataclass(frozen=True)
class Meaning(Relations):
    """Reads the statements of one line. `inherited` are the hypotheses on a `let N` or a `let ε`, as a range."""

    inherited: tuple[Formula, ...] = ()
    inherited_by_both: tuple[Formula, ...] = ()  # the same, for a line that binds both letters
    as_goal: bool = False  # then an eventual bound must also be shown to apply eventually
    on_trust: bool = False  # then a bound U on the size that varies with the accuracy means max(1, U)
    names_constant: bool = False  # then O, Ω and Θ have a constant in sight, even with no curve

    @lru_cache(maxsize=1 << 13)  # noqa: B019 - a Meaning is a small value, and there are few
    def formula(self, statement: ResolvedSentence) -> Formula:
        match statement:
            case Comparison():
                return self._comparison(statement)
            case Eventually(links):
                return _eventually(statement, self.links(links))
            case Order() | Tends():
                return self._order_of_curves(statement) or _eventually(statement, self._order(statement))
            case Bound():
                return self._bound(statement)
            case Separation():
                return self._separation(limit_of(statement))
            case Holds() | Inclusion() if self.only_domain:
                return fm.TRUE
            case HoldsOf(name, words, variables):
                return propositions.condition("#".join([name, *words]), [value(x) for x in variables])
            case Holds(name):
                return propositions.condition(name)
            case Inclusion(part, whole):
                return propositions.inclusion(stated(part), stated(whole))
            case FreeOf(term, x):
                return both(*domain(term), *([] if self.only_domain else [propositions.free_of(value(term), value(x))]))

    def _guards(self, links: Iterable[Link]) -> list[Formula]:
        return list(map(Relations(self.setting, supposed=True).link, links))

    def _range_of(self, x: Term) -> list[Formula]:
        return [
            f for f in self.inherited if as_variable(x) in f.free and f.free.isdisjoint({N, EPSILON} - {as_variable(x)})
        ]

    def _has_range(self, bound: Bound, x: Term) -> bool:
        """Of its own, or from a `let` that says more than ε > 0 or N >= 1."""

        def is_evident(f: Formula) -> bool:
            slack = f.poly - as_variable(x).poly + (x is SIZE)
            is_strict = x is SIZE and f.op != "nonnegative"
            holds = slack.evidently_positive() if is_strict else slack.evidently_nonnegative()
            return (f.op == "integer" and fn.evidently_integer(f.poly)) or (
                holds and f.op in ("positive", "nonnegative", "nonzero")
            )

        return mentions(bound.range, x) or not all(map(is_evident, conjuncts(*self._range_of(x))))

    def _comparison(self, statement: Comparison) -> Formula:
        """N and ε range over all sizes and accuracies, unless `at` fixes them."""
        fixed, where, links = at_its_point(statement)
        margins = [value(point) - (x is SIZE) for x, point in fixed.items()]
        admissible = [*domain(*fixed.values()), *(nonnegative(p) for p in margins if not p.evidently_nonnegative())]
        if SIZE in fixed and not fn.evidently_integer(size := value(fixed[SIZE])):
            admissible.append(fm.integer(size))
        own = [x for x in WITHIN if mentions((where, links), x)]
        inherited = self.inherited_by_both if len(own) == 2 else [f for x in own for f in self._range_of(x)]
        guards = [*self._guards([*(WITHIN[x] for x in own), *where]), *inherited]
        result = given(guards, conjunction([*admissible, self.links(links)]))
        for x in own:
            result = fm.forall(as_variable(x), result)
        return result

    def _order(self, statement: Order | Tends) -> Formula:
        if any(map(is_size, errors := curve_terms(statement))):
            raise Malformed(NOT_A_MULTIPLE)
        compared = [] if self.only_domain else _compared(statement)
        return self.on_curves(both(*domain(*terms_in(statement)), *compared), errors, {})

    def _order_of_curves(self, statement: Order | Tends) -> Formula | None:
        """O, Ω, Θ, o, -> 0 and -> oo as inequalities with a constant, when the curves in them are factors."""
        match statement:
            case Order(f, symbol, g) if symbol != "~":
                pass
            case Tends(f, end) if end is number(0):
                symbol, g = "o", ONE
            case Tends(g, "oo") if all(term.name in CURVES for term, _ in factors(g)):
                symbol, f = "o", ONE
            case _:
                return None
        if not (curve_powers(f, g) or self.names_constant):
            return None
        f, g = (map_factors(side, lambda t: t if t.name in CURVES else apply("abs", t)) for side in (f, g))

        def at_most(small: Term, large: Term) -> Formula:
            return _eventually(statement, self.link(Relation(small, "<=", large)))

        if symbol == "o":
            return _for_every_factor(at_most(apply("mul", FACTOR, f), g))
        above, below = (f, apply("mul", HIDDEN, g)), (apply("mul", HIDDEN, g), f)
        pairs = {"O": [above], "Ω": [below]}.get(symbol, [above, below])
        return both(*(_for_some_constant(at_most(*pair)) for pair in pairs))

    def _bound(self, bound: Bound) -> Formula:
        _check_shape(bound)
        level = value(bound.term) * value(HIDDEN) if bound.hidden else value(bound.term)
        upper, defined = bound.direction == "upper", self.defined(bound.term)
        defined += self._setting_is_defined(bound.side) if self.as_goal else []
        if bound.measure == "error":
            claim = fm.compare(self.error_curve(bound.side, upper).at(N.poly), "<=" if upper else ">=", level)
            where = [f for f in defined if N in f.free or not self.as_goal]
            guards = [] if self._has_range(bound, SIZE) else [*where, positive(value(bound.term))]
        else:
            point = bound.at_error or ACCURACY
            curve, accuracy = self.size_at(bound.side, upper, point)
            ranges = bound.hidden or mentions(bound.term, *WITHIN) or level.free & accuracy.free
            cap = fn.maximum(level, value(ONE)) if self.on_trust and ranges else level
            claim = curve.reaches(accuracy, cap) if upper else curve.needs(accuracy, level)
            guards, defined = [], [*defined, *self.defined(point)]
            if bound.at_error and self.with_domain and not value(point).evidently_nonnegative():
                defined.append(nonnegative(value(point)))
        needs_sign = bound.hidden and not guards and (self.as_goal or (upper and bound.measure == "size"))
        if needs_sign and not value(bound.term).evidently_nonnegative():
            (defined if self.as_goal else guards).append(nonnegative(value(bound.term)))  # K U is to be K |U|
        claims = [*(f for f in defined if f not in guards), *([] if self.only_domain else [claim])]
        return self._throughout(bound, both(*claims), guards)

    def _setting_is_defined(self, side: Side) -> list[Formula]:
        fields = tuple(map(self.networks(side).get, ("domain", "weights", "depth")))
        return [f for f in self.defined(*terms_in(fields)) if EPSILON not in f.free]

    def _throughout(self, bound: Bound, claim: Formula, guards: list[Formula]) -> Formula:
        """In a goal, the range on other variables is a hypothesis, and on the moving one it has to last."""
        limit = limit_of(bound)
        apart = [link for link in bound.range if self.as_goal and not mentions(link, *WITHIN)]
        lasting = [link for link in apart if limit and mentions(link, limit.variable)]
        inhabited = self._not_empty(bound, limit) if self.as_goal and limit else []
        rest = replace(bound, range=tuple(link for link in bound.range if link not in apart))
        somewhere = _applies_somewhere(bound) if self.as_goal and guards else []
        result = both(*self._guards(lasting), *inhabited, *somewhere, self._wherever(rest, claim, guards))
        result = _for_some_constant(in_limit(limit, result) if limit else result)
        return given(self._guards(link for link in apart if link not in lasting), result)

    def _not_empty(self, bound: Bound, limit: Limit) -> list[Formula]:
        """That the limit takes no lower end of the range of N or ε above an upper one."""
        own = SIZE if mentions(bound, SIZE) else ACCURACY
        x, moving = as_variable(own), as_variable(limit.variable)
        guards = conjuncts(*self._guards([WITHIN[own], *bound.range]), *self._range_of(own))
        margins = [f.poly for f in guards if f.op in ("positive", "nonnegative") and x in f.free]
        lows, highs = ([end for p in margins if x not in (end := x.poly - p * side).free] for side in (1, -1))
        if any(moving in p.free and x in (x.poly - p).free & (x.poly + p).free for p in margins if len(p.terms) > 1):
            raise Malformed("where a range moves with the limit, write N or ε alone on one side of each of its ends")
        return [nonnegative(high - low) for low in lows for high in highs if moving in (high - low).free]

    def _wherever(self, bound: Bound, claim: Formula, guards: list[Formula]) -> Formula:
        """That the claim holds at each size or accuracy that the bound covers."""
        x, signs = SIZE if mentions(bound, SIZE) else ACCURACY, conjuncts(*guards)
        guards = [*self._guards(bound.range), *guards]
        if not any(as_variable(x) in f.free for f in (claim, *guards)):
            return given(guards, claim)
        guards += self._range_of(x)
        ranged, growing = self._has_range(bound, x), limit_of(bound) is not None
        is_uniform = ranged and (growing or not mentions(bound.term, x))
        says_eventually = (bound.hidden and not is_uniform) or (bound.limit and not growing)
        if not says_eventually and (ranged or x is SIZE):
            return fm.forall(as_variable(x), given([*self._guards([WITHIN[x]]), *guards], claim))
        lasting = [f for f in conjuncts(*guards) if self.as_goal and (as_variable(x) in f.free or f in signs)]
        return in_limit(
            OWN_LIMITS[x], given([f for f in conjuncts(*guards) if f not in lasting], both(*lasting, claim))
        )

    def _separation(self, limit: Limit | None) -> Formula:
        deep, shallow = (call(f"{side} size", ACCURACY) for side in ("deep", "shallow"))
        compared = self.sizes(apply("mul", FACTOR, deep), "<=", shallow)
        ratio = both(*filter(curves.occur_in, conjuncts(compared)))
        if limit is None:
            return _for_every_factor(fm.at_zero(EPSILON, ratio))
        return _for_every_factor(in_limit(limit, fm.exists(EPSILON, both(nonnegative(EPSILON.poly), ratio))))


def _applies_somewhere(bound: Bound) -> list[Formula]:
    """With no range, a bound speaks only where it is defined and positive. That is nowhere for (d - 1)/N at d = 1."""
    level = value(bound.term)
    signs = [positive(level)] * (bound.direction == "upper" and not level.evidently_positive())
    needs = both(*(f for f in (*domain(bound.term), *signs) if calls_in(f) or not f.free <= {N}))
    if bound.hidden or needs is fm.TRUE:
        return []
    return [fm.either(fm.at_infinity(N, needs), fm.instance(needs, {N: value(ONE)})) if N in needs.free else needs]


def _compared(statement: Order | Tends) -> list[Formula]:
    if isinstance(statement, Order):
        f, g = value(statement.left), value(statement.right)
        above, below = arithmetic.big_o(f, g), arithmetic.big_o(g, f)
        small = arithmetic.little_o(f - g if statement.symbol == "~" else f, g)
        return {"O": [above], "Ω": [below], "Θ": [above, below]}.get(statement.symbol, [small])
    f, end = value(statement.term), statement.value
    if not isinstance(end, Term):
        return [arithmetic.tends_to_infinity(f if end == "oo" else -f)]
    if mentions(end, statement.limit.variable) or composition_terms(end) or curve_terms(end):
        raise Malformed("the value of a limit cannot depend on the variable that moves")
    return [arithmetic.tends_to(f, value(end))]


def _check_shape(bound: Bound) -> None:
    fitting, kind = ("O", "an upper") if bound.direction == "upper" else ("Ω", "a lower")
    if bound.hidden not in (None, "Θ", fitting):
        way = "below" if bound.hidden == "Ω" else "above"
        raise Malformed(f"{bound.hidden}(…) bounds from {way}, and {kind} bound takes {fitting}(…) or Θ(…)")
    if mentions(bound, SIZE) and mentions(bound, ACCURACY):
        raise Malformed("it mentions both N and ε")
    if bound.limit and OWN_LIMITS.get(bound.limit.variable, bound.limit) != bound.limit:
        raise Malformed("the size N can only grow, and the accuracy ε can only tend to 0")
    if bound.measure == "error" and bound.at_error:
        raise Malformed("`at error` belongs to a bound on the size")
