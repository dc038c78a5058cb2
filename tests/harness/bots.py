"""COSTA connected to the local Slack: in this process, or as the real `costa serve`."""

import asyncio
import sys

from costa_bot import Costa
from costa_bot.handlers.server import serve
from costa_bot.settings import Settings
from costa_bot.state.store import Store
from tests.harness.owner import Owner
from tests.servers.local import until


def heartbeat():
    return Settings.load().state_folder() / "alive"


def is_alive():
    """Connected, with whatever was missed in the inbox."""
    return heartbeat().exists()


class Bot(Owner):
    """In this process, which starts quickly and can be given a clock."""

    def __init__(self, slack, clock):
        super().__init__(slack, lambda: not self.costa.store.inbox.unanswered())
        self._clock = clock

    async def start(self):
        self.costa, self._stopping = Costa(clock=self._clock), asyncio.Event()
        self._serving = asyncio.create_task(serve(self.costa, self._stopping))
        await until(
            lambda: self._serving.done() or is_alive(),
            "the bot to connect",
        )
        if self._serving.done():
            await self.stop()

    async def stop(self):
        self._stopping.set()
        try:
            await self._serving
        finally:
            await self.costa.close()
        await until(lambda: not self.slack.sockets, "the socket to close")

    async def restart(self):
        await self.stop()
        await self.start()


class ServedBot(Owner):
    """A process of its own, on the real clock."""

    def __init__(self, slack, log):
        super().__init__(slack, self._is_idle)
        self.log = log

    async def start(self):
        heartbeat().unlink(missing_ok=True)
        with self.log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", "costa_bot", "serve", stdout=log, stderr=log
            )
        await until(lambda: is_alive() or self.process.returncode, "costa serve to connect", 90)
        assert self.process.returncode is None, self.log.read_text()

    async def stop(self, kill=False):
        """Returns the exit status."""
        if self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
        status = await self.process.wait()
        await until(lambda: not self.slack.sockets, "the socket to close")
        return status

    def _is_idle(self):
        store = Store(Settings.load().state_folder())
        try:
            return not store.inbox.unanswered()
        finally:
            store.close()
