from itertools import pairwise

import pytest

from tests.harness.calendars import event, ics
from tests.harness.owner import shown
from tests.servers.script import call, list_files, read_file, refuse, say

FILE = "briefs/2027-01-12-brief.md"


async def test_code_works_out_the_day(ask_without_model, root):
    brief = await ask_without_model("!brief")
    assert (
        brief.text.splitlines()[0] == "Tue 12 Jan: 3 meetings from 10:00 (2 h), 1 clash, 1 overdue."
    )
    assert "14:00–15:00 Budget review and 14:30–15:30 Hiring sync" in brief.text
    assert "09:00–10:00, 10:30–14:00, 15:30–17:30" in brief.text
    assert "Priya 1:1 (last note 7 days ago, you owe 1, to raise 1)" in brief.text
    assert "**First**\n- Send the plan (you owe Priya Nair, 4 days overdue" in brief.text
    assert "computed facts" in brief.footer[0]
    assert brief.text in root.read(FILE)


async def test_lunch_takes_time_but_is_not_counted_as_a_meeting(ask_without_model, root):
    own = [("Lunch", "20270112T1200", "20270112T1300"), ("Board", "20270112T1600", "20270112T1700")]
    root.write("calendar/own.ics", ics(*(event(*each) for each in own)))
    brief = await ask_without_model("!brief")
    assert "4 meetings from 10:00 (3 h)" in brief.text and "10:30–12:00, 13:00–14:00" in brief.text


async def test_one_call_is_given_all_that_it_needs_and_can_only_read(ask, model, root):
    root.write("context/agents/profile/writing-style.md", "# Writing style\nShort.\n")
    root.write("context/agents/organisation/people.md", "Helen is my manager.\n")
    model.will(say("Three meetings."))
    brief = await ask("!brief")
    [request] = model.requests
    for part in ("Wants a staff role", "Monday: Omar", "Roadmap", "Read the pack", "Writing style"):
        assert part in request.everything
    assert "Shipped the ledger" not in request.everything
    assert "Thinking of leaving" not in request.everything
    assert not {"write_file", "append_file", "draft"} & set(request.tools)
    assert (brief.agents_used, brief.commit) == (("Organisation", "Profile"), root.head)
    assert "1-1s/priya-nair/2027-01-05.md" in brief.aside


async def test_it_is_written_again_only_when_an_input_changes(ask, model, root, clock):
    model.will(read_file("meeting-notes/2026-12-20-retro.md"), say("One."))
    first = await ask("!brief")
    clock.advance(hours=1)
    again = await ask("!brief")
    assert (again.text, again.agents_used, again.commit) == ("One.", first.agents_used, None)

    model.will(say("Two."), say("Three."), say("Four."))
    root.edit("meeting-notes/2026-12-20-retro.md", "well", "very well")
    assert (await ask("!brief")).text == "Two."
    root.edit("tasks.md", "Read the pack", "Read the long pack")
    assert (await ask("!brief")).text == "Three."
    assert (await ask("!brief --fresh")).text == "Four."
    assert root.files("briefs/2027-01-12*") == [FILE]


@pytest.mark.parametrize("looking", [call("search", query="vendor"), list_files("documents")])
async def test_after_a_search_any_new_file_is_an_input(ask, model, root, looking):
    model.will(looking, say("One."), say("Two."))
    assert [(await ask("!brief")).text for _ in range(2)] == ["One.", "One."]
    root.write("documents/vendor.md", "The vendor pulled out.\n")
    assert (await ask("!brief")).text == "Two."


@pytest.mark.parametrize("path", ["meeting-notes/2026-12-20-retro.md", "documents/not-yet.md"])
async def test_a_file_saved_after_the_model_asked_for_it_is_a_change(ask, model, root, path):
    def saved_meanwhile(request):
        root.write(path, "Newer.\n")
        return say("One.")

    model.will(read_file(path), saved_meanwhile, say("Two."))
    assert [(await ask("!brief")).text for _ in range(2)] == ["One.", "Two."]


async def test_a_brief_that_the_owner_edited_is_not_overwritten(ask, model, root):
    model.will(say("One."), say("Two."))
    await ask("!brief")
    root.edit(FILE, "One.", "One. My own remark.")
    await ask("!brief --fresh")
    assert "My own remark." in root.read(FILE)
    assert "Two." in root.read("briefs/2027-01-12-brief-2.md")
    assert (await ask("!brief")).text == "Two."


