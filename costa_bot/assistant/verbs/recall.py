"""Searching the archive."""

from costa_bot.assistant.verbs.verb import Verb

VERBS: tuple[Verb, ...] = ()
