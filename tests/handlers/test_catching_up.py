import re

from tests.harness.bots import Bot
from tests.harness.owner import share
from tests.servers.local import until
from tests.servers.script import say


def numbers(root):
    return [int(each) for each in re.findall(r"Chore (\d+)", root.read("tasks.md"))]


async def test_a_first_start_answers_no_old_history_and_nor_does_the_second(root, slack, clock):
    bot = Bot(slack, clock)
    bot.message("!todo Chore 2", thread_ts=bot.message("!todo Chore 1")["ts"])
    await bot.start()
    await bot.restart()
    assert not (await bot.settled()).messages
    await bot.stop()


async def test_more_missed_messages_than_a_page_or_a_queue_are_done_in_order(bot, slack, root):
    await bot.stop()
    slack.page_size = 7
    for number in range(24):
        bot.message(f"!todo Chore {number}")
    await bot.start()
    await bot.dm("!todo Chore 24")
    assert numbers(root) == list(range(25))


async def test_a_missed_forward_is_saved_once(bot, root):
    await bot.stop()
    bot.message("", attachments=[share("The launch moves to March.")])
    await bot.start()
    assert len((await bot.settled()).messages) == 1
    await bot.restart()
    assert not (await bot.settled()).messages
    [saved] = (root.path / "saved").glob("*.md")
    assert "The launch moves to March." in saved.read_text()


async def test_a_message_sees_the_forward_that_came_just_before_it(bot, model):
    await bot.stop()
    bot.message("", attachments=[share("The launch moves to March.")])
    bot.message("what do you make of that?")
    model.will(say("It is late."))
    await bot.start()
    await bot.settled()
    assert "The launch moves to March." in model.last.everything


async def test_missed_replies_are_answered_in_their_thread(bot, slack, model):
    model.otherwise = say("Noted.")
    first = await bot.dm("hello")
    await bot.stop()
    slack.page_size = 2
    for word in ("one", "two", "three"):
        bot.message(word, thread_ts=first.ts)
    await bot.start()
    assert [each["thread_ts"] for each in (await bot.settled()).messages] == [first.ts] * 3
    assert [each.newest.split()[-1] for each in model.requests[1:]] == ["one", "two", "three"]


async def test_an_old_thread_that_is_still_in_use_is_read_too(bot, clock, root):
    first = await bot.dm("!tasks")
    clock.advance(days=40)
    await first.reply("!todo Chore 1")
    await bot.restart()
    await bot.stop()
    bot.message("!todo Chore 2", thread_ts=first.ts)
    await bot.start()
    await bot.settled()
    assert numbers(root) == [1, 2]


async def test_a_live_message_waits_for_those_missed_before_it(bot, slack, root):
    bot.message("!todo Chore 1")
    slack.fail_next("conversations.history", "ratelimited")
    await slack.disconnect("dropped")
    await bot.dm("!todo Chore 2")
    assert numbers(root) == [1, 2]


async def test_a_live_message_does_not_hide_missed_ones_that_could_not_be_read(
    bot, slack, clock, root
):
    bot.message("!todo Chore 1")
    clock.advance(hours=5)
    slack.fail_next("conversations.history", "channel_not_found")
    await slack.disconnect("dropped")
    await bot.dm("!todo Chore 2")
    await bot.restart()
    await bot.settled()
    assert numbers(root) == [2, 1]


async def test_history_is_read_again_after_a_failure_that_passes(bot, slack, root):
    bot.message("!todo Chore 1")
    slack.fail_next("conversations.history", "internal_error", "lost", "lost")
    await slack.disconnect("closed")
    await until(lambda: "Chore 1" in bot.unread().text, "the missed message's answer")
