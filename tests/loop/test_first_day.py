"""The keys, models and networks that a company really hands out."""

import pytest

from costa_bot import Costa, Request
from costa_bot.loop import claude
from tests.conftest import NOBODY_LISTENS
from tests.servers.messages_api import KEY, MessagesAPI
from tests.servers.proxy import Proxy, make_certificate
from tests.servers.script import read_file, say


@pytest.fixture
def ask(root, model, clock, monkeypatch):
    monkeypatch.setattr(claude, "RETRY_PAUSES", (0,))
    model.otherwise = say("Yes.")

    async def afresh(text="hello", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        async with Costa(clock=clock) as costa:
            return await costa.run(Request(text))

    return afresh


async def test_a_key_with_no_workspace_names_the_setting_and_works_with_it(ask, model):
    model.workspace = "wrkspc_01Dummy"
    assert "set ANTHROPIC_WORKSPACE_ID" in (await ask()).text
    assert "Correct ANTHROPIC_WORKSPACE_ID" in (await ask(ANTHROPIC_WORKSPACE_ID="wrkspc_x")).text
    assert "is not an id" in (await ask(ANTHROPIC_WORKSPACE_ID="Équipe 1")).text
    assert (await ask(ANTHROPIC_WORKSPACE_ID=model.workspace)).text == "Yes."


async def test_a_model_that_refuses_effort_just_works_and_is_not_sent_it_again(ask, model):
    model.will(read_file("tasks.md"))
    assert (await ask(COSTA_MODEL="claude-sonnet-4-5")).text == "Yes."
    assert (model.refusals, len(model.requests)) == (1, 2)
    await ask(COSTA_MODEL="claude-sonnet-5-6")
    assert model.last.body["output_config"]["effort"]


async def test_a_model_with_no_price_counts_at_a_stated_one(ask, root):
    root.configure("[limits]\ndaily_usd = 0.01")
    await ask(COSTA_MODEL="acme/claude-next")
    paused = await ask()
    assert (paused.status, "$15 in and $75 out" in paused.text) == ("limit", True)
    assert "unknown cost (acme/claude-next) counted as $0." in (await ask("!usage")).text
    root.configure('[prices."acme/claude-next"]\ninput = 0.01\noutput = 0.01')
    assert (await ask()).text == "Yes."


async def test_a_local_model_counts_only_if_it_is_given_a_price(ask, root):
    root.configure("[limits]\ndaily_usd = 0.01")
    await ask(COSTA_MODEL="mine")
    assert (await ask()).text == "Yes."
    assert "local model with no price does not count" in (await ask("!usage")).text
    root.configure("[prices.mine]\ninput = 50\noutput = 50")
    assert (await ask()).status == "limit"


async def test_the_model_is_reached_through_a_proxy_that_inspects_traffic(ask, tmp_path):
    secure = MessagesAPI()
    certificate, secure.tls = make_certificate(tmp_path)
    secure.otherwise = say("Securely.")
    async with secure, Proxy() as proxy:
        (tmp_path / "home/settings.env").write_text(f"https_proxy={proxy.url}\n")
        untrusted = await ask(ANTHROPIC_BASE_URL=secure.url, ANTHROPIC_API_KEY=KEY)
        assert "certificate is not trusted" in untrusted.text
        assert (await ask(SSL_CERT_FILE=certificate)).text == "Securely."
        assert proxy.carried == ["CONNECT", "CONNECT"]
        proxy.login = "robin:secret"
        assert "wants a name and password" in (await ask()).text
        assert "proxy cannot be reached" in (await ask(HTTPS_PROXY=NOBODY_LISTENS)).text
        assert (await ask(NO_PROXY="127.0.0.0/8")).text == "Securely."


async def test_a_socks_address_is_named_and_the_brief_still_comes(ask):
    assert "ALL_PROXY is a SOCKS address" in (await ask(ALL_PROXY="socks5://127.0.0.1:9")).text
    assert "Tue 12 Jan" in (await ask("!brief")).text
    assert (await ask(NO_PROXY="*")).text == "Yes."


async def test_a_proxys_password_is_a_secret(ask, model):
    proxy = "http://robin:long%40password@127.0.0.1:9"
    await ask(f"is {proxy} right, with long@password?", HTTPS_PROXY=proxy)
    assert "is http://[secret]@127.0.0.1:9 right, with [secret]?" in model.last.newest
