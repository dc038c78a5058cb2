"""How often one of five passages overlaps the part of a meeting that answers a question.

    python -m benchmarks.search_quality PATH/TO/val.jsonl

The meetings, questions and spans are QMSum's, labelled by its authors' annotators (Zhong et al.,
2021, https://github.com/Yale-LILY/QMSum, MIT). Each meeting becomes one note, with a name and a
date that say nothing about it. The ranking's weights were chosen on the training split and on the
even-numbered meetings of the validation split, so its odd-numbered meetings are held out.
"""

import argparse
import json
import sqlite3
import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.search.index import SearchIndex
from costa_bot.search.passages import cut
from costa_bot.search.query import any_of
from costa_bot.search.words import keywords

PASSAGES = 5

Place = tuple[str, int, int]
"""A note, and a first and last line."""


@dataclass(frozen=True)
class Question:
    text: str
    meeting: int
    note: str
    spans: list[tuple[int, int]]

    def is_answered_by(self, places: list[Place]) -> bool:
        return any(
            note == self.note and start <= last and end >= first
            for note, start, end in places
            for first, last in self.spans
        )


class PlainBM25:
    """FTS5's ranking of the same passages, with the same stemmer and stop list."""

    def __init__(self, root: Path) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5"
            "(text, note UNINDEXED, first UNINDEXED, last UNINDEXED, tokenize = porter)"
        )
        for note in sorted(root.iterdir()):
            for each in cut(note.read_text("utf-8"), date.min):
                row = (each.text, note.name, each.start_line, each.end_line)
                self._db.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", row)

    def search(self, question: str, note: str) -> list[Place]:
        return self._db.execute(
            "SELECT note, first, last FROM passages WHERE passages MATCH ? AND ? IN ('', note)"
            " ORDER BY rank LIMIT ?",
            (any_of(dict.fromkeys(keywords(question))), note, PASSAGES),
        ).fetchall()


def write_notes(source: Path, root: Path) -> list[Question]:
    questions = []
    for number, line in enumerate(source.read_bytes().splitlines()):
        meeting, note = json.loads(line), f"m{number:03}.md"
        turns = (f"{turn['speaker']}: {turn['content']}" for turn in meeting["meeting_transcripts"])
        (root / note).write_text("".join(f"{' '.join(t.split())}\n" for t in turns), "utf-8")
        for asked in meeting["specific_query_list"]:
            spans = [(int(first) + 1, int(last) + 1) for first, last in asked["relevant_text_span"]]
            questions.append(Question(asked["query"], number, note, spans))
    return questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("qmsum", type=Path, help="a .jsonl file of QMSum")
    source = parser.parse_args().qmsum
    with tempfile.TemporaryDirectory() as notes, tempfile.TemporaryDirectory() as state:
        questions = write_notes(source, Path(notes))
        view, index = View(Root.open(Path(notes))), SearchIndex(Path(state))
        plain = PlainBM25(Path(notes))

        def compare(question: Question, note: str) -> tuple[bool, bool]:
            hits = index.search(view, question.text, limit=PASSAGES, path=note)
            return (
                question.is_answered_by(plain.search(question.text, note)),
                question.is_answered_by([(h.path, h.start_line, h.end_line) for h in hits]),
            )

        print("| Searched | Meetings | Questions | Plain BM25 | COSTA | Won | Lost |")
        print("|---|---|---|---|---|---|---|")
        for scope, narrowed in (("Every note", False), ("The meeting's note", True)):
            results = [(q, compare(q, q.note if narrowed else "")) for q in questions]
            for part, parities in (("all", (0, 1)), ("even", (0,)), ("odd", (1,))):
                pairs = [pair for question, pair in results if question.meeting % 2 in parities]
                theirs, ours = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
                print(
                    f"| {scope} | {part} | {len(pairs)} | {theirs:.1%} | {ours:.1%} "
                    f"| {pairs.count((False, True))} | {pairs.count((True, False))} |"
                )


if __name__ == "__main__":
    main()
