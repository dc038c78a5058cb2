"""COSTA, a chief of staff. What this module exports is public; everything else is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from costa_bot.assistant.costa import Costa
    from costa_bot.engine.outcome import Outcome
    from costa_bot.engine.request import Request, Upload
    from costa_bot.events import Answer, Event, Step
    from costa_bot.notes.saved import Quote

__all__ = ["Answer", "Costa", "Event", "Outcome", "Quote", "Request", "Step", "Upload"]

_HOMES = {"Costa": "assistant.costa", "Outcome": "engine.outcome", "Quote": "notes.saved"}
_HOMES |= dict.fromkeys(("Request", "Upload"), "engine.request")
_HOMES |= dict.fromkeys(("Answer", "Event", "Step"), "events")


def __getattr__(name: str) -> Any:
    """On first use, so that the `costa` command decides how and when the rest is imported."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
