"""The browser's part of a sign-in: its answer comes to a loopback port, or is pasted."""

import asyncio
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from queue import Empty, SimpleQueue
from socketserver import ThreadingTCPServer

from costa_bot import network
from costa_bot.calendars.accounts.fetching import SERVICES
from costa_bot.calendars.accounts.google import SEVEN_DAYS
from costa_bot.calendars.accounts.microsoft import Microsoft
from costa_bot.calendars.accounts.oauth import Consent, Granted, RefusedError, StrayAnswerError
from costa_bot.calendars.accounts.sign_in import SignIn
from costa_bot.cli.setup.interview import Interview, has_input
from costa_bot.errors import CostaError

WAIT_SECONDS = 600.0
_POLL_SECONDS = 0.1


def get_consent(interview: Interview, name: str, client: SignIn) -> tuple[SignIn, str]:
    """The client with its tokens, and a warning if they will not last."""
    service = SERVICES[name](interview.settings)

    async def exchange(code: str) -> Granted:
        async with network.session(interview.settings) as session:
            return await consent.exchange(session, code)

    with _Listener() as listener:
        consent = Consent(service, client, listener.server_address[1])
        # A refusal for want of an administrator often stays on the service's own page.
        if isinstance(service, Microsoft):
            interview.say(
                "If Microsoft says that it needs an administrator's approval, send yours this:\n"
                f"  {service.admin_consent(client)}"
            )
        else:
            blocked = service.remedy("admin_policy_enforced", client)
            interview.say(f'If Google says "Access blocked": {blocked}')
        with listener.answering(consent):
            interview.say(
                f"Open this, and allow COSTA to read your calendar:\n  {consent.page}\n"
                "A browser on another machine ends on a page that cannot load. "
                "Paste that page's address here.\nWaiting."
            )
            interview.open_in_browser(consent.page)
            code = _wait_for_code(interview, consent, listener.answers)
    granted = asyncio.run(exchange(code))
    return granted.sign_in, f"{SEVEN_DAYS} Then connect again." if granted.is_for_a_week else ""


class _Listener(ThreadingTCPServer):
    daemon_threads = True
    consent: Consent

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Redirect)
        self.answers: SimpleQueue[str] = SimpleQueue()

    @contextmanager
    def answering(self, consent: Consent) -> Iterator[None]:
        self.consent = consent
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser may hang up at any time, which is no reason for a traceback."""


class _Redirect(BaseHTTPRequestHandler):
    server: _Listener

    def do_GET(self) -> None:
        try:
            with suppress(RefusedError):  # The terminal gives the reason.
                self.server.consent.code_in(self.path)
        except StrayAnswerError:
            self._say(400, "This is not the sign-in that COSTA is waiting for.")
            return
        try:
            self._say(200, "You can close this page. The terminal says how the sign-in went.")
        finally:
            self.server.answers.put(self.path)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, as the address holds the authorisation code."""

    def _say(self, status: int, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


def _wait_for_code(interview: Interview, consent: Consent, answers: SimpleQueue[str]) -> str:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(Empty):
            return consent.code_in(answers.get(timeout=_POLL_SECONDS))
        try:
            if pasted := _typed_line():
                return consent.code_in(pasted)
        except StrayAnswerError as error:
            if not interview.is_interactive:
                raise
            interview.say(f"  {error}")
    raise CostaError(f"No sign-in came in {WAIT_SECONDS / 60:g} minutes. Run this again.")


def _typed_line() -> str:
    """Empty if there is none yet. Waiting for one would take the next question's answer."""
    if not has_input(0):
        return ""
    return sys.stdin.buffer.readline().decode(errors="replace").strip().strip("\"'<>")
