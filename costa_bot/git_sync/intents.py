"""`Intent`: a change on record before its first file is touched, so that it can be finished."""

from itertools import count
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from costa_bot.git_sync.repository import Repository
from costa_bot.root import atomic
from costa_bot.root.changes import Change
from costa_bot.root.text import one_line


class Intent(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)

    changes: tuple[Change, ...]
    message: str
    parent: str | None = None

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


def file_of(repository: Repository) -> Path:
    return repository.scratch / f"intent-{repository.key}.json"


def save(repository: Repository, intent: Intent) -> None:
    atomic.replace(file_of(repository), intent.model_dump_json().encode())


def read(file: Path) -> Intent | None:
    """None if it is damaged."""
    try:
        return Intent.model_validate_json(file.read_bytes())
    except ValidationError:
        return None


def set_aside(repository: Repository) -> Path:
    """Moves the intent out of the way of later writes. It still holds the change."""
    names = (f"set-aside-{repository.key}-{number}.json" for number in count(1))
    kept = next(file for name in names if not (file := repository.scratch / name).exists())
    return file_of(repository).rename(kept)


def all_set_aside(repository: Repository) -> list[Path]:
    return sorted(repository.scratch.glob(f"set-aside-{repository.key}-*.json"))


def describe(file: Path) -> str:
    """Names the change, to start a sentence."""
    intent = read(file)
    if intent is None:
        return "A change whose record is damaged"
    return f"The change to {one_line(', '.join(intent.paths), 120)}"
