"""Characters to tokens."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from prover.syntax.errors import MAX_DIGITS, MAX_NESTING, MAX_ORDER, Unreadable, ambiguous, too_deep
from prover.syntax.names import GREEK, canonical, split_letter
from prover.syntax.spellings import FUNCTIONS, GAMMA_FUNCTION, OVER_A_RANGE, SYMBOLS, YIELDING_FUNCTIONS, untypeset

_MARKS = sorted((spelling for spelling in SYMBOLS if not spelling[-1].isalpha()), key=len, reverse=True)

_SUPERSCRIPTS = "¹²³⁰-ⁿʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻᐟ"
_SUBSCRIPTS = "₀-₉ₐ-ₜᵢ-ᵪⱼ"
_VULGAR = "¼-¾⅐-⅞"
_GREEK = "Α-ωϑϕϱ"
_LETTER = rf"(?:[^\W\d_{_SUPERSCRIPTS}{_SUBSCRIPTS}{_VULGAR}{_GREEK}][\u0300-\u036f]*)"
_STYLE = r"\\(?:text|mathrm|mathit|mathcal|mathbf|boldsymbol|bm|vec|operatorname\*?)\s*"
SPACE = re.compile(
    r"(?:[\s$\u200b-\u200d\u2060-\u2062\ufeff]|\\[ ,;:!()\[\]]"
    r"|\\(?:q?quad|left|right|[bB]igg?[lr]?|displaystyle|limits)(?![A-Za-z])|(?<!\.)\.(?=[\s$]*+(?:#|$)))*+"
)
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE](?P<scale>[-+]?[0-9]+))?)"
    r"|(?P<infinity>(?:[-+]\s*)?(?:∞|\\infty\b|oo\b|infinity\b))"
    rf"|(?P<word>(?P<module>[A-Za-z][A-Za-z0-9_]{{0,255}}+\.)?"
    rf"(?:{_STYLE}\{{(?P<styled>\\?[A-Za-z]+)\}}|\\[A-Za-z]+|[{_GREEK}][\u0300-\u036f]*[0-9]*|{_LETTER}(?:{_LETTER}|[0-9])*+))"
    rf"|(?P<mark>{'|'.join(map(re.escape, _MARKS))})"
    rf"|(?P<superscript>[{_SUPERSCRIPTS}]+)|(?P<subscript>[₀-₉]+)|(?P<vulgar>[{_VULGAR}])"
)
_SUBSCRIPT = re.compile(
    rf"(?:_(?:(?:{_LETTER}|[0-9_])++|[{_GREEK}]|{_STYLE}\{{\w+\}}|\\[A-Za-z]+|\{{(?:{_STYLE}\{{\w+\}}|[\w\\ ])+\}})"
    rf"|(?P<lowered>[{_SUBSCRIPTS}]+))?(?P<primes>'*)"
)
_DIGITS_BELOW = re.compile(r"_(?:0[0-9]|[0-9]{2,}\^)")  # `a_02^n`
_IN_A_FONT = re.compile(r"\\(?:mathcal|mathbf|boldsymbol|bm|vec)(?!\s*\{O\})")
_COMMAND = re.compile(r"\\[a-z]+")
_SPACED_LETTERS = re.compile(r"[{ ](?:[A-Za-z] +){3}[A-Za-z][ }]")
_ENDS_AN_OPERAND = {"NUMBER", "NAME", "CONSTANT", "CLOSE", "UNFENCE", "LOWER", "POSTFIX", "INFINITY", "UNANGLE"}
_ARITHMETIC = {
    *_ENDS_AN_OPERAND,
    *("SIGN", "TIMES", "DIVIDE", "^", "CIRCUMFLEX", "RAISE", "OPEN", "FENCE", "ANGLE", "FUNCTION", "INDEXED", "ORDER"),
    *("FRACTION", "ROOT", "SERIES", "BIG_SERIES", "INTEGRAL", "DIFFERENTIAL", "DERIVATIVE"),
}
_SEPARATOR = re.compile(r"\\[][()]|\$|\\q?quad|(?:\\[;: ]\s*){2}|\s{3}(?=[-+]\S)")
_SIDED = re.compile(r"\\(?:left|[bB]igg?l|(?P<closing>right|[bB]igg?r))\s*$")
_OPERAND = re.compile(r"[^\W_²³]|[(√]|\\(?!cdot|times|div|\||[lr]?[vV]ert|[rl][cf])[A-Za-z]")
_ONE_LETTER = rf"(?:\\[A-Za-z]+|[{_GREEK}]|{_LETTER}(?!{_LETTER}))(?:_\w+|_\{{\w+\}}|[0-9]*)"
_D = r"(?:\\(?:mathrm|text|operatorname)\s*\{d\}|\{\\rm d\}|\\partial|∂|d)"
_OF_A_FUNCTION = re.compile(rf"[(\[^{_SUPERSCRIPTS}]")
_DIFFERENTIAL = re.compile(rf"{_D}\s*(?P<letter>{_ONE_LETTER})")
_DERIVATIVE = re.compile(
    rf"(?P<tex>\\[dt]?frac\{{)?{_D}(?P<order>\^[2-{MAX_ORDER}]|\^\{{[2-{MAX_ORDER}]\}})?(?(tex)\}}\{{|/)"
    rf"(?P<below>{_DIFFERENTIAL.pattern})(?(order)(?P=order))(?(tex)\}})"
)
_BRACED_LETTER = re.compile(r"\{(\\?[^\W\d_]+)\}(?=_)")
_AFTER_A_VARIABLE = re.compile(r"[-,:<>=≤≥≠+*/)#∈]|\\[lg]eq?\b|\\in\b|in\b|$")
_RANGE_BELOW = re.compile(r"_\{[^{}]{0,200}?(?:[=<≤≥∈]|\bin\b|\\[lg]eq?\b)")
_ABOUT_FACTORIALS = re.compile(r"\\|!(?!=)|prod|∏|factorial|binom|[gG]amma|Γ")
_DECLARATION = re.compile(r"(let|some)\s", re.IGNORECASE)
_WORDS = re.compile("and|as|at|by|for|if|in|of|on|or|then|with|all|any|not|even|odd|mod|lg|sgn|sign|det|tr|dim|Re|Im")
_LONGEST_RUN = 5  # of letters that LaTeX multiplies
_DIGIT_COMMA = re.compile(r"(?:,[0-9]+){1,20}(?:\.[0-9]+)?")


@dataclass(slots=True)
class Token:
    type: str
    value: str
    start: int
    end: int
    declared: bool = False  # a function of the file's own
    touches_bracket: bool = False
    call: tuple[int, int] | None = None  # where a variable is written like a call, as in `C(d)`


@dataclass(slots=True)
class _Bracket:
    lists: bool  # commas in it separate arguments or the ends of an interval
    bars: dict[str, int] = field(default_factory=dict)  # those that are open, of each kind
    tex_arguments: int = 0  # still to come; unless in braces, each is one character, as in \frac12
    tight_comma: Unreadable | None = None
    spaced_comma: bool = False
    doubtful_bar: int = 0  # the end of one that was taken to close, and could open another pair instead


class Scanner:
    """Reads one line from left to right. `declared` says of each of the file's names whether it takes arguments."""

    def __init__(self, source: str, declared: Mapping[str, bool] | None = None) -> None:
        self.text = untypeset(source)
        self.position = 0
        self.names: dict[str, Token] = {}
        self.variables: list[Token] = []
        self.last = Token("", "", 0, 0)
        self.asked: dict[str, bool | None] = {}  # all that the reading took from `declared`
        self._declared = declared or {}
        self._brackets = [_Bracket(lists=False)]
        self._is_tex = "\\" in source
        self._open_integrals = 0
        self.has_bare_call = False

    def _takes_arguments(self, name: str) -> bool | None:
        """None for a name that is new."""
        answer = self.asked[name] = self._declared.get(name)
        return False if answer is None and name in self.names else answer

    def skip_space(self) -> bool:
        """Move to the next token, and say whether there is one."""
        self.position = self._past_space(self.position)
        return self.position < len(self.text) and self.text[self.position] != "#"

    def take(self, kind: str, value: str, end: int) -> Token:
        within = self.last.end < self.position and self.last.type in _ARITHMETIC and kind in _ARITHMETIC
        mark = within and _SEPARATOR.search(self.text, self.last.end, self.position + 2)
        if mark and mark.start() < self.position:
            help = "between relations, write `and`; inside one, leave it out"
            raise Unreadable("this could end a formula, or stand inside one", *mark.span(), "ambiguous", help)
        self.has_bare_call |= self.last.type == "FUNCTION" and value != "("
        self.last = Token(kind, value, self.position, end)
        self.position = end
        return self.last

    def tokens(self) -> list[Token]:
        """The next token, or the few that a superscript or a fraction such as ½ stands for."""
        bracket, stop = self._brackets[-1], len(self.text)
        if bracket.tex_arguments:
            bracket.tex_arguments -= 1
            stop = self.position + 1 if self.text[self.position].isalnum() else stop
        elif self.text[self.position] in "d∂\\{" and (tokens := self._several_marks()):
            return tokens
        match = _TOKEN.match(self.text, self.position, stop)
        if not match:
            raise self._stray(self.position + 1)
        text, end = match[0], match.end()
        match match.lastgroup:
            case "number":
                return [self._number(match)]
            case "word":
                return [self._word(match)]
            case "mark":
                return [self._symbol(text, end)]
            case "infinity":
                return [self.take("INFINITY", "-oo" if text[0] == "-" else "oo", end)]
            case "superscript":
                plain = unicodedata.normalize("NFKC", text).replace("ᐟ", "/")
                if self.last.end < self.position and self.text.startswith("√", end):  # `2 ³√x` is no 2³
                    raise self._stray(end + 1)
                return self._spell_out([("RAISE", ""), *self._scan(plain, end), ("LOWER", "")], end)
            case "subscript":
                _limit_digits(match)
                return self._spell_out([("_", "_"), ("NUMBER", unicodedata.normalize("NFKC", text))], end)
            case _:
                top, bottom = unicodedata.normalize("NFKC", text).split("⁄")
                return self._spell_out([("FRACTION", "div"), ("NUMBER", top), ("NUMBER", bottom)], end)

    def _several_marks(self) -> list[Token]:
        """`dt`, `\\frac{d}{dx}` and `{g}_{k}`"""
        match = self._open_integrals and _DIFFERENTIAL.match(self.text, self.position)
        if match and (self._is_differential(match[0]) or self.text.endswith((r"\,", r"\, "), 0, self.position)):
            if not split_letter(canonical(match["letter"])) or _OF_A_FUNCTION.match(self._after(match.end())):
                help = "there are no measures: write its density, and end with `dx`"
                raise Unreadable("this is no differential of a variable", self.position, match.end(), help=help)
            self._open_integrals -= 1
            return [self.take("DIFFERENTIAL", canonical(match["letter"]), match.end())]
        match = _DERIVATIVE.match(self.text, self.position)
        if match and self._is_differential(match["below"]):
            token = self.take("DERIVATIVE", canonical(match["letter"]), match.end())
            self.names.setdefault(token.value, token)
            return [token] * int((match["order"] or "1").strip("^{}"))
        match = _BRACED_LETTER.match(self.text, self.position)
        if match and self.last.value not in ("^", "_") and len(canonical(match[1])) == 1:
            return [self._name(match[1], match.end())]
        return []

    def _is_differential(self, written: str) -> bool:
        """Where the file declares d, `d t` is a product, and where it declares dt, `dt` is that."""
        return self._takes_arguments(written.split()[0]) is None

    def _stray(self, end: int) -> Unreadable:
        found = self.text[self.position : end]
        shown = f"`{found}`" if found.isprintable() else f"the character U+{ord(found[0]):04X}"
        return Unreadable(f"{shown} has no meaning here", self.position, end)

    def _scan(self, text: str, end: int) -> list[tuple[str, str]]:
        inner, tokens = Scanner(text), []
        try:
            while inner.skip_space():
                tokens += inner.tokens()
        except Unreadable:
            raise self._stray(end) from None
        return [(token.type, token.value) for token in tokens]

    def _spell_out(self, parts: list[tuple[str, str]], end: int) -> list[Token]:
        start = self.position
        self.take(*parts[-1], end)
        return [Token(kind, value, start, end) for kind, value in parts]

    def _number(self, match: re.Match[str]) -> Token:
        start, end = match.span()
        _limit_digits(match)
        if self.text[end : end + 1] == "." and self.text[end + 1 : end + 2].isdigit():
            raise Unreadable("this number has a second point", start, end + 2)
        if match[0][0] == "." and self.last.end == start and self.last.type in _ENDS_AN_OPERAND:  # `n.2^n`
            raise ambiguous(self.text, start, end, f" * {match[0][1:]}", f" * 0{match[0]}")
        if self.text[end : end + 2] == "!=":
            raise ambiguous(self.text, start, end + 2, f"{match[0]}! =", f"{match[0]} !=")
        if match["scale"] and self._may_hold_a_letter(match):
            factor, letter, scale = re.split("([eE])", match[0])
            rest = scale if scale.isdigit() else f" {scale}"
            raise ambiguous(self.text, start, end, f"{factor} * 10^({scale})", f"{factor} {letter}{rest}")
        if self._is_tex and self.last.value in ("^", "_") and len(match[0]) > 1 and self._touches(end):
            raise ambiguous(self.text, start, end, f"{{{match[0]}}}", f"{{{match[0][0]}}} {match[0][1:]}")
        if rest := _DIGIT_COMMA.match(self.text, end):
            self._comma_between_digits(match[0], rest)
        return self.take("NUMBER", match[0], end)

    def _may_hold_a_letter(self, numeral: re.Match[str]) -> bool:
        """`2e-1`, `2e+3`, in LaTeX `2e-3`, `2E-3` beside E, and `2e1` beside e1. Nobody writes 1e for e."""
        if numeral["scale"].isdigit():
            return self._takes_arguments(numeral[0].lstrip("0123456789.")) is not None
        if "E" in numeral[0]:
            return self._takes_arguments("E") is not None
        return not numeral[0].startswith("1e") and (self._is_tex or bool(re.fullmatch(r"-1|\+.", numeral["scale"])))

    def _touches(self, end: int) -> bool:
        """Whether an operand follows with no space."""
        following = _TOKEN.match(self.text, end) if self._past_space(end) == end else None
        return bool(following and SYMBOLS.get(following[0], ("OPEN",))[0] in ("OPEN", "FRACTION", "FUNCTION"))

    def _comma_between_digits(self, first: str, rest: re.Match[str]) -> None:
        """`max(0,5)` has two arguments, but `0,5` alone and `max(x, 0,5)` may hold a decimal comma."""
        bracket, digits = self._brackets[-1], rest[0].split(",")[1]
        if len(digits.partition(".")[0]) == 3 and first != "0":
            spellings = [first + rest[0].replace(",", ""), f"{first}.{digits}"]
        else:
            spellings = [f"{first}.{digits}", f"{first}, {digits}"]
        fault = ambiguous(self.text, self.position, rest.end(), *spellings)
        if not bracket.lists or bracket.spaced_comma or re.match("0[0-9]", digits):
            raise fault
        bracket.tight_comma = fault

    def _word(self, match: re.Match[str]) -> Token:
        end, module = match.end(), match["module"] or ""
        word = match["styled"] or match[0].removeprefix(module)
        if match[0] in SYMBOLS:
            return self._symbol(match[0], end)
        plain = word.removeprefix("\\").lower()
        following = self._after(end)
        is_product = word in ("LN", "lN") or (word == "Ln" and self._takes_arguments("L") is not None)
        if not module and plain in FUNCTIONS and not is_product:
            if word == r"\sqrt":
                self._brackets[-1].tex_arguments = 1 + (following == "[")
                return self.take("ROOT" if following == "[" else "FUNCTION", plain, end)
            if plain in ("max", "min") and (token := self._operator(word, plain, end)):
                return token
            if plain == "log" or following != "_":
                return self.take("FUNCTION", FUNCTIONS[plain], end)
        if not module and (len(word) > 1 or word == "Γ") and (token := self._operator(word, plain, end)):
            return token
        if word[0] == "\\" and len(canonical(word)) > 1:
            raise self._stray(end)
        if self._is_tex and not match["styled"] and self._is_run_of_letters(match[0], end):
            word, end = word[0], self.position + 1
        if match["styled"] and len(letter := canonical(match[0].removeprefix(module))) == 1:
            if letter == canonical(word) and _IN_A_FONT.match(match[0]):  # there is no such form of it
                raise self._stray(end)
            word = letter
        return self._name(module + word, end)

    def _operator(self, word: str, plain: str, end: int) -> Token | None:
        """A built-in function or operator, unless the file has taken its name."""
        following = self._after(end)
        if plain in ("sup", "inf", "max", "min") and _RANGE_BELOW.match(self.text, self._past_space(end)):
            return self.take("BIG_SERIES", plain, end)
        if following in ("_", "'") or not (
            plain in YIELDING_FUNCTIONS or plain in OVER_A_RANGE or word in GAMMA_FUNCTION
        ):
            return None
        if word in GAMMA_FUNCTION:  # `gamma (x + 1)` is a product
            called = following == "(" and (word != "gamma" or self.text[end] == "(")
            return (
                self.take("FUNCTION", "gamma", end)
                if called and self._takes_arguments(canonical(word)) is None
                else None
            )
        own = self._takes_arguments(name := canonical(word))
        if plain in OVER_A_RANGE:
            taken = own is not None and plain not in ("sum", "product")
            return self.take("SERIES", plain, end) if following == "(" and not taken else None
        if own or (own is None and self._takes_arguments(name := plain)):
            return self._declared_function(name, end)
        if own is None and not _AFTER_A_VARIABLE.match(self.text, self._past_space(end)):
            return self.take("FUNCTION", YIELDING_FUNCTIONS[plain], end)
        return None

    def _is_run_of_letters(self, word: str, end: int) -> bool:
        """In LaTeX, `xz` is a product, if it is no name itself and its letters are."""
        if not (1 < len(word) <= _LONGEST_RUN and word.isalpha()) or _WORDS.fullmatch(word) or canonical(word) != word:
            return False
        suffix = found[0] if (found := _SUBSCRIPT.match(self.text, end)) else ""
        opens_a_relation = self.last.type in ("DECLARE", "COMMA", "AND") and len(self._brackets) == 1
        being_declared = opens_a_relation and _DECLARATION.match(self.text)
        if being_declared or self._takes_arguments(canonical(word + suffix)) is not None:
            return False
        known = [letter == "e" or self._takes_arguments(letter) is not None for letter in word]
        return all(known[:-1]) and (known[-1] or self._takes_arguments(canonical(word[-1] + suffix)) is not None)

    def _declared_function(self, name: str, end: int, kind: str = "FUNCTION") -> Token:
        token = self.take(kind, name, end)
        token.declared = True
        self.names.setdefault(name, token)
        return token

    def _name(self, word: str, end: int) -> Token:
        if suffix := _SUBSCRIPT.match(self.text, end):
            letters = suffix[0].strip("_{} '").split()
            if _SPACED_LETTERS.search(suffix[0]) or (letters[1:] and "".join(letters) in GREEK):
                help = "for a constant that depends on them, declare a function, as in `some C(a, b, c, d) > 0`"
                raise Unreadable("these letters would be one word", *suffix.span(), "ambiguous", help)
            if any(SYMBOLS.get(each, "N")[0] == "COMPARATOR" for each in _COMMAND.findall(suffix[0])):
                raise Unreadable("a name's subscript cannot hold a comparison", *suffix.span())
            if self._is_tex and self.last.value == "^" and suffix[0].startswith("_"):
                help = "put the exponent in braces, and a subscript of the base before it"
                raise Unreadable("this could be the subscript of the base", *suffix.span(), "ambiguous", help)
            if self._is_tex and _DIGITS_BELOW.match(self.text, end):
                help = "put the subscript in braces"
                raise Unreadable("LaTeX lowers only the first of these digits", *suffix.span(), "ambiguous", help)
            lowered = suffix["lowered"]
            word += f"_{unicodedata.normalize('NFKC', lowered)}{suffix['primes']}" if lowered else suffix[0]
            end = suffix.end()
        name = word if len(word) == 1 else canonical(word)
        if name in ("e", "π"):
            return self.take("CONSTANT", "e" if name == "e" else "pi", end)
        if name in ("O", "o", "Ω", "Θ") and self._after(end) in ("(", "["):
            return self.take("ORDER", name, end)
        if self.text.startswith("_{", end) and self._takes_arguments(name):
            self.variables.append(self._declared_function(name, end, "INDEXED"))
            return self.last
        if self._after(end) in ("(", "[") and (self._is_function(name) or ("." in name and self.text[end] == "(")):
            return self._declared_function(name, end)
        token = self.take("NAME", name, end)
        self.variables.append(token)
        self.names.setdefault(name, token)
        return token

    def _is_function(self, name: str) -> bool | None:
        """`f'` is the derivative of f, unless it is declared itself."""
        own = self.asked[name] = self._declared.get(name)
        return self._is_function(name[:-1]) if own is None and name[-1] == "'" and name[-9:] != "'" * 9 else own

    def _past_space(self, end: int) -> int:
        space = SPACE.match(self.text, end)
        return space.end() if space else end

    def _after(self, end: int) -> str:
        end = self._past_space(end)
        return self.text[end : end + 1]

    def _symbol(self, spelling: str, end: int) -> Token:
        kind, value = SYMBOLS[spelling]
        bracket = self._brackets[-1]
        if kind == "BAR":
            closes = self._bar_closes(value, end)
            kind = "UNFENCE" if closes else "FENCE"
            bracket.bars[value] = bracket.bars.get(value, 0) + (-1 if closes else 1)
        elif spelling == "!=" and self.last.end == self.position:
            if self.text[end : end + 1] == " " or _ABOUT_FACTORIALS.search(self.text.partition("#")[0]):
                raise ambiguous(self.text, self.position, end, "! =", " !=")
        elif kind == "SIGN" and self.text[end : end + 1] == {"+": "-", "-": "+"}[value]:
            help = "for both signs, write `x in {-a, a}`; for one, put a space or a bracket between them"
            raise Unreadable("this could be ±", self.position, end + 1, "ambiguous", help)
        elif spelling == "^+" and self._touches(end):
            raise ambiguous(self.text, self.position, end, "^", "^{+} ")
        elif kind == "COMPARATOR":
            bracket.doubtful_bar = 0
        elif kind == "FRACTION":
            bracket.tex_arguments = 2
        elif kind == "OPEN":
            takes_two = self.last.type == "FUNCTION" and self.last.value not in ("exp", "log", "log2", "sqrt", "abs")
            self._brackets.append(_Bracket(lists=takes_two or self.last.type in ("DOMAIN", "IN")))
        elif kind == "INTEGRAL":
            self._open_integrals += 1
        elif kind == "CLOSE" and len(self._brackets) > 1:
            self._brackets.pop()
        elif kind == "," and self.text[end : end + 1].isspace():
            bracket.spaced_comma = True
            if bracket.tight_comma:
                raise bracket.tight_comma
        if len(self._brackets) + sum(bracket.bars.values()) > MAX_NESTING:
            raise too_deep(self.position, end)
        return self.take(kind, value, end)

    def _bar_closes(self, kind: str, end: int) -> bool:
        """`|2|x| - 1|` can be paired in two ways, unless `\\left` and `\\right`, or the spaces, tell."""
        bracket, before = self._brackets[-1], self.text[self.last.end : self.position]
        if side := _SIDED.search(before):
            return bool(side["closing"])
        if self.last.type not in (*_ENDS_AN_OPERAND, "DIFFERENTIAL"):
            return False
        if bracket.bars.get(kind):
            plainly_closes = not before and self.text[end : end + 1].isspace()
            if not plainly_closes and _OPERAND.match(self.text, self._past_space(end)):
                bracket.doubtful_bar = end
            return True
        spaced = bracket.doubtful_bar and " " in self.text[bracket.doubtful_bar : self.position]
        if bracket.doubtful_bar and not (spaced and _OPERAND.match(self.text, end)):
            help = "write `abs(…)` or `norm(…)` in their place"
            raise Unreadable("these bars pair up in two ways", bracket.doubtful_bar - 1, end, "ambiguous", help)
        return False


def _limit_digits(numeral: re.Match[str]) -> None:
    if len(numeral[0]) > MAX_DIGITS or len(numeral[0]) + abs(int(numeral["scale"] or 0)) > MAX_DIGITS:
        raise Unreadable(f"this number has more than {MAX_DIGITS:,} digits", *numeral.span(), "too-large")


def exact(numeral: str) -> Fraction:
    return Fraction(int(numeral) if numeral.isdigit() else numeral)  # `int` reads digits several times faster
