"""What every artefact shares: one model call, a file in briefs/, and facts to fall back on."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.assembly.sections import Section
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.turn import prepare, remember, think
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.loop.model import ModelError
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import slug
from costa_bot.root.view import Reach, everywhere


@dataclass(frozen=True)
class Gathered:
    """All that code worked out for one artefact."""

    day: date
    facts: str
    """Markdown that is worth reading as it stands."""
    subject: str = ""
    material: tuple[Part, ...] = ()
    sections: tuple[Section, ...] = ()
    reach: Reach = everywhere


@dataclass(frozen=True)
class Artefact:
    name: str
    gather: Callable[[Run, Args], Gathered]

    def plan(self, run: Run, gathered: Gathered) -> Plan:
        facts = Part(fence("data", gathered.facts, about="computed facts"))
        return Plan(
            self.name,
            gathered.subject,
            packaged_command(run, self.name),
            material=(*gathered.material, facts),
            sections=gathered.sections,
            day=gathered.day,
            reach=gathered.reach,
            effort="low",
        )

    def verb(self, help: str, takes: str = "", *options: Option) -> Verb:
        def plan(run: Run, args: Args) -> Plan:
            return self.plan(run, self.gather(run, args))

        return Verb(self.name, help, self.make, takes, options, thinks=True, plan=plan)

    async def make(self, run: Run, args: Args) -> Outcome:
        gathered = await asyncio.to_thread(self.gather, run, args)
        if run.services.has_model:
            outcome = await self._phrased(run, gathered)
        else:
            note = "These are the computed facts. Set ANTHROPIC_API_KEY to have the model write it."
            await asyncio.to_thread(self._save, run, gathered, gathered.facts, replacing=False)
            outcome = run.outcome(gathered.facts, footer=(note,))
        asked = f"The owner asked for: {self.name} {gathered.subject} ({gathered.day})"
        remember(run, fence("record", asked), outcome)
        return outcome

    async def _phrased(self, run: Run, gathered: Gathered) -> Outcome:
        briefing = await asyncio.to_thread(lambda: prepare(run, self.plan(run, gathered)))
        try:
            thought = await think(run, briefing)
            if not thought.text:
                raise ModelError("The model gave an empty answer.")
        except ModelError as error:
            note = f"These are the computed facts only. {error}"
            return run.outcome(gathered.facts, "failed", footer=(note,), actions=(run.retry,))
        await asyncio.to_thread(self._save, run, gathered, thought.text, replacing=True)
        if thought.limit:
            return run.outcome(thought.text, "limit", footer=(thought.limit,))
        return run.outcome(thought.text)

    def _save(self, run: Run, gathered: Gathered, text: str, *, replacing: bool) -> None:
        path = f"{layout.BRIEFS}/{gathered.day}-{slug(f'{self.name} {gathered.subject}')}.md"
        overlay = Overlay(run.root)
        if run.trusted and (replacing or overlay.read_bytes(path) is None):
            overlay.write(path, front_matter.compose({"kind": self.name}, text))
            run.write(overlay.changes())
