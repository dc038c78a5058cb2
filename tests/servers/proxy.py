"""A company's network on loopback: a proxy, and a certificate that no system trusts."""

import asyncio
import base64
import ssl
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit


def make_certificate(folder):
    """The file to trust, and a server's context that presents it."""
    certificate, key = folder / "company.pem", folder / "company.key"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1"
    names = ("-addext", "subjectAltName=IP:127.0.0.1")
    files = ("-keyout", key, "-out", certificate)
    subprocess.run([*request.split(), *names, *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return certificate, context


class Proxy:
    """Tunnels and forwards to loopback only. `carried` has each request's method."""

    def __init__(self):
        self.carried = []
        self.login = ""
        self.blocks = False
        self.outages = 0
        """How many more requests it answers as if it had no network."""
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *error):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        with suppress(asyncio.CancelledError, asyncio.IncompleteReadError, ConnectionError):
            head = await reader.readuntil(b"\r\n\r\n")
            method, address, _ = head.decode().split(" ", 2)
            target = urlsplit(f"//{address}" if method == "CONNECT" else address)
            if self.login and base64.b64encode(self.login.encode()) not in head:
                writer.write(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
            elif self.outages:
                self.outages -= 1
                writer.write(b"HTTP/1.1 503 No network\r\nContent-Length: 0\r\n\r\n")
            elif self.blocks or target.hostname != "127.0.0.1":
                writer.write(b"HTTP/1.1 403 Blocked\r\nContent-Length: 0\r\n\r\n")
            else:
                self.carried.append(method)
                answers, onward = await asyncio.open_connection("127.0.0.1", target.port)
                if method == "CONNECT":
                    writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
                else:
                    onward.write(head)
                await asyncio.gather(_copy(reader, onward), _copy(answers, writer))
        writer.close()


async def _copy(reader, writer):
    try:
        while data := await reader.read(1 << 16):
            writer.write(data)
    finally:
        writer.close()
