import asyncio

import pytest

from tests.harness.owner import shown
from tests.servers.local import until
from tests.servers.script import append_file, say


@pytest.mark.parametrize("in_thread", [False, True])
async def test_stop_ends_the_turn_and_is_then_gone(bot, model, root, in_thread):
    where = {"thread_ts": (await bot.dm("!tasks")).ts} if in_thread else {}
    model.will(append_file("tasks.md", "- [ ] Oops"), say("I added it.").held(asyncio.Event()))
    await bot.dm("add a task", wait=False, **where)
    await until(lambda: "I added" in bot.unread().text)
    reply = await bot.unread().click("Stop")
    [message] = reply.messages
    assert shown(message).startswith("Stopped. Nothing was written.")
    assert reply.buttons == ["Retry", "Why"]
    assert "Oops" not in root.read("tasks.md")


async def test_stop_on_a_queued_message_leaves_the_running_one_alone(bot, model):
    gate = asyncio.Event()
    model.will(say("One.").held(gate))
    await bot.dm("first", wait=False)
    await until(lambda: model.requests and bot.unread().buttons)
    await bot.dm("second", wait=False)
    await until(lambda: "Waiting" in bot.unread().text)
    await bot.unread().click("Stop", 1, wait=False)
    await until(lambda: "Stopped." in bot.unread().text)
    gate.set()
    first, second = map(shown, (await bot.settled()).messages)
    assert (first.split()[0], second.split()[0]) == ("One.", "Stopped.")


async def test_stopping_a_run_that_is_over_says_so(ask):
    over = await ask("!tasks")
    assert "neither working nor waiting" in (await ask(f"!stop {over.run}")).text
