"""What is asked about one file, and what comes back. Both cross to and from a worker."""

from typing import NamedTuple

import msgspec

from prover.findings import Diagnostic, Findings, Mark, ProofStyle, Remark, Result, Skip, Span
from prover.notes.project import Brevity
from prover.workspace.project import Input, Project
from prover.workspace.store import Store

READING_SECONDS = 300  # for all that is not the check of one statement


class Place(NamedTuple):
    """What tells a statement from every other. A claim without a name starts on the line of its first bound."""

    path: str
    line: int
    kind: str
    step: str = ""  # the name of a step, in a theorem that the line's proof used


class Mode(msgspec.Struct, frozen=True, kw_only=True):
    """How a check differs from the ordinary one."""

    read_only: bool = False  # report what cannot be read or resolved, and prove nothing
    figures: bool = True
    brief: Brevity | None = None
    steps: bool = False  # check the steps of the derivations in notes
    draft: bool = False  # write a note as a claim file, and check nothing else
    outline: bool = False  # describe the statements
    proofs: bool = False  # and with them their formulas and proofs
    proof_style: ProofStyle = "full"
    chosen: tuple[Place, ...] = ()  # if not empty, check only these lines and what they need
    meanings: bool = False  # of the lines that are replayed; a search gives them unasked
    write_certificates: str | None = None  # to this folder
    replay_certificates: str | None = None  # from this folder, in place of searching

    def asks_about(self, place: Place) -> bool:
        return not self.chosen or (place.path, place.line) in {(each.path, each.line) for each in self.chosen}

    def tells_proof(self, place: Place) -> bool:
        return self.proofs and self.asks_about(place)

    @property
    def has_certificates(self) -> bool:
        return bool(self.write_certificates or self.replay_certificates)


class Task(msgspec.Struct, frozen=True):
    path: str
    project: Project
    timeout: float
    mode: Mode = Mode()
    store: Store | None = None
    abandoned: dict[int, str] = {}  # by step, the reason why an earlier worker did not finish it
    is_session: bool = False  # the file will come again, edited, to the same worker
    retried: bool = False  # after a worker ended for no known reason


class StepReport(NamedTuple):
    """A named step of a theorem that a proof used."""

    name: str
    says: str
    proof: tuple[str, ...]


class LineReport(NamedTuple):
    """All that the check of one `show` or `claim` gave."""

    findings: Findings
    used: tuple[int, ...] = ()  # the premises that its proof took, by their places in the program
    steps: tuple[StepReport, ...] = ()
    proof: tuple[str, ...] = ()


class Extent(NamedTuple):
    """Where a bound of a separation holds."""

    side: str
    formula: str
    relations: tuple[tuple[str, str, str], ...] = ()  # left, sign, right
    eventual: bool = False  # and only from some point on, which is not stated


class Samples(NamedTuple):
    """A construction's target, and the target minus the network, at some inputs."""

    variable: str
    at: str  # which member of a family it is
    inputs: tuple[float, ...]
    targets: tuple[float, ...]
    errors: tuple[float, ...]


class GraphNode(msgspec.Struct, frozen=True, kw_only=True):
    """A node of the premise graph, as the people who read it need it."""

    place: Place
    span: Span
    name: str | None
    text: str
    result: Result | None = None
    problems: tuple[Diagnostic, ...] = ()
    listed: tuple[tuple[Span, Place], ...] = ()  # the premises that it names, and where it does
    used: tuple[Place, ...] = ()  # the premises that its proof took
    details: tuple[tuple[str, str], ...] = ()
    setting: dict[str, str] = {}
    meaning: tuple[str, ...] = ()
    latex: str = ""
    declared: tuple[tuple[str, str], ...] = ()  # words such as "for some", and LaTeX
    extents: tuple[Extent, ...] = ()
    samples: Samples | None = None
    proof: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.place.kind


class FileReport(msgspec.Struct, frozen=True, omit_defaults=True):
    path: str
    results: tuple[Result, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    lines: dict[int, str] = {}  # the source lines that the diagnostics point at
    subjects: dict[str, str] = {}  # what each diagnostic is about, by `key_of`
    checked: dict[str, int] = {}
    skipped: tuple[Skip, ...] = ()
    supported: tuple[Remark, ...] = ()  # each claim of a note that was let pass, and why
    steps: tuple[Mark, ...] = ()  # of a note's derivations, if they were asked for
    outline: tuple[GraphNode, ...] = ()  # its statements, and the imported ones that they lead to
    draft: str = ""
    inputs: tuple[Input, ...] = ()
    repeatable: bool = True  # False if the clock or an accident had a say
    unread: bool = False  # its one diagnostic says why
    passed_over: str = ""  # why it was taken for data, and not for a note
    failure: str = ""  # why the file could not be checked at all
    traceback: str = ""

    def subject_of(self, found: Diagnostic) -> str:
        return self.subjects.get(key_of(found), "")


def key_of(found: Diagnostic) -> str:
    return f"{found.rule} {found.span.line}:{found.span.column}-{found.span.end_line}:{found.span.end_column}"
