"""Written terms to resolved ones: names are looked up, definitions expanded, and the indices of sums kept apart."""

import dataclasses
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import TypeVar

from prover.kernel.functions import evidently_integer, whole
from prover.kernel.terms import (
    BINDING,
    NAMED_FUNCTIONS,
    RANGED,
    Term,
    apply,
    call,
    fold,
    number,
    replace,
    subterms,
    variable,
)
from prover.kernel.values import domain, value
from prover.meaning.captures import expected_captures, rebound_definition, tied_parameters
from prover.meaning.context import Module, Refused
from prover.meaning.lookalikes import refuse_call
from prover.meaning.model import ACCURACY, SIZE, Cause, Symbol, all_parts, is_dummy, is_let, is_parameter, is_provided
from prover.meaning.quantifiers import Quantifier
from prover.meaning.scopes import Binding, Block, Definition, declared_name
from prover.meaning.signs import has_sign
from prover.meaning.subscripts import fixed_despite_subscript, named_after
from prover.meaning.vectors import COMPONENT, TRANSPOSED, VECTOR, Mismatch, compared, is_vector, without_vectors
from prover.syntax.errors import MAX_DEFINITION_DEPTH, MAX_TERM_SIZE
from prover.syntax.formulas import (
    CURVES,
    Comparison,
    ForAll,
    Link,
    Relation,
    is_quantity,
    map_terms,
)
from prover.syntax.names import spelling, split_letter, usually_integer, usually_real
from prover.syntax.spellings import BUILT_IN_OPERATIONS, CROSS, DOT, FIRST, NORM, ODD_ROOT
from prover.syntax.statements import Statement

T = TypeVar("T")
U = TypeVar("U")

BINDS_SIZE = {"N": SIZE}
BINDS_ACCURACY = {"ε": ACCURACY}
BINDS_BOTH = BINDS_SIZE | BINDS_ACCURACY
_TOTAL = ("number", "variable", "call", "e", "pi", "add", "mul", "neg", "exp", "abs", "ceil", "floor", "min", "max")
_USE_DOT = "for an inner product, write `dot(u, v)`"
_GAMMA_CALLED = re.compile(r"(?<![\\\w])gamma\(")


def _names_a_vector(meaning: Binding | None) -> bool:
    return isinstance(meaning, Definition) and meaning.term.name == VECTOR and not meaning.parameters


def _only_under_a_range(body: Term, values: Mapping[Term, Term]) -> Iterator[Term]:
    """The parameters that an empty range would leave unused, where that could hide an undefined argument."""
    ranged = {part: apply("add", *part.args[1:3]) for part in subterms(body) if part.op in RANGED}
    outside = set(subterms(replace(body, ranged))) if ranged else values
    numbers = (x for x in values if x not in outside and all(part.name[:1] != "#" for part in subterms(values[x])))
    yield from (x for x in numbers if domain(values[x]))


