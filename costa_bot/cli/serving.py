"""`costa serve`, and the health check that a supervisor runs beside it."""

import asyncio
import logging
import signal

from costa_bot.assistant.costa import Costa
from costa_bot.engine.heartbeat import SILENT_SECONDS, seconds_since_heartbeat
from costa_bot.engine.outcome import Outcome
from costa_bot.errors import CostaError
from costa_bot.settings import Settings


async def serve(costa: Costa) -> int:
    from costa_bot.handlers import server  # Slack's SDKs are slow to import.

    logging.getLogger("costa_bot").setLevel(logging.INFO)
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await server.serve(costa, stopping)
    return 0


def health(settings: Settings) -> Outcome:
    try:
        silence = seconds_since_heartbeat(settings)
    except FileNotFoundError:
        raise CostaError("COSTA is not connected to Slack. Start it with `costa serve`.") from None
    if silence > SILENT_SECONDS:
        raise CostaError(
            f"COSTA was last connected to Slack {silence / 60:,.0f} minutes ago. "
            "See its log, or start it with `costa serve`."
        )
    return Outcome("", "done", f"COSTA was connected to Slack {max(silence, 0):.0f} s ago.")
