"""What every artefact shares: one model call, a file in briefs/, and facts to fall back on."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from costa_bot.assembly.parts import Part, fence, joined
from costa_bot.assembly.prompt import Plan
from costa_bot.assembly.sections import Section
from costa_bot.assistant.artefacts.ledger import Ledger
from costa_bot.assistant.artefacts.shelf import Shelf, given_again
from costa_bot.assistant.briefing import prepare
from costa_bot.assistant.outcome import Action, Card, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.spending import status_after
from costa_bot.assistant.turn import Thought, remember, think
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.loop.model import ModelError
from costa_bot.root import layout
from costa_bot.root.text import count, slug
from costa_bot.root.view import Reach, everywhere

_FRESH = Option("fresh", help="Write it again even if nothing has changed.")
_UNCHANGED = "Nothing has changed since this was written. --fresh writes it again."
_NO_KEY = "These are the computed facts. Set ANTHROPIC_API_KEY to have the model write it."


@dataclass(frozen=True)
class Gathered:
    """All that code worked out for one artefact."""

    day: date
    facts: Part
    """Markdown that is worth reading as it stands."""
    subject: str = ""
    subject_is_data: bool = False
    """It may be somebody else's words, as an invitation's title is."""
    material: tuple[Part, ...] = ()
    sections: tuple[Section, ...] = ()
    reach: Reach = everywhere
    ledger: Ledger = field(default_factory=Ledger)
    cards: tuple[Card, ...] = ()
    actions: tuple[Action, ...] = ()
    cautions: tuple[str, ...] = ()
    """Said under the text whatever the model wrote, such as that a calendar is unreadable."""
    extracts: tuple[Part, ...] = ()
    """Lines of the material, which follow the facts when no model reads it for the owner."""

    @property
    def unphrased(self) -> Part:
        return joined((self.facts, *self.extracts), gap="")


@dataclass(frozen=True)
class Artefact:
    """A kind of brief or prep: its verb's name, and the function that gathers its facts."""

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
        outcome = _finished(_filed_quietly(run, outcome), gathered)
        _remember(run, f"{self.name} {gathered.subject} ({gathered.day})", gathered, outcome)
        return outcome

    def _plan(self, run: Run, gathered: Gathered) -> Plan:
        facts = "\n\n".join((gathered.facts.text, *gathered.cautions))
        fenced = Part(fence("data", facts, about="computed facts"), gathered.facts.sources)
        return Plan(
            self.name,
            fence("data", gathered.subject) if gathered.subject_is_data else gathered.subject,
            packaged_command(run, self.name),
            material=(*gathered.material, fenced),
            sections=gathered.sections,
            day=gathered.day,
            reach=gathered.reach,
            effort="low",
        )

    async def _phrased(self, run: Run, gathered: Gathered, shelf: Shelf, *, fresh: bool) -> Outcome:
        """The saved artefact if it is current, else the model's, else the facts if that fails."""
        briefing = await asyncio.to_thread(lambda: prepare(run, self._plan(run, gathered)))
        appendix = gathered.ledger.appendix(gathered.day)
        if not fresh and (page := await asyncio.to_thread(shelf.current, briefing.prompt)):
            sources = (*briefing.prompt.sources, *page.items("read"))
            return given_again(run, page, page.body.removesuffix(appendix), sources, _UNCHANGED)
        try:
            thought = await think(run, briefing)
            if not thought.text:
                raise ModelError("The model gave an empty answer.")
        except ModelError as error:
            note = f"These are the computed facts only. {error}"
            computed = gathered.unphrased
            return run.outcome(
                computed.text,
                status_after(error),
                footer=(note,),
                actions=(run.retry,),
                sources=computed.sources,
            )
        await asyncio.to_thread(_put, shelf, thought, appendix)
        if thought.limit:
            return run.outcome(thought.text, "limit", footer=(thought.limit,))
        return run.outcome(thought.text)


def _remember(run: Run, what: str, gathered: Gathered, outcome: Outcome) -> None:
    """Adds the artefact to the conversation, fencing titles and facts: they quote other people."""
    asked = fence("data", what, about="what the owner asked for")
    if outcome.text == gathered.unphrased.text:
        asked += fence("data", outcome.text, about="the computed facts that they were given")
        outcome = replace(outcome, text="Noted.")
    remember(run, asked, outcome)


def _put(shelf: Shelf, thought: Thought, appendix: str) -> None:
    """Files the model's text. It is reused only if whole, and if what it read is unchanged."""
    workspace = thought.briefing.workspace
    is_whole = not thought.limit and workspace.overlay.is_as_read(workspace.sources)
    made_from = thought.briefing.prompt if is_whole else None
    shelf.put(thought.text + appendix, made_from, browsed=workspace.browsed)


def _computed(run: Run, gathered: Gathered, shelf: Shelf) -> Outcome:
    """The artefact with no model: the facts, filed unless something better is there."""
    computed = gathered.unphrased
    if shelf.is_empty():
        shelf.put("\n\n".join((computed.text, *gathered.cautions)))
    return run.outcome(computed.text, footer=(_NO_KEY,), sources=computed.sources)


def _filed_quietly(run: Run, outcome: Outcome) -> Outcome:
    """Moves the news of filing to the thread, and drops Undo, which would seem to undo a Done."""
    written = run.written
    if written.obstacle or not written.applied.changes:
        return outcome
    return replace(
        outcome,
        footer=tuple(line for line in outcome.footer if line not in written.lines()),
        actions=tuple(action for action in outcome.actions if action.verb != "undo"),
        aside=f"Saved as `{written.applied.changes[0].path}`",
    )


def _finished(outcome: Outcome, gathered: Gathered) -> Outcome:
    ledger = gathered.ledger.cards(outcome.text, gathered.day)
    return replace(
        outcome,
        cards=(*ledger, *gathered.cards, *outcome.cards),
        actions=(*gathered.actions, *outcome.actions),
        footer=(*gathered.cautions, *outcome.footer),
        aside="\n\n".join(filter(None, (_sources(outcome.sources), outcome.aside))),
    )


def _sources(paths: Sequence[str]) -> str:
    """The list of sources. Saved messages are counted, as their names tell a person nothing."""
    notes = [path for path in dict.fromkeys(paths) if not layout.steers(path)]
    named = [f"`{path}`" for path in notes if not layout.is_under(path, layout.SAVED)]
    if saved := len(notes) - len(named):
        named.append(count(saved, "saved message"))
    return "\n- ".join(["Sources:", *named]) if named else ""
