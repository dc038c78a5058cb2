"""Checkbox lines, in the forms that people, Obsidian's plug-ins and Logseq write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from sys import intern
from typing import Literal, cast, get_args

from costa_bot.dates.spelling import MONTH, date_in
from costa_bot.dates.written import day_and_time
from costa_bot.notes.prose import Heading, heading_of, prose_lines
from costa_bot.notes.stored import SharedDay, SharedText
from costa_bot.notes.task_fields import BLOCK_ID, fields_in, without_fields
from costa_bot.root.text import fold

Promise = Literal["owe", "waiting", "raise"]
PROMISES: tuple[Promise, ...] = get_args(Promise)

# Looser than markdown, because "-[ ]", "- []" and "- [ x]" are typed too. "- [1]" is a citation.
CHECKBOX = re.compile(
    r"[\s>\u200b\ufeff]*+(?:[-*+•]|\d++[.)])\s*+(?P<box>\[)?"
    r"(?P<mark>(?(box)(?:\s?[xX]\s?|\s{0,2}|[^\d\[\]](?=\]\s))"
    r"|(?:TODO|DOING|NOW|LATER|WAITING|DONE|CANCELL?ED)))"
    r"(?(box)\](?![(\[])|(?= ))\s*+(?P<text>[^\r\n]+)"
)
PROMISE_TAG = re.compile(rf"(?<!\S)#({'|'.join(PROMISES)})(?![\w/-])", re.IGNORECASE | re.ASCII)

_DONE, _DROPPED = ("x", "X", "✓", "✔", "DONE"), ("-", "CANCELED", "CANCELLED")
_PRIORITIES = {
    **dict.fromkeys(("🔺", "highest"), 3),
    **dict.fromkeys(("⏫", "high", "a"), 2),
    **dict.fromkeys(("🔼", "medium", "b"), 1),
    **dict.fromkeys(("🔽", "low", "c"), -1),
    **dict.fromkeys(("⏬", "lowest"), -2),
}
# Logseq puts a task's dates on the lines below it, with any repeat: <2027-01-05 Tue .+1w>
_DATE_BELOW = re.compile(r"\s*+(?:DEADLINE|SCHEDULED): <")
_REPEATER = re.compile(r": <[^<>]{10,30} (\.?)\++(\d{1,3})([dwmy])>")
_UNITS = {"d": "days", "w": "weeks", "m": "months", "y": "years"}
# "Archive migration" and "Done when" are topics.
_FINISHED = re.compile(
    r"(?:recently )?(?:done|completed?|finished|archived?|cancell?ed)"
    rf"(?: (?:tasks|items|cards|in|this|last|week|month|year|today|yesterday|q|w|{MONTH}))*"
)
# A wikilink's target and its alias: [[target#heading|alias]].
_LINK = re.compile(r"(?<!\\)\[\[([^\[\]|#]*+)[^\[\]|]*+(?:\|([^\[\]]*+))?\]\]")
_PLUG_IN_TAG = re.compile(r"(?<!\S)#task(?!\S)")
# Matched against a line and the next, which may underline it.
_LABEL = re.compile(r"[*_]{0,2}([^\W_][\w &'’-]{0,30}?)(?:[*_:]++ *+[\r\n]|[\r\n]++[-=]{3})")
_TAG = re.compile(r"#(?!\d+$)[\w/-]+")
# After these, or after the first word, a tag is part of the sentence: "post in #general".
_JOINING = frozenset({"in", "to", "on", "from", "with", "for", "about", "and", "or", "ask", "join"})
_ESCAPED = re.compile(r"\\([#%!:\[])")


@dataclass(frozen=True, slots=True)
class Task:
    text: SharedText
    """For display: no dates, tags or brackets."""
    path: SharedText
    line: int
    section: SharedText
    is_open: bool
    due: date | None
    person: str | None = None
    promise: Promise | None = None
    created: SharedDay | None = None
    closed_on: date | None = None
    source: str = ""
    links: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    bad_due: str = ""
    """A due date as written, when it is impossible or ambiguous."""
    first_due: date | None = None
    """When it was due before it was first snoozed."""
    snoozes: int = 0
    at: datetime | None = None
    """When to remind the owner, in their zone."""
    first_at: datetime | None = None
    """When that was before it was first snoozed."""
    every: str = ""
    """How it repeats, as in "every week on Friday"."""
    starts: date | None = None
    scheduled: date | None = None
    priority: int = 0
    """From -2, the lowest, to 3."""
    is_dropped: bool = False
    kept_on: date | None = None
    """When the owner last said, in `tidy`, that it still counts."""
    note_day: date | None = None
    """In the ledger, the day of the note or dated section that holds it."""
    written: SharedText = ""
    """The line after its box."""
    fingerprint: SharedText = ""
    """Of the line's own words, which outlasts a tick, a new date and the ledger's reading of it."""

    @property
    def day(self) -> date | None:
        """The first day on which it asks for attention."""
        return min(
            filter(None, (self.due, self.scheduled, self.at and self.at.date())), default=None
        )

    def is_overdue(self, day: date) -> bool:
        return self.due is not None and self.due < day

    def has_started(self, day: date) -> bool:
        return self.starts is None or min(self.starts, self.due or date.max) <= day


def parse_tasks(text: str, path: str) -> list[Task]:
    lines = prose_lines(text)
    boxes = [(index, box) for index, line in enumerate(lines) if (box := CHECKBOX.match(line))]
    if not boxes:
        return []
    tasks, section, is_finished = [], "", False
    ahead = list(with_finished(sections_of(lines)))[::-1]
    for index, box in boxes:
        while ahead and ahead[-1][0].index <= index:
            heading, is_finished = ahead.pop()
            section = heading.title
        below = map(str.strip, lines[index + 1 : end_of_task(lines, index)])
        written = " ".join((box["text"], *below))
        tasks.append(_task(box["mark"].strip(), written, path, index + 1, section, is_finished))
    return tasks


def task_at(text: str, path: str, line: int) -> Task | None:
    return next((task for task in parse_tasks(text, path) if task.line == line), None)


def end_of_task(lines: list[str], index: int) -> int:
    """The index after the task on this line and any lines that hold its dates."""
    return next(
        i
        for i in range(index + 1, len(lines) + 1)
        if i == len(lines) or not _DATE_BELOW.match(lines[i])
    )


def with_finished(sections: list[Heading]) -> Iterator[tuple[Heading, bool]]:
    """Each, and whether it is for finished tasks or under one that is."""
    finished: Heading | None = None
    for heading in sections:
        if not finished or heading.level <= finished.level:
            finished = heading if _FINISHED.fullmatch(plain_title(heading.title)) else None
        yield heading, finished is not None


def sections_of(lines: list[str]) -> list[Heading]:
    """The headings. In a list with none but its title, lines such as **Today** and Today: too."""
    found = [heading for index, line in enumerate(lines) if (heading := heading_of(index, line))]
    if [heading.level for heading in found] in ([], [1]):
        labels = enumerate(_LABEL.match(line + below) for line, below in pairwise([*lines, "\n"]))
        found += (Heading(index, 2, label[1]) for index, label in labels if label)
    return sorted(found, key=lambda heading: heading.index)


@lru_cache(maxsize=4_096)
def plain_title(title: str) -> str:
    """A section's title as it is compared: "📌 1. TODAY:" is "today"."""
    return " ".join(re.findall(r"[a-z]+", fold(title)))


