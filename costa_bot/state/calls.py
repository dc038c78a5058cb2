"""The API's own token counts, one row a model call."""

from dataclasses import astuple, dataclass
from datetime import date

from costa_bot.state.database import Database


@dataclass(frozen=True)
class Usage:
    """`input` excludes what was read from the cache or written to it."""

    model: str
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write_5m: int = 0
    cache_write_1h: int = 0

    @property
    def prompt(self) -> int:
        """All input tokens, cached or not."""
        return self.input + self.cache_read + self.cache_write_5m + self.cache_write_1h


@dataclass(frozen=True)
class Calls:
    db: Database

    def add(self, run: str, day: date, task: str, usage: Usage) -> None:
        sql = "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.db.change(sql, run, day.isoformat(), task, *astuple(usage))

    def since(self, first: date) -> list[tuple[date, str, Usage]]:
        """Each call's day, task and counts."""
        rows = self.db.rows("SELECT * FROM calls WHERE day >= ? ORDER BY rowid", first.isoformat())
        return [(date.fromisoformat(day), task, Usage(*counts)) for _, day, task, *counts in rows]

    def of_run(self, run: str) -> list[Usage]:
        return [Usage(*row[3:]) for row in self.db.rows("SELECT * FROM calls WHERE run = ?", run)]
