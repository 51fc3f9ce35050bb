"""The premises that a line names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from prover.kernel import terms
from prover.meaning.model import Node, Use


def named_premises(node: Node) -> Iterator[Use]:
    """What a line names, and what its claim offers. To name a claim is to name that claim's premises."""
    for use in node.premises():
        yield from _expanded(use)


def _expanded(use: Use) -> Iterator[Use]:
    yield use
    for inner in use.node.uses if use.node.kind == "claim" and not use.node.broken else ():
        values = {x: terms.replace(new, use.values) for x, new in inner.values.items()}
        yield from _expanded(replace(inner, span=use.span, values={**use.values, **values}))


def premises_beneath(lines: Iterable[Node]) -> list[Use]:
    """What they name, what those name in turn, and so on. Each comes once, with the values that first lead to it."""
    found = {use.node: use for line in lines for use in named_premises(line)}
    for use in (waiting := list(found.values())):
        for inner in (inner for inner in named_premises(use.node) if inner.node not in found):
            values = {x: terms.replace(new, use.values) for x, new in inner.values.items()}
            found[inner.node] = replace(inner, values={**use.values, **values})
            waiting.append(found[inner.node])
    return waiting
