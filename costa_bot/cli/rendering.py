"""Markdown and progress, drawn by rich. It is slow to import, so only a terminal gets this."""

import time
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.segment import SegmentLines
from rich.spinner import Spinner
from rich.text import Text

from costa_bot.cli.control_codes import harmless
from costa_bot.events import Answer, Event, Step

QUIET_SECONDS = 0.3

# With HTML on, rich would drop whatever is in angle brackets, such as 1-1s/<person>.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])


def markdown(text: str) -> Markdown:
    """In the terminal's own colours, with every link's address in sight."""
    shown = Markdown("", hyperlinks=False, code_theme="ansi_dark")
    shown.parsed = _PARSER.parse(text)
    _tidy(shown.parsed)
    return shown


def _tidy(tokens: Iterable[Token]) -> None:
    for token in tokens:
        # After parsing, which turns &#x202e; and a link's %1B into the real thing.
        token.content = harmless(token.content)
        if token.type == "softbreak":
            token.type = "hardbreak"  # As in Slack.
        _tidy(token.children or ())


class Progress:
    """The end of the answer so far, over the current step. It is parsed only when drawn."""

    def __init__(self, step: str) -> None:
        self._step, self._answer = step, ""
        self._started = time.monotonic()
        self._spinner = Spinner("dots")

    def on_event(self, event: Event) -> None:
        match event:
            case Step(text):
                self._step = text
            case Answer(text):
                self._step, self._answer = "Writing" if text else self._step, text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        seconds = time.monotonic() - self._started
        if seconds < QUIET_SECONDS:
            return
        if self._answer:
            lines = console.render_lines(markdown(self._answer), options, pad=False)
            yield SegmentLines(lines[-max(1, console.height - 3) :], new_lines=True)
        waited = f" ({seconds:.0f} s)" if seconds >= 3 else ""
        self._spinner.update(text=Text(f"{harmless(self._step)}…{waited}", style="dim"))
        yield self._spinner
