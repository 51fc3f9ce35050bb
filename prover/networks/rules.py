"""Every formula that a proof may take as true without proving it. A request is plain data, and anyone may make one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from prover.kernel.errors import Rejected
from prover.kernel.formulas import LIMITS, Formula
from prover.kernel.ledger import Rule, for_all, given
from prover.kernel.polys import Atom, Poly
from prover.kernel.terms import variable
from prover.meaning import curves, propositions
from prover.meaning.classes import NetworkClass, fields_of
from prover.meaning.curves import Curve
from prover.meaning.dependence import is_free_of
from prover.meaning.hypotheses import Hypotheses
from prover.meaning.lines import declared_facts
from prover.meaning.model import Node
from prover.networks import laws, orders
from prover.networks.theorems import Inapplicable, Lemma, Theorem, has_theorems, is_polynomial
from prover.syntax.formulas import Side

Request = tuple[Any, ...]  # the name of a rule, and its arguments
Weights = tuple[tuple[tuple[tuple[int, Poly], ...], ...], ...]  # by layer and unit; the last layer is the output


class Granted(NamedTuple):
    rule: Rule
    lemmas: tuple[Lemma, ...] = ()


class Rules:
    """Those of one line."""

    def __init__(self, node: Node, hypotheses: Hypotheses) -> None:
        self._node, self._hypotheses = node, hypotheses

    def grant(self, request: Request) -> Granted:
        name, *arguments = request
        rules: dict[str, Callable[..., Granted]] = {
            "every": self._every,
            "declared": self._declared,
            "law": self._law,
            "order": self._order,
            "inclusions": self._inclusions,
            "free of": self._free_of,
            "polynomial": self._polynomial,
            "relu": self._relu,
        }
        return rules[name](*arguments)

    def _every(self, variables: tuple[Atom, ...], request: Request) -> Granted:
        rule, lemmas = self.grant(request)
        if rule.local:
            raise Rejected("that is true of these variables only")
        return Granted(rule._replace(formula=for_all(variables, rule.formula)), lemmas)

    def _declared(self, name: str, place: int) -> Granted:
        return Granted(Rule(declared_facts(name, self._hypotheses)[place]))

    def _law(self, error: Poly, place: int) -> Granted:
        return Granted(Rule(laws.laws_of(_curve(error))[place]))

    def _order(self, hard: Poly, easy: Poly) -> Granted:
        try:
            order = orders.order(_curve(hard), _curve(easy))
        except orders.Mismatch as mismatch:
            raise Rejected(f"the two curves are not in order of their {mismatch.field}") from None
        return Granted(Rule(order.formula, order.trusts))

    def _inclusions(self, wanted: Formula, chain: tuple[Formula, ...]) -> Granted:
        """Each class is inside the next."""
        atoms = [propositions.proposition(f, propositions.INCLUSION) for f in (wanted, *chain)]
        if None in atoms or any(f.op in LIMITS for f in (wanted, *chain)):
            raise Rejected("these are not inclusions")
        (part, whole), *links = map(propositions.part_and_whole, filter(None, atoms))
        if [part, *(outer for _, outer in links)] != [*(inner for inner, _ in links), whole]:
            raise Rejected("the inclusions do not form a chain")
        return Granted(Rule(given(chain, wanted)))

    def _free_of(self, wanted: Formula) -> Granted:
        if not (a := propositions.proposition(wanted, propositions.FREE_OF)) or not (x := a.args[1].atom):
            raise Rejected("only a variable can be what something is free of")
        in_force = self._hypotheses.at(self._node)
        if not in_force.is_variable(x) or not is_free_of(self._node, [variable(x.name)], in_force, a.args[0]):
            raise Rejected(f"it may depend on {x}")
        return Granted(Rule(wanted, local=True))

    def _polynomial(self, wanted: Formula, side: Side, rule: str, construction: str, weights: Weights) -> Granted:
        """The theorem on the line's target that says this. `weights` are those of a network that is to be expanded."""
        from prover.networks.taylor import rules
        from prover.networks.taylor.networks import Network

        if not is_polynomial((networks := NetworkClass(fields_of(self._node), side)).fields):
            raise Rejected("the target is no polynomial")
        network = Network([list(map(dict, layer)) for layer in weights[:-1]], dict(weights[-1][0])) if weights else None
        found = rules.upper(networks, construction, lambda *_: network) if construction else rules.lower(networks)
        for theorem in found:
            if isinstance(theorem, Theorem) and theorem.rules[0] == rule and theorem.formula is wanted:
                return Granted(Rule(wanted, theorem.rules), theorem.lemmas)
        raise Rejected("no theorem says that")

    def _relu(self, wanted: Formula, side: Side, plan: tuple[Any, ...]) -> Granted:
        """A lower bound by this plan, or with no plan, the line's own construction."""
        from prover.networks.relu import lower, problems, upper

        node = self._node
        if not has_theorems(fields := fields_of(node)):
            raise Rejected("the target is not written out")
        try:
            problem = problems.read_problem(NetworkClass(fields, side), node, self._hypotheses.symbols)
            found = [lower.lower_bound(problem, *plan)] if plan else upper.upper_bounds(problem, node)
            for theorem in found:
                if isinstance(theorem, Theorem) and theorem.formula is wanted:
                    return Granted(Rule(wanted, theorem.rules))
        except Inapplicable as reason:
            raise Rejected(reason.message) from None
        raise Rejected("no theorem says that")


def _curve(error: Poly) -> Curve:
    if not error.atom or not curves.is_curve(error.atom.name):
        raise Rejected(f"{error} is no error")
    return Curve.of(error.atom)
