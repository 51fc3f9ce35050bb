"""The premises that a line names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from prover.kernel import terms
from prover.meaning.model import Node, Use

_MOST_INSTANCES = 256  # of one line; lemmas that each use the last one twice would double them


def named_premises(node: Node) -> Iterator[Use]:
    """What a line names, and what its claim offers. To name a claim is to name that claim's premises."""
    for use in node.premises():
        yield from _expanded(use)


def _expanded(use: Use) -> Iterator[Use]:
    yield use
    for inner in use.node.uses if use.node.kind == "claim" and not use.node.broken else ():
        yield from _expanded(_inside(use, inner))


def premises_beneath(lines: Iterable[Node]) -> list[Use]:
    """What they name, what those name in turn, and so on, each at the values that lead to it."""
    found: dict[Node, list[Use]] = defaultdict(list)
    waiting = [use for line in lines for use in named_premises(line)]
    for use in waiting:
        if len(found[use.node]) < _MOST_INSTANCES and all(use.values != other.values for other in found[use.node]):
            found[use.node].append(use)
            waiting += (_inside(use, inner) for inner in named_premises(use.node) if not inner.node.broken)
    return [use for uses in found.values() for use in uses]


def _inside(use: Use, inner: Use) -> Use:
    values = {x: terms.replace(new, use.values) for x, new in inner.values.items()}
    return replace(inner, span=use.span, values={**use.values, **values})
