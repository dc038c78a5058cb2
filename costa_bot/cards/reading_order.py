"""An outcome's text and cards as one sequence, in which nothing is said twice."""

from collections.abc import Iterator
from dataclasses import replace

from costa_bot.engine.outcome import Card, Outcome


def as_bullet(card: Card) -> str:
    return f"- {card.text}"


def in_reading_order(outcome: Outcome) -> Iterator[Card]:
    """A card that repeats a bullet of the text takes its place. The others follow the text."""
    waiting = list(outcome.cards)
    bullets = {as_bullet(card) for card in waiting if card.actions}
    # Cutting the text inside a code block would spoil both halves.
    if "```" in outcome.text or "~~~" in outcome.text:
        bullets = set()
    passage: list[str] = []
    for line in outcome.text.split("\n"):
        same = (card for card in waiting if card.actions and as_bullet(card) == line)
        if line in bullets and (card := next(same, None)):
            waiting.remove(card)
            yield Card("\n".join(passage))
            yield replace(card, text=line)
            passage = []
        else:
            passage.append(line)
    yield Card("\n".join(passage))
    yield from waiting
