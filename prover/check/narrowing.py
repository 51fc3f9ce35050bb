"""A theorem chooses its constants, so no hypothesis may restrict them. One that might is reported and withheld.

It does not if the kernel accepts that, whatever the constants are, the other variables can be chosen to meet it.
"""

from collections.abc import Sequence
from functools import cached_property

from prover.check.answers import Objection
from prover.explain import wording
from prover.findings import Diagnostic
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import Formula, both
from prover.kernel.ledger import conjuncts
from prover.meaning.hypotheses import Hypotheses, symbols_in
from prover.meaning.lines import declared_facts, facts_about
from prover.meaning.model import Cause, Node, Program, is_provided
from prover.meaning.provided import CHOSEN_BY_THE_THEOREM
from prover.meaning.statements import Malformed, restricts_variables
from prover.search.curves.goals import Goal
from prover.syntax.errors import MAX_TIED_HYPOTHESES
from prover.syntax.names import written


class Narrowing:
    """It contains the formulas that are withheld."""

    def __init__(self, program: Program, hypotheses: Hypotheses) -> None:
        self._program, self._hypotheses = program, hypotheses
        self._withheld: dict[Formula, Cause] = {}
        self._near_constants = {name for name, symbol in program.symbols.items() if is_provided(symbol)}

    def __contains__(self, f: object) -> bool:
        return bool(self.causes) and f in self._withheld

    @cached_property
    def causes(self) -> list[Cause]:
        nodes = (
            sorted(self._program.nodes, key=lambda node: (not node.module, node.span)) if self._near_constants else []
        )
        suspects = (node for node in nodes if not node.broken and (node.kind == "some" or restricts_variables(node)))
        return [cause for node in suspects if (cause := self._examine(node))]

    def diagnostics(self) -> list[Diagnostic]:
        helps = {"too-large": "move some of them into lemmas"}
        own = (cause for cause in self.causes if cause.file == self._program.file)
        return [Diagnostic(c.span, c.rule, c.message, helps.get(c.rule, CHOSEN_BY_THE_THEOREM)) for c in own]

    def _examine(self, node: Node) -> Cause | None:
        try:
            own = conjuncts(self._hypotheses.meaning(node).formula(node.formula)) if node.formula else ()
            rule, message = self._fault(node, own)
        except (Malformed, Rejected, TooLarge):
            return None
        if not rule:
            return None
        self._withheld |= dict.fromkeys(own, cause := Cause(node.file, node.span, rule, message))
        return cause

    def _fault(self, node: Node, own: Sequence[Formula]) -> tuple[str, str]:
        symbols, in_force = self._hypotheses.symbols, self._hypotheses.at(node)
        names = {name for f in own for name in symbols_in(f) if name in symbols}
        if names.isdisjoint(self._near_constants):
            return "", ""
        # Usually the line only bounds a name that is new, and then no other hypothesis matters.
        new = {x.name for x in node.implicit} or {
            n for n in names if symbols[n].kind == "let" and not any(in_force.naming(n))
        }
        self._near_constants |= names
        if not self._restricts(own, new):
            return "", ""
        tied = [] if node.kind == "some" else [h for h in in_force.linked(own) if h not in self._withheld]
        if len(set(map(in_force.source, tied))) >= MAX_TIED_HYPOTHESES:
            return "too-large", f"more than {MAX_TIED_HYPOTHESES} hypotheses are tied to a `some` constant"
        names |= {name for f in tied for name in symbols_in(f) if name in symbols}
        self._near_constants |= names
        constants = {name for name in names if is_provided(symbols[name])} - new
        if not constants or (node.kind != "some" and not self._restricts([*tied, *own], names - constants)):
            return "", ""
        return "illustrative-constant", f"this narrows `{written(min(constants))}`, which a theorem provides"

    def _restricts(self, wanted: Sequence[Formula], chosen: set[str]) -> bool:
        from prover.search.witnesses.choices import restricted

        symbols = self._hypotheses.symbols
        if {name for f in wanted for name in symbols_in(f) if name in symbols} <= chosen:
            return False
        own = [f for name in sorted(chosen) for f in declared_facts(name, self._hypotheses)]
        known = [f for f in facts_about(wanted, self._hypotheses) if f not in own and f not in self._withheld]
        free = sorted((x for x in both(*wanted).free if x.name in chosen), key=lambda x: x.name)
        return restricted(known, [*wanted, *own], free, [name for name in sorted(chosen) if symbols[name].parameters])

    def excuse(self, node: Node, goal: Goal) -> Objection | None:
        """Why a line that was not proved is not to be called false or hard."""
        in_force = self._hypotheses.at(node)
        bearing = [*in_force.linked([goal.statement, *goal.hypotheses]), *facts_about(goal.given, self._hypotheses)]
        names = set(symbols_in(both(goal.statement, *goal.hypotheses))) if self.causes else set()
        constants = {name for name in names if is_provided(self._hypotheses.symbols.get(name))}
        bearing += (f for f in self._withheld if constants.intersection(symbols_in(f)))
        cause = next((self._withheld[f] for f in bearing if f in self), None)
        return lost_hypothesis(node, cause)


def lost_hypothesis(node: Node, cause: Cause | None = None) -> Objection | None:
    if not (cause := cause or node.scope.lost):
        return None
    message = f"it was not shown without the hypothesis that was set aside at {wording.root(cause, node.file)}"
    return Objection("missing-premise", message, "mend that line first", cause=cause)
