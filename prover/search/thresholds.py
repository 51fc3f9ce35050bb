"""Guess the point from which a formula in one variable holds for good."""

from collections.abc import Callable, Iterator

SIGNIFICANT = 10**6
_PROBES = sorted(
    {
        *range(33),
        *(2**k + d for k in range(5, 65) for d in (-1, 0, 1, 2 ** (k - 1))),
        *(10**k for k in range(20, 200, 4)),
        *(10 ** (25 * 2**k) for k in range(3, 9)),
    }
)


def guesses(holds: Callable[[int], bool]) -> Iterator[int]:
    """The least whole number past the last failure that is seen, and then some larger ones."""
    failed = next((n for n in reversed(_PROBES) if not holds(n)), None)
    if failed == _PROBES[-1]:
        return
    low, high = (-1, 0) if failed is None else (failed, _PROBES[_PROBES.index(failed) + 1])
    while high - low > 1 and (high < 2**64 or (high - low) * SIGNIFICANT > high):
        middle = (low + high) // 2 if high < 4 * max(low, 1) else 1 << (low.bit_length() + high.bit_length()) // 2 - 1
        middle = middle if low < middle < high else (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    if high >= 2**64:
        unit = 10 ** (int(high.bit_length() * 0.30103) - 4)
        high += -high % unit
    yield from (high, 2 * high + 2, 16 * high + 16)
