"""What a formula knows of itself: its free variables, whether it is plain, and its negation."""

import pytest

from prover.kernel import formulas as fm
from prover.kernel import functions as fn
from prover.kernel.errors import Rejected
from prover.kernel.polys import ZERO

u, v = fn.variable("u"), fn.variable("v")
U, V = u.poly, v.poly


def test_the_free_variables_are_those_of_all_its_parts():
    assert fm.either(fm.zero(U), fm.zero(V)).free == {u, v}
    assert fm.exists(u, fm.zero(U - V)).free == {v}


@pytest.mark.parametrize("magnitude", [fm.bounded, fm.small, fm.huge])
def test_a_magnitude_anywhere_outside_a_limit_is_not_plain(magnitude):
    mixed = fm.both(fm.zero(U), magnitude(V))
    assert fm.zero(U).plain and fm.at_infinity(v, mixed).plain
    assert not any(f.plain for f in (magnitude(V), mixed, fm.negation(mixed), fm.forall(v, mixed)))


def test_not_is_a_connective_that_cancels():
    denied = fm.negation(fm.integer(U))
    assert (denied.op, denied.parts) == ("not", (fm.integer(U),)) and fm.negation(denied) is fm.integer(U)
    assert repr(denied) == "not(integer(u))"


@pytest.mark.parametrize(("op", "poly"), [("not", ZERO), ("forall", U)])
def test_a_negation_or_a_quantifier_has_one_part(op, poly):
    with pytest.raises(Rejected):
        fm.formula(op, poly, fm.zero(U), fm.zero(V))


def test_falsity_is_that_zero_is_positive():
    assert fm.FALSE is fm.positive(ZERO)


def test_a_plain_statement_is_its_own_alternative():
    assert fm.alternatives(fm.zero(U)) == (fm.zero(U),)
