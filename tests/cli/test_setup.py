import asyncio
import io
import re
import sys
import webbrowser
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.cli.main import main
from costa_bot.cli.setup import interview
from costa_bot.cli.setup.settings_file import store
from costa_bot.errors import CostaError
from costa_bot.handlers.install import welcome
from costa_bot.handlers.install.manifest import Manifest
from costa_bot.root.folder import Root
from costa_bot.settings import Settings
from costa_bot.state.store import Store
from tests.harness.bots import Bot
from tests.harness.folder import Folder
from tests.harness.owner import Reply
from tests.servers.messages_api import KEY
from tests.servers.script import say
from tests.servers.slack import APP_TOKEN, BOT_TOKEN, DM, OWNER, STRANGER, USER_TOKEN


@pytest.fixture(autouse=True)
def new_user(model, monkeypatch):
    model.otherwise = say("Hello.")
    monkeypatch.delenv("ANTHROPIC_API_KEY")


def dm(text, user=OWNER, **more):
    where = {"channel": DM, "channel_type": "im", "ts": "1.1"}
    return {"type": "message", "user": user, "text": text, **where, **more}


async def test_from_nothing_to_a_welcome_whose_buttons_work(
    workspace, model, feed, tmp_path, monkeypatch, clock
):
    monkeypatch.delenv("COSTA_ROOT")
    notes, pipe = Folder(tmp_path / "my notes"), asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "costa_bot", "setup", stdin=pipe, stdout=pipe, stderr=pipe
    )
    answers = (notes.path, BOT_TOKEN, APP_TOKEN, "", KEY, feed, "7:30 am")
    process.stdin.write("".join(f"{answer}\n" for answer in answers).encode())
    early = (await process.stdout.readuntil(b"Waiting")).decode()
    [code] = re.findall(r"send it: (\w+)", early)
    await workspace.send_event(dm("let me in", STRANGER))
    await workspace.send_event(dm(code, STRANGER, bot_id="B1"))
    await workspace.send_event(Bot(workspace, clock).message(f"`{code.lower()}` "))
    printed = early + b"".join(await process.communicate()).decode()

    assert process.returncode == 0, printed
    assert "api.slack.com/apps?new_app=1" in printed
    assert "Robin Owner" in printed
    assert not [secret for secret in (BOT_TOKEN, APP_TOKEN, KEY, feed) if secret in printed]
    assert (tmp_path / "home" / "settings.env").stat().st_mode & 0o777 == 0o600
    settings = Settings.load()
    assert (settings.costa_root, settings.costa_owner) == (notes.path.resolve(), OWNER)
    assert str(Root.open(notes.path).config.schedule.brief) == "07:30:00"
    assert notes.status == ""

    bot = Bot(workspace, clock)
    clock.advance(hours=-7)
    greeting = Reply(bot, [each for each in workspace.messages.values() if "bot_id" in each])
    await bot.start()
    replies = [await greeting.click(label) for label in greeting.buttons]
    await bot.stop()
    assert len(model.requests) == 2, "the key's check and the brief, and no answer to the code"
    for reply, words in zip(replies, ("Hello.", "Profile", "Draft my weekly update"), strict=True):
        assert words in reply.text


async def test_enter_keeps_everything_the_second_time(shell, workspace, feed, root, tmp_path):
    file = tmp_path / "home" / "settings.env"
    file.write_text("# Mine\nCOSTA_MODEL=my-model")
    first = await shell("setup", answers=("", BOT_TOKEN, APP_TOKEN, OWNER, KEY, feed, "08:15"))
    before = Settings.load(), root.head, sorted(file.read_text().splitlines())
    second = await shell("setup", answers=[""] * 7)
    assert (first.status, second.status) == (0, 0)
    assert (Settings.load(), root.head, sorted(file.read_text().splitlines())) == before
    assert {"# Mine", "COSTA_MODEL='my-model'"} <= set(before[2])
    assert "new_app" not in second.out


