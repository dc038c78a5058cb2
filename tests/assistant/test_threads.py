"""What a verb showed reaches the model from its thread only if the model may see all of it."""

import pytest

from tests.servers.script import say

PRIVATE = "---\nprivate: true\n{}---\n{}\n"


@pytest.fixture
def told_under(ask, model):
    async def tell(outcome):
        model.will(say("Noted."))
        await ask("and so?", conversation="thread", follows=outcome.run)
        return model.last.everything

    return tell


async def test_an_open_list_starts_its_thread(ask, root, told_under):
    root.write("1-1s/omar/2027-01-05.md", "- [ ] Order the walnuts\n")
    assert "walnuts" in await told_under(await ask("!tasks omar"))


async def test_a_name_from_a_private_page_stays_out(ask, root, told_under):
    root.write("context/people/zelda-marsh.md", PRIVATE.format("aliases: [ZM]\n", ""))
    root.write("tasks.md", "- [ ] Send the offer [[ZM]] #owe\n")
    listed = await ask("!tasks")
    assert "Zelda Marsh" in listed.text and "Zelda" not in await told_under(listed)


async def test_renaming_a_private_note_afterwards_changes_nothing(ask, root, told_under):
    note = root.write("1-1s/omar/2027-01-05.md", PRIVATE.format("", "- [ ] Plan the walnuts"))
    listed = await ask("!tasks omar")
    note.rename(note.with_name("2027-01-06.md"))
    assert "walnuts" in listed.text and "walnuts" not in await told_under(listed)


async def test_marking_a_note_private_afterwards_counts_too(ask, root, told_under):
    root.write("1-1s/omar/2027-01-05.md", "- [ ] Plan the walnuts\n")
    listed = await ask("!tasks omar")
    root.write("1-1s/omar/2027-01-05.md", PRIVATE.format("", "- [ ] Plan the walnuts"))
    assert "walnuts" not in await told_under(listed)


async def test_a_promise_by_alias_keeps_a_private_name_out_of_the_task_file(ask, root):
    root.write("context/people/zelda-marsh.md", PRIVATE.format("aliases: [ZM]\n", ""))
    await ask("!owe ZM: the offer")
    assert "[[ZM]] #owe" in root.read("tasks.md")
