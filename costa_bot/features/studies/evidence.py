"""`evidence`: what the notes of a period say about one person, for review season."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.cards.withheld import Withheld, withheld_from
from costa_bot.engine.action import Exchange, Result
from costa_bot.engine.arguments import free_text, switch
from costa_bot.engine.artefact_cache import ArtefactCache, given_again
from costa_bot.engine.outcome import Button
from costa_bot.engine.spending import status_after
from costa_bot.engine.transaction import Transaction
from costa_bot.features.studies.answers import Claim
from costa_bot.features.studies.archive import Archive, Period
from costa_bot.features.studies.checking import CheckedClaim, CheckedClaims
from costa_bot.features.studies.passages import Passage, batches
from costa_bot.features.studies.study import PeriodStudy, Study, plan_for, with_batch
from costa_bot.loop.model import ModelError
from costa_bot.notes.confidential import Confidences
from costa_bot.notes.people import Person
from costa_bot.notes.people.mentions import Mentions
from costa_bot.root.markdown import literal
from costa_bot.root.text import count

RECENT_WEEKS = 6

_NAME = "evidence"
_GROUPS = {"win": "Wins", "growth": "Growth", "feedback": "Feedback"}
_NO_KEY = "Set ANTHROPIC_API_KEY to have the model read the notes."


class Observation(Claim):
    kind: Literal["win", "growth", "feedback"]


@dataclass(frozen=True)
class _PersonNotes:
    """All that is on file about a person."""

    person: Person
    archive: Archive
    theirs: list[Passage]
    elsewhere: list[Passage]
    withheld: Withheld

    @property
    def passages(self) -> list[Passage]:
        return [*self.theirs, *self.elsewhere]

    @property
    def headline(self) -> str:
        counted = f"{count(len(self.passages), 'note')} ({len(self.theirs)} from 1-on-1s)"
        return f"Evidence for {literal(self.person.name)}, {self.archive.period}, from {counted}."

    @property
    def coverage(self) -> str:
        noted = {each.day.replace(day=1) for each in self.passages if each.is_dated}
        silent = [f"{month:%B %Y}" for month in self.archive.period.months() if month not in noted]
        return f"No notes in: {', '.join(silent)}." if silent else "Every month has notes."


class Evidence(PeriodStudy):
    """Dated wins, growth and feedback from every note of six months."""

    group = "Artefacts"
    hint = "For a review; six months by default."
    text: str = free_text("PERSON")
    fresh: bool = switch("Read the notes again even if nothing has changed.")

    async def perform(self, work: Transaction) -> Result:
        notes = await asyncio.to_thread(_gather, work, self)
        asked = f"The owner asked for: evidence {notes.person.name} ({notes.archive.period})"
        result = notes.withheld.told_in(await _studied(work, self, notes))
        return replace(result, exchange=Exchange(fence("record", asked)))

    def plan(self, work: Transaction) -> Plan:
        notes = _gather(work, self)
        return with_batch(_plan(work, notes), next(iter(batches(notes.passages)), ()))


async def _studied(work: Transaction, asked: Evidence, notes: _PersonNotes) -> Result:
    unreadable = notes.archive.unreadable
    if not notes.passages:
        return Result(f"{notes.headline} Ask for a longer period.", footer=tuple(unreadable))
    counted = "\n\n".join([notes.headline, notes.coverage])
    if not work.services.has_model:
        return Result(counted, footer=(*unreadable, _NO_KEY))
    study = await asyncio.to_thread(
        lambda: Study.of(work, _plan(work, notes), Observation, notes.passages)
    )
    cache = ArtefactCache(
        work, f"{work.root.config.folders.documents}/{work.today}-evidence-{notes.person.slug}"
    )
    if not asked.fresh and (page := await asyncio.to_thread(cache.current, study.prompt)):
        note = "No note has changed since this was written."
        again = Button("Read them again", asked.name, asked.text, {**asked.options, "fresh": ""})
        saved = given_again(page, page.body, note)
        return replace(saved, buttons=(again, *saved.buttons))
    if question := await asyncio.to_thread(study.cost_question, asked):
        return question
    try:
        checked = await study.read()
    except ModelError as error:
        note = f"These are the computed facts only. {error}"
        return Result(counted, status_after(error), footer=(note,), buttons=(work.run.retry,))
    is_whole = not checked.gaps
    checked.gaps += unreadable
    text = _document(notes, checked)
    await asyncio.to_thread(cache.put, text, study.prompt if is_whole else None)
    return Result(text, checked.status, buttons=() if is_whole else (work.run.retry,))


def _gather(work: Transaction, asked: Evidence) -> _PersonNotes:
    confidences = Confidences(work.view)
    people = confidences.people
    person = people.find(asked.text)
    withheld = withheld_from(work, person, asked.period(work.today).first)
    view = work.view.unlogged().narrowed(withheld.reach)
    archive, mentions = Archive(view, asked.period(work.today)), Mentions(people, person)
    theirs = list(archive.one_on_ones(person))
    elsewhere = [m for m in archive.saved_messages() if mentions.are_in(f"{m.about}\n{m.text}")]
    for note in archive.other_notes():
        if confidences.is_one_on_one(note.path):
            theirs.append(note)  # The view reaches nobody else's.
        elif mentions.are_in(note.path):
            elsewhere.append(note)
        elif text := mentions.paragraphs(note.text):
            elsewhere.append(replace(note, text=text))
    return _PersonNotes(person, archive, theirs, elsewhere, withheld)


def _plan(work: Transaction, notes: _PersonNotes) -> Plan:
    given = Part(
        fence("data", "\n".join([notes.headline, *notes.archive.unreadable]), about="scope")
    )
    return plan_for(
        work, _NAME, notes.person.name, Observation, given, reach=notes.archive.view.reach
    )


def _document(notes: _PersonNotes, checked: CheckedClaims[Observation]) -> str:
    groups = [
        "\n".join([f"**{label}**", *map(_line, found)])
        for kind, label in _GROUPS.items()
        if (found := checked.of_kind(kind))
    ]
    body = groups or ["Nothing was found that a quote supports."]
    leaning = _recency_warning(
        [f for f in checked.kept if f.passage.is_dated], notes.archive.period
    )
    return "\n\n".join([notes.headline, *leaning, *body, notes.coverage, *checked.cautions()])


def _line(found: CheckedClaim[Observation]) -> str:
    return f"- {found.passage.when}: {literal(found.claim.text)} {found.cited}"


def _recency_warning(found: Sequence[CheckedClaim[Observation]], period: Period) -> list[str]:
    """A warning if most items are from the last weeks. In a short period they would be."""
    weeks = timedelta(weeks=RECENT_WEEKS)
    recent = sum(each.passage.day > period.last - weeks for each in found)
    if period.last - period.first < 2 * weeks or recent * 2 <= len(found):
        return []
    return [
        f"⚠️ This leans on the last {RECENT_WEEKS} weeks, which hold {recent} of "
        f"{count(len(found), 'dated item')}. Look for earlier examples before you judge."
    ]
