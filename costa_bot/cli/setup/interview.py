"""`Interview`: asking until an answer works, and keeping it."""

import asyncio
import os
import select
import sys
import webbrowser
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from getpass import getpass
from io import BufferedReader
from pathlib import Path
from typing import Any

from costa_bot.cli.control_codes import harmless
from costa_bot.cli.setup.settings_file import store
from costa_bot.cli.terminal import Terminal
from costa_bot.errors import CostaError
from costa_bot.root.config_values import plain_spaces
from costa_bot.root.text import decode
from costa_bot.settings import Settings, full_path

Check = Callable[[Settings], Coroutine[Any, Any, str]]

PIPE_WAIT_SECONDS = 2
"""How long an optional question waits on a pipe that is held open."""

_QUOTES = "\"'“”‘’`"


class InputEndedError(CostaError):
    """There is no next line."""


class Interview:
    def __init__(self, settings: Settings, terminal: Terminal) -> None:
        self.settings = settings
        self.terminal = terminal
        self.is_interactive = sys.stdin.isatty()
        self.needs_workspace = False
        """The API key was refused for want of a workspace id, which is still to be asked for."""
        self._is_optional = False

    def say(self, text: str) -> None:
        self.terminal.say(self.settings.redactor().redact(text))

    def open_in_browser(self, address: str) -> bool:
        """Whether it did. With no desktop, Python would start a text browser in this terminal."""
        has_desktop = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        return bool(self.is_interactive and has_desktop and webbrowser.open(address))

    def ask(
        self, question: str, default: str, accept: Callable[[str], str], *, hidden: bool = False
    ) -> None:
        """Asks until `accept` takes the answer, which is empty for Enter, and prints its reply."""
        while True:
            answer = self._read(f"{question} [{default}]: ", hidden)
            try:
                if not hidden and self.settings.redactor().redact(answer) != answer:
                    raise CostaError("That looks like a secret, and this question wants none.")
                self.say(f"  {accept(answer)}")
                return
            except (CostaError, OSError) as error:
                # A script's next line answers the next question, and may be another's secret.
                if not self.is_interactive:
                    raise
                self.say(f"  {error}")

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Around questions that a script need not answer: where its lines end, they are skipped.

        They come after all the others, so that an older script's answers keep their places.
        """
        self._is_optional = True
        try:
            with suppress(InputEndedError):
                yield
        finally:
            self._is_optional = False

    def ask_secret(self, question: str, name: str, check: Check) -> None:
        """Asks for a secret setting. Enter checks and keeps the stored one; `none` removes it."""
        held = self.settings.value_of(name)

        def accept(answer: str) -> str:
            value = answer.removeprefix("export ").removeprefix(f"{name}=").strip(_QUOTES) or held
            if value.lower() in ("", "none"):
                self.keep(name, "")
                return "Skipped."
            return self.keep_if_it_works(name, value, check)

        self.ask(question, "Enter keeps it" if held else "Enter skips", accept, hidden=True)

    def keep_if_it_works(self, name: str, value: str, check: Check) -> str:
        trial = self.settings.having(name, value)
        try:
            with self.terminal.progress("Checking"):
                said = asyncio.run(check(trial))
        except CostaError as error:
            raise CostaError(trial.redactor().redact(str(error))) from None
        self.keep(name, value)
        return said

    def keep(self, name: str, value: str) -> None:
        """Stores a setting at once, so that Ctrl-C loses nothing."""
        self.settings = self.settings.having(name, value)
        store(self.settings.costa_home, {name: value})
        if os.environ.get(name) and Settings.load().value_of(name) != self.settings.value_of(name):
            self.say(f"  Your environment has another {name}, which wins. Unset it there.")

    def keep_non_default(self, *names: str) -> None:
        """Stores those that are set, as `serve` may be started without this shell's variables."""
        for name in names:
            if getattr(self.settings, name.lower()) != Settings.model_fields[name.lower()].default:
                self.keep(name, self.settings.value_of(name))

    def _read(self, prompt: str, hidden: bool) -> str:
        try:
            if self.is_interactive and hidden:
                line = getpass(prompt)
            else:
                print(
                    harmless(prompt),
                    end="" if self.is_interactive else "\n",
                    file=sys.stderr,
                    flush=True,
                )
                if self._is_optional and not (self.is_interactive or has_input(PIPE_WAIT_SECONDS)):
                    raise EOFError
                if not (data := sys.stdin.buffer.readline()):
                    raise EOFError
                line = decode(data, "The answer")
        except (EOFError, UnicodeDecodeError):
            raise InputEndedError(
                "The input ended early. What you answered is kept: run `costa setup` to go on."
            ) from None
        return harmless(plain_spaces(line)).strip(_QUOTES)


def typed_path(answer: str) -> Path:
    """The file that an answer names. One dragged into the terminal has its spaces escaped."""
    return full_path(answer.replace("\\ ", " "))


def has_input(seconds: float) -> bool:
    """Whether reading standard input would return. A line may already be in Python's buffer."""
    stream = sys.stdin.buffer
    if not isinstance(stream, BufferedReader):
        return True
    os.set_blocking(stream.fileno(), False)
    try:
        return bool(stream.peek(1) or select.select([stream], [], [], seconds)[0])
    finally:
        os.set_blocking(stream.fileno(), True)
