"""What every artefact shares: one model call, a file in briefs/, and facts to fall back on."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.assembly.sections import Section
from costa_bot.assistant.artefacts.shelf import Shelf
from costa_bot.assistant.outcome import Action, Card, Outcome
from costa_bot.assistant.run import Run, agents_line, why_action
from costa_bot.assistant.spending import status_after
from costa_bot.assistant.turn import Briefing, prepare, remember, think
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.loop.model import ModelError
from costa_bot.root import layout
from costa_bot.root.front_matter import Page
from costa_bot.root.text import slug
from costa_bot.root.view import Reach, everywhere

_FRESH = Option("fresh", help="Write it again even if nothing has changed.")
_NO_KEY = "These are the computed facts. Set ANTHROPIC_API_KEY to have the model write it."


@dataclass(frozen=True)
class Gathered:
    """All that code worked out for one artefact."""

    day: date
    facts: Part
    """Markdown that is worth reading as it stands."""
    subject: str = ""
    material: tuple[Part, ...] = ()
    sections: tuple[Section, ...] = ()
    reach: Reach = everywhere
    cards: tuple[Card, ...] = ()
    actions: tuple[Action, ...] = ()
    cautions: tuple[str, ...] = ()
    """Said under the text whatever the model wrote, such as that a calendar is unreadable."""


@dataclass(frozen=True)
class Artefact:
    name: str
    gather: Callable[[Run, Args], Gathered]

    def verb(self, help: str, takes: str = "", *options: Option) -> Verb:
        def plan(run: Run, args: Args) -> Plan:
            return self._plan(run, self.gather(run, args))

        return Verb(self.name, help, self.make, takes, (*options, _FRESH), thinks=True, plan=plan)

    async def make(self, run: Run, args: Args) -> Outcome:
        gathered = await asyncio.to_thread(self.gather, run, args)
        name = slug(f"{self.name} {gathered.subject}")
        shelf = Shelf(run, f"{layout.BRIEFS}/{gathered.day}-{name}")
        if run.services.has_model:
            outcome = await self._phrased(run, gathered, shelf, fresh=args.has("fresh"))
        else:
            outcome = await asyncio.to_thread(_computed, run, gathered, shelf)
        outcome = _finished(outcome, gathered)
        asked = f"The owner asked for: {self.name} {gathered.subject} ({gathered.day})"
        remember(run, fence("record", asked), outcome)
        return outcome

    def _plan(self, run: Run, gathered: Gathered) -> Plan:
        facts = "\n\n".join((gathered.facts.text, *gathered.cautions))
        fenced = Part(fence("data", facts, about="computed facts"), gathered.facts.sources)
        return Plan(
            self.name,
            gathered.subject,
            packaged_command(run, self.name),
            material=(*gathered.material, fenced),
            sections=gathered.sections,
            day=gathered.day,
            reach=gathered.reach,
            effort="low",
        )

    async def _phrased(self, run: Run, gathered: Gathered, shelf: Shelf, *, fresh: bool) -> Outcome:
        briefing = await asyncio.to_thread(lambda: prepare(run, self._plan(run, gathered)))
        if not fresh and (page := await asyncio.to_thread(shelf.current, briefing.prompt)):
            return _again(run, briefing, page)
        try:
            thought = await think(run, briefing)
            if not thought.text:
                raise ModelError("The model gave an empty answer.")
        except ModelError as error:
            note = f"These are the computed facts only. {error}"
            return run.outcome(
                gathered.facts.text, status_after(error), footer=(note,), actions=(run.retry,)
            )
        await asyncio.to_thread(shelf.put, thought.text, None if thought.limit else briefing.prompt)
        if thought.limit:
            return run.outcome(thought.text, "limit", footer=(thought.limit,))
        return run.outcome(thought.text)


def _computed(run: Run, gathered: Gathered, shelf: Shelf) -> Outcome:
    if shelf.is_empty():
        shelf.put("\n\n".join((gathered.facts.text, *gathered.cautions)))
    return run.outcome(gathered.facts.text, footer=(_NO_KEY,), sources=gathered.facts.sources)


def _again(run: Run, briefing: Briefing, page: Page) -> Outcome:
    agents = page.items("agents")
    return run.outcome(
        page.body,
        agents_used=agents,
        sources=(*briefing.prompt.sources, *page.items("read")),
        footer=(
            "Nothing has changed since this was written. --fresh writes it again.",
            agents_line(agents),
        ),
        actions=(why_action(page.text("run")),),
    )


def _finished(outcome: Outcome, gathered: Gathered) -> Outcome:
    notes = [path for path in dict.fromkeys(outcome.sources) if not layout.steers(path)]
    return replace(
        outcome,
        cards=(*gathered.cards, *outcome.cards),
        actions=(*gathered.actions, *outcome.actions),
        footer=(*gathered.cautions, *outcome.footer),
        aside="Sources: " + ", ".join(f"`{path}`" for path in notes) if notes else "",
    )
