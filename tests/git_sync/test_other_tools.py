"""Nothing is lost beside editors, auto-commit plugins, hooks and the owner's own git settings."""

import pytest

from costa_bot.errors import CostaError
from costa_bot.git_sync import history, index, repository
from tests.git_sync.conftest import Writer
from tests.harness.folder import Folder
from tests.servers.script import read_file, say, write_file

BEFORE = "one\ntwo\n"


@pytest.fixture
def once_written(monkeypatch):
    """Has something happen between COSTA's writing the files and its committing them."""

    def arrange(happen):
        real = index.commit_written

        def interrupted(*args):
            monkeypatch.setattr(index, "commit_written", real)
            happen()
            real(*args)

        monkeypatch.setattr(index, "commit_written", interrupted)

    return arrange


def type_a_line(root, path="a.md"):
    root.write(path, root.read(path) + "- mine\n")


def a_repository_at(path):
    folder = Folder(path)
    folder.write("plan.md", "Committed.\n")
    folder.git("init", "--quiet")
    folder.commit()
    return folder


@pytest.mark.parametrize(
    "how", ["submodule", "repository", "--assume-unchanged", "--skip-worktree", "not checked out"]
)
async def test_the_model_rewrites_nothing_that_git_would_not_record(ask, model, root, how):
    if how.startswith("--"):
        root.write("team/plan.md", "Committed.\n")
    else:
        a_repository_at(root.path / "team")
    if how != "repository":
        root.commit()
    if how.startswith("--"):
        root.git("update-index", how, "team/plan.md")
    if how == "not checked out":
        (root.path / "team/.git").rename(root.path.parent / "elsewhere")
    root.write("team/plan.md", "Not committed.\n")
    model.will(read_file("team/plan.md"), write_file("team/plan.md", "The model's."), say("Done."))
    await ask("rewrite the plan")
    assert root.read("team/plan.md") == "Not committed.\n"
    assert "read-only" in model.last.newest


def test_the_owners_own_verb_writes_in_a_submodule_and_says_there_is_no_undo(root, writer):
    a_repository_at(root.path / "team")
    root.commit()
    written = writer.add("team/plan.md")
    assert written.lines() == ["Edited team/plan.md (ignored by git, so no undo)"]
    assert root.read("team/plan.md") == "Committed.\n- ours\n"


@pytest.mark.parametrize("path", ["a.md", "new.md"])
def test_a_line_saved_while_the_index_is_locked_stays_the_owners(root, writer, monkeypatch, path):
    lock, sleep = root.write(".git/index.lock", ""), repository.time.sleep

    def meanwhile(seconds):
        if seconds == 0.1 and lock.exists():
            type_a_line(root, path)
            lock.unlink()
        sleep(seconds)

    monkeypatch.setattr(repository.time, "sleep", meanwhile)
    root.hook("pre-commit", "git diff --cached > .git/checked")
    assert writer.add(path).applied.commit == root.head
    assert "mine" not in root.git("show") and "+- ours" in root.git("show")
    assert "+- ours" in root.read(".git/checked")
    assert root.status == f" M {path}"
    writer.undo()
    assert root.read(path) == (BEFORE if path == "a.md" else "") + "- mine\n"


def test_a_line_saved_while_the_owners_edits_are_committed_is_theirs_too(root, writer):
    root.edit("a.md", "one", "ONE")
    root.hook("post-commit", 'rm "$0"; echo "- mine" >> a.md')
    writer.add("a.md")
    assert "+- mine" not in root.git("show")
    writer.undo()
    assert root.read("a.md") == "ONE\ntwo\n- mine\n"


@pytest.mark.parametrize("taken", [("a.md", "b.md"), ("a.md",)])
@pytest.mark.parametrize("typed", ["", "- mine\n"])
def test_undo_takes_back_a_write_that_a_plugin_committed(root, writer, once_written, taken, typed):
    def auto_commit():
        root.write("a.md", root.read("a.md") + typed)
        root.git("commit", "--message", "vault backup", "--", *taken)

    writer.add("a.md", run="r0", line="- earlier")
    once_written(auto_commit)
    written = writer.add("a.md", "b.md")
    assert (written.lines(), root.status) == (["Edited a.md", "Edited b.md"], "")
    root.git("gc", "--quiet", "--prune=now")
    writer.undo()
    assert (root.read("a.md"), root.read("b.md")) == (f"{BEFORE}- earlier\n{typed}", "other\n")


def test_in_a_subfolder_too_and_only_for_its_own_root(root, writer, once_written):
    inner, other = Folder(root.path / "inner"), Folder(root.path / "other")
    inner.write("a.md", BEFORE)
    other.write("a.md", BEFORE)
    root.commit()
    once_written(root.commit)
    Writer(inner).add("a.md")
    assert history.log(Writer(other).repository) == []
    Writer(inner).undo()
    assert inner.read("a.md") == BEFORE


def test_another_clone_refuses_that_undo_and_reverts_no_other(root, writer, once_written, tmp_path):
    writer.add("b.md", run="r0")
    once_written(root.commit)
    writer.add("a.md")
    root.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    clone = Folder(tmp_path.resolve() / "clone")
    with pytest.raises(CostaError, match="not in this clone"):
        Writer(clone).undo()
    assert clone.head == root.head


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("commit-msg", 'printf "\\nReviewed with care.\\n" >> "$1"'),
        ("commit-msg", 'printf "\\n---\\nChange-Id: I1\\n" >> "$1"'),
        ("commit-msg", 'echo "chore: notes" > "$1"'),
        ("post-commit", 'rm "$0"; git commit --quiet --allow-empty -m "vault backup"'),
        ("grep.patternType", "fixed"),
        ("trailer.separators", "="),
        ("trailer.costa-run.key", "Ticket"),
        ("core.commentChar", "C"),
        ("i18n.commitEncoding", "UTF-16"),
    ],
)
def test_hooks_and_settings_do_not_make_undo_revert_the_change_before(root, writer, name, value):
    writer.add("b.md", run="r0")
    root.git("config", name, value) if "." in name else root.hook(name, value)
    assert writer.add("a.md").applied.commit
    writer.undo()
    assert (root.read("a.md"), root.read("b.md")) == (BEFORE, "other\n- ours\n")
    writer.undo(run="u2")
    assert root.read("b.md") == "other\n"


def test_a_line_that_a_hook_reformatted_is_undone(root, writer):
    root.hook("pre-commit", "tr '*' - < a.md > .git/x; cp .git/x a.md; git add a.md")
    writer.add("a.md", line="* ours")
    writer.undo()
    assert root.read("a.md") == BEFORE


@pytest.mark.parametrize(
    ("hook", "script"),
    [
        ("pre-commit", "git add --all"),
        ("post-commit", '[ -n "$AGAIN" ] || AGAIN=1 git commit -q --all --amend --no-edit'),
    ],
)
def test_what_a_hook_sweeps_into_the_commit_outlives_undo(root, writer, hook, script):
    root.write("b.md", "typed by hand\n")
    root.hook(hook, script)
    writer.add("a.md")
    root.git("reset", "--quiet")
    writer.undo()
    assert (root.read("a.md"), root.read("b.md")) == (BEFORE, "typed by hand\n")


def test_what_the_owner_amends_into_the_commit_outlives_undo(root, writer):
    writer.add("a.md")
    root.edit("a.md", "one", "zero\none")
    root.write("new.md", "typed by hand\n")
    root.git("add", "--all")
    root.git("commit", "--quiet", "--amend", "--no-edit")
    writer.undo()
    assert (root.read("a.md"), root.read("new.md")) == (f"zero\n{BEFORE}", "typed by hand\n")
