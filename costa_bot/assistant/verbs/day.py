"""The working day: agenda, tasks, journal, notes and people. None calls the model."""

from datetime import date

from costa_bot.assistant.cards.saved import saved_line
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.owners_view import owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.people import NOTE, PEOPLE
from costa_bot.assistant.verbs.tasks import DONE, SNOOZE, TASKS, TODO
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import count, literal, one_line
from costa_bot.sources import journal, saved
from costa_bot.sources.calendar import Event
from costa_bot.sources.dates import say_day
from costa_bot.sources.day_phrases import day_from
from costa_bot.sources.day_shape import DayShape, shape_of

SAVED_SHOWN = 30


def show_agenda(run: Run, args: Args) -> Outcome:
    # A shell gives `--date next monday` as a value and a word.
    words = f"{args.get('date')} {args.text}".strip()
    day = day_from(words, run.asked_at.date()) if words else run.today
    agenda = run.agenda(day)
    events = agenda.on(day)
    shape = shape_of(events, day, run.root.config.zone)
    if agenda.problems:
        summary = "this may not be everything" if events else "I cannot tell what is on"
    else:
        summary = count(len(events), "event") if events else "nothing in the calendar"
    blocks = (
        f"**{say_day(day, run.today)}**: {summary}.",
        "\n".join(f"- {_event_line(event, shape, day)}" for event in events),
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


def write_journal(run: Run, args: Args) -> Outcome:
    overlay = Overlay(owners_view(run).root)
    path = journal.add_entry(overlay, run.asked_at, args.text)
    run.write(overlay.changes())
    text = f"Added to your journal for {say_day(run.asked_at.date(), run.today)}."
    return run.outcome(text, data={"path": path}, sources=(path,))


def list_saved(run: Run, args: Args) -> Outcome:
    view, window = owners_view(run), f"in the last {saved.WINDOW_DAYS} days"
    messages = [saved.read(view, note) for note in saved.recent(view, run.today)]
    recent = {message.path for message in messages}
    older = [message for message in saved.kept_for_later(view) if message.path not in recent]
    if not messages and not older:
        hint = "Forward me a Slack message, or use the Save to COSTA shortcut on one."
        return run.outcome(f"Nothing was saved {window}. {hint}", data=[])
    lines = [_listed(message, run.today) for message in messages[:SAVED_SHOWN]]
    if len(messages) > SAVED_SHOWN:
        lines.append(f"- and {len(messages) - SAVED_SHOWN:,} more, which `search` finds")
    blocks = [f"**{count(len(messages), 'message')} saved {window}**", "\n".join(lines)]
    if older:
        kept = (_listed(message, run.today) for message in older)
        blocks += ["**Older, and kept for a person or meeting**", "\n".join(kept)]
    messages += older
    keys = ("path", "author", "channel", "permalink", "text", "comment", "kept_for")
    return run.outcome(
        "\n\n".join(filter(None, blocks)),
        data=[{"day": str(m.day), **{key: getattr(m, key) for key in keys}} for m in messages],
        sources=tuple(message.path for message in messages),
    )


def _event_line(event: Event, shape: DayShape, day: date) -> str:
    start, end = f"{event.start:%H:%M}", f"{event.end:%H:%M}"
    if event.start.date() < day:
        start = f"{event.start:%a} {start}"
    if event.last_day > day:
        end = f"{event.end:%a} {end}"
    facts = ["tentative"] if event.tentative else []
    if clashes := [b if a is event else a for a, b in shape.clashes if a is event or b is event]:
        more = f" and {len(clashes) - 1} more" if len(clashes) > 1 else ""
        facts.append(f"clashes with {literal(one_line(clashes[0].title, 40))}{more}")
    line = f"{'All day' if event.all_day else f'{start}–{end}'} {literal(event.title)}"
    return f"{line} ({', '.join(facts)})" if facts else line


def _listed(message: saved.SavedMessage, today: date) -> str:
    facts = (
        say_day(message.day, today),
        message.channel and f"in {literal(one_line(message.channel, 60))}",
        message.kept_for and f"for {literal(one_line(message.kept_for, 60))}",
        message.comment and f"you: {literal(one_line(message.comment, 80))}",
    )
    return f"- {saved_line(message)} · {', '.join(filter(None, facts))}"


VERBS: tuple[Verb, ...] = (
    Verb(
        "agenda",
        "Show a day's calendar.",
        show_agenda,
        "[DAY]",
        options=(Option("date", "DATE", "Such as `tomorrow`, `Friday` or 2027-01-15.", True),),
        harmless_twice=True,
    ),
    TASKS,
    TODO,
    DONE,
    SNOOZE,
    Verb("journal", "Add a line to today's journal.", write_journal, "TEXT"),
    NOTE,
    Verb("saved", "List the messages that you saved lately.", list_saved, harmless_twice=True),
    PEOPLE,
)
