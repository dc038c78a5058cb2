"""Checkbox lines, in the forms that people and the Obsidian Tasks plug-in write."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal, cast, get_args

from costa_bot.dates.spelling import DAY_OF_MONTH, MONTH, date_in
from costa_bot.notes.prose import Heading, heading_of, prose_lines
from costa_bot.root.text import fold

Promise = Literal["owe", "waiting", "raise"]
PROMISES: tuple[Promise, ...] = get_args(Promise)

# Looser than markdown, because "-[ ]", "- []" and "- [ x]" are typed too. "- [1]" is a citation.
CHECKBOX = re.compile(
    r"[\s>\u200b\ufeff]*+(?:[-*+•]|\d++[.)])\s*+\[(?P<mark>\s?[xX]\s?|\s{0,2}|[^\d\[\]](?=\]\s))\]"
    r"(?![(\[])\s*+(?P<text>[^\r\n]+)"
)
_SPELLED = rf"(?:{DAY_OF_MONTH} {MONTH}|{MONTH} {DAY_OF_MONTH})\b"
_FULL_DAY = rf"\d++[-./]\d++[-./]\d++|{_SPELLED},? \d{{4}}"
_DAY = rf"{_FULL_DAY}|{_SPELLED}|\d\d?/\d\d?\b"
FIELD = re.compile(
    # A sign and a day: 📅 2027-01-05, due: 5 Jan, (due [[2027-01-05]])
    rf"(?P<bracket>\()?(?P<sign>[📅📆🗓➕✅❌⏳⌛🛫]\ufe0f?|\bdue(?::|(?=\s*+(?:{_FULL_DAY}))))\s*+"
    rf"(?P<link>\[\[)?(?P<day>{_DAY})(?(link)\]\])(?(bracket)\))"
    # Or Dataview's inline field: [due:: 2027-01-05], (source:: typed)
    r"|[\[(](?P<key>\w++)::\s*+(?P<value>(?:\[\[[^\[\]]*+\]\]|[^\[\]()])*+)[\])]",
    re.IGNORECASE,
)
BLOCK_ID = re.compile(r"(?<=\s)\^[\w-]++\s*+$")
PROMISE_TAG = re.compile(rf"(?<!\S)#({'|'.join(PROMISES)})(?![\w/-])", re.IGNORECASE | re.ASCII)

_KEYS = {
    "📅": "due",
    "📆": "due",
    "🗓": "due",
    "➕": "created",
    "✅": "completion",
    "❌": "cancelled",
}
# A wikilink's target and its alias: [[target#heading|alias]].
_LINK = re.compile(r"(?<!\\)\[\[([^\[\]|#]*+)[^\[\]|]*+(?:\|([^\[\]]*+))?\]\]")
# The Tasks plug-in's priorities, recurrences, ids and its own tag, which are not shown.
_PLUG_IN_MARKS = re.compile(
    r"[🔺⏫🔼🔽⏬]\ufe0f?|🔁\ufe0f? ?every[a-zA-Z0-9, !]*+|[🆔⛔🏁]\ufe0f? ?[a-zA-Z0-9,_-]++"
    r"|(?<!\S)#task(?!\S)"
)
# Matched against a line and the next, which may underline it.
_LABEL = re.compile(r"[*_]{0,2}([^\W_][\w &'’-]{0,30}?)(?:[*_:]++ *+[\r\n]|[\r\n]++[-=]{3})")
_TAG = re.compile(r"#(?!\d+$)[\w/-]+")
# After these, or after the first word, a tag is part of the sentence: "post in #general".
_JOINING = frozenset({"in", "to", "on", "from", "with", "for", "about", "and", "or", "ask", "join"})
_ESCAPED = re.compile(r"\\([#%!:\[])")


@dataclass(frozen=True)
class Task:
    text: str
    """For display: no dates, tags or brackets."""
    path: str
    line: int
    section: str
    is_open: bool
    due: date | None
    person: str | None = None
    promise: Promise | None = None
    created: date | None = None
    closed_on: date | None = None
    repeats: bool = False
    source: str = ""
    links: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    bad_due: str = ""
    """A due date as written, when it is impossible or ambiguous."""

    def is_overdue(self, day: date) -> bool:
        return self.due is not None and self.due < day


def parse_tasks(text: str, path: str) -> list[Task]:
    tasks, section, lines = [], "", prose_lines(text)
    titles = {heading.index: heading.title for heading in sections_of(lines)}
    for index, line in enumerate(lines):
        section = titles.get(index, section)
        if box := CHECKBOX.match(line):
            tasks.append(_task(box["mark"], box["text"], path, index + 1, section))
    return tasks


def sections_of(lines: list[str]) -> list[Heading]:
    """The headings. In a list with none but its title, lines such as **Today** and Today: too."""
    found = [heading for index, line in enumerate(lines) if (heading := heading_of(index, line))]
    if [heading.level for heading in found] in ([], [1]):
        labels = enumerate(_LABEL.match(line + below) for line, below in pairwise([*lines, "\n"]))
        found += (Heading(index, 2, label[1]) for index, label in labels if label)
    return sorted(found, key=lambda heading: heading.index)


def plain_title(title: str) -> str:
    """A section's title as it is compared: "📌 1. TODAY:" is "today"."""
    return " ".join(re.findall(r"[a-z]+", fold(title)))


def field_name(field: re.Match[str]) -> str:
    name = (field["sign"] or field["key"]).rstrip("\ufe0f:").lower()
    return _KEYS.get(name, name)


def _task(mark: str, written: str, path: str, line: int, section: str) -> Task:
    fields = {field_name(f): f["day"] or f["value"].strip() for f in FIELD.finditer(written)}
    words = _PLUG_IN_MARKS.sub(" ", FIELD.sub(" ", BLOCK_ID.sub("", written)))
    links = tuple(map(_target, _LINK.finditer(words)))
    tag = PROMISE_TAG.search(words)
    person, words = _promised_to(words, tag) if tag else (None, words)
    due = date_in(fields.get("due", ""))
    return Task(
        text=_display(words) or " ".join(written.split()),
        path=path,
        line=line,
        section=section,
        is_open=mark.strip() not in ("x", "X", "-", "✓", "✔"),
        due=due,
        person=person,
        promise=cast(Promise, tag[1].lower()) if tag else None,
        created=date_in(fields.get("created", "")),
        closed_on=date_in(fields.get("completion") or fields.get("cancelled", "")),
        repeats="🔁" in written or "repeat" in fields,
        source=fields.get("source", ""),
        links=links,
        tags=tuple(_TAG.findall(words)),
        bad_due="" if due else fields.get("due", ""),
    )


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
