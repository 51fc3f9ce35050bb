"""Each kind of statement means what docs/language.md says, written out here as a formula."""

from dataclasses import replace

import pytest
from stated import fields, statement, term

from prover.kernel import functions as fn
from prover.kernel.formulas import (
    TRUE,
    at_infinity,
    at_zero,
    both,
    compare,
    exists,
    forall,
    huge,
    implies,
    integer,
    nonnegative,
    nonzero,
    positive,
    small,
)
from prover.kernel.ledger import opened
from prover.kernel.polys import ONE, ZERO
from prover.kernel.terms import apply, call
from prover.kernel.values import as_variable, big_o, little_o, value
from prover.meaning import curves, statements
from prover.meaning.classes import NetworkClass
from prover.meaning.model import parameter
from prover.meaning.sentences import Meaning, in_limit
from prover.meaning.statements import Malformed, Separation
from prover.networks import laws
from prover.syntax.formulas import ERROR_OF, Comparison, Limit, Relation, Tends

n, e, k, h = statements.N, statements.EPSILON, as_variable(statements.FACTOR), as_variable(statements.HIDDEN)
N, E, K, H, M, ANY = (x.poly for x in (n, e, k, h, curves.SOME_SIZE, curves.ANY_SIZE))
P, Q, D = (value(term(name)) for name in "pqd")
d, p = D.atom, P.atom
DEEP, SHALLOW = (NetworkClass({}, side).curve(None) for side in ("deep", "shallow"))


def deep(*arguments):
    return DEEP.at(*arguments)


def shallow(*arguments):
    return SHALLOW.at(*arguments)


def le(left, right):
    return nonnegative(right - left)


def every_size(claim, *guards):
    return forall(n, implies(both(le(1, N), *guards), claim))


def every_accuracy(claim, *guards):
    return forall(e, implies(both(positive(E), *guards), claim))


def some_constant(claim):
    return exists(h, both(positive(H), claim))


def every_factor(claim):
    return forall(k, implies(positive(K), claim))


def reaches(accuracy, *caps, curve=deep):
    return exists(M.atom, both(le(1, M), le(curve(M), accuracy), *caps))


def whenever(accuracy, claim, curve=deep):
    return forall(ANY.atom, implies(both(le(1, ANY), le(curve(ANY), accuracy)), claim))


def beats(accuracy, factor):
    """The deep size is finite, and at most this factor times the shallow size."""
    return reaches(accuracy), whenever(accuracy, reaches(accuracy, le(M, ANY * factor)), shallow)


