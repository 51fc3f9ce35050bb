"""A checked proof in words: the claim with its hypotheses, and then the steps that carry it.

A proof in arithmetic is retold from the kernel's steps. One about networks goes through error curves, thresholds and
roundings that no reader needs, so it is told by the bounds that it used.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from prover.explain import preamble, reasons, wording
from prover.explain.blocks import Line, Told, sentences
from prover.explain.notation import Latex, Plain, Sentence, width
from prover.explain.reasons import essence
from prover.explain.refutations import refutation
from prover.explain.reproving import inductions
from prover.explain.retelling import retold
from prover.explain.rules_in_words import idea
from prover.explain.separations import SeparationInWords, source
from prover.explain.textbook import BY_INDUCTION, Induction, by_kinks, by_named_inequalities
from prover.explain.tidying import spelt
from prover.explain.vectors import vectors_in_sight
from prover.kernel.formulas import SIGNS, Formula
from prover.kernel.ledger import calls_in, conjuncts
from prover.kernel.replay import Model, steps_in_order, verify
from prover.kernel.rules import Step
from prover.kernel.terms import BINDING, Term, call, number, subterms, variable
from prover.kernel.terms import replace as with_terms
from prover.kernel.values import as_variable, domain, value
from prover.meaning.classes import fields_of
from prover.meaning.hypotheses import symbols_in
from prover.meaning.lines import statement_of
from prover.meaning.model import ACCURACY, OWN_LIMITS, SIZE, Node, is_let, is_provided, is_recursive
from prover.meaning.scopes import Definition
from prover.meaning.statements import (
    FACTOR,
    ResolvedSentence,
    Separation,
    about_curves,
    composition_terms,
    limit_of,
    terms_of,
)
from prover.networks.theorems import Lemma
from prover.search.curves.inversion import ratio
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.oracle import SEARCH_FAULTS, Found, assumed_in
from prover.syntax.formulas import Bound, Clause, Comparison, ForAll, Link, Relation, terms_in
from prover.syntax.names import written
from prover.syntax.printer import text
from prover.verdicts.book import node_of
from prover.verdicts.evidence import Evidence

NOTATIONS = {"text": Plain, "latex": Latex}
MOST_CONDITIONS, MOST_SUBTERMS = 4, 500
SHORT = 400  # characters, past which another proof is looked for
_DEFINED = ("tanh", "sinh", "cosh", "sigmoid", "softplus", "silu", "gelu")
_OF_NETWORKS = {"depth", "biases", "skips", "weights"}
_BY_CHANCE = "This is on the event that the premises which have a probability hold."


def in_prose(goals: Goals, evidence: Evidence, premises: Sequence[Premise], notation: str) -> list[str]:
    if evidence.refutes and evidence.witness:
        return _Prose(goals, evidence, premises, "text").counterexample(evidence.witness.model)
    return _Prose(goals, evidence, premises, notation).page(evidence.proof) if evidence.proof else []


def lemma_in_prose(lemma: Lemma, found: Found, notation: str) -> list[str]:
    say = NOTATIONS[notation]()
    given = {f: _hypothesis(f, say) for f in lemma.hypotheses}
    said = say.formula(essence(lemma.statement))
    steps = _retold(found, given, said, say) if isinstance(found, Step) else []
    return say.page(_claim({}, [*map(say.formula, lemma.hypotheses)], f"{said}."), steps)


def _retold(
    proof: Step, given: Mapping[Formula, Told], conclusion: str, say: Plain, conditions: Container[Formula] = ()
) -> list[Sentence]:
    try:
        return sentences(retold(proof, given, conditions, conclusion, say))
    except SEARCH_FAULTS:  # such as a proof that is too deep
        count = sum(1 for _ in steps_in_order(proof))
        return [Sentence(say.words(f"The kernel checked it in {count} steps, which `--full` prints."))]


def _length(told: Sequence[Sentence]) -> int:
    """In characters, where a step that gives only "by cases" counts as long."""
    return sum(width(s.text) + SHORT * s.text.endswith(f"{reasons.CASES}.") for s in told)


def _hypothesis(f: Formula, say: Plain) -> Told:
    if f.op == "integer" or (reasons.is_a_sign(f) and not calls_in(f)):
        return Told()
    if f.op in SIGNS:
        return Told((Line(say.formula(f), "hypothesis", f),))
    return Told(reasons=(reasons.HYPOTHESIS,))


def _claim(variables: Mapping[str, Sequence[str]], facts: Sequence[str], conclusion: str) -> str:
    """`variables` are by sort."""
    kinds = [f"{wording.listed(names)} be {_some(sort, len(names))}" for sort, names in variables.items() if names]
    sorts = f"let {' and '.join(kinds)}" * bool(kinds)
    supposed = f"suppose {_apart(facts)}" * bool(facts)
    opening = ", and ".join(filter(None, [sorts, supposed]))
    return f"{opening[0].upper()}{opening[1:]}. Then {conclusion}" if opening else f"We have {conclusion}"


def _some(sort: str, count: int) -> str:
    if count == 1:
        return f"an {sort}" if sort[0] == "i" else f"a {sort}"
    noun, of, rest = sort.partition(" of ")
    return f"{noun}s{of}{rest}"


def _apart(facts: Sequence[str]) -> str:
    """A range must not seem to take in the next fact."""
    has_range = any(" for " in fact for fact in facts[:-1])
    return f"{'; '.join(facts[:-1])}; and {facts[-1]}" if has_range else wording.listed(facts)


def _links(statement: object) -> Iterator[Relation]:
    return (link for link in getattr(statement, "links", ()) if isinstance(link, Relation))


def _laws(links: Iterable[Link]) -> Iterator[Relation]:
    """The relations that hold for all values of some variable."""
    for link in links:
        if isinstance(link, Clause):
            yield Relation(link.left, "=", link.right)
        yield from _links(link) if isinstance(link, ForAll) else [link] if isinstance(link, Relation) else ()


def _about(hypothesis: ResolvedSentence | None, names: set[str]) -> list[ResolvedSentence]:
    """Its chains that matter: one `let` line may bound several variables."""
    if not isinstance(hypothesis, Comparison) or hypothesis.range:
        return [hypothesis] if hypothesis else []
    chains: list[list[Link]] = []
    for link in (link for link in hypothesis.links if any(term.name in names for term in terms_of(link))):
        before = chains[-1][-1] if chains else None
        if isinstance(before, Relation) and isinstance(link, Relation) and before.right is link.left:
            chains[-1].append(link)
        else:
            chains.append([link])
    return [Comparison(tuple(chain)) for chain in chains]


def _as_told(premise: Premise, claimed: ResolvedSentence) -> ResolvedSentence:
    """A bound that a theorem gives is worked out. That of a composition stays a sum over its stages."""
    if not isinstance(bound := premise.statement, Bound) or (premise.node and not premise.node.stages):
        return bound
    if premise.node:
        return replace(bound, range=())  # which is told in words
    own = {value(t): t for t in (claimed.term, claimed.at_error) if t} if isinstance(claimed, Bound) else {}

    def told(term: Term) -> Term:
        return own.get(value(term)) or spelt(value(term))

    return replace(bound, term=told(bound.term), at_error=bound.at_error and told(bound.at_error))


def _bound(bound: Bound, say: Plain, exact: bool) -> str:
    """`exact` is for the Taylor norm, in which the error is 0 or not."""
    accuracy = bound.at_error or (number(0) if exact else ACCURACY)
    left = call(f"E_{bound.side}", SIZE) if bound.measure == "error" else call(f"N_{bound.side}", accuracy)
    right = call(bound.hidden, bound.term) if bound.hidden else bound.term
    said = say.relation(Relation(left, "=" if bound.hidden else "<=" if bound.direction == "upper" else ">=", right))
    if bound.range:
        return f"{said} for {say.maths(Comparison(bound.range))}"
    small = bound.measure == "size" and accuracy is ACCURACY
    return (
        said
        + f" for small {say.maths(ACCURACY)}" * small
        + (f" {say.maths(bound.limit)}" if bound.limit and not small else "")
    )


def _definitions(node: Node, terms: Iterable[Term]) -> dict[Term, Relation]:
    """For each part of these terms that a `let` has a name for, such as T(y), that name and its definition."""
    used, found = dict.fromkeys(subterms(*terms)), {}
    named = ((name, each) for block in node.scope.block.outwards() for name, each in block.names.items())
    for name, each in named:
        if not isinstance(each, Definition) or len(text(each.term)) <= 8 or len(used) > MOST_SUBTERMS:
            continue
        if not each.parameters and each.term in used:
            found[each.term] = Relation(variable(name), "=", each.term)
        for argument in used if len(each.parameters) == 1 else ():
            if (applied := with_terms(each.term, {each.parameters[0]: argument})) in used:
                found[applied] = Relation(call(name, argument), "=", applied)
    return found


def _without_prefixes(node: Node, terms: Iterable[Term]) -> dict[Term, Relation]:
    """K for `mei2019.K`, where nothing else has that capital. A proof brings in small letters of its own."""
    short = {x: written(x.name).rpartition(".")[2] for x in terms if x.op == "variable"}
    taken = [*short.values(), *(name for block in node.scope.block.outwards() for name in block.names), "E", "N"]
    free = {x: name for x, name in short.items() if "." in written(x.name) and taken.count(name) == 1}
    return {x: Relation(variable(name), "=", x) for x, name in free.items() if name[0].isupper()}


class _Prose:
    def __init__(self, goals: Goals, evidence: Evidence, premises: Sequence[Premise], notation: str) -> None:
        self._goals, self._evidence, self._offered = goals, evidence, premises
        self._node, self._assumed = goals.supply.node, assumed_in(evidence.proof) if evidence.proof else set()
        self._statement = statement_of(self._node)
        self._on_networks = about_curves(self._statement) or bool(composition_terms(self._statement))
        self._used = [p for p in premises if not evidence.proof or any(self._rests_on(fact) for fact in p.facts)]
        sources = filter(None, map(goals.supply.in_force.source, evidence.given))
        stated = [*(node.formula for node in sources), *(p.statement for p in self._used), self._statement]
        plain = (each for each in stated if each and not about_curves(each) and not composition_terms(each))
        recursions = [link for facts in self._recursions() for link in facts]
        self._laws = [*_laws(link for each in stated[:-1] for link in getattr(each, "links", ())), *_laws(recursions)]
        self._names = _definitions(self._node, terms_in((*filter(None, stated), *recursions)))
        module = PurePath(self._node.file.rpartition(":")[2]).stem + "."  # its own names need no prefix in its proof
        own = (each.term for each in goals.supply.book.hypotheses.symbols.values() if not each.parameters)
        names = {x: variable(written(x.name).removeprefix(module)) for x in own if x.name.startswith(module)}
        imported = (x for x in terms_of(tuple(filter(None, stated))) if x not in names)
        self._names = _without_prefixes(self._node, imported) | self._names
        names |= {term: definition.left for term, definition in self._names.items()}
        self._vectors = vectors_in_sight(self._node)
        self._say = NOTATIONS[notation]((link for each in plain for link in _links(each)), names, self._vectors)

    def _rests_on(self, fact: Step) -> bool:
        supply = self._goals.supply
        named = [f for f in assumed_in(fact) if f in supply.instances or f in supply.rules]
        return bool(named) and self._assumed.issuperset(named)

    def page(self, proof: Step) -> list[str]:
        say, statement = self._say, self._statement
        if isinstance(statement, Separation):
            conclusion, steps = self._separation(statement, proof)
        elif self._on_networks:
            conclusion, steps = f"{self._said(statement)}.", self._by_premises(self._said(statement))
        else:
            conclusion, steps = f"{say.maths(statement)}.", self._abbreviated(proof, say.maths(statement))
        chancy = any(source and source.probability for source in (self._node, *(p.node for p in self._used)))
        return say.page(" ".join([self._opening(conclusion), *[_BY_CHANCE] * chancy]), steps, self._preamble())

    def counterexample(self, model: Model) -> list[str]:
        say, statement = self._say, self._statement
        if isinstance(statement, Separation):
            claim = SeparationInWords(self._goals, (), limit_of(statement), say).claim()
        else:
            claim = f"{self._said(statement)}."
        shown = (p for p in self._used if self._evidence.proof or not isinstance(p.statement, Bound))
        met = [f"{self._said(_as_told(p, statement))} ({source(p, self._node.file)})" for p in shown]
        named = [each for each in self._names.values() if each.left.op == "variable"]
        told = refutation(statement, model, met, named, bool(self._evidence.proof), say)
        return [*say.page(self._opening(claim), [], self._preamble())[:-1], f"Counterexample. {' '.join(told)}"]

    def _abbreviated(self, proof: Step, conclusion: str) -> list[Sentence]:
        """A long proof is told again, with a letter for each sum or integral that keeps coming back."""
        told, say = self._clearest(proof, conclusion), self._say
        words = " ".join([conclusion, *(s.text for s in told)])
        if width(words) <= 2 * SHORT or told[0].text.startswith(BY_INDUCTION):  # a letter would hide its n
            return told
        letters = (letter for letter in "ABCSTUVW" if not re.search(rf"(?<![A-Za-z]){letter}(?![a-z])", words))
        recurring = [
            p for p in say.totals_written if p.free <= self._goals.claim.free and p.atom and p.atom.op in BINDING
        ]
        named = dict(zip(recurring, letters, strict=False))
        if not named:
            return told
        opening = f"Write {wording.listed(say.equation(letter, p) for p, letter in named.items())}."
        with say.abbreviating(named):
            return [Sentence(opening), *self._clearest(proof, conclusion)]

    def _clearest(self, proof: Step, conclusion: str) -> list[Sentence]:
        say, given, conditions = self._say, self._accounts(), domain(*terms_in(self._statement))
        told, goal = _retold(proof, given, conclusion, say, conditions), essence(proof.conclusion, conditions)
        hypotheses = [f for f in given if f in self._assumed or (f.free and f.free <= goal.free)]
        if [s.text for s in told] == [f"We have {conclusion}."] and goal.op == "zero":
            return [Sentence(f"We have {conclusion}, by working out both sides.", 1)]
        if _length(told) <= SHORT and not any(step.rule == "induction" for step in steps_in_order(proof)):
            return told
        with suppress(*SEARCH_FAULTS):
            match self._statement:
                case Comparison([Relation() as link]):
                    if _length(told) > SHORT and any(map(reasons.of_lemma, steps_in_order(proof))):
                        lines = retold(proof, given, conditions, conclusion, say)
                        if textbook := by_named_inequalities(link, hypotheses, lines, say):
                            return textbook
                    if textbook := Induction(hypotheses, self._laws, say).told(link, proof):
                        return textbook
                    if _length(told) > 2 * SHORT and (textbook := by_kinks(link, hypotheses, say)):
                        return textbook
            for other in inductions(goal, hypotheses) if _length(told) > SHORT else ():
                verify(other, hypotheses, goal)
                told = min(told, sentences(retold(other, given, conditions, conclusion, say)), key=_length)
        return told

    def _preamble(self) -> str:
        say, statements = self._say, [self._statement, *(premise.statement for premise in self._used)]
        compositions = dict.fromkeys(premise.node for premise in self._used if premise.node and premise.node.stages)
        fields = fields_of(self._node) if about_curves(self._statement) else {}
        said = [*self._definitions(), *(each for node in compositions for each in preamble.stages(node, say))]
        said += preamble.setting(fields, preamble.sides_in(statements), say)
        return " ".join([*said, *preamble.legend(statements, say)])

    def _definitions(self) -> Iterator[str]:
        if self._names:
            once = {each.left.name: each for each in self._names.values()}
            yield f"Write {wording.listed(map(self._say.definition, once.values()))}."
        for term in (t for t in terms_of(self._statement) if t.op in _DEFINED and not self._on_networks):
            yield f"By definition, {self._say.typeset(Comparison((Relation(term, '=', spelt(value(term))),)))}."
        yield from (f"Define {wording.listed(map(self._say.maths, facts))}." for facts in self._recursions())

    def _recursions(self) -> list[tuple[Link, ...]]:
        symbols, setting = self._goals.supply.book.hypotheses.symbols, tuple(fields_of(self._node).values())
        names = [term.name for term in terms_of((self._statement, self._node.network, *setting * self._on_networks))]
        for name in names:
            facts = symbols[name].facts if is_recursive(symbols.get(name)) else ()
            names += [term.name for term in terms_of(facts) if term.name not in names]
        return [symbols[name].facts for name in symbols if name in names and is_recursive(symbols[name])]

    def _opening(self, conclusion: str) -> str:
        say, supply, free = self._say, self._goals.supply, self._goals.claim.free
        moving = {limit.variable} if (limit := limit_of(self._statement)) else set()
        bearing = [h for f, h in supply.hypotheses.items() if f in self._assumed or (f.free and f.free <= free)]
        if limit and isinstance(self._statement, Separation):  # the bounds hold where its variable may go
            moving, x = set(), as_variable(limit.variable)
            bearing, free = [*bearing, *supply.in_force.mentioning(x)], free | {x}
        nodes = sorted(set(filter(None, map(supply.in_force.source, bearing))), key=lambda node: (node.file, node.span))
        symbols = supply.book.hypotheses.symbols
        declared = {
            say.formula(essence(f)): is_provided(symbols[request[1]])
            for f, (request, *_) in supply.rules.items()
            if request[0] == "declared" and f in self._assumed and not self._defined_by(f)
        }
        known = [said for said, provided in declared.items() if not provided]
        names = {name for h in bearing for name in symbols_in(h)} - {x.name for x in moving}
        known += [self._said(part) for node in nodes for part in _about(node.formula, names)]
        supposed = ("bound", "assume", *["cite"] * self._evidence.refutes)
        bounds = (p.statement for p in self._used if p.node and p.node.kind in supposed and not p.node.stages)
        known = [*dict.fromkeys([*known, *(self._said(each) for each in bounds if isinstance(each, Bound))])]
        taken = (p.node for p in self._used if p.node and p.node.name and p.node.kind in ("assume", "cite"))
        known += [] if self._on_networks else [say.words(f"`{node.name}`") for node in dict.fromkeys(taken)]
        own = [x for x in free if x.name not in (FACTOR.name, SIZE.name, ACCURACY.name)]
        own = [x for x in own if not is_provided(symbols.get(x.name))]
        bounded = {x for h in bearing if h.op in SIGNS for x in h.free}
        called = (t for t in terms_of(self._statement) if t.op == "call" and t.name in symbols)
        lists = {t.name: all(x.integer for x in value(t).free) for t in called if symbols[t.name].kind == "let"}
        variables = {
            "integer": sorted(say.poly(x.poly) for x in own if x.integer),
            "real number": sorted(say.poly(x.poly) for x in own if not x.integer and x not in bounded),
            "real sequence": sorted(say.maths(variable(name)) for name in lists if lists[name]),
            "real function": sorted(say.maths(variable(name)) for name in lists if not lists[name]),
        }
        for name, dimension in self._vectors.items():
            if (said := say.maths(variable(name))) in variables["real sequence"]:
                variables["real sequence"].remove(said)
                variables.setdefault(f"vector of dimension {say.maths(dimension)}", []).append(said)
        variables["real number"] *= not self._on_networks
        constants = [said for said, provided in declared.items() if provided]
        provided = f"The premises provide constants, with {wording.listed(constants)}. " * bool(constants)
        return provided + _claim(variables, known, conclusion)

    def _defined_by(self, f: Formula) -> str | None:
        """The recursive function of which it is an equation."""
        request = self._goals.supply.rules.get(f, ((None,),))[0]
        is_equation = request[0] == "declared" and is_recursive(self._goals.supply.book.hypotheses.symbols[request[1]])
        return written(request[1]) if is_equation else None

    def _accounts(self) -> dict[Formula, Told]:
        supply, say = self._goals.supply, self._say
        found = {
            f: _hypothesis(f, say) for f in (*supply.hypotheses, *supply.sequent.opened(self._evidence.constants)[0])
        }
        for f in supply.rules:
            name = self._defined_by(f)
            found[f] = (
                Told(reasons=(f"by the definition of {say.maths(variable(name))}",)) if name else _hypothesis(f, say)
            )
        for f, instance in supply.instances.items():
            node = node_of(instance.key)
            values = [
                Relation(x, "=", new) for use in self._node.uses if use.node is node for x, new in use.values.items()
            ]
            values = [each for each in values if text(each.left) != text(each.right)]
            at = f" with {wording.listed(map(say.relation, values))}" * bool(values)
            found[f] = Told(reasons=(say.words(f"by {wording.named(node, self._node.file)}") + at,))
        return found

    # About networks

    def _said(self, statement: ResolvedSentence) -> str:
        if isinstance(statement, Bound):
            return _bound(statement, self._say, self._goals.meaning.exact)
        return self._say.maths(statement) if not isinstance(statement, Separation) else "the separation"

    def _separation(self, statement: Separation, proof: Step) -> tuple[str, list[Sentence]]:
        separation = SeparationInWords(self._goals, self._used or self._offered, limit_of(statement), self._say)
        limit = limit_of(statement) or OWN_LIMITS[ACCURACY]
        if steps := separation.steps(proof):
            return separation.claim(), [Sentence(step, place) for place, step in enumerate(steps, 1)]
        return separation.claim(), self._by_premises(
            f"the ratio of the sizes tends to infinity {self._say.maths(limit)}"
        )

    def _by_premises(self, conclusion: str) -> list[Sentence]:
        """The idea of each trusted rule comes first, without a number, since it is no step of the kernel's."""
        say, theorems = self._say, [premise.theorem for premise in self._used if premise.theorem]
        ideas = dict.fromkeys(filter(None, (idea(theorem, self._goals.supply, say) for theorem in theorems)))
        lines = [line for premise in self._used for line in self._premise(premise)]
        granted = (trusts for f, (_, _, trusts) in self._goals.supply.rules.items() if f in self._assumed)
        orders = sorted(
            {name.removesuffix(" order") for trusts in granted for name in trusts if name.endswith("order")}
        )
        carried = f", as the bound carries over to this setting's {wording.listed(orders)}" * bool(orders)
        if orders and set(orders) <= _OF_NETWORKS and any(each.bound.direction == "upper" for each in theorems):
            carried = ", as the setting allows that network"
        carried += self._rescaling()
        if not lines or not lines[-1].startswith(f"We have {conclusion},"):
            lines.append(f"{'So' if lines else 'We have'} {conclusion}{carried}.")
        return [*map(Sentence, ideas), *(Sentence(line, place) for place, line in enumerate(lines, 1))]

    def _rescaling(self) -> str:
        """How a family of networks with errors such as 3 ε gives a size at the error ε."""
        bounds = (premise.statement for premise in self._used if isinstance(premise.statement, Bound))
        errors = [value(bound.at_error) for bound in bounds if bound.at_error]
        if len(errors) != 1 or not isinstance(self._statement, Bound) or self._statement.at_error:
            return ""
        factor = ratio(errors[0], accuracy := value(ACCURACY))
        if factor.free or factor.value == 1 or self._statement.measure != "size":
            return ""
        return f", putting {self._say.poly(ratio(accuracy, factor))} for {self._say.maths(ACCURACY)}"

    def _premise(self, premise: Premise) -> Iterator[str]:
        say, why = self._say, source(premise, self._node.file)
        if theorem := premise.theorem:
            needs = [essence(f) for f in conjuncts(*theorem.needs) if not reasons.is_routine(f)]
            needs = [f for f in needs if f.op != "forall" or f.body.op != "forall"]  # too many brackets to read
            yield from (f"As the argument needs, {say.formula(f)}." for f in needs[:MOST_CONDITIONS])
        if premise.node and premise.node.stages and isinstance(premise.statement, Bound) and premise.statement.range:
            why += ". This holds wherever each stage has a size of at least 1 and an error of at least 0"
        symbols, own = self._goals.supply.book.hypotheses.symbols, {x.name for x in self._goals.claim.free}
        general = {t for t in terms_of(premise.statement) if is_let(symbols.get(t.name)) and t.name not in own}
        general -= {limit.variable} if (limit := limit_of(self._statement)) else set()
        each = f" for every {wording.listed(sorted(map(say.maths, general)))} in its range" * bool(general)
        yield f"We have {self._said(_as_told(premise, self._statement))}{each}, {say.words(why)}."
