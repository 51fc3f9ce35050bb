"""What each kind of statement says, as a formula of the kernel."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from prover.graph.model import ACCURACY, SIZE
from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel import meaning as arithmetic
from prover.kernel.formulas import Formula, both, implies, nonnegative, positive
from prover.kernel.meaning import as_variable, domain, value
from prover.kernel.polys import ZERO, Poly
from prover.kernel.terms import Term, apply, call, number, replace, subterms, variable
from prover.syntax import formulas as syntax
from prover.syntax.formulas import (
    CURVES,
    ERROR_OF,
    Bound,
    Comparison,
    Eventually,
    FreeOf,
    Holds,
    Inclusion,
    Limit,
    Order,
    Relation,
    Tends,
    map_terms,
    terms_in,
)
from prover.theory import curves
from prover.theory.curves import ANY_SIZE, Curve

HIDDEN = variable("K#hidden")
FACTOR = variable("K#factor")
N, EPSILON = as_variable(SIZE), as_variable(ACCURACY)
ONE = number(1)
_WITHIN = {SIZE: Relation(SIZE, ">=", ONE), ACCURACY: Relation(ACCURACY, ">", number(0))}


class Malformed(Exception):
    """The statement has no meaning as it is written."""


@dataclass(frozen=True)
class Separation:
    """What a claim says: the ratio of the shallow size to the deep size tends to infinity."""

    limit: Limit | None = None


@dataclass(frozen=True)
class Throughout:
    """Relations in ε that hold at every accuracy that a bound on the size covers."""

    links: tuple[Relation, ...]
    bound: Bound


Statement = syntax.Formula | Separation | Throughout


@lru_cache(maxsize=1 << 13)
def terms_of(part: Hashable) -> tuple[Term, ...]:
    """Every term and subterm of a statement, of a part of one, or of a tuple of these."""
    whole = tuple(vars(part).values()) if isinstance(part, Separation | Throughout) else part
    return tuple(subterms(*terms_in(whole)))


def mentions(part: Hashable, *terms: Term) -> bool:
    return not set(terms).isdisjoint(terms_of(part))


def curve_terms(part: Hashable) -> list[Term]:
    return [term for term in terms_of(part) if term.op == "call" and term.name in CURVES]


def composition_terms(part: Hashable) -> list[Term]:
    return [term for term in terms_of(part) if term.op == "call" and term.name.startswith(ERROR_OF)]


def about_curves(statement: Statement) -> bool:
    return isinstance(statement, Bound | Separation) or bool(curve_terms(statement))


def limit_of(statement: Statement) -> Limit | None:
    """The limit that the statement is made in, unless it only moves along the curves."""
    limit: Limit | None = getattr(statement, "limit", None)
    return limit if limit and (limit.variable not in _WITHIN or composition_terms(statement)) else None


def in_limit(limit: Limit, body: Formula) -> Formula:
    if limit.to == "0+" and limit.variable.integer:
        raise Malformed("an integer cannot tend to 0 from above")
    return (fm.at_infinity if limit.to == "oo" else fm.at_zero)(as_variable(limit.variable), body)


def _conjunction(parts: Iterable[Formula]) -> Formula:
    return both(*dict.fromkeys(leaf for part in parts for leaf in (part.parts if part.op == "and" else [part])))


def _given(guards: list[Formula], claim: Formula) -> Formula:
    return implies(_conjunction(guards), claim) if guards else claim


def _for_some_constant(claim: Formula) -> Formula:
    constant = as_variable(HIDDEN)
    return fm.exists(constant, both(positive(constant.poly), claim)) if constant in claim.free else claim


def _for_every_factor(claim: Formula) -> Formula:
    factor = as_variable(FACTOR)
    return fm.forall(factor, implies(positive(factor.poly), claim)) if factor in claim.free else claim


def _factors(term: Term, power: int) -> Iterator[tuple[Term, int]]:
    if term.op in ("mul", "div"):
        for place, factor in enumerate(term.args):
            yield from _factors(factor, -power if place and term.op == "div" else power)
    else:
        yield term, power


def _curve_powers(small: Term, large: Term) -> dict[Term, int] | None:
    """Each curve's exponent in small/large, if each occurs once, as a factor."""
    found = [(t, power) for t, power in (*_factors(small, 1), *_factors(large, -1)) if curve_terms(t)]
    return dict(found) if all(t.name in CURVES for t, _ in found) and len(dict(found)) == len(found) else None


