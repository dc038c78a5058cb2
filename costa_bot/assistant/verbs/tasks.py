"""`tasks`, `todo`, `done` and `snooze`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from costa_bot.assistant.cards.tasks import task_card, task_line
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.owners_view import discreet, naming, owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import count, literal, one_line
from costa_bot.root.view import View
from costa_bot.sources.confidential import people_with_all_notes
from costa_bot.sources.dates import say_day
from costa_bot.sources.day_phrases import next_working_day, split_due
from costa_bot.sources.people import People, load_people
from costa_bot.sources.tasks import Task, add_task, all_tasks, close_task, open_with, snooze_task
from costa_bot.sources.tasks.finding import matching, no_match, referred_to
from costa_bot.sources.tasks.ledger import candidates, people_of

LINES_SHOWN = 40
"""Of each group. `data` has them all."""
CHOICES_SHOWN = 5

_WITH_A_PERSON = {"owe": "You owe", "waiting": "They owe", "raise": "To raise", None: "Open"}


@discreet
def list_tasks(run: Run, args: Args) -> Outcome:
    view = owners_view(run)
    if args.text:
        return _tasks_with(run, view, args.text)
    people = load_people(view)
    tasks = [_named(people, task) for task in all_tasks(view) if task.is_open]
    groups: dict[str, list[str]] = defaultdict(list, {"Overdue": []})
    for task in tasks:
        title = "Overdue" if task.is_overdue(run.today) else task.section or "Tasks"
        groups[title].append(task_line(task, run.today, with_person=bool(task.promise)))
    first = f"{count(len(tasks), 'open task')}." if tasks else "No open tasks. `todo` adds one."
    return _listing(run, first, groups, tasks, (run.root.tasks,))


@discreet
def todo(run: Run, args: Args) -> Outcome:
    overlay, today = Overlay(run.root), run.asked_at.date()
    words, due = split_due(args.text, today)
    task = add_task(overlay, words, today=today, due=due, source=source_of(run))
    return added(run, overlay, task)


@discreet
def done(run: Run, args: Args) -> Outcome:
    view, overlay = owners_view(run), Overlay(run.root)
    found = _meant(view, args.get("at"), args.text)
    if len(found) > 1 or not found[0].is_open:
        return _unchanged(run, found)
    task = close_task(overlay, found[0], run.asked_at.date())
    text = f"Done: {literal(one_line(task.text))}"
    if task.repeats:
        text += "\n\nIt repeats, and I have not added the next one."
    return _changed(run, overlay, task, "Done", text)


@discreet
def snooze(run: Run, args: Args) -> Outcome:
    view, overlay, today = owners_view(run), Overlay(run.root), run.asked_at.date()
    words, until = args.text, args.day("until", today)
    if not until and not args.has("at"):
        words, until = _split_until(view, args.text, today)
    if until and until < today:
        raise UsageError(f"{say_day(until, today)} has passed. Snooze it to a day that is to come.")
    found = _meant(view, args.get("at"), words)
    if len(found) > 1 or not found[0].is_open:
        return _unchanged(run, found, until)
    until = until or next_working_day(max(today, found[0].due or today))
    task = snooze_task(overlay, found[0], until)
    text = f"Snoozed to {say_day(until, run.today)}: {literal(one_line(task.text))}"
    return _changed(run, overlay, task, "Snooze", text)


def added(run: Run, overlay: Overlay, task: Task, more: str = "") -> Outcome:
    due = f", due {say_day(task.due, run.today)}" if task.due else ""
    line = task_line(replace(task, due=None, created=None), run.today)
    return _changed(run, overlay, task, "Add", f"Added: {line}{due}.{more}")


def source_of(run: Run) -> str:
    """The link of the message that was forwarded with the verb."""
    return next((quote.permalink for quote in run.request.quotes), "")


def _tasks_with(run: Run, view: View, name: str) -> Outcome:
    people = people_with_all_notes(view)
    person = people.find(name)
    tasks = open_with(view, people, person)
    groups: dict[str, list[str]] = {title: [] for title in _WITH_A_PERSON.values()}
    for task in tasks:
        line = task_line(task, run.today, with_person=task.person != person.name)
        where = "" if task.path == run.root.tasks else f" · {literal(task.path)}"
        groups[_WITH_A_PERSON[task.promise]].append(line + where)
    first = f"{len(tasks) or 'Nothing'} open with {literal(person.name)}."
    return _listing(
        run, first, groups, tasks, (*naming(view, person), *(task.path for task in tasks))
    )


def _listing(
    run: Run, first: str, groups: dict[str, list[str]], tasks: list[Task], sources: Sequence[str]
) -> Outcome:
    blocks = [first]
    for title, lines in groups.items():
        rest = [f"and {len(lines) - LINES_SHOWN:,} more"] if len(lines) > LINES_SHOWN else []
        if items := [f"- {line}" for line in (*lines[:LINES_SHOWN], *rest)]:
            blocks.append("\n".join([f"**{literal(one_line(title, 80))}**", *items]))
    data = list(map(_data, tasks))
    return run.outcome("\n\n".join(blocks), data=data, sources=tuple(dict.fromkeys(sources)))


def _named(people: People, task: Task) -> Task:
    """With the person's full name, however the line spells it."""
    found = people_of(people, task)
    return replace(task, person=found[0].name) if found else task


