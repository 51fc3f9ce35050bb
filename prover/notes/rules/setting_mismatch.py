"""Every lower bound in the note is plainly for another norm, target or kind of network than the claim."""

from collections.abc import Iterator, Sequence

from prover.findings import Diagnostic, Remark
from prover.notes.depth.argument import Argument
from prover.notes.depth.bounds import Bound
from prover.notes.depth.passages import Passage
from prover.notes.review import Review
from prover.notes.rules.upper_bound_only import HEADLINE
from prover.notes.vocabulary import Vocabulary

SETTINGS = Vocabulary("settings")


def check(argument: Argument, review: Review) -> None:
    lowers = [bound for bound in argument.lower_bounds if bound.supports]
    uppers = [bound for bound in argument.bounds if bound.kind == "upper" and bound.side != "shallow"]
    if not lowers or SETTINGS.transfer.search(" ".join(passage.words for passage in argument.passages)):
        return
    for claim in argument.asserted:
        stated = [bound for bound in lowers if bound.passage.start != claim.passage.start]
        clashes = [next(_clashes(bound, uppers, claim.passage), None) for bound in stated]
        # A sentence that only mentions "the lower bound" speaks of one that is stated elsewhere.
        telling = [clash for clash, bound in zip(clashes, stated, strict=True) if clash or bound.is_quantified]
        if telling and all(telling) and not argument.is_supported_elsewhere:
            bound, (field, there, here) = next(pair for pair in zip(stated, clashes, strict=True) if pair[1])
            review.diagnostics.append(
                Diagnostic(
                    argument.note.span(claim.passage.start, claim.passage.end),
                    "setting-mismatch",
                    f"{HEADLINE}: the {field} differs. The lower bound is for {there}, the claim for {here}",
                    "prove the lower bound in the claim's setting, or narrow the claim to the bound's",
                    remarks=(Remark(argument.note.span(bound.passage.start, bound.passage.end), f"for {there}"),),
                )
            )


def _named(section: str, *sources: str) -> list[str]:
    """The values that the first source to name any does name."""
    patterns = SETTINGS.group(section)
    found = ([value for value, pattern in patterns.items() if pattern.search(words)] for words in sources)
    return next(filter(None, found), [])


def _contexts(bound: Bound) -> list[str]:
    passage = bound.passage
    return [
        bound.clause,
        passage.words,
        *(earlier.words for earlier in passage.earlier_in_block(2)),
        *passage.frame[:1],
    ]


def _clashes(lower: Bound, uppers: Sequence[Bound], claim: Passage) -> Iterator[tuple[str, str, str]]:
    """Each is a field, its value for the lower bound, and its value for the claim."""
    there = _contexts(lower)
    deep = " ; ".join(bound.clause for bound in uppers)
    here = claim.words, deep

    order = list(SETTINGS.group("norm"))
    ours, theirs = _named("norm", *here), _named("norm", *there)
    if ours and theirs and max(map(order.index, theirs)) < min(map(order.index, ours)):
        yield "norm", theirs[0], ours[0]
    elif theirs == order[:1] and not _named("norm", claim.words) and SETTINGS.approximation.search(claim.words):
        yield "norm", theirs[0], "approximation"

    def names_target(sources: Sequence[str]) -> list[str]:
        return _named("narrow_class", *sources) + _named("function", *sources)

    wide = _named("wide_class", *there)
    if (
        wide
        and not names_target(there[:2])
        and not _named("wide_class", claim.words)
        and (narrow := names_target(here))
    ):
        if names_target(here[:1]) or not _named("wide_class", deep):
            yield "target", wide[0], narrow[0]
    for field, section in ("target", "function"), ("target", "narrow_class"), ("activation", "activation"):
        ours, theirs = _named(section, *here), _named(section, *there)
        if ours and theirs and not {*ours, *_named(section, deep)} & {*theirs}:
            yield field, theirs[0], ours[0]
    for restriction in _named("restriction", *there):
        if restriction in _named("lifted", claim.words):
            yield "class of networks", restriction, "networks with no such restriction"
