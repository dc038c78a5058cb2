"""Path patterns, as in `private` and a rule's `globs`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile

from wcmatch import glob
from wcmatch._wcparse import PatternLimitException

from costa_bot.errors import CostaError

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.IGNORECASE | glob.FORCEUNIX


@lru_cache(maxsize=1024)
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of paths against the patterns.

    As in .gitignore, a bare name matches at any depth, and a folder covers all that is in it.
    """
    spellings = []
    for pattern in filter(None, map(str.strip, patterns)):
        pattern = _composed(pattern).replace("\\", "/").rstrip("/")
        pattern = pattern.removeprefix("./").lstrip("/") if "/" in pattern else f"**/{pattern}"
        spellings += [pattern, f"{pattern}/**"]
    if not spellings:
        return lambda path: False
    try:
        compiled = glob.compile(spellings, flags=_FLAGS)
    except PatternLimitException:
        raise CostaError(
            f"The patterns starting with {patterns[0]} stand for too many names. Use `*` for some."
        ) from None
    clues = [_clue(spelling) for spelling in spellings[::2]]

    def matches(path: str) -> bool:
        # Every name in the archive comes through here, and `in` is far quicker than a glob.
        if path.isascii() and not any(map(path.lower().__contains__, clues)):
            return False
        return compiled.match(_composed(path))

    return matches


def split_fixed(pattern: str) -> tuple[str, str]:
    """The leading names that hold no wildcard, and the rest."""
    parts = pattern.strip().replace("\\", "/").removeprefix("./").strip("/").split("/")
    fixed = list(takewhile(lambda part: not glob.is_magic(part, flags=_FLAGS), parts))
    return "/".join(fixed), "/".join(parts[len(fixed) :])


def escape(path: str) -> str:
    # Not with backslashes, which `matcher` reads as Windows separators.
    return re.sub(r"[*?\[{]", r"[\g<0>]", path)


def _clue(pattern: str) -> str:
    """Letters that every match holds. Past a bracket, a brace or an accent, none is certain."""
    certain = re.split(r"[\[{]", pattern)[0] if pattern.isascii() else ""
    return max(re.findall(r"[a-z0-9]+", certain.lower()), key=len, default="")


def _composed(text: str) -> str:
    # macOS may store "é" as two code points, which a typed pattern would miss.
    return unicodedata.normalize("NFC", text)
