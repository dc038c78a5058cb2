"""Failures that are the owner's to read, as opposed to bugs."""

from collections.abc import Iterable


class CostaError(Exception):
    """The message names the thing and the remedy. It is plain text, with `code` for commands.

    Whatever puts it into markdown calls `escape_outside_code`, so it may quote any name as it is.
    """


class UsageError(CostaError):
    """A verb was called the wrong way. The shell exits with status 2."""


class StoppedError(Exception):
    """The owner stopped the run. Not a `CostaError`, so that no fallback swallows it."""


class WhichError(CostaError):
    """Words that could mean several things, or nearly mean one. The message asks which."""

    def __init__(self, question: str, typed: str, choices: Iterable[str]) -> None:
        super().__init__(question)
        self.typed = typed
        self.choices = tuple(choices)
        """Each would settle it, if typed in place of `typed`."""
