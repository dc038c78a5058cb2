import pytest

from costa_bot import Upload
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
    assert "> Be brief." in outcome.cards[0].text
    assert "Be brief." not in root.read("Agent.md")


async def test_a_rejected_proposal_is_gone_but_recoverable(ask, root, proposed):
    await ask(f"!reject {proposed}")
    assert (await ask("!proposals")).data == []
    assert "Be brief." not in root.read("Agent.md")
    assert "Be brief." in root.git("show", f"refs/costa/rejected/{proposed}")


async def test_a_rejection_keeps_its_reason(ask, root, proposed):
    await ask(f"!reject {proposed} --note it's too curt")
    assert "it's too curt" in root.git("show", f"refs/costa/rejected/{proposed}")
    assert "rejected already (“it's too curt”)" in (await ask(f"!approve {proposed}")).text


async def test_a_short_diff_needs_no_file(ask, proposed):
    assert (await ask("!proposals")).attachments == ()


@pytest.mark.parametrize("text", ["rule\n" * 70, "word " * 700], ids=["tall", "wide"])
async def test_a_long_diff_is_shortened_and_comes_whole_as_a_file(ask, model, text):
    model.will(append_file("Agent.md", f"{text}The end."), say("Proposed."))
    for outcome in (await ask("add these"), await ask("!proposals")):
        [card], [file] = outcome.cards, outcome.attachments
        assert "Shortened" in card.text
        assert file.name in card.text
        assert ("The end." in card.text, "The end." in file.text) == (False, True)
        assert card.actions[0].options["expect"]


async def test_an_approved_proposal_is_undone_by_its_own_id(ask, model, root):
    model.will(append_file("Agent.md", "Say kumquat."), say("Proposed."))
    proposal = (await ask("go")).proposal
    await ask(f"!approve {proposal}")
    assert "kumquat" in root.read("Agent.md")
    await ask(f"!undo {proposal}")
    assert "kumquat" not in root.read("Agent.md")


async def test_a_task_added_while_a_proposal_is_checked_out_outlives_it(ask, model, root):
    model.will(append_file("Agent.md", "Say kumquat."), say("Proposed."))
    proposal = (await ask("go")).proposal
    root.git("switch", f"costa/proposal/{proposal}")
    task = await ask("!todo Book the room")
    assert task.commit is None and "Switch back" in " ".join(task.footer)
    root.git("switch", "main")
    await ask(f"!reject {proposal}")
    await ask(f"!approve {task.proposal}")
    assert "Book the room" in root.read("tasks.md") and "kumquat" not in root.read("Agent.md")


async def test_the_log_says_which_task_changed(ask, root):
    for said in ("!todo Book the room", "!snooze room", "!done room"):
        await ask(said)
    log = (await ask("!log")).text
    assert all(f"{action}: Book the room" in log for action in ("Add", "Snooze", "Done"))


async def test_a_reply_under_the_history_passes_nothing_private_to_the_model(ask, model, root):
    private = "---\nprivate: true\n---\n"
    root.write("tasks.md", private)
    await ask("!todo Call the lawyer")
    shown = [await ask("!log"), await ask("!undo")]
    root.write(".git/index.lock", "")
    upload = Upload("note.md", f"{private}The lawyer called.\n".encode())
    shown += [await ask("", uploads=(upload,)), await ask("!proposals")]
    model.otherwise = say("Yes?")
    for outcome in shown:
        assert "lawyer" in "".join([outcome.text, *(card.text for card in outcome.cards)])
        await ask("And?", conversation=outcome.run, follows=outcome.run)
        assert "lawyer" not in model.last.everything
