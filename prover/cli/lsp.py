"""`prover lsp`: the language server. It only translates; `Session` decides what is checked and when."""

import os
import sys
from argparse import ArgumentParser, Namespace
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from prover.findings import Diagnostic, Mark, Span
from prover.report.text import details, full_message
from prover.workspace import CLAIM_SUFFIX
from prover.workspace.argument import status
from prover.workspace.baseline import FILE_NAME
from prover.workspace.completion import completions
from prover.workspace.config import TABLES
from prover.workspace.paths import absolute
from prover.workspace.records import FileReport, GraphNode, Place
from prover.workspace.selection import SUFFIXES
from prover.workspace.session import Session

SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}

ENDINGS = {  # by the editor's name for a language
    "claim": ".claim",
    **dict.fromkeys(("markdown", "quarto", "rmd", "mdx"), ".md"),
    **dict.fromkeys(("latex", "tex", "plaintex"), ".tex"),
}
WATCHED = (*(f"*{ending}" for ending in (*SUFFIXES, ".Rmd", ".bib", ".sty")), *TABLES, FILE_NAME, ".gitignore")
HINTS = {"proved": "✓", "false": "✗", "open": "?", "not read": "–"}  # what is given has only a hover
DRAFT = "prover.draft"
ON_AN_ARGUMENT = {  # the rules whose findings in a note a claim file can settle
    *("upper-bound-only", "big-o-as-lower-bound", "missing-support", "setting-mismatch"),
    *("overstated", "refuted", "false-step"),
}


class Lifecycle(LanguageServerProtocol):
    """Only between `initialize` and `shutdown` is a request answered, or a notification heeded."""

    started = False

    @property
    def ended(self) -> bool:
        return bool(self._shutdown)

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method in (None, lsp.EXIT) or (not self.ended and self.started != (method == lsp.INITIALIZE)):
            self.started |= method == lsp.INITIALIZE
            super().handle_message(message)
        elif hasattr(message, "id"):
            code = lsp.ErrorCodes.InvalidRequest if self.started else lsp.ErrorCodes.ServerNotInitialized
            state = (
                "has shut down" if self.ended else "is initialized already" if self.started else "is not initialized"
            )
            self._send_response(message.id, error=lsp.ResponseError(code, f"the server {state}"))


