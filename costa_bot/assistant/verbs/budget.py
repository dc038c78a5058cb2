"""Refusing a change to the catalog after which every run would fail."""

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.selection import select
from costa_bot.assistant.run import Run
from costa_bot.errors import CostaError


def check_budget(run: Run, after: Catalog, refusal: str) -> None:
    """What adds nothing to an overflow is let through, or nothing could mend one."""
    selection = select(after, run.today)
    if selection.overflow and selection.used > select(run.catalog, run.today).used:
        raise CostaError(f"{refusal}, because it would overflow. {selection.overflow}")
