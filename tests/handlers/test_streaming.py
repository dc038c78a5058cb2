import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot import Answer, Outcome
from costa_bot.events import THINKING
from costa_bot.handlers.outbound import live, streaming
from tests.servers.local import until
from tests.servers.script import read_file, say
from tests.servers.slack_rules import PING


@pytest.fixture(autouse=True)
def quick_drawing(monkeypatch):
    for name in ("FIRST_PAUSE", "LONGEST_PAUSE", "IDLE_SECONDS"):
        monkeypatch.setattr(live, name, 0.01)


class Turn:
    """A run in a thread whose events the test gives one by one."""

    def __init__(self, bot):
        self.bot, self.emit = bot, None
        self._outcome = asyncio.get_running_loop().create_future()

    async def run(self, request, on_event):
        on_event(THINKING)
        self.emit = on_event
        return await self._outcome

    async def shows(self, answer, part):
        self.emit(Answer(answer))
        await until(lambda: part in self.bot.unread().text, part)

    async def ends(self, text):
        self._outcome.set_result(Outcome("", "done", text))
        return await self.bot.settled()


@pytest.fixture
async def turn(bot, monkeypatch):
    parent, scripted = await bot.dm("!tasks"), Turn(bot)
    monkeypatch.setattr(bot.costa, "run", scripted.run)
    await parent.reply("go on", wait=False)
    await until(lambda: scripted.emit)
    return scripted


def streamed(slack):
    return [each["text"] for each in slack.streams.values()]


async def test_a_thread_streams_steps_and_words_and_ends_as_one_message(bot, slack, model):
    parent, gate = await bot.dm("!tasks"), asyncio.Event()
    model.will(read_file("tasks.md"), say("Tell <!here> that nothing is due.").held(gate))
    await parent.reply("anything due?", wait=False)
    await until(lambda: streamed(slack) == ["Tell &lt;!here> that nothing is"])
    [(ts, stream)] = slack.streams.items()
    assert list(stream["tasks"].values()) == [("Reading tasks.md", "complete")]
    assert bot.unread().buttons == ["Stop"]
    gate.set()
    reply = await bot.settled()
    assert reply.text == "Tell &lt;!here> that nothing is due.\nAgents used: none"
    assert (reply.ts, reply.buttons) == (ts, ["Why"])


@given(st.lists(st.sampled_from(["<", "!", "@", "here", ">", " ", "\n", "a", "|", ":"])))
def test_what_is_streamed_only_grows_and_never_pings(pieces):
    before = ""
    for end in range(len(pieces) + 1):
        now = streaming.stable_part("".join(pieces[:end]))
        assert now.startswith(before)
        assert not PING.search(before := now)


async def test_words_taken_back_leave_the_thread(turn):
    await turn.shows("The first try was cut", "first try")
    await turn.shows("The second try is better", "second try")
    assert "first" not in turn.bot.unread().text
    assert (await turn.ends("The second try is best.")).text == "The second try is best."


async def test_a_long_answer_rolls_over_and_ends_whole(turn, slack):
    answer = "\n\n".join(f"Paragraph {number} " + "word " * 150 + "end." for number in range(40))
    await turn.shows(f"{answer} Fin and", "Fin")
    assert len(slack.streams) > 2
    assert "".join(streamed(slack)) == f"{answer} Fin"
    assert (await turn.ends(answer)).text.split() == answer.split()


async def test_an_old_stream_is_ended_while_idle_and_another_goes_on(turn, slack, monkeypatch):
    await turn.shows("One two", "One")
    [first] = slack.streams
    monkeypatch.setattr(streaming, "STREAM_SECONDS", 0)
    await until(lambda: slack.messages[first]["streaming_state"] == "completed")
    await turn.shows("One two three", "two")
    assert streamed(slack) == ["One", " two"]
    assert (await turn.ends("One two three.")).text == "One two three."


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("chat.startStream", "channel_type_not_supported"),
        ("chat.startStream", "lost"),
        ("chat.appendStream", "message_not_in_streaming_state"),
        ("chat.appendStream", "lost"),
    ],
)
async def test_it_falls_back_to_editing(turn, slack, method, fault):
    slack.fail_next(method, fault)
    await turn.shows("One two", "One")
    await turn.shows("One two three", "One two three\nWriting…")
    assert len(turn.bot.unread().messages) == 1
    assert (await turn.ends("Done.")).text == "Done."


@pytest.mark.parametrize(
    ("method", "fault"), [("chat.stopStream", "lost"), ("chat.update", "cant_update_message")]
)
async def test_a_failure_at_the_end_still_leaves_just_the_answer(turn, slack, method, fault):
    await turn.shows("One two", "One")
    slack.fail_next(method, fault)
    reply = await turn.ends("Done.")
    assert (reply.text, reply.buttons) == ("Done.", [])


@pytest.mark.parametrize("is_last_word", [True, False])
async def test_a_link_goes_only_where_previews_are_off(turn, slack, is_last_word):
    await turn.shows("See https://exa", "See")
    if not is_last_word:
        await turn.shows("See https://example.com/plan for more", "example.com")
    reply = await turn.ends("See https://example.com/plan")
    assert reply.text == "See https://example.com/plan"
    assert reply.ts not in slack.streams
