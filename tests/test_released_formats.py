"""What format 1 stored still opens, whole, and the buttons that it posted still work."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from costa_bot import Costa, Request
from costa_bot.root.trust import trust
from costa_bot.settings import Settings
from tests.harness.folder import Folder
from tests.harness.owner import Reply
from tests.servers.messages_api import SUMMARY
from tests.servers.script import say

FIXTURE = Path(__file__).parent / "fixtures" / "format-1"


@pytest.fixture
def root(tmp_path, clock):
    folder = Folder(tmp_path.resolve() / "root")
    folder.path.mkdir()
    folder.git("init", "--quiet", "--initial-branch=main")
    history = (FIXTURE / "root.fast-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], input=history, cwd=folder.path, check=True)
    folder.git("reset", "--quiet", "--hard")
    trust(tmp_path / "home", folder.path)
    with closing(sqlite3.connect(Settings.load().state_folder() / "state.db")) as state:
        state.executescript((FIXTURE / "state.sql").read_text("utf-8"))
    clock.advance(hours=1)
    return folder


async def test_the_conversation_knowledge_and_receipts_are_all_there(ask, model):
    receipt = await ask("!why --full")
    assert "what is overdue?" in receipt.attachments[0].text
    model.will(say("In Leeds."), say("The prep."))
    await ask("where is the offsite?", conversation="slack")
    for part in (SUMMARY, "never use emoji", "The offsite is in Leeds", "send the plan"):
        assert part in model.last.everything
    await ask("!prep priya")
    assert "The demo went well" in model.last.newest
    assert "Wants a staff role" in model.last.newest
    assert {row["task"] for row in (await ask("!usage")).data} >= {"brief", "chat", "compact"}


async def test_the_inbox_is_answered_and_old_buttons_work(bot, model, root):
    await bot.settled()
    assert "Sent just before the shutdown" in root.read("tasks.md")
    old = {
        name: Reply(bot, [message])
        for name, message in json.loads((FIXTURE / "messages.json").read_bytes()).items()
    }
    await old["added"].click("Undo")
    assert "Book the room" not in root.read("tasks.md")
    await old["proposed"].click("Approve")
    assert "No emoji." in root.read("Agent.md")
    model.will(say("Nothing is."))
    assert "Nothing is." in (await old["failed"].click("Retry")).text
    assert model.last.newest.endswith("what is overdue?")


async def test_deleting_the_state_loses_no_knowledge_or_proposal(root):
    (Settings.load().state_folder() / "state.db").unlink()
    async with Costa() as costa:
        assert [each["paths"] for each in (await costa.run(Request("!proposals"))).data] == [
            ["Agent.md"]
        ]
        assert (await costa.run(Request("!undo"))).status == "done"
    assert "Book the room" not in root.read("tasks.md")
