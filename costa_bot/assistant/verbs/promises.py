"""What the owner owes, waits for, and means to raise."""

from costa_bot.assistant.verbs.verb import Verb

VERBS: tuple[Verb, ...] = ()
