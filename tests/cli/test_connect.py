"""`costa connect`, and what `setup` keeps and offers for a company's services."""

import json
import socket
import sys
from urllib.parse import urlsplit

import pytest

from costa_bot.cli.setup import consent, services, wizard
from costa_bot.settings import Settings
from tests.harness.accounts import Talk, both_services, browse, sign_in
from tests.harness.shell import costa_command
from tests.servers import google
from tests.servers.messages_api import KEY
from tests.servers.proxy import Proxy
from tests.servers.script import say

only_google = pytest.mark.parametrize("service", ["google"], indirect=True)


@pytest.fixture(autouse=True)
async def servers(monkeypatch, root):
    monkeypatch.setattr(consent, "WAIT_SECONDS", 30)
    async with both_services(monkeypatch) as both:
        yield both


@pytest.fixture(params=["google", "microsoft"])
def service(request, servers):
    server = servers[request.param]
    server.events = [server.item("Budget", "2027-01-12T09:00", "2027-01-12T10:00")]
    return server


@pytest.fixture
def talk(monkeypatch, capsys):
    return Talk(monkeypatch, capsys)


@pytest.fixture
def agenda(ask_without_model):
    """From a COSTA that was running before the sign-in."""

    async def today():
        return (await ask_without_model("!agenda")).text

    return today


@pytest.fixture
def connect(talk):
    async def by_pasting(service, answers=None):
        async with talk.running("connect", service.name, answers=answers or service.answers):
            talk.type(await talk.allow())
        return talk.finished

    return by_pasting


async def test_from_the_browser_to_the_agenda_and_out_again(service, talk, shell, agenda, tmp_path):
    async with talk.running("connect", service.name, answers=service.answers):
        back = await talk.allow()
        assert (await browse(back.replace("state=", "state=x")))[0] == 400
        assert (await browse(back))[0] == 200
    printed = talk.finished.out + talk.finished.err
    assert (talk.finished.status, "is connected, read-only" in printed) == (0, True)
    assert not [secret for secret in (*service.issued, "dummy-client-secret") if secret in printed]
    assert Settings.load().sign_in_file(service.name).stat().st_mode & 0o777 == 0o600
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(back).port))
    assert "09:00–10:00 Budget" in await agenda()
    assert "It was fetched" in (await costa_command("doctor", "--online")).out

    assert "is disconnected" in (await shell("connect", service.name, "--remove")).out
    assert "No calendar is connected" in await agenda()
    left = [file for file in (tmp_path / "home").rglob("*") if file.is_file()]
    assert not [file for file in left if service.issued[1].encode() in file.read_bytes()]
    assert [file.name for file in left if file.parent.name == "calendars"] == ["lock"]


async def test_a_pasted_address_works_and_enter_keeps_the_client(service, connect):
    assert "1. At https://" in (await connect(service)).out
    again = await connect(service, [""] * (1 + (service.name == "microsoft")))
    assert (again.status, "1. At" in again.out) == (0, False)


async def test_an_address_with_another_state_is_not_exchanged(service, talk):
    async with talk.running("connect", service.name, answers=service.answers):
        talk.type((await talk.allow()).replace("state=", "state=x"))
    assert (talk.finished.status, service.issued) == (1, [])
    assert "does not answer this sign-in" in talk.finished.err


@pytest.mark.parametrize(
    ("service", "description", "said"),
    [
        ("google", "admin_policy_enforced", "Workspace administrator must allow"),
        ("google", "", "Access was not granted"),
        ("microsoft", "AADSTS90094: Admin consent is required.", "an administrator's consent"),
        ("microsoft", "AADSTS53003: Blocked.", "conditional access"),
        ("microsoft", "AADSTS1: Something new.", "It said: access_denied AADSTS1: Something new."),
    ],
    indirect=["service"],
)
async def test_a_refusal_has_its_remedy_and_spares_the_sign_in_that_works(
    service, connect, agenda, description, said
):
    await sign_in(service)
    service.consent_error = {"error": "access_denied", "error_description": description}
    finished = await connect(service)
    assert (finished.status, said in finished.err) == (1, True)
    assert "Budget" in await agenda()


