"""A message that was made a task stays off the `unanswered` list for as long as the task stands."""

import pytest

from tests.servers.slack import USER_TOKEN
from tests.servers.slack_workspace import PRIYA


@pytest.fixture(autouse=True)
def can_search(slack, monkeypatch):
    monkeypatch.setenv("SLACK_USER_TOKEN", USER_TOKEN)


async def test_undoing_the_undo_takes_the_message_off_the_list_again(bot, slack, root):
    slack.says("D0PRIYA", PRIYA, "Can you sign it?")
    reply = await (await bot.dm("!unanswered")).click("Make it a task")
    for has_task in (False, True, False):
        reply = await reply.click("Undo")
        assert ("sign it" in root.read("tasks.md")) == has_task
        assert ("sign it" in (await bot.dm("!unanswered")).text) != has_task
