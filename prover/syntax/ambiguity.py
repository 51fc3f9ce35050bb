"""Spellings that two careful readers would take differently. Each is refused, with both of its meanings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import gcd

from prover.kernel.terms import RANGED, Term, fold, number, subterms
from prover.syntax.errors import Unreadable, ambiguous
from prover.syntax.names import usually_integer
from prover.syntax.pieces import Piece, touch
from prover.syntax.scanner import Token

Factor = tuple[Token | None, Piece]  # with the `*` or `/` before it, if there is one

_ENDS, _LETTER = re.compile(r"[\s.$]*(?:$|#|for|using)"), re.compile(r"[^\W\d]")
_SPACED = re.compile(r"\s(?:\\(?:left|[bB]igg?l?))?$")
_COUNTING = ("number", "add", "mul", "div", "neg", "pow")
_LOGARITHMS = ("log", "log2", "log10")
_WAVES = ("sin", "cos", "tan", "cot", "sec", "csc")
_END_AN_ARGUMENT = (*_LOGARITHMS, *_WAVES, *(f"{name}h" for name in _WAVES))
_ENCLOSE_AN_ARGUMENT = ("", "sqrt", "abs", "ceil", "floor", "min", "max", "binomial", "factorial")


def check_product(source: str, factors: Sequence[Factor]) -> None:
    for place in range(1, len(factors)):
        (before, left), (operator, right) = factors[place - 1], factors[place]
        last = _unsigned(left)
        ends_in_differential = last.term.op == "integral" and last.shape == "other" and source[last.start] in "∫\\"
        if last.shape == "open-ended" or ends_in_differential:  # `∫ f dt/t`
            _check_reach(source, last, [factor for _, factor in factors[place:]])
        if operator is None:
            _check_mixed_number(source, _unsigned(left), right, factors[place + 1 : place + 2])
            _check_neighbours(source, _unsigned(left), right)
            if before and before.value == "/":
                _check_denominator(source, factors[place - 2], left, right)
        elif operator.value == "*" and last.shape == "bare call" and last.function in _WAVES and is_constant(last.term):
            _refuse_longer_argument(source, last, " * ", right)
        elif operator.value == "/":
            _check_numerator(source, _unsigned(left), right, tight=touch(source, left, operator))


def check_sum(source: str, summands: Sequence[Piece]) -> None:
    """`\\sup_{x \\in [0, 1]} x - x^2`"""
    last_places: dict[str, int] = {}
    for place, summand in enumerate(summands[:-1], 1):
        while summand.parts and summand.parts[-1].end == summand.end:
            if summand.shape == "open-ended":
                last_places = last_places or {x: at for at, each in enumerate(summands) for x in free_names(each.term)}
                if (last := last_places.get(summand.parts[0].term.name, 0)) >= place:
                    _check_reach(source, summand, summands[last : last + 1])
            summand = summand.parts[-1]


def _check_reach(source: str, operator: Piece, following: Sequence[Piece]) -> None:
    if any(operator.parts[0].term.name in free_names(each.term) for each in following):
        body, rest = operator.parts[-1], source[operator.end : following[-1].end]
        inside = f"{source[operator.start : body.start]}({_text(source, body)}{rest})"
        raise ambiguous(source, operator.start, following[-1].end, inside, f"({_text(source, operator)}){rest}")


def free_names(term: Term) -> set[str]:
    """The names that are free in it, with those in its subscripts."""

    def free(part: Term, below: list[set[str]]) -> set[str]:
        if part.op in RANGED:
            return below[1] | below[2] | (below[3] - {part.args[0].name})
        subscript = part.name.partition("_")[2]
        indices = (each for each in subscript.split("_") if len(each) < 3 or set(each) <= set("ijklmn"))
        return {part.name, subscript}.union(*indices, *below)

    return fold(term, free)


def check_bare_call(source: str, head: Token, argument: Piece) -> None:
    """`√x^2` and `log log(n)^2`"""
    if argument.shape == "power" and (head.value == "sqrt" or argument.parts[0].shape == "call"):
        base = argument.parts[0]
        power = source[base.end : argument.end]
        root = f"{head.value}({_text(source, base)}"
        raise ambiguous(source, head.start, argument.end, f"{root}{power})", f"{root}){power}")


def check_power(source: str, base: Piece, exponent: Piece) -> None:
    """`2^n!`, `x^- + 1`, `\\sin{x}^2` and `log (1 + x)^n`"""
    first, second, inner = _text(source, base), _text(source, exponent), _unsigned(exponent)
    if inner.shape == "postfix":
        outside = f"({source[base.start : inner.parts[0].end]}){source[inner.parts[0].end : inner.end]}"
        raise ambiguous(source, base.start, exponent.end, f"{first}^({second})", outside)
    if exponent.shape == "sign" and inner.start > exponent.start + 1:
        help = "for a power, bracket the exponent; for the negative part of x, write `(-x)_+`"
        raise Unreadable("this sign could be the whole exponent", exponent.start, exponent.end, "ambiguous", help)
    if not is_constant(base.term) and exponent.bracket != "(" and is_in_round_brackets(exponent):
        help = "for a power, leave the round brackets out; for an entry, declare a list, as in `let x(k): real`"
        raise Unreadable("this could be an index or a derivative", exponent.start, exponent.end, "ambiguous", help)
    if base.shape == "call" and (base.function in (*_END_AN_ARGUMENT, "exp") or _is_braced(source, base)):
        group, power = base.parts[0], source[base.end : exponent.end]
        is_law = base.function in _LOGARITHMS and group.term.op == "add" and not is_constant(exponent.term)
        if group.bracket == "{" or _SPACED.search(source, base.start, group.start) or (is_law and "\\" in first):
            inside = f"{source[base.start : group.start].rstrip()}({_text(source, group)}{power})"
            raise ambiguous(source, base.start, exponent.end, f"({first}){power}", inside)


def is_in_round_brackets(script: Piece) -> bool:
    """`(k)`, `{(k + 1)}` and `⁽²⁾`"""
    return script.bracket == "(" or (script.shape in ("group", "superscript") and is_in_round_brackets(script.parts[0]))


def check_factorial(source: str, operand: Piece, end: int) -> None:
    """`\\log (n)!`"""
    if operand.shape == "call" and operand.function not in _ENCLOSE_AN_ARGUMENT:
        group = operand.parts[0]
        inside = f"{source[operand.start : group.start].rstrip()}({_text(source, group)}!)"
        raise ambiguous(source, operand.start, end, f"({_text(source, operand)})!", inside)


def _is_braced(source: str, call: Piece) -> bool:
    """LaTeX prints no bracket in `\\sin{x}`, so a reader cannot see where the argument ends."""
    return call.shape == "call" and call.function not in _ENCLOSE_AN_ARGUMENT and source[call.parts[0].start] == "{"


def _may_be_a_multiple(source: str, wave: Piece, following: Piece) -> bool:
    """`sin(n + 1)x` and `\\cos (2 n) \\pi`: the bracket may hold only the first factor of the angle."""
    if following.shape in ("call", "bare call") and following.function[:3] not in ("", "arc"):
        return False
    angle, touches = wave.parts[0].term, touch(source, wave, following)
    counts = (usually_integer(p.name) or p.name in "pqrν" if p.name else p.op in _COUNTING for p in subterms(angle))
    is_count = all(counts)
    is_typeset = touches or "\\" in _text(source, wave)
    return is_typeset and ((is_count and not is_constant(angle)) or (angle.op == "add" and following.shape != "group"))


def check_quotient(source: str, top: Piece, bottom: Piece) -> None:
    """`\\frac{dy}{dx}`, where d is also a dimension."""
    below = bottom.term.args if bottom.term.op == "mul" else ()
    above = (top.term, *top.term.args) if top.term.op == "mul" else (top.term,)
    has_d = any(_leading(factor).name == "d" for factor in above)
    if below and has_d and _leading(below[0]).name == "d" and not is_constant(below[1]):
        help = "for a derivative, write `derivative(y, x)`; for a quotient, put d last below the line"
        raise Unreadable("this looks like a derivative", top.start, bottom.end, "ambiguous", help)


def _leading(term: Term) -> Term:
    return _leading(term.args[0]) if term.op in ("mul", "pow", "neg") else term


def is_constant(term: Term) -> bool:
    return not any(part.name for part in subterms(term))


def _ends_argument(call: Piece, following: Piece) -> bool:
    """Without brackets, `sin x cos x` is a product of two calls, but `log 2 cosh x` and `sin π sqrt(x)` may be one."""
    if following.shape not in ("call", "bare call") or call.function == "sqrt":
        return following.shape in ("call", "bare call")
    if is_constant(argument := call.parts[0].term):
        return following.function == call.function and argument is not number(1)
    return following.function in (*_END_AN_ARGUMENT, call.function or None)


def _text(source: str, part: Piece) -> str:
    return source[part.start : part.end]


def _unsigned(part: Piece) -> Piece:
    while part.shape == "sign":
        part = part.parts[0]
    return part


def _open_exponent(source: str, part: Piece) -> Piece | None:
    """The exponent at the end of this piece, unless brackets or raised digits hold all of it, sign included."""
    exponent = part.parts[1] if part.shape == "power" else None
    if not exponent or exponent.shape in ("group", "superscript"):
        return None
    return None if exponent.shape == "fraction" and source[exponent.start] == "\\" else exponent


def _check_mixed_number(source: str, whole: Piece, top: Piece, following: Sequence[Factor]) -> None:
    """`1 1/2` and `2½`"""
    while top.bracket == source[top.start] == "{":  # which LaTeX does not print
        top = replace(top.parts[0], start=top.start, end=top.end)
    bottom = [factor for operator, factor in following if operator and operator.value == "/"]
    fraction = top.parts if top.shape == "fraction" else (top, *bottom)
    if len(fraction) == 2 and whole.shape == "number" and all(part.term.op == "number" for part in fraction):
        end = max(top.end, fraction[1].end)
        first, second = _text(source, whole), source[top.start : end]
        if top.shape == "fraction" or len(_text(source, top)) != 3:  # that would be a thousands separator
            raise ambiguous(source, whole.start, end, f"{first} * {second}", f"({first} + {second})")


def _check_neighbours(source: str, left: Piece, right: Piece) -> None:
    """`10 000`, `e^2x` and `log 2 x`"""
    first, second = _text(source, left), _text(source, right)
    exponent = _open_exponent(source, left)
    leading = right.parts[0] if right.shape == "power" else right
    if leading.shape == "number" and _unsigned(exponent or left).shape == "number":
        thousands = len(_text(source, leading).partition(".")[0]) == 3
        if thousands or (left.shape == right.shape == "number"):
            raise ambiguous(source, left.start, right.end, first + second, f"{first} * {second}")
    gap = source[left.end : right.start]
    if gap and _may_be_a_label(source, left, right):
        help = "for a product, write `*`; for a range, `for`; for a remark, `#`"
        raise Unreadable("this may be no factor of what stands before it", right.start, right.end, "ambiguous", help)
    may_go_on = exponent and (
        leading.shape == "name"
        or exponent.shape in ("sign", "fraction")
        or (exponent.shape == "number" and left.parts[0].term.op in ("e", "number"))
    )
    if exponent and may_go_on and touch(source, left, right) and not _is_tex_power(source, left):
        base = _text(source, left.parts[0])
        raise ambiguous(
            source, left.start, right.end, f"{first} {second}", f"{base}^({_text(source, exponent)} {second})"
        )
    if (left.shape == "bare call" or _is_braced(source, left)) and not _ends_argument(left, right):
        _refuse_longer_argument(source, left, " ", right)
    if left.shape == "call" and left.function.removesuffix("h") in _WAVES and _may_be_a_multiple(source, left, right):
        _refuse_longer_argument(source, left, " ", right)


def _may_be_a_label(source: str, left: Piece, right: Piece) -> bool:
    """`(2)` at either end of a formula. In plain arithmetic, as in `0.01 (2) (3)`, it is a factor."""
    first, second = (part.shape == "group" and part.parts[0].shape == "number" for part in (left, right))
    if not second:
        return first and left.bracket != "{" and source[: left.start].rstrip().lower().endswith(("show", "assume", ":"))
    return not is_constant(left.term) or bool(_ENDS.match(source, right.end) and _LETTER.search(source, len("show")))


def _is_tex_power(source: str, power: Piece) -> bool:
    """In LaTeX, `x^2y` is typeset as x²y, and is meant so. But `e^2x` and `2^2k` are common slips."""
    base, exponent = power.parts
    one_digit = exponent.shape == "number" and exponent.end - exponent.start == 1
    return "\\" in source and one_digit and base.term.op not in ("e", "number")


def _refuse_longer_argument(source: str, call: Piece, operator: str, right: Piece) -> None:
    argument, rest = call.parts[0], operator + _text(source, right)
    opened = f"{source[call.start : argument.start].rstrip()}({_text(source, argument)}"
    raise ambiguous(source, call.start, right.end, f"{opened}){rest}", f"{opened}{rest})")


def _check_denominator(source: str, numerator: Factor, bottom: Piece, following: Piece) -> None:
    """`a/b c` and `1/2N`, but not the coefficient in `1/2 N`"""
    operator, top = numerator
    numeric = _unsigned(top).shape == bottom.shape == "number" and not (operator and operator.value == "/")
    if not numeric or touch(source, bottom, following):
        above, below, rest = (_text(source, part) for part in (top, bottom, following))
        outside = f"{above}/{below} * {rest}" if operator else f"({above}/{below}) {rest}"
        raise ambiguous(source, top.start, following.end, outside, f"{above}/({below} {rest})")


def _check_numerator(source: str, top: Piece, bottom: Piece, tight: bool) -> None:
    """`N^-1/2` and `log N/2`. Spaces round the stroke settle these, but not `log 2 / δ` or `sin π / 2`."""
    is_open = top.shape == "bare call" and not _ends_argument(top, bottom) and bottom.term is not top.parts[0].term
    is_usual = top.function in _WAVES or (top.function in _LOGARITHMS and bottom.shape != "number")
    if is_open and (tight or (is_usual and is_constant(top.term))):
        _refuse_longer_argument(source, top, "/", bottom)
    exponent = _open_exponent(source, top) if tight else None
    if exponent and _could_be_fraction(exponent, bottom):
        base, below = _text(source, top.parts[0]), _text(source, bottom)
        inside = f"{base}^({_text(source, exponent)}/{below})"
        raise ambiguous(source, top.start, bottom.end, inside, f"{_text(source, top)} / {below}")


def _could_be_fraction(exponent: Piece, bottom: Piece) -> bool:
    """Nobody means the exponent 2/2, 3/6 or n/n, `C^2/n` is a square over n, and nobody writes a first power."""
    top = _unsigned(exponent)
    if top.shape == bottom.shape == "number":
        whole = top.term.value.denominator == bottom.term.value.denominator == 1
        return exponent is not top or not whole or gcd(int(top.term.value), int(bottom.term.value)) == 1
    if exponent is not top or top.term.value == 1:
        return True
    if top.shape == "number" and top.term.value.denominator == 1:
        return False
    return bottom.shape in ("number", "name") and top.term is not bottom.term
