"""Set-up's Slack step: the app, its tokens and the owner."""

import asyncio
from dataclasses import replace

from costa_bot.cli.setup.interview import Interview
from costa_bot.errors import CostaError
from costa_bot.handlers.install import checks
from costa_bot.handlers.install.manifest import Manifest
from costa_bot.handlers.install.one_copy import is_serving
from costa_bot.handlers.install.welcome import find_owner


def connect_slack(interview: Interview, manifest: Manifest) -> None:
    had_app = bool(interview.settings.slack_bot_token)
    if not (manifest.search or manifest.history):
        manifest = _offer_user_token(interview, manifest)
    if not had_app:
        _offer_link(interview, manifest)
    elif manifest != Manifest():
        interview.say("Paste this over your app's App Manifest page, and install the app again:")
        interview.say(f"\n{manifest.as_yaml()}")
    interview.keep_non_default("SLACK_API_URL")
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
    if manifest.search or manifest.history or interview.settings.slack_user_token:
        interview.say("The User OAuth Token is on the same page as the bot's.")
        interview.ask_secret("User token, xoxp-", "SLACK_USER_TOKEN", checks.check_user_token)


def _offer_user_token(interview: Interview, manifest: Manifest) -> Manifest:
    """Asks what more the app may read. A script, whose answers have a fixed order, uses a flag."""
    interview.say(
        "COSTA sees only its own DM, unless you let it read more as you. It never writes as you.\n"
        "  search   lists what you have not answered, and imports your Later list\n"
        "  history  also takes whole threads and canvases, and saves by emoji"
    )
    if not interview.is_interactive:
        interview.say("For either, run `costa setup --search` or `costa setup --history`.")
        return manifest

    def accept(answer: str) -> str:
        nonlocal manifest
        if (step := answer.lower()) in ("", "no", "n", "none"):
            return "Nothing more."
        if step not in ("search", "history"):
            raise CostaError("Answer search or history, or press Enter.")
        manifest = replace(manifest, search=True, history=step == "history")
        return "The app will ask for it."

    interview.ask("Add search or history?", "no", accept)
    return manifest


def _offer_link(interview: Interview, manifest: Manifest) -> None:
    interview.say(f"This link makes your own Slack app:\n\n{manifest.link()}\n")
    if interview.open_in_browser(manifest.link()):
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
