"""A name, a title or a file's name never becomes a link or emphasis in a result or an error."""

import pytest

from costa_bot.cli.main import main
from costa_bot.notes.saved import Quote
from tests.harness.calendars import event, ics

NAME = "[Pay](pay.example) *now*"
AS_TEXT = r"[Pay\](pay.example) \*now\*"
SAVED = "saved/2027-01-11-C1-1.md"


def is_text_in(said):
    return AS_TEXT in said and NAME not in said


@pytest.mark.parametrize(
    "typed", [f"agenda {NAME}", f"free {NAME}", f"saved-for {SAVED} --for {NAME}"]
)
async def test_words_that_are_not_understood(ask_without_model, root, typed):
    root.write(SAVED, "> Hello\n")
    assert is_text_in((await ask_without_model(f"!{typed}")).text)


async def test_the_meetings_that_a_saved_message_could_be_for(ask_without_model, root):
    root.write(SAVED, "> Hello\n")
    titles = (f"Budget {NAME}", "Budget review")
    root.write("calendar/work.ics", ics(*(event(t, "20270113T0900", None) for t in titles)))
    asked = await ask_without_model(f"!saved-for {SAVED} --for Budget")
    assert is_text_in(asked.text)
    assert {each.label for each in asked.actions} == set(titles)


async def test_a_file_that_cannot_be_digested(ask, root):
    root.write(f"meeting-notes/{NAME}.vtt", "No captions\n")
    assert is_text_in((await ask(f"!digest meeting-notes/{NAME}.vtt")).text)


async def test_the_file_that_a_draft_could_not_read(ask):
    quote = Quote("", "Sam", unread=(f"Not read: {NAME}.",))
    assert is_text_in((await ask(verb="reply", quotes=(quote,))).text)


@pytest.mark.parametrize("typed", ["help all", "help pay"])
async def test_a_commands_description_and_hint(ask_without_model, root, typed):
    front = f"description: '{NAME}'\nargument-hint: '`a`'"
    root.write(".agents/commands/pay.md", f"---\n{front}\n---\nPay.\n")
    assert f"- `` pay `a` `` {AS_TEXT}" in (await ask_without_model(f"!{typed}")).text


async def test_a_command_that_cannot_be_run(ask, root):
    root.write(".agents/commands/_pay_.md", "---\nenabled: false\n---\nPay.\n")
    assert r"commands/\_pay\_.md cannot be run" in (await ask("!_pay_")).text


async def test_the_task_file_that_a_reminder_belongs_in(ask_without_model, root):
    root.configure(f'tasks = "{NAME}.md"')
    root.write("journal/2027-01-12.md", "- [ ] Call finance ⏰ 2027-01-13 15:00\n")
    assert is_text_in((await ask_without_model("!reminders")).text)


async def test_a_page_that_is_in_the_way(ask_without_model, root):
    root.configure(f'[folders]\npeople = "{NAME}"')
    root.write(f"{NAME}/readme.md", "About this folder\n")
    assert is_text_in((await ask_without_model("!person Readme --relation peer")).text)


async def test_the_note_that_a_sync_tool_copied(ask_without_model, root):
    for copy in ("", " (conflicted copy)"):
        root.write(f"1-1s/ana/2027-01-05 {NAME}{copy}.md", "Words.\n")
    assert f"copy of 1-1s/ana/2027-01-05 {AS_TEXT}.md" in (await ask_without_model("!doctor")).text


async def test_a_setting_that_is_refused(ask_without_model):
    assert r"prices.\_a\_.input" in (await ask_without_model("!set prices._a_.input x")).text


def test_the_folder_that_init_makes_or_refuses(tmp_path, capsys):
    argv = ["init", "--sample", str(tmp_path / NAME)]
    assert main(argv) == 0
    assert is_text_in(capsys.readouterr().out)
    assert main(argv) == 1
    assert f"{NAME} already has files" in capsys.readouterr().err  # A pipe's error is no markdown.
