"""COSTA, a chief of staff. What this module exports is public; everything else is private."""

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request, Upload
from costa_bot.events import Answer, Event, Step
from costa_bot.sources.saved import Quote

__all__ = ["Answer", "Costa", "Event", "Outcome", "Quote", "Request", "Step", "Upload"]
