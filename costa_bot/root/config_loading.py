"""Reading costa.toml, and telling the owner what to fix when it cannot be read."""

import re
import time
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from costa_bot.errors import CostaError
from costa_bot.root import private_patterns
from costa_bot.root.capitals import as_on_disk
from costa_bot.root.config import CONFIG_FILE, FORMAT, Config, Folders, plain_key
from costa_bot.root.text import decode, encoding_of, one_line
from costa_bot.root.trust import had_config

# What a file system that minds case, or an editor that adds an ending, makes of the name.
_MISNAMED = ("Costa.toml", "COSTA.toml", "COSTA.TOML", "costa.TOML", "costa.toml.txt")
_SAVE_SECONDS, _SAVE_TRIES = 0.5, 20

_seen: set[Path] = set()
"""The roots in which this process has met a costa.toml."""


class BadConfigError(CostaError):
    """Its message may quote the file, and so is for the owner alone."""

    FOR_OTHERS = f"{CONFIG_FILE} cannot be used. The owner can see why with `costa doctor`."


class MissingConfigError(CostaError):
    """The root had a costa.toml, and has none now."""


def load_config(root: Path) -> Config:
    """The root's settings. A file that cannot be read raises, as it may name private folders."""
    try:
        config = _as_written(root := root.resolve())
    except MissingConfigError:
        raise
    except CostaError as error:
        raise BadConfigError(str(error)) from None
    private = private_patterns.as_meant(config.private, root)
    folders = _with_folders_as_on_disk(config.folders, root)
    return config.model_copy(update={"private": private, "folders": folders})


def private_warnings(root: Path) -> list[str]:
    """A warning for each `private` pattern that hides nothing.

    It looks at every name in the root, so it is for `init` and `doctor`, not for a request.
    """
    return [
        f"`private` has `{pattern}`, which matches no file and hides nothing. Check its spelling."
        for pattern in private_patterns.unmatched(_as_written(root).private, root.resolve())
    ]


def parse_config(text: str) -> Config:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        remedy = _remedy(text, str(error))
        raise CostaError(f"{CONFIG_FILE} is not valid TOML: {error}. {remedy}") from None
    _check_format(table)
    if stray := next(private_patterns.stray_keys(table), None):
        raise CostaError(
            f"{CONFIG_FILE} has `{stray}`, which hides nothing. To keep files from the model, "
            'write private = ["folder/**"] above the first [table]. Otherwise remove it.'
        )
    try:
        return Config.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(part for part in first["loc"] if isinstance(part, str)) or "a key"
        fault = first["msg"].removeprefix("Value error, ")
        if first["type"] == "model_type":
            fault = f"write [{key}] on a line of its own, with its keys below"
        raise CostaError(f"{CONFIG_FILE} has a bad value for {key}: {fault}.") from None


def _as_written(root: Path) -> Config:
    data = _contents_once_saved(root)
    if data is not None:
        _seen.add(root)
        config = parse_config(decode(data, CONFIG_FILE))
        # Another code page can pass for this one, and a misread pattern would hide nothing.
        if not "".join(config.private).isascii() and encoding_of(data) == "cp1252":
            raise CostaError(
                f"{CONFIG_FILE} is not UTF-8, and `private` has accents. Save it as UTF-8."
            )
        return config
    if other := next((name for name in _MISNAMED if (root / name).exists()), None):
        raise CostaError(f"{other} is not read under that name. Rename it to {CONFIG_FILE}.")
    if _is_expected(root):
        raise MissingConfigError(
            f"{CONFIG_FILE} is missing, so COSTA cannot tell what is private. Put it back, as "
            f"with `git restore {CONFIG_FILE}`, or run `costa init` for a new one."
        )
    return Config()


def _contents_once_saved(root: Path) -> bytes | None:
    """Reads costa.toml, waiting out the moment in which an editor leaves it gone or empty."""
    for _ in range(_SAVE_TRIES):
        if (data := _contents(root / CONFIG_FILE)) or not _is_expected(root):
            return data
        time.sleep(_SAVE_SECONDS / _SAVE_TRIES)
    return data


def _contents(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not file.is_symlink():
            return None
        raise CostaError(f"{CONFIG_FILE} cannot be read: {error.strerror}.") from None


def _is_expected(root: Path) -> bool:
    """Whether the root is known to have had one, or an editor's copy of it is lying there."""
    return root in _seen or had_config(root) or any(root.glob(f"{CONFIG_FILE}*~"))


def _with_folders_as_on_disk(folders: Folders, root: Path) -> Folders:
    spelt = {key: as_on_disk(root, getattr(folders, key)) for key in Folders.model_fields}
    return Folders.model_construct(folders.model_fields_set, **{**dict(folders), **spelt})


def _check_format(table: dict[str, Any]) -> None:
    """Refuses a later format. It is checked first, as that format may spell other keys anew."""
    version = next((str(table[key]) for key in table if plain_key(key) == "format"), "")
    if re.fullmatch(r"\d+(\.\d+)?", version) and float(version) > FORMAT:
        raise CostaError(
            f"{CONFIG_FILE} has format {version}, and this COSTA reads format {FORMAT}. "
            "Upgrade COSTA."
        )


def _remedy(text: str, complaint: str) -> str:
    """A guess at what is wrong with the line where the parser stopped, and how to mend it."""
    number = re.search(r"at line (\d+)", complaint)
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
    causes = {
        r"[\u2018\u2019\u201c-\u201e]": 'It has curly quotes. Type straight ones (")',
        r"[\xa0\u200b\u202f\u3000\ufeff]": "It has an invisible or non-breaking space. Retype it",
        r"^```": "It has a markdown code fence. Remove the lines of backticks",
        r"\r.": "Its lines end in a bare carriage return. Save it with Unix or Windows line ends",
        r"\\": "It has a backslash. Write paths with /",
        r"^\s*[\w-]+\s*:": "Write = after the key, not a colon",
        r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case",
        r"=\s*\d+,\d": "Write the number with a decimal point and no comma",
        r"=[\s\[]*[^\s\[\"'][^\"']*$": "Put text and times in double quotes",
    }
    shown = line[:200].partition("#")[0]
    cause = next((say for sign, say in causes.items() if re.search(sign, shown)), "Fix that line")
    return f"{cause}: {one_line(line, 80)}"
