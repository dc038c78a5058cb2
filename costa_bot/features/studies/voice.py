"""`learn` with pasted messages: the owner's writing style, and the samples themselves."""

import asyncio
from typing import Literal

from costa_bot.engine.action import Result
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import UsageError
from costa_bot.features.studies.answers import Claim
from costa_bot.features.studies.checking import CheckedClaims
from costa_bot.features.studies.passages import Passage
from costa_bot.features.studies.profile import profile_file, propose
from costa_bot.features.studies.study import Study, plan_for
from costa_bot.loop.model import ModelError
from costa_bot.root.markdown import literal
from costa_bot.root.text import count

MAX_SAMPLE_CHARS = 8_000
"""They go whole into prompts that write in the owner's name."""
MAX_HABITS = 8


class Habit(Claim):
    kind: Literal["habit"]


async def learn_voice(work: Transaction, samples: str) -> Result:
    if len(samples) > MAX_SAMPLE_CHARS:
        raise UsageError(
            f"That is over {MAX_SAMPLE_CHARS:,} characters. Paste three to five messages."
        )
    study = await asyncio.to_thread(_study, work, samples)
    try:
        checked = await study.read()
    except ModelError as error:
        checked = CheckedClaims(gaps=[f"Your style: {error}"])
    habits = [f"- {literal(f.claim.text)} As in {f.quoted}" for f in checked.kept[:MAX_HABITS]]
    quoted = "\n".join(f"> {line}".rstrip() for line in samples.splitlines())
    additions = {profile_file(work, "writing-samples"): quoted}
    if habits:
        additions[profile_file(work, "writing-style")] = "\n".join(habits)
    await asyncio.to_thread(propose, work, additions)
    what = (
        f"your samples and {count(len(habits), 'habit')} seen in them" if habits else "your samples"
    )
    first = f"I propose adding {what} to your Profile."
    said = first if work.overlay.pending else "Your Profile has these already."
    return Result("\n\n".join([said, *checked.cautions()]), checked.status)


def _study(work: Transaction, samples: str) -> Study[Habit]:
    pasted = Passage(work.today, "", samples, "messages that the owner wrote")
    return Study.of(work, plan_for(work, "learn-voice", "", Habit), Habit, [pasted])
