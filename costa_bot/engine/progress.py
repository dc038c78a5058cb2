"""Defusing an answer's links as it arrives, without reading it again from its start each time."""

import re
from dataclasses import replace

from costa_bot.engine.links import Links
from costa_bot.events import Answer, Event, OnEvent

# No address spans a space. Only a link's destination can follow one, after `](` or `]:`.
_SETTLED = re.compile(r".*\S(?<!\][(:])\s+(?=\S)", re.DOTALL)


def defusing(links: Links, emit: OnEvent) -> OnEvent:
    """`emit`, for events whose unknown addresses are made inert first."""
    settled = defused = ""

    def on_event(event: Event) -> None:
        nonlocal settled, defused
        if not isinstance(event, Answer):
            return emit(replace(event, text=links.defuse(event.text)))
        if not event.text.startswith(settled):  # A retry took words back.
            settled = defused = ""
        if more := _SETTLED.match(event.text, len(settled)):
            settled, defused = event.text[: more.end()], defused + links.defuse(more[0])
        return emit(Answer(defused + links.defuse(event.text[len(settled) :])))

    return on_event
