"""What waits for an answer: how much may wait, and what is kept of it."""

import asyncio

from costa_bot import Request
from costa_bot.engine.queues import MAX_WAITING
from costa_bot.events import Step
from costa_bot.notes.saved import Quote
from tests.servers.local import until
from tests.servers.messages_api import KEY
from tests.servers.script import say

SOMEBODYS = "xoxp-1" + "2345" * 6


async def test_a_token_in_a_message_form_or_upload_reaches_neither_state_nor_git(bot, slack, root):
    await bot.dm(f"!todo rotate {KEY}")
    typed = {"subject": "keys", "text": f"Keys:\n{SOMEBODYS}"}
    values = {name: {"value": {"value": text}} for name, text in typed.items()}
    view = {"id": "V1", "type": "modal", "callback_id": "agent-form", "state": {"values": values}}
    view["private_metadata"] = "{}"
    await bot.interact({"type": "view_submission", "view": view})
    assert "[secret]" in root.read("context/agents/keys/overview.md")
    refused = await bot.upload(slack.host("setup.md", f"Key: {KEY}".encode()))
    assert "ANTHROPIC_API_KEY" in refused.text
    state = (bot.costa.store.folder / "state.db-wal").read_bytes()
    assert b"rotate [secret]" in state
    for secret in (KEY, SOMEBODYS):
        assert secret.encode() not in state and secret not in root.git("log", "--all", "--patch")


async def test_a_full_queue_refuses_a_message_and_still_takes_a_save(costa, ask, model, root):
    model.otherwise = say("Yes.").held(asyncio.Event())
    waiting = []

    def note(event):
        if isinstance(event, Step) and event.text.startswith("Waiting"):
            waiting.append(event)

    runs = [asyncio.create_task(costa.run(Request("hi"), note)) for _ in range(MAX_WAITING + 1)]
    await until(lambda: len(waiting) == MAX_WAITING, "the queue to fill")
    assert "20 messages are already waiting" in (await ask("one more")).text
    quote = Quote("Budget is due", "Priya", "#eng", "C0ENG", "1799000000.000100")
    assert (await ask(verb="save", options={}, quotes=(quote,))).commit
    costa.stop_all()
    assert {each.status for each in await asyncio.gather(*runs)} == {"stopped"}