async def test_when_the_model_fails_the_owner_gets_the_facts_and_the_reason(ask, model, root):
    model.will(refuse(401, "authentication_error"))
    brief = await ask("!brief")
    assert "3 meetings" in brief.text
    assert "key was refused" in brief.footer[0]
    assert not root.exists(FILE)


async def test_an_unreadable_calendar_never_reads_as_no_meetings(ask, ask_without_model, root):
    root.write("calendar/work.ics", "<html>Sign in</html>")
    brief = await ask_without_model("!brief")
    assert "meetings unknown" in brief.text
    assert "calendar/work.ics" in brief.footer[0]


async def test_the_owners_command_file_replaces_the_prompt(ask, model, root):
    root.write(".agents/commands/brief.md", "Write my brief as a haiku.")
    model.will(say("A haiku."))
    await ask("!brief --date tomorrow")
    assert "as a haiku" in model.last.newest
    assert "180 words" not in model.last.newest
    assert "Wed 13 Jan: 1 meeting" in model.last.newest
    assert root.exists("briefs/2027-01-13-brief.md")


async def test_promises_come_with_buttons_and_sources_go_in_the_thread(bot, model, root):
    model.will(say("Three meetings."))
    reply = await bot.command("brief")
    brief, sources = reply.messages
    assert brief["text"] == "Three meetings."
    assert (sources["thread_ts"], sources["text"][:8]) == (brief["ts"], "Sources:")
    assert reply.buttons == ["Done", "Snooze", "Done", "Snooze", "Why"]
    assert (FILE in shown(brief), FILE in shown(sources)) == (False, True)
    await reply.click("Done", 1)
    assert "- [x] Cost estimate" in root.read("tasks.md")


async def test_the_facts_name_each_promise_once_and_its_buttons_are_on_that_line(bot, model, root):
    model.will(refuse(401, "authentication_error"))
    blocks = (await bot.command("brief")).messages[0]["blocks"]
    said = shown({"blocks": blocks})
    assert [said.count(each) for each in ("Send the plan", "Cost estimate", "or old")] == [1] * 3
    above = [line["text"] for line, below in pairwise(blocks) if "Snooze" in str(below)]
    assert [line.split(" (")[0] for line in above] == ["- Send the plan", "- Cost estimate"]


async def test_the_saved_facts_hold_old_promises_too(ask_without_model, root):
    await ask_without_model("!brief")
    assert "- Cost estimate (waiting on Omar Said, 42 days old)" in root.read(FILE)


async def test_it_is_told_what_the_days_invitations_ask_for(ask, model):
    model.will(say("Three meetings."))
    await ask("!brief")
    assert "Pick a vendor" in model.last.newest


async def test_a_brief_that_could_not_be_filed_says_so_under_its_text(ask, model, root):
    root.git("checkout", "--quiet", "--detach")
    model.will(say("Three meetings."))
    brief = await ask("!brief")
    assert brief.footer[0].startswith("Not written yet.")
    assert "Saved as" not in brief.aside


async def test_the_end_of_day_brief(ask, model, root, clock):
    model.will(say("The morning's words."), say("Closed two."))
    await ask("!brief")
    root.edit("tasks.md", "[ ] Read the pack", "[x] Read the pack")
    root.write("meeting-notes/2027-01-12-budget-review.md", "Chose Acme.\n")
    clock.advance(hours=10)
    await ask("!eod")
    given = model.last.newest
    assert "Tue 12 Jan: 2 closed, 1 slipped, 2 meetings with no notes." in given
    assert "no notes**\n- 10:00–10:30 Priya 1:1\n- 14:30–15:30 Hiring sync" in given
    for part in ("The morning's words.", "Chose Acme.", "Wed 13 Jan, 09:30–10:00 Roadmap"):
        assert part in given
    assert "digest:" not in given
    assert (await ask("!eod")).text == "Closed two."


async def test_catching_up_reaches_past_the_fourteen_days(ask, model, root):
    root.write("saved/2026-12-16-C1-1.1.md", "> The audit moved\n")
    root.write("saved/2026-12-01-C1-2.2.md", "> Before the leave\n")
    model.will(say("Send the plan first."))
    await ask("!catchup 2026-12-15")
    given = model.last.newest
    assert "1 fell due, 1 message saved" in given
    for part in ("The audit moved", "I argued for Acme", "Thinking of leaving"):
        assert part in given
    assert "Before the leave" not in model.last.everything
    assert "Shipped the ledger" not in model.last.everything


async def test_words_before_a_tool_call_are_no_part_of_a_brief(ask, model):
    model.will(say("Let me look.") & read_file("tasks.md"), say("Three meetings."))
    assert (await ask("!brief")).text == "Three meetings."
