import json
import random

import pytest

from prover.notes import readers

SLIP = "$2 + 2 = 5$"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"```\n{SLIP}\n```"),
        ("a.md", f"- item\n\n  ````python\n  ```\n  {SLIP}\n  ````"),
        ("a.md", f"text\n\n    {SLIP}"),
        ("a.md", f"<!--\n\n{SLIP}\n\n-->"),
        ("a.md", f"%% {SLIP} %%"),
        ("a.md", f"~~{SLIP}~~ <del>{SLIP}</del> <pre>\n{SLIP}\n</pre>"),
        ("a.md", "---\nversion: 2 + 2 = 5\n---\n"),
        ("a.qmd", f"```{{r}}\n{SLIP}\n```"),
        ("a.tex", f"% {SLIP}"),
        ("a.tex", f"\\begin{{verbatim}}\n{SLIP}\n\\end{{verbatim}} \\verb|{SLIP}|"),
        ("a.tex", f"\\iffalse {SLIP} \\fi \\sout{{{SLIP}}}"),
        ("a.tex", f"\\newcommand{{\\unused}}{{{SLIP}}}"),
        ("a.tex", f"\\end{{document}}\n{SLIP}"),
        ("a.txt", ">>> 2 + 2 = 5"),
    ],
)
def test_what_the_reader_of_a_note_does_not_see_is_not_checked(lint, name, text):
    report = lint(text, name)
    assert (report.diagnostics, report.checked) == ((), {})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"é深𝒩 `é` {SLIP}"),
        ("a.md", f"A stray $ sign.\n\n{SLIP}"),
        ("a.md", f"A stray $$ sign, and then some words.\n\n{SLIP} and $$x$$"),
        ("a.md", f"It takes ~5 s, {SLIP} or ~6 s~"),
        ("a.md", f"> [!note]\n> {SLIP}"),
        ("a.md", f"[^1]: {SLIP}"),
        ("a.md", f"---\ntitle: 'So {SLIP}'\n---\n"),
        ("a.md", "$$\nx\n\n= 2 + 2 = 5\n$$"),
        ("a.md", "\\\\(2 + 2 = 5\\\\)"),
        ("a.qmd", f"::: {{.callout-note}}\n{SLIP}\n:::"),
        ("a.tex", f"A stray $ sign.\n\n{SLIP}"),
        ("a.tex", f"\\url{{a%b}} \\\\% $\n{SLIP}"),
        ("a.tex", f"\\begin{{lstlisting}}\n$\n\\end{{lstlisting}}\n{SLIP}"),
        ("a.tex", f"{'{' * 1000} }}}} \\end{{itemize}}\n\n{SLIP}"),
        ("a.txt", f"\t{SLIP}"),
    ],
)
def test_a_finding_is_at_its_very_characters(lint, name, text):
    (found,) = lint(text, name).diagnostics
    assert text.split("\n")[found.span.line - 1][found.span.column - 1 : found.span.end_column - 1] == "2 + 2 = 5"


def test_macros_are_expanded_and_one_that_calls_itself_ends(errors):
    macros = r"\newcommand{\sq}[1]{#1^2}\def\width{12}\def\loop{\loop\loop}"
    assert errors(macros + "\n$\\sq{3} + \\width = 22$\n\n$\\loop + 1 = 2$", "a.tex") == [("false-arithmetic", 2)]


@pytest.mark.parametrize(
    ("call", "value"), [(r"\pow{3}", 9), (r"\pow[3]{2}", 8), (r"\pow [4] 2", 16), (r"\pow{\pow[3]2}", 64)]
)
def test_a_macro_takes_its_optional_argument_or_the_default(lint, call, value):
    (found,) = lint(rf"\newcommand{{\pow}}[2][2]{{{{#2}}^{{#1}}}} ${call} + 1 = 777$", "a.tex").diagnostics
    assert f"is {value + 1}, not 777" in found.message


def test_a_call_past_the_budget_is_not_read_in_part(lint):
    report = lint(rf"\newcommand{{\twice}}[1]{{#1 + #1}} $\twice{{{'1 + ' * 1500}1}} + 0 = 3002$", "a.tex")
    assert report.diagnostics == ()


def notebook(*cells, **options):
    return json.dumps({"cells": [{"source": source, "cell_type": kind} for kind, source in cells]}, **options)


@pytest.mark.parametrize("options", [{}, {"indent": 1}, {"indent": 1, "ensure_ascii": False}])
def test_a_notebook_is_checked_at_its_place_in_the_file(lint, options):
    text = notebook(("code", [SLIP]), ("markdown", ['"é𝒩"\n', r"$2 \cdot 2 = 5$"]), ("markdown", "end"), **options)
    (found,) = lint(text, "a.ipynb").diagnostics
    assert text.split("\n")[found.span.line - 1][found.span.column - 1 : found.span.end_column - 1] == r"2 \\cdot 2 = 5"


@pytest.mark.parametrize(("heading", "rules"), [("Sums", ["false-arithmetic"]), ("Common mistakes", [])])
def test_a_notebook_of_format_3_is_read_with_its_headings(errors, heading, rules):
    cells = [{"cell_type": "heading", "level": 2, "source": [heading]}, {"cell_type": "markdown", "source": [SLIP]}]
    text = json.dumps({"nbformat": 3, "worksheets": [{"cells": [*cells, {"cell_type": "code", "input": []}]}]})
    assert [rule for rule, _ in errors(text, "a.ipynb")] == rules


@pytest.mark.parametrize(
    ("text", "line"), [('{\n"cells": [}', 2), ("[]", 1), ('{"cells": [1]}', 1), ("[" * 100_000, 1)]
)
def test_a_broken_notebook_is_a_located_error(errors, text, line):
    assert errors(text, "a.ipynb") == [("syntax", line)]


MARKUP = r"""$ $$ \( \) \[ \] { } \begin{align} \end{align} \begin{tabular} \end{tabular} \\ & % | ``` ~~ <!-- --> - #
    --- : . \section{ \newcommand{\a}{ \a = < 2 0.5 + ^ ( ) ! \frac \sqrt \log ½ ² ٣ deep shallow networks beats so
    O(n) units [[ ]] [1] \cite{ ::: > [!x] " prover: ignore"""
PIECES = [*MARKUP.split(), "\n", "\n\n", " ", "\t", "\0", "1 + 1 = 3", "so deep nets beat shallow nets"]


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.txt"])
def test_any_text_is_read_in_place(lint, name):
    rng = random.Random(0)
    for _ in range(400):
        text = "".join(rng.choice(PIECES) + rng.choice(["", " "]) for _ in range(rng.randrange(40)))
        note = readers.read(name, text)
        assert len(note.text) == len(note.skeleton) == len(text)
        assert all(found.span.end_line <= text.count("\n") + 1 for found in lint(text, name).diagnostics)
