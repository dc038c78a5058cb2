"""Path patterns, as in `private` and a rule's `globs`."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.IGNORECASE | glob.FORCEUNIX


@lru_cache(maxsize=1024)
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """As in .gitignore: a bare name matches at any depth, and a folder covers all that is in it."""
    if not patterns:
        return lambda path: False
    spellings = []
    for pattern in patterns:
        pattern = _composed(pattern).replace("\\", "/").rstrip("/")
        pattern = pattern.removeprefix("./").lstrip("/") if "/" in pattern else f"**/{pattern}"
        spellings += [pattern, f"{pattern}/**"]
    compiled = glob.compile(spellings, flags=_FLAGS)
    return lambda path: compiled.match(_composed(path))


def _composed(text: str) -> str:
    # macOS may store "é" as two code points, which a typed pattern would miss.
    return unicodedata.normalize("NFC", text)
