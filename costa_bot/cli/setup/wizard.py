"""Set-up's steps, in order."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from functools import partial

from costa_bot.cli.setup.interview import Interview
from costa_bot.cli.setup.optional_steps import ask_about_owner
from costa_bot.cli.setup.root_steps import choose_brief_time, choose_root
from costa_bot.cli.setup.services import add_calendar, ask_for_workspace, connect_model
from costa_bot.cli.setup.slack import connect_slack
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Outcome
from costa_bot.handlers.install import slash_command
from costa_bot.handlers.install.manifest import Manifest
from costa_bot.handlers.install.one_copy import is_serving
from costa_bot.handlers.install.welcome import send_welcome
from costa_bot.settings import SETTINGS_FILE, Settings
from costa_bot.state.store import Store

# A script's answers are in this order, so a new step goes at the end.
_OPTIONAL_STEPS: tuple[Callable[[Interview], None], ...] = (ask_about_owner, ask_for_workspace)


def set_up(settings: Settings, manifest: Manifest, terminal: Terminal) -> Outcome:
    interview = Interview(settings, terminal)
    interview.say(
        f"Answers are kept in {settings.costa_home / SETTINGS_FILE}, for you alone.\n"
        "Enter takes what is in brackets. You can stop with Ctrl-C, and run this again."
    )
    steps: dict[str, Callable[[Interview], None]] = {
        "Your notes": choose_root,
        "Slack": partial(connect_slack, manifest=manifest),
        "The model": connect_model,
        "Your calendar": add_calendar,
        "The morning brief": choose_brief_time,
    }
    for number, (title, step) in enumerate(steps.items(), 1):
        terminal.say(f"\n{number}/{len(steps)} {title}", "bold")
        step(interview)
    with interview.optional():
        for step in _OPTIONAL_STEPS:
            step(interview)
    if manifest.command != Manifest().command:
        with closing(Store(interview.settings.state_folder())) as store:
            slash_command.remember(store.marks, f"/{manifest.command}")
    return Outcome("", "done", f"\n{_finish(interview.settings)}")


def _finish(settings: Settings) -> str:
    if not (settings.slack_bot_token and settings.slack_app_token and settings.costa_owner):
        return "COSTA is ready in the terminal, without Slack. Try `costa brief` or `costa chat`."
    asyncio.run(send_welcome(settings))
    if is_serving(settings):
        return "A welcome is in your DM. Restart `costa serve` for it to use any new settings."
    return "A welcome is in your DM. Now run `costa serve`, and COSTA will answer there."
