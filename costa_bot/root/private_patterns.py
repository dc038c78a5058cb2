"""Reading `private` in costa.toml.

A slip there would show files to the model. So an unclear pattern hides all that it may mean, and a
misplaced key is an error.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from pathlib import Path

from costa_bot.root.config_values import plain_spaces
from costa_bot.root.globs import escape, matcher

_OTHER_WORDS = re.compile(r"priv|confidential|sensitive|secret|hidden|hide|exclude|ignore|deny")
# A comma in braces is the pattern's own, and a space is part of a name unless a folder just ended.
_SEPARATOR = re.compile(r"[,;](?![^{}]{0,200}\})|(?<=\*\*) |(?<=/) ")
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"


def stray_keys(table: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    """Keys that look meant as `private`, but are misspelt or have landed under a [table]."""
    for key, value in table.items():
        word = key.strip().lower()
        if not prefix and word == "private":
            continue
        if _OTHER_WORDS.search(word) or SequenceMatcher(None, word, "private").ratio() > 0.7:
            yield prefix + key
        elif isinstance(value, dict):
            inside = stray_keys(value, f"{prefix}{key}.")
            # A model's name is free to look like anything.
            yield from (k for k in inside if word != "prices" or k.lower().endswith(".private"))


def as_meant(patterns: Iterable[str], root: Path) -> tuple[str, ...]:
    """Each pattern, and what else its writer may have meant by it."""
    meant = (each for pattern in patterns for each in _readings(pattern, root))
    return tuple(dict.fromkeys(meant))


def unmatched(patterns: Iterable[str], root: Path) -> list[str]:
    """The patterns that hide nothing, which is how a misspelt folder shows."""
    left = {each: matcher(as_meant([each], root)) for each in patterns if each}
    for folder, folders, files in os.walk(root):
        if not left:
            break
        folders[:] = [name for name in folders if name not in (".git", "node_modules")]
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        paths = [prefix + name for name in files] + [f"{prefix}{name}/any.md" for name in folders]
        left = {each: hides for each, hides in left.items() if not any(map(hides, paths))}
    return list(left)


def _readings(pattern: str, root: Path) -> Iterator[str]:
    yield pattern
    is_a_name = os.path.lexists(root / pattern.strip("/*"))
    for part in [pattern] if is_a_name else _SEPARATOR.split(plain_spaces(pattern)):
        if plain := part.strip().strip(_QUOTES).replace("\\", "/"):
            relative = _from_the_root(plain, root)
            yield relative
            # "[HR] reviews" is a folder's name more often than a choice of H or R.
            yield re.sub(r"[\[{]", lambda bracket: escape(bracket[0]), relative)


def _from_the_root(pattern: str, root: Path) -> str:
    """A path pasted from a file manager starts at the disk's top, or at the root's own name."""
    if pattern.startswith(("/", "~/")):
        real = Path(os.path.realpath(Path(pattern).expanduser()))
        if real.is_relative_to(root):
            return "/" + ("/".join(real.relative_to(root).parts) or "**")
    first, _, rest = pattern.partition("/")
    if first == root.name and rest.strip("*/") and not os.path.lexists(root / first):
        return f"/{rest}"
    return pattern
