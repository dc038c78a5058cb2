"""Keeping tokens and feed addresses out of prompts, receipts, logs and commits."""

import logging
import re
import traceback
from collections.abc import Mapping
from typing import Any, TypeVar, cast

T = TypeVar("T")

# Anything shorter is a stand-in, such as the key of a local model, and may be a common word.
SHORTEST_SECRET = 10

_ANY_TOKEN = r"\b(?:xox[a-z]-\d|xapp-\d|sk-ant-)[\w-]{16,}"


class Redactor:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        """`secrets` maps each value to the setting that holds it."""
        self._secrets = {
            value: name for value, name in secrets.items() if len(value) >= SHORTEST_SECRET
        }
        as_slack_sends = (value.replace("&", "&amp;") for value in self._secrets)
        longest_first = sorted({*self._secrets, *as_slack_sends}, key=len, reverse=True)
        self._pattern = re.compile("|".join([*map(re.escape, longest_first), _ANY_TOKEN]))

    def redact(self, value: T) -> T:
        """Text, or the text anywhere inside dicts, lists and tuples."""
        redacted: Any = value
        if isinstance(value, str):
            redacted = self._pattern.sub("[secret]", value)
        elif isinstance(value, dict):
            redacted = {key: self.redact(each) for key, each in value.items()}
        elif isinstance(value, list | tuple):
            redacted = type(value)(map(self.redact, value))
        return cast(T, redacted)

    def setting_in(self, data: bytes) -> str | None:
        """The name of a setting whose value is in a file."""
        return next((name for value, name in self._secrets.items() if value.encode() in data), None)


class LogFormatter(logging.Formatter):
    """A traceback keeps its frames and loses its message, which may quote a note."""

    def __init__(self, redactor: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._redactor = redactor

    def format(self, record: logging.LogRecord) -> str:
        # The socket's address holds a ticket, and Slack's SDK logs it when a handshake fails.
        return re.sub(r"\bwss?://\S+", "[socket]", self._redactor.redact(super().format(record)))

    def formatException(self, ei: Any) -> str:
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + getattr(kind, "__name__", "")
