"""The day's verbs and the promise ledger. Everyone here is fictional."""

import pytest

from tests.harness.calendars import event, ics
from tests.harness.shell import costa_command
from tests.servers.script import call, say

SLIPPED = "[first_due:: 2027-01-08] [snoozes:: 1]"
PLAN = "- [ ] Send the plan [[Ada]] #owe ➕ 2027-01-02 📅 2027-01-08\n"
TASKS = f"## Today\n{PLAN}- [ ] Plan the offsite\n- [x] Book the room\n"


@pytest.fixture(autouse=True)
def team(root):
    root.write("1-1s/ada-quill/2027-01-05.md", "- [ ] Find a mentor\n")
    root.write("1-1s/bo-reed.md", "## 2027-02-01\nAgenda\n## 2026-12-01\nFine\n")
    root.write("tasks.md", TASKS)
    root.commit()


@pytest.fixture
def verb(ask_without_model):
    return ask_without_model


def press(verb, action):
    return verb(action.text, verb=action.verb, options=action.options)


async def test_by_friday_counts_from_the_message_and_is_echoed(verb, root, clock):
    sent = clock()
    clock.advance(days=5)
    outcome = await verb("!owe ada: Bo's review by Friday", sent_at=sent)
    assert "Fri 15 Jan" in outcome.text
    line = "- [ ] Bo's review [[Ada Quill]] #owe (source:: typed) ➕ 2027-01-12 📅 2027-01-15\n"
    assert root.read("tasks.md") == TASKS + line
    assert not root.status


async def test_a_persons_tasks_have_ages_and_include_their_notes(verb):
    outcome = await verb("!tasks quill")
    assert "Send the plan (4 days overdue, 10 days old)" in outcome.text
    assert "Find a mentor (7 days old)" in outcome.text
    keys = ("text", "path", "line", "due", "person", "promise")
    assert [tuple(each[key] for key in keys) for each in outcome.data] == [
        ("Send the plan", "tasks.md", 2, "2027-01-08", "Ada Quill", "owe"),
        ("Find a mentor", "1-1s/ada-quill/2027-01-05.md", 1, None, "Ada Quill", None),
    ]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("!waiting Adda: the estimate", "Did you mean Ada Quill?"),
        ("!raise Ada the rota at 10:30", "a colon"),
        ("!todo Pay by 01/02", "order of day and month"),
        ("!todo " + "long " * 300, "1,000 characters"),
        ("!done book the room", "already closed"),
        ("!done plan the ofsite", "Did you mean “Plan the offsite”?"),
        ("!done plan", "Which one"),
        ("!snooze offsite until 2026-01-01", "has passed"),
    ],
)
async def test_what_is_unclear_gets_a_message_and_changes_nothing(verb, root, text, answer):
    outcome = await verb(text)
    assert (outcome.status, root.read("tasks.md")) == ("failed", TASKS)
    assert answer in outcome.text


async def test_a_promise_to_somebody_new_can_be_found_again(verb):
    assert "Noor is new to me" in (await verb("!waiting noor: the budget")).text
    assert [each["promise"] for each in (await verb("!tasks Noor")).data] == ["waiting"]


@pytest.mark.parametrize(
    ("words", "day"),
    [("", "01-13"), ("until Tuesday", "01-19"), ("for 3 days", "01-15"), ("to 1 Feb", "02-01")],
)
async def test_snooze_moves_the_date_and_notes_the_first(verb, root, words, day):
    await verb(f"!snooze send plan {words}")
    assert root.read("tasks.md") == TASKS.replace("📅 2027-01-08", f"📅 2027-{day}").replace(
        "#owe", f"#owe {SLIPPED}"
    )


async def test_done_reaches_a_checkbox_in_someones_notes(verb, root):
    await verb("!done mentor")
    assert root.read("1-1s/ada-quill/2027-01-05.md") == "- [x] Find a mentor ✅ 2027-01-12\n"


async def test_buttons_find_their_line_after_the_file_has_changed(bot, root):
    reply = await bot.dm("!done plan")
    root.write("tasks.md", f"- [ ] New on top\n{TASKS}")
    root.commit()
    await reply.click("Snooze")
    await reply.click("Done")
    closed = PLAN.replace("[ ]", "[x]").replace("01-08", "01-13 ✅ 2027-01-12")
    closed = closed.replace("#owe", f"#owe {SLIPPED}")
    assert root.read("tasks.md") == f"- [ ] New on top\n{TASKS.replace(PLAN, closed)}"


async def test_an_old_button_never_closes_another_task(verb, root):
    done = (await verb("!done plan")).cards[0].actions[0]
    next_one = PLAN.replace("01-08", "01-15")
    root.write("tasks.md", f"## Today\n{next_one}{PLAN.replace('[ ]', '[x]')}")
    assert "Already closed" in (await press(verb, done)).text
    root.write("tasks.md", "## Today\n- [ ] Send the plan to the board\n")
    assert "reworded or removed" in (await press(verb, done)).text


