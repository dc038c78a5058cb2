"""`Study`: batches made ready, what they would cost, and reading them one by one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Generic, Self

from costa_bot.assembly.parts import Part, joined
from costa_bot.assembly.prompt import Plan, Prompt
from costa_bot.assistant.briefing import Briefing, prepare
from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.spending import Spend, SpendLimitError, total
from costa_bot.assistant.studies.answers import Item, read_items, shape_part
from costa_bot.assistant.studies.findings import C, Findings
from costa_bot.assistant.studies.passages import Batch, Passage, batch_part, batches, say_batch
from costa_bot.assistant.turn import Thought, think
from costa_bot.assistant.verbs.commands import packaged_command
from costa_bot.assistant.verbs.verb import Args, Option
from costa_bot.events import Step
from costa_bot.loop.model import ModelError
from costa_bot.root.text import count
from costa_bot.root.view import Reach, everywhere
from costa_bot.state.calls import Usage

ASK_ABOVE_USD = 1.0
ASK_ABOVE_TOKENS = 300_000
"""For a model with no known price."""

# Both lean high, since the estimate is there to prevent a surprise.
_BYTES_A_TOKEN = 3
_ANSWER_TOKENS = 2_500

YES = Option("yes", help="Go ahead even if it may cost over a dollar.")


def plan_for(
    run: Run, command: str, words: str, shape: type[Item], *given: Part, reach: Reach = everywhere
) -> Plan:
    """A plan with no tools and no working set: the model sees only what it is handed."""
    entry, material = packaged_command(run, command), (*given, shape_part(shape))
    return Plan(command, words, entry, material, sections=(), reach=reach, access="none")


def with_batch(plan: Plan, batch: Batch) -> Plan:
    return replace(plan, material=(batch_part(batch), *plan.material))


async def think_quietly(run: Run, briefing: Briefing) -> Thought:
    """`think` without streaming to the owner, since nothing in the answer is checked yet."""
    return await think(run, briefing, lambda event: None)


@dataclass(frozen=True)
class Study(Generic[C]):
    run: Run
    shape: type[C]
    readings: tuple[tuple[Batch, Briefing], ...]

    @classmethod
    def of(cls, run: Run, plan: Plan, shape: type[C], passages: Iterable[Passage]) -> Self:
        """Prepares a prompt for each batch. Reads files, so call it from a thread."""
        readings = ((batch, prepare(run, with_batch(plan, batch))) for batch in batches(passages))
        return cls(run, shape, tuple(readings))

    @property
    def prompt(self) -> Prompt:
        """All the batches as one, to tell whether anything has changed since an earlier study."""
        prompts = [briefing.prompt for _, briefing in self.readings]
        asked = joined(part for each in prompts for part in (each.ranked, each.asked))
        return replace(prompts[0], asked=asked)

    def estimate(self, more_calls: int = 0) -> Spend:
        """What the batches would cost, with `more_calls` as large as the largest of them."""
        prompts = (briefing.prompt for _, briefing in self.readings)
        sizes = [len("".join((*p.system, p.ranked.text, p.asked.text)).encode()) for p in prompts]
        model = self.run.services.settings.costa_model
        usages = (
            Usage(model, input=size // _BYTES_A_TOKEN, output=_ANSWER_TOKENS)
            for size in (*sizes, *[max(sizes)] * more_calls)
        )
        return total(usages, self.run.root.config.prices)

    def question(self, verb: str, args: Args, more_calls: int = 0) -> Outcome | None:
        """What to answer in place of starting, when the owner should know the cost first."""
        run, spend = self.run, self.estimate(more_calls)
        is_dear = spend.prompt > ASK_ABOVE_TOKENS if spend.unpriced else spend.usd > ASK_ABOVE_USD
        if not is_dear or args.has(YES.name):
            return None
        price = "at a price that I do not know" if spend.unpriced else f"about {spend.dollars}"
        text = f"This takes {count(spend.calls, 'model call')} and some {spend.prompt:,} tokens, "
        text += f"{price}. Nothing is spent until you go ahead."
        left = max(run.root.config.limits.daily_usd - run.spent_today().usd, 0)
        if spend.usd > left:
            text += f" Only ${left:.2f} of today's limit is left, so it may stop part of the way."
        go = Action("Go ahead", verb, args.text, {**args.options, YES.name: ""})
        data = {"calls": spend.calls, "usd": None if spend.unpriced else round(spend.usd, 2)}
        return run.outcome(text, "limit", actions=(go,), data=data)

    async def read(self) -> Findings[C]:
        """Reads the batches in turn, so that the daily limit holds. Fails only if all do."""
        await self.run.services.model()
        findings, errors = Findings[C](), list[ModelError]()
        for index, (batch, briefing) in enumerate(self.readings):
            self.run.emit(Step(f"Reading batch {index + 1} of {len(self.readings)}"))
            try:
                await self._read(batch, briefing, findings)
            except SpendLimitError as error:
                rest = [unread for unread, _ in self.readings[index:]]
                findings.gaps.append(f"{say_batch(sum(rest, ()))}: {error}")
                errors += [error] * len(rest)
                break
            except ModelError as error:
                findings.gaps.append(f"{say_batch(batch)}: {error}")
                errors.append(error)
        if len(errors) == len(self.readings):
            raise errors[-1]
        return findings

    async def _read(self, batch: Batch, briefing: Briefing, findings: Findings[C]) -> None:
        thought = await think_quietly(self.run, briefing)
        claims, unsound = read_items(thought.text, self.shape, briefing.links.defuse)
        findings.dropped += unsound
        for claim in claims:
            findings.check(claim, batch)
        if thought.limit:
            findings.gaps.append(f"Some of {say_batch(batch)}: {thought.limit}")
