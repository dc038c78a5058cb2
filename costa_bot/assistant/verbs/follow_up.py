"""The one question after a 1-on-1, and filing its answer."""

import re
from datetime import date

from costa_bot.assembly.parts import fence
from costa_bot.assistant.outcome import Action, Outcome
from costa_bot.assistant.owners_view import discreet, owners_view
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import literal
from costa_bot.sources.people import file_note, load_people
from costa_bot.state.conversations import Turn

_NOTHING = re.compile(
    r"(?i)(no|nope|nothing|none|not really|skip|ok|okay|thanks|thank you)"
    r"([ ,]+(thanks|today|to note))?\W*"
)


def ask_for_note(run: Run, args: Args) -> Outcome:
    person, day = load_people(run.view).find(args.text), args.day("date", run.today) or run.today
    question = f"Anything to note from your 1-on-1 with {literal(person.name)}?"
    # An answer outside the thread goes to chat, which needs to know where it belongs.
    path = _file(Overlay(owners_view(run).root), run, person.name, day, "…")
    where = f"belong in {path}" if run.view.shows(path) else "are private: the owner uses `note`"
    record = f"A 1-on-1 with {person.name} on {day} has ended. Notes of it {where}."
    run.store.conversations.add(
        run.request.conversation, Turn(run.id, fence("record", record), question)
    )
    return run.outcome(
        question,
        footer=("Reply in this thread and it is filed with their notes.",),
        on_reply=Action("", "file-note", options={"person": person.name, "date": str(day)}),
    )


@discreet
def file_answer(run: Run, args: Args) -> Outcome:
    if _NOTHING.fullmatch(args.text):
        return run.outcome("Nothing filed.")
    name, overlay = args.get("person"), Overlay(owners_view(run).root)
    path = _file(overlay, run, name, args.day("date", run.today) or run.today, args.text)
    run.write(overlay.changes())
    return run.outcome(f"Filed with {literal(name)}.", sources=(path,))


def _file(overlay: Overlay, run: Run, name: str, day: date, text: str) -> str:
    """Where `note` would put it, so that the next of somebody's private notes is private too."""
    return file_note(overlay, load_people(owners_view(run)).find(name), day, text)


_DATE, _PERSON = Option("date", "DATE"), Option("person", "PERSON", phrase=True)

VERBS = (
    Verb("ask-for-note", "Ask what to note from a 1-on-1.", ask_for_note, "PERSON", (_DATE,)),
    Verb("file-note", "File the answer.", file_answer, "TEXT", (_PERSON, _DATE)),
)
