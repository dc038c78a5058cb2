"""The local cache bills as the Messages API's is documented to."""

import pytest

from costa_bot.loop.model import Caching, Call, message
from costa_bot.loop.wire import request_body
from tests.servers.messages_cache import PromptCache

LONG = "word " * 1_000
TOOL = {"name": "t", "input_schema": {"type": "object"}}


def body(life="5m", system=(LONG, LONG), said=(LONG,), **more):
    call = Call(system, (message("user", *said),), (TOOL,), caching=Caching(*[life] * 5))
    return request_body(call, "m") | more


@pytest.fixture
def read(clock):
    """How many long blocks a request gets from the cache."""
    cache = PromptCache(clock)
    return lambda request: cache.usage(request)["cache_read_input_tokens"] // (len(LONG) // 4)


@pytest.mark.parametrize(
    ("second", "blocks"),
    [
        (body(), 3),
        (body(said=(LONG, *"x" * 19)), 3),
        (body(said=(LONG, *"x" * 20)), 2),
        (body(output_config={"effort": "low"}), 2),
        (body(tool_choice={"type": "none"}), 2),
        (body(system=(LONG, "changed")), 1),
        (body(tools=[]), 0),
        (body(model="another"), 0),
        (body(life=None), 0),
    ],
)
def test_a_change_loses_all_that_follows_it(read, second, blocks):
    assert (read(body()), read(second)) == (0, blocks)


@pytest.mark.parametrize(("life", "minutes"), [("5m", 5), ("1h", 60)])
def test_an_entry_lives_from_its_last_use(read, clock, life, minutes):
    read(body(life))
    for wait, blocks in ((minutes - 1, 3), (minutes - 1, 3), (minutes, 0)):
        clock.advance(minutes=wait)
        assert read(body(life)) == blocks


def test_a_short_prefix_is_plain_input():
    usage = PromptCache().usage(body(system=("Short.",), said=("Hello",)))
    assert usage["input_tokens"] > usage["cache_creation_input_tokens"] == 0


def test_each_stretch_is_written_for_the_life_of_the_mark_that_ends_it():
    call = Call((LONG, LONG * 2), (message("user", LONG * 3),), caching=Caching("1h", "5m"))
    usage = PromptCache().usage(request_body(call, "m"))
    written = usage["cache_creation"]
    counts = [written[f"ephemeral_{life}_input_tokens"] for life in ("1h", "5m")]
    assert [*counts, usage["input_tokens"]] == pytest.approx([1_250, 2_500, 3_750], abs=10)
