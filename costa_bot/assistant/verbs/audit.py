"""The verbs for checking on COSTA."""

from costa_bot.assistant.audit.doctor import doctor
from costa_bot.assistant.audit.preview import preview
from costa_bot.assistant.audit.usage import usage
from costa_bot.assistant.audit.why import why
from costa_bot.assistant.verbs.verb import Option, Verb

_FULL = Option("full", help="Add the exact text.")
_SINCE = Option("since", "DATE", "The first day. Default: six days ago.")

VERBS = (
    Verb("preview", "What a message or a verb would be given.", preview, "[TEXT]", (_FULL,)),
    Verb("why", "What a run was given, read and cost.", why, "[RUN]", (_FULL,), jumps_queue=True),
    Verb("doctor", "What is amiss, and how to mend it.", doctor),
    Verb("usage", "Tokens and dollars, by day and task.", usage, options=(_SINCE,)),
)
