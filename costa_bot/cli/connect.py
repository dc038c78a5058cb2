"""`costa connect`: signing in to a calendar, and out of it."""

import asyncio

from costa_bot.calendars.accounts.sign_in import SignInFile
from costa_bot.cli.setup.calendar_sign_in import disconnect, sign_in
from costa_bot.cli.setup.interview import Interview
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Outcome
from costa_bot.errors import UsageError
from costa_bot.settings import CALENDAR_SERVICES, Settings


def connect(settings: Settings, service: str, terminal: Terminal, *, remove: bool) -> Outcome:
    if (service := service.strip().lower()) not in CALENDAR_SERVICES:
        raise UsageError("Say which: `costa connect google` or `costa connect microsoft`.")
    if remove:
        return Outcome("", "done", asyncio.run(disconnect(SignInFile(settings, service))))
    return Outcome("", "done", sign_in(Interview(settings, terminal), service))
