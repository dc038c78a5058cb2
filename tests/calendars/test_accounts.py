"""Reading a calendar that the owner has signed in to."""

import asyncio
import subprocess
import sys
import time
from datetime import date, timedelta

import pytest
from aiohttp import web

from costa_bot import Costa
from costa_bot.assistant import scheduler
from costa_bot.calendars import Attendee
from costa_bot.settings import Settings
from tests.harness.accounts import both_services, change_sign_in, sign_in
from tests.harness.calendars import event, ics
from tests.servers import google, microsoft
from tests.servers.local import until
from tests.servers.script import say

NINE = ("2027-01-12T09:00", "2027-01-12T10:00")
TODAY, NOW, DAY = date(2027, 1, 12), timedelta(), 24 * 3600
MARA = Attendee("Mara Quill", "mara@example.com")

only_google = pytest.mark.parametrize("service", ["google"], indirect=True)
only_microsoft = pytest.mark.parametrize("service", ["microsoft"], indirect=True)


@pytest.fixture(autouse=True)
async def services(monkeypatch):
    async with both_services(monkeypatch) as both:
        yield both


@pytest.fixture(params=["google", "microsoft"])
async def service(request, services, costa):
    """Signed in to after COSTA has started."""
    server = services[request.param]
    server.events = [server.item("Budget", *NINE)]
    await sign_in(server)
    return server


@pytest.fixture
def fetched(costa):
    async def agenda(first=TODAY, days=1):
        await costa.refresh_feeds(NOW)
        return costa.snapshot().agenda(first, days)

    return agenda


def titles(events):
    return [each.title for each in events]


def lapse(server):
    server.access_tokens.clear()
    server.refresh_tokens.clear()


async def test_every_page_is_read_into_the_owners_zone(service, fetched):
    service.events = [
        service.item(f"Day {n}", f"2027-06-0{n}T09:00", f"2027-06-0{n}T10:00") for n in range(1, 8)
    ]
    agenda = await fetched(date(2027, 6, 1), 7)
    assert [f"{each.start:%d %H:%M}" for each in agenda.events] == [
        f"0{n} 10:00" for n in range(1, 8)
    ]
    assert not agenda.problems + agenda.notes


async def test_an_all_day_event_keeps_its_date_west_of_greenwich(service, fetched, root):
    root.edit("costa.toml", "Europe/London", "America/Los_Angeles")
    service.events = [
        service.item("Offsite", "2027-01-12", "2027-01-14"),
        service.item("Midnight in UTC", "2027-01-13T00:00", "2027-01-14T00:00"),
    ]
    offsite, timed = (await fetched(date(2027, 1, 11), 5)).events
    assert (offsite.all_day, offsite.start.day, offsite.last_day.day) == (True, 12, 13)
    assert (timed.all_day, f"{timed.start:%d %H}") == (False, "12 16")


@only_google
async def test_googles_kinds_of_event(service, fetched, ask):
    mara = {"email": "Mara@example.com", "displayName": "Mara Quill"}
    invited = [google.ME, mara, {"email": "oak@example.com", "resource": True}]
    series = {"recurringEventId": "one", "originalStartTime": google.moment(NINE[0])}
    service.events = [
        google.item("1:1", *NINE, attendees=invited, description="<b>Pay</b> &amp; plan", **series),
        google.item("No", *NINE, attendees=[google.ME | {"responseStatus": "declined"}]),
        google.item("Write", "2027-01-12T14:00", "2027-01-12T16:00", eventType="focusTime"),
        google.item("Home", "2027-01-12", "2027-01-13", eventType="workingLocation"),
        google.item("Lisbon", "2027-01-13T08:00", "2027-01-13T18:00", eventType="outOfOffice"),
        google.item("", "2027-01-12T16:00", "2027-01-12T17:00", transparency="transparent"),
        {"id": "gone", "status": "cancelled"},
        {"id": "one_19", "status": "cancelled", **series}
        | {"originalStartTime": google.moment("2027-01-19T09:00")},
    ]
    agenda = await fetched(days=8)
    assert (titles(agenda.events), agenda.problems) == (
        ["1:1", "Write", "(no title)", "Lisbon"],
        (),
    )
    meeting, focus = agenda.events[:2]
    assert (meeting.attendees, meeting.description) == ((MARA,), "Pay & plan")
    assert (focus.kind, agenda.is_own_time(focus)) == ("focus", True)
    assert [(e.title, e.start.day, e.attendees) for e in agenda.cancelled] == [("1:1", 19, (MARA,))]
    free = (await ask("!free --until tomorrow")).text
    assert "10:00–14:00, 16:00–17:30" in free
    assert "13 Jan: away" in free


