import asyncio

from tests.harness.owner import shown
from tests.servers.local import until
from tests.servers.script import append_file, draft, read_file, refuse, say


async def test_one_message_goes_from_placeholder_to_step_to_answer(bot, model):
    reading, thinking, writing = asyncio.Event(), asyncio.Event(), asyncio.Event()
    model.will(
        read_file("tasks.md").held(reading),
        read_file("Agent.md").held(thinking),
        say("Nothing is due.").held(writing),
    )
    await bot.dm("anything due?", wait=False)
    await until(lambda: bot.unread().text == "Thinking…", "the placeholder")
    reading.set()
    await until(lambda: bot.unread().text == "Reading tasks.md…", "the step")
    thinking.set()
    await until(lambda: bot.unread().text == "Nothing is due.\nWriting…", "the answer so far")
    writing.set()
    [message] = (await bot.settled()).messages
    assert shown(message) == "Nothing is due.\nAgents used: none"


async def test_a_long_answer_is_split_between_paragraphs_and_loses_nothing(bot, model):
    paragraphs = [f"Paragraph {number} " + "word " * 150 + "end." for number in range(40)]
    model.will(say("\n\n".join(paragraphs)))
    reply = await bot.dm("tell me everything")
    assert len(reply.messages) == 3
    assert [line for line in reply.text.splitlines() if line.startswith("Paragraph")] == paragraphs
    assert reply.text.endswith("Agents used: none")


async def test_an_answer_with_many_headings_stays_under_the_block_limit(bot, model):
    model.will(say("\n\n".join(f"# Part {number}" for number in range(120))))
    assert (await bot.dm("outline it")).text.count("# Part") == 120


async def test_the_model_cannot_ping_a_channel(bot, model):
    model.will(read_file("context/agents/profile/writing-style.md"))
    model.will(draft("Priya", "<!here> a & b"), say("Tell <!channel> and <@U0PRIYA> that 1 < 2"))
    reply = await bot.dm("hello")
    assert "Tell &lt;!channel> and &lt;@U0PRIYA> that 1 < 2" in reply.text
    assert reply.messages[-1]["text"] == "&lt;!here&gt; a &amp; b"


async def test_slacks_markup_reaches_the_model_as_the_owner_typed_it(bot, model):
    model.will(say("Yes."))
    await bot.dm("Is <@U0PRIYA> in <#C1|eng>? R&amp;D &lt;3, see <http://tasks.md|tasks.md>")
    assert "Is @Priya Nair in #eng? R&D <3, see tasks.md" in model.last.newest


async def test_a_thread_is_its_own_conversation_started_from_its_parent(bot, model):
    model.will(say("First answer."), say("Second answer."), say("In the thread."), say("On top."))
    first = await bot.dm("first question")
    await bot.dm("second question")
    threaded = await first.reply("thread question")
    assert threaded.messages[0]["thread_ts"] == first.ts
    assert "First answer." in model.last.conversation
    assert "second question" not in model.last.conversation
    await bot.dm("third question")
    assert "thread question" not in model.last.conversation


async def test_a_thread_on_a_message_that_costa_has_no_record_of_starts_from_it(bot, model):
    parent = bot.message("the offsite is in Leeds")
    model.will(say("Leeds."))
    await bot.dm("where again?", thread_ts=parent["ts"])
    assert "the offsite is in Leeds" in model.last.newest


async def test_new_forgets_the_conversation(bot, model):
    model.otherwise = say("Noted.")
    await bot.dm("the code word is heron")
    await bot.dm("!new")
    await bot.dm("what is it?")
    assert "heron" not in model.last.conversation


async def test_a_message_sent_while_busy_waits_its_turn(bot, model):
    gate = asyncio.Event()
    model.will(say("One.").held(gate), say("Two."))
    await bot.dm("first <@U0PRIYA>", wait=False)
    await bot.dm("second", wait=False)
    await until(lambda: "Waiting" in bot.unread().text, "the second placeholder")
    assert len(model.requests) <= 1
    gate.set()
    await bot.settled()
    assert "One." in model.last.conversation
    assert model.last.newest.endswith("second")


async def test_stop_jumps_the_queue_and_the_turn_writes_nothing(bot, model, root):
    model.will(append_file("tasks.md", "- [ ] Oops"), say("Added.").held(asyncio.Event()))
    await bot.dm("add a task", wait=False)
    await until(lambda: len(model.requests) == 2)
    assert "Stopped. Nothing was written." in (await bot.dm("!stop")).text
    assert "Oops" not in root.read("tasks.md")


async def test_a_failure_names_its_cause_and_retry_asks_again(bot, model):
    model.will(refuse(404, "not_found_error"), say("Here you are."))
    failed = await bot.dm("what is on today?")
    assert "COSTA_MODEL" in failed.text
    assert "Here you are." in (await failed.click("Retry")).text
    assert model.last.newest.endswith("what is on today?")


