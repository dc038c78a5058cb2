"""The Reject button, which asks for a reason before it rejects."""

import re
from dataclasses import replace

from slack_bolt.async_app import AsyncAck, AsyncApp

from costa_bot.assistant.costa import Costa
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES
from costa_bot.handlers.inbound.inbox import Inbox
from costa_bot.handlers.outbound import controls

FORM = "reject-form"


def listen(app: AsyncApp, costa: Costa, inbox: Inbox) -> None:
    def reject(key: str, press: Json, note: str = "") -> None:
        """Submits the original press with the note added, so the answer goes to its thread."""
        button = controls.pressed_button(press)
        noted = replace(button, options={**button.options, "note": note}) if note else button
        payload = {"type": "block_actions", "actions": controls.buttons([noted])["elements"]}
        inbox.submit(key, payload | {"message": press["message"]})

    async def on_press(ack: AsyncAck, body: Json, action: Json) -> None:
        message = body.get("message") or {"ts": ""}
        where = {"ts": message["ts"], "thread_ts": message.get("thread_ts")}
        press, trigger = {"value": action["value"], "message": where}, body["trigger_id"]
        reason = controls.field("note", "Why not?", long=True, optional=True)

        async def ask() -> None:
            try:
                view = controls.form(FORM, "Reject the proposal", [reason], press, "Reject")
                await inbox.dm.open_modal(trigger, view)
            except SLACK_FAILURES:  # A trigger lasts three seconds, and the owner did say Reject.
                reject(f"interaction {trigger}", press)

        costa.in_background(f"form {trigger}", ask)
        await ack()

    async def on_submit(ack: AsyncAck, view: Json) -> None:
        values = controls.form_values(view)
        reject(f"form {view['id']}", values, values["note"].strip())
        await ack()

    app.action(re.compile(f"^{controls.ASK_WHY}"))(on_press)
    app.view(FORM)(on_submit)
