"""Turn what a statement names under `using` into premises: only results that stand, with their hypotheses met."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from prover.graph.model import ACCURACY, SIZE, Cause, Node, Use
from prover.graph.scopes import symbol_names
from prover.kernel import terms
from prover.syntax.formulas import ERROR_OF, Bound, Holds, Inclusion
from prover.syntax.names import written
from prover.theory import compositions, premises, theorems
from prover.theory.meanings import Malformed, about_curves, composition_terms, limit_of, terms_of
from prover.theory.premises import Demand, Premise, Support, fields_of, substituted
from prover.verdicts import wording
from prover.verdicts.answers import Answer, Objection, Question
from prover.verdicts.consistency import as_hypothesis
from prover.verdicts.oracle import Settled
from prover.verdicts.reasoner import PROPOSITIONS, Reasoner, assumed

EARLIER_LINES, EARLIER_PREMISES = 200, 12
Standing = Callable[[Node], Support | Cause | None]  # of a show or a claim; None while it is not yet checked


@dataclass
class _Request:
    """A use on its way to becoming a premise."""

    use: Use
    support: Support
    demands: list[Demand]
    discharged: list[Node]  # hypotheses of the premise that it no longer rests on
    reasons: list[Premise] = field(default_factory=list)


class Gathering:
    """The premises of one statement. `question` offers those that can be used, and `objections` accounts for the rest."""

    def __init__(self, node: Node, question: Question, reasoner: Reasoner, standing: Standing) -> None:
        self._node, self._reasoner, self._standing = node, reasoner, standing
        self.question = question
        self.objections: list[Objection] = []
        self.undischarged: list[Objection] = []
        waiting = [request for use in node.premises() for request in self._requests(use)]
        while waiting and len(left := [request for request in waiting if not self._admit(request)]) < len(waiting):
            waiting = left
        for request in waiting:
            self._refuse(request)
        if about_curves(question.statement) and node.kind == "show":
            self._add_theorems()

    def _name(self, use: Use) -> str:
        return f"`{use.name}`" if use.node.name else wording.named(use.node, self._node.file)

    def _requests(self, use: Use) -> Iterator[_Request]:
        node, name = use.node, self._name(use)
        support = node.broken or (self._standing(node) if node.kind in ("show", "claim") else assumed(node))
        if isinstance(support, Cause):
            where = (
                ""
                if support.span == node.span and support.file == node.file
                else f", because of {wording.root(support, self._node.file)}"
            )
            message = f"{name} does not stand{where or f': {support.message}'}"
            self.objections.append(Objection("missing-premise", message, "mend that first", node, support))
        elif node.kind in ("conjecture", "evidence"):
            what = "a conjecture" if node.kind == "conjecture" else "evidence"
            help = "prove it, `cite` a source that does, or `assume` it and have the result say so"
            self.objections.append(
                Objection("not-a-theorem", f"{name} is {what}, and supports no conclusion", help, node)
            )
        elif node.kind == "claim":
            for inner in node.uses:
                values = {x: substituted(value, use.values) for x, value in inner.values.items()}
                yield from self._requests(replace(inner, span=use.span, values={**use.values, **values}))
        elif support is not None:
            try:
                yield self._request(use, support)
            except Malformed as fault:
                self.objections.append(Objection("missing-premise", f"{name} cannot be used so: {fault}", premise=node))

    def _request(self, use: Use, support: Support) -> _Request:
        node = use.node
        carried = premises.carried_hypotheses(use, support, self._node)
        declared = premises.declarations(carried, use, self._node)
        self.question = replace(self.question, supposed=(*self.question.supposed, *map(as_hypothesis, declared)))
        # Naming a condition, or a relation that is assumed elsewhere, does not make it so.
        if node.kind == "condition" or (
            node.kind == "assume" and not isinstance(node.formula, Bound | Holds | Inclusion)
        ):
            carried, support = [node], Support()
        demands = premises.demands(use, [h for h in carried if h not in declared])
        return _Request(use, support, demands, carried)

    def _meet(self, demand: Demand) -> Answer:
        question = self.question
        asked = replace(
            question,
            statement=premises.under_range(demand.statement, self._node),
            fields=demand.fields,
            within=limit_of(question.statement),
            induction=None,
        )
        answer = self._reasoner.prove(asked)
        return (
            answer if answer.holds or not (more := self.earlier(asked)) else self._reasoner.prove(asked.offering(more))
        )

    def _admit(self, request: _Request) -> bool:
        conditional = bool(request.demands or request.reasons or request.use.values)
        while request.demands and (answer := self._meet(request.demands[0])).holds:
            request.demands.pop(0)
            request.reasons += answer.used
        if request.demands:
            return False
        use, node = request.use, request.use.node
        leaves = tuple(
            (leaf, substituted(p, use.values)) for leaf, p in request.support.leaves if leaf not in request.discharged
        )
        whole = Premise(node.formula or Holds(""), {}, (node,), replace(request.support, leaves=leaves)).thanks_to(
            request.reasons
        )
        try:
            found = list(self._premises(use, replace(whole, fields=premises.substituted_fields(node, use.values))))
        except Malformed as fault:
            self.objections.append(
                Objection("missing-premise", f"{self._name(use)} cannot be used here: {fault}", premise=node)
            )
            return True
        ranged = (replace(p, statement=premises.under_range(p.statement, self._node)) for p in found)
        self.question = self.question.offering(list(ranged) if conditional else found)
        return True

    def _premises(self, use: Use, premise: Premise) -> Iterator[Premise]:
        if use.node.kind != "composition":
            yield replace(premise, statement=substituted(premise.statement, use.values))
            return
        stages, statement = substituted(use.node.stages, use.values), self.question.statement
        if not stages or not isinstance(self._reasoner.oracle(compositions.propagation_theorem(), "prove"), Settled):
            raise Malformed("its error was not propagated through its stages")
        yield replace(premise, statement=compositions.standing_facts(stages))
        if ERROR_OF + use.name in {term.name for term in composition_terms(statement)}:
            own = {x: t for t in terms_of(statement) for x in (ACCURACY, SIZE) if _is_namesake(t, x)}
            yield replace(premise, statement=substituted(compositions.error_bound(use.name, stages), own))
        elif about_curves(statement):
            bound, fields = compositions.size_bound(stages, premise.fields)
            yield replace(premise, statement=bound, fields=fields).thanks_to([], [compositions.ASSEMBLY])

    def _refuse(self, request: _Request) -> None:
        statement, name = request.demands[0].statement, self._name(request.use)
        needed = wording.said(statement)
        help = f"`assume {needed}` above this line, if that is so"
        strangers = symbol_names(terms_of(statement))
        if foreign := sorted(written(n) for n in strangers if not self._is_visible(n)):
            help = f"give {wording.listed(foreign)} a value: `using {request.use.name} with {foreign[0]} = …`"
        objection = Objection(
            "missing-premise", f"{name} needs `{needed}`, which was not shown here", help, request.use.node
        )
        self.objections.append(objection)
        self.undischarged += [objection] * (request.use in self._node.uses)

    def _is_visible(self, name: str) -> bool:
        symbol = self._reasoner.symbols.get(name)
        return not symbol or symbol.kind != "let" or self._node.scope.block.meaning(written(name)) is symbol

    def _add_theorems(self) -> None:
        for found in theorems.theorems(self.question.statement, self.question.fields, self._node.hint):
            if isinstance(found, theorems.Inapplicable):
                self.objections.append(Objection(found.rule, found.message))
                continue
            answers = [self._meet(Demand(condition, found.fields, self._node)) for condition in found.conditions]
            lemmas = (self._reasoner.oracle(lemma, "prove") for lemma in found.lemmas)
            if all(answer.holds for answer in answers) and all(isinstance(lemma, Settled) for lemma in lemmas):
                theorem = Premise(found.bound, found.fields, support=Support(trusts=(found.name,)))
                self.question = self.question.offering(
                    [theorem.thanks_to(p for answer in answers for p in answer.used)]
                )

    def earlier(self, question: Question) -> list[Premise]:
        """The nearest earlier lines of the block that bear on a question.

        A claim, or a line that lists its premises, takes a named bound only by name.
        """
        names_its_bounds = self._node.kind == "claim" or bool(self._node.uses)
        statement, named = question.statement, {node for offer in question.offers for node in offer.nodes[:1]}
        symbols = symbol_names(
            term for part in (statement, *(p.statement for p in question.offers)) for term in terms_of(part)
        )
        symbols |= symbol_names(term for h in question.scope.about(terms_of(statement)) for term in terms_of(h.formula))

        def bears_on_it(node: Node) -> bool:
            if node in named or node.broken or not node.formula:
                return False
            if about_curves(node.formula):
                return about_curves(statement) and not (node.name and names_its_bounds)
            return (
                node.formula == statement
                if isinstance(node.formula, PROPOSITIONS)
                else not symbols.isdisjoint(symbol_names(terms_of(node.formula)))
            )

        near = filter(bears_on_it, islice(question.scope.shown(), EARLIER_LINES))
        return list(islice(self.standing(near), EARLIER_PREMISES))

    def standing(self, shows: Iterable[Node]) -> Iterator[Premise]:
        """Those that stand, of some lines whose hypotheses are all in force here."""
        for node in shows:
            if node.formula and isinstance(support := self._standing(node), Support):
                yield Premise(node.formula, fields_of(node), (node,), support)


def _is_namesake(term: terms.Term, bound: terms.Term) -> bool:
    """The ε of a composition's stages is the ε of the line that speaks of its error."""
    return term.op == "variable" and written(term.name) == written(bound.name) and term.integer == bound.integer
