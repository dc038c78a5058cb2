"""Set-up's steps for the model and the calendar."""

import asyncio
import re
from datetime import timedelta
from functools import partial

from costa_bot.assistant.costa import Costa
from costa_bot.calendars import Calendars
from costa_bot.cli.local_files import add_request
from costa_bot.cli.online import check_model
from costa_bot.cli.setup.interview import Interview
from costa_bot.errors import CostaError
from costa_bot.root.text import count
from costa_bot.settings import Settings, full_path


def connect_model(interview: Interview) -> None:
    interview.say("Without a key, chat is off and briefs hold the computed facts only.")
    interview.keep_unusual(
        "ANTHROPIC_BASE_URL", "COSTA_MODEL", "COSTA_SMALL_MODEL", "COSTA_MODEL_TIMEOUT"
    )
    if interview.settings.costa_provider == "anthropic":
        interview.ask_secret("Anthropic API key", "ANTHROPIC_API_KEY", check_model)


def add_calendar(interview: Interview) -> None:
    name = "COSTA_CALENDAR_URLS"
    held = interview.settings.value_of(name).split()

    def accept(answer: str) -> str:
        if not answer or answer.lower() == "none":
            interview.keep(name, "" if answer else " ".join(held))
            return f"Kept {count(len(held), 'feed')}." if held and not answer else "No feed."
        if re.match(r"\w+://", answer):
            feeds = " ".join(dict.fromkeys([*held, *answer.split()]))
            return interview.keep_if_it_works(name, feeds, partial(_check_feeds, answer.split()))
        return asyncio.run(_add_file(answer, interview.settings))

    interview.say(
        "Google: the calendar's settings > Secret address in iCal format.\n"
        "Outlook: Settings > Calendar > Shared calendars > Publish a calendar."
    )
    default = f"Enter keeps {count(len(held), 'feed')}" if held else "Enter skips"
    interview.ask("ICS address, or the path of an .ics file", default, accept, hidden=True)


async def _check_feeds(feeds: list[str], settings: Settings) -> str:
    calendars = Calendars(settings.state_folder() / "calendars", feeds)
    if problems := await calendars.refresh(timedelta(0)):
        raise CostaError(" ".join(problems))
    return f"{count(len(feeds), 'feed')} fetched."


async def _add_file(path: str, settings: Settings) -> str:
    # A file dragged into the terminal has its spaces escaped. A mistyped address is not repeated.
    file = full_path(path.replace("\\ ", " "))
    if file.suffix.lower() != ".ics" or not file.is_file():
        raise CostaError("That is neither an https:// or webcal:// address nor an .ics file.")
    async with Costa(settings=settings) as costa:
        added = await costa.run(add_request([file], settings))
    if added.status != "done":
        raise CostaError(added.text)
    return added.text
