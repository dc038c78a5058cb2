"""The rest of the workspace, which only the owner's user token can read."""

import re
from datetime import UTC, date, datetime

from tests.servers.slack_history import page_of, top_level
from tests.servers.slack_rules import Refusal

OWNER, STRANGER, BOT, PRIYA = "U0OWNER", "U0STRANGER", "U0COSTA", "U0PRIYA"
WORKSPACE = "https://fictional.slack.com/"
CHANNELS = {
    "C0ENG": ({"name": "eng"}, "channels"),
    "C0LEADS": ({"name": "leads", "is_private": True}, "groups"),
    "C0TRIO": ({"name": "mpdm-robin--priya--sam-1", "is_mpim": True}, "mpim"),
    "D0PRIYA": ({"name": PRIYA, "is_im": True}, "im"),
    "D0SAM": ({"name": STRANGER, "is_im": True}, "im"),
    "D0APP": ({"name": BOT, "is_im": True}, "im"),
}
_QUERY = re.compile(rf"(to:|from:|)<@{OWNER}> after:(\d{{4}}-\d\d-\d\d)")


class Workspace:
    """Mixed into `Slack`."""

    def __init__(self):
        super().__init__()
        self.user_scopes = {"identify", "search:read"}
        self.token_user = OWNER
        self.elsewhere = {channel: {} for channel in CHANNELS}
        self.later, self.canvases = [], {}
        self.unindexed = set()
        """The ts of each message that search does not find yet."""
        self.empties_pages = False
        """Search counts its matches, and then lists none."""
        self._reacted = []

    def says(self, channel, user, text, hours_ago=1.0, thread=None, **more):
        """Somebody posts outside COSTA's DM. Returns the message, with its `permalink`."""
        ts = f"{self._now() - hours_ago * 3600:.0f}.{next(self._ids):06}"
        link = f"{WORKSPACE}archives/{channel}/p{ts.replace('.', '')}"
        message = {"type": "message", "user": user, "text": text, "ts": ts, **more}
        if thread:
            message["thread_ts"] = thread["thread_ts"] = thread["ts"]
            thread["reply_count"] = thread.get("reply_count", 0) + 1
            link += f"?thread_ts={thread['ts']}&cid={channel}"
        self.elsewhere[channel] = dict(sorted({**self.elsewhere[channel], ts: message}.items()))
        message.update(channel=channel, permalink=link)
        return message

    def reacts(self, message, name, user=OWNER):
        """Returns the event, without sending it. It holds none of the message's words."""
        message.setdefault("reactions", []).append({"name": name, "users": [user], "count": 1})
        if user == OWNER:
            self._reacted.insert(0, message)
        item = {"type": "message", "channel": message["channel"], "ts": message["ts"]}
        event = {"type": "reaction_added", "user": user, "reaction": name, "item": item}
        return {**event, "item_user": message["user"], "event_ts": self.new_ts()}

    def _readable(self, arguments, kind):
        if (channel := arguments["channel"]) not in CHANNELS:
            raise Refusal("channel_not_found")
        if (scope := f"{CHANNELS[channel][1]}:{kind}") not in self.user_scopes:
            raise Refusal("missing_scope", scope)
        return {ts: _bare(message) for ts, message in self.elsewhere[channel].items()}

    def _owners_auth_test(self, arguments):
        return {"url": WORKSPACE, "team_id": "T0TEAM", "user_id": self.token_user}

    def _owners_conversations_history(self, arguments):
        return page_of(top_level(self._readable(arguments, "history")), arguments, self.page_size)

    def _owners_conversations_replies(self, arguments):
        """A reply's ts gives that reply alone."""
        messages, ts = self._readable(arguments, "history"), arguments["ts"]
        if ts not in messages:
            raise Refusal("thread_not_found")
        thread = [m for m in messages.values() if ts in (m["ts"], m.get("thread_ts"))]
        return page_of(thread, arguments, self.page_size, always=ts)

    def _owners_conversations_info(self, arguments):
        self._readable(arguments, "read")
        return {"channel": {"id": arguments["channel"], **CHANNELS[arguments["channel"]][0]}}

    def _owners_usergroups_list(self, arguments):
        return {"usergroups": [{"id": "S0ONCALL", "handle": "oncall", "name": "On call"}]}

    def _owners_canvases_getContent(self, arguments):
        if arguments["canvas_id"] not in self.canvases:
            raise Refusal("canvas_not_found")
        return {"content": self.canvases[arguments["canvas_id"]]}

    def _owners_reactions_list(self, arguments):
        start, size = (
            int(arguments.get("cursor") or 0),
            min(int(arguments["limit"]), self.page_size),
        )
        items = [
            {"type": "message", "channel": each["channel"], "message": _bare(each)}
            for each in self._reacted[start : start + size]
        ]
        more = str(start + size) if self._reacted[start + size :] else ""
        return {"items": items, "response_metadata": {"next_cursor": more}}

    def _owners_search_messages(self, arguments):
        found = self.later if arguments["query"] == "is:saved" else self._found(arguments["query"])
        size = min(int(arguments.get("count", 20)), self.page_size)
        page = int(arguments.get("page", 1))
        paging = {"page": page, "pages": -(-len(found) // size), "total": len(found)}
        matches = [] if self.empties_pages else found[(page - 1) * size : page * size]
        return {"messages": {"matches": matches, "total": len(found), "paging": paging}}

    def _found(self, query):
        """`after:` leaves out its day. A match has neither `thread_ts` nor reactions."""
        if not (asked := _QUERY.fullmatch(query)):
            self._violate(f"the user token was used for a search that is not COSTA's own: {query}")
        fits = {
            "to:": lambda m: CHANNELS[m["channel"]][1] in ("im", "mpim") and m["user"] != OWNER,
            "from:": lambda m: m["user"] == OWNER,
            "": lambda m: f"<@{OWNER}>" in m["text"],
        }[asked[1]]
        after, hidden = date.fromisoformat(asked[2]), ("thread_ts", "reactions", "reply_count")
        matches = [
            {key: value for key, value in message.items() if key not in hidden}
            | {"channel": {"id": channel, **CHANNELS[channel][0]}}
            for channel, messages in self.elsewhere.items()
            for ts, message in messages.items()
            if fits(message) and ts not in self.unindexed
            if datetime.fromtimestamp(float(ts), UTC).date() > after
        ]
        return sorted(matches, key=lambda match: match["ts"], reverse=True)


def _bare(message):
    return {key: value for key, value in message.items() if key not in ("channel", "permalink")}
