"""`usage`: tokens and dollars, by day and task."""

from dataclasses import asdict
from datetime import date, timedelta

from costa_bot.dates.spelling import say_day
from costa_bot.engine import spending
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import PastDay, flag
from costa_bot.engine.transaction import Transaction
from costa_bot.root.markdown import literal
from costa_bot.root.text import count
from costa_bot.state.calls import Usage

DAYS = 7
WATT_HOURS_A_THOUSAND_TOKENS = (0.2, 0.5)


class ShowUsage(Action, name="usage"):
    """Tokens and dollars, by day and task."""

    effect = "read"
    group = "Audit"
    hint = "What you have cost."
    since: PastDay | None = flag("DATE", "The first day. Default: six days ago.")

    def run(self, work: Transaction) -> Result:
        config = work.root.config
        first = self.since or work.today - timedelta(days=DAYS - 1)
        calls = work.store.calls.since(first)
        by_day: dict[date, dict[str, list[Usage]]] = {}
        for day, task, counts in calls:
            by_day.setdefault(day, {}).setdefault(task, []).append(counts)
        lists, data = [], []
        for day, tasks in sorted(by_day.items(), reverse=True):
            whole = spending.total(
                (each for task in tasks.values() for each in task), config.prices
            )
            lines = [f"**{say_day(day, work.today)}**: {whole}"]
            for task, usages in tasks.items():
                spend = spending.total(usages, config.prices)
                lines.append(f"- {literal(task)}: {count(spend.calls, 'call')}, {spend}")
                usd = None if spend.unpriced else spend.usd
                data.append({"day": day.isoformat(), "task": task, **asdict(spend), "usd": usd})
            lists.append("\n".join(lines))
        since = f"since {say_day(first, work.today)}"
        if not calls:
            return Result(f"No model calls {since}.", data=data)
        spend = spending.total((counts for _, _, counts in calls), config.prices)
        low, high = (
            (spend.prompt + spend.output) / 1000 * wh for wh in WATT_HOURS_A_THOUSAND_TOKENS
        )
        notes = f"The daily limit is ${config.limits.daily_usd:.2f}. "
        notes += f"Energy, as a rough estimate: {low:,.1f} to {high:,.1f} Wh."
        notes = f"{notes} {spend.caveat}".rstrip()
        return Result("\n\n".join([f"In all {since}: {spend}.", *lists, notes]), data=data)
