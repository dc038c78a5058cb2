"""The `costa` command."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable, Sequence

from costa_bot.assistant.outcome import Outcome
from costa_bot.cli import shell
from costa_bot.cli.arguments import Invocation, parse
from costa_bot.cli.terminal import Terminal
from costa_bot.errors import CostaError, UsageError
from costa_bot.redaction import LogFormatter
from costa_bot.settings import Settings


def main(argv: Sequence[str] | None = None) -> int:
    invocation = parse(sys.argv[1:] if argv is None else argv)
    return execute(invocation, lambda: Settings.load(invocation.root))


def execute(invocation: Invocation, settings: Callable[[], Settings]) -> int:
    """Returns the exit status: 0 done, 1 failed, 2 wrong usage."""
    terminal = Terminal(as_json=invocation.as_json)
    try:
        loaded = settings()
        handler = logging.StreamHandler()
        handler.setFormatter(LogFormatter(loaded.redactor()))
        logging.basicConfig(handlers=[handler])
        return asyncio.run(shell.carry_out(invocation, loaded, terminal))
    except BrokenPipeError:
        # Python flushes once more at exit, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CostaError, OSError) as error:
        misuse = isinstance(error, UsageError)
        return terminal.show(Outcome("", "failed", str(error), wrong_usage=misuse))
    except KeyboardInterrupt:
        return 130
