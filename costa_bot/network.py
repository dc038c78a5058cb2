"""Reaching a service from inside a company: its proxy, its certificates, and their failures.

Slack, downloads, calendars and the model all go by these rules, so one setting serves them all.
"""

import ipaddress
import re
import ssl
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, urlsplit

from costa_bot.errors import CostaError
from costa_bot.settings import Settings

if TYPE_CHECKING:
    import aiohttp

_SECURE = ("https", "wss")
_CHECK_PROXY = "Check HTTPS_PROXY, or name the host in NO_PROXY."


class NetworkError(CostaError):
    """The proxy or the certificates are at fault, and not the service."""


class ProxyError(NetworkError):
    """The proxy cannot be used. Its address may hold a password, so is never quoted."""

    def __init__(self, message: str, *, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass

    @classmethod
    def unreachable(cls) -> "ProxyError":
        return cls(f"The proxy cannot be reached. {_CHECK_PROXY}", may_pass=True)

    @classmethod
    def refused(cls, status: int | str) -> "ProxyError":
        if str(status) == "407":
            return cls(
                "The proxy wants a name and password. "
                "Give them in HTTPS_PROXY, as http://NAME:PASSWORD@HOST:PORT."
            )
        said = f"The proxy refused the connection, with status {status}. {_CHECK_PROXY}"
        # A proxy on a laptop answers 502 or 503 until the network is up.
        return cls(said, may_pass=int(status) >= 500)


def session(settings: Settings, **options: Any) -> "aiohttp.ClientSession":
    """`aiohttp.ClientSession(**options)`, with the system's certificates and the owner's proxy.

    It chooses the proxy of each request, redirect and socket, whatever `proxy=` a caller passes.
    Requests fail with aiohttp's own errors, which `explain` words.
    """
    import aiohttp  # Slow to import, and most verbs fetch nothing.
    from yarl import URL

    async def route(
        request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        try:
            proxy = proxy_for(settings, str(request.url))
        except ProxyError as error:
            raise aiohttp.ClientConnectionError from error
        request.update_proxy(URL(proxy) if proxy else None, None, None)
        try:
            response = await send(request)
        except aiohttp.ClientHttpProxyError as error:
            raise aiohttp.ClientConnectionError from ProxyError.refused(error.status)
        except aiohttp.ClientConnectorError as error:
            # Through a proxy, its own name is the only one that is looked up here.
            if isinstance(error, aiohttp.ClientProxyConnectionError) or (
                proxy and isinstance(error, aiohttp.ClientConnectorDNSError)
            ):
                raise aiohttp.ClientConnectionError from ProxyError.unreachable()
            raise
        if proxy and response.status == 407:
            response.close()
            raise aiohttp.ClientConnectionError from ProxyError.refused(407)
        return response

    connector = aiohttp.TCPConnector(ssl=certificates(settings))
    return aiohttp.ClientSession(connector=connector, middlewares=(route,), **options)


def explain(error: BaseException) -> str:
    """The cause and remedy if a certificate or the proxy is at fault, and otherwise nothing."""
    for each in _causes(error):
        if isinstance(each, ProxyError):
            return str(each)
        if isinstance(each, ssl.SSLCertVerificationError):
            reason = getattr(getattr(each, "certificate_error", each), "verify_message", "")
            return (
                f"The server's certificate is not trusted ({str(reason).rstrip('.') or 'refused'})."
                " If your company inspects traffic, install its root certificate on this machine,"
                " or set SSL_CERT_FILE to that certificate's file."
            )
    return ""


def may_pass(error: BaseException) -> bool:
    """False for a refused certificate, or a proxy's refusal that waiting will not mend."""
    proxy = next((each for each in _causes(error) if isinstance(each, ProxyError)), None)
    return proxy.may_pass if proxy else not explain(error)


def certificates(settings: Settings) -> ssl.SSLContext:
    """The system's, and those of SSL_CERT_FILE and SSL_CERT_DIR besides."""
    return _certificates(settings.ssl_cert_file, settings.ssl_cert_dir)


def proxy_for(settings: Settings, address: str) -> str | None:
    """None for a direct connection. Raises `ProxyError` for a proxy that cannot be used."""
    target = urlsplit(address)
    names = ["HTTP_PROXY", "ALL_PROXY"]
    if target.scheme in _SECURE:
        names.insert(0, "HTTPS_PROXY")
    if any(_exempts(entry, target) for entry in re.split(r"[\s,;]+", settings.no_proxy.lower())):
        return None
    for name in names:
        if proxy := settings.value_of(name):
            return _usable(proxy, name)
    return _systems_proxy(target)


def is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host in ("localhost", "host.docker.internal")


@lru_cache(maxsize=4)
def _certificates(file: str, folder: str) -> ssl.SSLContext:
    import httpx2

    # This reads the keychain on macOS, where Python's own list may be empty.
    context = httpx2.create_ssl_context(trust_env=False)
    try:
        if file or folder:
            context.load_verify_locations(file or None, folder or None)
    except OSError:
        raise NetworkError(
            f"SSL_CERT_FILE ({file}) is not a readable file of certificates in PEM format. "
            "Correct it, or leave it unset to use the system's."
        ) from None
    return context


def _usable(proxy: str, name: str) -> str:
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if proxy.lower().startswith("socks"):
        raise ProxyError(
            f"{name} is a SOCKS address, and COSTA can use only an HTTP proxy. "
            "Set HTTPS_PROXY to the proxy's http:// address, or NO_PROXY to * to go without."
        )
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return proxy
    raise ProxyError(f"{name} is not a proxy's address. Write it as http://HOST:PORT.")


def _exempts(entry: str, target: SplitResult) -> bool:
    """An entry of NO_PROXY is *, a domain, an address or a range, perhaps with a port."""
    host = target.hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False)
    port = target.port or (443 if target.scheme in _SECURE else 80)
    domain = entry.rpartition("://")[2].removesuffix(f":{port}").strip("*.[]/")
    return entry == "*" or bool(domain and f".{host}".endswith(f".{domain}"))


def _systems_proxy(target: SplitResult) -> str | None:
    """The one in macOS's network settings."""
    from urllib.request import getproxies, proxy_bypass

    proxy = getproxies().get("https" if target.scheme in _SECURE else "http")
    if not proxy or proxy_bypass(target.hostname or ""):
        return None
    return _usable(proxy, "The system's proxy")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: set[int] = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
