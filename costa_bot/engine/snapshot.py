"""`Snapshot`: the root and the clock as they are now, for code that only reads."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.loader import load_catalog
from costa_bot.calendars import Agenda
from costa_bot.engine.services import Services
from costa_bot.engine.spending import Spend, reaches, total
from costa_bot.errors import CostaError
from costa_bot.git_sync.repository import Repository
from costa_bot.notes.reading import store_readings
from costa_bot.root.folder import Root
from costa_bot.root.trust import is_trusted
from costa_bot.root.view import OwnersView, Reach, ReadLog, View, everywhere
from costa_bot.state.calls import Usage


class Snapshot:
    """Files are read when first needed, and afresh for the next snapshot."""

    def __init__(
        self, services: Services, sent_at: datetime | None = None, *, sees_private: bool = False
    ) -> None:
        self.services = services
        self.settings = services.settings
        self.store = services.store
        self.registry = services.registry
        self.log = ReadLog()
        self._sent_at = sent_at
        self._sees_private = sees_private

    @cached_property
    def root(self) -> Root:
        root = Root.open(self.settings.costa_root)
        store_readings(root, self.store.folder)
        return root

    @cached_property
    def view(self) -> View:
        view = OwnersView.of(self.root) if self._sees_private else View(self.root)
        return replace(view, log=self.log)

    @cached_property
    def catalog(self) -> Catalog:
        return self.catalog_after({})

    def catalog_after(self, pending: Mapping[str, bytes | None]) -> Catalog:
        """The catalog as it will be with these writes."""
        return load_catalog(self.view.unlogged(), self.trusted, pending)

    def catalog_for(self, reach: Reach) -> Catalog:
        if reach is everywhere:
            return self.catalog
        return load_catalog(self.view.unlogged().narrowed(reach), self.trusted)

    @cached_property
    def now(self) -> datetime:
        """In the owner's zone."""
        return self.services.clock().astimezone(self.root.config.zone)

    @property
    def asked_at(self) -> datetime:
        """What "by Friday" counts from. It is long before `now` when the machine was asleep."""
        return (self._sent_at or self.now).astimezone(self.now.tzinfo)

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def trusted(self) -> bool:
        return is_trusted(self.settings.costa_home, self.root.path)

    def check_trusted(self) -> None:
        if not self.trusted:
            raise CostaError(
                f"{self.root.path} is not trusted, so COSTA writes nothing and runs no git there. "
                "If it is yours, run `costa trust`."
            )

    @property
    def repository(self) -> Repository:
        self.check_trusted()  # A repository's own config can make git run any program.
        return self.services.repository

    def agenda(self, first: date, days: int = 1) -> Agenda:
        return self.services.calendars.agenda(self.view, first, days)

    def spent_today(self) -> Spend:
        return total(self._todays_usage(), self.root.config.prices)

    def has_reached_limit(self) -> bool:
        config = self.root.config
        return reaches(config.limits.daily_usd, self._todays_usage(), config.prices)

    def _todays_usage(self) -> list[Usage]:
        return [usage for _, _, usage in self.store.calls.since(self.today)]
