"""The verbs that make briefs and preps."""

from costa_bot.assistant.artefacts.brief import BRIEF
from costa_bot.assistant.verbs.verb import Option, Verb

_DATE = Option("date", "DATE", "Another day than today.")

VERBS = (Verb("brief", "The day ahead.", BRIEF.make, options=(_DATE,), thinks=True),)
