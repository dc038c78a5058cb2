"""What was written in a period: whole notes for the model, and lines that code can pick out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import takewhile

from costa_bot.agents import ranking
from costa_bot.assembly.parts import Part, joined, text_part
from costa_bot.dates.spelling import DAY_OF_MONTH, MONTH, date_in, say_day
from costa_bot.errors import CostaError
from costa_bot.notes.archive import note_text
from costa_bot.notes.checkboxes import CHECKBOX, Task
from costa_bot.notes.confidential import is_draft, is_made_from_one_on_ones
from costa_bot.notes.note import Note
from costa_bot.notes.prose import prose_lines
from costa_bot.notes.reading import reading_of
from costa_bot.notes.running_files import dated_sections
from costa_bot.root import front_matter, layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import lines_of, one_line
from costa_bot.root.view import View
from costa_bot.search.words import keywords

SHORTEST_QUOTE = 500
LINE_CHARS = 200
RELATED_DAYS = timedelta(days=10)
RELATED_NOTES = 3
"""Of the best, and then as many of the newest."""
RELATED_CHARS = 3_000
SHARED_WORDS = 3
RARE_IN = 2
"""A word that is in more of the last days' notes than this tells no subject from another."""

_DECIDED = re.compile(
    r"(?i)\b(decision|decided|agreed|approved|chose|settled|signed? off|scrapp(ed|ing)|cancell?ed"
    r"|killed|going with|we will|we'll|working date)\b"
)
_PRESSING = re.compile(
    r"(?i)\b(decid\w+|decision|deadline|due|by|before|notice|renew\w*|expir\w+|freeze|go.no.go)\b"
)
_A_DAY = re.compile(
    rf"(?i)\b(?:\d{{4}}-\d\d-\d\d|(?:{DAY_OF_MONTH} {MONTH}|{MONTH}\.? {DAY_OF_MONTH})"
    r"(?:,? 20\d\d)?)\b"
)
_ATTENDEES = re.compile(
    r"(?i)\W*+(?:attendees?|attending|in attendance|participants|present|apologies)"
    r"[*_ ]*+(?::|$)\W*+(?P<names>.*)"
)
_MARKUP = re.compile(r"^[\s>]*+(?:(?:[-*+]|\d++[.)])\s++)?|\*\*|\[\[|\]\]")


@dataclass(frozen=True, order=True)
class DatedText:
    """One day's words in one file: a whole note, or a meeting of a running file."""

    day: date
    path: str
    text: str

    def part(self, limit: int) -> Part:
        return text_part(self.path, self.text, limit, f"written {self.day}")


def is_owners_note(view: View, path: str) -> bool:
    """As opposed to a list, a setting, somebody else's words or what COSTA wrote."""
    return not (
        path.casefold() in (view.root.tasks.casefold(), "readme.md")
        or layout.is_under(path, layout.SAVED, layout.CALENDARS)
        or layout.steers(path)
        or is_draft(view, path)
        or is_made_from_one_on_ones(view, path)
    )


def newest_notes(view: View) -> Iterator[tuple[date, Note]]:
    """The owner's dated notes. A note with no date is in no period, whenever it was changed."""
    notes = reading_of(view).newest_first
    return ((n.last_day, n) for n in notes if n.last_day and is_owners_note(view, n.path))


def entries_between(view: View, first: date, last: date) -> list[DatedText]:
    """Oldest first."""
    view, recent = view.unlogged(), takewhile(lambda pair: pair[0] >= first, newest_notes(view))
    notes = (note for day, note in recent if day <= last or note.meetings)
    return sorted(e for note in notes for e in entries_of(view, note) if first <= e.day <= last)


def entries_of(view: View, note: Note) -> list[DatedText]:
    """Nothing for a note that the view does not show."""
    try:
        text = note_text(view, note.path) or ""
    except CostaError as error:
        text = f"[{error}]"
    if note.meetings and (sections := dated_sections(text, note.path)):
        lines = lines_of(text)
        return [DatedText(s.day, note.path, "".join(lines[s.start : s.stop])) for s in sections]
    body = front_matter.parse(text).body
    return [DatedText(note.day, note.path, body)] if note.day and body.strip() else []


