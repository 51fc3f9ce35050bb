"""Write an outcome down as a result and its diagnostics."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from prover.check.answers import Answer, Objection
from prover.explain import wording
from prover.explain.figures import chance_figures, figures_of
from prover.explain.meanings import in_words
from prover.explain.rates import is_half
from prover.findings import UPPER_BOUND_ONLY, Diagnostic, Figure, Findings, Remark, Result, Verdict
from prover.kernel.errors import TooLarge
from prover.kernel.formulas import Formula, compare
from prover.kernel.ledger import Entry, TwoProblems
from prover.kernel.polys import EXISTENCE
from prover.kernel.values import domain, value
from prover.meaning.classes import fields_of
from prover.meaning.lines import statement_of
from prover.meaning.model import ACCURACY, OWN_LIMITS, Cause, Node, Use, is_input
from prover.meaning.scopes import symbol_names
from prover.meaning.statements import Separation, about_curves, composition_terms, limit_of, terms_of
from prover.meaning.uses import named_premises
from prover.search.premises import oracle
from prover.syntax.formulas import Comparison, Holds, Inclusion, Relation, terms_in
from prover.syntax.names import written
from prover.syntax.printer import text
from prover.verdicts.book import Book, node_of
from prover.verdicts.checker import BY_CHANCE, Outcome

T = TypeVar("T")


def broken(node: Node, cause: Cause) -> Answer:
    """A statement that could not be resolved. If the cause is on its own line, that is already reported."""
    if (cause.file, cause.span.line) == (node.file, node.span.line):
        return Answer()
    rule = cause.rule if cause.rule in ("circular", "illustrative-constant") else "missing-premise"
    message = f"it cannot be checked, because of {wording.root(cause, node.file)}"
    if node.kind == "claim" and not any(
        is_half(use.node.formula, "shallow") and not use.node.broken for use in node.uses
    ):
        message += f"; until then it is an {UPPER_BOUND_ONLY}"
    return Answer(objections=(Objection(rule, message, "mend that first", cause=cause),))


def too_large(excess: Exception) -> Objection:
    return Objection("too-large", f"this is too large to check: {excess}", "split it into steps")


def rejected(node: Node, answer: Answer, fault: Exception) -> Answer:
    """The search found evidence, and the kernel or the ledger did not accept it."""
    answer = answer._replace(evidence=None, model=None)
    if isinstance(fault, TwoProblems):
        key, x, *meanings = fault.args
        taken = wording.listed(f"`{wording.shown(meant)}`" for meant in meanings)
        message = (
            f"{wording.named(node_of(key), node.file)} is assumed of one `{written(x.name)}`, here taken for {taken}"
        )
        target = wording.varying_target(fields_of(node_of(key)), written(x.name))
        help = f"give it one name throughout, `assume` its value, or if the target varies with it, write {target}"
        return answer._replace(objections=(Objection("missing-premise", message, help),))
    if isinstance(fault, TooLarge | RecursionError):
        return answer._replace(objections=(too_large(fault),))
    if not isinstance(fault, oracle.SEARCH_FAULTS):
        raise fault
    return answer._replace(left=answer.goals.claim if answer.goals else None)


def report(node: Node, answer: Answer, outcome: Outcome, book: Book, advise: bool) -> Findings:
    """With `advise`, it also looks for the figures of a success, and for what would mend a failure."""
    meaning = " ".join(_optional(partial(in_words, node, book), [])) if answer.goals else ""
    if outcome.result and outcome.entry:
        return _accepted(node, answer, replace(outcome.result, meaning=meaning), outcome.entry, advise)
    values = wording.counterexample(answer.model) if answer.model else {}
    gave_up = answer.left or any(objection.rule == "unproved" for objection in answer.objections)
    verdict: Verdict = "unproved" if gave_up else "flagged"
    result = (
        replace(outcome.result, counterexample=values)
        if outcome.result
        else Result(node.span, node.name, verdict, node.text)
    )
    objections = answer.objections or (*_stated_plainly(node, answer, values), *answer.set_aside)
    if advise and answer.goals:
        from prover.check.advice import with_advice

        objections = tuple(_optional(partial(with_advice, o, answer.goals, answer), o) for o in objections)
    return Findings(
        (replace(result, meaning=meaning),), tuple(_diagnostic(node, objection) for objection in objections)
    )


def _optional(extra: Callable[[], T], plain: T) -> T:
    """Advice and figures come from searches, and a fault in one must not cost the verdict."""
    try:
        return extra()
    except oracle.SEARCH_FAULTS:
        return plain


def goal_left(node: Node, left: Formula) -> str:
    """The part of the line at which the search stopped, as its user wrote it. Failing that, the whole line."""
    statement = statement_of(node)
    if isinstance(statement, Separation):
        limit = limit_of(statement) or OWN_LIMITS[ACCURACY]
        return f"that shallow size / deep size tends to infinity {text(limit)}"
    if isinstance(statement, Comparison) and not about_curves(statement) and not composition_terms(statement):
        for link in (link for link in statement.links if isinstance(link, Relation)):
            if left is compare(value(link.left), link.op, value(link.right)):
                return wording.said(replace(statement, links=(link,)))
    if needing := None if about_curves(statement) else domain(*terms_in(statement)).get(left):
        is_plain = not left.parts and not any(a.op in EXISTENCE for a in left.poly.atoms)
        needs = f", which needs {wording.goal_text(left)}" if is_plain else ""
        return f"that {wording.clipped(text(needing))} {'is defined' if is_plain or left.parts else 'exists'}{needs}"
    return wording.said(statement)


def _stated_plainly(node: Node, answer: Answer, values: dict[str, str]) -> Iterator[Objection]:
    if answer.left:
        left = goal_left(node, answer.left)
        yield Objection("unproved", f"no proof or counterexample was found; the goal left is {left}")
    elif answer.evidence:
        factor = values.get("factor") if isinstance(statement_of(node), Separation) else None
        at = wording.assignments({name: shown for name, shown in values.items() if not (factor and name == "factor")})
        if factor and at and not answer.evidence.proof:
            message, link = "it does not follow: the bounds allow", ""
            at += f", and then the shallow size does not stay above {factor} times the deep size"
        elif answer.evidence.proof:
            message, link = "it contradicts what is known of this target", ", at"
        elif answer.premises:
            message, link = "it does not follow: the premises hold and it fails", " with"
        else:
            message, link = "it is false", " at"
        yield Objection("refuted", f"{message}{link} {at}" if at else message, _unnamed_citations(node))


def _unnamed_citations(node: Node) -> str:
    named, names = {use.node for use in named_premises(node)}, symbol_names(terms_in(node.formula))
    lists = (block.cited_on.get(name, ()) for block in node.scope.block.outwards() for name in sorted(names))
    cited = next((each for above in lists for each in above if each.span < node.span and each not in named), None)
    return f"a citation counts only where it is named, as in `using {cited.label}`" if cited else ""


def _diagnostic(node: Node, objection: Objection) -> Diagnostic:
    remarks = []
    place = objection.cause or objection.premise
    if place and place.file == node.file and place.span.line != node.span.line:
        remarks.append(Remark(place.span, "the root cause" if objection.cause else "stated here"))
    found = Diagnostic(node.span, objection.rule, objection.message, objection.help, read_as=node.text)
    return replace(found, remarks=tuple(remarks), fixes=objection.fixes)


def sources(answer: Answer) -> tuple[Node, ...]:
    """The lines that a proof took."""
    if not (answer.goals and answer.evidence):
        return ()
    hypotheses = filter(None, map(answer.goals.supply.in_force.source, answer.evidence.given))
    return tuple(dict.fromkeys([*hypotheses, *(node_of(each.key) for each in answer.evidence.instances)]))


def _accepted(node: Node, answer: Answer, result: Result, entry: Entry, advise: bool) -> Findings:
    figures = (
        _optional(partial(figures_of, answer.goals, answer.premises), list[Figure]()) if advise and answer.goals else []
    )
    figures += chance_figures(entry)
    notes = (*_notes(node, answer), *(note for note in result.notes if note != BY_CHANCE))
    return Findings((replace(result, figures=tuple(figures), notes=notes),), tuple(_unused(node, answer)))


def _notes(node: Node, answer: Answer) -> Iterator[str]:
    if names := [written(constant.name) for constant in node.implicit]:
        taken = "are taken as positive constants" if names[1:] else "is taken as a positive constant"
        yield f"{wording.listed(names)} {taken}"
    if any(premise.theorem for premise in answer.premises) and (inputs := _inputs(node)):
        yield f"the target's {'inputs are' if inputs[1:] else 'input is'} {wording.clipped(wording.listed(inputs))}"
    for source in sources(answer):
        if isinstance(source.formula, Inclusion) and source.kind == "assume" and node.scope.holds(source):
            yield f"it takes `{text(source.formula)}` as assumed"


def _inputs(node: Node) -> list[str]:
    """Every letter of a polynomial is one, even where its writer meant a coefficient."""
    return [written(term.name) for term in terms_of(fields_of(node).get("target")) if is_input(term.name)]


def _was_listed(use: Use, node: Node) -> bool:
    is_given = use.node.kind in ("bound", "condition") or isinstance(use.node.formula, Holds)
    return not is_given and not (use.node.stages and composition_terms(node.formula))


def _unused(node: Node, answer: Answer) -> Iterator[Diagnostic]:
    used = set(sources(answer))
    reasons = {objection.premise: objection.message for objection in answer.set_aside}
    for use in node.uses:
        stands_for = {inner.node for inner in named_premises(node) if inner.span == use.span}
        warn = partial(Diagnostic, use.span, "unused-premise", severity="warning")
        if use.node in reasons:
            yield warn(f"the proof does without it: {reasons[use.node]}")
        elif used.isdisjoint(stands_for) and _was_listed(use, node):
            yield warn(f"the proof does not need `{use.name}`", "take it out of the list")
