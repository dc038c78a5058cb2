"""Setting and listing reminders. It is Tuesday 12 January 2027, 08:00."""

import pytest

from costa_bot.settings import Settings
from tests.harness.calendars import attendee, event, ics
from tests.servers.script import call, say


@pytest.fixture
def do(ask_without_model):
    return ask_without_model


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("me at 3 to call Owen", "call Owen ⏰ 2027-01-12 15:00 ➕"),
        ("me to call Owen in two hours", "call Owen ⏰ 2027-01-12 10:00 ➕"),
        ("tomorrow morning: call Owen", "call Owen ⏰ 2027-01-13 09:00 ➕"),
        ("me every Monday at 9 to plan", "plan ⏰ 2027-01-18 09:00 🔁 every week on Monday"),
        ("every day to stretch at 7", "stretch ⏰ 2027-01-13 07:00 🔁 every day"),
        ("pay every 2 weeks at 4pm starting Friday", "pay ⏰ 2027-01-15 16:00 🔁 every 2 weeks"),
        ("ask about Friday at 3 --at tomorrow 4pm", "ask about Friday at 3 ⏰ 2027-01-13 16:00"),
        ("call --at 2027-02-01 15:00 --every week", "call ⏰ 2027-02-01 15:00 🔁 every week ➕"),
        ("call --at 7am --every weekday", "call ⏰ 2027-01-13 07:00 🔁 every weekday"),
        ("call --at every Friday at 4", "call ⏰ 2027-01-15 16:00 🔁 every week on Friday"),
        ("pay --at 31 Jan --every month", "pay ⏰ 2027-01-31 09:00 🔁 every month on the last"),
        ("a ⏰ 2020-01-01 09:00 🔁 daily --at 3", "a 2020-01-01 09:00 daily ⏰ 2027-01-12 15:00"),
    ],
)
async def test_a_reminder_is_a_line_of_the_task_file(do, root, typed, line):
    outcome = await do(f"!remind {typed}")
    assert f"- [ ] {line}" in root.read("tasks.md"), outcome.text
    assert f"at {outcome.data['at'][11:16]}" in outcome.text
    assert outcome.commit


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("call Owen today at 7am", "has passed"),
        ("call Owen --at soonish", "is not a time"),
        ("stretch every 30 minutes", "more than once a day"),
        ("me at 3", "what to remind you of"),
        ("before my next meeting with Owen to ask", "no meeting with Owen"),
    ],
)
async def test_what_cannot_ring_is_refused(do, root, typed, fault):
    outcome = await do(f"!remind {typed}")
    assert (outcome.status, root.status, outcome.commit) == ("failed", "", None)
    assert fault in outcome.text


async def test_with_no_time_it_asks_when(do, root):
    question = await do("!remind call Owen")
    assert "When should I remind you?" in question.text
    await do("at 4", follows=question.run, conversation="thread")
    assert "call Owen ⏰ 2027-01-12 16:00" in root.read("tasks.md")


async def test_a_time_that_the_shell_split_from_its_flag_is_not_dropped(do):
    once = await do("call Owen 3pm", verb="remind", options={"at": "tomorrow"})
    assert (once.data["text"], once.data["at"]) == ("call Owen", "2027-01-13T15:00:00+00:00")
    routine = await do("list hires 2 16:00", verb="routine", options={"every": "monthly"})
    assert routine.data["schedule"] == "monthly 2 16:00"


async def test_the_shell_is_told_when_nothing_will_ring(do):
    assert "nothing will ring" in (await do("!remind call Owen at 3")).text
    (Settings.load().state_folder() / "alive").touch()
    assert "nothing will ring" not in (await do("!reminders")).text


@pytest.mark.parametrize(
    ("typed", "at"),
    [
        ("me before my next meeting with Priya to ask", "01-13 10:50"),
        ("to ask an hour before my next 1:1 with Priya", "01-14 09:00"),
        ("ask --at before I see Acme", "01-15 13:50"),
    ],
)
async def test_before_the_next_meeting_with_someone(do, root, typed, at):
    root.write("1-1s/priya/2027-01-05.md", "Notes.\n")
    guests = [attendee(name, f"{name}@example.com") for name in ("Priya", "Owen", "Sam")]
    events = (
        event("Priya 1:1", "20270112T0700", "20270112T0730"),
        event("Planning", "20270113T1100", "20270113T1200", *guests),
        event("Priya 1:1", "20270114T1000", "20270114T1030"),
        event("Acme renewal", "20270115T1400", "20270115T1500"),
    )
    root.write("calendar/work.ics", ics(*events))
    outcome = await do(f"!remind {typed}")
    assert f"- [ ] ask ⏰ 2027-{at}" in root.read("tasks.md"), outcome.text
    assert "That is before" in outcome.text


async def test_a_sentence_sets_one_and_the_model_is_given_the_exact_time(ask, model, root):
    options = {"at": "in 2 hours"}
    model.will(call("run", verb="remind", text="Call Owen", options=options), say("At 10:00."))
    assert (await ask("remind me to call Owen in a couple of hours")).commit
    assert "Call Owen ⏰ 2027-01-12 10:00" in root.read("tasks.md")
    assert "today at 10:00" in model.last.everything


