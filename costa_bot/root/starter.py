"""The files of a new root, and telling one that nobody has filled in."""

import re
from functools import lru_cache
from pathlib import Path

UNFILLED = "<!-- Not filled in yet. Replace this comment with what COSTA should know. -->"
UNFILLED_COMMENT = re.compile(r"<!-- Not filled in yet\..*?-->\s*", re.DOTALL)

_FOLDER = Path(__file__).parents[1] / "starter"


def starter_files() -> dict[str, str]:
    files = sorted(file for file in _FOLDER.rglob("*") if file.is_file())
    return {file.relative_to(_FOLDER).as_posix(): file.read_text("utf-8") for file in files}


def is_unfilled(body: str) -> bool:
    """Whether it holds only headings and the comment that asks to be replaced."""
    rest, placeholders = UNFILLED_COMMENT.subn("", body)
    lines = map(str.strip, rest.split("\n"))
    return bool(placeholders) and all(line[:1] in ("", "#") for line in lines)


@lru_cache(maxsize=64)
def is_as_shipped(path: str, body: str) -> bool:
    return starter_files().get(path, "").split() == body.split()
