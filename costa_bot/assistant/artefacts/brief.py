"""The morning brief."""

from datetime import date

from costa_bot.assembly import sections
from costa_bot.assembly.parts import Part, file_part
from costa_bot.assistant.artefacts.artefact import Artefact, Gathered
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args
from costa_bot.root import layout
from costa_bot.root.text import count
from costa_bot.root.view import View
from costa_bot.sources.dates import say_day
from costa_bot.sources.notes import newest_first
from costa_bot.sources.tasks import parse_tasks


def gather(run: Run, args: Args) -> Gathered:
    day = args.day("date") or run.today
    return Gathered(
        day,
        _facts(run, day),
        material=(_previous_brief(run.view, day),),
        sections=(sections.tasks_section, sections.calendar_section, sections.saved_section),
    )


def _facts(run: Run, day: date) -> str:
    view, calendar = run.view, run.agenda(day)
    events = calendar.on(day)
    tasks = [t for t in parse_tasks(view.read(layout.TASKS) or "", layout.TASKS) if t.is_open]
    overdue = [(task, (day - task.due).days) for task in tasks if task.due and task.due < day]
    for_today = [
        task
        for task in tasks
        if task.due == day or (not task.due and task.section.lower() == "today")
    ]
    groups = {
        "Calendar": [
            *calendar.problems,
            *(f"{'All day' if e.all_day else f'{e.start:%H:%M}'} {e.title}" for e in events),
        ],
        "Today": [task.text for task in for_today],
        "Overdue": [f"{task.text} ({count(days, 'day')})" for task, days in overdue],
    }
    meetings = "calendar incomplete" if calendar.problems else count(len(events), "event")
    first = f"{say_day(day, day)}: {meetings}, {len(overdue)} overdue."
    lists = (
        "\n".join([f"**{label}**", *(f"- {item}" for item in items)])
        for label, items in groups.items()
        if items
    )
    return "\n\n".join([first, *lists])


def _previous_brief(view: View, day: date) -> Part:
    briefs = (path for path in view.root.walk(layout.BRIEFS) if path.endswith("-brief.md"))
    previous = next((note for note in newest_first(view, briefs) if note.day < day), None)
    return file_part(view, previous.path, 3_000, "the previous brief") if previous else Part("")


BRIEF = Artefact("brief", gather)
