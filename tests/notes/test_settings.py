import pytest


def note(lower, upper, claim):
    return (
        f"Every shallow network needs at least $2^k$ units {lower}.\n\n"
        f"A deep network with $O(k)$ units suffices {upper}.\n\n"
        f"So deep networks are more efficient than shallow ones {claim}.\n"
    )


@pytest.mark.parametrize(
    "phrases",
    [
        ("in the sup norm", "in $L^2$", "in $L^2$"),
        ("in the sup norm", "in mean squared error", ""),
        ("in $L_2$", "", "in $L_1$"),
        ("to compute it exactly", "", "at approximating it"),
        ("to match its Taylor polynomial", "", "in uniform approximation"),
        ("on the Hölder ball", "for compositional targets", ""),
        ("for parity", "for the sawtooth", "for the sawtooth"),
        (r"on $\mathcal F$", r"on $\mathcal G$", r"on $\mathcal G$"),
        ("with sigmoid activation", "", "with ReLU activation"),
        ("if it has bounded weights", "", "even with unbounded weights"),
    ],
)
def test_a_lower_bound_from_another_setting(errors, phrases):
    assert errors(note(*phrases)) == [("setting-mismatch", 5)]


@pytest.mark.parametrize(
    "phrases",
    [
        ("in $L^2$", "in the sup norm", "in $L^2$"),
        ("in $L^1$", "in the sup norm", ""),
        ("in the sup norm", "to compute it exactly", "in the sup norm"),
        ("in the sup norm", "", ""),
        ("in the sup norm, and so it does in $L^2$", "", "in $L^2$"),
        ("for the sawtooth", "for the zigzag", "on compositional functions"),
        ("for compositional targets", "on the Sobolev ball", "on the Sobolev ball"),
        ("on the Sobolev ball; the hard function is itself compositional", "", "on compositional functions"),
        (r"on $\mathcal F \subset \mathcal G$", r"on $\mathcal G$", r"on $\mathcal G$"),
        ("with bounded weights", "", ""),
    ],
)
def test_a_lower_bound_that_carries_or_may(errors, phrases):
    assert errors(note(*phrases)) == []


def test_the_message_names_the_field_and_both_values(lint):
    (found,) = lint(note("in the sup norm", "", "in $L^2$")).diagnostics
    assert found.message == (
        "upper bound only, not a separation: the norm differs. "
        "The lower bound is for the uniform norm, the claim for L²"
    )
    assert [remark.span.line for remark in found.remarks] == [1]
