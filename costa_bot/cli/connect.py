"""`costa connect`: signing in to a calendar."""

from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Outcome
from costa_bot.errors import UsageError
from costa_bot.settings import Settings


def connect(settings: Settings, service: str, terminal: Terminal, *, remove: bool) -> Outcome:
    raise UsageError("Calendar sign-in is not built yet.")
