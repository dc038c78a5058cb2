"""`Cursor`: how far the DM has been read, by Slack's clock. Only a whole catch-up moves it."""

from dataclasses import dataclass
from decimal import Decimal

from costa_bot.state.marks import Marks

OVERLAP_SECONDS = 600
"""How much is read again, since a message can arrive between the calls of one catch-up."""

_CURSOR, _THREAD = "slack cursor", "slack thread "


@dataclass(frozen=True)
class Cursor:
    marks: Marks

    @property
    def since(self) -> Decimal | None:
        """Everything up to here is in the inbox, or is older than the first start."""
        stored = self.marks.get(_CURSOR)
        return None if stored is None else Decimal(stored)

    def start_at(self, ts: Decimal) -> None:
        self.marks.set(_CURSOR, str(ts))

    def move_to(self, newest: Decimal) -> None:
        self.start_at(max(self.since or Decimal(0), newest - OVERLAP_SECONDS))

    def note_reply(self, thread: str, ts: str) -> None:
        """Slack lists a thread under its first message, which may be months old."""
        self.marks.set(_THREAD + thread, ts)

    def threads_active_after(self, ts: Decimal) -> set[str]:
        """Forgets the others."""
        threads = self.marks.under(_THREAD)
        quiet = {thread for thread, last in threads.items() if Decimal(last) <= ts}
        for thread in quiet:
            self.marks.clear(_THREAD + thread)
        return set(threads) - quiet
