"""Side by side, two things are a product only where the second can be no argument, index or script of the first."""

import re

from prover.kernel.terms import subterms
from prover.syntax.ambiguity import is_constant
from prover.syntax.errors import Unreadable
from prover.syntax.pieces import Piece, touch

_WIDE_SPACE = re.compile(r"\s{3}")
_NORM_ENDS = ("|", "‖", "∥", "Vert")


def check_factor(source: str, left: Piece, right: Piece) -> None:
    """A name before a bracket is only marked, since it may turn out to be undeclared."""
    touches = touch(source, left, right)
    base = right.parts[0] if right.shape in ("power", "postfix") else right
    is_script = base is right or source.endswith(_NORM_ENDS, 0, left.end)
    if base.shape == "number" and touches and is_script and left.shape != "fraction":
        help = "for a product, write `*`; for a script, `^` or `_`"
        raise Unreadable("this could be an exponent or a subscript", base.start, base.end, "ambiguous", help)
    if _WIDE_SPACE.search(source, left.end, right.start):
        help = "for a product, write `*`; between relations, `and`; before a remark, `#`"
        raise Unreadable("after so wide a space, this may be no factor", right.start, right.end, "ambiguous", help)
    if left.shape == "call" and left.function and left.parts[0].bracket == "[" and base.shape == "group" and touches:
        help = "write `\\sqrt[3]{x}` or `log_2(x)`; for a product, `*`"
        raise Unreadable("this could be a degree or a base", left.parts[0].start, left.end, "ambiguous", help)
    while left.shape == "sign" or left.bracket == source[left.start] == "{":
        left = left.parts[0]
    if not (inner := _inside(source, base)):
        return
    is_argument = _may_be_an_argument(left, inner, touches, is_bare=base is right)
    is_needless = base is right and inner.term.op != "add"
    if left.shape == "power" and left.parts[0].variable and touches and is_needless:  # `ω^r(1/N)`
        left.parts[0].variable.touches_bracket = True
    if left.variable and is_argument:
        left.variable.call = (left.start, base.end)
    elif left.variable:
        left.variable.touches_bracket = touches or is_needless
    elif is_argument:
        message = f"`{source[left.start : left.end]}` is no function, so this would be a product"
        raise Unreadable(message, left.start, base.end, "ambiguous", "for a product, write `*` before the bracket")


def _may_be_an_argument(left: Piece, inner: Piece, touches: bool, is_bare: bool) -> bool:
    """A product needs brackets round a sum, or under a power. Any others, as in `C(d)` or `y(-1)`, mean something."""
    if inner.term.op == "add" or (is_constant(left.term) and left.shape != "name"):
        return False
    parts = set(subterms(left.term))
    has_function = any(part.op in ("call", "derivative") for part in parts)
    if not has_function and any(x.name and x in parts for x in subterms(inner.term)):  # `n(log n)`, `(n + 1)(n)`
        return False
    if inner.shape in ("number", "name"):
        return touches or is_bare
    return touches and is_bare and left.variable is not None


def _inside(source: str, part: Piece) -> Piece | None:
    """What is between its brackets, if it has any that LaTeX would print."""
    is_printed = False
    while part.shape == "group":
        is_printed, part = is_printed or source[part.start] != "{", part.parts[0]
    return part if is_printed else None
