"""Failures that are no finding about a file."""


class CannotRun(Exception):
    """The command cannot do what was asked. The message is one line, written for the user."""
