"""A strict local Messages API that streams what a test has scripted."""

import itertools
import json
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.servers import messages_rules as rules
from tests.servers.local import LocalServer
from tests.servers.messages_cache import PromptCache
from tests.servers.script import say

KEY = "sk-ant-dummy"
SUMMARY = "A summary of the earlier turns."


@dataclass(frozen=True)
class Seen:
    """One request, as the model got it."""

    body: dict
    size: int = 0
    """In bytes, on the wire."""
    usage: dict = field(default_factory=dict)
    """The input counts that it was answered with."""

    @property
    def input_tokens(self):
        """Cached or not."""
        return sum(count for name, count in self.usage.items() if name.endswith("input_tokens"))

    @property
    def system(self):
        return "\n\n".join(block["text"] for block in rules.blocks_of(self.body.get("system", [])))

    @property
    def conversation(self):
        return "\n".join(_words(block) for block in self._blocks(self.body["messages"]))

    @property
    def newest(self):
        return "\n".join(_words(block) for block in self._blocks(self.body["messages"][-1:]))

    @property
    def everything(self):
        return f"{self.system}\n{self.conversation}"

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", ())]

    @property
    def results(self):
        """Every tool result of the turn so far."""
        return [b for b in self._blocks(self.body["messages"]) if b["type"] == "tool_result"]

    def _blocks(self, messages):
        return [block for each in messages for block in rules.blocks_of(each["content"])]


class MessagesAPI(LocalServer):
    def __init__(self):
        super().__init__()
        self.requests, self.small_requests = [], []
        self.otherwise = None
        """Answers when the script has run out. Without it, that is a violation."""
        self.workspace = None
        """With one, the key belongs to no workspace, and a request must name this."""
        self.refusals = 0
        """Of requests that a client could not have known to be wrong."""
        self.cache = PromptCache()
        self._script, self._small_script = deque(), deque()
        self._ids = itertools.count(1)
        self._paused = False
        self.app.router.add_post("/v1/messages", self._messages)

    def will(self, *steps):
        """A step may be a function of the request."""
        self._script += steps

    def small_will(self, *steps):
        self._small_script += steps

    @property
    def last(self):
        return self.requests[-1]

    async def _messages(self, request):
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if KEY not in (bearer, request.headers.get("x-api-key")):
            return _error(401, "authentication_error", "invalid x-api-key")
        seen = Seen(await request.json(), len(await request.read()))
        if (refusal := self._unforeseeable(request, seen.body)) is not None:
            self.refusals += 1
            return refusal
        if faults := list(rules.faults(seen.body, self._paused)):
            self.violations += faults
            return _error(400, "invalid_request_error", faults[0])
        step = self._next_step(seen)
        if step is None:
            self.violations.append(f"a model call that no test scripted: {seen.newest[-200:]!r}")
            return _error(400, "invalid_request_error", "nothing is scripted")
        if step.status != 200:
            said = step.error_message or step.error_type
            return _error(step.status, step.error_type, said, step.headers)
        self._paused = step.stop_reason == "pause_turn"
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        if step.fault != "empty":
            seen.usage.update(self.cache.usage(seen.body))
            await self._stream(request, response, seen, step)
        return response

    def _unforeseeable(self, request, body):
        named = request.headers.get("anthropic-workspace-id")
        if self.workspace and not named:
            return _error(400, "invalid_request_error", "anthropic-workspace-id is required")
        if named and named != self.workspace:
            return _error(404, "not_found_error", f"Workspace `{named}` not found.")
        if "effort" in body.get("output_config", {}) and "-4-5" in body["model"]:
            said = "This model does not support the effort parameter."
            return _error(400, "invalid_request_error", said)
        return None

    def _next_step(self, seen):
        if "haiku" in seen.body["model"]:
            self.small_requests.append(seen)
            step = self._small_script.popleft() if self._small_script else say(SUMMARY)
        else:
            self.requests.append(seen)
            step = self._script.popleft() if self._script else self.otherwise
        return step(seen) if callable(step) else step

    async def _stream(self, request, response, seen, step):
        async def send(kind, **fields):
            data = json.dumps({"type": kind, **fields})
            await response.write(f"event: {kind}\ndata: {data}\n\n".encode())

        body, usage = seen.body, {**seen.usage, "output_tokens": 1}
        start = {"id": f"msg_{next(self._ids)}", "type": "message", "role": "assistant"}
        start |= {"model": body["model"], "content": [], "stop_reason": None, "usage": usage}
        await send("message_start", message=start)
        for index, (opening, deltas) in enumerate(self._blocks(body, step)):
            await send("content_block_start", index=index, content_block=opening)
            for delta in deltas:
                await send("content_block_delta", index=index, delta=delta)
            await send("content_block_stop", index=index)
        if step.gate:
            await step.gate.wait()
        if step.fault == "overloaded":
            await send("error", error={"type": "overloaded_error", "message": "Overloaded"})
        elif step.fault == "dropped":
            request.transport.abort()
        elif step.fault != "closed":
            output = {"output_tokens": len(json.dumps(step.blocks)) // 4}
            await send("message_delta", delta={"stop_reason": step.stop_reason}, usage=output)
            await send("message_stop")

    def _blocks(self, body, step):
        signature = rules.signature(body, len(body["messages"]))
        yield (
            {"type": "thinking", "thinking": "", "signature": ""},
            [
                {"type": "thinking_delta", "thinking": "Let me think."},
                {"type": "signature_delta", "signature": signature},
            ],
        )
        for block in step.blocks:
            if block["type"] == "text":
                deltas = [{"type": "text_delta", "text": part} for part in _chunks(block["text"])]
                yield {"type": "text", "text": ""}, deltas
                continue
            arguments = json.dumps(block["input"])
            if step.fault == "bad_json":
                arguments = '{"path": oops}'
            elif step.stop_reason == "max_tokens":
                arguments = arguments[:-4]
            yield (
                {**block, "id": f"toolu_{next(self._ids)}", "input": {}},
                [{"type": "input_json_delta", "partial_json": part} for part in _chunks(arguments)],
            )


def _chunks(text):
    size = max(7, len(text) // 40)
    return [text[at : at + size] for at in range(0, len(text), size)]


def _words(block):
    return block.get("text") or str(block.get("content") or block.get("input") or "")


def _error(status, kind, message, headers=None):
    body = {"type": "error", "error": {"type": kind, "message": message}}
    return web.json_response(body, status=status, headers=headers)
