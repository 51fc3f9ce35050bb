"""Definitions by descent on an integer: first values such as `let f(0, x) = x`, then `let f(k + 1, x) = …`.

Only a step that calls itself at smaller integers, and never below its first value, is accepted. Such equations always
have a solution, so they are a definition and assume nothing. Any outer variable in them becomes a further argument of
the symbol, which makes the equations closed. The name itself stands for a call together with its domain.
"""

from dataclasses import dataclass, replace

from prover.kernel import terms
from prover.kernel.functions import whole
from prover.kernel.terms import Term, apply, call, fold, number, subterms, variable
from prover.kernel.values import as_variable, domain, value
from prover.meaning.context import Equation, Module, Refused
from prover.meaning.expansion import Expander
from prover.meaning.lookalikes import refuse_value_at_a_point
from prover.meaning.model import Symbol, all_parts, is_dummy, parameter, quantified
from prover.meaning.scopes import Block, Definition
from prover.syntax.formulas import Clause
from prover.syntax.names import spelling, usually_real
from prover.syntax.statements import Statement

_COUNTER = "#counter"
_FORM = "write `let f(0, x) = …`, and then `let f(k + 1, x) = …` in terms of `f(k, …)`"
# Every natural number is a sum of four squares, and in that form the kernel can see its sign.
_ANY_NATURAL = apply("add", *(apply("pow", variable(f"#root{i}", integer=True), number(2)) for i in range(4)))


