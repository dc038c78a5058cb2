"""A transcript as a meeting note: its day, its title and its front matter."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from pathlib import PurePosixPath

from costa_bot.dates.spelling import date_in, without_dates
from costa_bot.formats.speech import Transcript
from costa_bot.formats.transcripts import as_markdown
from costa_bot.root import front_matter
from costa_bot.root.text import literal

_ZOOM_STAMP = re.compile(r"GMT(\d{8}-\d{6})")
_STAMPS = re.compile(
    r"(?:GMT)?(?<!\d)(?:19|20)\d\d(?:[-._ ]\d\d?[-._ ]\d\d?|\d{4})"
    r"(?:[-_ ]\d\d\.?\d\d\.?\d\d)?(?!\d)"
)
_FILLER = re.compile(r"(?i)\b(meeting recording|recording|transcript)\b[-.]?|\(\d+\)")


@dataclass(frozen=True)
class MeetingNote:
    transcript: Transcript
    source: str
    """The name of the file that it came from."""

    @property
    def title(self) -> str:
        stem = without_dates(_STAMPS.sub(" ", PurePosixPath(self.source).stem))
        return " ".join(_FILLER.sub(" ", re.sub("_", " ", stem)).split()).strip(" -.") or "Meeting"

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(cue.speaker for cue in self.transcript.cues if cue.speaker))

    @property
    def fingerprint(self) -> str:
        """Of what was said, so that it outlasts a new name, new line ends and edits to the note."""
        said = "\n".join(f"{c.second} {c.speaker} {c.words}" for c in self.transcript.cues)
        composed = unicodedata.normalize("NFC", said)
        return hashlib.sha256(composed.encode(errors="replace")).hexdigest()[:20]

    def day(self, zone: tzinfo) -> date | None:
        if stamp := _ZOOM_STAMP.search(self.source):
            with suppress(ValueError, OverflowError):
                began = datetime.strptime(stamp[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
                return began.astimezone(zone).date()
        heading = " ".join(self.transcript.remarks[:3])
        return date_in(self.source) or date_in(heading)

    def text(self, day: date, private: bool) -> str:
        fields: dict[str, str | list[str] | None] = {
            "type": "transcript",
            "date": day.isoformat(),
            "private": "true" if private else None,
            "fingerprint": self.fingerprint,
            "source": self.source,
            "speakers": self.speakers,
        }
        body = f"# {literal(self.title)}\n\n{as_markdown(self.transcript)}"
        return front_matter.compose(fields, body)
