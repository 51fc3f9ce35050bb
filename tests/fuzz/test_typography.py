"""However a file was typed or saved, it gets the findings of the clean one."""

import json
import re
import unicodedata

import pytest
from targets import TARGETS, check

TYPINGS = {
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "ideographic spaces": lambda text: re.sub(r"(?<=\w) ", "\u3000", text),
    "tabs": lambda text: re.sub(r"(?<=\w) (?=\w)", "\t", text),
    "minus signs": lambda text: re.sub(r"(?<=[\d)] )-(?= [\d(])|(?<=[\^({])-(?=\w)", "−", text),
    "non-breaking hyphens": lambda text: re.sub(r"(?<=single)-|(?<=multi)-", "\u2011", text),
    "apostrophes": lambda text: re.sub(r"(?<=\w)'(?=\w)", "’", text),
    "separate accents": lambda text: unicodedata.normalize("NFD", text),
    "ligatures": lambda text: text.replace("ffi", "ﬃ"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
}


def retyped(text, typing, name):
    if name != "notebook":
        return typing(text)
    notebook = json.loads(text)
    for cell in notebook["cells"][:-1]:
        cell["source"] = list(map(typing, cell["source"]))
    return json.dumps(notebook, indent=1)


@pytest.mark.parametrize("name", ["claim", "markdown", "latex", "plain", "notebook"])
def test_typography_and_encoding_change_nothing(name, tmp_path):
    def findings(data):
        (path := tmp_path / TARGETS[name].files[0]).write_bytes(data)
        report = check(path)
        return [(found.rule, found.span.line) for found in report.diagnostics], report.checked

    for seed in TARGETS[name].seeds()[:20]:
        text, clean = seed.decode(), findings(seed)
        forms = {how: retyped(text, typing, name).encode() for how, typing in TYPINGS.items()}
        forms |= {encoding: text.encode(encoding) for encoding in ("utf-8-sig", "utf-16")}
        assert [how for how, data in forms.items() if data != seed and findings(data) != clean] == [], text
