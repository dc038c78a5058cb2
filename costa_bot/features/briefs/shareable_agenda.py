"""An agenda to send before a 1-on-1, from a run that can reach nothing confidential."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice
from pathlib import PurePosixPath

from costa_bot.cards.events import say_event
from costa_bot.cards.withheld import Withheld, withheld_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import free_text
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Gathered
from costa_bot.features.briefs.drafted import Drafted
from costa_bot.features.briefs.facts import facts, task_names
from costa_bot.features.briefs.news import statements
from costa_bot.features.briefs.prep import next_one_on_one, open_between
from costa_bot.notes.checkboxes import CHECKBOX, PROMISE_TAG, Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, Person, one_on_ones
from costa_bot.notes.people.mentions import Mentions
from costa_bot.notes.prose import prose_lines
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root import layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, slug
from costa_bot.root.view import View

_GROUPS = {
    "owe": "From me",
    "waiting": "From you",
    "raise": "To discuss",
    None: "Also",
}
# To them alone, which "ask Tom's lead", "ask Tom and Ana" and "send Tom to the workshop" are not.
_SAID_TO = re.compile(
    r"(?i)(?:tell|ask|thank|remind|(?:send|show)(?!.* (?:to|on|off|home)\b)) (@?[\w.-]++)"
    r"(?!(?: \w+)?(?:['’]| ?[,&+/]| and | @))"
)
_DOER = re.compile(r"(?i)(?P<who>.+?) (?:to|will|owes me) (?!be |get |not )(?P<deed>.+)")
# "Tom to send the plan" was agreed with Tom. "Tom to move teams" may have been decided for him.
_HANDS_OVER = re.compile(
    r"(?i)(?:send|share|draft|write|prepare|present|book|update|confirm|review) (?!\w+ly\b)"
)
# "Tell Tom the date" is an errand. "Tell Tom his role is going" is a conversation.
_PERSONAL = re.compile(
    r"(?i)\b(?:s?he|her|him|his|they|their|no|not|\w+n['’]t|role|job|raise|pay|salary|comp|bonus"
    r"|rating|promo(?:tion)?|reorg)\b"
)
_OBJECT = re.compile(r"(?i)\b(?:about|regarding|re:?|on|for|of|against) (?=(\S+))")
# A second guard, for a line that is addressed to them and yet is no news to get from an agenda.
_DELICATE = re.compile(
    r"(?i)\b(?:HR|PIP|RIF|(?:performance|improvement) plan|under-?perform\w*|flight risk|backfill"
    r"|redundan(?:t|cy|cies)|la(?:y|id)[ -]?offs?|severance|terminat\w+|dismiss\w*|fired|demot\w+"
    r"|resign\w*|let (?:\w+ )?go|manag\w+ (?:\w+ )?out|disciplinary|grievance|misconduct"
    r"|harass\w*|complain\w*|probation|(?:final|written|formal) warning|confidential\w*)\b"
)
_NEXT_TIME = re.compile(
    r"(?i)\W*(?:for |agenda |topics? (?:for )?)*next (?:time|1\W?(?:on\W?)?1|week|meeting)\b\W*"
)


class ShareAgenda(Drafted):
    """Draft an agenda to send before a 1-on-1."""

    hint = "To send before a 1-on-1."
    text: str = free_text("PERSON")

    def gather(self, snapshot: Snapshot) -> Gathered:
        today, people = snapshot.today, people_with_all_notes(snapshot.view)
        person = people.find(self.text)
        view = snapshot.view.narrowed(withheld_from(snapshot, person).reach)
        between = open_between(ledger(view, today).unlogged, people, person)
        tasks = [task for task in between if _is_theirs_to_see(task, people, person)]
        left_over = _topics_from_last_time(view, person, today)
        topics = [topic for topic in left_over if not _DELICATE.search(topic)]
        event = next_one_on_one(snapshot, people, person)
        when = (
            f"{say_day(event.start.date(), today)}, {say_event(event)}"
            if event
            else "Our next 1-on-1"
        )
        groups = {
            label: task_names(view, (t for t in tasks if t.promise == kind))
            for kind, label in _GROUPS.items()
        }
        groups["From last time"] = list(map(literal, topics))
        command = packaged_command(snapshot, self.name)

        def reach(path: str) -> bool:
            """Only the owner's voice. Even a journal or a record may tell too much."""
            is_voice = slug(PurePosixPath(path).stem) in ("writing-style", "writing-samples")
            return path == command.id or (is_voice and layout.steers(path))

        left_out = len(between) + len(left_over) - len(tasks) - len(topics)
        caution = (
            f"Left out {count(left_out, 'item')} that may be about them and not for them. "
            "`prep` lists all that is open."
        )
        # Not among `Gathered.cautions`, which the model is given and might repeat in the draft.
        withheld = Withheld(reach, (caution,) if left_out else (), ())
        return Gathered(today, facts(when, groups), person.name, reach=reach, withheld=withheld)


def _is_theirs_to_see(task: Task, people: People, person: Person) -> bool:
    """Whether something shows that it is for them. A box that is about them looks much the same.

    The ledger's guess at an owner is not enough: it reads "Tom: start the paperwork" as Tom's.
    """
    names_them = Mentions(people, person).are_in
    is_from_their_meeting = people.owner_of(task.path) == person
    doer = _DOER.match(task.written) if task.promise == "waiting" else None
    if doer and is_from_their_meeting and names_them(doer["who"]):
        return True
    if _DELICATE.search(task.text) or _is_about(task.text, names_them):
        return False
    if is_from_their_meeting or (task.person and PROMISE_TAG.search(task.written)):
        return True
    if _PERSONAL.search(task.text):
        return False
    if doer:
        is_alone = people.matching(doer["who"].strip("@[]*_")) == [person]
        return is_alone and bool(_HANDS_OVER.match(doer["deed"]))
    said = _SAID_TO.match(task.text)
    return bool(said and names_them(said[1]))


def _is_about(text: str, names_them: Callable[[str], bool]) -> bool:
    """As in "ask Helen about Tom" and "talk to Helen about him"."""
    is_by_pronoun = re.search(r"(?i)\babout (?:him\b|her\W*$)", text)
    return bool(is_by_pronoun) or any(map(names_them, _OBJECT.findall(text)))


def _topics_from_last_time(view: View, person: Person, today: date) -> list[str]:
    """What the last 1-on-1 left for next time. A line jotted down since does not hide it."""
    notes = (each for each in one_on_ones(view, person) if each.is_dated and each.day <= today)
    topics: list[str] = []
    for note in islice(notes, 2):
        topics += _for_next_time(note.text)
        if len(list(statements(note.text))) > 1:
            break
    return topics


def _for_next_time(text: str) -> Iterator[str]:
    """The rest of each line that starts "next time", and the list under one that says no more."""
    depth: int | None = None
    for line in filter(str.strip, prose_lines(text)):
        item = re.match(r"(\s*)(?:[-*+]|\d+[.)])\s+(.*)", line)
        if found := _NEXT_TIME.match(line):
            rest = line[found.end() :].strip()
            depth = None if rest else len(item[1]) if item else -1
            yield from [rest] if rest else []
        elif item and depth is not None and len(item[1]) > depth:
            yield from [] if CHECKBOX.match(line) else [item[2].strip()]
        else:
            depth = None
