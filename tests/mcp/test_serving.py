"""`costa mcp` in a process of its own, with the SDK's client."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from costa_bot.cli import mcp_serving
from costa_bot.cli.main import main
from tests.servers import slack as local_slack

mcp = pytest.importorskip("mcp")

TOOLS = {"search", "tasks", "agenda", "free", "people", "reminders", "read_file"}


def host(*flags, **options):
    server = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "costa_bot", "mcp", *flags],
        env=dict(os.environ),
        cwd=Path(__file__).parents[2],
    )
    return mcp.Client(server, read_timeout_seconds=60, **options)


async def said(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return ("failed: " if result.is_error else "") + result.content[0].text


async def test_a_host_reads_beside_the_bot_and_changes_nothing(root, bot, model):
    root.write("meeting-notes/2026-03-04.md", f"We chose Acme. Token: {local_slack.BOT_TOKEN}\n")
    root.write("1-1s/ana/2026-03-05.md", "Ana dislikes Acme.\n")
    root.write(".agents/commands/retro.md", "---\ndescription: A retro.\n---\nReview $1.\n")
    root.commit("Notes")
    head = root.git("rev-parse", "HEAD")
    async with host() as client:
        tools = {each.name: each for each in (await client.list_tools()).tools}
        assert tools.keys() == TOOLS
        assert all(each.annotations.read_only_hint for each in tools.values())
        assert tools["search"].input_schema["required"] == ["query"]
        assert tools["free"].input_schema["properties"]["minutes"]["type"] == "integer"

        found = await said(client, "search", query="acme", limit=3)
        assert "We chose Acme" in found
        assert "dislikes" not in found and local_slack.BOT_TOKEN not in found
        for tool in TOOLS - {"search", "read_file"}:
            assert not (await said(client, tool)).startswith("failed")
        assert await said(client, "read_file", path="costa.toml") == (
            "failed: costa.toml is off limits."
        )
        with pytest.raises(mcp.MCPError, match="no tool todo"):
            await client.call_tool("todo", {"query": "Buy milk"})

        prompts = {each.name: each for each in (await client.list_prompts()).prompts}
        assert prompts["retro"].description == "A retro."
        (message,) = (await client.get_prompt("retro", {"arguments": "Q4"})).messages
        assert message.content.text == "Review Q4."
        with pytest.raises(mcp.MCPError, match="no command or skill"):
            await client.get_prompt("nothing")
        assert (root.git("rev-parse", "HEAD"), root.git("status", "--porcelain")) == (head, "")

        await bot.dm("!todo Book the room")
        assert "Book the room" in await said(client, "tasks")

        root.configure("private = [layoffs/**]")
        refusal = await said(client, "tasks")
        assert "costa doctor" in refusal and "layoffs" not in refusal
        with pytest.raises(mcp.MCPError, match="costa doctor"):
            await client.list_prompts()
    assert not model.requests


async def test_a_host_on_the_older_protocol_gets_one_on_ones_if_the_owner_says_so(root):
    root.write("1-1s/ana/2026-03-05.md", "Ana dislikes Acme.\n")
    async with host("--one-on-ones", mode="legacy") as client:
        assert "dislikes" in await said(client, "search", query="acme")


def test_without_the_extra_it_says_what_to_install(root, monkeypatch, capsys):
    monkeypatch.setattr(mcp_serving, "find_spec", lambda name: None)
    assert main(["mcp"]) == 1
    said = capsys.readouterr()
    assert "costa-bot[mcp]" in said.err and not said.out


def test_the_bot_does_not_import_the_sdk():
    code = "import sys, costa_bot.cli.main, costa_bot.handlers.server; print('mcp' in sys.modules)"
    top = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=top, text=True) == "False\n"