def _split_until(view: View, text: str, today: date) -> tuple[str, date | None]:
    words, until = split_due(text, today, loosely=True)
    # "Move standup to Friday" may be the task's whole name.
    if until and matching([task for task in all_tasks(view) if task.is_open], text):
        return text, None
    # On a Friday, nobody snoozes "until Friday" and means today.
    if until == today and f"{today:%a}".lower() in text[len(words) :].lower():
        return words, today + timedelta(days=7)
    return words, until


def _meant(view: View, at: str, words: str) -> list[Task]:
    if at:
        return [referred_to(view.read, at)]
    listed = all_tasks(view)
    if found := candidates(view, listed, words):
        return found
    raise no_match(listed, words)


def _unchanged(run: Run, found: list[Task], until: date | None = None) -> Outcome:
    shown = found[:CHOICES_SHOWN]
    sources = tuple(dict.fromkeys(task.path for task in shown))
    if len(found) == 1:
        return run.outcome(f"Already closed: {literal(one_line(found[0].text))}", sources=sources)
    some = f" Here are {len(shown)}; more words would narrow it." if found != shown else ""
    cards = tuple(task_card(task, run.today, until) for task in shown)
    names = " or ".join(f"“{literal(one_line(task.text, 60))}”" for task in shown)
    text = f"{len(found):,} tasks match.{some} Which one: {names}?"
    return run.outcome(text, "failed", cards=cards, sources=sources)


def _changed(run: Run, overlay: Overlay, task: Task, action: str, text: str) -> Outcome:
    if not owners_view(run).shows(task.path):
        raise CostaError(
            f"{task.path} is a link that leaves the root. Move the file into the root."
        )
    run.write(overlay.changes(f"{action}: {one_line(task.text, 60)}"))
    return run.outcome(text, data=_data(task), sources=(task.path,))


def _data(task: Task) -> dict[str, object]:
    return {
        "text": task.text,
        "path": task.path,
        "line": task.line,
        "due": str(task.due) if task.due else None,
        "person": task.person,
        "promise": task.promise,
        "created": str(task.created) if task.created else None,
        "source": task.source or None,
    }


_AT = Option("at", "REF", "The exact task, as its button gives it.")
_UNTIL = Option("until", "DATE", "The new due date. Default: one working day later.")

TASKS = Verb(
    "tasks",
    "List open tasks, or all that is open with one person.",
    list_tasks,
    "[PERSON]",
    harmless_twice=True,
)
TODO = Verb("todo", "Add a task. It may end with a day, as in “by Friday”.", todo, "TEXT")
DONE = Verb("done", "Close the task that has these words.", done, "TEXT", (_AT,))
SNOOZE = Verb("snooze", "Put a task off, as in “plan until Monday”.", snooze, "TEXT", (_UNTIL, _AT))
