"""Saved Slack messages: one readable file each, dated by the day of saving."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from costa_bot.errors import CostaError
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View
from costa_bot.sources.notes import Note, newest_first

WINDOW_DAYS = 14

_COMMENT = "My comment: "
_NO_TEXT = "(Slack gave no text for this message. Follow the link.)"


@dataclass(frozen=True)
class Quote:
    """Somebody else's words. They are never parsed as a command, and are fenced in a prompt."""

    text: str
    author: str = ""
    channel: str = ""
    channel_id: str = ""
    ts: str = ""
    permalink: str = ""


@dataclass(frozen=True)
class SavedMessage:
    path: str
    day: date
    author: str
    channel: str
    permalink: str
    text: str
    comment: str


def save(overlay: Overlay, quote: Quote, comment: str, now: datetime) -> tuple[str, bool]:
    """Returns the file and whether it is new. Saving again adds what is new, and re-dates it."""
    ending = re.sub(r"[^\w.-]", "", f"-{quote.channel_id}-{quote.ts}.md")
    path = f"{layout.SAVED}/{now.date()}{ending}"
    earlier = next(
        (each for each in overlay.root.walk(layout.SAVED) if each.endswith(ending)), None
    )
    saved_at = now.isoformat(timespec="seconds")
    if earlier is None:
        fields = {"saved_at": saved_at, "author": quote.author, "channel": quote.channel}
        fields |= {"ts": quote.ts, "permalink": quote.permalink}
        text = front_matter.compose(fields, _quoted(quote.text or _NO_TEXT))
    else:
        text = _filled_in(overlay.read(earlier) or "", quote)
        if earlier != path:
            overlay.delete(earlier)
            text = front_matter.patch(text, "saved_at", saved_at)
    overlay.write(path, text)
    # A comment's own ">" would make it part of the quoted message.
    remark = _COMMENT + re.sub(r"(?m)^>", r"\\>", comment)
    if comment and remark not in text:
        overlay.append(path, f"\n{remark}")
    return path, earlier is None


def recent(view: View, today: date) -> list[Note]:
    """Newest first. The window limits what a prompt shows, and deletes nothing."""
    first = today - timedelta(days=WINDOW_DAYS)
    notes = newest_first(view, view.root.walk(layout.SAVED))
    found = []
    while (note := next(notes, None)) and note.day > first:
        found.append(note)
    return found


def read(view: View, note: Note) -> SavedMessage:
    try:
        page = front_matter.parse(view.read(note.path) or "")
    except CostaError as error:
        page = front_matter.Page({}, str(error))
    text, _, comment = f"\n{page.body}".partition(f"\n{_COMMENT}")
    return SavedMessage(
        note.path,
        note.day,
        page.text("author"),
        page.text("channel"),
        page.text("permalink"),
        text=re.sub(r"(?m)^> ?", "", text).strip(),
        comment=comment.replace(_COMMENT, "").strip(),
    )


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _filled_in(text: str, quote: Quote) -> str:
    """A pasted link is saved bare when its preview is late, and completed when that comes."""
    if not quote.text or _NO_TEXT not in text:
        return text
    for key, value in (("author", quote.author), ("channel", quote.channel)):
        text = front_matter.patch(text, key, value) if value else text
    return text.replace(_quoted(_NO_TEXT), _quoted(quote.text))
