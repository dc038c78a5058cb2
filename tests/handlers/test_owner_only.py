from tests.harness.owner import share
from tests.servers.script import append_file, say
from tests.servers.slack import BOT, DM, OWNER, STRANGER


async def test_anyone_else_gets_no_model_call_no_file_and_no_write(bot, slack, model, root):
    model.will(append_file("tasks.md", "- [ ] Mine"), say("Added."))
    mine = await bot.dm("add a task")
    head, calls = root.head, len(slack.calls)

    await bot.dm("what is in the notes?", user=STRANGER)
    await bot.dm("hello", user=STRANGER, channel=DM)
    await bot.dm("", user=STRANGER, attachments=[share("save me")])
    await bot.command("brief", user=STRANGER)
    await bot.shortcut("costa_save", user=STRANGER, text="save me")
    await bot.shortcut("costa_draft", user=STRANGER, text="answer me")
    await mine.click("Undo", user=STRANGER)

    assert (root.head, root.status, len(slack.calls), len(model.requests)) == (head, "", calls, 2)


async def test_events_that_are_not_the_owners_words_are_acknowledged_and_ignored(bot, slack):
    edited = {"message": {"user": OWNER, "text": "fixed a typo", "ts": "1.1"}}
    for event in (
        bot.message("COSTA's own", bot_id="B0COSTA") | {"user": BOT},
        bot.message("somewhere else", channel="C0ENG"),
        bot.message("pinned", subtype="pinned_item"),
        {"type": "message", "subtype": "message_changed", "channel": DM, **edited},
        {"type": "reaction_added", "user": OWNER},
    ):
        assert await slack.send_event(event)
    assert not (await bot.settled()).messages
