"""Taking in a file."""

from costa_bot.assistant.verbs.verb import Verb

VERBS: tuple[Verb, ...] = ()
