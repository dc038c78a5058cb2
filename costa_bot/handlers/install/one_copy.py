"""One `costa serve` for each `COSTA_HOME`, which holds one Slack app's tokens."""

from contextlib import AbstractContextManager

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.settings import Settings


def only_copy(settings: Settings) -> AbstractContextManager[object]:
    """The lock is not in the state folder, which may be deleted, and changes with the root."""
    try:
        return FileLock(settings.costa_home / "serve.lock", timeout=0, mode=0o600).acquire()
    except Timeout:
        raise CostaError(
            "COSTA is already serving, and two copies would each miss messages. "
            "Stop the other one first, or give a second Slack app its own COSTA_HOME."
        ) from None


def is_serving(settings: Settings) -> bool:
    try:
        with only_copy(settings):
            return False
    except CostaError:
        return True
