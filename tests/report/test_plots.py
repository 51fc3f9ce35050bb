import re

import pytest

from prover.findings import Figure
from prover.report.plots import plots


def marks(deep, shallow, crossover=""):
    figures = Figure("deep-bound", "", deep), Figure("shallow-bound", "", shallow), Figure("crossover", "", crossover)
    return ["".join(re.findall("crossover: ([^<]*)", svg)) for svg in plots(figures)]


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        (("4 N^-1", "1/2 N^(-1/2)", "64"), ["N = 64"] * 2),
        (("10^50 N^-1", "N^(-0.9)", "10^500"), ["N ≈ 10⁵⁰⁰"] * 2),
        (("4/ε", "1/(4 ε^2)"), ["N ≈ 64"] * 2),
        (("4/ε", "1/2 N^(-1/2)"), ["N ≈ 64"] * 2),
        (("3 d^5", "exp(d/10)/10"), ["d ≈ 323"]),
        (("2^-N / 10", "N^-1"), ["", ""]),
        (("C N^-1", "N^(-1/2)"), []),
        (("sum(1/j for j = 1..N)", "N^(-1/2)"), []),
    ],
)
def test_the_crossover_is_marked_wherever_it_can_be_found(bounds, expected):
    assert marks(*bounds) == expected
