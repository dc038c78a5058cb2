"""A bot in a process of its own, with the tests' Slack and model to itself, on loopback."""

import asyncio
import os
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from tests.harness.owner import Owner, shown
from tests.servers import messages_api
from tests.servers import slack as local_slack
from tests.servers.local import until
from tests.servers.script import say

ANSWER = "Hello. Nothing is urgent."


def environment(folder: Path, slack: str, model: str) -> dict[str, str]:
    """Dummy keys and loopback addresses, with none of the user's own settings."""
    theirs = re.compile(r"(?i)(COSTA|SLACK|ANTHROPIC|GIT|XDG)_|.*_PROXY$")
    return {name: value for name, value in os.environ.items() if not theirs.match(name)} | {
        "HOME": str(folder),
        "COSTA_HOME": str(folder / "home"),
        "COSTA_ROOT": str(folder / "root"),
        "COSTA_OWNER": local_slack.OWNER,
        "SLACK_API_URL": f"{slack}/api/",
        "SLACK_BOT_TOKEN": local_slack.BOT_TOKEN,
        "SLACK_APP_TOKEN": local_slack.APP_TOKEN,
        "ANTHROPIC_BASE_URL": model,
        "ANTHROPIC_API_KEY": messages_api.KEY,
    }


def resident_mib(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


class SlowableSlack(local_slack.Slack):
    delay = 0.0

    async def _api(self, request):
        await asyncio.sleep(self.delay)
        return await super()._api(request)

    def _check(self, name, arguments, token):
        arguments.pop("team_id", None)  # Bolt adds it to the floor's auth.test.
        return super()._check(name, arguments, token)


class TimedModel(messages_api.MessagesAPI):
    arrived = 0.0

    async def _messages(self, request):
        await request.read()
        self.arrived = time.perf_counter()
        return await super()._messages(request)


class Rig:
    def __init__(self, slack: SlowableSlack, model: TimedModel, process, started_in: float) -> None:
        self.slack, self.model, self.process, self.started_in = slack, model, process, started_in
        self.owner = Owner(slack, lambda: True)

    async def dm(self, text: str = "hello", answer: str = ANSWER, **where: str) -> float:
        """Returns the seconds from sending it to the model having the whole request."""
        before, event = self.posts(answer), self.owner.message(text, **where)
        sent = time.perf_counter()
        await self.slack.send_event(event)
        await until(lambda: self.posts(answer) > before, f"the answer to {text}", 120)
        took = self.model.arrived - sent
        await asyncio.sleep(0.05)
        return took

    def posts(self, answer: str = ANSWER) -> int:
        """Finished ones: a message that is still being written ends in an ellipsis."""
        texts = (shown(each) for each in self.slack.messages.values() if "versions" in each)
        return sum(answer in text and not text.endswith("…") for text in texts)


@asynccontextmanager
async def running(folder: Path, *module: str) -> AsyncIterator[Rig]:
    async with SlowableSlack() as slack, TimedModel() as model:
        model.otherwise = say(ANSWER)
        began = time.perf_counter()
        with (folder / "out.txt").open("wb") as out, (folder / "log.txt").open("wb") as log:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", *module),
                env=environment(folder, slack.url, model.url),
                stdout=out,
                stderr=log,
            )
        try:
            await until(lambda: slack.sockets, f"{module[0]} to connect", 120)
            yield Rig(slack, model, process, time.perf_counter() - began)
        finally:
            process.terminate()
            await process.wait()
        if faults := slack.violations + model.violations:
            raise SystemExit(f"{module[0]} broke the servers' rules: {faults[:3]}")
