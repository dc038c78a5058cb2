"""Mixed requests against the real `costa serve`, with faults: `python -m benchmarks.soak [COUNT]`.

Slack and the model are the tests' servers on loopback. The seed fixes the requests and the faults,
though not the instant at which a kill lands. The last 40% has no kills, so that memory can grow.
"""

import argparse
import asyncio
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.soak_checks import Asked, faults_in
from costa_bot.settings import Settings
from costa_bot.state.store import Store
from tests.harness.bots import ServedBot
from tests.harness.folder import Folder
from tests.harness.owner import ELSEWHERE, share
from tests.servers import messages_api
from tests.servers import slack as local_slack
from tests.servers.local import until
from tests.servers.script import append_file, read_file, say

REQUESTS = {"forward": 3, "shortcut": 1, "todo": 3, "write": 3, "chat": 4, "thread": 3, "agenda": 3}
FAULTS = {"kill": 0.015, "disconnect": 0.015, "429": 0.03, "lost response": 0.02, "hand edit": 0.04}
METHODS = ("chat.postMessage", "chat.update", "chat.startStream", "conversations.history")
IN_FLIGHT = 6
KILLS_UNTIL = 0.6
MAX_GROWTH = 0.05


class Soak:
    def __init__(self, bot: ServedBot, root: Folder, store: Store, seed: int) -> None:
        self.bot, self.slack, self.root, self.store = bot, bot.slack, root, store
        self.chance = random.Random(seed)
        self.asked: list[Asked] = []
        self.hand_edits: list[str] = []
        self.faults: Counter[str] = Counter()
        self.megabytes: list[float] = []
        self._threads: list[str] = []

    async def run(self, count: int, deadline: float) -> None:
        while len(self.asked) < count and time.monotonic() < deadline:
            await until(lambda: len(self.store.inbox.unanswered()) < IN_FLIGHT, "answers", 120)
            await self._ask(is_live=True)
            may_kill = len(self.asked) < count * KILLS_UNTIL
            for fault, odds in FAULTS.items():
                if self.chance.random() < odds and (may_kill or fault != "kill"):
                    self.faults[fault] += 1
                    await self._cause(fault, count - len(self.asked))
            if not may_kill and len(self.asked) % 5 == 0:
                self.megabytes.append(await asyncio.to_thread(_resident, self.bot.process.pid))
            if len(self.asked) % 100 == 0:
                print(f"{len(self.asked):,} requests", file=sys.stderr)
        await until(self._all_answered, "the last answers", 180)

    def _all_answered(self) -> bool:
        arrived = all(self.store.inbox.has(each.key) for each in self.asked)
        return arrived and not self.store.inbox.unanswered()

    async def _ask(self, *, is_live: bool) -> None:
        [kind] = self.chance.choices(list(REQUESTS), list(REQUESTS.values()))
        token, their_ts = f"tk{len(self.asked):06}", f"1799{len(self.asked):06}.000100"
        if kind == "shortcut" and is_live:
            message = {"type": "message", "user": "U0PRIYA", "ts": their_ts, "text": token}
            shortcut = {"type": "message_action", "callback_id": "costa_save", "message": message}
            who = {"user": {"id": local_slack.OWNER}, "trigger_id": token}
            await self.slack.send("interactive", {**shortcut, **who, "channel": ELSEWHERE})
            self.asked.append(Asked("save", token, f"interaction {token}"))
            return
        if kind in ("forward", "shortcut"):
            event = self.bot.message("", attachments=[share(token, ts=their_ts)])
            self.asked.append(Asked("save", token, f"share {event['ts']}"))
        else:
            text = {"todo": f"!todo Chore {token}", "agenda": "!agenda"}.get(kind)
            in_thread = kind == "thread" and self._threads
            where = {"thread_ts": self.chance.choice(self._threads[-5:])} if in_thread else {}
            event = self.bot.message(text or f"{kind} {token}", **where)
            self.asked.append(Asked(kind, token, f"message {event['ts']}"))
            self._threads += [event["ts"]] if kind == "chat" else []
        deliveries = 2 if self.chance.random() < 0.05 else 1
        for attempt in range(deliveries if is_live else 0):
            await self.slack.send_event(event, attempt)

    async def _cause(self, fault: str, requests_left: int) -> None:
        if fault in ("429", "lost response"):
            error = "ratelimited" if fault == "429" else "lost"
            self.slack.fail_next(self.chance.choice(METHODS), error)
        elif fault == "hand edit":
            self.hand_edits.append(token := f"hand{len(self.hand_edits):06}")
            with (self.root.path / self.chance.choice(["tasks.md", "log.md"])).open("a") as file:
                file.write(f"- [ ] {token}\n")
        else:
            await asyncio.sleep(self.chance.random() * 0.3)
            if fault == "kill":
                await self.bot.stop(kill=True)
            for _ in range(min(self.chance.randrange(4), requests_left)):
                await self._ask(is_live=False)
            if fault == "kill":
                await self.bot.start()
            else:
                await self.slack.disconnect(self.chance.choice(["refresh", "closed", "dropped"]))


