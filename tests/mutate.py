"""Weaken trusted code one place at a time, in a scratch copy, and list the mutants that the tests do not notice.

python tests/mutate.py prover/kernel/rules.py ... -- tests/kernel ...
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
SECONDS = 90
LOOSER = {ast.Gt: ast.GtE, ast.Lt: ast.LtE, ast.GtE: ast.Gt, ast.LtE: ast.Lt, ast.Eq: ast.NotEq, ast.In: ast.NotIn}
LOOSER |= {ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.NotEq: ast.Eq}
SWAPPED = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.BitOr: ast.BitAnd}
RENAMED = {"positive": "nonnegative", "nonnegative": "positive", "all": "any", "forall": "exists", "both": "either"}
RENAMED |= {"small": "bounded", "min": "max", "max": "min", "floor": "ceil", "ceil": "floor"}


def replacements(node):
    match node:
        case ast.Raise() | ast.Expr(ast.Call()):
            yield ast.Pass()
        case ast.BoolOp(op, values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield ast.BoolOp(op, rest) if len(rest) > 1 else rest[0]
        case ast.Compare(left, [op], right) if type(op) in LOOSER:
            yield ast.Compare(left, [LOOSER[type(op)]()], right)
        case ast.BinOp(left, op, right) if type(op) in SWAPPED:
            yield ast.BinOp(left, SWAPPED[type(op)](), right)
        case ast.UnaryOp(ast.USub() | ast.Not(), operand) if not isinstance(operand, ast.Constant):
            yield operand
        case ast.List(items, ast.Load()):
            yield from (ast.List(items[:i] + items[i + 1 :], ast.Load()) for i in range(len(items)))
        case ast.Call(ast.Name(name), args, keywords) if name in RENAMED:
            yield ast.Call(ast.Name(RENAMED[name], ast.Load()), args, keywords)


def code_in(node):
    """Every node but those of type annotations and of messages."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            prose = isinstance(child, ast.JoinedStr) or getattr(child, "name", None) == "__repr__"
            if isinstance(child, ast.AST) and field not in ("annotation", "returns") and not prose:
                yield child
                yield from code_in(child)


def mutants(source):
    lines = source.encode().splitlines(keepends=True)
    for node in code_in(ast.parse(source)):
        for new in replacements(node):
            before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
            after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
            text = "pass" if isinstance(new, ast.Pass) else f"({ast.unparse(new)})"
            yield f"{node.lineno}: {ast.unparse(node)[:70]}  ->  {text[:70]}", before.decode() + text + after.decode()


def passes(tests, folder):
    command = [sys.executable, "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider", *tests]
    environment = os.environ | {"PYTHONPATH": folder}
    try:
        return not subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=SECONDS).returncode
    except subprocess.TimeoutExpired:
        return False


def main(files, tests):
    made = survived = 0
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        if not passes(tests, folder):
            sys.exit("the tests fail without any mutation")
        for name in files:
            source = (path := Path(folder, name)).read_text(encoding="utf-8")
            for change, mutated in mutants(source):
                path.write_text(mutated, encoding="utf-8")
                shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
                made += 1
                if passes(tests, folder):
                    survived += 1
                    print(f"{name}:{change}", flush=True)
            path.write_text(source, encoding="utf-8")
    print(f"{made - survived} of {made} mutants killed")


if __name__ == "__main__":
    split = sys.argv.index("--")
    main(sys.argv[1:split], sys.argv[split + 1 :])
