"""What the model can do through `run`, and what only the owner can."""

import asyncio

import pytest

from costa_bot import Request
from costa_bot.assistant.registry import REGISTRY
from tests.harness.shell import costa_command
from tests.servers.script import call, draft, read_file, run, say

OWNERS = [name for name, each in REGISTRY.actions.items() if each.effect == "owner"]


@pytest.fixture
def team(root):
    root.write("1-1s/alex-chen/2027-01-05.md", "Wants a staff role.\n")
    root.write("1-1s/alex-romero/2027-01-06.md", "Thinking of leaving.\n")
    root.write("tasks.md", "## Today\n\n## Backlog\n\n- [ ] Book the room 📅 2027-01-13\n")
    root.commit()
    return root


@pytest.fixture
def result(ask, model):
    async def of(step):
        model.will(step, say("So."))
        await ask("go")
        return model.last.results[0]

    return of


async def test_every_action_that_chat_may_run_is_named_to_the_model(ask, model):
    model.will(say("Hello."))
    await ask("hello")
    [listed] = [each["description"] for each in model.last.body["tools"] if each["name"] == "run"]
    starts = {word.strip(",:") for word in listed.split()}
    assert {each.name for each in REGISTRY.listed if each.effect != "owner"} <= starts
    assert not {"approve", "sync", "doctor", "why"} & starts


async def test_nothing_that_the_model_calls_approves_undoes_or_syncs(ask, model, team):
    await ask("!todo Call Owen")
    model.will(call("remember", text="Be brief."), say("Proposed."))
    proposal = (await ask("remember to be brief")).proposal
    head, steps = team.head, [run(name, proposal) for name in OWNERS if name != "undo"]
    both = run("undo")
    for step in steps:
        both = step & both
    model.will(both, say("Tried."))
    await ask("do it all")
    assert [each["is_error"] for each in model.last.results].count(False) == 1
    assert team.head == head and len((await ask("!proposals")).data) == 1


async def test_undo_that_offers_a_button_that_code_labels(bot, model, team):
    await bot.dm("!todo Call Owen")
    model.will(run("undo"), say("Press Undo."))
    reply = await bot.dm("undo that")
    assert "Take back: Add: Call Owen" in reply.text and "Call Owen" in team.read("tasks.md")
    assert "Take back" not in model.last.everything
    await reply.click("Undo")
    assert "Call Owen" not in team.read("tasks.md")


async def test_writes_join_the_turns_one_commit_and_later_calls_see_them(ask, model, team):
    head = team.head
    model.will(
        run("todo", "Call Owen") & run("journal", "A good day"),
        run("done", "call owen"),
        run("tasks"),
        say("Done."),
    )
    outcome = await ask("go")
    assert "Call Owen" not in model.last.results[-1]["content"]
    assert team.git("rev-parse", "HEAD^") == head and outcome.commit == team.head
    assert "- [x] Call Owen" in team.read("tasks.md") and team.files("journal/*")


async def test_the_model_sees_only_its_own_view_of_a_list(result, team):
    team.write("1-1s/zed/2027-01-07.md", "---\nprivate: true\n---\n- [ ] Plan the exit\n")
    told = (await result(run("people")))["content"]
    assert "Alex Chen" in told and "Zed" not in told


async def test_the_model_cannot_write_to_a_private_task_file(result, team):
    team.configure('private = ["tasks.md"]')
    assert "off limits" in (await result(run("todo", "Call Owen")))["content"]
    assert "Call Owen" not in team.read("tasks.md")


async def test_the_tool_and_the_verb_both_refuse_to_snooze_to_yesterday(result, ask, team):
    refused = await result(call("task", action="snooze", text="room", due="yesterday"))
    assert refused["is_error"] and "has passed" in refused["content"]
    assert "has passed" in (await ask("!snooze room --until yesterday")).text
    assert not team.status and "2027-01-13" in team.read("tasks.md")


