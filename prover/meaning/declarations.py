"""`let` and `some`: which names are new, what is defined, and what is only a hypothesis."""

import re
from dataclasses import replace

from prover.kernel import terms
from prover.kernel.terms import Term, call, subterms
from prover.meaning.context import Module, Refused
from prover.meaning.expansion import Expander
from prover.meaning.lookalikes import refuse_glued_names, refuse_redefinitions, refuse_value_at_a_point
from prover.meaning.model import Cause, Symbol, is_parameter, is_provided, parameter
from prover.meaning.provided import CHOSEN_BY_THE_THEOREM, check_facts
from prover.meaning.quantifiers import Quantifier
from prover.meaning.recursion import Recursion
from prover.meaning.scopes import Block, Definition, declared_name, symbol_names
from prover.meaning.statements import mentions
from prover.meaning.vectors import vector
from prover.syntax.formulas import Integer, Link, Relation, terms_in
from prover.syntax.names import split_letter, written
from prover.syntax.statements import Declaration, Statement


def declare(module: Module, block: Block, line: Statement, declaration: Declaration) -> tuple[Link, ...]:
    """Add the new names to the block, and return the hypotheses that the line makes."""
    equations = [link for link in declaration.relations if isinstance(link, Relation) and link.op == "="]
    refuse_redefinitions(module, block, line, declaration)
    declarer = _Declarer(module, block, line, declaration)
    if size := declaration.dimension:
        of_size = Declaration("let", (size,), (size,), "integer", (Relation(size, ">=", terms.number(1)),))
        if mentions(size, *(argument for subject in declaration.subjects for argument in subject.args)):
            raise module.refuse(line.span, "ambiguous", "the vectors of one list all have the same dimension")
        is_new = size.op == "variable" and declarer.is_new(size.name) and not block.list_of(size.name)
        links = declare(module, block, line, of_size) if is_new else ()
        resolved = declarer.declare_vectors(size)
        is_real = any(x.op == "div" or (x.op == "variable" and not x.integer) for x in subterms(resolved))
        return (Integer(resolved),) if is_real else links
    if len(equations) == len(declaration.relations) and declarer.defines(equations):
        for relation in equations:
            declarer.define(relation.left, relation.right)
        return ()
    return declarer.declare()


