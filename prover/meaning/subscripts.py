"""`C_d` is one name, which a reader takes to depend on d. So nothing may vary d while it draws on such a name.

The binders inside a line ask `named_after` as they are expanded. A limit, a bound, a hidden constant, `free of` and the
use of a premise at other values ask `pinned_letters`.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from prover.kernel.terms import Term, subterms
from prover.meaning.classes import fields_of, names_in
from prover.meaning.model import Node, Symbol, is_dummy
from prover.meaning.scopes import Block, Definition
from prover.meaning.statements import about_curves, terms_of
from prover.syntax.names import spelling

_SHORT_WORDS = re.compile(
    "(?i)in|up|lo|hi|lb|ub|eq|sh|tr|op|max|min|sup|inf|opt|est|app|err|gen|lip|low|out|hid|old|new|mid|end|net|tot|avg|"
    "std|var|abs|rel|reg|emp|pop|lin|act|dim|mod|add|bad|odd|exp|log|sum|gap|top|ref|ini|fin|pos|neg|val|lim|cut"
)
_VOWELS = frozenset("aeiou")
_LONGEST_PART = 12  # of a subscript that is several names, as in `C_{d_in d_out}`


def subscripts(name: str, is_known: Callable[[str], object]) -> list[str]:
    """The known names that its subscript is, or is made of: d of `C_d'` and `C_2d`, and d and r of `C_{d r}`."""
    primed = spelling(name).partition("_")[2]
    subscript = primed.rstrip("'")
    if whole := [each for each in dict.fromkeys((subscript, primed)) if subscript and is_known(each)]:
        return whole
    longer = (subscript[at : at + n] for at in range(len(subscript) - 1) for n in range(2, _LONGEST_PART))
    letters = (letter for part in subscript.split("_") for letter in _letters(part, is_known))
    return list(filter(is_known, dict.fromkeys((*letters, *longer))))


def _letters(part: str, is_known: Callable[[str], object]) -> list[str]:
    """None, if it is a word."""
    letters = [letter for letter in part if letter.isalpha()]
    is_spoken = len(letters) > 3 and part.isascii() and not _VOWELS.isdisjoint(part.lower())
    is_word = not all(map(is_known, letters)) and (is_spoken or _SHORT_WORDS.fullmatch("".join(letters)))
    return [] if is_word else letters


def named_after(name: str, arguments: Iterable[Term], block: Block, bound: Container[str] = ()) -> list[str]:
    """The variables that it only seems to depend on. For `C_L`, that is also ε, after `let L = log(1/ε)`."""
    if "_" not in spelling(name):
        return []
    letters = subscripts(name, lambda known: known in bound or block.meaning(known))
    meanings = (block.meaning(letter) for letter in letters if letter not in bound)
    defined = (each.term for each in meanings if isinstance(each, Definition) and not each.parameters)
    letters += [spelling(x.name) for x in subterms(*defined) if x.op == "variable" and not is_dummy(x.name)]
    return [letter for letter in letters if all(spelling(x.name) != letter for x in subterms(*arguments))]


def fixed_despite_subscript(name: str, subscript: str) -> tuple[str, str]:
    """The message and the help for a name such as `C_d`, where d varies."""
    function = f"{name.partition('_')[0]}({subscript})"
    help = f"if it should, declare it as in `some {function} > 0` or `let {function}: real`; if not, rename it"
    return f"`{name}` is one name, which does not change with {subscript}", help


def pinned_letters(
    node: Node, symbols: Mapping[str, Symbol], letters: Container[str], start: Iterable[Term] | None = None
) -> dict[str, str]:
    """Those of the letters that the line, or else these terms in it, may not vary. Each has the name that is why."""
    found: dict[str, str] = {}
    for name, arguments in _drawn_on(node, symbols, start):
        for letter in filter(letters.__contains__, named_after(name, arguments, node.scope.block, letters)):
            found.setdefault(letter, spelling(name))
    return found


def _drawn_on(
    node: Node, symbols: Mapping[str, Symbol], start: Iterable[Term] | None
) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """Every name in it or its setting, and all that a declaration, a hypothesis or a citation ties to one of those."""
    if start is None:
        fields = fields_of(node) if node.stages or node.kind == "claim" or about_curves(node.formula) else {}
        given = (value for use in node.uses for value in use.values.values())
        start = terms_of((node.formula, node.needs, node.probability, node.stages, *given, *fields.values()))
        yield from names_in(fields)
    waiting, seen = list(subterms(*start)), set[str]()
    for term in (term for term in waiting if term.name in symbols):
        yield term.name, term.args
        if term.name not in seen:
            seen.add(term.name)
            cited = (each for block in node.scope.block.outwards() for each in block.cited_on.get(term.name, ()))
            ties = (each.formula for each in (*node.scope.mentioning(term.name), *cited))
            waiting += terms_of((*ties, symbols[term.name].facts, symbols[term.name].calls))
