"""Refusing a change to the catalog after which every run would fail."""

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.selection import select
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError


def check_budget(snapshot: Snapshot, after: Catalog, refusal: str) -> None:
    """Allows an edit that does not grow the always-on text, so the owner can get under budget."""
    selection = select(after, snapshot.today)
    if selection.overflow and selection.used > select(snapshot.catalog, snapshot.today).used:
        raise CostaError(f"{refusal}, because it would overflow. {selection.overflow}")
