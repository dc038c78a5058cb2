"""Files on this machine, offered to `add` as Slack's uploads are."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from costa_bot.cli.chat import CONVERSATION
from costa_bot.engine.request import Request, Upload
from costa_bot.errors import CostaError
from costa_bot.root.folder import MAX_FILE_BYTES, Root
from costa_bot.settings import Settings


def add_request(paths: Sequence[str | Path], settings: Settings) -> Request:
    uploads = (Upload(file.name, fetch=partial(_read, file, settings)) for file in map(Path, paths))
    return Request("files", CONVERSATION, "add", {}, uploads=tuple(uploads))


async def _read(file: Path, settings: Settings) -> bytes:
    root = Root.open(settings.costa_root)
    try:
        if not file.is_file():
            raise CostaError(f"There is no file {file}.")
        inside = root.resolve(str(file.absolute()))
        if inside and root.hides_name(inside):
            raise CostaError(f"{inside} is hidden from the model, and a copy of it would not be.")
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CostaError(f"{file} cannot be read: {error.strerror}.") from None
