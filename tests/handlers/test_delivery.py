import asyncio

import pytest

from costa_bot.assistant import scheduler
from costa_bot.engine.outcome import Attachment, Button, Card, Outcome
from costa_bot.tools.workspace import Draft
from tests.servers.local import until
from tests.servers.script import say


@pytest.fixture
def answers_with(bot, monkeypatch):
    def script(text, **more):
        async def run(request, on_event):
            return Outcome("", "done", text, **more)

        monkeypatch.setattr(bot.costa, "run", run)

    return script


@pytest.mark.parametrize("fault", ["lost", "ratelimited", "internal_error"])
@pytest.mark.parametrize("in_thread", [False, True])
async def test_an_answer_is_posted_once(bot, slack, fault, in_thread):
    where = {"thread_ts": (await bot.dm("!tasks")).ts} if in_thread else {}
    slack.fail_next("chat.postMessage", fault)
    [message] = (await bot.dm("!todo Book the room", **where)).messages
    assert "Book the room" in message["text"]


async def test_a_placeholder_whose_response_was_lost_still_becomes_the_answer(bot, slack, model):
    gate = asyncio.Event()
    model.will(say("Hello.").held(gate))
    slack.fail_next("chat.postMessage", "lost")
    slack.fail_next("chat.update", "lost", "internal_error")
    await bot.dm("hello", wait=False)
    await until(lambda: bot.unread().messages)
    gate.set()
    assert (await bot.settled()).text == "Hello.\nAgents used: none"


async def test_a_file_whose_response_was_lost_is_sent_once(bot, slack, answers_with):
    answers_with("Attached.", attachments=(Attachment("plan.md", "The plan"),))
    slack.fail_next("files.completeUploadExternal", "lost")
    await bot.dm("the plan")
    await bot.dm("again")
    assert [each["name"] for each in slack.uploads] == ["plan.md"] * 2


async def test_a_refused_file_arrives_as_text(bot, slack, answers_with):
    answers_with("Attached.", attachments=(Attachment("plan.md", "The plan <!here>"),))
    slack.fail_next("files.getUploadURLExternal", "file_uploads_disabled")
    assert (await bot.dm("the plan")).text == "Attached.\nplan.md\n\nThe plan &lt;!here&gt;"


async def test_refused_blocks_arrive_as_plain_text(bot, slack, answers_with):
    answers_with("word " * 2000 + "<!here> end", footer=("A footer",))
    slack.fail_next("chat.postMessage", "invalid_blocks")
    assert (await bot.dm("go")).text == "word " * 2000 + "&lt;!here&gt; end\nA footer"


async def test_plain_text_keeps_the_rows_and_a_drafts_warning(bot, slack, answers_with):
    row = Card("Send the plan", (Button("Done", "done", "plan"),))
    draft = Draft("Sam", "Hello.", "documents/sam.md", "Priya's notes were in view.")
    answers_with("Today.", cards=(row,), drafts=(draft,))
    slack.fail_next("chat.postMessage", "invalid_blocks")
    shown = (await bot.dm("go")).text
    assert shown == "Today.\nSend the plan\n⚠️ Priya's notes were in view.\nHello."


async def test_an_answer_whose_tag_is_refused_goes_without_it(bot, slack):
    slack.fail_next("chat.postMessage", "invalid_metadata_schema")
    reply = await bot.dm("!todo Book the room")
    assert (reply.buttons, "metadata" in reply.messages[0]) == (["Undo"], False)


async def test_an_answer_that_its_thread_refuses_arrives_at_the_top_level(bot, slack):
    first = await bot.dm("!tasks")
    slack.fail_next("chat.postMessage", *["cannot_reply_to_message"] * 2)
    [message] = (await first.reply("!todo Book the room")).messages
    assert "thread_ts" not in message


async def test_a_lasting_refusal_keeps_the_answer_for_the_next_start(
    bot, slack, root, caplog, monkeypatch
):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    await bot.restart()
    slack.fail_next("chat.postMessage", *["messages_tab_disabled"] * 2)
    await bot.dm("!todo Book the room", wait=False)
    await until(lambda: "at the next start. Slack gave: messages_tab_disabled" in caplog.text)
    await bot.dm("!help all", wait=False)
    await until(lambda: "`brief`" in bot.unread().text)
    assert "Book the room" not in bot.unread().text
    await bot.restart()
    assert "Book the room" in (await bot.settled()).text
    assert root.read("tasks.md").count("Book the room") == 1


async def test_an_outcome_with_nothing_to_show_posts_nothing(bot, answers_with):
    answers_with("")
    assert not (await bot.dm("hello")).messages