async def test_everything_but_the_root_can_be_skipped(shell, model, tmp_path):
    finished = await shell("setup", answers=[""] * 5)
    assert (finished.status, model.requests) == (0, [])
    assert "without Slack" in finished.out
    assert (tmp_path / "root" / "Agent.md").exists()


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ([APP_TOKEN], "it is an app-level token"),
        ([USER_TOKEN], "it is a user token"),
        (["0123456789abcdef" * 2], "signing secret"),
        (["xoxb-cut-short"], "mistyped"),
        ([BOT_TOKEN, BOT_TOKEN], "it is a bot token"),
        ([BOT_TOKEN, APP_TOKEN, "@robin"], "Copy member ID"),
        (["", BOT_TOKEN], "ANTHROPIC_API_KEY is not of the right kind"),
        (["", "sk-ant-wrong"], "key was refused"),
        (["", "", "calendar.example/private"], "neither"),
        (["", "", "", "half seven"], "no time of day"),
        ([], "input ended early"),
    ],
)
async def test_a_wrong_answer_is_named_and_not_kept(shell, workspace, root, answers, said):
    finished = await shell("setup", answers=["", *answers])
    assert finished.status == 1
    assert said in finished.err
    for answer in filter(None, answers):
        assert answer not in finished.out + finished.err
    assert Settings.load().value_of("SLACK_BOT_TOKEN") == BOT_TOKEN * (answers[:1] == [BOT_TOKEN])


async def test_at_a_terminal_secrets_are_hidden_and_a_wrong_one_is_asked_again(
    workspace, root, monkeypatch, capsys
):
    hidden, opened = iter([APP_TOKEN, f' "{BOT_TOKEN}" ', "", "", "", ""]), []
    monkeypatch.setattr(interview, "getpass", lambda prompt: next(hidden))
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setattr(
        sys, "stdin", SimpleNamespace(isatty=lambda: True, buffer=io.BytesIO(b"\nHistory\n\n"))
    )
    assert await asyncio.to_thread(main, ["setup", "--command", "robin"]) == 0
    with closing(Store(Settings.load().state_folder())) as store:
        assert store.marks.get("slack command") == "/robin"
    assert "it is an app-level token" in capsys.readouterr().out
    assert Settings.load().value_of("SLACK_BOT_TOKEN") == BOT_TOKEN
    assert opened == [Manifest("robin", search=True, history=True).link()]


async def test_a_revoked_token_and_every_missing_scope_are_named(shell, workspace, root):
    workspace.fail_next("auth.test", "token_revoked")
    assert "was revoked" in (await shell("setup", answers=["", BOT_TOKEN])).err
    workspace.scopes -= {"commands", "files:read"}
    assert "scopes commands, files:read" in (await shell("setup", answers=["", BOT_TOKEN])).err


async def test_the_later_token_may_only_search(shell, workspace, root):
    answers = ["", BOT_TOKEN, APP_TOKEN, OWNER, USER_TOKEN, "", "", ""]
    workspace.user_scopes.add("chat:write")
    assert "more than read: chat:write" in (await shell("setup", "--later", answers=answers)).err
    workspace.user_scopes.remove("chat:write")
    assert (await shell("setup", "--later", answers=answers)).status == 0
    assert Settings.load().value_of("SLACK_USER_TOKEN") == USER_TOKEN


@pytest.mark.parametrize("answer", ["xoxb-1234567890-abcdefghijklmnop", "~", "~nobody-at-all/x"])
async def test_no_root_is_made_of_a_token_or_a_whole_home(shell, tmp_path, monkeypatch, answer):
    monkeypatch.chdir(tmp_path)
    assert (await shell("setup", answers=[answer])).status == 1
    assert list(tmp_path.iterdir()) == []


async def test_a_calendar_file_is_filed_in_the_root(shell, root, tmp_path):
    event = "BEGIN:VEVENT\nUID:1\nDTSTART:20270112T090000Z\nSUMMARY:Sync\nEND:VEVENT"
    (file := tmp_path / "My work.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    finished = await shell("setup", answers=["", "", "", str(file).replace(" ", "\\ "), ""])
    assert finished.status == 0, finished.err
    assert len(root.files("calendar/*.ics")) == 1


async def test_it_says_when_the_environment_overrides_an_answer(shell, root, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-older")
    finished = await shell("setup", answers=["", "", KEY, "", ""])
    assert "environment has another ANTHROPIC_API_KEY" in finished.out


async def test_a_code_that_never_comes_ends_with_the_remedy(slack, monkeypatch):
    monkeypatch.setattr(welcome, "WAIT_SECONDS", 0)
    with pytest.raises(CostaError, match="give your member id"):
        await welcome.find_owner(Settings.load(), lambda code: None)


@given(st.lists(st.sampled_from(["${HOME}", "\nCOSTA_OWNER=U1", *"'\"\\#$= né"])).map("".join))
def test_a_stored_value_stays_text(tmp_path, middle):
    store(tmp_path / "home", {"COSTA_MODEL": f"a{middle}z"})
    settings = Settings.load()
    assert (settings.costa_model, settings.costa_owner) == (f"a{middle}z", "")
