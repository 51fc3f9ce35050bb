"""Resolves the fields of a setting. Classes, functions, measures and domains are names that belong to their file."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import cast

from prover.kernel.polys import ONE, lift
from prover.kernel.terms import NAMED_FUNCTIONS, Term, apply, replace, subterms
from prover.kernel.values import value as value_of
from prover.meaning.classes import names_in
from prover.meaning.conditions import term_named
from prover.meaning.constructions import target_formula
from prover.meaning.context import Module, Refused
from prover.meaning.expansion import BINDS_ACCURACY, Expander
from prover.meaning.lookalikes import refuse_doubtful_inputs, refuse_hidden_inputs
from prover.meaning.model import (
    ACCURACY,
    SIZE,
    Node,
    Setting,
    Symbol,
    is_dummy,
    is_input,
    is_let,
    is_provided,
    polynomial_input,
)
from prover.meaning.scopes import Block, Definition, symbol_names
from prover.meaning.statements import about_curves, mentions, terms_of
from prover.meaning.subscripts import fixed_despite_subscript, subscripts
from prover.syntax.formulas import Relation, Value, map_terms
from prover.syntax.names import spelling, written
from prover.syntax.statements import Field, Header, Reference, Statement

# These mean the same in every file.
ACTIVATIONS = frozenset({"step", "abs", "leaky_relu", "exp", "elu", "gaussian", *NAMED_FUNCTIONS}) - {"gamma"}
_LEBESGUE = re.compile(r"(?i:(?:leb(?:esgue)?|vol(?:ume)?)(?:_[dn]|_\d+|_measure)?)|(?:d[r-zθωξ](?:_?\d)?)+")
_NO_PROBABILITY = re.compile(r"(?i:leb|vol|count).*|d[r-zθωξASV](?:_.*)?|dλ.*|[ℝRΩ]")
_MEANS = ("L1", "L2", "squared L2")
_SYNONYMS = {"logistic": "sigmoid", "threshold": "step", "heaviside": "step", "swish": "silu", "atan": "arctan"}


def find_setting(module: Module, line: Statement, reference: Reference) -> Setting:
    span = line.span_of(reference.start, reference.end)
    owner, name = module.owner(reference.name, span)
    if name not in owner.settings:
        prefix = reference.name.removesuffix(name)
        raise module.unknown(span, "setting", reference.name, (prefix + other for other in owner.settings))
    return owner.settings[name]


def open_setting(module: Module, header: Statement) -> Setting:
    """A name that is given twice stands for neither setting."""
    name = getattr(header.content, "name", None) or ""
    setting = Setting(module.qualified(name), module.file, header.span)
    if name and (first := module.settings.setdefault(name, setting)) is not setting:
        module.settings[name] = Setting(
            first.name, first.file, first.span, broken=module.duplicate(header.span, name, first.span)
        )
    return setting


def fill_setting(module: Module, setting: Setting, header: Statement) -> None:
    """Called once the whole file is read, in the order of the file."""
    values: dict[Term, Term] = {}
    if header.fault:
        setting.broken = module.cause(header.fault)
    elif isinstance(header.content, Header) and (like := header.content.setting):
        try:
            model = find_setting(module, header, like)
            if model.file == setting.file and model.span >= setting.span:
                raise module.refuse(header.span, "circular", f"the setting `{like.name}` must come before this one")
            values = _values(module, header, like, header.content.values)
            for x, new in values.items() if not model.broken else ():
                _require_reach(module, header, x, new, model)
            setting.fields = {
                key: map_terms(value, partial(replace, mapping=values)) for key, value in model.fields.items()
            }
            setting.broken = model.broken
            inherited = model.names.difference(spelling(x.name) for x in values) if model.file == setting.file else ()
            setting.names = {*inherited, *(x.name for x in subterms(*(v.right for v in header.content.values)))}
        except Refused as refusal:
            setting.broken = refusal.cause
    stated: set[str] = set()
    for line in header.body:
        try:
            setting.fields.update(own := _fields(module, line, stated))
            inputs = {written(x.name) for x in terms_of(tuple(own.values())) if is_input(x.name) or is_dummy(x.name)}
            setting.names |= {*line.places, *cast(Field, line.content).value.names} - inputs - {"ε"}
            for x in (x for x, new in values.items() if new is not x and mentions(tuple(own.values()), x)):
                message = f"`with` gave `{written(x.name)}` a value in the inherited fields only"
                raise module.refuse(line.span, "ambiguous", message, "write that value here too")
        except Refused as refusal:
            setting.broken = setting.broken or refusal.cause
    fields = setting.fields
    if _norm_names_the_domain(fields) and fields["norm"].terms in ((), fields["domain"].terms):
        fields["norm"] = Value(fields["norm"].kind)  # `L1(D)` names the domain, and no measure
    if not setting.broken and (doubt := next(_doubts(fields), None)):
        setting.broken = module.refuse(header.span, "ambiguous", *doubt).cause


def _norm_names_the_domain(fields: Mapping[str, Value]) -> bool:
    norm, domain = fields.get("norm"), fields.get("domain")
    return bool(norm and domain and norm.kind in _MEANS and norm.names and norm.names == domain.names)


def _doubts(fields: Mapping[str, Value]) -> Iterator[tuple[str, str]]:
    """Each with its help. In every field ε is the accuracy, so nothing else may look as if it were."""
    if _has_wrong_volume(fields):
        yield "the box has another dimension than the target has inputs", "write it as in `[0, 4]^2`"
    if _norm_names_the_domain(fields):
        yield "the norm is over another set than the domain", "give that set as the `domain`, and write a bare norm"
    for name, _ in names_in(fields):
        if spelling(name) == "ε":
            yield "this `ε` would stay fixed, and not be the accuracy", "use another letter"
        if subscripts(name, "ε".__eq__):
            yield f"`{spelling(name)}` is one name, which does not change with ε", "give ε as an argument, or rename it"


def _has_wrong_volume(fields: Mapping[str, Value]) -> bool:
    norm, box, target = map(fields.get, ("norm", "domain", "target"))
    if not (norm and box and target) or box.kind != "box" or norm.names or "L" not in norm.kind:
        return False
    low, high, dimension = map(value_of, box.terms)
    match target.kind:
        case "product":
            inputs = value_of(target.terms[0])
        case "exponents":
            inputs = value_of(target.terms[2]) - value_of(target.terms[1]) + 1
        case _:
            inputs = lift(sum(is_input(x.name) for x in subterms(*target.terms)))
    return bool(inputs) and high - low != ONE and inputs != dimension


def resolve_named(
    module: Module, block: Block, line: Statement, value: Value, bound: Mapping[str, Term] | None = None
) -> Value:
    """A value whose letters need no `let`, and bind to one if it exists."""

    def letter(name: str) -> Symbol | None:
        if block.list_of(name):
            return None
        if name not in module.letters:
            module.letters[name] = module.new_variable(name, "letter", integer=value.kind in ("product", "sparse"))
        return module.letters[name]

    names = tuple(_identity(module, line, name) for name in value.names)
    return Value(value.kind, names, Expander(module, block, line, bound, letter)(value.terms))


def _values(module: Module, header: Statement, like: Reference, given: tuple[Relation, ...]) -> dict[Term, Term]:
    """`like other.s with d = 3` is that setting at those values of its file's variables."""
    owner, _ = module.owner(like.name, header.span)
    expander = Expander(module, module.top, header, fresh_indices=True)
    values = {}
    for value in given:
        name = value.left.name
        meaning = owner.top.names.get(name) or owner.letters.get(name)
        if not isinstance(meaning, Symbol) or meaning.kind == "some" or meaning.parameters:
            raise module.unknown(header.span_of_name(name), "variable", name, (), f"`{like.name}` has no such variable")
        values[meaning.term] = expander(value.right)
    return values


