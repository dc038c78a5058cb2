"""An agenda to send before a 1-on-1, from a run that can reach nothing confidential."""

import asyncio
from pathlib import PurePosixPath

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.cards.events import say_event
from costa_bot.cards.tasks import task_line
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import converse
from costa_bot.features.briefs.facts import facts
from costa_bot.features.briefs.prep import next_one_on_one
from costa_bot.notes.people import load_people
from costa_bot.notes.tasks import open_with
from costa_bot.root import layout
from costa_bot.root.text import slug

_GROUPS = {"owe": "The owner owes them", "waiting": "They owe the owner", "raise": "To raise"}


class ShareAgenda(Action):
    """Draft an agenda to send before a 1-on-1."""

    effect = "produce"
    group = "Artefacts"
    calls_model = True
    text: str = free_text("PERSON")

    async def perform(self, work: Transaction) -> Result:
        return await converse(work, await asyncio.to_thread(self.plan, work))

    def plan(self, work: Transaction) -> Plan:
        view = work.view.unlogged()
        people = load_people(view)
        person = people.find(self.text)
        # Checkboxes in their notes are words of a 1-on-1, so only the ledger counts.
        promises = [
            task for task in open_with(view, people, person) if task.path == work.root.tasks
        ]
        event = next_one_on_one(work, people, person)
        when = (
            f"{say_day(event.start.date(), work.today)}, {say_event(event)}"
            if event
            else "No date."
        )
        groups = {
            label: [
                task_line(task, work.today, with_person=False)
                for task in promises
                if task.promise == kind
            ]
            for kind, label in _GROUPS.items()
        }
        command = packaged_command(work, self.name)
        drafts = f"{work.root.config.folders.documents}/{work.today}-draft-"

        def reach(path: str) -> bool:
            """The owner's voice and the draft itself. Even a journal may tell too much."""
            is_voice = slug(PurePosixPath(path).stem) in ("writing-style", "writing-samples")
            is_new_draft = path.startswith(drafts) and not work.root.locate(path).exists()
            return path == command.id or is_new_draft or (is_voice and layout.steers(path))

        given = Part(fence("data", facts(when, groups), about="computed facts"), (work.root.tasks,))
        return Plan(
            self.name,
            person.name,
            command,
            (given,),
            sections=(),
            reach=reach,
            access="draft",
            with_actions=False,
            effort="low",
        )
