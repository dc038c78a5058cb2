"""`Store`: everything that COSTA remembers about one root."""

from datetime import datetime, timedelta
from pathlib import Path

from costa_bot.state.calls import Calls
from costa_bot.state.conversations import Conversations
from costa_bot.state.database import Database
from costa_bot.state.inbox import StoredInbox
from costa_bot.state.marks import Marks
from costa_bot.state.runs import Runs

RECEIPT_DAYS = 90


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._db = Database(folder / "state.db")
        self.inbox = StoredInbox(self._db)
        self.marks = Marks(self._db)
        self.conversations = Conversations(self._db)
        self.runs = Runs(self._db)
        self.calls = Calls(self._db)

    def prune(self, now: datetime) -> None:
        """Drops old receipts and outcomes, at most once a day. Conversations are kept."""
        today = str(now.date())
        if self.marks.get("pruned") == today:
            return
        oldest = (now - timedelta(days=RECEIPT_DAYS)).date().isoformat()
        with self._db.transaction():
            if self._db.change("DELETE FROM runs WHERE at < ?", oldest):
                self._db.change("DELETE FROM shown WHERE run NOT IN (SELECT id FROM runs)")
                self._db.change("DELETE FROM texts WHERE hash NOT IN (SELECT hash FROM shown)")
            self.marks.set("pruned", today)

    def close(self) -> None:
        self._db.close()
