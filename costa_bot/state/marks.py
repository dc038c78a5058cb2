"""Small named facts that must outlive a restart, such as which run a Slack message shows."""

from dataclasses import dataclass

from costa_bot.state.database import Database


@dataclass(frozen=True)
class Marks:
    db: Database

    def get(self, name: str) -> str | None:
        value: str | None = self.db.value("SELECT value FROM marks WHERE name = ?", name)
        return value

    def under(self, prefix: str) -> dict[str, str]:
        """The marks whose names start with `prefix`, by the rest of their names."""
        sql = "SELECT name, value FROM marks WHERE name BETWEEN ? AND ?"
        rows = self.db.rows(sql, prefix, f"{prefix}\U0010ffff")
        return {name.removeprefix(prefix): value for name, value in rows}

    def set(self, name: str, value: str) -> None:
        self.db.change("INSERT OR REPLACE INTO marks VALUES (?, ?)", name, value)

    def claim(self, name: str, holder: str) -> bool:
        """True for the first holder, however often it asks, and for nobody else."""
        self.db.change("INSERT OR IGNORE INTO marks VALUES (?, ?)", name, holder)
        return self.get(name) == holder

    def clear(self, name: str) -> None:
        self.db.change("DELETE FROM marks WHERE name = ?", name)

    def clear_all(self, prefix: str) -> None:
        self.db.change(
            "DELETE FROM marks WHERE name BETWEEN ? AND ?", prefix, f"{prefix}\U0010ffff"
        )
