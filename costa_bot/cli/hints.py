"""Slack's buttons, as what to type in the terminal."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from costa_bot.assistant.outcome import Action, Card
from costa_bot.root.text import slug

LINE_CHARS = 80


@dataclass(frozen=True)
class Hints:
    root: str | None = None
    """As given to --root."""
    in_chat: bool = False

    def of(self, actions: Sequence[Action]) -> str:
        """On one line where they fit."""
        hints = [self._labelled(action) for action in actions if not action.popup]
        line = "  ·  ".join(hints)
        return line if len(line) <= LINE_CHARS else "\n".join(hints)

    def of_cards(self, cards: Sequence[Card]) -> tuple[list[str], str]:
        """Each card's own hints, and one line for all the tasks that their words can name."""
        twins = Counter(card.actions[0].text for card in cards if card.actions)
        own: list[str] = []
        shared: dict[str, Action] = {}
        for card in cards:
            by_words = [a for a in card.actions if "at" in a.options and twins[a.text] == 1]
            shared |= {a.verb: Action(a.label, a.verb, "WORDS") for a in by_words}
            own.append(self.of([action for action in card.actions if action not in by_words]))
        return own, self.of(list(shared.values()))

    def command(self, action: Action) -> str:
        flags = [word for name, value in action.options.items() for word in (f"--{name}", value)]
        if self.in_chat:
            quoted = (f'"{word}"' if " " in word else word for word in flags)
            return " ".join(filter(None, (f"!{action.verb}", action.text, *quoted)))
        start = ("costa", "--root", self.root) if self.root else ("costa",)
        rest = (*flags, "--", action.text) if action.text.startswith("-") else (action.text, *flags)
        return shlex.join(filter(None, (*start, action.verb, *rest)))

    def _labelled(self, action: Action) -> str:
        command = self.command(action)
        return command if slug(action.label) == action.verb else f"{action.label}: {command}"
