"""The local Messages API behind Bedrock's and Vertex's addresses, signatures and framing."""

import base64
import json
import struct
import zlib

import aiohttp
from aiohttp import web

from tests.servers.local import LocalServer
from tests.servers.messages_api import KEY

AWS_KEY_ID = "dummy-key-id"
GOOGLE_TOKEN = "dummy-access-token"

_VERTEX = "/v1/projects/{project}/locations/{region}/publishers/anthropic/models/{model}"


class CloudFront(LocalServer):
    def __init__(self, api):
        super().__init__()
        self.api, self.seen = api, []
        self.app.router.add_post("/model/{model}/invoke-with-response-stream", self._bedrock)
        self.app.router.add_post(f"{_VERTEX}:streamRawPredict", self._vertex)
        self.app.router.add_post("/token", self._token)

    async def _token(self, request):
        return web.json_response({"access_token": GOOGLE_TOKEN, "expires_in": 3600})

    async def _vertex(self, request):
        events = await self._forward(request, f"Bearer {GOOGLE_TOKEN}")
        return web.Response(body=events, content_type="text/event-stream")

    async def _bedrock(self, request):
        events = await self._forward(request, f"AWS4-HMAC-SHA256 Credential={AWS_KEY_ID}/")
        lines = (line for line in events.splitlines() if line.startswith(b"data: "))
        frames = b"".join(_frame(line.removeprefix(b"data: ")) for line in lines)
        return web.Response(body=frames, content_type="application/vnd.amazon.eventstream")

    async def _forward(self, request, signed):
        self.seen.append(request)
        if not request.headers.get("authorization", "").startswith(signed):
            raise web.HTTPForbidden(text='{"message": "Not you."}', content_type="application/json")
        body = await request.json() | {"model": request.match_info["model"]}
        del body["anthropic_version"]
        url = f"{self.api.url}/v1/messages"
        async with aiohttp.request("POST", url, json=body, headers={"x-api-key": KEY}) as response:
            return await response.read()


def _frame(event):
    """One message of AWS's binary event stream."""
    fields = {b":message-type": b"event", b":event-type": b"chunk"}
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in fields.items()
    )
    payload = json.dumps({"bytes": base64.b64encode(event).decode()}).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))
