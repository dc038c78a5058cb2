"""Best-effort progress of a running request. Only the `Outcome` is a record."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    """What COSTA is doing now, such as "Reading tasks.md"."""

    text: str
    starts_model: bool = field(default=False, compare=False)
    """The model has been asked, so an answer may start to arrive."""


@dataclass(frozen=True)
class Answer:
    """The whole answer so far. It replaces the last one, so a retry can take words back."""

    text: str


Event = Step | Answer
OnEvent = Callable[[Event], None]


THINKING = Step("Thinking", starts_model=True)
