"""Saved Slack messages: one readable file each, dated by the day of saving."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import takewhile

from costa_bot.errors import CostaError
from costa_bot.notes.archive import Listed, newest_first, newest_in
from costa_bot.notes.people.roster import bare_name
from costa_bot.notes.reading import reading_of
from costa_bot.root import front_matter, layout
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import appended, with_line_ends
from costa_bot.root.view import ReadLog, View

WINDOW_DAYS = 14
BACKLOG = f"{layout.SAVED}/later"
"""Old bookmarks from the first import of Slack's Later list. They are searched, and not shown."""

_COMMENT = "My comment: "
_THREAD = re.compile(r"\r?\n## Its thread\s*?\n((?:\r?\n)*(?:>.*(?:\n|\Z))+)")
_CHANNEL_ID = re.compile(r"[CDG][A-Z0-9]{4,}")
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
    thread: str = ""
    """The conversation around it, each message under its author."""
    unread: tuple[str, ...] = ()
    """Sentences for the owner about the parts that could not be read."""

    def redacted(self, redact: Callable[[str], str]) -> "Quote":
        return replace(self, text=redact(self.text), thread=redact(self.thread))


@dataclass(frozen=True)
class SavedMessage:
    path: str
    day: date
    author: str
    channel: str
    permalink: str
    text: str
    comment: str
    kept_for: str
    """The person or meeting in whose prep it comes back, until it is marked done."""
    thread: str = ""


def file_ending(quote: Quote) -> str:
    """What identifies a message's file, whenever it was saved."""
    return re.sub(r"[^\w.-]", "", f"-{quote.channel_id}-{quote.ts}.md")


def save(
    overlay: Overlay, quote: Quote, comment: str, now: datetime, folder: str = layout.SAVED
) -> tuple[str, bool]:
    """Writes a message's file, and returns its path and whether it is new.

    Saving it again adds what is new, and re-dates it.
    """
    ending = file_ending(quote)
    path = f"{folder}/{now.date()}{ending}"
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
    overlay.write(path, _with_thread(text, quote.thread))
    # A comment's own ">" would make it part of the quoted message.
    remark = _COMMENT + re.sub(r"(?m)^>", r"\\>", comment)
    if comment and remark not in text:
        overlay.append(path, f"\n{remark}")
    return path, earlier is None


def recent(view: View, today: date) -> list[Listed]:
    """The messages that a prompt shows, newest first. Older ones are kept, and searched."""
    return since(view, today - timedelta(days=WINDOW_DAYS - 1))


def since(view: View, first: date) -> list[Listed]:
    notes = newest_in(view, layout.SAVED, lambda path: not path.startswith(f"{BACKLOG}/"))
    return list(takewhile(lambda note: note.day >= first, notes))


def kept_for_later(view: View, is_for: Callable[[str], bool] = bool) -> list[SavedMessage]:
    """Those saved for a person or a meeting and not yet done, however old."""
    looking, notes = replace(view, log=ReadLog()), reading_of(view).notes
    paths = (p for p in view.root.walk(layout.SAVED) if p not in notes or notes[p].is_for_later)
    messages = (read(looking, note) for note in newest_first(looking, paths))
    return [m for m in messages if m.kept_for and is_for(m.kept_for) and view.uses(m.path)]


def locate(root: Root, name: str) -> str:
    """The file of a message that may have been saved again, and so re-dated, since it was named."""
    ending = re.sub(r"^.*?\d{4}-\d\d-\d\d(?=-)", "", name)
    paths = root.walk(layout.SAVED)
    found = [path for path in paths if path == name] or [p for p in paths if p.endswith(ending)]
    if len(found) != 1:
        raise CostaError(f"There is no saved message {name}. `saved` lists them.")
    return found[0]


def keep_for(overlay: Overlay, path: str, target: str) -> None:
    text = front_matter.patch(overlay.read(path) or "", "for", target)
    overlay.write(path, front_matter.patch(text, "done", None))


def mark_done(overlay: Overlay, path: str, today: date) -> None:
    overlay.write(path, front_matter.patch(overlay.read(path) or "", "done", str(today)))


def read(view: View, note: Listed) -> SavedMessage:
    try:
        page = front_matter.parse(view.read(note.path) or "")
    except CostaError as error:
        page = front_matter.Page({}, str(error))
    thread = _THREAD.search(page.body)
    text, _, comment = f"\n{_THREAD.sub('', page.body, 1)}".partition(f"\n{_COMMENT}")
    is_done = page.text("done") and page.flag("done") is not False
    # An editor may have made it a list, or a link.
    kept_for = page.text("for").removeprefix("- ").strip('"')
    return SavedMessage(
        note.path,
        note.day,
        page.text("author"),
        "" if _CHANNEL_ID.fullmatch(page.text("channel")) else page.text("channel"),
        page.text("permalink"),
        text=_unquoted(text),
        comment=comment.replace(_COMMENT, "").strip(),
        kept_for="" if is_done else bare_name(kept_for).strip("[]"),
        thread=_unquoted(thread[1]) if thread else "",
    )


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _unquoted(text: str) -> str:
    return re.sub(r"(?m)^> ?", "", text).strip()


def _with_thread(text: str, thread: str) -> str:
    """The file with the thread as it is now, in place of an earlier copy."""
    if not thread:
        return text
    section = with_line_ends(f"\n## Its thread\n\n{_quoted(thread)}\n", like=text)
    replaced, found = _THREAD.subn(lambda _: section, text, 1)
    return replaced if found else appended(text, section)


def _filled_in(text: str, quote: Quote) -> str:
    """Completes a message that was saved as a bare link, because its preview was late."""
    if not quote.text or _NO_TEXT not in text:
        return text
    for key, value in (("author", quote.author), ("channel", quote.channel)):
        text = front_matter.patch(text, key, value) if value else text
    return text.replace(_quoted(_NO_TEXT), _quoted(quote.text))
