"""What the verdicts ask of evidence. The search's own is accepted, and each forgery of it stands beside that."""

import json
from textwrap import dedent

import pytest

from prover.check.checker import Checker
from prover.check.judging import Judge
from prover.kernel import formulas as fm
from prover.kernel.errors import Rejected, TooLarge
from prover.kernel.functions import call, variable
from prover.kernel.ledger import Instance
from prover.kernel.polys import ONE
from prover.kernel.replay import Model
from prover.kernel.rules import Step
from prover.kernel.values import as_variable
from prover.meaning import curves
from prover.meaning.classes import NetworkClass, fields_of
from prover.meaning.imports import Source
from prover.meaning.propositions import proposition
from prover.meaning.resolve import resolve
from prover.networks import laws, orders
from prover.search.core import steps
from prover.syntax.parser import parse
from prover.verdicts import certificates
from prover.verdicts.book import Book, Key, _order, _wherever, is_premise, is_worst_against_best
from prover.verdicts.certificates import Digests, Replay, digest
from prover.verdicts.checker import BY_CHANCE, NO_MODEL, Verdicts
from prover.verdicts.evidence import Evidence, Witness

CLAIM = "claim c:\n  deep upper bound 4/N\n  shallow lower bound N^(-1/2)\n"
OTHER = "show first: 1 < 2\n" + CLAIM + "show second: 2 < 3\nshow third: 3 < 4"
CORNER = "setting s:\n  target function x -> abs(x - 1/2)\n  domain [0, 1]\n  norm uniform\n  size neurons\n"
CORNER += "  activation relu\n"
STAGED = CORNER + "show fast in s: deep size upper bound 2 at error 1/4 by network abs(x - 1/2)\n"
STAGED += "composition f in s:\n  stage using fast\nshow in s: deep size upper bound 2 at error 1/4 using f"
BUDGET = "composition f:\n  stage error 1\n  stage error 1, lipschitz 2\nshow error of f <= 3"
BOUND = "assume a: deep upper bound 1/N\n"
RECURSION = "let f(0) = 1\nlet f(k + 1) = 2 f(k)\n"
searched = {}  # by text. The search is not under test, and the mutation run would repeat it for each mutant


def search(text):
    """The program, the evidence for each line, and the certificates."""
    if text not in searched:
        program = resolve(parse(dedent(text)), "a.claim", lambda _, path: Source(path, OTHER))
        checker, found, answer = Checker(program, figures=False), {}, Judge.answer

        def recording(self, node, own_steps):
            found[node] = (result := answer(self, node, own_steps)).evidence
            return result

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Judge, "answer", recording)
            for node in checker.pending:
                checker.check(node)
        searched[text] = program, found, json.dumps(checker.certificates())
    return searched[text]


def lines_of(text):
    return [node for node in search(text)[0].nodes if node.kind in ("show", "claim") and node.file == "a.claim"]


def evidence_of(text):
    return search(text)[1][lines_of(text)[-1]]


def judged(text, edits=None):
    """The last line is asked for. `edits` changes the evidence of the lines at some places."""
    (program, found, _), outcomes = search(text), {}
    edited = {lines_of(text)[place]: edit for place, edit in (edits or {}).items()}
    verdicts = Verdicts(program, lambda node: edited.get(node, lambda e: e)(found.get(node)), outcomes.__setitem__)
    verdicts.reach(verdicts.pending[-1])
    return verdicts, outcomes


def outcome(text, **changes):
    return judged(text, {-1: lambda evidence: evidence._replace(**changes)})[1][lines_of(text)[-1]]


def borrowed(source, text):
    """What a text's last line gets from the evidence for another, whose premises are on the same lines."""
    evidence, nodes = evidence_of(source), {(node.span.line, node.kind): node for node in search(text)[0].nodes}
    moved = (
        each._replace(key=Key(nodes[each.key.node.span.line, each.key.node.kind], each.key.part))
        for each in evidence.instances
    )
    return judged(text, {-1: lambda _: evidence._replace(instances=tuple(moved))})[1][lines_of(text)[-1]]


