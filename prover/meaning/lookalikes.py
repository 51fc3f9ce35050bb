"""Names that a reader would take for something else, such as a constant that is written as if it varied."""

import re
from collections.abc import Collection, Iterable

from prover.kernel.terms import BINDING, Term, fold, subterms
from prover.meaning.classes import fields_of
from prover.meaning.context import Module
from prover.meaning.model import ACCURACY, SIZE, Node, Symbol
from prover.meaning.scopes import Binding, Block, Definition
from prover.meaning.statements import about_curves, composition_terms, mentions
from prover.meaning.subscripts import fixed_despite_subscript, pinned_letters, subscripts
from prover.meaning.vectors import VECTOR
from prover.syntax.formulas import Bound, Comparison, Relation, stated_limit, terms_in
from prover.syntax.names import spelling, split_letter
from prover.syntax.spellings import BUILT_IN_OPERATIONS, is_built_in
from prover.syntax.statements import Declaration, Statement

_ONE_INPUT = re.compile(r"[^\W\d_][0-9]*(?:_(?:[0-9]+|[^\W\d_]))?'*")
_DEFINES = re.compile(r":=|[≔≜]|\\coloneqq|\\triangleq")
_OPENING = re.compile(r"(?i:^let|^some|,|\band)\s*$")
_USUAL_INPUTS, _USUAL_CONSTANTS = "xyz", "CcK"


def refuse_call(module: Module, block: Block, line: Statement, name: str, meaning: Binding | None) -> None:
    """`C(d)` is seldom C times d. An undeclared letter is a factor in `C(1 + 1/ε)`, but not in `p(1 + 1/ε)`."""
    if name not in line.calls and name not in line.applied:
        return
    whole = meaning if isinstance(meaning, Symbol | Definition) and meaning.parameters else block.list_of(name)
    usual = {"implicit": _USUAL_CONSTANTS, "letter": _USUAL_INPUTS}.get(getattr(meaning, "kind", ""), name)
    is_function = whole and any(spelling(x.name) in _USUAL_INPUTS for x in whole.parameters)
    if name in line.calls or is_function or name[0] not in usual:
        start, end = line.calls.get(name) or line.places.get(name, (0, 0))
        argument = next((other for other, (at, _) in line.places.items() if start < at < end), "x")
        function = "write `f(n, x)`" if whole else f"declare `some {name}({argument}) > 0`"
        message = f"`{name}` is no function, so the bracket after it would be a factor"
        help = f"for a product, write `*` before the bracket; for a function, {function}"
        raise module.refuse(line.span_of(start, end), "ambiguous", message, help)


def refuse_redefinitions(module: Module, block: Block, line: Statement, declaration: Declaration) -> None:
    """`let exp(t) = 1 + t` would be an equation in t, and `let cos(θ) > 0` a new function."""
    equations = [link for link in declaration.relations if isinstance(link, Relation) and link.op == "="]
    for subject in (each for each in declaration.subjects if each.args and not block.meaning(each.name)):
        name, arguments = subject.name, [block.meaning(argument.name) for argument in subject.args]
        is_slope = name[-1] == "'" and block.list_of(name.rstrip("'") + "_0")
        defines = any(mentions(equation.right, *subject.args) for equation in equations if equation.left is subject)
        of_vectors = any(isinstance(each, Definition) and each.term.name == VECTOR for each in arguments)
        is_known = is_slope or (is_built_in(name) and all(arguments))
        if is_known and declaration.relations and (of_vectors or not defines):
            help = "for a hypothesis, write `assume`; for your own function, choose another name"
            raise module.refuse(line.span_of_name(name), "ambiguous", f"this would declare a new `{name}`", help)
    for left in (equation.left for equation in equations):
        if left not in declaration.subjects and _DEFINES.search(line.source.partition("#")[0]):
            raise module.refuse(line.span, "ambiguous", "only a name can be defined", "for an equation, write `assume`")
        if left.op in BUILT_IN_OPERATIONS and not any(argument.args for argument in left.args):
            help = "for your own function, choose another name; for an equation, write `assume`"
            raise module.refuse(line.span, "ambiguous", f"`{left.op}` is built in, and cannot be defined here", help)
        if left.op == "call" and declaration.sort:
            help = "leave the sort out; it would have to hold at every real argument"
            raise module.refuse(line.span, "ambiguous", f"an equation gives `{left.name}`, so it takes no sort", help)
    sides = [side for side in terms_in(declaration.relations) if side.op != "number"]
    for first in (*sides[:1], *(side for side in sides if side.args and side.args[0].name == "Δ")):
        if (
            first.op == "mul"
            and all(split_letter(x.name) for x in first.args)
            and not block.meaning(first.args[0].name)
        ):
            help = "for one variable, write a subscript, as in `Δ_x`; for a product, declare its factors first"
            raise module.refuse(line.span, "ambiguous", "this could be one name, or a product of new ones", help)


def refuse_glued_names(
    module: Module, block: Block, line: Statement, declaration: Declaration, new: list[Term]
) -> None:
    """`let 0 <= a(n) <= Cn` would declare a constant Cn. A name that opens a relation is meant as one."""
    arguments = {x.name for x in subterms(*new) if x not in new or not x.name[1:]}
    for x in (x for x in new if not x.args and x not in declaration.listed):
        stem, _, subscript = x.name.partition("_")
        glued = stem if stem[1:] else subscript * subscript[:1].isdigit()
        factors = subscripts(f"_{glued}", lambda name: block.meaning(name) or name in arguments)
        is_opening = _OPENING.search(line.source, 0, line.places.get(x.name, (0, 0))[0])
        if factors and not is_opening and (x not in declaration.heads or ("".join(factors) == stem and stem[0] != "d")):
            help = "for a product, put a space between its factors; for a new name, declare it first"
            message = f"`{x.name}` would be a new name, and no multiple of `{factors[-1]}`"
            raise module.refuse(line.span_of_name(x.name), "ambiguous", message, help)


