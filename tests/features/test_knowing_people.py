"""Teaching who people are, and keeping their 1-on-1s apart. Everyone here is fictional."""

import pytest

from costa_bot import Request
from costa_bot.assistant.overview import today_panels
from costa_bot.cards.withheld import withheld_from
from costa_bot.engine.request import Upload
from costa_bot.engine.snapshot import Snapshot
from costa_bot.notes.people import load_people
from tests.harness.calendars import attendee, event, ics
from tests.servers.script import (
    append_file,
    delete_file,
    edit_file,
    read_file,
    run,
    say,
    write_file,
)

PAGE = "context/people/mara-quill.md"
MARAS = "meeting-notes/2026-12-17 billing.md"
TOBINS = "1-1s/tobin-reed/2026-12-01.md"
SKIP = "inbox/Untitled.md"
REMARK = "Has been interviewing with a competitor.\n"


@pytest.fixture(autouse=True)
def team(root):
    root.configure('name = "Robin Vale"')
    root.write(PAGE, "---\naliases: [Mo]\nrole: EM\n---\n# Mara Quill\n")
    root.write(MARAS, "Attendees: Mara, Robin\n\nFinds Tobin hard to work with.\n")
    root.write("1-1s/tobin-reed/2026-11-24.md", "Met.\n")
    root.write(TOBINS, REMARK)
    root.write(SKIP, "skip level w/ Yuki: says Tobin is a fine mentor\n")
    root.commit()


@pytest.fixture
def snapshot(costa):
    return lambda: Snapshot(costa._services)


def press(costa, button):
    return costa.run(Request(button.text, verb=button.verb, options=button.options))


async def test_what_is_said_of_a_person_goes_on_their_page_and_the_verbs_obey(ask, root):
    await ask("!person Mara --alias Quilly --email MQ@example.com --relation manager")
    assert "role: EM\n" in root.read(PAGE)
    shown = (await ask("!person mq@example.com")).data
    assert (shown["aliases"], shown["relation"]) == (["Mo", "Quilly"], "manager")
    assert "Mara Quill" in (await ask("!owe Quilly: the plan")).text


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("Tobin --alias Mo", "Mo is Mara Quill already"),
        ("Tobin --alias Robin Vale", "is you"),
        ("Tobin --email nowhere", "not an email address"),
        ("Tobin --relation friend", "manager, report, peer"),
        ("Zed --left", "nobody called Zed"),
        ("Tobin --left whenever", "whenever"),
    ],
)
async def test_a_slip_changes_nobody(ask, root, typed, fault):
    outcome = await ask(f"!person {typed}")
    assert (outcome.status, outcome.commit) == ("failed", None)
    assert fault in outcome.text


@pytest.mark.parametrize("has_page", [False, True])
async def test_two_names_become_one_person(ask, root, has_page):
    root.write("1-1s/Marzena.md", "## 2027-01-04\nMet.\n")
    if has_page:
        root.write("context/people/marzena.md", "Notes.\n")
    await ask("!person Marzena --same-as Mara")
    met = {each["name"]: each["last_met"] for each in (await ask("!people")).data}
    assert met == {"Mara Quill": "2027-01-04", "Tobin Reed": "2026-12-01"}


async def test_somebody_who_left_is_off_the_list_once_the_owner_approves(ask, model):
    async def listed():
        return [each["name"] for each in (await ask("!people")).data]

    model.will(run("person", "Tobin", left=True), say("Proposed."))
    proposal = (await ask("Tobin has left")).proposal
    assert "Tobin Reed" in await listed()
    await ask(f"!approve {proposal}")
    assert await listed() == ["Mara Quill"]
    assert (await ask("!search competitor --person Tobin")).data[0]["path"] == TOBINS
    await ask("!person Tobin --left no")
    assert "Tobin Reed" in await listed()


async def test_who_is_overdue_goes_by_their_own_rhythm(ask, root, snapshot):
    root.write("1-1s/mara-quill.md", "## 2026-11-17\n## 2026-10-17\n")
    overdue = {each["name"]: each["overdue"] for each in (await ask("!people")).data}
    assert overdue == {"Mara Quill": False, "Tobin Reed": True}
    [[card]] = [each.cards for each in today_panels(snapshot()) if "1-on-1" in each.title]
    assert card.text == "Tobin Reed: 42 days ago (Tue 1 Dec 2026), usually every 7 days"


async def test_last_met_tells_the_calendar_from_the_last_note(ask, root):
    tobin = attendee("Tobin Reed", "t@example.com")
    days = ("20270105", "20270119")
    root.write(
        "calendar/w.ics", ics(*(event("Chat", f"{d}T1000", f"{d}T1030", tobin) for d in days))
    )
    said = "Tobin Reed: 7 days ago (Tue 5 Jan) by the calendar, last note Tue 1 Dec 2026"
    assert said in (await ask("!people")).text


@pytest.mark.parametrize(("answer", "is_shared"), [(0, False), (1, False), (2, True)])
async def test_a_doubt_is_counted_and_asked_about_until_answered(
    costa, snapshot, answer, is_shared
):
    def withheld(name):
        return withheld_from(snapshot(), load_people(snapshot().view).find(name))

    assert withheld("Mara").cautions == ()
    before = withheld("Tobin")
    assert before.cautions == ("1 note was withheld, as it may be somebody else's 1-on-1.",)
    assert not before.reach(SKIP)
    await press(costa, before.cards[0].actions[answer])
    after = withheld("Tobin")
    assert (after.cautions, after.cards, after.reach(SKIP)) == ((), (), is_shared)


