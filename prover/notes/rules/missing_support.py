"""The only lower bound is said to stand in a note that cannot be found."""

from collections.abc import Iterator

from prover.findings import Diagnostic
from prover.notes.depth.argument import Argument


def check(argument: Argument) -> Iterator[Diagnostic]:
    passages = dict.fromkeys(bound.passage for bound in argument.supporting_bounds)
    missing = {passage: [link for link in argument.sources.links_in(passage) if not link.path] for passage in passages}
    if all(missing.values()) and not argument.outside_support:
        for passage, links in missing.items():
            yield Diagnostic(
                passage.span,
                "missing-support",
                f"the lower bound rests on `{links[0].name}`, which is not in the project",
                "restore that note, mend the link, or state the bound here",
                severity="warning",
            )
