"""Showing an `Outcome`: rendered on a terminal, plain in a pipe, or as JSON."""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TextIO

from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.events import Answer, Event, OnEvent, Step

Style = Literal["markdown", "plain", "dim"]

# A file or the model could otherwise move the cursor, set the clipboard or reverse the text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Terminal:
    def __init__(self, *, as_json: bool = False) -> None:
        self._as_json = as_json

    def show(self, outcome: Outcome) -> int:
        """Returns the exit status."""
        failed = outcome.status in ("failed", "stopped")
        if self._as_json:
            print(json.dumps(outcome.as_json()), flush=True)
        else:
            # A failure with more to it than a message, such as a report, is still the output.
            is_error = failed and not outcome.footer and outcome.data is None
            for style, text in _pieces(outcome):
                _print(text, style, sys.stderr if is_error else sys.stdout)
        return 2 if outcome.wrong_usage else int(failed)

    @contextmanager
    def progress(self) -> Iterator[OnEvent | None]:
        """Steps and the growing answer, wiped when the outcome is ready."""
        if self._as_json or not sys.stdout.isatty():
            yield None
            return
        from rich.console import Console
        from rich.live import Live
        from rich.markdown import Markdown
        from rich.spinner import Spinner
        from rich.text import Text

        def show(event: Event) -> None:
            match event:
                case Step(text):
                    live.update(Spinner("dots", Text(_clean(text), style="dim")))
                case Answer(text):
                    live.update(Markdown(_clean(text), hyperlinks=False))

        with Live(console=Console(), transient=True, refresh_per_second=10) as live:
            yield show


def _pieces(outcome: Outcome) -> Iterator[tuple[Style, str]]:
    yield "markdown", outcome.text
    for card in outcome.cards:
        yield "markdown", f"\n{card.text}"
        yield "dim", _hints(card.actions)
    for draft in outcome.drafts:
        yield "dim", f"\nDraft to {draft.to}:"
        yield "plain", draft.text
        yield "plain", f"\nWarning: {draft.warning}" if draft.warning else ""
    for attachment in outcome.attachments:
        yield "plain", f"\n{attachment.text}"
    yield "markdown", outcome.aside and f"\n{outcome.aside}"
    footer = "\n".join(filter(None, (_hints(outcome.actions), *outcome.footer)))
    yield "dim", footer and f"\n{footer}"


def _hints(actions: Sequence[Action]) -> str:
    def command(action: Action) -> str:
        flags = (word for name, value in action.options.items() for word in (f"--{name}", value))
        return shlex.join(filter(None, ("costa", action.verb, action.text, *flags)))

    return "\n".join(f"{action.label}: {command(action)}" for action in actions if not action.popup)


def _print(text: str, style: Style, stream: TextIO) -> None:
    text = _clean(text)
    if not text:
        return
    if style == "plain" or not stream.isatty():
        print(text, file=stream, flush=True)
        return
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.text import Text

    shown = Markdown(text, hyperlinks=False) if style == "markdown" else Text(text, style="dim")
    Console(file=stream).print(shown)


def _clean(text: str) -> str:
    return _CONTROL.sub("", text)
