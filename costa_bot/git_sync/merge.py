"""Carrying a change over to a file that has moved on since the change was made.

git's own merge refuses edits to neighbouring lines and two additions at one place, which in a
task list or a journal are the usual case. Here only edits to the same line conflict.
"""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change

_LIST_LINE = re.compile(rb"[-*+] |\s")
# In telling a reworded line from a new one: how alike it must be, and how far on it may lie.
_MIN_LIKENESS = 0.6
_MAX_LINES_AHEAD = 20


class ConflictError(CostaError):
    def __init__(self, path: str, since: str = "edited in the same place") -> None:
        super().__init__(f"{path} has since been {since}.")


@dataclass(frozen=True)
class _Edit:
    """The base's lines from `start` to `end` become `lines`. `bare` is those without their ends."""

    start: int
    end: int
    bare: tuple[bytes, ...]
    lines: tuple[bytes, ...] = field(compare=False)


def overriding(change: Change, current: bytes | None) -> Change:
    """As `rebase`, but never conflicts: the change wins the lines that both edited, or the file."""
    for ours_win in (False, True):
        with suppress(ConflictError):
            return rebase(change, current, ours_win=ours_win)
    return Change(change.path, current, change.after)


def rebase(change: Change, current: bytes | None, *, ours_win: bool = False) -> Change:
    """The same change, starting from `current`, whose line ends and byte-order mark it keeps."""
    path, before, after = change.path, change.before, change.after
    if current in (before, after):
        return Change(path, current, after)
    if current is None:
        raise ConflictError(path, "deleted")
    if any(b"\0" in data for data in (before, after, current) if data):
        raise ConflictError(path, "replaced")
    if after is None:
        if not same_text(before, current):
            raise ConflictError(path, "edited")
        return Change(path, current, None)
    if same_text(after, current):
        return Change(path, current, current)
    theirs, ours = _lines(current), _lines(after)
    if _line_end(after) != _line_end(current):
        ours = [line + _line_end(current) for line in _bare(ours)]
    base = _shared_start(path, theirs, ours) if before is None else _bare(_lines(before))
    merged = _merge(path, base, theirs, ours, ours_win)
    if merged == theirs:
        return Change(path, current, current)
    mark = BOM_UTF8 if current.startswith(BOM_UTF8) else b""
    text = b"".join(merged)
    if not current.endswith((b"\n", b"\r")) and merged[-1:] == theirs[-1:]:
        text = text.removesuffix(_line_end(current))
    return Change(path, current, mark + text)


def same_text(one: bytes | None, other: bytes | None) -> bool:
    """Whether they differ only in line ends, which editors and autocrlf change unasked."""
    if one is None or other is None:
        return one is other
    return _bare(_lines(one)) == _bare(_lines(other))


def _merge(
    path: str, base: list[bytes], theirs: list[bytes], ours: list[bytes], ours_win: bool
) -> list[bytes]:
    """Both sides' edits to `base`. A line that both edited is a conflict, unless `ours_win`."""
    their_edits, our_edits = _edits(base, theirs), _edits(base, ours)
    # The lines that neither side edited, spelled as they are on disk.
    kept: list[bytes] = []
    taken = 0
    for edit in their_edits:
        untouched = edit.start - len(kept)
        kept += [*theirs[taken : taken + untouched], *base[edit.start : edit.end]]
        taken += untouched + len(edit.lines)
    kept += theirs[taken:]
    if ours_win:
        our_edits = [part for edit in our_edits for part in _line_by_line(edit, base)]
        won = {edit.start for edit in our_edits if edit.start < edit.end}
        parts = (part for edit in their_edits for part in _line_by_line(edit, base))
        their_edits = [part for part in parts if part.start == part.end or part.start not in won]
    # Where both add lines at one place, those already in the file come first.
    edits = dict.fromkeys([*their_edits, *our_edits])
    merged: list[bytes] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < position:
            raise ConflictError(path)
        merged += [*kept[position : edit.start], *edit.lines]
        position = edit.end
    return merged + kept[position:]


def _shared_start(path: str, theirs: list[bytes], ours: list[bytes]) -> list[bytes]:
    """A base for a file that both sides made. Only a list, such as a day's journal, has one."""
    shared = _common_start(_bare(theirs), _bare(ours))
    if not all(map(_LIST_LINE.match, ours[shared:])):
        raise ConflictError(path, "created")
    return _bare(ours[:shared])


def _edits(base: list[bytes], lines: list[bytes]) -> list[_Edit]:
    bare = _bare(lines)
    # The matcher is quadratic at worst, so it sees only the stretch that differs.
    head = _common_start(base, bare)
    tail = _common_start(base[head:][::-1], bare[head:][::-1])
    matcher = SequenceMatcher(None, base[head : len(base) - tail], bare[head : len(bare) - tail])
    edits = []
    for kind, *bounds in matcher.get_opcodes():
        start, end, first, last = (head + bound for bound in bounds)
        if kind == "delete":
            # Line by line, so that a line which the other side put among them survives.
            edits += [_Edit(number, number + 1, (), ()) for number in range(start, end)]
        elif kind != "equal":
            edits.append(_Edit(start, end, tuple(bare[first:last]), tuple(lines[first:last])))
    return edits


def _line_by_line(edit: _Edit, base: list[bytes]) -> list[_Edit]:
    """The same edit, in parts that each add lines or else reword or delete one."""

    def part(start: int, end: int, first: int, last: int) -> _Edit:
        return _Edit(start, end, edit.bare[first:last], edit.lines[first:last])

    parts, taken = [], 0
    for number in range(edit.start, edit.end):
        found = _most_alike(base[number], edit.bare[taken : taken + _MAX_LINES_AHEAD])
        if found is None and edit.end - number == len(edit.bare) - taken:
            found = 0
        if found is None:
            parts.append(_Edit(number, number + 1, (), ()))
            continue
        found += taken
        parts += [part(number, number, taken, found), part(number, number + 1, found, found + 1)]
        taken = found + 1
    parts.append(part(edit.end, edit.end, taken, len(edit.bare)))
    return [each for each in parts if each.bare or each.start < each.end]


def _most_alike(line: bytes, others: tuple[bytes, ...]) -> int | None:
    scores = [_likeness(line, other) for other in others]
    return scores.index(max(scores)) if max(scores, default=0) >= _MIN_LIKENESS else None


def _likeness(one: bytes, other: bytes) -> float:
    # The matcher is quadratic, and a line's start is enough to know it by.
    short, long = sorted((one[:120].lower(), other[:120].lower()), key=len)
    ratio = SequenceMatcher(None, short, long).ratio()
    return max(ratio, _MIN_LIKENESS) if short.strip() and long.startswith(short) else ratio


def _common_start(one: list[bytes], other: list[bytes]) -> int:
    """How many lines they start with that are the same."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((number for number, (a, b) in pairs if a != b), min(len(one), len(other)))


def _lines(data: bytes) -> list[bytes]:
    """Lines with their ends. The last gets one, so that adding after it is not an edit to it."""
    data = data.removeprefix(BOM_UTF8)
    if data and not data.endswith((b"\n", b"\r")):
        data += _line_end(data)
    return data.splitlines(keepends=True)


def _bare(lines: list[bytes]) -> list[bytes]:
    """The lines without their ends."""
    return [line.rstrip(b"\r\n") for line in lines]


def _line_end(data: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in data else b"\n"
