"""`Finding`: one thing that `doctor` has to say."""

from dataclasses import dataclass, field
from typing import Literal

from costa_bot.engine.outcome import Button

Level = Literal["error", "warning", "info"]


@dataclass(frozen=True)
class Finding:
    level: Level
    """An error stops requests or writes. A warning is about one file or setting."""
    path: str
    message: str
    """What is amiss, and the remedy. `doctor` escapes all but its `code` spans."""
    fix: Button | None = field(default=None, compare=False)
    """The remedy as one tap, where there is one."""