@pytest.mark.parametrize(
    "line",
    [
        "- [ ] Call finance ⏰ 2027-02-04 15:00",
        "* [] Call finance ⏰️2027-02-04T15:00:00",
        "  - [ ] ⏰ 2027-02-04 15:00 Call finance",
        "- [ ] Call finance ⏰ 2027-02-04 3pm",
        "- [ ] Call finance ⏰ 2027-02-04 3:00 p.m.",
        "- [ ] Call finance ⏰\xa02027/2/4  15.00",
        "- [ ] Call finance ⏰ Thu 4 Feb 2027, at 15h00",
        "- [ ] Call finance ⏰ 15:00 on 2027-02-04",
        "- [ ] Call finance ⏰ 3pm 📅 2027-02-04",
    ],
)
async def test_a_line_is_read_as_people_type_it(do, root, line):
    root.write("tasks.md", f"\ufeff# Tasks\r\n{line}\r\n")
    at = "2027-02-04T15:00:00+00:00"
    listed = {"text": "Call finance", "at": at, "every": None, "path": "tasks.md", "line": 2}
    assert (await do("!reminders")).data == [listed]


@pytest.mark.parametrize(
    ("path", "line", "fault"),
    [
        ("tasks.md", "- [ ] Call ⏰ tomorrow 3pm", "no clear day and time"),
        ("tasks.md", "- [ ] Call ⏰ 15:00", "no clear day and time"),
        ("tasks.md", "- [ ] Call ⏰ 02/04/2027 15:00", "no clear day and time"),
        ("tasks.md", "- [ ] Call ⏰ 2027-02-30 15:00 📅 2027-03-01", "no clear day and time"),
        ("tasks.md", "- [ ] Call ⏰ 2027-02-04 25:00", "no clear day and time"),
        ("tasks.md", "- [ ] Call ⏰ 2027-02-04 15:00 🔁 now and then", "only once"),
        ("tasks.md", "- Call ⏰ 2027-02-04 15:00", "Start it with"),
        ("journal/2027-01-12.md", "- [ ] Call ⏰ 2027-02-04 15:00", "Move it to tasks.md"),
    ],
)
async def test_a_line_that_will_not_ring_is_named(do, root, path, line, fault):
    root.write(path, f"# ⏰ Soon\n{line}\n")
    assert fault in (await do("!reminders")).text
    findings = [each for each in (await do("!doctor")).data if fault in each["message"]]
    assert [(each["path"], each["message"][:6]) for each in findings] == [(path, "Line 2")]


async def test_the_list_gives_each_ones_next_time_and_leaves_out_what_has_ended(do, root):
    root.write(
        "tasks.md",
        "- [ ] Later ⏰ 2027-07-01 09:00\n"
        "- [ ] Plan ⏰ 2026-12-07 09:00 🔁 every week\n"
        "- [x] Finished ⏰ 2027-02-01 09:00\n"
        "- [-] Dropped ⏰ 2027-02-01 09:00 🔁 every day\n"
        "```\n- [ ] An example ⏰ 2027-02-01 09:00\n```\n"
        "## Archive\n- [x] Put away ⏰ 2027-02-01 09:00 🔁 every day\n",
    )
    assert [
        (each["text"], each["at"], each["every"]) for each in (await do("!reminders")).data
    ] == [
        ("Plan", "2027-01-18T09:00:00+00:00", "every week"),
        ("Later", "2027-07-01T09:00:00+01:00", None),
    ]


async def test_a_second_reminder_in_the_same_words_names_the_first(do):
    assert "also" not in (await do("!remind call Owen --at Friday 9am")).text
    outcome = await do("!remind Call Owen --at Friday 2pm")
    assert "It is also set for Fri 15 Jan at 09:00." in outcome.text


@pytest.mark.parametrize("hour", ["07:00", "14:00"])
async def test_the_model_moves_a_reminder_and_sees_it_listed_once(ask, model, root, hour):
    await ask("!remind call Owen --at Friday 9am")
    moving = call("task", action="snooze", text="call Owen", due=f"2027-01-15 {hour}")
    model.will(moving, call("run", verb="reminders"), say("Moved."))
    await ask(f"make that {hour}")
    [line] = [each for each in root.read("tasks.md").splitlines() if "call Owen" in each]
    assert f"⏰ 2027-01-15 {hour}" in line
    assert model.last.results[-1]["content"].count("call Owen") == 1


async def test_a_new_time_moves_the_reminder_and_not_the_task_that_it_is_about(do, root):
    root.write("meeting-notes/2027-01-11-audit.md", "- [ ] sign vendor policy\n")
    await do("!remind sign the vendor policy --at Friday 10am")
    assert (await do("!snooze vendor policy until Friday 4pm")).status == "done"
    assert "⏰ 2027-01-15 16:00" in root.read("tasks.md")
    assert root.read("meeting-notes/2027-01-11-audit.md") == "- [ ] sign vendor policy\n"
