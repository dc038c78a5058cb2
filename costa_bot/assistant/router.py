"""Which action a request means: a verb, a command of the owner's, or chat."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from costa_bot.agents.entry import CALLABLE_NAME
from costa_bot.engine.action import Action
from costa_bot.engine.request import Request
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.chat import Chat, Command
from costa_bot.features.files.uploads import FileUploads
from costa_bot.root.text import fold

_CALL = re.compile(rf"\s*(?:!|/costa\s+)({CALLABLE_NAME})\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Routed:
    action: type[Action]
    text: str
    options: Mapping[str, str] | None
    """None while the flags are still in the text."""


def named_verb(request: Request) -> tuple[str | None, str]:
    """The verb that a request names, if any, and the rest of its text."""
    if request.verb is not None:
        return fold(request.verb), request.text
    call = _CALL.fullmatch(request.text)
    return (fold(call[1]), call[2]) if call else (None, request.text)


def route(snapshot: Snapshot, request: Request) -> Routed:
    name, text = named_verb(request)
    if name is None:
        return Routed(FileUploads if request.uploads else Chat, text, {})
    registry = snapshot.registry
    action = registry.actions.get(name) if request.builtin else registry.typed(snapshot, name)
    if action:
        return Routed(action, text, request.options)
    return Routed(Command, text, {"called": name})
