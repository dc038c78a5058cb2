"""Saving a message for a person or a meeting, so that it comes back in that prep."""

import re

from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import WhichError
from costa_bot.notes import meetings, saved
from costa_bot.notes.people import People, load_people
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line

DAYS_AHEAD = 14
MAX_CHOICES = 20
MAX_WORDS = 5

_FOR = re.compile(
    r"(?i)for\s+(?:(?:my|the|our|next)\s+)*"
    r"(?:(?:1\W{0,2}(?:on\W?)?1|one.on.one)\s+(?:with|w/)\s+)?@?([^\n,;.]+)"
)


def named_in_comment(work: Transaction, comment: str) -> str:
    """The one person or meeting in "for Priya, about the budget", or nothing."""
    found = _FOR.match(comment)
    if not found:
        return ""
    said = re.sub(r"['’]s\b|:(?=\s)", "", found[1]).split()[:MAX_WORDS]
    people = load_people(work.view.public)
    titles = _meeting_titles(work, people)
    for length in range(len(said), 0, -1):
        if targets := _targets(work, people, titles, " ".join(said[:length])):
            return targets[0] if len(targets) == 1 else ""
    return ""


def will_come_back(target: str) -> str:
    return f"It will come back in your prep for {literal(target)} until you mark it done."


class SavedFor(Action):
    """Bring a saved message back in a prep."""

    effect = "write"
    text: str = free_text("FILE")
    for_: str | None = flag("NAME", "A person or a meeting.", phrase=True)

    def run(self, work: Transaction) -> Result:
        path, people = saved.locate(work.view.root, self.text), load_people(work.view.public)
        titles = _meeting_titles(work, people)
        if self.for_ is None:
            choices = {"A person": [person.name for person in people.all], "A meeting": titles}
            cards = tuple(
                Card(
                    label,
                    tuple(Button(n, "saved-for", path, {"for": n}) for n in names[:MAX_CHOICES]),
                )
                for label, names in choices.items()
                if names
            )
            hint = "You can also forward it with the comment “for NAME”."
            return Result("Who or what is it for?", cards=cards, footer=(hint,))
        wanted = self.for_
        targets = [wanted] if wanted in titles else _targets(work, people, titles, wanted)
        if len(targets) != 1:
            choice = (
                f"could be {' or '.join(targets)}" if targets else "is no person or meeting I know"
            )
            raise WhichError(f"{wanted} {choice}.", wanted, targets)
        saved.keep_for(work.overlay, path, targets[0])
        return Result(
            will_come_back(targets[0]),
            subject=f"Keep a saved message for {one_line(targets[0], 60)}",
        )


class SavedDone(Action):
    """Stop bringing a saved message back."""

    effect = "write"
    text: str = free_text("FILE")

    def run(self, work: Transaction) -> Result:
        saved.mark_done(work.overlay, saved.locate(work.view.root, self.text), work.today)
        return Result(
            "Done. It stays in saved/, and will not come back in a prep.",
            subject="Mark a saved message done",
        )


def _meeting_titles(work: Transaction, people: People) -> list[str]:
    events = work.agenda(work.today, DAYS_AHEAD).events
    ahead = (e for e in events if e.end > work.now and not e.all_day and not people.met_in(e))
    return list(dict.fromkeys(event.title for event in ahead))


def _targets(work: Transaction, people: People, titles: list[str], name: str) -> list[str]:
    found = [person.name for person in people.matching(name)]
    found = found or [title for title in titles if meetings.names_meeting(title, name)]
    if found:
        return found
    # A prep looks for every word of it in the meeting's title, so "on Friday" must not be one.
    notes = meetings.notes_of(work.view.public, name)
    return [name] if any(meetings.names_meeting(note.path, name) for note in notes) else []
