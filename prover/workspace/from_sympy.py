"""sympy's relations, written out as a claim file, for `prover.prove`.

Terms are built node by node. sympy's objects are only read, and nothing that sympy concludes is believed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, product
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from prover.kernel.terms import Term, apply, call, number, variable
from prover.syntax.formulas import Comparison, Either, IfThen, Limit, Link, Relation, Sentence, Tends
from prover.syntax.names import canonical, split_letter
from prover.syntax.printer import text

MAX_CASES = 256  # of a formula with `&` and `|`, multiplied out

_SAME = "exp log floor factorial binomial sin cos tan cot sec csc sinh cosh tanh coth sech erf gamma"
_OPERATIONS = {
    **{getattr(sympy, name): name for name in _SAME.split()},
    **{getattr(sympy, f"a{name}"): f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    sympy.Add: "add",
    sympy.Min: "min",
    sympy.Max: "max",
    sympy.Abs: "abs",
    sympy.ceiling: "ceil",
}
_OVER_A_RANGE = {sympy.Sum: "sum", sympy.Product: "product", sympy.Integral: "integral"}
_CONSTANTS = {sympy.E: apply("e"), sympy.pi: apply("pi"), sympy.oo: apply("oo"), -sympy.oo: apply("neg", apply("oo"))}
_OPPOSITE = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
_SIGNS = {"zero": "=", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_ZERO, _ONE, _TWO = number(0), number(1), number(2)
_EVALUATED = (
    "sympy turned {} into `{}` before it could be checked; write it as in `Ge(a, b, evaluate=False)`, "
    "and an equation with `Eq`"
)

Cases = list[tuple[Link, ...]]


@dataclass(frozen=True)
class Problem:
    """A claim file whose last line is the relation. It has no text if sympy has already evaluated that."""

    text: str
    spellings: dict[str, str]  # sympy's name for each of ours
    left_out: list[str]  # why each part that could not be stated is missing


def problem(relation: object, given: Iterable[object]) -> Problem:
    """Raises `ValueError` for an object that the claim language cannot express."""
    if _is_evaluated(relation):
        return Problem("", {}, [_EVALUATED.format("the relation", relation)])
    writer, hypotheses = _Writer(), list(given)
    lines = [f"assume {text(writer.formula(fact))}" for fact in hypotheses if not _is_evaluated(fact)]
    lines.append(f"show {text(writer.formula(relation))}")
    evaluated = [_EVALUATED.format("a hypothesis", fact) for fact in hypotheses if _is_evaluated(fact)]
    return Problem("\n".join([*writer.lines, *lines]), writer.spellings, [*writer.left_out, *evaluated])


def _is_evaluated(relation: object) -> bool:
    return isinstance(relation, bool) or relation is sympy.true or relation is sympy.false


class _Writer:
    """Translates, and collects the lines that declare each symbol and function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.spellings: dict[str, str] = {}
        self.left_out: list[str] = []
        self._names: dict[object, str] = {}
        self._declared: set[object] = set()

    def formula(self, relation: Any) -> Sentence:
        if isinstance(relation, sympy.Eq) and isinstance(limit := relation.lhs, sympy.Limit):
            body, x, point, direction = limit.args
            infinite: Any = {sympy.oo: "oo", -sympy.oo: "-oo"}
            side: Any = "at" if str(direction) == "+-" else str(direction)
            moving = self.term(x)
            to = Limit(moving, infinite[point]) if point in infinite else Limit(moving, side, self.term(point))
            return Tends(self.term(body), infinite.get(relation.rhs) or self.term(relation.rhs), to)
        if isinstance(relation, sympy.Implies):
            return Comparison((IfThen(*(_links(self._cases(part)) for part in relation.args)),))
        return Comparison(_links(self._cases(relation)))

    def _cases(self, relation: Any, holds: bool = True) -> Cases:
        """Alternatives, each a conjunction."""
        if isinstance(relation, Relational):
            sign: Any = relation.rel_op.replace("==", "=")
            sign = sign if holds else _OPPOSITE[sign]
            return [(Relation(self.term(relation.lhs), sign, self.term(relation.rhs)),)]
        if isinstance(relation, sympy.Not):
            return self._cases(relation.args[0], not holds)
        if isinstance(relation, sympy.Equivalent):
            alike = ([self._cases(part, way) for part in relation.args] for way in (True, False))
            return _joined([_joined(parts, holds) for parts in alike], not holds)
        if isinstance(relation, sympy.Implies):
            return _joined([self._cases(relation.args[0], not holds), self._cases(relation.args[1], holds)], not holds)
        if isinstance(relation, sympy.And | sympy.Or):
            return _joined(
                [self._cases(part, holds) for part in relation.args], isinstance(relation, sympy.And) == holds
            )
        raise ValueError(f"expected a sympy relation, but found a {type(relation).__name__}: {relation}")

    def term(self, e: Any, bound: frozenset[object] = frozenset()) -> Term:
        def inner(*parts: object) -> list[Term]:
            return [self.term(part, bound) for part in parts]

        if not isinstance(e, sympy.Expr):
            raise ValueError(f"expected a sympy expression, but found a {type(e).__name__}: {e}")
        if e in _CONSTANTS:
            return _CONSTANTS[e]
        if e.is_Rational or e.is_Float:
            return _exact(Fraction(int(e.p), int(e.q)) if e.is_Rational else Fraction(str(e)))
        if isinstance(e, sympy.Indexed):
            return self._declare((e.base, len(e.indices)), str(e.base), e, *inner(*e.indices))
        if isinstance(e, AppliedUndef) and e.args:
            return self._declare((e.func, len(e.args)), e.func.__name__, e, *inner(*e.args))
        if isinstance(e, sympy.Symbol):
            return variable(self._name(e, e.name)) if e in bound else self._declare(e, e.name, e)
        if isinstance(e, sympy.Mul):
            below = [part for part in e.args if part.is_Pow and part.exp == -1]
            above = inner(*(part for part in e.args if part not in below)) or [_ONE]
            quotient = apply("mul", *above) if above[1:] else above[0]
            for divisor in inner(*(part.base for part in below)):
                quotient = apply("div", quotient, divisor)
            return quotient
        if isinstance(e, sympy.Pow):
            return apply("sqrt", *inner(e.base)) if e.exp == sympy.S.Half else apply("pow", *inner(*e.args))
        if isinstance(e, sympy.Mod):
            a, b = inner(*e.args)
            return apply("add", a, apply("neg", apply("mul", b, apply("floor", apply("div", a, b)))))
        if isinstance(e, sympy.erfc):
            return apply("add", _ONE, apply("neg", apply("erf", *inner(*e.args))))
        if isinstance(e, sympy.Derivative) and all(x.is_Symbol and k.is_Integer for x, k in e.variable_count):
            (result,) = inner(e.expr)
            for x in inner(*e.variables):
                result = apply("derivative", x, x, result)
            return result
        if type(e) in _OVER_A_RANGE and all(len(limit) == 3 for limit in e.limits):
            return self._over(_OVER_A_RANGE[type(e)], e.function, e.limits, bound)
        if type(e) in _OPERATIONS:
            return apply(_OPERATIONS[type(e)], *inner(*e.args))
        raise ValueError(f"the claim language cannot express this {type(e).__name__}: {e}")

    def _over(self, op: str, body: object, limits: Any, bound: frozenset[object]) -> Term:
        """sympy lists the innermost range first."""
        if not limits:
            return self.term(body, bound)
        x, *ends = limits[-1]
        first, last = (self.term(end, bound) for end in ends)
        whole = apply(op, self.term(x, bound | {x}), first, last, self._over(op, body, limits[:-1], bound | {x}))
        if op == "integral" or sympy.oo in map(abs, ends):
            return whole
        # sympy gives a range that runs backwards a value of its own, so such a range must be ruled out.
        length = apply("add", last, apply("neg", first), _ONE)
        return apply("add", whole, apply("mul", _ZERO, apply("sqrt", length)))

    def _name(self, key: object, wanted: str) -> str:
        """Its own name if that is a letter that nothing else has. Any other could be read as something else."""
        if key not in self._names:
            plain = canonical(wanted) if wanted.replace("_", "").isalnum() else ""
            own = [plain] if split_letter(plain) and plain[0] not in "eπOoΩΘΓ" and _is_ordinary(plain) else []
            spare = (f"x_{place}" for place in count(1))
            name = next(name for names in (own, spare) for name in names if name not in self.spellings)
            self._names[key], self.spellings[name] = name, wanted
        return self._names[key]

    def _declare(self, key: object, wanted: str, e: Any, *arguments: Term) -> Term:
        name = self._name(key, wanted)
        if key not in self._declared:
            self._declared.add(key)
            known = (
                e.func.default_assumptions if isinstance(e, AppliedUndef) else (e.base if arguments else e).assumptions0
            )
            if False in (known.get("real"), known.get("finite"), known.get("commutative")):
                raise ValueError(f"`{wanted}` is not real, and the claim language has only real numbers")
            general = (
                call(name, *(variable(f"t_{place}'") for place in range(len(arguments))))
                if arguments
                else variable(name)
            )
            sort = "integer" if known.get("integer") else "real"
            sign = next((f" {sign} 0" for word, sign in _SIGNS.items() if known.get(word)), "")
            self.lines.append(f"let {text(general)}: {sort}{sign}")
            self._suppose(general, wanted, known)
        return call(name, *arguments) if arguments else variable(name)

    def _suppose(self, x: Term, wanted: str, known: dict[str, bool]) -> None:
        """The assumptions beyond a sort and a sign. Those that cannot be stated are noted."""
        facts = {} if x.args else dict(_facts(x))
        self.lines += [f"assume {text(fact)}" for word, fact in facts.items() if known.get(word)]
        usual = sympy.Dummy(
            **{word: True for word in ("real", "integer", *_SIGNS, *facts) if known.get(word) and word != "prime"}
        )
        if extra := sorted(word for word, value in known.items() if usual.assumptions0.get(word) != value):
            self.left_out.append(f"what is assumed of `{wanted}` cannot all be stated: {', '.join(extra)}")


def _is_ordinary(name: str) -> bool:
    return (name[0].isascii() or "α" <= name[0].lower() <= "ω") and name[1:].isascii()


def _facts(x: Term) -> Iterator[tuple[str, Link]]:
    even = apply("mul", _TWO, apply("floor", apply("div", x, _TWO)))
    yield "even", Relation(x, "<=", even)
    yield "odd", Relation(x, ">", even)
    yield "noninteger", Relation(apply("floor", x), "<", x)
    yield "prime", Relation(x, ">=", _TWO)


def _exact(value: Fraction) -> Term:
    size = (
        apply("div", number(abs(value.numerator)), number(value.denominator))
        if value.denominator > 1
        else number(abs(value))
    )
    return apply("neg", size) if value < 0 else size


def _joined(parts: list[Cases], together: bool) -> Cases:
    if not together:
        return [case for cases in parts for case in cases]
    joined: Cases = [()]
    for cases in parts:
        if len(joined := [(*left, *right) for left, right in product(joined, cases)]) > MAX_CASES:
            raise ValueError(f"this formula has more than {MAX_CASES} cases")
    return joined


def _links(cases: Cases) -> tuple[Link, ...]:
    return cases[0] if len(cases) == 1 else (Either(tuple(cases)),)
