import asyncio

import genai_prices
import pytest

from costa_bot import Costa, Request
from costa_bot.engine.spending import cost, reaches
from costa_bot.loop import claude
from costa_bot.root.config import Price
from costa_bot.state.calls import Usage
from tests.servers.local import until
from tests.servers.script import read_file, refuse, say

COUNTS = {
    "input": 1000,
    "output": 1000,
    "cache_read": 1000,
    "cache_write_5m": 1000,
    "cache_write_1h": 1000,
}


@pytest.mark.parametrize("tokens", [1_000, 100_000, 100_001])
def test_the_small_model_costs_what_the_price_tables_say(tokens):
    listed = genai_prices.calc_price(
        genai_prices.Usage(input_tokens=tokens, cache_read_tokens=500, output_tokens=700),
        "claude-haiku-5-5",
    )
    usage = Usage("claude-haiku-5-5", input=tokens - 500, cache_read=500, output=700)
    assert cost(usage, {}) == pytest.approx(float(listed.total_price))


@pytest.mark.parametrize(
    ("model", "usd"),
    [
        ("claude-sonnet-5-6", (2 + 10 + 0.1 + 2.5 + 4) / 1000),
        ("claude-sonnet-4-6", (3 + 15 + 0.3 + 3.75 + 6) / 1000),
        ("us.anthropic.claude-sonnet-5-6", (2 + 10 + 0.1 + 2.5 + 4) / 1000),
        ("eu.anthropic.claude-sonnet-4-6-v1:0", (3 + 15 + 0.3 + 3.75 + 6) / 1000),
        ("claude-sonnet-5-6@20261201", (2 + 10 + 0.1 + 2.5 + 4) / 1000),
        ("arn:aws:bedrock:r:1:p/us-gov.anthropic.claude-sonnet-5-6", 18.6 / 1000),
        ("mine", (1 + 2 + 0.1 + 1.25 + 2) / 1000),
        ("nobody-knows", None),
    ],
)
def test_each_kind_of_token_has_its_price(model, usd):
    assert cost(Usage(model, **COUNTS), {"mine": Price(input=1, output=2)}) == pytest.approx(usd)


async def test_usage_is_by_day_and_task_and_an_unknown_price_is_unknown(ask, costa, model, clock):
    model.otherwise = say("Yes.")
    await ask("hello")
    clock.advance(days=1)
    await ask("!brief")
    costa.store.calls.add("r", clock().date(), "chat", Usage("nobody-knows", 5, 5))
    report = await ask("!usage")
    rows = [(row["day"], row["task"], row["usd"] is None) for row in report.data]
    assert rows == [
        ("2027-01-13", "brief", False),
        ("2027-01-13", "chat", True),
        ("2027-01-12", "chat", False),
    ]
    assert report.data[0]["prompt"] == model.last.input_tokens
    assert "unknown cost (nobody-knows)" in report.text
    assert "estimate" in report.text


async def test_a_call_that_breaks_off_is_counted_and_a_refused_one_is_not(ask, model, monkeypatch):
    monkeypatch.setattr(claude, "RETRY_PAUSES", (0, 0, 0))
    unbilled = (refuse(529, "overloaded_error"), say("No.").breaking("empty"))
    model.will(*unbilled, say("Half").breaking("overloaded"), say("Yes."))
    await ask("hello")
    [row] = (await ask("!usage")).data
    assert (row["calls"], row["prompt"]) == (2, 2 * model.last.input_tokens)


async def test_a_stopped_call_is_counted(ask, costa, model):
    model.will(say("Well").held(asyncio.Event()))
    events = []
    turn = asyncio.create_task(costa.run(Request("hello"), events.append))
    await until(lambda: any(event.text == "Well" for event in events))
    costa.stop_all()
    assert (await turn).status == "stopped"
    [row] = (await ask("!usage")).data
    assert row["prompt"] == model.last.input_tokens


async def test_the_daily_limit_pauses_the_model_and_nothing_else(ask, model, root, clock):
    root.configure("[limits]\ndaily_usd = 0.001")
    model.otherwise = say("Yes.")
    await ask("hello")
    first, second, brief = await ask("again"), await ask("again"), await ask("!brief")
    assert (first.status, "daily_usd" in first.text) == ("limit", True)
    assert second.text == "The model is paused until tomorrow."
    assert "Tue 12 Jan" in brief.text
    assert (await ask("!log")).status == "done"
    assert len(model.requests) == 1
    clock.advance(days=1)
    assert (await ask("again")).text == "Yes."


async def test_a_background_summary_leaves_the_limit_for_the_owner_to_hear(root, model, clock):
    root.configure("[limits]\ndaily_usd = 0.5")
    model.will(*[say("Yes.")] * 5, say("Long. " * 40_000))
    async with Costa(clock=clock) as costa:
        for _ in range(6):
            await costa.run(Request("hello"))
    async with Costa(clock=clock) as costa:
        assert "daily_usd" in (await costa.run(Request("again"))).text
    assert not model.small_requests


@pytest.mark.parametrize(
    ("model", "tokens", "is_reached"),
    [
        ("claude-sonnet-4-6", 300_000, False),
        ("claude-sonnet-4-6", 400_000, True),
        ("nobody-knows", 60_000, False),
        ("nobody-knows", 70_000, True),
        ("nobody-knows (local)", 400_000, False),
    ],
)
def test_the_limit_goes_by_the_real_price(model, tokens, is_reached):
    assert reaches(5, [Usage(model, output=tokens)], {}) is is_reached


async def test_what_the_limit_held_back_is_on_no_receipt(ask, model, root):
    root.configure("[limits]\ndaily_usd = 0.001")
    root.write("documents/plan.md", "Never sent.\n")
    model.will(read_file("documents/plan.md"))
    cut_short = await ask("read the plan")
    assert "Never sent" not in (await ask(f"!why {cut_short.run} --full")).attachments[0].text
    brief = await ask("!brief")
    assert (brief.status, brief.agents_used) == ("limit", ())
    assert "called no model" in (await ask(f"!why {brief.run}")).text
