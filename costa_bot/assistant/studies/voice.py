"""`learn` with pasted messages: the owner's writing style, and the samples themselves."""

import asyncio
from typing import Literal

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.studies.answers import Claim
from costa_bot.assistant.studies.findings import Findings
from costa_bot.assistant.studies.passages import Passage
from costa_bot.assistant.studies.profile import profile_file, propose
from costa_bot.assistant.studies.study import Study, plan_for
from costa_bot.errors import UsageError
from costa_bot.loop.model import ModelError
from costa_bot.root.text import count, literal

MAX_SAMPLE_CHARS = 8_000
"""They go whole into prompts that write in the owner's name."""
MAX_HABITS = 8


class Habit(Claim):
    kind: Literal["habit"]


async def learn_voice(run: Run, samples: str) -> Outcome:
    if len(samples) > MAX_SAMPLE_CHARS:
        raise UsageError(
            f"That is over {MAX_SAMPLE_CHARS:,} characters. Paste three to five messages."
        )
    study = await asyncio.to_thread(_study, run, samples)
    try:
        findings = await study.read()
    except ModelError as error:
        findings = Findings(gaps=[f"Your style: {error}"])
    habits = [f"- {literal(f.claim.text)} As in {f.quoted}" for f in findings.kept[:MAX_HABITS]]
    quoted = "\n".join(f"> {line}".rstrip() for line in samples.splitlines())
    additions = {profile_file(run, "writing-samples"): quoted}
    if habits:
        additions[profile_file(run, "writing-style")] = "\n".join(habits)
    await asyncio.to_thread(propose, run, additions)
    what = (
        f"your samples and {count(len(habits), 'habit')} seen in them" if habits else "your samples"
    )
    first = f"I propose adding {what} to your Profile."
    said = first if run.written.proposal else "Your Profile has these already."
    return run.outcome("\n\n".join([said, *findings.cautions()]), findings.status)


def _study(run: Run, samples: str) -> Study[Habit]:
    pasted = Passage(run.today, "", samples, "messages that the owner wrote")
    return Study.of(run, plan_for(run, "learn-voice", "", Habit), Habit, [pasted])
