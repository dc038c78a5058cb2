"""Carrying a change over to a file that has moved on since the change was made.

git's own merge refuses edits to neighbouring lines and two additions at one place, which in a
task list or a journal are the usual case. Here only edits to the same line conflict.
"""

from dataclasses import dataclass
from difflib import SequenceMatcher

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change


class ConflictError(CostaError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has since been edited in the same place.")


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    lines: tuple[bytes, ...]


def rebase(change: Change, current: bytes | None) -> Change:
    """The same change, starting from `current`."""
    if current in (change.before, change.after):
        return Change(change.path, current, change.after)
    if current is None or change.before is None or change.after is None:
        raise ConflictError(change.path)
    base = _lines(change.before)
    # Where both add lines at one place, those already in the file come first.
    edits = dict.fromkeys([*_edits(base, _lines(current)), *_edits(base, _lines(change.after))])
    merged: list[bytes] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < position:
            raise ConflictError(change.path)
        merged += [*base[position : edit.start], *edit.lines]
        position = edit.end
    return Change(change.path, current, b"".join(merged + base[position:]))


def _lines(data: bytes) -> list[bytes]:
    """Ends the last line, so that adding one after it is not an edit to it."""
    if data and not data.endswith((b"\n", b"\r")):
        data += b"\r\n" if b"\r\n" in data else b"\n"
    return data.splitlines(keepends=True)


def _edits(base: list[bytes], other: list[bytes]) -> list[_Edit]:
    return [
        _Edit(start, end, tuple(other[first:last]))
        for kind, start, end, first, last in SequenceMatcher(None, base, other).get_opcodes()
        if kind != "equal"
    ]
