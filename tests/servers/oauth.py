"""A strict authorisation server: RFC 6749's code flow, RFC 7636's PKCE, RFC 8252's redirects."""

import base64
import hashlib
import re
import secrets
from collections import deque

from aiohttp import web
from yarl import URL

from tests.servers.local import LocalServer


class OAuthServer(LocalServer):
    """A subclass adds its routes, and says how its service differs."""

    client_id = client_secret = loopback = ""
    scopes = frozenset()
    rotates = False

    def __init__(self):
        super().__init__()
        self.events, self.page_size = [], 2
        self.consent_error = None
        """The query that the browser is sent back with, in place of a code."""
        self.token_error = None
        self.token_extras = {}
        self.failures = deque()
        """Responses to the next requests for events. None lets one through."""
        self.codes, self.access_tokens, self.refresh_tokens = {}, set(), set()
        self.issued, self.refreshes = [], 0

    def require(self, condition, rule):
        if not condition:
            self.violations.append(rule)
            raise web.HTTPBadRequest(text=rule)

    def gives_refresh_token(self, asked):
        raise NotImplementedError

    async def authorize(self, request):
        asked = request.query
        self.require(asked["response_type"] == "code", "only the code flow is allowed")
        self.require(asked["client_id"] == self.client_id, "an unknown client")
        self.require(set(asked["scope"].split()) <= self.scopes, "a scope that is not read-only")
        self.require(asked["code_challenge_method"] == "S256", "PKCE must be S256")
        self.require(len(asked["state"]) >= 22, "a state that can be guessed")
        redirect = asked["redirect_uri"]
        self.require(re.fullmatch(rf"http://{self.loopback}:\d+", redirect), "a strange redirect")
        self.codes[code := f"4/{secrets.token_hex(12)}"] = asked
        answer = {"state": asked["state"], **(self.consent_error or {"code": code})}
        raise web.HTTPFound(URL(redirect).with_query(answer))

    async def token(self, request):
        self.require(request.content_type == "application/x-www-form-urlencoded", "not a form")
        form = await request.post()
        self.require(form["client_id"] == self.client_id, "an unknown client")
        if form.get("client_secret", "") != self.client_secret:
            return web.json_response({"error": "invalid_client"}, status=401)
        if self.token_error:
            return web.json_response(self.token_error, status=400)
        if form["grant_type"] == "refresh_token":
            self.refreshes += 1
            if form["refresh_token"] not in self.refresh_tokens:
                return web.json_response({"error": "invalid_grant"}, status=400)
            if self.rotates:
                self.refresh_tokens.remove(form["refresh_token"])
            return self._tokens(self.rotates)
        self.require(form["grant_type"] == "authorization_code", "an unknown grant")
        self.require(asked := self.codes.pop(form["code"], None), "a code works once")
        self.require(form["redirect_uri"] == asked["redirect_uri"], "another redirect")
        verifier = form["code_verifier"]
        self.require(re.fullmatch(r"[\w.~-]{43,128}", verifier), "a malformed verifier")
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        self.require(challenge.decode().rstrip("=") == asked["code_challenge"], "a wrong verifier")
        return self._tokens(self.gives_refresh_token(asked), scope=asked["scope"])

    def obstacle(self, request, unauthorised):
        """The response that comes in place of events, if one does."""
        if request.headers["Authorization"].removeprefix("Bearer ") not in self.access_tokens:
            return web.json_response({"error": unauthorised}, status=401)
        return self.failures.popleft() if self.failures else None

    def _tokens(self, with_refresh, **more):
        body = {"token_type": "Bearer", "expires_in": 3599, **more}
        held = {"access_token": self.access_tokens, "refresh_token": self.refresh_tokens}
        for name in list(held)[: 1 + with_refresh]:
            body[name] = f"dummy.{secrets.token_hex(16)}"
            held[name].add(body[name])
            self.issued.append(body[name])
        return web.json_response(body | self.token_extras)
