"""Where things are in a root. Folders that the owner can rename are in `config.Folders`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

TASKS = "tasks.md"
CALENDARS = "calendar"
BRIEFS = "briefs"
SAVED = "saved"
CONTEXT = "context"
PEOPLE = "context/people"
AGENTS = "context/agents"
CATALOG = ".agents"
PERSONAL = "~/.agents"

TEXT_SUFFIXES = (".md", ".txt")

Delivery = Literal["always", "scoped", "ranked", "listed", "manual"]
Role = Literal[
    "instructions", "map", "rule", "note", "history", "skill", "command", "reference", "agent"
]


@dataclass(frozen=True)
class Place:
    role: Role
    delivery: Delivery


# The catalog loads what this table matches, and the zones protect the same. The first match wins.
_PLACES = {
    r"(agents?|claude|gemini)\.md|\.cursorrules": Place("instructions", "always"),
    r"\.agents/skills/([^/]+/skill|(?!index\.md)[^/]+)\.md": Place("skill", "listed"),
    r"\.agents/skills/[^/]+/.+": None,  # A skill's resources are read through the skill.
    r"(\.agents|context/agents)/(.+/)?index\.md": Place("map", "always"),
    r"\.agents/rules/.+\.mdc?": Place("rule", "listed"),
    r"\.agents/notes/.+\.md": Place("note", "ranked"),
    r"\.agents/history/.+\.md": Place("history", "listed"),
    r"\.agents/commands/.+\.md": Place("command", "manual"),
    r"\.agents/.+\.md": Place("reference", "listed"),
    r"context/agents/[^/]+/.+\.md": Place("agent", "listed"),
    r".+/agents\.md": Place("instructions", "scoped"),
}
_PATTERNS = [(re.compile(pattern), place) for pattern, place in _PLACES.items()]
_ANY_PLACE = re.compile("|".join(_PLACES))
# A folder such as `4. Archives` or `zz Project archive 2025`, but not the project `Data archive`.
_ARCHIVE = re.compile(
    r"(?i)(?:^|/)(?:[^\w/]|[\d_z]|old)*+(?:(?:project|note|meeting)s?[ _-])?archived?s?"
    r"(?:[ _-](?:project|note|meeting)s?)?(?:[^\w/]|[\d_])*+/"
)


def place_of(path: str) -> Place | None:
    folded = path.casefold()
    if not _ANY_PLACE.fullmatch(folded):
        return None
    return next(place for pattern, place in _PATTERNS if pattern.fullmatch(folded))


def is_under(path: str, *folders: str) -> bool:
    return path.casefold().startswith(_prefixes(folders))


@lru_cache(maxsize=256)
def _prefixes(folders: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{folder.casefold()}/" for folder in folders)


def is_archived(path: str) -> bool:
    return _ARCHIVE.search(path) is not None


def steers(path: str) -> bool:
    """Whether a file at this path would change how the model thinks."""
    return place_of(path) is not None or is_under(path, CATALOG, AGENTS)


def steers_in_any_scope(path: str) -> bool:
    """As `steers`, counting the personal files in `~/.agents` too."""
    return steers(path.removeprefix("~/"))
