"""The promise ledger: what the owner owes, is waiting for, and means to raise."""

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.owners_view import discreet, owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.people import addressed, if_new
from costa_bot.assistant.verbs.tasks import added, source_of
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.root.overlay import Overlay
from costa_bot.sources.day_phrases import split_due
from costa_bot.sources.people import load_people
from costa_bot.sources.tasks import Promise, add_task


def _verb(promise: Promise, help: str) -> Verb:
    @discreet
    def record(run: Run, args: Args) -> Outcome:
        people, overlay = load_people(owners_view(run)), Overlay(run.root)
        today, source = run.asked_at.date(), source_of(run)
        person, text = addressed(people, promise, args.text)
        words, due = split_due(text, today)
        task = add_task(
            overlay, words, today=today, due=due, person=person, promise=promise, source=source
        )
        return added(run, overlay, task, if_new(people, person))

    return Verb(promise, help, record, "PERSON: TEXT")


VERBS: tuple[Verb, ...] = (
    _verb("owe", "Record something that you owe someone."),
    _verb("waiting", "Record something that someone owes you."),
    _verb("raise", "Record something to bring up when you next meet."),
)
