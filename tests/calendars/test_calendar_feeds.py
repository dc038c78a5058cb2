import asyncio
import logging
import os
import time
from datetime import date, timedelta

import pytest
from aiohttp import web

from costa_bot.calendars import Calendars, expansion, feeds
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from tests.harness.calendars import FeedServer, event, ics

NOW = timedelta()
BUDGET = ics(event("Budget", "20270112T0900", "20270112T1000"))


@pytest.fixture
async def server():
    async with FeedServer() as running:
        running.answer = BUDGET
        yield running


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "calendars"


@pytest.fixture
def calendars(server, folder):
    return Calendars(folder, [server.address])


@pytest.fixture
def today(root, calendars):
    return lambda: calendars.agenda(View(Root.open(root.path)), date(2027, 1, 12), 1)


async def revoked(request):
    return web.Response(status=404, text=str(request.url))


async def silent(request):
    await asyncio.Event().wait()


async def endless(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(b"x" * (1 << 20))


async def circular(request):
    raise web.HTTPFound(request.url)


async def test_a_feed_is_read_from_a_copy_that_only_the_owner_can_open(
    calendars, today, server, folder
):
    assert today().problems == ("Calendar feed 1 has not been fetched yet.",)
    assert server.requests == 0
    assert await calendars.refresh(NOW) == []
    agenda = today()
    assert (agenda.events[0].title, agenda.problems, agenda.notes) == ("Budget", (), ())
    assert not any(file.stat().st_mode & 0o077 for file in (folder, *folder.iterdir()))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("<html><form>Sign in</form></html>", "is a sign-in page"),
        (BUDGET[:-20], "is cut short"),
        (revoked, "answered with status 404"),
        (silent, "did not answer"),
        (endless, "is over 25 MB"),
        (circular, "could not be fetched"),
    ],
)
async def test_a_failed_refresh_keeps_the_last_good_copy_and_the_secret(
    calendars, today, server, folder, monkeypatch, caplog, answer, reason
):
    caplog.set_level(logging.DEBUG)
    await calendars.refresh(NOW)
    server.answer = answer
    with monkeypatch.context() as patch:
        if answer is silent:
            patch.setattr(feeds, "TIMEOUT_SECONDS", 0.05)
        [problem] = await calendars.refresh(NOW)
    assert problem.startswith(f"Calendar feed 1 {reason}")
    agenda = today()
    assert agenda.events[0].title == "Budget"
    assert problem in agenda.notes[0] and "under an hour old" in agenda.notes[0]
    kept = [(file.name, file.read_bytes()) for file in folder.iterdir()]
    assert server.SECRET not in repr((agenda, kept, caplog.text, vars(calendars)))
    server.answer = BUDGET
    await calendars.refresh(NOW)
    assert today().notes == ()


async def test_a_feed_that_never_worked_is_a_problem_and_is_not_hammered(calendars, today, server):
    server.answer = revoked
    await calendars.refresh(timedelta(minutes=15))
    await calendars.refresh(timedelta(minutes=15))
    assert server.requests == 1
    assert "status 404" in today().problems[0]


async def test_an_old_copy_shows_its_age_until_it_is_refreshed(calendars, today, server, folder):
    await calendars.refresh(NOW)
    [copy] = folder.glob("*.ics")
    os.utime(copy, (time.time() - 5.5 * 3600,) * 2)
    await calendars.refresh(timedelta(hours=6))
    assert today().notes == ("Calendar feed 1 is shown from a copy that is 5 hours old.",)
    await calendars.refresh(timedelta(hours=5))
    assert (server.requests, today().notes) == (2, ())


async def test_no_request_waits_for_a_changed_feed_to_be_parsed(
    calendars, today, server, monkeypatch
):
    await calendars.refresh(NOW)
    today()
    server.answer = BUDGET.replace("Budget", "Hiring")
    await calendars.refresh(NOW)
    monkeypatch.delattr(expansion, "expand")
    assert today().events[0].title == "Hiring"
    server.answer = server.answer.replace("END:VEVENT", "DTSTAMP:20270112T080000Z\r\nEND:VEVENT")
    assert await calendars.refresh(NOW) == []


async def test_webcal_means_https_and_one_bad_address_stops_no_other(server, folder):
    webcal = server.address.replace("http", "webcal")
    calendars = Calendars(folder, [webcal, server.SECRET, server.address])
    first, second = await calendars.refresh(NOW)
    assert first.startswith("Calendar feed 1 has no secure connection")
    assert second.startswith("Calendar feed 2 is not an https:// or webcal:// address")
    assert server.requests == 1
