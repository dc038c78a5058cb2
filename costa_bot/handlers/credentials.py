"""Checking Slack's settings at start-up, so that a wrong one is named and not retried for ever."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from slack_sdk.errors import SlackApiError

from costa_bot.errors import CostaError
from costa_bot.handlers.dm import SLACK_FAILURES
from costa_bot.settings import Settings

_REMEDIES = {
    "SLACK_BOT_TOKEN": "Copy the xoxb- token from the Slack app's OAuth & Permissions page.",
    "SLACK_APP_TOKEN": "Make an xapp- token with connections:write under Basic Information.",
    "COSTA_OWNER": "Use your member id, such as U012AB3CD: in Slack, Profile > ⋮ > Copy member ID.",
}


def check_present(settings: Settings) -> None:
    for name, value, shape in (
        ("SLACK_BOT_TOKEN", settings.slack_bot_token.get_secret_value(), r"xoxb-[!-~]+"),
        ("SLACK_APP_TOKEN", settings.slack_app_token.get_secret_value(), r"xapp-[!-~]+"),
        ("COSTA_OWNER", settings.costa_owner, r"[UW][A-Z0-9_]+"),
    ):
        if not re.fullmatch(shape, value):
            fault = "is not of the right kind" if value else "is not set"
            raise CostaError(f"{name} {fault}. {_REMEDIES[name]}")


@asynccontextmanager
async def blaming(setting: str) -> AsyncIterator[None]:
    """Turns Slack's refusal of the calls inside into one line about that setting."""
    try:
        yield
    except SlackApiError as error:
        answer = (
            error.response.data if isinstance(getattr(error.response, "data", None), dict) else {}
        )
        if not (code := answer.get("error")):
            raise CostaError("Slack gave no API answer. Check SLACK_API_URL.") from None
        if code == "missing_scope" and setting != "SLACK_APP_TOKEN":
            raise CostaError(
                f"SLACK_BOT_TOKEN lacks the scope {answer.get('needed', 'that a call needs')}. "
                "Update the Slack app from manifest.yml and install it again."
            ) from None
        raise CostaError(f"Slack refused {setting} ({code}). {_REMEDIES[setting]}") from None
    except SLACK_FAILURES:
        raise CostaError("Slack cannot be reached. Check the network and SLACK_API_URL.") from None