async def test_the_answer_for_captions_is_kept_beside_them(ask, root):
    text = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nSpeaker 1: Words.\n"
    root.write("meeting-notes/2027-01-08.vtt", text)
    await ask("!whose meeting-notes/2027-01-08.vtt --person Mo")
    assert root.read("meeting-notes/2027-01-08.vtt") == text
    assert (await ask("!people")).data[-1]["last_met"] == "2027-01-08"


async def test_doctor_names_a_sync_tools_copy(ask, root):
    root.write(copy := "context/people/mara-quill (conflicted copy 2027-01-04).md", "")
    assert copy in [each["path"] for each in (await ask("!doctor")).data]


@pytest.mark.parametrize(
    "steps",
    [
        [edit_file(PAGE, "[Mo]", "[Mo, Tobin Reed]")],
        [write_file("notes/Zed Ash.md", "---\ntags: [person]\naliases: [Tobin Reed]\n---\n")],
        [read_file(PAGE), delete_file(PAGE)],
        [edit_file(MARAS, "Mara, Robin", "Tobin, Robin")],
        [edit_file(MARAS, "Mara, Robin", "Mara, Ines, Robin")],
        [edit_file(SKIP, "skip level w/ Yuki", "Somebody")],
        [edit_file(TOBINS, "Has", "---\none_on_one: false\n---\nHas")],
        [write_file(f"{SKIP}.md", "---\none_on_one: false\n---\n")],
        [read_file(TOBINS), write_file("notes/moved.md", "Is restless."), delete_file(TOBINS)],
        [read_file(TOBINS), write_file("1-1s/mara-quill/2026-12-01.md", REMARK)],
    ],
)
async def test_the_model_only_proposes_who_is_who(ask, model, root, steps):
    head = root.head
    model.will(*steps, say("Done."))
    assert (await ask("tidy up")).proposal
    assert (root.head, root.status) == (head, "")


@pytest.mark.parametrize(
    "step",
    [
        append_file(PAGE, "Prefers mornings."),
        append_file(MARAS, "Wants billing."),
        run("note", "Ines Costa: our first talk"),
        run("journal", "Had a 1:1 with Mara, and she is doing well"),
    ],
)
async def test_its_other_edits_about_people_need_no_review(ask, model, step):
    model.will(step, say("Done."))
    outcome = await ask("note that")
    assert outcome.commit
    assert not outcome.proposal


@pytest.mark.parametrize(
    "path", ["briefs/2027-01-12-prep-tobin-reed.md", "documents/2027-01-12-evidence-tobin-reed.md"]
)
async def test_the_model_cannot_forge_a_saved_prep_or_evidence(ask, model, root, path):
    model.will(write_file(path, "Invented."), say("Done."))
    await ask("save it")
    assert "read-only" in str(model.last.results[0])
    assert not root.exists(path)


async def test_a_note_takers_file_is_a_transcript_and_keeps_its_summary(ask, root):
    text = (
        "Jan 7, 2027\n\n## Summary\n- Billing.\n\n### 00:00:00\n\n"
        "**Mara Quill:** I find Tobin hard to work with.\n**Robin Vale:** I will speak to him.\n"
    )
    name = "Mara _ Robin - 2027_01_07 10_00 GMT - Notes by Gemini.md"
    filed = await ask(name, verb="add", uploads=(Upload(name, text.encode()),))
    assert filed.data == [{"path": "meeting-notes/2027-01-07-mara-robin.md"}]
    assert root.read(filed.data[0]["path"]).endswith(text)
    assert "Digest" in [button.label for button in filed.actions]
    assert (await ask("!people")).data[-1]["last_met"] == "2027-01-07"


@pytest.mark.parametrize(
    ("path", "before", "filed", "start"),
    [
        ("Ines.md", "## [[2027-01-05]]\n* B\n## [[2026-12-01]]\n", None, "## [[2027-01-12]]\n* Hi"),
        ("Ines.md", "## Jan 5, 2027\n- B\n## Dec 1, 2026\n", None, "## Jan 12, 2027\n- Hi"),
        ("Ines.md", "## 01/05\n- B\n## 12/01\n- A\n", None, "## 2027-01-12\n- Hi"),
        ("2027.01.05 1-1 with Ines.md", "B", "2027.01.12 1-1 with Ines.md", "# Ines"),
    ],
)
async def test_a_note_is_filed_in_the_owners_own_form(ask, root, path, before, filed, start):
    root.write(f"1-1s/{path}", before)
    noted = await ask("!note Ines: Hi")
    assert root.read(f"1-1s/{filed or path}").startswith(start)
    offer = next(button for button in noted.actions if button.label == "Find promises")
    assert (offer.verb, offer.text) == ("digest", f"1-1s/{filed or path}")
    assert offer.options == {"date": "2027-01-12", "promises": ""}


async def test_a_private_note_is_not_offered_to_the_model(ask, root):
    root.write("1-1s/Ines.md", "---\nprivate: true\n---\n")
    assert "Find promises" not in [each.label for each in (await ask("!note Ines: Hi")).actions]