class Server(LanguageServer):
    protocol: Lifecycle

    def __init__(self) -> None:
        super().__init__("prover", version("prover"), lsp.TextDocumentSyncKind.Full, protocol_cls=Lifecycle)
        self.session = Session(self.publish)
        self.uris: dict[str, str] = {}  # by path, as the editor spells them
        self.paths: dict[str, str] = {}  # the other way round
        self.marked: set[str] = set()  # the documents whose steps were last shown

    def open(self, document: lsp.TextDocumentItem) -> None:
        if (path := self.paths.get(document.uri)) in self.session.texts:
            self.session.close(path)
        path = to_fs_path(document.uri)
        if not path or os.path.isdir(path):
            path = self._stand_in(document)
        self.paths[document.uri] = absolute(path)
        self.edit(document.uri)

    def edit(self, uri: str) -> None:
        self.uris[path_of(uri)] = uri
        self.session.edit(path_of(uri), self.workspace.get_text_document(uri).source)

    def _stand_in(self, document: lsp.TextDocumentItem) -> str:
        """A buffer that is no file is checked as if it lay in the workspace, under a name that no file has."""
        folder, name = os.path.split(unquote(urlsplit(document.uri).path))
        folder = folder if name and os.path.isdir(folder) else self.workspace.root_path or "."
        stem, ending = os.path.splitext(quote(name) or "untitled")
        if ending.lower() not in SUFFIXES or ending == ".ipynb":  # one cell of a notebook is no JSON
            ending = ENDINGS.get(document.language_id.lower(), ".txt")
        return self.unused_path(f"{folder}/{stem}", ending)

    def unused_path(self, stem: str, ending: str) -> str:
        paths = (absolute(f"{stem}{f'-{number}' * bool(number)}{ending}") for number in count())
        return next(path for path in paths if path not in self.session.texts and not os.path.lexists(path))

    def publish(self, report: FileReport) -> None:
        uri, positions = self.uris[report.path], self.positions(report.path)
        diagnostics = [positions.diagnostic(uri, found) for found in report.diagnostics]
        if report.failure:
            diagnostics.append(lsp.Diagnostic(positions.range(Span(1, 1, 1, 1)), report.failure, source="prover"))
        revision = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, revision))
        hints = self.abilities.inlay_hint
        if hints and hints.refresh_support and (report.steps or uri in self.marked):
            self.workspace_inlay_hint_refresh(None)
        self.marked = self.marked | {uri} if report.steps else self.marked - {uri}

    @property
    def abilities(self) -> lsp.WorkspaceClientCapabilities:
        return self.client_capabilities.workspace or lsp.WorkspaceClientCapabilities()

    def steps(self, uri: str) -> list[tuple[lsp.Range, Mark]]:
        """None of an older text, where they would stand in the wrong places."""
        positions = self.positions(path_of(uri))
        marks = self.report(uri).steps if self.session.is_current(path_of(uri)) else ()
        return [(positions.range(mark.span), mark) for mark in marks]

    def positions(self, path: str) -> "Positions":
        return Positions(self, self.session.texts.get(path, "").split("\n"))

    def report(self, uri: str) -> FileReport:
        return self.session.reports.get(path_of(uri)) or FileReport(path_of(uri))

    def statement_at(self, uri: str, position: lsp.Position) -> GraphNode | None:
        """The premise that is named at the position, or else the statement that lies there."""
        report, positions = self.report(uri), self.positions(path_of(uri))
        by_place = {statement.place: statement for statement in report.outline}
        own = [
            statement
            for statement in report.outline
            if statement.place.path == report.path and not statement.place.step
        ]
        for span, place in (reference for statement in own for reference in statement.listed):
            if (named := positions.range(span)).start <= position <= named.end:
                return by_place[place]
        here = [statement for statement in own if statement.span.line <= position.line + 1 <= statement.span.end_line]
        return max(here, key=lambda statement: (statement.span.line, bool(statement.result)), default=None)


class Positions:
    """Our columns count characters; an editor's count whatever it asked for, mostly UTF-16 units."""

    def __init__(self, server: Server, lines: list[str]) -> None:
        self.codec = server.workspace.position_codec
        self.lines = lines

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(self._position(span.line, span.column), self._position(span.end_line, span.end_column))

    def diagnostic(self, uri: str, found: Diagnostic) -> lsp.Diagnostic:
        related = [
            lsp.DiagnosticRelatedInformation(lsp.Location(uri, self.range(remark.span)), remark.message)
            for remark in found.remarks
        ]
        return lsp.Diagnostic(
            range=self.range(found.span),
            message=full_message(found),
            severity=SEVERITIES[found.severity],
            code=found.rule,
            source="prover",
            related_information=related,
        )

    def _position(self, line: int, column: int) -> lsp.Position:
        before = self.lines[line - 1][: column - 1] if line <= len(self.lines) else ""
        return lsp.Position(line - 1, self.codec.client_num_units(before))


server = Server()


@server.feature(lsp.INITIALIZED)
def initialized(_params: lsp.InitializedParams) -> None:
    """No editor tells of a change on disk unless it is asked to."""
    if (watching := server.abilities.did_change_watched_files) and watching.dynamic_registration:
        options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(f"**/{w}") for w in WATCHED])
        registration = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(lsp.RegistrationParams([registration]))


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.open(params.text_document)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: lsp.DidChangeTextDocumentParams) -> None:
    server.edit(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.session.close(path := path_of(params.text_document.uri))
    server.paths.pop(params.text_document.uri, None)
    server.uris.pop(path, None)
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def saved(_params: lsp.DidSaveTextDocumentParams) -> None:
    server.session.refresh()


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(_params: lsp.DidChangeWatchedFilesParams) -> None:
    server.session.refresh()


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    for where, mark in server.steps(params.text_document.uri):  # a side of two links goes with the one that ends in it
        if where.start <= params.position <= where.end:
            return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, _described(mark)), where)
    if not (statement := server.statement_at(params.text_document.uri, params.position)):
        return None
    lines = [f"{status(statement)}: {statement.text}", *(details(statement.result) if statement.result else ())]
    lines += (f"{label}: {text}" for label, text in (*statement.details, *statement.setting.items()))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n".join(lines)))


