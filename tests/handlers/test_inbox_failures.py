import sqlite3

from costa_bot import Request
from costa_bot.engine import records
from tests.harness.owner import share
from tests.servers.local import until


async def test_a_request_left_in_the_inbox_is_answered_at_the_top_level(bot, root):
    request = Request("Book the room", verb="todo", options={})
    payload = {"type": "request", "request": records.dump(request)}
    bot.costa.store.inbox.add("from the Home tab", payload)
    await bot.restart()
    [message] = (await bot.settled()).messages
    assert "thread_ts" not in message
    assert "Book the room" in root.read("tasks.md")


def failing_with(error):
    async def run(request, on_event):
        raise error

    return run


async def test_a_save_that_meets_a_full_disk_is_kept(bot, root, monkeypatch, caplog):
    full = sqlite3.OperationalError("database or disk is full")
    monkeypatch.setattr(bot.costa, "run", failing_with(full))
    await bot.dm("", attachments=[share("The launch moves.")], wait=False)
    await until(lambda: "disk is full" in caplog.text)
    await bot.restart()
    await bot.settled()
    assert len(root.files("saved/*.md")) == 1


async def test_a_bug_is_reported_and_not_met_with_silence(bot, monkeypatch):
    monkeypatch.setattr(bot.costa, "run", failing_with(KeyError("ts")))
    assert "COSTA met a bug (KeyError)" in (await bot.dm("hello")).text