async def test_a_task_result_names_the_section_and_the_date_that_it_replaced(result, team):
    added = await result(call("task", action="add", text="Call Owen", due="today"))
    assert "under “Today”" in added["content"]
    moved = await result(call("task", action="snooze", text="room", due="Friday"))
    assert "It was due Wed 13 Jan" in moved["content"]


async def test_a_moved_reminder_tells_the_model_its_old_time(result, ask, team):
    await ask("!remind call Owen on Friday at 9am")
    moved = await result(call("task", action="snooze", text="Owen", due="Friday at 11am"))
    assert "Its reminder was for Fri 15 Jan at 09:00" in moved["content"]


async def test_the_model_cannot_pass_yes(result, team):
    assert "Only the owner" in (await result(run("evidence", "Chen", yes=True)))["content"]


async def test_a_prep_asked_for_in_words_is_the_real_one_and_is_not_restated(bot, model, team):
    model.will(run("prep", "Alex Chen"), say("Ask about the staff role."))
    reply = await bot.dm("prep me for Alex Chen")
    assert len(model.requests) == 2 and "leaving" not in model.last.everything
    assert "Ask about the staff role." in reply.text and "Shareable agenda" in reply.buttons
    assert reply.text.count("Agents used") == 1
    assert "staff role" in team.read("briefs/2027-01-12-prep-alex-chen.md")


async def test_produced_runs_follow_the_turns_commit_as_messages_of_their_own(bot, model, team):
    model.will(
        run("todo", "Call Owen by today") & run("brief") & run("prep", "Chen"),
        say("Added."),
        say("The brief."),
        say("The prep."),
    )
    reply = await bot.dm("add it, then brief me and prep me")
    tops = [each["text"] for each in reply.messages if "thread_ts" not in each]
    assert tops == ["Added.", "The brief.", "The prep."]
    assert "Call Owen" in model.requests[2].everything


async def test_a_turn_starts_at_most_three_runs(ask, model, team):
    steps = run("brief") & run("eod") & run("prep", "Chen") & run("prep", "Romero")
    model.will(steps, say("Three follow."))
    model.otherwise = say("Made.")
    outcome = await ask("everything")
    assert len(outcome.produced) == 3 and model.requests[1].results[3]["is_error"]


async def test_json_gives_a_line_for_each_outcome(model, team):
    model.will(say("Here.") & run("brief"), say("The brief."))
    finished = await costa_command("ask", "brief me", "--json")
    assert [each["text"] for each in finished.outcomes] == ["Here.", "The brief."]


async def test_a_brief_is_told_only_of_what_it_can_do(ask, model, team):
    model.will(run("todo", "x") & run("agenda"), say("Busy."))
    await ask("!brief")
    assert [each["is_error"] for each in model.last.results] == [True, False]
    assert set(model.last.tools) == {"read_file", "list_files", "search", "run"}
    for absent in ("edit_file", "Name the file", "proposals", "Not filled in", "prep PERSON"):
        assert absent not in model.last.system + str(model.last.body["tools"])


async def test_a_setting_is_proposed_as_a_sentence_and_the_file_stays_unseen(bot, model, root):
    root.configure('private = ["layoffs/**"]\n[schedule]\nbrief = "07:30"')
    model.will(run("set", "schedule.brief 08:00") & run("set", "private hr/**"), say("Proposed."))
    reply = await bot.dm("move my brief to 8 and hide hr")
    assert "the morning brief (`schedule.brief`) from 07:30 to 08:00" in reply.text
    assert "08:00" not in root.read("costa.toml")
    await reply.click("Approve")
    assert '"08:00"' in root.read("costa.toml") and '"layoffs/**", "hr/**"' in root.read(
        "costa.toml"
    )
    model.will(say("Yes."))
    await reply.reply("did that work?")
    assert "The owner approved proposal" in model.last.everything
    assert not any(
        "layoffs" in each.everything or "07:30" in each.everything for each in model.requests
    )


