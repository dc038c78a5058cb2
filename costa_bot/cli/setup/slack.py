"""Set-up's Slack step: the app, its tokens and the owner."""

import asyncio
import os
import sys
import webbrowser

from costa_bot.cli.setup.interview import Interview
from costa_bot.errors import CostaError
from costa_bot.handlers.install import checks
from costa_bot.handlers.install.manifest import Manifest
from costa_bot.handlers.install.one_copy import is_serving
from costa_bot.handlers.install.welcome import find_owner


def connect_slack(interview: Interview, manifest: Manifest) -> None:
    had_app = bool(interview.settings.slack_bot_token)
    if not had_app:
        _offer_link(interview, manifest)
    elif manifest != Manifest():
        interview.say("Paste this over your app's App Manifest page, and install the app again:")
        interview.say(f"\n{manifest.as_yaml()}")
    interview.keep_unusual("SLACK_API_URL")
    interview.ask_secret("Bot token, xoxb-", "SLACK_BOT_TOKEN", checks.check_bot_token)
    if not interview.settings.slack_bot_token:
        if had_app:
            interview.keep("SLACK_APP_TOKEN", "")
        return
    if not interview.settings.slack_app_token:
        interview.say(
            "Under Basic Information > App-Level Tokens, generate one with connections:write."
        )
    interview.ask_secret("App-level token, xapp-", "SLACK_APP_TOKEN", checks.check_app_token)
    if interview.settings.slack_app_token:
        _ask_owner(interview)
    if manifest.later or interview.settings.slack_user_token:
        interview.ask_secret("User token, xoxp-", "SLACK_USER_TOKEN", checks.check_user_token)


def _offer_link(interview: Interview, manifest: Manifest) -> None:
    interview.say(f"This link makes your own Slack app:\n\n{manifest.link()}\n")
    # With no desktop, webbrowser would start a text browser over these questions.
    has_desktop = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if interview.is_live and has_desktop and webbrowser.open(manifest.link()):
        interview.say("It is open in your browser.")
    interview.say(
        "Pick your workspace and create the app. Under OAuth & Permissions, install it and\n"
        "copy the Bot User OAuth Token. What you paste is not shown."
    )


def _ask_owner(interview: Interview) -> None:
    held = interview.settings.costa_owner

    def accept(answer: str) -> str:
        member = answer.upper() or held
        member = _by_code(interview) if member in ("", "CODE") else member
        return interview.keep_if_it_works("COSTA_OWNER", member, checks.check_owner)

    if held:
        interview.ask("Your member id, or `code` to be found by a one-time code", held, accept)
    else:
        interview.ask("Your member id", "Enter finds you by a one-time code", accept)


def _by_code(interview: Interview) -> str:
    if is_serving(interview.settings):
        raise CostaError("`costa serve` would take the code. Stop it, or give your member id.")

    def tell(code: str) -> None:
        interview.say(f"  In Slack, open your new app's Messages tab and send it: {code}")
        interview.say("  Waiting for up to five minutes…")

    return asyncio.run(find_owner(interview.settings, tell))