def is_refused(found, words=""):
    return not found.result and isinstance(found.fault, Rejected) and words in str(found.fault)


# Accepting


@pytest.mark.parametrize(
    ("text", "verdict", "rests_on", "trusts"),
    [
        ("let x > 1\nshow x > 0", "proved", (), ()),
        ("let x: real\nassume h: x > 1\nshow x > 0 using h", "proved", (), ()),
        (BOUND + "show deep error <= 1/5 at N = 5 using a", "conditional", ("a",), ()),
        (BUDGET, "conditional", ("f",), ()),
        (STAGED, "conditional", ("f",), ("composition of networks", "construction", "depth order")),
        ('condition c: "it holds"\nassume c\nshow c', "conditional", ("c",), ()),
        ('condition c: "it holds"\nassume given: c\nshow c', "conditional", ("given",), ()),
        ("some w\nlet D > 0\nassume h: w free of D\nshow w free of D", "conditional", ("h",), ()),
        ("let x: real\nshow x > 0", "refuted", (), ()),
        (BUDGET.replace("<= 3", "<= 2"), "refuted", (), ()),
        (CLAIM + "show deep upper bound 1/N using c", "refuted", (), ()),
        (RECURSION + "let n: integer >= 0\nshow f(n) <= 3", "refuted", (), ()),
        (BOUND + "show deep error <= 1/9 at N = 5 using a", "refuted", (), ()),
        (CORNER + "show in s: shallow size lower bound 3 at error 1/8", "refuted", (), ()),
    ],
)
def test_honest_evidence(text, verdict, rests_on, trusts):
    result = outcome(text).result
    assert (result.verdict, result.rests_on, result.trusts, result.notes) == (verdict, rests_on, trusts, ())
    assert [each.verdict for each in replayed(text)[-1].results] == [verdict]


def test_the_bounds_of_a_claim_and_of_a_lemma_are_rested_on():
    assert len(outcome(CLAIM).result.rests_on) == 2
    text = "lemma l:\n  let x > 1\n  assume deep upper bound 1/N\n  assume x > 2\n  show deep upper bound x/N"
    assert len(outcome(text).result.rests_on) == 1


def test_a_probable_premise_is_noted():
    text = "some g\ncite a: g <= 1\n  with probability at least 9/10\ncite b: g >= 0\nshow 0 <= g <= 1 using a, b"
    assert outcome(text).result.notes == (BY_CHANCE,)


def test_what_is_a_premise():
    program = search("let x: real\nassume x > 0\nassume b: deep upper bound unknown(N)\nconjecture c: x > 1\n" + BOUND)[
        0
    ]
    assert [node.name for node in program.nodes if is_premise(node)] == ["a"]


def test_a_premise_is_entered_once():
    book, (node, *_) = Book(program := search(BOUND)[0]), program.nodes
    assert book.entry(Key(node)) is book.entry(Key(node)) is not None
    with pytest.raises(Rejected, match="names no line"):
        book.entry(node)


def test_a_proof_and_its_lemmas_are_needed():
    assert is_refused(outcome(BUDGET, proof=None), "no proof")
    (lemma,) = evidence_of(BUDGET).lemmas
    for forged in (), (Step("assume", lemma.conclusion),), (Step("axiom", fm.TRUE),):
        assert is_refused(outcome(BUDGET, lemmas=forged), "is not proved")
    assert outcome(BUDGET, lemmas=(Step("assume", lemma.conclusion), lemma)).result


def test_a_stage_needs_its_construction():
    assert is_refused(judged(STAGED, {0: lambda _: None})[1][lines_of(STAGED)[-1]], "does not stand")


