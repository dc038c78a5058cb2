"""WebVTT. Teams names the speaker in a `<v>` tag, and Zoom before a colon.

webvtt-py drops Teams' speakers, and takes "p99 < 200ms and > 5" for a tag.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from costa_bot.errors import CostaError
from costa_bot.formats.speech import CLOCK, Cue, Transcript, seconds
from costa_bot.root.text import decode, lines_of

_TIMING = re.compile(rf"({CLOCK})\s*-->\s*{CLOCK}")
_CUE_ID = re.compile(r"\d+|[\da-fA-F-]{8,}+(/[\d-]+)?")
_VOICE = re.compile(r"<v(?:\.[\w.-]++)?[ \t]++([^<>]*+)>")
_TAG = re.compile(
    rf"</?(?:[biucv]|rt|ruby|lang)(?:\.[\w.-]++)?>|<lang [\w-]++>|<{CLOCK}>",
)
_LABEL = re.compile(r"([^:]{1,80}):(?:\s+|$)")


@dataclass
class _Block:
    second: int | None
    """None for what is not a cue."""
    lines: dict[int, str] = field(default_factory=dict)


def text_of(data: bytes, name: str) -> str:
    lines = lines_of(decode(data, name))
    shown: defaultdict[int, list[str]] = defaultdict(list)
    for number, said in _read(lines, name):
        if isinstance(said, Cue):
            label = f"{said.speaker}: " if said.speaker else ""
            said = f"[{said.time}] {label}{said.words}"
        shown[number].append(said)
    return "".join(" ".join(shown.get(n, ())) + "\n" for n in range(max(shown, default=0) + 1))


def transcript(text: str, name: str) -> Transcript:
    found = [said for _, said in _read(lines_of(text), name)]
    return Transcript(
        [each for each in found if isinstance(each, Cue)],
        [each for each in found if isinstance(each, str)],
    )


def _read(lines: list[str], name: str) -> Iterator[tuple[int, Cue | str]]:
    """Cues and remarks, each with the index of its line."""
    blocks = _blocks([line.strip() for line in lines])
    cues = [block for block in blocks if block.second is not None and block.lines]
    if not cues:
        raise CostaError(f"{name} has no captions in it. Download the transcript again.")
    openings = [next(iter(cue.lines.values())) for cue in cues]
    # In captions that name nobody, "One thing: ..." is not a speaker.
    labelled = 2 * sum(bool(_LABEL.match(opening)) for opening in openings) >= len(cues)
    labelled = labelled and not any(map(_VOICE.search, openings))
    for block in blocks:
        if block.second is not None:
            yield from _cues(block.second, block.lines, labelled)
        elif next(iter(block.lines.values()), "") not in ("STYLE", "REGION"):
            for number, line in block.lines.items():
                if remark := re.sub(r"^(WEBVTT|NOTE)\b[\s-]*", "", line):
                    yield number, remark


def _blocks(lines: list[str]) -> list[_Block]:
    blocks = [_Block(None)]
    for number, line in enumerate(lines):
        after_gap = number > 0 and not lines[number - 1]
        before_timing = number + 1 < len(lines) and _TIMING.match(lines[number + 1])
        if timing := _TIMING.match(line):
            blocks.append(_Block(seconds(timing[1])))
        elif line and not (before_timing and (after_gap or _CUE_ID.fullmatch(line))):
            if after_gap and re.match(r"(NOTE|STYLE|REGION)\b", line):
                blocks.append(_Block(None))
            blocks[-1].lines[number] = line
    return blocks


def _cues(second: int, lines: dict[int, str], labelled: bool) -> Iterator[tuple[int, Cue]]:
    first, text = min(lines, default=0), " ".join(lines.values())
    label = _LABEL.match(text) if labelled else None
    parts = [label[1], text[label.end() :]] if label else ["", *_VOICE.split(text)]
    for speaker, marked_up in zip(parts[::2], parts[1::2], strict=True):
        if words := _plain(marked_up):
            yield first, Cue(second, _plain(speaker), words)


def _plain(text: str) -> str:
    # Zoom escapes nothing, and `html.unescape` alone would find an entity in "R&D&copy".
    unescaped = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), _TAG.sub("", text))
    return " ".join(unescaped.split())
