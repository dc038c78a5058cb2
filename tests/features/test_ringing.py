"""Reminders ring once, on time or late. It is Tuesday 12 January 2027, 08:00."""

import asyncio
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from costa_bot import Request
from costa_bot.assistant import scheduler
from costa_bot.engine.registry import Feature
from costa_bot.settings import Settings
from tests.harness.owner import PERMALINK, share
from tests.servers.local import until
from tests.servers.script import say

WEEKLY = "- [ ] Plan ⏰ 2027-01-12 09:00 🔁 every week\n"


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)


@pytest.fixture
def rings_at(costa, clock):
    """The message that a tick at this time in UTC sends, if any."""

    async def tick(utc):
        clock.now = datetime.fromisoformat(f"2027-{utc}").replace(tzinfo=UTC)
        for job in scheduler.due_jobs(costa.snapshot()):
            return await costa.run(replace(job.request, key=job.key))
        return None

    return tick


async def press(costa, outcome, label):
    return await costa.run(Request.of(next(b for b in outcome.actions if b.label == label)))


async def next_message(bot):
    await until(lambda: bot.unread().messages, "the reminder")
    return await bot.settled()


async def test_it_rings_once_across_a_restart_with_no_model(bot, root, clock, model):
    await bot.dm("!remind tell &lt;!channel&gt; *now* at 9")
    clock.advance(hours=1)
    ring = await next_message(bot)
    assert "<!channel>" not in ring.text
    assert "\\*now\\*" in ring.text
    assert ring.buttons == ["Done", "Snooze an hour", "Snooze until tomorrow"]
    await bot.restart()
    assert len((await ring.click("Snooze an hour")).messages) == 1
    clock.advance(hours=1)
    await (await next_message(bot)).click("Done")
    assert "- [x] tell" in root.read("tasks.md")
    assert not model.requests


async def test_it_waits_neither_for_a_long_answer_nor_for_a_feed(bot, root, clock, model):
    gate = asyncio.Event()
    model.will(say("At last.").held(gate))
    await bot.dm("think hard", wait=False)
    await until(lambda: model.requests, "the model call")
    bot.costa.refresh_feeds = gate.wait
    root.write("tasks.md", "- [ ] Call Owen ⏰ 2027-01-12 09:00\n")
    clock.advance(hours=1)
    await until(lambda: "Call Owen" in bot.unread().text, "the reminder")
    gate.set()
    assert "At last." in (await bot.settled()).text


async def test_many_missed_ones_come_as_one_message_even_with_the_state_lost(bot, root):
    await bot.stop()
    shutil.rmtree(Settings.load().state_folder())
    root.write("tasks.md", "".join(f"- [ ] Call {n} ⏰ 2027-01-11 09:{n}\n" for n in range(10, 50)))
    await bot.start()
    ring = await next_message(bot)
    assert len(ring.messages) == 1
    assert "40 reminders, all of them late" in ring.text
    assert "Call 49 (late: it was for Mon 11 Jan at 09:49)" in ring.text


async def test_a_saved_message_comes_back_with_its_link(bot, root, clock):
    await bot.dm("", attachments=[share("!todo pay me ⏰ 2020-01-01 09:00")])
    [path] = root.files("saved/*")
    question = await bot.dm(f"!remind-saved {path}")
    assert "today at 09:00" in (await question.click("In an hour")).text
    assert "Fri 15 Jan at 16:00" in (await question.reply("Friday at 4")).text
    assert "pay me" not in root.read("tasks.md")
    clock.advance(hours=1)
    ring = await next_message(bot)
    assert "!todo pay me" in ring.text
    assert PERMALINK in ring.text


async def test_a_clock_set_back_or_a_reworded_line_does_not_ring_again(root, rings_at):
    root.write("tasks.md", "- [ ] Call Owen ⏰ 2027-01-12 09:00\n")
    assert not await rings_at("01-12 08:59")
    assert (await rings_at("01-12 09:00")).text == "⏰ Call Owen"
    assert not await rings_at("01-12 08:30")
    root.write("tasks.md", "# Tasks\n- [ ] Call Owen today ⏰ 2027-01-12 09:00\n")
    assert not await rings_at("01-12 09:01")
    root.write("tasks.md", root.read("tasks.md") + "- [ ] Book a room ⏰ 2027-01-12 09:00\n")
    assert "Book a room (late" in (await rings_at("12-01 09:00")).text
    assert not await rings_at("12-02 09:00")


@pytest.mark.parametrize(("day", "utc"), [("03-28", "01:30"), ("10-31", "00:30")])
async def test_a_time_that_the_clocks_skip_or_repeat_rings_once(root, rings_at, day, utc):
    root.write("tasks.md", f"- [ ] Check the batch ⏰ 2027-{day} 01:30 🔁 every day\n")
    times = [f"0{hour}:{minute}" for hour in range(4) for minute in ("00", "30")]
    assert [each for each in times if await rings_at(f"{day} {each}")] == [utc]


async def test_in_an_hour_is_an_hour_when_the_clocks_go_back(ask, rings_at):
    await rings_at("10-31 00:30")
    await ask("!remind check the batch in an hour")
    assert not await rings_at("10-31 01:29")
    assert (await rings_at("10-31 01:30")).text == "⏰ check the batch"


@pytest.mark.parametrize("answer", ["nothing", "Done", "Snooze until tomorrow", "a tick"])
async def test_a_series_rings_at_every_occurrence_done_or_not(costa, root, rings_at, answer):
    root.write("tasks.md", WEEKLY)
    ring = await rings_at("01-12 09:00")
    if answer == "a tick":
        root.edit("tasks.md", "[ ]", "[x]")
    elif answer != "nothing":
        await press(costa, ring, answer)
    assert not await rings_at("01-12 09:05")
    assert bool(await rings_at("01-13 09:00")) == answer.startswith("Snooze")
    assert not await rings_at("01-19 08:59")
    assert (await rings_at("01-19 09:00")).text == "⏰ Plan"
    assert (await rings_at("03-03 12:00")).text == "⏰ Plan (late: it was for Tue 2 Mar at 09:00)"
    await press(costa, ring, "Stop repeating")
    assert not await rings_at("03-09 09:00")


async def test_a_job_that_waited_rings_what_is_due_when_it_runs(costa, root, clock, rings_at):
    root.write("tasks.md", "- [ ] Call Owen ⏰ 2027-01-12 08:00\n")
    [job] = scheduler.due_jobs(costa.snapshot())
    root.edit("tasks.md", "[ ]", "[x]")
    assert not (await costa.run(replace(job.request, key=job.key))).text
    root.edit("tasks.md", "[x]", "[ ]")
    assert "Call Owen" in (await rings_at("01-12 08:01")).text


async def test_a_private_task_file_rings_and_stays_from_the_model(root, rings_at):
    root.write("tasks.md", f"---\nprivate: true\n---\n{WEEKLY}")
    ring = await rings_at("01-12 09:00")
    assert (ring.text, ring.is_private) == ("⏰ Plan", True)


def test_one_features_fault_does_not_stop_the_others(costa, root, caplog):
    root.write("tasks.md", "- [ ] Call Owen ⏰ 2027-01-12 08:00\n")
    snapshot, faults = costa.snapshot(), scheduler.FaultLog()
    features = (Feature((), jobs=lambda snapshot: 1 / 0), *snapshot.registry.features)
    for _ in range(2):
        assert len(scheduler.due_jobs(snapshot, features, faults)) == 1
        faults.next_tick()
    assert caplog.text.count("The schedule met a bug") == 1
