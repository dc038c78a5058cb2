"""`agenda`: one day of the calendar."""

from collections import defaultdict

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.root.text import count, literal, one_line
from costa_bot.sources.calendar import Event
from costa_bot.sources.dates import say_day
from costa_bot.sources.day_phrases import day_from
from costa_bot.sources.day_shape import say_when, shape_of


def show_agenda(run: Run, args: Args) -> Outcome:
    # A shell gives `--date next monday` as a value and a word.
    words = f"{args.get('date')} {args.text}".strip()
    day = day_from(words, run.asked_at.date()) if words else run.today
    agenda = run.agenda(day)
    events = agenda.on(day)
    clashes = defaultdict(list)
    for one, other in shape_of(events, day, run.root.config.zone).clashes:
        clashes[id(one)].append(other)
        clashes[id(other)].append(one)
    if agenda.problems:
        summary = "this may not be everything" if events else "I cannot tell what is on"
    else:
        summary = count(len(events), "event") if events else "nothing in the calendar"
    blocks = (
        f"**{say_day(day, run.today)}**: {summary}.",
        "\n".join(f"- {_event_line(event, clashes[id(event)])}" for event in events),
        *(f"⚠️ {problem}" for problem in agenda.problems),
        *agenda.notes,
    )
    data = [
        {
            "title": event.title,
            "start": event.start.isoformat(),
            "end": event.end.isoformat(),
            "all_day": event.all_day,
        }
        for event in events
    ]
    return run.outcome("\n\n".join(filter(None, blocks)), data=data)


def _event_line(event: Event, clashes: list[Event]) -> str:
    facts = ["tentative"] if event.tentative else []
    if clashes:
        more = f" and {len(clashes) - 1} more" if len(clashes) > 1 else ""
        facts.append(f"clashes with {literal(one_line(clashes[0].title, 40))}{more}")
    line = f"{say_when(event)} {literal(event.title)}"
    return f"{line} ({', '.join(facts)})" if facts else line


AGENDA = Verb(
    "agenda",
    "Show a day's calendar.",
    show_agenda,
    "[DAY]",
    options=(Option("date", "DATE", "Such as `tomorrow`, `Friday` or 2027-01-15."),),
    harmless_twice=True,
)
