"""Where each name stands in a range and in the relations that it governs."""

from collections.abc import Iterator
from itertools import pairwise

from prover.kernel import terms
from prover.kernel.terms import BINDING, Term, subterms
from prover.syntax.formulas import (
    ForAll,
    Link,
    Links,
    ListChain,
    Relation,
    terms_in,
)


def chains_of(links: tuple[Link, ...]) -> tuple[ListChain, ...]:
    return links.chains if isinstance(links, Links) else ()


def heads_of(chain: ListChain) -> list[Term]:
    """The names where its variable stands: after the first sign of `a <= x <= b`, and before that of `x > a`."""
    return [x for x in chain[1 if len(chain) > 2 else 0] if x.op == "variable"]


def operands(chain: ListChain) -> list[Term]:
    return [term for listed in chain for term in listed]


def first_chain(written: ForAll) -> list[Term]:
    return operands(next(iter(chains_of(written.range)), ()))


def descents(written: ForAll) -> Iterator[tuple[Term, Term]]:
    """The y and the x of `x > y > 0`, where a reader takes x for the variable."""
    falling = {(link.left, link.right) for link in written.range if isinstance(link, Relation) and ">" in link.op}
    pairs = (pair for chain in chains_of(written.range) if len(chain) > 2 for pair in pairwise(operands(chain[:-1])))
    yield from ((y, x) for x, y in pairs if (x, y) in falling and x.op == "variable")


def siblings(written: ForAll) -> Iterator[tuple[Term, Term]]:
    """Letters that follow each other in the alphabet and in a chain, as in `0 < s <= t`, both ways round."""
    for x, y in (pair for chain in chains_of(written.range) for pair in pairwise(operands(chain))):
        if x.op == y.op == "variable" and len(x.name) == len(y.name) == 1 and abs(ord(x.name) - ord(y.name)) == 1:
            yield from ((x, y), (y, x))


def free_variables(*written: Term) -> list[Term]:
    parts = list(subterms(*written))
    indices = {part.args[0] for part in parts if part.op in terms.RANGED}
    return [part for part in parts if part.op == "variable" and part not in indices]


def written_arguments(written: ForAll) -> set[str]:
    """The names that are written as an argument, as a subscript, or as an end of a sum or an integral."""
    parts = list(subterms(*terms_in(written.links)))
    calls = (x for part in parts if part.op == "call" and part.name[0] != "#" for x in part.args)
    ends = (x for part in parts if part.op in BINDING for x in part.args[1:-1])
    subscripts = [part.name.partition("_")[2] for part in parts]
    return {x.name for x in subterms(*calls, *ends)}.union(subscripts, *subscripts)


def is_argument(x: Term, resolved: ForAll) -> bool:
    """Of a function that only has a name, or of a sum, an integral or a derivative of one."""
    parts = (part for part in subterms(*terms_in(resolved.links)) if part.op in ("call", *BINDING))
    return any(x in (inside := list(subterms(part))) and any(t.op == "call" for t in inside) for part in parts)
