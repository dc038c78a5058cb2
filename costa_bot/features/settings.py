"""`set`: one key of costa.toml, checked before it is written."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import get_args

from costa_bot.assembly.parts import fence
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.registry import Feature
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError, WhichError
from costa_bot.root import layout
from costa_bot.root.config import CONFIG_FILE, Config, Price, Table, bare_key
from costa_bot.root.config_edits import describe, say_value, set_value
from costa_bot.root.config_loading import BadConfigError, parse_config
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import one_line
from costa_bot.root.zones import Zone, zone

_FOR_THE_MODEL = ("hours", "timezone", "name", "emails", "save_emoji", "tasks", "private")
_LISTS = ("emails", "private", "disabled", "not_offered")
_APPENDED_TO = ("private", "not_offered")
_KEY_AND_VALUE = re.compile(r"`?([\w.-]+)`?(?:\s*[=:]\s*|\s+(?:to\s+)?)(\S.*)", re.DOTALL)


class SetSetting(Action, name="set"):
    """Change a setting in costa.toml, as in `set schedule.brief 08:00`."""

    effect = "steer"
    group = "Teaching"
    hint = (
        "schedule.brief|eod (08:00 or off), schedule.weekly|days|prep_minutes, "
        "hours (09:00-17:30), timezone, name, emails, tasks (their task file), save_emoji, "
        "private (a glob to hide)."
    )
    examples = (
        "hours 08:30-16:00",
        "schedule.brief off",
        "schedule.weekly fri 16:00",
        "schedule.days mon-thu",
        "timezone Europe/London",
        "private hr/**",
    )
    text: str = free_text("KEY VALUE")

    def run(self, work: Transaction) -> Result:
        if not work.by_model:
            work.view.judge(CONFIG_FILE)  # Even a refusal or a question repeats the value.
        if not (found := _KEY_AND_VALUE.fullmatch(self.text)):
            raise self.signature().misuse("`set` needs a key and a value.")
        key, typed = _known_key(found[1]), found[2].strip()
        if work.by_model and not (key in _FOR_THE_MODEL or key.startswith("schedule.")):
            raise CostaError(f"Only the owner can change {key}. They can type: !set {key} VALUE")
        _check_readable(work)
        value, config = _first_that_fits(work, key, typed)
        if key == "tasks":
            _check_task_file(work, config)
        set_value(work.overlay, key, value)
        said = next((describe(change) for change in work.overlay.changes().changes), [])
        text = " ".join(said) or f"`{key}` is {say_value(value)} already."
        return Result(
            text,
            data={"key": key, "value": value},
            # Only its own words, as it may not learn what the file holds.
            for_model=fence("data", f"{key}: {typed}"),
            subject=f"Set {key}" if key == "private" else f"Set {key} to {one_line(typed, 60)}",
        )


def _known_key(typed: str) -> str:
    """The key as the manual spells it. The last part alone will do, such as `brief`."""
    keys = [key for key in _keys(Config) if key != "format"]
    if priced := re.fullmatch(rf"prices\.[\w-]+\.(?:{'|'.join(Price.model_fields)})", typed):
        return priced[0]
    named = [key for key in keys if bare_key(key) == bare_key(typed)]
    named = named or [key for key in keys if bare_key(key).endswith(f".{bare_key(typed)}")]
    if len(named) == 1:
        return named[0]
    near = named or get_close_matches(typed.lower(), keys)
    hint = f"Did you mean {' or '.join(near)}?" if near else f"There are {', '.join(keys)}."
    raise WhichError(f"There is no setting {one_line(typed, 60)}. {hint}", typed, near)


def _keys(table: type[Table], prefix: str = "") -> Iterator[str]:
    for name, each in table.model_fields.items():
        kinds = get_args(each.annotation) or (each.annotation,)
        inner = next((k for k in kinds if isinstance(k, type) and issubclass(k, Table)), None)
        if inner is None:
            yield prefix + name
        elif name != "prices":
            yield from _keys(inner, f"{prefix}{name}.")


def _check_readable(work: Transaction) -> None:
    """Refuses a costa.toml that broke during the turn, without quoting it to the model."""
    try:
        parse_config(work.overlay.read(CONFIG_FILE) or "")
    except CostaError as error:
        raise CostaError(BadConfigError.FOR_OTHERS) if work.by_model else error from None


def _first_that_fits(work: Transaction, key: str, typed: str) -> tuple[object, Config]:
    """The value as TOML reads it, else as the text that it is, and the settings with it."""
    for value in _possible_values(work, key, typed):
        set_value(trial := Overlay(work.root, work.overlay), key, value)
        try:
            return value, parse_config(trial.read(CONFIG_FILE) or "")
        except CostaError as error:
            fault = str(error).partition(": ")[2]
    raise UsageError(f"{key} was not changed: {fault}")


def _possible_values(work: Transaction, key: str, typed: str) -> Iterator[object]:
    parsed: object = None
    if "\n" not in typed:
        with suppress(tomllib.TOMLDecodeError):
            parsed = tomllib.loads(f"value = {typed}")["value"]
    text = parsed if isinstance(parsed, str) else " ".join(typed.strip("`“”").split())
    if key not in _LISTS:
        if isinstance(parsed, bool | int | float | list):
            yield parsed
        yield text
        return
    listed = parsed if isinstance(parsed, list) else re.split(r"\s*,\s*(?![^{}]*\})", text)
    if key in _APPENDED_TO and isinstance(parsed, str):
        listed = [parsed]
    # Only a whole list from the owner replaces `private`: a slip would show files to the model.
    if key in _APPENDED_TO and (work.by_model or not isinstance(parsed, list)):
        held = getattr(parse_config(work.overlay.read(CONFIG_FILE) or ""), key)
        listed = list(dict.fromkeys([*held, *map(str, listed)]))
    yield listed


def _check_task_file(work: Transaction, config: Config) -> None:
    path = replace(work.root, config=config).tasks
    is_own_notes = zone(work.root, path) is Zone.NOTES
    if not is_own_notes and (work.by_model or not work.view.shows(path) or layout.steers(path)):
        raise CostaError(f"{path} cannot be the task file. Name an ordinary note.")


FEATURE = Feature((SetSetting,))
