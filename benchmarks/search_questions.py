"""Two public sets of questions, written out as notes, each question with the lines that answer it.

QMSum's meetings, questions and spans were labelled by its authors' annotators (Zhong et al., 2021,
https://github.com/Yale-LILY/QMSum). LoCoMo's chats, questions and evidence are by Maharana et al.
(2024, https://github.com/snap-research/locomo). Neither is part of this project.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dateutil.parser import parse

Place = tuple[str, int, int]
"""A note, and a first and last line."""

_UNANSWERABLE = 5


@dataclass(frozen=True)
class Question:
    text: str
    evidence: list[Place]

    def is_answered_by(self, places: Iterable[Place]) -> bool:
        return any(
            found == note and start <= last and end >= first
            for found, start, end in places
            for note, first, last in self.evidence
        )


def write_notes(source: Path, root: Path) -> list[Question]:
    """From a .jsonl file of QMSum, or one conversation's .json file of LoCoMo."""
    return (_meetings if source.suffix == ".jsonl" else _chats)(source, root)


def _meetings(source: Path, root: Path) -> list[Question]:
    """A note for each meeting, with a name that says nothing about it."""
    questions = []
    for number, line in enumerate(source.read_bytes().splitlines()):
        meeting, note = json.loads(line), f"m{number:03}.md"
        _write(root / note, ((t["speaker"], t["content"]) for t in meeting["meeting_transcripts"]))
        for asked in meeting["specific_query_list"]:
            spans = [(note, int(a) + 1, int(b) + 1) for a, b in asked["relevant_text_span"]]
            questions.append(Question(asked["query"], spans))
    return questions


def _chats(source: Path, root: Path) -> list[Question]:
    """A note for each session, named for its day."""
    chat, places = json.loads(source.read_bytes()), {}
    for key in (key for key in chat if re.fullmatch(r"session_\d+", key)):
        day = parse(chat[f"{key}_date_time"].partition(" on ")[2]).date()
        note = f"{day}-s{key.partition('_')[2]}.md"
        _write(root / note, ((turn["speaker"], turn["text"]) for turn in chat[key]))
        places |= {turn["dia_id"]: (note, n, n) for n, turn in enumerate(chat[key], 1)}
    return [
        Question(asked["question"], evidence)
        for asked in chat["qa"]
        if asked["category"] != _UNANSWERABLE
        and (evidence := [places[id] for id in asked.get("evidence", ()) if id in places])
    ]


def _write(file: Path, turns: Iterable[tuple[str, str]]) -> None:
    file.write_text("".join(f"{who}: {' '.join(said.split())}\n" for who, said in turns), "utf-8")
