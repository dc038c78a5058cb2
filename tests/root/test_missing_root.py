import pytest

from costa_bot.cli.main import main
from costa_bot.root.trust import trust


@pytest.mark.parametrize("verb", ["tasks", "search plan", "todo Call", "brief", "init", "doctor"])
def test_an_unmounted_root_is_an_error_and_stays_empty(root, capsys, verb):
    root.path.rename(root.path.with_name("drive"))
    root.path.mkdir()
    assert main(verb.split()) == 1
    assert "not mounted" in "".join(capsys.readouterr())
    assert not list(root.path.iterdir())


def test_no_root_is_made_below_an_empty_mount_point(tmp_path, capsys):
    (drive := tmp_path.resolve() / "drive").mkdir()
    trust(tmp_path / "home", drive / "notes")
    assert main(["init", str(drive / "notes")]) == 1
    assert "not mounted" in capsys.readouterr().err
    assert not list(drive.iterdir())


async def test_a_folder_is_used_in_the_capitals_that_it_has(ask, root):
    root.configure('[folders]\njournal = "daily"')
    root.write("Daily/2027-01-11.md", "Rain\n")
    assert (await ask("!journal Sun")).data["path"] == "Daily/2027-01-12.md"
    assert "not there" not in (await ask("!doctor")).text


def test_init_replaces_lost_settings_only_if_git_has_none(root, capsys):
    (root.path / "costa.toml").unlink()
    assert (main(["init"]), main(["tasks"])) == (1, 1)
    assert "git restore" in capsys.readouterr().err
    root.commit()
    assert (main(["init"]), main(["tasks"])) == (0, 0)
    assert "keeps no folder private" in capsys.readouterr().out
