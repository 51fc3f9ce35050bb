"""Terms, formulas and statements as claim-language text that reads back to the same thing."""

from collections.abc import Sequence
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from prover.kernel.terms import BINDING, Term, fold
from prover.syntax.errors import MAX_LINE
from prover.syntax.formulas import (
    CURVES,
    Bound,
    Clause,
    Comparison,
    Either,
    Eventually,
    ForAll,
    FreeOf,
    Holds,
    IfThen,
    Inclusion,
    Integer,
    Limit,
    Link,
    Order,
    Relation,
    Sentence,
    Stage,
    Tends,
    Value,
    terms_in,
)
from prover.syntax.names import written
from prover.syntax.spellings import DOT, FIRST, NORM, ODD_ROOT

Printable = Term | Link | Limit | Value | Stage | Sentence


class Level(IntEnum):
    """How tightly a printed term holds together."""

    SUM = 0
    SIGNED = 1
    QUOTIENT = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


Printed = tuple[str, Level]


def text(part: Printable) -> str:
    return Printer().show(part)


def digits(value: int) -> str:
    return f"{Decimal(value):f}"  # `str` refuses very long integers


def decimal(value: Fraction) -> str | None:
    """The digits of a nonnegative number, if they end."""
    if value.denominator == 1:
        return digits(value.numerator)
    places = value.denominator.bit_length()
    scaled, remainder = divmod(value.numerator * 10**places, value.denominator)
    if remainder:
        return None
    padded = digits(scaled).rjust(places + 1, "0")
    return f"{padded[:-places]}.{padded[-places:].rstrip('0')}"


class Printer:
    """Prints the claim language. A subclass changes the notation and keeps the rules for brackets."""

    def name(self, name: str) -> str:
        return written(name)

    def words(self, words: str) -> str:
        return words

    def sign(self, sign: str) -> str:
        return sign

    def brackets(self, inner: str) -> str:
        return f"({inner})"

    def at_least(self, level: Level, printed: Printed) -> str:
        return printed[0] if printed[1] >= level else self.brackets(printed[0])

    def quotient(self, top: Printed, bottom: Printed) -> Printed:
        above = self.at_least(Level.QUOTIENT, top)
        ends_in_power = "^" in above.rpartition(" ")[2]
        return f"{above}{' / ' if ends_in_power else '/'}{self.at_least(Level.POWER, bottom)}", Level.QUOTIENT

    def power(self, base: Printed, exponent: Printed, term: Term) -> str:
        simple = term.args[0] if term.op == "neg" else term
        bare = not simple.args and "/" not in exponent[0]
        return f"{self.at_least(Level.ATOM, base)}^{exponent[0] if bare else self.brackets(exponent[0])}"

    def product(self, factors: list[str]) -> str:
        return factors[0] + "".join(f" {self.sign('*')} {f}" if f[0].isdigit() else f" {f}" for f in factors[1:])

    def function(self, term: Term, arguments: list[str]) -> Printed:
        if term.op == "derivative":
            index, point, body = arguments
            return f"derivative({body}{', ' if index == point else f' for {index} = '}{point})", Level.ATOM
        if term.op in BINDING:
            index, first, last, body = arguments
            over = f"in [{first}, {last}]" if term.op in ("sup", "inf") else f"= {first}..{last}"
            return f"{'max' if term.op == 'greatest' else term.op}({body} for {index} {over})", Level.ATOM
        name = term.name[1:] if term.name in (NORM, DOT) else self.name(term.name) or term.op
        if term.op == "gamma":
            name = "Γ"
        return f"{name}({', '.join(arguments)})" if arguments else name, Level.ATOM

    def term(self, term: Term) -> str:
        return fold(term, self._within_a_line)[0]

    def _within_a_line(self, term: Term, parts: list[Printed]) -> Printed:
        """A term that shares its parts can be far too long to write out."""
        return self._node(term, parts) if sum(len(part) for part, _ in parts) <= MAX_LINE else ("…", Level.ATOM)

    def _node(self, term: Term, parts: list[Printed]) -> Printed:
        match term.op:
            case "number":
                return self._number(term.value)
            case "variable":
                return self.name(term.name), Level.ATOM
            case "call" if term.name in CURVES or not parts:
                return self.words(written(term.name)), Level.ATOM
            case "provided" | "call" if term.name in ("", FIRST):
                return parts[0]
            case "call" if term.name == ODD_ROOT:
                return rf"\sqrt[{parts[1][0]}]{{{parts[0][0]}}}", Level.ATOM
            case "neg":
                return f"-{self.at_least(Level.QUOTIENT, parts[0])}", Level.SIGNED
            case "add":
                first, *others = (self.at_least(Level.SIGNED, part) for part in parts)
                return first + "".join(f" - {s[1:]}" if s[0] == "-" else f" + {s}" for s in others), Level.SUM
            case "mul":
                return self.product([self.at_least(Level.POWER, part) for part in parts]), Level.PRODUCT
            case "div":
                return self.quotient(*parts)
            case "pow":
                return self.power(parts[0], parts[1], term.args[1]), Level.POWER
        return self.function(term, [printed for printed, _ in parts])

    def _number(self, value: Fraction) -> Printed:
        if value < 0:
            return f"-{self._number(-value)[0]}", Level.SIGNED
        if exact := decimal(value):
            return exact, Level.ATOM
        return self.quotient((digits(value.numerator), Level.ATOM), (digits(value.denominator), Level.ATOM))

    def relations(self, links: Sequence[Link]) -> str:
        match links:
            case [IfThen(first, second), IfThen() as converse] if converse == IfThen(second, first):
                return f"{self.relations(first)} {self.words('iff')} {self.relations(second)}"
        parts = []
        for before, link in zip([None, *links], links, strict=False):
            joint = [self.words("and")] * bool(before)
            if not isinstance(link, Relation):
                alone = len(links) == 1 or isinstance(link, Integer)
                parts += [*joint, self._link(link) if alone else self.brackets(self._link(link))]
                continue
            if not isinstance(before, Relation) or before.right is not link.left:
                parts += [*joint, self.term(link.left)]
            parts += [self.sign(link.op), self.term(link.right)]
        return " ".join(parts)

    def _link(self, link: Integer | Either | IfThen | ForAll | Clause) -> str:
        words, relations = self.words, self.relations
        match link:
            case Integer(term):
                return f"{self.term(term)} {self.sign('in ℤ')}"
            case Either(options):
                return f" {words('or')} ".join(map(relations, options))
            case IfThen(given, links):
                return f"{words('if')} {relations(given)} {words('then')} {relations(links)}"
            case ForAll(variables, where, links, sort):
                ranged = set(terms_in(where))
                parts = ", ".join(self.term(x) for x in variables if link.in_reals or x not in ranged)
                parts += f" {self.sign('in ℝ')}" * bool(parts and (where or link.in_reals))
                parts += ", " * bool(parts and where) + relations(where)
                return f"{relations(links)} {words(f'for all {sort}' if sort else 'for all')} {parts}"
            case Clause(_, left, right):
                return relations([Relation(left, "=", right)])

    def _clause(self, keyword: str, part: Sequence[Link] | Term | None) -> str:
        if not part:
            return ""
        return f" {self.words(keyword)} {self.term(part) if isinstance(part, Term) else self.relations(part)}"

    def show(self, part: Printable) -> str:
        term, words, sign = self.term, self.words, self.sign
        match part:
            case Term():
                return term(part)
            case Relation() | Integer() | Either() | IfThen() | ForAll() | Clause():
                return self.relations([part])
            case Limit(moving, to, point):
                end = term(point) + sign(to).removeprefix("at") if point else sign(to)
                return f"{words('as')} {term(moving)} {sign('->')} {end}"
            case Comparison(links, where, at):
                return self.relations(links) + self._clause("for", where) + self._clause("at", at)
            case Eventually(links, limit):
                return f"{words('eventually')} {self.relations(links)} {self.show(limit)}"
            case Order(left, "~", right, limit):
                return f"{term(left)} {sign('~')} {term(right)} {self.show(limit)}"
            case Order(left, symbol, right, limit):
                return f"{term(left)} = {self.name(symbol)}{self.brackets(term(right))} {self.show(limit)}"
            case Tends(moving, value, limit):
                end = term(value) if isinstance(value, Term) else sign(value)
                return f"{term(moving)} {sign('->')} {end} {self.show(limit)}"
            case FreeOf(whole, absent):
                return f"{term(whole)} {words('free of')} {term(absent)}"
            case Holds(condition):
                return words(written(condition))
            case Inclusion(member, whole_class):
                relation = "in" if member.kind == "function" else "subset"
                return f"{_named(member)} {words(relation)} {_named(whole_class)}"
            case Bound():
                return self._bound(part)
            case Stage():
                fields = [
                    f"{words(key)} {term(value)}" for key, value in vars(part).items() if value and key != "count"
                ]
                start = f"{term(part.count)} {words('stages')}" if part.count else words("stage")
                return f"{start} {', '.join(fields)}"
            case Value():
                return words(_value(part))
        raise TypeError(part)

    def _bound(self, bound: Bound) -> str:
        phrase = f"{bound.side} {'size ' * (bound.measure == 'size')}{bound.direction} bound"
        value = (
            self.name(bound.hidden) + self.brackets(self.term(bound.term)) if bound.hidden else self.term(bound.term)
        )
        clauses = self._clause("for", bound.range) + self._clause("at error", bound.at_error)
        return f"{self.words(phrase)} {value}{clauses}{' ' + self.show(bound.limit) if bound.limit else ''}"


