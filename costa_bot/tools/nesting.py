"""`Nesting`: how deep a turn is in skills that call for other skills."""

import re

from costa_bot.agents.catalog import MAX_DEPTH
from costa_bot.agents.entry import Entry
from costa_bot.errors import CostaError


class Nesting:
    """Limits the depth. A skill is nested in one that names it and came in an earlier step."""

    def __init__(self) -> None:
        self._read: list[tuple[Entry, int]] = []
        self._unread: list[tuple[Entry, int]] = []

    def enter(self, skill: Entry) -> None:
        named = re.compile(rf"(?<![\w-]){re.escape(skill.name)}(?![\w-])", re.IGNORECASE)
        depth = 1 + max((at for outer, at in self._read if named.search(outer.body)), default=0)
        if depth > MAX_DEPTH:
            raise CostaError(
                f"{skill.name} is not loaded: skills nest to depth {MAX_DEPTH} at most. "
                "Go on with what you have."
            )
        self._unread.append((skill, depth))

    def end_step(self) -> None:
        self._read += self._unread
        self._unread = []
