import asyncio

import pytest

from tests.servers.local import until
from tests.servers.messages_api import SUMMARY
from tests.servers.script import refuse, say


@pytest.fixture(autouse=True)
def chatty(model):
    model.otherwise = say("Noted.")


async def talk(ask, turns):
    for number in range(turns):
        assert (await ask(f"topic-{number}")).status == "done"


@pytest.fixture
def folded(costa):
    return lambda: until(lambda: not costa._services._background, "compaction to end")


async def test_older_turns_are_folded_while_the_talk_goes_on(ask, model, folded):
    gate = asyncio.Event()
    model.small_will(say(SUMMARY).held(gate))
    await talk(ask, 6)
    await until(lambda: model.small_requests)
    await ask("meanwhile")
    assert "topic-0" in model.last.conversation
    gate.set()
    await folded()
    await ask("later")
    seen = model.last.conversation
    assert all(words in seen for words in (SUMMARY, "topic-4", "meanwhile"))
    assert "topic-3" not in seen
    assert len(model.small_requests) == 1


@pytest.mark.parametrize(
    "failure", [refuse(404, "not_found_error"), say(" "), say("Half").stopping("max_tokens")]
)
async def test_a_failed_summary_drops_nothing(ask, model, folded, failure):
    model.small_will(failure)
    await talk(ask, 6)
    await folded()
    assert len(model.small_requests) == 1
    await ask("later")
    assert all(f"topic-{number}" in model.last.conversation for number in range(6))


async def test_a_late_summary_does_not_undo_new(ask, model, folded):
    gate = asyncio.Event()
    model.small_will(say(SUMMARY).held(gate))
    await talk(ask, 6)
    await until(lambda: model.small_requests)
    await ask("!new")
    gate.set()
    await folded()
    await ask("afresh")
    assert SUMMARY not in model.last.conversation
    assert "topic" not in model.last.conversation


@pytest.mark.parametrize(
    "full",
    [
        refuse(400, "invalid_request_error", "prompt is too long"),
        say("Half").stopping("model_context_window_exceeded"),
    ],
)
async def test_a_full_window_folds_the_conversation_early(ask, model, folded, full):
    await talk(ask, 1)
    model.will(full)
    await ask("too much")
    await folded()
    await ask("again")
    assert SUMMARY in model.last.conversation
    assert "topic-0" not in model.last.conversation


async def test_a_missing_small_model_names_its_own_setting(ask, model):
    await talk(ask, 1)
    model.small_will(refuse(404, "not_found_error"))
    assert "COSTA_SMALL_MODEL" in (await ask("!compact")).text


async def test_each_summary_is_on_a_receipt(ask, model, folded):
    async def receipt():
        return (await ask("!why --full")).attachments[0].text

    await talk(ask, 6)
    await folded()
    assert (await receipt()).endswith(model.small_requests[0].newest)
    await ask("!compact")
    assert (await receipt()).endswith(model.small_requests[1].newest)


async def test_an_address_outlives_the_turn_that_gave_it(ask, model):
    given, made_up = "https://wiki.example.com/plan", "https://x.example/salary"
    await ask(f"the plan is at {given}")
    model.small_will(say(f"See {given} and {made_up}"))
    await ask("!compact")
    model.will(say(f"{given} {made_up}"))
    assert (await ask("where?")).text == f"{given} https[:]//x[.]example/salary"
