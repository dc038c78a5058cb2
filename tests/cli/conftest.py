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


class SlackWithScopes(local_slack.Slack):
    """Lists a token's scopes in a header, as Slack does."""

    def __init__(self):
        super().__init__()
        self.user_scopes = {"identify", "search:read"}

    async def _api(self, request):
        response = await super()._api(request)
        is_users = local_slack.USER_TOKEN in request.headers.get("Authorization", "")
        response.headers["x-oauth-scopes"] = ",".join(self.user_scopes if is_users else self.scopes)
        return response


@pytest.fixture
async def workspace(monkeypatch):
    """A Slack whose tokens are not yet set."""
    async with SlackWithScopes() as server:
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