def test_a_line_is_modelled_only_if_all_beneath_it_are():
    text = BOUND + "assume b: shallow upper bound 1/N\nshow c: deep error <= 1/5 at N = 5 using a\n"
    text += "show deep error + shallow error <= 2/5 at N = 5 using c, b"
    assert not outcome(text).result.notes
    for place in 0, 1:
        outcomes = judged(text, {place: lambda evidence: evidence._replace(witness=None)})[1]
        assert outcomes[lines_of(text)[-1]].result.notes == (NO_MODEL,)


@pytest.mark.parametrize(
    "text",
    [
        "let x > 1\nshow x > 0",
        "show x > 0 for all x > 1",
        "some c > 1\nshow c^2 >= 0",
        "some c\ncite a: c > 1\nshow c > 0 using a",
        "some b > 1\nsome c > b\nshow c > b",
    ],
)
def test_a_model_meets_all_that_was_assumed(text):
    model, _ = evidence_of(text).witness
    assert not outcome(text).result.notes
    assert is_refused(
        outcome(text, witness=Witness(Model(dict.fromkeys(model.values, -ONE)), evidence_of("show 1 < 2").proof)),
        "not shown to meet",
    )


def test_a_theorem_that_rests_on_nothing_needs_no_model():
    text = "let x: real\nshow a: exp(x) >= 1 + x\nshow exp(x) + 1 >= 2 + x using a"
    verdicts, _ = judged(text)
    evidence = evidence_of(text)
    assert evidence.instances and not verdicts.book.assumed(verdicts.book.sequent(lines_of(text)[-1], ()), evidence)


def assumed_by(text):
    book, evidence = judged(text)[0].book, evidence_of(text)
    return book.assumed(book.sequent(lines_of(text)[-1], evidence.exposed), evidence)


def test_a_model_meets_what_is_declared_of_each_symbol_that_a_proof_recalls():
    text = "some w > 5\nshow 1 < 2"
    book, (node,) = Book(search(text)[0]), lines_of(text)
    for request, count in (("declared", "w", 0), 1), (("every", (), ("declared", "w", 0)), 1), (("other", "w"), 0):
        assert len(book.assumed(book.sequent(node, ()), Evidence(rules=(request,)))) == count


def test_an_order_takes_each_inclusion_to_hold_and_keeps_its_other_conditions():
    text = "let k: integer >= 1\nsetting s:\n  target class F\n  deep depth k\n"
    text += "setting t:\n  target class G\n  deep depth 3\n"
    program = search(text + "show in s: deep upper bound 1/N\nshow in t: deep upper bound 1/N")[0]
    hard, easy = (NetworkClass(fields_of(node), "deep").curve(True) for node in program.nodes if node.kind == "show")
    order = orders.order(hard, easy)
    (on_depth,) = (f for f in order.conditions if not proposition(f))
    assert order.formula is not _order(hard, easy) is order._replace(conditions={on_depth: ""}).formula


def test_an_order_holds_for_all_values_of_what_is_free_nowhere_else():
    text = "let a, b, c, d > 0\nshow a/d -> 0 as d -> oo"
    book, (node,) = Book(search(text)[0]), lines_of(text)
    a, b, c, d = (as_variable(node.scope.block.meaning(name).term) for name in "abcd")
    sequent, law = book.sequent(node, (d,)), fm.positive(a.poly + b.poly + c.poly + d.poly)
    assert _wherever(sequent, law, [fm.positive(b.poly)]) is sequent.eventually(fm.forall(c, law))


def test_a_model_meets_the_laws_and_orders_of_its_curves():
    text = (
        "setting s:\n  activation relu\nassume a in s: deep upper bound 1/N\nassume b in s: shallow upper bound 2/N\n"
    )
    found = assumed_by(text + "show in s: deep error + shallow error <= 3 at N = 1 using a, b")
    assert all(law in found for curve in curves.curves_in(*found) for law in laws.laws_of(curve))
    (order,) = (f for f in found if len({curve.name for curve in curves.curves_in(f)}) == 2)
    assert not order.free


