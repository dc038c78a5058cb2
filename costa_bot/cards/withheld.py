"""Keeping a run from other people's 1-on-1s, and telling the owner what was withheld in doubt."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from costa_bot.engine.action import Result
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.past_meetings import recent_events
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.notes.archive import note_text
from costa_bot.notes.confidential import Confidences, without_one_on_ones
from costa_bot.notes.people import Person
from costa_bot.notes.people.mentions import Mentions
from costa_bot.notes.people.parties import Party
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line
from costa_bot.root.view import Reach, View

QUESTIONS_SHOWN = 3
GUESSES_SHOWN = 3


@dataclass(frozen=True)
class Withheld:
    reach: Reach
    """For `View.narrowed`."""
    cautions: tuple[str, ...]
    """One line with the count, or none."""
    cards: tuple[Card, ...]
    """The questions. An answer is kept in its note, so that it is never asked again."""

    def told_in(self, result: Result) -> Result:
        footer, cards = (*self.cautions, *result.footer), (*result.cards, *self.cards)
        return replace(result, footer=footer, cards=cards)


def withheld_from(
    snapshot: Snapshot,
    person: Person | None,
    since: date = date.min,
    matters: Callable[[str], bool] | None = None,
) -> Withheld:
    """What to keep from a run about one person, or about nobody, such as a group meeting's prep.

    Only notes that the run would have wanted are counted: those undated or from `since` on, whose
    path and text pass `matters`. By default that is to name the person.
    """
    view, events = snapshot.view.unlogged(), recent_events(snapshot)
    reach, confidences = without_one_on_ones(view, person, events), Confidences(view, events)
    if person and not matters:
        matters = Mentions(confidences.people, person).are_in
    doubts = [
        (path, party)
        for path, party in confidences.doubts(since, among=lambda path: not reach(path))
        if not matters or matters(f"{path}\n{_text(view, path)}")
    ]
    verb = "was withheld, as it" if len(doubts) == 1 else "were withheld, as each"
    caution = f"{count(len(doubts), 'note')} {verb} may be somebody else's 1-on-1."
    cards = tuple(question(*each) for each in doubts[:QUESTIONS_SHOWN])
    return Withheld(reach, (caution,) if doubts else (), cards)


def question(path: str, party: Party) -> Card:
    """Asks whose 1-on-1 a note is. It quotes none of it, as the model may be shown the card."""
    names = (one_line(name, 60) for name in party.guesses[:GUESSES_SHOWN])
    return Card(
        f"Is {literal(path)} a 1-on-1? I ask because {party.doubt}.",
        (
            *(Button(f"Yes, with {name}", "whose", path, {"person": name}) for name in names),
            Button("Keep it confidential", "whose", path, {"withhold": ""}),
            Button("No, share it", "whose", path, {"shared": ""}),
        ),
    )


def _text(view: View, path: str) -> str:
    with suppress(CostaError):
        return note_text(view, path) or ""
    return ""
