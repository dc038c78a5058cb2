"""One proxy and one set of certificates serve every connection."""

import aiohttp
import pytest
from aiohttp import web

from costa_bot import network
from costa_bot.errors import CostaError
from costa_bot.settings import Settings
from tests.conftest import NOBODY_LISTENS
from tests.servers.local import LocalServer
from tests.servers.proxy import Proxy, make_certificate


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("certificate"))


@pytest.fixture
async def proxy():
    async with Proxy() as running:
        yield running


@pytest.fixture
async def site(company):
    async def hello(request):
        return web.Response(text="Hello")

    async def socket(request):
        opened = web.WebSocketResponse()
        await opened.prepare(request)
        await opened.send_str("Hello")
        return opened

    server = LocalServer()
    server.tls = company[1]
    server.app.add_routes([web.get("/", hello), web.get("/socket", socket)])
    async with server:
        yield server


@pytest.fixture
def trusting(company, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(company[0]))


async def get(address, **options):
    """The page, or the explanation."""
    try:
        async with network.session(Settings.load()) as session:
            return await (await session.get(address, **options)).text()
    except aiohttp.ClientError as error:
        return network.explain(error)


async def test_a_certificate_error_is_called_one(site):
    said = await get(site.url)
    assert "certificate is not trusted (self" in said
    assert "SSL_CERT_FILE" in said


async def test_another_failure_is_not_blamed_on_a_certificate_or_proxy():
    assert await get(NOBODY_LISTENS) == ""


async def test_the_settings_file_gives_the_proxy_of_pages_and_sockets(
    site, proxy, company, tmp_path, monkeypatch
):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    proxy.login = "robin:p@ss"
    address = proxy.url.replace("//", "//robin:p%40ss@")
    (tmp_path / "home").mkdir()
    (tmp_path / "home/settings.env").write_text(
        f"HTTPS_PROXY={address}\nSSL_CERT_FILE={company[0]}\n"
    )
    assert await get(site.url) == "Hello"
    async with network.session(Settings.load()) as session:
        socket = await session.ws_connect(site.url.replace("https", "wss") + "/socket")
        assert await socket.receive_str() == "Hello"
    assert proxy.carried == ["CONNECT", "CONNECT"]


async def test_no_proxy_holds_even_when_a_library_passes_the_proxy(
    site, proxy, trusting, monkeypatch
):
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("no_proxy", "example.com, 127.0.0.1")
    assert await get(site.url, proxy=proxy.url) == "Hello"
    assert not proxy.carried


async def test_each_failure_of_the_proxy_is_named(site, proxy, trusting, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    proxy.login = "robin:secret"
    assert "wants a name and password" in await get(site.url)
    assert "wants a name and password" in await get(NOBODY_LISTENS)
    proxy.login, proxy.blocks = "", True
    assert "refused the connection, with status 403" in await get(site.url)
    for address, said in {
        NOBODY_LISTENS: "The proxy cannot be reached",
        "socks5h://127.0.0.1:9": "HTTPS_PROXY is a SOCKS address",
        "http://127.0.0.1:port": "HTTPS_PROXY is not a proxy's address",
    }.items():
        monkeypatch.setenv("HTTPS_PROXY", address)
        assert said in await get(site.url)


@pytest.mark.parametrize(
    ("no_proxy", "address", "direct"),
    [
        ("*", "https://slack.example", True),
        ("slack.example", "wss://primary.slack.example/link", True),
        ("*.Slack.example", "https://files.slack.example", True),
        (".slack.example", "https://slack.example", True),
        ("slack.example", "https://notslack.example", False),
        ("slack.example:443", "https://slack.example", True),
        ("slack.example:8443", "https://slack.example", False),
        ("a.example 192.0.2.0/24", "http://192.0.2.7:8080", True),
        ("192.0.2.0/24", "http://198.51.100.7", False),
        ("::1", "http://[::1]:8080", True),
        (",", "https://slack.example", False),
    ],
)
def test_no_proxy_is_read_as_people_write_it(no_proxy, address, direct):
    settings = Settings(all_proxy="proxy.example:3128", no_proxy=no_proxy)
    assert network.proxy_for(settings, address) == (None if direct else "http://proxy.example:3128")


def test_a_socks_address_does_no_harm_beside_an_http_one():
    settings = Settings(all_proxy="socks5://127.0.0.1:9", https_proxy=NOBODY_LISTENS)
    assert network.proxy_for(settings, "https://slack.example") == NOBODY_LISTENS


def test_a_missing_certificate_file_is_named(tmp_path):
    with pytest.raises(CostaError, match=r"SSL_CERT_FILE .*gone\.pem"):
        network.certificates(Settings(ssl_cert_file=str(tmp_path / "gone.pem")))


def test_a_certificate_in_the_home_of_nobody_is_an_error_and_no_crash(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "~no-such-user/company.pem")
    with pytest.raises(CostaError, match=r"SSL_CERT_FILE .*~no-such-user/company\.pem"):
        network.certificates(Settings.load())
