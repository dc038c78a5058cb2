import os
import time

import pytest

from costa_bot.settings import Settings
from tests.servers.local import until
from tests.servers.script import say
from tests.servers.slack import APP_TOKEN, BOT_TOKEN, OWNER


@pytest.fixture
def connected(root, workspace, model, feed, monkeypatch):
    model.otherwise = say("Hello.")
    monkeypatch.setenv("SLACK_BOT_TOKEN", BOT_TOKEN)
    monkeypatch.setenv("SLACK_APP_TOKEN", APP_TOKEN)
    monkeypatch.setenv("COSTA_OWNER", OWNER)
    monkeypatch.setenv("COSTA_CALENDAR_URLS", feed)


async def test_each_connection_is_tried_and_nothing_is_posted(connected, shell, workspace, model):
    finished = await shell("doctor", "--online")
    assert finished.status == 0
    for words in ("every scope", "Socket Mode", "Robin Owner", "answer.", "1 feed fetched"):
        assert words in finished.out
    assert workspace.messages == {}
    assert (model.last.everything.strip(), model.last.body["max_tokens"]) == ("Hi", 16)


async def test_every_fault_is_named_at_once(connected, shell, workspace, feed, monkeypatch):
    workspace.scopes.remove("files:write")
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-revoked")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-wrong")
    monkeypatch.setenv("COSTA_CALENDAR_URLS", f"{feed}.gone")
    finished = await shell("doctor", "--online", "--json")
    errors = [each["path"] for each in finished.outcome["data"] if each["level"] == "error"]
    assert finished.status == 1
    assert errors == [
        "SLACK_BOT_TOKEN",
        "SLACK_APP_TOKEN",
        "ANTHROPIC_API_KEY",
        "COSTA_CALENDAR_URLS",
    ]
    assert finished.outcome["text"].count("status 404") == 1
    assert "secret-address" not in finished.out


async def test_from_slack_it_points_to_the_shell(ask):
    assert "costa doctor --online" in (await ask("!doctor --online")).text


async def test_the_health_check_passes_only_while_serve_keeps_in_touch(shell, root):
    assert (await shell("serve", "--check")).status == 1
    (alive := Settings.load().state_folder() / "alive").touch()
    assert (await shell("serve", "--check")).status == 0
    os.utime(alive, (time.time() - 600,) * 2)
    stale = await shell("serve", "--check")
    assert (stale.status, "10 minutes ago" in stale.err) == (1, True)


async def test_a_running_bot_is_healthy_and_keeps_setup_from_its_socket(bot, shell):
    await until((Settings.load().state_folder() / "alive").exists, "a sign of life")
    assert (await shell("serve", "--check")).status == 0
    assert "would take the code" in (await shell("setup", answers=["", "", "", "code"])).err
