"""The Socket Mode half of the local Slack, and the ways in which it fails."""

import itertools

from aiohttp import WSMsgType, web

from tests.servers.local import LocalServer, until


class SocketMode(LocalServer):
    def __init__(self):
        super().__init__()
        self.sockets, self.acks = [], {}
        self.connections = 0
        self.handshakes_to_fail = 0
        self._numbers = itertools.count(1)
        self._tickets, self._deaf, self._transports = set(), set(), {}
        self.app.router.add_get("/socket", self._socket)

    def new_address(self):
        self._tickets.add(ticket := str(next(self._numbers)))
        return f"{self.url.replace('http', 'ws')}/socket?ticket={ticket}"

    async def send(self, kind, payload, retry_attempt=0):
        """Delivers an envelope, and returns once it is acknowledged."""
        await until(lambda: self.sockets, "a socket")
        name = f"envelope-{next(self._numbers)}"
        envelope = {"type": kind, "envelope_id": name, "payload": payload}
        await self.sockets[-1].send_json({**envelope, "retry_attempt": retry_attempt})
        await until(lambda: name in self.acks, "an acknowledgement")
        return self.acks[name]

    async def send_event(self, event, retry_attempt=0):
        payload = {"type": "event_callback", "team_id": "T0TEAM", "event": event}
        return await self.send("events_api", payload, retry_attempt)

    async def disconnect(self, how):
        """Returns once the client has come back. `how` is refresh, closed, dropped or silent."""
        socket, before = self.sockets[-1], self.connections
        if how == "refresh":
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
        elif how == "closed":
            await socket.close()
        elif how == "dropped":
            self._transports[socket].abort()
        else:
            self._deaf.add(socket)
        await until(lambda: self.connections > before, "a new socket", 90)

    async def _socket(self, request):
        if (ticket := request.query["ticket"]) not in self._tickets:
            self.violations.append("a socket's address was used twice")
            return web.Response(status=403)
        self._tickets.remove(ticket)
        if self.handshakes_to_fail:
            self.handshakes_to_fail -= 1
            return web.Response(status=503)
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets.append(socket)
        self._transports[socket] = request.transport
        self.connections += 1
        try:
            async for frame in socket:
                if frame.type is WSMsgType.PING and socket not in self._deaf:
                    await socket.pong(frame.data)
                elif frame.type is WSMsgType.TEXT:
                    ack = frame.json()
                    self.acks[ack["envelope_id"]] = ack
        finally:
            self.sockets.remove(socket)
            del self._transports[socket]
        return socket
