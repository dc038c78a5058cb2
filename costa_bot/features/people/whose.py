"""`whose`: the owner's word on whose 1-on-1 a note is, and what `doctor` has to say of people."""

from collections.abc import Iterator

from costa_bot.cards.withheld import question
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text, switch
from costa_bot.engine.findings import Finding
from costa_bot.engine.past_meetings import recent_events
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.notes.attendance import ANSWER_KEY
from costa_bot.notes.confidential import Confidences
from costa_bot.notes.people import load_people
from costa_bot.notes.people.loading import census_of
from costa_bot.notes.people.roster import bare_name
from costa_bot.root import front_matter, layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import count

QUESTIONS_SHOWN = 8


class Whose(Action):
    """Say whose 1-on-1 a note is. Alone, list the notes that are withheld until you say."""

    group = "Teaching"
    reads_calendar = True
    text: str = free_text("[FILE]")
    person: str = flag("PERSON", "It is a 1-on-1 with them.", "", phrase=True)
    shared: bool = switch("It is no 1-on-1, and any prep may use it.")
    withhold: bool = switch("It is confidential, and no prep or evidence may use it.")

    def run(self, work: Transaction) -> Result:
        if len(self.options) > 1 or (self.options and not self.text):
            raise self.signature().misuse("`whose` takes FILE and one answer.")
        if not self.text:
            return _questions(work)
        path = work.view.admit(self.text.strip('`"“”'))
        if work.overlay.read_bytes(path) is None:
            raise CostaError(f"There is no file {path}. Has it been moved?")
        if not self.options:
            return Result(_as_it_stands(work, path))
        if self.person:
            people = load_people(work.view)
            known = people.matching(self.person)
            answer = people.find_or_new(
                self.person if known else f"[[{bare_name(self.person)}]]"
            ).name
            said = f"is a 1-on-1 with {literal(answer)}"
        else:
            answer = "false" if self.shared else "true"
            said = "is no 1-on-1" if self.shared else "stays out of every prep"
        _record(work, path, answer)
        return Result(f"{literal(path)} {said}.", subject="Say whose 1-on-1 a note is")


def checks(snapshot: Snapshot) -> Iterator[Finding]:
    view = snapshot.view
    for copy, original in sorted(census_of(view).copies.items()):
        if view.shows(copy) and view.shows(original):
            message = (
                f"It looks like a sync tool's copy of {original}, so it is in nobody's "
                "prep. Move what is new in it there, and delete it. If it is not, rename it."
            )
            yield Finding("warning", copy, message)
    if doubts := Confidences(view, recent_events(snapshot)).doubts():
        message = (
            f"{count(len(doubts), 'note')} may be somebody's 1-on-1, and so can be in no other "
            "person's prep or evidence. `whose` asks about each."
        )
        yield Finding("info", doubts[0][0], message)


def _questions(work: Transaction) -> Result:
    doubts = Confidences(work.view, recent_events(work)).doubts()
    if not doubts:
        return Result("There is no note of which I am unsure.", data=[])
    more = f" These are the newest {QUESTIONS_SHOWN}." if len(doubts) > QUESTIONS_SHOWN else ""
    return Result(
        f"{count(len(doubts), 'note')} may be somebody's 1-on-1.{more}",
        data=[{"path": path, "why": party.doubt} for path, party in doubts],
        cards=tuple(question(*each) for each in doubts[:QUESTIONS_SHOWN]),
    )


def _as_it_stands(work: Transaction, path: str) -> str:
    party = Confidences(work.view, recent_events(work)).party(path)
    if party is None:
        return f"{literal(path)} is no 1-on-1."
    if party.doubt:
        return f"{literal(path)} may be a 1-on-1: {party.doubt}."
    whose = f"a 1-on-1 with {literal(party.person.name)}" if party.person else "in nobody's prep"
    return f"{literal(path)} is {whose}."


def _record(work: Transaction, path: str, answer: str) -> None:
    """Writes the answer into the note, to outlast a move. Other files get a note beside them."""
    if layout.steers_in_any_scope(path):
        raise UsageError(f"{path} steers the model, and is no note.")
    if not path.casefold().endswith((*layout.TEXT_SUFFIXES, ".markdown")):
        path = f"{path}.md"
    work.overlay.write(path, front_matter.patch(work.overlay.read(path) or "", ANSWER_KEY, answer))
