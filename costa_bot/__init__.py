"""COSTA, a chief of staff. What this module exports is public; everything else is private."""

from costa_bot.assistant.costa import Costa
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request
from costa_bot.events import Answer, Event, Step

__all__ = ["Answer", "Costa", "Event", "Outcome", "Request", "Step"]