async def test_a_button_pressed_twice_acts_once(bot, model, root):
    model.will(append_file("tasks.md", "- [ ] Book the room"), say("Added."))
    reply = await bot.dm("add a task")
    await reply.click("Undo", wait=False)
    assert "already been pressed" in (await reply.click("Undo")).text
    assert root.git("log", "--format=%s").splitlines() == [
        "Undo: Edit tasks.md",
        "Edit tasks.md",
        "Start",
    ]


async def test_a_redelivered_message_is_answered_once_across_a_restart(bot, slack, model):
    model.will(say("Once."))
    event = bot.message("hello")
    await slack.send_event(event)
    await slack.send_event(event, retry_attempt=1)
    await bot.settled()
    await bot.restart()
    await slack.send_event(event, retry_attempt=2)
    assert not (await bot.settled()).messages
    assert len(model.requests) == 1


async def test_the_answer_is_posted_anew_when_its_placeholder_was_deleted(bot, slack, model):
    gate = asyncio.Event()
    model.will(say("Still here.").held(gate))
    await bot.dm("hello", wait=False)
    placeholder = await until(lambda: bot.unread().messages)
    del slack.messages[placeholder[0]["ts"]]
    gate.set()
    assert "Still here." in (await bot.settled()).text


async def test_a_slash_command_is_acknowledged_before_the_model_answers(bot, slack, model):
    gate = asyncio.Event()
    model.will(say("A quiet day.").held(gate), say("Because."))
    await bot.command("brief", wait=False)
    assert [list(ack) for ack in slack.acks.values()] == [["envelope_id"]]
    gate.set()
    assert "A quiet day." in (await bot.settled()).text
    await bot.dm("why?")
    assert "A quiet day." in model.last.conversation


async def test_help_and_a_suggestion_for_a_mistyped_verb(bot):
    assert "`/costa help all`" in (await bot.command("")).text
    assert "`undo [RUN]`" in (await bot.command("HELP all")).text
    assert "Did you mean `brief`?" in (await bot.command("breif")).text
    assert "only in the shell" in (await bot.dm("!init /tmp/elsewhere")).text


async def test_a_verb_works_as_slack_styles_and_links_it(bot, model):
    for typed in ("`!show Agent.md`", "!`show Agent.md`", "!show <http://agent.md|Agent.md>"):
        assert "How to work for me" in (await bot.dm(typed)).text
    assert "How to work for me" in (await bot.command("`show Agent.md`")).text
    assert "Artefacts" in (await bot.command("--help all")).text
    model.will(say("It takes back a commit."))
    assert "takes back" in (await bot.dm("`!undo` does what?")).text


async def test_a_long_document_arrives_whole_as_a_file(bot, slack, model):
    document = "\n\n".join(f"Paragraph {number} " + "word " * 150 + "end." for number in range(60))
    model.will(say(document))
    reply = await bot.dm("write the handbook")
    assert [each["content"] for each in slack.uploads] == [document]
    assert "Paragraph 0" in reply.text and "Paragraph 59" not in reply.text
    assert "Why" in reply.buttons


async def test_help_names_the_apps_own_slash_command(bot, slack):
    command = {
        "command": "/costa-sam",
        "text": "help",
        "user_id": bot.costa.settings.costa_owner,
    }
    await slack.send("slash_commands", {**command, "trigger_id": slack.new_trigger()})
    assert "`/costa-sam help all`" in (await bot.settled()).text
    assert "`/costa-sam help all`" in (await bot.dm("!help")).text


async def test_a_thread_under_an_answer_older_than_its_receipt_still_knows_it(bot, model, clock):
    model.will(say("The offsite is in Lisbon."), say("In May."))
    old = await bot.dm("where is the offsite?")
    clock.advance(days=91)
    await bot.dm("!log")
    await old.reply("and when?")
    assert "Lisbon" in model.last.everything


async def test_a_button_works_again_once_what_it_did_is_undone(bot, root):
    root.write("tasks.md", "- [ ] Send the plan\n- [ ] Send the deck\n")
    choices = await bot.dm("!done send")
    await (await choices.click("Done")).click("Undo")
    assert "Done: Send the plan" in (await choices.click("Done")).text
    assert "already been pressed" in (await choices.click("Done")).text


async def test_a_button_stays_pressed_once_its_undo_is_undone(bot, root):
    root.write("tasks.md", "- [ ] Send the plan\n- [ ] Send the deck\n")
    choices = await bot.dm("!done send")
    undone = await (await choices.click("Done")).click("Undo")
    await undone.click("Undo")
    assert "- [x] Send the plan" in root.read("tasks.md")
    assert "already been pressed" in (await choices.click("Done")).text
