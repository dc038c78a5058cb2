import pytest

from tests.servers.script import call, draft, read_file, say

STYLE = read_file("context/agents/profile/writing-style.md")
OMARS, PRIYAS = "1-1s/omar-said.md", "1-1s/priya-nair/2027-01-05.md"


@pytest.fixture(autouse=True)
def notes(root):
    root.write(OMARS, "## 2027-01-06\nThinking of leaving.\n")
    root.write(PRIYAS, "Wants a staff role.\n")


@pytest.mark.parametrize(
    ("seeing", "to", "named"),
    [
        (read_file(OMARS) & read_file(PRIYAS), "Priya", [OMARS]),
        (call("search", query="leaving"), "@Priya Nair", [OMARS]),
        (read_file(OMARS) & read_file(PRIYAS), "the team", [OMARS, PRIYAS]),
        (read_file(PRIYAS), "priya", []),
    ],
)
async def test_a_warning_names_other_peoples_notes(ask, model, seeing, to, named):
    model.will(STYLE & seeing, draft(to, "Hello."), say("Drafted."))
    [drafted] = (await ask("write to them")).as_json()["drafts"]
    assert [path for path in (OMARS, PRIYAS) if path in (drafted["warning"] or "")] == named
    assert bool(drafted["warning"]) == bool(named)


async def test_an_earlier_prep_counts_until_the_conversation_starts_anew(bot, model):
    drafting = (STYLE, draft("Priya", "Hello."), say("Drafted."))
    model.will(say("The prep."), *drafting, *drafting)
    await bot.command("prep omar")
    await bot.dm("!compact")
    warned = await bot.dm("write to Priya")
    assert f"1-on-1 notes in view: {OMARS}" in warned.text
    assert warned.messages[-1]["text"] == "Hello."
    await bot.dm("!new")
    assert "⚠️" not in (await bot.dm("write to Priya")).text


async def test_a_draft_that_was_sent_back_and_not_made_again_is_not_claimed(ask, model, root):
    root.write("context/agents/profile/writing-style.md", "Short sentences.\n")
    model.will(draft("Priya", "Hello."), say("Here is the draft."))
    outcome = await ask("write to Priya")
    assert (outcome.drafts, outcome.footer[0]) == (
        (),
        "Not written: documents/2027-01-12-draft-priya.md",
    )


async def test_what_was_dictated_into_a_note_counts_as_in_view(ask, model):
    model.will(call("append_file", path=OMARS, content="He is ill."), say("Noted."))
    await ask("note in Omar's 1:1 that he is ill")
    model.will(STYLE, draft("Priya", "Hello."), say("Drafted."))
    assert OMARS in (await ask("write to Priya")).drafts[0].warning


@pytest.mark.parametrize(
    ("parent", "is_warned"), [("say more", True), ("!compact", True), ("!prep priya", False)]
)
async def test_a_thread_has_in_view_what_its_first_answer_had(bot, model, parent, is_warned):
    model.otherwise = say("He may leave.")
    await bot.command("prep omar")
    answer = await bot.dm(parent)
    model.will(STYLE, draft("Priya", "Hello."), say("Drafted."))
    assert (OMARS in (await answer.reply("write to Priya")).text) is is_warned
