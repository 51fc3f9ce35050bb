"""Every small change to a source file, compiled into one module in which each can be switched on."""

import ast
import copy
import re
from collections import Counter

SWITCHES = "_switches_"  # a global of the compiled module: it maps each mutant's name to whether it is on

OPERATORS = {ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
OPERATORS |= {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
OPERATORS |= {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult}
CALLS = {"positive": "nonnegative", "all": "any", "forall": "exists", "both": "either", "small": "bounded"}
CALLS |= {"min": "max", "floor": "ceil"}
CALLS |= {new: old for old, new in CALLS.items()}
UNCHANGED_FIELDS = {"annotation", "returns", "decorator_list", "bases", "pattern", "slice", "exc"}
UNCHANGED_NAMES = re.compile(r"\(?MAX_|__slots__|__repr__")


def _but(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _short(node):
    return ast.unparse(node).split("\n")[0][:50].strip()


def _without_each(node, field):
    items = getattr(node, field)
    for i, item in enumerate(items):
        rest = items[:i] + items[i + 1 :]
        alone = isinstance(node, ast.BoolOp) and len(rest) == 1
        yield f"without {_short(item)}", rest[0] if alone else _but(node, **{field: rest})


def _exchanged(operator, node):
    other = OPERATORS[type(operator)]
    return f"{other.__name__} for {type(operator).__name__} in {_short(node)}", other()


def changes(node, parent):
    """What may stand in the place of a node, each with a few words that tell it from the others."""
    match node:
        case ast.Raise() | ast.Continue() | ast.Break() | ast.AugAssign() | ast.Return(None):
            yield f"without {_short(node)}", ast.Pass()
        case ast.Expr(ast.Call() | ast.Yield() | ast.YieldFrom()):
            yield f"without {_short(node)}", ast.Pass()
        case ast.BoolOp(_, [*_, ast.Tuple([])]):
            pass  # `or ()` is there for the type checker
        case ast.BoolOp():
            yield from _without_each(node, "values")
        case ast.List(_, ast.Load()) | ast.Tuple(_, ast.Load()) | ast.Set():
            yield from _without_each(node, "elts")
        case ast.Compare(_, operators):
            for i, (words, other) in enumerate(_exchanged(operator, node) for operator in operators):
                yield words, _but(node, ops=[*operators[:i], other, *operators[i + 1 :]])
        case ast.BinOp(left, ast.BitOr(), right):
            yield from ((f"without {_short(right)}", left), (f"without {_short(left)}", right))
        case ast.BinOp(_, operator) if type(operator) in OPERATORS:
            words, other = _exchanged(operator, node)
            yield words, _but(node, op=other)
        case ast.UnaryOp(ast.USub() | ast.Not(), operand):
            yield f"opposite of {_short(node)}", operand
        case ast.Constant(int(n)) if n < 20 and getattr(parent, "arg", None) != "strict":
            for other in [not n] if isinstance(n, bool) else [n - 1, n + 1]:
                yield f"{other} for {n} in {_short(parent)}", ast.Constant(other)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as function, arguments) if name in CALLS:
            yield f"{CALLS[name]} for {_short(node)}", _but(node, func=_but(function, id=CALLS[name], attr=CALLS[name]))
            if name in ("both", "either") and len(arguments) > 1:
                yield from _without_each(node, "args")
    if _is_a_choice(node, parent):
        yield f"always {_short(node)}", ast.BoolOp(ast.Or(), [node, ast.Constant(True)])
        yield f"never {_short(node)}", ast.BoolOp(ast.And(), [node, ast.Constant(False)])


def _is_a_choice(node, parent):
    if isinstance(parent, ast.IfExp) or (isinstance(parent, ast.If) and not isinstance(parent.body[-1], ast.Raise)):
        return node is parent.test
    return node in getattr(parent, "ifs", ())


def _name(node):
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([target]) | ast.AnnAssign(target) | ast.AugAssign(target):
            return ast.unparse(target)
    return ""


def _is_left_alone(node):
    """Messages, limits and the names of types."""
    is_type = isinstance(node, ast.Assign) and re.fullmatch("([A-Z][a-z]+)+", _name(node))
    return isinstance(node, ast.JoinedStr) or UNCHANGED_NAMES.match(_name(node)) or is_type


def switchable(source, label):
    """The module's tree with all its mutants in it, and the line of each by its name. No name holds a line number."""
    lines, seen = {}, Counter()

    def visit(node, parent, place):
        if not isinstance(node, ast.AST) or _is_left_alone(node):
            return node
        if isinstance(parent, ast.Module | ast.ClassDef):
            place = _name(node)
        elif isinstance(parent, ast.Dict) and node in parent.values and isinstance(node, ast.Lambda):
            place = f"{place}[{_short(parent.keys[parent.values.index(node)])}]"
        inside = {
            field: [visit(x, node, place) for x in value] if isinstance(value, list) else visit(value, node, place)
            for field, value in ast.iter_fields(node)
            if field not in UNCHANGED_FIELDS
        }
        result = _but(node, **inside)
        for words, new in changes(node, parent):
            seen[name := f"{label} {place}: {words}"] += 1
            name += f" ({seen[name]})" * (seen[name] > 1)
            lines[name] = node.lineno
            on = ast.Subscript(ast.Name(SWITCHES, ast.Load()), ast.Constant(name), ast.Load())
            result = ast.If(on, [new], [result]) if isinstance(node, ast.stmt) else ast.IfExp(on, new, result)
        return result

    return ast.fix_missing_locations(visit(ast.parse(source), None, "")), lines
