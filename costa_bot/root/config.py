"""costa.toml: the settings that travel with the root."""

from collections.abc import Iterator
from datetime import time
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    model_validator,
)
from tzlocal import get_localzone

from costa_bot.root.config_values import (
    DAYS,
    Addresses,
    Days,
    Emoji,
    EndOfDay,
    Folder,
    Hours,
    Name,
    Names,
    NoteFile,
    TimeOfDay,
    TimeZone,
    Weekday,
    WeeklyTime,
)

CONFIG_FILE = "costa.toml"
FORMAT = 1


def plain_key(key: str) -> str:
    """Case is ignored, and hyphens are underscores."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def bare_key(key: str) -> str:
    """`when-to-use`, `when_to_use` and `whenToUse` are one key."""
    return plain_key(key).replace("_", "")


class Table(BaseModel):
    # Unknown keys are kept so that they can be named.
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _with_plain_keys(cls, typed: object) -> object:
        if not isinstance(typed, dict):
            return typed
        known = {bare_key(name): name for name in cls.model_fields}
        table: dict[str, object] = {}
        for key, value in typed.items():
            name = known.get(bare_key(key), str(key))
            if name in table:
                raise ValueError(f"{name} is there twice, in two spellings. Keep one")
            table[name] = value
        return table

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
    people: Folder = "context/people"
    projects: Folder = "projects"
    templates: Folder = "templates"
    """Never listed or searched."""


class Schedule(Table):
    """A job whose key is absent is off."""

    brief: TimeOfDay = None
    eod: EndOfDay = None
    weekly: WeeklyTime = None
    prep_minutes: int = Field(0, ge=0, le=24 * 60)
    days: Days = DAYS[:5]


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
    timezone: TimeZone = None
    name: Name = ""
    emails: Addresses = ()
    tasks: NoteFile | None = None
    hours: Hours = (time(9), time(17, 30))
    save_emoji: Emoji = ""
    private: Names = ()
    personal_agents: bool = False
    disabled: Names = ()
    not_offered: Names = ()
    """Folders and files that COSTA is not to offer to use or to hide."""
    folders: Folders = Field(default_factory=Folders)
    schedule: Schedule | None = None
    limits: Limits = Field(default_factory=Limits)
    prices: dict[str, Price] = {}
    sync: Sync | None = None

    @property
    def working_days(self) -> tuple[Weekday, ...]:
        return self.schedule.days if self.schedule else DAYS[:5]

    @property
    def zone(self) -> ZoneInfo:
        return self.timezone or get_localzone()
