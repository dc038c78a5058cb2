import asyncio

import pytest

from costa_bot import Costa
from costa_bot.assistant import scheduler
from costa_bot.errors import CostaError
from costa_bot.handlers import connection
from costa_bot.handlers.server import serve
from tests.harness.bots import heartbeat, is_alive
from tests.servers.local import until
from tests.servers.script import say


@pytest.mark.parametrize("how", ["refresh", "closed", "dropped", "silent"])
async def test_it_comes_back_on_one_socket_with_what_it_missed(bot, slack, monkeypatch, how):
    if how == "silent":
        monkeypatch.setattr(connection, "PING_SECONDS", 0.2)
        await slack.disconnect("refresh")
        monkeypatch.setattr(connection, "PING_SECONDS", 10)
    bot.message("!todo Book the room")
    await slack.disconnect(how)
    assert len((await bot.dm("!tasks")).messages) == 2
    assert len(slack.sockets) == 1


async def test_failed_handshakes_and_429s_are_outlasted_with_new_addresses(bot, slack):
    slack.handshakes_to_fail = 3
    slack.fail_next("apps.connections.open", "ratelimited", "internal_error", "lost")
    await slack.disconnect("refresh")
    assert "`brief`" in (await bot.dm("!help all")).text
    assert (len(slack.sockets), slack.connections) == (1, 2)


async def test_a_token_revoked_while_serving_ends_it_by_name(slack, costa):
    serving = asyncio.create_task(serve(costa, asyncio.Event()))
    await until(is_alive)
    slack.fail_next("apps.connections.open", "token_revoked")
    await slack.sockets[0].close()
    with pytest.raises(CostaError, match=r"SLACK_APP_TOKEN \(token_revoked\)"):
        await serving


async def test_it_stops_while_connecting_and_never_claimed_to_be_alive(root, slack):
    slack.handshakes_to_fail, stopping = 10_000, asyncio.Event()
    async with Costa() as costa:
        serving = asyncio.create_task(serve(costa, stopping))
        await until(lambda: slack.handshakes_to_fail < 9_995)
        assert not is_alive()
        stopping.set()
        await serving


async def test_the_heartbeat_is_there_only_while_it_serves(bot):
    assert heartbeat().is_file()
    await bot.stop()
    assert not heartbeat().exists()


async def test_a_brief_that_falls_due_offline_is_made_once_it_is_back(
    bot, slack, model, root, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    await bot.restart()
    slack.handshakes_to_fail = 10_000
    await slack.sockets[0].close()
    await until(lambda: slack.handshakes_to_fail < 10_000)
    model.will(say("Good morning."))
    root.configure('[schedule]\nbrief = "07:30"')
    inbox = bot.costa.store.inbox
    await until(inbox.unanswered)
    assert not bot.costa.store.runs.with_key("job brief 2027-01-12")
    slack.handshakes_to_fail = 0
    assert "Good morning." in (await bot.settled()).text
