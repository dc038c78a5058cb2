"""`Services`: what outlives a request, and is shared by all of them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from costa_bot.calendars import Calendars
from costa_bot.engine.queues import Queues
from costa_bot.engine.slack_source import SlackSource
from costa_bot.git_sync.repository import Repository
from costa_bot.loop.model import Model, ModelError
from costa_bot.settings import Settings
from costa_bot.state.store import Store

if TYPE_CHECKING:
    from costa_bot.engine.registry import Registry

log = logging.getLogger(__name__)

Clock = Callable[[], datetime]

CLOSING_SECONDS = 10.0


class NoModelError(ModelError):
    def __init__(self) -> None:
        super().__init__("No model key is set. Run `costa setup`, or set ANTHROPIC_API_KEY.")


class Services:
    def __init__(
        self, settings: Settings, registry: "Registry", model: Model | None, clock: Clock | None
    ) -> None:
        self.settings = settings
        self.registry = registry
        self.clock = clock or (lambda: datetime.now(UTC))
        self.redactor = settings.redactor()
        self.store = Store(settings.state_folder())
        self.repository = Repository(settings.costa_root, self.redactor.setting_in)
        self.calendars = Calendars.of(settings)
        self.slack: SlackSource | None = None
        """Plugged in by a front end, if the owner has given a user token."""
        self.queues = Queues()
        self.closing = asyncio.Event()
        self.assembling = asyncio.Lock()
        """Prompts share the GIL, so building several at once only starves the event loop."""
        self._model = model
        self._loading_model = asyncio.Lock()
        self._closers: list[Callable[[], Awaitable[None]]] = []
        self._background: dict[str, asyncio.Task[None]] = {}

    @property
    def has_model(self) -> bool:
        on_a_cloud = self.settings.costa_provider != "anthropic"
        return bool(self._model or on_a_cloud or self.settings.anthropic_api_key)

    async def model(self) -> Model:
        if not self.has_model:
            raise NoModelError
        async with self._loading_model:
            self._model = self._model or await asyncio.to_thread(self._connect)
        return self._model

    def in_background(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Starts work that no reply waits for, unless work of that name is under way."""

        def forget(task: asyncio.Task[None]) -> None:
            del self._background[name]
            if not task.cancelled() and (error := task.exception()):
                log.error("Background work failed: %s", name, exc_info=error)

        if name not in self._background:
            self._background[name] = asyncio.create_task(work())
            self._background[name].add_done_callback(forget)

    async def close(self) -> None:
        self.closing.set()
        if self._background:
            _, late = await asyncio.wait(self._background.values(), timeout=CLOSING_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
        for close in self._closers:
            await close()
        self.store.close()

    def _connect(self) -> Model:
        from costa_bot.loop.claude import Claude

        claude = Claude(self.settings)
        self._closers.append(claude.close)
        return claude
