import pytest

from costa_bot.agents.provenance import with_source_run
from costa_bot.engine.revisions import revision_of
from costa_bot.engine.written import write
from costa_bot.errors import CostaError
from costa_bot.git_sync import proposals
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View

NOTE = ".agents/notes/n.md"


def reply(writer, run, edit):
    """A turn in the thread of proposal r1."""
    root = Root.open(writer.repository.root)
    revision, overlay = revision_of(writer.repository, View(root), "r1"), Overlay(root)
    for path, data in revision.contents.items():
        overlay.write_bytes(path, data)
    edit(overlay)
    return write(writer.repository, with_source_run(overlay.changes(), run), run, (), revision.id)


def test_a_revision_takes_the_old_ones_place_and_still_needs_review(root, writer):
    writer.add("a.md", "b.md", review=["a.md", "b.md"])
    reply(writer, "r2", lambda overlay: overlay.append("a.md", "- more"))
    written = reply(writer, "r3", lambda overlay: overlay.append("a.md", "- most"))
    assert written.lines()[-1] == "Proposal r2 is replaced by it"
    assert (writer.waiting(), root.read("b.md")) == (["r3"], "other\n")
    with pytest.raises(CostaError, match="r1 was revised, and is now proposal r3"):
        writer.approve("r1")
    writer.approve("r3")
    assert root.read("a.md") == "one\ntwo\n- ours\n- more\n- most\n"
    assert root.read("b.md") == "other\n- ours\n"


def test_a_reply_about_something_else_leaves_the_proposal_alone(root, writer):
    writer.write(with_source_run(writer.plan(NOTE), "r1"), review=[NOTE])
    reply(writer, "r2", lambda overlay: overlay.append("b.md", "- task"))
    assert (writer.waiting(), root.read("b.md")) == (["r1"], "other\n- task\n")


def test_taking_everything_back_withdraws_it(writer):
    writer.add("a.md", review=["a.md"])
    written = reply(writer, "r2", lambda overlay: overlay.write("a.md", "one\ntwo\n"))
    assert "withdrawn" in written.lines()[0]
    assert writer.waiting() == []


def test_one_rejected_during_the_reply_is_neither_written_nor_proposed_again(root, writer):
    proposal = writer.add("a.md", review=["a.md"]).proposal
    reply(writer, "r2", lambda overlay: proposals.reject(writer.repository, proposal))
    assert (writer.waiting(), root.read("a.md")) == ([], "one\ntwo\n")


def test_a_proposal_for_a_private_file_is_not_given_to_the_model(root, writer):
    writer.add("a.md", review=["a.md"])
    writer.add("new.md", run="r2", review=["new.md"], line="---\nprivate: true\n---")
    root.configure('private = ["a.md"]')
    view = View(Root.open(root.path))
    assert [revision_of(writer.repository, view, name) for name in ("r1", "r2")] == [None, None]
