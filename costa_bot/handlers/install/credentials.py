"""Naming a wrong Slack setting, so that it is not retried for ever."""

import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from slack_sdk.errors import SlackApiError

from costa_bot import network
from costa_bot.errors import CostaError
from costa_bot.handlers.api.failures import SLACK_FAILURES, error_code, is_refusal
from costa_bot.settings import Settings

_REMEDIES = {
    "SLACK_BOT_TOKEN": "Copy the xoxb- token from the Slack app's OAuth & Permissions page.",
    "SLACK_APP_TOKEN": "Make an xapp- token with connections:write under Basic Information.",
    "SLACK_USER_TOKEN": "Copy the xoxp- token from the Slack app's OAuth & Permissions page.",
    "COSTA_OWNER": "Use your member id, such as U012AB3CD: in Slack, Profile > ⋮ > Copy member ID.",
}
_SHAPES = {
    "SLACK_BOT_TOKEN": r"xoxb-[!-~]+",
    "SLACK_APP_TOKEN": r"xapp-[!-~]+",
    "SLACK_USER_TOKEN": r"xoxp-[!-~]+",
    "COSTA_OWNER": r"[UW][A-Z0-9_]+",
}
_KINDS = {
    _SHAPES["SLACK_BOT_TOKEN"]: "a bot token",
    _SHAPES["SLACK_APP_TOKEN"]: "an app-level token",
    _SHAPES["SLACK_USER_TOKEN"]: "a user token",
    r"xoxe[.-]\S+": "a rotating or configuration token",
    r"sk-ant-\S+": "Anthropic's key",
    r"[0-9a-f]{32}": "the signing secret or the client secret",
}
_MEANINGS = {
    "invalid_auth": "It is mistyped, cut short or no longer valid.",
    "token_revoked": "It was revoked.",
    "token_expired": "It has expired.",
    "account_inactive": "Its app was removed from the workspace.",
    "missing_scope": "It lacks a scope.",
}


class UnreachableError(CostaError):
    """No setting is known to be wrong, and the same call may work later."""


def check_present(settings: Settings) -> None:
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "COSTA_OWNER"):
        well_formed(settings, name)


def well_formed(settings: Settings, name: str) -> str:
    """Returns the setting's value."""
    value = settings.value_of(name)
    if not value:
        raise CostaError(f"{name} is not set. Run `costa setup`, which asks for it.")
    if not re.fullmatch(_SHAPES[name], value):
        fitting = [kind for shape, kind in _KINDS.items() if re.fullmatch(shape, value)]
        kind = f": it is {fitting[0]}" if fitting else ""
        raise CostaError(f"{name} is not of the right kind{kind}. {_REMEDIES[name]}")
    return value


def lacks_scopes(setting: str, scopes: Collection[str]) -> CostaError:
    return CostaError(
        f"{setting} lacks the scope{'s' * (len(scopes) > 1)} {', '.join(sorted(scopes))}. "
        "Update the Slack app from `costa manifest` and install it again."
    )


@asynccontextmanager
async def blaming(setting: str) -> AsyncIterator[None]:
    """Turns Slack's refusal of the calls inside into one line about that setting."""
    try:
        yield
    except SlackApiError as error:
        raise _explained(error, setting) from None
    except SLACK_FAILURES as error:
        remedy = network.explain(error) or "Check the network and SLACK_API_URL."
        kind = UnreachableError if network.may_pass(error) else CostaError
        raise kind(f"Slack cannot be reached. {remedy}") from None


def _explained(error: SlackApiError, setting: str) -> CostaError:
    if not (code := error_code(error)):
        kind = UnreachableError if getattr(error.response, "status_code", 0) >= 500 else CostaError
        return kind("Slack gave no API answer. Check SLACK_API_URL.")
    if not is_refusal(error):
        return UnreachableError(f"Slack cannot answer now ({code}). Try again in a minute.")
    if code == "missing_scope" and setting != "SLACK_APP_TOKEN":
        return lacks_scopes("SLACK_BOT_TOKEN", [error.response.get("needed", "that a call needs")])
    parts = (f"Slack refused {setting} ({code}).", _MEANINGS.get(code), _REMEDIES[setting])
    return CostaError(" ".join(filter(None, parts)))
