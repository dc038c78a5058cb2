"""Making, pausing and resuming a routine."""

import re
from dataclasses import replace

from costa_bot.agents.switches import set_enabled
from costa_bot.dates.clock import say_time
from costa_bot.dates.repeats import repeat_from, split_repeat
from costa_bot.dates.times import move_time_into_flag
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.heartbeat import not_serving_warning
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import UsageError
from costa_bot.features.routines.routine import FOLDER, Schedule, find_routine, load_routines
from costa_bot.features.routines.running import switch_button
from costa_bot.root import front_matter
from costa_bot.root.markdown import literal
from costa_bot.root.overlay import numbered_names
from costa_bot.root.text import one_line, slug

MAX_CHARS = 4_000
NAME_WORDS = 5


class AddRoutine(Action, name="routine"):
    """Have a request run by itself, as in “every Friday at 4, send me what slipped”."""

    effect = "steer"
    group = "Time"
    hint = "A request that you run on a schedule. every: fri 16:00"
    examples = ("send me what slipped --every fri 16:00",)
    text: str = free_text("TEXT")
    every: str = flag(
        "RULE", "daily 09:00, weekdays 09:00, mon,fri 15:00 or monthly 1 09:00.", "", phrase=True
    )

    def run(self, work: Transaction) -> Result:
        work.check_trusted()
        words, schedule = self._request(work)
        twin = next((r for r in load_routines(work)[0] if r.entry.body.strip() == words), None)
        created = f"{work.now:%Y-%m-%d %H:%M}"
        if twin:
            path, text = twin.entry.id, work.overlay.read(twin.entry.id) or ""
            if twin.schedule != schedule:
                text = front_matter.patch(text, "schedule", schedule.written)
                text = front_matter.patch(text, "created", created)
        else:
            path = _free_path(work, words)
            text = front_matter.compose({"schedule": schedule.written, "created": created}, words)
        work.overlay.write(path, text)
        name = path.rpartition("/")[2].removesuffix(".md")
        at = replace(twin, schedule=schedule).next_run(work.now) if twin else None
        at = at or schedule.next_after(work.now)
        coming = f"Its next run is {say_time(at, work.today)}."
        lines = (
            f"The routine `{name}` runs {schedule}: {literal(one_line(words, 300))}",
            f"It is {twin.why_idle}." if twin and twin.why_idle else coming,
            not_serving_warning(work.settings, "nothing will run"),
        )
        return Result(
            "\n\n".join(filter(None, lines)),
            data={"id": path, "schedule": schedule.written},
            subject=f"Routine: {one_line(words, 60)}",
        )

    def _request(self, work: Transaction) -> tuple[str, Schedule]:
        if len(self.text) > MAX_CHARS:
            raise UsageError(f"That is over {MAX_CHARS:,} characters. Write it in {FOLDER}/.")
        text, every = (
            (self.text, self.every) if work.by_model else move_time_into_flag(self.text, self.every)
        )
        words, repeat, at = (text, *repeat_from(every)) if every else split_repeat(text)
        words = words.strip().strip(",:").strip()
        if repeat is None:
            raise self.signature().misuse("Say when it runs, as in “every Friday at 4”.")
        if not words:
            raise self.signature().misuse("Say what it should do.")
        return words, Schedule.of(repeat.pinned_to(work.today), at or work.root.config.hours[0])


class PauseRoutine(Action, name="routine-pause"):
    """Stop a routine from running by itself."""

    effect = "steer"
    harmless_twice = True
    text: str = free_text("ID")

    def run(self, work: Transaction) -> Result:
        routine = find_routine(work, self.text)
        set_enabled(work.overlay, work.catalog, [routine.entry], on=False)
        return Result(
            f"The routine `{routine.entry.name}` is paused.",
            buttons=(switch_button(routine, is_paused=True),),
            subject=f"Pause {routine.entry.id}",
        )


class ResumeRoutine(Action, name="routine-resume"):
    """Let a paused routine run again."""

    effect = "steer"
    harmless_twice = True
    text: str = free_text("ID")

    def run(self, work: Transaction) -> Result:
        work.check_trusted()
        routine = find_routine(work, self.text)
        entry = routine.entry
        if routine.why_idle:
            replace(routine.past, failures=0, resumed=work.now).keep(work.store.marks, entry)
        after = set_enabled(work.overlay, work.catalog, [entry], on=True)
        at = say_time(routine.schedule.next_after(work.now), work.today)
        why = after.why_inactive(after.find(entry.id), work.today)
        state = f"still does not run: {literal(why)}" if why else f"runs next {at}"
        return Result(f"The routine `{entry.name}` {state}.", subject=f"Resume {entry.id}")


def _free_path(work: Transaction, words: str) -> str:
    """A name that nothing has, since a command replaces the verb or the prompt of its name."""
    stem = "-".join(slug(re.sub("['’]", "", words)).split("-")[:NAME_WORDS]) or "routine"
    taken = {*work.registry.actions, *work.registry.reserved, "index", "agents"}
    return next(
        f"{FOLDER}/{name}.md"
        for name in numbered_names(stem, "")
        if not (name in taken or work.catalog.meant_by(name))
        and work.overlay.read_bytes(f"{FOLDER}/{name}.md") is None
    )
