"""Filing notes of a 1-on-1: `note`, and the one question that follows the meeting."""

import re
from dataclasses import replace
from datetime import date

from costa_bot.assembly.parts import fence
from costa_bot.cards.digest import find_promises_button
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.arguments import Day, PastDay, flag, free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.request import Request
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.people import load_people
from costa_bot.notes.people.addressing import new_person_notice, person_and_text
from costa_bot.notes.people.filing import file_note
from costa_bot.root.markdown import literal
from costa_bot.root.overlay import Overlay

_NOTHING = re.compile(
    r"(?i)(no|nope|nothing|none|not really|skip|ok|okay|thanks|thank you)"
    r"([ ,]+(thanks|today|to note))?\W*"
)


class WriteNote(Action, name="note"):
    """Add to someone's 1-on-1 notes."""

    effect = "write"
    group = "The day"
    hint = "Add to their 1-on-1 notes."
    text: str = free_text("PERSON: TEXT")
    date_: PastDay | None = flag("DATE", "The day that you met, if not today.")

    def run(self, work: Transaction) -> Result:
        people, day = load_people(work.view), self.date_ or work.asked_at.date()
        person, said = person_and_text(people, self.name, self.text)
        path = file_note(work.overlay, person, day, said, people)
        text = f"Noted for {literal(person.name)}, {say_day(day, work.today)}."
        text += new_person_notice(people, person)
        data = {"path": path, "person": person.name}
        told = fence("data", f"{text} It is in {path}.")
        return Result(text, data=data, buttons=_find_promises(work, path, day), for_model=told)


class AskForNote(Action):
    """Ask what to note from a 1-on-1."""

    effect = "read"
    text: str = free_text("PERSON")
    date_: Day | None = flag("DATE", "The day that you met.")

    def run(self, work: Transaction) -> Result:
        public, day = work.view.public, self.date_ or work.today
        name = load_people(public).find(self.text).name
        # An answer outside the thread goes to chat, which needs to know where it belongs.
        people = load_people(work.view)
        path = file_note(Overlay(work.view.root), people.find(name), day, "…", people)
        where = f"belong in {path}" if public.shows(path) else "are private: the owner uses `note`"
        record = f"A 1-on-1 with {name} on {day} has ended. Notes of it {where}."
        return Result(
            f"Anything to note from your 1-on-1 with {literal(name)}?",
            footer=("Reply in this thread and it is filed with their notes.",),
            on_reply=Button("", "file-note", options={"person": name, "date": str(day)}),
            exchange=Exchange(fence("record", record)),
        )


class FileNote(Action):
    """File the answer."""

    effect = "write"
    text: str = free_text("TEXT")
    person: str = flag("PERSON", "Whom you met.", "", phrase=True)
    date_: Day | None = flag("DATE", "The day that you met.")

    def run(self, work: Transaction) -> Result:
        if _NOTHING.fullmatch(self.text):
            return Result("Nothing filed.")
        people, day = load_people(work.view), self.date_ or work.today
        path = file_note(work.overlay, people.find(self.person), day, self.text, people)
        if work.services.has_model:
            for button in _find_promises(work, path, day):
                work.start_after(Request.of(button))
        return Result(f"Filed with {literal(self.person)}.", is_preface=True)


def _find_promises(work: Transaction, path: str, day: date) -> tuple[Button, ...]:
    """The step that reads a filed note for promises, unless the model may not see it."""
    is_shown = replace(work.view.public, pending=work.overlay.pending).shows(path)
    return (find_promises_button(path, day),) if is_shown else ()
