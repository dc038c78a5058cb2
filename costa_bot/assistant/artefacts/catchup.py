"""Catching up after time away."""

from costa_bot.assembly import sections
from costa_bot.assembly.parts import Part
from costa_bot.assistant.artefacts import priorities
from costa_bot.assistant.artefacts.artefact import Artefact, Gathered
from costa_bot.assistant.artefacts.facts import facts, say_event
from costa_bot.assistant.artefacts.ledger import Ledger
from costa_bot.assistant.artefacts.material import notes_between, saved_parts
from costa_bot.assistant.cards.saved import saved_line
from costa_bot.assistant.cards.tasks import task_line
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args
from costa_bot.errors import UsageError
from costa_bot.root.text import count
from costa_bot.sources import saved
from costa_bot.sources.dates import say_day
from costa_bot.sources.day_phrases import past_day_from
from costa_bot.sources.tasks import all_tasks

NOTES_CHARS = 40_000
MAX_SAVED = 80


def gather(run: Run, args: Args) -> Gathered:
    view, today = run.view, run.today
    since = past_day_from(args.text, today)
    if since > today:
        raise UsageError(f"{say_day(since, today)} is still to come. Give the day that you left.")
    tasks = [task for task in all_tasks(view) if task.is_open]
    fell_due = [task for task in tasks if task.due and since <= task.due <= today]
    pressing = priorities.most_pressing(tasks, today)[:3]
    arrived = saved.since(view, since)
    messages = [saved.read(view, note) for note in arrived[:MAX_SAVED]]
    written = notes_between(view, since, today, NOTES_CHARS)
    calendar = run.agenda(today)
    groups = {
        "First": (task_line(task, today) for task in pressing),
        "Also fell due": (task_line(task, today) for task in fell_due if task not in pressing),
        "Saved": map(saved_line, messages),
        "Written": (f"`{path}`" for path in reversed(written.sources)),
        "Today": map(say_event, calendar.on(today)),
    }
    totals = f"{len(fell_due)} fell due, {count(len(arrived), 'message')} saved"
    left = len(arrived) - len(messages)
    uncovered = [f"The {left} oldest saved messages are not covered."] if left else []
    return Gathered(
        today,
        Part(
            facts(f"Since {say_day(since, today)}: {totals}.", groups),
            (run.root.tasks, *(message.path for message in messages)),
        ),
        f"since {since}",
        material=(written, saved_parts("Saved in that time", messages)),
        sections=(sections.tasks_section,),
        ledger=Ledger({"Promises that fell due": [task for task in fell_due if task.promise]}),
        cautions=(*uncovered, *calendar.problems),
    )


CATCHUP = Artefact("catchup", gather)
