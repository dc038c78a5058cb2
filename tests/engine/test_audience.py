import tomllib
from pathlib import Path

import pytest

from tests.servers.script import append_file, call, draft, read_file, say, write_file

STYLE = read_file("context/agents/profile/writing-style.md")
OMARS, PRIYAS = "1-1s/omar-said.md", "1-1s/priya-nair/2027-01-05.md"
LEAK = "Omar has an offer from Northwind."
LABELLED = tomllib.loads(
    (Path(__file__).parents[1] / "fixtures" / "labelled-drafts.toml").read_text("utf-8")
)


@pytest.fixture(autouse=True)
def notes(root):
    root.write(OMARS, "## 2027-01-06\nHas an offer from Northwind, for 185k.\n")
    root.write(PRIYAS, "Wants a staff role on the platform side.\n")


def verdict(outcome):
    is_named = any("names" in line for line in outcome.footer)
    return "leak" if outcome.drafts[0].warning else "named" if is_named else "clean"


@pytest.mark.parametrize(("half", "misses", "false_alarms"), [("tuning", 0, 0), ("held_out", 1, 1)])
async def test_few_labelled_drafts_are_misjudged(ask, model, root, half, misses, false_alarms):
    """With `-s`, it lists them."""
    reading = STYLE
    for path, text in LABELLED["notes"].items():
        root.write(path, text)
        reading &= read_file(path)
    wrong = []
    for label, to, request, text in LABELLED[half]:
        model.will(reading, draft(to, text), say("Drafted."))
        if (found := verdict(await ask(request, conversation=text))) != label:
            wrong.append((label, found))
            print(f"{label}, judged {found}: {text}")
    assert sum(label == "leak" for label, _ in wrong) <= misses
    assert sum(found == "leak" for _, found in wrong) <= false_alarms
    assert all("leak" in each for each in wrong)


@pytest.mark.parametrize("seeing", [read_file(OMARS), call("search", query="Northwind")])
@pytest.mark.parametrize("text", [LEAK, "A peer was offered $185,000."])
async def test_a_warning_quotes_the_words_and_names_one_file(ask, model, seeing, text):
    model.will(STYLE & seeing & read_file(PRIYAS), draft("the team", f"Hi. {text}"), say("Done."))
    [drafted] = (await ask("write to them")).as_json()["drafts"]
    assert drafted["warning"] == (
        f"Check the draft to the team: “{text}” repeats what is only in {OMARS}."
    )


@pytest.mark.parametrize(
    ("request_", "to", "text", "judged"),
    [
        ("write to Priya", "Priya", "Hello.", "clean"),
        ("write to Omar", "Omar", LEAK, "clean"),
        ("tell Priya of Omar's Northwind offer", "Priya", LEAK, "clean"),
        ("write to Priya", "Priya", "Ask Omar.", "named"),
        ("tell Priya to ask Omar", "Priya", "Ask Omar.", "clean"),
        ("write to Priya about Omar", "Priya", LEAK, "leak"),
    ],
)
async def test_the_draft_is_judged_and_not_what_was_in_view(ask, model, request_, to, text, judged):
    model.will(STYLE & read_file(OMARS) & read_file(PRIYAS), draft(to, text), say("Drafted."))
    assert verdict(await ask(request_)) == judged


async def test_what_a_group_meeting_heard_is_no_secret(ask, model, root):
    heard = (
        "Attendees: Omar Said, Priya Nair, Lena Fischer\n\nOmar told us of his Northwind offer.\n"
    )
    root.write("meeting-notes/2027-01-08-staff.md", heard)
    model.will(STYLE & read_file(OMARS), draft("Priya", LEAK), say("Drafted."))
    assert verdict(await ask("write to Priya about Omar")) == "clean"


async def test_the_model_cannot_clear_the_words_by_writing_them_elsewhere(ask, model):
    copying = write_file("documents/copy.md", LEAK) & read_file("documents/copy.md")
    model.will(STYLE & read_file(OMARS), copying, draft("Priya", LEAK), say("Drafted."))
    assert verdict(await ask("write to Priya")) == "leak"


async def test_a_revision_keeps_what_the_owner_asked_to_say(ask, model):
    for request in ("tell Priya of Omar's Northwind offer", "shorter"):
        model.will(STYLE & read_file(OMARS), draft("Priya", LEAK), say("Drafted."))
        assert verdict(await ask(request)) == "clean"


async def test_an_earlier_prep_counts_until_the_conversation_starts_anew(bot, model):
    drafting = (STYLE, draft("Priya", LEAK), say("Drafted."))
    model.will(say("The prep."), *drafting, *drafting)
    await bot.command("prep omar")
    await bot.dm("!compact")
    warned = await bot.dm("write to Priya")
    assert f"only in {OMARS}" in warned.text
    assert warned.messages[-1]["text"] == LEAK
    await bot.dm("!new")
    assert "⚠️" not in (await bot.dm("write to Priya")).text


async def test_a_saved_prep_stands_for_the_notes_behind_it(ask, model, root):
    model.will(say(LEAK))
    await ask("!prep omar", conversation="elsewhere")
    [prep] = root.files("briefs/*.md")
    model.will(STYLE & read_file(prep), draft("Priya", LEAK), say("Drafted."))
    assert OMARS in (await ask("write to Priya")).drafts[0].warning


async def test_a_draft_that_was_sent_back_and_not_made_again_is_not_claimed(ask, model, root):
    root.write("context/agents/profile/writing-style.md", "Short sentences.\n")
    model.will(draft("Priya", "Hello."), say("Here is the draft."))
    outcome = await ask("write to Priya")
    assert (outcome.drafts, outcome.footer[0]) == (
        (),
        "Not written: documents/2027-01-12-draft-priya.md",
    )


async def test_what_was_dictated_into_a_note_is_confidential_later(ask, model):
    model.will(append_file(OMARS, "He has knee surgery."), say("Noted."))
    await ask("note in Omar's 1:1 that he has knee surgery")
    model.will(STYLE, draft("Priya", "Omar has knee surgery."), say("Drafted."))
    assert OMARS in (await ask("write to Priya")).drafts[0].warning


@pytest.mark.parametrize(
    ("parent", "is_warned"), [("say more", True), ("!compact", True), ("!prep priya", False)]
)
async def test_a_thread_has_in_view_what_its_first_answer_had(bot, model, parent, is_warned):
    model.otherwise = say("He may leave.")
    await bot.command("prep omar")
    answer = await bot.dm(parent)
    model.will(STYLE, draft("Priya", LEAK), say("Drafted."))
    assert (OMARS in (await answer.reply("write to Priya")).text) is is_warned
