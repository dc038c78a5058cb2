"""Tokens and feed addresses reach no prompt, receipt, log or commit."""

import logging

import pytest

from costa_bot.redaction import LogFormatter
from costa_bot.settings import Settings
from tests.servers.messages_api import KEY
from tests.servers.script import read_file, say

FEED = "http://127.0.0.1:9/private-0123456789/basic.ics"
SOMEBODYS = "xoxp-1" + "2345" * 6


@pytest.fixture(autouse=True)
def feed(environment, monkeypatch):
    monkeypatch.setenv("COSTA_CALENDAR_URLS", FEED)


async def test_secrets_in_a_note_or_a_message_reach_neither_model_nor_receipt(ask, model, root):
    root.write("journal/2027-01-12.md", f"My key is {KEY}\n")
    root.write("documents/setup.md", f"Feed: {FEED.replace('http', 'webcal')}\n")
    model.will(read_file("documents/setup.md"), say("Noted."))
    await ask(f"is {SOMEBODYS} valid?")
    [receipt] = (await ask("!why --full")).attachments
    for text in (model.last.everything, receipt.text):
        assert text.count("[secret]") == 3
        assert not any(secret in text for secret in (KEY, "private-0123", SOMEBODYS))


async def test_a_secret_is_never_committed(ask, root):
    await ask(f"!todo rotate {KEY}")
    assert "rotate [secret]" in root.read("tasks.md")
    root.edit("tasks.md", "[secret]", KEY)
    refused = await ask("!todo another")
    assert "tasks.md holds your ANTHROPIC_API_KEY" in refused.text
    assert KEY not in root.git("log", "--all", "--patch")


def test_a_log_line_holds_no_secret_and_no_exceptions_message():
    error = ValueError("a line of somebody's note")
    arguments = (f"{FEED} failed at wss://host/?ticket=1", (), (ValueError, error, None))
    record = logging.LogRecord("costa", logging.ERROR, "", 1, *arguments)
    line = LogFormatter(Settings.load().redactor()).format(record)
    assert line.endswith("ERROR http://[secret] failed at [socket]\nValueError")


async def test_receipts_go_after_ninety_days(ask, model, clock, costa):
    model.otherwise = say("Yes.")
    old = await ask("hello")
    for days, is_kept in ((89, True), (2, False)):
        clock.advance(days=days)
        await ask("!log")
        assert bool(costa.store.runs.shown(old.run)) is is_kept
    assert "no run" in (await ask(f"!why {old.run}")).text


async def test_undo_does_not_commit_a_secret_typed_by_hand(ask, root):
    await ask("!todo Book the room")
    root.edit("tasks.md", "# Tasks", f"# Tasks {KEY}")
    assert "ANTHROPIC_API_KEY" in (await ask("!undo")).text
    assert KEY not in root.git("log", "--all", "--patch")
