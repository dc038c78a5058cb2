"""Small calendars. Times are London's, as in the tests' root."""

import itertools

from aiohttp import web

from tests.servers.local import LocalServer

_uids = itertools.count(1)


def event(title, start, end, *lines, uid=None, zone="Europe/London"):
    """Times are written as 20270112T0900, and days as 20270112. With no zone, times float."""
    times = [_moment("DTSTART", start, zone), *([_moment("DTEND", end, zone)] if end else [])]
    uid = uid or next(_uids)
    return ["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{title}", *times, *lines, "END:VEVENT"]


def attendee(name, email, answer="ACCEPTED"):
    return f'ATTENDEE;CN="{name}";PARTSTAT={answer}:mailto:{email}'


def ics(*events):
    lines = itertools.chain(["BEGIN:VCALENDAR", "VERSION:2.0"], *events, ["END:VCALENDAR", ""])
    return "\r\n".join(lines)


class FeedServer(LocalServer):
    """Serves `answer`, which is a calendar's text or a request handler, at `address`."""

    SECRET = "private-7f3a9c"

    def __init__(self):
        super().__init__()
        self.answer, self.requests = ics(), 0
        self.app.router.add_get(f"/{self.SECRET}/basic.ics", self._serve)

    @property
    def address(self):
        return f"{self.url}/{self.SECRET}/basic.ics"

    async def _serve(self, request):
        self.requests += 1
        # As Microsoft 365 does.
        if not request.headers["User-Agent"].startswith("Mozilla/5.0"):
            return web.Response(status=500)
        if callable(self.answer):
            return await self.answer(request)
        return web.Response(text=self.answer, content_type="text/calendar")


def _moment(key, when, zone):
    if "T" not in when:
        return f"{key};VALUE=DATE:{when}"
    return f'{key};TZID="{zone}":{when}00' if zone else f"{key}:{when}00"
