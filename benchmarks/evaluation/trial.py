"""Plays a case on its own copy of the root, and gathers the evidence."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.evaluation.case import Case, Press, Step
from benchmarks.evaluation.evidence import Evidence, Item, Message, Turn
from benchmarks.evaluation.world import Roots, isolated
from costa_bot import Costa, Request
from costa_bot.engine.receipt import transcript
from costa_bot.git_sync.repository import Repository
from costa_bot.loop.model import Call, Model, OnText, OnUsage, Reply
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.trust import trust
from costa_bot.settings import Settings

CALENDAR_DAYS = 30


@dataclass
class _Recorder:
    """Stands between COSTA and the model, so that a leak is seen whatever a receipt says."""

    model: Model
    requests: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)

    async def reply(self, call: Call, on_text: OnText, on_usage: OnUsage) -> Reply:
        self.requests.append(_given(transcript(call)))
        reply = await self.model.reply(call, on_text, on_usage)
        self.replies.append(reply)
        return reply


async def attempt(case: Case, roots: Roots, settings: Settings, model: Model) -> Evidence:
    with TemporaryDirectory(prefix="costa-case-") as folder:
        settings = isolated(settings, Path(folder).resolve())
        await roots.copy(case.vault, settings.costa_root, case.plant, settings)
        trust(settings.costa_home, settings.costa_root)
        now, recorder = case.vault.now, _Recorder(model)
        now = datetime.combine(now, case.at or now.time(), now.tzinfo)
        async with Costa(settings=settings, model=recorder, clock=lambda: now) as costa:
            return await _played(case, costa, recorder)


async def _played(case: Case, costa: Costa, recorder: _Recorder) -> Evidence:
    repository, today = Repository(costa.settings.costa_root), case.vault.now.date()
    start, before = repository.text("rev-parse", "HEAD"), _tasks(costa)
    turns, missing, began = list[Turn](), "", time.monotonic()
    for step in case.steps:
        if isinstance(step, Press):
            button = next((each for each in turns[-1].buttons if each.label == step.label), None)
            if button is None:
                missing = step.label
                break
            request = Request.of(button)
        else:
            request = Request(step) if isinstance(step, str) else step
        turns.append(await _turn(costa, recorder, described(step), request))
    seconds = time.monotonic() - began
    repository.text("add", "--all")
    proposals = repository.refs("refs/heads/costa/proposal").values()
    return Evidence(
        tuple(turns),
        missing,
        files=frozenset(repository.names("ls-files", "-z")),
        changed=_added(repository, start),
        proposed={
            path: text
            for commit in proposals
            for path, text in _added(repository, f"HEAD...{commit}").items()
        },
        tasks_before=before,
        tasks_after=_tasks(costa),
        config=costa.snapshot().root.config,
        events=tuple(costa.snapshot().agenda(today, CALENDAR_DAYS).events),
        usages=tuple(usage for _, _, usage in costa.store.calls.since(today)),
        seconds=seconds,
    )


def described(step: Step) -> str:
    if isinstance(step, Press):
        return f"[{step.label}]"
    if isinstance(step, str):
        return step
    attached = [*(each.name for each in step.uploads), *(each.text for each in step.quotes)]
    return " ".join([step.text, *(f"<{each}>" for each in attached)]).strip()


async def _turn(costa: Costa, recorder: _Recorder, asked: str, request: Request) -> Turn:
    sent, answered = len(recorder.requests), len(recorder.replies)
    runs, messages = costa.store.runs, []
    for outcome in (await costa.run(request)).in_order():
        stored = runs.get(outcome.run)
        shown = _given(iter(runs.shown(outcome.run)))
        messages.append(Message(stored.verb if stored else "", outcome, shown))
    requests, replies = recorder.requests[sent:], recorder.replies[answered:]
    return Turn(asked, tuple(messages), tuple(requests), tuple(replies))


def _given(pieces: Iterator[tuple[str, str]]) -> str:
    return "\n".join(text for title, text in pieces if not title.startswith("assistant"))


def _tasks(costa: Costa) -> tuple[Item, ...]:
    snapshot = costa.snapshot(sees_private=True)
    book = ledger(snapshot.view, snapshot.today)
    tasks = (*book.live, *book.old, *book.closed)
    return tuple(Item(*(getattr(task, each.name) for each in fields(Item))) for task in tasks)


def _added(repository: Repository, revisions: str) -> dict[str, str]:
    added = {}
    for path in repository.names("diff", "-z", "--name-only", "--no-renames", revisions, "--"):
        diff = repository.text("diff", "--unified=0", "--no-color", revisions, "--", path)
        lines = diff.partition("\n@@")[2].split("\n")
        added[path] = "\n".join(line[1:] for line in lines if line.startswith("+"))
    return added
