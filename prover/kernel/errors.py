"""The two ways in which the kernel says no."""


class Rejected(Exception):
    """A step of a proof does not follow."""


class TooLarge(Exception):
    """A computation would pass a stated limit."""
