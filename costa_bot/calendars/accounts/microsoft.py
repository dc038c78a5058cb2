"""Outlook's calendar, through Microsoft Graph."""

import asyncio
import re
from collections.abc import AsyncIterator
from datetime import UTC, date, datetime
from typing import ClassVar
from urllib.parse import quote, urlsplit

from costa_bot.calendars import wording
from costa_bot.calendars.accounts.listing import Occurrence
from costa_bot.calendars.accounts.service import UNREADABLE, Get, Json, Page, Service
from costa_bot.calendars.accounts.sign_in import SignIn
from costa_bot.calendars.events import Attendee, Standing
from costa_bot.errors import CostaError

ANY_TENANT = "common"

_FIELDS = (
    "id,seriesMasterId,subject,start,end,isAllDay,isCancelled,isOrganizer,showAs,responseStatus,"
    "organizer,attendees,location,body"
)
_NEEDS_CONSENT = re.compile(r"AADSTS(65001|65004|9009[45])\b|consent_required")
_REMEDIES = {
    r"AADSTS5300\d\b": "Your company's conditional access rules refuse this sign-in. "
    "Try from a managed device, or ask an administrator.",
    r"AADSTS(700025|7000218|50011|9002327)\b": "In the app's registration, the redirect "
    "http://localhost must be under Mobile and desktop applications.",
    r"AADSTS(700016|50194|90002)\b": "Copy the application id and the directory id from the app's "
    "Overview page.",
    r"AADSTS(700082|70008|70043|50173|5007[689])\b": "It expired, or your password or second "
    "factor must be given again.",
    "MailboxNotEnabledForRESTAPI": "That account has no mailbox in Exchange Online.",
    "ErrorAccessDenied": "An administrator must allow the app to read this mailbox's calendar.",
}


class Microsoft(Service):
    name = "microsoft"
    scopes = ("Calendars.Read", "offline_access")
    redirect_host = "localhost"
    # The answer must be in the address, so that it can be pasted.
    consent_options: ClassVar = {"response_mode": "query", "prompt": "select_account"}
    headers: ClassVar = {"Prefer": 'outlook.timezone="UTC", outlook.body-content-type="text"'}

    def consent_url(self, client: SignIn) -> str:
        return f"{self._login(client.tenant)}/oauth2/v2.0/authorize"

    def token_url(self, client: SignIn) -> str:
        return f"{self._login(client.tenant)}/oauth2/v2.0/token"

    def admin_consent(self, client: SignIn) -> str:
        tenant = "organizations" if client.tenant == ANY_TENANT else client.tenant
        return f"{self._login(tenant)}/adminconsent?client_id={quote(client.client_id)}"

    def remedy(self, error: str, held: SignIn) -> str:
        if _NEEDS_CONSENT.search(error):
            return (
                "Most companies need an administrator's consent before an app reads a calendar. "
                f"Send yours {self.admin_consent(held)} to approve."
            )
        return next((remedy for code, remedy in _REMEDIES.items() if re.search(code, error)), "")

    async def pages(self, get: Get, since: datetime, until: datetime) -> AsyncIterator[Page]:
        api = self.settings.costa_microsoft_api_url.rstrip("/")
        # Nothing in an event says which attendee the owner is.
        calendar = await get(f"{api}/me/calendar", {"$select": "owner"})
        own = (calendar.get("owner") or {}).get("address") or ""
        address = f"{api}/me/calendarView"
        query = {"startDateTime": since.isoformat(), "endDateTime": until.isoformat()}
        query |= {"$select": _FIELDS, "$top": "250"}
        while address:
            if urlsplit(address)[:2] != urlsplit(api)[:2]:
                raise CostaError(
                    f"{self.title} put its next page on another server, so it is not read."
                )
            page = await get(address, query)
            yield await asyncio.to_thread(
                list, (_read(each, own.lower()) for each in page["value"])
            )
            address, query = page.get("@odata.nextLink", ""), {}

    def _login(self, tenant: str) -> str:
        return f"{self.settings.costa_microsoft_login_url.rstrip('/')}/{quote(tenant, safe='')}"


def _read(item: Json, own: str) -> Occurrence | None:
    try:
        return _occurrence({key: value for key, value in item.items() if value is not None}, own)
    except UNREADABLE:
        return None


def _occurrence(item: Json, own: str) -> Occurrence:
    organiser = [] if item.get("isOrganizer") else [item.get("organizer", {})]
    invited = (each for each in item.get("attendees", ()) if each.get("type") != "resource")
    addresses = (each.get("emailAddress") or {} for each in (*organiser, *invited))
    people = (Attendee(each.get("name") or "", each.get("address") or "") for each in addresses)
    others = [each for each in people if each.email.lower() != own]
    answer, shown_as = item.get("responseStatus", {}).get("response"), item.get("showAs")
    standing: Standing = "declined" if answer == "declined" else "on"
    return Occurrence(
        # Its iCalUId differs for each occurrence, and so cannot name the series.
        uid=item.get("seriesMasterId") or item["id"],
        occurrence=item["id"],
        start=_moment(item["start"], item.get("isAllDay", False)),
        end=_moment(item["end"], item.get("isAllDay", False)),
        title=item.get("subject", ""),
        standing="cancelled" if item.get("isCancelled") else standing,
        attendees=others,
        description=wording.description(item.get("body", {}).get("content") or ""),
        location=wording.location(item.get("location", {}).get("displayName") or ""),
        busy=shown_as not in ("free", "workingElsewhere"),
        tentative=shown_as == "tentative" or answer == "tentativelyAccepted",
        # A colleague's invitation to their holiday is shown as out of office too.
        kind="away" if shown_as == "oof" and (item.get("isOrganizer") or not others) else "event",
    )


def _moment(given: Json, is_all_day: bool) -> date:
    moment = datetime.fromisoformat(given["dateTime"])
    # An all-day event says midnight in whatever zone was asked for.
    if is_all_day:
        return moment.date()
    if given["timeZone"] != "UTC":
        raise ValueError("not the zone that was asked for")
    return moment.replace(tzinfo=UTC)