MEANINGS = {
    "deep upper bound p N": lambda: every_size(le(deep(N), P * N), positive(P * N)),
    "deep lower bound log(N - 1)": lambda: every_size(
        le(fn.log(N - 1), deep(N)), positive(N - 1), positive(fn.log(N - 1))
    ),
    "deep upper bound log(N) for N > 3": lambda: every_size(both(positive(N), le(deep(N), fn.log(N))), positive(N - 3)),
    "deep upper bound O(N)": lambda: some_constant(at_infinity(n, implies(positive(N), le(deep(N), H * N)))),
    "deep lower bound Θ(N) for N > 3": lambda: some_constant(
        at_infinity(n, implies(positive(N - 3), le(H * N, deep(N))))
    ),
    "deep upper bound O(d N) for N > 3 as d -> oo": lambda: some_constant(
        at_infinity(d, every_size(le(deep(N), H * D * N), positive(N - 3)))
    ),
    "deep upper bound O(N) as d -> oo": lambda: some_constant(
        at_infinity(d, at_infinity(n, implies(positive(N), le(deep(N), H * N))))
    ),
    "deep size upper bound p": lambda: at_zero(e, reaches(E, le(M, P))),
    "deep size lower bound Ω(p)": lambda: some_constant(at_zero(e, whenever(E, le(H * P, ANY)))),
    "deep size lower bound p for ε < 1": lambda: every_accuracy(whenever(E, le(P, ANY)), positive(1 - E)),
    "deep size upper bound log(p) at error q": lambda: both(positive(P), le(0, Q), reaches(Q, le(M, fn.log(P)))),
    "deep size upper bound p at error 0": lambda: reaches(ZERO, le(M, P)),
    "deep size upper bound 3 for p > 0 at error 0": lambda: implies(positive(P), reaches(ZERO, le(M, ONE * 3))),
    "deep size upper bound p at error (1/q)^2": lambda: both(nonzero(Q), reaches(fn.inverse(Q) ** 2, le(M, P))),
    "deep error >= shallow error": lambda: every_size(le(shallow(N), deep(N))),
    "deep error < p for N > 3": lambda: every_size(positive(P - deep(N)), positive(N - 3)),
    "deep error <= p at N = 1": lambda: le(deep(ONE), P),
    "deep error <= p at N = q": lambda: both(le(1, Q), integer(Q), le(deep(Q), P)),
    "deep error <= p at N = d": lambda: both(le(1, D), le(deep(D), P)),
    "deep error <= p at q = 2": lambda: every_size(le(deep(N), P), compare(Q, "=", ONE * 2)),
    "deep error/shallow error <= p": lambda: every_size(both(positive(shallow(N)), le(deep(N), P * shallow(N)))),
    "1/(deep error + 1) <= p": lambda: every_size(both(nonzero(deep(N) + 1), le(fn.inverse(deep(N) + 1), P))),
    "p != 1/deep error": lambda: every_size(both(positive(deep(N)), nonzero(P * deep(N) - 1))),
    "p > 1/deep error": lambda: every_size(both(positive(deep(N)), positive(P * deep(N) - 1))),
    "deep size/shallow size <= log(q)": lambda: every_accuracy(
        both(positive(Q), positive(fn.log(Q)), *beats(E, fn.log(Q)))
    ),
    "deep error/shallow error = O(p) as N -> oo": lambda: some_constant(
        at_infinity(n, both(positive(shallow(N)), le(deep(N), H * fn.absolute(P) * shallow(N))))
    ),
    "p deep error = O(1) as N -> oo": lambda: some_constant(at_infinity(n, le(fn.absolute(P) * deep(N), H))),
    "deep error = O(shallow error + 1) as N -> oo": lambda: at_infinity(n, big_o(deep(N), shallow(N) + 1)),
    "deep size <= p at ε = log(q)": lambda: both(positive(Q), le(0, fn.log(Q)), reaches(fn.log(Q), le(M, P))),
    "deep size < p": lambda: every_accuracy(reaches(E, positive(P - M))),
    "2 deep size > p": lambda: every_accuracy(whenever(E, positive(ANY - P / 2))),
    "deep size = p": lambda: every_accuracy(both(reaches(E, le(M, P)), whenever(E, le(P, ANY)))),
    "p deep size <= log(q)": lambda: every_accuracy(
        both(positive(Q), positive(P), reaches(E, le(M, fn.log(Q) * fn.inverse(P))))
    ),
    "p deep size >= q": lambda: every_accuracy(both(positive(P), whenever(E, le(Q * fn.inverse(P), ANY)))),
    "shallow size/deep size >= 2": lambda: every_accuracy(both(*beats(E, ONE / 2))),
    "eventually p < d as d -> oo": lambda: at_infinity(d, positive(D - P)),
    "log(d) = O(p) as d -> oo": lambda: at_infinity(d, both(positive(D), big_o(fn.log(D), P))),
    "d = Ω(p) as d -> oo": lambda: at_infinity(d, big_o(P, D)),
    "d = Θ(p) as d -> oo": lambda: at_infinity(d, both(big_o(D, P), big_o(P, D))),
    "d = o(p) as d -> oo": lambda: at_infinity(d, little_o(D, P)),
    "d ~ p as d -> oo": lambda: at_infinity(d, little_o(D - P, P)),
    "log(d) -> oo as d -> oo": lambda: at_infinity(d, both(positive(D), huge(fn.log(D)))),
    "log(p) -> -oo as p -> 0+": lambda: at_zero(p, both(positive(P), huge(-fn.log(P)))),
    "p -> log(q) as p -> 0+": lambda: at_zero(p, both(positive(Q), small(P - fn.log(Q)))),
    "deep error -> p as N -> oo": lambda: at_infinity(n, small(deep(N) - P)),
    "deep error ~ N as N -> oo": lambda: at_infinity(n, little_o(deep(N) - N, N)),
    "deep error - 1 -> oo as N -> oo": lambda: at_infinity(n, huge(deep(N) - 1)),
    "p deep error -> oo as N -> oo": lambda: at_infinity(n, huge(P * deep(N))),
    "deep error -> 0 as N -> oo": lambda: every_factor(at_infinity(n, le(K * deep(N), ONE))),
    "deep error = O(p) as N -> oo": lambda: some_constant(at_infinity(n, le(deep(N), H * fn.absolute(P)))),
    "deep error = Ω(p) as N -> oo": lambda: some_constant(at_infinity(n, le(H * fn.absolute(P), deep(N)))),
    "deep error = Θ(p) as N -> oo": lambda: both(*(MEANINGS[f"deep error = {o}(p) as N -> oo"]() for o in "OΩ")),
    "deep size -> oo as ε -> 0+": lambda: every_factor(at_zero(e, whenever(E, le(K, ANY)))),
}


