"""Telling a Slack failure that will pass from one that will not."""

from slack_sdk.errors import SlackApiError

_PASSING = {
    "fatal_error",
    "internal_error",
    "message_limit_exceeded",
    "messaging_processing_failed",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
}


def cause_of(error: Exception) -> str:
    """For the log. The error's own text may hold a message or the socket's address."""
    return _code(error) or type(error).__name__


def is_refusal(error: Exception) -> bool:
    """Slack did nothing, and would answer the same call in the same way."""
    return _code(error) not in ("", *_PASSING)


def _code(error: Exception) -> str:
    answer = getattr(error.response, "data", None) if isinstance(error, SlackApiError) else None
    return str(answer.get("error", "")) if isinstance(answer, dict) else ""
