"""The local Slack is a check that can fail."""

import json

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.handlers.api.dm import NO_PREVIEWS
from tests.servers.slack import BOT_TOKEN, DM
from tests.servers.slack_rules import METHODS


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"channel": "C0ENG"}, "outside the owner's DM"),
        ({"unfurl_links": True}, "previews"),
        ({"text": "<!here>"}, "live mention"),
        ({"blocks": [{"type": "markdown", "text": "x" * 7_000}] * 2}, "12,000"),
        ({"blocks": [{"type": "divider"}] * 51}, "50 blocks"),
        ({"colour": "red"}, "does not take"),
    ],
)
async def test_a_bad_post_is_a_violation(slack, arguments, fault):
    async with aiohttp.ClientSession() as session:
        client = AsyncWebClient(BOT_TOKEN, f"{slack.url}/api/", session=session)
        with pytest.raises(SlackApiError):
            await client.chat_postMessage(
                **{"channel": DM, "text": "hi", **NO_PREVIEWS, **arguments}
            )
    assert fault in slack.violations.pop()


# The public files do not cover these.
UNCHECKED = {"canvases.getContent", "conversations.info", "reactions.list", "usergroups.list"}


@pytest.mark.parametrize("name", sorted(METHODS.keys() - UNCHECKED))
def test_its_methods_agree_with_slacks_reference(shared_data, name):
    reference = json.loads((shared_data / "slack" / "methods" / f"{name}.json").read_text())
    method = METHODS[name]
    assert set(f"{method.required} {method.optional}".split()) <= set(
        reference["args"]["properties"]
    )
    scopes = [scope for each in (reference.get("scope") or {}).values() for scope in each]
    assert method.scope in (scopes or [None])