def _require_reach(module: Module, header: Statement, x: Term, new: Term, model: Setting) -> None:
    """A value that does not change all that seems to depend on x would give the same setting a second name."""
    letter, fields = spelling(x.name), tuple(model.fields.values())
    if new.op == "variable" and spelling(new.name) == letter:
        return
    for name in (name for name, _ in names_in(model.fields) if subscripts(name, letter.__eq__)):
        raise module.refuse(header.span, "ambiguous", *fixed_despite_subscript(spelling(name), letter))
    if not mentions(fields, x):
        message = f"no field of `{model.name}` has the variable `{letter}`, so this value would change nothing"
        help = "ε is the accuracy: fix it with `at error`" if letter == "ε" else f"name it, as in `class F({letter})`"
        raise module.refuse(header.span, "ambiguous", message, help)


def refuse_other_letters(module: Module, node: Node) -> None:
    """A letter has to mean the same in a line as in its setting."""
    block, said = node.scope.block, (node.formula, node.stages)
    if not node.setting or not (node.stages or about_curves(node.formula)):
        return
    is_here, parts = node.setting.file == node.file, terms_of(tuple(node.setting.fields.values()))
    own = (name for name in node.setting.names.intersection(block.names) if block.parent and is_here)
    doubted = [name for name in sorted(own) if block.meaning(name, node.span) is block.names[name]]
    meaning = block.meaning("ε", node.span)
    if ACCURACY in parts and is_here and (isinstance(meaning, Definition) or is_provided(meaning)):
        doubted += "ε" * (getattr(node.formula, "at_error", None) is not getattr(meaning, "term", None))
    if ACCURACY in parts and is_let(meaning) and (point := getattr(node.formula, "at_error", None)):
        doubted += "ε" * (point is not meaning.term and mentions(point, meaning.term))
    if mentions(said, SIZE) and getattr(node.formula, "measure", "") != "error":
        doubted += (spelling(x.name) for x in parts if spelling(x.name) == "N" and not is_input(x.name))
    for letter in doubted:
        message = f"`{letter}` means one thing in this line, and another in `{node.setting.name}`"
        raise module.refuse(node.span, "ambiguous", message, "rename one, or declare it once, at the top")


