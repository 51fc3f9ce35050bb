"""Tell a checked proof as numbered steps. Bookkeeping steps are passed over, and in a proof about curves, so is the
inside of each piece of arithmetic.
"""

from collections.abc import Iterator, Sequence

from prover.kernel.formulas import FALSE, Formula
from prover.kernel.replay import steps_in_order
from prover.kernel.rules import Step
from prover.theory import curves
from prover.theory.goals import Goal
from prover.verdicts import wording
from prover.verdicts.oracle import Open, Settled

_SILENT = ("conjoin", "part", "integral")
_REASONS = {
    "clash": "which are opposites",
    "detach": "",
    "cases": "in each of the cases",
    "combine": "by adding multiples and products",
    "antisymmetry": "by both inequalities",
    "congruence": "by putting equals for equals",
    "induction": "by induction",
    "monotone": "by the sign of the derivative",
    "enclose": "by interval arithmetic",
    "limit": "in the limit",
    "threshold": "since it holds eventually",
    "discharge": "dropping what was supposed",
}


def narrate(settled: Sequence[tuple[Goal, Settled | Open]], main: Goal) -> list[str]:
    """The lemmas and hypotheses that were proved on the way, then the statement itself."""
    found = [
        (goal, outcome) for goal, outcome in settled if isinstance(outcome, Settled) and goal.statement is not FALSE
    ]
    last = [(goal, outcome) for goal, outcome in found if goal.statement is main.statement][-1:]
    refuted = any(outcome.model for _, outcome in last)
    lines: list[str] = []
    for goal, outcome in [*(pair for pair in found if pair[0].statement is not main.statement and not refuted), *last]:
        if outcome.model:
            lines.append(f"Counterexample: {wording.assignments(wording.counterexample(outcome.model))}.")
        elif outcome.evidence.proof.premises or goal.statement is main.statement:
            lines.append(f"To prove: {wording.spelt_out(goal.statement)}.")
        else:
            continue
        lines += _Telling(goal, outcome.evidence.proof).lines
    return lines


def _is_cut(step: Step) -> bool:
    return step.rule == "detach" and step.premises[0].rule == "discharge"


def _in_reading_order(step: Step) -> Sequence[Step]:
    """A lemma is read before the proof that assumes it."""
    return (step.premises[1], *step.premises[0].premises) if _is_cut(step) else step.premises


class _Telling:
    def __init__(self, goal: Goal, proof: Step) -> None:
        self.lines: list[str] = []
        self._goal = goal
        self._line_of: dict[Formula, list[int]] = {}
        self._lines_of: dict[Step, list[int]] = {}
        self._about_curves: set[Step] = set()
        for step in steps_in_order(proof):
            if curves.occur_in(step.conclusion) or self._about_curves.intersection(step.premises):
                self._about_curves.add(step)
        for step in self._order(proof):
            self._lines_of[step] = self._line_of[step.conclusion] = self._tell(step)

    def _is_folded(self, step: Step) -> bool:
        return bool(self._about_curves) and step not in self._about_curves and step.rule not in ("part", "conjoin")

    def _below(self, step: Step) -> Sequence[Step]:
        if not self._is_folded(step):
            return _in_reading_order(step)
        return [
            s for s in steps_in_order(step) if s is not step and s.rule == "assume" and s.conclusion in self._goal.given
        ]

    def _order(self, proof: Step) -> Iterator[Step]:
        stack = [(proof, False)]
        while stack:
            step, ready = stack.pop()
            if step in self._lines_of:
                continue
            if step.conclusion in self._line_of and step.conclusion is not FALSE:
                self._lines_of[step] = self._line_of[step.conclusion]
            elif ready:
                yield step
            else:
                stack += [(step, True), *((below, False) for below in reversed(self._below(step)))]

    def _tell(self, step: Step) -> list[int]:
        below = self._below(step)
        cited = sorted({line for premise in below for line in self._lines_of[premise]})
        folded = self._is_folded(step) and step.premises
        if not folded and (_is_cut(step) or step.rule == "obtain") and below[-1].conclusion is step.conclusion:
            return self._lines_of[below[-1]]
        if (
            step.rule in _SILENT
            or (step.rule == "combine" and not step.premises and self.lines)
            or (step.rule == "specialise" and step.conclusion.op in ("implies", "forall"))
        ):
            return cited
        sources = f"from {', '.join(f'({line})' for line in cited)}" if cited else ""
        reason = ", ".join(filter(None, [sources, self._arithmetic(step) if folded else self._reason(step)]))
        self.lines.append(f"({len(self.lines) + 1}) {wording.spelt_out(step.conclusion)}    [{reason}]")
        return [len(self.lines)]

    def _reason(self, step: Step) -> str:
        match step.rule, step.data:
            case "assume", _:
                return (
                    "true of error curves"
                    if step.conclusion in self._goal.laws
                    else "given"
                    if step.conclusion in self._goal.given
                    else "supposed"
                )
            case "axiom", [str(name), *_]:
                return f"by the axiom {name}"
            case "specialise", [point]:
                return f"at {wording.shown(point)}"
            case "witness", [point]:
                return f"namely {wording.shown(point)}"
            case "generalise", [x]:
                return f"since {wording.shown(x.poly)} was arbitrary"
            case "combine", _ if not step.premises:
                return "evidently"
        return _REASONS.get(step.rule, "")

    @staticmethod
    def _arithmetic(step: Step) -> str:
        inside = list(steps_in_order(step))
        kind = "comparing growth" if any(s.rule == "limit" for s in inside) else "arithmetic"
        return f"by {kind}, in {len(inside)} checked steps"
