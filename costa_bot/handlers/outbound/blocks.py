"""An `Outcome` as Slack messages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from costa_bot.cards.reading_order import in_reading_order
from costa_bot.engine.outcome import Attachment, Button, Card, Outcome
from costa_bot.engine.proposal_cards import offers_its_proposal
from costa_bot.handlers.api.dm import Json, Message
from costa_bot.handlers.api.markdown import (
    cut,
    disarm,
    escape,
    mrkdwn,
    plain_text,
    split,
    survives_as_mrkdwn,
    unstyled,
)
from costa_bot.handlers.outbound.controls import buttons, label, menu
from costa_bot.root.markdown import literal

# Slack's limits are 12,000 characters of markdown and 50 blocks a message.
MARKDOWN_CHARS = 11_500
BLOCKS = 45
# Escaping can make a text five times as long, and a section or context takes 3,000.
_TEXT_CHARS = 2_900
_ROW_CHARS = 500

DOCUMENT_CHARS = 3 * MARKDOWN_CHARS
_OPENING_CHARS = 2_000

DRAFT_CHARS = 4_000
"""Slack may break a longer text into several messages."""
MOST_WITHOUT_MENUS = 3
"""With more items than this, each item's buttons go into a menu, so that it takes one row."""
# `chat.update` counts the bytes of `text`, not its characters.
_NOTIFICATION_BYTES = 4_000

# A saved message's file name is made of Slack's ids, which tell a person nothing.
_SAVED_FILE = re.compile(r"\bsaved/(?:later/)?\d{4}-\d\d-\d\d-[A-Z0-9]*-[\w.-]+\.md")
_IN_ITS_THREAD = "Reply in the thread to revise it."


@dataclass(frozen=True)
class _Group:
    """Blocks that stay in one message."""

    blocks: tuple[Json, ...]
    text: str = ""
    weight: int = 1
    """How many blocks Slack may count it as."""


def long_text_as_file(outcome: Outcome) -> Outcome:
    """More than a few messages would bury the DM, so only the opening is posted."""
    drafts = (
        Attachment(f"{PurePosixPath(each.path).stem}.txt", each.text)
        for each in outcome.drafts
        if _is_long(each.text)
    )
    outcome = replace(outcome, attachments=(*drafts, *outcome.attachments))
    if len(outcome.text) <= DOCUMENT_CHARS:
        return outcome
    file = Attachment(f"costa-{outcome.run}.md", outcome.text)
    opening = split(outcome.text.strip()[:MARKDOWN_CHARS], _OPENING_CHARS, BLOCKS)[0].text
    text = f"{opening}\n\nShortened. The whole of it is in {file.name}."
    return replace(outcome, text=text, attachments=(file, *outcome.attachments))


def reply_messages(outcome: Outcome) -> list[Message]:
    cards = list(in_reading_order(outcome))
    is_a_list = sum(len(card.actions) > 1 for card in cards) > MOST_WITHOUT_MENUS
    groups = [
        group for n, card in enumerate(cards) for group in _card(card, n if is_a_list else None)
    ]
    hint = (_IN_ITS_THREAD,) if offers_its_proposal(outcome) else ()
    notes = _SAVED_FILE.sub("a saved message", "\n".join((*hint, *outcome.footer)))
    groups += _with_buttons(
        [_Group((context(part),)) for part in _text_fields(notes)], outcome.actions
    )
    # Last and at full size, so that a warning is read on the way to its draft.
    for draft in outcome.drafts:
        caption = f"⚠️ {draft.warning}" if draft.warning else f"Draft to {draft.to}:"
        if _is_long(draft.text):
            caption += " It is too long for one message, so it comes whole as a file."
        groups += [_Group((section(literal(part)),)) for part in _text_fields(caption)]
    # A draft is alone in its message, with nothing around it, so that it can be copied whole.
    drafts = [Message(escape(each.text)) for each in outcome.drafts if not _is_long(each.text)]
    return [*_packed(groups), *drafts]


