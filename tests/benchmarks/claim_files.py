"""Claim files for the benchmarks."""

BASIC = "let β > α > 0\ndeep upper bound C N^-β\nshallow lower bound c N^-α\n"


def argument(number):
    """Ten lines, with a separation and three inequalities that no other number shares."""
    return f"""\
assume fast{number}: deep upper bound {number + 2} N^-2
cite hard{number}: shallow lower bound N^(-1/2) / {number + 1}
  source "A. Author, Theorem {number}"
claim gap{number}:
  using fast{number}, hard{number}
lemma growth{number}:
  let x > {number + 1}
  show x^2 > {number + 1} x
  show log(x) < x + {number}
  show exp(x) > {number + 2}
"""


def arguments(count):
    return "".join(map(argument, range(count)))
