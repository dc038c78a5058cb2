"""The working day: agenda, tasks, journal, notes and people. None calls the model."""

from costa_bot.assistant.verbs.verb import Verb

VERBS: tuple[Verb, ...] = ()
