"""Requests, outcomes and receipts as the JSON that the state keeps."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter

from costa_bot.engine.outcome import Outcome
from costa_bot.state.runs import StoredRun
from costa_bot.state.store import Store

T = TypeVar("T")


def dump(record: object) -> str:
    return _adapter(cast(type, type(record))).dump_json([record]).decode()[1:-1]


def load(kind: type[T], stored: str) -> T:
    record: T = _adapter(cast(type, kind)).validate_json(f"[{stored}]")[0]
    return record


def outcome_of(store: Store, run: str | None) -> Outcome | None:
    """A run's stored outcome. None until it has ended, and once it is too old to be kept."""
    stored = store.runs.get(run) if run else None
    return load(Outcome, stored.outcome) if stored and stored.outcome else None


def has_privacy_flag(stored: StoredRun) -> bool:
    """Whether the stored outcome has `is_private`, which those of the first release lack."""
    return "is_private" in json.loads(stored.outcome or "{}")


def outcomes_in(store: Store, conversation: str) -> Iterator[Outcome]:
    """The outcomes of a conversation's turns since its last reset, newest first."""
    turns = reversed(store.conversations.transcript(conversation))
    return filter(None, (outcome_of(store, turn.run) for turn in turns))


def mark_undone(store: Store, run: str, by: str) -> None:
    store.marks.set(f"undone {run}", by)


def is_undone(store: Store, run: str) -> bool:
    """Whether a run was undone, and that undo was not undone in turn."""
    by = store.marks.get(f"undone {run}")
    return by is not None and not is_undone(store, by)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    # An adapter for a bare dataclass takes no config, and one for a list of them does.
    config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    return TypeAdapter(list[kind], config=config)  # type: ignore[valid-type]
