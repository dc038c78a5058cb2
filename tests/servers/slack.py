"""A strict local Slack: the Web API and Socket Mode, with one owner and their DM."""

import itertools
import json
import mimetypes
import time
from collections import defaultdict, deque
from pathlib import Path

import yaml
from aiohttp import web

from tests.servers import slack_rules as rules
from tests.servers.slack_history import page_of, top_level
from tests.servers.slack_rules import Refusal
from tests.servers.slack_socket import SocketMode
from tests.servers.slack_streams import Streams
from tests.servers.slack_workspace import BOT, OWNER, STRANGER, WORKSPACE, Workspace

BOT_TOKEN, APP_TOKEN, USER_TOKEN = "xoxb-dummy", "xapp-dummy", "xoxp-dummy"
DM = "D0OWNER"
MEMBERS = {OWNER: "Robin Owner", STRANGER: "Sam Stranger", "U0PRIYA": "Priya Nair", BOT: "COSTA"}
SIGN_IN_PAGE = "<!DOCTYPE html><html><body>Sign in to Slack</body></html>"

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "manifest.yml").read_text())


class Slack(Workspace, Streams, SocketMode):
    def __init__(self, now=time.time):
        super().__init__()
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.calls = []
        """Every accepted call, as (method, arguments)."""
        self.messages = {}
        """The DM as it stands, by ts. The bot's messages keep their earlier `versions`."""
        self.uploads, self.views = [], []
        self.homes = []
        self.page_size = 1000
        """Slack may give fewer messages than were asked for."""
        self._now, self._last_ts = now, 0
        self._ids = itertools.count(1)
        self._failures = defaultdict(deque)
        self._files, self._triggers = {}, set()
        self._hosted = {}
        self.file_info = {}
        """By id, what `files.info` gives in turn. The last stays."""
        self.downloads = []
        """The name of each file that was asked for."""
        self.app.router.add_get("/files-pri/{id}", self._download)
        self.app.router.add_route("*", "/api/{method}", self._api)
        self.app.router.add_post("/upload/{id}", self._upload)

    def fail_next(self, method, *errors):
        """An error is Slack's name for it, "ratelimited" for a 429, or "lost".

        A lost call takes effect, and its connection then breaks before the response.
        """
        self._failures[method] += errors

    def host(self, name, content, readers=(BOT_TOKEN, USER_TOKEN), **more):
        """A file as a message lists it. Its content is bytes, or a handler that serves it."""
        file_id = f"F{next(self._ids)}"
        self._hosted[file_id] = name, content, readers
        return {
            "id": file_id,
            "name": name,
            "mimetype": mimetypes.guess_type(name)[0] or "application/octet-stream",
            "size": len(content) if isinstance(content, bytes) else 1,
            "url_private": f"{self.url}/files-pri/{file_id}",
            **more,
        }

    def new_ts(self):
        self._last_ts = max(self._last_ts + 1, int(self._now() * 1_000_000))
        return f"{self._last_ts // 1_000_000}.{self._last_ts % 1_000_000:06}"

    def new_trigger(self):
        self._triggers.add(trigger := f"trigger.{next(self._ids)}")
        return trigger

    async def _upload(self, request):
        self._files[request.match_info["id"]]["content"] = (await request.read()).decode()
        return web.Response(text="OK")

    async def _download(self, request):
        name, content, readers = self._hosted[request.match_info["id"]]
        self.downloads.append(name)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in readers or "files:read" not in self._scopes_of(token):
            return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
        return web.Response(body=content) if isinstance(content, bytes) else await content(request)

    async def _api(self, request):
        name, arguments = request.match_info["method"], await _arguments(request)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        token = arguments.get("token", token)
        try:
            lost = self._check(name, arguments, token)
            whose = "_owners_" if token == USER_TOKEN else "_"
            answer = getattr(self, whose + name.replace(".", "_"))(arguments)
        except Refusal as refusal:
            error, *needed = refusal.args
            body = {"ok": False, "error": error, **({"needed": needed[0]} if needed else {})}
            if error == "ratelimited":
                return web.json_response(body, status=429, headers={"Retry-After": "0"})
            return web.json_response(body)
        self.calls.append((name, arguments))
        if lost:
            request.transport.abort()
        scopes = {"x-oauth-scopes": ",".join(sorted(self._scopes_of(token)))}
        return web.json_response({"ok": True, **answer}, headers=scopes)

    def _scopes_of(self, token):
        return self.user_scopes if token == USER_TOKEN else self.scopes

    def _check_user(self, name):
        if not hasattr(self, "_owners_" + name.replace(".", "_")):
            self._violate(f"the user token was used for {name}")
        if name != "auth.test" and any(":write" in scope for scope in self.user_scopes):
            self._violate("a user token that can write was used")
        # Their scope depends on the kind of conversation.
        scope = None if name.startswith("conversations.") else rules.METHODS[name].scope
        if scope and scope not in self.user_scopes:
            raise Refusal("missing_scope", scope)

    def _check_bot(self, name, arguments):
        if (scope := rules.METHODS[name].scope) and scope not in self.scopes:
            if scope not in (*MANIFEST["oauth_config"]["scopes"]["bot"], rules.AGENT_VIEW_SCOPE):
                self.violations.append(f"{name} needs {scope}, which the manifest lacks")
            raise Refusal("missing_scope", scope)
        if arguments.get("channel", arguments.get("channel_id", DM)) != DM:
            self._violate(f"{name} was aimed outside the owner's DM")

    def _check(self, name, arguments, token):
        if name not in rules.METHODS:
            self._violate(f"unknown_method: {name}")
        if token not in ((APP_TOKEN,) if name.startswith("apps.") else (BOT_TOKEN, USER_TOKEN)):
            raise Refusal("invalid_auth")
        self._check_user(name) if token == USER_TOKEN else self._check_bot(name, arguments)
        for fault in rules.argument_faults(name, arguments):
            self._violate(fault)
        failure = self._failures[name].popleft() if self._failures[name] else None
        if failure not in (None, "lost"):
            raise Refusal(failure)
        return failure == "lost"

    def _violate(self, fault):
        self.violations.append(fault)
        raise Refusal("invalid_arguments")

    def _auth_test(self, arguments):
        return {"url": WORKSPACE, "team_id": "T0TEAM", "user_id": BOT, "bot_id": "B0COSTA"}

    def _apps_connections_open(self, arguments):
        return {"url": self.new_address()}

    def _conversations_open(self, arguments):
        if arguments["users"] not in MEMBERS:
            raise Refusal("user_not_found")
        if arguments["users"] != OWNER:
            self._violate("a DM was opened with somebody else")
        return {"channel": {"id": DM}}

    def _conversations_replies(self, arguments):
        if (ts := arguments["ts"]) not in self.messages:
            raise Refusal("thread_not_found")
        thread = [m for m in self.messages.values() if ts in (m["ts"], m.get("thread_ts"))]
        return page_of(thread, arguments, self.page_size, always=ts)

    def _conversations_history(self, arguments):
        return page_of(top_level(self.messages), arguments, self.page_size)

    def _users_info(self, arguments):
        if (user := arguments["user"]) not in MEMBERS:
            raise Refusal("user_not_found")
        profile = {"real_name": MEMBERS[user]}
        return {"user": {"id": user, "is_bot": user == BOT, "profile": profile}}

    def _files_info(self, arguments):
        if not (states := self.file_info.get(arguments["file"])):
            raise Refusal("file_not_found")
        return {"file": states.pop(0) if states[1:] else states[0]}

    _owners_files_info = _files_info

    def _chat_postMessage(self, arguments):
        ts = self.new_ts()
        kept = {key: arguments[key] for key in ("thread_ts", "metadata") if key in arguments}
        self.messages[ts] = {"type": "message", "ts": ts, "user": BOT, "bot_id": "B0COSTA", **kept}
        return self._chat_update({**arguments, "ts": ts})

    def _chat_update(self, arguments):
        message = self.messages.get(arguments["ts"], {})
        if "bot_id" not in message:
            raise Refusal("message_not_found")
        if message.get("streaming_state") == "in_progress":
            self._violate("a live stream was edited")
        content = {"text": arguments["text"], "blocks": arguments.get("blocks", [])}
        message.update(content, versions=[*message.get("versions", ()), content])
        return {"channel": DM, "ts": message["ts"]}

    def _chat_delete(self, arguments):
        if (ts := arguments["ts"]) not in self.messages:
            raise Refusal("message_not_found")
        if "bot_id" not in self.messages[ts]:
            self._violate("a message of the owner's was to be deleted")
        del self.messages[ts]
        return {"channel": DM, "ts": ts}

    def _files_getUploadURLExternal(self, arguments):
        name = f"F{next(self._ids)}"
        self._files[name] = {"id": name, "name": arguments["filename"]}
        return {"file_id": name, "upload_url": f"{self.url}/upload/{name}"}

    def _files_completeUploadExternal(self, arguments):
        files = [self._files.pop(each["id"]) for each in arguments["files"]]
        self.uploads += [{**each, "thread_ts": arguments.get("thread_ts")} for each in files]
        ts, listed = self.new_ts(), [{"id": each["id"], "name": each["name"]} for each in files]
        where = {"thread_ts": arguments["thread_ts"]} if "thread_ts" in arguments else {}
        self.messages[ts] = {"type": "message", "ts": ts, "user": BOT, "files": listed, **where}
        return {"files": listed}

    def _views_publish(self, arguments):
        if arguments["user_id"] != OWNER:
            self._violate("a Home tab was published for somebody else")
        self.homes.append(arguments["view"])
        return {"view": {"id": "V0HOME"}}

    def _views_open(self, arguments):
        if arguments["trigger_id"] not in self._triggers:
            raise Refusal("expired_trigger_id")
        self._triggers.remove(arguments["trigger_id"])
        self.views.append(arguments["view"])
        return {"view": {"id": f"V{next(self._ids)}"}}


async def _arguments(request):
    if request.content_type == "application/json" and request.can_read_body:
        return {**request.query, **await request.json()}
    given = {**request.query, **await request.post()}
    nested = ("blocks", "files", "view", "metadata")
    return {key: json.loads(value) if key in nested else value for key, value in given.items()}