def quoted(title: str, entries: Sequence[DatedText], limit: int) -> Part:
    """The newest that fit in `limit` characters. A short one leaves its room to the long ones."""
    kept = entries[-(limit // SHORTEST_QUOTE) :]
    room, shares = limit, {}
    for left, entry in zip(
        range(len(kept), 0, -1), sorted(kept, key=lambda e: len(e.text)), strict=True
    ):
        shares[entry] = room // left
        room -= min(shares[entry], len(entry.text))
    parts = [entry.part(shares[entry]) for entry in kept]
    if left := len(entries) - len(kept):
        parts.insert(0, Part(f"[{left} earlier notes of this time are not shown: use search]"))
    return joined([Part(f"# {title}"), *parts]) if parts else Part("")


def statements(text: str) -> Iterator[str]:
    """Its lines, less headings, rules, who attended, and checkboxes, which are in the ledger."""
    names_follow = False
    for line in prose_lines(text):
        if attendees := _ATTENDEES.match(line.rstrip()):
            names_follow = not attendees["names"]
        elif re.search(r"\w", line) and not (names_follow and _is_names(line)):
            names_follow = False
            if not (line.startswith("#") or CHECKBOX.match(line)):
                yield _MARKUP.sub("", line).strip()


def _is_names(line: str) -> bool:
    words = re.findall(r"\w+", line)
    return not line.startswith("#") and all(word == "me" or word[0].isupper() for word in words)


def say_line(view: View, entry: DatedText, line: str, today: date) -> str:
    """A line picked for the facts, which makes its note a source."""
    view.uses(entry.path)
    return f"{say_day(entry.day, today)}: {literal(one_line(line, LINE_CHARS))}"


def decisions(view: View, entries: Iterable[DatedText], today: date) -> list[str]:
    """The lines that read as a decision, newest first. The model, with the notes, finds more."""
    found = [(e, line) for e in entries for line in statements(e.text) if _DECIDED.search(line)]
    return [say_line(view, entry, line, today) for entry, line in reversed(found)]


def deadlines(view: View, entries: Iterable[DatedText], today: date, last: date) -> list[str]:
    """The lines that put a decision or a deadline on a day from `today` to `last`."""
    found = {
        line: (min(days), entry)
        for entry in entries
        for line, named in _pressing_lines(entry)
        if (days := [day for day in named if today <= day <= last])
    }
    soonest = sorted(found.items(), key=lambda pair: pair[1])
    return [f"from {say_line(view, entry, line, today)}" for line, (_, entry) in soonest]


@lru_cache(maxsize=256)  # Each morning's brief looks through nearly the same month of notes.
def _pressing_lines(entry: DatedText) -> list[tuple[str, list[date]]]:
    lines = filter(_PRESSING.search, statements(entry.text))
    return [(line, days) for line in lines if (days := days_named(line, entry.day))]


def without_days(text: str) -> str:
    """Less dates such as "Jan 29", whose month would pass for a name or a subject."""
    return _A_DAY.sub(" ", text)


def days_named(text: str, written: date) -> list[date]:
    """The dates in a text. One with no year is the nearest to the day on which it was written."""
    days = []
    for found in _A_DAY.finditer(text):
        years = range(written.year - 1, written.year + 2)
        meant = (
            [date_in(found[0])]
            if date_in(found[0])
            else [date_in(f"{found[0]} {y}") for y in years]
        )
        if real := [day for day in meant if day]:
            days.append(min(real, key=lambda day: abs(day - written)))
    return days


def recent_entries(view: View, quoted_paths: Iterable[str], today: date) -> list[DatedText]:
    """The last days' notes that are not quoted yet."""
    skipped = set(quoted_paths)
    return [e for e in entries_between(view, today - RELATED_DAYS, today) if e.path not in skipped]


def related(recent: Sequence[DatedText], about: str) -> list[DatedText]:
    """Those that bear on a text. News often names a thing, and not its project."""
    wanted = set(keywords(about))
    near = [entry for entry in recent if wanted.intersection(keywords(entry.text))]
    scored = zip(ranking.scores(about, [entry.text for entry in near]), near, strict=True)
    best = [entry for _, entry in sorted(scored, reverse=True)[:RELATED_NOTES]]
    return sorted({*best, *near[-RELATED_NOTES:]})


def related_part(entries: Sequence[DatedText]) -> Part:
    return quoted("Recent notes that may bear on it", entries, RELATED_CHARS)


def related_news(view: View, about: str, quoted_paths: Iterable[str], today: date) -> Part:
    return related_part(related(recent_entries(view, quoted_paths, today), about))


def in_words_of(subject: str, recent: Iterable[DatedText]) -> Callable[[str], bool]:
    """A test of whether a line has several words of `subject` that few recent notes have."""
    wanted = _subject_words(subject)
    notes_with = Counter(word for e in recent for word in wanted.intersection(keywords(e.text)))
    rare = {word for word in wanted if notes_with[word] <= RARE_IN}
    return lambda line: len(rare.intersection(keywords(line))) >= SHARED_WORDS


def tasks_beside(tasks: Iterable[Task], subject_by_path: Mapping[str, str]) -> list[Task]:
    """Those in the files that share a word with the file's subject. A day's note has others too."""
    wanted = {path: _subject_words(subject) for path, subject in subject_by_path.items()}
    return [t for t in tasks if t.path in wanted and wanted[t.path].intersection(keywords(t.text))]


def _subject_words(text: str) -> set[str]:
    """Figures and dates are alike in notes about anything."""
    return {word for word in keywords(without_days(text)) if not word.isdigit()}
