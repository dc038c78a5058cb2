"""What `doctor` can say of the Slack user token without asking Slack."""

from collections.abc import Iterator

from costa_bot.engine.findings import Finding
from costa_bot.engine.snapshot import Snapshot
from costa_bot.root.config import CONFIG_FILE

TOKEN_FAULT = "slack user token fault"
"""The mark in which `serve` leaves its reason for not using the token."""


def token_findings(snapshot: Snapshot) -> Iterator[Finding]:
    if snapshot.settings.slack_user_token:
        if fault := snapshot.store.marks.get(TOKEN_FAULT):
            yield Finding("warning", "SLACK_USER_TOKEN", f"When `serve` last started: {fault}")
    elif snapshot.root.config.save_emoji:
        remedy = "Let me read history, which `costa setup` offers."
        yield Finding("warning", CONFIG_FILE, f"save_emoji needs SLACK_USER_TOKEN. {remedy}")
