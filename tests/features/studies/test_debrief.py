"""However notes of a meeting arrive, they are filed and their promises are offered."""

import pytest

from tests.features.studies.answers import item, items
from tests.servers.script import run, say

NOTES = "Good chat. I will send her the ladder by Friday. She will draft the plan."
LADDER = item(
    "owe", "Send the ladder", "I will send her the ladder by Friday", person="Priya", due="Friday"
)
PLAN = item("waiting", "Draft the plan", "She will draft the plan", person="Priya")


@pytest.fixture(autouse=True)
def priya(root):
    root.write("1-1s/Priya Nair.md", "## 2027-01-05\nShe will draft the old plan.\n")


async def test_notes_are_filed_in_the_owners_form_and_promises_are_offered(bot, model, root):
    model.will(items(LADDER, PLAN))
    reply = await bot.dm(f"!debrief Priya: {NOTES}")
    assert f"## 2027-01-12\n\n{NOTES}" in root.read("1-1s/Priya Nair.md")
    assert "old plan" not in model.last.newest and "1-on-1 with Priya Nair" in model.last.newest
    await reply.click("Accept all")
    assert "#owe" in root.read("tasks.md") and "📅 2027-01-15" in root.read("tasks.md")
    assert "Draft the plan [[Priya Nair]] #waiting" in root.read("tasks.md")


async def test_a_meetings_notes_are_named_as_the_others_are(ask_without_model, root):
    root.write("meeting-notes/2027-01-04 Staff meeting.md", "Earlier.\n")
    filed = await ask_without_model("!debrief Kite steering: we slip")
    await ask_without_model("!debrief Kite steering: by a week")
    assert "No model" not in filed.text and "checkboxes" in filed.footer[0]
    assert root.read("meeting-notes/2027-01-12 Kite steering.md").endswith("we slip\n\nby a week\n")


async def test_a_promise_between_others_and_a_tracked_box_are_not_offered(ask, model):
    other = item(
        "waiting", "Send photos", "Sam will send Nina the photos", person="Sam", for_another=True
    )
    boxed = item("owe", "Book the room", "book the big room for her", person="Priya")
    model.will(items(other, boxed))
    said = "Sam will send Nina the photos.\n- [ ] me: book the big room for her"
    outcome = await ask(f"!debrief Priya: {said}")
    assert outcome.data["promises"] == []
    assert "between other people: 1 promise" in outcome.text and "Tracked already" in outcome.text


async def test_notes_typed_in_chat_are_filed_word_for_word(bot, model, root):
    model.will(run("debrief", "Priya"), say("Filed."), items(LADDER))
    reply = await bot.dm(NOTES)
    assert NOTES in root.read("1-1s/Priya Nair.md") and "Accept" in reply.buttons


async def test_a_reply_to_anything_to_note_offers_its_promises(ask, model, root):
    asked = await ask("!ask-for-note Priya")
    model.will(items(LADDER))
    filed = await ask(NOTES, conversation="thread", follows=asked.run)
    assert NOTES in root.read("1-1s/Priya Nair.md")
    assert [each["text"] for each in filed.data["promises"]] == ["Send the ladder"]


async def test_a_new_name_is_never_taken_for_a_meeting(ask_without_model, root):
    asked = await ask_without_model("!debrief Sam: he finds Priya hard to work with")
    assert asked.status == "failed" and not root.files("meeting-notes/*")
    await ask_without_model("1-on-1")
    assert root.files("1-1s/[sS]am*")


async def test_a_promise_for_next_week_is_due_at_its_end(ask, model):
    roster = item(
        "waiting", "Send it", "She will send it next week", person="Priya", due="next week"
    )
    model.will(items(roster))
    outcome = await ask("!debrief Priya: She will send it next week")
    assert outcome.data["promises"][0]["due"] == "2027-01-22"
