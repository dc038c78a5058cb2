"""Calendars that are signed in to. Every address of both services is on loopback."""

import asyncio
import json
import os
import re
import sys
from contextlib import asynccontextmanager
from datetime import date

import aiohttp
import pytest

from costa_bot import network
from costa_bot.calendars.accounts import calls, fetching
from costa_bot.calendars.accounts.oauth import Consent
from costa_bot.calendars.accounts.sign_in import SignIn, SignInFile
from costa_bot.cli.main import main
from costa_bot.settings import Settings
from tests.harness.shell import Finished
from tests.servers.google import Google
from tests.servers.local import until
from tests.servers.microsoft import Microsoft


@asynccontextmanager
async def both_services(monkeypatch):
    monkeypatch.setattr(fetching, "today", lambda: date(2027, 1, 12))
    monkeypatch.setattr(calls, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr("webbrowser.open", lambda url: pytest.fail("a browser was opened"))
    async with Google() as google, Microsoft() as microsoft:
        for name, value in (google.settings | microsoft.settings).items():
            monkeypatch.setenv(name, value)
        yield {"google": google, "microsoft": microsoft}
    assert not google.violations + microsoft.violations


async def browse(address):
    """The status, and where it redirects to."""
    async with aiohttp.request("GET", address, allow_redirects=False) as response:
        return response.status, response.headers.get("Location")


async def sign_in(server):
    """What `costa connect` leaves behind, without the terminal."""
    settings = Settings.load()
    client = SignIn(
        client_id=server.client_id, client_secret=server.client_secret, tenant="example.com"
    )
    consent = Consent(fetching.SERVICES[server.name](settings), client, 9)
    _, answer = await browse(consent.page)
    async with network.session(settings) as session:
        granted = await consent.exchange(session, consent.code_in(answer))
    async with (file := SignInFile(settings, server.name)).locked():
        file.write(granted.sign_in)


def change_sign_in(server, **fields):
    file = Settings.load().sign_in_file(server.name)
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))


class Talk:
    """`costa` in this process, reading a pipe that stays open."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    @asynccontextmanager
    async def running(self, *args, answers=()):
        reading, self._writing = os.pipe()
        self._out = self._err = ""
        self.type(*answers)
        with os.fdopen(reading) as typed:
            self._monkeypatch.setattr(sys, "stdin", typed)
            self._task = asyncio.create_task(asyncio.to_thread(main, list(args)))
            try:
                yield self
            finally:
                os.close(self._writing)
            self.finished = Finished(await self._task, self._printed(), self._err)

    def type(self, *lines):
        os.write(self._writing, "".join(f"{line}\n" for line in lines).encode())

    async def allow(self):
        """Consents in a browser, and returns the address that it is sent back to."""
        await until(lambda: "Waiting." in self._printed() or self._task.done(), "the link")
        assert not self._task.done(), self._printed() + self._err
        return (await browse(re.search(r"\S+code_challenge\S+", self._out)[0]))[1]

    def _printed(self):
        out, err = self._capsys.readouterr()
        self._out, self._err = self._out + out, self._err + err
        return self._out
