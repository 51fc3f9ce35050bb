"""The user's LaTeX macros: find their definitions, and expand them within a budget."""

import re
from collections.abc import Iterator, Mapping

from prover.notes.note import Macro, Range

_DEFINITION = re.compile(
    r"""\\(?:(?:(?:re)?new|provide)command|DeclareMathOperator|DeclareRobustCommand)\*?
           \s*\{?\s*\\(?P<name>[A-Za-z]+)\s*\}?\s*(?:\[(?P<count>\d)\])?(?P<optional>\[[^\]\n]*\])?\s*(?=\{)
      | \\[gex]?def\s*\\(?P<plain>[A-Za-z]+)(?P<parameters>(?:\#\d)*)\s*(?=\{)""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\?.|)", re.DOTALL)
_LONGEST_GROUP = 5000
_MOST_EXPANSIONS = 200  # stops a macro that calls itself


def group_end(text: str, start: int) -> int | None:
    """The offset just past the brace that closes the one at `start`."""
    depth = 0
    for brace in _BRACE.finditer(text, start, start + _LONGEST_GROUP):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return brace.end()
    return None


def find_macros(text: str) -> Iterator[tuple[Range, tuple[str, Macro]]]:
    position = 0
    while head := _DEFINITION.search(text, position):
        position = head.end()
        if end := group_end(text, position):
            count = int(head["count"] or 0) if head["name"] else len(head["parameters"]) // 2
            # An optional argument is not followed: the macro becomes a word that no rule knows.
            macro = Macro(0, r"\unknown ") if head["optional"] else Macro(count, text[position + 1 : end - 1])
            yield Range(head.start(), end), (head["name"] or head["plain"], macro)
            position = end


def expand(text: str, macros: Mapping[str, Macro]) -> str:
    position, budget, longest = 0, _MOST_EXPANSIONS, len(text) + _LONGEST_GROUP
    while macros and budget and len(text) <= longest and (command := _COMMAND.search(text, position)):
        position = command.end()
        if macro := macros.get(command[1]):
            body = macro.body
            for number in range(1, macro.arguments + 1):
                argument, position = _argument(text, position)
                body = body.replace(f"#{number}", argument)[:_LONGEST_GROUP]
            text = f"{text[: command.start()]} {body} {text[position:].removeprefix('{}')}"
            position, budget = command.start(), budget - 1
    return text


def _argument(text: str, position: int) -> tuple[str, int]:
    token = next(_TOKEN.finditer(text, position))
    if token[1] == "{" and (end := group_end(text, token.start(1))):
        return text[token.end() : end - 1], end
    return token[1], token.end()