@only_microsoft
async def test_outlooks_kinds_of_event(service, fetched, ask):
    mara = microsoft.person("Mara Quill", "Mara@example.com")
    invited = [microsoft.ME, mara, microsoft.person("Oak", "oak@example.com", "resource")]
    service.events = [
        microsoft.item("1:1", *NINE, organizer=mara, attendees=invited, showAs="tentative"),
        microsoft.item("No", *NINE, responseStatus={"response": "declined"}),
        microsoft.item("Abgesagt: Retro", *NINE, isCancelled=True),
        microsoft.item("Mara away", "2027-01-12", "2027-01-13", showAs="oof", organizer=mara),
        microsoft.item("Lisbon", "2027-01-13", "2027-01-14", showAs="oof"),
        microsoft.item(None, "2027-01-12T16:00", "2027-01-12T17:00", showAs="free", body=None),
    ]
    agenda = await fetched(days=2)
    assert titles(agenda.events) == ["Mara away", "1:1", "(no title)", "Lisbon"]
    assert (agenda.events[1].attendees, agenda.events[1].tentative) == ((MARA,), True)
    assert (titles(agenda.cancelled), agenda.problems) == (["Retro"], ())
    free = (await ask("!free --until tomorrow")).text
    assert "12 Jan: 10:00–17:30" in free
    assert "13 Jan: away" in free


async def test_one_meeting_from_three_sources_shows_once(service, services, fetched, root):
    for server in services.values():
        server.events = [server.item("Budget", *NINE)]
        await sign_in(server)
    root.write("calendar/work.ics", ics(event("budget", "20270112T0900", "20270112T1000")))
    assert titles((await fetched()).events) == ["Budget"]


@only_google
async def test_a_move_outranks_an_old_export_of_the_series(service, fetched, root):
    weekly = event("1:1", "20270105T1400", "20270105T1500", "RRULE:FREQ=WEEKLY", uid="one")
    root.write("calendar/work.ics", ics(weekly))
    moved = {"originalStartTime": google.moment("2027-01-12T14:00"), "sequence": 1}
    service.events = [google.item("1:1", *NINE, iCalUID="one", **moved)]
    assert [each.start.hour for each in (await fetched()).events] == [9]


async def test_what_was_not_read_is_said(service, fetched, ask):
    service.events += [
        service.item("Damaged", *NINE) | {"start": {"dateTime": "soon"}},
        service.item("For ever", "2027-01-12T11:00", "9999-12-31T23:59"),
        service.item("Backwards", "2027-01-12T13:00", "2027-01-12T12:00"),
    ]
    agenda = await fetched()
    assert titles(agenda.events) == ["Budget"]
    assert "3 events could not be read" in agenda.problems[0]
    assert "read only from 2026-10-14 to 2027-07-11" in (await ask("!agenda 2027-07-12")).text
    assert "read only from" not in (await ask("!agenda 2027-07-11")).text


async def test_tokens_are_renewed_once_however_many_ask(service, fetched):
    change_sign_in(service, expires_at=0)
    async with Costa() as another:
        assert (await asyncio.gather(another.refresh_feeds(NOW), fetched()))[0] == []
    service.access_tokens.clear()
    agenda = await fetched()
    assert (titles(agenda.events), agenda.notes, service.refreshes) == (["Budget"], (), 2)


async def test_a_short_throttle_is_waited_out_and_a_long_one_keeps_the_copy(
    service, fetched, costa
):
    service.failures += [service.throttle(), service.throttle()]
    assert not (await fetched()).notes
    service.events = [service.item(f"New {n}", *NINE) for n in range(5)]
    service.failures += [None, None, *(service.throttle() for _ in range(3))]
    agenda = await fetched()
    assert (titles(agenda.events), agenda.problems) == (["Budget"], ())
    assert "is limiting requests" in agenda.notes[0]
    assert not scheduler.due_jobs(costa.snapshot())


@only_microsoft
async def test_a_long_retry_after_is_not_waited_for(service, fetched):
    service.failures.append(service.throttle(600))
    assert "is limiting requests" in (await fetched()).problems[0]