def _is_long(draft: str) -> bool:
    return len(escape(draft)) > DRAFT_CHARS


def markdown_messages(markdown: str) -> list[Message]:
    return _packed(list(_markdown(markdown)))


def progress_message(step: str, answer: str) -> Message:
    """A long answer shows its newest part until the whole can be posted."""
    shown = list(_markdown(answer[-MARKDOWN_CHARS:]))[-1:]
    status = _Group((context(f"{step or 'Writing'}…"),), "" if shown else f"{step}…")
    return _message([*shown, status])


def modal(title: str, markdown: str) -> Json:
    return {
        "type": "modal",
        "title": label(title[:24]),
        "close": label("Close"),
        "blocks": [section(part) for part in _text_fields(markdown)][:BLOCKS],
    }


def section(markdown: str) -> Json:
    """With no styles at all, if Slack would take somebody's own `*` or `_` for one."""
    if not survives_as_mrkdwn(markdown):
        text = plain_text(markdown).strip()[:3_000]
        return {"type": "section", "text": {"type": "plain_text", "text": text, "emoji": False}}
    text = mrkdwn(markdown).strip()[:3_000]
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}}


def row(card: Card, menu_number: int | None = None) -> Json | None:
    """A line with its button beside it, or its buttons in a menu. None if they do not fit there."""
    if len(card.actions) == 1:
        return {**section(card.text), "accessory": buttons(card.actions)["elements"][0]}
    as_menu = None if menu_number is None else menu(card.actions, menu_number)
    return as_menu and {**section(card.text), **as_menu}


def context(text: str) -> Json:
    element = {"type": "plain_text", "text": escape(text), "emoji": False}
    return {"type": "context", "elements": [element]}


def _card(card: Card, menu_number: int | None) -> list[_Group]:
    """One row, where the line and its buttons allow. Without `menu_number` there is no menu."""
    is_a_line = card.text.strip() and "\n" not in card.text and len(card.text) <= _ROW_CHARS
    if is_a_line and survives_as_mrkdwn(card.text) and (block := row(card, menu_number)):
        return [_Group((block,), card.text)]
    return _with_buttons(list(_markdown(card.text)), card.actions)


def _markdown(markdown: str) -> Iterator[_Group]:
    # Room is left for the buttons or footer that must stay with a piece.
    for piece in split(disarm(markdown), MARKDOWN_CHARS, BLOCKS - 2):
        yield _Group(({"type": "markdown", "text": piece.text},), piece.text, piece.blocks)


def _text_fields(text: str) -> Iterator[str]:
    """Parts that fit a text field once escaped."""
    room = _TEXT_CHARS if len(escape(text)) - len(text) < 100 else _TEXT_CHARS // 5
    return (part for part in cut(text, room) if part.strip())


def _with_buttons(groups: list[_Group], actions: Sequence[Button]) -> list[_Group]:
    if not actions:
        return groups
    *rest, last = groups or [_Group((), weight=0)]
    return [*rest, _Group((*last.blocks, buttons(actions)), last.text, last.weight + 1)]


def _packed(groups: Sequence[_Group]) -> list[Message]:
    pages: list[list[_Group]] = []
    for group in groups:
        page = [*pages[-1], group] if pages else []
        fits = sum(len(each.text) for each in page) <= MARKDOWN_CHARS
        if page and fits and sum(each.weight for each in page) <= BLOCKS:
            pages[-1] = page
        else:
            pages.append([group])
    return [_message(page) for page in pages]


def _message(groups: Sequence[_Group]) -> Message:
    words = next((group.text for group in groups if group.text), "(continued)")
    notification = escape(next(_text_fields(unstyled(words[:_TEXT_CHARS])), "…"))
    text = notification.encode(errors="replace")[:_NOTIFICATION_BYTES].decode(errors="ignore")
    return Message(text, tuple(block for each in groups for block in each.blocks))
