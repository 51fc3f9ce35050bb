"""What the rules have to say about one note."""

from collections import Counter
from dataclasses import dataclass, field

from prover.findings import Diagnostic, Remark, Skip


@dataclass
class Review:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)
    supported: list[Remark] = field(default_factory=list)  # each claim that has support, and which
    skipped: list[Skip] = field(default_factory=list)
