import pytest

from costa_bot.errors import CostaError
from tests.harness.bots import Bot
from tests.servers import slack as local_slack
from tests.servers.proxy import Proxy, make_certificate


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("certificate"))


@pytest.fixture
async def slack(company, clock, monkeypatch):
    """Behind a certificate that the system does not trust."""
    server = local_slack.Slack(now=lambda: clock().timestamp())
    server.tls = company[1]
    async with server:
        monkeypatch.setenv("SLACK_API_URL", f"{server.url}/api/")
        monkeypatch.setenv("SLACK_BOT_TOKEN", local_slack.BOT_TOKEN)
        monkeypatch.setenv("SLACK_APP_TOKEN", local_slack.APP_TOKEN)
        monkeypatch.setenv("COSTA_OWNER", local_slack.OWNER)
        yield server
    assert not server.violations


async def test_a_certificate_error_is_called_one(root, slack, clock):
    with pytest.raises(CostaError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
        await Bot(slack, clock).start()


@pytest.mark.parametrize("no_proxy", ["", "127.0.0.1"])
async def test_calls_the_socket_and_downloads_all_go_by_the_proxy_settings(
    root, slack, clock, company, monkeypatch, no_proxy
):
    async with Proxy() as proxy:
        monkeypatch.setenv("SSL_CERT_FILE", str(company[0]))
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", no_proxy)
        bot = Bot(slack, clock)
        await bot.start()
        await bot.upload(slack.host("a.md", b"Fetched."))
        await bot.stop()
    assert root.read("documents/a.md") == "Fetched."
    # The calls, the socket and the download each need a tunnel of their own.
    assert not proxy.carried if no_proxy else proxy.carried.count("CONNECT") >= 3


async def test_it_waits_for_a_proxy_that_has_no_network_yet_and_not_for_a_ban(
    root, slack, clock, company, monkeypatch, caplog
):
    async with Proxy() as proxy:
        monkeypatch.setenv("SSL_CERT_FILE", str(company[0]))
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        proxy.outages = 1
        bot = Bot(slack, clock)
        await bot.start()
        await bot.stop()
        assert "status 503" in caplog.text and "Waiting for it" in caplog.text
        proxy.blocks = True
        with pytest.raises(CostaError, match="status 403"):
            await bot.start()
