"""A bot in a process of its own, with the tests' Slack and model to itself, on loopback."""

import asyncio
import os
import re
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.harness.owner import Owner, shown
from tests.servers import messages_api
from tests.servers import slack as local_slack
from tests.servers.local import until
from tests.servers.script import say

ANSWER = "Hello. Nothing is urgent."
SERVE = ("costa_bot", "serve")
DELTA_CHARS = 20
PATIENCE = 600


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


@dataclass(frozen=True)
class Took:
    seconds: float
    processor: float
    """The seconds that the bot and its children worked, which other programs do not lengthen."""
    processor_by_then: float


class SlowableSlack(local_slack.Slack):
    delay = 0.0

    async def _api(self, request):
        await asyncio.sleep(self.delay)
        return await super()._api(request)

    def _check(self, name, arguments, token):
        arguments.pop("team_id", None)  # Bolt adds it to the floor's auth.test.
        return super()._check(name, arguments, token)


class TimedModel(messages_api.MessagesAPI):
    on_request: Callable[[], None]

    async def _messages(self, request):
        await request.read()
        self.on_request()
        return await super()._messages(request)

    def _blocks(self, body, step):
        """Text comes a few words at a time, however long it is."""
        for opening, deltas in super()._blocks(body, step):
            text = "".join(delta.get("text", "") for delta in deltas)
            pieces = (text[at : at + DELTA_CHARS] for at in range(0, len(text), DELTA_CHARS))
            yield opening, [{"type": "text_delta", "text": each} for each in pieces] or deltas


class Rig:
    def __init__(
        self, slack: SlowableSlack, model: TimedModel, pid: int, root: Path, started_in: float
    ) -> None:
        self.slack, self.model, self.root, self.started_in = slack, model, root, started_in
        self.owner, self._pid = Owner(slack, lambda: True), pid
        self._requests: list[tuple[float, float]] = []
        model.on_request = lambda: self._requests.append(self._now())

    async def dm(self, text: str = "hello", answer: str = ANSWER) -> Took:
        """From sending it to the model having the whole request. It waits for the answer."""
        self._requests.clear()
        began = await self._answered(text, answer)
        ended = self._requests[0] if self._requests else self._now()
        await asyncio.sleep(0.05)
        return _between(began, ended)

    async def verb(self, text: str, answer: str = "") -> Took:
        """From sending it to the answer being posted."""
        return _between(await self._answered(text, answer), self._now())

    async def home(self) -> Took:
        before, began = len(self.slack.homes), self._now()
        opened = {"type": "app_home_opened", "tab": "home", "user": local_slack.OWNER}
        await self.slack.send_event(opened)
        await until(lambda: len(self.slack.homes) > before, "Home", PATIENCE)
        return _between(began, self._now())

    async def settle(self) -> None:
        """Waits until the bot is idle and has no child, whose time would count when it ends."""
        before = -1.0
        while (now := self.processor()) - before > 0.005 or self._has_a_child():
            before = now
            await asyncio.sleep(0.3)

    def posts(self, answer: str = ANSWER) -> int:
        """Finished ones: a message that is still being written ends in an ellipsis."""
        texts = [shown(each) for each in self.slack.messages.values() if "versions" in each]
        texts += (each["content"] for each in self.slack.uploads)
        return sum(answer in text and not text.endswith("…") for text in texts)

    def processor(self) -> float:
        """Seconds so far, with those of its finished children, such as git."""
        children = sum(map(int, _status(self._pid)[13:15])) / os.sysconf("SC_CLK_TCK")
        # What clock_getcpuclockid(3) gives, which Python lacks. /proc counts only in hundredths.
        return time.clock_gettime(~self._pid << 3 | 2) + children

    def resident_mib(self) -> float:
        return int(_status(self._pid)[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def _has_a_child(self) -> bool:
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # It has just ended.
                if int(_status(process.name)[1]) == self._pid:
                    return True
        return False

    def _now(self) -> tuple[float, float]:
        return time.perf_counter(), self.processor()

    async def _answered(self, text: str, answer: str) -> tuple[float, float]:
        before, event = self.posts(answer), self.owner.message(text)
        began = self._now()
        await self.slack.send_event(event)
        await until(lambda: self.posts(answer) > before, f"the answer to {text}", PATIENCE)
        return began


def _status(pid: int | str) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def _between(began: tuple[float, float], ended: tuple[float, float]) -> Took:
    return Took(ended[0] - began[0], ended[1] - began[1], ended[1])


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
            await until(lambda: slack.sockets, f"{module[0]} to connect", PATIENCE)
            yield Rig(slack, model, process.pid, folder / "root", time.perf_counter() - began)
        finally:
            process.terminate()
            await process.wait()
        if faults := slack.violations + model.violations:
            raise SystemExit(f"{module[0]} broke the servers' rules: {faults[:3]}")
