"""A saved message as a line, and as a card that can be marked done."""

import re

from costa_bot.engine.outcome import Button, Card
from costa_bot.notes.saved import SavedMessage
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line


def saved_line(message: SavedMessage) -> str:
    author = f"{literal(message.author)}: " if message.author else ""
    return f"{author}{literal(one_line(message.text, 140))}{open_link(message.permalink)}"


def open_link(permalink: str, label: str = "open") -> str:
    is_link = re.fullmatch(r"https://[\w./?=&%-]+", permalink)
    return f" ([{label}]({permalink}))" if is_link else ""


def saved_card(message: SavedMessage) -> Card:
    return Card(f"Saved: {saved_line(message)}", (Button("Done", "saved-done", message.path),))
