"""Finished turns, and the summaries that stand in for older ones. Nothing is overwritten."""

import json
from dataclasses import dataclass

from costa_bot.state.database import Database

_COLUMNS = "run, asked, answered, record, skills, sources, id"


@dataclass(frozen=True)
class Turn:
    """One exchange, as words only. Thinking and tool results are not kept."""

    run: str
    asked: str
    answered: str
    record: str = ""
    """What the turn really did, and any skill text that it loaded."""
    skills: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """The files whose text the turn was shown."""
    id: int = 0


@dataclass(frozen=True)
class History:
    summary: str = ""
    turns: tuple[Turn, ...] = ()


@dataclass(frozen=True)
class Conversations:
    db: Database

    def add(self, conversation: str, turn: Turn) -> None:
        self.db.change(
            f"INSERT INTO turns (conversation, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
            *(conversation, turn.run, turn.asked, turn.answered, turn.record),
            *(json.dumps(turn.skills), json.dumps(turn.sources)),
        )

    def history(self, conversation: str) -> History:
        """What a prompt carries: the latest summary, and the turns after it."""
        # A reset is a fold with no summary, and wins over a compaction that finished after it.
        folds = self.db.rows(
            "SELECT through, summary FROM folds WHERE conversation = ? "
            "ORDER BY through DESC, summary = '' DESC LIMIT 1",
            conversation,
        )
        through, summary = folds[0] if folds else (0, "")
        return History(summary, self._turns("conversation = ? AND id > ?", conversation, through))

    def transcript(self, conversation: str) -> tuple[Turn, ...]:
        """Every turn since the last reset, folded or not."""
        sql = "SELECT max(through) FROM folds WHERE conversation = ? AND summary = ''"
        start = self.db.value(sql, conversation) or 0
        return self._turns("conversation = ? AND id > ?", conversation, start)

    def exists(self, conversation: str) -> bool:
        return bool(
            self.db.rows("SELECT 1 FROM turns WHERE conversation = ? LIMIT 1", conversation)
        )

    def turn_of(self, run: str) -> Turn | None:
        return next(iter(self._turns("run = ?", run)), None)

    def add_news(self, run: str, news: str) -> None:
        """Tells every conversation that holds a run's turn what has since become of its work.

        It goes on their newest turn too, as that run's own may have been folded away.
        """
        self.db.change(
            "UPDATE turns SET record = record || ? WHERE run = ? OR id IN (SELECT max(id)"
            " FROM turns WHERE conversation IN (SELECT conversation FROM turns WHERE run = ?)"
            " GROUP BY conversation)",
            *(f"\n\n{news}", run, run),
        )

    def fold(self, conversation: str, through: Turn, summary: str) -> None:
        self.db.change("INSERT INTO folds VALUES (?, ?, ?)", conversation, through.id, summary)

    def reset(self, conversation: str) -> None:
        sql = "INSERT INTO folds SELECT ?, coalesce(max(id), 0), '' FROM turns"
        self.db.change(sql, conversation)

    def _turns(self, where: str, *values: object) -> tuple[Turn, ...]:
        rows = self.db.rows(f"SELECT {_COLUMNS} FROM turns WHERE {where} ORDER BY id", *values)
        return tuple(
            Turn(run, asked, answered, record, _names(skills), _names(sources), number)
            for run, asked, answered, record, skills, sources, number in rows
        )


def _names(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))
