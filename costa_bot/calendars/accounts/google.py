"""Google Calendar's API, version 3."""

import asyncio
import time
from collections.abc import AsyncIterator
from datetime import date, datetime, timedelta
from typing import ClassVar
from zoneinfo import ZoneInfo

from costa_bot.calendars import wording
from costa_bot.calendars.accounts.listing import Occurrence
from costa_bot.calendars.accounts.service import UNREADABLE, Get, Json, Page, Service
from costa_bot.calendars.accounts.sign_in import SignIn
from costa_bot.calendars.events import Attendee, Kind, Standing, place_in_series

SEVEN_DAYS = (
    "Google ends a sign-in after seven days while its app is External and in Testing. "
    "In the Cloud console, under Google Auth Platform > Audience, choose Internal or Publish app."
)

_WEEK, _MARGIN = timedelta(days=7).total_seconds(), timedelta(hours=2).total_seconds()
_KINDS: dict[str, Kind] = {"focusTime": "focus", "outOfOffice": "away"}
_REMEDIES = {
    "admin_policy_enforced": "Your Workspace administrator must allow the app, under Security > "
    "API controls in the Admin console. Give them its client id.",
    "org_internal": "The app is Internal to another organisation. Choose your work account.",
    "access_denied": "Access was not granted. If Google said that the app is being tested, choose "
    "Internal or Publish app under Google Auth Platform > Audience.",
    "_client": "Google does not know that client id and secret. Copy both from a Desktop client.",
    "accessNotConfigured": "Enable the Google Calendar API in the client's Cloud project.",
    "insufficientPermissions": "The calendar's box was not ticked on Google's consent page.",
}


class Google(Service):
    name = "google"
    scopes = ("https://www.googleapis.com/auth/calendar.events.readonly",)
    redirect_host = "127.0.0.1"
    # Without a fresh consent, a second sign-in gets no refresh token.
    consent_options: ClassVar = {"access_type": "offline", "prompt": "consent"}

    def consent_url(self, client: SignIn) -> str:
        return self.settings.costa_google_auth_url

    def token_url(self, client: SignIn) -> str:
        return self.settings.costa_google_token_url

    def remedy(self, error: str, held: SignIn) -> str:
        if "invalid_grant" in error and held.refresh_token:
            week_ends = held.signed_in_at + _WEEK
            if held.expires_at - _MARGIN <= week_ends <= time.time() + _MARGIN:
                return SEVEN_DAYS
            return "It was revoked, or went unused for six months."
        return next((remedy for code, remedy in _REMEDIES.items() if code in error), "")

    async def pages(self, get: Get, since: datetime, until: datetime) -> AsyncIterator[Page]:
        address = f"{self.settings.costa_google_api_url.rstrip('/')}/calendars/primary/events"
        query = {"singleEvents": "true", "orderBy": "startTime", "showDeleted": "true"}
        query |= {"timeMin": since.isoformat(), "timeMax": until.isoformat(), "maxResults": "1000"}
        series: dict[str, Json] = {}
        cancelled: list[Json] = []
        while True:
            page = await get(address, query)
            items = [each for each in _items(page) if each.get("eventType") != "workingLocation"]
            cancelled += (each for each in items if each.get("status") == "cancelled")
            live = [each for each in items if each.get("status") != "cancelled"]
            series |= {
                each["recurringEventId"]: each for each in live if "recurringEventId" in each
            }
            yield await asyncio.to_thread(list, map(_read, live))
            # A page may be empty and yet not be the last.
            if not (token := page.get("nextPageToken")):
                break
            query["pageToken"] = token
        # What is deleted may be no more than an id, and is no loss.
        yield list(filter(None, (_read_cancelled(each, series) for each in cancelled)))


def _read(item: Json) -> Occurrence | None:
    try:
        return _occurrence(item, _moment(item["start"]), _moment(item["end"]))
    except UNREADABLE:
        return None


def _read_cancelled(item: Json, series: dict[str, Json]) -> Occurrence | None:
    """A cancelled occurrence may give only its place in its series. Another supplies the rest."""
    try:
        like = series.get(item.get("recurringEventId", ""), item)
        start = _moment(item.get("originalStartTime") or item["start"])
        length = _moment(like["end"]) - _moment(like["start"])
        return _occurrence(like | item, start, start + length)
    except UNREADABLE:
        return None


def _occurrence(item: Json, start: date, end: date) -> Occurrence:
    # These are the names that the same meeting has in a feed or an export.
    uid, original = item.get("iCalUID") or item["id"], item.get("originalStartTime")
    place = f"/{place_in_series(_moment(original))}" if original else ""
    people = [item.get("organizer", {}), *item.get("attendees", ())]
    answers = {each.get("responseStatus") for each in people if each.get("self")}
    standing: Standing = "declined" if "declined" in answers else "on"
    return Occurrence(
        uid=uid,
        occurrence=uid + place,
        start=start,
        end=end,
        title=item.get("summary", ""),
        sequence=item.get("sequence", 0),
        standing="cancelled" if item.get("status") == "cancelled" else standing,
        attendees=[
            Attendee(each.get("displayName", ""), each.get("email", ""))
            for each in people
            if not (each.get("self") or each.get("resource"))
        ],
        description=wording.description(item.get("description", "")),
        location=wording.location(item.get("location", "")),
        busy=item.get("transparency") != "transparent",
        tentative="tentative" in {item.get("status"), *answers},
        kind=_KINDS.get(item.get("eventType", ""), "event"),
    )


def _moment(given: Json) -> date:
    if not given.get("dateTime"):
        return date.fromisoformat(given["date"])
    moment = datetime.fromisoformat(given["dateTime"])
    return moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(given["timeZone"]))


def _items(page: Json) -> list[Json]:
    """An empty page may have no list, but an answer with neither is not a page."""
    return list(page.get("items", ()) if page.get("kind") == "calendar#events" else page["items"])
