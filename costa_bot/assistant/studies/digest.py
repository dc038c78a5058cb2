"""`digest`: a transcript's summary and decisions, and promises for the owner to accept."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath
from typing import Literal

from pydantic import Field

from costa_bot.assembly.parts import Part, fence
from costa_bot.assistant.outcome import Action, Card, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.studies.answers import Claim, Line
from costa_bot.assistant.studies.archive import whole_note
from costa_bot.assistant.studies.findings import Finding, Findings
from costa_bot.assistant.studies.mentions import Mentions
from costa_bot.assistant.studies.passages import Passage
from costa_bot.assistant.studies.proposed import Proposed, accept_all_action
from costa_bot.assistant.studies.study import YES, Study, plan_for
from costa_bot.assistant.turn import remember
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import CostaError, UsageError
from costa_bot.root import layout
from costa_bot.root.text import count, fold, literal, one_line
from costa_bot.sources.checkboxes import FIELD, PROMISE_TAG
from costa_bot.sources.day_phrases import day_from
from costa_bot.sources.people import People, load_people
from costa_bot.sources.people.roster import MAX_NAME_CHARS, words_of

# With a name and a date, these fit the 2,000 characters that a Slack button holds.
MAX_PATH_CHARS = 500
MAX_PROMISE_CHARS = 200

MAX_OFFERS = 10

_NAME = "digest"


class Point(Claim):
    kind: Literal["summary", "decision", "owe", "waiting"]
    person: Line = Field("", max_length=MAX_NAME_CHARS, description="A promise's other party.")
    due: Line = Field("", description="A promise's deadline, in the words of its quote.")

    @property
    def needs_proof(self) -> bool:
        return self.kind != "summary"


def offers(run: Run, uploaded: Iterable[str]) -> tuple[Action, ...]:
    """A button for each transcript, which is all that an upload puts among the meeting notes."""
    folder = run.root.config.folders.meetings
    paths = [path for path in uploaded if layout.is_under(path, folder) and run.view.shows(path)]
    return tuple(
        Action(f"Digest {PurePosixPath(path).stem}" if paths[1:] else "Digest", _NAME, path)
        for path in paths[:MAX_OFFERS]
    )


async def digest(run: Run, args: Args) -> Outcome:
    if not args.text and len(run.request.added) != 1:
        raise UsageError(f"`{_NAME}` needs FILE, or one upload. Usage: `{VERB.usage}`")
    note = await asyncio.to_thread(_note, run, args.text or run.request.added[0])
    study = await asyncio.to_thread(_study, run, note, args.get("me"))
    if question := await asyncio.to_thread(study.question, _NAME, Args(note.path, args.options)):
        return question
    outcome = await asyncio.to_thread(_outcome, run, note, await study.read())
    proposed = "\n".join(card.text for card in outcome.cards)
    asked = fence("record", f"The owner asked for: digest {note.path}")
    if proposed:
        asked += fence("data", proposed, about="promises proposed, for the owner to accept")
    remember(run, asked, outcome)
    return outcome


def _note(run: Run, typed: str) -> Passage:
    """The note that the owner means: by its path, or by words that fit one meeting note's name."""
    typed = typed.strip('`"“”')
    if len(typed) > MAX_PATH_CHARS:
        raise CostaError(f"That path is over {MAX_PATH_CHARS} characters. Give a shorter one.")
    path = run.view.admit(typed)
    if run.root.read_bytes(path) is None:
        notes = run.root.walk(run.root.config.folders.meetings)
        wanted = set(words_of(typed))
        near = sorted(p for p in notes if wanted <= set(words_of(p)) and run.view.shows(p))
        if len(near) != 1:
            hint = f"Did you mean {' or '.join(near[-3:])}?" if near else "Upload it first."
            raise CostaError(literal(f"There is no file {typed}. {hint}"))
        path = near[0]
    note = whole_note(run.view, path)
    if not note.text.strip():
        raise CostaError(f"{literal(path)} has no text to digest.")
    return note


def _study(run: Run, note: Passage, me: str) -> Study[Point]:
    known_as = ", ".join(filter(None, (me, *run.root.config.emails)))
    owner = Part(known_as and fence("data", known_as, about="who the owner is"))
    return Study.of(run, plan_for(run, _NAME, "", Point, owner), Point, [note])


def _outcome(run: Run, note: Passage, findings: Findings[Point]) -> Outcome:
    people, promises = load_people(run.view), dict[Proposed, Finding[Point]]()
    for found in findings.of_kind("owe", "waiting"):
        if proposed := _proposed(found, note, people):
            promises.setdefault(proposed, found)
        else:
            findings.dropped += 1
    summary = [each.claim.text for each in findings.of_kind("summary")]
    decisions = findings.of_kind("decision")
    decided = [f"- {literal(each.claim.text)} {each.quoted}" for each in decisions]
    totals = f"{count(len(decisions), 'decision')}, {count(len(promises), 'proposed promise')}"
    blocks = [
        f"Digest of {literal(note.path)}: {totals}.",
        *map(literal, summary),
        *(["\n".join(["**Decisions**", *decided])] if decided else []),
        *findings.cautions(),
        *(["**Proposed promises.** None is in tasks.md until you accept it."] if promises else []),
    ]
    return run.outcome(
        "\n\n".join(blocks),
        findings.status,
        cards=tuple(
            Card(f"{each.line(run.today)}\n> {found.quoted}", (each.accept,))
            for each, found in promises.items()
        ),
        actions=(
            *([accept_all_action(run)] if len(promises) > 1 else []),
            *([run.retry] if findings.gaps else []),
        ),
        data={
            "summary": " ".join(summary),
            "decisions": [{"text": each.claim.text, "quote": each.quote} for each in decisions],
            "promises": [each.fields | {"quote": found.quote} for each, found in promises.items()],
        },
    )


def _proposed(found: Finding[Point], note: Passage, people: People) -> Proposed | None:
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


def _due(found: Finding[Point]) -> date | None:
    """A promise's due day, if its quote says one, counted from the day of the meeting."""
    said = re.sub(r"^(?:by|on|before|until) ", "", fold(found.claim.due))
    if said and said in fold(found.quote):
        with suppress(CostaError):
            return day_from(said, found.passage.day)
    return None


VERB = Verb(
    _NAME,
    "A transcript's summary, decisions and promises to accept.",
    digest,
    "[FILE]",
    (Option("me", "NAME", "What the transcript calls you.", phrase=True), YES),
    thinks=True,
)