class _Declarer:
    def __init__(self, module: Module, block: Block, line: Statement, declaration: Declaration) -> None:
        self.module, self.block, self.line, self.declaration = module, block, line, declaration

    def is_new(self, name: str) -> bool:
        return "." not in name and isinstance(self.block.meaning(name), Cause | None)

    def _can_shadow(self, name: str) -> bool:
        outer = "." not in name and name not in self.block.names
        return self.block.is_lemma and outer and not is_provided(self.block.meaning(name))

    def _name(self, name: str, meaning: Symbol | Definition) -> None:
        outer = self.block.meaning(name)
        if self.block.parent and name not in self.block.names:
            self.block.shadows[name] = self.line.span
            self.block.marks[name] = call(self.module.fresh(f"{name}#own"))
            if replaced := self.block.parent.block.meaning(name):
                self.block.replaced[name] = replaced
        if taken := declared_name(outer):
            self.block.hidden.add(self.module.program.symbols[taken].term)
        self.block.names[name] = meaning

    def defines(self, equations: list[Relation]) -> bool:
        declaration = self.declaration
        defined = {relation.left for relation in equations}
        return (
            declaration.keyword == "let"
            and not declaration.sort
            and not declaration.listed
            and len(defined) == len(equations) > 0
            and set(declaration.subjects) <= defined | {relation.right for relation in equations}
            and all(
                r.left in declaration.subjects
                and (r.right not in defined or r.right is r.left)
                and (self.is_new(r.left.name) or self._can_shadow(r.left.name))
                for r in equations
            )
        )

    def define(self, subject: Term, body: Term) -> None:
        begun = (self.block, subject.name) in self.module.first_values
        if begun or any(argument.op != "variable" for argument in subject.args):
            if isinstance(lost := self.block.names.get(subject.name), Cause) and not begun:
                raise Refused(lost)
            if meaning := Recursion(self.module, self.block, self.line, subject.name).add(subject.args, body):
                self._name(subject.name, meaning)
            return
        parameters = self._parameters(subject)
        expander = Expander(self.module, self.block, self.line, parameters)
        definition = expander.define(body, tuple(parameters.values()))
        if not definition.slots:
            refuse_value_at_a_point(self.module, self.block, self.line, subject.name, parameters)
        self._name(subject.name, definition)

    def _parameters(self, subject: Term) -> dict[str, Term]:
        parameters = {argument.name: parameter(argument.name) for argument in subject.args}
        if len(parameters) < len(subject.args) or any(argument.op != "variable" for argument in subject.args):
            message = f"the arguments of `{subject.name}` must be different names"
            raise self.module.refuse(self.line.span_of_name(subject.name), "syntax", message)
        return parameters

    def declare_vectors(self, written_dimension: Term) -> Term:
        """Each is a list, and its name stands for that list together with its dimension, which is returned."""
        dimension = Expander(self.module, self.block, self.line).define(written_dimension, (), scalar=True)
        for subject in self.declaration.subjects:
            name, parameters = subject.name, tuple(self._parameters(subject).values())
            if not self.is_new(name) and not self._can_shadow(name):
                raise self.module.refuse(
                    self.line.span_of_name(name), "duplicate-name", f"`{name}` is already declared"
                )
            components = self._symbol(call(name, *subject.args, terms.variable("i#component")))
            self.module.register(replace(components, dimension=dimension.term))
            term = vector(components.term.name, dimension.term, *parameters)
            self._name(
                name, replace(dimension, term=term, parameters=parameters, slots=len(parameters), has_vectors=True)
            )
        return dimension.term

    def declare(self) -> tuple[Link, ...]:
        declaration = self.declaration
        subjects = self._new_subjects()
        parameters = {name: term for subject in subjects for name, term in self._parameters(subject).items()}
        if declaration.keyword == "let" and not parameters:
            subjects += self._other_new_names(subjects)
        refuse_glued_names(self.module, self.block, self.line, declaration, subjects)
        symbols = {subject.name: self._symbol(subject) for subject in subjects}
        for name, symbol in symbols.items():
            self._name(name, symbol)
        sorts = {Integer(subject) for subject in subjects}
        stated = tuple(link for link in declaration.relations if link not in sorts)
        relations = Expander(self.module, self.block, self.line, parameters)(stated)
        if relations and declaration.keyword == "let" and not symbol_names(terms_in(relations)):
            raise self.module.refuse(
                self.line.span, "syntax", "this `let` declares no variable", "`e` and `pi` are constants"
            )
        if parameters:
            self._check_parameters(relations, symbols)
        if declaration.keyword == "some" and not all(isinstance(link, Relation) for link in relations):
            raise self.module.refuse(self.line.span, "syntax", "a `some` takes only comparisons and a sort")
        if parameters:
            quantifier = Quantifier(self.module, self.block, self.line, ())
            new = {symbol.term.name for symbol in symbols.values()}
            relations = tuple(quantifier.for_every_argument(link, new) for link in relations)
        if declaration.keyword == "some":
            check_facts(self.module, self.line.span, relations, list(symbols.values()))
        elif not parameters:
            return relations
        facts = {name: self._facts(symbol, relations) for name, symbol in symbols.items()}
        for name, symbol in symbols.items():
            self.block.names[name] = self.module.register(replace(symbol, facts=facts[name]))
        kept = {fact for own in facts.values() for fact in own}
        return tuple(r for r in relations if r not in kept and declaration.keyword == "let")

    def _check_parameters(self, relations: tuple[Link, ...], symbols: dict[str, Symbol]) -> None:
        """What is said of a function holds at all of its arguments, so `let r(i) > 0, i >= 1` does not restrict i."""
        functions = {symbol.term.name for symbol in symbols.values() if symbol.parameters}
        for names in (symbol_names(terms_in(relation)) for relation in relations):
            if (loose := sorted(filter(is_parameter, names))) and not names & functions:
                name = written(loose[0])
                message = f"`{name}` stands for every argument here, so this line cannot restrict it"
                help = f"leave that out, or declare a variable `{name}` on a line of its own"
                raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message, help)

    def _facts(self, symbol: Symbol, relations: tuple[Link, ...]) -> tuple[Link, ...]:
        """What goes wherever the symbol does. Of a `let`, that is only what it says of one list alone."""
        own = {symbol.term.name, *(argument.name for argument in symbol.parameters)}
        about = {r: names for r in relations if symbol.term.name in (names := symbol_names(terms_in(r)))}
        if symbol.kind == "let":
            return tuple(r for r, names in about.items() if symbol.parameters and names <= own)
        if any(is_parameter(name) for names in about.values() for name in names - own):
            message = f"`{written(symbol.term.name)}` is compared with something that depends on other arguments"
            raise self.module.refuse(self.line.span, "syntax", message, "declare them on separate lines")
        return tuple(about)

    def _new_subjects(self) -> list[Term]:
        """A lemma declares an outer name afresh if the line lists it, or would otherwise declare nothing."""
        declaration = self.declaration
        subjects = list(dict.fromkeys(declaration.subjects))
        entries = {each for each in subjects[1:] if self.block.list_of(each.name)}.difference(declaration.listed)
        new = [subject for subject in subjects if self.is_new(subject.name) and subject not in entries]
        named = declaration.listed or (() if new else subjects[:1])
        others = (*declaration.introduced, *(() if new else declaration.heads))
        named = (*named, *(x for x in others if not x.args and self._can_shadow(x.name)))
        for subject in (subject for subject in dict.fromkeys(named) if subject not in new):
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
        redefined = isinstance(meaning, Definition) and all(getattr(r, "op", "") == "=" for r in declaration.relations)
        if other_sort or redefined or declaration.keyword == "some" or (subject.args and not is_provided(meaning)):
            message = f"`{subject.name}` is already declared"
            raise self.module.refuse(span, "duplicate-name", message, "choose another name")

    def _other_new_names(self, subjects: list[Term]) -> list[Term]:
        """The new letters inside expressions, such as C in `let N > 2 C`. A word or an `f(x)` there is a slip."""
        parts = list(subterms(*terms_in(self.declaration.relations)))
        taken = {*subjects, *(part.args[0] for part in parts if part.op in terms.RANGED)}
        return [
            part
            for part in parts
            if part.op == "variable"
            and part not in taken
            and self.is_new(part.name)
            and not self.block.list_of(part.name)
            and split_letter(re.sub(r"[0-9]+$", "", part.name).rstrip("_"))
            and not self._looks_called(part.name)
        ]

    def _looks_called(self, name: str) -> bool:
        end = self.line.places.get(name, (0, 0))[1]
        return self.line.source[end : end + 1] == "("

    def _symbol(self, subject: Term) -> Symbol:
        """A sort is only that of the names listed before it: in `let n: integer >= 1/δ`, δ is real."""
        declaration, kind = self.declaration, self.declaration.keyword
        integer = (declaration.sort == "integer" and subject in declaration.listed) or Integer(
            subject
        ) in declaration.relations
        if (self.block, subject.name) in self.module.first_values:
            message = f"`{subject.name}` already has a first value"
            help = "declare it before that, and write `assume` for its values"
            raise self.module.refuse(self.line.span_of_name(subject.name), "duplicate-name", message, help)
        if not subject.args:
            return self.module.new_variable(subject.name, kind, integer)
        parameters = tuple(self._parameters(subject).values())
        return self.module.register(
            Symbol(call(self.module.fresh(subject.name), *parameters), kind, parameters, (), integer)
        )
