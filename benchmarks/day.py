"""What a manager's day costs: `python -m benchmarks.day [--compare]`.

COSTA plays the day on the sample root against the local Messages API, on a clock that the script
moves. The dollars are COSTA's own count, as `usage` gives it, with the output.
`--compare` prices the same calls under every other choice of breakpoints.
"""

import argparse
import asyncio
import itertools
import random
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path

from benchmarks.archive import NOW, make_root, prose
from costa_bot import Costa, Request
from costa_bot.assembly.prompt import CONVERSATION, ONE_SHOT
from costa_bot.engine.compaction import AFTER_MESSAGES
from costa_bot.engine.spending import total
from costa_bot.loop.claude import Claude
from costa_bot.loop.model import Caching, Call, OnText, OnUsage, Reply
from costa_bot.loop.wire import request_body
from costa_bot.root.trust import trust
from costa_bot.settings import Settings
from costa_bot.state.calls import Usage
from tests.servers.local import until
from tests.servers.messages_api import KEY, MessagesAPI
from tests.servers.messages_cache import PromptCache
from tests.servers.script import Step, call, read_file, say

TARGET_USD = 0.28
CHAT_BYTES, ARTEFACT_BYTES, SUMMARY_BYTES = 600, 1_500, 1_000
CALL_TAKES = timedelta(seconds=10)

_PEOPLE = "context/agents/organisation/people.md"
_STYLE = "context/agents/profile/writing-style.md"
# When, what the owner says, and the tool call that the model makes before it answers.
DAY: list[tuple[str, str, Step | None]] = [
    ("07:30", "!brief", None),
    ("08:40", "What should I do first today?", None),
    ("08:42", "What did I promise Tomás?", read_file("1-1s/tomas-herrera/2026-12-29.md")),
    ("08:45", "How far is the plan?", read_file("documents/2027-01-05-on-call-plan.md")),
    ("09:20", "!prep Priya", None),
    ("10:02", "!note Priya: She will hand the rehearsal to Mei. Runbook by Thursday.", None),
    ("10:05", "Is the cutover date still realistic?", None),
    ("10:07", "What did the last sync say?", read_file("meeting-notes/2027-01-05-lantern-sync.md")),
    ("10:10", "Remind me to tell Lee", call("task", action="add", text="Tell Lee the new date")),
    ("10:20", "!meeting Lantern sync", None),
    ("11:20", "!prep Tomás", call("search", query="on-call pay")),
    ("12:05", "!journal Tomás took the plan well. Cutover moves by a week.", None),
    ("12:30", "How do I put the delay to Dana?", read_file(_PEOPLE)),
    ("12:33", "Make that shorter", None),
    ("12:39", "Does it sound like me?", read_file(_STYLE)),
    ("13:45", "!done Approve expenses", None),
    ("13:50", "!meeting Vendor review", call("search", query="Beaconly limit")),
    ("14:20", "!prep Mei", None),
    (
        "15:10",
        "What was our Beaconly limit?",
        read_file("meeting-notes/2026-07-17-vendor-review.md"),
    ),
    ("15:12", "So should we renew?", None),
    ("15:15", "What has Mei asked me for?", read_file("1-1s/mei-tanaka.md")),
    ("15:50", "!todo Ask Noor for a second quote by Thursday", None),
    ("16:00", "What is on tomorrow?", None),
    ("16:02", "What is missing?", read_file("documents/2027-01-01-priya-staff-packet.md")),
    ("16:06", "When could I finish it?", None),
    ("17:30", "!eod", None),
]


@dataclass(frozen=True)
class Sent:
    at: datetime
    task: str
    call: Call
    usage: Usage


class Recorder:
    """The real adapter, and the day's clock, which each call moves on."""

    def __init__(self, claude: Claude) -> None:
        self.claude, self.now = claude, NOW
        self.calls: list[tuple[datetime, Call]] = []

    async def reply(self, call: Call, on_text: OnText, on_usage: OnUsage) -> Reply:
        self.calls.append((self.now, call))
        reply = await self.claude.reply(call, on_text, on_usage)
        self.now += CALL_TAKES
        return reply


