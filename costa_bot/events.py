"""Best-effort progress of a running request. Only the `Outcome` is a record."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """What COSTA is doing now, such as "Reading tasks.md"."""

    text: str


@dataclass(frozen=True)
class Answer:
    """The whole answer so far. It replaces the last one, so a retry can take words back."""

    text: str


Event = Step | Answer
OnEvent = Callable[[Event], None]
