import asyncio
import sys

from costa_bot.cli.demo import demo
from tests.harness.folder import Folder
from tests.harness.shell import costa_command
from tests.servers.local import until
from tests.servers.script import refuse

DEMO = "costa_bot.cli.demo"


async def test_with_no_terminal_it_prints_a_brief_and_how_to_connect(tmp_path):
    finished = await costa_command(tmp_path / "demo", module=DEMO)
    assert finished.status == 0
    for words in ("Lantern sync", "on-call plan", "fictional", "manifest.yml", "SLACK_BOT_TOKEN"):
        assert words in finished.out
    assert "!done" in finished.out
    assert "costa done" not in finished.out
    assert [each.name for each in tmp_path.iterdir()] == ["demo"]


def test_it_touches_neither_the_owners_root_nor_the_repository_around_it(root, tmp_path, capsys):
    clone = Folder(tmp_path / "clone")
    clone.write(".gitignore", "/.demo/\n")
    clone.git("init", "--quiet")
    clone.commit()
    root.write("tasks.md", "- [ ] A real secret 📅 2020-01-01\n")
    home = Folder(tmp_path / "home")

    def state():
        return clone.head, clone.status, root.head, root.status, home.files("**/*")

    before = state()
    for _ in range(2):
        assert demo(clone.path / ".demo") == 0
        printed = capsys.readouterr().out
        assert "Lantern sync" in printed
        assert "A real secret" not in printed
    assert state() == before


async def test_a_wrong_model_key_still_gives_the_facts(model, tmp_path):
    model.will(refuse(401, "authentication_error"))
    finished = await costa_command(tmp_path / "demo", module=DEMO)
    assert finished.status == 0
    assert "Lantern sync" in finished.out
    assert "ANTHROPIC_API_KEY" in finished.out.partition("Slack is not connected")[0]


async def test_without_git_it_says_so_in_one_line(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    finished = await costa_command(tmp_path / "demo", module=DEMO)
    [line] = finished.err.splitlines()
    assert (finished.status, finished.out) == (1, "")
    assert "git is not installed" in line


def test_half_of_slacks_settings_is_an_error_and_not_a_tour(root, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-dummy")
    assert demo(tmp_path / "demo") == 1
    assert "is not set" in capsys.readouterr().err
    assert not (tmp_path / "demo").exists()


async def test_with_slack_set_up_it_serves(root, slack, tmp_path):
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", DEMO, tmp_path / "demo")
    try:
        await until(lambda: slack.sockets or process.returncode is not None, "the bot to connect")
        assert slack.sockets
    finally:
        if process.returncode is None:
            process.terminate()
    assert await process.wait() == 0
    assert not (tmp_path / "demo").exists()
