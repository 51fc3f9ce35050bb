"""A counterexample in words: the values, what they meet, and where the line fails."""

import re
from collections.abc import Iterator, Sequence

from prover.explain import wording
from prover.explain.notation import Plain
from prover.kernel.formulas import instance
from prover.kernel.functions import substitute
from prover.kernel.intervals import Enclosure
from prover.kernel.polys import Poly
from prover.kernel.replay import Model
from prover.kernel.values import relation, value
from prover.meaning.statements import ResolvedSentence, Separation, composition_terms, curve_terms
from prover.search.core.constants import truth
from prover.syntax.formulas import Comparison, Relation
from prover.syntax.printer import text


def holds_at(link: Relation, model: Model) -> bool | None:
    return truth(instance(relation(link.left, link.op, link.right), model.values, model.functions), Enclosure({}))


def broken_link(statement: ResolvedSentence, model: Model) -> tuple[Relation, Poly, Poly] | None:
    """With the values of its two sides."""
    if not isinstance(statement, Comparison) or curve_terms(statement) or composition_terms(statement):
        return None
    for link in (link for link in statement.links if isinstance(link, Relation)):
        left, right = (substitute(value(side), model.values, model.functions) for side in (link.left, link.right))
        if not left.free | right.free and (link.left.args or link.right.args) and holds_at(link, model) is False:
            return link, left, right
    return None


def refutation(
    statement: ResolvedSentence,
    model: Model,
    premises: Sequence[str],
    named: Sequence[Relation],
    proved: bool,
    say: Plain,
) -> Iterator[str]:
    """If `proved`, the premises are facts about the target's true curves. Otherwise the model chooses the curves.

    `named` are the user's definitions.
    """
    values = wording.counterexample(model)
    factor = values.pop("factor", "")
    chosen = {re.sub("^(deep|shallow) error", r"E_\1", key): at for key, at in values.items()}
    chooses_curves = chosen.keys() != values.keys()
    if chosen:
        yield f"Take {wording.listed(f'{name} = {at}' for name, at in chosen.items())}, as the hypotheses allow."
    there = ((each.left, substitute(value(each.right), model.values, model.functions)) for each in named)
    if known := [f"{text(name)} = {wording.numeral(at)}" for name, at in there if not at.free]:
        yield f"Then {wording.listed(known)}."
    if premises:
        yield f"{'We know that' if proved else 'This also meets'} {wording.listed(premises)}."
    if broken := broken_link(statement, model):
        link, left, right = broken
        sides = f"the left side is {wording.numeral(left)}, and the right is {wording.numeral(right)}"
        yield f"In {say.relation(link)}, {sides}."
    elif isinstance(statement, Separation):
        curves = {at for name, at in chosen.items() if name.startswith("E_")}
        if len(curves) == 1 and sum(name.startswith("E_") for name in chosen) == 2:
            yield "The two curves are equal, and so are the two sizes at every error."
        else:
            yield f"Then N_shallow(ε) does not stay above {factor or 'a large number'} times a finite N_deep(ε)."
    else:
        yield "That rules the claim out." if proved else f"The claim fails{' there' * bool(chosen)}."
    if chooses_curves:
        yield "So the claim does not follow from its premises. It may still be true of real networks."
