"""Whether each artefact's prompt holds the facts that a good answer needs. No model is called."""

from dataclasses import dataclass, replace

from benchmarks.evaluation.case import Case
from benchmarks.evaluation.trial import attempt
from benchmarks.evaluation.wording import find
from benchmarks.evaluation.world import Roots
from costa_bot.loop.model import Call, OnText, OnUsage, Reply
from costa_bot.settings import Settings


class _Idle:
    """Calls no tool, so that only what COSTA offers by itself is counted."""

    async def reply(self, call: Call, on_text: OnText, on_usage: OnUsage) -> Reply:
        return Reply([{"type": "text", "text": "[]"}], "end_turn")


@dataclass(frozen=True)
class Coverage:
    needed: int
    missing: tuple[str, ...]
    leaked: str
    prompt: str


async def coverage(case: Case, roots: Roots, settings: Settings) -> Coverage:
    assert case.needs
    facts, secrets = case.needs.facts, case.needs.secrets
    outright = replace(case, steps=(case.needs.request,))
    prompt = (await attempt(outright, roots, settings, _Idle())).requests
    missing = tuple(name for name, pattern in facts.items() if not find(pattern, prompt))
    leak = find(secrets, prompt) if secrets else None
    return Coverage(len(facts), missing, leak[0] if leak else "", prompt)