def _task(mark: str, written: str, path: str, line: int, section: str, is_finished: bool) -> Task:
    bare = BLOCK_ID.sub("", written)
    found = fields_in(bare)
    fields = {field.name: field.value for field in found}
    days = {name: date_in(value) for name, value in fields.items()}
    words = _PLUG_IN_TAG.sub(" ", without_fields(bare, found))
    links = tuple(map(_target, _LINK.finditer(words)))
    tag = PROMISE_TAG.search(words)
    promise = cast(Promise, tag[1].lower()) if tag else None
    person, words = _promised_to(words, tag) if tag else (None, words)
    text = _display(words) or " ".join(written.split())
    at = _moment(fields.get("at", ""), days.get("due") or days.get("scheduled"))
    # An alarm with no time of day is only a date.
    is_a_date = "due" not in fields and not at and any(map(str.isdigit, fields.get("at", "")))
    due_field = "at" if is_a_date else "due"
    snoozes = fields.get("snoozes", "")
    return Task(
        text=intern(text),
        path=path,
        line=line,
        section=intern(section),
        is_open=not (is_finished or mark in _DONE or mark in _DROPPED),
        due=days.get(due_field),
        person=person,
        promise=promise,
        created=days.get("created"),
        closed_on=days.get("completion") or days.get("cancelled"),
        source=fields.get("source", ""),
        links=links,
        tags=tuple(_TAG.findall(words)),
        bad_due="" if days.get(due_field) else fields.get(due_field, ""),
        first_due=days.get("first_due"),
        snoozes=int(snoozes) if snoozes.isdecimal() and len(snoozes) < 6 else 0,
        at=at,
        first_at=_moment(fields.get("first_at", ""), None),
        every=fields.get("repeat") or _repeater(written),
        starts=days.get("start"),
        scheduled=days.get("scheduled"),
        priority=_PRIORITIES.get(fields.get("priority", "").lower(), 0),
        is_dropped=mark in _DROPPED,
        kept_on=days.get("kept"),
        written=intern(written.strip()),
        fingerprint=intern(sha256(repr((text, promise, links)).encode()).hexdigest()[:8]),
    )


def _moment(written: str, otherwise_on: date | None) -> datetime | None:
    day, clock = day_and_time(written) if written else (None, None)
    day = day or otherwise_on
    return None if day is None or clock is None else datetime.combine(day, clock)


def _repeater(written: str) -> str:
    found = _REPEATER.search(written)
    return f"every {found[2]} {_UNITS[found[3]]}{' when done' * bool(found[1])}" if found else ""


def _promised_to(words: str, tag: re.Match[str]) -> tuple[str | None, str]:
    """A promise's person, and its words less a link that only labels the line.

    The person is the link beside the tag, else the first link.
    """
    links = [link for link in _LINK.finditer(words) if _target(link)]
    before = [link for link in links if link.end() <= tag.start()][-1:]
    after = [link for link in links if link.start() >= tag.end()][:1]
    for link in before + after:
        if not words[min(link.end(), tag.end()) : max(link.start(), tag.start())].strip():
            head, tail = words[: link.start()], words[link.end() :]
            in_sentence = _JOINING.intersection(head.lower().split()[-1:]) or _has_words(tail)
            return _target(link), words if in_sentence else f"{head} {tail}"
    return (_target(links[0]) if links else None), words


def _target(link: re.Match[str]) -> str:
    return link[1].rpartition("/")[2].removesuffix(".md").strip()


def _has_words(text: str) -> bool:
    return not all(map(_TAG.fullmatch, text.split()))


def _display(words: str) -> str:
    kept = _LINK.sub(lambda link: link[2] or _target(link), PROMISE_TAG.sub("", words)).split()
    while len(kept) > 2 and _TAG.fullmatch(kept[-1]) and not _JOINING.intersection(kept[-2:-1]):
        kept.pop()
    return _ESCAPED.sub(r"\1", " ".join(kept))
