"""Every test gets its own home and root, dummy keys, and addresses on loopback only."""

import os
import re
import shutil
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import hypothesis
import pytest

from costa_bot import Costa, Request
from costa_bot.root.starter import starter_files
from costa_bot.root.trust import trust
from tests.harness.bots import Bot, ServedBot
from tests.harness.folder import Folder
from tests.servers import messages_api
from tests.servers import slack as local_slack

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")

NOBODY_LISTENS = "http://127.0.0.1:9"
_GIT_ALONE = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Clock:
    """Tuesday 12 January 2027, 08:00 in London, until a test moves it."""

    def __init__(self):
        self.now = datetime(2027, 1, 12, 8, 0, tzinfo=ZoneInfo("Europe/London"))

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    for name in list(os.environ):
        if re.match(r"(?i)(COSTA|SLACK|ANTHROPIC|GIT|XDG)_|.*_PROXY$", name):
            monkeypatch.delenv(name)
    values = {
        "HOME": tmp_path / "user",
        "COSTA_HOME": tmp_path / "home",
        "COSTA_ROOT": tmp_path / "root",
        "SLACK_API_URL": f"{NOBODY_LISTENS}/api/",
        "ANTHROPIC_BASE_URL": NOBODY_LISTENS,
    }
    for name, value in (values | _GIT_ALONE).items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("starter"))
    for name, text in starter_files().items():
        folder.write(name, text)
    folder.write("costa.toml", 'format = 1\ntimezone = "Europe/London"\n')
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _GIT_ALONE.items():
            patch.setenv(name, value)
        folder.git("init", "--quiet", "--initial-branch=main", "--template=")
        folder.commit("Start")
    return folder


@pytest.fixture
def root(starter, tmp_path):
    """A trusted starter root in London."""
    path = shutil.copytree(starter.path, tmp_path.resolve() / "root")
    trust(tmp_path / "home", path)
    return Folder(path)


@pytest.fixture
def shared_data():
    """Public files by others, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test files are absent")
    return folder


@pytest.fixture
async def model(monkeypatch):
    async with messages_api.MessagesAPI() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", messages_api.KEY)
        yield server
    assert not server.violations


@pytest.fixture
async def slack(monkeypatch, clock, request):
    now = {} if "served" in request.fixturenames else {"now": lambda: clock().timestamp()}
    async with local_slack.Slack(**now) as server:
        monkeypatch.setenv("SLACK_API_URL", f"{server.url}/api/")
        monkeypatch.setenv("SLACK_BOT_TOKEN", local_slack.BOT_TOKEN)
        monkeypatch.setenv("SLACK_APP_TOKEN", local_slack.APP_TOKEN)
        monkeypatch.setenv("COSTA_OWNER", local_slack.OWNER)
        yield server
    assert not server.violations


@pytest.fixture
async def costa(root, model, clock):
    async with Costa(clock=clock) as instance:
        yield instance


@pytest.fixture
def ask(costa):
    """`await ask("hello")` or `await ask("!brief")`, with no Slack in between."""
    return lambda text="", **more: costa.run(Request(text, **more))


@pytest.fixture
async def ask_without_model(root, clock, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    async with Costa(clock=clock) as instance:
        yield lambda text="", **more: instance.run(Request(text, **more))


@pytest.fixture
async def bot(root, slack, model, clock):
    running = Bot(slack, clock)
    await running.start()
    yield running
    await running.stop()


@pytest.fixture
async def served(root, slack, model, tmp_path):
    running = ServedBot(slack, tmp_path / "serve.log")
    await running.start()
    yield running
    await running.stop()
