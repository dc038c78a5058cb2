"""Telling a transient Slack failure from a refusal."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError

from costa_bot import network

log = logging.getLogger(__name__)

SLACK_FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError)

_TRANSIENT = {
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
    return error_code(error) or network.explain(error) or type(error).__name__


def is_refusal(error: Exception) -> bool:
    """Slack did nothing, and would answer the same call in the same way."""
    return error_code(error) not in ("", *_TRANSIENT)


@contextmanager
def unless_refused(what: str = "") -> Iterator[None]:
    """Swallows a refusal, and logs it if `what` is given. A transient failure is raised."""
    try:
        yield
    except SlackApiError as error:
        if not is_refusal(error):
            raise
        if what:
            log.warning("Slack refused %s: %s", what, cause_of(error))


def error_code(error: Exception) -> str:
    """Slack's own, such as `missing_scope`. Empty if Slack gave none."""
    answer = getattr(error.response, "data", None) if isinstance(error, SlackApiError) else None
    return str(answer.get("error", "")) if isinstance(answer, dict) else ""
