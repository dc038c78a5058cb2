"""What was said in a meeting, whichever program wrote it down."""

from dataclasses import dataclass

CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d\d?(?:[.,]\d{1,7})?"
FIRST_WORD_SECONDS = 300
"""A transcript starts within this long. Later times are more likely an agenda's times of day."""


@dataclass(frozen=True)
class Cue:
    second: int
    speaker: str
    """Empty when the file names nobody."""
    words: str

    @property
    def time(self) -> str:
        return f"{self.second // 3600:02}:{self.second // 60 % 60:02}:{self.second % 60:02}"


@dataclass(frozen=True)
class Transcript:
    cues: list[Cue]
    remarks: list[str]
    """Text that nobody said, such as a title or a comment."""


def seconds(clock: str) -> int:
    parts = clock.replace(",", ".").partition(".")[0].split(":")
    return sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
