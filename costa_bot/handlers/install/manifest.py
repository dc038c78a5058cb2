"""The Slack app's manifest. manifest.yml is this, printed."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import yaml

from costa_bot.errors import UsageError

BOT_SCOPES = (
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "im:history",
    "im:write",
    "users:read",
)
AGENT_VIEW_SCOPE = "assistant:write"
# The user token's scopes, in the two steps in which they are offered. Each only reads.
SEARCH_STEP = ("search:read",)
HISTORY_STEP = (
    "canvases:read",
    "channels:history",
    "channels:read",
    "files:read",
    "groups:history",
    "groups:read",
    "im:history",
    "mpim:history",
    "reactions:read",
    "usergroups:read",
)

_DESCRIPTION = "A chief of staff that works from your notes. It drafts, and you send."
_SHORTCUTS = (
    ("costa_save", "Save to {}", "Keep this message in your notes"),
    ("costa_draft", "Draft a reply", "Get a reply in your voice, to send yourself"),
)


@dataclass(frozen=True)
class Manifest:
    command: str = "costa"
    """Without its slash. In one workspace, the newest app to ask for a name takes it."""
    agent_view: bool = False
    search: bool = False
    history: bool = False
    """It includes `search`."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,30}", self.command):
            raise UsageError(
                "A command's name is up to 31 letters, digits, hyphens and underscores, "
                "such as costa-robin."
            )

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.as_data(), sort_keys=False, width=100)

    def link(self) -> str:
        """Slack's page for a new app, filled in."""
        return f"https://api.slack.com/apps?new_app=1&manifest_yaml={quote(self.as_yaml())}"

    def as_data(self) -> dict[str, Any]:
        # Two apps of one name could not be told apart in the sidebar or the shortcut menu.
        name = "COSTA" if self.command == "costa" else self.command
        scopes, events = {"bot": list(BOT_SCOPES)}, ["app_home_opened", "message.im"]
        features = self._features(name)
        if self.agent_view:
            features["agent_view"] = {"agent_description": _DESCRIPTION}
            scopes["bot"].insert(0, AGENT_VIEW_SCOPE)
            events.insert(0, "agent_session_stopped")
        subscriptions = {"bot_events": events}
        if self.search or self.history:
            scopes["user"] = list(SEARCH_STEP)
        if self.history:
            scopes["user"] += HISTORY_STEP
            # Never `message.im`, which would bring every direct message that the owner gets.
            subscriptions["user_events"] = ["reaction_added"]
        return {
            "display_information": {
                "name": name,
                "description": _DESCRIPTION,
                "background_color": "#1f2a44",
            },
            "features": features,
            "oauth_config": {"scopes": scopes},
            "settings": {
                "event_subscriptions": subscriptions,
                "interactivity": {"is_enabled": True},
                "org_deploy_enabled": False,
                "socket_mode_enabled": True,
                "token_rotation_enabled": False,
            },
        }

    def _features(self, name: str) -> dict[str, Any]:
        return {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": name, "always_online": False},
            "shortcuts": [
                {
                    "name": title.format(name)[:24],
                    "type": "message",
                    "callback_id": callback,
                    "description": description,
                }
                for callback, title, description in _SHORTCUTS
            ],
            "slash_commands": [
                {
                    "command": f"/{self.command}",
                    "description": "Briefs, meeting prep and more, answered in your DM",
                    "usage_hint": "brief | help",
                    "should_escape": True,
                }
            ],
        }
