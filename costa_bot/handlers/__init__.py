"""Slack: payloads become a `Request`, and events and an `Outcome` become messages."""
