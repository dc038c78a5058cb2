"""The schema, as steps. Add a step; never edit one that has been released."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE inbox (key TEXT PRIMARY KEY, at TEXT NOT NULL, payload TEXT)",
        "CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE turns (
            id INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, run TEXT NOT NULL,
            asked TEXT NOT NULL, answered TEXT NOT NULL, record TEXT NOT NULL,
            skills TEXT NOT NULL, sources TEXT NOT NULL)""",
        "CREATE INDEX turns_by_conversation ON turns (conversation, id)",
        "CREATE INDEX turns_by_run ON turns (run)",
        """CREATE TABLE folds (
            conversation TEXT NOT NULL, through INTEGER NOT NULL, summary TEXT NOT NULL)""",
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY, key TEXT UNIQUE, at TEXT NOT NULL, verb TEXT NOT NULL,
            conversation TEXT NOT NULL, outcome TEXT, receipt TEXT, retry TEXT)""",
        "CREATE TABLE texts (hash TEXT PRIMARY KEY, text TEXT NOT NULL)",
        "CREATE TABLE shown (run TEXT NOT NULL, title TEXT NOT NULL, hash TEXT NOT NULL)",
        "CREATE INDEX shown_by_run ON shown (run)",
        """CREATE TABLE calls (
            run TEXT NOT NULL, day TEXT NOT NULL, task TEXT NOT NULL, model TEXT NOT NULL,
            input INTEGER NOT NULL, output INTEGER NOT NULL, cache_read INTEGER NOT NULL,
            cache_write_5m INTEGER NOT NULL, cache_write_1h INTEGER NOT NULL)""",
        "CREATE INDEX calls_by_day ON calls (day)",
    ),
)
