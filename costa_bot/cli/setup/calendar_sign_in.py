"""Signing in to a calendar, from making the OAuth client to the first fetch."""

import asyncio
import json
import re
from contextlib import suppress

from costa_bot.calendars import Calendars
from costa_bot.calendars.accounts.sign_in import TITLES, SignIn, SignInFile
from costa_bot.cli.setup.consent import get_consent
from costa_bot.cli.setup.interview import InputEndedError, Interview, typed_path
from costa_bot.errors import CostaError
from costa_bot.root.text import decode

_MAKING_A_CLIENT = {
    "google": """\
COSTA reads your calendar through an OAuth client of your own. To make one:
  1. At https://console.cloud.google.com/projectcreate, make a project with your work account.
  2. Under APIs & Services > Library, enable the Google Calendar API.
  3. Under Google Auth Platform > Audience, choose Internal. If it is not offered, choose External
     and then Publish app, or Google will end the sign-in every seven days.
  4. Under Clients, create a client of the type Desktop app, and download its JSON file.""",
    "microsoft": """\
COSTA reads your calendar through an app registration of your own. To make one:
  1. At https://entra.microsoft.com, open App registrations > New registration.
  2. As its redirect, choose Public client (mobile and desktop) and give http://localhost
  3. Under API permissions, add Microsoft Graph > Delegated > Calendars.Read. Make no secret.
  4. Copy the two ids from its Overview page.""",
}
_WITHDRAW_AT = {
    "google": "https://myaccount.google.com/connections",
    "microsoft": "https://myapps.microsoft.com",
}
_GOOGLE_ID = r"[\w.-]+\.apps\.googleusercontent\.com"
_GUID = r"(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"


def sign_in(interview: Interview, name: str) -> str:
    """Signs in to a service. An earlier sign-in stays in use until the new one has its tokens."""
    settings, file, held = interview.settings, SignInFile(interview.settings, name), None
    settings.state_folder()  # Refuses a COSTA_HOME in the root, where tokens could be committed.
    with suppress(CostaError):
        held = file.read()
    if not held:
        interview.say(_MAKING_A_CLIENT[name])
    try:
        client = (_google_client if name == "google" else _microsoft_client)(interview, held)
        if not (held and held.refresh_token):
            asyncio.run(_keep(file, client))
        signed_in, warning = get_consent(interview, name, client)
    except InputEndedError:
        raise CostaError(f"The input ended early. Run `costa connect {name}` to go on.") from None
    with interview.terminal.progress("Reading the calendar"):
        problem = asyncio.run(_start_using(file, signed_in))
    if problem:
        raise CostaError(f"You are signed in, but the calendar was not read. {problem}")
    return f"{TITLES[name]} is connected, read-only. Try `costa agenda`. {warning}".rstrip()


def _google_client(interview: Interview, held: SignIn | None) -> SignIn:
    given = {"client_id": held.client_id, "client_secret": held.client_secret} if held else {}

    def accept_id(answer: str) -> str:
        if answer.lower().endswith(".json"):
            given.update(_downloaded_client(answer))
        elif answer or not held:
            if not re.fullmatch(_GOOGLE_ID, answer):
                raise CostaError("A client id ends in .apps.googleusercontent.com.")
            given.update(client_id=answer, client_secret="")
        return f"Using {given['client_id']}."

    def accept_secret(answer: str) -> str:
        if not re.fullmatch(r"[!-~]+", answer):
            raise CostaError("Google needs the client's secret too. It starts GOCSPX-.")
        given["client_secret"] = answer
        return "Noted."

    default = "Enter keeps the client" if held else "needed"
    interview.ask("Path of that JSON file, or the client id", default, accept_id)
    if not given["client_secret"]:
        interview.ask("Client secret", "needed", accept_secret, hidden=True)
    return SignIn.model_validate(given)


def _downloaded_client(path: str) -> dict[str, str]:
    file = typed_path(path)
    if not file.is_file():
        raise CostaError(f"There is no file {file}.")
    name = file.name
    try:
        kinds = json.loads(decode(file.read_bytes(), name))
        if "web" in kinds:
            raise CostaError(f"{name} is a Web client. Create one of the type Desktop app.")
        return {key: str(kinds["installed"][key]) for key in ("client_id", "client_secret")}
    except (LookupError, TypeError, ValueError):
        raise CostaError(f"{name} is not a Desktop client's file. Download it again.") from None


def _microsoft_client(interview: Interview, held: SignIn | None) -> SignIn:
    given = {
        "client_id": held.client_id if held else "",
        "tenant": held.tenant if held else "common",
    }

    def ask(question: str, key: str, shape: str) -> None:
        def accept(answer: str) -> str:
            if not re.fullmatch(shape, answer or given[key]):
                raise CostaError(f"That is no {question}. Copy it from the app's Overview page.")
            given[key] = answer or given[key]
            return f"Using {given[key]}."

        interview.ask(question, given[key] or "needed", accept)

    ask("Application (client) ID", "client_id", _GUID)
    ask("Directory (tenant) ID", "tenant", r"[A-Za-z\d][A-Za-z\d.-]*")
    return SignIn.model_validate(given)


async def _keep(file: SignInFile, sign_in: SignIn) -> None:
    async with file.locked():
        file.write(sign_in)


async def _start_using(file: SignInFile, signed_in: SignIn) -> str:
    """Stores the sign-in and fetches its events. Returns why that failed, or ""."""
    await _keep(file, signed_in)
    # It may be another account than before.
    _forget_events(file)
    calendars = Calendars.of(file.settings)
    return await calendars.fetch(calendars.accounts()[file.service])


async def disconnect(file: SignInFile) -> str:
    title = TITLES[file.service]
    if not file.path.exists():
        return f"{title} is not connected."
    async with file.locked():
        file.path.unlink()
    _forget_events(file)
    return (
        f"{title} is disconnected, and its tokens and events are deleted from this machine. "
        f"To withdraw the app's permission too, see {_WITHDRAW_AT[file.service]}"
    )


def _forget_events(file: SignInFile) -> None:
    """Deletes the account's events from the state of every root, as each has a copy."""
    for state in file.settings.state_folder().parent.iterdir():
        if state.is_dir():
            Calendars(state / "calendars", (), file.settings).forget(file.service)
