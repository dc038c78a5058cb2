"""`journal`, and the other verbs of the working day. None calls the model."""

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.owners_view import owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.agenda import AGENDA
from costa_bot.assistant.verbs.people import NOTE, PEOPLE
from costa_bot.assistant.verbs.saved_list import SAVED
from costa_bot.assistant.verbs.tasks import DONE, SNOOZE, TASKS, TODO
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.root.overlay import Overlay
from costa_bot.sources import journal
from costa_bot.sources.dates import say_day


def write_journal(run: Run, args: Args) -> Outcome:
    overlay = Overlay(owners_view(run).root)
    path = journal.add_entry(overlay, run.asked_at, args.text)
    run.write(overlay.changes())
    text = f"Added to your journal for {say_day(run.asked_at.date(), run.today)}."
    return run.outcome(text, data={"path": path}, sources=(path,))


VERBS: tuple[Verb, ...] = (
    AGENDA,
    TASKS,
    TODO,
    DONE,
    SNOOZE,
    Verb("journal", "Add a line to today's journal.", write_journal, "TEXT"),
    NOTE,
    SAVED,
    PEOPLE,
)