def meant(words, setting="", **options):
    return Meaning(tuple(fields(setting).items()), **options).formula(statement(words))


@pytest.mark.parametrize("words", MEANINGS)
def test_a_statement(words):
    assert meant(words) is MEANINGS[words]()


@pytest.mark.parametrize(
    "words",
    [
        *("deep upper bound Ω(N)", "deep lower bound O(N)", "deep upper bound o(N)"),
        *("deep upper bound O(N) as N -> 0+", "deep size upper bound O(1) as ε -> oo"),
        *("deep size + 1 <= p", "deep size != p", "deep size deep size <= p", "deep size <= shallow error at N = 1"),
        *("deep size shallow size <= p", "deep size -> 1 as ε -> 0+", "deep size ~ 1/ε as ε -> 0+"),
        *("deep error <= p at N = 2 ε, ε = 1/N", "eventually deep error < 1 as d -> oo", "d -> d as d -> oo"),
    ],
)
def test_these_have_no_meaning(words):
    with pytest.raises(Malformed):
        meant(words)


def test_a_bound_on_the_error_has_no_accuracy():
    for accuracy in term("ε"), term("1"):
        with pytest.raises(Malformed):
            Meaning().formula(replace(statement("deep upper bound N"), at_error=accuracy))


def test_a_compositions_bound_may_hold_only_at_small_accuracies():
    bound = replace(statement("deep size upper bound p for ε < 1"), limit=Limit(term("ε"), "0+"))
    assert Meaning().formula(bound) is at_zero(e, implies(positive(1 - E), reaches(E, le(M, P))))
    with pytest.raises(Malformed):
        Meaning().formula(replace(bound, term=term("N")))


@pytest.mark.parametrize("limit", [Limit(term("ε"), "oo"), Limit(term("d"), "0+")])
def test_an_integer_can_only_grow_and_the_accuracy_only_shrink(limit):
    with pytest.raises(Malformed):
        in_limit(limit, TRUE)


def test_a_separation():
    ratio = beats(E, fn.inverse(K))
    assert Meaning().formula(Separation()) is every_factor(at_zero(e, both(*ratio)))
    growing = every_factor(at_infinity(d, exists(e, both(le(0, E), both(*ratio)))))
    assert Meaning().formula(Separation(Limit(term("d"), "oo"))) is growing


def test_a_curve_takes_the_terms_of_its_setting_and_the_accuracy_that_they_depend_on():
    (error,) = curves.errors_in(meant("deep size <= p at ε = 1/2", "target class F(d); deep depth 1/ε"))
    assert error.args == (M, D, ONE * 2)
    (error,) = curves.errors_in(in_taylor := meant("deep size <= p at ε = 1", "norm taylor"))
    assert in_taylor is reaches(ZERO, le(M, P), curve=curves.Curve.of(error).at)
    for setting in (
        "norm taylor",
        "deep depth 1/ε",
        "target function g(ε)",
        "target function g(N)",
        "activation relu or tanh",
    ):
        with pytest.raises(Malformed):
            meant("deep error = p", setting)


def test_a_bound_on_the_size_that_is_taken_on_trust_is_at_least_one_wherever_it_varies():
    assert meant("deep size upper bound p ε", on_trust=True) is at_zero(e, reaches(E, le(M, fn.maximum(P * E, ONE))))
    assert meant("deep size upper bound p at error p^2", on_trust=True) is reaches(P * P, le(M, fn.maximum(P, ONE)))
    assert meant("deep size upper bound p at error 0", on_trust=True) is reaches(ZERO, le(M, P))


def test_what_is_assumed_of_the_size_or_the_accuracy_is_a_range():
    large, small = positive(N - 9), positive(P - E)
    assert meant("deep upper bound N", inherited=(large, small)) is every_size(le(deep(N), N), large)
    assert meant("deep error <= p", inherited=(large,)) is every_size(le(deep(N), P), large)
    assert meant("deep error <= p at N = 1", inherited=(large,)) is le(deep(ONE), P)
    bound = reaches(E, le(M, P))
    for as_goal in (False, True):
        ranged = meant("deep size upper bound p for ε < p", as_goal=as_goal)
        assert meant("deep size upper bound p", inherited=(small,), as_goal=as_goal) is ranged
    assert meant("deep size upper bound p", inherited=(positive(E),)) is at_zero(e, implies(positive(E), bound))


