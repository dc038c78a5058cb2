"""The buttons that start `digest` on a note which has just been filed."""

from collections.abc import Sequence
from datetime import date
from pathlib import PurePosixPath

from costa_bot.engine.outcome import Button

MAX_BUTTONS = 10


def digest_buttons(paths: Sequence[str]) -> tuple[Button, ...]:
    """A button for each note, which names it if there are several."""
    return tuple(
        Button(f"Digest {PurePosixPath(path).stem}" if len(paths) > 1 else "Digest", "digest", path)
        for path in paths[:MAX_BUTTONS]
    )


def find_promises_button(path: str, day: date) -> Button:
    """Reads only that day's meeting, and only for promises."""
    return Button("Find promises", "digest", path, {"date": str(day), "promises": ""})
