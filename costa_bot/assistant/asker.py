"""`Asker`: a run's model calls, each held to the daily limit, redacted and counted."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial

from costa_bot.assistant.run import Run
from costa_bot.assistant.spending import SpendLimitError
from costa_bot.loop.model import Call, OnText, Reply


@dataclass
class Asker:
    """Makes the model calls of one job, such as a chat turn or a summary."""

    run: Run
    task: str
    """The job's name in usage reports."""
    last_sent: Call | None = None
    """For the receipt, even if it failed. A job only appends, so this holds its earlier calls."""

    async def ask(self, call: Call, on_text: OnText = lambda text: None) -> Reply:
        run = self.run
        model = await run.services.model()
        await asyncio.to_thread(self._check_spending)
        count = partial(run.store.calls.add, run.id, run.today, self.task)
        self.last_sent = self._redacted(call)
        return await model.reply(self.last_sent, on_text, count)

    def _check_spending(self) -> None:
        run = self.run
        if run.has_reached_limit():
            explained = not run.store.marks.claim(f"limit {run.today}", run.id)
            raise SpendLimitError(run.root.config.limits.daily_usd, explained)

    def _redacted(self, call: Call) -> Call:
        """The model's own messages stay as they are, or their thinking would not be accepted."""
        redact = self.run.services.redactor.redact
        messages = tuple(redact(each) if each["role"] == "user" else each for each in call.messages)
        return replace(call, system=redact(call.system), messages=messages)
