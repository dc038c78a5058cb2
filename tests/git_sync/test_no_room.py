"""Paths that are too long, changes that cannot be finished, and a full disk."""

import errno
import os
from pathlib import Path

import pytest

from costa_bot.git_sync import intents, repository
from costa_bot.git_sync.intents import Intent
from costa_bot.git_sync.process import Exit
from costa_bot.root.changes import Change
from costa_bot.state.conversations import Conversations
from costa_bot.state.database import StateUnwritableError
from tests.servers.script import say, write_file


@pytest.mark.parametrize("path", ["a/" * 1_100, "a/" * 5_000, f"{'a' * 250}/" * 20], ids=len)
async def test_too_long_a_path_is_refused_and_blocks_nothing(ask, model, root, path):
    model.will(write_file(f"{path}x.md", "Deep."), say("Done."))
    assert (await ask("write it")).commit is None
    assert "too long a path" in model.last.newest
    assert (await ask("!todo Book the room")).commit


@pytest.mark.parametrize("path", ["a/" * 1_100, "a/" * 3_000, f"{'a' * 300}/"], ids=len)
@pytest.mark.parametrize("restarts", [True, False])
async def test_a_change_that_cannot_finish_is_set_aside_and_named(costa, ask, root, path, restarts):
    changes = (Change("first.md", None, b"1\n"), Change(f"{path}x.md", None, b"2\n"))
    stuck = Intent(changes=changes, message="Add\n\nCosta-Run: r1\n", parent=root.head)
    intents.save(repository.Repository(root.path), stuck)
    doctor = await ask("!doctor")
    assert doctor.status == "failed" and "first.md" in doctor.text
    if restarts:
        await costa.warm_up()
    added = await ask("!todo Book the room")
    assert added.commit and root.status == ""
    assert restarts or "first.md, a" in added.footer[-1]
    doctor = await ask("!doctor")
    assert doctor.status == "done" and "set aside" in doctor.text and "first.md" in doctor.text


def no_room(*args, **more):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def git_says(complaint):
    def fill(monkeypatch):
        real = repository.run_git

        def full(folder, args, stdin, env):
            writes = args[0] in ("add", "commit", "hash-object", "read-tree")
            return Exit(128, b"", complaint) if writes else real(folder, args, stdin, env)

        monkeypatch.setattr(repository, "run_git", full)

    return fill


FULL = {
    "lock": git_says(b"fatal: Unable to create '/r/.git/index.lock': No space left on device"),
    "index": git_says(b"fatal: sha1 file '/r/.git/index.lock' write error. Out of diskspace"),
    "input": lambda monkeypatch: monkeypatch.setattr("tempfile.TemporaryFile", no_room),
}


@pytest.mark.parametrize("where", FULL)
async def test_a_full_disk_is_named_and_the_brief_still_comes(ask, model, root, monkeypatch, where):
    FULL[where](monkeypatch)
    failed = await ask("!todo Book the room")
    assert (failed.status, failed.actions[0].label) == ("failed", "Retry")
    assert failed.text.startswith("The disk is full.")
    model.will(say("A quiet day."))
    brief = await ask("!brief")
    assert (brief.status, brief.text) == ("done", "A quiet day.")
    assert "This is not saved. The disk is full." in " ".join(brief.footer)
    assert "Saved as" not in brief.aside and root.status == ""


async def test_an_answer_outlives_a_state_with_no_room_for_it(ask, model, monkeypatch):
    def full(*args):
        raise StateUnwritableError(Path("state.db"))

    monkeypatch.setattr(Conversations, "add", full)
    model.will(say("A quiet day."))
    assert (await ask("!brief")).text == "A quiet day."


@pytest.mark.parametrize("verb", ["brief", "evidence priya"])
@pytest.mark.parametrize("obstacle", ["file", "link"])
async def test_an_artefact_with_no_place_is_delivered(ask, model, root, tmp_path, verb, obstacle):
    root.write("1-1s/priya/2027-01-05.md", "Shipped the importer.\n")
    for folder in ("briefs", "documents"):
        root.write(folder, "") if obstacle == "file" else (root.path / folder).symlink_to(tmp_path)
    model.otherwise = say("[]")
    outcome = await ask(f"!{verb}")
    assert outcome.status != "failed"
    assert "This is not saved." in " ".join(outcome.footer)
