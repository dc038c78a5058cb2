"""A transcript as a meeting note: its day, its title and its front matter."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from pathlib import PurePosixPath

from costa_bot.dates.spelling import date_in, without_dates
from costa_bot.formats.dialogue import from_text
from costa_bot.formats.speech import Transcript
from costa_bot.formats.transcripts import as_markdown, exported
from costa_bot.root import front_matter
from costa_bot.root.markdown import literal

_ZOOM_STAMP = re.compile(r"GMT(\d{8}-\d{6})")
_STAMPS = re.compile(
    r"(?:GMT)?(?<!\d)(?:19|20)\d\d(?:[-._ ]\d\d?[-._ ]\d\d?|\d{4})"
    r"(?:[-_ ]\d\d\.?\d\d\.?\d\d| \d\d_\d\d [A-Z]{3,4}(?:[+-][\d_]+)?)?(?!\d)"
)
_FILLER = re.compile(
    r"(?i)\b(meeting recording|recording|transcript|notes by gemini|otter ai)\b[-.]?|\(\d+\)"
)


@dataclass(frozen=True)
class MeetingNote:
    transcript: Transcript
    source: str
    """The name of the file that it came from."""
    written: str = ""
    """The file's own text, if that is kept: a note-taker puts its summary beside what was said."""

    @property
    def title(self) -> str:
        stem = without_dates(_STAMPS.sub(" ", PurePosixPath(self.source).stem))
        return " ".join(_FILLER.sub(" ", re.sub("_", " ", stem)).split()).strip(" -.") or "Meeting"

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(cue.speaker for cue in self.transcript.cues if cue.speaker))

    @property
    def fingerprint(self) -> str:
        """A hash of what was said, which outlasts a new name, new line ends and later edits."""
        said = "\n".join(f"{c.second} {c.speaker} {c.words}" for c in self.transcript.cues)
        composed = unicodedata.normalize("NFC", said or " ".join(self.written.split()))
        return hashlib.sha256(composed.encode(errors="replace")).hexdigest()[:20]

    def day(self, zone: tzinfo) -> date | None:
        if stamp := _ZOOM_STAMP.search(self.source):
            with suppress(ValueError, OverflowError):
                began = datetime.strptime(stamp[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
                return began.astimezone(zone).date()
        page = front_matter.parse(self.written)
        heading = " ".join([*self.transcript.remarks[:3], *page.body.splitlines()[:6]])
        stated = (self.source, page.text("date"), page.text("created"), heading)
        return next(filter(None, map(date_in, stated)), None)

    def text(self, day: date, private: bool) -> str:
        fields: dict[str, str | list[str] | None] = {
            "type": "transcript",
            "date": day.isoformat(),
            "private": "true" if private else None,
            "fingerprint": self.fingerprint,
            "source": self.source,
            "speakers": self.speakers,
        }
        if self.written:
            text = self.written
            for key, value in fields.items():
                text = front_matter.patch(text, key, value) if value else text
            return text
        body = f"# {literal(self.title)}\n\n{as_markdown(self.transcript)}"
        return front_matter.compose(fields, body)


def meeting_in(name: str, data: bytes, text: str) -> MeetingNote | None:
    """None for a file that is neither a transcript nor a note-taker's account of a meeting."""
    if transcript := exported(name, data, text):
        return MeetingNote(transcript, name)
    if not name.casefold().endswith((".md", ".markdown", ".txt", ".docx")):
        return None
    page = front_matter.parse(text)
    transcript = from_text(page.body, name)
    is_account = "notes by gemini" in name.casefold() or page.text("granola_id")
    return (
        MeetingNote(transcript or Transcript([], []), name, text)
        if transcript or is_account
        else None
    )
