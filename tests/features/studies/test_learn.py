import pytest

from tests.features.studies.answers import INVENTED, item, items, reader
from tests.servers.script import say

PROFILE = "context/agents/profile"
TOLD = item("example", "Told her at once.", "I told her the same day")
WROTE = item("example", "Gave one example.", "I gave one concrete example")
SAMPLES = "Quick one: can you send the deck?\n\nNo from me, sorry. Cheers, R"


def lesson(text, *examples, file=""):
    return {"kind": "lesson", "text": text, "examples": examples, "file": file}


@pytest.fixture(autouse=True)
def notes(root):
    root.write("1-1s/priya-nair/2026-08-04.md", f"{TOLD['quote']}.\n")
    root.write("meeting-notes/2026-11-10-review.md", f"{WROTE['quote']}.\n")
    root.commit()


async def test_a_pattern_becomes_a_proposal_with_dated_evidence(bot, model, root):
    career = f"{PROFILE}/career.md"
    before = root.read(career)
    lessons = (lesson("I am prompt.", 1, 2, file=career), lesson("I shout.", 1, 1, 3, 0))
    model.will(reader(TOLD, WROTE), items(*lessons))
    reply = await bot.dm("!learn how I give feedback")
    assert INVENTED not in model.last.everything and root.read(career) == before
    assert f"2026-08-04: “{TOLD['quote']}”" in reply.text
    assert "I shout" not in reply.text and "Dropped 2 items" in reply.text
    await reply.click("Approve")
    assert root.read(career).endswith(
        "# Career\n\n## How I give feedback (learned 2027-01-12)\n\n- I am prompt.\n"
        "  - 2026-08-04: in a 1-on-1\n"
        f"  - 2026-11-10: “{WROTE['quote']}” (meeting-notes/2026-11-10-review.md)\n"
    )


@pytest.mark.parametrize("file", ["", "Agent.md", "../elsewhere.md", "tasks.md"])
async def test_only_an_agents_file_is_ever_proposed(ask, model, file):
    model.will(reader(TOLD, WROTE), items(lesson("I am prompt.", 1, 2, file=file)))
    outcome = await ask("!learn how I decide")
    assert outcome.commit is None
    assert (await ask("!proposals")).data[0]["paths"] == [f"{PROFILE}/how-i-decide.md"]


async def test_one_note_is_no_pattern(ask, model):
    model.will(reader(TOLD))
    outcome = await ask("!learn how I decide")
    assert outcome.proposal is None and "propose nothing" in outcome.text


async def test_the_examples_outlast_a_failure_to_find_the_pattern(ask, model):
    model.will(reader(TOLD, WROTE), say("You are kind."))
    outcome = await ask("!learn how I decide")
    assert (outcome.status, outcome.proposal) == ("failed", None) and TOLD["quote"] in outcome.text


async def test_with_no_topic_it_asks_for_what_the_profile_lacks(bot, model, root):
    root.write(f"{PROFILE}/writing-style.md", "# Style\n\nShort.\n")
    (root.path / PROFILE / "writing-samples.md").unlink()
    reply = await bot.dm("!learn")
    assert "What is your role" in reply.text and "Paste three to five" in reply.text
    assert "writing-style" not in reply.text and not model.requests
    model.will(say("Noted."))
    await reply.reply("I run payments.")
    assert "What is your role" in model.last.conversation


async def test_pasted_messages_fill_the_style_and_the_samples(bot, model, root):
    model.will(reader(item("habit", "I open with the ask.", "Quick one: can you send")))
    reply = await bot.dm(f"!learn\n{SAMPLES}")
    assert "Not filled in" in root.read(f"{PROFILE}/writing-style.md")
    await reply.click("Approve")
    style, samples = (root.read(f"{PROFILE}/writing-{x}.md") for x in ("style", "samples"))
    assert style.endswith("style\n\n- I open with the ask. As in “Quick one: can you send”\n")
    assert samples.endswith(
        "> Quick one: can you send the deck?\n>\n> No from me, sorry. Cheers, R\n"
    )


async def test_samples_are_kept_beside_the_owners_own_with_no_model(ask_without_model, root):
    root.write(f"{PROFILE}/writing-samples.md", "Mine.\r\n")
    root.commit()
    outcome = await ask_without_model("!learn --samples Cheers, R")
    assert outcome.status == "limit"
    await ask_without_model(f"!approve {outcome.proposal}")
    assert root.read(f"{PROFILE}/writing-samples.md") == "Mine.\r\n\r\n> Cheers, R\r\n"
