"""A statement as its file writes it, for the report: in its own names, with definitions left folded.

The resolved program says which lines bear on a statement. What is typeset is those lines as they were parsed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from prover.kernel.terms import Term, apply, call
from prover.meaning.model import ACCURACY, Node, Program, is_provided
from prover.meaning.scopes import Block, Definition, symbol_names
from prover.syntax.formulas import Bound, Comparison, Inclusion, Integer, Limit, Stage, Tends, terms_in
from prover.syntax.latex import latex
from prover.syntax.printer import text
from prover.syntax.statements import Assertion, Chance, Declaration, Field, Header, Needs, Statement, Using

MOST_LINES = 40  # or each line of a long chain of definitions would repeat all those before it
Line = tuple[str, int]  # a file, and a line of it


class Written:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _lines(self) -> dict[Line, tuple[Statement, int]]:
        """Each with the first line of the block that it stands in, or 0."""
        return {
            (file, line.span.line): (line, 0 if line is top else top.span.line)
            for file, document in self._program.documents.items()
            for top in document.statements
            for line in (top, *top.body)
        }

    @cached_property
    def _declarations(self) -> dict[tuple[str, int, str], list[Statement]]:
        """By file, block and the name that they are about."""
        found = defaultdict(list)
        for (file, _), (line, block) in self._lines.items():
            for name in {x.name for x in line.content.subjects} if isinstance(line.content, Declaration) else ():
                found[file, block, name].append(line)
        return found

    def formula(self, node: Node) -> str:
        if node.kind == "claim":
            ratio = apply("div", call("shallow size", ACCURACY), call("deep size", ACCURACY))
            header = self._line(node).content
            limit = header.limit if isinstance(header, Header) else None
            return latex(Tends(ratio, "oo", limit or Limit(ACCURACY, "0+")))
        if node.broken or node.kind == "condition":
            return ""
        line = self._line(node)
        stages = [latex(part.content) for part in line.body if isinstance(part.content, Stage)]
        return r"\text{; }".join(stages) or _latex(line)

    def target(self, node: Node) -> dict[str, str]:
        return {field.key: text(field.value) for field in self._fields(node) if field.key == "target"}

    def declared(self, node: Node, used: Sequence[Node]) -> tuple[tuple[str, str], ...]:
        """The lines that introduce its symbols or narrow them. A claim's symbols are those of its bounds."""
        if node.broken or node.kind in ("let", "condition"):
            return ()
        bounds = [bound for bound in used if node.kind == "claim" and isinstance(bound.formula, Bound)]
        parts = [node, *(bound for bound in bounds if bound.file == node.file)]
        fields = node.setting.fields.values() if node.setting else ()
        terms = list(terms_in((node.limit, *node.needs, *fields, *(part.formula for part in parts))))
        supposed = [h for h in node.scope.about(terms) if not isinstance(h.formula, Bound | Inclusion)]
        found = {h.span.line: self._line(h) for h in supposed if h.file == node.file and h is not node}
        starts = [*map(self._line, parts), *found.values()]
        waiting = [(name, line) for line in starts for name in symbol_names(_terms(line))]
        waiting += [(name, starts[0]) for f in self._fields(node) for name in symbol_names(terms_in(f.value))]
        for name, user in waiting:  # which grows
            for line in self._declaring(name, user, node):
                if line.span.line not in found and len(found) <= MOST_LINES:
                    found[line.span.line] = line
                    waiting += [(other, line) for other in symbol_names(_terms(line))]
        lines = [*self._imported(node, {name for name, _ in waiting if "." in name}, terms, supposed)]
        lines += [(_words(found[at], node.scope.block), _latex(found[at])) for at in sorted(found)[-MOST_LINES:]]
        lines += [("given", r"\text{more than is shown here}")] * (len(found) > MOST_LINES)
        return tuple(dict.fromkeys((*lines, *_conditions(starts[0]))))

    def _line(self, node: Node) -> Statement:
        return self._lines[node.file, node.span.line][0]

    def _declaring(self, name: str, user: Statement, node: Node) -> list[Statement]:
        """Those above a line, in the innermost block that has the name. A claim's own lines come under it."""
        _, block = self._lines[node.file, user.span.line]
        inner = self._declarations.get((node.file, block, name), []) if block else []
        outer = self._declarations.get((node.file, 0, name), [])
        above = [line for line in inner if line.span <= user.span]
        shadowed = above and any(name in own.replaced for own in node.scope.block.outwards())
        return above if shadowed else [*(line for line in outer if line.span <= user.span), *above]

    def _fields(self, node: Node) -> list[Field]:
        """Those that its setting states itself, if that is in the same file."""
        if not node.setting or node.setting.file != node.file:
            return []
        header, _ = self._lines[node.file, node.setting.span.line]
        return [line.content for line in header.body if isinstance(line.content, Field)]

    def _imported(
        self, node: Node, names: set[str], terms: Sequence[Term], supposed: Sequence[Node]
    ) -> Iterator[tuple[str, str]]:
        """What other files say of the symbols that it takes from them."""
        foreign = [h.formula for h in supposed if h.file != node.file and h.formula]
        for name in sorted(symbol_names([*terms, *terms_in(tuple(h.formula for h in supposed))])):
            symbol = self._program.symbols.get(name)
            if symbol and is_provided(symbol) and text(symbol.term).partition("(")[0] in names:
                facts = (*symbol.facts, *[Integer(symbol.term)] * symbol.integer)
                yield "for some", latex(Comparison(facts) if facts else symbol.term)
        yield from (("given", latex(formula)) for formula in foreign)


