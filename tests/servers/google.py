"""Google's sign-in and `events.list`, from its discovery document. Its people are fictional."""

from datetime import datetime

from aiohttp import web

from tests.servers.oauth import OAuthServer

_PARAMETERS = {"singleEvents", "orderBy", "showDeleted", "timeMin", "timeMax", "maxResults"}
_PARAMETERS |= {"pageToken", "eventTypes", "timeZone", "maxAttendees"}

ME = {"email": "robin@example.com", "self": True, "responseStatus": "accepted"}


def item(title, start, end, **more):
    """Times are London's in winter, written as 2027-01-12T09:00, and days as 2027-01-12."""
    name = "".join(filter(str.isalnum, f"{title}{start}")).lower()
    usual = {"id": name, "iCalUID": f"{name}@google.com", "status": "confirmed", "sequence": 0}
    return usual | {"summary": title, "start": moment(start), "end": moment(end), **more}


def moment(when):
    return (
        {"dateTime": f"{when}:00Z", "timeZone": "Europe/London"} if "T" in when else {"date": when}
    )


def failure(status, reason):
    error = {"code": status, "message": reason, "errors": [{"reason": reason}]}
    return web.json_response({"error": error}, status=status)


class Google(OAuthServer):
    name = "google"
    client_id = "1234-dummy.apps.googleusercontent.com"
    client_secret = "dummy-client-secret"
    answers = (client_id, client_secret)
    loopback = r"127\.0\.0\.1"
    scopes = frozenset({"https://www.googleapis.com/auth/calendar.events.readonly"})
    item = staticmethod(item)

    def __init__(self):
        super().__init__()
        self.app.router.add_get("/o/oauth2/auth", self.authorize)
        self.app.router.add_post("/token", self.token)
        self.app.router.add_get("/calendar/v3/calendars/primary/events", self._list)

    @property
    def settings(self):
        return {
            "COSTA_GOOGLE_AUTH_URL": f"{self.url}/o/oauth2/auth",
            "COSTA_GOOGLE_TOKEN_URL": f"{self.url}/token",
            "COSTA_GOOGLE_API_URL": f"{self.url}/calendar/v3",
        }

    def gives_refresh_token(self, asked):
        is_fresh = asked.get("prompt") == "consent" or not self.issued
        return is_fresh and asked.get("access_type") == "offline"

    def throttle(self):
        return failure(403, "rateLimitExceeded")

    async def _list(self, request):
        stopped = self.obstacle(request, {"code": 401, "errors": [{"reason": "authError"}]})
        if stopped is not None:
            return stopped
        query = request.query
        self.require(set(query) <= _PARAMETERS, "an unknown parameter")
        self.require(query["singleEvents"] == "true", "ordering by start needs singleEvents")
        self.require(1 <= int(query.get("maxResults", 250)) <= 2500, "maxResults is out of range")
        since, until = (datetime.fromisoformat(query[key]) for key in ("timeMin", "timeMax"))
        self.require(since.tzinfo and until.tzinfo and since < until, "bounds need an offset")
        deleted = query.get("showDeleted") == "true"
        events = [each for each in self.events if deleted or each["status"] != "cancelled"]
        page = {"kind": "calendar#events", "items": []}
        # The first page is empty, as a real one may be.
        if "pageToken" not in query:
            return web.json_response(page | {"nextPageToken": "+0="})
        at = int(query["pageToken"].strip("="))
        page["items"] = events[at : (end := at + self.page_size)]
        return web.json_response(page | ({"nextPageToken": f"+{end}="} if events[end:] else {}))
