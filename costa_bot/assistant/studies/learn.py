"""`learn`: a pattern across months of notes becomes a proposed edit to an agent's file."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

from pydantic import Field

from costa_bot.assembly.parts import Part, fence
from costa_bot.assistant.briefing import Briefing, prepare
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.spending import status_after
from costa_bot.assistant.studies.answers import Claim, Item, read_items
from costa_bot.assistant.studies.archive import PERIOD, Archive, Period
from costa_bot.assistant.studies.findings import Finding, Findings
from costa_bot.assistant.studies.profile import profile_file, propose, what_is_missing
from costa_bot.assistant.studies.study import YES, Study, plan_for, think_quietly
from costa_bot.assistant.studies.voice import learn_voice
from costa_bot.assistant.turn import remember
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.events import Step
from costa_bot.loop.model import ModelError
from costa_bot.root import layout
from costa_bot.root.text import count, literal, one_line, slug
from costa_bot.sources.confidential import Confidences
from costa_bot.sources.people import load_people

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


Examples = Sequence[Finding[Example]]


@dataclass(frozen=True)
class _Pattern:
    text: str
    path: str
    examples: Examples


async def learn(run: Run, args: Args) -> Outcome:
    if not args.text:
        outcome = await asyncio.to_thread(what_is_missing, run)
        remember(run, fence("record", "The owner asked what their Profile lacks."), outcome)
        return outcome
    # An untrusted root can take no proposal, which is better said before anything is spent.
    await asyncio.to_thread(lambda: run.repository)
    if args.has("samples") or "\n" in args.text or len(args.text) > MAX_TOPIC_CHARS:
        outcome = await learn_voice(run, args.text)
    else:
        outcome = await _from_notes(run, args)
    remember(run, fence("data", one_line(args.text), about="the owner ran learn on"), outcome)
    return outcome


async def _from_notes(run: Run, args: Args) -> Outcome:
    topic, archive = args.text, Archive(run.view, Period.asked_for(args, run.today))
    study = await asyncio.to_thread(_study, run, topic, archive)
    if not study.readings:
        text = f"There are no notes from {archive.period} to learn from. Try an earlier --since."
        return run.outcome(text, footer=tuple(archive.unreadable))
    if question := await asyncio.to_thread(study.question, _NAME, args, more_calls=1):
        return question
    findings = await study.read()
    findings.gaps += archive.unreadable
    examples = _spread(findings.kept, MAX_EXAMPLES)
    first = f"{count(len(findings.kept), 'example')} of “{literal(topic)}” from {archive.period}."
    if len(examples) < len(findings.kept):
        first += f" I weighed {len(examples)}, spread over that time."
    try:
        patterns = await _patterns(run, topic, examples, findings)
    except ModelError as error:
        seen = "\n".join(f"- {_cited(each)}" for each in _spread(examples, 20))
        text = "\n\n".join([f"{first} Nothing is proposed. {error}", seen, *findings.cautions()])
        return run.outcome(text, status_after(error), actions=(run.retry,))
    await asyncio.to_thread(propose, run, _additions(run, topic, patterns))
    shown = [_listed(each, list(map(_cited, each.examples))) for each in patterns]
    body = "\n".join(shown) or f"No pattern is in {MIN_NOTES} or more notes, so I propose nothing."
    return run.outcome("\n\n".join([first, body, *findings.cautions()]), findings.status)


def _study(run: Run, topic: str, archive: Archive) -> Study[Example]:
    """A study of the owner's notes. Saved messages are left out: they are other people's words."""
    met = (note for person in load_people(run.view).all for note in archive.one_on_ones(person))
    plan = plan_for(run, _NAME, topic, Example)
    return Study.of(run, plan, Example, [*met, *archive.other_notes()])


async def _patterns(
    run: Run, topic: str, examples: Examples, findings: Findings[Example]
) -> list[_Pattern]:
    """Asks what the examples share. The model cites them by number, so cannot alter a quote."""
    if len(_one_a_note(examples)) < MIN_NOTES:
        return []
    run.emit(Step("Looking for the pattern"))
    briefing = await asyncio.to_thread(_briefing, run, topic, examples)
    thought = await think_quietly(run, briefing)
    lessons, unsound = read_items(thought.text, Lesson, briefing.links.defuse)
    numbered, files, patterns = dict(enumerate(examples, 1)), _agent_files(run), []
    for lesson in lessons:
        shown = _one_a_note([numbered[n] for n in sorted(lesson.examples) if n in numbered])
        path = lesson.file if lesson.file in files else profile_file(run, slug(topic) or "habits")
        if len(shown) >= MIN_NOTES:
            patterns.append(_Pattern(lesson.text, path, _spread(shown, CITED)))
    findings.dropped += unsound + len(lessons) - len(patterns)
    return patterns[:MAX_LESSONS]


def _briefing(run: Run, topic: str, examples: Examples) -> Briefing:
    lines = (
        f"{n}. {e.passage.when}: {e.claim.text} “{e.quote}”" for n, e in enumerate(examples, 1)
    )
    files = (f"{path}: {summary}" for path, summary in _agent_files(run).items())
    given = (
        Part(fence("data", "\n".join(lines), about="checked examples")),
        Part(fence("data", "\n".join(files), about="agent files")),
    )
    return prepare(run, plan_for(run, "learn-pattern", topic, Lesson, *given))


def _agent_files(run: Run) -> dict[str, str]:
    entries = (entry for entry in run.catalog.entries if entry.role == "agent")
    return {e.id: e.summary for e in entries if not run.catalog.why_inactive(e, run.today)}


def _additions(run: Run, topic: str, patterns: Sequence[_Pattern]) -> dict[str, str]:
    heading = f"## {literal(topic[0].upper() + topic[1:])} (learned {run.today})\n"
    additions: dict[str, str] = {}
    for each in patterns:
        evidence = [_cited_discreetly(run, example) for example in each.examples]
        additions[each.path] = f"{additions.get(each.path, heading)}\n{_listed(each, evidence)}"
    return additions


def _listed(pattern: _Pattern, evidence: Sequence[str]) -> str:
    return "\n".join([f"- {literal(pattern.text)}", *(f"  - {line}" for line in evidence)])


def _cited(example: Finding[Example]) -> str:
    return f"{example.passage.when}: {example.cited}"


def _cited_discreetly(run: Run, example: Finding[Example]) -> str:
    """Cites without quoting a 1-on-1 or the journal: an agent's file reaches every draft."""
    passage = example.passage
    if Confidences(run.view).is_one_on_one(passage.path):
        return f"{passage.when}: in a 1-on-1"
    if layout.is_under(passage.path, run.root.config.folders.journal):
        return f"{passage.when}: in the journal"
    return _cited(example)


def _one_a_note(examples: Examples) -> Examples:
    return list({(each.passage.day, each.passage.path): each for each in examples}.values())


def _spread(examples: Examples, most: int) -> Examples:
    """At most that many, evenly spaced."""
    return examples[:: max(ceil(len(examples) / most), 1)]


VERB = Verb(
    _NAME,
    "Find a pattern in your notes, or your style in pasted messages, and propose the edit.",
    learn,
    "[TOPIC]",
    (*PERIOD, Option("samples", help="The text is your own writing, however short."), YES),
    thinks=True,
)