@pytest.mark.parametrize("body", ["<html>Hotel Wi-Fi</html>", '{"status": "ok"}', "[]"])
async def test_an_answer_that_is_no_list_keeps_the_copy(service, fetched, body):
    await fetched()
    service.failures += [None, web.Response(text=body)]
    agenda = await fetched()
    assert titles(agenda.events) == ["Budget"]
    assert "It will be tried again" in agenda.notes[0]


@only_microsoft
async def test_the_token_follows_no_link_to_another_server(service, services, fetched):
    service.events *= 3
    service.next_origin = services["google"].url
    assert "another server" in (await fetched()).problems[0]


async def test_a_lapse_is_never_an_empty_day(service, fetched, ask):
    await fetched()
    lapse(service)
    await fetched()
    tomorrow = (await ask("!agenda tomorrow")).text
    assert "I cannot tell what is on" in tomorrow
    assert tomorrow.count(f"Run `costa connect {service.name}`") == 1
    assert "Budget" in (await ask("!agenda")).text


@only_google
@pytest.mark.parametrize(
    ("age", "last_worked", "is_named"), [(7, 0, True), (9, 3, True), (2, 0, False), (30, 0, False)]
)
async def test_the_seven_day_trap_is_named_when_it_fits(
    service, fetched, age, last_worked, is_named
):
    now = time.time()
    change_sign_in(service, signed_in_at=now - age * DAY, expires_at=now - last_worked * DAY)
    lapse(service)
    [problem] = (await fetched()).problems
    assert ("has lapsed" in problem, "after seven days" in problem) == (True, is_named)


@only_microsoft
async def test_withdrawn_consent_is_named_and_heals_when_it_is_given(service, fetched):
    service.access_tokens.clear()
    service.token_error = {
        "error": "invalid_grant",
        "error_description": "AADSTS65001: No consent.",
    }
    [problem] = (await fetched()).problems
    assert f"/example.com/adminconsent?client_id={service.client_id}" in problem
    service.token_error = None
    assert not (await fetched()).problems


@only_google
async def test_a_lapse_is_said_once_in_the_dm(service, costa, bot, slack, fetched, monkeypatch):
    def said():
        return [each for each in slack.messages.values() if "costa connect google" in str(each)]

    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)
    for times in (1, 2):
        await sign_in(service)
        lapse(service)
        await fetched()
        await bot.restart()
        await until(lambda times=times: len(said()) == times, "word of the lapse")
        await fetched()
        assert not scheduler.due_jobs(costa.snapshot())
    assert len(said()) == 2


async def test_a_damaged_sign_in_is_named(service, fetched, costa):
    costa.settings.sign_in_file(service.name).write_text('{"client_id": ')
    [problem] = (await fetched()).problems
    assert f"Run `costa connect {service.name}` again" in problem


async def test_a_token_is_a_secret_as_soon_as_it_is_issued(service, fetched, ask, model, root):
    service.access_tokens.clear()
    await fetched()
    current = [*service.access_tokens, *service.refresh_tokens]
    model.will(say("Noted."))
    await ask(" and ".join(current))
    assert "[secret] and [secret]" in model.last.newest
    await ask(f"!journal {current[1]}")
    assert current[1] not in root.git("log", "-p")


def test_serving_imports_no_oauth_until_it_is_used(root):
    program = """
import asyncio, sys
import costa_bot.cli.shell, costa_bot.cli.serving, costa_bot.handlers.server
from costa_bot import Costa
from costa_bot.assistant.scheduler import due_jobs
async def tick():
    async with Costa() as costa:
        await costa.warm_up()
        await costa.refresh_feeds()
        due_jobs(costa.snapshot())
asyncio.run(tick())
print([name for name in sys.modules if "oauthlib" in name or name.endswith("accounts.oauth")])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


async def test_costa_uses_the_sign_in_of_the_settings_that_it_is_given(
    service, clock, tmp_path, monkeypatch
):
    settings = Settings.load()
    monkeypatch.setenv("COSTA_HOME", str(tmp_path / "another home"))
    async with Costa(settings=settings, clock=clock) as given:
        await given.refresh_feeds(NOW)
        assert titles(given.snapshot().agenda(TODAY).events) == ["Budget"]


async def test_a_services_own_words_are_escaped_once(service, fetched, ask, costa):
    service.access_tokens.clear()
    service.token_error = {"error": "odd", "error_description": "See *a*"}
    await fetched()
    [job] = scheduler.due_jobs(costa.snapshot())
    for outcome in (await ask("!agenda"), await costa.run(job.request)):
        assert r"It said: odd See \*a\*." in outcome.text
