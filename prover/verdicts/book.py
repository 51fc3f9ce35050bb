"""A program's ledger: its premises are entered as they are stated, and its other lines once their evidence holds."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from prover.kernel import formulas as fm
from prover.kernel.errors import Rejected
from prover.kernel.formulas import Formula, both, negation
from prover.kernel.ledger import Entry, Grounds, Instance, Ledger, Line, Sequent, calls_in, conjuncts, for_all
from prover.kernel.polys import Atom
from prover.kernel.replay import Model, replay
from prover.meaning import curves, propositions
from prover.meaning.classes import fields_of, is_definite
from prover.meaning.hypotheses import Hypotheses, symbols_in
from prover.meaning.lines import declared_facts, facts_about, line_of, premise_of, statement_of, target_variables
from prover.meaning.model import Node, Program, is_recursive
from prover.meaning.statements import about_curves, restricts_variables
from prover.meaning.uses import named_premises
from prover.networks import compositions, laws, orders
from prover.networks.rules import Request, Rules
from prover.networks.theorems import Lemma
from prover.verdicts.evidence import Evidence, Witness


class Key(NamedTuple):
    """A composition has three entries: on its `stages`, its `error` and its `size`."""

    node: Node
    part: str = ""


def is_premise(node: Node) -> bool:
    """Naming a hypothesis on the variables does not make it so, and a conjecture supports nothing."""
    return node.kind in ("cite", "assume", "bound", "composition") and not node.broken and not restricts_variables(node)


def node_of(key: Hashable) -> Node:
    if not isinstance(key, Key):
        raise Rejected(f"{key} names no line")
    return key.node


class Book:
    def __init__(self, program: Program) -> None:
        self.hypotheses = Hypotheses(program.symbols)
        self.modelled: set[Node] = set()  # the accepted lines whose premises are known to be consistent
        self._ledger = Ledger()
        self._lemmas: set[Lemma] = set()

    def entry(self, key: Hashable) -> Entry | None:
        """Raises `Malformed` if a premise has no meaning."""
        if not self._ledger.get(key) and is_premise(node := node_of(key)):
            built = [self._ledger.get(Key(use.node)) for use in node.uses if node.stages]
            if all(built):
                line, trusts = self._premise(Key(*key))  # type: ignore[misc]
                premise = premise_of(node, line, self.hypotheses.at(node))
                self._ledger.assume(key, line, premise, trusts, list(filter(None, built)))
        return self._ledger.get(key)

    def _premise(self, key: Key) -> tuple[Line, tuple[str, ...]]:
        if key.node.kind != "composition":
            return line_of(key.node, self.hypotheses), ()
        said = compositions.formula_of(*key, self.hypotheses.meaning(key.node))
        return Line(self.hypotheses.at(key.node), said), (compositions.ASSEMBLY,) * (key.part == "size")

    def sequent(self, node: Node, exposed: tuple[Atom, ...]) -> Sequent:
        return self._ledger.sequent(line_of(node, self.hypotheses), exposed)

    def accept(self, node: Node, evidence: Evidence) -> Entry:
        """Enter the line as a theorem, or raise `Rejected`."""
        if not evidence.proof:
            raise Rejected("there is no proof")
        sequent, grounds = self.sequent(node, evidence.exposed), self._grounds(node, evidence)
        if evidence.witness:
            self._require_model(evidence.witness, self.assumed(sequent, evidence))
        entry = self._ledger.prove(Key(node), sequent, evidence.proof, grounds, evidence.constants)
        beneath = (node_of(each.key) for each in evidence.instances)
        if evidence.witness and all(is_premise(other) or other in self.modelled for other in beneath):
            self.modelled.add(node)
        return entry

    def _grounds(self, node: Node, evidence: Evidence) -> Grounds:
        granted = [Rules(node, self.hypotheses).grant(request) for request in evidence.rules]
        lemmas = [lemma for _, steps in granted for lemma in steps]
        for instance in evidence.instances:
            if not self.entry(instance.key):
                raise Rejected("a premise does not stand")
            lemmas += [compositions.propagation_theorem()] * bool(evidence.proof and node_of(instance.key).stages)
        for lemma in (lemma for lemma in lemmas if lemma not in self._lemmas):
            proofs = (proof for proof in evidence.lemmas if proof.conclusion is lemma.statement)
            if not any(replay(proof)[proof].assumptions <= set(lemma.hypotheses) for proof in proofs):
                raise Rejected(f"the step `{lemma.name}` is not proved")
            self._lemmas.add(lemma)
        return Grounds(evidence.given, evidence.instances, tuple(rule for rule, _ in granted))

    def is_assumed(self, instance: Instance) -> bool:
        """A theorem that rests on nothing holds in every model."""
        return bool((entry := self.entry(instance.key)) and entry.rests_on)

    def assumed(self, sequent: Sequent, evidence: Evidence) -> list[Formula]:
        """All that a proof takes on trust. With a model of this, it proves nothing by way of a contradiction."""
        premises = [sequent.instance(each)[0] for each in evidence.instances if self.is_assumed(each)]
        guards, claim = sequent.opened()
        declared = (declared_facts(name, self.hypotheses) for name in _declared_in(evidence.rules))
        facts = facts_about([claim, *(fact for each in declared for fact in each)], self.hypotheses)
        return self._with_laws(sequent, [*map(sequent.hypothesis, evidence.given), *guards, *premises, *facts])

    def demanded(self, node: Node, sequent: Sequent, instances: Iterable[Instance]) -> list[Formula]:
        """What a counterexample meets, beside the opposite of the line: every hypothesis, and each premise whole."""
        whole = [sequent.whole(each, target_variables(node_of(each.key))) for each in instances]
        in_force = [sequent.eventually(sequent.read(h)) for h in self.hypotheses.at(node)]
        guards, claim = sequent.opened()
        return self._with_laws(sequent, [*in_force, *guards, *whole], claim)

    def _with_laws(self, sequent: Sequent, formulas: list[Formula], *others: Formula) -> list[Formula]:
        """With what is declared of their symbols, and what holds of their curves."""
        found = list(conjuncts(*formulas))
        found += facts_about([*found, *others], self.hypotheses)
        present = curves.curves_in(*found, *others)
        found += (law for curve in present for law in laws.laws_of(curve))
        found += [_wherever(sequent, law, found) for pair in permutations(present, 2) if (law := _order(*pair))]
        return list(dict.fromkeys(found))

    def _is_defined(self, name: str) -> bool:
        return is_recursive(self.hypotheses.symbols.get(name))

    def refute(self, node: Node, evidence: Evidence) -> Model:
        """Accept a counterexample to the line, or raise `Rejected`."""
        sequent, grounds = self.sequent(node, evidence.exposed), self._grounds(node, evidence)
        offered = {node_of(each.key) for each in evidence.instances}
        named = (use.node for use in named_premises(node) if use.node.kind != "claim")
        if node.scope.lost or not evidence.witness or any(n not in offered and self._counts(n) for n in named):
            raise Rejected("a counterexample must meet every hypothesis and premise")
        guards, claim = sequent.opened()
        if is_worst_against_best(claim):
            raise Rejected("it may hold for each activation, though not for the worst against the best")
        demanded = self.demanded(node, sequent, filter(self.is_assumed, evidence.instances))
        if not self.has_known_curves(node, evidence.instances):
            self._require_model(evidence.witness, [*demanded, negation(claim)])
        elif evidence.proof and not any(map(curves.is_curve, evidence.witness.model.functions)):
            sequent.check(evidence.proof, known := evidence.proof.conclusion, [*guards, *sequent.ties()], grounds)
            ruled_out = negation(both(known, claim))
            self._require_model(evidence.witness, [*(f for f in demanded if not curves.occur_in(f)), ruled_out])
        else:
            raise Rejected("the curves of a definite target cannot be chosen")
        return evidence.witness.model

    def has_known_curves(self, node: Node, instances: Iterable[Instance]) -> bool:
        """Whether the line is about a definite target, of which no bound is assumed."""
        entries = (entry for each in instances if (entry := self.entry(each.key)))
        beneath = (node_of(each.key) for entry in entries for each in entry.rests_on)
        assumed = any(about_curves(other.formula) or other.stages for other in beneath)
        on_target = is_definite(fields_of(node).get("target")) and about_curves(statement_of(node))
        return on_target and not assumed and not any(self.hypotheses.at(node).on_curves())

    def _counts(self, premise: Node) -> bool:
        entry = self._ledger.get(Key(premise))
        return bool(entry.rests_on) if entry else is_premise(premise) and premise not in premise.scope.block.places

    def _require_model(self, witness: Witness, formulas: Sequence[Formula]) -> None:
        """Defining a function by a closed formula that calls no other can prove nothing false. Nor can a recursion."""
        model, proof = witness
        chosen = {name: f for name, f in model.functions.items() if curves.is_curve(name)}
        Model({}, chosen).satisfies([])
        if any(len(set(xs)) < len(xs) or calls_in(body) for xs, body in chosen.values()):
            raise Rejected("a curve must be defined outright")
        if any(map(self._is_defined, model.functions)):
            raise Rejected("a function that has a definition cannot be chosen")
        rest = Model(model.values, {name: f for name, f in model.functions.items() if name not in chosen})
        reached, assumptions = replay(proof)[proof]
        defined = (name for f in assumptions for name in symbols_in(f) if self._is_defined(name))
        clauses = [
            fm.instance(f, {}, rest.functions) for name in defined for f in declared_facts(name, self.hypotheses)
        ]
        if not assumptions <= {*clauses, *(laws.definition(name, *f) for name, f in chosen.items())}:
            raise Rejected("the model's proof assumes something")
        if missing := set(conjuncts(rest.satisfies(formulas))).difference(conjuncts(reached)):
            raise Rejected(f"the model is not shown to meet {missing.pop()}")


def _declared_in(requests: Iterable[Request]) -> Iterator[str]:
    for name, *arguments in requests:
        yield from _declared_in(arguments[1:]) if name == "every" else arguments[:1] if name == "declared" else ()


def is_worst_against_best(claim: Formula) -> bool:
    """Under `relu or tanh`, a comparison is read more strongly than it may be meant."""
    return {"worst", "best"} <= {curve.activation_kind for curve in curves.curves_in(claim)}


@lru_cache(maxsize=1 << 10)
def _order(hard: curves.Curve, easy: curves.Curve) -> Formula | None:
    """An inclusion of classes may follow from others, so a model takes every one to hold."""
    try:
        order = orders.order(hard, easy)
    except orders.Mismatch:
        return None
    return order._replace(conditions={f: "" for f in order.conditions if not propositions.proposition(f)}).formula


def _wherever(sequent: Sequent, law: Formula, formulas: Sequence[Formula]) -> Formula:
    """A variable that is free nowhere else is one that some premise ranges over."""
    moving = [sequent.line.limit.variable] if sequent.line.limit else []
    free = both(*formulas, sequent.opened()[1]).free
    return sequent.eventually(for_all(sorted(law.free.difference(free, moving), key=lambda x: x.name), law))
