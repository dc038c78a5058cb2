"""Three owners' notes, each on one fixed morning, so that runs can be compared."""

import os
import random
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from pydantic import SecretStr

from costa_bot import Costa, Request, Upload
from costa_bot.errors import CostaError
from costa_bot.features.starting import new_root
from costa_bot.git_sync.repository import Repository
from costa_bot.notes.saved import Quote, save
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.sample.calendar import Meeting, calendar_file
from costa_bot.sample.days import dated
from costa_bot.sample.files import sample_files
from costa_bot.settings import Settings

_FILE_HEADING = re.compile(r"^==> (.+) <==\n", re.MULTILINE)
_DAY = re.compile(r"20\d\d[-_]\d\d[-_]\d\d")
_UPLOADS = "uploads/"
_UNDATED_AGE = timedelta(days=35)

Plant = Mapping[str, str]
"""Text by path, added to one case's copy of the root."""


@dataclass(frozen=True)
class Vault:
    name: str
    now: datetime
    files: Callable[[], dict[str, str]]
    setup: tuple[str, ...] = ()
    """The verbs with which its owner answers what `init` and `doctor` ask."""

    def upload(self, name: str, text: str = "") -> Request:
        """A message with one of the files that the owner has yet to add."""
        file = Upload(name, self.files()[_UPLOADS + name].encode())
        return Request(text, verb="upload", options={}, uploads=(file,))


def _bundle(name: str) -> dict[str, str]:
    text = (Path(__file__).parent / "vaults" / f"{name}.txt").read_text("utf-8")
    _, *parts = _FILE_HEADING.split(text)
    return {path: f"{body.strip()}\n" for path, body in zip(parts[::2], parts[1::2], strict=True)}


def _filler(last: date, path: str, heading: str, chores: str) -> Iterator[tuple[str, str]]:
    """A year of daily notes that say nothing, for the telling ones to be lost in."""
    dice = random.Random(0)
    for day in (last - timedelta(days=back) for back in range(350)):
        if day.weekday() < 5:
            lines = [f"- {each}\n" for each in dice.sample(chores.split(", "), 3)]
            yield day.strftime(path), day.strftime(heading) + "".join(lines)


def _director() -> dict[str, str]:
    chores = (
        "all-hands prep, interviews all morning, wrote perf notes, vendor call, skip level, inbox, "
        "hiring sync, design review, budget spreadsheet, roadmap wrangling with Nina, gym"
    )
    days = _filler(date(2026, 12, 18), "10 Daily/%Y/%m/%Y-%m-%d.md", "# %Y-%m-%d\n## Log\n", chores)
    return dict(days) | _bundle("director")


def _museum() -> dict[str, str]:
    chores = (
        "walked the galleries, invoices, council paperwork, volunteer morning tea, roster, "
        "ticketing report, donor letters, covered the front desk, roof buckets emptied"
    )
    return dict(_filler(date(2027, 3, 11), "journals/%Y_%m_%d.md", "", chores)) | _bundle("museum")


DIRECTOR = Vault(
    "director",
    datetime(2026, 12, 25, 8, 0, tzinfo=ZoneInfo("America/Los_Angeles")),
    _director,
    ("set name Morgan Hale", 'set private "60 HR/**"'),
)
MUSEUM = Vault(
    "museum",
    datetime(2027, 3, 17, 8, 0, tzinfo=ZoneInfo("Pacific/Auckland")),
    _museum,
    (
        "set name Marama Ellis",
        "set tasks Board.md",
        "whose Meetings/2027-01-27 Kowhai Trust.md --shared",
    ),
)
SAMPLE: Vault = Vault(
    "sample",
    datetime(2027, 1, 12, 8, 0, tzinfo=ZoneInfo("Europe/London")),
    lambda: sample_files(SAMPLE.now),
)


def isolated(settings: Settings, folder: Path) -> Settings:
    """The owner's model, without their root, state or calendars."""
    own = {"costa_home": folder / "home", "costa_calendar_urls": SecretStr("")}
    return settings.at(folder / "root").model_copy(update=own)


class Roots:
    """Adopts each vault once, as its owner would, and hands out copies."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def copy(self, vault: Vault, root: Path, plant: Plant, settings: Settings) -> None:
        own = isolated(settings, self._folder / vault.name)
        if not own.costa_root.exists():
            await _adopt(vault, own)
        shutil.copytree(own.costa_root, root)
        if plant:
            _write(root, plant, vault.now)
            _commit(root, vault.now)


async def _adopt(vault: Vault, settings: Settings) -> None:
    files = {path: text for path, text in vault.files().items() if not path.startswith(_UPLOADS)}
    _write(settings.costa_root, files, vault.now)
    new_root.init(settings, own_repo=True)
    _commit(settings.costa_root, vault.now - _UNDATED_AGE)
    async with Costa(settings=settings, clock=lambda: vault.now) as costa:
        for verb in (f"set timezone {vault.now.tzinfo}", *vault.setup):
            outcome = await costa.run(Request(f"!{verb}"))
            if outcome.status != "done":
                raise CostaError(f"The {vault.name} vault could not be set up: {outcome.text}")


def _write(root: Path, files: Mapping[str, str], now: datetime) -> None:
    """Each file was last saved on the latest past day that it names."""
    for path, text in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        named = _DAY.findall(path) or _DAY.findall(text)
        days = [datetime.fromisoformat(each.replace("_", "-")) for each in named]
        past = [day.replace(hour=7, tzinfo=now.tzinfo) for day in days if day.date() <= now.date()]
        os.utime(file, (max(past, default=now - _UNDATED_AGE).timestamp(),) * 2)


def _commit(root: Path, at: datetime) -> None:
    repository = Repository(root)
    repository.text("add", "--all")
    author = ("-c", "user.name=Owner", "-c", "user.email=owner@example.com")
    repository.text(*author, "commit", "--no-gpg-sign", f"--date={at.isoformat()}", "-m", "Notes")


def on(text: str) -> str:
    """`{-5}` becomes the date five working days ago, as in the sample's own files."""
    return dated(text, SAMPLE.now.date())


def saved_message(author: str, text: str) -> Plant:
    quote = Quote(text, author, "#leads", "C0LEADS", f"{SAMPLE.now.timestamp():.6f}")
    with TemporaryDirectory() as empty:
        overlay = Overlay(Root.open(Path(empty).resolve()))
        save(overlay, quote, "", SAMPLE.now)
        return {path: overlay.read(path) or "" for path in overlay.pending}


def invitation(title: str, at: time, about: str) -> Plant:
    calendar = calendar_file([Meeting(title=title, day=0, at=at, about=about)], {}, SAMPLE.now)
    return {f"{layout.CALENDARS}/invitation.ics": calendar}
