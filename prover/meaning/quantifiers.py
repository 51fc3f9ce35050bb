"""Which variables a range quantifies, and over what.

`for all x` binds a new x, of the outer x's sort. In a conclusion it ranges over all that the line says, whatever is
assumed of the outer x. In a premise it also has to meet the hypotheses on the outer x. Each is the cautious reading.

A premise leaves a declared name alone where it may be a constant of the range: c in `abs(x - c) <= 1`, and L in
`for all x >= 0, L > 0` unless it is an argument.

A plain `for` binds a name that is not declared, and in an `assume`, one that is an argument of a list or a function.
"""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from prover.kernel import terms
from prover.kernel.polys import Poly
from prover.kernel.terms import Term, subterms
from prover.kernel.values import value
from prover.meaning.chains import (
    chains_of,
    descents,
    first_chain,
    free_variables,
    heads_of,
    is_argument,
    operands,
    siblings,
    written_arguments,
)
from prover.meaning.conditions import words_of
from prover.meaning.context import Module, Refused
from prover.meaning.model import (
    ACCURACY,
    SIZE,
    WITHIN,
    Cause,
    Symbol,
    dimensions,
    is_let,
    is_parameter,
    is_provided,
    quantified,
)
from prover.meaning.scopes import Block, Definition, declared_name, symbol_names
from prover.meaning.statements import has_call, mentions, terms_of
from prover.meaning.subscripts import fixed_despite_subscript, named_after
from prover.meaning.ties import follows
from prover.syntax.formulas import (
    Bound,
    Comparison,
    ForAll,
    Holds,
    IfThen,
    Inclusion,
    Integer,
    Link,
    Relation,
    Sentence,
    is_quantity,
    links_of,
    map_terms,
    range_of,
    terms_in,
)
from prover.syntax.names import spelling, split_letter, usually_integer, usually_real
from prover.syntax.statements import Assertion, Chance, Needs, Statement

Expand = Callable[[ForAll, Mapping[str, Term]], ForAll]  # resolves it, with some more names bound


