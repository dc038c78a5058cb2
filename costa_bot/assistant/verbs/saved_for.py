"""Saving a message for a person or a meeting, so that it comes back in that prep."""

import re

from costa_bot.assistant.outcome import Action, Card, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import CostaError
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import literal, one_line
from costa_bot.sources import meetings, saved
from costa_bot.sources.people import People, load_people

DAYS_AHEAD = 14
MAX_CHOICES = 20
MAX_WORDS = 5

_FOR = re.compile(
    r"(?i)for\s+(?:(?:my|the|our|next)\s+)*"
    r"(?:(?:1\W{0,2}(?:on\W?)?1|one.on.one)\s+(?:with|w/)\s+)?@?([^\n,;.]+)"
)


def named_in_comment(run: Run, comment: str) -> str:
    """The one person or meeting in "for Priya, about the budget", or nothing."""
    found = _FOR.match(comment)
    if not found:
        return ""
    words = re.sub(r"['’]s\b|:(?=\s)", "", found[1]).split()[:MAX_WORDS]
    people = load_people(run.view)
    titles = _meeting_titles(run, people)
    for length in range(len(words), 0, -1):
        if targets := _targets(run, people, titles, " ".join(words[:length])):
            return targets[0] if len(targets) == 1 else ""
    return ""


def will_come_back(target: str) -> str:
    return f"It will come back in your prep for {literal(target)} until you mark it done."


def saved_for(run: Run, args: Args) -> Outcome:
    path, people = saved.locate(run.root, args.text), load_people(run.view)
    titles = _meeting_titles(run, people)
    if not args.has("for"):
        choices = {"A person": [person.name for person in people.all], "A meeting": titles}
        cards = tuple(
            Card(
                label, tuple(Action(n, "saved-for", path, {"for": n}) for n in names[:MAX_CHOICES])
            )
            for label, names in choices.items()
            if names
        )
        hint = "You can also forward it with the comment “for NAME”."
        return run.outcome("Who or what is it for?", cards=cards, footer=(hint,))
    wanted = args.get("for")
    targets = [wanted] if wanted in titles else _targets(run, people, titles, wanted)
    if len(targets) != 1:
        choice = f"could be {' or '.join(targets)}" if targets else "is no person or meeting I know"
        raise CostaError(f"{wanted} {choice}.")
    overlay = Overlay(run.root)
    saved.keep_for(overlay, path, targets[0])
    run.write(overlay.changes(f"Keep a saved message for {one_line(targets[0], 60)}"))
    return run.outcome(will_come_back(targets[0]))


def saved_done(run: Run, args: Args) -> Outcome:
    overlay = Overlay(run.root)
    saved.mark_done(overlay, saved.locate(run.root, args.text), run.today)
    run.write(overlay.changes("Mark a saved message done"))
    return run.outcome("Done. It stays in saved/, and will not come back in a prep.")


def _meeting_titles(run: Run, people: People) -> list[str]:
    events = run.agenda(run.today, DAYS_AHEAD).events
    ahead = (e for e in events if e.end > run.now and not e.all_day and not people.met_in(e))
    return list(dict.fromkeys(event.title for event in ahead))


def _targets(run: Run, people: People, titles: list[str], name: str) -> list[str]:
    found = [person.name for person in people.matching(name)]
    found = found or [title for title in titles if meetings.names_meeting(title, name)]
    if found:
        return found
    # A prep looks for every word of it in the meeting's title, so "on Friday" must not be one.
    notes = meetings.notes_of(run.view, name)
    return [name] if any(meetings.names_meeting(note.path, name) for note in notes) else []


_FOR_WHOM = Option("for", "NAME", "A person or a meeting.", phrase=True)

VERBS = (
    Verb("saved-for", "Bring a saved message back in a prep.", saved_for, "FILE", (_FOR_WHOM,)),
    Verb("saved-done", "Stop bringing a saved message back.", saved_done, "FILE"),
)