@server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
def step_marks(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
    return [
        lsp.InlayHint(where.end, _hint(mark), tooltip=_described(mark), padding_left=True)
        for where, mark in server.steps(params.text_document.uri)
        if mark.status in HINTS and params.range.start <= where.end <= params.range.end
    ]


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    statement = server.statement_at(params.text_document.uri, params.position)
    return _location(statement.place) if statement else None


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    uri = params.text_document.uri
    positions = server.positions(path_of(uri))
    cursor = positions.codec.position_from_client_units([f"{line}\n" for line in positions.lines], params.position)
    line = positions.lines[cursor.line]
    found = completions(line[: cursor.character], server.report(uri))
    return [
        lsp.CompletionItem(name, detail=detail, kind=lsp.CompletionItemKind.Reference) for name, detail in found.items()
    ]


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
def actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri = params.text_document.uri
    if not server.session.is_current(path_of(uri)):  # an edit made for an older text would land in the wrong place
        return []
    positions, lines = server.positions(path_of(uri)), params.range
    here = [
        found
        for found in server.report(uri).diagnostics
        if found.span.line - 1 <= lines.end.line and lines.start.line <= found.span.end_line - 1
    ]
    offered = [
        lsp.CodeAction(
            title=fix.title,
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[positions.diagnostic(uri, found)],
            edit=lsp.WorkspaceEdit({uri: [lsp.TextEdit(positions.range(fix.span), fix.replacement)]}),
        )
        for found in here
        for fix in found.fixes
    ]
    flagged = [positions.diagnostic(uri, found) for found in here if found.rule in ON_AN_ARGUMENT]
    if flagged and not path_of(uri).lower().endswith(CLAIM_SUFFIX):
        command = lsp.Command("Draft a claim file from this note", DRAFT, arguments=[uri])
        offered.append(lsp.CodeAction(command.title, lsp.CodeActionKind.QuickFix, flagged, command=command))
    return offered


@server.command(DRAFT)
async def draft(uri: str) -> None:
    """The editor makes the new file, so that it can be undone, and none is ever replaced."""
    report = await server.session.draft(path_of(uri))
    if not report.draft:
        reason = report.failure or "it is no open note"
        server.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, f"prover cannot draft this: {reason}"))
        return
    new = Path(server.unused_path(os.path.splitext(path_of(uri))[0], CLAIM_SUFFIX)).as_uri()
    text = lsp.TextEdit(lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0)), report.draft)
    edit, able = lsp.WorkspaceEdit({new: [text]}), server.abilities.workspace_edit
    if able and lsp.ResourceOperationKind.Create in (able.resource_operations or ()):
        filled = lsp.TextDocumentEdit(lsp.OptionalVersionedTextDocumentIdentifier(new), [text])
        edit = lsp.WorkspaceEdit(document_changes=[lsp.CreateFile(new), filled])
    answer = await server.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(edit, "Draft a claim file"))
    window = server.client_capabilities.window
    if answer.applied and window and window.show_document and window.show_document.support:
        server.window_show_document(lsp.ShowDocumentParams(new, take_focus=True))


def _hint(mark: Mark) -> str:
    """A proof that supposes more than the note says, such as positive letters, has a star."""
    return HINTS[mark.status] + "*" * (mark.status == "proved" and bool(mark.reason))


def _described(mark: Mark) -> str:
    return "\n\n".join(filter(None, (": ".join(filter(None, (mark.status, mark.reason))), mark.read_as)))


def path_of(uri: str) -> str:
    return server.paths.get(uri) or absolute(to_fs_path(uri) or ".")


def _location(place: Place) -> lsp.Location:
    start = lsp.Position(place.line - 1, 0)
    return lsp.Location(server.uris.get(place.path) or Path(place.path).as_uri(), lsp.Range(start, start))


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="accepted for the editors that pass it; it is the default")


def run(_arguments: Namespace) -> int:
    with open(sys.stdout.fileno(), "wb", closefd=False) as replies:  # pygls closes what it is given
        server.start_io(stdout=replies)
    return 0 if server.protocol.ended else 1