def refuse_value_at_a_point(module: Module, block: Block, line: Statement, name: str, points: Collection[str]) -> None:
    """With L declared, `let n(L) = 1` is more often one value of n than all of them."""
    if points and all(map(block.meaning, points)):
        message = f"this could give `{name}` a value at the declared `{min(points)}`, or at every one"
        help = "for one value, declare the function and `assume` it; for all, use another letter"
        raise module.refuse(line.span_of_name(min(points)), "ambiguous", message, help)


def refuse_moving_subscripts(module: Module, node: Node) -> None:
    """Of the variable of a line's limit, and of N and ε in the bounds that a conclusion draws on."""
    is_conclusion, lines = node.kind in ("show", "claim"), [node]
    if not is_conclusion and isinstance(node.formula, Bound):
        return
    if is_conclusion and (node.kind == "claim" or about_curves(node.formula) or composition_terms(node.formula)):
        lines += (*(use.node for use in node.premises()), *node.scope.mentioning(None))
    moving = {spelling(limit.variable.name) for limit in (node.limit, stated_limit(node.formula)) if limit}
    for line in (line for line in lines if not line.broken):
        said = (line.formula, line.stages, *fields_of(line).values())
        is_size = isinstance(line.formula, Bound) and line.formula.measure == "size" and not line.formula.at_error
        letters = {*moving, *"ε" * is_size, *(spelling(x.name) for x in (SIZE, ACCURACY) if mentions(said, x))}
        for letter, name in pinned_letters(line, module.program.symbols, letters).items() if letters else ():
            raise module.refuse(node.span, "tied-variable", *fixed_despite_subscript(name, letter))


def refuse_late_definitions(module: Module, claim: Node) -> None:
    """A letter that a claim takes for a constant must not be defined, or made a function, further down."""
    top = module.top
    for term in claim.implicit:
        meaning = top.names.get(name := spelling(term.name))
        later = (node.formula for node in top.here().mentioning(term.name) if not claim.scope.holds(node))
        links = (link for formula in later if isinstance(formula, Comparison) for link in formula.links)
        equated = any(isinstance(link, Relation) and link.op == "=" and link.left is term for link in links)
        if equated or isinstance(meaning, Definition) or (isinstance(meaning, Symbol) and meaning.parameters):
            message = f"`{name}` would be any positive constant here, but it is given a meaning further down"
            raise module.refuse(claim.span, "ambiguous", message, "move that line above the bounds, or rename one")


def refuse_doubtful_inputs(module: Module, line: Statement, polynomial: Term, inputs: Iterable[str]) -> None:
    """A polynomial's sizes depend on how many inputs it has, so the reader must count the same ones."""
    if any(part.op == "e" for part in subterms(polynomial)):
        help = "for an input, choose another letter; for the number, write `exp(1)`"
        raise module.refuse(line.span, "ambiguous", "`e` is Euler's number, and not an input", help)
    for x in subterms(*(part.args[1] for part in subterms(polynomial) if part.op == "pow")):
        if x.op == "variable" and x.name[0] in _USUAL_INPUTS:
            message = f"`{x.name}` is in an exponent, so it would be no input"
            raise module.refuse(line.span, "ambiguous", message, "write `function x -> …`, or rename it")
    for name in inputs:
        meaning, span = module.top.names.get(name), line.span_of_name(name)
        meaning = meaning or (None if name[0] in _USUAL_INPUTS else module.top.list_of(name))
        if name in line.applied and name[0] not in _USUAL_INPUTS:
            raise module.refuse(span, "ambiguous", f"`{name}` would be an input, and no function", "write it out")
        if not _ONE_INPUT.fullmatch(name):
            help = "name each input by one letter and at most one index, with spaces between: `x y z`, `x_1 x_2`"
            raise module.refuse(span, "ambiguous", f"`{name}` would be a single input", help)
        for letter in subscripts(name, module.top.meaning):
            message = f"`{name}` would be an input of its own, whatever {letter} is"
            raise module.refuse(span, "ambiguous", message, "number the inputs, or write `product of n inputs`")
        usual = isinstance(meaning, Symbol) and meaning.kind == "let" and name[0] in _USUAL_INPUTS
        if meaning and not usual and getattr(meaning, "kind", "") != "implicit":
            help = "for an input, choose another letter; for a coefficient, write its value"
            raise module.refuse(span, "ambiguous", f"`{name}` is declared, but here it would be an input", help)


def refuse_hidden_inputs(module: Module, line: Statement, polynomial: Term) -> None:
    """Outside its exponents, a polynomial has only inputs and numbers: `x(1)` would be taken for a coefficient."""

    def is_plain(part: Term, below: list[bool]) -> bool:
        return all(below[:1] if part.op == "pow" else below) and part.op not in ("call", *BINDING)

    if not fold(polynomial, is_plain):
        help = "write out its inputs, as in `x_1 x_2`, or write `product of n inputs`"
        raise module.refuse(line.span, "ambiguous", "an entry of a list, or a sum, would be a coefficient here", help)
