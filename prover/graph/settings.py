"""Resolves the fields of a setting. Classes, functions, measures and domains are names that belong to their file."""

from dataclasses import replace

from prover.graph.context import Module, Refused
from prover.graph.expansion import BINDS_ACCURACY, Expander
from prover.graph.model import Setting, Symbol
from prover.graph.scopes import Block
from prover.kernel.terms import Term, apply, subterms, variable
from prover.syntax.formulas import Value
from prover.syntax.scanner import ACTIVATION_FUNCTIONS
from prover.syntax.statements import Field, Reference, Statement

# These mean the same in every file.
ACTIVATIONS = frozenset(
    {"relu", "step", "sigmoid", "softplus", "exp", "gelu", "silu", "elu", "gaussian", *ACTIVATION_FUNCTIONS}
)
_SYNONYMS = {"logistic": "sigmoid", "threshold": "step", "heaviside": "step", "swish": "silu", "atan": "arctan"}


def find_setting(module: Module, line: Statement, reference: Reference) -> Setting:
    span = line.span_of(reference.start, reference.end)
    owner, name = module.owner(reference.name, span)
    if name not in owner.settings:
        prefix = reference.name.removesuffix(name)
        raise module.unknown(span, "setting", reference.name, (prefix + other for other in owner.settings))
    return owner.settings[name]


def fill_setting(module: Module, setting: Setting, header: Statement, like: Reference | None) -> None:
    """Called once the whole file is read, in the order of the file."""
    if header.fault:
        setting.broken = module.cause(header.fault)
    elif like:
        try:
            model = find_setting(module, header, like)
            if model.file == setting.file and model.span >= setting.span:
                raise module.refuse(header.span, "circular", f"the setting `{like.name}` must come before this one")
            setting.fields, setting.broken = dict(model.fields), model.broken
        except Refused as refusal:
            setting.broken = refusal.cause
    stated: set[str] = set()
    for line in header.body:
        try:
            setting.fields.update(_fields(module, line, stated))
        except Refused as refusal:
            setting.broken = setting.broken or refusal.cause


def resolve_named(module: Module, block: Block, line: Statement, value: Value) -> Value:
    """A value whose letters need no `let`, and bind to one if it exists."""

    def letter(name: str) -> Symbol:
        if name not in module.letters:
            module.letters[name] = module.new_variable(name, "letter", integer=value.kind in ("product", "sparse"))
        return module.letters[name]

    names = tuple(_identity(module, line, name) for name in value.names)
    return Value(value.kind, names, Expander(module, block, line, undeclared=letter)(value.terms))


def _identity(module: Module, line: Statement, name: str) -> str:
    owner, own = module.owner(name, line.span)
    return f"{own}@{owner.name}" if owner.name else own


def _fields(module: Module, line: Statement, stated: set[str]) -> dict[str, Value]:
    if line.fault:
        raise Refused(module.cause(line.fault))
    assert isinstance(line.content, Field)
    key = line.content.key
    keys = [f"shallow {key}", f"deep {key}"] if key in ("activation", "weights") else [key]
    if stated.intersection(keys):
        raise module.refuse(line.span, "duplicate-name", f"this setting already states its {key}")
    stated.update(keys)
    return dict.fromkeys(keys, _value(module, line, key, line.content.value))


def _value(module: Module, line: Statement, key: str, value: Value) -> Value:
    top = module.top
    match value.kind:
        case "monomial" | "polynomial":
            return Expander(module, top, line, _inputs(value.terms[0]))(value)
        case "formula":
            return Expander(module, top, line, _inputs(value.terms[0]), opaque=ACTIVATION_FUNCTIONS.__contains__)(value)
        case "exponents":
            return replace(value, terms=Expander(module, top, line)(apply("product", *value.terms)).args)
        case "depth" | "bounded":
            return Expander(module, top, line, BINDS_ACCURACY)(value)
        case "named" if key.endswith("activation"):
            return Value("named", tuple(sorted({_activation(module, line, name) for name in value.names})))
    return resolve_named(module, top, line, value)


def _activation(module: Module, line: Statement, name: str) -> str:
    common = _SYNONYMS.get(name.lower(), name.lower())
    return common if common in ACTIVATIONS else _identity(module, line, name)


def _inputs(polynomial: Term) -> dict[str, Term]:
    """Every name of a polynomial, except those of its exponents."""
    parts = list(subterms(polynomial))
    in_exponents = set(subterms(*(part.args[1] for part in parts if part.op == "pow")))
    return {p.name: variable(f"{p.name}#input") for p in parts if p.op == "variable" and p not in in_exponents}