def _resident(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def _reply(model: messages_api.MessagesAPI, seen: messages_api.Seen) -> object:
    model.requests.clear()
    if seen.results:
        return say("That is all done now.")
    asked = re.search(r"write (tk\d+)$", seen.newest)
    return append_file("log.md", f"- {asked[1]}\n") if asked else read_file("Agent.md")


def _isolate(folder: Path, slack: str, model: str) -> None:
    for name in list(os.environ):
        if re.match(r"(?i)(COSTA|SLACK|ANTHROPIC|GIT|XDG)_|.*_PROXY$", name):
            del os.environ[name]
    os.environ.update(
        HOME=str(folder),
        COSTA_HOME=str(folder / "home"),
        COSTA_ROOT=str(folder / "root"),
        COSTA_OWNER=local_slack.OWNER,
        SLACK_API_URL=f"{slack}/api/",
        SLACK_BOT_TOKEN=local_slack.BOT_TOKEN,
        SLACK_APP_TOKEN=local_slack.APP_TOKEN,
        ANTHROPIC_BASE_URL=model,
        ANTHROPIC_API_KEY=messages_api.KEY,
    )


def _new_root(path: Path) -> Folder:
    subprocess.run([sys.executable, "-m", "costa_bot", "init"], check=True, capture_output=True)
    root = Folder(path)
    root.write("costa.toml", "format = 1\n[limits]\ndaily_usd = 1e6\n")
    root.write("log.md", "# Log\n")
    root.commit()
    return root


async def soak(folder: Path, count: int, seed: int, minutes: float) -> list[str]:
    async with local_slack.Slack() as slack, messages_api.MessagesAPI() as model:
        _isolate(folder, slack.url, model.url)
        model.otherwise = lambda seen: _reply(model, seen)
        root, bot = _new_root(folder / "root"), ServedBot(slack, folder / "serve.log")
        store, began = Store(Settings.load().state_folder()), time.monotonic()
        trial, problems = Soak(bot, root, store, seed), []
        try:
            await bot.start()
            await trial.run(count, began + minutes * 60)
            if len(trial.asked) < count:
                problems.append("Time ran out. What was asked until then is checked.")
        except AssertionError as error:
            problems.append(f"It did not finish: {error}")
        finally:
            sockets, status = len(slack.sockets), await bot.stop()
        print(f"{len(trial.asked):,} requests in {time.monotonic() - began:.0f} s, seed {seed}")
        print("Faults:", ", ".join(f"{n} × {fault}" for fault, n in sorted(trial.faults.items())))
        problems += [*slack.violations, *model.violations, *_growth(trial.megabytes)]
        problems += faults_in(root, store, slack, trial.asked, trial.hand_edits)
        if (sockets, status) != (1, 0):
            problems.append(f"It ended with {sockets} sockets and status {status}")
        if "Traceback" in bot.log.read_text():
            problems.append("The log holds a traceback")
        store.close()
        return problems


def _growth(megabytes: list[float]) -> list[str]:
    """Between the second and last quarters of the time without kills. The first is warm-up."""
    if (quarter := len(megabytes) // 4) < 5:
        print("Memory: too few requests to judge")
        return []
    early, late = map(statistics.median, (megabytes[quarter : 2 * quarter], megabytes[-quarter:]))
    print(f"Memory: {early:.1f} MB, then {late:.1f} MB")
    return [f"Memory grew by over {MAX_GROWTH:.0%}"] if late > early * (1 + MAX_GROWTH) else []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--minutes", type=float, default=40, help="ask nothing more after this long"
    )
    parser.add_argument("--keep", type=Path, help="a new folder for the root, state and log")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.keep:
            args.keep.mkdir()
        folder = (args.keep or Path(scratch)).resolve()
        problems = asyncio.run(soak(folder, args.count, args.seed, args.minutes))
    print(
        *problems[:40] or ["Nothing lost, doubled or posted elsewhere. git fsck is clean."],
        sep="\n",
    )
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
