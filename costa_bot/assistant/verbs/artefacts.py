"""The verbs that make briefs, preps and studies."""

from costa_bot.assistant.artefacts.brief import BRIEF
from costa_bot.assistant.artefacts.catchup import CATCHUP
from costa_bot.assistant.artefacts.eod import EOD
from costa_bot.assistant.artefacts.meeting import MEETING
from costa_bot.assistant.artefacts.prep import PREP
from costa_bot.assistant.studies import digest, evidence
from costa_bot.assistant.verbs.verb import Option

_DATE = Option("date", "DATE", "Another day than today.")

VERBS = (
    BRIEF.verb("The day ahead.", "", _DATE),
    EOD.verb("What closed and what slipped today.", "", _DATE),
    PREP.verb("Prepare for a 1-on-1.", "PERSON"),
    MEETING.verb("Prepare for a meeting, by default the next.", "[TITLE]"),
    CATCHUP.verb("What happened while you were away, and what to do first.", "SINCE"),
    evidence.VERB,
    digest.VERB,
)
