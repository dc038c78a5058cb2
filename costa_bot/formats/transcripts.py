"""Telling a meeting's transcript from other files, and setting it out turn by turn."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from costa_bot.formats import vtt
from costa_bot.formats.dialogue import from_text
from costa_bot.formats.speech import CLOCK, FIRST_WORD_SECONDS, Cue, Transcript, seconds
from costa_bot.root.markdown import literal
from costa_bot.root.text import decode, lines_of

# A turn goes on in a new line after this much, or such a pause, so that part of it can be cited.
LINE_CHARS = 1_000
PAUSE_SECONDS = 30
HEADING_LINES = 8

_TEAMS_TIMING = re.compile(rf"({CLOCK}) ?--> ?{CLOCK}")
_TEAMS_HEADING = re.compile(r"(?P<speaker>.{1,80}) (?P<clock>\d{1,3}:\d\d(?::\d\d)?)")
_TEAMS_NOTICE = re.compile(r".{1,80} (started|stopped) transcription")
_WORD_ASIDE = re.compile(r"\[(comment|note|endnote|page) \w+\] ")

_TIME = r"(?P<clock>\d\d:\d\d:\d\d)"
_LOG_LEVEL = "(?i:trace|debug|info|warn|warning|error)"
_ZOOM_LINES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<day>\d{{4}}-\d\d-\d\d )?{_TIME}\s++From\s++(?P<speaker>[^:]{{1,160}}):(?P<words>.*)",
        rf"{_TIME}\t(?!{_LOG_LEVEL}:)(?P<speaker>[^:\t]{{1,80}}):(?P<words>(?:\t.*)?)",
        rf"\[(?P<speaker>[^\]]{{1,80}})\] {_TIME}(?P<words>)",
    )
]


def in_file(name: str, data: bytes, text: str) -> Transcript | None:
    """The transcript in a file of any kind, whose `text` has no front matter."""
    return exported(name, data, text) or from_text(text, name)


def exported(name: str, data: bytes, text: str) -> Transcript | None:
    """Captions, or Teams' or Zoom's export, which hold nothing but what was said."""
    match name.rpartition(".")[2].casefold():
        case "vtt":
            return vtt.transcript(decode(data, name), name)
        case "docx":
            return from_teams(text)
        case "txt":
            return vtt.transcript(text, name) if text.startswith("WEBVTT") else from_zoom(text)
    return None


def from_teams(text: str) -> Transcript | None:
    """From a Word file's text. None for a document that is not Teams' export."""
    paragraphs = [paragraph.split("\n") for paragraph in text.strip().split("\n\n")]
    cues: list[Cue] = []
    remarks: list[str] = []
    for first, *rest in paragraphs:
        if (timing := _TEAMS_TIMING.fullmatch(first)) and rest:
            speaker = rest.pop(0) if len(rest) > 1 else ""
            cues.append(Cue(seconds(timing[1]), speaker, " ".join(rest)))
        elif (heading := _TEAMS_HEADING.fullmatch(first)) and rest:
            cues.append(Cue(seconds(heading["clock"]), heading["speaker"], " ".join(rest)))
        elif cues and not (_TEAMS_NOTICE.fullmatch(first) or _WORD_ASIDE.match(first)):
            cues.append(replace(cues[-1], words=" ".join([first, *rest])))
        else:
            remarks += [first.lstrip("# "), *rest]
    # A report that quotes a transcript is still a report, and its original must be kept.
    if not cues or len(remarks) > HEADING_LINES + len(cues):
        return None
    marked = any(_TEAMS_TIMING.fullmatch(p[0]) or _TEAMS_NOTICE.fullmatch(p[0]) for p in paragraphs)
    return Transcript(cues, remarks) if marked or _is_dialogue(cues) else None


def from_zoom(text: str) -> Transcript | None:
    """Zoom's saved chat or captions. None for any other text."""
    said: list[tuple[int, str, list[str]]] = []
    days: dict[str, None] = {}
    for line in filter(None, map(str.rstrip, lines_of(text))):
        if found := next(filter(None, (shape.fullmatch(line) for shape in _ZOOM_LINES)), None):
            speaker, _, to = (
                " ".join(found["speaker"].split()).replace(" To ", " to ").partition(" to ")
            )
            aside = f"(to {to})" if to not in ("", "Everyone") else ""
            said.append((seconds(found["clock"]), speaker, [aside, found["words"]]))
            days[(found.groupdict().get("day") or "").strip()] = None
        elif said:
            said[-1][2].append(line)
        else:
            return None
    cues = [Cue(second, who, " ".join(" ".join(words).split())) for second, who, words in said]
    return Transcript(cues, list(filter(None, days))) if cues else None


def as_markdown(transcript: Transcript) -> str:
    remarks = [f"From the file: {literal(remark)}" for remark in transcript.remarks]
    turns = [
        (f"**{literal(speaker)}** " if speaker else "") + "\n".join(_lines(list(cues)))
        for speaker, cues in groupby(transcript.cues, lambda cue: cue.speaker)
    ]
    return "\n\n".join([*remarks, *turns])


def _lines(cues: list[Cue]) -> Iterator[str]:
    """A turn's lines. Each starts with its time, so nobody's words can open a heading or task."""
    start, length = 0, 0
    for end, cue in enumerate(cues, 1):
        length += len(cue.words)
        if (
            end == len(cues)
            or length >= LINE_CHARS
            or cues[end].second > cue.second + PAUSE_SECONDS
        ):
            yield f"({cues[start].time}) {literal(' '.join(c.words for c in cues[start:end]))}"
            start, length = end, 0


def _is_dialogue(cues: list[Cue]) -> bool:
    """Tells speech from an agenda ("Coffee 10:30"), which starts late and repeats no name."""
    names = [name for name, _ in groupby(cue.speaker for cue in cues)]
    forwards = sum(a.second <= b.second for a, b in pairwise(cues))
    starts_early = cues[0].second < FIRST_WORD_SECONDS
    return starts_early and len(set(names)) < len(names) and forwards > 0.6 * len(cues)
