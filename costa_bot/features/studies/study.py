"""`Study`: batches made ready, what they would cost, and reading them one by one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Generic, Self

from costa_bot.assembly.parts import Part, joined
from costa_bot.assembly.prompt import Plan, Prompt
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import LastDay, PastDay, flag, switch
from costa_bot.engine.outcome import Button
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.preparing import PreparedPlan, prepare
from costa_bot.engine.spending import Spend, SpendLimitError, total
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import LoopResult, run_loop
from costa_bot.events import Step
from costa_bot.features.studies.answers import Item, read_items, shape_part
from costa_bot.features.studies.archive import Period
from costa_bot.features.studies.checking import C, CheckedClaims
from costa_bot.features.studies.passages import Batch, Passage, batch_part, batches, say_batch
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


class StudyAction(Action):
    effect = "produce"
    calls_model = True
    yes: bool = switch("Go ahead even if it may cost over a dollar.", owners=True)


class PeriodStudy(StudyAction):
    since: PastDay | None = flag("DATE", "The first day. Default: six months before the last.")
    until: LastDay | None = flag("DATE", "The last day. Default: today.")

    def period(self, today: date) -> Period:
        return Period.asked_for(self.since, self.until, today)


def plan_for(
    work: Transaction,
    command: str,
    words: str,
    shape: type[Item],
    *given: Part,
    reach: Reach = everywhere,
) -> Plan:
    """A plan with no tools and no working set: the model sees only what it is handed."""
    entry, material = packaged_command(work, command), (*given, shape_part(shape))
    return Plan(command, words, entry, material, sections=(), reach=reach, access="none")


def with_batch(plan: Plan, batch: Batch) -> Plan:
    return replace(plan, material=(batch_part(batch), *plan.material))


async def run_quietly(work: Transaction, prepared: PreparedPlan) -> LoopResult:
    """`run_loop` without streaming to the owner, since nothing in the answer is checked yet."""
    return await run_loop(work, prepared, lambda event: None)


@dataclass(frozen=True)
class Study(Generic[C]):
    """A job in which the model reads notes in batches, and code checks each claim's quote."""

    work: Transaction
    shape: type[C]
    prepared_batches: tuple[tuple[Batch, PreparedPlan], ...]

    @classmethod
    def of(cls, work: Transaction, plan: Plan, shape: type[C], passages: Iterable[Passage]) -> Self:
        """Prepares a prompt for each batch. Reads files, so call it from a thread."""
        prepared = ((batch, prepare(work, with_batch(plan, batch))) for batch in batches(passages))
        return cls(work, shape, tuple(prepared))

    @property
    def prompt(self) -> Prompt:
        """All the batches as one, to tell whether anything has changed since an earlier study."""
        prompts = [prepared.prompt for _, prepared in self.prepared_batches]
        asked = joined(part for each in prompts for part in (each.ranked, each.asked))
        return replace(prompts[0], asked=asked)

    def estimate(self, more_calls: int = 0) -> Spend:
        """What the batches would cost, with `more_calls` as large as the largest of them."""
        prompts = (prepared.prompt for _, prepared in self.prepared_batches)
        sizes = [len("".join((*p.system, p.ranked.text, p.asked.text)).encode()) for p in prompts]
        model = self.work.settings.costa_model
        usages = (
            Usage(model, input=size // _BYTES_A_TOKEN, output=_ANSWER_TOKENS)
            for size in (*sizes, *[max(sizes)] * more_calls)
        )
        return total(usages, self.work.root.config.prices)

    def cost_question(self, asked: StudyAction, more_calls: int = 0) -> Result | None:
        """What to answer in place of starting, when the owner should know the cost first."""
        work, spend = self.work, self.estimate(more_calls)
        is_dear = spend.prompt > ASK_ABOVE_TOKENS if spend.unpriced else spend.usd > ASK_ABOVE_USD
        if not is_dear or asked.yes:
            return None
        price = "at a price that I do not know" if spend.unpriced else f"about {spend.dollars}"
        text = f"This takes {count(spend.calls, 'model call')} and some {spend.prompt:,} tokens, "
        text += f"{price}. Nothing is spent until you go ahead."
        left = max(work.root.config.limits.daily_usd - work.spent_today().counted, 0)
        if spend.usd > left:
            text += f" Only ${left:.2f} of today's limit is left, so it may stop part of the way."
        go = Button("Go ahead", asked.name, asked.text, {**asked.options, "yes": ""})
        data = {"calls": spend.calls, "usd": None if spend.unpriced else round(spend.usd, 2)}
        return Result(text, "limit", buttons=(go,), data=data)

    async def read(self) -> CheckedClaims[C]:
        """Reads the batches in turn, so that the daily limit holds. Fails only if all do."""
        await self.work.services.model()
        checked, errors = CheckedClaims[C](), list[ModelError]()
        for index, (batch, prepared) in enumerate(self.prepared_batches):
            self.work.run.emit(Step(f"Reading batch {index + 1} of {len(self.prepared_batches)}"))
            try:
                await self._read(batch, prepared, checked)
            except SpendLimitError as error:
                rest = [unread for unread, _ in self.prepared_batches[index:]]
                checked.gaps.append(f"{say_batch(sum(rest, ()))}: {error}")
                errors += [error] * len(rest)
                break
            except ModelError as error:
                checked.gaps.append(f"{say_batch(batch)}: {error}")
                errors.append(error)
        if len(errors) == len(self.prepared_batches):
            raise errors[-1]
        return checked

    async def _read(self, batch: Batch, prepared: PreparedPlan, checked: CheckedClaims[C]) -> None:
        ended = await run_quietly(self.work, prepared)
        claims, unsound = read_items(ended.text, self.shape, prepared.links.defuse)
        checked.dropped += unsound
        for claim in claims:
            checked.check(claim, batch)
        if ended.limit:
            checked.gaps.append(f"Some of {say_batch(batch)}: {ended.limit}")
