"""Running a routine, when it is due or when the owner says so."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from costa_bot.assembly.knowledge import packaged_prompt
from costa_bot.assembly.parts import Part
from costa_bot.assembly.prompt import Plan
from costa_bot.dates.clock import instant
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import Day, flag, free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.registry import Job
from costa_bot.engine.request import Request
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.spending import SpendLimitError
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import converse
from costa_bot.errors import CostaError, StoppedError
from costa_bot.features.routines.routine import (
    FOLDER,
    MAX_FAILURES,
    TOO_LATE,
    LastRun,
    PastRuns,
    Routine,
    RunEnding,
    find_routine,
    load_routines,
)
from costa_bot.root.markdown import escape_outside_code, literal, unescaped
from costa_bot.root.text import folded_words, one_line

NO_NEWS = "Nothing to report."
"""The answer that prompts/routine.md asks for. Any other words are sent, so no report is lost."""


def due_jobs(snapshot: Snapshot) -> Iterator[Job]:
    # Loading the catalog lists every folder, which most roots can be spared.
    if not any(snapshot.root.walk(FOLDER)):
        return
    for routine in load_routines(snapshot)[0]:
        if at := routine.due(snapshot.now):
            path, day = routine.entry.id, str(at.date())
            request = Request(path, verb=RunRoutine.name, options={"due": day}, builtin=True)
            yield Job(f"routine {path} {day}", request, instant(at, snapshot.now.tzinfo) + TOO_LATE)


def run_now_button(routine: Routine) -> Button:
    return Button("Run now", RunRoutine.name, routine.entry.id, once=False)


def switch_button(routine: Routine, *, is_paused: bool) -> Button:
    label = "Resume" if is_paused else "Pause"
    return Button(label, f"routine-{label.lower()}", routine.entry.id, once=False)


class RunRoutine(Action, name="routine-run"):
    """Run a routine."""

    effect = "produce"
    calls_model = True
    text: str = free_text("ID")
    due: Day | None = flag("DATE")
    """Given by the clock, and absent for Run now."""

    async def perform(self, work: Transaction) -> Result:
        routine = await asyncio.to_thread(find_routine, work, self.text)
        if self.due and routine.why_idle:  # It was paused while the job waited.
            return Result("")
        work.check_trusted()
        try:
            result = await converse(work, _plan(routine))
        except SpendLimitError as error:
            self._record_run(work, routine, "over the daily limit")
            return Result(
                f"{_title(routine)} was skipped. {escape_outside_code(str(error))}", "limit"
            )
        except StoppedError:
            self._record_run(work, routine, "stopped")
            raise
        except CostaError as error:
            return self._failed(work, routine, str(error))
        except Exception:
            self._record_run(work, routine, "failed", "COSTA met a bug.")
            raise
        # Out of the conversation, where it would be paid for again with every message.
        return self._reported(work, routine, replace(result, exchange=None))

    def plan(self, work: Transaction) -> Plan:
        return _plan(find_routine(work, self.text))

    def _reported(self, work: Transaction, routine: Routine, result: Result) -> Result:
        says_no_news = folded_words(result.text) == folded_words(NO_NEWS)
        is_silent = (says_no_news or result.is_blank) and not result.drafts
        self._record_run(work, routine, "nothing to report" if is_silent else "reported")
        if is_silent and self.due:
            return Result("")
        if is_silent:
            return replace(result, text=f"{_title(routine)} has nothing to report.")
        buttons = (switch_button(routine, is_paused=routine.is_paused),)
        return replace(result, text=f"{_title(routine)}\n\n{result.text}", buttons=buttons)

    def _failed(self, work: Transaction, routine: Routine, why: str) -> Result:
        past = self._record_run(work, routine, "failed", why)
        text = f"{_title(routine)} failed. {escape_outside_code(why)}"
        buttons = [run_now_button(routine)]
        if past.failures >= MAX_FAILURES:
            text += f"\n\nIt is paused after {MAX_FAILURES} failures in a row."
            buttons.append(switch_button(routine, is_paused=True))
        return Result(text, "failed", buttons=tuple(buttons), error=unescaped(text))

    def _record_run(
        self, work: Transaction, routine: Routine, ending: RunEnding, why: str = ""
    ) -> PastRuns:
        past = PastRuns.of(work.store.marks, routine.entry)
        failures = past.failures + bool(self.due and ending == "failed")
        past = replace(
            past,
            last=LastRun(work.run.id, work.now, ending, one_line(why)),
            day=self.due or past.day,
            failures=0 if ending in ("reported", "nothing to report") else failures,
        )
        past.keep(work.store.marks, routine.entry)
        return past


def _plan(routine: Routine) -> Plan:
    told = Part(packaged_prompt("routine").format(no_news=NO_NEWS))
    return Plan("routine", command=routine.entry, material=(told,), access="draft")


def _title(routine: Routine) -> str:
    return f"**Routine {literal(routine.entry.name)}**"