class Expander:
    """Resolves the terms of one line.

    `bound` gives the names that the line binds itself. `undeclared` may give a meaning to a name that has none.
    `opaque` says which functions that nobody declared may stay as they are.
    """

    def __init__(
        self,
        module: Module,
        block: Block,
        line: Statement,
        bound: Mapping[str, Term] | None = None,
        undeclared: Callable[[str], Symbol | None] = lambda name: None,
        opaque: Callable[[str], bool] = lambda name: False,
        fresh_indices: bool = False,
    ) -> None:
        self._module, self._block, self._line = module, block, line
        self._bound = dict(bound or {})
        self._undeclared, self._opaque, self._fresh_indices = undeclared, opaque, fresh_indices
        self._size = self._depth = self._sum_height = self._open_sums = 0
        self._uses: list[Definition] = []
        self._may_rebind = False  # then what is assumed of a variable may not hold of its namesake
        self._has_vectors, self._has_cross = False, bool(CROSS.search(line.source))

    def __call__(self, part: T) -> T:
        if isinstance(part, Comparison) and (part.range or any(isinstance(link, ForAll) for link in part.links)):
            return self._quantified(part)  # type: ignore[return-value]
        if isinstance(part, Comparison):
            return dataclasses.replace(part, links=self.links(part.links), at=self(part.at))
        return map_terms(part, self._number)

    def links(self, links: tuple[Link, ...]) -> tuple[Link, ...]:
        """An equation between vectors becomes one between their components."""

        def relation(written: Relation) -> Link:
            resolved = Relation(self._term(written.left), written.op, self._term(written.right))
            return self._without_vectors(compared, resolved) if self._has_vectors else resolved

        return map_terms(links, self._number, relation)

    def _quantified(self, stated: Comparison) -> Comparison:
        """Its variables stay bound for the rest of the line, which may say `by induction on` one."""
        at, outer = self(stated.at), self._bound
        self._may_rebind = any(isinstance(link, ForAll) for link in stated.links)

        def expand(written: ForAll, new: Mapping[str, Term]) -> ForAll:
            self._bound = {**outer, **new}
            return ForAll((), self.links(written.range), self.links(written.links))

        resolved, bound = Quantifier(self._module, self._block, self._line, outer).resolve(stated, expand)
        self._bound = outer | bound
        return dataclasses.replace(resolved, at=at)

    def _number(self, written: Term) -> Term:
        term = self._term(written)
        return self._without_vectors(without_vectors, term) if self._has_vectors else term

    def _without_vectors(self, remove: Callable[[T], U], part: T) -> U:
        try:
            return remove(part)
        except Mismatch as mismatch:
            help = "declare vectors as in `let u, v: vector(d)`, and compare `dot(u, v)`, `norm(u)` or `u(i)`"
            raise self._module.refuse(self._line.span, "syntax", str(mismatch), help) from None

    def define(self, body: Term, parameters: tuple[Term, ...], scalar: bool = False) -> Definition:
        self._may_rebind = True
        term = self._number(body) if scalar else self._term(body)
        slots = fold(term, lambda part, inner: sum(inner) + (part in parameters)) if parameters else 0
        measures = self._size, slots, self._depth + 1, self._sum_height
        return Definition(term, parameters, *measures, self._has_vectors, tuple(self._uses))

    def _term(self, term: Term) -> Term:
        self._size += 1
        if term.op in ("variable", "call"):
            return self._name(term)
        if term.op in BINDING:
            return self._binder(term)
        if (
            term.op == "gamma"
            and _GAMMA_CALLED.search(self._line.source)
            and (self._block.meaning("γ") or self._undeclared("γ"))
        ):
            help = "for a product, write `gamma * (…)`; for the function, `Gamma(…)`"
            raise self._module.refuse(self._line.span, "ambiguous", "`gamma` could be a constant here", help)
        if term.op in NAMED_FUNCTIONS and getattr(self._block.meaning(term.op), "parameters", None):
            return self._name(call(term.op, *term.args))  # a setting also sees what is declared below it
        if term.op == "pow" and term.args[1].name in ("T", "⊤"):
            return self._power_or_transpose(*term.args)
        parts = list(map(self._term, term.args))
        is_doubled = term.op == "abs" and term.args[0].op == "abs" and "abs" not in self._line.source
        if is_doubled and self._vectors_among(parts[0].args):
            return call(NORM, *parts[0].args, number(2))  # `||u||`
        if term.op == "mul" and self._has_cross and self._vectors_among(parts) > 1:
            raise self._module.refuse(self._line.span, "ambiguous", "`×` between vectors is no inner product", _USE_DOT)
        if term.op == "mul" and self._line.has_bare_call and self._vectors_among(parts) > 1:
            called = (part for x, part in zip(term.args[:-1], parts, strict=False) if x.op in BUILT_IN_OPERATIONS)
            if self._vectors_among(called):
                message = "a function with no brackets could take the first vector, or the inner product"
                raise self._module.refuse(self._line.span, "ambiguous", message, "put its argument in brackets")
        return apply(term.op, *parts) if parts else term

    def _vectors_among(self, terms: Iterable[Term]) -> int:
        return sum(self._without_vectors(is_vector, term) for term in terms) if self._has_vectors else 0

    def _refuse_products_of_vectors(self, name: str, body: Term, values: Mapping[Term, Term]) -> None:
        """After `let g(t) = t sigmoid(t)`, `g(u)` would be an inner product, and not g of each component."""
        vectors = {x for x, argument in values.items() if self._vectors_among([argument])}
        for product in (p for p in subterms(body) if vectors and p.op == "mul" and vectors & set(subterms(p))):
            if self._vectors_among(replace(factor, values) for factor in product.args) > 1:
                message = f"`{name}` would multiply two vectors, by components or as an inner product"
                raise self._refuse(name, "ambiguous", message, f"{_USE_DOT}; for a component, `{name}(u(i))`")

    def _first(self, written: Term) -> Term:
        """`{a, ..., b}` is the integers between its ends, and a reader would start it at a."""
        first = value(term := self._number(written))
        if not evidently_integer(first) and not (first.free and all(x.integer for x in first.free)):
            help = "declare its start as an integer, or write `a <= k <= b and k in ℤ`"
            raise self._module.refuse(self._line.span, "ambiguous", "this run may not start at an integer", help)
        return term

    def _odd_root(self, written: Term, degree: Term) -> Term:
        """Unlike the power, a root whose degree is an odd number is defined for a negative number too."""
        x, degree = self._number(written), self._number(degree)
        exponent = apply("div", number(1), degree)
        is_signed = not self._may_rebind and has_sign(x, self._block.here(), self._module.program, strict=False)
        if (whole(value(degree)) or 0) % 2 == 0 or is_signed:
            return apply("pow", x, exponent)
        self._size *= 2
        above, below = (apply("pow", apply("max", side, number(0)), exponent) for side in (x, apply("neg", x)))
        return apply("add", above, apply("neg", below))

    def _power_or_transpose(self, written: Term, exponent: Term) -> Term:
        base = self._term(written)
        if self._has_vectors and self._without_vectors(is_vector, base):
            return call(TRANSPOSED, base)
        return apply("pow", base, self._term(exponent))

    def _binder(self, term: Term, binds_anew: bool = False) -> Term:
        """An index is named for the height of its sum, so equal sums are equal terms and nested ones never clash."""
        index, *ends, body = term.args
        outer_height, outer_bound = self._sum_height, self._bound
        self._sum_height, integer = 0, term.op in ("sum", "product", "greatest")
        ends = list(map(self._term, ends))
        unnamed = variable(f"{index.name}#sum-open{self._open_sums}", integer)
        if binds_anew := binds_anew or term.op in RANGED:
            self._bound = {own: x for own, x in outer_bound.items() if own != index.name} | {index.name: unnamed}
        self._open_sums += 1
        body = self._term(body)
        self._open_sums -= 1
        if not binds_anew:  # the variable of `derivative(f, x)` is the outer one, which definitions may mention
            if (unnamed := ends[0]).op != "variable" or unnamed.integer:
                message = f"a derivative needs a real variable, and `{index.name}` is none"
                raise self._refuse(index.name, "syntax", message)
            if not is_parameter(unnamed.name) and any(is_parameter(part.name) for part in subterms(body)):
                message = f"this derivative would hold the arguments fixed, even if they depend on `{index.name}`"
                raise self._refuse(index.name, "ambiguous", message, f"make `{index.name}` an argument too")
            for part in subterms(body):
                self._refuse_bound_subscript(index.name, part, [index.name])
        outer = self._block.meaning(index.name) or (index.name[0].isupper() and self._block.list_of(index.name))
        if term.op == "integral" and (isinstance(outer, Definition) or getattr(outer, "parameters", None)):
            message = f"`{index.name}` is a function or a definition, so this could be an integral with respect to it"
            raise self._refuse(index.name, "ambiguous", message, "use another letter for the variable")
        if term.op in ("sup", "inf", "greatest") and is_let(outer) and outer.integer != integer:
            message = f"`{index.name}` is declared with another sort than this ranges over"
            help = "`max` and `min` range over integers, and `sup` and `inf` over real numbers"
            raise self._refuse(index.name, "ambiguous", message, help)
        height = self._sum_height + 1
        self._sum_height, self._bound = max(outer_height, height), outer_bound
        name = f"{index.name}#sum{height}"
        index = variable(self._module.fresh(f"{name}'") if self._fresh_indices else name, integer)
        return apply(term.op, index, *ends, replace(body, {unnamed: index}))

    def _spelt_otherwise(self, term: Term) -> Term | None:
        """`a_i` for `a(i)`, and `f'(x)`, where neither is declared as it stands."""
        name, (stem, _, subscript) = term.name, term.name.partition("_")
        if name.endswith("'") and len(term.args) == 1:
            t = variable("t#prime")
            return self._binder(apply("derivative", t, term.args[0], call(name[:-1], t)), binds_anew=True)
        meaning = self._block.meaning(stem) if subscript and not term.args else None
        if not isinstance(meaning, Symbol | Definition) or not (
            count := len(meaning.parameters) or int(_names_a_vector(meaning))
        ):
            return None
        indices = [subscript] if count == 1 else list(subscript)
        has_slopes = count > 1 or (isinstance(meaning, Definition) and meaning.term.name != VECTOR)
        declared = (self._block.meaning(i) for i in indices if has_slopes)
        is_real = any(map(usually_real, indices)) or any(is_let(each) and not each.integer for each in declared)
        if is_real and not all(getattr(self._bound.get(i), "integer", False) for i in indices):
            message = f"`{name}` could be a value of `{stem}`, or a derivative"
            raise self._refuse(name, "ambiguous", message, f"write `{stem}(…)` or `derivative(…)`")
        return self._term(
            call(stem, *(number(int(i)) if i.isdecimal() and len(i) < 20 else variable(i) for i in indices))
        )

    def _name(self, term: Term) -> Term:
        name = term.name
        if name in (NORM, DOT):
            self._has_vectors = True
            return call(name, *map(self._term, term.args))
        if name in (FIRST, ODD_ROOT):
            return self._first(*term.args) if name == FIRST else self._odd_root(*term.args)
        if name in self._bound and term.op == "variable":
            refuse_call(self._module, self._block, self._line, name, None)
            if "_" in name:
                self._refuse_bound_subscript(name, variable(name), list(self._bound)[list(self._bound).index(name) :])
            return self._bound[name]
        if name in self._bound and not _names_a_vector(self._block.meaning(name)):
            message = f"`{name}` is a variable of this line, and also a function that is declared above"
            raise self._refuse(name, "ambiguous", message, "use another letter for the variable")
        if term.op == "call" and self._opaque(name):
            if self._open_sums and is_quantity(name):
                message = f"`{name}` cannot stand inside a sum, an extreme, an integral or a derivative"
                raise self._module.refuse(self._line.span, "syntax", message, "bound it at each point, with `for`")
            own = (SIZE if name.endswith("error") else ACCURACY,) if name in CURVES else map(self._term, term.args)
            return call(name, *own)
        meaning = self._meaning(name)
        if meaning or self._block.list_of(name):
            refuse_call(self._module, self._block, self._line, name, meaning)
        if meaning is None:
            if other := self._spelt_otherwise(term):
                return other
            raise self._unknown(name)
        if isinstance(meaning, Cause):
            raise Refused(meaning)
        if meaning.parameters or _names_a_vector(meaning):
            self._refuse_bound_entry(name, name)
        if _names_a_vector(meaning) and len(term.args) == 1:
            self._has_vectors = True
            return call(COMPONENT, self._term(variable(name)), self._term(term.args[0]))
        if len(term.args) != len(meaning.parameters):
            raise self._wrong_arguments(term, len(meaning.parameters))
        if isinstance(meaning, Definition):
            return self._expand(term, meaning)
        stem, _, subscript = name.partition("_")
        is_index = subscript.strip("0").isdecimal() or (len(subscript) == 1 and usually_integer(subscript))
        if is_index and (owner := self._block.meaning(stem)) and _names_a_vector(owner):
            message = f"`{name}` is declared by itself, so it would be no component of `{stem}`"
            raise self._refuse(name, "ambiguous", message, "remove its declaration, or rename it")
        if "_" in name:
            afresh = () if name in self._block.names else self._block.replaced
            self._refuse_bound_subscript(name, term, [*self._bound, *afresh])
        return call(meaning.term.name, *map(self._term, term.args)) if term.args else meaning.term

    def _refuse_bound_subscript(self, name: str, term: Term, bound: Collection[str]) -> None:
        """`a_j` would not change with the j that this line binds, unless that is also one of its arguments."""
        for own in named_after(term.name, term.args, self._block, [*self._bound, *bound]):
            if own in bound:
                raise self._refuse(name, "ambiguous", *fixed_despite_subscript(spelling(term.name), own))

    def _refuse_bound_entry(self, name: str, stem: str) -> None:
        """Binding `x_1` would leave the first entry of x as it is."""
        for entry in (own for own in self._bound if own.startswith(f"{stem}_")):
            message = f"`{entry}` is a variable of its own here, so it would be no entry of `{stem}`"
            raise self._refuse(name, "ambiguous", message, f"use another letter, or write out the entries of `{stem}`")

    def _expand(self, use: Term, definition: Definition) -> Term:
        size_before, depth_before, height_before = self._size, self._depth, self._sum_height
        self._depth = self._sum_height = 0
        self._has_vectors |= definition.has_vectors
        arguments = [self._term(argument) for argument in use.args]
        sums_meet = bool(definition.sum_height and (self._sum_height or self._fresh_indices))
        self._size += definition.size + max(0, definition.slots - 1) * (self._size - size_before)
        self._depth = max(depth_before, self._depth + definition.depth)
        self._sum_height = max(height_before, self._sum_height, definition.sum_height)
        if self._size > MAX_TERM_SIZE or self._depth > MAX_DEFINITION_DEPTH:
            limits = f"{MAX_TERM_SIZE:,} operations, or {MAX_DEFINITION_DEPTH:,} definitions inside one another"
            raise self._refuse(use.name, "too-large", f"with `{use.name}` expanded, this has more than {limits}")
        if sums_meet:
            message = f"`{use.name}` is defined by a sum, so it cannot be put inside, or around, another here"
            raise self._refuse(use.name, "too-large", message, "write its sum out")
        bound = {name: self._block.meaning(name) for name, x in self._bound.items() if is_dummy(x.name)}
        if definition.uses and (other := rebound_definition(definition, self._block.replaced | bound)):
            raise self._refuse_other(use.name, other)
        self._uses.append(definition)
        body = self._as_read_here(use.name, definition.term)
        if not arguments:
            return body
        values, used = dict(zip(definition.parameters, arguments, strict=True)), set(subterms(body))
        used -= set(_only_under_a_range(body, values))
        self._refuse_products_of_vectors(use.name, body, values)
        tied = tied_parameters(use.name, body, values, self._block, self._module.program.symbols)
        for doubt in chain(expected_captures(use.name, body, values), tied):
            raise self._refuse(use.name, "ambiguous", *doubt)
        # An argument must be defined even if the body ignores it.
        ignored = [x for name, x in values.items() if name not in used and any(t.op not in _TOTAL for t in subterms(x))]
        body = replace(body, values)
        return apply("provided", body, *ignored) if ignored else body

    def _as_read_here(self, name: str, body: Term) -> Term:
        """A definition's N and ε are those that the line binds. No other name in it may have changed its meaning."""
        rebound = {declared_name(self._block.meaning(own)) for own in self._bound}
        shared = {own: term for own, term in self._bound.items() if own in BINDS_BOTH and not is_dummy(term.name)}
        if not (self._bound or self._block.hidden):
            return body
        symbols, values = self._module.program.symbols, {}
        for part in (part for part in all_parts([body], symbols) if part.name in symbols):
            own, symbol = spelling(part.name), symbols[part.name]
            if own in shared and not part.args and not is_provided(symbol):
                values[part] = shared[own]
            elif part.name in rebound or symbol.term in self._block.hidden:
                raise self._refuse_other(name, own)
            else:
                self._refuse_bound_subscript(name, part, self._bound)
                if part.args:
                    self._refuse_bound_entry(name, own)
        return replace(body, values) if values else body

    def _refuse_other(self, name: str, letter: str) -> Refused:
        message = f"`{name}` was defined with another `{letter}` than the one that is meant here"
        help = f"give it an argument, as in `let {name}({letter}) = …`, and write `{name}({letter})`"
        return self._refuse(name, "ambiguous", message, help)

    def _meaning(self, name: str) -> Binding | None:
        if is_quantity(name):
            raise self._refuse(name, "syntax", f"`{name}` can only be compared in a `show`")
        if "." in name:
            owner, own = self._module.owner(name, self._line.span_of_name(name))
            return owner.top.names.get(own)
        if (waiting := self._module.first_values) and any((block, name) in waiting for block in self._block.outwards()):
            raise self._refuse(name, "unknown-name", f"`{name}` has no step yet", f"add `let {name}(k + 1) = …` above")
        return self._block.meaning(name) or self._undeclared(name)

    def _known(self) -> Iterator[str]:
        return chain(self._bound, *(reversed(block.names) for block in self._block.outwards()))

    def _unknown(self, name: str) -> Refused:
        span, help = self._line.span_of_name(name), f"declare it first, as in `let {name}: real` or `let {name} > 0`"
        head, tail = name[:-1], name[-1]
        if head and tail.isalpha() and split_letter(head) and (tail in self._bound or self._block.meaning(tail)):
            return self._module.misspelt(span, f"`{name}` is not declared", [f"{head} {tail}"], help)
        if name.isalpha() and 1 < len(name) < 5 and all(c in self._bound or self._block.meaning(c) for c in name[1:]):
            return self._module.misspelt(span, f"`{name}` is not declared", [" ".join(name)], help)
        return self._module.unknown(span, "variable", name, self._known(), help)

    def _wrong_arguments(self, term: Term, wanted: int) -> Refused:
        if not wanted:
            return self._refuse(term.name, "syntax", f"`{term.name}` takes no arguments", "write `*` for a product")
        return self._refuse(term.name, "syntax", f"`{term.name}` takes {wanted} argument{'s' * (wanted > 1)}")

    def _refuse(self, name: str, rule: str, message: str, help: str = "") -> Refused:
        return self._module.refuse(self._line.span_of_name(name), rule, message, help)
