import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from costa_bot.errors import CostaError
from costa_bot.git_sync import index, repository
from costa_bot.root.changes import Change, ChangeSet
from tests.git_sync.conftest import Writer
from tests.harness.folder import Folder

BEFORE, AFTER = "one\ntwo\n", "one\ntwo\n- ours\n"


def test_staged_work_stays_staged_and_a_hand_edit_is_committed_as_the_owners(root, writer):
    root.write("b.md", "staged\n")
    root.git("add", "b.md")
    planned = writer.plan("a.md")
    root.edit("a.md", "two", "TWO")
    writer.write(planned)
    assert root.git("log", "-2", "--format=%an").split() == ["COSTA", "Owner"]
    writer.undo()
    assert (root.read("a.md"), root.status) == ("one\nTWO\n", "M  b.md")


@pytest.mark.parametrize("staging", [("add", "a.md"), ("rm", "--cached", "a.md")])
def test_a_partly_staged_file_is_left_alone(root, writer, staging):
    root.write("a.md", "staged\n")
    root.git(*staging)
    root.write("a.md", "not staged\n")
    status = root.status
    assert "partly staged" in writer.add("a.md").obstacle
    assert (root.status, writer.waiting()) == (status, ["r1"])


def hold_the_index(root):
    return "index.lock", root.write(".git/index.lock", "").unlink


def start_a_rebase(root):
    root.git("-c", "sequence.editor=echo break >", "rebase", "-i", "HEAD~")
    return "rebase", lambda: root.git("rebase", "--abort")


def detach(root):
    root.git("switch", "--detach")
    return "detached", lambda: root.git("switch", "main")


def refuse_in_a_hook(root):
    root.hook(
        "pre-commit", "git diff --cached -- '*.md' | grep -q ours || exit 0; echo leak; exit 1"
    )
    return "leak", (root.path / ".git/hooks/pre-commit").unlink


@pytest.mark.parametrize("hazard", [hold_the_index, start_a_rebase, detach, refuse_in_a_hook])
def test_a_change_that_git_cannot_take_waits_as_a_proposal(root, writer, hazard, monkeypatch):
    monkeypatch.setattr(repository, "INDEX_LOCK_SECONDS", 0)
    cause, clear = hazard(root)
    assert cause in writer.add("new/c.md").obstacle
    assert not root.exists("new")
    clear()
    assert root.status == ""
    writer.approve()
    assert (root.read("new/c.md"), root.status, writer.waiting()) == ("- ours\n", "", [])


def test_a_broken_signer_stops_nothing(root, writer):
    root.git("config", "commit.gpgsign", "true")
    root.git("config", "gpg.program", "false")
    written = writer.add("a.md", "b.md", review=["b.md"])
    assert written.applied.commit and written.proposal


@pytest.mark.parametrize(("hook", "text"), [("pre-commit", BEFORE), ("post-commit", AFTER)])
def test_a_slow_hook_leaves_files_and_history_agreeing(root, writer, monkeypatch, hook, text):
    monkeypatch.setattr("costa_bot.git_sync.process.COMMAND_SECONDS", 1)
    root.hook(hook, "trap '' TERM; sleep 60")
    written = writer.add("a.md")
    assert (root.read("a.md"), root.status) == (text, "")
    assert bool(written.proposal) == (text == BEFORE)
    assert not root.exists(".git/index.lock")


@pytest.mark.parametrize("then", ["git add a.md", "exit 1"])
def test_a_reformatting_hook_does_not_block_the_next_write(root, writer, then):
    reformat = "tr '*' - < a.md > .git/x; cp .git/x a.md"
    root.hook("pre-commit", f"grep -q '^[*]' a.md || exit 0; {reformat}; {then}")
    assert writer.add("a.md", line="* ours").applied.commit
    assert (root.read("a.md"), root.status) == (AFTER, "")


def test_an_edit_made_while_a_hook_refuses_is_kept(root, writer):
    root.hook("pre-commit", "grep -q mine a.md || echo mine >> a.md; exit 1")
    assert writer.add("a.md").proposal
    assert root.read("a.md") == BEFORE + "mine\n"


@pytest.mark.parametrize("name", ["*.md", "[b].md", ":!x.md", "-n.md", 'é "q",\u202f1.md'])
def test_an_odd_name_stands_only_for_itself(root, writer, name):
    root.write("b.md", "mine\n")
    writer.add(name, review=[name])
    assert writer.approve().commit
    assert (root.read(name), root.status) == ("- ours\n", " M b.md")
    writer.undo()
    assert not root.exists(name)


