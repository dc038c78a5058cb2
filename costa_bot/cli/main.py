"""The `costa` command."""

import io
import logging
import os
import sys
from collections.abc import Callable, Sequence

from costa_bot.cli import shell
from costa_bot.cli.arguments import Invocation, parse
from costa_bot.cli.control_codes import harmless
from costa_bot.cli.hints import Hints
from costa_bot.cli.terminal import Terminal
from costa_bot.engine.outcome import Outcome
from costa_bot.errors import CostaError, UsageError
from costa_bot.redaction import LogFormatter
from costa_bot.settings import Settings


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every locale can spell a task's 📅.
    argv = sys.argv[1:] if argv is None else argv
    try:
        invocation = parse(argv)
    except UsageError as error:
        return Terminal(Hints(), as_json="--json" in argv).show(Outcome.of_error("", error))
    return execute(invocation, lambda: Settings.load(invocation.root))


def execute(
    invocation: Invocation, settings: Callable[[], Settings], hints: Hints | None = None
) -> int:
    """Returns the exit status: 0 done, 1 failed, 2 wrong usage."""
    hints = hints or Hints(invocation.root, in_chat=invocation.verb == "chat")
    terminal = Terminal(hints, as_json=invocation.as_json)
    try:
        loaded = settings()
        handler = logging.StreamHandler()
        handler.setFormatter(_HarmlessLog(loaded.redactor()))
        logging.basicConfig(handlers=[handler])
        return shell.carry_out(invocation, loaded, terminal)
    except BrokenPipeError:
        # Python flushes once more at exit, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CostaError, OSError) as error:
        return terminal.show(Outcome.of_error("", error))
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130


class _HarmlessLog(LogFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return harmless(super().format(record))
