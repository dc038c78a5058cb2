import asyncio

from tests.servers.local import until
from tests.servers.script import say
from tests.servers.slack import DM, OWNER, STRANGER

OPENED = {"type": "app_home_opened", "user": OWNER, "channel": DM, "tab": "messages"}


async def test_opening_the_dm_suggests_prompts(bot, slack):
    slack.add_agent_view()
    await slack.send_event(OPENED)
    assert (await until(lambda: slack.prompts))[0] == {"title": "Brief me", "message": "!brief"}


async def test_a_thread_shows_its_status_and_only_the_owner_can_stop_it(bot, slack, model):
    slack.add_agent_view()
    parent = await bot.dm("!tasks")
    model.will(say("Half an answer").held(asyncio.Event()))
    await parent.reply("go on", wait=False)
    [stream] = await until(lambda: slack.streams)
    stop = {"type": "agent_session_stopped", "channel": DM, "thread_ts": parent.ts}
    await slack.send_event({**stop, "user": STRANGER, "event_ts": "1.1"})
    await bot.dm("!help all", wait=False)
    await until(lambda: "`brief`" in bot.unread().text)
    assert slack.statuses == [(parent.ts, "processing")]

    slack.messages[stream]["streaming_state"] = "completed"
    await slack.send_event({**stop, "user": OWNER, "event_ts": "1.2"})
    assert "Stopped. Nothing was written." in (await bot.settled()).text
    assert slack.statuses[1:] == [(parent.ts, "active")]


async def test_without_the_view_nothing_is_shown_or_logged(bot, slack, model, caplog):
    parent = await bot.dm("!tasks")
    model.will(say("Fine."))
    await slack.send_event(OPENED)
    assert "Fine." in (await parent.reply("go on")).text
    assert not (slack.statuses or slack.prompts)
    assert not [each for each in caplog.records if each.levelname != "INFO"]
