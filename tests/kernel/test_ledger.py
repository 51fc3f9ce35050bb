"""What the ledger lets a proof assume. Each forged instance, premise or moved variable stands beside the honest one."""

from dataclasses import dataclass
from functools import partial

import pytest

from prover.kernel import formulas as fm
from prover.kernel.errors import Rejected
from prover.kernel.formulas import at_infinity, both, compare, exists, forall, implies, integer, positive, small
from prover.kernel.functions import call, variable
from prover.kernel.ledger import (
    IMPLICIT,
    Grounds,
    Instance,
    Ledger,
    Limit,
    Line,
    Premise,
    Rule,
    TwoProblems,
    calls_in,
    conjuncts,
    opened,
)
from prover.kernel.polys import ONE, lift
from prover.search.core import steps

x, y, d, n = variable("x"), variable("y"), variable("d"), variable("n", integer=True)
PROVIDED, RANGED, HIDDEN = variable("C"), variable("t#all"), variable("K")
X, Y, D, C, T, K = (each.poly for each in (x, y, d, PROVIDED, RANGED, HIDDEN))
TWO = lift(2)
ANYWHERE = Premise()
ONE_PROBLEM = Premise(single={d: "d"}, renamed_only=frozenset({d}))


def at_most(low, high):
    return compare(low, "<=", high)


def gap(*arguments):
    return call("gap", *arguments)


def error(*exposed):
    return call("error" + IMPLICIT, *exposed)


def growing(moving):
    return Limit(moving, partial(at_infinity, moving))


@dataclass(frozen=True)
class InForce:
    """Those on `error` are the lasting ones. `own` are the variables that a premise cannot take for others."""

    formulas: tuple = ()
    own: tuple = ()

    def __contains__(self, hypothesis):
        return hypothesis in self.formulas

    def mentioning(self, variable):
        return [h for h in self.formulas if variable in h.free]

    def on_curves(self):
        return list(filter(self.is_lasting, self.formulas))

    def beyond(self, other):
        return [h for h in self.formulas if h not in other]

    def is_variable(self, variable):
        return variable in (x, y, d, n)

    def is_ranged(self, variable):
        return variable is RANGED

    def own_value(self, variable):
        return variable if variable in self.own else None

    def is_lasting(self, hypothesis):
        return any(a.name.endswith(IMPLICIT) for a in calls_in(hypothesis))

    is_assumption = is_lasting


def line(statement=fm.TRUE, *hypotheses, own=(), **more):
    return Line(InForce(hypotheses, own), statement, **more)


def use(key="premise", *general, **values):
    named = {each.name: each for each in (x, y, d, n, PROVIDED, RANGED)}
    return Instance(key, tuple((named[name], value) for name, value in values.items()), tuple((g,) for g in general))


def ledger_with(stated, premise=ANYWHERE, trusts=()):
    ledger = Ledger()
    ledger.assume("premise", stated, premise, trusts)
    return ledger


def said(ledger, instance, user=None, exposed=()):
    return ledger.sequent(user or line(), exposed).instance(instance)[0]


def prove(ledger, goal, proof, key="theorem", exposed=(), constants=(), **grounds):
    return ledger.prove(key, ledger.sequent(goal, exposed), proof, Grounds(**grounds), constants)


def restate(ledger, *instances, key="theorem", own=()):
    """Enter the conjunction of some instances as a theorem."""
    proof = steps.conjoin(*(steps.assume(said(ledger, each)) for each in instances))
    return prove(ledger, line(proof.conclusion, own=own), proof, key, instances=instances)


def beneath(entry):
    return [(each.key, *(value for _, value in each.values)) for each in entry.rests_on]


# What a proof assumes


def test_a_proof_may_assume_a_hypothesis_in_force():
    ledger, fact = Ledger(), positive(X)
    entry = prove(ledger, line(fact, fact), steps.assume(fact), given=(fact,))
    assert ledger.get("theorem") is entry
    assert entry.is_theorem and not entry.rests_on


