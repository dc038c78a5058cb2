"""The sample root, grown to a manager's archive: `python -m benchmarks.archive FOLDER NOTES`.

Everyone and everything in it is fictional, and the same arguments give the same bytes.
"""

import argparse
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from costa_bot.root import layout
from costa_bot.root.starter import starter_files
from costa_bot.root.text import slug
from costa_bot.sample.days import WEEK, usual_day
from costa_bot.sample.files import sample_files
from tests.harness.folder import Folder

NOW = datetime(2027, 1, 12, 8, 0, tzinfo=ZoneInfo("Europe/London"))
NOTE_BYTES = 3_000
MOST_DAYS = 2_500
"""Ten working years. A larger archive has more notes a day."""

# The sample keeps Mei's 1-on-1s in one running file, which stays as it is.
WITH_FOLDERS = (
    *("Priya Nair", "Tomas Herrera", "Jonas Weber", "Amara Okoye"),
    *("Ingrid Solberg", "Kwame Boateng", "Lucia Ferraro"),
)
REPORTS = (*WITH_FOLDERS, "Mei Tanaka")
FIRST_NAMES = (
    *("Abel", "Bruna", "Cyrus", "Delia", "Emeka", "Farah", "Gustav", "Hana", "Idris", "Jolene"),
    *("Kenji", "Leila", "Milos", "Nadia", "Osric", "Paloma", "Quentin", "Rosa", "Stellan", "Thea"),
)
SURNAMES = (
    *("Ashdown", "Brightwell", "Corvino", "Dunmore", "Eastlake"),
    *("Fairweather", "Galloway", "Holloway", "Ivanenko", "Juniper"),
)
MEETINGS = (
    *("Lantern sync", "Ops review", "Team planning", "Leads meeting", "Team retro"),
    *("Architecture review", "Incident review", "Hiring debrief", "Roadmap review"),
)
TOPICS = (
    *("billing", "on-call", "labels", "tracking API", "hiring", "customs", "routing"),
    *("warehouse", "staging", "search", "invoicing", "onboarding", "alerting", "pricing"),
)
DOCUMENTS = ("plan", "proposal", "update", "postmortem", "review", "budget")
SENTENCES = (
    "{who} thinks the {topic} work is {n} days behind, mostly from waiting on {other}.",
    "We agreed to finish {topic} before starting on {other}.",
    "{who} asked for feedback on the {topic} design, and wants to lead the next review.",
    "The {topic} dashboard showed {n} failures last week, down since the {other} fix.",
    "{who} is worried that nobody else understands {topic} well enough to cover it.",
    "Decided to keep the {topic} scope as it is, and to look again in {n} weeks.",
    "A customer raised {topic} again, and {who} will write up what they need.",
    "{who} paired with a colleague on {other} and closed {n} old tickets.",
    "Finance wants numbers for {topic} before approving anything for {other}.",
)


