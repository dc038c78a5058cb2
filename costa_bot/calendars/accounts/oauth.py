"""The authorisation-code flow with PKCE. oauthlib builds the requests and checks `state`."""

import secrets
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import aiohttp
from oauthlib.oauth2 import MismatchingStateError, OAuth2Error, WebApplicationClient

from costa_bot.calendars.accounts.calls import Response, call
from costa_bot.calendars.accounts.service import Service
from costa_bot.calendars.accounts.sign_in import SignIn
from costa_bot.errors import CostaError
from costa_bot.root.text import one_line

# oauthlib refuses http://, which a loopback redirect is, so it is given only the query.
_ANYWHERE = "https://localhost/"
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class RefusedError(CostaError):
    """The service will go on refusing until the owner or an administrator acts."""


class StrayAnswerError(CostaError):
    """An address that does not answer this sign-in. The right one may yet come."""


@dataclass(frozen=True)
class Granted:
    sign_in: SignIn
    is_for_a_week: bool
    """The refresh token ends in seven days, as Google's does for an app in Testing."""


class Consent:
    """One attempt to sign in: the page to open, and what to do with the browser's answer."""

    def __init__(self, service: Service, client: SignIn, port: int) -> None:
        self._service, self._client = service, client
        self._redirect = f"http://{service.redirect_host}:{port}"
        self._state, self._verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(64)
        self._oauth = WebApplicationClient(client.client_id)
        request = self._oauth.prepare_request_uri(
            _ANYWHERE,
            self._redirect,
            list(service.scopes),
            self._state,
            self._oauth.create_code_challenge(self._verifier, "S256"),
            "S256",
            **service.consent_options,
        )
        self.page = f"{service.consent_url(client)}?{urlsplit(request).query}"

    def code_in(self, address: str) -> str:
        query = address.partition("?")[2].partition("#")[0]
        try:
            answer = self._oauth.parse_request_uri_response(f"{_ANYWHERE}?{query}", self._state)
        except MismatchingStateError:
            raise StrayAnswerError(
                "That address does not answer this sign-in. Open the link above, then copy the "
                f"whole address that starts {self._redirect}."
            ) from None
        except OAuth2Error as error:
            raise self._refused(f"{error.error} {error.description}") from None
        return str(answer["code"])

    async def exchange(self, session: aiohttp.ClientSession, code: str) -> Granted:
        service, client = self._service, self._client
        form = self._oauth.prepare_request_body(
            code,
            self._redirect,
            code_verifier=self._verifier,
            client_secret=client.client_secret or None,
        )
        answer = await _ask_for_tokens(session, service, client, form)
        if answer.status != 200:
            raise self._refused(answer.error)
        granted = str(answer.body.get("scope", service.scopes[0]))
        if service.scopes[0].lower() not in granted.lower():
            raise RefusedError(f"The calendar's box was not ticked. {service.sign_in_again}")
        if not answer.body.get("refresh_token"):
            raise RefusedError(f"{service.title} gave no lasting token. {service.sign_in_again}")
        lasts = answer.body.get("refresh_token_expires_in")
        sign_in = _with_tokens(client, answer).model_copy(update={"signed_in_at": time.time()})
        return Granted(sign_in, isinstance(lasts, int) and 6 < lasts / (24 * 3600) <= 7)

    def _refused(self, error: str) -> RefusedError:
        service = self._service
        return refusal(f"{service.title} refused the sign-in", service, error, self._client)


async def renewed(session: aiohttp.ClientSession, service: Service, held: SignIn) -> SignIn:
    """The sign-in with a new access token, and a new refresh token if the service rotates them."""
    form = WebApplicationClient(held.client_id).prepare_refresh_body(
        refresh_token=held.refresh_token,
        client_id=held.client_id,
        client_secret=held.client_secret or None,
    )
    answer = await _ask_for_tokens(session, service, held, form)
    if answer.status != 200:
        raise refusal(f"The sign-in to {service.title} has lapsed", service, answer.error, held)
    return _with_tokens(held, answer)


def refusal(what: str, service: Service, error: str, held: SignIn) -> RefusedError:
    quoted = one_line(service.settings.redactor().redact(error))
    remedy = service.remedy(error, held) or f"It said: {quoted.rstrip('.')}."
    return RefusedError(f"{what}. {remedy} {service.sign_in_again}")


async def _ask_for_tokens(
    session: aiohttp.ClientSession, service: Service, client: SignIn, form: str
) -> Response:
    """Tokens, or OAuth's refusal. Anything else, such as a hotel's page, is a passing failure."""
    answer = await call(session, service, "POST", service.token_url(client), _FORM, data=form)
    has_token = answer.status == 200 and isinstance(answer.body.get("access_token"), str)
    is_refusal = answer.status in (400, 401, 403) and answer.error
    if has_token or (is_refusal and "temporarily_unavailable" not in answer.error):
        return answer
    raise answer.unexpected(service)


def _with_tokens(held: SignIn, answer: Response) -> SignIn:
    lasts = str(answer.body.get("expires_in"))
    return held.model_copy(
        update={
            "access_token": answer.body["access_token"],
            "refresh_token": str(answer.body.get("refresh_token") or held.refresh_token),
            "expires_at": time.time() + (int(lasts) if lasts.isdecimal() else 0),
        }
    )
