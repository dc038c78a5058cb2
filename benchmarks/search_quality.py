"""How often the passages that a search returns hold a line that answers the question.

    python -m benchmarks.search_quality FILE...

Each file is a .jsonl file of QMSum or one conversation of LoCoMo, and becomes a root of its own.
Their questions are counted together. docs/performance.md says which files are held out.
"""

import argparse
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.search_questions import Place, write_notes
from costa_bot.features.search import MODELS_LIMIT, QUOTED_WHOLE, USUAL_LIMIT
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.search.finding import Asked
from costa_bot.search.index import SearchIndex
from costa_bot.search.passages import cut
from costa_bot.search.query import any_of
from costa_bot.search.words import keywords

COLUMNS = ("BM25, 5", "COSTA, 5", "BM25, 10", "COSTA, 10", "COSTA, 10 trimmed")


class PlainBM25:
    """FTS5's ranking of the same passages, with the same stemmer and stop list."""

    def __init__(self, root: Path) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5"
            "(text, note UNINDEXED, first UNINDEXED, last UNINDEXED, tokenize = porter)"
        )
        for note in sorted(root.iterdir()):
            for each in cut(note.read_text("utf-8"), note.name):
                row = (each.text, note.name, each.start_line, each.end_line)
                self._db.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", row)

    def search(self, question: str, limit: int) -> list[Place]:
        return self._db.execute(
            "SELECT note, first, last FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?",
            (any_of(dict.fromkeys(keywords(question))), limit),
        ).fetchall()


def answered(source: Path) -> Iterator[list[bool]]:
    """For each question, whether each of `COLUMNS` answers it."""
    with tempfile.TemporaryDirectory() as notes, tempfile.TemporaryDirectory() as state:
        questions = write_notes(source, Path(notes))
        view, index = View(Root.open(Path(notes))), SearchIndex(Path(state))
        plain = PlainBM25(Path(notes))
        for question in questions:
            few, many = (
                index.find(view, Asked([question.text], limit=limit, with_follow_ups=True)).hits
                for limit in (USUAL_LIMIT, MODELS_LIMIT)
            )
            trimmed = (
                hit if place < QUOTED_WHOLE or hit.is_follow_up else hit.excerpt
                for place, hit in enumerate(many)
            )
            lists = (
                plain.search(question.text, USUAL_LIMIT),
                [(hit.path, hit.start_line, hit.end_line) for hit in few],
                plain.search(question.text, MODELS_LIMIT),
                [(hit.path, hit.start_line, hit.end_line) for hit in many],
                [(h.path, t.start_line, t.end_line) for h, t in zip(many, trimmed, strict=True)],
            )
            yield list(map(question.is_answered_by, lists))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", type=Path, nargs="+")
    rows = [row for source in parser.parse_args().files for row in answered(source)]
    print(f"{len(rows)} questions")
    for title, column in zip(COLUMNS, zip(*rows, strict=True), strict=True):
        print(f"{title}: {sum(column) / len(rows):.1%}")


if __name__ == "__main__":
    main()
