import json
from datetime import timedelta

import pytest

from costa_bot import Outcome, Request
from costa_bot.assistant import scheduler
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.registry import Job
from costa_bot.handlers.outbound.blocks import reply_messages
from costa_bot.handlers.outbound.controls import pressed_button
from tests.harness.owner import buttons_in
from tests.servers.local import until
from tests.servers.script import say, write_file


@pytest.fixture
async def proposal(bot, model):
    model.will(write_file(".agents/rules/new.md", "Be brief."), say("Proposed."))
    return await bot.dm("add a rule")


async def test_reject_asks_why_and_keeps_the_reason(proposal):
    assert "Rejected proposal" in (await proposal.click("Reject", why="Too terse --note")).text
    assert "Too terse --note" in (await proposal.click("Approve")).text


async def test_a_form_that_is_cancelled_rejects_nothing(bot, proposal):
    await proposal.click("Reject", wait=False)
    await bot.form()
    assert "1 proposal to review" in (await bot.dm("!proposals")).text


async def test_reject_still_rejects_when_no_form_can_open(bot, slack, proposal):
    slack.fail_next("views.open", "expired_trigger_id")
    await proposal.click("Reject", wait=False)
    await until(lambda: "Rejected proposal" in bot.unread().text)


async def test_the_reject_of_an_old_message_acts_at_once(bot, proposal):
    [message] = proposal.messages
    old = json.loads(json.dumps(message).replace("costa_ask_why", "costa_verb_reject"))
    offered = (each for block in old["blocks"] for each in buttons_in(block))
    reject = next(each for each in offered if each["text"]["text"] == "Reject")
    assert "Rejected proposal" in (await bot.press(old, reject)).text


@pytest.mark.parametrize(("path", "rows"), [("1-1s/priya-nair/2027-01-05.md", 4), ("x" * 300, 8)])
def test_a_lists_item_is_one_row_whose_menu_holds_its_whole_buttons(path, rows):
    def card(number):
        at, text = {"at": f"{path}:{number}:0123456789ab"}, "Отправить “план” " * 3
        snooze = Button("Snooze", "snooze", text, at | {"until": "2027-01-13"}, once=False)
        return Card("Send the plan", (Button("Done", "done", text, at), snooze))

    cards = tuple(map(card, range(4)))
    [message] = reply_messages(Outcome("1", "done", "", cards=cards))
    pressed = [pressed_button(each) for block in message.blocks for each in buttons_in(block)]
    assert pressed == [button for each in cards for button in each.actions]
    assert len(message.blocks) == rows


async def test_a_job_with_nothing_to_say_is_silent_and_another_is_a_new_message(
    bot, slack, clock, monkeypatch
):
    quiet = Request(verb="import-later", options={})
    jobs = [
        Job(f"test {r.verb}", r, clock() + timedelta(hours=1))
        for r in (quiet, Request(verb="people"))
    ]
    monkeypatch.setattr(scheduler, "due_jobs", lambda *asked: jobs)
    await bot.restart()
    await until(lambda: bot.costa.store.inbox.has("job test people"))
    [message] = (await bot.settled()).messages
    assert "thread_ts" not in message and len(message["versions"]) == 1
