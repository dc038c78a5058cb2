"""The day and the catalog at a glance. No model is called."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from costa_bot.agents.entry import Entry
from costa_bot.assistant.artefacts import priorities
from costa_bot.assistant.artefacts.facts import say_event
from costa_bot.assistant.cards.saved import saved_line
from costa_bot.assistant.cards.tasks import task_card
from costa_bot.assistant.outcome import Action, Card
from costa_bot.assistant.owners_view import owners_view
from costa_bot.assistant.run import Run
from costa_bot.errors import CostaError
from costa_bot.git_sync import proposals
from costa_bot.root.text import count, literal, one_line
from costa_bot.sources import saved
from costa_bot.sources.people import load_people
from costa_bot.sources.tasks import all_tasks


@dataclass(frozen=True)
class Panel:
    title: str
    cards: Sequence[Card]
    more: str = ""
    """What was left out, and the verb that shows it."""


def today_panels(run: Run) -> list[Panel]:
    """One that fails says why, and the others still show."""
    panels = []
    for title, cards_of, most, verb in _PANELS:
        try:
            cards = cards_of(run)
        except CostaError as error:
            cards = [Card(f"⚠️ {literal(str(error))}")]
        more = f"{len(cards) - most} more: send me !{verb}" if len(cards) > most else ""
        if cards:
            panels.append(Panel(title, cards[:most], more))
    return panels


def spend_line(run: Run) -> str:
    limit = run.root.config.limits.daily_usd
    return f"Spent today: {run.spent_today().dollars} of ${limit:.2f}"


def knowledge(run: Run) -> list[tuple[Entry, str]]:
    """The root's entries, agents' files first, each with a line of markdown about it."""

    def line(entry: Entry) -> str:
        state = run.catalog.why_inactive(entry, run.today) or entry.delivery
        return f"`{entry.id}` ({literal(state)})\n{literal(one_line(entry.summary, 120))}"

    own = [entry for entry in run.catalog.entries if entry.scope == "root"]
    return [(entry, line(entry)) for entry in sorted(own, key=lambda entry: entry.role != "agent")]


def _meetings(run: Run) -> list[Card]:
    agenda, people = run.agenda(run.today), load_people(run.view)
    cards = [Card(f"⚠️ {literal(each)}") for each in (*agenda.problems, *agenda.notes)]
    for event in agenda.on(run.today):
        person = people.met_in(event)
        prep = Action("Prep", *(("prep", person.name) if person else ("meeting", event.title)))
        is_ahead = not event.all_day and event.end > run.now
        cards.append(Card(say_event(event), (prep,) if is_ahead else ()))
    return cards or [Card("No meetings today.")]


def _tasks(run: Run) -> list[Card]:
    tasks = [task for task in all_tasks(owners_view(run)) if task.is_open and not task.promise]
    return [task_card(task, run.today) for task in priorities.most_pressing(tasks, run.today)]


def _promises(run: Run) -> list[Card]:
    promises = [task for task in all_tasks(owners_view(run)) if task.is_open and task.promise]
    promises.sort(key=lambda t: (not priorities.needs_chasing(t, run.today), t.due or date.max))
    return [task_card(task, run.today) for task in promises]


def _proposals(run: Run) -> list[Card]:
    return [
        Card(literal(one_line(each.changes.subject)), (Action("Review", "proposals", each.id),))
        for each in proposals.waiting(run.repository)
    ]


def _saved(run: Run) -> list[Card]:
    view = owners_view(run)
    return [Card(saved_line(saved.read(view, note))) for note in saved.recent(view, run.today)]


def _agents(run: Run) -> list[Card]:
    catalog = run.catalog
    named = (
        f"{literal(a.name)} ({count(len(catalog.files_of(a)), 'file')})" for a in catalog.agents
    )
    return [Card(one_line(", ".join(named), 500) or "None yet.")]


_PANELS: tuple[tuple[str, Callable[[Run], list[Card]], int, str], ...] = (
    ("Meetings", _meetings, 20, "agenda"),
    ("Tasks for today", _tasks, 8, "tasks"),
    ("Promises", _promises, 6, "tasks"),
    ("Waiting for your review", _proposals, 5, "proposals"),
    ("Saved messages", _saved, 3, "saved"),
    ("Agents", _agents, 1, "agents"),
)