@only_google
async def test_what_goes_wrong_at_google_is_named(service, connect):
    assert "that client id and secret" in (await connect(service, (service.client_id, "no"))).err
    service.token_extras = {"scope": "openid"}
    assert "box was not ticked" in (await connect(service)).err
    service.token_extras = {"refresh_token_expires_in": 604799}
    assert "Google ends a sign-in after seven days" in (await connect(service)).out
    service.failures.append(google.failure(403, "accessNotConfigured"))
    assert "Enable the Google Calendar API" in (await connect(service)).err


@only_google
async def test_the_downloaded_client_file_is_enough(service, connect, shell, tmp_path):
    file = tmp_path / "client secret.json"
    client = {"client_id": service.client_id, "client_secret": service.client_secret}
    for content, said in (({"web": client}, "is a Web client"), ([], "not a Desktop client's")):
        file.write_text(json.dumps(content))
        assert said in (await shell("connect", "google", answers=[file])).err
    file.write_text(json.dumps({"installed": client}), "utf-8-sig")
    assert (await connect(service, [str(file).replace(" ", "\\ ")])).status == 0


async def test_wrong_usage_and_giving_up(shell, agenda, servers, monkeypatch):
    assert (await shell("connect", "yahoo")).status == 2
    assert "is not connected" in (await shell("connect", "Google", "--remove")).out
    assert "Run `costa connect google` to go on" in (await shell("connect", "google")).err
    monkeypatch.setattr(consent, "WAIT_SECONDS", 0)
    waited = await shell("connect", "microsoft", answers=servers["microsoft"].answers)
    assert ("No sign-in came" in waited.err, "adminconsent" in waited.out) == (True, True)
    assert "No calendar is connected" in await agenda()


@only_google
async def test_setup_says_why_there_is_no_secret_address_and_signs_in(service, talk, shell):
    public = await shell("setup", answers=("", "", "", f"{service.url}/robin/public/basic.ics"))
    assert "not the calendar's secret address" in public.err
    assert "sharing level hides it" in public.out
    async with talk.running("setup", answers=("", "", "", "google", *service.answers)):
        talk.type(await talk.allow(), "07:30")
    assert (talk.finished.status, "Google Calendar is connected" in talk.finished.out) == (0, True)


async def test_setup_asks_last_for_a_workspace_that_the_key_needs(shell, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setattr(wizard, "_OPTIONAL_STEPS", (services.ask_for_workspace,))
    model.workspace, model.otherwise = "wrkspc_01Dummy", say("Hello.")
    released = await shell("setup", answers=("", "", KEY, "", ""))
    assert (released.status, "set ANTHROPIC_WORKSPACE_ID" in released.out) == (0, True)
    assert (await shell("setup", answers=("", "", "", "", "", model.workspace))).status == 0
    assert Settings.load().anthropic_workspace_id == model.workspace


async def test_setup_keeps_and_tries_the_proxy(shell, model, monkeypatch):
    model.otherwise = say("Hello.")
    async with Proxy() as proxy:
        with monkeypatch.context() as shells:
            shells.setenv("http_proxy", proxy.url)
            shells.setenv("NO_PROXY", "intranet.example")
            assert (await shell("setup", answers=[""] * 5)).status == 0
        assert proxy.carried
    settings = Settings.load()
    assert (settings.http_proxy, settings.no_proxy) == (proxy.url, "intranet.example")


async def test_setup_keeps_the_cloud_and_says_that_it_does_not_work_yet(shell, monkeypatch):
    with monkeypatch.context() as shells:
        shells.setitem(sys.modules, "boto3", None)
        shells.setenv("COSTA_PROVIDER", "bedrock")
        shells.setenv("AWS_REGION", "dummy-1")
        finished = await shell("setup", answers=[""] * 4)
    assert (finished.status, "does not work yet. Amazon Bedrock needs" in finished.out) == (0, True)
    assert (Settings.load().costa_provider, Settings.load().aws_region) == ("bedrock", "dummy-1")
