import errno
import os
from contextlib import contextmanager, suppress

import pytest

from costa_bot.errors import CostaError
from costa_bot.git_sync.repository import Repository

PATHS = ("a.md", "new/c.md")
UNMADE, MADE = ("one\ntwo\n", False), ("one\ntwo\n- ours\n", True)


class Killed(BaseException):
    """No handler in COSTA catches it."""


@contextmanager
def failing_from(step, error):
    """From that step on nothing can be written. A killed process cannot tidy up either."""
    taken = []

    def guard(real, counts=lambda *args: True):
        def guarded(*args, **more):
            taken.extend([real] * counts(*args))
            if len(taken) > step and (error is Killed or counts(*args)):
                raise error
            return real(*args, **more)

        return guarded

    def changes_git(_, verb, *args):
        return verb in ("add", "commit")

    def ends_the_write(path):
        return error is Killed and "intent" in str(path)

    with pytest.MonkeyPatch.context() as patch, suppress(Killed, CostaError):
        patch.setattr(os, "fsync", guard(os.fsync))
        patch.setattr(os, "replace", guard(os.replace))
        patch.setattr(os, "unlink", guard(os.unlink, ends_the_write))
        patch.setattr(Repository, "run_once", guard(Repository.run_once, changes_git))
        yield


def state(root):
    return root.read("a.md"), root.exists("new/c.md")


@pytest.mark.parametrize("step", range(9))
@pytest.mark.parametrize("error", [Killed, OSError(errno.ENOSPC, "No space left on device")])
def test_a_write_cut_at_any_step_is_made_once_or_not_at_all(root, writer, step, error):
    planned = writer.plan(*PATHS)
    with failing_from(step, error):
        writer.write(planned)
    assert root.read("a.md") in (UNMADE[0], MADE[0])
    writer.restart()
    writer.restart()
    commits = len(root.git("log", "--author=COSTA", "--format=%h").split())
    assert (state(root), commits) in ((UNMADE, 0), (MADE, 1))
    if error is Killed:
        assert commits == (step >= 2)
    else:
        assert commits + len(writer.waiting()) == 1
    assert root.status == ""
    assert not root.files("**/.costa-writing")


def test_a_change_reverted_after_the_crash_does_not_come_back(root, writer):
    with failing_from(8, Killed):
        writer.add(*PATHS)
    root.git("revert", "--no-edit", "HEAD")
    writer.restart()
    assert state(root) == UNMADE


def test_a_file_edited_after_the_crash_is_left_as_the_owner_has_it(root, writer):
    with failing_from(3, Killed):
        writer.add(*PATHS)
    root.write("a.md", "mine\n")
    writer.restart()
    assert (root.read("a.md"), root.status) == ("mine\n", " M a.md")


def test_a_cut_change_that_a_hook_refuses_is_taken_back(root, writer):
    with failing_from(7, Killed):
        writer.add(*PATHS)
    root.hook("pre-commit", "exit 1")
    writer.restart()
    assert (state(root), root.status) == (UNMADE, "")


def test_a_damaged_record_of_a_cut_change_blocks_nothing(root, writer):
    with failing_from(2, Killed):
        writer.add(*PATHS)
    [record] = root.files(".git/costa/intent*")
    root.write(record, "{")
    assert writer.add("b.md", run="r2").applied.commit
