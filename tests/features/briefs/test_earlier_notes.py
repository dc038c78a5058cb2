"""Which earlier notes an artefact stands on, and what it shows of them with no model."""

import pytest

from costa_bot import Upload
from tests.harness.calendars import attendee, event, ics
from tests.servers.script import refuse, say

GUESTS = (attendee("Priya Nair", "priya@example.com"), attendee("Lee Park", "lee@example.com"))
CAPTIONS = (
    "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nRobin Owner: How is it going?\n\n"
    "00:00:03.000 --> 00:00:04.000\nPriya Nair: I have an offer.\n"
)


def on_friday(title, hour, *lines):
    return event(title, f"20270115T{hour}00", f"20270115T{hour}30", *lines)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("meeting-notes/2027-01-08 Priya 1-1.md", "I have an offer.\n"),
        ("meeting-notes/GMT20270108-100000_Recording.vtt", CAPTIONS),
        ("1-1s/priya-nair/2027-01-08.vtt", CAPTIONS),
    ],
)
async def test_a_1_on_1_counts_wherever_it_is_filed(ask_without_model, root, path, text):
    root.write(path, text)
    prep = (await ask_without_model("!prep priya")).text
    assert "Last met Fri 8 Jan" in prep
    assert "I have an offer." in prep
    assert "Priya Nair: 4 days ago" in (await ask_without_model("!people")).text
    assert "last note 4 days ago" in (await ask_without_model("!brief")).text
    assert "an offer" not in (await ask_without_model("!prep omar")).text
    noted = await ask_without_model("!note priya: More. --date 2027-01-08")
    assert noted.data["path"] == "1-1s/priya-nair/2027-01-08.md"


async def test_an_uploaded_transcript_is_the_notes_of_todays_1_on_1(ask_without_model, clock):
    clock.advance(hours=3)
    assert "1 meeting with no notes" in (await ask_without_model("!eod")).text
    await ask_without_model(verb="upload", uploads=(Upload("Recording.vtt", CAPTIONS.encode()),))
    assert "no notes" not in (await ask_without_model("!eod")).text


async def test_a_checkbox_in_such_a_note_can_be_closed(ask_without_model, root):
    root.write("meeting-notes/2027-01-08 Priya 1-1.md", "- [ ] Counter the offer\n")
    assert "Counter the offer" in (await ask_without_model("!tasks priya")).text
    assert (await ask_without_model("!done counter")).text.startswith("Done: Counter the offer")


async def test_a_page_of_goals_is_no_meeting(ask_without_model, root):
    root.write("1-1s/priya-nair/goals.md", "---\ncreated: 2027-01-11\n---\nBecome staff.\n")
    assert "Last met Tue 5 Jan" in (await ask_without_model("!prep priya")).text
    assert "last note 7 days ago" in (await ask_without_model("!brief")).text


async def test_with_no_model_a_prep_shows_the_last_note_and_mentions(ask_without_model):
    prep = await ask_without_model("!prep priya")
    assert "**Last time**\n- Wants a staff role.\n" in prep.text
    assert prep.text.endswith("- Sun 20 Dec 2026: Priya led the incident well.")
    assert "meeting-notes/2026-12-20-retro.md" in prep.sources


async def test_an_invitation_shown_for_a_failed_model_is_not_its_own_words(ask, model):
    model.will(refuse(401, "authentication_error"), say("Hello."))
    text = (await ask("!meeting budget")).text
    assert "- Pick a vendor\n- With Priya Nair, Omar Said" in text
    assert "**Last time**\n- I argued for Acme." in text
    await ask("hello")
    assert "Get a quote" in model.last.everything
    assert model.last.body["messages"][1]["content"][0]["text"] == "Noted."


async def test_a_meetings_actions_stand_as_their_newest_copy_has_them(ask_without_model, root):
    root.write("calendar/more.ics", ics(on_friday("Team meeting", 10, *GUESTS)))
    root.write("meeting-notes/2027-01-01-team.md", "- [ ] Tell Lee\n- [ ] Book a room\n")
    root.write("meeting-notes/2027-01-08-team-meeting.md", "- [x] Tell Lee\n- [ ] Book a room\n")
    root.write("meeting-notes/2027-01-10-team-meeting.png", "")
    root.write("meeting-notes/2027-01-11-team-retro.md", "- [ ] Fewer meetings\n")
    root.write(
        "tasks.md",
        "- [ ] Plan the team offsite\n"
        "- [ ] Get a price (source:: meeting-notes/2027-01-08-team-meeting.md)\n",
    )
    text = (await ask_without_model("!meeting team meeting")).text
    assert "Last notes Fri 8 Jan" in text
    assert "**Open actions**\n- Get a price\n- Book a room (4 days old)\n\n" in text


