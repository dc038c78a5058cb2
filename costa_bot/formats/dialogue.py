"""Transcripts kept as text, as Gemini, Otter, Granola, Fireflies, Fathom and others export them."""

import re
from collections import Counter
from itertools import groupby

from costa_bot.formats.speech import FIRST_WORD_SECONDS, Cue, Transcript, seconds

_TIME = r"[*_]?[\[(@]?(?P<clock>(?:\d{1,2}:)?\d{1,3}:\d\d)(?:[.,]\d+)?[\])]?[*_]?"
_NAME = r"(?:\*\*)?(?P<speaker>(?:[^\W\d_a-z]|\+\d)[^:*\t\[\]#|]{0,60}?)"
_TURNS = [
    re.compile(pattern)
    for pattern in (
        # [00:01] Name: words
        rf"{_TIME} ?[-–|]? ?{_NAME}(?::\*\*|\*\*:|:)\s*+(?P<words>.*)",
        # 0:01 - Name
        rf"{_TIME} [-–] {_NAME}(?:\*\*)?(?P<words>)",
        # Name  0:01, ### Name (00:00:01), Name [00:01]: words
        rf"(?:#+ )?{_NAME}:?(?:\*\*)?:?(?: [-–|])?\s++{_TIME}(?:\*\*)?(?:$|:\s*+)(?P<words>.*)",
        # **Name** (00:00:01) words
        rf"(?=\*\*){_NAME}:?\*\* {_TIME} (?P<words>.*)",
        # **Name:** words
        rf"{_NAME}(?::\*\*|\*\*:|:)(?:\s++|$)(?P<clock>)(?P<words>.*)",
    )
]
_TIME_ALONE = re.compile(rf"(?:#+ )?(?:\*\*)?{_TIME}(?:\*\*)?(?: --> .*| \{{#.*)?")
_TRANSCRIPT_HEADING = re.compile(r"(?im)^[^\w\n]*+(?:full |meeting )?transcript(?:ion)?[^\w\n]*$")
_MADE_BY = re.compile(r"(?i)transcri(?:pt|bed)|notes by gemini|otter[._]ai|fireflies|fathom|tactiq")
_STARTS_AT_NOUGHT = re.compile(r"(?m)^\W*+00:00:\d\d")
# Quick, as every note is asked: two lines that could each start a turn.
_COULD_BE_A_TURN = re.compile(r"(?m)^(?![-*+] |\s)[^:\n]{1,70}:")
# These start the lines of many notes, and do not speak.
_LABEL = re.compile(
    r"(?i)(?:note|action(?: item)?|decision|date|title|time|attendee|participant|present|invited"
    r"|agenda|summary|topic|status|owner|next step|todo|q|a|question|answer|pro|con|risk|update"
    r"|from|to|cc|subject|source|tag|example|goal|ask|link|location|duration|speaker|keyword)s?"
)


def from_text(text: str, name: str) -> Transcript | None:
    """The transcript, or None for an ordinary note, even with a line like `Meera: shipped`."""
    heading = _TRANSCRIPT_HEADING.search(text)
    spoken = text[heading.end() :] if heading else text
    if len(_COULD_BE_A_TURN.findall(spoken, 0, 20_000)) < 2:
        return None
    cues, remarks, lines, is_timed = _turns(spoken)
    voices = Counter(speaker for speaker, _ in groupby(cue.speaker for cue in cues))
    if len(voices) < 2 or len(remarks) > len(cues) + 20:
        return None
    returning = sum(turns > 1 for turns in voices.values())
    is_timed = is_timed and cues[0].second < FIRST_WORD_SECONDS
    if (
        heading
        or _STARTS_AT_NOUGHT.search(spoken)
        or _MADE_BY.search(f"{name} {text[:200]} {text[-200:]}")
    ):
        is_transcript = is_timed or 2 * len(cues) >= lines
    else:
        is_transcript = (
            returning >= 1 if is_timed else returning >= 2 and 4 * len(cues) >= 3 * lines
        )
    return Transcript(cues, remarks) if is_transcript else None


def _turns(text: str) -> tuple[list[Cue], list[str], int, bool]:
    """The cues, the lines before the first, the number of lines from there on, and if timed."""
    said: list[tuple[int, str, list[str]]] = []
    remarks, lines, second = [], 0, None
    for line in filter(None, map(str.strip, text.splitlines())):
        if alone := _TIME_ALONE.fullmatch(line):
            second = seconds(alone["clock"])
            continue
        turn = next(filter(None, (shape.fullmatch(line) for shape in _TURNS)), None)
        if turn and _is_speaker(turn["speaker"].strip()):
            second = seconds(turn["clock"]) if turn["clock"] else second
            said.append((second or 0, turn["speaker"].strip(), [turn["words"]]))
        elif said and not line.isdigit():
            said[-1][2].append(line)
        elif not said:
            remarks.append(line)
        lines += bool(said)
    cues = [Cue(at, who, " ".join(words).strip()) for at, who, words in said]
    return cues, remarks, lines, second is not None


def _is_speaker(name: str) -> bool:
    words = re.sub(r"\(.*\)", "", name).split()
    capitals = sum(not word[0].islower() for word in words)
    return 0 < len(words) <= 5 and 2 * capitals >= len(words) and not _LABEL.fullmatch(name)