def _identity(module: Module, line: Statement, name: str) -> str:
    owner, own = module.owner(name, line.span)
    return f"{own}@{owner.name}" if owner.name else own


def _fields(module: Module, line: Statement, stated: set[str]) -> dict[str, Value]:
    module.require_read(line)
    field = cast(Field, line.content)
    key = field.key
    keys = [f"shallow {key}", f"deep {key}"] if key in ("activation", "weights") else [key]
    if stated.intersection(keys):
        raise module.refuse(line.span, "duplicate-name", f"this setting already states its {key}")
    stated.update(keys)
    return dict.fromkeys(keys, _value(module, line, key, field.value))


def _value(module: Module, line: Statement, key: str, value: Value) -> Value:
    top = module.top
    match value.kind:
        case "monomial" | "polynomial":
            inputs = _inputs(value.terms[0])
            refuse_doubtful_inputs(module, line, value.terms[0], inputs)
            resolved = Expander(module, top, line, inputs)(value)
            refuse_hidden_inputs(module, line, resolved.terms[0])
            return resolved
        case "formula":
            return _formula(module, line, value)
        case "function" if written_out := target_formula(module, line, value):
            return written_out
        case "smooth":
            _refuse_namesake(module, line, "smooth")
        case "exponents":
            return Value(value.kind, terms=Expander(module, top, line)(apply("product", *value.terms)).args)
        case "depth" | "bounded":
            return Expander(module, top, line, BINDS_ACCURACY)(value)
        case "named" | "each" if key.endswith("activation"):
            _refuse_defined(module, line, value)
            return Value(value.kind, tuple(sorted({_activation(module, line, name) for name in value.names})))
        case kind if kind in _MEANS and value.names and _LEBESGUE.fullmatch(value.names[0]) and _is_plain(value):
            return Value(kind)
        case kind if kind in _MEANS and value.names and _NO_PROBABILITY.fullmatch(value.names[0]):
            help = "for Lebesgue measure, give a `domain` and write a bare `L1` or `L2`; for another, write μ"
            raise module.refuse(line.span, "ambiguous", f"`{value.names[0]}` may be no probability measure", help)
    _refuse_defined(module, line, value)
    return resolve_named(module, top, line, value, BINDS_ACCURACY)


def _refuse_defined(module: Module, line: Statement, value: Value) -> None:
    """As a mere name, `σ` would lose the k of `let σ(t) = relu(t)^k`."""
    for name in value.names:
        if isinstance(module.top.meaning(name), Definition) and term_named(name, module.top, None):
            help = f"write it out, as in `t -> {name}(t)`; or name its variables, as in `F(k)`, under another name"
            raise module.refuse(line.span, "ambiguous", f"`{name}` is defined, and here it would be only a name", help)


def _is_plain(measure: Value) -> bool:
    """Whether it names no set: a dimension is the only argument that may be left out."""
    return all(term.op == "number" or term.name in ("d", "n") for term in measure.terms) and len(measure.terms) < 2


def _formula(module: Module, line: Statement, value: Value) -> Value:
    """The file's own definitions come before the built-in functions."""
    top = module.top
    formula = Expander(module, top, line, _inputs(value.terms[0]))(value)
    for name in sorted(symbol_names(formula.terms) & top.names.keys()):
        if _usual(name) in ACTIVATIONS:
            message = f"`{name}` is a built-in activation, and this file also declares it"
            raise module.refuse(line.span, "ambiguous", message, "rename yours, or define it by a formula")
    return formula


def _usual(name: str) -> str:
    return _SYNONYMS.get(name.lower(), name.lower())


def _activation(module: Module, line: Statement, name: str) -> str:
    if _usual(name) not in ACTIVATIONS:
        return _identity(module, line, name)
    _refuse_namesake(module, line, name)
    return _usual(name)


def _refuse_namesake(module: Module, line: Statement, name: str) -> None:
    for own, meaning in module.top.names.items():
        if _usual(own) == _usual(name) and isinstance(meaning, Symbol | Definition) and meaning.parameters:
            message = f"`{name}` is a built-in activation, but this file has its own function `{own}`"
            help = f"for your own, write `t -> {own}(t)`; for the built-in one, rename yours"
            raise module.refuse(line.span, "ambiguous", message, help)


def _inputs(polynomial: Term) -> dict[str, Term]:
    """Every name of a polynomial, except those of its exponents."""
    parts = list(subterms(polynomial))
    in_exponents = set(subterms(*(part.args[1] for part in parts if part.op == "pow")))
    return {p.name: polynomial_input(p.name) for p in parts if p.op == "variable" and p not in in_exponents}
