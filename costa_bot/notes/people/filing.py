"""Filing a note of a 1-on-1, in the layout and the style that the owner's notes already have."""

import re
from datetime import date

from costa_bot.dates.spelling import YEAR_LAST
from costa_bot.notes.dating import date_of_heading, date_of_name
from costa_bot.notes.links import filed_as, filing_links
from costa_bot.notes.people.loading import load_people
from costa_bot.notes.people.naming import name_in
from costa_bot.notes.people.roster import People, Person, words_of
from costa_bot.notes.prose import end_of_words, headings, hiding_nothing, inserted
from costa_bot.notes.running_files import dated_sections, unclear_heading
from costa_bot.root import front_matter
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of
from costa_bot.root.view import OwnersView
from costa_bot.root.zones import is_denied

# How people write a day, the longest first. `#` is the day of the month with no nought before it.
_FORMATS = (
    *(
        weekday + day
        for weekday in ("%A, ", "%A ", "%a, ", "%a ", "")
        for day in ("%B #, %Y", "%b #, %Y", "# %B %Y", "# %b %Y", "%d %b %Y", "%Y-%m-%d")
    ),
    *("%Y.%m.%d", "%Y/%m/%d", "%Y_%m_%d", "%Y%m%d"),
)
_BULLET = re.compile(r"[-*+] ")


def file_note(
    overlay: Overlay, person: Person, day: date, text: str, others: People | None = None
) -> str:
    """Adds to that day's 1-on-1, and returns the file. A first note is filed like `others`'."""
    root, text = overlay.root, hiding_nothing(text.strip())
    folder = root.resolve(root.config.folders.one_on_ones) or root.config.folders.one_on_ones
    named = sorted((dated, path) for path in person.files if (dated := date_of_name(path)))
    path = next((path for dated, path in named if dated == day), None)
    if path is None:
        # It is looked for again, because a private one is not among the person's files.
        undated = (*(p for p in person.files if not date_of_name(p)), f"{folder}/{person.slug}.md")
        running = _running_file(overlay, person, folder, undated, named[-1][0] if named else None)
        if running := running or _first_running_file(overlay, folder, person, others):
            before = overlay.read(running) or _opening(root, running, person, person.name)
            overlay.write(running, _under_heading(before, running, day, text))
            return running
        path = _path_for(overlay, folder, person, named, day)
    before = overlay.read(path) or ""
    opening = "" if before else _opening(root, path, person, f"{person.name}, {day}")
    points = _as_points(text, like=front_matter.parse(before).body)
    overlay.append(path, points or f"{opening}\n{text}")
    return path


def _opening(root: Root, path: str, person: Person, title: str) -> str:
    """A new file's heading, marked private if all their dated notes (or else all files) are."""
    # Opened afresh: the model's roster lacks the private files, and the owner's root the patterns.
    guarded, heading = Root.open(root.path), f"# {title}\n"
    known = load_people(OwnersView.of(guarded)).all
    whole = next((each for each in known if each.slug == person.slug), person)
    dated = [each for each in whole.files if date_of_name(each)]
    telling = dated or [*whole.files, *filter(None, [whole.page])]
    is_private = telling and all(is_denied(guarded, each) for each in telling)
    if is_private and not guarded.hides_name(path):
        return front_matter.compose({"private": "true"}, heading)
    return heading


def _path_for(
    overlay: Overlay, folder: str, person: Person, named: list[tuple[date, str]], day: date
) -> str:
    """Named like their last note, unless that has a topic or is in a year's or a shared folder."""
    links = filing_links(overlay.root)

    def is_theirs(name: str) -> bool:
        words = words_of(name_in(name, frozenset({words_of(overlay.root.config.name)})))
        return bool(words) and any({*words} <= {*each} for each in person.names)

    last, beside = named[-1] if named else (None, next(iter(person.files), ""))
    home, _, name = beside.rpartition("/")
    is_at_home = home != folder and is_theirs(filed_as(links, home).rpartition("/")[2])
    like = _redated(name, last, day) if last else None
    if like and is_theirs(name.rpartition(".")[0]) and not re.search(r"/\d+$", home):
        return f"{home}/{like}"
    return f"{home if is_at_home else f'{folder}/{person.slug}'}/{day}.md"


