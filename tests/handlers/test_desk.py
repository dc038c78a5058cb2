from costa_bot import Request
from costa_bot.assistant import records


async def test_a_request_left_in_the_inbox_is_answered_at_the_top_level(bot, root):
    request = Request("Book the room", verb="todo", options={})
    payload = {"type": "request", "request": records.dump(request)}
    bot.costa.services.store.inbox.add("from the Home tab", payload)
    await bot.restart()
    [message] = (await bot.settled()).messages
    assert "thread_ts" not in message
    assert "Book the room" in root.read("tasks.md")