# Refuting


@pytest.mark.parametrize(
    ("text", "false", "true"),
    [
        ("let x > {}\nshow x > 1", "0", "1"),
        ("let x: real\nlet y > {}\nlet x > y\nshow x > 1", "0", "1"),
        ("show x > 1 for all x > {}", "0", "1"),
        ("let x > 0\nshow x > {}", "1", "0"),
        ("some c > {}\nshow c > 1", "0", "1"),
        ("some c > {}\nlet x > c\nshow x > 1", "0", "1"),
        (CORNER + "let 0 < y <= {}\nshow in s: shallow size lower bound y at error 1/8", "9", "1"),
        ("some c\ncite a: c > {}\nshow c > 1 using a", "0", "1"),
        ("some c\ncite a: c > 0\ncite b: c > 1\nshow c > 1 using a{}", "", ", b"),
        ("some c\ncite a: c > 0\ncite b: c > 1\nlemma l:\n  show c > 1 using b\nshow c > 1 using a{}", "", ", l"),
        ("let x > 0\n{}\nshow x > 1", "", "let x >> 1 1"),
        ("assume a: deep upper bound {}/N\nshow deep error <= 1/9 at N = 5 using a", "1", "(1/2)"),
        (CORNER + "show in s: shallow size lower bound {} at error 1/8", "3", "1"),
    ],
)
def test_a_counterexample_does_not_refute_a_line_that_follows(text, false, true):
    assert borrowed(text.format(false), text.format(false)).result.verdict == "refuted"
    assert is_refused(borrowed(text.format(false), text.format(true)))


def test_a_counterexample_needs_no_premise_that_adds_nothing():
    for text in (
        "let x > 0\nshow l: x^2 > 0\nshow x > 1 using l",
        "let x: real\nassume h: x > 0\nshow x > 1 using h",
        "some c > 0\nconjecture h: c > 1\nshow c > 1",
    ):
        assert outcome(text, instances=()).result.verdict == "refuted"
    assert is_refused(outcome(text, witness=None), "must meet")
    assert borrowed(text, text + " using h").result.verdict == "refuted"


def with_functions(text, **functions):
    model, proof = evidence_of(text).witness
    return outcome(text, witness=Witness(Model(model.values, {**model.functions, **functions}), proof))


def test_a_model_defines_its_curves_outright_and_no_recursion():
    text, t, u = BOUND + "show deep error <= 1/9 at N = 5 using a", variable("t"), variable("u")
    (name,) = evidence_of(text).witness.model.functions
    assert is_refused(with_functions(text, **{name: ((t, t), t.poly)}), "outright")
    assert is_refused(with_functions(text, **{name: ((t,), call(name, t.poly) + 1)}), "outright")
    assert is_refused(with_functions(text, **{name: ((t,), u.poly)}), "parameters alone")
    assert is_refused(with_functions(text, **{name: ((t,), t.poly)}), "assumes something")
    text = RECURSION + "let n: integer >= 0\nshow f(n) <= 3"
    assert is_refused(with_functions(text, f=((t,), ONE * 4)), "has a definition")


def test_a_model_is_proved_from_nothing():
    text = "let x > 0\nshow x > 1"
    model, proof = evidence_of(text).witness
    assert is_refused(outcome(text, witness=Witness(model, Step("assume", proof.conclusion))), "assumes something")


def test_a_model_does_not_assume_what_is_declared():
    text = "some c > 0\nshow c > 1"
    model, proof = evidence_of(text).witness
    forged = steps.conjoin(proof, steps.assume(fm.positive(variable("c").poly)))
    assert is_refused(outcome(text, witness=Witness(model, forged)), "assumes something")