async def test_a_meeting_is_told_from_one_that_differs_by_how_often(ask_without_model, root):
    root.write("calendar/more.ics", ics(on_friday("Daily ops", 10), on_friday("Weekly ops", 11)))
    root.write("meeting-notes/2027-01-11-daily-ops.md", "Quiet.\n")
    text = (await ask_without_model("!meeting weekly ops")).text
    assert text == "Fri 15 Jan, 11:00–11:30 Weekly ops."


async def test_a_meeting_is_given_news_of_what_its_invitation_asks(ask, model, root):
    root.write("journal/2027-01-04.md", "The vendor doubled its price.\n")
    model.will(say("Decide."))
    await ask("!meeting budget")
    assert "doubled its price" in model.last.newest


@pytest.mark.parametrize(
    ("title", "word", "is_found"),
    [
        ("Headcount review", "headcount", True),
        ("Monthly Headcount Discussion", "headcount", True),
        ("Platform sync", "platform", False),
        ("Weekly review", "weekly", False),
    ],
)
async def test_with_a_bare_invitation_a_meeting_is_about_what_it_goes_over(
    ask_without_model, root, title, word, is_found
):
    root.write("calendar/more.ics", ics(event(title, "20270115T1100", "20270115T1130")))
    root.write("journal/2027-01-04.md", f"Cut to four {word}.\n- [ ] Send the {word} split\n")
    prep = await ask_without_model(f"!meeting {title}")
    assert ("Cut to four" in prep.text, f"{word} split" in prep.text) == (is_found, is_found)
    assert ("little to go on" in str(prep.footer)) != is_found


async def test_the_next_meeting_is_not_lunch(ask_without_model, root, clock):
    root.write("calendar/more.ics", ics(event("Lunch", "20270112T1200", "20270112T1300")))
    clock.advance(hours=3)
    assert "Budget review" in (await ask_without_model("!meeting")).text


@pytest.mark.parametrize("verb", ["meeting roadmap", "catchup 2027-01-08"])
async def test_a_dropped_transcript_is_given_as_its_text(ask, model, root, verb):
    root.write("meeting-notes/2027-01-08-roadmap.vtt", CAPTIONS.replace("Priya Nair", "Lee Park"))
    model.will(say("Done."))
    await ask(f"!{verb}")
    assert "[00:00:03] Lee Park: I have an offer." in model.last.newest


async def test_days_away_are_no_meeting_and_a_long_event_names_its_days(ask_without_model, root):
    away = event("OOO", "20270114T0000", "20270116T0000")
    root.write("calendar/more.ics", ics(away, event("Offsite", "20270118T1400", "20270120T1200")))
    assert "no meetings" in (await ask_without_model("!brief --date friday")).text
    assert "All day OOO" in (await ask_without_model("!agenda friday")).text
    brief = await ask_without_model("!brief --date 2027-01-19")
    assert "Mon 14:00–Wed 12:00 Offsite" in brief.text


async def test_catching_up_names_a_broken_calendar_and_refuses_the_future(ask_without_model, root):
    root.write("calendar/work.ics", "<html>Sign in</html>")
    assert "calendar/work.ics" in (await ask_without_model("!catchup monday")).footer[0]
    assert "still to come" in (await ask_without_model("!catchup 2027-02-01")).text


async def test_a_doubtful_note_on_a_meetings_matter_is_withheld_and_counted(
    ask_without_model, root
):
    root.write("calendar/more.ics", ics(event("Headcount review", "20270115T1100", None)))
    root.write("inbox/2027-01-05 skip-level.md", "They fear the headcount cut.\n")
    prep = await ask_without_model("!meeting headcount")
    assert "fear" not in prep.text and "1 note was withheld" in str(prep.footer)
