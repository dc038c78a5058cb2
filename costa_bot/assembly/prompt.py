"""A `Plan` becomes a `Prompt`, from stable to volatile so that most of it can be cached."""

from dataclasses import dataclass
from datetime import date, datetime

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.agents.invocation import expand
from costa_bot.agents.selection import Access, Selection, select
from costa_bot.assembly.knowledge import entries_part, knowledge_part
from costa_bot.assembly.parts import Part, fence, joined
from costa_bot.assembly.sections import WORKING_SET, Section, SectionInput
from costa_bot.errors import CostaError
from costa_bot.loop.model import Caching, Effort, Json, message
from costa_bot.root.view import Reach, everywhere
from costa_bot.state.conversations import History

# Chosen with `python -m benchmarks.day --compare`. docs/cost.md has the comparison.
CONVERSATION = Caching("5m", "5m", "5m", "5m", "5m")
ONE_SHOT = Caching()


@dataclass(frozen=True)
class Plan:
    """One job for the model: what it is asked, what it is given and what it may do."""

    task: str
    """Its name in usage reports."""
    words: str = ""
    """The owner's own words, or the arguments of `command`."""
    command: Entry | None = None
    material: tuple[Part, ...] = ()
    images: tuple[Json, ...] = ()
    sections: tuple[Section, ...] = WORKING_SET
    day: date | None = None
    """The day that the sections are about, if not today."""
    reach: Reach = everywhere
    access: Access = "read"
    with_actions: bool = True
    """Whether its tools include `run`, which can show what no file holds, such as a feed."""
    with_history: bool = False
    effort: Effort = "medium"

    @property
    def caching(self) -> Caching:
        """A prompt is cached if it is sure to be sent again: in chat, or after a draft's call."""
        return CONVERSATION if self.with_history or self.access == "draft" else ONE_SHOT


@dataclass(frozen=True)
class Prompt:
    selection: Selection
    knowledge: Part
    working_set: Part
    ranked: Part
    clock: str
    asked: Part
    history: History

    @property
    def system(self) -> tuple[str, ...]:
        return self.knowledge.text, self.working_set.text

    @property
    def sources(self) -> tuple[str, ...]:
        return joined([self.knowledge, self.working_set, self.ranked, self.asked]).sources

    @property
    def chosen_sources(self) -> tuple[str, ...]:
        """Less those of the working set, which is given whatever the subject."""
        return joined([self.knowledge, self.ranked, self.asked]).sources

    @property
    def remembered(self) -> str:
        """The newest user turn as later turns will see it."""
        return f"{self.clock}\n{self.asked.text}"

    def messages(self, *images: Json) -> tuple[Json, ...]:
        messages = []
        summary = self.history.summary
        record = fence("data", summary, about="the conversation so far") if summary else ""
        for turn in self.history.turns:
            # One blank message would make the API refuse every later turn.
            asked, answered = (text.strip() or "(nothing)" for text in (turn.asked, turn.answered))
            messages += [message("user", record, asked), message("assistant", answered)]
            record = turn.record
        return (*messages, message("user", record, self.ranked.text, *images, self.remembered))


def choose(plan: Plan, catalog: Catalog, today: date) -> Selection:
    preload = catalog.follow_needs(plan.command)[0] if plan.command else []
    material = joined(plan.material)
    return select(catalog, today, plan.words, preload, material.text, material.sources, plan.access)


def assemble(
    plan: Plan, given: SectionInput, catalog: Catalog, now: datetime, history: History
) -> Prompt:
    selection = choose(plan, catalog, now.date())
    if selection.overflow:
        raise CostaError(selection.overflow)
    words = expand(plan.command, plan.words) if plan.command else plan.words
    return Prompt(
        selection,
        knowledge=knowledge_part(catalog, selection, plan.access),
        working_set=joined(section(given) for section in plan.sections),
        ranked=entries_part(selection.entries("ranked")),
        clock=fence("now", f"{now:%A %Y-%m-%d %H:%M} {now.tzinfo}"),
        asked=joined([*plan.material, Part(words)]),
        history=history,
    )
