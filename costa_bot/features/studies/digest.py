"""`digest`: a transcript's summary and decisions, and promises for the owner to accept."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import Field

from costa_bot.assembly.parts import Part, fence
from costa_bot.dates.phrases import day_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Exchange, Result
from costa_bot.engine.arguments import PastDay, flag, free_text, switch
from costa_bot.engine.links import as_words
from costa_bot.engine.outcome import Card
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, WhichError
from costa_bot.features.studies.answers import Claim, Line
from costa_bot.features.studies.archive import by_heading, whole_note
from costa_bot.features.studies.checking import CheckedClaim, CheckedClaims
from costa_bot.features.studies.passages import Passage
from costa_bot.features.studies.proposed import Proposed, accept_all_button
from costa_bot.features.studies.study import Study, StudyAction, plan_for
from costa_bot.notes.checkboxes import PROMISE_TAG, Task
from costa_bot.notes.confidential import Confidences
from costa_bot.notes.people import People, load_people
from costa_bot.notes.people.mentions import Mentions
from costa_bot.notes.people.roster import MAX_NAME_CHARS, words_of
from costa_bot.notes.task_fields import FIELD
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, fold, lines_of, one_line
from costa_bot.root.view import View

# With a name and a date, these fit the 2,000 characters that a Slack button holds.
MAX_PATH_CHARS = 500
MAX_PROMISE_CHARS = 200

_NAME = "digest"


class Point(Claim):
    kind: Literal["summary", "decision", "owe", "waiting"]
    person: Line = Field("", max_length=MAX_NAME_CHARS, description="A promise's other party.")
    for_another: bool = Field(
        False, description="A `waiting` that was promised to somebody but the owner."
    )
    due: Line = Field("", description="A promise's deadline, in the words of its quote.")

    @property
    def needs_proof(self) -> bool:
        return self.kind != "summary"


class Digest(StudyAction):
    """A transcript's summary, decisions and promises to accept."""

    group = "Artefacts"
    text: str = free_text("[FILE]")
    me: str = flag("NAME", "What the transcript calls you.", "", phrase=True)
    date_: PastDay | None = flag(
        "DATE", "Which meeting, in a file that holds many. Default: the last."
    )
    promises: bool = switch()
    """Only the promises, as the owner has just written the rest."""

    async def perform(self, work: Transaction) -> Result:
        if not self.text and len(work.request.added) != 1:
            raise self.signature().misuse("`digest` needs FILE, or one upload.")
        note = await asyncio.to_thread(_note, work, self.text or work.request.added[0], self.date_)
        study = await asyncio.to_thread(_study, work, note, self.me)
        exact = self.model_copy(update={"text": note.path})
        if question := await asyncio.to_thread(study.cost_question, exact):
            return question
        result = await asyncio.to_thread(_result, work, note, await study.read(), self.promises)
        proposed = "\n".join(card.text for card in result.cards)
        asked = fence("record", f"The owner asked for: digest {note.path}")
        if proposed:
            asked += fence("data", proposed, about="promises proposed, for the owner to accept")
        return replace(result, exchange=Exchange(asked))


def _note(work: Transaction, typed: str, day: date | None) -> Passage:
    """The note that the owner means: by its path, or by words that fit one meeting note's name."""
    typed = typed.strip('`"“”')
    if len(typed) > MAX_PATH_CHARS:
        raise CostaError(f"That path is over {MAX_PATH_CHARS} characters. Give a shorter one.")
    path = work.view.admit(typed)
    if work.root.read_bytes(path) is None:
        notes = work.root.walk(work.root.config.folders.meetings)
        wanted = set(words_of(typed))
        near = sorted(p for p in notes if wanted <= set(words_of(p)) and work.view.shows(p))
        if len(near) != 1:
            hint = f"Did you mean {' or '.join(near[-3:])}?" if near else "Upload it first."
            raise WhichError(f"There is no file {typed}. {hint}", typed, near[-3:])
        path = near[0]
    note = whole_note(work.view, path)
    if days := {each.day: each for each in by_heading(note) if each.is_dated and each is not note}:
        if day and day not in days:
            raise CostaError(f"{path} has no meeting of {say_day(day, work.today)}.")
        note = days[day or max(days)]
    if not note.text.strip():
        raise CostaError(f"{path} has no text to digest.")
    return note