def _running_file(
    overlay: Overlay, person: Person, folder: str, paths: tuple[str, ...], newest: date | None
) -> str | None:
    """The running file in use, if any. A person may have moved from one to a file a day."""
    found, links = [], filing_links(overlay.root)
    for path in paths:
        if (text := overlay.read(path)) is not None:
            days = [section.day for section in dated_sections(text, path)]
            parent, _, name = filed_as(links, path).rpartition("/")
            is_at_top = parent == filed_as(links, folder) and not re.search(YEAR_LAST, name)
            if len(days) > 1 or is_at_top or (days and path == person.page):
                found.append((max(days, default=date.min), path))
    last, path = max(found, default=(date.min, ""))
    return path if path and last >= (newest or date.min) else None


def _first_running_file(
    overlay: Overlay, folder: str, person: Person, others: People | None
) -> str | None:
    """For somebody with no notes, where most people have one file that bears their name."""
    met = [each for each in others.all if each.files] if others and not person.files else []
    for spelling in ("name", "slug"):
        alike = sum(f"{folder}/{getattr(each, spelling)}.md" in each.files for each in met)
        stem = getattr(person, spelling)
        if 2 * alike > len(met) and re.fullmatch(r"\w[\w .'’-]*", stem):
            return f"{folder}/{stem}.md" if not overlay.read(f"{folder}/{stem}.md") else None
    return None


def _under_heading(text: str, path: str, day: date, note: str) -> str:
    """The running file with the note in that day's section, which is made if need be."""
    sections, lines = dated_sections(text, path), lines_of(text)
    note = _starting_no_meeting(note, path)
    same = next((section for section in sections if section.day == day), None)
    model = same or max(sections, key=lambda section: section.day, default=None)
    points = _as_points(note, like="".join(lines[model.start + 1 : model.stop]) if model else text)
    body = points or f"\n{note}"
    if same:
        # A standing part, such as goals, may follow the last meeting.
        ends = (h.index for h in headings(text) if h.index > same.start and h.level <= same.level)
        return inserted(text, end_of_words(text, same.start, next(ends, same.stop)), body)
    if model is None:
        unclear = unclear_heading(text, path)
        first = next((each for each in headings(text) if unclear and each.title == unclear), None)
        heading = f"{'#' * (first.level if first else 2)} {day}"
        before = first.index if first else None
    else:
        plain = f"{'#' * model.level} {day}" if model.level else f"**{day}**"
        like = _redated(lines[model.start].rstrip(), model.day, day, alone=True)
        newest_on_top = len(sections) > 1 and sections[0].day > sections[-1].day
        following = (each.start for each in sections if (each.day < day) == newest_on_top)
        heading, before = like or plain, next(following, None)
    if before is not None:
        return inserted(text, before, f"{heading}\n{body}\n")
    gap = "\n" if text.strip() else ""
    return inserted(text, len(lines), f"{gap}{heading}\n{body}")


def _redated(text: str, old: date, new: date, *, alone: bool = False) -> str | None:
    """The text with another day, in the same format. `alone` allows no words beside the day."""
    for each in _FORMATS:
        was, now = (day.strftime(each).replace("#", str(day.day)) for day in (old, new))
        head, found, tail = text.partition(was)
        if found and not head[-1:].isdigit():
            return None if alone and words_of(head + tail) else head + now + tail
    return None


def _as_points(note: str, like: str) -> str:
    """The note as bullet points, if the owner writes so and it has no layout of its own."""
    theirs = [line for line in like.splitlines() if line.strip() and not line.startswith("#")]
    marks = [line[0] for line in theirs if _BULLET.match(line)]
    lines = [line for line in note.splitlines() if line.strip()]
    has_layout = any(re.match(r"[\s#>|`~\\]|\d+[.)] ", line) for line in lines)
    if has_layout or 2 * len(marks) <= sum(not line[0].isspace() for line in theirs):
        return ""
    return "\n".join(line if _BULLET.match(line) else f"{marks[0]} {line}" for line in lines)


def _starting_no_meeting(note: str, path: str) -> str:
    """The note with its dated headings escaped, as each would start a meeting."""
    lines = lines_of(note)
    for heading in headings(note):
        if date_of_heading(heading.title, path):
            lines[heading.index] = lines[heading.index].replace("#", "\\#", 1)
    return "".join(lines)