def test_a_bound_that_is_shown_must_apply_in_the_end():
    assert meant("deep upper bound O(p N) for N < 9", as_goal=True) is some_constant(
        at_infinity(n, both(positive(9 - N), both(nonnegative(P * N), le(deep(N), H * P * N))))
    )
    hidden = at_infinity(n, both(positive(P), le(deep(N), H * P)))
    assert Meaning(as_goal=True).formula(
        replace(statement("deep upper bound O(N)"), term=term("p"), limit=Limit(term("N"), "oo"))
    ) is some_constant(hidden)
    shown = meant("deep size upper bound O(3) for d < 9 and p > 0 at error 0 as d -> oo", as_goal=True)
    assert shown is implies(
        positive(P), some_constant(at_infinity(d, both(positive(9 - D), reaches(ZERO, le(M, H * 3)))))
    )


@pytest.mark.parametrize(
    ("words", "defined"),
    [
        ("log(p) <= q", lambda: positive(P)),
        ("p deep size <= q at ε = 1", lambda: positive(P)),
        ("log(d) = O(p) as d -> oo", lambda: at_infinity(d, positive(D))),
        ("deep size upper bound log(p) at error 0", lambda: positive(P)),
    ],
)
def test_that_a_statement_is_defined(words, defined):
    assert meant(words, only_domain=True) is defined()


def test_a_declaration_holds_wherever_it_is_defined():
    t = parameter("t")
    for body, claim in (t, positive), (apply("log", t), lambda x: implies(positive(x), positive(fn.log(x)))):
        assert Meaning().link(Relation(body, ">", term("0"))) is forall(as_variable(t), claim(value(t)))


def test_the_value_of_a_limit_is_no_error():
    error = call(f"{ERROR_OF}f")
    with pytest.raises(Malformed):
        Meaning().formula(Tends(term("d"), error, Limit(term("d"), "oo")))


def test_a_size_in_the_range_alone_is_still_every_size():
    line = Comparison(statement("p > 0").links, statement("deep upper bound N for N > 3").range)
    assert Meaning().formula(line) is every_size(positive(P), positive(N - 3))


def test_the_terms_of_a_claim_are_in_sight():
    assert statements.mentions(Separation(Limit(term("d"), "oo")), term("d"))


def test_a_limit_along_the_curves_is_no_limit_of_the_line():
    assert statements.limit_of(statement("deep error -> 0 as N -> oo")) is None


def test_a_symbol_that_does_not_fit_is_explained():
    for words, way in ("deep upper bound Ω(N)", "from below"), ("deep lower bound O(N)", "from above"):
        with pytest.raises(Malformed, match=way):
            meant(words)


def test_only_a_leading_range_is_opened():
    claim = le(deep(N), P)
    assert opened(every_size(claim, positive(P)), {n, e, k}.__contains__) == ((le(1, N), positive(P)), claim)
    assert opened(implies(positive(P), every_factor(every_accuracy(claim))), {n, e, k}.__contains__)[0][:2] == (
        positive(P),
        positive(K),
    )
    assert opened(every_accuracy(claim), {n, e, k}.__contains__) == ((positive(E),), claim)
    for closed in forall(p, implies(positive(P), claim)), at_infinity(n, implies(positive(P), claim)):
        assert opened(closed, {n, e, k}.__contains__) == ((), closed)


def test_the_laws_of_curves():
    s, t = (fn.variable(f"{name}#law", integer=True) for name in "mn")
    S, T, x = s.poly, t.poly, fn.variable("p_1#law")
    at = curves.Curve(DEEP.name, (x.poly,)).at
    assert laws.never_negative(DEEP.name, 1) is forall(x, forall(t, implies(le(1, T), le(0, at(T)))))
    falls = implies(both(le(1, S), le(S, T)), le(at(T), at(S)))
    assert laws.never_increases(DEEP.name, 1) is forall(x, forall(s, forall(t, falls)))
    assert all(map(laws.is_law, laws.laws_of(SHALLOW))) and not any(map(laws.is_law, (le(0, deep(T)), TRUE)))
    assert laws.definition(DEEP.name, (x,), P) is forall(x, compare(deep(x.poly), "=", P))


def test_a_curve_is_found_at_any_depth():
    assert curves.errors_in(both(TRUE, positive(fn.log(deep(ONE)) + fn.call("f", P)))) == (deep(ONE).atom,)
