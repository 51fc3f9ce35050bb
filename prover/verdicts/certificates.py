"""Certificates: the evidence for each line, filed under a digest of all that the line says and names."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import count
from typing import Any

from prover.findings import Diagnostic, Findings, Result
from prover.kernel.encoding import decode, encode
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.formulas import TRUE, Formula
from prover.kernel.ledger import Instance
from prover.kernel.polys import Atom, Poly
from prover.kernel.replay import MALFORMED
from prover.kernel.rules import Step
from prover.kernel.terms import Term
from prover.meaning.classes import fields_of
from prover.meaning.lines import line_of, statement_of
from prover.meaning.model import Node, Program
from prover.meaning.scopes import Block, Scope
from prover.meaning.statements import Malformed
from prover.meaning.uses import named_premises
from prover.verdicts.book import Key, node_of
from prover.verdicts.checker import Outcome, Verdicts
from prover.verdicts.evidence import Evidence, Witness

VERSION = 5
_MODULUS = 1 << 256
_ADVICE = "write the certificates again with `prover check --certificates DIR`"


@lru_cache(maxsize=1 << 14, typed=True)
def digest(part: object) -> bytes:
    """The same in every process for equal formulas, terms, statements and tuples of these, and for no others."""
    match part:
        case tuple():
            content: object = [digest(each) for each in part]
        case Formula():
            content = part.op, digest((part.poly, *part.parts))
        case Poly():
            content = [(str(c), [(digest(a), str(n)) for a, n in m.factors]) for m, c in part.items]
        case Atom():
            content = part.op, part.name, part.integer, digest(part.args)
        case Term():
            content = (
                part.op,
                part.name,
                part.integer,
                hex(part.value.numerator),
                hex(part.value.denominator),
                digest(part.args),
            )
        case _:
            content = digest(tuple(vars(part).values())) if hasattr(part, "__dataclass_fields__") else part
    return sha256(ascii((type(part).__name__, content)).encode()).digest()


class Digests:
    """A line's digest changes with its statement, its hypotheses and the premises that it names, and not with names."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._sums: dict[Block, list[int]] = defaultdict(lambda: [0])
        self._declared = sum(
            _number((symbol.term, symbol.facts))
            for symbol in program.symbols.values()
            if symbol.facts and symbol.kind != "implicit"
        )

    def of(self, node: Node) -> str:
        named = sum(_number((self._stated(use.node), *use.values.items())) for use in named_premises(node))
        return digest((self._stated(node), named % _MODULUS, self._declared % _MODULUS)).hex()

    @cached_property
    def lines(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for node in self._program.nodes:
            with suppress(RecursionError):
                found[self.of(node)].append(node)
        return found

    @cached_property
    def _copies(self) -> dict[Node, int]:
        counts: dict[tuple[str, Term | None], Iterator[int]] = defaultdict(count)
        return {node: next(counts[line, node.network]) for line, nodes in self.lines.items() for node in nodes}

    def key(self, node: Node) -> dict[str, Any]:
        """Lines that say the same have one digest, but each has its own network, and its own lines above it."""
        extras = {"network": node.network and digest(node.network).hex(), "copy": self._copies.get(node)}
        return {"line": self.of(node), **{name: extra for name, extra in extras.items() if extra}}

    def _stated(self, node: Node) -> tuple[object, ...]:
        if node.broken:
            return ()
        said = statement_of(node), node.needs, node.stages, node.probability, *sorted(fields_of(node).items())
        return node.kind, said, bool(node.scope.lost), sum(map(self._sum, node.scope.outwards())) % _MODULUS

    def _sum(self, level: Scope) -> int:
        """Sums do not depend on the order of the hypotheses."""
        sums = self._sums[level.block]
        for node in level.block.hypotheses[len(sums) - 1 : level.hypothesis_count]:
            sums.append(sums[-1] + _number((node.formula, *sorted(fields_of(node).items()))))
        return sums[level.hypothesis_count]


def shown_above(node: Node) -> int:
    """A counterexample has to meet those lines too, so it does not outlast a change in their number."""
    return sum(level.show_count for level in node.scope.outwards())


def _filed_under(entry: dict[str, Any]) -> str:
    return f"{entry.get('line')} {entry.get('network')} {entry.get('copy')}"


def _number(part: object) -> int:
    return int.from_bytes(digest(part))


def written(evidence: Evidence, digests: Digests) -> list[list[Any]]:
    """One table for it all: the steps are the premises of a last row, and the rest is its data."""
    instances = tuple((digests.of(node_of(key)), Key(*key).part, *rest) for key, *rest in evidence.instances)  # type: ignore[misc]
    data = evidence.exposed, evidence.given, instances, evidence.rules, evidence.constants, int(evidence.refutes)
    model, its_proof = evidence.witness or (None, None)
    steps = (step or Step("none", TRUE) for step in (evidence.proof, its_proof))
    return encode(Step("evidence", TRUE, (*steps, *evidence.lemmas), data), model)


class Replay:
    """Checks a program from its certificates. An entry only says where to look: each goal comes from the claim file."""

    def __init__(self, program: Program, certificates: object) -> None:
        self._digests = Digests(program)
        self._entries: dict[str, Any] = {}
        self._shared: dict[str, Any] = {}  # versions 2 and 3 did not number the copies of a line
        self._findings: dict[Node, Findings] = {}
        self._faults: dict[Node, str] = {}
        self._problems: dict[Node, tuple[str, str, str]] = {}  # of the lines that have no formula
        match certificates:
            case {"version": 2 | 3 | 4 | 5 as version, "entries": list(entries)}:
                for entry in (entry for entry in entries if isinstance(entry, dict)):
                    self._entries.setdefault(_filed_under(entry), entry)
                    if version < 4:
                        self._shared.setdefault(_filed_under(entry), entry)
                        self._shared.setdefault(str(entry.get("line")), entry)
        self._has_rejected = False
        self._verdicts = Verdicts(program, self._propose, self._settled)
        self.pending = self._verdicts.pending

    def check(self, node: Node) -> Findings:
        self._verdicts.reach(node)
        return self._findings[node]

    def rejects_an_unchanged_line(self) -> bool:
        for node in self.pending:
            self._verdicts.reach(node)
        return self._has_rejected

    def abandon(self, node: Node, reason: str) -> Findings:
        self._verdicts.give_up(node)
        self._faults[node] = reason
        self._settled(node, Outcome())
        return self._findings[node]

    def _propose(self, node: Node) -> Evidence | None:
        try:
            line_of(node, self._verdicts.book.hypotheses)
        except (TooLarge, RecursionError) as excess:
            self._problems[node] = "too-large", f"this is too large to check: {excess}", "split it into steps"
            return None
        except (Malformed, Rejected) as fault:
            self._problems[node] = "malformed-bound", str(fault), ""
            return None
        try:
            key = self._digests.key(node)
            shared = self._shared.get(_filed_under(key | {"copy": None})) or self._shared.get(key["line"], {})
            entry = self._entries.get(_filed_under(key), shared)
            if entry.get("above", shown_above(node)) != shown_above(node):
                return None
            if "rejected" in entry:
                self._faults[node] = f"`prover check` gave it the error `{entry['rejected']!s:.40}`"
            return self._read(node, entry["evidence"]) if "evidence" in entry else None
        except (Rejected, TooLarge, RecursionError, *MALFORMED) as fault:
            self._faults[node] = f"its certificate cannot be read: {fault!s:.200}"
            return None

    def _read(self, node: Node, table: Any) -> Evidence:
        last, model = decode(table)
        exposed, given, stored, rules, constants, refutes = last.data
        proof, its_proof, *lemmas = last.premises
        instances = tuple(Instance(Key(self._find(line, node), part), *rest) for line, part, *rest in stored)
        witness = Witness(model, its_proof) if model else None
        proved = None if proof.rule == "none" else proof
        return Evidence(exposed, proved, given, instances, rules, tuple(lemmas), constants, witness, bool(refutes))

    def _find(self, line: str, user: Node) -> Node:
        """Of several lines that say the same, one that the user names, or else one that it can see."""
        named, blocks = [use.node for use in named_premises(user)], [*user.scope.block.outwards()]
        found = min(
            (node for node in self._digests.lines[line] if node is not user),
            key=lambda node: (node not in named, node.scope.block not in blocks or node.span > user.span),
        )
        if found.kind in ("show", "claim"):
            self._verdicts.reach(found)
        return found

    def _settled(self, node: Node, outcome: Outcome) -> None:
        result = outcome.result or Result(node.span, node.name, "flagged" if node.broken else "unproved", node.text)
        self._has_rejected |= outcome.fault is not None
        why = "the kernel rejects its certificate" if outcome.fault else "there is no certificate for it"
        if node.broken:
            why = node.broken.message
        problem = self._problems.get(node) or (
            ("refuted", "the kernel accepts a counterexample", "")
            if outcome.model
            else ("certificate", f"not verified: {self._faults.get(node, why)}", _ADVICE)
        )
        is_reported = node.broken and (node.broken.file, node.broken.span.line) == (node.file, node.span.line)
        errors = () if result.accepted or is_reported else (Diagnostic(node.span, *problem, read_as=node.text),)
        self._findings[node] = Findings((result,), errors)
