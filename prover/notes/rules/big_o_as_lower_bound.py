"""Shallow networks are said to "require O(…)", which bounds their size from above."""

from collections.abc import Iterator

from prover.findings import Diagnostic
from prover.notes.depth.argument import Argument


def check(argument: Argument) -> Iterator[Diagnostic]:
    for passage in dict.fromkeys(bound.passage for bound in argument.bounds if bound.kind == "need"):
        yield Diagnostic(
            passage.span,
            "big-o-as-lower-bound",
            "O(…) bounds from above, so this does not say what shallow networks need",
            "write Ω(…) if no shallow network can be smaller, or say that this size suffices",
            severity="warning",
        )