def _study(work: Transaction, note: Passage, me: str) -> Study[Point]:
    known_as = ", ".join(filter(None, (me or work.root.config.name, *work.root.config.emails)))
    owner = Part(known_as and fence("data", known_as, about="who the owner is"))
    confidences = Confidences(work.view)
    if confidences.is_one_on_one(note.path) and (person := confidences.party_to(note.path)):
        note = replace(note, about=f"1-on-1 with {person.name}")
    return Study.of(work, plan_for(work, _NAME, "", Point, owner), Point, [note])


def _result(
    work: Transaction, note: Passage, checked: CheckedClaims[Point], only_promises: bool
) -> Result:
    people, promises = load_people(work.view), dict[Proposed, CheckedClaim[Point]]()
    items, others, tracked = ledger(work.view, work.today).unlogged, 0, 0
    boxes = _tracked_lines(work.view, note.path, [*items.live, *items.old, *items.closed])
    for found in checked.of_kind("owe", "waiting"):
        if found.claim.kind == "waiting" and found.claim.for_another:
            others += 1
        elif any(" ".join(found.quote.split()) in line for line in boxes):
            tracked += 1
        elif proposed := _proposed(found, note, people):
            promises.setdefault(proposed, found)
        else:
            checked.dropped += 1
    summary = [each.claim.text for each in checked.of_kind("summary") if not only_promises]
    decisions = [] if only_promises else checked.of_kind("decision")
    decided = [f"- {literal(each.claim.text)} {each.quoted}" for each in decisions]
    totals = f"{count(len(decisions), 'decision')}, {count(len(promises), 'proposed promise')}"
    blocks = [
        f"{count(len(promises), 'promise').capitalize()} to track."
        if only_promises
        else f"Digest of {as_words(note.path, 1_000)}: {totals}.",
        *map(literal, summary),
        *(["\n".join(["**Decisions**", *decided])] if decided else []),
        *checked.cautions(),
        *([f"Tracked already, as checkboxes in the note: {tracked}."] if tracked else []),
        *([f"Left out, as between other people: {count(others, 'promise')}."] if others else []),
        *(["**Proposed promises.** None is tracked until you accept it."] if promises else []),
    ]
    return Result(
        "\n\n".join(blocks),
        checked.status,
        cards=tuple(
            Card(f"{each.line(work.today)}\n> {found.quoted}", (each.accept,))
            for each, found in promises.items()
        ),
        buttons=(
            *([accept_all_button(work)] if len(promises) > 1 else []),
            *([work.run.retry] if checked.gaps else []),
        ),
        data={
            "summary": " ".join(summary),
            "decisions": [{"text": each.claim.text, "quote": each.quote} for each in decisions],
            "promises": [each.fields | {"quote": found.quote} for each, found in promises.items()],
        },
    )


def _tracked_lines(view: View, path: str, tasks: Iterable[Task]) -> list[str]:
    numbers = {task.line for task in tasks if task.path == path}
    lines = enumerate(lines_of(view.read(path) or "") if numbers else (), 1)
    return [" ".join(line.split()) for number, line in lines if number in numbers]


def _proposed(found: CheckedClaim[Point], note: Passage, people: People) -> Proposed | None:
    point = found.claim
    # A date, link or tag in the model's wording would be read back as the task's own.
    words = re.sub(r"[\[\]]", "", PROMISE_TAG.sub("", FIELD.sub("", point.text)))
    text, person = one_line(words, MAX_PROMISE_CHARS), _named(point.person, note, people)
    if not words_of(text) or (not person and (point.person or point.kind == "waiting")):
        return None
    promise: Literal["owe", "waiting"] = "owe" if point.kind == "owe" else "waiting"
    return Proposed(text, note.path, person, promise if person else None, _due(found))


def _named(name: str, note: Passage, people: People) -> str:
    """A promise's person, as the roster spells them. Empty for somebody the note never names."""
    text, known = f"{note.path}\n{note.text}", people.matching(name)
    # A transcript has whole names, and the owner's notes may have only first ones.
    known = known or list(filter(None, [people.attendee(name)]))
    if len(known) == 1 and Mentions(people, known[0]).are_in(text):
        return known[0].name
    return name if words_of(name) and set(words_of(name)) <= set(words_of(text)) else ""


def _due(found: CheckedClaim[Point]) -> date | None:
    """A promise's due day, if its quote says one, counted from the day of the meeting."""
    said = re.sub(r"^(?:by|on|before|until) ", "", fold(found.claim.due))
    if said and said in fold(found.quote):
        with suppress(CostaError):
            # What is promised for "next week" is not late on its Tuesday.
            is_a_period = said.endswith((" week", " month")) and said.startswith("next ")
            return day_from(f"end of {said}" if is_a_period else said, found.passage.day)
    return None
