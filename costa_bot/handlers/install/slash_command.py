"""The app's own name for `/costa`. Setup knows it, and Slack tells it at each use."""

from dataclasses import replace

from costa_bot.engine.outcome import Outcome
from costa_bot.state.marks import Marks

_MARK, _USUAL = "slack command", "/costa"


def remember(marks: Marks, command: str) -> None:
    marks.set(_MARK, command)


def named_in(help: Outcome, marks: Marks) -> Outcome:
    """Help, with this app's name for the command. `/costa` may belong to a colleague's app."""
    return replace(help, text=help.text.replace(f"`{_USUAL} ", f"`{marks.get(_MARK) or _USUAL} "))
