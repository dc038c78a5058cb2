"""What every artefact shares: one model call, a file in briefs/, and facts to fall back on."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import date

from costa_bot.assembly.parts import Part, fence, joined
from costa_bot.assembly.prompt import Plan
from costa_bot.assembly.sections import Section
from costa_bot.cards.withheld import Withheld
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.arguments import switch
from costa_bot.engine.artefact_cache import ArtefactCache, given_again
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.preparing import prepare
from costa_bot.engine.services import NoModelError
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.spending import status_after
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import LoopResult, run_loop
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.loop.model import ModelError
from costa_bot.root import layout
from costa_bot.root.text import count, slug
from costa_bot.root.view import Reach, everywhere

_UNCHANGED = "Nothing has changed since this was written."
_NO_KEY = "These are the computed facts. Set ANTHROPIC_API_KEY to have the model write it."


@dataclass(frozen=True)
class Gathered:
    """All that code worked out for one artefact."""

    day: date
    facts: str
    """Markdown that is worth reading as it stands."""
    subject: str = ""
    subject_is_data: bool = False
    """It may be somebody else's words, as an invitation's title is."""
    material: tuple[Part, ...] = ()
    sections: tuple[Section, ...] = ()
    reach: Reach = everywhere
    task_cards: TaskCards = field(default_factory=TaskCards)
    cards: tuple[Card, ...] = ()
    buttons: tuple[Button, ...] = ()
    cautions: tuple[str, ...] = ()
    """Said under the text whatever the model wrote, such as that a calendar is unreadable."""
    withheld: Withheld | None = None
    """The notes that were kept from it in doubt, to count and ask about."""
    extracts: tuple[Part, ...] = ()
    """Lines of the material, which follow the facts when no model reads it for the owner."""

    @property
    def unphrased(self) -> str:
        return self.facts + "".join(each.text for each in self.extracts)


class Artefact(Action):
    """A brief or a prep. Its prompt is the packaged command of the same name."""

    effect = "produce"
    group = "Artefacts"
    calls_model = True
    fresh: bool = switch("Write it again even if nothing has changed.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        raise NotImplementedError

    def plan(self, work: Transaction) -> Plan:
        return self._plan(work, self.gather(work))

    async def perform(self, work: Transaction) -> Result:
        gathered = await asyncio.to_thread(self.gather, work)
        name = slug(f"{self.name} {slug(gathered.subject).removeprefix(f'{self.name}-')}")
        cache = ArtefactCache(work, f"{layout.BRIEFS}/{gathered.day}-{name}")
        what = f"{self.name} {gathered.subject} ({gathered.day})"
        # Titles and facts quote other people, so the conversation gets them fenced.
        asked = fence("data", what, about="what the owner asked for")
        try:
            result = await self._phrased(work, gathered, cache)
            exchange = Exchange(asked)
        except ModelError as error:
            result = await asyncio.to_thread(_computed, work, gathered, cache, error)
            result = replace(result, aside=_sources(*work.log.paths))
            given = fence("data", result.text, about="the computed facts that they were given")
            exchange = Exchange(asked + given, "Noted.")
        result = replace(
            result,
            cards=(*gathered.task_cards.cards(result.text, gathered.day), *gathered.cards),
            buttons=(*gathered.buttons, *result.buttons),
            footer=(*gathered.cautions, *result.footer),
            exchange=exchange,
            is_filed=True,
        )
        return gathered.withheld.told_in(result) if gathered.withheld else result

    def _plan(self, work: Transaction, gathered: Gathered) -> Plan:
        facts = "\n\n".join((gathered.facts, *gathered.cautions))
        fenced = Part(fence("data", facts, about="computed facts"), work.log.paths)
        return Plan(
            self.name,
            fence("data", gathered.subject) if gathered.subject_is_data else gathered.subject,
            packaged_command(work, self.name),
            material=(*gathered.material, fenced),
            sections=gathered.sections,
            day=gathered.day,
            reach=gathered.reach,
            effort="low",
        )

    async def _phrased(self, work: Transaction, gathered: Gathered, cache: ArtefactCache) -> Result:
        """The saved artefact if it is current, else the model's."""
        if not work.services.has_model:
            raise NoModelError
        prepared = await asyncio.to_thread(lambda: prepare(work, self._plan(work, gathered)))
        appendix = gathered.task_cards.appendix(gathered.day)
        if not self.fresh and (page := await asyncio.to_thread(cache.current, prepared.prompt)):
            again = Button("Write it again", self.name, self.text, {**self.options, "fresh": ""})
            saved = given_again(page, page.body.removesuffix(appendix), _UNCHANGED)
            aside = _sources(*prepared.prompt.chosen_sources, *page.items("read"))
            return replace(saved, buttons=(again, *saved.buttons), aside=aside)
        ended = await run_loop(work, prepared)
        if not ended.text:
            raise ModelError("The model gave an empty answer.")
        await asyncio.to_thread(_save, cache, ended, appendix)
        aside = _sources(*prepared.prompt.chosen_sources, *prepared.workspace.sources)
        if ended.limit:
            return Result(ended.text, "limit", footer=(ended.limit,), aside=aside)
        return Result(ended.text, aside=aside)


def facts_only(work: Transaction, gathered: Gathered, error: ModelError) -> Result:
    note = f"These are the computed facts only. {error}"
    return Result(
        gathered.unphrased, status_after(error), footer=(note,), buttons=(work.run.retry,)
    )


def _computed(
    work: Transaction, gathered: Gathered, cache: ArtefactCache, error: ModelError
) -> Result:
    """The facts alone. With no key they are all that there will be, so they are filed."""
    if not isinstance(error, NoModelError):
        return facts_only(work, gathered, error)
    work.log.add(*joined(gathered.extracts).sources)
    if cache.is_empty():
        cache.put("\n\n".join((gathered.unphrased, *gathered.cautions)))
    return Result(gathered.unphrased, footer=(_NO_KEY,))


def _save(cache: ArtefactCache, ended: LoopResult, appendix: str) -> None:
    """Files the model's text. It is reused only if whole, and if what it read is unchanged."""
    workspace = ended.prepared.workspace
    is_whole = not (ended.limit or workspace.ran) and workspace.overlay.is_as_read(
        workspace.sources
    )
    made_from = ended.prepared.prompt if is_whole else None
    cache.put(ended.text + appendix, made_from, browsed=workspace.browsed)


def _sources(*paths: str) -> str:
    """The list of sources. Saved messages are counted, as their names tell a person nothing."""
    notes = [path for path in dict.fromkeys(paths) if not layout.steers(path)]
    named = [f"`{path}`" for path in notes if not layout.is_under(path, layout.SAVED)]
    if saved := len(notes) - len(named):
        named.append(count(saved, "saved message"))
    return "\n- ".join(["Sources:", *named]) if named else ""
