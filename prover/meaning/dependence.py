"""`EXPR free of D`: no chain of definitions, hypotheses, cited relations or arguments leads from EXPR to D."""

from collections.abc import Collection, Sequence

from prover.kernel.formulas import Formula
from prover.meaning import curves, propositions
from prover.meaning.hypotheses import InForce
from prover.meaning.model import is_provided


def reached(start: Collection[str], in_force: InForce, cited: Sequence[Formula] = ()) -> dict[str, list[Formula]]:
    """The symbols that these depend on, each with the relations that tie them to it.

    Definitions are already expanded. What a theorem provides depends only on its arguments, which are in sight, but two
    citations may tie variables to each other by way of it.
    """
    symbols, names_in = in_force.program.symbols, in_force.program.names_in
    called = (part.name for name in start if name in symbols for part in symbols[name].calls)

    def is_variable(name: str) -> bool:
        return name in symbols and not is_provided(symbols[name])

    paths: dict[str, list[Formula]] = {name: [] for name in filter(is_variable, [*start, *called])}
    for name in (found := list(paths)):
        assumed = (h for h in in_force.naming(name) if is_variable(name) and not curves.occur_in(h))
        for tie in (*assumed, *(f for f in cited if name in names_in(f))):
            if not propositions.proposition(tie, propositions.FREE_OF):
                found += (new := [other for other in names_in(tie) if other in symbols and other not in paths])
                paths |= {other: [*paths[name], tie] for other in new}
    return {name: path for name, path in paths.items() if is_variable(name)}