@dataclass(frozen=True)
class Meaning:
    """Reads statements about the two curves of one setting."""

    moving: tuple[Term, ...] = ()  # the variables that some limit moves: the curves and compositions move with them
    exact: bool = False  # in the Taylor norm a network is right or wrong, so every accuracy is the same as 0
    by_accuracy: tuple[str, ...] = ()  # the sides whose depth or weights are allowed to depend on the accuracy
    as_goal: bool = False  # then an eventual bound must also be shown to apply eventually
    only_domain: bool = False  # then each relation says only that its terms are defined

    @lru_cache(maxsize=1 << 13)  # noqa: B019 - a Meaning is a small value, and there are few
    def formula(self, statement: Statement, power: Fraction = Fraction(1)) -> Formula:
        """`power` turns the errors that a bound speaks of into this setting's: it is 1/2 from a squared norm."""
        match statement:
            case Comparison():
                return self._comparison(statement)
            case Eventually(links, limit):
                return self._limit(statement, limit, self._links(links))
            case Order() | Tends():
                return self._order_of_curves(statement) or self._limit(
                    statement, statement.limit, self._order(statement)
                )
            case Bound():
                return self._bound(statement, power)
            case Throughout(links, bound):
                return self.wherever(bound, self._links(links))
            case Separation():
                return self._separation(limit_of(statement))
            case Holds() | Inclusion() | FreeOf():
                return positive(fn.variable(f"#{statement!r}").poly)  # a proposition about which nothing is known
        raise TypeError(statement)

    def curve(self, side: str, accuracy: Poly | None = None) -> Curve:
        parameters = tuple(map(value, self.moving))
        if side not in self.by_accuracy:
            return Curve(f"{side} error", parameters)
        if accuracy is None:
            raise Malformed(
                f"the {side} networks of this setting depend on ε, so they have a size at ε but no error at N"
            )
        return Curve(f"{side} error", (*parameters, accuracy))

    @lru_cache(maxsize=64)  # noqa: B019
    def laws(self) -> tuple[Formula, ...]:
        shapes = [self.curve(side, ZERO) for side in ("deep", "shallow")]
        laws = (curves.never_negative, curves.never_increases)
        return tuple(law(curve.name, len(curve.parameters)) for curve in shapes for law in laws)

    def _links(self, links: Iterable[Relation]) -> Formula:
        return _conjunction(map(self._link, links))

    def _link(self, link: Relation) -> Formula:
        left, sign, right = link.left, link.op, link.right
        if not (found := curve_terms(link)):
            return self._relation(left, sign, right)
        if sign in (">", ">="):
            left, sign, right = right, sign.replace(">", "<"), left  # type: ignore[assignment]
        if any(term.name.endswith("size") for term in found):
            if sign == "=":
                return both(self._sizes(left, "<=", right), self._sizes(right, "<=", left))
            return self._sizes(left, sign, right)
        for term in found:
            self._error_curve(term.name.split()[0])
        divisors = [t for side in (left, right) for t, power in _factors(side, 1) if power < 0 and t in found]
        if not divisors or not (powers := _curve_powers(left, right)):
            return self._relation(left, sign, right)
        # Multiplying through by an error that is divided by leaves a linear relation.
        cleared = [
            apply("mul", replace(side, dict.fromkeys(powers, ONE)), ONE, *(t for t in powers if powers[t] == power))
            for side, power in ((left, 1), (right, -1))
        ]
        defined = [positive(value(self._moved(term))) for term in divisors]
        return _conjunction([*defined, self._relation(cleared[0], sign, cleared[1])])

    def _moved(self, term: Term) -> Term:
        if not self.moving:
            return term
        calls = curve_terms(term) + composition_terms(term)
        return replace(term, {t: call(t.name, *t.args, *self.moving) for t in calls})

    def _relation(self, left: Term, sign: str, right: Term) -> Formula:
        left, right = self._moved(left), self._moved(right)
        return both(*domain(left, right)) if self.only_domain else arithmetic.relation(left, sign, right)

    def _error_curve(self, side: str) -> Curve:
        if self.exact:
            raise Malformed("in the Taylor norm there are only sizes, and no errors")
        return self.curve(side)

    def _at(self, side: str, accuracy: Poly) -> tuple[Curve, Poly]:
        return self.curve(side, accuracy), ZERO if self.exact else accuracy

    def _sizes(self, small: Term, sign: str, large: Term) -> Formula:
        """small <= large, where a size may be a factor of either side or divide it."""
        powers = _curve_powers(small, large) or {}
        sizes = {
            power: self._at(t.name.split()[0], value(t.args[0])) for t, power in powers.items() if "size" in t.name
        }
        if not sizes or len(sizes) != len(powers) or sign == "!=":
            raise Malformed("a size may be infinite, so it can only be compared as a multiple or a ratio of sizes")
        terms = [replace(side, dict.fromkeys(powers, ONE)) for side in (small, large)]
        (low, high), defined = map(value, terms), list(domain(*terms))
        if self.only_domain:
            return both(*defined)
        signs = [positive(k) for k, power in ((low, 1), (high, -1)) if power in sizes and not k.evidently_positive()]
        if 1 not in sizes:
            curve, accuracy = sizes[-1]
            return both(*defined, *signs, curve.needs(accuracy, low * fn.inverse(high), sign))
        (curve, accuracy), cap = sizes[1], high * fn.inverse(low)
        if -1 not in sizes:
            return both(*defined, *signs, curve.reaches(accuracy, cap, sign))
        other, its_accuracy = sizes[-1]
        beaten = other.whenever(its_accuracy, curve.reaches(accuracy, ANY_SIZE.poly * cap, sign))
        return both(*defined, *signs, curve.reaches(accuracy), beaten)

    def _guards(self, links: Iterable[Relation]) -> list[Formula]:
        whole = Meaning(self.moving, self.exact, self.by_accuracy)
        return [whole._link(link) for link in links]

    def _comparison(self, statement: Comparison) -> Formula:
        """N and ε range over all sizes and accuracies, unless `at` fixes them or a composition shares them."""
        shared = bool(composition_terms(statement))
        fixed = {at.left: at.right for at in statement.at if at.left in _WITHIN and not shared}
        if mentions(tuple(fixed.values()), *fixed):
            raise Malformed("`at` must give N or ε a value that does not mention them")
        where = (*statement.range, *(at for at in statement.at if at.left not in fixed))
        where, links = map_terms((where, statement.links), lambda term: replace(term, fixed) if fixed else term)
        admissible = [
            Relation(point, _WITHIN[x].op if x is SIZE else ">=", _WITHIN[x].right) for x, point in fixed.items()
        ]
        whole = [fm.integer(n) for x in fixed if x is SIZE and not fn.evidently_integer(n := value(fixed[x]))]
        bound = [x for x in _WITHIN if mentions((where, links), x)]
        admitted = [
            f for f in self._guards(admissible) if not f.poly.evidently_positive() and f is not nonnegative(ZERO)
        ]
        claim = _conjunction([*whole, *admitted, self._links(links)])
        result = _given(self._guards([*(_WITHIN[x] for x in bound), *where]), claim)
        for x in () if shared else bound:
            result = fm.forall(as_variable(x), result)
        return result

    def _limit(self, statement: Statement, limit: Limit, body: Formula) -> Formula:
        if limit.variable in _WITHIN and (limit.to == "oo") != (limit.variable is SIZE):
            raise Malformed("the size N can only grow, and the accuracy ε can only tend to 0")
        if any(x is not limit.variable and mentions(statement, x) for x in _WITHIN):
            raise Malformed("in a limit, errors and N go with `as N -> oo`, and sizes and ε with `as ε -> 0+`")
        return in_limit(limit, body)

    def _order(self, statement: Order | Tends) -> Formula:
        if any("size" in term.name for term in curve_terms(statement)):
            raise Malformed("a size may be infinite, so it can only be compared as a multiple or a ratio of sizes")
        for term in curve_terms(statement):
            self._error_curve(term.name.split()[0])
        statement = map_terms(statement, self._moved)
        defined = list(domain(*terms_in(statement)))
        if self.only_domain:
            return both(*defined)
        if isinstance(statement, Order):
            f, g = value(statement.left), value(statement.right)
            above, below = arithmetic.big_o(f, g), arithmetic.big_o(g, f)
            small = arithmetic.little_o(f - g if statement.symbol == "~" else f, g)
            return both(*defined, *{"O": [above], "Ω": [below], "Θ": [above, below]}.get(statement.symbol, [small]))
        f, end = value(statement.term), statement.value
        if not isinstance(end, Term):
            return both(*defined, arithmetic.tends_to_infinity(f if end == "oo" else -f))
        if mentions(end, statement.limit.variable):
            raise Malformed("the value of a limit cannot mention the variable that moves")
        return both(*defined, arithmetic.tends_to(f, value(end)))

    def _order_of_curves(self, statement: Order | Tends) -> Formula | None:
        """O, Ω, Θ, o, -> 0 and -> oo as inequalities with a constant, when the curves in them are factors."""
        match statement:
            case Order(f, symbol, g) if symbol != "~":
                pass
            case Tends(f, end) if end is number(0):
                symbol, g = "o", ONE
            case Tends(g, "oo") if all(t.name in CURVES for t, _ in _factors(g, 1)):
                symbol, f = "o", ONE
            case _:
                return None
        if not _curve_powers(f, g):
            return None
        signed = {t: apply("abs", t) for side in (f, g) for t, _ in _factors(side, 1) if t.name not in CURVES}
        f, g = (_with_factors(side, lambda t: signed.get(t, t)) for side in (f, g))

        def eventually(small: Term, large: Term) -> Formula:
            return self._limit(statement, statement.limit, self._link(Relation(small, "<=", large)))

        if symbol == "o":
            return _for_every_factor(eventually(apply("mul", FACTOR, f), g))
        sides = {"O": [(f, apply("mul", HIDDEN, g))], "Ω": [(apply("mul", HIDDEN, g), f)]}
        pairs = sides.get(symbol, sides["O"] + sides["Ω"])
        return both(*(_for_some_constant(eventually(*pair)) for pair in pairs))

    def _bound(self, bound: Bound, power: Fraction) -> Formula:
        check_shape(bound)
        stated = value(bound.term) * value(HIDDEN) if bound.hidden else value(bound.term)
        upper, defined = bound.direction == "upper", list(domain(bound.term))
        exponent = value(number(power))
        if bound.measure == "error":
            error = self._error_curve(bound.side).at(N.poly)
            claim = [fm.compare(error, "<=" if upper else ">=", fn.power(stated, exponent))]
            applies = [*defined, positive(value(bound.term))]
            guards = [] if mentions(bound.range, SIZE) and power == 1 else applies
        else:
            point = bound.at_error or ACCURACY
            curve, accuracy = self._at(bound.side, fn.power(value(point), exponent))
            claim = [curve.reaches(accuracy, stated) if upper else curve.needs(accuracy, stated)]
            guards, defined = [], [*defined, *domain(point)]
            if not value(point).evidently_nonnegative() and bound.at_error:
                defined.append(nonnegative(value(point)))
        claim = [*(f for f in defined if f not in guards), *([] if self.only_domain else claim)]
        result = self.wherever(bound, both(*claim), guards)
        result = in_limit(limit, result) if (limit := limit_of(bound)) else result
        return _for_some_constant(result) if bound.hidden else result

    def wherever(self, bound: Bound, claim: Formula, guards: Iterable[Formula] = ()) -> Formula:
        """That the claim holds at each size or accuracy that the bound covers."""
        x, limit = (SIZE, Limit(SIZE, "oo")) if mentions(bound, SIZE) else (ACCURACY, Limit(ACCURACY, "0+"))
        guards = [*self._guards(bound.range), *guards]
        if not any(as_variable(x) in f.free for f in (claim, *guards)):
            return _given(guards, claim)
        ranged, growing = mentions(bound.range, x), limit_of(bound) is not None
        says_eventually = (bound.hidden and not (ranged and growing)) or (bound.limit and not growing)
        if not says_eventually and (ranged or x is SIZE):
            return fm.forall(as_variable(x), _given([*self._guards([_WITHIN[x]]), *guards], claim))
        lasting = [f for f in guards if self.as_goal and as_variable(x) in f.free]
        return in_limit(limit, _given([f for f in guards if f not in lasting], both(*lasting, claim)))

    def _separation(self, limit: Limit | None) -> Formula:
        deep, shallow = (call(f"{side} size", ACCURACY) for side in ("deep", "shallow"))
        ratio = self._sizes(apply("mul", FACTOR, deep), "<=", shallow)
        ratio = both(*(part for part in ratio.parts if curves.occur_in(part)))
        if limit is None:
            return _for_every_factor(fm.at_zero(EPSILON, ratio))
        return _for_every_factor(in_limit(limit, fm.exists(EPSILON, both(nonnegative(EPSILON.poly), ratio))))


