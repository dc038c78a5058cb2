import asyncio

import pytest

from costa_bot import Costa, Request
from costa_bot.engine import turn
from costa_bot.loop import claude
from tests.servers.local import until
from tests.servers.script import Step, read_file, refuse, say, write_file

WRITE = write_file("plan.md", "The whole plan.\n")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(claude, "RETRY_PAUSES", (0, 0))


async def test_the_fifteenth_step_must_answer(ask, model):
    model.will(*[read_file("tasks.md")] * 14, say("So far."))
    outcome = await ask("dig")
    choices = [seen.body.get("tool_choice") for seen in model.requests]
    assert choices == [None] * 14 + [{"type": "none"}]
    assert model.last.tools == model.requests[0].tools
    assert "No tool calls are left" in model.last.newest
    assert (outcome.status, outcome.text) == ("limit", "So far.")


async def test_a_model_that_never_answers_is_not_called_done(ask, model, root):
    model.will(WRITE, *[read_file("tasks.md")] * 13, write_file("late.md", "x"))
    outcome = await ask("dig")
    assert outcome.status == "limit"
    assert "did not get as far as an answer" in outcome.text
    assert root.exists("plan.md")
    assert not root.exists("late.md")


@pytest.mark.parametrize(
    ("steps", "status", "text"),
    [
        ([say("Hi.").stopping("stop_sequence")], "done", "Hi."),
        ([say(" ")], "done", "The model gave an empty answer."),
        ([say("Half").stopping("max_tokens")], "limit", "Half"),
        ([Step().stopping("max_tokens"), say("Hi.")], "done", "Hi."),
        ([say("One.").stopping("pause_turn"), say("Two.")], "done", "Two."),
        ([say(" ") & read_file("tasks.md"), say("Hi.")], "done", "Hi."),
        ([refuse(429, "rate_limit_error", retry_after="0"), say("Hi.")], "done", "Hi."),
        ([say("Taken back").breaking("overloaded"), say("Hi.")], "done", "Hi."),
    ],
)
async def test_an_odd_ending_still_gives_an_answer(ask, model, steps, status, text):
    model.will(*steps, say("Again."))
    outcome = await ask("hello")
    assert (outcome.status, outcome.text) == (status, text)
    assert (await ask("again")).text == "Again."


@pytest.mark.parametrize("reason", ["max_tokens", "end_turn"])
async def test_a_call_runs_only_when_the_model_stopped_for_it(ask, model, root, reason):
    model.will(WRITE.stopping(reason), say("Never mind."))
    await ask("write")
    assert not root.exists("plan.md")


async def test_a_cut_call_is_asked_for_again_with_more_room(ask, model, root):
    model.will(WRITE.stopping("max_tokens"), WRITE, say("Written."))
    await ask("write")
    assert model.requests[1].body["max_tokens"] > model.requests[0].body["max_tokens"]
    assert root.read("plan.md") == "The whole plan.\n"


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        *(([WRITE.breaking(f)] * 3, "broke off") for f in ("closed", "empty", "bad_json")),
        ([WRITE.breaking("dropped")] * 3, "model"),
        ([WRITE.breaking("overloaded")] * 3, "overloaded"),
        ([refuse(529, "overloaded_error")] * 3, "overloaded"),
        ([refuse(500, "api_error")] * 3, "api_error"),
        ([refuse(429, "rate_limit_error", retry_after="3600")], "spend limit"),
        ([refuse(401, "authentication_error")], "ANTHROPIC_API_KEY"),
        ([refuse(404, "not_found_error")], "COSTA_MODEL"),
        ([refuse(400, "invalid_request_error", "prompt is too long: 9 > 8")], "can hold"),
        ([refuse(400, "invalid_request_error", "Input is too long for requested")], "can hold"),
        ([WRITE.stopping("refusal")], "declined"),
        ([WRITE.stopping("novel")], "novel"),
        ([WRITE.stopping(None)] * 3, "broke off"),
        ([WRITE.stopping("max_tokens")] * 2, "in parts"),
        ([WRITE.stopping("model_context_window_exceeded")], "can hold"),
    ],
)
async def test_a_failed_turn_says_why_and_leaves_no_trace(ask, model, root, steps, cause):
    model.will(write_file("first.md", "x"), *steps, say("Fine."))
    outcome = await ask("doomed")
    assert outcome.status == "failed"
    assert cause in outcome.text
    assert [action.label for action in outcome.actions] == ["Retry", "Why"]
    assert root.files("*.md") == ["Agent.md", "tasks.md"]
    assert (await ask("hello")).text == "Fine."
    assert "doomed" not in model.last.conversation


async def test_a_stopped_turn_writes_nothing(ask, model, root):
    model.will(WRITE, say("Written.").held(asyncio.Event()), say("Fine."))
    writing = asyncio.create_task(ask("write"))
    await until(lambda: len(model.requests) == 2)
    await ask("!stop")
    assert (await writing).status == "stopped"
    assert not root.exists("plan.md")
    assert (await ask("hello")).text == "Fine."


async def test_a_turn_has_a_deadline(ask, model, monkeypatch):
    monkeypatch.setattr(turn, "TURN_SECONDS", 0)
    model.will(say("In time."))
    assert (await ask("hello")).text == "In time.", "the model's timeout allows for more"
    monkeypatch.setattr(turn, "TURN_TIMEOUTS", 0)
    model.otherwise = say("Slow.").held(asyncio.Event())
    assert "took over" in (await ask("hello")).text


async def test_a_silent_model_is_given_up_on_with_the_setting_to_raise(root, model, monkeypatch):
    monkeypatch.setenv("COSTA_MODEL_TIMEOUT", "0.05")
    model.otherwise = say("Never").held(asyncio.Event())
    async with Costa() as costa:
        assert "raise COSTA_MODEL_TIMEOUT" in (await costa.run(Request("hello"))).text
