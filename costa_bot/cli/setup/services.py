"""Set-up's steps for the model and the calendar."""

import asyncio
import re
from functools import partial

from costa_bot.assistant.costa import Costa
from costa_bot.calendars import Calendars
from costa_bot.cli.local_files import add_request
from costa_bot.cli.online import check_model
from costa_bot.cli.setup.calendar_sign_in import sign_in
from costa_bot.cli.setup.interview import Interview, typed_path
from costa_bot.errors import CostaError
from costa_bot.loop.model import WorkspaceError
from costa_bot.root.markdown import unescaped
from costa_bot.root.text import count
from costa_bot.settings import CALENDAR_SERVICES, PROXY_SETTINGS, Settings

_WORKSPACE = "ANTHROPIC_WORKSPACE_ID"
_FOR_THE_MODEL = (
    *("ANTHROPIC_BASE_URL", "COSTA_MODEL", "COSTA_SMALL_MODEL", "COSTA_MODEL_TIMEOUT", _WORKSPACE),
    *("COSTA_PROVIDER", "AWS_REGION", "CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID"),
)
_FOR_THE_NETWORK = (*PROXY_SETTINGS, "SSL_CERT_FILE", "SSL_CERT_DIR")
_NO_SECRET_ADDRESS = (
    "If Google shows no secret address, your Workspace's sharing level hides it, and only an "
    "administrator can change that. Answer google to sign in instead."
)
_NOT_THE_SECRET_ONE = re.compile(r"/public/\w+\.ics|calendar\.google\.com/(?!.*/private-)")


def connect_model(interview: Interview) -> None:
    interview.keep_non_default(*_FOR_THE_MODEL, *_FOR_THE_NETWORK)
    if interview.settings.costa_provider != "anthropic":
        _try_cloud_provider(interview)
        return
    interview.say("Without a key, chat is off and briefs hold the computed facts only.")
    interview.ask_secret("Anthropic API key", "ANTHROPIC_API_KEY", partial(_check_key, interview))
    # A script's next line answers the next question, so it is asked last.
    if interview.is_interactive:
        ask_for_workspace(interview)


def ask_for_workspace(interview: Interview) -> None:
    """Asks for a workspace id, if the API key turned out to need one."""

    def accept(answer: str) -> str:
        if not answer:
            return f"Skipped. Chat is off until {_WORKSPACE} is set."
        return interview.keep_if_it_works(_WORKSPACE, answer, check_model)

    if interview.needs_workspace:
        interview.needs_workspace = False
        interview.ask("The key's workspace id", "Enter skips", accept)


async def _check_key(interview: Interview, settings: Settings) -> str:
    try:
        return await check_model(settings)
    except WorkspaceError as error:
        interview.needs_workspace = True
        return f"The key is kept, but does not work yet. {error}"


def _try_cloud_provider(interview: Interview) -> None:
    """Tries a cloud provider's model. Its settings come from the shell, so nothing is asked."""
    try:
        with interview.terminal.progress("Checking"):
            said = asyncio.run(check_model(interview.settings))
    except CostaError as error:
        said = f"The model does not work yet. {error} Then run `costa setup` again."
    interview.say(f"  {said}")


def add_calendar(interview: Interview) -> None:
    name = "COSTA_CALENDAR_URLS"
    held = interview.settings.value_of(name).split()

    def accept(answer: str) -> str:
        if not answer or answer.lower() == "none":
            interview.keep(name, "" if answer else " ".join(held))
            return f"Kept {count(len(held), 'feed')}." if held and not answer else "No feed."
        if answer.lower() in CALENDAR_SERVICES:
            return sign_in(interview, answer.lower())
        if re.match(r"\w+://", answer):
            feeds = " ".join(dict.fromkeys([*held, *answer.split()]))
            return interview.keep_if_it_works(name, feeds, partial(_check_feeds, answer.split()))
        return asyncio.run(_add_file(answer, interview.settings))

    interview.say(
        "Google: the calendar's settings > Secret address in iCal format.\n"
        f"{_NO_SECRET_ADDRESS}\n"
        "Outlook: Settings > Calendar > Shared calendars > Publish a calendar.\n"
        "If your company has switched that off, answer microsoft to sign in."
    )
    for account in Calendars.of(interview.settings).accounts().values():
        interview.say(f"You are signed in to {account.name}, and stay so.")
    default = f"Enter keeps {count(len(held), 'feed')}" if held else "Enter skips"
    interview.ask(
        "ICS address, path of an .ics file, google or microsoft", default, accept, hidden=True
    )


async def _check_feeds(feeds: list[str], settings: Settings) -> str:
    calendars = Calendars(settings.state_folder() / "calendars", feeds, settings)
    if problems := list(filter(None, await asyncio.gather(*map(calendars.fetch, calendars.feeds)))):
        if any(map(_NOT_THE_SECRET_ONE.search, feeds)):
            problems += ["That is not the calendar's secret address.", _NO_SECRET_ADDRESS]
        raise CostaError(" ".join(problems))
    return f"{count(len(feeds), 'feed')} fetched."


async def _add_file(path: str, settings: Settings) -> str:
    file = typed_path(path)
    # The error does not quote the answer, which may be a mistyped secret address.
    if file.suffix.lower() != ".ics" or not file.is_file():
        raise CostaError("That is neither an https:// or webcal:// address nor an .ics file.")
    async with Costa(settings=settings) as costa:
        added = await costa.run(add_request([file], settings))
    if added.status != "done":
        raise CostaError(added.error or added.text)
    return unescaped(added.text)
