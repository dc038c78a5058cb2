import shutil

import pytest

from costa_bot.errors import CostaError
from tests.harness.bots import Bot
from tests.harness.shell import costa_command


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("SLACK_BOT_TOKEN", "", "SLACK_BOT_TOKEN is not set"),
        ("SLACK_BOT_TOKEN", "xapp-dummy", "SLACK_BOT_TOKEN is not of the right kind"),
        ("SLACK_BOT_TOKEN", "xoxb-revoked", r"refused SLACK_BOT_TOKEN \(invalid_auth\)"),
        ("SLACK_APP_TOKEN", "", "SLACK_APP_TOKEN is not set"),
        ("SLACK_APP_TOKEN", "xapp-revoked", "refused SLACK_APP_TOKEN"),
        ("COSTA_OWNER", "", "COSTA_OWNER is not set"),
        ("COSTA_OWNER", "@robin", "COSTA_OWNER is not of the right kind"),
        ("COSTA_OWNER", "U0NOBODY", r"refused COSTA_OWNER \(user_not_found\)"),
        ("COSTA_ROOT", "~/nowhere", "There is no root at .*costa init"),
        ("HTTP_PROXY", "socks5://127.0.0.1:9", "HTTP_PROXY is a SOCKS address"),
    ],
)
async def test_a_wrong_setting_is_named(root, slack, clock, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    with pytest.raises(CostaError, match=said):
        await Bot(slack, clock).start()


async def test_it_waits_for_the_network_and_says_so_once(root, slack, clock, caplog):
    slack.fail_next("auth.test", "lost", "lost", "request_timeout", "service_unavailable")
    bot = Bot(slack, clock)
    await bot.start()
    answer = await bot.command("tasks")
    await bot.stop()
    assert answer.messages
    assert caplog.text.count("Waiting for it") == 1


async def test_a_missing_scope_is_named(root, slack, clock):
    slack.scopes.remove("im:write")
    with pytest.raises(CostaError, match="lacks the scope im:write"):
        await Bot(slack, clock).start()


async def test_the_shell_gets_one_line_and_status_1(root, slack, monkeypatch):
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-revoked")
    finished = await costa_command("serve")
    [line] = finished.err.splitlines()
    assert finished.status == 1
    assert "SLACK_APP_TOKEN" in line
    assert "xapp-revoked" not in line


async def test_a_second_copy_refuses_to_start_even_with_the_state_deleted(bot):
    shutil.rmtree(bot.costa.store.folder)
    finished = await costa_command("serve")
    assert (finished.status, len(bot.slack.sockets)) == (1, 1)
    assert "already serving" in finished.err


async def test_a_missing_model_key_only_warns(root, slack, clock, caplog, monkeypatch):
    monkeypatch.setenv("SLACK_CLIENT_ID", "would switch Bolt to OAuth")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "dummy")
    root.write("tasks.md", "- [ ] Send the plan 📅 2027-01-08\n")
    bot = Bot(slack, clock)
    await bot.start()
    brief, chat = await bot.command("brief"), await bot.dm("hello")
    await bot.stop()
    assert "ANTHROPIC_API_KEY" in caplog.text
    assert "Send the plan" in brief.text
    assert "4 days" in brief.text
    assert "computed facts" in brief.text
    assert "ANTHROPIC_API_KEY" in chat.text