async def test_people_puts_the_longest_wait_first_and_ignores_a_coming_agenda(verb):
    assert (await verb("!people")).text.splitlines()[1:] == [
        "- Bo Reed: 42 days ago (Tue 1 Dec 2026)",
        "- Ada Quill: 7 days ago (Tue 5 Jan); you owe 1, 1 more open (1 overdue)",
    ]


async def test_people_tells_notes_with_unclear_dates_from_no_notes(verb, root):
    root.write("1-1s/Mei.md", "## 05/01/2027\nNew\n\n## Dec 15\nOld\n")
    last = (await verb("!people")).text.split("\n\n")[-1]
    assert last.startswith("**Notes with no date") and last.endswith("\n- Mei")


async def test_notes_and_journal_lines_are_filed_by_day(verb, root):
    root.write("journal/2027/2027.01.12 Tuesday.md", "Slept well")
    root.commit()
    await verb("!note Ada: Wants a 1:1 with Bo")
    await verb("!journal It's done")
    note = root.read("1-1s/ada-quill/2027-01-12.md")
    assert note == "# Ada Quill, 2027-01-12\n\nWants a 1:1 with Bo\n"
    assert root.read("journal/2027/2027.01.12 Tuesday.md") == "Slept well\n- 08:00 It's done\n"


async def test_the_agenda_shows_clashes_and_never_calls_a_broken_calendar_empty(verb, root):
    one = event("Review", "20270113T0900", "20270113T1000")
    root.write("calendar/work.ics", ics(one, event("Sync", "20270113T0930", "20270113T1030")))
    outcome = await verb("!agenda --date tomorrow")
    assert "09:00–10:00 Review (clashes with Sync)" in outcome.text
    assert outcome.data[0]["start"] == "2027-01-13T09:00:00+00:00"
    assert (await verb("!agenda Wednesday")).data == outcome.data
    root.write("calendar/work.ics", "<html>Sign in</html>")
    text = (await verb("!agenda")).text
    assert "cannot tell" in text
    assert "calendar/work.ics" in text


async def test_saved_lists_recent_messages_and_older_ones_kept_for_someone(verb, root):
    root.write("saved/2027-01-11-C1-1.md", "---\nauthor: Bo\n---\n> See [this](x)\n")
    root.write("saved/2026-10-01-C1-2.md", "---\nfor: Ada\n---\n> Praise\n")
    root.write("saved/2026-10-01-C1-3.md", "> Forgotten\n")
    outcome = await verb("!saved")
    assert [each["text"] for each in outcome.data] == ["See [this](x)", "Praise"]
    assert "[this](x)" not in outcome.text


@pytest.mark.parametrize("text", ["!tasks", "!done plan the ofsite", "!done plan"])
async def test_private_tasks_are_shown_to_the_owner_and_never_to_the_model(ask, model, root, text):
    root.configure('private = ["tasks.md"]')
    shown = await ask(text)
    assert "offsite" in shown.text
    model.will(call("task", action="done", text="plan"), say("I cannot."))
    await ask("Tell me more", conversation="thread", follows=shown.run)
    assert len(model.requests) == 2
    assert "offsite" not in repr(model.requests)


async def test_a_note_about_a_private_person_stays_in_their_private_folder(verb, root):
    root.configure('private = ["1-1s/ada-quill/**"]')
    assert (await verb("!note ada: Pay")).sources == ("1-1s/ada-quill/2027-01-12.md",)


async def test_chat_adds_and_closes_in_one_commit(ask, model, root):
    model.will(
        call("task", action="add", text="Rota", person="bo", promise="waiting", due="Friday"),
        call("task", action="done", text="plan"),
        call("task", action="done", text="plan", person="Ada"),
        call("task", action="snooze", text="rota", due="next Monday"),
        say("Done."),
    )
    outcome = await ask("Bo owes me the rota, and I sent Ada the plan")
    closed = PLAN.replace("[ ]", "[x]").replace("\n", " ✅ 2027-01-12\n")
    marks = "(source:: typed) [first_due:: 2027-01-15] [snoozes:: 1]"
    rota = f"- [ ] Rota [[Bo Reed]] #waiting {marks} ➕ 2027-01-12 📅 2027-01-18\n"
    assert root.read("tasks.md") == TASKS.replace(PLAN, closed) + rota
    assert outcome.commit == root.head
    assert "2 tasks match" in repr(model.requests[2])


async def test_the_days_verbs_do_not_import_the_models_sdk(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = "!agenda\n!tasks\n!journal Hi\n!note Ada: Hi\n!people\n!saved\n"
    finished = await costa_command("chat", "--json", stdin=lines)
    assert [each["status"] for each in finished.outcomes] == ["done"] * 6
    assert "costa_bot.notes.people" in finished.err
    assert " anthropic" not in finished.err


async def test_a_new_note_is_private_if_all_with_that_person_are(ask, root):
    root.write("1-1s/kit-marlow/2027-01-05.md", "---\nprivate: true\n---\nOn leave.\n")
    noted = await ask("!note Kit: back in March")
    assert root.read(noted.data["path"]).startswith("---\nprivate: true\n---\n")
    assert not (await ask("!search back March")).data