def _with_factors(term: Term, change: Callable[[Term], Term]) -> Term:
    if term.op not in ("mul", "div"):
        return change(term)
    return apply(term.op, *(_with_factors(factor, change) for factor in term.args))


def check_shape(bound: Bound) -> None:
    if bound.hidden not in (None, "Θ", "O" if bound.direction == "upper" else "Ω"):
        way = "below" if bound.hidden == "Ω" else "above"
        fitting = "O(…)" if bound.direction == "upper" else "Ω(…)"
        raise Malformed(
            f"{bound.hidden}(…) bounds from {way}, and {_article(bound.direction)} bound takes {fitting} or Θ(…)"
        )
    if mentions(bound, SIZE) and mentions(bound, ACCURACY):
        raise Malformed("it mentions both N and ε")
    if bound.limit == Limit(SIZE, "0+") or bound.limit == Limit(ACCURACY, "oo"):
        raise Malformed("the size N can only grow, and the accuracy ε can only tend to 0")
    if bound.measure == "error" and bound.at_error:
        raise Malformed("`at error` belongs to a bound on the size")


def _article(direction: str) -> str:
    return "an upper" if direction == "upper" else "a lower"


def opened(statement: Formula) -> tuple[tuple[Formula, ...], Formula]:
    """A goal's leading "for all x in this range", as hypotheses on a free variable."""
    while statement.op == "forall" and statement.bound in (N, EPSILON, as_variable(FACTOR)):
        statement = statement.body
    if statement.op != "implies":
        return (), statement
    guard, claim = statement.parts
    return (guard.parts if guard.op == "and" else (guard,)), claim