@pytest.mark.parametrize(
    ("goal", "given", "complaint"),
    [
        (line(positive(X)), (positive(X),), "not in force"),
        (line(positive(X), positive(X)), (), "the proof assumes"),
        (line(positive(Y), positive(X)), (positive(X),), "the proof ends in"),
    ],
)
def test_a_rejected_proof_leaves_no_entry(goal, given, complaint):
    ledger = Ledger()
    with pytest.raises(Rejected, match=complaint):
        prove(ledger, goal, steps.assume(positive(X)), given=given)
    assert ledger.get("theorem") is None


def test_a_line_cannot_be_its_own_premise():
    with pytest.raises(KeyError):
        prove(Ledger(), line(positive(X)), steps.assume(positive(X)), instances=(use("theorem"),))


def test_an_instance_is_assumed_only_at_its_own_values():
    ledger, proof = ledger_with(line(positive(gap(X)))), steps.assume(positive(gap(TWO)))
    with pytest.raises(Rejected, match="the proof assumes"):
        prove(ledger, line(proof.conclusion), proof, instances=(use(x=ONE),))
    assert beneath(prove(ledger, line(proof.conclusion), proof, instances=(use(x=TWO),))) == [("premise",)]


def test_a_result_rests_on_what_its_proof_used_and_no_more():
    ledger = ledger_with(line(positive(X)), trusts=("a convention",))
    ledger.assume("idle", line(positive(Y)), ANYWHERE, ("an idle convention",))
    rules = Rule(positive(C), ("a rule",)), Rule(positive(D), ("an idle rule",))
    proof = steps.conjoin(steps.assume(positive(X)), steps.assume(positive(C)))
    entry = prove(ledger, line(proof.conclusion), proof, instances=(use(), use("idle")), rules=rules)
    for result in (entry, restate(ledger, use("theorem"), key="corollary")):
        assert (beneath(result), result.trusts) == ([("premise",)], ("a convention", "a rule"))


def test_the_range_of_a_line_is_assumed_in_its_proof():
    stated = forall(RANGED, implies(positive(T), positive(T)))
    assert prove(Ledger(), line(stated), steps.assume(positive(T))).line.statement is stated


def test_a_bound_variable_is_not_opened_into_a_free_one():
    over_a_let_variable = forall(x, positive(X))
    with pytest.raises(Rejected, match="the proof ends in"):
        prove(Ledger(), line(over_a_let_variable, positive(X)), steps.assume(positive(X)), given=(positive(X),))
    inner = forall(RANGED, positive(T))
    assert opened(forall(RANGED, implies(positive(T), inner)), InForce().is_ranged) == ((positive(T),), inner)


def test_a_hidden_constant_has_to_be_named_and_admitted():
    goal = line(exists(HIDDEN, positive(K)), positive(D), constant=HIDDEN, admits=lambda value: d not in value.free)
    for constants in ((), (D,)):
        with pytest.raises(Rejected, match="hidden constant"):
            prove(Ledger(), goal, steps.assume(positive(D)), constants=constants, given=(positive(D),))
    entry = prove(Ledger(), goal, steps.evident(positive(TWO)), constants=(TWO,))
    assert entry.line.statement is goal.statement


def test_only_the_hidden_constants_of_a_line_are_named():
    hidden, others = exists(HIDDEN, positive(K)), both(exists(x, positive(X)), forall(HIDDEN, positive(K)))
    either = fm.either(hidden, positive(Y))
    sequent = Ledger().sequent(line(implies(positive(D), both(hidden, others, either)), constant=HIDDEN), ())
    assert sequent.opened([C]) == ((positive(D),), both(positive(C), others, either))
    assert sequent.opened() == ((positive(D),), both(hidden, others, either))


def test_a_plain_hypothesis_is_no_assumption():
    fact = positive(X)
    assert not prove(Ledger(), line(fact, fact), steps.assume(fact), given=(fact,)).assumptions