@dataclass
class Recursion:
    """Reads one equation of the definition of `name`."""

    module: Module
    block: Block
    line: Statement
    name: str

    def add(self, arguments: tuple[Term, ...], body: Term) -> Definition | None:
        """What the name means, once this equation is the step."""
        firsts = self.module.first_values.pop((self.block, self.name), [])
        numbered = [place for place, argument in enumerate(arguments) if argument.op == "number"]
        place = firsts[0].place if firsts else numbered[0] if numbered else None
        if place is None or (firsts and len(arguments) != len(firsts[0].parameters)):
            raise self._refuse(f"the arguments of `{self.name}` must be different names, or follow its first value")
        counter, offset = self._counter(arguments[place])
        names = [
            counter if at == place else argument.name * (argument.op == "variable")
            for at, argument in enumerate(arguments)
        ]
        if not all(names) or len(set(names)) < len(names):
            raise self._refuse(f"all arguments of `{self.name}` but one must be different names")
        parameters = tuple(map(parameter, names))
        expander = Expander(self.module, self.block, self.line, dict(zip(names, parameters, strict=True)))
        if place not in numbered:
            symbol = Symbol(call(self.module.fresh(self.name), *parameters), "recursive", parameters)
            self.block.names[self.name] = symbol
            try:
                return self._finish(
                    symbol, firsts, Equation(place, offset, parameters, expander.define(body, parameters, scalar=True))
                )
            finally:
                del self.block.names[self.name]
        if firsts and offset != firsts[-1].offset + 1:
            raise self._refuse(f"the first values of `{self.name}` must be at integers in a row")
        first = Equation(place, offset, parameters, expander.define(body, parameters, scalar=True))
        self.module.first_values[self.block, self.name] = [*firsts, first]
        return None

    def _refuse(self, message: str) -> Refused:
        return self.module.refuse(self.line.span_of_name(self.name), "syntax", message, _FORM)

    def _counter(self, argument: Term) -> tuple[str, int]:
        """The k and the 1 of `k + 1`."""
        parts = argument.args if argument.op == "add" else (argument,)
        names = [part.name for part in parts if part.op == "variable"]
        numbers = [part.value for part in parts if part.op == "number" and part.value.denominator == 1]
        if len(names) > 1 or len(names) + len(numbers) < len(parts) or (numbers[1:] and not names):
            raise self._refuse(
                f"`{self.name}` can only be defined at a whole number, at k, or at k plus a whole number"
            )
        return names[0] if names else "#first", int(sum(numbers))

    def _finish(self, symbol: Symbol, firsts: list[Equation], step: Equation) -> Definition:
        name, place, k = symbol.term.name, step.place, step.parameters[step.place]
        calls = [part for part in subterms(step.body.term) if part.op == "call" and part.name == name]
        if not calls and usually_real(k.name):
            raise self._refuse(f"after a first value, `{self.name}` would be defined at integers only")
        if not calls:
            refuse_value_at_a_point(self.module, self.block, self.line, self.name, [spelling(k.name)])
        for inner in calls:
            if whole(value(k) + step.offset - value(inner.args[place])) not in range(1, len(firsts) + 1):
                reach = "1" if len(firsts) == 1 else f"1 to {len(firsts)}"
                raise self._refuse(
                    f"this does not descend to a first value: `{self.name}` must call itself {reach} lower"
                )
        parts = all_parts((equation.body.term for equation in (*firsts, step)), self.module.program.symbols)
        outer = [part for part in parts if part.op == "variable" and not is_dummy(part.name)]
        for binder in (part for part in subterms(step.body.term) if part.op in terms.BINDING):
            letter = spelling(binder.args[0].name)
            if letter in map(spelling, (x.name for x in outer)) and not set(calls).isdisjoint(
                subterms(binder.args[-1])
            ):
                message = f"`{self.name}` was defined with another `{letter}` than the one that is bound here"
                help = f"give it an argument, as in `let {self.name}(0, {letter}) = …`"
                raise self.module.refuse(self.line.span, "ambiguous", message, help)

        def with_outer(part: Term, inner: list[Term]) -> Term:
            if part.op == "call":
                return call(part.name, *inner, *(outer if part.name == name else ()))
            return apply(part.op, *inner) if inner else part

        body = fold(step.body.term, with_outer)
        start = number(firsts[-1].offset + 1 - step.offset)
        clauses = [_clause(name, first, first.body.term, outer) for first in firsts]
        clauses.append(_clause(name, step, body, outer, start))
        everything = (*step.parameters, *(parameter(f"{x.name}#outer") for x in outer))
        called = tuple(dict.fromkeys(p for p in parts if p.op in ("call", *terms.BINDING) and p.name != name))
        self.module.register(Symbol(call(name, *everything), "recursive", everything, tuple(clauses), calls=called))

        # f(n) is defined if n is an integer from the first on, and if every equation on the way down is defined.
        others = [x for x in step.parameters if x is not k]
        bodies = [terms.replace(f.body.term, dict(zip(f.parameters, step.parameters, strict=True))) for f in firsts]
        step_needs = domain(terms.replace(body, {k: apply("add", start, _ANY_NATURAL)}))
        moves = any(inner.args[step.parameters.index(x)] is not x for inner in calls for x in others)
        if moves and any(as_variable(x) in need.free for need in (*step_needs, *domain(*bodies)) for x in others):
            raise self._refuse(f"`{self.name}` changes its other arguments, so it must be defined for all of them")
        index = variable(self.module.fresh(f"{k.name.partition('#')[0]}#sum0'"), integer=True)
        descent = apply("sum", index, start, _minus(k, step.offset), terms.replace(body, {k: index}))
        needed = [
            apply("factorial", _minus(k, firsts[0].offset)),
            *filter(domain, bodies[:1]),
            *(_from(first.offset, k, index, b) for first, b in zip(firsts[1:], bodies[1:], strict=True) if domain(b)),
            *[descent] * bool(step_needs),
        ]
        term = apply("provided", call(name, *step.parameters, *outer), *needed)
        size = fold(term, lambda _, inner: 1 + sum(inner))
        slots = fold(term, lambda part, inner: sum(inner) + (part in step.parameters))
        written = tuple(equation.body for equation in (*firsts, step))
        height = max(each.sum_height for each in written)
        return replace(step.body, term=term, size=size, slots=slots, sum_height=height, uses=written)


def is_counter(name: str) -> bool:
    """Whether it names the integer of a definition's step."""
    return _COUNTER in name


def _from(start: int, k: Term, index: Term, term: Term) -> Term:
    """It is defined if k is below the start, or if the term is."""
    return apply("sum", index, number(start), k, term)


def _minus(k: Term, offset: int) -> Term:
    return apply("add", k, number(-offset)) if offset else k


def _clause(name: str, equation: Equation, body: Term, outer: list[Term], start: Term | None = None) -> Clause:
    k = equation.parameters[equation.place]
    renamed = {k: quantified(k.name.partition("#")[0] + _COUNTER, integer=True)} if start else {}
    renamed |= {x: quantified(x.name.partition("#")[0]) for x in equation.parameters if x is not k}
    renamed |= {x: quantified(f"{x.name}#outer") for x in outer}
    counted = _minus(k, -equation.offset) if start else number(equation.offset)
    left = call(name, *(counted if x is k else x for x in equation.parameters), *outer)
    return Clause(tuple(renamed.values()), terms.replace(left, renamed), terms.replace(body, renamed), start)
