"""What `doctor` can say of the Slack user token without asking Slack."""

from collections.abc import Iterator

from costa_bot.engine.findings import Finding
from costa_bot.engine.snapshot import Snapshot
from costa_bot.root.config import CONFIG_FILE

TOKEN_FAULT = "slack user token fault"
"""The mark in which `serve` leaves its reason for not using the token."""
EMOJI_FAULT, LATER_FAULT = "slack emoji fault", "slack later fault"
"""The marks in which it leaves why its last look at reactions, or at the Later list, failed."""


def token_findings(snapshot: Snapshot) -> Iterator[Finding]:
    marks, emoji, name = snapshot.store.marks, snapshot.root.config.save_emoji, "SLACK_USER_TOKEN"
    if not snapshot.settings.slack_user_token:
        if emoji:
            remedy = "Let me read history, which `costa setup` offers."
            yield Finding("warning", CONFIG_FILE, f"save_emoji needs {name}. {remedy}")
    elif fault := marks.get(TOKEN_FAULT):
        yield Finding("warning", name, f"When `serve` last started: {fault}")
    else:
        if emoji and (fault := marks.get(EMOJI_FAULT)):
            yield Finding("warning", name, f"Saving by emoji failed at the last look. {fault}")
        if fault := marks.get(LATER_FAULT):
            yield Finding("warning", name, f"The Later list failed at the last look. {fault}")
