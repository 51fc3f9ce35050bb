"""`let` and `some`: which names are new, what is defined, and what is only a hypothesis."""

import re
from dataclasses import replace

from prover.graph.context import Module
from prover.graph.expansion import Expander
from prover.graph.model import Cause, Symbol, is_provided
from prover.graph.provided import CHOSEN_BY_THE_THEOREM, check_facts
from prover.graph.scopes import Block, Definition, symbol_names
from prover.kernel.terms import Term, call, subterms, variable
from prover.syntax.formulas import Relation, terms_in
from prover.syntax.names import split_letter, written
from prover.syntax.statements import Declaration, Statement


def declare(module: Module, block: Block, line: Statement, declaration: Declaration) -> tuple[Relation, ...]:
    """Add the new names to the block, and return the hypotheses that the line makes."""
    declarer = _Declarer(module, block, line, declaration)
    if declarer.defines():
        for relation in declaration.relations:
            declarer.define(relation.left, relation.right)
        return ()
    return declarer.declare()


class _Declarer:
    def __init__(self, module: Module, block: Block, line: Statement, declaration: Declaration) -> None:
        self.module, self.block, self.line, self.declaration = module, block, line, declaration

    def _is_new(self, name: str) -> bool:
        return "." not in name and isinstance(self.block.meaning(name), Cause | None)

    def _can_shadow(self, name: str) -> bool:
        return "." not in name and name not in self.block.names and not is_provided(self.block.meaning(name))

    def defines(self) -> bool:
        declaration = self.declaration
        defined = {relation.left for relation in declaration.relations}
        return (
            declaration.keyword == "let"
            and not declaration.sort
            and not declaration.listed
            and bool(defined)
            and set(declaration.subjects) <= defined | {relation.right for relation in declaration.relations}
            and all(
                r.op == "="
                and r.left in declaration.subjects
                and (r.right not in defined or r.right is r.left)
                and (self._is_new(r.left.name) or self._can_shadow(r.left.name))
                for r in declaration.relations
            )
        )

    def define(self, subject: Term, body: Term) -> None:
        parameters = self._parameters(subject)
        expander = Expander(self.module, self.block, self.line, parameters)
        self.block.names[subject.name] = expander.define(body, tuple(parameters.values()))

    def _parameters(self, subject: Term) -> dict[str, Term]:
        parameters = {argument.name: variable(f"{argument.name}#parameter") for argument in subject.args}
        if len(parameters) < len(subject.args) or any(argument.op != "variable" for argument in subject.args):
            message = f"the arguments of `{subject.name}` must be different names"
            raise self.module.refuse(self.line.span_of_name(subject.name), "syntax", message)
        return parameters

    def declare(self) -> tuple[Relation, ...]:
        declaration = self.declaration
        subjects = self._new_subjects()
        parameters = {name: term for subject in subjects for name, term in self._parameters(subject).items()}
        if declaration.keyword == "let" and not parameters:
            subjects += self._other_new_names(subjects)
        symbols = {subject.name: self._symbol(subject) for subject in subjects}
        self.block.names.update(symbols)
        relations = Expander(self.module, self.block, self.line, parameters)(declaration.relations)
        if declaration.keyword == "let" and not parameters:
            if relations and not symbol_names(terms_in(relations)):
                raise self.module.refuse(
                    self.line.span, "syntax", "this `let` declares no variable", "`e` and `pi` are constants"
                )
            return relations
        if declaration.keyword == "some":
            check_facts(self.module, self.line.span, relations, list(symbols.values()))
        for name, symbol in symbols.items():
            self.block.names[name] = self.module.register(
                replace(symbol, facts=self._facts(symbol, relations, symbols))
            )
        return ()

    def _facts(
        self, symbol: Symbol, relations: tuple[Relation, ...], symbols: dict[str, Symbol]
    ) -> tuple[Relation, ...]:
        """The relations that mention it. Each may have no parameters but its own."""
        facts = tuple(r for r in relations if symbol.term.name in symbol_names((r.left, r.right)))
        mentioned = symbol_names(terms_in(facts))
        if {name for name in mentioned if name.endswith("#parameter")} - {p.name for p in symbol.parameters}:
            message = f"`{written(symbol.term.name)}` is compared with something that depends on other arguments"
            raise self.module.refuse(self.line.span, "syntax", message, "declare them on separate lines")
        return facts

    def _new_subjects(self) -> list[Term]:
        """An inner block declares an outer name afresh if the line lists it, or would otherwise declare nothing."""
        declaration = self.declaration
        subjects = list(dict.fromkeys(declaration.subjects))
        new = [subject for subject in subjects if self._is_new(subject.name)]
        named = declaration.listed or (() if new else subjects[:1])
        for subject in (subject for subject in named if subject not in new):
            if self._can_shadow(subject.name):
                new.append(subject)
            else:
                self._check_repeat(subject)
        if len({subject.name for subject in new}) < len(new):
            raise self.module.refuse(self.line.span, "duplicate-name", "this line declares a name twice")
        return new

    def _check_repeat(self, subject: Term) -> None:
        """Naming a variable again only adds a hypothesis, so the line must not say anything else of it."""
        declaration, span = self.declaration, self.line.span_of_name(subject.name)
        meaning = self.block.meaning(subject.name)
        other_sort = declaration.sort and not (
            isinstance(meaning, Symbol) and meaning.integer == (declaration.sort == "integer")
        )
        if is_provided(meaning) and other_sort:
            raise self.module.refuse(
                span, "illustrative-constant", f"a theorem provides `{subject.name}`", CHOSEN_BY_THE_THEOREM
            )
        redefined = isinstance(meaning, Definition) and all(relation.op == "=" for relation in declaration.relations)
        if other_sort or redefined or declaration.keyword == "some" or (subject.args and not is_provided(meaning)):
            message = f"`{subject.name}` is already declared"
            raise self.module.refuse(span, "duplicate-name", message, "choose another name")

    def _other_new_names(self, subjects: list[Term]) -> list[Term]:
        """The new letters inside expressions, such as C in `let N > 2 C`. A word or an `f(x)` there is a slip."""
        parts = list(subterms(*terms_in(self.declaration.relations)))
        taken = {*subjects, *(part.args[0] for part in parts if part.op in ("sum", "product"))}
        return [
            part
            for part in parts
            if part.op == "variable"
            and part not in taken
            and self._is_new(part.name)
            and split_letter(re.sub(r"[0-9]+$", "", part.name).rstrip("_"))
            and not self._looks_called(part.name)
        ]

    def _looks_called(self, name: str) -> bool:
        end = self.line.places.get(name, (0, 0))[1]
        return self.line.source[end : end + 1] == "("

    def _symbol(self, subject: Term) -> Symbol:
        kind, integer = self.declaration.keyword, self.declaration.sort == "integer"
        if not subject.args:
            return self.module.new_variable(subject.name, kind, integer)
        parameters = tuple(self._parameters(subject).values())
        return self.module.register(
            Symbol(call(self.module.fresh(subject.name), *parameters), kind, parameters, (), integer)
        )
