"""Finding `private: true` in a note.

A missed mark would show the note to the model, so whatever might be the mark counts as one.
"""

import re
from pathlib import Path

from costa_bot.root.text import possible_texts

NEAR_THE_TOP = 2_000
"""In characters, after any front matter."""
_HEAD_BYTES = 8 * NEAR_THE_TOP

# The widest block that could be meant: it need not be closed or valid, and may be TOML's.
_OPENING = re.compile(r"[\s\ufeff]*+(?:---|\+\+\+)[^\r\n]*")
_CLOSING = re.compile(r"[\r\n](?:-{3,}|\+{3})[ \t]*(?=[\r\n]|\Z)")
_CONFLICT = re.compile(r"(?<![^\r\n\ufeff])(?:<{7}|>{7}|\|{7})")
_CONFLICT_SIDE = re.compile(r"(?<![^\r\n\ufeff])(?:<{7}|={7}|>{7}|\|{7})[^\r\n]*")
# `private:` or `private =` wherever a key can stand, and its value, which may be on the next line.
_KEY = re.compile(
    r"""(?i)(?:^|[\r\n{,])[ \t]*(?:- )?["']?private["']?[ \t]*[:=]+"""
    r"(?:\s*[\r\n](?=[ \t-])|(?![\r\n]))([^\r\n,}]*)"
)
_NO = {"false", "no", "n", "off", "0", "", "null", "~"}
# Among prose it takes a yes, as "Private: the beta is by invitation" is no mark. It may be dressed
# as a bullet, a comment, bold text, a table's row, or a Logseq or Dataview property.
_IN_PROSE = re.compile(
    r"(?i)(?:(?<![^\r\n])(?:[^\w\r\n]|_){0,40}private[^\w\r\n]{0,4}[:=|]|\bprivate::)"
    r"(?:[^\w\r\n]|_){0,40}(?:true\b|(?:yes|y|on|1)(?![ \t]*[\w:/-]\w?)|yes\b|✅)"
)


def marks_private(text: str) -> bool:
    """Whether anything near the top reads as the mark. In front matter, only a "no" is a no."""
    if "private" not in text.lower():
        return False
    text = text.replace("：", ":")  # As a Chinese or Japanese keyboard types it.
    is_marked, end = _look_at_the_top(text)
    if is_marked or not _CONFLICT.search(text, 0, end):
        return is_marked
    # Each side of a conflict may be the note's top, however long the one above it.
    sides = _CONFLICT_SIDE.split(text)
    return any(_look_at_the_top(each)[0] for each in ("".join(sides), *sides))


def bytes_mark_private(data: bytes | None) -> bool:
    """`marks_private` for a file's contents, in any encoding, and whether or not it is damaged."""
    if data is None or b"private" not in data.replace(b"\0", b"").lower():
        return False  # As for nearly every note, and it takes no decoding.
    return any(map(marks_private, possible_texts(data)))


def file_marks_private(file: Path, most_bytes: int) -> bool:
    """Reads past the start of the file only if its top may go on."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        data = stream.read(_HEAD_BYTES)
        if len(data) == _HEAD_BYTES and any(map(_may_go_on, possible_texts(data))):
            # Python sets aside as much memory as is asked for, however short the file.
            data += stream.read(min(file.stat().st_size, most_bytes))
    return bytes_mark_private(data)


def _look_at_the_top(text: str) -> tuple[bool, int]:
    """Whether it is marked, and where its top ends. Sync tools stack one block on another."""
    end = 0
    while opening := _OPENING.match(text, end):
        closing = _CLOSING.search(text, opening.end())
        end = closing.end() if closing else len(text)
        for value in _KEY.findall(text[opening.start() : end]):
            if value.strip().partition(" #")[0].strip().strip("\"'").casefold() not in _NO:
                return True, end
    end += NEAR_THE_TOP
    return _IN_PROSE.search(text, 0, end) is not None, end


def _may_go_on(head: str) -> bool:
    """Whether the mark could lie past these first characters, as after long front matter."""
    return bool(_OPENING.match(head) or _CONFLICT.search(head) or not head.strip("\ufeff \t\r\n"))
