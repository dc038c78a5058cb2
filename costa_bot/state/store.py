"""`Store`: everything that COSTA remembers about one root."""

from pathlib import Path

from costa_bot.state.calls import Calls
from costa_bot.state.conversations import Conversations
from costa_bot.state.database import Database
from costa_bot.state.inbox import Inbox
from costa_bot.state.marks import Marks
from costa_bot.state.runs import Runs


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._db = Database(folder / "state.db")
        self.inbox = Inbox(self._db)
        self.marks = Marks(self._db)
        self.conversations = Conversations(self._db)
        self.runs = Runs(self._db)
        self.calls = Calls(self._db)

    def close(self) -> None:
        self._db.close()
