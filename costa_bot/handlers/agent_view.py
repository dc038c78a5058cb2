"""Slack's agent view: suggested prompts, and its own stop button. Inert if the app lacks it."""

from collections.abc import Awaitable, Callable
from functools import partial

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp

from costa_bot.assistant.costa import Costa
from costa_bot.handlers.api.dm import Json, OwnerDM
from costa_bot.handlers.inbound.requests import conversation_of

PROMPTS = {
    "Brief me": "!brief",
    "Prepare my next meeting": "!meeting",
    "What have I promised?": "What do I owe people, and what am I waiting for?",
    "Wrap up the day": "!eod",
}


def register(app: AsyncApp, costa: Costa, dm: OwnerDM) -> None:
    """As middleware, after the owner check: Bolt gives an event to one listener only."""
    stops_seen = set[str]()

    def on_stop(event: Json) -> None:
        if event["event_ts"] in stops_seen:
            return  # Redelivered, it would stop the next run.
        stops_seen.add(event["event_ts"])
        thread = event["thread_ts"]
        if not costa.queues.stop(conversation_of(thread)):
            costa.in_background(f"status {thread}", partial(dm.set_status, thread, "active"))

    async def watch(body: Json, next_: Callable[[], Awaitable[BoltResponse]]) -> BoltResponse:
        match event := body.get("event", {}):
            case {"type": "app_home_opened", "tab": "messages"}:
                costa.in_background("prompts", partial(dm.suggest, PROMPTS))
            case {"type": "agent_session_stopped", "channel": dm.id, "thread_ts": _}:
                on_stop(event)
        return await next_()

    app.use(watch)
