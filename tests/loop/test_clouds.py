"""Every address is on loopback and every credential is named, so no library searches for one."""

import json
import os
import sys

import pytest

from costa_bot import Costa, Request
from costa_bot.errors import CostaError
from costa_bot.settings import Settings
from tests.servers.messages_clouds import AWS_KEY_ID, CloudFront
from tests.servers.script import read_file, say


@pytest.fixture
def set_env(monkeypatch):
    def each(**values):
        for name, value in values.items():
            monkeypatch.setenv(name, str(value))

    return each


@pytest.fixture
async def front(model, monkeypatch, set_env, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "GOOGLE_", "CLOUD")):
            monkeypatch.delenv(name)
    async with CloudFront(model) as server:
        set_env(
            ANTHROPIC_API_KEY="",
            ANTHROPIC_BEDROCK_BASE_URL=server.url,
            ANTHROPIC_VERTEX_BASE_URL=f"{server.url}/v1",
            AWS_EC2_METADATA_DISABLED="true",
            AWS_ACCESS_KEY_ID=AWS_KEY_ID,
            AWS_SECRET_ACCESS_KEY="dummy",
            GOOGLE_APPLICATION_CREDENTIALS=tmp_path / "google.json",
        )
        yield server


@pytest.fixture
def bedrock(front, set_env, tmp_path):
    pytest.importorskip("boto3")
    set_env(
        COSTA_PROVIDER="bedrock",
        # The SDK keeps one session, with its credentials, for each region.
        AWS_REGION=f"dummy-{abs(hash(tmp_path))}",
        COSTA_MODEL="us.anthropic.claude-sonnet-5-6",
        COSTA_SMALL_MODEL="us.anthropic.claude-haiku-5-5",
    )


@pytest.fixture
def vertex(front, set_env, tmp_path):
    pytest.importorskip("google.auth")
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = rsa.generate_private_key(65537, 2048)
    account = {
        "type": "service_account",
        "project_id": "dummy",
        "client_email": "dummy@example.com",
        "token_uri": f"{front.url}/token",
        "private_key": key.private_bytes(
            Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
        ).decode(),
    }
    (tmp_path / "google.json").write_text(json.dumps(account))
    set_env(COSTA_PROVIDER="vertex", CLOUD_ML_REGION="eu", ANTHROPIC_VERTEX_PROJECT_ID="dummy")


@pytest.fixture
def ask(root, clock):
    async def afresh(text):
        async with Costa(clock=clock) as costa:
            return await costa.run(Request(text))

    return afresh


@pytest.mark.parametrize("cloud", ["bedrock", "vertex"])
async def test_a_turn_with_a_tool_is_answered_cached_and_priced(cloud, request, front, ask, model):
    request.getfixturevalue(cloud)
    model.will(read_file("tasks.md"), say("Nothing is due."))
    assert (await ask("what is due?")).text == "Nothing is due."
    assert len(front.seen) == 2
    [row] = (await ask("!usage")).data
    assert row["cached"] > 0
    assert row["usd"] > 0


@pytest.mark.parametrize(("cloud", "module"), [("bedrock", "boto3"), ("vertex", "google.auth")])
async def test_a_missing_extra_is_named(cloud, module, front, ask, set_env, monkeypatch):
    for name in (module, f"{module}.transport.requests"):
        monkeypatch.setitem(sys.modules, name, None)
    set_env(COSTA_PROVIDER=cloud)
    assert (await ask("hello")).text.endswith(f"needs an extra. Install costa-bot[{cloud}].")
    assert "Tue 12 Jan" in (await ask("!brief")).text


@pytest.mark.parametrize(
    ("cloud", "change", "said"),
    [
        ("bedrock", {"AWS_REGION": ""}, "Set AWS_REGION to use"),
        ("bedrock", {"COSTA_SMALL_MODEL": ""}, "such as global.anthropic.claude-haiku-5-5"),
        ("bedrock", {"AWS_PROFILE": "absent"}, "no usable credentials. Set AWS_PROFILE"),
        ("bedrock", {"AWS_SECRET_ACCESS_KEY": ""}, "no usable credentials. Set AWS_PROFILE"),
        ("bedrock", {"AWS_ACCESS_KEY_ID": "another"}, "Bedrock refused access"),
        ("vertex", {"ANTHROPIC_VERTEX_PROJECT_ID": ""}, "Set ANTHROPIC_VERTEX_PROJECT_ID to"),
        ("vertex", {"GOOGLE_APPLICATION_CREDENTIALS": os.devnull}, "no usable credentials. Run"),
    ],
)
async def test_what_is_missing_is_said_in_a_line(cloud, change, said, request, front, ask, set_env):
    request.getfixturevalue(cloud)
    set_env(**change)
    outcome = await ask("hello")
    assert (outcome.status, said in outcome.text, "\n" in outcome.text) == ("failed", True, False)
    assert len(front.seen) <= 1


@pytest.mark.parametrize("name", ["COSTA_PROVIDER", "COSTA_MODEL_TIMEOUT"])
def test_a_bad_setting_is_named(name, monkeypatch):
    monkeypatch.setenv(name, "azure")
    with pytest.raises(CostaError, match=name):
        Settings.load()
