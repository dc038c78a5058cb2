"""Getting ready to serve, so that the first request is as quick as any other."""

import asyncio
import logging
import os
import sys
from contextlib import suppress

from costa_bot.engine import records
from costa_bot.engine.outcome import Outcome
from costa_bot.engine.preparing import prepare
from costa_bot.engine.receipt import Receipt
from costa_bot.engine.request import Request
from costa_bot.engine.run import Run
from costa_bot.engine.services import NoModelError, Services
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.features.chat import Chat
from costa_bot.git_sync.apply import finish_interrupted
from costa_bot.notes.confidential import without_one_on_ones
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.view import OwnersView
from costa_bot.tools.tool import definition
from costa_bot.tools.toolbox import TOOLS

log = logging.getLogger(__name__)

INDEXED_AT_ONCE = 300
"""Up to this many files, the first search builds the index in a moment by itself."""
_M_ARENA_MAX = -8


async def warm_up(services: Services) -> None:
    """Does the slow first steps, with no model call. A root that cannot be served raises."""
    _share_one_heap()
    snapshot = Snapshot(services)
    await asyncio.to_thread(_finish_writing, snapshot)
    await asyncio.to_thread(_rehearse, services)
    if services.has_model:
        await services.model()
    else:
        log.warning("%s Until then, briefs hold the computed facts only.", NoModelError())
    if len(await asyncio.to_thread(snapshot.root.walk)) > INDEXED_AT_ONCE:
        services.in_background("search index", lambda: _build_index(snapshot))


def _share_one_heap() -> None:
    """glibc gives each thread a heap that it keeps at its largest, which the GIL makes needless."""
    with suppress(ImportError, AttributeError, OSError):  # Other systems have no such setting.
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _finish_writing(snapshot: Snapshot) -> None:
    if not snapshot.trusted:
        log.warning(
            "%s is not trusted, so COSTA only reads it. Run `costa trust`.", snapshot.root.path
        )
        return
    with snapshot.repository.locked():
        finish_interrupted(snapshot.repository)


def _rehearse(services: Services) -> None:
    """Reads the notes, parses the calendars and builds the schemas."""
    with suppress(CostaError):  # The first request meets it too, and can tell the owner.
        work = Transaction(services, Run("", Request(), lambda event: None))
        prepare(work, Chat.bind("hello", {}, lambda: work.today).plan(work))
        ledger(OwnersView.of(work.root), work.today)
        without_one_on_ones(work.view)
    for tool in TOOLS["all"]:
        definition(tool)
    for record in (Outcome("", "done", ""), Receipt()):
        records.dump(record)


async def _build_index(snapshot: Snapshot) -> None:
    """Builds the search index in a process of its own, sparing the bot's GIL and memory."""
    child = await asyncio.create_subprocess_exec(
        *(
            sys.executable,
            "-P",
            "-m",
            "costa_bot.search",
            snapshot.root.path,
            snapshot.store.folder,
        ),
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    waits = [asyncio.create_task(each.wait()) for each in (child, snapshot.services.closing)]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        waits[1].cancel()
        with suppress(ProcessLookupError):
            child.terminate()
    await waits[0]
