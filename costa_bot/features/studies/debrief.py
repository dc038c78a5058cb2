"""`debrief`: notes of a meeting are filed in the owner's own form, and then read for promises."""

import re
from dataclasses import replace
from datetime import date

from costa_bot.assembly.parts import inert
from costa_bot.cards.digest import find_promises_button
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import PastDay, flag, free_text
from costa_bot.engine.request import Request
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import WhichError
from costa_bot.notes import meetings
from costa_bot.notes.attendance import ONE_ON_ONE
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.people import load_people
from costa_bot.notes.people.filing import file_note
from costa_bot.notes.prose import hiding_nothing
from costa_bot.root import layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import slug
from costa_bot.root.view import View

MAX_TITLE_CHARS = 80
_GATHERING = re.compile(
    r"(?i)\b(meeting|review|steering|stand.?up|retro\w*|planning|staff|team|all.hands|offsite"
    r"|workshop|kick.?off|demo|board|committee|post.?mortem|go.no.go|leads)\b"
)
_COLON = re.compile(r"(?<!\d):|:(?!\d)|\n")


class Debrief(Action):
    """File notes of a 1-on-1 or a meeting, and offer the promises in them."""

    effect = "write"
    group = "The day"
    hint = (
        "Whenever they tell you of a meeting or paste notes. WHO is the person if a 1-on-1, else "
        "the meeting's title. With no TEXT their message is filed. Promises are offered for you."
    )
    examples = ("Lantern review: we cut over on Friday --date yesterday",)
    text: str = free_text("WHO[: TEXT]")
    date_: PastDay | None = flag("DATE", "The day that you met, if not today.")

    def run(self, work: Transaction) -> Result:
        who, *rest = map(str.strip, _COLON.split(self.text, maxsplit=1))
        said = "".join(rest) or (work.request.text.strip() if work.by_model else "")
        if not (said and slug(who)) or len(who) > MAX_TITLE_CHARS:
            raise self.signature().misuse(
                "`debrief` needs a person or a meeting, a colon and notes."
            )
        people, day = load_people(work.view), self.date_ or work.asked_at.date()
        # "1-on-1 with Sam" is about a person even if Sam is new, and must not pass for a meeting.
        name = re.sub(r"(?i)^\W*(my\s+)?(with\s+)?", "", ONE_ON_ONE.sub("", who)).strip()
        if people.matching(name) or ONE_ON_ONE.search(who):
            person = people.find_or_new(name)
            path = file_note(work.overlay, person, day, said)
            what = f"your 1-on-1 with {person.name}"
        elif _may_be_a_person(work.view, who):
            question = f"Was that a 1-on-1 with {who}, who is new to me, or a meeting?"
            raise WhichError(question, who, (f"1-on-1 with {who}", f"{who} meeting"))
        else:
            path, what = _file_meeting(work, who, day, said), who
        footer: tuple[str, ...] = ()
        if not work.services.has_model:
            footer = ("With no model key, only promises typed as checkboxes are tracked.",)
        elif replace(work.view.public, pending=work.overlay.pending).shows(path):
            work.start_after(Request.of(find_promises_button(path, day)))
        filed = f"Filed as notes of {literal(what)}, {say_day(day, work.today)}."
        told = f"Filed in {path}. Its promises will be offered after your reply, so add no tasks."
        return Result(
            filed, data={"path": path}, footer=footer, for_model=inert(told), is_preface=True
        )


def _may_be_a_person(view: View, who: str) -> bool:
    """A meeting's notes reach other people's preps, so a name must not pass for a title."""
    is_a_title = len(who.split()) > 3 or _GATHERING.search(who) or any(meetings.notes_of(view, who))
    return not is_a_title


def _file_meeting(work: Transaction, title: str, day: date, text: str) -> str:
    """Into that day's note of the meeting, else a new one named as the newest meeting note is."""
    view, overlay = work.view, work.overlay
    same = (n.path for n in meetings.notes_of(view, title) if date_of_name(n.path) == day)
    if path := next((each for each in same if each.endswith(layout.TEXT_SUFFIXES)), None):
        overlay.append(path, f"\n{hiding_nothing(text)}")
        return path
    folder = view.root.config.folders.meetings
    newest = max(
        view.root.walk(folder), key=lambda each: date_of_name(each) or date.min, default=""
    )
    plain = " ".join(re.sub(r"[^\w &'()-]", " ", title).split())
    stem = f"{day} {plain}" if " " in newest.rpartition("/")[2] else f"{day}-{slug(title)}"
    path = overlay.free_name(f"{folder}/{stem}")
    overlay.write(path, f"# {plain}\n\n{hiding_nothing(text)}\n")
    return path
