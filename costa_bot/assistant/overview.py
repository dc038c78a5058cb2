"""The day at a glance, from each feature's panels. No model is called."""

from collections.abc import Sequence
from dataclasses import dataclass

from costa_bot.engine.outcome import Card
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.root.markdown import escape_outside_code


@dataclass(frozen=True)
class FilledPanel:
    title: str
    cards: Sequence[Card]
    more: str = ""
    """What was left out, and the verb that shows it."""


def today_panels(snapshot: Snapshot) -> list[FilledPanel]:
    """The panels that have cards, in order. One that fails says why, and the others still show."""
    filled = []
    panels = (panel for feature in snapshot.registry.features for panel in feature.panels)
    for panel in sorted(panels, key=lambda panel: panel.place):
        try:
            cards = panel.cards(snapshot)
        except CostaError as error:
            cards = [Card(f"⚠️ {escape_outside_code(str(error))}")]
        left = len(cards) - panel.most
        more = f"{left} more: send me !{panel.verb}" if left > 0 else ""
        if cards:
            filled.append(FilledPanel(panel.title, cards[: panel.most], more))
    return filled


def spend_line(snapshot: Snapshot) -> str:
    limit = snapshot.root.config.limits.daily_usd
    return f"Spent today: {snapshot.spent_today().dollars} of ${limit:.2f}"
