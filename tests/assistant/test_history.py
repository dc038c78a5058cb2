import pytest

from tests.servers.script import append_file, say


@pytest.fixture
async def proposed(ask, model):
    model.will(append_file("Agent.md", "Be brief."), say("Proposed."))
    return (await ask("be brief from now on")).proposal


async def test_an_approval_keeps_its_note_and_can_be_undone_once(ask, root, proposed):
    before = root.read("Agent.md")
    [listed] = (await ask("!proposals")).data
    assert listed["paths"] == ["Agent.md"]
    approval = await ask(f"!approve {proposed} --expect {listed['commit']} --note it's right")
    assert root.read("Agent.md") == before + "Be brief.\n"
    assert "it's right" in root.git("log", "-1")
    assert (await ask(f"!approve {proposed}")).status == "failed"
    await ask(f"!undo {approval.run}")
    assert "already undone" in (await ask(f"!undo {approval.run}")).text
    assert root.read("Agent.md") == before
    assert (await ask("!log")).text.splitlines()[1].endswith("(undone)")


async def test_a_proposal_that_changed_since_it_was_seen_is_shown_again(ask, root, proposed):
    outcome = await ask(f"!approve {proposed} --expect {root.head}")
    assert outcome.status == "failed"
    assert "+Be brief." in outcome.cards[0].text
    assert "Be brief." not in root.read("Agent.md")


async def test_a_rejected_proposal_is_gone_but_recoverable(ask, root, proposed):
    await ask(f"!reject {proposed}")
    assert (await ask("!proposals")).data == []
    assert "Be brief." not in root.read("Agent.md")
    assert "Be brief." in root.git("show", f"refs/costa/rejected/{proposed}")
