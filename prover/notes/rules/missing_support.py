"""The only lower bound is said to stand in a note that cannot be found."""

from prover.findings import Diagnostic
from prover.notes.depth.argument import Argument
from prover.notes.review import Review


def check(argument: Argument, review: Review) -> None:
    passages = dict.fromkeys(bound.passage for bound in argument.supporting_bounds)
    missing = {passage: [link for link in argument.sources.links_in(passage) if not link.path] for passage in passages}
    if all(missing.values()) and not argument.outside_support:
        for passage, links in missing.items():
            review.diagnostics.append(
                Diagnostic(
                    passage.span,
                    "missing-support",
                    f"the lower bound rests on `{links[0].name}`, which is not in the project",
                    "restore that note, mend the link, or state the bound here",
                    "warning",
                )
            )
