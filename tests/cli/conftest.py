import asyncio
import io
import sys
import webbrowser

import pytest
from aiohttp import web

from costa_bot.cli.main import main
from tests.harness.shell import Finished
from tests.servers import slack as local_slack
from tests.servers.local import LocalServer

ICS = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:fictional\r\nEND:VCALENDAR\r\n"


@pytest.fixture
async def workspace(monkeypatch):
    """A Slack whose tokens are not yet set."""
    async with local_slack.Slack() as server:
        monkeypatch.setenv("SLACK_API_URL", f"{server.url}/api/")
        yield server
    assert not server.violations


@pytest.fixture
async def feed():
    """The address of a calendar. Any other path on its server is missing."""

    async def calendar(request):
        return web.Response(text=ICS)

    server = LocalServer()
    server.app.router.add_get("/secret-address.ics", calendar)
    async with server:
        yield f"{server.url}/secret-address.ics"


@pytest.fixture
def shell(monkeypatch, capsys):
    """`costa` in this process, with a line of input for each answer."""
    monkeypatch.setattr(webbrowser, "open", lambda url: pytest.fail("a browser was opened"))

    async def run(*args, answers=()):
        typed = "".join(f"{answer}\n" for answer in answers).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        status = await asyncio.to_thread(main, list(map(str, args)))
        return Finished(status, *capsys.readouterr())

    return run
