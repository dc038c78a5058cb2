import pytest

from costa_bot.cli.main import main
from costa_bot.root.starter import starter_files
from tests.harness.folder import Folder


@pytest.fixture
def folder(tmp_path):
    """Where COSTA_ROOT points. It does not exist yet."""
    return Folder(tmp_path / "root")


@pytest.fixture
def project(tmp_path):
    """A repository of the owner's, with staged work in it."""
    project = Folder(tmp_path / "project")
    project.write("main.py", "one\n")
    project.git("init", "--quiet")
    project.commit()
    project.write("main.py", "two\n")
    project.git("add", "main.py")
    return project


def test_a_starter_root_is_committed_trusted_and_usable(folder):
    assert main(["init"]) == 0
    assert folder.git("ls-files").splitlines() == sorted(starter_files())
    assert (folder.git("log", "--format=%an"), folder.status) == ("COSTA", "")
    assert main(["brief"]) == 0
    assert folder.files("briefs/*-brief.md")


def test_a_sample_root_gives_a_brief_with_meetings(tmp_path, folder, capsys):
    sample = Folder(tmp_path / "new" / "my sample")
    assert main(["init", str(sample.path), "--sample"]) == 0
    assert "fictional" in capsys.readouterr().out
    assert set(sample.git("ls-files").splitlines()) > set(starter_files())
    assert (sample.git("grep", "--count", "Robin Ashby", "Agent.md"), sample.status) == (
        "Agent.md:1",
        "",
    )
    assert main(["--root", str(sample.path), "brief"]) == 0
    assert "Lantern sync" in capsys.readouterr().out
    assert not folder.path.exists()


def test_a_sample_is_never_mixed_with_the_owners_files(folder, capsys):
    folder.write("note.md", "Mine\n")
    assert main(["init", "--sample"]) == 1
    assert "already has files" in capsys.readouterr().err
    assert folder.files("*") == ["note.md"]


def test_a_sample_is_not_added_to_the_owners_history(project):
    project.git("rm", "--force", "main.py")
    assert main(["init", str(project.path), "--sample"]) == 1
    assert project.files("*") == [".git"]


def test_a_sample_can_follow_an_interrupted_one(folder):
    folder.path.mkdir()
    folder.git("init", "--quiet")
    assert main(["init", "--sample"]) == 0
    assert folder.exists("calendar/work.ics")


def test_adopting_a_folder_changes_and_commits_none_of_its_files(folder):
    mine = {"tasks.md": "\ufeff- [ ] Mine\r\n", "Agent.md": "", "notes/é.md": "Hello"}
    for name, text in mine.items():
        folder.write(name, text)
    assert main(["init"]) == 0
    assert {name: folder.read(name) for name in mine} == mine
    assert set(folder.git("ls-files").splitlines()) == set(starter_files()) - set(mine)


def test_nothing_is_written_through_a_link(folder, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    folder.path.mkdir()
    (folder.path / "context").symlink_to(elsewhere)
    (folder.path / "tasks.md").symlink_to(elsewhere / "not-mounted.md")
    assert main(["init"]) == 0
    assert not list(elsewhere.iterdir())
    assert (folder.path / "tasks.md").is_symlink()
    assert folder.exists("Agent.md")


def test_a_second_run_changes_nothing(folder, capsys):
    main(["init"])
    head = folder.head
    folder.write("Agent.md", "Mine\n")
    assert main(["init"]) == 0
    assert "nothing changed" in capsys.readouterr().out
    assert (folder.head, folder.read("Agent.md")) == (head, "Mine\n")


def test_inside_a_larger_repository_it_stops_and_explains(project, capsys):
    assert main(["init", str(project.path / "docs" / "notes")]) == 1
    assert "--in-repo" in capsys.readouterr().err
    assert not project.exists("docs")


def test_in_repo_joins_it_and_leaves_staged_work_alone(project):
    assert main(["init", str(project.path / "notes"), "--in-repo"]) == 0
    committed = project.git("show", "--name-only", "--format=").splitlines()
    assert committed == [f"notes/{name}" for name in sorted(starter_files())]
    assert project.status == "M  main.py"
    assert not project.exists("notes/.git")


def test_when_git_cannot_commit_it_fails_and_can_be_run_again(project, capsys):
    project.git("switch", "--detach")
    assert main(["init", str(project.path)]) == 1
    assert "detached" in "".join(capsys.readouterr())
    project.git("switch", "-")
    assert main(["init", str(project.path)]) == 0
    assert project.exists("Agent.md")


def test_secrets_may_not_live_in_the_root(folder, monkeypatch, capsys):
    monkeypatch.setenv("COSTA_HOME", str(folder.path / "state"))
    assert main(["init"]) == 1
    assert "COSTA_HOME" in capsys.readouterr().err
    assert not folder.path.exists()


@pytest.mark.parametrize(
    ("file", "target", "said"),
    [("notes", "notes", "is a file"), ("context", ".", "has a file where its folder should be")],
)
def test_a_file_in_the_way_is_named_and_kept(folder, capsys, file, target, said):
    folder.write(file, "Mine\n")
    assert main(["init", str(folder.path / target)]) == 1
    assert said in capsys.readouterr().err
    assert (folder.files("*"), folder.read(file)) == ([file], "Mine\n")


def test_a_root_that_the_next_command_would_miss_is_pointed_out(folder, tmp_path, capsys):
    main(["init"])
    assert "COSTA_ROOT" not in capsys.readouterr().out
    main(["init", str(tmp_path / "vault")])
    assert "set COSTA_ROOT" in capsys.readouterr().out
