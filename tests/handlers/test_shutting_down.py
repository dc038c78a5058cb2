"""Against the real `costa serve`, with real signals."""

import asyncio

import pytest

from tests.harness.owner import shown
from tests.servers.local import until
from tests.servers.script import append_file, say


@pytest.mark.parametrize(
    ("kill", "status", "said"),
    [(True, -9, "shut down while working on this"), (False, 0, "COSTA was shutting down.")],
)
async def test_the_cut_turn_offers_retry_and_the_rest_is_answered(
    served, model, root, kill, status, said
):
    adding = append_file("tasks.md", "- [ ] Book the room\n")
    model.will(adding, say("Added.").held(asyncio.Event()), say("Second."), say("Third."))
    await served.dm("add a task", wait=False)
    await until(lambda: len(model.requests) == 2)
    await served.dm("queued", wait=False)
    await until(lambda: "Waiting" in served.unread().text)
    assert await served.stop(kill) == status
    served.message("sent while it was down")

    await served.start()
    reply = await served.settled()
    cut, queued, missed = map(shown, reply.messages)
    assert said in cut
    assert (queued.split()[0], missed.split()[0]) == ("Second.", "Third.")
    assert "Book the room" not in root.read("tasks.md")

    model.will(adding, say("Added."))
    await reply.click("Retry")
    assert root.read("tasks.md").count("Book the room") == 1
    assert "Traceback" not in served.log.read_text()
