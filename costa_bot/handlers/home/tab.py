"""The Home tab: drawing it, keeping it current while it is open, and its forms."""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from slack_bolt.async_app import AsyncAck, AsyncApp

from costa_bot.assistant.costa import Costa
from costa_bot.engine.request import Request
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of, unless_refused
from costa_bot.handlers.home import views
from costa_bot.handlers.inbound.inbox import Inbox
from costa_bot.handlers.outbound.controls import form_values
from costa_bot.handlers.source import OwnersSlack

log = logging.getLogger(__name__)

# Slack says when the tab is opened and not when it is left.
ASSUMED_OPEN = timedelta(minutes=30)


class Home:
    def __init__(self, costa: Costa, inbox: Inbox, source: OwnersSlack) -> None:
        self._source = source
        self._costa = costa
        self._inbox = inbox
        self._page = 0
        self._used_at: datetime | None = None
        self._is_stale = False
        inbox.on_answered.append(self._redraw_if_open)

    def listen(self, app: AsyncApp) -> None:
        async def on_opened(event: Json) -> None:
            if event.get("tab") == "home":
                self._source.forget()  # They may have come straight from answering someone.
                self._show(0)

        async def on_page(ack: AsyncAck, action: Json) -> None:
            self._show(int(action["value"]))
            await ack()

        async def on_edit(ack: AsyncAck, body: Json, action: Json) -> None:
            self._open(body, lambda: views.edit_form(self._costa.snapshot(), action["value"]))
            await ack()

        async def on_new_agent(ack: AsyncAck, body: Json) -> None:
            self._open(body, views.agent_form)
            await ack()

        async def on_submit(ack: AsyncAck, view: Json) -> None:
            values = form_values(view)
            request = Request(values.pop("subject"), verb=view["callback_id"], options=values)
            self._inbox.submit_request(f"form {view['id']}", request)
            await ack()

        app.event("app_home_opened")(on_opened)
        app.action(views.TURN_PAGE)(on_page)
        app.action(views.EDIT)(on_edit)
        app.action(views.NEW_AGENT)(on_new_agent)
        for form in (views.EDIT_FORM, views.AGENT_FORM):
            app.view(form)(on_submit)

    def _show(self, page: int) -> None:
        self._page, self._used_at = page, self._costa.clock()
        self._redraw_if_open()

    def _redraw_if_open(self) -> None:
        if self._used_at and self._costa.clock() - self._used_at < ASSUMED_OPEN:
            self._is_stale = True
            self._costa.in_background("home", self._draw)

    async def _draw(self) -> None:
        while self._is_stale:
            self._is_stale = False
            snapshot = self._costa.snapshot(sees_private=True)
            view = await asyncio.to_thread(views.home_view, snapshot, self._page)
            try:
                await self._inbox.dm.publish_home(view)
            except SLACK_FAILURES as error:
                log.warning("The Home tab could not be drawn: %s", cause_of(error))

    def _open(self, press: Json, form: Callable[[], Json]) -> None:
        async def open_it() -> None:
            view = await asyncio.to_thread(form)
            with unless_refused("a form"):  # A trigger lasts three seconds.
                await self._inbox.dm.open_modal(press["trigger_id"], view)

        self._costa.in_background(f"form {press['trigger_id']}", open_it)
