"""An aiohttp server on a free loopback port."""

import asyncio

from aiohttp import web


class LocalServer:
    """Whatever a client does wrong is added to `violations`, which fails the test at its end."""

    tls = None
    """A context to serve https with."""

    def __init__(self):
        self.app = web.Application(client_max_size=64 * 1024 * 1024)
        self.violations = []

    async def __aenter__(self):
        self._runner = web.AppRunner(
            self.app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=self.tls).start()
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()


async def until(condition, what="the condition", seconds=30):
    """Returns the condition's first true value."""
    try:
        async with asyncio.timeout(seconds):
            while not (value := condition()):
                await asyncio.sleep(0.01)
    except TimeoutError:
        raise AssertionError(f"Gave up waiting for {what}") from None
    return value
