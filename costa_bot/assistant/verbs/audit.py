"""The verbs for checking on COSTA."""

from costa_bot.assistant.audit.doctor import doctor
from costa_bot.assistant.audit.preview import preview
from costa_bot.assistant.audit.usage import usage
from costa_bot.assistant.audit.why import why
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import UsageError

_FULL = Option("full", help="Add the exact text.")
_SINCE = Option("since", "DATE", "The first day. Default: six days ago.")
_ONLINE = Option("online", help="In the shell: also try Slack, the model and the feeds.")


def _doctor(run: Run, args: Args) -> Outcome:
    """The shell carries out --online itself, since nothing here knows Slack."""
    if args.has("online"):
        raise UsageError("--online is for the shell. Run `costa doctor --online` there.")
    return doctor(run, args)


VERBS = (
    Verb("preview", "What a message or a verb would be given.", preview, "[TEXT]", (_FULL,)),
    Verb("why", "What a run was given, read and cost.", why, "[RUN]", (_FULL,), jumps_queue=True),
    Verb("doctor", "What is amiss, and how to mend it.", _doctor, options=(_ONLINE,)),
    Verb("usage", "Tokens and dollars, by day and task.", usage, options=(_SINCE,)),
)
