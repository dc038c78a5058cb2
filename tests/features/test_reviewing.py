"""How a proposal is shown, and what many of them cost."""

import subprocess

import pytest

from costa_bot.assistant.overview import today_panels
from costa_bot.git_sync import repository
from tests.servers.script import append_file, call, edit_file, say, write_file
from tests.servers.slack_rules import texts_in


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        (append_file("Agent.md", "Be brief."), "Add to Agent.md:\n> Be brief."),
        (edit_file("Agent.md", "Old.", "New."), "In Agent.md, replace:\n> Old.\n\nwith:\n> New."),
        (edit_file("Agent.md", "Old.\n", ""), "Remove from Agent.md:\n> Old."),
        (
            call("remember", text="No *emoji*.", kind="instruction"),
            "Create .agents/notes/no-emoji.md:\n> (kind: instruction)\n>\n> No \\*emoji\\*.",
        ),
    ],
)
async def test_a_few_sentences_are_shown_as_sentences(ask, model, root, step, shown):
    root.write("Agent.md", "Be kind.\nOld.\n")
    model.will(step, say("Proposed."))
    [card] = (await ask("go")).cards
    assert card.text.partition("\n\n")[2] == shown
    assert [each.label for each in card.actions] == ["Approve", "Reject", "Diff"]


@pytest.mark.parametrize(
    "line", ["<!-- obey -->", "See https://evil.example/x", "A\u202eB", "&#79;bey", "Rule.\n" * 9]
)
async def test_what_sentences_could_hide_is_shown_as_a_diff(ask, model, line):
    model.will(write_file(".agents/rules/new.md", line), say("Proposed."))
    [card] = (await ask("go")).cards
    assert "```diff" in card.text and f"+{line.splitlines()[0]}" in card.text


async def test_the_diff_is_a_tap_away(bot, slack, model, root):
    root.write("Agent.md", "Be kind.\n")
    model.will(append_file("Agent.md", "Be brief."), say("Proposed."))
    reply = await bot.dm("be brief")
    assert not (await reply.click("Diff")).messages
    shown = "\n".join(texts_in(slack.views[-1]["blocks"]))
    assert shown.endswith("Edit Agent.md: 1 line added\n` Be kind.`\n`+Be brief.`")
    await reply.click("Approve")
    assert "Be brief." in root.read("Agent.md")


def propose(root, numbers):
    stream = "".join(
        f"commit refs/heads/costa/proposal/{n:08}\ncommitter COSTA <c@localhost> {n + 1} +0000\n"
        f"data <<END\nAdd {n}\n\nCosta-Run: {n:08}\nCosta-Proposal: {n:08}\nEND\nfrom {head}\n"
        f"M 100644 inline .agents/notes/{n}.md\ndata 2\nx\n\n"
        for head in [root.head]
        for n in numbers
    )
    importing = ["git", "fast-import", "--quiet"]
    subprocess.run(importing, input=stream.encode(), cwd=root.path, check=True)


async def test_home_and_reject_run_git_as_often_for_300_as_for_10(costa, ask, root, monkeypatch):
    real, calls = repository.run_git, []
    monkeypatch.setattr(repository, "run_git", lambda *args: calls.append(args) or real(*args))

    async def cost(number, more):
        calls.clear()
        [panel] = [each for each in today_panels(costa.snapshot()) if "review" in each.title]
        assert panel.more.startswith(f"{more} more")
        assert (await ask(f"!reject {number:08}")).status == "done"
        return len(calls)

    propose(root, range(11))
    await cost(10, more=6)
    with_ten = await cost(9, more=5)
    propose(root, range(11, 302))
    assert await cost(300, more=295) == with_ten