def test_the_parts_of_a_formula():
    a, b, c = map(positive, (X, Y, D))
    assert conjuncts(both(a, both(b, c)), a) == (a, b, c)
    assert calls_in(positive(gap(X) + Y)) == (gap(X).atom,)


# Instances, and the hypotheses that they carry


@pytest.mark.parametrize("instance", [use(C=ONE), use("premise", PROVIDED), use("premise", RANGED)])
def test_only_a_let_variable_takes_a_value(instance):
    with pytest.raises(Rejected, match="only a `let` variable"):
        said(ledger_with(line(at_most(gap(X), C))), instance)


def test_a_value_may_not_be_captured():
    ledger = ledger_with(line(at_infinity(x, at_most(Y, X))))
    with pytest.raises(Rejected, match="capture"):
        said(ledger, use(y=X * 2))
    assert said(ledger, use(y=D)) is at_infinity(x, at_most(D, X))


def test_an_integer_stays_one():
    ledger = ledger_with(line(positive(gap(n.poly))))
    assert said(ledger, use(n=X)) is implies(integer(X), positive(gap(X)))
    assert said(ledger, use(n=n.poly * 2)) is positive(gap(n.poly * 2))


def test_an_integer_stays_one_where_only_a_hypothesis_has_it():
    ledger = ledger_with(line(positive(C), positive(n.poly)))
    assert said(ledger, use(n=X)) is implies(both(integer(X), positive(X)), positive(C))


def test_an_integer_stays_one_where_it_is_needed_and_nowhere_else():
    assert said(ledger_with(line(positive(C))), use(n=X)) is positive(C)
    needing = ledger_with(line(positive(C), needs=(positive(n.poly),)))
    assert said(needing, use(n=X)) is implies(both(integer(X), positive(X)), positive(C))


def test_a_theorem_carries_the_hypotheses_on_its_variables():
    ledger, fact = Ledger(), positive(X)
    prove(ledger, line(fact, fact), steps.assume(fact), given=(fact,))
    assert said(ledger, use("theorem", x=Y)) is implies(positive(Y), positive(Y))


def test_an_assumption_that_a_use_has_to_meet_is_not_passed_on():
    ledger, bound = Ledger(), at_most(error(), X)
    prove(ledger, line(bound, bound), steps.assume(bound), given=(bound,))
    sharing = ledger.sequent(line(fm.TRUE, bound), ())
    assert sharing.instance(use("theorem"))[1].assumptions == (bound,)
    assert not sharing.instance(use("theorem", x=Y))[1].assumptions


def test_a_hypothesis_is_carried_unless_it_is_shared_and_left_alone():
    ledger, sharing = ledger_with(line(positive(gap(X)), positive(X))), line(fm.TRUE, positive(X))
    assert said(ledger, use(), sharing) is positive(gap(X))
    assert said(ledger, use()) is implies(positive(X), positive(gap(X)))
    assert said(ledger, use(x=Y), sharing) is implies(positive(Y), positive(gap(Y)))
    assert said(ledger, use("premise", x), sharing) is forall(x, implies(positive(X), positive(gap(X))))


def test_a_hypothesis_that_shares_no_symbol_with_the_statement_is_carried():
    ledger = ledger_with(line(positive(C), positive(Y)))
    assert said(ledger, use(y=-ONE)) is implies(positive(-ONE), positive(C))


def test_what_a_premise_needs_is_carried_even_if_it_is_in_force():
    ledger = ledger_with(line(positive(gap(X)), needs=(positive(X),)))
    assert said(ledger, use(x=Y), line(fm.TRUE, positive(X))) is implies(positive(Y), positive(gap(Y)))


def test_each_hypothesis_goes_under_the_innermost_of_its_variables():
    ledger = ledger_with(line(positive(gap(X, Y)), positive(C), positive(X), at_most(X, Y)))
    inner = forall(y, implies(at_most(X, Y), positive(gap(X, Y))))
    assert said(ledger, use("premise", x, y)) is implies(positive(C), forall(x, implies(positive(X), inner)))


