"""Showing an `Outcome`: rendered on a terminal, plain in a pipe, or as JSON."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Literal, TextIO

from costa_bot.cli.control_codes import harmless
from costa_bot.cli.hints import Hints
from costa_bot.engine.outcome import Card, Outcome
from costa_bot.events import OnEvent
from costa_bot.root.markdown import fenced

Style = Literal["markdown", "diff", "plain", "dim", "bold"]
Piece = tuple[Style, str]


class Terminal:
    def __init__(self, hints: Hints, *, as_json: bool = False) -> None:
        self._hints = hints
        self._as_json = as_json

    def show(self, outcome: Outcome) -> int:
        """Returns the exit status: the worst, if the outcome produced others."""
        return max([self._show_one(each) for each in outcome.in_order()])

    def _show_one(self, outcome: Outcome) -> int:
        failed = outcome.status in ("failed", "stopped")
        if self._as_json:
            print(json.dumps(outcome.as_json()), flush=True)
        else:
            # A failure with more to it than a message, such as a report, is still the output.
            is_error = failed and not outcome.footer and outcome.data is None
            stream = sys.stderr if is_error else sys.stdout
            if outcome.error and not stream.isatty():
                outcome = replace(outcome, text=outcome.error)
            for style, text in self._pieces(outcome):
                _print(text, style, stream)
        return 2 if outcome.wrong_usage else int(failed)

    def say(self, text: str, style: Style = "plain") -> None:
        """Words along the way, which stay out of the JSON."""
        _print(text, style, sys.stderr if self._as_json else sys.stdout)

    @contextmanager
    def progress(self, step: str = "Working") -> Iterator[OnEvent]:
        """Steps and the growing answer, wiped when the outcome is ready."""
        # With the output sent to a file the wait is still shown, but not over a pager.
        stream = sys.stdout if sys.stdout.isatty() or not sys.stdout.seekable() else sys.stderr
        if self._as_json or not stream.isatty():
            yield lambda event: None
            return
        from rich.console import Console
        from rich.live import Live

        from costa_bot.cli.rendering import Progress

        progress = Progress(step)
        with Live(
            progress,
            console=Console(file=stream),
            transient=True,
            refresh_per_second=10,
            redirect_stdout=False,
        ):
            yield progress.on_event

    def _pieces(self, outcome: Outcome) -> Iterator[Piece]:
        yield "markdown", outcome.text
        yield from self._cards(outcome.cards, set(outcome.text.split("\n")))
        for draft in outcome.drafts:
            yield "dim", f"\nDraft to {draft.to}:"
            yield "plain", draft.text
            yield "plain", f"\nWarning: {draft.warning}" if draft.warning else ""
        for attachment in outcome.attachments:
            is_diff = attachment.name.endswith((".diff", ".patch"))
            yield "diff" if is_diff else "plain", f"\n{attachment.text}"
        yield "markdown", outcome.aside and f"\n{outcome.aside}"
        footer = "\n".join(filter(None, (self._hints.of(outcome.actions), *outcome.footer)))
        yield "dim", footer and f"\n{footer}"

    def _cards(self, cards: Sequence[Card], said: set[str]) -> Iterator[Piece]:
        own, shared = self._hints.of_cards(cards)
        paired = zip(cards, own, strict=True)
        for is_list, group in groupby(paired, lambda pair: _is_list_item(*pair)):
            if is_list:
                bullets = (f"- {card.text}" for card, _ in group)
                yield "markdown", "\n".join(line for line in bullets if line not in said)
                continue
            for card, hints in group:
                yield "markdown", f"\n{card.text}"
                yield "dim", hints
        yield "dim", shared and f"\n{shared}"


def _is_list_item(card: Card, hints: str) -> bool:
    """A task, whose hints are given once for the whole list."""
    return not hints and any(not action.popup for action in card.actions)


def _print(text: str, style: Style, stream: TextIO) -> None:
    text = harmless(text)
    if not text:
        return
    if style == "plain" or not stream.isatty():
        print(text, file=stream, flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    from costa_bot.cli.rendering import markdown

    console = Console(file=stream)
    if style in ("dim", "bold"):
        # The terminal wraps it, so that a command can be copied whole.
        console.print(Text(text, style=style), soft_wrap=True)
        return
    if text.startswith("\n"):
        console.line()
    console.print(markdown(fenced(text.lstrip("\n"), "diff") if style == "diff" else text))
