"""What a note's own words say of who was there. No name is looked up here."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from costa_bot.dates.spelling import without_dates
from costa_bot.formats.speech import Transcript
from costa_bot.notes.dating import start_of
from costa_bot.root.front_matter import Page

ANSWER_KEY = "one_on_one"
"""In front matter, the owner's word on whose 1-on-1 a note is: a name, `true` or `false`."""
TOP_CHARS = 3_000

# As people write it: 1:1, 1-1s, 1on1, one-to-one, O3.
ONE_ON_ONE = re.compile(
    r"(?i)(?<![^\W_])(?<!:)(?:1 ?[:/x_：-] ?1|1[ _-]?(?:on|to|2)[ _-]?1"
    r"|one[ _-](?:on|to)[ _-]one|o3)s?"
    r"(?![^\W_])"
)
SKIP_LEVEL = re.compile(r"(?i)(?<![^\W_])skip[ _-]?level(?![^\W_])")

_KIND_KEYS = ("type", "tags", "tag", "category", "categories", "meeting_type", "title")
_ATTENDEE_KEYS = ("attendees", "attendee", "participants", "present", "invitees", "with")
_ATTENDEES_LINE = re.compile(
    r"(?im)^[^\w\n]*+(?:attendees?|attendance|attending|in attendance|participants|present|people"
    r"|invitees|who|with|teilnehmer|anwesend|participantes|invited(?=[* ]))"
    r"[*_ ]*+(?::++|\||(?=\[)|\r?$)[*_ ]*+(?P<inline>[^\n]*+)"
    r"(?P<listed>(?:\n\r?)?(?:\n[ \t]*+[-*+] (?!\[.\])[^\n]*+)++)?"
)
_BETWEEN_NAMES = re.compile(r"[,&|]| and | \+ | / |(?<=\]\])\s+(?=\[\[)|\s(?=@)")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|#]*/)?([^\[\]|#/]+)[^\[\]]*\]\]")
_BOT = re.compile(
    r"(?i)note[ -]?taker|\b(?:otter(?:pilot|\.ai)|fireflies|avoma|tl;?dv|copilot|tactiq|recorder"
    r"|recording|read[. ]ai|meetgeek|ai (?:companion|assistant)|resource\.calendar|room \w|bot$"
    r"|(?:meeting|conference|board) ?room)"
    # These are surnames too.
    r"|^\W*(?:otter|fathom|gong|grain|gemini|granola)(?:\.\w+| ai| assistant)?\W*$"
)
_DEVICE = r"(?:i?phone|ipad|android|galaxy|pixel|macbook|laptop|mobile|tablet)"
_SOMEBODYS_DEVICE = re.compile(
    rf"(?i)(.+?)(?:['’]s?)? {_DEVICE}\b.*|{_DEVICE} (?:de|von|di|van|of) (.+)"
)
_PHONE = re.compile(rf"(?i)[\d\W]+|(?:{_DEVICE}|call-in user|caller|dial-in)\b.*")
_TALK = rf"(?i:{ONE_ON_ONE.pattern.removeprefix('(?i)')}|{SKIP_LEVEL.pattern.removeprefix('(?i)')})"
_WORD_OF_A_NAME = r"[^\W\d_a-z][\w'’-]*+"
_A_NAME = rf"[\[@*]*+({_WORD_OF_A_NAME}(?: {_WORD_OF_A_NAME})?)[\]*]*+"
_TALK_WITH = re.compile(
    rf"{_TALK}\**+ (?i:with|w/) ?(?:{_A_NAME}|([a-z]++))"
    rf"|^[\W\d]*?{_TALK}[ :–—*-]++{_A_NAME}|^[\W\d]*+{_A_NAME}[ :–—-]++{_TALK}"
)
# Much quicker than the patterns that it stands before.
_HINT_OF_A_TALK = re.compile(r"1 ?[:/x_：-] ?1(?!\d)|1.?(?:on|to|2).?1|[Oo]ne.(?:on|to)|O3|[Ss]kip")


@dataclass(frozen=True, slots=True)
class Attendance:
    names: tuple[str, ...] = ()
    """Those listed and those who spoke, the owner too. Bots and phones are not people."""
    is_listed: bool = False
    """There is a list of them, and not only voices."""
    says_one_on_one: bool = False
    """By its tags, type or title."""
    talks_with: tuple[str, ...] = ()
    """The names in lines such as "1:1 with Mara: …", which go on to tell what was said."""
    answer: str = ""
    """The value of `ANSWER_KEY`."""
    start: datetime | None = None


