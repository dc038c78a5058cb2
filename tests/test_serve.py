"""The main job, end to end: the real `costa serve`, Bolt, the Anthropic SDK and git."""

import asyncio
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.harness.calendars import event, ics
from tests.harness.owner import PERMALINK, share, shown
from tests.harness.shell import costa_command
from tests.servers.local import until
from tests.servers.messages_api import SUMMARY
from tests.servers.script import append_file, draft, edit_file, read_file, say

STYLE = "context/agents/profile/writing-style.md"


async def test_chat_streams_from_fresh_files_and_survives_a_restart(served, model, root):
    root.write("context/agents/vendors/acme.md", "# Acme\n\nThe contract ends in March.\n")
    root.write("tasks.md", "- [ ] Renew Acme\n")
    reading, writing = asyncio.Event(), asyncio.Event()
    model.will(
        read_file("context/agents/vendors/acme.md").held(reading), say("In March.").held(writing)
    )
    await served.dm("When does Acme end?", wait=False)
    await until(lambda: "Thinking" in served.unread().text, "the placeholder")
    reading.set()
    await until(lambda: "In March." in served.unread().text, "the streamed answer")
    writing.set()
    reply = await served.settled()
    assert reply.text == "In March.\nAgents used: Vendors"
    assert "Renew Acme" in model.last.system
    assert "The contract ends in March." in model.last.newest

    assert await served.stop() == 0
    await served.start()
    model.will(say("Yes."), say("A thread."))
    await served.dm("Sure?")
    assert "When does Acme end?" in model.last.conversation
    await reply.reply("Tell me more")
    assert "In March." in model.last.conversation
    assert "Sure?" not in model.last.conversation
    assert "Acme" not in served.log.read_text()


async def test_saving_briefing_and_drafting(served, model, root):
    today = datetime.now(ZoneInfo("Europe/London")).date()
    day = f"{today:%Y%m%d}"
    root.write("calendar/work.ics", ics(event("Budget review", f"{day}T1000", f"{day}T1100")))
    root.write(STYLE, "Short sentences, no exclamation marks.\n")
    root.write(f"briefs/{today - timedelta(days=1)}-brief.md", "Yesterday was about hiring.\n")

    await served.shortcut("costa_save", text="Can <@U0OWNER> sign off the budget?")
    await served.dm("Before the review", attachments=[share("Can you sign off the budget?")])
    [saved] = root.files("saved/*")
    for part in ("Priya Nair", "#eng", PERMALINK, "@Robin Owner", "Before the review"):
        assert part in root.read(saved)
    assert not model.requests

    model.will(say("One meeting: the budget review."))
    brief = await served.command("brief")
    assert "Agents used: Profile" in brief.text
    for part in ("Budget review", "sign off the budget", "no exclamation", "about hiring"):
        assert part in model.last.everything
    assert "One meeting: the budget review." in root.read(f"briefs/{today}-brief.md")

    model.will(draft("Priya", "Signed off. Thanks."), say("Drafted."))
    drafted = await served.shortcut("costa_draft", text="Can you sign off the budget?")
    assert "no exclamation" in model.last.system
    assert shown(drafted.messages[-1]) == "Signed off. Thanks."
    assert "Signed off. Thanks." in root.read(*root.files("documents/*"))


async def test_changes_are_undone_and_reviewed_and_long_talks_are_folded(served, model, root):
    model.will(append_file("tasks.md", "- [ ] Book the room"), say("Added."))
    added = await served.dm("add a task to book the room")
    assert "Edited tasks.md" in added.text
    await added.click("Undo")
    assert "Book the room" not in root.read("tasks.md")

    model.will(
        edit_file(STYLE, "# Writing style", "# Writing style\n\nNo emoji."), say("Proposed.")
    )
    proposed = await served.dm("I never use emoji")
    assert "> No emoji." in proposed.text
    assert "No emoji." not in root.read(STYLE)
    listed = await costa_command("proposals", "--json")
    assert listed.outcome["data"][0]["paths"] == [STYLE]
    await proposed.click("Approve")
    assert "No emoji." in root.read(STYLE)
    assert root.status == ""

    model.otherwise = say("Noted.")
    for number in range(4):
        await served.dm(f"message {number}")
    await until(lambda: model.small_requests, "the summary")
    assert await served.stop() == 0
    await served.start()
    await served.dm("and now?")
    assert SUMMARY in model.last.conversation
    assert "book the room" not in model.last.conversation
    assert "message 3" in model.last.conversation
