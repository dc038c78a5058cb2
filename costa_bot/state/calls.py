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


@dataclass(frozen=True)
class Calls:
    db: Database

    def add(self, run: str, day: date, task: str, usage: Usage) -> None:
        sql = "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.db.change(sql, run, day.isoformat(), task, *astuple(usage))

    def of_run(self, run: str) -> list[Usage]:
        return [Usage(*row[3:]) for row in self.db.rows("SELECT * FROM calls WHERE run = ?", run)]
