"""costa.toml: the settings that travel with the root."""

import re
import tomllib
from collections.abc import Iterator
from datetime import time
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    ValidationError,
)
from tzlocal import get_localzone

from costa_bot.errors import CostaError
from costa_bot.root.text import decode

CONFIG_FILE = "costa.toml"
FORMAT = 1


def _inside_root(folder: str) -> str:
    path = PurePosixPath(folder.strip().replace("\\", "/"))
    if path.is_absolute() or any(part.startswith(".") for part in path.parts) or not path.parts:
        raise ValueError("name a folder inside the root")
    return str(path)


def _time_of_day(typed: object) -> object:
    """07:30, 7:30, 7.30 or 5:30 pm."""
    if not isinstance(typed, str):
        return typed if isinstance(typed, time) else "not a time"
    found = re.fullmatch(r"(\d\d?)(?:[:.](\d\d))?(?::00)? ?(?:([ap])m)?", typed.strip().lower())
    if not found or not (found[2] or found[3]):
        raise ValueError('write a time such as "07:30"')
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def _days(typed: object) -> object:
    names = re.split(r"[\s,;]+", typed.strip()) if isinstance(typed, str) else typed
    if not isinstance(names, list):
        return names
    return [name[:3].lower() if str(name).isalpha() else name for name in names]


Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)

TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
Folder = Annotated[str, AfterValidator(_inside_root)]
Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class Table(BaseModel):
    # Unknown keys are kept so that they can be named.
    model_config = ConfigDict(frozen=True, extra="allow")

    def unknown_keys(self) -> Iterator[str]:
        yield from self.model_extra or ()
        for name in type(self).model_fields:
            if isinstance(table := getattr(self, name), Table):
                yield from (f"{name}.{key}" for key in table.unknown_keys())


class Folders(Table):
    one_on_ones: Folder = "1-1s"
    meetings: Folder = "meeting-notes"
    journal: Folder = "journal"
    documents: Folder = "documents"
    templates: Folder = "templates"
    """Never listed or searched."""


class Schedule(Table):
    """A job whose key is absent is off."""

    brief: TimeOfDay | None = None
    eod: TimeOfDay | None = None
    prep_minutes: int = Field(0, ge=0, le=24 * 60)
    days: Annotated[tuple[Day, ...], BeforeValidator(_days)] = DAYS[:5]


class Limits(Table):
    daily_usd: NonNegativeFloat = 5.0


class Price(Table):
    """US dollars for a million tokens. Cache prices default to the usual multiples of `input`."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    cache_write_5m: NonNegativeFloat | None = None
    cache_write_1h: NonNegativeFloat | None = None


class Sync(Table):
    remote: str = Field("origin", pattern=r"^\w[\w./-]*$")
    """A remote's name. Its address is in git's own config, outside the root's files."""


class Config(Table):
    format: int = FORMAT
    timezone: ZoneInfo | None = None
    emails: Words = ()
    private: Words = ()
    personal_agents: bool = False
    disabled: Words = ()
    folders: Folders = Folders()
    schedule: Schedule | None = None
    limits: Limits = Limits()
    prices: dict[str, Price] = {}
    sync: Sync | None = None

    @property
    def zone(self) -> ZoneInfo:
        return self.timezone or get_localzone()


def load_config(root: Path) -> Config:
    """A file that cannot be read stops the request: it may name private folders."""
    file = root / CONFIG_FILE
    if not file.exists():
        return Config()
    try:
        table = tomllib.loads(decode(file.read_bytes(), CONFIG_FILE))
        if isinstance(version := table.get("format"), int) and version > FORMAT:
            raise CostaError(
                f"{CONFIG_FILE} has format {version}, and this COSTA reads format {FORMAT}. "
                "Upgrade COSTA."
            )
        return Config.model_validate(table)
    except tomllib.TOMLDecodeError as error:
        raise CostaError(f"{CONFIG_FILE} is not valid TOML: {error}. Fix that line.") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise CostaError(f"{CONFIG_FILE} has a bad value for {key}: {first['msg']}.") from None
