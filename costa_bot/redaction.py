"""Keeping tokens and feed addresses out of prompts, receipts, logs and commits."""

import logging
import re
import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast

T = TypeVar("T")

# Anything shorter is a stand-in, such as the key of a local model, and may be a common word.
SHORTEST_SECRET = 10

# With the word's edge checked afterwards, `re` can skip to the letters that start a token.
_TOKENS = [
    rf"{start}(?<!\w{start})[\w-]{{16,}}"
    for start in (r"xox[a-z]-\d", r"xapp-\d", "sk-ant-", "GOCSPX-", r"ya29\.")
]


class Redactor:
    def __init__(
        self, secrets: Mapping[str, str], changing: Callable[[], Mapping[str, str]] = dict
    ) -> None:
        """Both map a value to what holds it. `changing` is asked each time, as tokens rotate."""
        self._fixed, self._changing = secrets, changing

    def redact(self, value: T) -> T:
        """Text, or the text anywhere inside dicts, lists and tuples."""
        return _redacted(value, _pattern(frozenset(self._secrets())))

    def setting_in(self, data: bytes) -> str | None:
        """The name of a setting whose value is in a file."""
        held = self._secrets().items()
        return next((name for value, name in held if value.encode() in data), None)

    def _secrets(self) -> dict[str, str]:
        both = {**self._fixed, **self._changing()}
        return {value: name for value, name in both.items() if len(value) >= SHORTEST_SECRET}


@lru_cache(maxsize=4)
def _pattern(secrets: frozenset[str]) -> re.Pattern[str]:
    as_slack_sends = (value.replace("&", "&amp;") for value in secrets)
    longest_first = sorted({*secrets, *as_slack_sends}, key=len, reverse=True)
    return re.compile("|".join([*map(re.escape, longest_first), *_TOKENS]))


def _redacted(value: T, pattern: re.Pattern[str]) -> T:
    redacted: Any = value
    if isinstance(value, str):
        redacted = pattern.sub("[secret]", value)
    elif isinstance(value, dict):
        redacted = {key: _redacted(each, pattern) for key, each in value.items()}
    elif isinstance(value, list | tuple):
        redacted = type(value)(_redacted(each, pattern) for each in value)
    return cast(T, redacted)


class LogFormatter(logging.Formatter):
    """Logs without secrets. A traceback loses its message too, which may quote a note."""

    def __init__(self, redactor: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._redactor = redactor

    def format(self, record: logging.LogRecord) -> str:
        # The socket's address holds a ticket, and Slack's SDK logs it when a handshake fails.
        return re.sub(r"\bwss?://\S+", "[socket]", self._redactor.redact(super().format(record)))

    def formatException(self, ei: Any) -> str:
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + getattr(kind, "__name__", "")
