"""Each request's outcome and receipt, as JSON that the assistant writes and reads."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from costa_bot.state.database import Database

_COLUMNS = "id, at, verb, conversation, outcome, receipt, retry"


@dataclass(frozen=True)
class StoredRun:
    id: str
    at: datetime
    verb: str
    """Empty until it has begun to act."""
    conversation: str
    outcome: str | None
    """None while it runs, and for ever if a crash ended it."""
    receipt: str | None
    retry: str | None
    """The request, kept only when it is worth trying again."""


@dataclass(frozen=True)
class Runs:
    db: Database

    def add(self, run: str, key: str | None, at: datetime, conversation: str) -> None:
        sql = "INSERT OR IGNORE INTO runs (id, key, at, verb, conversation) VALUES (?, ?, ?, '', ?)"
        self.db.change(sql, run, key, at.isoformat(), conversation)

    def begin(self, run: str, verb: str) -> None:
        self.db.change("UPDATE runs SET verb = ? WHERE id = ?", verb, run)

    def finish(self, run: str, outcome: str, retry: str | None = None) -> None:
        self.db.change("UPDATE runs SET outcome = ?, retry = ? WHERE id = ?", outcome, retry, run)

    def keep_receipt(self, run: str, receipt: str, shown: Sequence[tuple[str, str]]) -> None:
        """`shown` is titled text. Most of a prompt repeats, so each text is stored once."""
        with self.db.transaction():
            self.db.change("UPDATE runs SET receipt = ? WHERE id = ?", receipt, run)
            for title, text in shown:
                digest = hashlib.sha256(text.encode()).hexdigest()
                self.db.change("INSERT OR IGNORE INTO texts VALUES (?, ?)", digest, text)
                self.db.change("INSERT INTO shown VALUES (?, ?, ?)", run, title, digest)

    def shown(self, run: str) -> list[tuple[str, str]]:
        sql = "SELECT title, text FROM shown JOIN texts USING (hash) WHERE run = ?"
        return self.db.rows(f"{sql} ORDER BY shown.rowid", run)

    def get(self, run: str) -> StoredRun | None:
        return self._newest("id = ?", run)

    def with_key(self, key: str) -> StoredRun | None:
        return self._newest("key = ?", key)

    def before(self, run: str, conversation: str) -> StoredRun | None:
        """The conversation's latest run but this one."""
        return self._newest("conversation = ? AND id != ?", conversation, run)

    def last_with_receipt(self, conversation: str | None = None) -> StoredRun | None:
        return self._newest(
            "receipt NOT NULL AND conversation = coalesce(?, conversation)", conversation
        )

    def _newest(self, where: str, *values: object) -> StoredRun | None:
        sql = f"SELECT {_COLUMNS} FROM runs WHERE {where} ORDER BY rowid DESC LIMIT 1"
        for run, at, *rest in self.db.rows(sql, *values):
            return StoredRun(run, datetime.fromisoformat(at), *rest)
        return None
