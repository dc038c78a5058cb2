"""What has arrived, recorded before it is acknowledged and kept until it is answered."""

import json
from dataclasses import dataclass
from typing import Any

from costa_bot.state.database import Database


@dataclass(frozen=True)
class StoredInbox:
    db: Database

    def add(self, key: str, payload: dict[str, Any]) -> bool:
        """False when this key has arrived before."""
        sql = "INSERT OR IGNORE INTO inbox VALUES (?, datetime(), ?)"
        return self.db.change(sql, key, json.dumps(payload)) == 1

    def has(self, key: str) -> bool:
        return bool(self.db.rows("SELECT 1 FROM inbox WHERE key = ?", key))

    def mark_answered(self, key: str) -> None:
        """Drops the payload. The key stays, to recognise a redelivery."""
        self.db.change("UPDATE inbox SET payload = NULL WHERE key = ?", key)

    def unanswered(self) -> list[tuple[str, dict[str, Any]]]:
        sql = "SELECT key, payload FROM inbox WHERE payload IS NOT NULL ORDER BY rowid"
        return [(key, json.loads(payload)) for key, payload in self.db.rows(sql)]
