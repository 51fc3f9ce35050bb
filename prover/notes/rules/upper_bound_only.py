"""An advantage of depth is asserted, and nothing bounds shallow networks from below."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator
from textwrap import shorten

from prover.findings import UPPER_BOUND_ONLY, Diagnostic, Remark, Skip
from prover.notes.depth.argument import Argument, Support
from prover.notes.depth.bounds import Bound
from prover.notes.depth.claims import Claim
from prover.notes.depth.passages import Passage
from prover.notes.review import Checked, Finding
from prover.notes.vocabulary import BOUNDS

WHAT = "depth claims"
_HELP = "state or cite a lower bound for shallow networks, on the same target and in the same norm; or claim less"
_NEAR = 1500  # characters
_MOST_REMARKS = 3  # of each kind
_LONGEST_QUOTE = 160


def check(argument: Argument) -> Iterator[Finding]:
    yield from (Skip(claim.passage.span, WHAT, claim.doubt) for claim in argument.claims if claim.doubt)
    for claim in argument.asserted:
        if support := _support(claim, argument):
            yield Remark(claim.passage.span, _credit(support, argument.path))
        elif doubt := _possible_support(claim, argument):
            yield Skip(claim.passage.span, WHAT, doubt)
            continue
        else:
            yield _diagnostic(claim, argument)
        yield Checked(WHAT)


def _support(claim: Claim, argument: Argument) -> Support | None:
    stated = _nearest(argument.plain_bounds, claim)
    if not stated:
        return argument.outside_support
    return argument.support_in(max(stated, key=lambda bound: bound.side == "shallow").passage)


def _credit(support: Support, path: str) -> str:
    file = posixpath.relpath(support.path, posixpath.dirname(path))
    where = f"line {support.line}" if support.path == path else f"{file}:{support.line}"
    return f"by {where}: {shorten(support.text, _LONGEST_QUOTE, placeholder=' …')}"


def _possible_support(claim: Claim, argument: Argument) -> str:
    if any(map(argument.sources.cites_unknown_work, _may_cite(claim.passage, argument))):
        return "it cites a work that is not in the library"
    near = (bound.passage for bound in _nearest(argument.possible_bounds, claim) if _is_near(bound, claim))
    return next((f"line {passage.span.line} may be a lower bound for shallow networks" for passage in near), "")


def _may_cite(claim: Passage, argument: Argument) -> list[Passage]:
    """The claim, and the sentences beside it in which a citation is not one for a construction."""
    beside = (passage for passage in (claim.before, claim.after) if passage and passage not in argument.bounding)
    return [claim, *(other for other in beside if other.block is claim.block or BOUNDS.shallow.search(other.words))]


def _nearest(bounds: list[Bound], claim: Claim) -> list[Bound]:
    at = bisect_left(bounds, claim.passage.start, key=lambda bound: bound.passage.start)
    around = bounds[max(0, at - _MOST_REMARKS) : at + _MOST_REMARKS]
    return sorted(around, key=lambda bound: abs(bound.passage.start - claim.passage.start))[:_MOST_REMARKS]


def _diagnostic(claim: Claim, argument: Argument) -> Diagnostic:
    """An error only if the claim rests on upper bounds, and nothing in the whole note may be a lower one."""
    uppers = [bound for bound in _nearest(argument.upper_bounds, claim) if _is_argument_for(bound, claim)]
    flawed = [bound for bound in _nearest(argument.lower_bounds, claim) if bound.flaw]
    distant = _nearest(argument.possible_bounds, claim)[:1]
    says = {bound.passage.span: bound.flaw or _as_upper(bound) for bound in [*uppers, *flawed]}
    says |= {bound.passage.span: "if this is the lower bound, say so beside the claim" for bound in distant}
    span = claim.passage.span
    if uppers:
        fault = "nothing here shows that a shallow network cannot do as well"
    else:
        fault = "an advantage of depth is asserted with no bound or source"
    return Diagnostic(
        span,
        "upper-bound-only",
        f"{UPPER_BOUND_ONLY}: {fault}",
        _HELP,
        severity="error" if uppers and not distant else "warning",
        remarks=tuple(Remark(*remark) for remark in sorted(says.items()) if remark[0] != span),
    )


def _is_near(bound: Bound, claim: Claim) -> bool:
    return abs(bound.passage.start - claim.passage.start) < _NEAR


def _is_argument_for(bound: Bound, claim: Claim) -> bool:
    """Any two will do: the claim is a conclusion, the bound is close to it, the bound is one that a theorem gives."""
    return claim.concluded + _is_near(bound, claim) + bool(BOUNDS.theoretical.search(bound.clause)) >= 2


def _as_upper(bound: Bound) -> str:
    return f"an upper bound for {bound.side} networks" if bound.side else "an upper bound"
