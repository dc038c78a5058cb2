"""Verbs that only the shell can run. They are here for their help; `cli` carries them out."""

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs import files
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import UsageError


def _refuse(run: Run, args: Args) -> Outcome:
    raise UsageError("That verb works only in the shell, as `costa VERB`.")


_SAMPLE = Option("sample", help="Write a fictional manager's root, in an empty folder.")
_IN_REPO = Option("in-repo", help="Allow a root inside a larger git repository.")
_APP = (
    Option("command", "NAME", "Another slash command, for a second owner in one workspace."),
    Option("agent-view", help="Use Slack's agent view, which may need a paid plan."),
    Option("later", help="Ask for the user scope that imports your Later list."),
)
_CHECK = Option("check", help="Only say whether it is running and connected.")

VERBS = (
    Verb("setup", "Connect a root, Slack, the model and a calendar.", _refuse, options=_APP),
    Verb(
        "init", "Make a root, or adopt a folder of notes.", _refuse, "[PATH]", (_SAMPLE, _IN_REPO)
    ),
    Verb("trust", "Let the root's files steer the model, and let COSTA write there.", _refuse),
    Verb("manifest", "Print the Slack app's manifest.", _refuse, options=_APP),
    Verb("serve", "Run the Slack bot.", _refuse, options=(_CHECK,)),
    Verb("chat", "Talk in the terminal. From a pipe, one message a line.", _refuse),
    Verb("ask", "One turn, in a new conversation.", _refuse, "TEXT"),
    Verb("add", "File transcripts, documents and calendars.", files.add, "FILE..."),
    Verb("export", "Copy an entry to a file or folder.", _refuse, "ID PATH"),
)
