"""Failures that are the owner's to read, as opposed to bugs."""


class CostaError(Exception):
    """The message names the thing and the remedy, and is shown as it stands."""


class UsageError(CostaError):
    """A verb was called the wrong way. The shell exits with status 2."""


class StoppedError(Exception):
    """The owner stopped the run. Not a `CostaError`, so that no fallback swallows it."""
