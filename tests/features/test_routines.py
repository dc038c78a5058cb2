"""Command files that run by themselves. It is Tuesday 12 January 2027, 08:00."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from costa_bot import Request
from costa_bot.assistant import scheduler
from tests.harness.folder import Folder
from tests.servers.local import until
from tests.servers.script import Step, call, say

PATH = ".agents/commands/slipped.md"
REFUSED = Step(status=400, error_type="invalid_request_error", error_message="No.")


def command(schedule):
    return f"---\nschedule: {schedule}\n---\nList what slipped by over $1 million.\n"


@pytest.fixture
def tick(costa, clock):
    """What is run at this time in UTC, if anything."""

    async def run(utc):
        clock.now = datetime.fromisoformat(f"2027-{utc}").replace(tzinfo=UTC)
        for job in scheduler.due_jobs(costa.snapshot()):
            return await costa.run(replace(job.request, key=job.key))
        return None

    return run


async def press(costa, label):
    [card] = (await costa.run(Request("!routines"))).cards
    return await costa.run(Request.of(next(b for b in card.actions if b.label == label)))


@pytest.mark.parametrize(
    ("schedule", "coming"),
    [
        ("daily 09:00", "01-12T09:00"),
        ("weekdays 5pm", "01-12T17:00"),
        ("mon,fri 15:00", "01-15T15:00"),
        ('"Mon, Fri 15:00"  # twice', "01-15T15:00"),
        ("monthly 1 09:00", "02-01T09:00"),
    ],
)
async def test_a_schedule_gives_the_next_run(ask, root, schedule, coming):
    root.write(PATH, command(schedule))
    assert [each["next"] for each in (await ask("!routines")).data] == [f"2027-{coming}:00+00:00"]


@pytest.mark.parametrize("schedule", ["hourly", "weekly 09:00", "0 9 * * 1", "daily 09:00, 15:00"])
async def test_a_schedule_that_cannot_be_followed_is_named(ask, root, tick, schedule):
    root.write(PATH, command(schedule))
    assert not await tick("01-12 15:00")
    for verb in ("routines", "doctor"):
        assert "`schedule` is ignored" in (await ask(f"!{verb}")).text


async def test_a_personal_command_never_runs_by_itself(root, tmp_path, tick, ask):
    root.configure("personal_agents = true")
    root.write(".agents/commands/other.md", "Hello.\n")
    Folder(tmp_path / "user").write(PATH, command("daily 09:00"))
    assert not await tick("01-12 09:00")
    assert "`schedule` is ignored" in (await ask("!routines")).text


async def test_it_answers_in_the_dm_and_is_silent_with_nothing_to_report(
    bot, root, clock, model, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)
    await bot.restart()
    model.will(say("**Nothing to report.**"), say("The launch slipped."))
    root.write(PATH, command("daily 08:00"))
    await until(lambda: model.requests, "the routine")
    assert not (await bot.settled()).messages
    assert "Nothing to report." in model.last.everything
    assert "over $1 million" in model.last.everything
    clock.advance(days=1)
    await until(lambda: bot.unread().messages, "the report")
    report = await bot.settled()
    assert "The launch slipped." in report.text
    assert "is paused" in (await report.click("Pause")).text
    assert len(model.requests) == 2


async def test_it_may_read_and_draft_and_nothing_more(root, tick, model):
    root.write(PATH, command("daily 09:00"))
    before = root.read("tasks.md")
    model.will(
        call("run", verb="todo", text="Sneak in"),
        call("draft", to="Owen", text="Any news?"),
        say("Nothing to report."),
    )
    outcome = await tick("01-12 09:00")
    assert (root.read("tasks.md"), outcome.drafts[0].text) == (before, "Any news?")
    assert outcome.text


async def test_it_runs_once_a_day_and_skips_a_run_half_a_day_late(costa, root, tick, model):
    model.otherwise = say("Two things.")
    root.write(PATH, command("daily 09:00"))
    assert await tick("01-12 20:59")
    root.write(PATH, command("daily 21:00"))
    assert not await tick("01-12 21:00")
    assert not await tick("01-14 09:00")
    assert "Two things." in (await press(costa, "Run now")).text
    assert await tick("01-14 21:00")


async def test_the_list_gives_the_last_result_and_its_cost(ask, root, tick, model):
    model.will(say(" "))
    root.write(PATH, command("daily 09:00"))
    silent = await tick("01-12 09:00")
    listed = await ask("!routines")
    assert "Next run: tomorrow, Wed 13 Jan, at 09:00" in listed.text
    assert "Last run: today at 09:00, nothing to report, $0.0" in listed.text
    assert listed.data[0]["usd"] > 0
    assert (await ask(f"!why {silent.run}")).status == "done"


async def test_three_failures_pause_it_until_it_is_resumed(costa, root, tick, model):
    model.otherwise = REFUSED
    root.write(PATH, command("daily 09:00"))
    texts = [(await tick(f"01-{day} 09:00")).text for day in (12, 13, 14)]
    assert ["paused" in text for text in texts] == [False, False, True]
    assert not await tick("01-15 09:00")
    model.otherwise = say("Back.")
    await tick("01-15 10:00")
    assert "tomorrow" in (await press(costa, "Resume")).text
    assert not await tick("01-15 10:01")
    assert "Back." in (await tick("01-16 09:00")).text


async def test_the_daily_limit_skips_it_and_is_no_failure(root, tick, model):
    root.configure("[limits]\ndaily_usd = 0")
    root.write(PATH, command("daily 09:00"))
    for day in range(12, 17):
        assert "was skipped" in (await tick(f"01-{day} 09:00")).text
    assert not model.requests


async def test_a_pause_is_kept_in_the_file(costa, root, tick):
    root.write(PATH, command("daily 09:00"))
    await press(costa, "Pause")
    assert "enabled: false" in root.read(PATH)
    assert not await tick("01-12 09:00")


@pytest.mark.parametrize(
    "typed", ["send what slipped --every tue 07:00", "every Tuesday at 7, send what slipped"]
)
async def test_a_new_one_first_runs_at_its_next_time(ask, root, tick, typed):
    assert "Tue 19 Jan at 07:00" in (await ask(f"!routine {typed}")).text
    assert "tue 07:00" in root.read(".agents/commands/send-what-slipped.md")
    assert not await tick("01-12 08:01")
    await ask("!routine send what slipped --every fri 16:00")
    assert [each["schedule"] for each in (await ask("!routines")).data] == ["fri 16:00"]


async def test_its_name_never_replaces_a_verb(ask):
    made = await ask("!routine brief --every daily 09:00")
    assert made.data["id"] == ".agents/commands/brief-2.md"


async def test_from_chat_it_is_a_proposal_that_states_the_time_and_the_words(ask, model, tick):
    asked = {"text": "Send me what slipped", "options": {"every": "Friday"}}
    model.will(call("run", verb="routine", **asked), say("Proposed."), say("One thing."))
    outcome = await ask("every Friday, send me what slipped")
    assert "fri 09:00" in outcome.cards[0].text
    assert "Send me what slipped" in outcome.cards[0].text
    assert not await tick("01-15 09:00")
    await ask(f"!approve {outcome.proposal}")
    assert "One thing." in (await tick("01-22 09:00")).text


@pytest.mark.parametrize(
    ("answer", "is_sent"),
    [
        (" ", False),
        ("nothing to report", False),
        ("Nothing to report on the launch, but hiring slipped.", True),
        ("The model gave an empty answer.", True),
    ],
)
async def test_only_no_answer_or_the_agreed_one_is_silence(root, tick, model, answer, is_sent):
    root.write(PATH, command("daily 09:00"))
    model.will(say(answer))
    assert bool((await tick("01-12 09:00")).text) is is_sent
