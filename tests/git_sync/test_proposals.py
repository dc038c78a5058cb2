import pytest

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change, ChangeSet

BRANCH = "costa/proposal/r1"


@pytest.mark.parametrize(
    "commands",
    [
        [("merge", "--no-edit", BRANCH)],
        [("cherry-pick", BRANCH)],
        [("merge", "--squash", BRANCH), ("commit", "-m", "In my own words")],
    ],
)
def test_taking_a_proposal_with_plain_git_approves_it_for_good(root, writer, commands):
    writer.add("a.md", review=["a.md"])
    root.edit("a.md", "one", "ONE")
    root.commit()
    assert writer.waiting() == ["r1"]
    for command in commands:
        root.git(*command)
    root.edit("a.md", "ours", "reworded")
    root.commit()
    assert writer.waiting() == []


def test_an_amended_branch_is_approved_as_amended(root, writer):
    writer.add("a.md", review=["a.md"])
    root.write("b.md", "later\n")
    root.commit()
    root.git("switch", BRANCH)
    root.edit("a.md", "ours", "better")
    root.git("commit", "--all", "--amend", "-m", "No trailer")
    root.git("merge", "--no-edit", "main")
    root.git("switch", "main")
    root.write("b.md", "later still\n")
    writer.approve()
    assert (root.read("a.md"), root.read("b.md")) == ("one\ntwo\n- better\n", "later still\n")


def test_a_proposal_shows_only_its_own_change_and_keeps_hand_edits(root, writer):
    root.edit("a.md", "one", "ONE")
    [change] = writer.add("a.md", review=["a.md"]).proposal.changes.changes
    assert change.diff().splitlines()[1:] == [" ONE", " two", "+- ours"]
    root.edit("a.md", "two", "TWO")
    writer.approve()
    assert root.read("a.md") == "ONE\nTWO\n- ours\n"


def test_a_conflict_changes_nothing_and_keeps_the_proposal(root, writer):
    writer.add("a.md", review=["a.md"])
    (root.path / "a.md").unlink()
    with pytest.raises(CostaError, match="deleted"):
        writer.approve()
    assert (root.exists("a.md"), writer.waiting()) == (False, ["r1"])


def test_what_the_owner_has_already_typed_is_not_proposed(root, writer):
    planned = writer.plan("a.md")
    root.write("a.md", planned.changes[0].after)
    assert writer.write(planned, review=["a.md"]).proposal is None
    assert writer.waiting() == []


def test_approving_a_conflict_replaces_only_the_contested_line(root, writer):
    planned = ChangeSet((Change("a.md", b"one\ntwo\n", b"one\ntwo, ours\n"),))
    root.write("a.md", "ONE\ntwo, mine\nthree\n")
    assert writer.write(planned).proposal
    writer.approve()
    assert root.read("a.md") == "ONE\ntwo, ours\nthree\n"
