"""Listing, reading and changing the catalog."""

from costa_bot.assistant.verbs.verb import Verb

VERBS: tuple[Verb, ...] = ()