@dataclass
class Quantifier:
    """Resolves the range of one line. `own` are the names that the line binds anyway, such as N in a claim."""

    module: Module
    block: Block
    line: Statement
    own: Container[str]

    def resolve(self, stated: Comparison, expand: Expand) -> tuple[Comparison, dict[str, Term]]:
        """The comparison, apart from its `at`, and the variable that it binds for each name."""
        explicit = stated.links[0] if stated.links and isinstance(stated.links[0], ForAll) else None
        written = explicit or ForAll((), stated.range, stated.links)
        for x in () if explicit else getattr(stated.range, "reals", ()):
            if getattr(self.block.meaning(x.name), "integer", False):
                message, help = f"`{x.name}` is declared as an integer", "for every real number, write `for all`"
                raise self.module.refuse(self.line.span_of_name(x.name), "ambiguous", message, help)
        names = [x.name for x in dict.fromkeys([*written.variables, *self._subjects(written)])]
        names += [y.name for x, y in siblings(written) if x.name in names and not self.block.meaning(y.name)]
        names += self._required(written) if explicit else ()
        names = list(dict.fromkeys(names))
        if explicit and not names:
            message, help = "this `for all` names no variable that can vary", "list them, as in `for all x, y in ℝ, …`"
            raise self.module.refuse(self.line.span, "syntax", message, help)
        spoken_of = self._spoken_of(written)
        if explicit and not self._is_premise:
            self._refuse_other_statements(written, names)
        self._refuse_loose_words(written, spoken_of)
        # A new name that nothing else mentions is a slip, or a word such as the `large` of `for all large n >= 1`.
        may_be_new = {n for n in names if n in spoken_of or (explicit and split_letter(n.rstrip("0123456789")))}
        names = [n for n in names if n not in self.own and (n in may_be_new or self.block.meaning(n))]
        new = {name: self._variable(name, written) for name in names if not self.block.meaning(name)}
        resolved = expand(written, new)
        if (explicit or new) and not self._is_premise:
            self._refuse_bystanders(written, resolved, names)
        outer = {self._outer(name): name for name in names if name not in new}
        if not self._may_rebind(resolved, bool(explicit)):
            outer = {}
        if self._is_premise and outer:  # a condition may restrict a variable, and cannot be put into a range
            fixed, conditioned = dimensions(terms_of(resolved), self.module.program.symbols), self._conditioned()
            outer = {x: name for x, name in outer.items() if name not in conditioned and x not in fixed}
        listed = self._listed(written) if explicit and self._is_premise else names if explicit else ()
        arguments = written_arguments(written)
        rebound = {
            x: self._variable(name, written)
            for x, name in outer.items()
            if name in listed or (name in arguments and is_argument(x, resolved))
        }
        for x in (x for x, inner in rebound.items() if x.integer and not inner.integer):
            if any(part.op == "provided" and mentions(part, x) for part in terms_of(resolved)):
                message = f"a definition takes `{outer[x]}` to be an integer"
                raise self.module.refuse(self.line.span_of_name(outer[x]), "ambiguous", message, "use another letter")
        if explicit and self._is_premise:
            self._refuse_pairs(written, resolved, {*new, *(outer[x] for x in rebound)})
        bound = new | {outer[x]: inner for x, inner in rebound.items()}
        kept = (name for name in names if name not in bound and self._sort(name, written) == "integer")
        resolved = replace(resolved, range=(*resolved.range, *(Integer(self._outer(name)) for name in kept)))
        if not bound:
            return Comparison(resolved.links, resolved.range), {}
        self._refuse_subscripts(resolved, bound)
        inherited = [link for x in rebound if self._is_premise for link in self._hypotheses_on(x)]
        rename = partial(terms.replace, mapping=rebound)
        where, links = map_terms(((*inherited, *resolved.range), resolved.links), rename)
        evident = {Integer(x) for x in bound.values()}
        where = tuple(link for link in dict.fromkeys(where) if link not in evident)
        return Comparison((ForAll(tuple(bound.values()), where, links, where_defined=self._is_premise),)), bound

    @property
    def _keyword(self) -> str:
        return self.line.content.keyword if isinstance(self.line.content, Assertion) else ""

    @property
    def _is_premise(self) -> bool:
        return self._keyword not in ("show", "")

    def _required(self, written: ForAll) -> Iterator[str]:
        """Whatever stands where the variable of a range does must be one, and not a definition or a list's entry."""
        for chain in chains_of(written.range)[: 1 if self._is_premise else None]:
            for name in (x.name for x in heads_of(chain) if not self._can_vary(x.name)):
                self._outer(name)
            yield from (x.name for x in chain[0] if len(chain[0]) > 1 and x.op == "variable" and len(chain) == 2)

    def _refuse_loose_words(self, written: ForAll, spoken_of: Container[str]) -> None:
        """In `for all n >= 1, odd`, the last word would be a variable that changes nothing."""
        for name in (x.name for x in written.variables if x.name not in spoken_of):
            is_letter = name in written.leading and split_letter(name) and not self.block.label(name)
            if not (is_letter or self.block.meaning(name) or terms.variable(name) in terms_of(written.range)):
                message = f"`{name}` would be one more variable, and restrict nothing"
                help = "state it as a relation; a condition goes under `needs`"
                raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message, help)

    def _refuse_other_statements(self, written: ForAll, names: Container[str]) -> None:
        """In `… for all x > 0 and f(0) = 1`, the last relation would be assumed, and not shown."""
        for chain in chains_of(written.range):
            if not any(x.name in names for x in free_variables(*operands(chain))):
                message = "a relation after `for all` has none of its variables, so it could be a second statement"
                help = "show it on a line of its own, or `assume` it"
                raise self.module.refuse(self.line.span, "ambiguous", message, help)

    def _refuse_bystanders(self, written: ForAll, resolved: ForAll, names: Container[str]) -> None:
        """In `c > 0 and x < c for all 0 < x < c`, the first relation would be claimed only if the range has a point."""
        may_be_empty = any(spelling(name) not in names for name in symbol_names(terms_in(resolved.range)))
        for link in resolved.links if may_be_empty and len(chains_of(written.links)) > 1 else ():
            if all(spelling(x.name) not in names for x in terms_of(link)):
                message = "one of these relations has no variable of the `for all`, which may not be meant for it"
                raise self.module.refuse(self.line.span, "ambiguous", message, "show it on a line of its own")

    def _listed(self, written: ForAll) -> list[str]:
        """The names that come straight after `for all`, or with no bounds."""
        first = first_chain(written)
        subjects = (x.name for x in self._subjects(written) if x in first and not written.variables)
        return [*(x.name for x in written.variables), *written.leading, *subjects]

    def _refuse_pairs(self, written: ForAll, resolved: ForAll, bound: Container[str]) -> None:
        """`a(i) <= a(j) for all i < j` means every j too, where `for all i <= n` means the one n."""
        for x, other in () if written.variables else (*siblings(written), *descents(written)):
            fixed = self.block.meaning(other.name) if x.name in bound and other.name not in bound else None
            if is_let(fixed) and is_argument(fixed.term, resolved):
                help = f"list those that vary, as in `for all {x.name}, {other.name} in ℝ, …`"
                span = self.line.span_of_name(other.name)
                raise self.module.refuse(span, "ambiguous", f"`{other.name}` could vary too, or stay fixed", help)

    def for_every_argument(self, link: Link, new: Container[str]) -> Link:
        """What a `let` says of a function. After `let n >= 1`, `0 <= err(n) <= C/n` does not speak of n = -1."""
        parts, symbols = subterms(*terms_in(link)), self.module.program.symbols
        renamed = {x: quantified(spelling(x.name)) for x in parts if is_parameter(x.name)}
        calls = {part for part in terms_of(link) if part.name in new and part.args}
        rest = (terms.replace(term, dict.fromkeys(calls, terms.number(0))) for term in terms_in(link))
        has_other_arguments = any(part is not symbols[part.name].term for part in calls)
        elsewhere = set(renamed if has_other_arguments else subterms(*rest))
        outer = {x: known for x in renamed if is_let(known := self.block.meaning(spelling(x.name)))}
        for known in outer.values():
            if y := follows(known.term, terms.call("#all", *terms_in(link)), self.block.here(), symbols):
                message = f"an equation ties `{spelling(y.name)}` to an argument, but this line holds it fixed"
                raise self.module.refuse(self.line.span, "ambiguous", message, "use another letter for the argument")
        where: list[Link] = []
        for known in (known for x, known in outer.items() if x in elsewhere):
            where += (*self._hypotheses_on(known.term), *[Integer(known.term)] * known.integer)
        as_arguments = partial(terms.replace, mapping={known.term: renamed[x] for x, known in outer.items()})
        if not renamed or (isinstance(link, Relation) and not where):
            return link
        inner = map_terms(link, partial(terms.replace, mapping=renamed))
        return ForAll(
            tuple(renamed.values()), map_terms(tuple(dict.fromkeys(where)), as_arguments), (inner,), None, True
        )

    def _conditioned(self) -> set[str]:
        assumed = (node.formula for node in self.block.here().mentioning(None) if isinstance(node.formula, Holds))
        return {word for holds in assumed for word in words_of(self.module.program.conditions[holds.condition])}

    def refuse_restricted(self, stated: Sentence, resolved: Sentence) -> None:
        """Where a conclusion's `for all` binds nothing anew, its range has to say what is assumed of the variable."""
        if isinstance(stated, Bound) and stated.for_all:
            written = ForAll((), stated.range, (Relation(stated.term, "=", stated.term),))
        elif isinstance(stated, Comparison) and isinstance(stated.links[0], ForAll):
            written = stated.links[0]
        else:
            return
        inner = [link for link in links_of(resolved) if isinstance(link, ForAll)]
        where = [*range_of(resolved), *(link for each in inner for link in each.range)]
        present = set(subterms(*terms_in(resolved)))
        is_plain = isinstance(resolved, Comparison) and not any(is_quantity(part.name) for part in present)
        descending = [first for _, first in descents(written)]
        rebound = {spelling(x.name) for each in inner for x in each.variables}
        heads = (x for chain in chains_of(written.range)[:1] for x in heads_of(chain))
        for name in (x.name for x in (*written.variables, *self._subjects(written), *heads, *descending)):
            kept = SIZE if name == "N" and SIZE in present else getattr(self.block.meaning(name), "term", None)
            if kept in present and kept and kept.integer and self._sort(name, written) == "real":
                message = f"`{name}` is an integer here, and errors and sizes depend on it"
                raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message)
            within = [WITHIN[x] for x in WITHIN if spelling(x.name) == name and x in present and is_plain]
            is_narrowed = not all(_follows(link, where) for link in within)
            if name not in rebound and (is_narrowed or self._is_restricted(name, present, where)):
                message = f"`{name}` keeps the restrictions of the lines above, so this is not for all {name}"
                help = "write `for` in the place of `for all`, to mean the values that they allow"
                raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message, help)

    def _is_restricted(self, name: str, present: Container[Term], where: list[Link]) -> bool:
        """Unless it is a variable of this file, of which nothing is said above that the range does not say too."""
        if not is_let(outer := self.block.meaning(name)):
            return bool(outer) or "." in name
        own = {"N": SIZE, "ε": ACCURACY}.get(name)
        rename = partial(terms.replace, mapping={outer.term: own if own and own in present else outer.term})
        cited = (each for block in self.block.outwards() for each in block.cited_on.get(outer.term.name, ()))
        plain = (each.formula for each in cited if not has_call(each.formula))
        said = (*self._hypotheses_on(outer.term), *(link for each in plain for link in links_of(each)))
        others = (each.formula for each in self.block.here().mentioning(None) if isinstance(each.formula, Inclusion))
        is_named = name in self._conditioned() or outer.term in subterms(*terms_in(tuple(others)))
        return is_named or not all(_follows(link, where) for link in map_terms(said, rename))

    def _spoken_of(self, written: ForAll) -> set[str]:
        """The names in its relations, in their subscripts, and in the definitions that they use."""
        names = {part.name for part in terms_of(written.links)}
        subscripts = {name.partition("_")[2] for name in names}
        defined = (each.term for each in map(self.block.meaning, names) if isinstance(each, Definition))
        return names.union(subscripts, *subscripts, map(spelling, symbol_names(defined)))

    def _candidates(self, term: Term) -> list[Term]:
        found = [x for x in free_variables(term) if self._can_vary(x.name)]
        is_mixed = len(found) > 1 and (self._is_premise or not all(self.block.meaning(x.name) for x in found))
        return [x for x in found if not (is_mixed and self.block.meaning(x.name))]

    def _subjects(self, written: ForAll) -> Iterator[Term]:
        """Of `a <= x <= b` that is x. Of `x > a` it is x, unless only a can vary, or only a is spoken of."""
        spoken_of = self._spoken_of(written)
        for chain in chains_of(written.range):
            groups = [operands(chain[1:-1]), chain[0], chain[-1]]
            free = [[x for term in group for x in self._candidates(term)] for group in groups]
            # A declared r is a constant of `0 <= x <= r <= 1`. If x is declared too, a conclusion binds both.
            if self._is_premise or not all(self.block.meaning(x.name) for x in free[0]):
                paired = {x for x, y in siblings(written) if y in free[0]}
                paired = {x for x in paired if not self._is_premise or all(self.block.meaning(y.name) for y in paired)}
                free[0] = [x for x in free[0] if x in paired or not self.block.meaning(x.name)] or free[0][:1]
            if not (free[0] or free[1]) and any(map(self._may_be_meant, free_variables(*operands(chain[:-1])))):
                free[2] = [x for x in free[2] if not self.block.meaning(x.name)]  # the R of `norm(u) <= R` is a bound
            wanted = ([x for x in group if x.name in spoken_of] for group in free)
            if len(chain) > 2 and not free[0] and not self._is_premise:  # `x < 0 < y`
                yield from (*free[1], *free[2])
            yield from free[0] or next(filter(None, wanted), free[1] or free[2])

    def _may_be_meant(self, x: Term) -> bool:
        """As a variable of the range: it can vary, or it is a vector or an entry."""
        meaning = self.block.meaning(x.name) or self.block.list_of(x.name)
        return self._can_vary(x.name) or bool(declared_name(meaning) and not is_provided(meaning))

    def _can_vary(self, name: str) -> bool:
        meaning = self.block.meaning(name)
        return name in self.own or is_let(meaning) or not (meaning or "." in name or self.block.list_of(name))

    def _outer(self, name: str) -> Term:
        meaning = self.block.meaning(name)
        if isinstance(meaning, Cause):
            raise Refused(meaning)
        if not is_let(meaning):
            message = f"`{name}` is no `let` variable, so `for all` cannot vary it"
            raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message, "use another letter")
        return meaning.term

    def _sort(self, name: str, written: ForAll) -> str | None:
        """In `for all integers n >= 1, m >= 1, x > 0`, m is an integer too, and x is not."""
        if written.in_reals and terms.variable(name) in written.variables:
            return "real"
        if not written.sort:
            return None
        first = free_variables(*first_chain(written))
        subjects = written.variables or self._subjects(written)
        sorted_names = {*written.leading, *(x.name for x in subjects if x in first)}
        differs = is_let(outer := self.block.meaning(name)) and outer.integer != (written.sort == "integer")
        differs |= not outer and written.sort == "integer" and (usually_real(name) or name in ("δ", "ε"))
        if name in sorted_names and name not in written.leading and first[1:] and differs:
            message, help = f"`{name}` could keep its sort, or take this one", "list the variables after `for all`"
            raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message, help)
        if name in sorted_names:
            return written.sort
        if self.block.meaning(name):
            return None
        if any(x.name in sorted_names and y.name == name for x, y in siblings(written)):  # `integers a < b`
            return written.sort
        if (written.sort == "integer") == (usually_integer(name) and (self._is_premise or name.islower())):
            return written.sort
        if self._is_premise:
            message, help = f"`{name}` could be an integer or any real number", f"declare `{name}` first"
            raise self.module.refuse(self.line.span_of_name(name), "ambiguous", message, help)
        return "real"

    def _variable(self, name: str, written: ForAll) -> Term:
        outer = self.block.meaning(name)
        sort = "integer" if Integer(terms.variable(name)) in written.range else self._sort(name, written)
        if not sort and not outer and usually_integer(name):
            message = f"`{name}` is not declared, so it could be an integer or any real number"
            help = f"declare it first, as in `let {name}: integer`, or write `for all integers {name} …`"
            raise self.module.refuse(self.line.span_of_name(name), "unknown-name", message, help)
        integer = sort == "integer" if sort else isinstance(outer, Symbol) and outer.integer
        return self.module.register(Symbol(quantified(name, integer), "bound", integer=integer)).term

    def _may_rebind(self, resolved: ForAll, explicit: bool) -> bool:
        """Errors and sizes depend on the outer variables. So may what a cited result needs, and its probability."""
        if any(is_quantity(part.name) for part in subterms(*terms_in(resolved))):
            return False
        if self._keyword in ("assume", "show"):
            return explicit or self._keyword == "assume"
        qualified = any(isinstance(detail.content, Needs | Chance) for detail in self.line.body)
        conditional = any(isinstance(node.formula, Holds) for node in self.block.here().hypotheses())
        return explicit and not (qualified or conditional or getattr(self.line.content, "probability", None))

    def _hypotheses_on(self, x: Term) -> Iterator[Link]:
        if self.block.lost and any(x.name in block.doubted for block in self.block.outwards()):
            raise Refused(self.block.lost)
        for node in self.block.here().mentioning(x.name):
            if isinstance(stated := node.formula, Comparison):
                where = (*stated.range, *stated.at)
                links = [IfThen(where, stated.links)] if where else stated.links
                yield from (link for link in links if x in subterms(*terms_in(link)))

    def _refuse_subscripts(self, resolved: ForAll, bound: Container[str]) -> None:
        """`C_d` would not change with the d of `for all d`."""
        for part in subterms(*terms_in(replace(resolved, variables=()))):
            for letter in named_after(part.name, part.args, self.block):
                if letter in bound:
                    message, help = fixed_despite_subscript(spelling(part.name), letter)
                    raise self.module.refuse(self.line.span_of_name(spelling(part.name)), "ambiguous", message, help)


def _follows(wanted: Link, given: list[Link]) -> bool:
    """At sight, as `x > 0` does from `x >= 2`."""

    def margin(link: Relation) -> Poly:
        return (value(link.left) - value(link.right)) * (1 if ">" in link.op else -1)

    if wanted in given or not isinstance(wanted, Relation) or wanted.op[0] not in "<>":
        return wanted in given
    for link in (link for link in given if isinstance(link, Relation) and link.op[0] in "<>"):
        slack = margin(wanted) - margin(link)
        if slack.evidently_positive() if len(wanted.op) < len(link.op) else slack.evidently_nonnegative():
            return True
    return False
