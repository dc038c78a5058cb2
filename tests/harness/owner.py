"""The owner at their Slack client, and the replies that they see."""

from dataclasses import dataclass

from tests.servers.local import until
from tests.servers.slack import DM, OWNER, WORKSPACE
from tests.servers.slack_rules import texts_in

ELSEWHERE = {"id": "C0ENG", "name": "eng"}
THEIR_TS = "1799000000.000100"
PERMALINK = f"{WORKSPACE}archives/C0ENG/p1799000000000100"


def share(text, **more):
    """A forwarded message, as an attachment."""
    where = {"from_url": PERMALINK, "ts": THEIR_TS, "channel_id": "C0ENG"}
    return {"is_share": True, "author_id": "U0PRIYA", "text": text, **where, **more}


def shown(message):
    return "\n".join(texts_in(message["blocks"])) if message["blocks"] else message["text"]


def buttons_in(block):
    """Each as Slack reports its press. A menu's options count too."""
    where = {"block_id": block.get("block_id", "b")}
    for each in (*block.get("elements", ()), block.get("accessory", {})):
        if each.get("type") == "button":
            yield each | where
        for option in each.get("options", ()):
            chosen = {"text": option["text"], "selected_option": option}
            yield {"type": each["type"], "action_id": each["action_id"], **chosen, **where}


@dataclass
class Reply:
    owner: "Owner"
    messages: list

    @property
    def text(self):
        return "\n".join(map(shown, self.messages))

    @property
    def ts(self):
        return self.messages[0]["ts"]

    @property
    def buttons(self):
        return [button["text"]["text"] for _, button in self._buttons()]

    async def click(self, label, number=0, why=None, **how):
        """Reject opens a form, which is sent with `why`."""
        message, button = [each for each in self._buttons() if each[1]["text"]["text"] == label][
            number
        ]
        if label != "Reject" or how:
            return await self.owner.press(message, button, **how)
        await self.owner.press(message, button, wait=False)
        return await self.owner.submit(await self.owner.form(), note=why)

    async def reply(self, text, **more):
        return await self.owner.dm(
            text, thread_ts=self.messages[0].get("thread_ts", self.ts), **more
        )

    def _buttons(self):
        return [(m, each) for m in self.messages for b in m["blocks"] for each in buttons_in(b)]


class Owner:
    """Each action returns what COSTA posted for it. With `wait=False`, call `settled` later."""

    def __init__(self, slack, is_idle):
        self.slack = slack
        self._is_idle = is_idle
        self._seen = set()

    def message(self, text, user=OWNER, **more):
        """Puts a message in the DM, and returns its event without sending that."""
        ts = self.slack.new_ts()
        message = {"type": "message", "user": user, "text": text, "ts": ts, **more}
        if user == OWNER:
            self.slack.messages[ts] = message
        return {"channel": DM if user == OWNER else "D0OTHER", "channel_type": "im", **message}

    async def dm(self, text, wait=True, **more):
        await self.slack.send_event(self.message(text, **more))
        return await self.settled() if wait else None

    async def upload(self, *files, text="", **more):
        """Each file comes from `slack.host`."""
        return await self.dm(text, subtype="file_share", files=list(files), **more)

    async def command(self, text, user=OWNER, wait=True):
        payload = {"command": "/costa", "text": text, "user_id": user, "channel_id": "C0ENG"}
        await self.slack.send("slash_commands", {**payload, "trigger_id": self.slack.new_trigger()})
        return await self.settled() if wait else None

    async def shortcut(self, name, user=OWNER, channel=ELSEWHERE, **message):
        message = {"type": "message", "user": "U0PRIYA", "ts": THEIR_TS, **message}
        payload = {"type": "message_action", "callback_id": name, "message": message}
        return await self.interact({**payload, "channel": channel}, user)

    async def press(self, message, button, user=OWNER, wait=True):
        payload = {"type": "block_actions", "actions": [{"block_id": "b", **button}]}
        return await self.interact(
            {**payload, "channel": {"id": DM}, "message": message}, user, wait
        )

    async def form(self):
        return await until(lambda: self.slack.views and self.slack.views.pop(), "a form")

    async def submit(self, form, user=OWNER, **typed):
        values = {
            b["block_id"]: {"value": {"value": typed.get(b["block_id"])}} for b in form["blocks"]
        }
        view = {**form, "id": f"V{self.slack.new_ts()}", "state": {"values": values}}
        return await self.interact({"type": "view_submission", "view": view}, user)

    async def interact(self, payload, user=OWNER, wait=True):
        who = {"user": {"id": user}, "team": {"id": "T0TEAM", "domain": "fictional"}}
        await self.slack.send(
            "interactive", {**payload, **who, "trigger_id": self.slack.new_trigger()}
        )
        return await self.settled() if wait else None

    async def settled(self):
        await until(self._is_idle, "COSTA to answer")
        new = self.unread()
        self._seen.update(message["ts"] for message in new.messages)
        return new

    def unread(self):
        posted = (m for m in self.slack.messages.values() if "versions" in m)
        return Reply(self, [message for message in posted if message["ts"] not in self._seen])
