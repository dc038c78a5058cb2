"""Set-up's steps about the root: its folder, and when the brief comes."""

import asyncio

from pydantic import ValidationError

from costa_bot.assistant.costa import Costa
from costa_bot.cli.setup.interview import Interview
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Button
from costa_bot.engine.request import Request
from costa_bot.errors import CostaError
from costa_bot.features.starting import new_root
from costa_bot.root.config import CONFIG_FILE, Schedule
from costa_bot.root.folder import Root
from costa_bot.root.trust import is_trusted
from costa_bot.settings import Settings, full_path

_MADE_NEW = "Made a new root. Later, describe yourself in its Agent.md and context/agents/."


def choose_root(interview: Interview) -> None:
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
        raise CostaError(" ".join((made.error, *made.footer)))
    # An empty folder has no notes to report on, and a later step asks for the calendar.
    terminal.say(_MADE_NEW if is_new else made.text, "markdown")


def choose_brief_time(interview: Interview) -> None:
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
            return " ".join(outcome.footer) or outcome.error or outcome.text
    days = ", ".join(map(str.title, config.working_days))
    return f"It comes at {at} on {days}." if wanted else "It comes only when you ask."