def test_a_local_rule_has_to_hold_again_at_each_use():
    ledger, fact = Ledger(), positive(gap(X))
    prove(ledger, line(fact), steps.assume(fact), rules=(Rule(fact, local=True),))
    assert said(ledger, use("theorem", x=Y)) is implies(positive(gap(Y)), positive(gap(Y)))


def test_a_theorem_is_free_of_an_assumption_that_it_did_not_use():
    ledger, bound, fact = Ledger(), at_most(error(), C), positive(TWO)
    assert not prove(ledger, line(fact, bound), steps.evident(fact), given=(bound,)).assumptions
    assert said(ledger, use("theorem")) is fact


def test_an_assumption_that_was_used_follows_the_theorem_and_its_corollaries():
    ledger, bound = Ledger(), at_most(error(), C)
    theorem = prove(ledger, line(bound, bound), steps.assume(bound), given=(bound,))
    corollary = prove(ledger, line(bound, bound), steps.assume(bound), "corollary", instances=(use("theorem"),))
    assert theorem.assumptions == corollary.assumptions == (bound,)
    assert said(ledger, use("theorem")) is said(ledger, use("corollary")) is implies(bound, bound)


def test_a_theorem_keeps_an_assumption_that_its_premise_was_made_under():
    bound, fact = at_most(error(), C), positive(gap(ONE))
    ledger = ledger_with(line(fact, bound))
    prove(ledger, line(fact, bound), steps.assume(fact), instances=(use(),))
    assert said(ledger, use("theorem")) is implies(bound, fact)


# Premises that hold of one value


def test_a_pointwise_premise_is_taken_at_named_values_and_never_for_all():
    ledger = ledger_with(line(at_most(X, C)), Premise(pointwise=frozenset({x})))
    assert beneath(restate(ledger, use(x=ONE), use(x=Y))) == [("premise", ONE), ("premise", Y)]
    for instance in (use("premise", x), use("premise", y, x=Y + 1), use("theorem", y)):
        with pytest.raises(Rejected, match="and not of all"):
            said(ledger, instance, line(limit=growing(x)), exposed=(x, y))


@pytest.mark.parametrize("premise", [Premise(pointwise=frozenset({x})), Premise(chance=ONE / 2, event=frozenset({x}))])
def test_the_own_variable_of_a_for_all_is_no_named_value(premise):
    ledger = ledger_with(line(positive(gap(X))), premise)
    restate(ledger, use(x=Y))
    for instance in (use(x=T), use("theorem", y=T + 1)):
        with pytest.raises(Rejected, match="and not of all"):
            said(ledger, instance)
    assert said(ledger_with(line(positive(gap(X)))), use(x=T)) is positive(gap(T))


def test_a_probable_premise_is_counted_once_for_each_event():
    ledger = ledger_with(line(positive(gap(X))), Premise(chance=ONE / 2, event=frozenset({x})))
    restate(ledger, use(x=ONE), use(x=Y))
    entry = restate(ledger, use("theorem", y=TWO), use(x=ONE), key="corollary")
    assert beneath(entry) == [("premise", ONE), ("premise", TWO)]


def test_an_event_varies_only_with_the_limit_of_the_line():
    ledger = ledger_with(line(positive(gap(X))), Premise(chance=ONE / 2, event=frozenset({x})))
    for user, exposed in ((line(), ()), (line(), (x,)), (line(limit=growing(y)), (x, y))):
        with pytest.raises(Rejected, match="and not of all"):
            said(ledger, use("premise", x), user, exposed)
    assert said(ledger, use("premise", x), line(limit=growing(x)), (x,)) is forall(x, positive(gap(X)))


