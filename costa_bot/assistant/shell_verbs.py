"""Verbs that only the shell can run. They are here for their help and flags; `cli` runs them."""

from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text, switch
from costa_bot.engine.registry import Feature
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import UsageError


class _ShellOnly(Action):
    group = "Shell only"

    def run(self, work: Transaction) -> Result:
        raise UsageError("That verb works only in the shell, as `costa VERB`.")


class AppOptions(_ShellOnly):
    command: str = flag(
        "NAME", "Another slash command, for a second owner in one workspace.", "costa"
    )
    agent_view: bool = switch("Use Slack's agent view, which may need a paid plan.")
    search: bool = switch("Let COSTA search as you, for `unanswered` and your Later list.")
    history: bool = switch("Also let it read threads, reactions and canvases as you.")
    later: bool = switch("The same as --search.")


class Setup(AppOptions):
    """Connect a root, Slack, the model and a calendar."""


class Init(_ShellOnly):
    """Make a root, or adopt a folder of notes."""

    text: str = free_text("[PATH]")
    sample: bool = switch("Write a fictional manager's root, in an empty folder.")
    in_repo: bool = switch("Allow a root inside a larger git repository.")


class Trust(_ShellOnly):
    """Let the root's files steer the model, and let COSTA write there."""


class PrintManifest(AppOptions, name="manifest"):
    """Print the Slack app's manifest."""


class Serve(_ShellOnly):
    """Run the Slack bot."""

    check: bool = switch("Only say whether it is running and connected.")


class TerminalChat(_ShellOnly, name="chat"):
    """Talk in the terminal. From a pipe, one message a line."""


class AskOnce(_ShellOnly, name="ask"):
    """One turn, in a new conversation."""

    text: str = free_text("TEXT")


class Export(_ShellOnly):
    """Copy an entry to a file or folder."""

    text: str = free_text("ID PATH")


class Connect(_ShellOnly):
    """Sign in to a Google or Microsoft calendar, read-only."""

    text: str = free_text("google|microsoft")
    remove: bool = switch("Disconnect it, and delete its tokens.")


class Mcp(_ShellOnly):
    """Serve your notes, read-only, to another assistant over MCP."""

    one_on_ones: bool = switch("Include 1-on-1s, and what quotes them.")


FEATURE = Feature(
    (Setup, Init, Trust, PrintManifest, Serve, TerminalChat, AskOnce, Export, Connect, Mcp)
)
