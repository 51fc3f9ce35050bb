"""The one place where a bound comes from a setting's target, by a named rule, with nothing assumed.

A rule is asked at each `show` about errors or sizes. Each theorem that it gives becomes a premise of that line: it is
carried to the line's setting like any other bound, and its name goes into `trusts` if the proof uses it. The line is
refuted when it contradicts these premises.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from prover.syntax.formulas import Bound
from prover.theory.goals import Goal
from prover.theory.meanings import Statement
from prover.theory.settings import Fields


class Theorem(NamedTuple):
    """By the trusted rule `name`, the bound holds in the setting `fields` once the kernel accepts what follows it."""

    name: str
    bound: Bound
    fields: Fields
    conditions: tuple[Statement, ...] = ()  # to be proved from the line's hypotheses, such as n >= 1
    lemmas: tuple[Goal, ...] = ()  # to be proved outright; `verdicts.searching` says which tactic takes a goal


class Inapplicable(NamedTuple):
    """Why a rule gives nothing here. It is reported if the line is not proved."""

    rule: str
    message: str


Rule = Callable[[Statement, Fields, str | None], Iterable[Theorem | Inapplicable]]  # the last argument is the hint
RULES: tuple[Rule, ...] = ()


def theorems(statement: Statement, fields: Fields, hint: str | None) -> Iterator[Theorem | Inapplicable]:
    return (found for rule in RULES for found in rule(statement, fields, hint))