def _terms(line: Statement) -> Iterator[Term]:
    match line.content:
        case Declaration(_, subjects, _, _, relations, dimension):
            yield from terms_in((*subjects, *relations, dimension))
        case Assertion() as assertion:
            yield from terms_in((assertion.formula, assertion.network, assertion.probability))
        case Header(limit=limit):
            yield from terms_in(limit)
        case Using(_, values):
            yield from (value.right for value in values)
        case Needs(formulas):
            yield from terms_in(formulas)
        case Chance(probability):
            yield probability
        case Stage() as stage:
            yield from terms_in(stage)
    for part in line.body:
        yield from _terms(part)


def _words(line: Statement, block: Block) -> str:
    if not isinstance(declaration := line.content, Declaration):
        return "assuming"
    if declaration.keyword == "some":
        return "for some"
    equations = declaration.relations and all(getattr(link, "op", "") == "=" for link in declaration.relations)
    meaning = block.meaning(declaration.subjects[0].name, line.span) if declaration.subjects else None
    defines = isinstance(meaning, Definition) or getattr(meaning, "kind", "") == "recursive"
    return "where" if equations and defines else "given"


def _latex(line: Statement) -> str:
    match line.content:
        case Assertion(formula=formula):
            return latex(formula)
        case Declaration(listed=listed, dimension=Term() as dimension):
            return rf"{', '.join(map(latex, listed))} \in \mathbb{{R}}^{{{latex(dimension)}}}"
        case Declaration(_, subjects, listed, sort, relations):
            compared = set(terms_in(relations))
            kept = listed if sort else [subject for subject in subjects if subject not in compared]
            numbers = r" \in \mathbb{Z}" if sort == "integer" else r" \in \mathbb{R}"
            parts = [", ".join(map(latex, kept)) + numbers if kept else "", relations and latex(Comparison(relations))]
            return r"\text{ and }".join(part for part in parts if part)
    return ""


def _conditions(line: Statement) -> Iterator[tuple[str, str]]:
    for content in (line.content, *(part.content for part in line.body)):
        if isinstance(content, Needs):
            yield from (("provided", latex(formula)) for formula in content.formulas)
        elif isinstance(content, Chance | Assertion) and content.probability:
            yield "with probability at least", latex(content.probability)
