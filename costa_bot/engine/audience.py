"""Warning the owner when a draft repeats what was said only in somebody else's 1-on-1."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from costa_bot.engine import records
from costa_bot.engine.echoes import Echo, Sentence, echoes, sentences, stems, unexplained
from costa_bot.engine.links import without_links
from costa_bot.engine.past_meetings import recent_events
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.notes.archive import note_text
from costa_bot.notes.confidential import (
    Confidences,
    is_draft,
    is_made_for,
    is_made_from_one_on_ones,
    without_one_on_ones,
)
from costa_bot.notes.people import Person
from costa_bot.notes.people.mentions import Mentions
from costa_bot.notes.reading import all_notes
from costa_bot.root import front_matter
from costa_bot.root.text import count, one_line
from costa_bot.root.view import Reach
from costa_bot.state.conversations import Turn
from costa_bot.state.store import Store
from costa_bot.tools.workspace import Draft

RECENT_NOTES = 100
"""Besides what the model saw, so many of the newest notes may show that something is no secret."""
QUOTE_CHARS = 160

_VERBS_WITH_HISTORY = ("chat", "command", "upload", "answer")


@dataclass(frozen=True)
class DraftCheck:
    warning: str | None = None
    remark: str = ""
    """A quiet line, for a draft that only names somebody whose 1-on-1 was in view."""


class Audience:
    """Checks one turn's drafts against what its model has seen."""

    def __init__(self, work: Transaction, with_history: bool) -> None:
        self._work, self._with_history = work, with_history
        self._view = work.view.unlogged()
        self._confidences = Confidences(self._view, recent_events(work))
        self._sentences: dict[str, list[Sentence]] = {}
        self._mentions: dict[Person, Mentions] = {}

    def check(self, draft: Draft) -> DraftCheck:
        # For a group, a stranger or an unclear name, everybody's notes are somebody else's.
        named = self._confidences.people.matching(draft.to)
        reader = named[0] if len(named) == 1 else None
        may_know = without_one_on_ones(self._view, reader)
        parties = {
            path: self._confidences.party_to(path)
            for path in self._seen
            if not (may_know(path) or is_draft(self._view, path))
            and not (reader and is_made_for(reader, path))
        }
        said = list(sentences(draft.text))
        found = [(echo, p) for p, party in parties.items() for echo in self._echoes(said, p, party)]
        known = self._known(may_know) if found else []
        if found := [(echo, path) for echo, path in found if unexplained(echo, known)]:
            return DraftCheck(warning=_warning(draft, found))
        unasked = [
            party.name
            for party in dict.fromkeys(filter(None, parties.values()))
            if self._is_named(party, draft.text)
            and not self._is_named(party, f"{draft.to} {self._asked}")
        ]
        remark = f"The draft to {draft.to} names {', '.join(unasked)}, whose 1-on-1s were in view."
        return DraftCheck(remark=remark if unasked else "")

    @cached_property
    def _turns(self) -> tuple[Turn, ...]:
        return _earlier_turns(self._work) if self._with_history else ()

    @cached_property
    def _seen(self) -> list[str]:
        receipt = self._work.run.receipt
        paths = [
            *(receipt.sources if receipt else ()),
            *(p for t in self._turns for p in t.sources),
        ]
        return sorted({source for path in set(paths) for source in self._sources_of(path)})

    def _sources_of(self, path: str) -> tuple[str, ...]:
        """A brief or a prep stands for the notes that it was made from, while those are known."""
        if not is_made_from_one_on_ones(self._view, path):
            return (path,)
        made = records.outcome_of(
            self._work.store, front_matter.parse(self._text(path)).text("run")
        )
        return tuple(each for each in made.sources if each != path) if made else (path,)

    @cached_property
    def _asked(self) -> str:
        """The request, and the one before it if this may be a revision of that one's draft."""
        request = self._work.request
        words = [request.text, *(quote.text for quote in request.quotes)]
        for turn in reversed(self._turns):
            outcome = records.outcome_of(self._work.store, turn.run)
            if not (outcome and outcome.drafts):
                break
            words.append(turn.asked)
        return "\n\n".join(words)

    def _echoes(self, said: list[Sentence], path: str, party: Person | None) -> Iterator[Echo]:
        for number, sentence in enumerate(said):
            # "He" or "she" leans on the sentence before.
            around = " ".join(each.text for each in said[max(number - 1, 0) : number + 1])
            is_about = party is not None and self._is_named(party, around)
            yield from echoes(
                sentence, self._sentences_in(path), self._all_names, is_about_them=is_about
            )

    def _known(self, may_know: Reach) -> list[Sentence]:
        """What the owner asked to say, and what is in notes that the reader could be shown."""
        notes = (note for note in all_notes(self._view) if may_know(note.path))
        recent = heapq.nlargest(RECENT_NOTES, notes, key=lambda note: note.day or date.min)
        paths = {*filter(may_know, self._seen), *(note.path for note in recent)}
        return [
            *sentences(self._asked),
            *(each for path in paths for each in self._sentences_in(path)),
        ]

    @cached_property
    def _all_names(self) -> frozenset[str]:
        people = self._confidences.people.all
        return frozenset(stems(" ".join(w for each in people for name in each.names for w in name)))

    def _is_named(self, person: Person, text: str) -> bool:
        if person not in self._mentions:
            self._mentions[person] = Mentions(self._confidences.people, person)
        return self._mentions[person].are_in(text)

    def _sentences_in(self, path: str) -> list[Sentence]:
        if path not in self._sentences:
            self._sentences[path] = list(sentences(self._text(path)))
        return self._sentences[path]

    def _text(self, path: str) -> str:
        """From the disk, so that the model cannot first copy the words to an ordinary note."""
        with suppress(CostaError):
            return note_text(self._view, path) or ""
        return ""


def seen_earlier(work: Transaction) -> tuple[str, ...]:
    """The sources of the conversation."""
    return tuple(dict.fromkeys(source for turn in _earlier_turns(work) for source in turn.sources))


def _earlier_turns(work: Transaction) -> tuple[Turn, ...]:
    """Folded turns count, as a summary may keep what they saw."""
    turns = work.store.conversations.transcript(work.request.conversation)
    if turns and work.request.follows:
        return (*_turns_before(work.store, turns[0].run), *turns)
    return turns


def _turns_before(store: Store, run: str) -> tuple[Turn, ...]:
    """A thread starts from one answer, which may repeat what came before it outside the thread."""
    parent, original = store.runs.get(run), store.conversations.turn_of(run)
    if parent is None or original is None or parent.verb not in _VERBS_WITH_HISTORY:
        return ()
    outside = store.conversations.transcript(parent.conversation)
    return tuple(turn for turn in outside if turn.id < original.id)


def _warning(draft: Draft, found: list[tuple[Echo, str]]) -> str:
    """It quotes the closest repeat."""
    echo, path = max(found, key=lambda each: each[0].weight)
    others = len({each.sentence for each, _ in found}) - 1
    more = f" {count(others, 'more sentence')} may too." if others else ""
    return without_links(
        f"Check the draft to {draft.to}: “{one_line(echo.sentence.text, QUOTE_CHARS)}” repeats "
        f"what is only in {path}.{more}"
    )
