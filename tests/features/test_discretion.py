"""Side doors by which a 1-on-1, a private name or costa.toml could reach the model."""

import json

import pytest

from costa_bot.assistant.guest import Guest
from costa_bot.settings import Settings
from tests.harness.calendars import attendee, event, ics
from tests.servers.script import call, delete_file, edit_file, read_file, run, say, write_file

SECRET = "zanzibar"
PRIVATE = "---\nprivate: true\n---\n"
CAREER = "meeting-notes/2027-01-07-career.md"
REMARK = f"# Career\nI have found Tobin hard since {SECRET}.\n"
TASKS = f"""## Today
- [ ] Tell HR about Tobin in {SECRET} [[Mara Quill]] #owe (source:: 1-1s/mara-quill/2027-01-05.md)
- [ ] What Tobin did in {SECRET} [[Mara]] #raise
- [ ] Send Tobin the ladder [[Tobin Reed]] #owe (source:: 1-1s/tobin-reed/2027-01-05.md)
- [ ] Tobin's holiday [[Tobin]] #raise
"""


@pytest.fixture(autouse=True)
def team(root, model):
    root.configure('name = "Robin Ashby"\nemails = ["robin@example.com"]')
    for name in ("mara-quill", "tobin-reed"):
        root.write(f"context/people/{name}.md", f"---\nemail: {name}@example.com\n---\n")
        root.write(f"1-1s/{name}/2027-01-05.md", "A fine week.\n")
    root.commit()
    model.otherwise = say("Fine.")


@pytest.fixture
def career_talk(root):
    """Only the calendar says that it was Mara's 1-on-1."""
    there = attendee("Mara", "mara-quill@example.com"), attendee("Robin", "robin@example.com")
    root.write("calendar/work.ics", ics(event("Career", "20270107T1000", "20270107T1030", *there)))
    root.write(CAREER, REMARK)
    root.commit()


def reached(model):
    return any(SECRET in each.everything.lower() for each in model.requests)


async def reply_under(ask, outcome):
    await ask("why?", conversation="thread", follows=outcome.run)


@pytest.mark.parametrize(
    "step", [read_file("tasks.md"), call("search", query="Tobin", limit=20), run("tasks")]
)
async def test_a_preps_tools_lack_the_tasks_of_other_peoples_one_on_ones(ask, model, root, step):
    root.write("tasks.md", TASKS)
    model.will(step)
    await ask("!prep Tobin")
    told = model.last.results[0]["content"]
    assert "ladder" in told and "holiday" in told and not reached(model)
    assert root.read("tasks.md") == TASKS


@pytest.mark.parametrize("verb", ["prep Tobin", "update Tobin", "share-agenda Tobin"])
async def test_what_is_owed_to_one_person_from_anothers_one_on_one_is_left_out(
    ask, model, root, verb
):
    owed = f"- [ ] Talk about {SECRET} [[Tobin Reed]] #owe (source:: 1-1s/mara-quill/2027-01-05.md)"
    root.write("tasks.md", f"{TASKS}{owed}\n")
    outcome = await ask(f"!{verb}")
    assert model.requests and not reached(model)
    assert SECRET not in repr(outcome)


async def test_a_run_that_is_shown_part_of_a_file_cannot_edit_it(ask, model, root):
    root.write("tasks.md", TASKS)
    root.write("projects/heron.md", "# Heron\nOn time.\n")
    model.will(edit_file("tasks.md", "ladder", "rope"))
    outcome = await ask("!refresh-project Heron")
    assert "withheld from this run" in model.last.results[0]["content"]
    assert not outcome.proposal and root.read("tasks.md") == TASKS


async def test_another_assistant_lacks_a_one_on_one_that_the_calendar_names(career_talk, clock):
    for one_on_ones in (False, True):
        guest = Guest(Settings.load(), one_on_ones=one_on_ones, clock=clock)
        assert (SECRET in await guest.call("search", {"query": "Tobin"})) is one_on_ones
        await guest.close()


async def test_whose_says_what_the_calendar_does(ask, career_talk):
    assert "a 1-on-1 with Mara Quill" in (await ask(f"!whose {CAREER}")).text


@pytest.mark.parametrize(
    "step",
    [
        edit_file(CAREER, "# Career", "# Career\nAttendees: Mara Quill, Tobin Reed, Ana Silva"),
        write_file("notes/copy.md", REMARK),
        delete_file(CAREER),
    ],
)
async def test_opening_up_such_a_note_waits_for_approval(ask, model, career_talk, step):
    model.will(read_file(CAREER), step)
    outcome = await ask("tidy that note")
    assert outcome.proposal and not outcome.commit


@pytest.mark.parametrize("typed", ["!tasks", "!brief", "!doctor"])
@pytest.mark.parametrize("line", [f"private = [{SECRET}/**]", f'hours = "{SECRET}"'])
async def test_a_fault_in_the_settings_stays_out_of_its_thread(ask, model, root, typed, line):
    root.configure(line)
    failed = await ask(typed)
    root.edit("costa.toml", line, "")
    await reply_under(ask, failed)
    assert SECRET in failed.text and model.requests and not reached(model)


async def test_nor_does_it_reach_a_turn_that_is_under_way(ask, model, root):
    def breaking_it(request):
        root.configure(f"private = [{SECRET}/**]")
        return run("set", "schedule.brief 08:00")

    model.will(breaking_it)
    await ask("move my brief")
    assert "costa doctor" in model.last.results[0]["content"] and not reached(model)


async def test_a_mistyped_setting_stays_out_of_the_conversation(ask, model):
    asked = await ask(f"!set privat {SECRET}/**")
    await ask("what did I get wrong?")
    await reply_under(ask, asked)
    assert asked.choices and not reached(model)


async def test_a_first_release_answer_with_a_private_name_is_hidden(ask, costa, model, root):
    root.write(f"context/people/vera-{SECRET}.md", "---\nprivate: true\naliases: [Vee]\n---\n")
    listed = await ask("!tasks Vee")
    stored = json.loads(costa.store.runs.get(listed.run).outcome)
    del stored["is_private"]
    costa.store.runs.finish(listed.run, json.dumps(stored), None)
    await reply_under(ask, listed)
    assert SECRET in listed.text.lower() and not reached(model)


@pytest.mark.parametrize(("mark", "setting"), [("private: true\n", ""), ("", "vera-*")])
async def test_the_first_note_of_somebody_private_is_private(ask, model, root, mark, setting):
    root.write(f"context/people/vera-{SECRET}.md", f"---\n{mark}aliases: [Vee]\n---\n")
    root.configure(f'private = ["context/people/{setting or "nobody"}"]')
    noted = await ask("!note Vee: wants to start in May")
    await ask("what is new?")
    assert root.read(noted.data["path"]).startswith(PRIVATE) and not reached(model)


async def test_the_model_opens_no_plain_note_where_all_are_private(ask, model, root):
    """The owner's later notes would follow it."""
    root.write("1-1s/tobin-reed/2027-01-05.md", f"{PRIVATE}A hard week.\n")
    model.will(run("note", "Tobin: better now"))
    outcome = await ask("note that Tobin is better")
    assert not outcome.commit and "!note" in model.last.results[0]["content"]
