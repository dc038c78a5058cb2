"""`evidence`: what the notes of a period say about one person, for review season."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.artefacts.shelf import Shelf, given_again
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.spending import status_after
from costa_bot.assistant.studies.answers import Claim
from costa_bot.assistant.studies.archive import PERIOD, Archive, Period
from costa_bot.assistant.studies.findings import Finding, Findings
from costa_bot.assistant.studies.mentions import Mentions
from costa_bot.assistant.studies.passages import Passage, batches
from costa_bot.assistant.studies.study import YES, Study, plan_for, with_batch
from costa_bot.assistant.turn import remember
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.loop.model import ModelError
from costa_bot.root.text import count, literal
from costa_bot.root.view import View
from costa_bot.sources.confidential import Confidences, without_one_on_ones
from costa_bot.sources.people import Person

RECENT_WEEKS = 6

_NAME = "evidence"
_GROUPS = {"win": "Wins", "growth": "Growth", "feedback": "Feedback"}
_NO_KEY = "Set ANTHROPIC_API_KEY to have the model read the notes."


class Observation(Claim):
    kind: Literal["win", "growth", "feedback"]


@dataclass(frozen=True)
class _File:
    """All that is on file about a person."""

    person: Person
    archive: Archive
    theirs: list[Passage]
    elsewhere: list[Passage]

    @property
    def passages(self) -> list[Passage]:
        return [*self.theirs, *self.elsewhere]

    @property
    def headline(self) -> str:
        notes = f"{count(len(self.passages), 'note')} ({len(self.theirs)} from 1-on-1s)"
        return f"Evidence for {literal(self.person.name)}, {self.archive.period}, from {notes}."

    @property
    def coverage(self) -> str:
        noted = {each.day.replace(day=1) for each in self.passages if each.is_dated}
        silent = [f"{month:%B %Y}" for month in self.archive.period.months() if month not in noted]
        return f"No notes in: {', '.join(silent)}." if silent else "Every month has notes."


async def evidence(run: Run, args: Args) -> Outcome:
    file = await asyncio.to_thread(_gather, run, args)
    outcome = await _studied(run, args, file)
    asked = f"The owner asked for: evidence {file.person.name} ({file.archive.period})"
    remember(run, fence("record", asked), outcome)
    return outcome


async def _studied(run: Run, args: Args, file: _File) -> Outcome:
    unreadable = file.archive.unreadable
    if not file.passages:
        return run.outcome(f"{file.headline} Try an earlier --since.", footer=tuple(unreadable))
    counted = "\n\n".join([file.headline, file.coverage])
    if not run.services.has_model:
        return run.outcome(counted, footer=(*unreadable, _NO_KEY))
    study = await asyncio.to_thread(
        lambda: Study.of(run, _plan(run, file), Observation, file.passages)
    )
    shelf = Shelf(
        run, f"{run.root.config.folders.documents}/{run.today}-evidence-{file.person.slug}"
    )
    if not args.has("fresh") and (page := await asyncio.to_thread(shelf.current, study.prompt)):
        note = "No note has changed since this was written. --fresh reads them again."
        return given_again(run, page, page.body, study.prompt.sources, note)
    if question := await asyncio.to_thread(study.question, _NAME, args):
        return question
    try:
        findings = await study.read()
    except ModelError as error:
        note = f"These are the computed facts only. {error}"
        return run.outcome(counted, status_after(error), footer=(note,), actions=(run.retry,))
    is_whole = not findings.gaps
    findings.gaps += unreadable
    text = _document(file, findings)
    await asyncio.to_thread(shelf.put, text, study.prompt if is_whole else None)
    return run.outcome(text, findings.status, actions=() if is_whole else (run.retry,))


def _gather(run: Run, args: Args) -> _File:
    confidences = Confidences(run.view)
    people = confidences.people
    person = people.find(args.text)
    view = View(run.root, without_one_on_ones(run.view, person))
    archive, mentions = Archive(view, Period.asked_for(args, run.today)), Mentions(people, person)
    theirs = list(archive.one_on_ones(person))
    elsewhere = [m for m in archive.saved_messages() if mentions.are_in(f"{m.about}\n{m.text}")]
    for note in archive.other_notes():
        if confidences.is_one_on_one(note.path):
            theirs.append(note)  # The view reaches nobody else's.
        elif mentions.are_in(note.path):
            elsewhere.append(note)
        elif text := mentions.paragraphs(note.text):
            elsewhere.append(replace(note, text=text))
    return _File(person, archive, theirs, elsewhere)


def _plan(run: Run, file: _File) -> Plan:
    given = Part(fence("data", "\n".join([file.headline, *file.archive.unreadable]), about="scope"))
    return plan_for(run, _NAME, file.person.name, Observation, given, reach=file.archive.view.reach)


def _first_batch(run: Run, args: Args) -> Plan:
    file = _gather(run, args)
    return with_batch(_plan(run, file), next(iter(batches(file.passages)), ()))


def _document(file: _File, findings: Findings[Observation]) -> str:
    groups = [
        "\n".join([f"**{label}**", *map(_line, found)])
        for kind, label in _GROUPS.items()
        if (found := findings.of_kind(kind))
    ]
    body = groups or ["Nothing was found that a quote supports."]
    leaning = _recency([f for f in findings.kept if f.passage.is_dated], file.archive.period)
    return "\n\n".join([file.headline, *leaning, *body, file.coverage, *findings.cautions()])


def _line(found: Finding[Observation]) -> str:
    return f"- {found.passage.when}: {literal(found.claim.text)} {found.cited}"


def _recency(found: Sequence[Finding[Observation]], period: Period) -> list[str]:
    """A warning if most findings are from the last weeks. In a short period they would be."""
    weeks = timedelta(weeks=RECENT_WEEKS)
    recent = sum(each.passage.day > period.last - weeks for each in found)
    if period.last - period.first < 2 * weeks or recent * 2 <= len(found):
        return []
    return [
        f"⚠️ This leans on the last {RECENT_WEEKS} weeks, which hold {recent} of "
        f"{count(len(found), 'dated item')}. Look for earlier examples before you judge."
    ]


VERB = Verb(
    _NAME,
    "Dated wins, growth and feedback from every note of six months.",
    evidence,
    "PERSON",
    (*PERIOD, Option("fresh", help="Read the notes again even if nothing has changed."), YES),
    thinks=True,
    plan=_first_batch,
)
