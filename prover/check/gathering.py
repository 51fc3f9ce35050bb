"""Which lines a statement is offered as premises, and why any that it names cannot be used."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from prover.check import lookalikes
from prover.check.answers import Objection
from prover.explain import wording
from prover.kernel import formulas as fm
from prover.kernel import terms
from prover.kernel.errors import Rejected
from prover.kernel.formulas import Formula
from prover.kernel.ledger import calls_in
from prover.kernel.polys import Atom, by_key
from prover.kernel.rules import Step
from prover.kernel.values import as_variable, value
from prover.meaning import curves, propositions
from prover.meaning.classes import Fields, fields_of
from prover.meaning.hypotheses import symbols_in
from prover.meaning.lines import statement_of
from prover.meaning.model import Cause, Node, Use
from prover.meaning.stages import error_of
from prover.meaning.statements import Malformed, ResolvedSentence, about_curves, composition_terms, restricts_variables
from prover.meaning.uses import named_premises
from prover.networks import compositions
from prover.networks.orders import Mismatch
from prover.search.premises import using
from prover.search.premises.goals import Goals, Premise
from prover.search.premises.using import Recall, Unmet
from prover.syntax.formulas import Bound, FreeOf, Holds, Inclusion, map_terms
from prover.syntax.names import spelling, written
from prover.syntax.printer import text
from prover.verdicts.book import Key, node_of

EARLIER_LINES, EARLIER_PREMISES = 200, 12
PROPOSITIONS = (Holds, Inclusion, FreeOf)
_UNPROVEN = {"conjecture": "a conjecture", "evidence": "evidence"}
Fallen = Callable[[Node], Cause | None]  # why a show or a claim does not stand


class Gathering:
    """`offered` are the premises in their own settings. `objections` covers those that the line names in vain."""

    def __init__(self, goals: Goals, fallen: Fallen) -> None:
        self._goals, self._supply, self._node, self._fallen = goals, goals.supply, goals.supply.node, fallen
        self.objections: list[Objection] = []
        self.unmet: list[Objection] = []  # of the line's own list, which it may not simply do without
        self._uses = list(named_premises(self._node))
        self.offered = [using.in_force(goals, node) for node in self._assumed_bounds()]
        waiting = [(use, part, recall) for use in self._uses for part, recall in self._recalls(use)]
        self._wanted = self._wanted_elsewhere([recall.said for *_, recall in waiting])
        unmet: dict[int, Unmet] = {}
        while waiting and len(left := [each for each in waiting if not self._admit(*each, unmet)]) < len(waiting):
            waiting = left
        for use, _, recall in waiting:
            self._refuse(use, unmet[id(recall)].need)

    def _assumed_bounds(self) -> list[Node]:
        """An unnamed one holds from its line on, and a named one only by name."""
        named, in_force = {use.node for use in self._uses}, self._supply.in_force
        sources = dict.fromkeys(filter(None, map(in_force.source, in_force.on_curves())))
        return [node for node in sources if not node.name or node in named]

    def _object(self, use: Use, rule: str, why: str, help: str = "", cause: Cause | None = None) -> None:
        name = f"`{use.name}`" if use.node.name else wording.named(use.node, self._node.file)
        self.objections.append(Objection(rule, f"{name} {why}", help, use.node, cause))

    def _recalls(self, use: Use) -> Iterator[tuple[str, Recall]]:
        node, book = use.node, self._supply.book
        built = (self._fallen(stage.node) for stage in node.uses if node.stages)
        if cause := node.broken or self._fallen(node) or next(filter(None, built), None):
            own = (cause.file, cause.span) == (node.file, node.span)
            why = f": {cause.message}" if own else f", because of {wording.root(cause, self._node.file)}"
            self._object(use, "missing-premise", f"does not stand{why}", "mend that first", cause)
        elif node.kind in _UNPROVEN:
            help = "prove it, `cite` a source that does, or `assume` it and have the result say so"
            self._object(use, "not-a-theorem", f"is {_UNPROVEN[node.kind]}, and supports no conclusion", help)
        elif node.kind == "condition" or restricts_variables(node):
            self._require_in_force(use)
        elif node.kind != "claim" and not (self._node.scope.holds(node) and not use.values):
            for part in self._parts(node):
                try:
                    if not (entry := book.entry(Key(node, part))):
                        self._object(use, "circular", "rests on this line")
                        continue
                    lookalikes.require_values_reach(use, [node_of(each.key) for each in entry.rests_on])
                    yield part, Recall(self._goals, Key(node, part), entry, use.values)
                except Malformed as fault:
                    is_bound = isinstance(node.formula, Bound) and not use.values
                    rule, why = (
                        ("malformed-bound", "is no bound here")
                        if is_bound
                        else ("missing-premise", "cannot be used here")
                    )
                    self._object(use, rule, f"{why}: {fault}")
                except Rejected as fault:
                    self._object(use, "missing-premise", f"cannot be used here: {wording.refusal(fault)}")

    def _parts(self, node: Node) -> list[str]:
        if node.kind != "composition":
            return [""]
        statement = statement_of(self._node)
        on_its_error = error_of(node).name in {term.name for term in composition_terms(statement)}
        return ["stages", *(["error"] if on_its_error else ["size"] if about_curves(statement) else [])]

    def _require_in_force(self, use: Use) -> None:
        """Naming a condition, or a relation that is assumed elsewhere, does not make it so."""
        if use.node.kind == "condition":
            holds = any(getattr(h.formula, "condition", None) == use.node.label for h in self._node.scope.hypotheses())
            wanted = [] if holds else [propositions.condition(use.node.label)]
        elif self._node.scope.holds(use.node) or not use.node.formula:
            wanted = []
        else:
            said = self._supply.book.hypotheses.meaning(use.node).formula(use.node.formula)
            wanted = [fm.instance(said, using.values_of(use.values))]
        for need in wanted:
            if not using.meet(self._goals, self._supply.sequent.eventually(need), self.offered):
                self._refuse(use, need)

    def _wanted_elsewhere(self, said: list[Formula]) -> set[str]:
        """The functions that occur at several arguments, as `gap(N)` and `gap(2 N)`, and those that occur with them."""
        symbols = self._supply.book.hypotheses.symbols
        calls = [[a for a in calls_in(f) if a.name in symbols] for f in (self._goals.claim, *self._goals.range, *said)]
        wanted = [name for name, count in Counter(a.name for a in set().union(*calls)).items() if count > 1]
        for name, each in ((name, each) for name in wanted for each in calls):
            wanted += {a.name for a in each if a.name not in wanted} if any(a.name == name for a in each) else ()
        return set(wanted)

    def _admit(self, use: Use, part: str, recall: Recall, unmet: dict[int, Unmet]) -> bool:
        """Whether the use is dealt with. Another premise may yet help to meet its hypotheses."""
        try:
            self.offered.append(self._premise(use, part, recall, with_earlier=True))
        except Unmet as fault:
            unmet[id(recall)] = fault
            return False
        except Rejected as fault:
            self._object(use, "missing-premise", f"cannot be used here: {wording.refusal(fault)}")
        return True

    def _premise(self, use: Use, part: str, recall: Recall, with_earlier: bool = False) -> Premise:
        known = [*self.offered, *self._lemma_assumptions(use)]
        everywhere: tuple[Step, ...] = ()
        if general := self._on_the_network(use) or recall.arguments(self._wanted.__contains__):
            with suppress(Unmet, Rejected):
                everywhere = recall.facts(known, general)
        try:
            here = recall.facts(known)
        except Unmet as fault:
            more = self.earlier([fault.need]) if with_earlier and not everywhere else []
            if not (more or everywhere):
                raise
            here = recall.facts([*known, *more]) if more else ()
        # The search does better with the general form alone, except inside a limit or for a family of networks.
        alone = everywhere and not self._supply.moving and not curves.occur_in(recall.said)
        return recall.premise(*_stated(use.node, part), everywhere if alone else (*here, *everywhere))

    def _on_the_network(self, use: Use) -> list[Atom]:
        """A lemma on the error of a construction is wanted at every input, and for every length."""
        entry = self._node.network and use.node.kind == "show" and self._supply.book.entry(Key(use.node))
        if not entry or curves.occur_in(entry.line.statement):
            return []
        # The lemma's m stands for the file's m only if the line mentions that, or `with` gives it another value.
        fixed = (
            x
            for x, new in using.values_of(use.values).items()
            if not new.atom or spelling(new.atom.name) != spelling(x.name) or new.atom in self._goals.claim.free
        )
        free = entry.line.statement.free.difference(fixed)
        return sorted(filter(self._supply.in_force.is_variable, free), key=by_key)

    def _lemma_assumptions(self, use: Use) -> Iterator[Premise]:
        """A bound that a lemma assumes by name stays assumed, as long as its variables are left alone."""
        if use.node.stages or not (entry := self._supply.book.entry(Key(use.node))):
            return
        made_under, changed = self._supply.book.hypotheses.at(use.node), set(map(as_variable, use.values))
        for node in dict.fromkeys(made_under.source(h) for h in entry.assumptions if changed.isdisjoint(h.free)):
            if node and node.name and isinstance(node.formula, Bound) and not self._node.scope.holds(node):
                yield from self.standing([node])

    def _refuse(self, use: Use, need: Formula) -> None:
        needed, symbols = wording.goal_text(need), self._supply.book.hypotheses.symbols
        help = f"`assume {needed}` above this line, if that is so" * bool(
            symbols_in(need) and not curves.occur_in(need)
        )
        if (condition := propositions.proposition(need, propositions.CONDITION)) and condition.args:
            help = "the condition is about its variables: `assume` it where they have these values"
            if hidden := _hidden_by_a_lemma(condition, use.node):
                (name, line), needed = hidden, condition.name.split("#")[1]
                help = (
                    f"its text mentions `{name}`, which line {line} declares afresh, so what is assumed outside that "
                    f"lemma is about another `{name}`: write `assume {needed}` in the lemma, or drop its own `{name}`"
                )
        if curves.occur_in(need) and (
            entry := self._supply.book.entry(Key(use.node, "stages" * bool(use.node.stages)))
        ):
            made_under = self._supply.book.hypotheses.at(use.node)
            assumed = (made_under.source(h) for h in entry.assumptions if curves.occur_in(h))
            if len(bounds := {node.formula for node in assumed if node and isinstance(node.formula, Bound)}) == 1:
                needed = text(map_terms(bounds.pop(), partial(terms.replace, mapping=use.values)))
        unseen = (x for x in need.free if x.name in symbols and symbols[x.name].kind == "let")
        if foreign := sorted(
            written(x.name).rpartition(".")[2] for x in unseen if self._supply.in_force.own_value(x) is not x
        ):
            help = f"give {wording.listed(foreign)} a value: `using {use.name} with {foreign[0]} = …`"
        self._object(use, "missing-premise", f"needs `{needed}`, which was not shown here", help)
        if any(own.span == use.span for own in self._node.uses if own.node is use.node):
            self.unmet.append(self.objections[-1])

    # Settings

    def carried(self, premises: Iterable[Premise], fields: Fields) -> tuple[list[Premise], list[Objection]]:
        """What the premises say in a setting, and an objection to each that says nothing there."""
        found, misfits, name = list[Premise](), list[Objection](), wording.premise_name
        for premise in premises:
            try:
                found += (
                    list(using.in_setting(self._goals, premise, fields, self.offered))
                    if about_curves(premise.statement)
                    else [premise]
                )
            except (Mismatch, Unmet) as fault:
                message, help = wording.mismatch_text(name(premise, self._node.file), premise, fields, fault)
                is_repeat = premise.theorem and any(not old.premise and old.help == help for old in misfits)
                misfits += [] if is_repeat else [Objection("setting-mismatch", message, help, premise.node)]
            except Malformed as fault:
                message = f"{name(premise, self._node.file)} is no bound here: {fault}"
                misfits.append(Objection("malformed-bound", message, premise=premise.node))
        return found, misfits

    # Lines that it does not name

    def earlier(self, formulas: Iterable[Formula]) -> list[Premise]:
        """The nearest earlier lines of the block that bear on some formulas, or on what is offered."""
        formulas = list(formulas)
        symbols = self._symbols([*formulas, *(f for premise in self.offered for f in premise.said)])
        near = (node for node in self._shown(formulas) if self._shares(node, symbols))
        return list(islice(self.standing(near), EARLIER_PREMISES))

    def has_earlier(self, f: Formula) -> bool:
        symbols = self._symbols([f])
        return any(self._shares(node, symbols) for node in self._shown([f]))

    def linked(self, taken: Iterable[Premise]) -> list[Premise]:
        """The other earlier lines that rest on something, and bear on this one by way of one another."""
        book, have = self._supply.book, {premise.node for premise in taken}
        entries = ((node, book.entry(Key(node))) for node in self._shown([self._goals.claim]) if node not in have)
        rest = {node: entry.line.statement for node, entry in entries if entry and (entry.rests_on or entry.trusts)}
        found, more = list[Node](), [self._goals.claim, *(f for premise in taken for f in premise.said)]
        while more and rest:
            symbols = self._symbols(more)
            found += (near := [node for node in rest if self._shares(node, symbols)])
            more = [rest.pop(node) for node in near]
        return list(self.standing(found))

    def beneath(self) -> list[Premise]:
        """The assumptions under the premises, where there are several."""
        entries = (self._supply.book.entry(each.instance.key) for each in self.offered if each.instance)
        keys = dict.fromkeys(each.key for entry in entries if entry for each in entry.rests_on)
        hidden = [node for node in map(node_of, keys) if len(keys) > 1 and node.formula]
        return list(self.standing(node for node in hidden if all(node is not each.node for each in self.offered)))

    def _shown(self, formulas: list[Formula]) -> Iterator[Node]:
        """Those that it may use. A claim, or a line that lists its premises, takes a named bound only by name."""
        names_its_bounds = self._node.kind == "claim" or bool(self._node.uses)
        named, on_curves = {premise.node for premise in self.offered}, any(map(curves.occur_in, formulas))
        wants_proposition = any(propositions.proposition(f) for f in formulas) or isinstance(
            self._node.formula, PROPOSITIONS
        )

        def may_use(node: Node) -> bool:
            if node in named or node.broken or not self._supply.book.entry(Key(node)):
                return False
            if about_curves(node.formula):
                return on_curves and not (node.name and names_its_bounds)
            return wants_proposition or not isinstance(node.formula, PROPOSITIONS)

        return filter(may_use, islice(self._node.scope.shown(), EARLIER_LINES))

    def standing(self, nodes: Iterable[Node]) -> Iterator[Premise]:
        """Those that stand and whose hypotheses are met here, at the line's own values."""
        for node in nodes:
            with suppress(Unmet, Rejected, Malformed):
                if entry := self._supply.book.entry(Key(node)):
                    yield self._premise(Use(node.label, node.span, node), "", Recall(self._goals, Key(node), entry, {}))

    def _symbols(self, formulas: list[Formula]) -> set[str]:
        return {name for f in (*formulas, *self._supply.linked(formulas)) for name in symbols_in(f)}

    def _shares(self, node: Node, symbols: set[str]) -> bool:
        entry = self._supply.book.entry(Key(node))
        general = about_curves(node.formula) or isinstance(node.formula, PROPOSITIONS)
        own = (name for name in symbols_in(entry.line.statement)) if entry else ()
        moving = entry and entry.line.limit and entry.line.limit.variable is self._supply.moving
        return bool(general or moving) or not symbols.isdisjoint(own)


def _stated(node: Node, part: str) -> tuple[ResolvedSentence, Fields]:
    if part == "size":
        return compositions.size_bound(node.stages, fields_of(node))
    if part:
        return compositions.error_bound(node) if part == "error" else compositions.standing_facts(node.stages), {}
    return statement_of(node), fields_of(node)


def _hidden_by_a_lemma(condition: Atom, user: Node) -> tuple[str, int] | None:
    """A name in the condition's text that a lemma has taken. It comes with the line that took it."""
    shadows = user.scope.block.shadows
    for word, argument in zip(condition.name.split("#")[2:], condition.args, strict=False):
        for name in word, word.partition("_")[0]:
            if name in shadows and argument == value(user.scope.block.marks[name]):
                return name, shadows[name].line
    return None