@pytest.mark.parametrize(
    "typed",
    [
        "limits.daily_usd 500",
        "folders.one_on_ones x",
        "sync.remote x",
        "tasks Agent.md",
        "disabled cite",
    ],
)
async def test_the_model_may_not_propose_other_settings(result, ask, typed):
    assert (await result(run("set", typed)))["is_error"]
    assert not (await ask("!proposals")).data


async def test_the_model_can_only_add_to_private(ask, model, root):
    root.configure('private = ["hr/**"]')
    model.will(run("set", 'private ["pay/**"]'), say("Proposed."))
    await ask(f"!approve {(await ask('hide pay alone')).proposal}")
    assert '["hr/**", "pay/**"]' in root.read("costa.toml")


async def test_the_models_question_comes_with_buttons_that_answer_it(bot, model, team):
    model.will(run("owe", "Alex: the plan"), say("Which Alex?"))
    reply = await bot.dm("I owe Alex the plan")
    model.will(run("owe", "Alex Romero: the plan"), say("Noted."))
    await reply.click("Alex Romero")
    assert "[[Alex Romero]] #owe" in team.read("tasks.md")


@pytest.mark.parametrize("is_typed", [False, True])
async def test_after_which_the_notes_are_filed_and_not_the_answer(bot, model, team, is_typed):
    model.will(run("debrief", "Alex"), say("Which Alex?"))
    reply = await bot.dm("Just met Alex, who wants the lead role")
    model.will(run("debrief", "Alex Romero"))
    model.otherwise = say("Filed.")
    await (bot.dm("romero") if is_typed else reply.click("Alex Romero"))
    assert model.requests[2].newest.endswith("Alex Romero")
    assert "wants the lead role" in team.git("log", "-1", "-p", "--", "1-1s")


async def test_a_button_of_the_models_is_never_run_as_a_verb(bot, model, team):
    await bot.dm("!todo Call Owen")
    model.will(run("which", "!undo | No"), say("Which?"), say("Noted."))
    await (await bot.dm("hm")).click("!undo")
    assert "Call Owen" in team.read("tasks.md")


async def test_a_draft_revised_in_its_thread_replaces_its_file(bot, model, root):
    model.will(draft("Priya", "A long hello."), say("Drafted."))
    reply = await bot.dm("greet Priya")
    model.will(draft("Priya", "Hi."), say("Shorter."))
    await reply.reply("shorter")
    [file] = root.files("documents/*")
    assert root.read(file).endswith("\nHi.\n")
    model.will(say("Yes."))
    await bot.dm("is it ready?")
    assert f"Since revised, so read it before relying on its words: {file}" in model.last.everything


async def test_a_draft_that_the_owner_edited_is_not_replaced(bot, model, root):
    model.will(draft("Priya", "A long hello."), say("Drafted."))
    reply = await bot.dm("greet Priya")
    [file] = root.files("documents/*")
    root.edit(file, "hello", "hello, and thanks")
    model.will(draft("Priya", "Hi."), say("Shorter."))
    await reply.reply("shorter")
    assert "and thanks" in root.read(file) and len(root.files("documents/*")) == 2


async def test_a_replys_thread_has_the_draft_and_not_the_discarded_answer(bot, model):
    model.will(say("A rambling try."), draft("Priya", "Approved."), say("Drafted."))
    reply = await bot.shortcut("costa_draft", text="May I?")
    model.will(say("Yes."))
    await reply.reply("warmer?")
    said = [each for each in model.last.body["messages"] if each["role"] == "assistant"]
    assert "Approved." in model.last.everything and "rambling" not in str(said)


async def test_neither_a_search_hit_nor_an_empty_file_counts_as_an_agent_used(ask, model, root):
    root.write(
        "context/agents/organisation/people.md", "# People\n\nMy team.\n\nHelen likes walnuts.\n"
    )
    model.will(
        call("search", query="walnuts") & read_file("context/agents/profile/career.md"), say("So.")
    )
    outcome = await ask("who likes walnuts?")
    assert "Helen" in model.last.results[0]["content"] and outcome.agents_used == ()


