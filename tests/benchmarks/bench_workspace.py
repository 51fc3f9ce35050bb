"""Whole commands, as a user runs them, against the time that importing sympy takes."""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import PROVER, Row, best, importing_sympy
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

BASIC = "let β > α > 0\ndeep upper bound C N^-β\nshallow lower bound c N^-α\n"
LIBRARY = Path(__file__).parents[2] / "claims"


def argument(number):
    """Ten lines, with a separation and three inequalities that no other number shares."""
    return f"""\
assume fast{number}: deep upper bound {number + 2} N^-2
cite hard{number}: shallow lower bound N^(-1/2) / {number + 1}
  source "A. Author, Theorem {number}"
claim gap{number}:
  using fast{number}, hard{number}
lemma growth{number}:
  let x > {number + 1}
  show x^2 > {number + 1} x
  show log(x) < x + {number}
  show exp(x) > {number + 2}
"""


def measure():
    def row(what, seconds, target=None):
        return Row(what, seconds, "`import sympy`", importing_sympy(), target)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "basic.claim").write_text(BASIC, "utf-8")
        Path(folder, "thousand.claim").write_text("".join(map(argument, range(167))), "utf-8")

        def timed(*arguments, runs=5):
            return best([PROVER, *arguments], folder, runs)

        yield row("`check`, an unchanged claim file", timed("check", "basic.claim", runs=15), 0.25)
        yield row("`check --no-cache`, the basic claim", timed("check", "--no-cache", "basic.claim"), 2)
        edits = asyncio.run(editing(folder))
        every_edit = [seconds for times in edits.values() for seconds in times]
        yield row("`lsp`, from an edit in 200 lines to its diagnostics (median)", statistics.median(every_edit), 0.25)
        yield row("`lsp`, of those the edits to a separation's bound (median)", statistics.median(edits["bound"]))
        yield row("`check --certificates`, the library", timed("check", "--certificates", "proofs", LIBRARY, runs=1))
        yield row("`verify`, the library", timed("verify", "--certificates", "proofs", LIBRARY, runs=2))
        yield row("`why`, the basic claim", timed("why", "basic.claim:2", "basic.claim"))
        yield row("`report`, the basic claim", timed("report", "basic.claim", runs=2))
        yield row("`graph`, 1,000 statements", timed("graph", "thousand.claim", runs=1))
        yield row("`report`, 1,000 statements", timed("report", "thousand.claim", runs=1))
        script = f"import prover; prover.check_text({BASIC!r})"
        yield row("`check_text` in a new Python, the basic claim", best([sys.executable, "-c", script], folder))


async def editing(folder):
    """Change each bound and inequality in turn, so that it must be proved anew. The first line is always refuted."""
    editor, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    editor.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await editor.start_io(PROVER, "lsp")
    await editor.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    uri, times = Path(folder, "edited.claim").as_uri(), {"bound": [], "inequality": []}
    lines = ["show 2 < 1", *"".join(map(argument, range(20))).splitlines()]
    editor.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "claim", 0, "")))
    edited = [number for number, line in enumerate(lines) if "show" in line or "bound" in line][:51]
    for version, number in enumerate(edited, 1):
        lines[number] += " * 0.9"
        change = lsp.TextDocumentContentChangeWholeDocument("\n".join(lines))
        started = time.perf_counter()
        document = lsp.VersionedTextDocumentIdentifier(version, uri)
        editor.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        while (params := await published.get()).version != version or not params.diagnostics:
            pass
        times["bound" if "bound" in lines[number] else "inequality"].append(time.perf_counter() - started)
        if not number:  # the first check of the file is no edit
            await asyncio.sleep(10)
            times["inequality"].clear()
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()
    return times
