"""`learn`: a pattern across months of notes becomes a proposed edit to an agent's file."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

from pydantic import Field

from costa_bot.assembly.parts import Part, fence
from costa_bot.engine.action import Exchange, Result
from costa_bot.engine.arguments import free_text, switch
from costa_bot.engine.preparing import PreparedPlan, prepare
from costa_bot.engine.spending import status_after
from costa_bot.engine.transaction import Transaction
from costa_bot.events import Step
from costa_bot.features.studies.answers import Claim, Item, read_items
from costa_bot.features.studies.archive import Archive
from costa_bot.features.studies.checking import CheckedClaim, CheckedClaims
from costa_bot.features.studies.profile import profile_file, propose, what_is_missing
from costa_bot.features.studies.study import PeriodStudy, Study, plan_for, run_quietly
from costa_bot.features.studies.voice import learn_voice
from costa_bot.loop.model import ModelError
from costa_bot.notes.confidential import Confidences
from costa_bot.notes.people import load_people
from costa_bot.root import layout
from costa_bot.root.markdown import escape_outside_code, literal
from costa_bot.root.text import count, one_line, slug

MAX_TOPIC_CHARS = 120
MAX_EXAMPLES = 150
MAX_LESSONS = 5
MIN_NOTES = 2
"""Once is no pattern."""
CITED = 3

_NAME = "learn"


class Example(Claim):
    kind: Literal["example"]


class Lesson(Item):
    kind: Literal["lesson"]
    examples: list[int] = Field(description="The numbers of the examples that show it.")
    file: str = Field("", description="The agent file that it belongs in, if one fits.")


Examples = Sequence[CheckedClaim[Example]]


@dataclass(frozen=True)
class _Pattern:
    text: str
    path: str
    examples: Examples


class Learn(PeriodStudy):
    """Find a pattern in your notes, or your style in pasted messages, and propose the edit."""

    group = "Knowledge"
    hint = "Find one of the owner's habits."
    text: str = free_text("[TOPIC]")
    samples: bool = switch("The text is your own writing, however short.")

    async def perform(self, work: Transaction) -> Result:
        if not self.text:
            asked = fence("record", "The owner asked what their Profile lacks.")
            return replace(await asyncio.to_thread(what_is_missing, work), exchange=Exchange(asked))
        # An untrusted root can take no proposal, which is better said before anything is spent.
        await asyncio.to_thread(work.check_trusted)
        if self.samples or "\n" in self.text or len(self.text) > MAX_TOPIC_CHARS:
            result = await learn_voice(work, self.text)
        else:
            result = await _from_notes(work, self)
        asked = fence("data", one_line(self.text), about="the owner ran learn on")
        return replace(result, exchange=Exchange(asked))


async def _from_notes(work: Transaction, asked: Learn) -> Result:
    topic, archive = asked.text, Archive(work.view.unlogged(), asked.period(work.today))
    study = await asyncio.to_thread(_study, work, topic, archive)
    if not study.prepared_batches:
        text = f"There are no notes from {archive.period} to learn from. Ask for a longer period."
        return Result(text, footer=tuple(archive.unreadable))
    if question := await asyncio.to_thread(study.cost_question, asked, more_calls=1):
        return question
    checked = await study.read()
    checked.gaps += archive.unreadable
    examples = _spread(checked.kept, MAX_EXAMPLES)
    first = f"{count(len(checked.kept), 'example')} of “{literal(topic)}” from {archive.period}."
    if len(examples) < len(checked.kept):
        first += f" I weighed {len(examples)}, spread over that time."
    try:
        patterns = await _patterns(work, topic, examples, checked)
    except ModelError as error:
        seen = "\n".join(f"- {_cited(each)}" for each in _spread(examples, 20))
        why = escape_outside_code(str(error))
        text = "\n\n".join([f"{first} Nothing is proposed. {why}", seen, *checked.cautions()])
        return Result(text, status_after(error), buttons=(work.run.retry,))
    await asyncio.to_thread(propose, work, _additions(work, topic, patterns))
    shown = [_listed(each, list(map(_cited, each.examples))) for each in patterns]
    body = "\n".join(shown) or f"No pattern is in {MIN_NOTES} or more notes, so I propose nothing."
    return Result("\n\n".join([first, body, *checked.cautions()]), checked.status)


def _study(work: Transaction, topic: str, archive: Archive) -> Study[Example]:
    """A study of the owner's notes. Saved messages are left out: they are other people's words."""
    met = (note for person in load_people(work.view).all for note in archive.one_on_ones(person))
    plan = plan_for(work, _NAME, topic, Example)
    return Study.of(work, plan, Example, [*met, *archive.other_notes()])


async def _patterns(
    work: Transaction, topic: str, examples: Examples, checked: CheckedClaims[Example]
) -> list[_Pattern]:
    """Asks what the examples share. The model cites them by number, so cannot alter a quote."""
    if len(_one_per_note(examples)) < MIN_NOTES:
        return []
    work.run.emit(Step("Looking for the pattern"))
    prepared = await asyncio.to_thread(_prepare_patterns, work, topic, examples)
    ended = await run_quietly(work, prepared)
    lessons, unsound = read_items(ended.text, Lesson, prepared.links.defuse)
    numbered, files, patterns = dict(enumerate(examples, 1)), _agent_files(work), []
    for lesson in lessons:
        shown = _one_per_note([numbered[n] for n in sorted(lesson.examples) if n in numbered])
        path = lesson.file if lesson.file in files else profile_file(work, slug(topic) or "habits")
        if len(shown) >= MIN_NOTES:
            patterns.append(_Pattern(lesson.text, path, _spread(shown, CITED)))
    checked.dropped += unsound + len(lessons) - len(patterns)
    return patterns[:MAX_LESSONS]


def _prepare_patterns(work: Transaction, topic: str, examples: Examples) -> PreparedPlan:
    lines = (
        f"{n}. {e.passage.when}: {e.claim.text} “{e.quote}”" for n, e in enumerate(examples, 1)
    )
    files = (f"{path}: {summary}" for path, summary in _agent_files(work).items())
    given = (
        Part(fence("data", "\n".join(lines), about="checked examples")),
        Part(fence("data", "\n".join(files), about="agent files")),
    )
    return prepare(work, plan_for(work, "learn-pattern", topic, Lesson, *given))


def _agent_files(work: Transaction) -> dict[str, str]:
    entries = (entry for entry in work.catalog.entries if entry.role == "agent")
    return {e.id: e.summary for e in entries if not work.catalog.why_inactive(e, work.today)}


def _additions(work: Transaction, topic: str, patterns: Sequence[_Pattern]) -> dict[str, str]:
    heading = f"## {literal(topic[0].upper() + topic[1:])} (learned {work.today})\n"
    additions: dict[str, str] = {}
    for each in patterns:
        evidence = [_cited_discreetly(work, example) for example in each.examples]
        additions[each.path] = f"{additions.get(each.path, heading)}\n{_listed(each, evidence)}"
    return additions


def _listed(pattern: _Pattern, evidence: Sequence[str]) -> str:
    return "\n".join([f"- {literal(pattern.text)}", *(f"  - {line}" for line in evidence)])


def _cited(example: CheckedClaim[Example]) -> str:
    return f"{example.passage.when}: {example.cited}"


def _cited_discreetly(work: Transaction, example: CheckedClaim[Example]) -> str:
    """Cites without quoting a 1-on-1 or the journal: an agent's file reaches every draft."""
    passage = example.passage
    if Confidences(work.view).is_one_on_one(passage.path):
        return f"{passage.when}: in a 1-on-1"
    if layout.is_under(passage.path, work.root.config.folders.journal):
        return f"{passage.when}: in the journal"
    return _cited(example)


def _one_per_note(examples: Examples) -> Examples:
    return list({(each.passage.day, each.passage.path): each for each in examples}.values())


def _spread(examples: Examples, most: int) -> Examples:
    """At most that many, evenly spaced."""
    return examples[:: max(ceil(len(examples) / most), 1)]
