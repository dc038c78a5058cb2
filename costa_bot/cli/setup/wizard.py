"""Set-up's steps, in order."""

import asyncio
import re
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from functools import partial

from pydantic import ValidationError

from costa_bot.assistant.costa import Costa
from costa_bot.calendars import Calendars
from costa_bot.cli.local_files import add_request
from costa_bot.cli.online import check_model
from costa_bot.cli.setup.interview import Interview
from costa_bot.cli.setup.slack import connect_slack
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Button, Outcome
from costa_bot.engine.request import Request
from costa_bot.errors import CostaError
from costa_bot.features.starting import new_root
from costa_bot.handlers.install import slash_command
from costa_bot.handlers.install.manifest import Manifest
from costa_bot.handlers.install.one_copy import is_serving
from costa_bot.handlers.install.welcome import send_welcome
from costa_bot.root.config import CONFIG_FILE, Schedule
from costa_bot.root.folder import Root
from costa_bot.root.text import count
from costa_bot.root.trust import is_trusted
from costa_bot.settings import SETTINGS_FILE, Settings, full_path
from costa_bot.state.store import Store

_MADE_NEW = "Made a new root. Later, describe yourself in its Agent.md and context/agents/."


def set_up(settings: Settings, manifest: Manifest, terminal: Terminal) -> Outcome:
    interview = Interview(settings, terminal)
    interview.say(
        f"Answers are kept in {settings.costa_home / SETTINGS_FILE}, for you alone.\n"
        "Enter takes what is in brackets. You can stop with Ctrl-C, and run this again."
    )
    steps: dict[str, Callable[[Interview], None]] = {
        "Your notes": _choose_root,
        "Slack": partial(connect_slack, manifest=manifest),
        "The model": _connect_model,
        "Your calendar": _add_calendar,
        "The morning brief": _choose_brief_time,
    }
    for number, (title, step) in enumerate(steps.items(), 1):
        terminal.say(f"\n{number}/{len(steps)} {title}", "bold")
        step(interview)
    if manifest.command != Manifest().command:
        with closing(Store(interview.settings.state_folder())) as store:
            slash_command.remember(store.marks, f"/{manifest.command}")
    return Outcome("", "done", f"\n{_finish(interview.settings)}")


def _choose_root(interview: Interview) -> None:
    def accept(answer: str) -> str:
        settings = interview.settings.at(answer) if answer else interview.settings
        root = settings.costa_root
        if full_path("~").is_relative_to(root):
            raise CostaError(f"{root} holds all of your files. Name a folder that is for notes.")
        settings.state_folder()
        is_ready = is_trusted(settings.costa_home, root) and (root / CONFIG_FILE).exists()
        # First, or `init` would tell the owner to set it.
        earlier = str(interview.settings.costa_root)
        interview.keep("COSTA_ROOT", str(root))
        try:
            if not is_ready:
                _make_root(settings, interview.terminal)
            Root.open(root)  # A broken costa.toml is named now, and not at the last step.
        except BaseException:
            interview.keep("COSTA_ROOT", earlier)
            raise
        return f"Using {root}."

    interview.say("Name a new folder, or one that already has your markdown notes.")
    interview.ask("Folder", str(interview.settings.costa_root), accept)


def _make_root(settings: Settings, terminal: Terminal) -> None:
    is_new = new_root.is_unused(settings.costa_root)
    with terminal.progress("Looking through the folder"):
        made = new_root.init(settings)
    if made.status != "done":
        raise CostaError(" ".join((made.text, *made.footer)))
    # An empty folder has no notes to report on, and a later step asks for the calendar.
    terminal.say(_MADE_NEW if is_new else made.text, "markdown")


def _connect_model(interview: Interview) -> None:
    interview.say("Without a key, chat is off and briefs hold the computed facts only.")
    interview.keep_unusual(
        "ANTHROPIC_BASE_URL", "COSTA_MODEL", "COSTA_SMALL_MODEL", "COSTA_MODEL_TIMEOUT"
    )
    if interview.settings.costa_provider == "anthropic":
        interview.ask_secret("Anthropic API key", "ANTHROPIC_API_KEY", check_model)


def _add_calendar(interview: Interview) -> None:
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


def _choose_brief_time(interview: Interview) -> None:
    config = Root.open(interview.settings.costa_root).config
    time = config.schedule.brief if config.schedule else None
    held = f"{time:%H:%M}" if time else "off"
    interview.say(f"Times are in {config.zone}. `timezone` in {CONFIG_FILE} changes that.")
    interview.ask(
        "Send it unasked at a time such as 07:30, or off",
        held,
        lambda answer: asyncio.run(_set_brief_time(interview.settings, answer or held)),
    )


async def _set_brief_time(settings: Settings, typed: str) -> str:
    try:
        wanted = Schedule.model_validate({"brief": typed}).brief
    except ValidationError:
        raise CostaError("That is no time of day. Write 07:30, 7:30 am or off.") from None
    config, at = Root.open(settings.costa_root).config, f"{wanted:%H:%M}" if wanted else "off"
    if wanted != (config.schedule.brief if config.schedule else None):
        async with Costa(settings=settings) as costa:
            outcome = await costa.run(Request.of(Button("", "set", f"schedule.brief {at}")))
        if outcome.status != "done" or outcome.proposal:
            return " ".join(outcome.footer) or outcome.text
    days = ", ".join(map(str.title, config.working_days))
    return f"It comes at {at} on {days}." if wanted else "It comes only when you ask."


def _finish(settings: Settings) -> str:
    if not (settings.slack_bot_token and settings.slack_app_token and settings.costa_owner):
        return "COSTA is ready in the terminal, without Slack. Try `costa brief` or `costa chat`."
    asyncio.run(send_welcome(settings))
    if is_serving(settings):
        return "A welcome is in your DM. Restart `costa serve` for it to use any new settings."
    return "A welcome is in your DM. Now run `costa serve`, and COSTA will answer there."