async def play(folder: Path, notes: int = 0) -> list[Sent]:
    root, home = make_root(folder / "root", notes).path, folder / "home"
    trust(home, root)
    async with MessagesAPI() as api:
        settings = Settings(
            costa_root=root, costa_home=home, anthropic_api_key=KEY, anthropic_base_url=api.url
        )
        model = Recorder(Claude(settings))
        api.cache.now = lambda: model.now
        async with Costa(settings=settings, model=model, clock=lambda: model.now) as costa:
            await _converse(costa, api, model)
            counted = costa.store.calls.since(NOW.date())
        await model.claude.close()
    assert not api.violations, api.violations
    assert not any(result["is_error"] for seen in api.requests for result in seen.results)
    pairs = zip(model.calls, counted, strict=True)
    return [Sent(at, task, call, usage) for (at, call), (_, task, usage) in pairs]


async def _converse(costa: Costa, api: MessagesAPI, model: Recorder) -> None:
    chance, history = random.Random(1), costa.store.conversations.history
    api.small_will(*(say(prose(chance, SUMMARY_BYTES)) for _ in DAY))
    for at, words, tool_call in DAY:
        model.now = datetime.combine(NOW.date(), time.fromisoformat(at), NOW.tzinfo)
        api.will(*filter(None, [tool_call]))
        api.otherwise = say(prose(chance, ARTEFACT_BYTES if words[0] == "!" else CHAT_BYTES))
        outcome = await costa.run(Request(words))
        assert outcome.status == "done", outcome.text
        await until(lambda: 2 * len(history("main").turns) < AFTER_MESSAGES, "the summary")


def dollars(usages: Iterable[Usage]) -> float:
    spend = total(usages, {})
    assert not spend.unpriced, spend.unpriced
    return spend.usd


def replayed(sent: Iterable[Sent], caching: Caching) -> Iterator[Usage]:
    cache = PromptCache()
    for each in sent:
        cache.now = lambda at=each.at: at
        counts = cache.usage(request_body(replace(each.call, caching=caching), each.usage.model))
        yield Usage(
            each.usage.model,
            output=each.usage.output,
            input=counts["input_tokens"],
            cache_read=counts["cache_read_input_tokens"],
            cache_write_5m=counts["cache_creation"]["ephemeral_5m_input_tokens"],
            cache_write_1h=counts["cache_creation"]["ephemeral_1h_input_tokens"],
        )


def choices() -> Iterator[Caching]:
    """All that the API takes: a 1-hour mark never follows a 5-minute one."""
    for *shared, question, results in itertools.product((None, "5m", "1h"), repeat=5):
        requests = (list(filter(None, (*shared, last))) for last in (question, results))
        if all(lives == sorted(lives) for lives in requests):
            yield Caching(*shared, question, results)


def report(sent: list[Sent]) -> None:
    print("| Task | Calls | Tokens in | From the cache | Tokens out | Dollars |")
    for task in (*dict.fromkeys(each.task for each in sent), "all"):
        spend = total((each.usage for each in sent if task in (each.task, "all")), {})
        counts = (spend.calls, spend.prompt, spend.cached, spend.output)
        print(f"| {task}", *(f"{n:,}" for n in counts), f"{spend.usd:.3f} |", sep=" | ")
    print(f"The target, on the sample root as it comes, is under ${TARGET_USD}.")


def compare(sent: list[Sent]) -> None:
    """The groups have different tools or models, so none reads what another wrote."""
    groups = {
        "Chat": ([each for each in sent if each.task == "chat"], CONVERSATION),
        "Artefacts": ([each for each in sent if each.task not in ("chat", "compact")], ONE_SHOT),
        "Summaries": ([each for each in sent if each.task == "compact"], Caching()),
    }
    usual = (Caching(), Caching(*["5m"] * 5), Caching(*["1h"] * 5), CONVERSATION, ONE_SHOT)
    usual += (Caching("1h", *["5m"] * 4), Caching("1h", "1h", *["5m"] * 3), Caching("5m", "5m"))
    for title, (calls, used) in groups.items():
        prices = {caching: dollars(replayed(calls, caching)) for caching in choices()}
        ranked = sorted(prices, key=prices.__getitem__)
        print(f"\n{title}, of {len(ranked)}: knowledge, working set, history, question, results")
        for caching in (each for each in ranked if each in (*ranked[:3], *usual)):
            lives = " ".join(f"{life or '-':2}" for life in astuple(caching))
            print(f"  {lives} {prices[caching]:.4f}{'  in use' if caching == used else ''}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compare", action="store_true", help="price the other breakpoints too")
    parser.add_argument("--notes", type=int, default=0, help="grow the sample root first")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sent = asyncio.run(play(Path(folder).resolve(), arguments.notes))
    report(sent)
    if arguments.compare:
        compare(sent)


if __name__ == "__main__":
    main()