def test_the_curves_of_a_definite_target_are_not_chosen():
    text = CORNER + "show in s: shallow size lower bound 3 at error 1/8"
    evidence, t = evidence_of(text), variable("t")
    (curve, *_) = curves.curves_in(evidence.proof.conclusion)
    assert is_refused(outcome(text, proof=None), "cannot be chosen")
    assert is_refused(with_functions(text, **{curve.name: ((t,), ONE)}), "cannot be chosen")
    assert is_refused(outcome(text, rules=()))


@pytest.mark.parametrize(
    ("text", "known"),
    [
        (CORNER + "show in s: shallow size lower bound 3 at error 1/8", True),
        (CORNER + "show in s: 1 > 2", False),
        ("show deep upper bound 1/N", False),
        (CORNER + "cite a in s: deep upper bound 1/N\nshow in s: deep upper bound 2/N using a", False),
        (CORNER + "some c\ncite a: c > 1\nshow in s: deep size upper bound 2 c at error 0 using a", True),
        (STAGED, False),
        (CORNER + "lemma l:\n  assume deep upper bound 1/N\n  show in s: deep size upper bound 2 at error 0", False),
    ],
)
def test_a_target_has_known_curves_until_a_bound_is_assumed(text, known):
    assert judged(text)[0].book.has_known_curves(lines_of(text)[-1], evidence_of(text).instances) == known


def test_the_worst_against_the_best_is_not_refuted():
    text = "setting s:\n  activation relu or tanh\nclaim c in s:\n  show {} at N = 1"
    for statement, is_mixed in (
        ("deep error <= shallow error", True),
        ("deep error <= 1", False),
        ("deep error >= 1", False),
    ):
        node = lines_of(text.format(statement))[-1]
        book = Book(search(text.format(statement))[0])
        assert is_worst_against_best(book.sequent(node, ()).opened()[1]) == is_mixed
    mixed = text.format("deep error <= shallow error")
    assert is_refused(borrowed("show 1 > 2", mixed), "worst against the best")


# The order of lines


def test_the_premises_of_a_line_are_judged_first_and_once():
    text = "show a: 1 < 2\nshow b: 2 < 3\nshow 1 < 3 using a"
    verdicts, outcomes = judged(text)
    assert [node.span.line for node in outcomes] == [1, 3]
    outcomes.clear()
    verdicts.give_up(lines_of(text)[1])
    for node in verdicts.pending:
        verdicts.reach(node)
    assert not outcomes


def test_the_earlier_lines_of_an_import_come_first():
    text = 'import "other.claim"\nshow 0 < 1\nshow 1 < 3 using other.second'
    verdicts, outcomes = judged(text)
    assert verdicts.pending == lines_of(text)
    assert [node.span.line for node in outcomes if node.file != "a.claim"] == [1, 5]
    outcomes = judged('import "other.claim"\nshow deep upper bound 5/N using other.c')[1]
    assert [node.span.line for node in outcomes if node.file != "a.claim"] == [1, 2]


def test_the_own_steps_of_a_claim_are_the_bounds_that_it_shows():
    text = CORNER + BOUND + "claim c in s:\n  show deep size upper bound 2 at error 0\n  shallow lower bound 1/N\n"
    text += "  show 1 < 2 using a\nclaim d:\n  show deep upper bound 2/N using a\n  show deep upper bound 3/N\n"
    text += "  show deep upper bound 4/N by product tree\n"
    verdicts = Verdicts(search(text)[0], lambda _: None, lambda node, _: order.append(node.span.line))
    order = []
    assert {claim.name: [n.span.line for n in own] for claim, own in verdicts.own_steps.items()} == {
        "c": [9],
        "d": [13, 15],
    }
    verdicts.reach(next(node for node in verdicts.pending if node.name == "c"))
    assert order == [9, 8]


def test_a_broken_line_is_offered_no_evidence():
    text = "show a: 1 < 2\nshow unknown(1) < 2 using a"
    assert judged(text, {-1: lambda _: evidence_of("show 1 < 2")})[1] == {lines_of(text)[-1]: (None,) * 4}