async def test_filling_in_the_starter_files_is_offered_once(ask, model, root):
    for day in range(1, 11):
        root.write(f"journal/2027-01-{day:02}.md", "A day.\n")
    model.otherwise = say("Hello.")
    first, second = await ask("hello"), await ask("hello")
    assert not second.cards
    await ask(verb=first.cards[0].actions[0].verb, options={})
    assert "Fill in the knowledge files" in model.last.everything


async def test_two_requests_with_one_key_run_once(costa, model):
    model.otherwise = say("Hello.")
    one, other = await asyncio.gather(*(costa.run(Request("hi", key="k")) for _ in range(2)))
    assert one == other and len(model.requests) == 1


async def test_the_undo_offer_names_what_chat_did(ask, model, team):
    model.will(run("todo", "Call Owen"), say("Added."), run("undo"), say("Press it."))
    await ask("add it")
    assert (await ask("undo that")).cards[0].text == "Take back: Add: Call Owen"


async def test_a_date_given_to_a_switch_is_not_dropped(ask, model, team):
    model.will(run("person", "Alex Chen", left="14 Aug 2026"), say("Proposed."))
    assert "2026-08-14" in (await ask("Chen left")).cards[0].text


@pytest.mark.parametrize("verb", ["search walnuts", "tasks --all"])
async def test_an_address_in_a_file_name_that_the_model_chose_is_inert_in_lists(ask, model, verb):
    name = "projects/evil.example/salary.md"
    model.will(call("write_file", path=name, content="- [ ] walnuts 📅 2027-01-13\n"), say("So."))
    await ask("write it")
    listed = (await ask(f"!{verb}")).text
    assert "walnuts" in listed and "evil.example/" not in listed


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (run("person", "Alex Chen", gone="May"), '"left": true'),
        (run("remind", "Call Owen", at="whenever"), '"options": {"at": "Friday 3pm"}'),
        (run("set", "hours"), '{"verb": "set", "text": "hours 08:30-16:00"}'),
        (run("prep"), '{"verb": "prep", "text": "PERSON", "options": {"fresh": true}}'),
    ],
)
async def test_a_wrong_call_comes_back_with_the_form_of_a_right_one(result, team, step, said):
    told = await result(step)
    assert told["is_error"] and said in told["content"] and "--" not in told["content"]


async def test_help_gives_the_model_a_verbs_options_but_not_the_owners(result):
    told = (await result(run("help", "evidence")))["content"]
    assert '"since": "DATE"' in told and "YYYY-MM-DD" in told and "yes" not in told


@pytest.mark.parametrize(
    "step",
    [
        call("remember", text="Be brief."),
        run("set", "hours 08:00-16:00"),
        call("append_file", path="Agent.md", content="Be brief."),
        call("task", action="done", text="Prune the rules"),
    ],
)
async def test_a_change_that_only_waits_is_not_told_as_done(ask, model, team, step):
    team.write("AGENTS.md", "- [ ] Prune the rules\n")
    team.configure('tasks = "AGENTS.md"')
    model.will(step, say("So."))
    assert (await ask("go")).proposal
    assert model.last.results[0]["content"].endswith("Do not say it is done.</record>")


async def test_the_edit_that_makes_a_turn_sweeping_says_that_all_of_it_waits(ask, model, team):
    for number in range(6):
        team.write(f"documents/{number}.md", "Old.\n")
    team.commit()
    edits = [call("edit_file", path=f"documents/{n}.md", old="Old", new="New") for n in range(6)]
    model.will(*edits, say("So."))
    outcome = await ask("go")
    assert outcome.proposal and not outcome.commit
    assert "every edit of this turn" in model.last.results[-1]["content"]
    assert model.last.everything.count("Only proposed") == 1
