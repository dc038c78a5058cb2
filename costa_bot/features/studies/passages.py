"""Dated pieces of notes, packed into batches that leave nothing out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from costa_bot.assembly.parts import Part, fence, joined
from costa_bot.root.text import count

BATCH_CHARS = 40_000
OVERLAP_CHARS = 1_500
"""Shown on both sides of a cut, so that what was being said there is whole in one batch."""
NAMED_FILES = 8

_LABEL_CHARS = 100


@dataclass(frozen=True, order=True)
class Passage:
    day: date
    path: str
    """Empty for text that the owner pasted."""
    text: str
    about: str = ""
    part: str = ""
    """Such as "part 2 of 3", when a note is too long for one batch."""
    is_dated: bool = True
    """Otherwise `day` is only when the file was last changed."""

    @property
    def when(self) -> str:
        return str(self.day) if self.is_dated else f"undated, last changed {self.day}"


Batch = tuple[Passage, ...]


def batches(passages: Iterable[Passage]) -> list[Batch]:
    """Packs the passages, oldest first, and cuts any that is too long for one batch."""
    packed: list[list[Passage]] = []
    room = 0
    for piece in (piece for passage in sorted(passages) for piece in _pieces(passage)):
        size = len(piece.text) + _LABEL_CHARS
        if size > room:
            packed.append([])
            room = BATCH_CHARS
        packed[-1].append(piece)
        room -= size
    return list(map(tuple, packed))


def batch_part(batch: Batch) -> Part:
    return joined(
        Part(
            fence(
                "file", each.text, path=each.path, date=each.when, about=each.about, part=each.part
            ),
            (each.path,) if each.path else (),
        )
        for each in batch
    )


def say_batch(batch: Batch) -> str:
    names = list(dict.fromkeys(f"{p.path} ({p.part})" if p.part else p.path for p in batch))
    if len(names) > NAMED_FILES:
        names[NAMED_FILES:] = [f"and {count(len(names) - NAMED_FILES, 'more file')}"]
    days = " to ".join(dict.fromkeys(map(str, (batch[0].day, batch[-1].day))))
    return ", ".join(filter(None, (days, *names)))


def _pieces(passage: Passage) -> list[Passage]:
    texts = list(_cut(passage.text.strip()))
    return [
        replace(passage, text=text, part=f"part {n} of {len(texts)}" if len(texts) > 1 else "")
        for n, text in enumerate(texts, 1)
    ]


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > BATCH_CHARS:
        stop = _break_before(text, start + BATCH_CHARS)
        yield text[start:stop]
        start = _break_before(text, stop - OVERLAP_CHARS)
    if text:
        yield text[start:]


def _break_before(text: str, index: int) -> int:
    """Where to cut: between paragraphs if it can, as a speaker is named at the start of one."""
    for gap in ("\n\n", "\n", " "):
        if (found := text.rfind(gap, index - 2 * OVERLAP_CHARS, index)) >= 0:
            return found + len(gap)
    return index
