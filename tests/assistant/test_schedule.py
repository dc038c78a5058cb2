from datetime import UTC, datetime

import pytest

from costa_bot.assistant import scheduler
from costa_bot.assistant.scheduler import due_jobs
from tests.harness.calendars import event, ics
from tests.servers.local import until
from tests.servers.script import say

ONE_ON_ONE = ("Priya 1:1", "20270112T1000", "20270112T1030")


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)


@pytest.fixture
def due_at(costa, clock):
    def jobs(utc):
        clock.now = datetime.fromisoformat(utc).replace(tzinfo=UTC)
        return {job.key: job.request.verb for job in due_jobs(costa.snapshot())}

    return jobs


@pytest.mark.parametrize(
    ("now", "keys"),
    [
        ("2027-01-12 07:29", []),
        ("2027-01-12 07:30", ["brief 2027-01-12"]),
        ("2027-01-12 11:29", ["brief 2027-01-12"]),
        ("2027-01-12 11:30", []),
        ("2027-01-13 01:00", ["eod 2027-01-12"]),
        ("2027-01-16 08:00", []),
        ("2027-07-13 06:30", ["brief 2027-07-13"]),
    ],
)
def test_briefs_are_due_on_working_days_for_four_hours(root, due_at, now, keys):
    root.configure('[schedule]\nbrief = "07:30"\neod = "22:00"')
    assert list(due_at(now)) == keys


@pytest.mark.parametrize("day", ["2027-03-28", "2027-10-31"])
def test_a_time_that_a_clock_change_skips_or_repeats_is_one_job(root, due_at, day):
    root.configure('[schedule]\nbrief = "01:30"\ndays = ["sun"]')
    keys = {key for hour in range(8) for key in due_at(f"{day} 0{hour}:45")}
    assert keys == {f"brief {day}"}


def test_nothing_is_due_with_no_schedule_or_on_a_day_away(root, due_at):
    assert not due_at("2027-01-12 08:00")
    root.configure('[schedule]\nbrief = "07:30"')
    away = [
        "BEGIN:VEVENT",
        "UID:a",
        "SUMMARY:Out of office",
        "DTSTART;VALUE=DATE:20270112",
        "END:VEVENT",
    ]
    root.write("calendar/work.ics", ics(away))
    assert not due_at("2027-01-12 08:00")
    assert due_at("2027-01-13 08:00")


def test_only_meetings_with_history_are_prepared_and_a_moved_one_is_followed(root, due_at):
    root.configure("[schedule]\nprep_minutes = 10")
    root.write("1-1s/priya/2027-01-05.md", "Notes.\n")
    root.write("meeting-notes/2027-01-05-budget-review.md", "Notes.\n")
    others = [event(title, *ONE_ON_ONE[1:]) for title in ("Budget review", "Brand new")]
    root.write("calendar/work.ics", ics(*others))
    assert list(due_at("2027-01-12 09:50").values()) == ["meeting"]
    assert not due_at("2027-01-12 10:00")

    root.write("calendar/work.ics", ics(event(*ONE_ON_ONE)))
    assert not due_at("2027-01-12 09:49")
    before = due_at("2027-01-12 09:50")
    root.edit("calendar/work.ics", "20270112T10", "20270112T15")
    assert not due_at("2027-01-12 09:50")
    assert due_at("2027-01-12 14:55") == before
    assert list(before.values()) == ["prep"]


async def test_a_late_brief_is_sent_once_across_restarts_and_notifies(bot, model, root):
    model.will(say("A quiet day."))
    root.configure('[schedule]\nbrief = "07:30"')
    await until(lambda: bot.unread().messages, "the brief")
    brief = await bot.settled()
    assert [version["text"] for version in brief.messages[0]["versions"]] == ["A quiet day."]
    await bot.restart()
    assert len((await bot.dm("!log")).messages) == 1
    assert len(model.requests) == 1


async def test_the_answer_after_a_1_on_1_is_filed_with_that_person(bot, model, root, clock):
    model.otherwise = say("{}")
    root.write("1-1s/priya/2027-01-05.md", "Notes.\n")
    root.write("calendar/work.ics", ics(event(*ONE_ON_ONE)))
    clock.advance(hours=3)
    root.configure("[schedule]\nprep_minutes = 10")
    await until(lambda: bot.unread().messages, "the question")
    question = await bot.settled()
    assert "Anything to note from your 1-on-1 with Priya?" in question.text
    clock.advance(days=1)
    assert "Nothing filed" in (await question.reply("no thanks")).text
    await question.reply("She wants --date flexibility")
    assert "She wants --date flexibility" in root.read("1-1s/priya/2027-01-12.md")


@pytest.mark.parametrize(
    ("title", "is_one_on_one"),
    [
        ("Priya", True),
        ("Catch up with Priya", True),
        ("Sync w/ Priya", True),
        ("Priya - weekly", True),
        ("Priya - Robin", True),
        ("Priya - dentist", False),
        ("Priya - OOO", False),
        ("Promotion case for Priya", False),
    ],
)
def test_with_no_guests_the_title_tells_a_one_on_one(root, due_at, title, is_one_on_one):
    root.configure("[schedule]\nprep_minutes = 10")
    root.write("1-1s/priya.md", "## 2027-01-05\nWords.\n")
    root.write("calendar/work.ics", ics(event(title, *ONE_ON_ONE[1:])))
    assert list(due_at("2027-01-12 09:55").values()) == (["prep"] if is_one_on_one else [])


@pytest.mark.parametrize(
    ("away", "is_quiet"),
    [
        (("Out of office", "20270112T0000", "20270113T0000"), True),
        (("Bank holiday", "20270112", "20270113"), True),
        (("Out of office", "20270112T1400", "20270112T1800"), False),
    ],
)
def test_time_off_quiets_a_day_only_if_it_fills_it(root, due_at, away, is_quiet):
    root.configure('[schedule]\nbrief = "07:30"')
    root.write("calendar/work.ics", ics(event(*away)))
    assert bool(due_at("2027-01-12 08:00")) != is_quiet


async def test_the_answer_about_somebody_with_private_notes_is_private_too(root, ask, model):
    root.configure('private = ["1-1s/Lee Park.md"]')
    root.write("1-1s/Lee Park.md", "## 2027-01-05\nWords.\n")
    root.write("context/people/lee-park.md", "# Lee Park\n")
    asked = await ask("Lee", verb="ask-for-note")
    await ask("Wants to leave.", conversation="thread", follows=asked.run)
    assert "Wants to leave." in root.read("1-1s/Lee Park.md")
    model.will(say("Hello."))
    await ask("hello")
    assert "1-1s/Lee" not in model.last.everything


async def test_thanks_after_the_answer_is_not_filed(root, ask):
    root.write("1-1s/lee.md", "## 2027-01-05\nWords.\n")
    asked = await ask("Lee", verb="ask-for-note")
    thanked = await ask("Thanks!", conversation="thread", follows=asked.run)
    assert thanked.text == "Nothing filed."


def test_a_1_on_1_among_the_meeting_notes_is_history_enough_for_a_prep(root, due_at):
    root.configure("[schedule]\nprep_minutes = 10")
    root.write("context/people/priya.md", "# Priya\n")
    root.write("calendar/work.ics", ics(event(*ONE_ON_ONE)))
    assert not due_at("2027-01-12 09:55")
    root.write("meeting-notes/2027-01-05 Priya 1-1.md", "Words.\n")
    assert list(due_at("2027-01-12 09:55").values()) == ["prep"]
