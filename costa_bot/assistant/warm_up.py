"""Getting ready to serve, so that the first request is as quick as any other."""

import asyncio
import logging
import os
import sys
from contextlib import suppress

from costa_bot.assistant import records
from costa_bot.assistant.briefing import prepare
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.receipt import Receipt
from costa_bot.assistant.run import Run
from costa_bot.assistant.services import NoModelError
from costa_bot.assistant.verbs.conversation import chat_plan
from costa_bot.errors import CostaError
from costa_bot.git_sync.apply import finish_interrupted
from costa_bot.tools.tool import definition
from costa_bot.tools.toolbox import TOOLS

log = logging.getLogger(__name__)

INDEXED_AT_ONCE = 300
"""Up to this many files, the first search builds the index in a moment by itself."""


async def warm_up(run: Run) -> None:
    """Does the slow first steps, with no model call. A root that cannot be served raises."""
    services = run.services
    await asyncio.to_thread(_finish_writing, run)
    await asyncio.to_thread(_rehearse, run)
    if services.has_model:
        await services.model()
    else:
        log.warning("%s Until then, briefs hold the computed facts only.", NoModelError())
    if len(await asyncio.to_thread(run.root.walk)) > INDEXED_AT_ONCE:
        services.in_background("search index", lambda: _build_index(run))


def _finish_writing(run: Run) -> None:
    if not run.trusted:
        log.warning("%s is not trusted, so COSTA only reads it. Run `costa trust`.", run.root.path)
        return
    with run.repository.locked():
        finish_interrupted(run.repository)


def _rehearse(run: Run) -> None:
    """Lists the folders, parses the calendars and builds the schemas."""
    with suppress(CostaError):  # The first request meets it too, and can tell the owner.
        prepare(run, chat_plan(run, "hello"))
    for tool in TOOLS["all"]:
        definition(tool)
    for record in (Outcome("", "done", ""), Receipt()):
        records.dump(record)


async def _build_index(run: Run) -> None:
    """Builds the search index in a process of its own, sparing the bot's GIL and memory."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "costa_bot.search", run.root.path, run.store.folder),
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    waits = [asyncio.create_task(each.wait()) for each in (child, run.services.closing)]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        waits[1].cancel()
        with suppress(ProcessLookupError):
            child.terminate()
    await waits[0]