@pytest.mark.parametrize("forged", [{"instances": (Instance(5),)}, {"rules": (("no such rule",),)}, {"given": 5}])
def test_malformed_evidence_is_a_fault(forged):
    assert outcome("show 1 < 2", **forged).fault


@pytest.mark.parametrize("fault", [TooLarge, RecursionError, Rejected, ValueError])
def test_a_fault_in_one_line_is_its_own(fault, monkeypatch):
    def failing(*_):
        raise fault("why")

    search(text := "show 1 < 2")
    for owner, name, rule in (Book, "accept", "certificate"), (certificates, "decode", "certificate"):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, failing)
            assert [(each.rule, bool(each.help)) for each in replayed(text)[0].diagnostics] == [(rule, True)]
    monkeypatch.setattr(certificates, "line_of", failing)
    if fault is not ValueError:
        (found,) = replayed(text)[0].diagnostics
        assert (found.rule, bool(found.help)) == (
            ("malformed-bound", False) if fault is Rejected else ("too-large", True)
        )
        assert found.message.endswith("why")


# Certificates


@pytest.mark.parametrize(
    ("text", "changes", "verdict"),
    [
        (
            "lemma l:\n  let x > 0\n  show x^3 > 0\nlet y > 1\nshow y^3 + 1 > 1 using l with x = y",
            {"witness": None},
            "proved",
        ),
        ("let x > 0\nshow x > 1", {}, "refuted"),
    ],
)
def test_evidence_is_read_as_it_was_written(text, changes, verdict):
    program, node, evidence = search(text)[0], lines_of(text)[-1], evidence_of(text)._replace(**changes)
    table = json.loads(json.dumps(certificates.written(evidence, Digests(program))))
    found = Replay(program, json.loads(search(text)[2]))._read(node, table)
    assert (found.instances, found.refutes) == (evidence.instances, verdict == "refuted")
    assert (found.proof is None, found.witness is None) == (evidence.proof is None, evidence.witness is None)


def replayed(text, source=None, edit=lambda stored: stored):
    replay = Replay(search(text)[0], edit(json.loads(search(source or text)[2])))
    return [replay.check(node) for node in replay.pending]


def complaint(findings):
    return [(findings.results[0].verdict, each.rule, each.message) for each in findings.diagnostics]


def test_what_a_replay_says_of_a_line_that_it_does_not_accept():
    def says(text, **how):
        return complaint(replayed(text, **how)[-1])

    def entry(**fields):
        return lambda stored: {**stored, "entries": [{"line": stored["entries"][-1]["line"], **fields}]}

    def unverified(why):
        return [("unproved", "certificate", f"not verified: {why}")]

    assert says("show 1 < 2") == [] and not replayed("show 1 > 2")[0].diagnostics[0].help
    assert says("show 1 > 2") == [("refuted", "refuted", "the kernel accepts a counterexample")]
    assert says("show 1 < 2", edit=entry()) == unverified("there is no certificate for it")
    assert says("show 1 < 2", edit=entry(rejected="tied")) == unverified("`prover check` gave it the error `tied`")
    assert "cannot be read" in says("show 1 < 2", edit=entry(evidence=[[]]))[0][2]
    other = json.loads(search("show 1 < 3")[2])["entries"][0]["evidence"]
    assert says("show 2 < 3", edit=entry(evidence=other)) == unverified("the kernel rejects its certificate")
    assert says("show 1 < 2", edit=lambda stored: {**stored, "version": 1}) == unverified(
        "there is no certificate for it"
    )
    assert says("show sum(sum(sum(i j k for k = 1..99) for j = 1..99) for i = 1..99) > 0")[0][:2] == (
        "unproved",
        "too-large",
    )
    assert (
        says("setting s:\n  activation relu or tanh\nclaim c in s:\n  show deep error = 1 at N = 1")[0][1]
        == "malformed-bound"
    )
    assert says("show unknown(1) < 2") == []  # the reader has reported it
    ((verdict, _, message),) = says("let y = unknown(1)\nshow y < 2")
    assert verdict == "flagged" and "unknown" in message


