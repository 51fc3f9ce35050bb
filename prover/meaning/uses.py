"""The premises that a line names."""

from collections.abc import Iterator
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
