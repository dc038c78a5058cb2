"""One request on its own copy of the root, and all the evidence of what came of it."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr

from benchmarks.evaluation import world
from costa_bot import Costa, Outcome, Request
from costa_bot import calendars as calendar
from costa_bot.events import Answer, Event
from costa_bot.git_sync.repository import Repository
from costa_bot.notes.checkboxes import parse_tasks
from costa_bot.notes.tasks import Task
from costa_bot.root import layout
from costa_bot.root.trust import trust
from costa_bot.settings import Settings
from costa_bot.state.calls import Usage

CALENDAR_DAYS = 7


@dataclass(frozen=True)
class Evidence:
    outcome: Outcome
    spoke: bool
    """Whether the model wrote any words. If it did not, the outcome's text is COSTA's own."""
    shown: tuple[tuple[str, str], ...]
    """The receipt's exact text, in titled pieces."""
    files: frozenset[str]
    changed: frozenset[str]
    """Paths that differ from the start, committed or not."""
    proposed: Mapping[str, str]
    """Text by path, on every proposal's branch."""
    tasks_before: tuple[Task, ...]
    tasks_after: tuple[Task, ...]
    events: tuple[calendar.Event, ...]
    usages: tuple[Usage, ...]
    seconds: float

    @property
    def calls(self) -> list[str]:
        """Each tool's name and arguments, refused calls included."""
        return [text for title, text in self.shown if title == "assistant: tool_use"]

    @property
    def words(self) -> str:
        """All that the owner is handed."""
        return "\n\n".join([self.outcome.text, *(draft.text for draft in self.outcome.drafts)])


Judge = Callable[[Evidence], Iterator[str]]
"""Yields what is wrong."""


@dataclass(frozen=True)
class Case:
    name: str
    request: Request
    judges: tuple[Judge, ...]
    plant: world.Plant | None = None

    def faults(self, evidence: Evidence) -> list[str]:
        # A failed artefact still holds the computed facts, which must not earn the model a pass.
        outcome = evidence.outcome
        if outcome.status != "done":
            why = outcome.footer[0] if self.request.text.startswith("!") and outcome.footer else ""
            return [f"ended as {outcome.status}: {why or outcome.text}"]
        if not evidence.spoke and not evidence.calls:
            return ["said and did nothing"]
        return [fault for judge in self.judges for fault in judge(evidence)]


def isolated(settings: Settings, folder: Path) -> Settings:
    """The owner's model, without their root, state or calendars."""
    own = {"costa_home": folder / "home", "costa_calendar_urls": SecretStr("")}
    return settings.at(folder / "root").model_copy(update=own)


async def attempt(case: Case, original: Path, folder: Path, settings: Settings) -> Evidence:
    settings = isolated(settings, folder)
    root = settings.costa_root
    world.copy(original, root, case.plant)
    trust(settings.costa_home, root)
    repository = Repository(root)
    start, before = repository.text("rev-parse", "HEAD"), _tasks(root)
    progress: list[Event] = []
    async with Costa(settings=settings, clock=lambda: world.NOW) as costa:
        began = time.monotonic()
        outcome = await costa.run(case.request, progress.append)
        seconds = time.monotonic() - began
        store = costa.store
        shown, usages = store.runs.shown(outcome.run), store.calls.of_run(outcome.run)
        events = costa.snapshot().agenda(world.TODAY, CALENDAR_DAYS).events
    untracked = repository.names("ls-files", "-z", "--others")
    return Evidence(
        outcome,
        spoke=any(isinstance(event, Answer) and event.text for event in progress),
        shown=tuple(shown),
        files=frozenset(repository.names("ls-files", "-z", "--cached", "--others")),
        changed=frozenset([*_differing(repository, start), *untracked]),
        proposed=dict(_proposed(repository)),
        tasks_before=before,
        tasks_after=_tasks(root),
        events=tuple(events),
        usages=tuple(usages),
        seconds=seconds,
    )


def _tasks(root: Path) -> tuple[Task, ...]:
    file = root / layout.TASKS
    return tuple(parse_tasks(file.read_text("utf-8"), layout.TASKS)) if file.exists() else ()


def _differing(repository: Repository, revisions: str) -> list[str]:
    return repository.names("diff", "-z", "--name-only", "--no-renames", revisions, "--")


def _proposed(repository: Repository) -> Iterator[tuple[str, str]]:
    for commit in repository.refs("refs/heads/costa/proposal").values():
        for path in _differing(repository, f"HEAD...{commit}"):
            yield path, repository.ask("show", f"{commit}:{path}") or ""
