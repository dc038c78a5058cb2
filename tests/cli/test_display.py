import io
import json
import re
import shlex
import sys

import pytest
from rich.console import Console

from costa_bot.cli import rendering
from costa_bot.cli.hints import Hints
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Attachment, Button, Card, Outcome
from costa_bot.events import Answer, Step
from tests.harness.shell import costa_command

COLOUR = re.compile(r"\x1b\[[\d;]*m")
NASTY = (
    "raw \x1b]52;c;eA==\x07 \x9b2J \x7f entity &#27;[2J &#13; &#12; &#x202e; "
    "<https://a.example/%1B%5B2J%E2%80%AE> [link](https://a.example/&#x202e;) ![&#x202e;](x)"
)


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def draw(outcome, as_json=False):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", screen := Screen())
            Terminal(Hints(), as_json=as_json).show(outcome)
        return screen.getvalue()

    return draw


def task(text, at):
    actions = (Button(verb.title(), verb, text, {"at": at}) for verb in ("done", "snooze"))
    return Card(text, tuple(actions))


@pytest.mark.parametrize("as_json", [False, True])
def test_no_control_code_reaches_the_screen(drawn, as_json):
    extras = {"cards": (Card(NASTY),), "attachments": (Attachment("a.diff", NASTY),)}
    shown = drawn(Outcome("1", "done", NASTY, footer=(NASTY,), **extras), as_json)
    assert "entity" in shown
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", COLOUR.sub("", shown))
    assert not as_json or json.loads(shown)["text"] == NASTY


def test_angle_brackets_and_line_breaks_are_kept(drawn):
    shown = drawn(Outcome("1", "done", "See 1-1s/<person>.md\nNext line"))
    assert [line.strip() for line in shown.splitlines()] == ["See 1-1s/<person>.md", "Next line"]


def test_a_diff_is_coloured_unless_no_color_is_set(drawn, monkeypatch):
    outcome = Outcome("1", "done", "", attachments=(Attachment("a.diff", "-old\n+new\n"),))
    assert re.search(r"\[[39]1[\d;]*m-old.*\[[39]2[\d;]*m\+new", drawn(outcome), re.DOTALL)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not re.search(r"\x1b\[(\d+;)*[39]\d", drawn(outcome))


def test_a_long_answer_streams_its_newest_lines(monkeypatch):
    monkeypatch.setattr(rendering, "QUIET_SECONDS", 0)
    progress, console = rendering.Progress("Working"), Console(file=io.StringIO(), height=10)
    progress.on_event(Answer("\n".join(f"line {number}." for number in range(100))))
    progress.on_event(Step("Reading tasks.md"))
    console.print(progress)
    *answer, step = console.file.getvalue().splitlines()
    assert (len(answer), answer[-1].strip()) == (7, "line 99.")
    assert "Reading tasks.md" in step


def test_tasks_share_one_hint_unless_their_words_are_the_same():
    cards = [task("Book", "a"), task("Send", "b"), task("Call", "c"), task("Call", "d")]
    own, shared = Hints().of_cards(cards)
    assert shared == "costa done WORDS  ·  costa snooze WORDS"
    assert own[:2] == ["", ""]
    assert "costa done Call --at d" in own[3]


def test_tasks_stay_under_their_headings_with_one_hint_for_all(capsys):
    cards = (Card("**Due**"), task("Book", "a"), Card("**Old**"), task("Send", "b"))
    Terminal(Hints(in_chat=True)).show(Outcome("1", "done", "", cards=cards))
    assert (
        capsys.readouterr().out
        == "\n**Due**\n- Book\n\n**Old**\n- Send\n\n!done WORDS  ·  !snooze WORDS\n"
    )


async def test_a_hint_can_be_typed_as_it_is_shown(root, tmp_path, monkeypatch):
    monkeypatch.setenv("COSTA_ROOT", str(tmp_path / "another"))
    added = await costa_command("--root", root.path, "todo", "Book the room")
    [hint] = re.findall(r"(?m)^costa (.*)", added.out)
    assert (await costa_command(*shlex.split(hint))).status == 0
    assert "Book the room" not in root.read("tasks.md")
    chat = await costa_command("--root", root.path, "chat", stdin="!todo Call Sam\n")
    assert re.search(r"(?m)^!undo \w{8}$", chat.out)


async def test_export_copies_an_entry_and_overwrites_nothing(shell, root, tmp_path):
    assert (await shell("export", "Agent.md", tmp_path / "my copy.md")).status == 0
    assert (tmp_path / "my copy.md").read_text() == root.read("Agent.md")
    assert (await shell("export", "Agent.md", tmp_path / "my copy.md")).status == 1
    assert (await shell("export", "Agent.md")).status == 2


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (("tasks", "--root", "~nobody-at-all/notes"), "leads nowhere"),
        (("todo", "caf\udce9"), "not UTF-8"),
    ],
)
async def test_a_mistake_gets_one_line(shell, root, args, said):
    [line] = (await shell(*args)).err.splitlines()
    assert said in line


async def test_a_setting_that_is_no_number_is_named(shell, monkeypatch):
    monkeypatch.setenv("COSTA_MODEL_TIMEOUT", "ten minutes")
    [line] = (await shell("tasks")).err.splitlines()
    assert "COSTA_MODEL_TIMEOUT" in line


async def test_a_locale_without_emoji_is_no_failure(root, monkeypatch):
    root.write("tasks.md", "- [ ] Plan the 🎉\n")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "Plan the ?" in (await costa_command("tasks")).out


@pytest.mark.parametrize("line", ["search plan --bogus", "search plan --limit", "tasks --root"])
async def test_a_wrong_flag_is_one_line_of_json_too(shell, line):
    wrong = await shell("--json", *line.split())
    assert (wrong.status, wrong.outcome["status"]) == (2, "failed")
    assert line.split()[-1] in wrong.outcome["text"] and "Usage: `costa " in wrong.outcome["text"]