def test_the_premises_of_a_proof_are_about_one_problem():
    ledger = ledger_with(line(at_most(error(), D)), ONE_PROBLEM)
    ledger.assume("lower", line(at_most(X, error())), Premise(single={x: "d"}))
    assert beneath(restate(ledger, use(d=Y), use("lower", x=Y))) == [("premise", Y), ("lower", Y)]
    for instances in (
        (use(d=Y), use(d=X)),
        (use(d=Y), use("lower", x=Y * 2)),
        (use("theorem", y=X), use("lower", x=Y)),
    ):
        with pytest.raises(TwoProblems):
            restate(ledger, *instances, key="forged")


@pytest.mark.parametrize("value", [ONE, Y * 2, C, T])
def test_the_variable_of_a_problem_can_only_be_renamed(value):
    ledger = ledger_with(line(at_most(error(), D)), ONE_PROBLEM)
    restate(ledger, use(d=Y))
    for instance in (use(d=value), use("theorem", y=value)):
        with pytest.raises(TwoProblems):
            restate(ledger, instance, key="forged")


def test_a_variable_of_the_line_stands_for_itself():
    ledger = ledger_with(line(at_most(error(), D)), ONE_PROBLEM)
    with pytest.raises(TwoProblems):
        restate(ledger, use(d=Y), own=(d,))
    assert beneath(restate(ledger, use(), own=(d,))) == [("premise", D)]


def test_a_premise_on_a_variable_of_the_line_fixes_it_for_the_others():
    ledger = ledger_with(line(at_most(error(), D)), ONE_PROBLEM)
    ledger.assume("lower", line(at_most(X, error())), Premise(single={x: "d"}))
    with pytest.raises(TwoProblems):
        restate(ledger, use("lower", x=Y), use(), own=(d,))


def test_a_variable_of_the_setting_may_take_any_one_value():
    ledger = ledger_with(line(at_most(error(), D)), Premise(single={d: "d"}))
    assert beneath(restate(ledger, use(d=TWO))) == [("premise", TWO)]


def test_a_family_is_used_at_two_values():
    ledger = ledger_with(line(at_most(error(), D)), Premise(family={d: "d"}))
    assert beneath(restate(ledger, use(d=ONE), use(d=TWO))) == [("premise", ONE), ("premise", TWO)]


@pytest.mark.parametrize("member", [use(d=ONE), use("premise", d)])
def test_a_family_is_free_until_another_premise_makes_its_index_the_problem(member):
    ledger = ledger_with(line(at_most(error(), D)), Premise(family={d: "d"}))
    ledger.assume("lower", line(at_most(D, error())), ONE_PROBLEM)
    restate(ledger, member)
    for instance in (member, use("theorem")):
        with pytest.raises(TwoProblems):
            restate(ledger, instance, use("lower"), key="forged")
    assert beneath(restate(ledger, use(), use("lower"))) == [("premise", D), ("lower", D)]


def test_a_family_is_not_free_in_a_variable_that_its_curve_varies_with():
    ledger = ledger_with(line(at_most(error(), D)), Premise(family={d: "d"}))

    def enter(value):
        goal, proof = line(at_most(error(), value), own=(d,)), steps.assume(at_most(error(D), value))
        return prove(ledger, goal, proof, exposed=(d,), instances=(use(d=value),))

    with pytest.raises(TwoProblems):
        enter(ONE)
    assert beneath(enter(D)) == [("premise", D)]


# Moved variables


@pytest.mark.parametrize(("user", "exposed"), [(line(limit=growing(d)), (x,)), (line(), (PROVIDED,))])
def test_the_moving_variable_is_exposed_and_no_constant_is(user, exposed):
    with pytest.raises(Rejected, match="must be exposed"):
        Ledger().sequent(user, exposed)


def test_a_bound_holds_for_all_values_only_of_the_variable_of_a_limit():
    ledger = ledger_with(line(at_most(error(), D)), ONE_PROBLEM)
    for exposed in ((), (d,)):
        with pytest.raises(Rejected, match="and not of all"):
            said(ledger, use("premise", d), exposed=exposed)
    assert said(ledger, use("premise", d), line(limit=growing(d)), (d,)) is forall(d, at_most(error(D), D))