_VALUE_FORMS = {
    "monomial": "monomial {}",
    "polynomial": "polynomial {}",
    "product": "product of {} inputs",
    "sparse": "polynomial of degree {} with {} monomials",
    "exponents": "monomial with exponents {3} for {0} = {1}..{2}",
    "formula": "{} -> {}",
    "bounded": "<= {}",
    "depth": "{}",
}


def _named(value: Value) -> str:
    """A name from another file is printed as that file's users write it."""
    names = [".".join(reversed(name.split("@", 1))) for name in value.names]
    return (" or " if value.kind == "each" else ", ").join(names) + (
        f"({', '.join(map(text, value.terms))})" if value.terms else ""
    )


def _raised(space: str, dimension: Term) -> str:
    return f"{space}^({text(dimension)})" if dimension.args else f"{space}^{text(dimension)}"


def _value(value: Value) -> str:
    if value.kind in _VALUE_FORMS:
        return _VALUE_FORMS[value.kind].format(*map(text, value.terms))
    if value.kind in ("box", "points"):
        low, high, dimension = value.terms
        ends = ("[{}, {}]" if value.kind == "box" else "{{{}, {}}}").format(text(low), text(high))
        return _raised(ends, dimension)
    if value.kind == "named" and value.names in (("R",), ("ℝ",)) and len(value.terms) == 1:
        return _raised(value.names[0], value.terms[0])
    if value.kind in ("named", "each"):
        return _named(value)
    if value.kind == "function" and not value.names:
        *inputs, body = map(text, value.terms)
        listed = ", ".join(inputs)
        return f"function {listed if len(inputs) == 1 else f'({listed})'} -> {body}"
    if value.kind in ("class", "function"):
        return f"{value.kind} {_named(value)}"
    return f"{value.kind}({_named(value)})" if value.names else value.kind
