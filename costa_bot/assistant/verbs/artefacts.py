"""The verbs that make briefs and preps."""

from costa_bot.assistant.artefacts.brief import BRIEF
from costa_bot.assistant.verbs.verb import Option

_DATE = Option("date", "DATE", "Another day than today.")

VERBS = (BRIEF.verb("The day ahead.", "", _DATE),)