def test_what_moved_a_premise_along_a_limit_serves_only_that_limit():
    ledger, claim = ledger_with(line(at_most(C, D)), ONE_PROBLEM), forall(d, at_most(C, D))
    prove(ledger, line(claim, limit=growing(d)), steps.assume(claim), exposed=(d,), instances=(use("premise", d),))
    assert said(ledger, use("theorem"), line(limit=growing(d)), (d,)) is claim
    for user, exposed in ((line(), (d,)), (line(limit=growing(x)), (x, d))):
        with pytest.raises(Rejected, match="all along a limit"):
            said(ledger, use("theorem"), user, exposed)


def test_a_limit_moves_its_curves():
    ledger = ledger_with(line(at_infinity(d, small(error())), limit=growing(d)))
    assert said(ledger, use(), exposed=(d,)) is at_infinity(d, small(error(D)))
    assert said(ledger, use(d=Y), exposed=(x, y)) is at_infinity(d, small(error(X, D)))


@pytest.mark.parametrize(
    ("instance", "exposed"), [(use(), ()), (use(), (y,)), (use(d=Y * 2), (y,)), (use(d=Y), (d, y))]
)
def test_a_limit_of_curves_is_only_renamed_to_an_exposed_variable(instance, exposed):
    ledger = ledger_with(line(at_infinity(d, small(error())), limit=growing(d)))
    with pytest.raises(Rejected, match="can only be renamed"):
        said(ledger, instance, exposed=exposed)


def test_a_limit_is_not_renamed_to_a_variable_that_it_held_fixed():
    ledger = ledger_with(line(at_infinity(x, at_most(error(), D)), limit=growing(x)), ONE_PROBLEM)
    with pytest.raises(Rejected, match="stays fixed"):
        said(ledger, use(x=Y, d=Y), exposed=(y,))
    assert said(ledger, use(x=Y), exposed=(y,)) is at_infinity(x, at_most(error(X), D))


def test_a_limit_holds_fixed_neither_its_own_variable_nor_the_index_of_a_family():
    claim = at_infinity(x, at_most(error(), D))
    ledger = ledger_with(line(claim, limit=growing(x)), Premise(single={x: "x"}, family={d: "d"}))
    assert said(ledger, use(x=Y, d=Y), exposed=(y,)) is at_infinity(x, at_most(error(X), Y))


def test_a_curve_keeps_its_own_arguments_and_its_limits_in_them():
    ledger = ledger_with(line(at_infinity(RANGED, small(error(T)))))
    assert said(ledger, use(), exposed=(d,)) is at_infinity(RANGED, small(error(T, D)))


def test_in_a_limit_a_hypothesis_holds_eventually_only_if_it_moves():
    fixed, bound = positive(Y), at_most(error(), D)
    sequent = Ledger().sequent(line(fm.TRUE, fixed, bound, limit=growing(d)), (d,))
    assert sequent.hypothesis(fixed) is fixed and not sequent.ties()
    assert sequent.hypothesis(bound) is at_infinity(d, at_most(error(D), D))


def test_a_cited_limit_needs_a_bound_eventually_and_a_fixed_hypothesis_outright():
    fixed, bound, claim = positive(Y), at_most(error(), C), at_infinity(x, small(gap(X)))
    ledger = ledger_with(line(claim, fixed, bound, limit=growing(x)))
    assert said(ledger, use(), exposed=(x,)) is implies(both(fixed, at_infinity(x, at_most(error(X), C))), claim)


def test_a_hypothesis_on_the_moving_variable_is_to_be_shown_and_not_assumed():
    tie, claim = at_most(X, Y), at_infinity(x, positive(TWO))
    goal = line(claim, tie, limit=growing(x))
    holds = steps.limit(claim, steps.evident(claim.body))
    with pytest.raises(Rejected, match="the proof ends in"):
        prove(Ledger(), goal, holds, exposed=(x,))
    with pytest.raises(Rejected, match="not in force"):
        prove(Ledger(), goal, steps.conjoin(steps.assume(at_infinity(x, tie)), holds), exposed=(x,), given=(tie,))


