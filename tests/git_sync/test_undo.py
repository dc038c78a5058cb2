from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from costa_bot.errors import CostaError
from costa_bot.git_sync.apply import on_disk
from costa_bot.git_sync.repository import Repository
from costa_bot.redaction import Redactor
from costa_bot.root.changes import Change, ChangeSet

contents = st.none() | st.binary(max_size=8) | st.text("a\r\n\ufeff", max_size=8).map(str.encode)
runs = count()


@settings(max_examples=12)
@given(before=contents, after=contents)
def test_undo_gives_back_every_byte(root, writer, before, after):
    (root.path / "x.md").unlink(missing_ok=True)
    if before is not None:
        root.write("x.md", before)
    run = f"r{next(runs)}"
    writer.write(ChangeSet((Change("x.md", before, after),)), run)
    assert on_disk(writer.repository, "x.md") == after
    if before != after:
        writer.undo(run, f"u{run}")
    assert (on_disk(writer.repository, "x.md"), root.status) == (before, "")


def test_undo_walks_back_and_passes_what_was_reverted_by_hand(root, writer):
    for run in ("r1", "r2", "r3"):
        writer.add("a.md", run=run, line=run)
    root.git("revert", "--no-edit", "HEAD")
    writer.undo(run="u1")
    writer.undo(run="u2")
    assert root.read("a.md") == "one\ntwo\n"
    with pytest.raises(CostaError, match="nothing to undo"):
        writer.undo()
    writer.undo("u2", "u3")
    assert root.read("a.md") == "one\ntwo\nr1\n"


def test_undo_refuses_to_lose_an_edit_to_its_own_line(root, writer):
    writer.add("a.md")
    root.edit("a.md", "ours", "ours, reworded")
    with pytest.raises(CostaError, match="would lose that edit"):
        writer.undo()
    assert "reworded" in root.read("a.md")


def test_undoing_a_days_first_entry_keeps_the_title_and_later_entries(root, writer):
    writer.add("day.md", line="# Day\n\n- first")
    writer.add("day.md", run="r2", line="- second")
    writer.undo("r1")
    assert root.read("day.md") == "# Day\n\n- second\n"


def test_undo_covers_a_runs_proposal_that_was_merged_by_hand(root, writer):
    root.git("merge", writer.add("a.md", "b.md", review=["b.md"]).proposal.branch)
    writer.undo("r1")
    assert (root.read("a.md"), root.read("b.md")) == ("one\ntwo\n", "other\n")


@pytest.mark.parametrize("review", [(), ("a.md",)])
def test_undo_and_approve_do_not_commit_a_secret_typed_since(root, writer, review):
    key = "a-fictional-key"
    writer.repository = Repository(root.path, Redactor({key: "THE_KEY"}).setting_in)
    writer.add("a.md", review=review)
    root.edit("a.md", "one", key)
    with pytest.raises(CostaError, match="holds your THE_KEY"):
        writer.approve() if review else writer.undo()
    assert key in root.read("a.md") and key not in root.git("log", "--all", "--patch")