@dataclass(frozen=True)
class Size:
    """All but the notes are in proportion: 200 people, 3,000 messages and 5,000 tasks to 20,000."""

    notes: int

    @property
    def people(self) -> list[str]:
        names = (f"{first} {last}" for last in SURNAMES for first in FIRST_NAMES)
        return list(itertools.islice(names, self.notes // 100))

    @property
    def saved(self) -> int:
        return self.notes * 3 // 20

    @property
    def tasks(self) -> int:
        return self.notes // 4


def make_root(path: Path, notes: int = 0, now: datetime = NOW, *, is_busy: bool = False) -> Folder:
    """The sample root in a new repository, grown to `notes` and committed. Not yet trusted."""
    folder = Folder(path)
    for name, text in (starter_files() | sample_files(now)).items():
        folder.write(name, text)
    folder.write("costa.toml", f'format = 1\ntimezone = "{now.tzinfo}"\n')
    grow(path, notes, now.date(), others=Size(notes).people if is_busy else ())
    if is_busy:
        _make_busy(folder, Size(notes), now.date())
    folder.git("init", "--quiet", "--initial-branch=main", "--template=")
    folder.git("config", "gc.auto", "0")  # Or git would repack in the background of a benchmark.
    folder.commit("Start")
    return folder


def grow(path: Path, notes: int, today: date, others: Sequence[str] = ()) -> None:
    """Adds notes dated before today until the root has `notes` markdown files."""
    chance, folder = random.Random(1), Folder(path)
    missing = notes - sum(1 for _ in path.rglob("*.md"))
    for stem, title, day in _names(chance, today, max(4, -(-notes // MOST_DAYS)), others):
        if missing <= 0:
            return
        if not folder.exists(f"{stem}.md"):
            folder.write(f"{stem}.md", _note(chance, title, day))
            missing -= 1


def save_messages(folder: Folder, days: Sequence[date], size: int, kept_for: str = "") -> None:
    chance = random.Random(1)
    for number, day in enumerate(days):
        ts = f"{1_700_000_000 + number}.{len(kept_for):06}"
        fields = {
            "saved_at": f"{day}T09:00:00+00:00",
            "author": chance.choice(REPORTS),
            "channel": "#platform",
            "ts": ts,
            "permalink": f"https://slack.example.com/archives/C0PLATFORM/p{ts.replace('.', '')}",
            "for": kept_for,
        }
        top = "".join(f'{key}: "{value}"\n' for key, value in fields.items() if value)
        text = f"---\n{top}---\n\n> {prose(chance, size)}\n"
        folder.write(f"{layout.SAVED}/{day}-C0PLATFORM-{ts}.md", text)


def _make_busy(folder: Folder, size: Size, today: date) -> None:
    """People's pages, saved messages, and open tasks: half in the task file and half in notes."""
    chance, everybody = random.Random(1), (*REPORTS, *size.people)
    for name in size.people:
        page = f"---\nemail: {slug(name)}@example.com\n---\n\n# {name}\n\n{prose(chance, 200)}\n"
        folder.write(f"{layout.PEOPLE}/{slug(name)}.md", page)
    save_messages(folder, [today - timedelta(days=n // 3) for n in range(size.saved)], 200)
    notes = sorted((*folder.path.glob("1-1s/*/*.md"), *folder.path.glob("meeting-notes/*.md")))
    for number in range(size.tasks):
        line = f"- [ ] Review {chance.choice(TOPICS)} {chance.choice(DOCUMENTS)} {number}"
        if chance.random() < 0.3:
            line += f" [[{chance.choice(everybody)}]] #{chance.choice(('owe', 'waiting'))}"
        if number % 2 and chance.random() < 0.3:
            line += f" 📅 {today + timedelta(days=chance.randint(-20, 200))}"
        with (folder.path / layout.TASKS if number % 2 else chance.choice(notes)).open("a") as file:
            file.write(f"{line}\n")


def prose(chance: random.Random, size: int) -> str:
    """Whole sentences, of at least `size` bytes."""
    text = ""
    while len(text) < size:
        topic, other = chance.sample(TOPICS, 2)
        who, n = chance.choice(REPORTS).split()[0], chance.randint(2, 12)
        text += chance.choice(SENTENCES).format(who=who, topic=topic, other=other, n=n) + " "
    return text.strip()


def _names(
    chance: random.Random, today: date, a_day: int, others: Sequence[str]
) -> Iterator[tuple[str, str, date]]:
    for back in itertools.count(1):
        day = usual_day(today, -back)
        for _ in range(a_day):
            person, meeting = chance.choice(WITH_FOLDERS), chance.choice(MEETINGS)
            person = chance.choice(others) if others and chance.random() < 0.5 else person
            paper = f"{chance.choice(TOPICS)} {chance.choice(DOCUMENTS)}"
            brief = chance.choice(("brief", "eod", f"prep {person}", f"meeting {meeting}"))
            kinds = {
                (f"1-1s/{slug(person)}/{day}", f"1-on-1 with {person}"): 30,
                (f"meeting-notes/{day}-{slug(meeting)}", meeting): 35,
                (f"briefs/{day}-{slug(brief)}", brief): 20,
                (f"documents/{day}-{slug(paper)}", paper): 10,
                (f"context/{slug(paper)}", paper): 3,
                # The sample has its own journal for the last fortnight.
                (f"journal/{day}", "Journal"): 5 if back > 2 * WEEK else 0,
            }
            stem, title = chance.choices(list(kinds), list(kinds.values()))[0]
            yield stem, title, day


def _note(chance: random.Random, title: str, day: date) -> str:
    text = f"---\ndate: {day}\n---\n\n# {title[0].upper()}{title[1:]}\n"
    while len(text) < NOTE_BYTES - 200:
        points = "".join(f"- {prose(chance, 100)}\n" for _ in range(3))
        text += f"\n## On {chance.choice(TOPICS)}\n\n{points}"
    return f"{text}\n- [x] Follow up on {chance.choice(TOPICS)}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("notes", type=int)
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists. Name a new folder.")
    make_root(arguments.folder, arguments.notes, datetime.now(NOW.tzinfo), is_busy=True)