def test_an_abandoned_replay_supports_nothing():
    text = "some c\ncite a: c > 1\nshow b: c > 0 using a\nshow c > -1 using b"
    replay = Replay(search(text)[0], json.loads(search(text)[2]))
    first, second = replay.pending
    assert complaint(replay.abandon(first, "late")) == [("unproved", "certificate", "not verified: late")]
    assert not replay.check(second).results[0].accepted


def test_of_lines_that_say_the_same_a_certificate_takes_the_one_that_is_named():
    text = "some c\ncite a: c > 1\ncite b: c > 1\nshow c > 0 using b"
    assert replayed(text)[-1].results[0].rests_on == ("b",)


def test_an_earlier_line_is_replayed_when_a_certificate_needs_it():
    text = "some c\ncite a: c > 1\nshow c > 0 using a\nshow c > -1"
    replay = Replay(search(text)[0], json.loads(search(text)[2]))
    assert replay.check(replay.pending[-1]).results[0].rests_on == ("a",)


def test_each_network_has_its_own_certificate():
    line = "show in s: deep size upper bound 5 at error 2 by network relu(x - {})\n"
    text = CORNER + line.format("1/3") + line.format("1/4 + relu(x - 1/2)")
    assert all(found.results[0].accepted for found in replayed(text))
    keys = [list(certificates.Digests(search(each)[0]).key(lines_of(each)[0])) for each in (text, CLAIM)]
    assert keys == [["line", "network"], ["line"]]

    def from_before(stored):
        return {
            "version": 3,
            "entries": [1, *({"line": e["line"], "evidence": e["evidence"]} for e in stored["entries"])],
        }

    assert replayed(text, edit=from_before)[0].results[0].accepted


def test_the_letters_of_another_claim_change_no_digest():
    assert replayed(CLAIM + "claim d:\n  deep upper bound K/N", CLAIM)[0].results[0].accepted


DIGESTED = """
some c > 0
let n: integer >= 1
let x > 0
setting s:
  norm uniform
cite a: c <= x + n
  needs x > 2
  with probability at least 9/10
composition f:
  stage error 1
lemma k:
  let t > 5
  show t > 0
lemma l:
  let y > 0
  assume h in s: deep upper bound 7/N
  let z > 7
  show in s: deep upper bound 8 y/N using f, h, a, k with t = 6
"""


@pytest.mark.parametrize(
    "edit",
    [
        *(("c > 0", "c > 1"), ("n: integer", "n: real"), ("x > 0", "x > 1"), ("y > 0", "y > 1"), ("x > 2", "x > 5/2")),
        *(("9/10", "8/10"), ("error 1", "error 2"), ("uniform", "L2"), ("7/N", "6/N"), ("h in s", "h")),
        *(
            ("8 y", "9 y"),
            ("t = 6", "t = 7"),
            ("x + n", "x n"),
            ("cite a", "conjecture a"),
            ("let x > 0", "let x >> 0 0"),
        ),
    ],
)
def test_a_digest_changes_with_all_that_a_line_says(edit):
    programs = (resolve(parse(text)) for text in (DIGESTED, DIGESTED.replace(*edit)))
    before, after = (Digests(p).of(p.nodes[-1]) for p in programs)
    assert before != after


def test_digests_are_kept():
    """Stored certificates are filed under them."""
    program, x = resolve(parse(DIGESTED)), variable("x", integer=True)
    assert not program.diagnostics
    assert Digests(program).of(program.nodes[-1])[:12] == "f6a14a4f8f38"
    assert digest(fm.forall(x, fm.positive(call("f", x.poly) ** 2 / 3))).hex()[:12] == "06fc7e3c45f4"
