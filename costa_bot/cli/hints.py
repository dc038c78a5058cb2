"""Slack's buttons, as what to type in the terminal."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from costa_bot.engine.outcome import Button, Card
from costa_bot.root.text import slug

LINE_CHARS = 80


@dataclass(frozen=True)
class Hints:
    root: str | None = None
    """As given to --root."""
    in_chat: bool = False

    def of(self, actions: Sequence[Button]) -> str:
        """What to type for each button, on one line where they fit."""
        hints = [self._labelled(button) for button in actions if not button.popup]
        line = "  ·  ".join(hints)
        return line if len(line) <= LINE_CHARS else "\n".join(hints)

    def of_cards(self, cards: Sequence[Card]) -> tuple[list[str], str]:
        """Each card's own hints, and one line for all the tasks that their words can name."""
        twins = Counter(card.actions[0].text for card in cards if card.actions)
        own: list[str] = []
        shared: dict[str, Button] = {}
        for card in cards:
            by_words = [a for a in card.actions if "at" in a.options and twins[a.text] == 1]
            shared |= {a.verb: Button(a.label, a.verb, "WORDS") for a in by_words}
            own.append(self.of([button for button in card.actions if button not in by_words]))
        return own, self.of(list(shared.values()))

    def command(self, button: Button) -> str:
        flags = [word for name, value in button.options.items() for word in (f"--{name}", value)]
        if self.in_chat:
            quoted = (f'"{word}"' if " " in word else word for word in flags)
            return " ".join(filter(None, (f"!{button.verb}", button.text, *quoted)))
        start = ("costa", "--root", self.root) if self.root else ("costa",)
        rest = (*flags, "--", button.text) if button.text.startswith("-") else (button.text, *flags)
        return shlex.join(filter(None, (*start, button.verb, *rest)))

    def _labelled(self, button: Button) -> str:
        command = self.command(button)
        return command if slug(button.label) == button.verb else f"{button.label}: {command}"
