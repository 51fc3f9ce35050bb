"""A line's closed formula in words, with every quantifier."""

from collections.abc import Iterable

from prover.explain.wording import listed, shown, spelt_out, with_short_curves
from prover.kernel.formulas import Formula, both
from prover.kernel.ledger import Line, calls_in, exposing
from prover.kernel.polys import Atom, by_key
from prover.meaning import curves
from prover.meaning.classes import FIELDS, NetworkClass, fields_of
from prover.meaning.hidden_constants import written_factors
from prover.meaning.lines import facts_about, line_of, statement_of
from prover.meaning.model import Node
from prover.syntax.names import written
from prover.syntax.printer import text
from prover.verdicts.book import Book, Key, is_premise

MOST_LISTED = 20


def in_words(node: Node, book: Book, whole: bool = False) -> list[str]:
    """Its sentences. Unless `whole`, the hypotheses that share no symbol with it are only counted."""
    if node.kind == "composition":
        return [
            sentence
            for part in ("stages", "error")
            if (e := book.entry(Key(node, part)))
            for sentence in _sentences(node, e.line, book, whole)
        ]
    return _sentences(node, line_of(node, book.hypotheses), book, whole) if node.formula or node.kind == "claim" else []


def _sentences(node: Node, line: Line, book: Book, whole: bool) -> list[str]:
    in_force, limit = book.hypotheses.at(node), line.limit
    own = [line.statement, *line.needs, *(in_force.mentioning(limit.variable) if limit else ())]
    hypotheses = list(in_force) if whole else [*in_force.linked(own, MOST_LISTED), *in_force.on_curves()]
    facts = facts_about([*own, *hypotheses], book.hypotheses)
    free = sorted(
        both(line.statement, *line.needs, *hypotheses, *facts).free, key=lambda x: (written(x.name), by_key(x))
    )
    variables = [x for x in free if in_force.is_variable(x) and not (limit and x is limit.variable)]
    entry = book.entry(Key(node)) if is_premise(node) and not node.stages else None
    indices = set(variables) - entry.rests_on[0].premise.single.keys() if entry else set()
    arguments = (*(x for x in variables if x not in indices), *([limit.variable] if limit else []))

    def said(f: Formula) -> str:
        return spelt_out(limit.eventually(exposing(f, arguments)) if limit else exposing(f, arguments))

    is_goal = node.kind in ("show", "claim")
    tied = [h for h in hypotheses if is_goal and limit and limit.variable in h.free and not in_force.is_lasting(h)]
    sentences = [f"There are constants such that {_joined(map(spelt_out, facts))}."] if facts else []
    sentences += [f"Take any {listed(map(_with_sort, variables))}."] if variables else []
    supposed = [said(h) for h in (*hypotheses, *line.needs) if h not in tied]
    others = sum(level.hypothesis_count for level in node.scope.outwards()) - len(set(map(in_force.source, hypotheses)))
    supposed += [f"the {others} other hypothes{'es' if others > 1 else 'is'} in force"] * (others > 0 and not whole)
    sentences += [f"Suppose {_joined(supposed)}."] if supposed else []
    chance = f", with probability at least {text(node.probability)}" if node.probability else ""
    sentences.append(f"Then{chance}{',' * bool(chance)} {_joined([*map(said, tied), said(line.statement)])}.")
    if line.constant:
        sentences.append(
            f"K does not depend on {listed(map(text, written_factors(statement_of(node), in_force.program.symbols)))}."
        )
    if node.kind == "claim":
        sentences.append("That is: the least shallow size outgrows every constant K times the least deep size.")
    return [*sentences, *_legend(node, line.statement)]


def _joined(parts: Iterable[str]) -> str:
    return "; and ".join(parts)


def _with_sort(x: Atom) -> str:
    return f"{'integer' if x.integer else 'real'} {written(x.name)}"


def _legend(node: Node, statement: Formula) -> list[str]:
    found = []
    shortened = [a for a in calls_in(with_short_curves(statement)) if a.name.startswith(("E_deep", "E_shallow"))]
    for side in dict.fromkeys(curve.side for curve in curves.curves_in(statement)):
        further = max((a.args[1:] for a in shortened if a.name.startswith(f"E_{side}")), key=len)
        curve = f"E_{side}({', '.join(['N', *map(shown, further)])})"
        networks = NetworkClass(fields_of(node), "deep" if side == "deep" else "shallow")
        written_fields = (field for field in FIELDS[1:] if field == "depth" or networks.key(field) in networks.fields)
        stated = (f"{field} {text(value)}" for field in written_fields if (value := networks.get(field)))
        found.append(f"{curve} is the least error of a network of size at most N, with {listed(stated)}.")
    if found and any("," in sentence.partition(")")[0] for sentence in found):
        found.append("The arguments after N are what that setting depends on.")
    return found
