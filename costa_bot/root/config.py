"""costa.toml: the settings that travel with the root."""

import tomllib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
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


class Config(Table):
    format: int = FORMAT
    timezone: ZoneInfo | None = None
    emails: Words = ()
    private: Words = ()
    personal_agents: bool = False
    disabled: Words = ()
    folders: Folders = Folders()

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