@pytest.mark.parametrize("setting", ["true", "input"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_autocrlf_changes_no_line_end_on_disk(root, writer, setting, end):
    root.git("config", "core.autocrlf", setting)
    root.write("a.md", BEFORE.replace("\n", end))
    assert writer.add("a.md", "c.md").applied.commit
    writer.undo()
    assert root.read("a.md") == BEFORE.replace("\n", end)
    assert not root.exists("c.md")


@pytest.mark.parametrize("kind", ["subfolder", "worktree"])
def test_a_root_need_not_be_a_whole_repository(root, writer, tmp_path, kind):
    inner = Folder(root.path / "in ner" if kind == "subfolder" else tmp_path.resolve() / "tree")
    if kind == "worktree":
        root.git("worktree", "add", str(inner.path))
    inner.write("c.md", "mine\n")
    root.write("b.md", "outside\n")
    inside = Writer(inner)
    inside.add("c.md", "d.md", review=["d.md"])
    inside.approve()
    inside.undo("r1")
    assert (inner.read("c.md"), inner.read("d.md")) == ("mine\n", "- ours\n")
    assert root.status == " M b.md"


def test_a_branch_with_no_commit_takes_proposals_and_changes(tmp_path):
    folder = Folder(tmp_path.resolve())
    folder.git("init")
    writer = Writer(folder)
    writer.add("c.md", review=["c.md"])
    assert writer.approve().commit == folder.head


def test_an_ignored_file_is_written_and_never_reaches_git(root, writer):
    root.write(".git/info/exclude", "secret.md\n")
    detach(root)
    written = writer.add("secret.md", "a.md")
    assert (root.read("secret.md"), written.proposal.changes.paths) == ("- ours\n", ["a.md"])
    assert root.git("log", "--all", "--", "secret.md") == ""


def test_a_link_is_followed_inside_the_root_and_nowhere_else(root, writer, tmp_path):
    (root.path / "link.md").symlink_to("a.md")
    (root.path / "out").symlink_to(tmp_path)
    writer.add("link.md")
    assert root.read("a.md") == AFTER
    for path in ("out/x.md", "../x.md", str(tmp_path.resolve() / "x.md"), ".git/x.md"):
        with pytest.raises(CostaError):
            writer.write(ChangeSet((Change(path, None, b"x"),)))
    assert not (tmp_path / "x.md").exists()


def test_run_from_another_repositorys_hook_it_still_commits_to_the_root(root, writer, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
        commit = writer.add("a.md").applied.commit
    assert commit == root.head


WRITER = """
import os, sys
from pathlib import Path
from costa_bot.engine.written import write
from costa_bot.git_sync.repository import Repository
from costa_bot.root.changes import Change, ChangeSet
Path(sys.argv[1], ".git/writer").write_text(str(os.getpid()))
print(flush=True)
for n in range(3):
    change = Change("day.md", None, b"# Day\\n\\n- p%d\\n" % n)
    write(Repository(Path(sys.argv[1])), ChangeSet((change,)), f"p{n}", ())
"""


def test_threads_and_a_process_starting_one_journal_lose_no_line(root, writer):
    def add(n):
        writer.write(ChangeSet((Change("day.md", None, b"# Day\n\n- t%d\n" % n),)), f"t{n}")

    command = [sys.executable, "-c", WRITER, root.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other, ThreadPoolExecutor() as pool:
        other.stdout.readline()
        list(pool.map(add, range(3)))
    entries = [f"- {who}{n}" for who in "pt" for n in range(3)]
    assert sorted(root.read("day.md").splitlines()) == ["", "# Day", *entries]
    assert (root.status, writer.waiting()) == ("", [])


@pytest.mark.parametrize("hook", ["pre-commit", "post-commit"])
def test_a_writer_killed_while_git_commits_leaves_one_commit(root, writer, hook):
    root.hook(hook, 'rm "$0"; kill -9 "$(cat .git/writer)"')
    killed = subprocess.run([sys.executable, "-c", WRITER, root.path])
    assert killed.returncode == -9
    writer.restart()
    assert root.git("log", "--author=COSTA", "--format=%s") == "Add day.md"
    assert (root.read("day.md"), root.status) == ("# Day\n\n- p0\n", "")


def test_a_hook_that_leaves_a_job_running_does_not_hold_up_the_write(root, writer):
    root.hook("post-commit", "(until test -e .git/go; do sleep 0.1; done) & echo $! > .git/job")
    try:
        assert writer.add("a.md").applied.commit == root.head
        os.kill(int(root.read(".git/job")), 0)
    finally:
        root.write(".git/go", "")


def test_a_line_appended_to_the_file_that_was_just_replaced_is_kept(root, writer, monkeypatch):
    commit = index.commit_written
    with (root.path / "a.md").open("ab", buffering=0) as opened_before:
        monkeypatch.setattr(
            index, "commit_written", lambda *a: (opened_before.write(b"- by hand\n"), commit(*a))
        )
        assert writer.add("a.md").applied.commit
    assert root.read("a.md") == AFTER + "- by hand\n"
    assert root.git("show", "HEAD:a.md").strip() == AFTER.strip()


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_an_edit_saved_in_the_middle_of_the_write_is_kept(root, writer, monkeypatch, step):
    real, edits = getattr(os, step), ["- by hand\n"]

    def editing(*args):
        if edits and root.exists(".costa-writing"):
            with (root.path / "a.md").open("a") as file:
                file.write(edits.pop())
        return real(*args)

    monkeypatch.setattr(os, step, editing)
    assert writer.add("a.md").proposal
    writer.approve()
    assert root.read("a.md") == BEFORE + "- by hand\n- ours\n"