NOBODY = Attendance()


def attendance_of(path: str, page: Page, title: str, transcript: Transcript | None) -> Attendance:
    listed = _in_front_matter(page) or _in_a_line(page.body[:TOP_CHARS])
    voices = dict.fromkeys(cue.speaker for cue in transcript.cues) if transcript else ()
    names = map(person_behind, (*listed, *page.items("speakers"), *voices))
    kinds = " ; ".join([title, *(item for key in _KIND_KEYS for item in page.items(key))])
    found = Attendance(
        tuple(dict.fromkeys(filter(None, names))),
        bool(listed),
        bool(_HINT_OF_A_TALK.search(kinds) and ONE_ON_ONE.search(without_dates(kinds))),
        () if transcript else _talks_with(page.body),
        page.text(ANSWER_KEY),
        start_of(path, page),
    )
    return NOBODY if found == NOBODY else found


def yes_or_no(answer: str) -> bool | None:
    """The value of `ANSWER_KEY` as true or false. None if it is anything else, such as a name."""
    return Page({"answer": answer}, "").flag("answer") if " " not in answer else None


def person_behind(label: str) -> str:
    """The name in a label. "Mara's iPhone" is Mara, and a bot or a room is nobody."""
    name = _WIKILINK.sub(r"\1", label)
    name = " ".join(re.sub(r"\([^()]*\)|<[^<>]*>|[*\[\]\"]|^\s*[-+@] ?(?!\d)", " ", name).split())
    if _BOT.search(label):
        return ""
    if device := _SOMEBODYS_DEVICE.fullmatch(name):
        return device[1] or device[2]
    return "" if _PHONE.fullmatch(name) else name.strip(" .")


def _in_front_matter(page: Page) -> list[str]:
    for key in (*_ATTENDEE_KEYS, "people"):
        items = page.items(key)
        # Some exporters give each guest a name and an address.
        named = [each.partition(":")[2] for each in items if each.lower().startswith("name:")]
        if items:
            return named or [each.removeprefix("email:") for each in items]
    return []


def _in_a_line(top: str) -> list[str]:
    if not (found := _ATTENDEES_LINE.search(top)):
        return []
    if inline := found["inline"].strip():
        names = _names_in(inline)
        # "People: nothing new to report" lists nobody.
        is_prose = any(len(each.split()) > 5 for each in names) or (
            inline.islower() and not names[1:]
        )
        return [] if is_prose else names
    # The notes may follow in the same list.
    items = (item.strip()[2:].rpartition(": ")[2] for item in (found["listed"] or "").splitlines())
    lists = map(_names_in, filter(None, items))
    return [name for names in takewhile(_are_names, lists) for name in names]


def _names_in(text: str) -> list[str]:
    text = re.sub(r"(?i)\(.*?\)|(?<=tl);(?=dv)", "", _MARKDOWN_LINK.sub(r"\1,", text))
    # Outlook writes "Quill, Mara; Vale, Robin".
    names = text.split(";") if ";" in text else _BETWEEN_NAMES.split(text)
    return [re.split(" [-–—] ", each)[0] for each in names if each.strip()]


def _are_names(names: list[str]) -> bool:
    words = (person_behind(each).split() for each in names)
    return all(len(each) < 2 or (len(each) <= 4 and not each[-1].islower()) for each in words)


def _talks_with(body: str) -> tuple[str, ...]:
    if not _HINT_OF_A_TALK.search(body):
        return ()
    names, lines = [], [line for line in body.splitlines() if line.strip()]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if not _HINT_OF_A_TALK.search(line) or re.match(r"\s*[-*+] \[.\]", line):
            continue
        has_notes_below = _indent(below) > _indent(line) or not re.match(r"\s*[-*+] ", line)
        for found in _TALK_WITH.finditer(without_dates(line)):
            if (below and has_notes_below) or len(
                found.string[found.end() : found.end() + 80].split()
            ) >= 3:
                names.append(next(filter(None, found.groups())))
    return tuple(dict.fromkeys(names))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
