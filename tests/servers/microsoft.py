"""Microsoft's sign-in and Graph's `calendarView`, from their docs. Its people are fictional."""

import secrets
from datetime import datetime

from aiohttp import web

from tests.servers.oauth import OAuthServer

_FIELDS = {"id", "iCalUId", "seriesMasterId", "subject", "start", "end", "isAllDay", "isCancelled"}
_FIELDS |= {"isOrganizer", "showAs", "sensitivity", "responseStatus", "organizer", "attendees"}
_FIELDS |= {"location", "body", "bodyPreview", "type", "originalStart"}
_UNAUTHORISED = {"code": "InvalidAuthenticationToken", "message": "The token is expired."}


def person(name, address, kind="required"):
    return {"type": kind, "emailAddress": {"name": name, "address": address}}


ME = person("Robin Ashby", "Robin@example.com")


def item(title, start, end, **more):
    """Times are in UTC, written as 2027-01-12T09:00, and days as 2027-01-12."""

    def moment(when):
        return {"dateTime": f"{when}T00:00"[:16] + ":00.0000000", "timeZone": "UTC"}

    usual = {"id": secrets.token_hex(8), "iCalUId": secrets.token_hex(8), "seriesMasterId": None}
    usual |= {"isAllDay": "T" not in start, "isCancelled": False, "showAs": "busy"}
    usual |= {"organizer": ME, "isOrganizer": "organizer" not in more, "attendees": []}
    return usual | {"subject": title, "start": moment(start), "end": moment(end), **more}


class Microsoft(OAuthServer):
    name = "microsoft"
    client_id = "00000000-1111-2222-3333-444444444444"
    answers = (client_id, "example.com")
    loopback = "localhost"
    scopes = frozenset({"Calendars.Read", "offline_access"})
    rotates = True
    item = staticmethod(item)

    def __init__(self):
        super().__init__()
        self.next_origin = None
        self.app.router.add_get("/example.com/oauth2/v2.0/authorize", self.authorize)
        self.app.router.add_post("/example.com/oauth2/v2.0/token", self.token)
        self.app.router.add_get("/v1.0/me/calendar", self._calendar)
        self.app.router.add_get("/v1.0/me/calendarView", self._view)

    @property
    def settings(self):
        return {
            "COSTA_MICROSOFT_LOGIN_URL": self.url,
            "COSTA_MICROSOFT_API_URL": f"{self.url}/v1.0",
        }

    def gives_refresh_token(self, asked):
        return "offline_access" in asked["scope"]

    def throttle(self, seconds=0):
        error = {"error": {"code": "ApplicationThrottled", "message": "Over the limit."}}
        return web.json_response(error, status=429, headers={"Retry-After": str(seconds)})

    async def _calendar(self, request):
        if (stopped := self.obstacle(request, _UNAUTHORISED)) is not None:
            return stopped
        return web.json_response({"owner": ME["emailAddress"]})

    async def _view(self, request):
        if (stopped := self.obstacle(request, _UNAUTHORISED)) is not None:
            return stopped
        query = request.query
        self.require(len(query) == len(set(query)), "a parameter is given twice")
        since, until = (datetime.fromisoformat(query[f"{end}DateTime"]) for end in ("start", "end"))
        self.require(since < until, "the range is empty")
        self.require(1 <= int(query.get("$top", 10)) <= 1000, "$top is out of range")
        self.require((fields := set(query["$select"].split(","))) <= _FIELDS, "an unknown field")
        self.require('content-type="text"' in request.headers["Prefer"], "bodies would be HTML")
        at = int(query.get("$skip", 0))
        shown = self.events[at : (end := at + self.page_size)]
        page = {"value": [{key: each[key] for key in fields if key in each} for each in shown]}
        if self.events[end:]:
            rest = request.rel_url.update_query({"$skip": end})
            page["@odata.nextLink"] = f"{self.next_origin or self.url}{rest}"
        return web.json_response(page)
