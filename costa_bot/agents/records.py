"""`Record`: one short thing to remember, as a file in .agents/notes/."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry, Priority
from costa_bot.agents.selection import BUDGET
from costa_bot.errors import CostaError
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import slug

RecordKind = Literal["note", "decision", "constraint", "instruction"]
RecordDelivery = Literal["always", "ranked", "manual"]

FOLDER = f"{layout.CATALOG}/notes"
NAME_WORDS = 6


@dataclass(frozen=True)
class Record:
    """What is None is left out of the file, so that the loader's default applies."""

    text: str
    kind: RecordKind = "note"
    delivery: RecordDelivery | None = None
    priority: Priority | None = None
    expires: date | None = None
    review_by: date | None = None

    @property
    def fields(self) -> dict[str, str | None]:
        return {
            "kind": self.kind,
            "delivery": self.delivery,
            "priority": self.priority,
            "expires": str(self.expires or ""),
            "review_by": str(self.review_by or ""),
        }

    def duplicate_in(self, catalog: Catalog, today: date) -> Entry | None:
        """The note in force that says just this. A second would outlive `disable` of the first."""
        notes = (each for each in catalog.entries if (each.role, each.scope) == ("note", "root"))
        same = (note for note in notes if note.body == self.text.strip())
        return next((note for note in same if not catalog.why_inactive(note, today)), None)

    def free_path(self, overlay: Overlay) -> str:
        words = slug(re.sub("['’]", "", self.text[:500])).split("-")
        name = "-".join(words[:NAME_WORDS])
        # An index.md is a map, and always on.
        return overlay.free_name(f"{FOLDER}/{self.kind if name in ('', 'index') else name}")

    def as_file(self, today: date) -> str:
        if not self.text.strip():
            raise CostaError("There is nothing to remember: the text is empty.")
        if len(self.text.encode(errors="replace")) > BUDGET:
            raise CostaError(
                f"That is over {BUDGET >> 10} KiB, so it could never be delivered. "
                f"Keep it as a file in {layout.CATALOG}/references/."
            )
        if self.expires and self.expires < today:
            raise CostaError(
                f"{self.expires} has passed, so it would never be used. Give a later day."
            )
        return front_matter.compose({**self.fields, "created": str(today)}, self.text.strip())