def test_a_limit_is_accepted_once_its_hypotheses_are_shown_to_last():
    tie, claim = at_most(Y, X), at_infinity(x, positive(TWO))
    ledger = ledger_with(line(at_infinity(x, tie), limit=growing(x)))
    proof = steps.conjoin(steps.assume(at_infinity(x, tie)), steps.limit(claim, steps.evident(claim.body)))
    entry = prove(ledger, line(claim, tie, limit=growing(x)), proof, exposed=(x,), instances=(use(),))
    assert beneath(entry) == [("premise",)]


def test_an_assumed_bound_holds_throughout_the_limit():
    ledger, bound = Ledger(), at_most(error(), C)
    goal = line(at_infinity(d, bound), bound, limit=growing(d))
    proof = steps.assume(at_infinity(d, at_most(error(D), C)))
    assert prove(ledger, goal, proof, exposed=(d,), given=(bound,)).assumptions == (bound,)


def test_a_shared_hypothesis_is_carried_into_a_limit_in_its_variable():
    tie = at_most(X, Y)
    ledger = ledger_with(line(positive(gap(X)), tie))
    assert said(ledger, use(), line(fm.TRUE, tie, limit=growing(x)), (x,)) is implies(tie, positive(gap(X)))


def test_a_cited_limit_needs_its_hypotheses_eventually():
    tie, claim = at_most(X, Y), at_infinity(x, small(gap(X)))
    ledger = ledger_with(line(claim, tie, limit=growing(x)))
    assert said(ledger, use(), line(fm.TRUE, tie)) is implies(at_infinity(x, tie), claim)


def test_a_shared_bound_is_carried_once_its_curve_varies():
    bound = at_most(error(), C)
    ledger, sharing = ledger_with(line(positive(C), bound)), line(fm.TRUE, bound)
    assert said(ledger, use(), sharing) is positive(C)
    assert said(ledger, use(), sharing, (d,)) is implies(at_most(error(D), C), positive(C))


# What a counterexample has to meet


def test_a_counterexample_meets_a_premise_at_all_the_values_that_it_covers():
    ledger = ledger_with(line(positive(gap(X)), at_most(Y, X)))
    sequent, holds = ledger.sequent(line(), ()), implies(at_most(Y, X), positive(gap(X)))
    assert sequent.whole(use(x=ONE), fixed=()) is forall(x, forall(y, holds))
    assert sequent.whole(use(), fixed=(y,)) is forall(x, holds)


def test_a_counterexample_meets_a_bound_at_its_own_problem():
    ledger = ledger_with(line(at_most(error(), D)), ONE_PROBLEM)
    assert ledger.sequent(line(), ()).whole(use(d=Y), fixed=()) is at_most(error(), Y)
    moving = ledger.sequent(line(limit=growing(d)), (d,))
    assert moving.whole(use(), fixed=()) is at_infinity(d, at_most(error(D), D))


def test_a_counterexample_meets_a_premise_at_every_named_value_and_only_where_its_needs_hold():
    stated = line(positive(gap(X)), needs=(positive(X), positive(C)))
    sequent = ledger_with(stated, Premise(pointwise=frozenset({x}))).sequent(line(), ())
    assert sequent.whole(use(), fixed=()) is forall(x, implies(positive(X), positive(gap(X))))


def test_a_counterexample_leaves_the_variable_of_a_limit_alone():
    claim = at_infinity(x, at_most(Y, X))
    sequent = ledger_with(line(claim, at_most(Y, X), limit=growing(x))).sequent(line(), ())
    assert sequent.whole(use(), fixed=()) is forall(y, implies(at_most(Y, X), claim))
