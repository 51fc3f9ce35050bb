"""Arguments that a reader would expect to reach further into a definition than they do."""

from collections.abc import Iterator, Mapping

from prover.kernel.terms import BINDING, Term, subterms
from prover.meaning.model import Symbol, is_dummy, is_let
from prover.meaning.scopes import Block, Definition
from prover.meaning.ties import follows
from prover.syntax.names import spelling

Doubts = Iterator[tuple[str, str]]  # each with its help


def expected_captures(name: str, body: Term, values: Mapping[Term, Term]) -> Doubts:
    """After `let I(f) = integral(f for x = 0..1)`, a reader would integrate `I(x^2)` over its x."""
    for binder in (part for part in subterms(body) if part.op in BINDING):
        index, *ends, inside = binder.args
        letter, inner = spelling(index.name), set(subterms(inside))
        # In `I(f, x)` and `D(f, x)`, the argument for x names the variable.
        namesakes = (argument for x, argument in values.items() if spelling(x.name) == letter)
        is_slope = binder.op == "derivative"
        named = subterms(*namesakes) if is_slope or all(spelling(x.name) != letter for x in subterms(*ends)) else ()
        letters = {spelling(x.name) for x in named if x.op == "variable"} | (set() if is_slope else {letter})
        for argument in (values[x] for x in inner.intersection(values).difference(subterms(*ends))):
            is_number = index in inner and argument.op == "variable"
            if not is_number and any(spelling(x.name) in letters for x in subterms(argument)):
                message = f"`{name}` binds its own `{letter}`, and would hold the one in its argument fixed"
                yield message, "write it out, or use another letter"


def tied_parameters(
    name: str, body: Term, values: Mapping[Term, Term], block: Block, symbols: Mapping[str, Symbol]
) -> Doubts:
    """After `assume y = x^2`, a reader takes the y of `let f(x) = x + y` to change with the argument."""
    if all(part.op != "variable" or is_dummy(part.name) for part in subterms(body)):
        return
    for x, argument in values.items():
        outer = block.meaning(spelling(x.name))
        if is_let(outer) and argument is not outer.term and (y := follows(outer.term, body, block.here(), symbols)):
            message = f"an equation ties `{spelling(y.name)}` to `{spelling(x.name)}`, but `{name}` holds it fixed"
            yield message, "define it as a function, or rename the parameter"


def rebound_definition(definition: Definition, rebound: Mapping[str, object]) -> str | None:
    """The name of one that it is written with, among those that now mean something else."""
    names = {id(meaning): name for name, meaning in rebound.items() if isinstance(meaning, Definition)}
    waiting, seen = list(definition.uses) if names else [], set[int]()
    for each in (each for each in waiting if id(each) not in seen):
        seen.add(id(each))
        waiting += each.uses
    return min((names[each] for each in seen.intersection(names)), default=None)
