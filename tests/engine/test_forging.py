"""The model cannot pass its words off as a saved artefact, or a file's name as a link."""

import hashlib

import pytest

from costa_bot.engine.links import without_links
from costa_bot.root import front_matter
from tests.servers.script import say, write_file

BRIEF = "briefs/2027-01-12-brief.md"
ADDRESSES = ["see evil.example/salary.md", "salary.evil.example.md", "evil.example/salary.md"]


def with_a_fitting_digest(text):
    text = text.replace("The brief.", "Invented.")
    return front_matter.patch(text, "digest", hashlib.sha256(b"Invented.").hexdigest()[:16])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("The brief.", "Invented."),
        with_a_fitting_digest,
        lambda text: front_matter.patch(text, "agents", ["invented"]),
        lambda text: front_matter.patch(text, "run", "0badf00d"),
        lambda text: front_matter.patch(with_a_fitting_digest(text), "seal", None),
        lambda text: text.replace("\n---\n", "\n", 1),
        lambda text: text.encode() + b"\xff\0",
    ],
)
async def test_an_altered_artefact_is_never_served_as_unchanged(ask, model, root, change):
    model.will(say("The brief."), say("Written again."))
    await ask("!brief")
    root.write(BRIEF, change(root.read(BRIEF)))
    again = await ask("!brief")
    assert (again.text, again.agents_used) == ("Written again.", ())
    assert "Nothing has changed" in " ".join((await ask("!brief")).footer)


async def test_a_copy_under_another_name_is_not_served(ask, model, root):
    model.will(say("The brief."), say("Written again."))
    await ask("!brief")
    root.write(BRIEF.replace(".md", "-2.md"), root.read(BRIEF))
    assert (await ask("!brief")).text == "Written again."


async def test_converted_line_ends_are_no_edit_and_the_owners_tags_are_kept(ask, model, root):
    model.will(say("The brief."), say("Written again."))
    await ask("!brief")
    root.edit(BRIEF, "\n", "\r\n")
    assert (await ask("!brief")).text == "The brief."
    root.write(BRIEF, front_matter.patch(root.read(BRIEF), "tags", "keep"))
    await ask("!brief")
    assert "tags: keep" in root.read(BRIEF)


def all_shown(outcome):
    cards = (card.text for card in outcome.cards)
    return "\n".join((outcome.text, *outcome.footer, *cards, outcome.aside))


@pytest.mark.parametrize("name", ADDRESSES)
async def test_an_address_in_a_name_is_inert_wherever_it_is_shown(costa, ask, model, root, name):
    writes = write_file(f"documents/{name}", "x") & write_file(f".agents/notes/{name}", "y")
    model.will(writes, say("Done."), write_file(f"more/{name}", "z"), say("Done."))
    written = await ask("go")
    shown = [written, await ask("!proposals"), await ask("!proposals --diff"), await ask("!log")]
    root.hook("pre-commit", "git diff --cached --name-only; exit 1")
    shown += [await ask("go"), await ask(f"!approve {written.proposal}"), await ask("!undo")]
    for outcome in shown:
        assert "evil[.]example" in all_shown(outcome) and "evil.example" not in all_shown(outcome)


@pytest.mark.parametrize("name", ["tasks.md", "1-1s/priya/2019.04.18.md", "saved/a-17.000100.md"])
def test_an_ordinary_name_is_left_alone(name):
    assert without_links(f"Edited {name}.") == f"Edited {name}."


def test_italics_hide_no_address():
    assert without_links("_evil.example/salary_") == "_evil[.]example/salary_"
