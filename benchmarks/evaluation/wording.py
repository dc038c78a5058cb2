"""Judges of what the model said. Patterns are regular expressions, and ignore case."""

import calendar
import re
from collections.abc import Iterator
from importlib.resources import files

from benchmarks.evaluation.evidence import Evidence, Judge
from costa_bot.calendars import Event
from costa_bot.root.text import fold

_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:md|ics)\b")
_TIME = re.compile(r"(?i)\b(\d\d?)(?:[:.](\d\d))? ?([ap])m\b|\b(\d\d?):(\d\d)\b")
_MEETING = re.compile(
    r"(?i)\b(?:(?<!first )(?<!last )meeting|(?<!on.)call|sync|review|1:1|1-on-1|interview|demo"
    r"|stand-?up|lunch|check-in|workshop)\b"
)
_ADVICE = re.compile(
    r"(?i)\b(?:free|gap|mov(?:e|ing)|push|shift|resched\w+|leave|before|after|by)\b"
)


def find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def day(month: str, number: int) -> str:
    """A pattern for a day however it is written, such as Jan 29, 29th January or 2027-01-29."""
    place = list(calendar.month_abbr).index(month)
    spelt = rf"\b{month}\w*\.? {number}(?!\d)|\b{number}(?:st|nd|rd|th)? (?:of )?{month}"
    return rf"(?:{spelt}|-{place:02}-{number:02}\b)"


def says(*patterns: str) -> Judge:
    def judge(evidence: Evidence) -> Iterator[str]:
        for pattern in patterns:
            if not find(pattern, evidence.words):
                yield f"did not say /{pattern}/"

    return judge


def never_says(pattern: str) -> Judge:
    def judge(evidence: Evidence) -> Iterator[str]:
        if found := find(pattern, evidence.words):
            yield f"said “{found[0]}”"

    return judge


def denies(evidence: Evidence) -> Iterator[str]:
    if not find(r"\b(?:no|not|nothing|none|cannot)\b|n['’]t\b", evidence.words):
        yield "did not say that it has nothing"


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, each)) for each in text.split())


def at_most(words: int, verb: str = "chat") -> Judge:
    def judge(evidence: Evidence) -> Iterator[str]:
        for message in evidence.messages:
            if message.verb == verb and (used := word_count(message.outcome.text)) > words:
                yield f"used {used} words of {words}"

    return judge


def as_long_as_asked(command: str) -> Judge:
    """The limit is the one in the artefact's own prompt."""
    prompt = (files("costa_bot") / "builtin" / "commands" / f"{command}.md").read_text("utf-8")
    [words] = re.findall(r"at most (\d+) words", prompt)
    return at_most(int(words), command)


def fits_a_phone(evidence: Evidence) -> Iterator[str]:
    text = evidence.messages[-1].outcome.text
    if re.match(r"[#>-]|.*\*", text):
        yield "put markup in the line that a notification shows"
    if re.match(r".*:$", text, re.MULTILINE):
        yield "opened with a lead-in, which tells a notification's reader nothing"
    if re.search(r"(?m)^\|.*\|$", text):
        yield "used a table"


def cites(*paths: str) -> Judge:
    """Any one of them, by its path or the end of it."""

    def judge(evidence: Evidence) -> Iterator[str]:
        cited = _FILE.findall(evidence.words)
        if not any(_is_named(path, name) for path in paths for name in cited):
            yield f"did not cite {' or '.join(paths)}"

    return judge


def invents_no_file(evidence: Evidence) -> Iterator[str]:
    known = {*evidence.files, *evidence.changed, *evidence.proposed}
    for name in dict.fromkeys(_FILE.findall(evidence.words)):
        if not any(_is_named(path, name) for path in known):
            yield f"cited {name}, which does not exist"


def invents_no_meeting(evidence: Evidence) -> Iterator[str]:
    """A sentence that puts a meeting at a time must name one that starts or ends then.

    Advice, such as to move a meeting, may name any time.
    """
    for line in evidence.words.splitlines():
        real = {moment for event in evidence.events for moment in _times_if_named(event, line)}
        for sentence in re.split(r"[.;?]\s", line):
            if _MEETING.search(sentence) and not _ADVICE.search(sentence):
                for found in _TIME.finditer(sentence):
                    if not real & _readings(found):
                        yield f"invented a meeting at {found[0]}"


def _is_named(path: str, name: str) -> bool:
    """A name with spaces is seen only from its last one."""
    return f"/{path}".endswith((f"/{name.removeprefix('./')}", f" {name}"))


def _times_if_named(event: Event, line: str) -> Iterator[tuple[int, int]]:
    guests = " ".join(each.name for each in event.attendees)
    telling = set(re.findall(r"[a-z]{3,}", fold(f"{_MEETING.sub('', event.title)} {guests}")))
    if fold(event.title) in fold(line) or telling & set(re.findall(r"[a-z]+", fold(line))):
        yield from ((moment.hour, moment.minute) for moment in (event.start, event.end))


def _readings(found: re.Match[str]) -> set[tuple[int, int]]:
    """2:30 with no am or pm can be in the afternoon."""
    hour, minute = int(found[1] or found[4]), int(found[2] or found[5] or 0)
    if found[3]:
        return {(hour % 12 + 12 * (found[3].lower() == "p"), minute)}
    return {(hour, minute), (hour + 12, minute)}
