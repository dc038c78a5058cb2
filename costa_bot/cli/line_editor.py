"""The chat's prompt: line editing, history, and Tab after `!`."""

import re
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory

from costa_bot.assistant.registry import REGISTRY
from costa_bot.redaction import Redactor


class _History(FileHistory):
    def __init__(self, file: Path, redactor: Redactor) -> None:
        file.touch(mode=0o600)
        super().__init__(file)
        self._redactor = redactor

    def store_string(self, string: str) -> None:
        super().store_string(self._redactor.redact(string))


def line_editor(history: Path, redactor: Redactor) -> PromptSession[str]:
    helps = {f"!{action.name}": action.signature().help for action in REGISTRY.listed}
    return PromptSession(
        "you> ",
        history=_History(history, redactor),
        completer=WordCompleter(sorted(helps), meta_dict=helps, pattern=re.compile(r"\S+")),
        complete_while_typing=False,
        reserve_space_for_menu=4,
    )
