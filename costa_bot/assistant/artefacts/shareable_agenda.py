"""An agenda to send before a 1-on-1, from a run that can reach nothing confidential."""

import asyncio
from pathlib import PurePosixPath

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.artefacts.facts import facts, say_event
from costa_bot.assistant.artefacts.prep import next_one_on_one
from costa_bot.assistant.cards.tasks import task_line
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.turn import converse
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.root import layout
from costa_bot.root.text import slug
from costa_bot.sources.dates import say_day
from costa_bot.sources.people import load_people
from costa_bot.sources.tasks import open_with

_NAME = "share-agenda"
_GROUPS = {"owe": "The owner owes them", "waiting": "They owe the owner", "raise": "To raise"}


async def shareable_agenda(run: Run, args: Args) -> Outcome:
    return await converse(run, await asyncio.to_thread(_plan, run, args))


def _plan(run: Run, args: Args) -> Plan:
    people = load_people(run.view)
    person = people.find(args.text)
    # Checkboxes in their notes are words of a 1-on-1, so only the ledger counts.
    promises = [task for task in open_with(run.view, people, person) if task.path == run.root.tasks]
    event = next_one_on_one(run, people, person)
    when = f"{say_day(event.start.date(), run.today)}, {say_event(event)}" if event else "No date."
    groups = {
        label: [
            task_line(task, run.today, with_person=False)
            for task in promises
            if task.promise == kind
        ]
        for kind, label in _GROUPS.items()
    }
    command = packaged_command(run, _NAME)
    drafts = f"{run.root.config.folders.documents}/{run.today}-draft-"

    def reach(path: str) -> bool:
        """The owner's voice, and the draft itself. Even a journal or a record may tell too much."""
        is_voice = slug(PurePosixPath(path).stem) in ("writing-style", "writing-samples")
        is_new_draft = path.startswith(drafts) and not run.root.locate(path).exists()
        return path == command.id or is_new_draft or (is_voice and layout.steers(path))

    given = Part(fence("data", facts(when, groups), about="computed facts"), (run.root.tasks,))
    return Plan(
        _NAME,
        person.name,
        command,
        (given,),
        sections=(),
        reach=reach,
        access="draft",
        effort="low",
    )


VERB = Verb(
    _NAME, "Draft an agenda to send before a 1-on-1.", shareable_agenda, "PERSON", thinks=True
)
